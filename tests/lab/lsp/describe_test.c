/* Hover, signatures, completion, and the optimiser's hints. */
#include "tests/lab/lsp/client.h"

#define HEAD                                                               \
    "program p;\nvar row : ^array of real; (* το *πρώτο* <b> *)\n"  \
    "    count : integer;\n(* Adds\n   them up. *)\n"                      \
    "function sum(var a : array of real; n : integer) : real;\nlabel l;\n" \
    "var local : char;\nbegin\n"
#define TAIL "\nend;\nprocedure later(); begin end;\nbegin end."

static const char *const hovers[][2] = {
    {HEAD "|row := nil" TAIL, "var row : ^array of real\n\nτο *πρώτο* <b>"},
    {HEAD "count| := " TAIL, "var count : integer"},
    {HEAD "s|um(", "function sum(var a : array of real; n : integer) : real\n\nAdds them up."},
    {HEAD "|a[0]" TAIL, "var a : array of real\n\nA parameter by reference of sum."},
    {HEAD "a[|n]" TAIL, "n : integer\n\nA parameter of sum."},
    {HEAD "|local" TAIL, "var local : char\n\nLocal to sum."},
    {HEAD "|result" TAIL, "result : real\n\nThe result of sum."},
    {HEAD "|chr" TAIL, "function chr(n : integer) : char\n\nFrom the library."},
    {"program p; var x : inte; begin |x", "var x"},
    {HEAD "|later()" TAIL, "(none)"},
    {HEAD "(* |row *)" TAIL, "(none)"},
};

TEST_ROWS(hover_shows_the_declaration, COUNT_OF(hovers))
{
    ck_assert_str_eq(string_at(ask(hovers[row][0], "hover", ""), "contents.value"), hovers[row][1]);
}

TEST(a_comment_stays_text_in_markdown)
{
    json_t *answer = ask_as("'hover':{'contentFormat':['markdown']}", hovers[0][0], "hover", "");
    const char *value = string_at(answer, "result.contents.value");
    assert_contains(value, "```pcl\nvar row : ^array of real\n```\n\nτο \\*πρώτο\\* ");
    assert_lacks(value, "<b>");
}

static const char *const signatures[][2] = {
    {HEAD "result := sum(|", "var a : array of real"},
    {HEAD "result := sum(row^, |" TAIL, "n : integer"},
    {HEAD "result := sum(row^, (1 + |" TAIL, "n : integer"},
    {HEAD "readString(sum(a, 1)|, \"a, b\")" TAIL, "n : integer"},
    {HEAD "readString(sum(a, 1), \"a, b\"|)" TAIL, "var s : array of char"},
    {HEAD "sum(a, ord(|" TAIL, "c : char"},
    {HEAD "sum(a, 1)|" TAIL, "(none)"},
    {HEAD "sum(a; |" TAIL, "(none)"},
    {"program p; procedure q(|n : real); begin end; begin end.", "(none)"},
};

TEST_ROWS(a_signature_shows_the_parameter_at_the_cursor, COUNT_OF(signatures))
{
    json_t *help = ask(signatures[row][0], "signatureHelp", "");
    json_t *parameter = json_array_get(part(help, "signatures.0.parameters"),
                                       json_integer_value(part(help, "activeParameter")));
    ck_assert_str_eq(string_at(parameter, "label"), signatures[row][1]);
}

static const struct {
    const char *text, *offered, *absent;
} completions[] = {
    {HEAD "co|" TAIL, "count local a sum writeString while result l", "later p then integer"},
    {HEAD "count := 1\nwh|" TAIL, "while", "do"},
    {HEAD "if count > 0 |" TAIL, "then and", "count while"},
    {HEAD "goto |" TAIL, "l", "count if"},
    {HEAD "count := ) ; |", "count local while", "later"},
    {HEAD "end;\nbegin |", "count sum", "local a result l"},
    {"program p; var x : |", "integer array", "x while abs"},
    {"|", "program", "abs"},
    {HEAD "(* co| *)" TAIL, "", "count if"},
    {HEAD "(* co|", "", "count if"},
    {HEAD "writeString(\"co|" TAIL, "", "count not"},
    {HEAD "(* a *)|" TAIL, "count", ""},
};

static void assert_words(const char *labels, const char *words, bool are_there)
{
    for (size_t length; (length = strcspn(words, " ")) > 0; words += length + !!words[length]) {
        const char *word = arena_printf(test_arena(), ";%.*s;", (int)length, words);
        ck_assert_msg(!!strstr(labels, word) == are_there, "%s in %s", word, labels);
    }
}

TEST_ROWS(completion_offers_what_could_stand_there, COUNT_OF(completions))
{
    const char *labels = list_of(ask(completions[row].text, "completion", ""), "label");
    labels = arena_printf(test_arena(), ";%s", labels);
    assert_words(labels, completions[row].offered, true);
    assert_words(labels, completions[row].absent, false);
}

/* ---- Hints ---- */

static const char loops[] = "program p; var a : array [999] of integer; i, k : integer;\n"
                            "begin k := readInteger(); i := 0;\n"
                            "while i < 999 do (* ώ😀 *)\r\n"
                            "begin a[i] := a[i] + k; i := i + 1 end;\r"
                            "writeInteger(a[k] div a[0])\n"
                            "end.";

static json_t *hints_on(const char *text, const char *options, const char *range)
{
    Text script = start_script("");
    add_open(&script, text);
    add_request(&script, "inlayHint", range);
    return part(run_script(&script, options), "1.result");
}

TEST(hints_name_the_checks_that_stay_and_the_vector_loops)
{
    json_t *hints = hints_on(loops, "", EVERYTHING);
    ck_assert_msg(json_array_size(hints) == 3, "%s", SHOW(hints));
    assert_contains(string_at(hints, "0.label"), "vectorised the loop");
    ck_assert_str_eq(SHOW(part(hints, "0.position")), JSON("{'character':26,'line':2}"));
    assert_contains(string_at(hints, "1.label"), "a[k]: check kept: the index ");
    ck_assert_str_eq(SHOW(part(hints, "1.position")), JSON("{'character':27,'line':4}"));
    ck_assert_str_eq(string_at(hints, "2.label"), "div: check kept: the divisor may be zero");
}

TEST(hints_follow_the_options_and_the_range)
{
    json_t *hints = hints_on(
        loops, "-O0", "'range':{'start':{'line':2,'character':0},'end':{'line':3,'character':1}}");
    ck_assert_str_eq(list_of(hints, "label"),
                     "a[i]: check kept: the index is not known to be within the bounds;");
    ck_assert_str_eq(SHOW(hints_on("program p; begin x := 1 end.", "", EVERYTHING)), "[]");
}

TEST(an_edit_ends_the_search_for_hints)
{
    Text script = start_script("");
    add_open(&script, loops);
    add_request(&script, "inlayHint", EVERYTHING);
    add_edit(&script, 4, 0, 5, 0, "writeInteger(a[5])\n");
    add_request(&script, "inlayHint", EVERYTHING);
    json_t *messages = run_script(&script, "");
    ck_assert_int_eq(number_at(messages, "1.error.code"), -32801);
    ck_assert_int_eq(json_array_size(part(messages, "3.result")), 1);
}
