/* What names mean, in whole programs and in half-written ones; and renaming them. */
#include "tests/lab/lsp/client.h"

/* The references of the name at the cursor are those in < and >. */
static const char *const references[] = {
    "program p; var <x> : integer; procedure q(x : real); begin x := 1 end; begin <|x> := 2 end.",
    "program p; var x : integer; procedure q(<x> : real); begin <x|> := 1 end; begin x := 2 end.",
    /* A declaration counts only from where it stands. */
    "program p; var <|x> : integer; procedure q(); procedure r(); begin <x> := 1 end;\n"
    "var x : real; begin x := 2 end; begin end.",
    "program p; forward procedure <q>(); procedure r(); begin <|q>() end;\n"
    "procedure <q>(); begin end; begin <q>() end.",
    "program p; var n : integer; forward procedure q(<n> : real);\n"
    "procedure q(<n> : real); begin <|n> := 1 end; begin n := 1 end.",
    "program p; var <|n> : integer; forward procedure q(n : real);\n"
    "procedure q(m : real); begin <n> := 1 end; begin end.",
    "program p; label <l>; begin <l>: goto <|l> end.",
    "program p; var <p> : integer; begin (* p *) <|p> := 1; writeString(\"p\") end.",
    "program p; function f() : real; function g() : real; begin result := 1 end;\n"
    "begin <|result> := <result> end; begin end.",
    "program p; procedure q(); var abs : real; begin abs := 1 end; begin <|abs>(<abs>(1)) end.",

    /* Greek, a character of two units, a byte-order mark, and each kind of line end. */
    "\xEF\xBB\xBFprogram p; (* αβγ 😀 *) var <x> : char;\r\nbegin\r(* ώ *)\t<|x> := <x>\nend.",

    /* Half-written: a statement, the end of the file, an `end`, a `begin`, a declaration. */
    "program p; var <x> : integer; begin if <x> + then writeInteger(<|x>, ; <x> := end.",
    "program p; var <x> : integer; begin while <|x>",
    "program p; var <x> : integer; begin <|x> := 1 (* x",
    "program p; var <x> : integer;\nprocedure q(x : real);\nbegin\n  if x = 0 then begin\nend;\n"
    "begin <|x> := 1 end.",
    "program p; var <x> : integer;\nprocedure q(x : real);\nbegin x := 1\nprocedure r();\n"
    "begin <|x> := 1 end;\nbegin end.",
    "program p; var x : integer;\nprocedure q(<x> : real);\nbegin\n  if true then\n  end;\n"
    "  <|x> := 1\nend;\nbegin x := 1 end.",
    "program p; var y : ; <x> : inte; procedure (x : real) begin x end; begin <|x> := 1 end.",
    "program p; proc q();\nbegin end;\nvar <x> : array [1..9] of real;\nbegin <|x>[1] := 1 end.",
    "var <x> : integer; procedure q(a, begin <|x> := a",
    "program p; var <άλφα> : integer; begin <|άλφα> := 1 end.",
};

TEST_ROWS(references_follow_the_scopes, COUNT_OF(references))
{
    char *text = arena_alloc(test_arena(), strlen(references[row]) + 1), *end = text;
    for (const char *at = references[row]; *at; at++)
        if (*at != '<' && *at != '>')
            *end++ = *at;
    const char *found = marked(text, ask(text, "references", ""));
    ck_assert_str_eq(found, without_cursor(references[row]));
}

#define FORWARD "program p;\nforward function f() : real;\nfunction f() : real;\n"

TEST(definitions_and_declarations_differ_after_forward)
{
    const char *text = FORWARD "begin result := |f() end; begin end.";
    ck_assert_int_eq(number_at(ask(text, "definition", ""), "range.start.line"), 2);
    ck_assert_int_eq(number_at(ask(text, "declaration", ""), "range.start.line"), 1);
    json_t *uses = ask(text, "references", ",'context':{'includeDeclaration':false}");
    ck_assert_str_eq(marked(text, uses), FORWARD "begin result := <f>() end; begin end.");
    ck_assert_int_eq(json_array_size(ask(text, "documentHighlight", "")), 3);
    text = FORWARD "begin |result := 1 end; begin end.";
    ck_assert_int_eq(number_at(ask(text, "definition", ""), "range.start.line"), 2);
    ck_assert(json_is_null(ask("program p; begin |abs(1) end.", "definition", "")));
    ck_assert(json_is_null(ask("program p; begin |x := 1 end.", "definition", "")));
}

TEST(symbols_nest_if_the_client_can_show_that)
{
    const char *text = "program p; var a, b : char;\nprocedure q(n : real);\nlabel l; begin\nend;\n"
                       "begin a := ";
    json_t *flat = ask(text, "documentSymbol", "");
    ck_assert_str_eq(list_of(flat, "name"), "p;a;b;q;n;l;");
    ck_assert_str_eq(list_of(flat, "containerName"), "(none);p;p;p;q;q;");
    json_t *program = part(ask_as("'documentSymbol':{'hierarchicalDocumentSymbolSupport':true}",
                                  text, "documentSymbol", ""),
                           "result.0");
    ck_assert_str_eq(list_of(part(program, "children"), "detail"),
                     "var a : char;var b : char;procedure q(n : real);");
    ck_assert(is_at(part(program, "children.2"), "start", 1, 0));
    ck_assert(is_at(part(program, "children.2"), "end", 3, 3));
    ck_assert(is_at(program, "end", 4, 11));
    ck_assert_str_eq(list_of(part(program, "children.2.children"), "name"), "n;l;");
}

/* ---- Renaming ---- */

#define TWO_SCOPES(outer, inner) \
    "program p; var " outer ";\nprocedure q(); var " inner ";\nbegin a := abs(b) end; begin end."

static const struct {
    const char *text, *name, *outcome; /* the new text, or a part of the refusal */
} renamings[] = {
    {"program p; var |a : real; begin (* a ώ *) a := a end.", "sum_2",
     "program p; var sum_2 : real; begin (* a ώ *) sum_2 := sum_2 end."},
    {"program |p; var p : real; begin p := 1 end.", "q",
     "program q; var p : real; begin p := 1 end."},
    {"program p; var a : real; procedure q(|b : real); begin b := 1 end; begin a := 1 end.", "a",
     "program p; var a : real; procedure q(a : real); begin a := 1 end; begin a := 1 end."},
    {"program p; var |a : real; begin a := a + ; if a", "b",
     "program p; var b : real; begin b := b + ; if b"},
    {"program p; var |a : real; begin end.", "a", "program p; var a : real; begin end."},
    {TWO_SCOPES("|a, c : integer", "b : integer"), "c", "'c' is already declared in this scope"},
    {TWO_SCOPES("|a : integer", "b : integer"), "q", "'q' is already declared in this scope"},
    {TWO_SCOPES("|a : integer", "b : integer"), "b",
     "on line 3, 'b' would mean the one that line 2 declares"},
    {TWO_SCOPES("a : integer", "|b : integer"), "a", "it would hide the 'a' that line 3 uses"},
    {TWO_SCOPES("|a : integer", "b : integer"), "abs", "it would hide the 'abs' that line 3 uses"},
    {TWO_SCOPES("|a : integer", "c : integer"), "b", "it would hide the 'b' that line 3 uses"},
    {"program p; forward procedure q(a, b : real); procedure q(|a, c : real); begin end; begin "
     "end.",
     "b", "would clash"},
    {"program p; var |a : real; begin a := 1a end.", "e5", "would run together"},
    {TWO_SCOPES("|a : integer", "b : integer"), "while", "'while' is a keyword"},
    {TWO_SCOPES("|a : integer", "b : integer"), "2x", "a name is a Latin letter"},
    {TWO_SCOPES("|a : integer", "b : integer"), "x y", "a name is a Latin letter"},
    {TWO_SCOPES("|a : integer", "b : integer"), "ά", "a name is a Latin letter"},
    {TWO_SCOPES("|a : integer", "b : integer"), "", "a name is a Latin letter"},
    {"program p; begin |writeChar('a') end.", "put", "belongs to the library"},
    {"program p; begin |x := 1 end.", "y", "'x' is not declared"},
    {"program p; function f() : real; begin |result := 1 end; begin end.", "y", "no name here"},
    {"program p; var |a : real; procedure q(a : real); begin a := 1; begin a := 2 end.", "b",
     "scopes unclear"},
    {"program p; var |a : real; begin (* a := 1 end.", "b", "scopes unclear"},
};

TEST_ROWS(renaming_keeps_the_meaning_or_is_refused, COUNT_OF(renamings))
{
    const char *text = renamings[row].text, *outcome = renamings[row].outcome;
    json_t *answer = ask_as("", text, "rename", JSON(",'newName':'%s'", renamings[row].name));
    if (strncmp(outcome, "program", strlen("program")) == 0)
        ck_assert_str_eq(marked(text, edits_of(part(answer, "result"))), outcome);
    else
        assert_contains(string_at(answer, "error.message"), outcome);
}

TEST(preparing_to_rename_gives_the_name_or_the_refusal)
{
    json_t *range = ask("program p; var s|um : real; begin end.", "prepareRename", "");
    ck_assert_int_eq(number_at(range, "start.character"), 15);
    ck_assert_int_eq(number_at(range, "end.character"), 18);
    assert_contains(SHOW(ask_as("", "program p; begin |abs(1) end.", "prepareRename", "")),
                    "library");
}
