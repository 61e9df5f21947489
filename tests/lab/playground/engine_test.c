/* The playground's requests with the real Jansson, where the sanitizers can watch. The tests in
 * engine/ put the same code to work as WebAssembly. */
#include "lab/playground/engine/engine.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

static Engine engine;

static const char source[] = "program p; var a : ^array of integer;\n"
                             "begin new [2] a;\n"
                             "a^[1] := 7 end.";

/* `members` are those of the request besides `ask` and `source`, with ' for ". So is the answer. */
static const char *ask(const char *what, const char *members)
{
    char *text = arena_printf(test_arena(), "{%s}", members);
    for (char *quote; (quote = strchr(text, '\''));)
        *quote = '"';
    json_t *request = json_loads(text, 0, NULL);
    json_object_set_new(request, "ask", json_string(what));
    json_object_set_new(request, "source", json_string(source));
    json_t *answer = engine_answer(&engine, request);
    char *dump = json_dumps(answer, JSON_COMPACT | JSON_ENCODE_ANY);
    text = arena_printf(test_arena(), "%s", dump ? dump : "null");
    for (char *quote; (quote = strchr(text, '"'));)
        *quote = '\'';
    free(dump);
    json_decref(answer);
    json_decref(request);
    return text;
}

TEST(questions_need_no_open_program)
{
    ck_assert_str_eq(ask("check", ""), "[]");
    assert_contains(ask("see", "'configurations': ['', '-O2']"), "'dot':'digraph");
    assert_contains(ask("passes", ""), "'name':'licm'");
}

TEST(a_run_goes_as_far_as_its_fuel)
{
    ck_assert_str_eq(ask("open", ""), "null");
    ck_assert_str_eq(ask("run", "'fuel': 1"), "false");
    ck_assert_str_eq(ask("run", "'fuel': 1000"), "true");
    assert_contains(ask("counts", ""), "'boundsChecks':1,'loads':0,'stores':1");
}

TEST(a_stop_has_its_frames_variables_and_heap)
{
    ask("open", "");
    ask("start", "");
    assert_contains(ask("listing", ""), "'breakableLines':[2,3]");
    ask("breakpoints", "'lines': [3], 'rows': [-1, 0, 999]");
    ask("begin", "'motion': 'continue', 'grain': 'line'");
    ck_assert_str_eq(ask("advance", "'fuel': 1000"), "'breakpoint'");
    assert_contains(ask("frames", "'start': 0, 'count': 5"), "[{'name':'p','position':{'line':3,");
    assert_contains(ask("scopes", "'frame': 0"), "'kind':'pointer','type':'^array of integer'");
    assert_contains(ask("heap", "'start': 0, 'count': 5"), "'text':'[0, 0]'");
    ck_assert_str_eq(ask("scopes", "'frame': 1"), "[]");
    ck_assert_str_eq(ask("value", "'ref': '7 0 0 0 0'"), "null");
}
