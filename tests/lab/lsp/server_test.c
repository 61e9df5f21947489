/* The server's life: edits, diagnostics and fixes, malformed messages, and its memory. */
#include "tests/lab/lsp/client.h"

TEST(diagnostics_follow_each_edit)
{
    const char *text = "\xEF\xBB\xBFprogram p; var count : real;\r\nbegin (* ώ😀 *) cont := 1 end.";
    Text script = start_script("");
    add_open(&script, text);
    add_edit(&script, 1, 18, 1, 18, "u");
    add_edit(&script, 0, 15, 0, 9999, "\ncount : char;");
    add_body(&script, JSON("{'method':'textDocument/didChange','params':{" DOCUMENT
                           ",'contentChanges':[{'text':'program q; begin end.'}]}}"));
    add_edit(&script, 0, 0, 9999, 0, "");
    add_body(&script, JSON("{'method':'textDocument/didClose','params':{" DOCUMENT "}}"));
    json_t *messages = run_script(&script, "");
    json_t *first = part(messages, "0.params.diagnostics");
    assert_contains(marked(text, first), " *) <cont> := 1");
    ck_assert(is_at(part(first, "0.relatedInformation.0.location"), "start", 0, 16));
    const char *const codes[] = {"E301;", "", "E403;", "", "E201;", ""};
    ck_assert_int_eq(json_array_size(messages), COUNT_OF(codes));
    for (int i = 0; i < COUNT_OF(codes); i++)
        ck_assert_str_eq(list_of(part(json_array_get(messages, i), "params.diagnostics"), "code"),
                         codes[i]);
}

TEST(warnings_are_chosen_as_for_the_compiler)
{
    const char *const options[] = {"-w", "--stdio -Wall", "-Wall -Werror"};
    const int severities[] = {0, 2, 1};
    for (int i = 0; i < COUNT_OF(options); i++) {
        Text script = start_script("");
        add_open(&script, "program p; var x : real; begin end.");
        json_t *list = part(run_script(&script, options[i]), "0.params.diagnostics");
        ck_assert_int_eq(json_integer_value(part(list, "0.severity")), severities[i]);
    }
}

#define PROGRAM(statements) "program p; var count : real;\nbegin (* ώ😀 *) " statements " end."

static const char *const fixes[][3] = {
    {PROGRAM("cont := 1|"), "Change 'cont' to 'count'", PROGRAM("count := 1")},
    {PROGRAM("|count := 1 count := 2"), "Insert ';'", PROGRAM("count := 1; count := 2")},
    {PROGRAM("if true then |return; else"), "Remove ';'", PROGRAM("if true then return else")},
    {PROGRAM("writeString(|'a')"), "Mend: ", PROGRAM("writeString(\"a\")")},
};

TEST_ROWS(a_quick_fix_mends_the_mistake, COUNT_OF(fixes))
{
    json_t *actions = ask(fixes[row][0], "codeAction", "");
    assert_contains(string_at(actions, "0.title"), fixes[row][1]);
    ck_assert_str_eq(marked(fixes[row][0], edits_of(part(actions, "0.edit"))), fixes[row][2]);
}

TEST(fixes_are_for_their_line_and_their_kind)
{
    ck_assert_str_eq(SHOW(ask("|" PROGRAM("cont := 1"), "codeAction", "")), "[]");
    ck_assert_str_eq(SHOW(ask(fixes[0][0], "codeAction", ",'context':{'only':['source']}")), "[]");
}

/* ---- Malformed messages ---- */

#define HOVER "'id':1,'method':'textDocument/hover','params':"
#define CHANGE "{'method':'textDocument/didChange','params':{" DOCUMENT ",'contentChanges':"

/* One that starts with a letter is sent as it is, and the others get a header. */
static const struct {
    const char *message;
    int code; /* of the answer, or 0 if there is none */
} malformed[] = {
    {"{'id':1,", -32700},
    {"", -32700},
    {"[]", -32600},
    {"7", -32600},
    {"{'id':1}", -32600},
    {"{'id':{},'method':'shutdown'}", -32600},
    {"{'id':1,'method':'initialize'}", -32600},
    {"{'id':'a','method':'textDocument/dance'}", -32601},
    {"{" HOVER "7}", -32602},
    {"{" HOVER "{" DOCUMENT "}}", -32602},
    {"{" HOVER "{" DOCUMENT ",'position':{'line':-1,'character':0}}}", -32602},
    {"{" HOVER "{" DOCUMENT ",'position':{'line':'0','character':0}}}", -32602},
    {"{" HOVER "{" DOCUMENT ",'position':{'line':99999999999,'character':0}}}", 0},
    {"{'id':1,'result':null}", 0},
    {"{'method':'$/cancelRequest','params':{'id':1}}", 0},
    {"{'method':'textDocument/didOpen','params':{" DOCUMENT "}}", 0},
    {"{'method':'textDocument/didOpen'}", 0},
    {CHANGE "[7,{'text':7},{'text':'x','range':7}]}}", 0},
    {CHANGE
     "[{'text':'x','range':{'start':{'line':0,'character':9},'end':{'line':0,'character':1}}}]}}",
     0},
    {"Content-Length: many\r\n\r\n{}", -32700},
    {"Content-Length: -5\r\n\r\n{}", -32700},
    {"Content-Length: 99999999999999999999\r\n\r\n{}", -32700},
    {"Content-Length: 3\r\n\r\n{'id':1,'method':'shutdown'}", -32700},
    {"content-length:2\nContent-Type: x\n\n[]", -32600},
    {"hello\r\n\r\n", 0},
};

TEST_ROWS(the_server_goes_on_after_a_malformed_message, COUNT_OF(malformed))
{
    Text script = start_script("");
    add_open(&script, "program p; begin end.");
    const char *message = JSON("%s", malformed[row].message);
    (message[0] && strchr("Cch", message[0]) ? text_add : add_body)(&script, message);
    add_request(&script, "hover", "'position':{'line':0,'character':8}");
    json_t *messages = run_script(&script, "");
    ck_assert_int_eq(json_integer_value(part(messages, "1.error.code")), malformed[row].code);
    json_t *last = json_array_get(messages, json_array_size(messages) - 1);
    ck_assert_str_eq(string_at(last, "result.contents.value"), "program p");
}

TEST(text_that_is_not_unicode_keeps_its_width)
{
    Text script = start_script("");
    add_open(&script, "");
    add_body(&script, JSON(CHANGE "[{'text':'program p; (* \xE1 \\ud83d \\ude00 \\ud83d\\ude00 "
                                  "\\\\ud800 \\u0000 *) begin x := 1 end.'}]}}"));
    json_t *messages = run_script(&script, "");
    ck_assert_int_eq(number_at(messages, "1.params.diagnostics.0.range.start.character"), 41);
}

TEST(the_server_keeps_to_the_order_of_its_life)
{
    Text script = {0};
    add_body(&script, JSON("{'id':1,'method':'shutdown'}"));
    add_body(&script, JSON("{'method':'exit'}"));
    write_test_file("early", script.bytes);
    text_free(&script);
    Outcome early = shell("pclc lsp <early");
    assert_contains(early.out, "-32002");
    ck_assert_int_eq(early.status, 1);
    ck_assert_int_eq(shell("printf 'Content-Length: 9\\r\\n\\r\\n{' | pclc lsp").status, 1);
    assert_contains(shell("pclc lsp p.pcl").err, "takes no file");

    script = start_script("");
    add_body(&script, JSON("{'id':1,'method':'shutdown'}"));
    save_script(&script);
    assert_contains(shell_output("pclc lsp <script"), "-32600");
    assert_contains(shell_output("dd if=script bs=1 2>/dev/null | pclc lsp"), "-32600");
}

/* ---- Memory ---- */

/* In KiB. The shell reads it from the server itself, which is waiting for more by then. */
static long peak_after(int edits)
{
    Text script = start_script("");
    add_open(&script, PROGRAM("\n"));
    for (int i = 0; i < edits; i++) {
        add_edit(&script, 2, 0, 2, 99, JSON("name%d := (1 %s end.", i, i % 2 ? ")" : "+"));
        add_request(&script, i % 3 ? "hover" : "rename",
                    "'newName':'x','position':{'line':0,'character':16}");
    }
    add_body(&script, JSON("{'id':'last','method':'shutdown'}"));
    add_body(&script, "[]"); /* its answer ends the line that grep waits for */
    ck_assert(file_write(test_path("script"), script.bytes, script.length));
    text_free(&script);
    const char *peak = shell_output("rm -f in out; mkfifo in out; pclc lsp <in >out & server=$!\n"
                                    "exec 3>in; cat script >&3 & grep -qa '\"last\"' out\n"
                                    "awk '/VmHWM/ { print $2 }' /proc/$server/status");
    return strtol(peak, NULL, 10);
}

TEST(ten_thousand_edits_take_no_more_memory_than_a_thousand)
{
#ifdef __SANITIZE_ADDRESS__
    skip_unless(false, "no-sanitizer");
#endif
    long few = peak_after(1000), many = peak_after(10000);
    ck_assert_msg(few > 0 && many < few + 256, "%ld KiB, then %ld KiB", few, many);
}
