/* The pass `promote`. */
#include "tests/opt/census.h"

#define GLOBALS                                                    \
    "var g, h : integer; a : array [9] of integer; p : ^integer; " \
    "procedure setG(); begin g := readInteger() end; "             \
    "procedure getG(); begin writeInteger(g) end; procedure setH(); begin h := 1 end;"

static const struct {
    int loads, stores; /* left in the loop */
    const char *body;
} loop_rows[] = {
    {0, 0, "g := g + i"},
    {0, 0, "if i > 5 then g := i"},
    {0, 0, "g := g + 100 div i; setH()"},
    {1, 0, "g := g + a[i]"},
    /* Around a rare call the variable goes back to memory, as far as the call needs. */
    {0, 1, "g := g + i; if i = 5 then getG()"},
    {1, 1, "g := g + i; if i = 5 then setG()"},
    {1, 1, "g := g + i; setG()"},
    /* x may be g. */
    {2, 2, "g := g + i; x := x + 1"},
    {0, 0, "h := h + i; x := x + 1"},
    /* Before the loop, a[k] may be out of bounds and p nil. */
    {1, 1, "if i = 5 then a[k] := a[k] + 1"},
    {1, 1, "if i = 5 then p^ := p^ + 1"},
};

TEST_ROWS(a_fixed_place_leaves_a_loop_where_that_is_safe, COUNT_OF(loop_rows))
{
    const char *locals = arena_printf(test_arena(),
                                      GLOBALS "procedure f(i, k : integer; var x : integer); begin "
                                              "while i < 9 do begin %s; i := i + 1 end end;",
                                      loop_rows[row].body);
    const Function *f =
        test_function(program_after("promote", locals, "new p; a[1] := 1; f(0, 0, g)"), "f");
    ck_assert_int_eq(census_in_loops(f, OP_LOAD), loop_rows[row].loads);
    ck_assert_int_eq(census_in_loops(f, OP_STORE), loop_rows[row].stores);
}

static const struct {
    int slots;
    const char *body;
} slot_rows[] = {
    {0, "t[0] := i; if i > 0 then t[1] := 2; writeInteger(t[0] + t[1] + t[2])"},
    {1, "t[i] := 1; writeInteger(t[0])"},
    {1, "t[0] := 1; p := @t[1]; writeInteger(t[1])"},
    {1, "t := a; writeInteger(t[1])"},
};

TEST_ROWS(a_local_array_with_only_constant_indexes_leaves_memory, COUNT_OF(slot_rows))
{
    const char *locals = arena_printf(
        test_arena(),
        GLOBALS "procedure f(i : integer); var t : array [9] of integer; begin %s end;",
        slot_rows[row].body);
    const Function *f = test_function(program_after("promote", locals, "f(0)"), "f");
    ck_assert_int_eq(f->slots.count, slot_rows[row].slots);
    ck_assert_int_eq(census(f, OP_LOAD), slot_rows[row].slots);
}

TEST(frame_records_dissolve_once_nested_subprograms_are_inlined)
{
    const Program *program = program_after("inline,promote",
                                           "procedure outer(); var u : integer;"
                                           "  procedure middle(); var v : integer;"
                                           "    procedure inner(); begin u := u + 1; v := u end;"
                                           "  begin inner(); writeInteger(v) end;"
                                           "begin middle(); writeInteger(u) end;",
                                           "outer()");
    ck_assert_int_eq(program->main->slots.count, 0);
    ck_assert_int_eq(census(program->main, OP_LOAD), 0);
}

TEST(a_global_that_nothing_writes_is_zero)
{
    const char *locals = "var g : integer; procedure f(); begin writeInteger(g) end;"
                         "procedure set(var x : integer); begin x := 1 end;";
    ck_assert_int_eq(census(test_function(program_after("promote", locals, "f()"), "f"), OP_LOAD),
                     0);
    ck_assert_int_eq(
        census(test_function(program_after("promote", locals, "set(g); f()"), "f"), OP_LOAD), 1);
}

TEST(a_string_that_nothing_writes_is_constant)
{
    const char *after = optimize("promote", "program t; begin writeChar(\"abc\"[1]) end.");
    assert_contains(after, ":=, 'b'");
    assert_lacks(optimize("promote", "program t; procedure set(var s : array of char);"
                                     "begin s[1] := 'x'; writeChar(s[1]) end;"
                                     "begin set(\"abc\") end."),
                 ":=, 'b'");
}
