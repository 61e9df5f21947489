/* Vectorising an outer loop around a `while`. Each case that is refused, and each lane that is
 * stopped, would otherwise change the output or the error. */
#include "tests/opt/behaviour.h"

typedef struct {
    const char *body; /* of the outer loop, which runs 70 times */
    bool is_done;
    const char *before;
} WhileCase;

static const char program[] =
    "program p;\n"
    "var a : array [80] of integer; short : array [50] of integer; text : array [80] of char;\n"
    "    heap : ^array of integer; n, d, i, x, y, s, t, seed : integer; r, u : real; b : boolean;\n"
    "    c : char; label out;\n"
    "procedure change(k : integer); begin a[k] := a[k] + 40 end;\n"
    "begin\n"
    "  n := readInteger(); d := readInteger(); seed := 1; new [n - 20] heap;\n"
    "  while i < 80 do begin\n"
    "    a[i] := i * i + 50; short[i mod 50] := i + 9; heap^[i mod 50] := i + 9;\n"
    "    text[i] := chr(i + 40); i := i + 1\n"
    "  end;\n"
    "  i := 1; %s;\n"
    "  while i <= n do begin s := 0; %s; writeInteger(s); writeChar(' '); i := i + 1 end;\n"
    "  out: writeInteger(t)\n"
    "end.\n";

#define HALVE "while x > 1 do begin x := x div 2; s := s * 3 + x end"
#define EUCLID "while y <> 0 do begin t := x mod y; x := y; y := t; s := s + 1 end; t := 0"
#define COLLATZ(step) \
    "while x <> 1 do begin if x mod 2 = 0 then x := x div 2 else x := 3 * x + 1; " step " end"

static const WhileCase cases[] = {
    {"x := i; " COLLATZ("s := s + 1"), .is_done = true},
    {"r := 0; u := i / 40 - 1.5; while (s < 50) and (r * r <= 4) do begin r := r * r + u; "
     "s := s + 1 end",
     .is_done = true},
    {"r := sqrt(i - 9.0); while not (r > 99) and (s < 20) do begin r := r * 2; s := s + 1 end",
     .is_done = true},
    {"b := i > 9; x := i; while x > 1 do begin if b then s := s + x; b := b = (x < 5); x := x - 2 "
     "end",
     .is_done = true},
    {"y := 1; while y <= 20 + i mod 20 do begin s := 0; x := y * i; " HALVE
     "; t := t + s; y := y + 1 end",
     .is_done = true},
    /* A lane starts with the values of its own iteration. */
    {"x := i * 99; if i mod 4 = 1 then x := x + d * 500; " HALVE, .is_done = true},
    {"t := t + d + d; x := t * 50; " HALVE, .is_done = true},
    {"seed := seed * 48271 mod 2147483647; x := seed mod 1000; " HALVE, .is_done = true},
    {"x := (i * 1000000007 - 30000000000) div 7; " HALVE, .is_done = true},
    {"u := u + 0.1; r := u; while r < 900 do begin r := r * 2; s := s + 1 end", .is_done = true},
    {"x := i + t; " HALVE "; t := s mod 1000", .is_done = false},
    {"x := readInteger() + i; " HALVE, .is_done = false},
    {"x := (i * 1125899906842625) div (i + d); " HALVE, .is_done = false},
    /* It loads only what exists and stays as it is. */
    {"x := a[i]; " HALVE, .is_done = true},
    {"x := ord(text[i]); " HALVE, .is_done = true},
    {"x := short[i]; " HALVE, .is_done = true},
    {"x := heap^[i]; " HALVE, .is_done = true},
    {"x := a[75 - i]; " HALVE, .is_done = false},
    {"x := a[i]; " HALVE "; a[i + 1] := s mod 1000", .is_done = false},
    {"x := a[i]; " HALVE "; change(i + 1)", .is_done = false},
    {"x := i; if i > 99 * d then x := heap^[i]; " HALVE, .is_done = false,
     "if d = 1 then dispose [] heap"},
    /* It stops before a division that fails, or that vectors would get wrong. */
    {"x := 987654; y := i * 777; " EUCLID, .is_done = true},
    {"x := 987654 - i * 20000; y := 5000 - i * 99; " EUCLID, .is_done = true},
    {"x := i * 72057594037927937; y := 1000003; " EUCLID, .is_done = true},
    {"x := i * 40000000; while x > 0 do begin s := s + x mod 10; x := x div 10 end",
     .is_done = true},
    {"x := 9; while x > 0 do begin y := 7 div (x * 9 + i - 90); x := x - 1 - s mod 2 end; "
     "s := s + x",
     .is_done = true, "n := 80"},
    /* The inner loop has no effect and no other check. */
    {"x := i; " COLLATZ("a[0] := a[0] + a[x mod 2]") "; s := a[0]", .is_done = false},
    {"x := i; " COLLATZ("writeChar('.')"), .is_done = false},
    {"x := i; " COLLATZ("c := chr(x)"), .is_done = false},
    {"x := i; " COLLATZ("s := s + a[x mod 80]"), .is_done = false},
    /* A total may go through all the inner loops if they only add to it. */
    {"x := i; " COLLATZ("t := t + 1; if x > 50 then t := t - x"), .is_done = true},
    {"x := i; " COLLATZ("t := x - t"), .is_done = false},
    {"x := i; " COLLATZ("t := t + t + 1"), .is_done = false},
    {"x := i; " COLLATZ("if x = 40 then t := 0 else t := t + 1"), .is_done = false},
    {"x := i; " COLLATZ("s := s + t; t := t + 1"), .is_done = false},
    {"x := i; " COLLATZ("u := u + 0.1") "; s := trunc(u * 1.0e12)", .is_done = false},
    /* Lanes that never end are not waited for, unless the program is wrong before them. */
    {"x := 35 - i; if x > 0 then " COLLATZ("s := s + 1"), .is_done = true},
    {"x := 71 - i; " COLLATZ("s := s + 1"), .is_done = true},
    {"x := i; " COLLATZ("s := s + 1") "; if s > 100 then goto out", .is_done = false},
};

static const char *source_of(WhileCase loop)
{
    return arena_printf(test_arena(), program, loop.before ? loop.before : "", loop.body);
}

TEST_ROWS(lanes_run_ahead_only_from_what_their_iterations_will_start_with, COUNT_OF(cases))
{
    const char *input = "70 1 0 0 0 0";
    if (strstr(cases[row].body, "readInteger"))
        for (int i = 0; i < 70; i++)
            input = arena_printf(test_arena(), "%s 0", input);
    const char *options = "-O3 -fno-inline -fno-peel-loops --param=vector-while-min-trips=0";
    assert_same_behaviour(options, source_of(cases[row]), input);
    assert_same_behaviour(arena_printf(test_arena(), "%s -march=x86-64-v3", options),
                          source_of(cases[row]), input);
    const char *remarks = shell_output("pclc -i -w --remarks %s p.pcl 2>&1 >quads", options);
    ck_assert_msg((strstr(remarks, "around a `while`") != NULL) == cases[row].is_done, "%s",
                  cases[row].body);
}

TEST(a_lane_that_never_ends_does_not_hide_an_earlier_error)
{
    WhileCase loop = {"x := 20 - i; " COLLATZ("s := s + 1") "; t := t + short[i * 5]",
                      .is_done = true};
    write_test_file("p.pcl", source_of(loop));
    assert_contains(shell_output("pclc -O3 -i -w --remarks p.pcl 2>&1 >quads"), "around a `while`");
    Outcome run = shell("echo 70 1 | pclc run -w -O3 p.pcl");
    ck_assert_int_eq(run.status, STATUS_FAULT);
    ck_assert_str_eq(run.out, "20 20 12 4 17 17 9 9 14 ");
}
