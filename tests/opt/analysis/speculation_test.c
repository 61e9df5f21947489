/* Tests of safe speculation. Each row has a loop that reads one place under an `if`, and says
 * whether that read could be made before the loop. */
#include "opt/analysis/speculation.h"

#include "opt/edit/loop_form.h"
#include "tests/unit/cli.h"
#include "tests/unit/quads.h"

typedef struct {
    const char *before; /* the statements of f before its loop */
    const char *place;
    const char *caller; /* the main block. It calls f(x, a, k) with k = 0, so the read never runs */
    bool is_safe;
} Row;

static const char *program_of(const Row *row)
{
    return arena_printf(
        test_arena(),
        "program test; var s, g : integer; t : array [8] of integer; p, q, r : ^array of integer;\n"
        "  e : ^integer;\n"
        "function local() : ^integer; var own : integer; begin result := @own end;\n"
        "function release() : integer; begin dispose [] p end;\n"
        "procedure f(var x : integer; var a : array of integer; k : integer);\n"
        "var i, sum : integer; h, other : ^array of integer;\n"
        "begin %s; while i < 9 do begin if k > i then sum := sum + %s; i := i + 1 end; s := sum "
        "end;\n"
        "procedure relay(var x : integer); begin f(x, t, s) end;\n"
        "procedure again(var x : integer; n : integer);\n"
        "begin f(x, t, s); if n > 0 then again(x, n - 1 + release()) end;\n"
        "begin s := readInteger(); new [8] p; new [8] r; q := p; %s; writeInteger(s) end.\n",
        row->before, row->place, row->caller);
}

#define CALL "f(g, t, s)"

static const Row rows[] = {
    /* Inside an object of known size, or not. */
    {"", "g", CALL, true},
    {"", "t[7]", CALL, true},
    {"", "t[8]", CALL, false},
    {"", "t[-1]", CALL, false},
    {"", "t[k]", CALL, false},
    {"", "x", CALL, true},
    {"", "a[0]", CALL, true},
    {"", "a[1]", CALL, false},
    {"new [k + 1] h", "h^[0]", CALL, true},
    {"new [k + 1] h", "h^[1]", CALL, false},
    {"h := q", "h^[0]", CALL, false},

    /* The program has been there, on every path or not. */
    {"g := t[k]", "t[k]", CALL, true},
    {"t[k] := 1; writeString(\"\")", "t[k]", CALL, true},
    {"if g > 0 then t[k] := 1 else g := t[k]", "t[k]", CALL, true},
    {"if g > 0 then t[k] := 1", "t[k]", CALL, false},
    {"g := t[k + 1]", "t[k]", CALL, false},
    {"h := q; g := h^[k]", "h^[k]", CALL, true},
    {"h := q; g := h^[k]; g := release()", "h^[k]", CALL, false},
    {"h := q; g := h^[k]; dispose [] r", "h^[k]", CALL, true},

    /* Lifetimes. */
    {"new [1] h; other := h; if k = 0 then dispose [] other", "h^[0]", CALL, false},
    {"new [1] other; dispose [] other; new [1] h", "h^[0]", CALL, true},
    {"g := release()", "x", "f(p^[0], t, s)", false},
    {"g := release()", "x", "f(r^[0], t, s)", true},
    {"", "x", "f(p^[0], t, s); dispose [] p", true},
    {"", "x", "while g < 2 do begin f(p^[0], t, s); g := g + 1 end; dispose [] p", true},
    {"", "x", "f(p^[0], t, s + release())", false},
    {"", "a[0]", "dispose [] p; f(g, q^, s)", false},
    {"", "x", "dispose [] p; relay(q^[0])", false},
    {"", "x", "while g < 2 do begin f(q^[0], t, s); if g = 0 then dispose [] p; g := g + 1 end",
     false},
    {"", "x", "again(q^[0], 1)", false},
    {"", "x", "e := local(); f(e^, t, s)", false},
};

/* The only load in the loop that is added to something. */
static const Quad *load_in(const Loop *loop)
{
    for (int i = 0; i < loop->block_count; i++)
        for (const Quad *quad = loop->blocks[i]->first; quad; quad = quad->next)
            if (quad->op == OP_ADD && defined_by(arg(quad, 1), OP_LOAD))
                return arg(quad, 1)->def;
    ck_abort_msg("the loop adds no load");
}

TEST_ROWS(a_load_is_safe_inside_a_living_object, COUNT_OF(rows))
{
    Program *program = test_program("-w --passes=copy-prop", program_of(&rows[row]));
    Function *f = test_function(program, "f");
    const Aliases *aliases = aliases_find(modref_compute(program, test_arena()), f, test_arena());
    const Loop *loop = loops_normalize(f, test_arena())->all.items[0];
    Location place = location_of(aliases, load_in(loop));
    ck_assert_int_eq(can_speculate(aliases, &place, loop_preheader(loop)->last), rows[row].is_safe);
}

/* The interpreter reports any access outside a living object. */
TEST_ROWS(no_pass_touches_what_the_program_does_not, COUNT_OF(rows))
{
    write_test_file("p.pcl", program_of(&rows[row]));
    ck_assert_str_eq(shell_output("for options in -O1 -O3 '-O3 -fno-inline'; do "
                                  "echo 0 | pclc run -w --interpret $options p.pcl || exit; done"),
                     "000");
}

/* m has 10 rows of 10, and the load is of m[9][9], reached from a row that is not there. */
TEST(an_address_without_a_length_proves_nothing_of_its_row)
{
    Program *program =
        test_program("--passes=rename", "; global m: 800 bytes\n1: unit, main, -, -\n"
                                        "2: array.80, m, 10, row\n3: array, row, -1, p\n"
                                        "4: :=, [p], -, x\n5: endu, main, -, -\n");
    const Block *body = program->main->last_block;
    const Aliases *aliases =
        aliases_find(modref_compute(program, test_arena()), program->main, test_arena());
    ck_assert(array_exists(aliases, arg(body->first, 0), body->last));
    ck_assert(!array_exists(aliases, body->first->result, body->last));
    ck_assert(!array_exists_unless_nil(aliases, body->first->result, body->last));
}

TEST(a_place_is_not_loaded_again_after_its_object_is_gone)
{
    write_test_file("p.pcl", "program p; var p : ^integer; n : integer;\n"
                             "procedure f(var x : integer); var i : integer;\n"
                             "begin while i < n do begin\n"
                             "  if i < 3 then begin x := x + i; x := x * x; writeInteger(x) end;\n"
                             "  if i = 5 then dispose p; i := i + 1 end end;\n"
                             "begin n := readInteger(); new p; f(p^) end.\n");
    ck_assert_str_eq(shell_output("echo 9 | pclc run --interpret -O2 -fno-inline p.pcl"), "019");
}
