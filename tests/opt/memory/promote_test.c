/* The pass `promote`. */
#include "tests/opt/behaviour.h"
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

#define THRICE(body) "i := 0; while i < 3 do begin " body "; i := i + 1 end"

/* Each is the body of f, whose x is g and whose k is 9. */
static const char *const hazards[] = {
    "writeChar(\"abc\"[1])", /* nothing writes a string, yet it is not zero */
    THRICE("a[i] := a[i] + i") "; writeInteger(a[2])",
    THRICE("g := g + i"),
    /* x and g are one place, and each is used often enough to be worth a variable. */
    "j := x;" THRICE("g := g + g + g + 1; j := j + x + x") "; writeInteger(j)",
    "j := x;" THRICE("j := j + x + x; g := g + g + g + 1") "; writeInteger(j)",

    /* The frame record that holds `shared` is handed to a call. */
    "shared := 1; bump(); writeInteger(shared)",

    /* The place is not there before the loop, or not after it. */
    THRICE("if k = 3 then a[k] := a[k] + 1"),
    THRICE("j := 9 div (k - 9); a[k] := a[k] + 1"),
    "new p;" THRICE("p^ := p^ + 1; p^ := p^ + p^; if i = 2 then begin q := p; dispose q end"),
};

TEST_ROWS(promotion_keeps_what_a_program_prints, COUNT_OF(hazards))
{
    assert_same_behaviour("--passes=copy-prop,invert-loops,simplify-cfg,bce,promote",
                          arena_printf(test_arena(),
                                       "program p; var g : integer; a : array [9] of integer;\n"
                                       "procedure f(k : integer; var x : integer);\n"
                                       "  var i, j, shared : integer; p, q : ^integer;\n"
                                       "  procedure bump(); begin shared := shared + 1 end;\n"
                                       "begin %s end;\n"
                                       "procedure set(); begin g := 1 end;\n"
                                       "begin set(); f(9, g); writeInteger(g) end.",
                                       hazards[row]),
                          "");
}

/* Once `nested` is inlined, its array starts as zero in each iteration. Of the two fields of its
 * frame record, one must stay in memory. */
static const char inlined_in_a_loop[] =
    "program p; var i : integer;\n"
    "procedure nested(k : integer); var u : integer; v, w : array [2] of integer;\n"
    "  procedure inner(); begin u := u + 1; v[k mod 2] := u end;\n"
    "begin inner(); w[1] := w[1] + 1; writeInteger(u + v[0] + w[1]) end;\n"
    "begin " THRICE("nested(i)") " end.";

TEST(the_locals_of_an_inlined_call_start_as_zero_each_time)
{
    assert_same_behaviour("--passes=inline,promote", inlined_in_a_loop, "");
}

TEST_ROWS(an_object_stays_if_its_promotion_is_refused, 8)
{
    assert_same_behaviour(
        arena_printf(test_arena(), "--passes=inline,promote --max-changes=%d", row),
        inlined_in_a_loop, "");
}

#define UNIT(quads)                                                                               \
    "1: unit, p, -, -\n" quads "97: par, x, V, -\n98: call, -, -, writeInteger\n99: endu, p, -, " \
    "-\n"

/* Accesses that only other passes make, or people who write quadruples. */
static const char *const stored_hazards[] = {
    /* Two letters at once: of a slot, and in a loop. */
    "; slot t: 2 bytes\n; var c: char\n" UNIT(
        "2: :=.char.2, 25185, -, [@t]\n3: array.1, t, 1, q\n4: :=, [q], -, c\n5: ord, c, -, x\n"),
    "; global g: 2 bytes\n" UNIT(
        "2: :=.char.2, [@g], -, x\n3: +, x, 200, x\n4: :=.char.2, x, -, [@g]\n"
        "5: <, x, 999, 2\n6: :=, 'a', -, [@g]\n"),
    /* A clear of half a slot. */
    "; slot t: 16 bytes\n" UNIT(
        "2: array, t, 1, q\n3: :=, 7, -, [q]\n4: clear.integer.8, @t, -, -\n5: :=, [q], -, x\n"),
    /* One place holds two types in turn. */
    "; slot t: 8 bytes\n; var x: integer\n" UNIT(
        "2: :=, 1.5, -, [@t]\n3: =, x, 0, 5\n4: :=, [@t], -, x\n5: +, x, 1, x\n"),
    /* A vector, from a global that nothing writes. */
    "; global g: 32 bytes\n; var x: integer\n; var v: integer4\n" UNIT(
        "2: =, x, 0, 97\n3: :=.integer.32, [@g], -, v\n4: lane, v, 0, x\n"),
};

TEST_ROWS(only_whole_scalars_are_promoted, COUNT_OF(stored_hazards))
{
    assert_same_behaviour("--passes=promote", stored_hazards[row], "");
}
