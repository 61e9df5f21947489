/* Stepping through programs, and what can be seen at each stop. */
#include "ir/interpret/inspect.h"
#include "tests/unit/quads.h"

#include <setjmp.h>
#include <stdio.h>

enum {
    AMPLE_FUEL = 1 << 24
};

static Stepper stepper;
static Inspector inspector = {.stepper = &stepper};
static jmp_buf after_error;

static void leave_failure(void *data)
{
    (void)data;
    longjmp(after_error, 1);
}

static void start_with(const char *options, const char *source)
{
    ck_assert_ptr_nonnull(freopen("/dev/null", "w", stderr));
    stepper_start(&stepper, test_program(options, source), leave_failure);
}

static void start(const char *source)
{
    start_with("-O0", source);
}

static StopReason move(Motion motion, Grain grain)
{
    stepper_begin(&stepper, motion, grain);
    return stepper_advance(&stepper, AMPLE_FUEL);
}

static void break_at(int line)
{
    Map lines = {0};
    map_put(test_arena(), &lines, line, &lines);
    stepper_set_breakpoints(&stepper, &lines, &(Map){0});
}

static void run_to(int line)
{
    break_at(line);
    ck_assert_int_eq(move(MOTION_CONTINUE, BY_LINE), STOP_BREAKPOINT);
}

static void run_to_error(void)
{
    if (setjmp(after_error))
        return;
    move(MOTION_CONTINUE, BY_LINE);
    ck_abort_msg("the program did not fail");
}

/* The line of each stop from here to the end. */
static const char *lines_by(Motion motion)
{
    Text lines = {0};
    do
        text_printf(&lines, "%s%d", lines.length ? " " : "", stepper.quad->pos.line);
    while (move(motion, BY_LINE) != STOP_FINISHED);
    return keep_text(&lines);
}

/* "f: a=1 b=2; p: n=3", with or without the temporaries. */
static const char *show_frame(int frame, bool shows_temporaries)
{
    ScopeViews views = inspect_scopes(&inspector, activation_at(&stepper, frame));
    Text text = {0};
    for (int i = 0; i < views.count; i++) {
        const ScopeView *view = &views.items[i];
        if ((view->kind == VIEW_TEMPORARIES) != shows_temporaries)
            continue;
        text_printf(&text, "%s%s:", text.length ? "; " : "", view->name);
        for (int j = 0; j < view->variables.count; j++)
            text_printf(&text, " %s=%s", view->variables.items[j].name,
                        view->variables.items[j].reading.text);
    }
    return keep_text(&text);
}

static const char *variables(int frame)
{
    return show_frame(frame, false);
}

static Reading variable_number(int index)
{
    ScopeViews views = inspect_scopes(&inspector, activation_at(&stepper, 0));
    return views.items[0].variables.items[index].reading;
}

/* ---- Motions ---- */

static const char calls[] = "program p;\n"
                            "var n : integer;\n"
                            "function twice(x : integer) : integer;\n"
                            "var a : array [2] of integer;\n"
                            "begin\n"
                            "  result := 2 * x\n" /* 6 */
                            "end;\n"
                            "begin\n"
                            "  n := twice(1) + twice(2);\n" /* 9 */
                            "  n := n + 1\n"
                            "end.";

TEST(a_step_into_enters_each_call_and_comes_back_to_its_line)
{
    start(calls);
    ck_assert_str_eq(lines_by(MOTION_INTO), "9 6 7 9 6 7 9 10 11");
}

TEST(a_step_over_stays_in_its_subprogram_and_the_end_keeps_the_variables)
{
    start(calls);
    ck_assert_str_eq(lines_by(MOTION_OVER), "9 10 11");
    ck_assert_str_eq(variables(0), "p: n=7");
    ck_assert_int_eq(move(MOTION_INTO, BY_LINE), STOP_FINISHED);
}

TEST(a_step_out_stops_in_the_caller)
{
    start(calls);
    move(MOTION_INTO, BY_LINE);
    ck_assert_int_eq(stepper.depth, 2);
    ck_assert_int_eq(move(MOTION_OUT, BY_LINE), STOP_STEP);
    ck_assert_int_eq(stepper.depth, 1);
    ck_assert_int_eq(stepper.quad->pos.line, 9);
    ck_assert_int_eq(move(MOTION_OUT, BY_LINE), STOP_FINISHED);
}

TEST(a_breakpoint_ends_a_step_over_but_not_at_the_return_to_its_own_line)
{
    start(calls);
    break_at(6);
    ck_assert_int_eq(move(MOTION_OVER, BY_LINE), STOP_BREAKPOINT);
    ck_assert_str_eq(variables(0), "twice: x=1 a=[0, 0] result=0; p: n=0");
    break_at(9);
    ck_assert_int_eq(move(MOTION_CONTINUE, BY_LINE), STOP_FINISHED);
}

TEST(steps_by_quadruples_meet_each_in_turn)
{
    start(calls);
    int steps = 0;
    for (const Quad *quad = stepper.program->main->entry->first; quad; quad = quad->next, steps++) {
        ck_assert_ptr_eq(stepper.quad, quad);
        move(MOTION_OVER, BY_QUADRUPLE);
    }
    ck_assert_int_eq(steps, 7);
    ck_assert_ptr_null(stepper.machine.at);
}

TEST(a_breakpoint_may_be_on_a_quadruple)
{
    start(calls);
    const Quad *sum = stepper.program->main->entry->first->next->next;
    Map quads = {0};
    map_put(test_arena(), &quads, pointer_key(sum), &quads);
    stepper_set_breakpoints(&stepper, &(Map){0}, &quads);
    ck_assert_int_eq(move(MOTION_CONTINUE, BY_LINE), STOP_BREAKPOINT);
    ck_assert_ptr_eq(stepper.quad, sum);
    const char *temporaries = show_frame(0, true);
    ck_assert_int_eq(occurrences(temporaries, "$"), 2);
    assert_contains(temporaries, "=2 ");
    assert_contains(temporaries, "=4");
}

static const struct {
    const char *statements, *lines; /* the statements begin on line 2 */
} paths[] = {
    {"while i < 2 do\ni := i + 1\n", "2 3 2 3 2 4"},
    {"while i < 2 do i := i + 1\n", "2 2 2 3"},
    {"if i = 0 then\ni := 1\nelse\ni := 2\n", "2 3 6"},
    {"if i = 0 then begin\nif i = 1 then\ni := 5;\nend else\ni := 2\n", "2 3 7"},
    {"goto l;\ni := 1;\nl: i := 2\n", "2 4 5"},
    {"while true do begin\ni := i + 1;\nif i = 2 then return\nend\n", "2 3 4 3 4"},
};

TEST_ROWS(steps_by_lines_follow_what_runs, COUNT_OF(paths))
{
    start(arena_printf(test_arena(), "program p; var i : integer; label l; begin\n%s%send.",
                       paths[row].statements, strstr(paths[row].statements, "l:") ? "" : "; l: "));
    ck_assert_str_eq(lines_by(MOTION_INTO), paths[row].lines);
}

TEST(a_step_over_a_recursive_call_stops_in_the_same_frame)
{
    start("program p; procedure f(n : integer); begin\n"
          "if n > 0 then f(n - 1);\n"
          "n := 9\n"
          "end; begin f(3) end.");
    move(MOTION_INTO, BY_LINE);
    move(MOTION_OVER, BY_LINE);
    ck_assert_int_eq(stepper.quad->pos.line, 3);
    ck_assert_str_eq(variables(0), "f: n=3; p:");
}

TEST(an_endless_loop_pauses_when_the_fuel_is_gone)
{
    start("program p; begin while true do begin end end.");
    ck_assert_int_eq(move(MOTION_CONTINUE, BY_LINE), STOP_PAUSED);
    ck_assert_int_eq(stepper_advance(&stepper, 1), STOP_PAUSED);
}

TEST(only_lines_with_code_take_breakpoints)
{
    start(calls);
    IntVec lines = stepper_lines(&stepper, test_arena());
    static const int expected[] = {6, 7, 9, 10, 11};
    ck_assert_int_eq(lines.count, COUNT_OF(expected));
    ck_assert_mem_eq(lines.items, expected, sizeof expected);
}

/* ---- Variables ---- */

TEST(each_type_is_written_as_in_pcl)
{
    start("program p; var i : integer; r : real; b : boolean; c, d : char; q : ^integer;\n"
          "s : array [9] of char; m : array [2] of array [2] of real; v : ^array of char;\n"
          "begin i := -5; r := 0.5; b := true; c := '\\n'; d := ' '; s[0] := 'a'; s[1] := '\\\"';\n"
          "m[1][0] := 1; v := @\"\u03b1\u03b2\" end.");
    move(MOTION_CONTINUE, BY_LINE);
    ck_assert_str_eq(variables(0), "p: i=-5 r=0.5 b=true c='\\n' d=' ' q=nil s=\"a\\\"\" "
                                   "m=[[0.0, 0.0], [1.0, 0.0]] v=\u2192 \"\u03b1\u03b2\"");
    ck_assert_str_eq(variable_number(7).type, "array [2] of array [2] of real");
    ck_assert_str_eq(variable_number(8).type, "^array of char");
}

/* Such variables share a register in a plain run. */
TEST(a_variable_keeps_its_value_after_its_last_use)
{
    start("program p; var a, b, c : integer; begin a := 1; b := a + 1; c := b + 1 end.");
    move(MOTION_CONTINUE, BY_LINE);
    ck_assert_str_eq(variables(0), "p: a=1 b=2 c=3");
}

TEST(a_nested_subprogram_sees_the_latest_call_around_it)
{
    start("program p; var g : integer; t : array [3] of integer;\n"
          "procedure outer(n : integer; var r : integer; var a : array of integer);\n"
          "  var own : integer;\n"
          "  procedure inner(k : integer); begin\n"
          "    r := r + n; a[n] := k;\n"
          "    if k = 0 then inner(1) else if n = 1 then outer(2, own, a) else\n"
          "      k := 9 end;\n"
          "begin own := 10 * n; inner(0) end;\n"
          "begin outer(1, g, t) end.");
    run_to(7);
    ck_assert_int_eq(stepper.depth, 7);
    ck_assert_str_eq(variables(0), "inner: k=1; outer: n=2 r=14 a=[0, 1, 1] own=20; "
                                   "p: g=2 t=[0, 1, 1]");
    ck_assert_str_eq(variables(4), "inner: k=0; outer: n=1 r=2 a=[0, 1, 1] own=14; "
                                   "p: g=2 t=[0, 1, 1]");
}

TEST(a_pointer_names_what_it_points_to)
{
    start("program p; var m : array [3] of array [4] of integer; h : ^array of integer;\n"
          "procedure f(); var x, y : integer; a, b, c : ^integer; row : ^array [4] of integer;\n"
          "  whole : ^array of array [4] of integer;\n"
          "  procedure g(); begin x := y end;\n"
          "begin new [5] h; a := @y; b := @m[2][1]; c := @(h^[3]); row := @m[0]; whole := @m;\n"
          "g() end;\n"
          "begin f() end.");
    run_to(6);
    assert_contains(variables(0), "a=\u2192 y b=\u2192 m[2][1] c=\u2192 #1[3] row=\u2192 m[0] "
                                  "whole=\u2192 m;");
}

TEST(a_large_array_is_read_by_the_element)
{
    start("program p; var a : array [1000000] of integer; begin a[999999] := 7 end.");
    move(MOTION_CONTINUE, BY_LINE);
    Reading array = variable_number(0);
    ck_assert_int_lt(strlen(array.text), 60);
    assert_contains(array.text, "0, \u2026]");
    ck_assert_int_eq(array.location.length, 1000000);
    ck_assert_str_eq(inspect_location(&inspector, element_location(array.location, 999999)).text,
                     "7");
    ck_assert(!location_is_valid(&inspector, element_location(array.location, 1000000)));
}

TEST(the_heap_lists_the_living_blocks_by_age)
{
    start("program p; var a, b : ^integer; c : ^array of ^integer; i : integer; begin\n"
          "while i < 10000 do begin new a; dispose a; i := i + 1 end;\n"
          "new a; new b; new [2] c; dispose b; a^ := 4; c^[1] := a end.");
    move(MOTION_CONTINUE, BY_LINE);
    Text heap = {0};
    const Origin *origins = stepper.origins.items;
    for (RegionId id = origins[0].newer; id; id = origins[id].newer)
        text_printf(&heap, "#%d=%s ", (int)origins[id].block,
                    inspect_location(&inspector, block_location(&inspector, id)).text);
    ck_assert_str_eq(keep_text(&heap), "#10001=4 #10003=[nil, \u2192 #10001] ");
    ck_assert_int_eq(stepper.living_blocks, 2);
}

TEST(after_passes_the_variables_are_those_of_the_quadruples)
{
    start_with("-O1", "program p; var i : integer; begin\n"
                      "while i < 300 do begin writeString(\"\"); i := i + 100 end end.");
    const char *seen = "";
    while (move(MOTION_INTO, BY_QUADRUPLE) != STOP_FINISHED) {
        ck_assert_str_eq(variables(0), "");
        seen = arena_printf(test_arena(), "%s %s", seen, show_frame(0, true));
    }
    assert_contains(seen, "=200");
}

/* ---- Errors ---- */

TEST(an_error_stops_at_its_place_with_the_state_in_view)
{
    start("program p; var a : array [2] of integer;\n"
          "procedure f(i : integer); begin\n"
          "a[i] := 1;\n"
          "f(i + 1) end; begin f(0) end.");
    run_to_error();
    ck_assert_int_eq(stepper.quad->op, OP_CHECK_BOUNDS);
    ck_assert_int_eq(stepper.quad->pos.line, 3);
    ck_assert_int_eq(stepper.depth, 4);
    ck_assert_str_eq(variables(0), "f: i=2; p: a=[1, 1]");
    ck_assert_int_eq(activation_at(&stepper, 1).quad->pos.line, 4);
}

TEST(a_dangling_pointer_says_where_the_life_ended_and_stops_at_its_use)
{
    start("program p; var a, b, c : ^integer;\n"
          "procedure leak(); var x : integer; begin c := @x end;\n"
          "procedure use(var r : integer); begin dispose a;\n"
          "r := 1 end;\n"
          "begin leak(); new a; b := a; use(a^) end.");
    run_to_error();
    ck_assert_int_eq(stepper.quad->pos.line, 4);
    ck_assert_str_eq(variables(0), "use: r=dangling (disposed of at line 3); p: a=nil "
                                   "b=dangling (disposed of at line 3) "
                                   "c=dangling ('leak' returned at line 2)");
}

TEST(a_pointer_out_of_bounds_can_be_shown_but_not_followed)
{
    start_with("-fno-checks",
               "program p; var q : ^integer; a : array [2] of integer; i : integer;\n"
               "begin i := 5; q := @a[i] end.");
    move(MOTION_CONTINUE, BY_LINE);
    ck_assert_str_eq(variable_number(0).text, "\u2192 a[5]");
    ck_assert_str_eq(inspect_location(&inspector, variable_number(0).location).text, "?");
}
