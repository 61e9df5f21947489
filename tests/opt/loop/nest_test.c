/* The conditions under which a nest may be jammed, or its outer loop vectorised. Each case goes
 * wrong if one of them is dropped: its output or its error changes, or the interpreter sees an
 * access outside an array. */
#include "tests/unit/cli.h"

typedef struct {
    const char *head, *body, *tail;
    const char *options; /* besides the passes */
    bool is_done;        /* whether the pass takes it, perhaps behind run-time tests */
    const char *inner;   /* the inner loop around the body, if it is not the usual one */
    const char *passes;  /* more of them, before the one under test */
    const char *before;  /* the nest */
} NestCase;

#define SUM "s := s + g[j] * m[j][i]"
#define KEEP "h[i] := s"
#define STOP "h[i] := s + readInteger()" /* the input ends at the sixth */
#define UNCHECKED "-fno-checks"

/* The outer loop runs 19 times and the inner one 7 times. `a` and `b` are one array of 60 elements,
 * and `six` ends in the middle of a group. Of the rows, the 6th is nil and the 8th is short. */
static const char program[] =
    "program p;\n"
    "var v, g, h : array [60] of integer; m : array [60] of array [60] of integer;\n"
    "    six : array [6] of integer; text : array [60] of char; x, y : integer;\n"
    "    rows : ^array of ^array of integer; cells : array [60] of ^integer;\n"
    "procedure change(); begin g[2] := g[2] + 1 end;\n"
    "procedure f(var a, b : array of integer; var r : array of ^array of integer;\n"
    "            n, k, d : integer);\n"
    "var i, j, s, t, u : integer; q : ^integer; w : ^array of integer; label one, two, three, "
    "out;\n"
    "begin\n"
    "  %s;\n"
    "  while i < n do begin s := 0; j := 0; %s; %s; %s; i := i + 1 end;\n"
    "  out: writeInteger(s + t + i)\n"
    "end;\n"
    "begin\n"
    "  new [60] rows;\n"
    "  while x < 60 do begin\n"
    "    v[x] := x * x + 1; g[x] := 3 * x + 2; text[x] := chr(65 + x); y := 0;\n"
    "    if x = 7 then new [3] rows^[x] else if x <> 5 then new [30] rows^[x];\n"
    "    if x < 6 then new cells[x];\n"
    "    while y < 60 do begin m[x][y] := (x * 7 + y * y) mod 11; y := y + 1 end; x := x + 1\n"
    "  end;\n"
    "  text[59] := '\\0'; f(v, v, rows^, readInteger(), readInteger(), readInteger()); x := 0;\n"
    "  while x < 3600 do begin\n"
    "    y := y * 31 + m[x div 60][x mod 60] + v[x mod 60] + 3 * g[x mod 60] + 5 * h[x mod 60];\n"
    "    x := x + 1\n"
    "  end;\n"
    "  writeChar(' '); writeInteger(y)\n"
    "end.\n";

static const char usual_inner[] = "one: %s; j := j + 1; if j < k then goto one";

/* Under --verify a check that was removed stays as an assertion, so it runs both with and without.
 */
static void check_file(const char *file, const char *options, const char *remark, bool is_done)
{
    const char *run = "echo 19 7 1 0 0 0 0 0 | pclc run --interpret";
    const char *expected = shell_output("%s -w %s 2>&1; echo \" $?\"", run, file);
    for (int verifies = 0; verifies < 2; verifies++)
        ck_assert_str_eq(shell_output("%s -w %s %s %s 2>&1; echo \" $?\"", run,
                                      verifies ? "--verify" : "", options, file),
                         expected);
    const char *remarks = shell_output("pclc -i --remarks -w %s %s 2>&1 >quads", options, file);
    ck_assert_msg((strstr(remarks, remark) != NULL) == is_done, "remarks: %.900s", remarks);
}

static void check_nest(NestCase nest, const char *pass, const char *remark)
{
    Arena *arena = test_arena();
    const char *inner = nest.inner ? nest.inner : usual_inner, *hole = strstr(inner, "%s");
    inner = arena_printf(arena, "%.*s%s%s", (int)(hole - inner), inner, nest.body, hole + 2);
    write_test_file("p.pcl", arena_printf(arena, program, nest.before ? nest.before : "", nest.head,
                                          inner, nest.tail));
    const char *options = arena_printf(
        arena, "--passes=copy-prop,const-prop,copy-prop,dce,simplify-cfg,bce%s,%s,dce %s",
        nest.passes ? nest.passes : "", pass, nest.options);
    check_file("p.pcl", options, remark, nest.is_done);
}

static void check_jam(NestCase nest)
{
    check_nest(nest, "unroll-and-jam", "side by side");
}

static const NestCase shapes[] = {
    {"", SUM, KEEP, UNCHECKED, .is_done = true},
    /* The lengths of the lanes' inner loops must be in order, and they test at their bottom. */
    {"", SUM, KEEP, UNCHECKED, .is_done = false,
     "one: %s; j := j + 1; if j * (i + 1) < 9 then goto one"},
    {"", SUM, KEEP, UNCHECKED, .is_done = false,
     "one: %s; j := j + 1; if j < i * k - 100 then goto one"},
    {"", SUM, KEEP, UNCHECKED, .is_done = false,
     "one: %s; j := j + 1; if j < k * g[i] - 380 then goto one"},
    {"", SUM, KEEP, UNCHECKED, .is_done = false,
     "one: %s; if j >= k then goto three; j := j + 1; s := s * 2; goto one; three:"},
    /* An inner counter is one variable for all lanes only if they start it and step it alike. */
    {"u := 0", "s := s + g[j] * u; u := u + i", KEEP, UNCHECKED, .is_done = true},
    {"", SUM, KEEP, UNCHECKED, .is_done = true, .passes = ",licm,strength-reduce"},
    {"u := i", "s := s + g[j] * u; u := u + 1", KEEP, UNCHECKED, .is_done = true},
    /* The head and the body are one path. */
    {"", "if g[j] > m[j][i] then s := s + 1", KEEP, UNCHECKED, .is_done = false},
    {"if i mod 3 = 0 then s := 5", SUM, KEEP, UNCHECKED, .is_done = false},
    {"if g[i] < 20 then begin s := 1", SUM, "s := s + 1 end; " KEEP, UNCHECKED, .is_done = true},
    {"if g[i] > 20 then goto two; s := 1", SUM, "two: " KEEP, UNCHECKED, .is_done = true},
    {"if g[i] > 20 then begin s := 2; h[30] := 3; goto two end", SUM, "two: " KEEP, UNCHECKED,
     .is_done = true},
    {"writeInteger(i)", SUM, "writeInteger(s)", UNCHECKED, .is_done = false},
    {"", "s := s + g[j] * ord(chr(200 + 9 * i + j))", "writeInteger(s)", "", .is_done = false},
    {"", "s := s + g[j] * t", "t := s mod 7", UNCHECKED, .is_done = false},
    {"t := t + d + d", "s := s + g[j] * t", KEEP, UNCHECKED, .is_done = true},
    /* The tail has no loop, no exit and no hidden access. */
    {"", SUM, "u := 0; while u < 2 do begin t := t + s; u := u + 1 end", UNCHECKED,
     .is_done = false},
    {"s := six[i]", SUM, KEEP "; if g[i] = 17 then goto out", UNCHECKED, .is_done = false},
    {"", SUM, KEEP "; change()", UNCHECKED, .is_done = false},
    {"", "s := s + g[j]; text[i] := 'x'", "writeString(text)", UNCHECKED, .is_done = false},
    {"", "s := s + g[j] * ord(text[j])", "readString(3, text); writeInteger(s)", UNCHECKED,
     .is_done = false},
    {"", SUM, KEEP "; g := v", UNCHECKED, .is_done = false},
};

TEST_ROWS(the_nest_has_the_shape, COUNT_OF(shapes))
{
    check_jam(shapes[row]);
}

static const NestCase dependences[] = {
    /* In the body, (<, >) is reversed, and (<, =) and (<, <) are not. */
    {"", "g[j] := g[j + 1] + m[j][i]", "", UNCHECKED, .is_done = false},
    {"", "g[j + 1] := g[j] + m[j][i]", "", UNCHECKED, .is_done = false},
    {"", "h[i + j] := g[j] + i", "", UNCHECKED, .is_done = false},
    {"", "g[j] := g[j] * 3 + m[j][i]", "", UNCHECKED, .is_done = true},
    {"", "h[j - i + 20] := h[j - i + 20] * 3 + g[j]", "", UNCHECKED, .is_done = true},
    /* A later lane's head now comes before this one's body, and both before its tail. */
    {"s := g[3]", "g[j] := g[j] + s", "", UNCHECKED, .is_done = true},
    {"g[3] := i", SUM, KEEP, UNCHECKED, .is_done = false},
    {"h[i] := 1", SUM, "t := t * 3 + h[i + 1]", UNCHECKED, .is_done = false},
    {"s := h[i]", SUM, KEEP, UNCHECKED, .is_done = true},
    /* Some overlaps are tested as the program runs. */
    {"", SUM, "g[i] := s", UNCHECKED, .is_done = true},
    {"", SUM, "g[20 - i] := s", UNCHECKED, .is_done = true},
    {"", "s := s + g[j] * a[2 * i + j]", "b[13] := s", UNCHECKED, .is_done = true},
    {"", "s := s + g[j] * a[20 + j]", "b[u] := s; u := u + d + d", UNCHECKED, .is_done = true,
     .before = "u := 19"},
    {"", "h[j] := h[j] + i", "t := t * 3 + h[i]", UNCHECKED, .is_done = true},
    {"h[i] := h[i] + 1", SUM, "g[i] := s", UNCHECKED, .is_done = false},
    /* But only if the corners enclose all the addresses. */
    {"", SUM, "g[m[3][i]] := s", UNCHECKED, .is_done = false},
    {"", "s := s + g[j] * a[m[j][i]]", "b[9] := s", UNCHECKED, .is_done = false},
    /* Or those of each lane by itself do. */
    {"u := m[1][i]", "s := s + g[j] * a[u]", "b[8] := s; " KEEP, UNCHECKED, .is_done = true},
    {"u := m[1][i]", "s := s + g[j] * a[d * u]", "b[8] := s; " KEEP, UNCHECKED, .is_done = true},
    {"u := i - 2", "s := s + g[j] * a[u * u]", "b[0] := s; " KEEP, UNCHECKED, .is_done = true,
     .before = "n := n - 10"},
    {"u := 0; t := m[1][i]", "s := s + g[j] * a[u]; u := u + t", "b[16] := s; " KEEP, UNCHECKED,
     .is_done = true, .before = "k := k - 4"},
    {"q := @a[m[1][i]]", "s := s + g[j] * q^", "b[8] := s; " KEEP, UNCHECKED, .is_done = true},
    /* Or those of each inner iteration. */
    {"", "s := s + g[j] * r[j + 20]^[i + 1]", "r[23]^[i + 2] := s + 1", UNCHECKED,
     .is_done = false},
    {"w := r[23]", "s := s + g[j] * r[j + 20]^[i]", "w^[i + 1] := s + 1", UNCHECKED,
     .is_done = true},
    {"w := r[33]", "s := s + g[j] * r[j + 20]^[i]", "w^[i + 1] := s + 1", UNCHECKED,
     .is_done = true},
    /* A late address must be known before the inner loop has run. */
    {"", SUM, "g[i + j] := s", UNCHECKED, .is_done = false},
    {"", "u := g[j]; s := s + u * m[j][i]", "g[u mod 9 + i] := s", UNCHECKED, .is_done = false},
    {"w := r[23]", "s := s + g[j] * r[j + 20]^[i]", "w^[i + j - 6] := s + 1", UNCHECKED,
     .is_done = false},
    /* A late address must not wrap around between the lanes. */
    {"", "s := s + g[j] * a[j]",
     "if i = 1 then b[(i - 1) * 576460752303423490 * d + 1] := s; " KEEP, UNCHECKED,
     .is_done = false, .before = "k := k - 5"},
    {"", "s := s + g[j] * a[j]", "if i = 1 then b[(i - 1) * 576460752303423490 + 1] := s; " KEEP,
     UNCHECKED, .is_done = false, "one: %s; j := j + 1; if j < 2 then goto one"},
};

TEST_ROWS(no_dependence_is_reversed, COUNT_OF(dependences))
{
    check_jam(dependences[row]);
}

#define UNTIL(test) "one: %s; j := j + 1; if " test " then goto one"
#define DOWN_TO(test) "one: %s; j := j - 1; if " test " then goto one"

static const NestCase triangles[] = {
    /* The common loop is the first lane's, or the last one's. */
    {"", SUM, KEEP, UNCHECKED, .is_done = true, UNTIL("j < i")},
    {"", SUM, KEEP, UNCHECKED, .is_done = true, UNTIL("j < 30 - i")},
    {"j := i", "s := s + g[1] * m[j][i]", KEEP, UNCHECKED, .is_done = true, UNTIL("j < 30")},
    {"j := i", "s := s + g[1] * m[j][i]", KEEP, UNCHECKED, .is_done = true, UNTIL("j < i + 5")},
    {"j := 30", SUM, KEEP, UNCHECKED, .is_done = true, DOWN_TO("j > i")},
    {"j := 30", SUM, KEEP, UNCHECKED, .is_done = true, DOWN_TO("j >= 25 - i")},
    {"", SUM, "h[i] := s + j", UNCHECKED, .is_done = true,
     "one: %s; j := j + 3; if j < i then goto one"},
    /* Not if a limit wraps around from one lane to the next, or must be hit. */
    {"j := t - 9", "s := s + g[1] * m[3][i]", KEEP, UNCHECKED, .is_done = true, UNTIL("j < t + i"),
     .before = "t := 9223372036854775805 * d"},
    {"j := t + i", "s := s + g[1] * m[3][i]", KEEP, UNCHECKED, .is_done = true,
     UNTIL("j < -9223372036854775790"), .before = "t := 9223372036854775804 * d"},
    {"", SUM, KEEP, UNCHECKED, .is_done = false, UNTIL("j <> i + 1")},
    /* What a lane has left runs after the tails before it, and makes its own checks. */
    {"", SUM, "g[i] := s mod 100", UNCHECKED, .is_done = true, UNTIL("j < i")},
    {"", SUM, "g[i] := s mod 100", UNCHECKED, .is_done = true, UNTIL("j < i + 3")},
    {"", "s := s + g[j] * six[j]", "writeInteger(s)", "", .is_done = true, UNTIL("j < i")},
    {"", "g[j] := g[j] * 3 + m[j][i]", "", UNCHECKED, .is_done = false, UNTIL("j < 30 - i")},
};

TEST_ROWS(each_lane_of_a_triangle_runs_its_own_iterations, COUNT_OF(triangles))
{
    check_jam(triangles[row]);
}

#define HOISTED .passes = ",licm,cse,copy-prop"

static const NestCase sunk_stores[] = {
    {"", SUM "; h[i] := s", "", UNCHECKED, .is_done = true, HOISTED},
    {"", SUM "; h[i] := s", "", UNCHECKED, .is_done = true, UNTIL("j < i"), HOISTED},
    /* The body may read the element, in the same lane or in a later one. */
    {"", SUM "; g[i] := s", "", UNCHECKED, .is_done = true, HOISTED},
    {"", "s := s + g[j] + m[i][j]; m[i][2] := s", "", UNCHECKED, .is_done = true, UNTIL("j < 7"),
     .passes = ",const-prop,licm,cse,copy-prop", .before = "n := 19"},
    {"", SUM "; g[i] := s mod 9", "", UNCHECKED, .is_done = true, UNTIL("j < i + 2"), HOISTED},
    /* Addresses in the tail are known ahead only if the nest does not change what they load. */
    {"w := r[20]", "s := s + g[j] * w^[j]", "r[20]^[i] := s", UNCHECKED, .is_done = true},
    {"w := r[20]", "s := s + g[j] * r[21]^[j]", "r[20]^[3] := s; r[20] := r[21]", UNCHECKED,
     .is_done = false},
    {"", "s := s + g[j] * r[j + 20]^[i]", "r[u]^[i + 1] := s", UNCHECKED, .is_done = true, HOISTED,
     .before = "u := 23 * d"},
    {"", "s := s + g[j] * r[j + 20]^[i]", "if s = -1 then r[u]^[i] := s; " KEEP, UNCHECKED,
     .is_done = true, HOISTED, .before = "u := 60 * d"},
    {"", "s := s + g[j] * r[21]^[j]", "r[u]^[3] := s + 1; r[u] := r[21]", UNCHECKED,
     .is_done = false, HOISTED, .before = "u := 20 * d"},
    {"u := h[0]", SUM, "h[0] := u + 1; g[20 - h[0]] := s", UNCHECKED, .is_done = false},
};

TEST_ROWS(a_store_after_the_body_is_one_that_the_lanes_do_not_read, COUNT_OF(sunk_stores))
{
    check_jam(sunk_stores[row]);
}

#define COLUMN "m[j][i] := m[j][i] * 3 + g[j]"

static const NestCase interchanges[] = {
    {"", COLUMN, "", UNCHECKED, .is_done = true},
    {"", COLUMN, "", "", .is_done = true},
    {"", "m[j][30 - i] := i + j", "", UNCHECKED, .is_done = true},
    {"u := g[i]", "m[j][i] := u + j", "", UNCHECKED, .is_done = true},
    {"", "m[i][j] := i + j", "", UNCHECKED, .is_done = false},
    /* (=, <) and (<, <) may be swapped, and (<, >) may not. */
    {"", "m[j + 1][i] := m[j][i] * 3", "", UNCHECKED, .is_done = true},
    {"", "m[j + 1][i + 1] := m[j][i] * 3", "", "", .is_done = false},
    {"", "m[j][i + 1] := m[j + 1][i] * 3", "", UNCHECKED, .is_done = false},
    /* Rows of k elements are too short for all the lanes, and `a` is `b`. */
    {"", "a[j * k + i] := a[j * k + i] * 3 + j", "", UNCHECKED, .is_done = true, UNTIL("j < 5")},
    {"", "a[j * t + i] := a[j * t + i] * 3 + j", "", UNCHECKED, .is_done = true, UNTIL("j < 3"),
     .before = "t := n"},
    {"", "a[j * t + i] := a[j * t + i + 17] * 3 + j", "", UNCHECKED, .is_done = true,
     UNTIL("j < 2"), .before = "t := n"},
    {"", "a[j * t + i] := b[j * t + i + 18] * 3 + j", "", UNCHECKED, .is_done = true,
     UNTIL("j < 2"), .before = "t := n"},
    /* The head runs again before each body. */
    {"u := m[1][i]", "m[j][i] := u + j + 20", "", UNCHECKED, .is_done = true, UNTIL("j < 7"),
     .before = "n := 40"},
    {"u := b[i * (19 - i) div 9 + 20 * (i mod 18 div 9)]", "a[j * t + i] := u + j + 1", "",
     UNCHECKED, .is_done = false, UNTIL("j < 3"), .before = "t := n"},
    {"h[i] := h[i] + 1", COLUMN, "", UNCHECKED, .is_done = false},
    /* The nest is perfect and rectangular. */
    {"", COLUMN, "h[i] := i", UNCHECKED, .is_done = false},
    {"", COLUMN, "writeInteger(i)", UNCHECKED, .is_done = false},
    {"", COLUMN, "t := t * 3 + i", UNCHECKED, .is_done = false},
    {"", "s := s + g[j]; m[j][i] := s", "", UNCHECKED, .is_done = false},
    {"u := i", "m[j][i] := u; u := u + 1", "", UNCHECKED, .is_done = false},
    {"j := i", COLUMN, "", UNCHECKED, .is_done = false, UNTIL("j < i + 5")},
    {"", "m[j][u] := i", "i := i + 1; u := u + 1", UNCHECKED, .is_done = false,
     .before = "n := n + 21"},
    /* Each lane passes its tests before any stores. */
    {"if i <> 9 then begin u := 1", COLUMN, "u := 1 end", UNCHECKED, .is_done = true},
    {"", "m[j][i + 50] := 1 + six[j]", "", "", .is_done = true},
};

TEST_ROWS(only_a_perfect_nest_that_keeps_its_dependences_is_interchanged, COUNT_OF(interchanges))
{
    NestCase nest = interchanges[row];
    nest.before = arena_printf(test_arena(), "%s; i := 0", nest.before ? nest.before : "");
    nest.tail = arena_printf(test_arena(), "%s; s := 0", nest.tail);
    check_nest(nest, "const-prop,copy-prop,dce,interchange-loops", "made this loop the inner one");
}

static const NestCase tests[] = {
    /* A check that fails in any lane is reported by the original nest. */
    {"s := six[i]", SUM, "writeInteger(s)", "", .is_done = true},
    {"s := six[5 - i]", SUM, "writeInteger(s)", "", .is_done = true},
    {"", "s := s + g[j] * r[i]^[j]", "writeInteger(s)", "", .is_done = true},
    {"", "s := s + g[j] * r[i + 6]^[j]", "writeInteger(s)", "", .is_done = true},
    {"", "s := s + g[j] * a[i + j + 40]", "writeInteger(s)", "", .is_done = true},
    {"", "s := s + g[j] * a[(i - 1) * 2 * j + 11]", "writeInteger(s)", "", .is_done = true},
    {"", "s := s + g[j] * a[i * 6148914691236517206 + j]", "writeInteger(s)", "", .is_done = true},
    {"", "s := s + g[j] * a[m[0][i] * 7 + j]", "writeInteger(s)", "", .is_done = true},
    {"", "s := s + g[j] * a[i * k + j]", "writeInteger(s)", "", .is_done = true},
    {"u := i * k", "s := s + g[j] * a[u]; u := u + 1", "writeInteger(s)", "", .is_done = true},
    {"u := 0", "s := s + g[j] * a[u]; u := u + i", "writeInteger(s)", "", .is_done = true},
    {"", "s := s + g[j] * a[j * i]", "writeInteger(s)", "", .is_done = true},
    /* It must not have stored by then. */
    {"h[i] := h[i] + 1; if g[i] > 6 then goto two", SUM, "two:", UNCHECKED, .is_done = false},
    {"if i <> 6 then begin u := i", "h[j] := h[j] + u", "u := 0 end", UNCHECKED, .is_done = true},
    {"h[0] := h[0] + 1", "s := s + g[1] * a[i + j + 40]", "", "", .is_done = false},
    {"", "h[j] := h[j] + 1; s := s + h[j] + a[i + j * j + 20]", "writeInteger(s)", "",
     .is_done = false},
    /* An index that moves by a fixed step is tested before the body, at both ends. */
    {"", "h[j] := h[j] + 1; s := s + h[j] + a[i + j + 40]", "writeInteger(s)", "", .is_done = true},
    {"", "s := s + g[j] * a[i - j + 3]", "writeInteger(s)", "", .is_done = true},
    {"", "s := s + g[j] * a[i + 50 - j]", "writeInteger(s)", "", .is_done = true},
    {"", "s := s + g[j] * a[j * t + i]", "writeInteger(s)", "", .is_done = true,
     .before = "t := d * 3074457345618258603"},
};

TEST_ROWS(a_failing_test_leaves_the_group_to_the_original_nest, COUNT_OF(tests))
{
    check_jam(tests[row]);
}

static const NestCase speculations[] = {
    /* bce removes the check of six[i], because the iteration before has passed another one. */
    {"s := six[i]", SUM, "t := t + s + six[i + 1]", "", .is_done = true},
    {"s := six[i]", SUM, KEEP "; t := a[s mod 7]", "", .is_done = true},
    {"s := six[i]", SUM, KEEP "; writeChar(chr(i + 251))", "", .is_done = true},
    {"s := six[i]", "s := s + g[j] * six[j + i + 1]", KEEP, "", .is_done = true,
     "one: %s; j := j + 1; if j < d then goto one"},
    /* Without checks, the end of the input stops the program just in time. */
    {"s := six[i]", SUM, STOP, UNCHECKED, .is_done = true},
    {"", "s := s + g[j] * m[i + 54][j]", STOP, UNCHECKED, .is_done = true},
    {"", "s := s + g[j] * a[i + j + 48]", STOP, UNCHECKED, .is_done = true},
    {"", "s := s + g[j] * r[i + 54]^[0]", STOP, UNCHECKED, .is_done = true},
    {"", "s := s + g[j] * r[10 - i]^[0]", STOP, UNCHECKED, .is_done = true,
     .before = "d := readInteger()"},
    {"", "s := s + g[j] * r[i + 20]^[0]", STOP, UNCHECKED, .is_done = false,
     .before = "dispose [] r[26]"},
    {"", "s := s + g[j] * cells[i]^", STOP, UNCHECKED, .is_done = false},
    {"", "h[j] := h[j] + 10; s := s + a[h[j] - 1]", "writeInteger(s + readInteger())", UNCHECKED,
     .is_done = false},
    {"", "s := s + g[j] div (6 - i)", STOP, UNCHECKED, .is_done = true},
    /* So might a loop that never ends. These do end, and only show that such nests are refused. */
    {"", "s := s + g[1] * cells[i]^", KEEP, UNCHECKED, .is_done = false,
     "one: %s; j := j + 1; if j <= k then goto one", .before = "n := n - 13"},
    {"", "s := s + g[j] * cells[i]^",
     "if s > 0 then goto three; two: s := s + 1; three: if s < 3 then goto two; " KEEP, UNCHECKED,
     .is_done = false, .before = "n := n - 13"},
};

TEST_ROWS(a_lane_that_the_program_does_not_reach_does_no_harm, COUNT_OF(speculations))
{
    check_jam(speculations[row]);
}

static const NestCase outer_vectors[] = {
    {"", SUM, KEEP, UNCHECKED, .is_done = true},
    {"", SUM, "g[i] := s", UNCHECKED, .is_done = true},
    {"", SUM, "g[m[3][i]] := s", UNCHECKED, .is_done = false},
    {"s := six[i]", SUM, STOP, UNCHECKED, .is_done = true},
    /* Lanes that are not neighbours, and counters that differ, are gathered. */
    {"", "s := s + g[j] * m[j][2 * i]", KEEP, UNCHECKED, .is_done = true},
    {"", "s := s + g[j] * m[j][30 - i]", KEEP, UNCHECKED, .is_done = true},
    {"", "s := s + g[j] * m[j][m[0][i]]", KEEP, UNCHECKED, .is_done = true},
    {"u := i", SUM " + u; u := u + i", KEEP, UNCHECKED, .is_done = true},
    {"", SUM " + i", KEEP, UNCHECKED, .is_done = true},
    {"u := g[i]", SUM " + u", KEEP, UNCHECKED, .is_done = true},
    {"u := 1", SUM " + u; u := m[j][i]", "h[i] := s + u", UNCHECKED, .is_done = true},
    {"", SUM, KEEP, UNCHECKED, .is_done = true, UNTIL("j < i")},
    {"", SUM "; h[i] := s", "", UNCHECKED, .is_done = true, UNTIL("j < 25 - i"), HOISTED},
    /* The vectors are loaded at the end of the body. */
    {"", "s := s + m[j][i]; m[j][i] := 0", KEEP, UNCHECKED, .is_done = false, .before = "n := 40"},
    /* A group in which some lane could not divide is left to the original nest. */
    {"", "s := s + m[j][i] div 3", KEEP, UNCHECKED, .is_done = true, .before = "m[1][1] := -7"},
    {"", "s := s + m[j][i] div d", KEEP, UNCHECKED, .is_done = true},
    {"w := r[i + 20]", "s := s + m[j][i] * w^[0]; w := r[i + j + 20]", KEEP, UNCHECKED,
     .is_done = false},
};

TEST_ROWS(an_outer_loop_is_vectorised_only_where_each_lane_has_its_own_values,
          COUNT_OF(outer_vectors))
{
    check_nest(outer_vectors[row], "vectorize", "vectorised the outer loop");
}

/* ---- What only stored quadruples can say ---- */

/* Sums the eight chars at `address`, which may use i and j, and stops when the input ends. */
static void write_stored_nest(const char *address)
{
    static const char nest[] = "; pclc-imm 1\n"
                               "; global six: 48 bytes\n"
                               "; global text: 2000 bytes\n"
                               "; procedure main()\n"
                               "1: unit, main, -, -\n"
                               "2: array, text, 22, $1\n"
                               "3: :=.char.8, 123456789, -, [$1]\n"
                               "4: par, n, RET, -\n"
                               "5: call, -, -, readInteger\n"
                               "6: -, n, 19, zero\n"
                               "7: :=, 0, -, i\n"
                               "8: :=, 0, -, s\n"
                               "9: :=, 0, -, j\n"
                               "%s"
                               "12: :=.char.8, [$3], -, x\n"
                               "13: +, s, x, s\n"
                               "14: array, six, j, $4\n"
                               "15: :=, [$4], -, y\n"
                               "16: +, s, y, s\n"
                               "17: +, j, 1, j\n"
                               "18: <, j, 3, 10\n"
                               "19: par, s, V, -\n"
                               "20: call, -, -, writeInteger\n"
                               "21: par, s, RET, -\n"
                               "22: call, -, -, readInteger\n"
                               "23: +, i, 1, i\n"
                               "24: <, i, n, 8\n"
                               "25: endu, main, -, -\n";
    write_test_file("p.imm", arena_printf(test_arena(), nest, address));
}

TEST(an_access_to_a_row_does_not_show_that_all_of_it_exists)
{
    write_stored_nest("10: array.1, text, 1936, $5\n"
                      "30: array.128, $5, zero, $2\n"
                      "11: array, $2, i, $3\n");
    check_file("p.imm", "--passes=copy-prop,unroll-and-jam --param=jam-factor=16", "side by side",
               false);
}

TEST(chars_that_are_loaded_as_one_integer_are_gathered)
{
    write_stored_nest("10: array.160, text, j, $2\n11: array, $2, i, $3\n");
    check_file("p.imm", "--passes=copy-prop,vectorize", "vectorised the outer loop", true);
}
