/* Tests of vectorize: which loops it takes, why it leaves others, and that a vector loop does what
 * its scalar loop would. */
#include "tests/opt/vector/kernel.h"
#include "tests/unit/quads.h"

#include <stdio.h>
#include <stdlib.h>

static const Case vectorised[] = {
    /* The rows of tables. */
    {UP("m := m + 3; if a[i] < m then m := a[i]; b[i] := m"), "parallel prefix"},
    {DOWN("m := m - a[i] + 45; if m < i then m := i; b[i] := m"), "parallel prefix"},
    {UP("if p[i] then m := a[i] else begin if a[i] < m then m := a[i]; m := m + d end; b[i] := m"),
     "parallel prefix"},
    {UP("m := m + a[i] - 50; if m < 0 then m := 0; if m > k then k := m"), "parallel prefix"},
    /* Counted loops. */
    {UP("b[i] := a[i] * d - i"), ":=.integer.32"},
    {DOWN("y[i] := sqrt(x[i]) / 3 + a[i]"), ":=.real.32"},
    {UP("b[i] := a[i + d] + 1"), "do not overlap"},
    {DOWN("if a[i - d] + 3 > b[i] then b[i] := a[i - d] + 3"), "do not overlap"},
    {UP("b[i] := a[n + 19 - i]"), "reverse"},
    {UP("b[i] := a[40] + b[i]"), "do not overlap"},
    {UP("if a[50] + 1 < b[i] then b[i] := a[50] + 1"), "do not overlap"},
    {UP("if a[i] > 30 then k := k + b[i] else k := k - 1"), "(8 with AVX-512) ["},
    {UP("if a[i] > i then k := k + b[i]"), "load-masked"},
    {DOWN("if p[i - 19] then p[i] := true"), "(64 with AVX-512) ["},
    {UP("if a[i] > d then p[i] := true"), "(8 with AVX-512) ["},
    {UP("if p[i] and (s[i] = 'a') then k := k + 1"), "(64 with AVX-512) ["},
    {UP("if i + d < 200 then y[i + d + 100] := d"), "store-masked"},
    {UP("if b[i] < m then m := b[i]"), "4 iterations"},
    {DOWN("k := k + a[i] * m; m := b[i]"), "slide"},
    {UP("k := k + b[i] div 4 + b[i] mod 8"), "4 iterations"},
    {UP("k := k + b[i] div 3 + a[i] mod 10"), "what it divides"},
    {UP("k := k + b[i] div n + 1000 mod (a[i] + 2)"), "what it divides"},
    {"while i * i <= n * n do begin if (n * n + d) mod i = 0 then goto out; i := i + 1 end",
     "until one"},
    {"while i * i <= n * n do begin if n * n mod i = 0 then k := k + n * n div i; i := i + 3 end",
     "until one"},
    {"m := n * n + d; while i <= n do begin while m mod i = 0 do m := m div i; i := i + 1 end",
     "as long as none"},
    {UP("p[i] := ord(s[i]) < a[i] + 50"), "narrow"},
    {UP("if (s[i] = 'a') or (s[i] = 'e') then k := k + 1"), "count-bits"},
    {UP("if ord(s[i]) >= 97 then t[i] := chr(ord(s[i]) - 32) else t[i] := s[i]"), "32 iterations"},
    {UP("if p[i] then w[1][i] := w[0][i + d]"), "(64 with AVX-512), where"},
    {UP("if w[0][d + 40] and w[0][i + 1] then w[0][i] := true"), "do not overlap"},
    {UP("if x[50] + y[i] < x[i] then x[i] := x[50] + y[i]"), "do not overlap"},

    /* An integer of the previous iteration may not fit in a byte, though each new one does. */
    {"m := -300; " UP("t[i] := chr(m mod 2 + 1); m := ord(s[i])"), "4 iterations"},
    {"m := 256; " UP("if s[i] = 'a' then begin writeInteger(m); m := -1 end else m := ord(s[i])"),
     "4 iterations"},
    {UP("if ord(s[i]) < 93 then begin writeInteger(m); m := 999 end else m := ord(s[i]) + 0"),
     "4 iterations"},

    /* Extremes of reals. Zeros of both signs, and NaN, are among the candidates. */
    {UP("if fabs(x[i] - y[i]) > r then r := fabs(x[i] - y[i])"), "(8 with AVX-512) ["},
    {"q := -1; " UP("r := (x[i] - 4) * (a[i] div 100) / (b[i] mod 9) - a[i] mod 100 div 8; if r > "
                    "q then q := r"),
     "(8 with AVX-512)"},
    {"q := 1; " UP("r := (x[i] - 4) * (a[i] div 128); if r < q then q := r"), "(8 with AVX-512) ["},

    /* Searches and rare guards. */
    {"while (i < n) and not ok do if a[i] = d then ok := true else i := i + 1",
     "until one would leave"},
    {"a[n] := 99; while a[i] < 95 do i := i + 1", "lowest-bit"},
    {"a[0] := 0; i := n; while a[i] > 3 do i := i - 1", "highest-bit"},
    {"while (i < n) and (a[i] < 95) do i := i + 1", "8 iterations at a time, until"},
    {"u[299] := 999; i := 0; while u[i] <= n div 3 do i := i + 1", "8 iterations at a time, until"},
    {"s[n] := '!'; while s[i] <> '!' do i := i + 1", "32 iterations"},
    {UP("if a[i] = d then goto out"), "until one would leave"},
    {"i := n - 1; while (i >= 0) and (a[i] > 1) do begin a[i + 1] := a[i]; i := i - 1 end",
     "until one would leave"},
    {UP("if (not p[i]) and (a[i] < m) then begin m := a[i]; k := i end"), "rare `if`"},
    {UP("if a[i] > a[k] then k := i"), "rare `if`"},
    {UP("if (a[i] < 70) and (b[i] + 1 > b[110]) then b[110] := b[i] + 1") "; k := b[110]",
     "rare `if`"},
    {UP("if a[i] > 50 then k := d"), "rare `if`"},
    {UP("if x[i] >= r then r := x[i]"), "rare `if`"},
    {UP("if a[i] < 3 then begin writeInteger(i); a[i + 2] := 0 end"), "rare `if`"},
    {UP("if a[i] < 3 then begin j := i; while j > 1 do begin a[j + 1] := j; j := j div 2 end end"),
     "rare `if`"},

    /* Outer loops. */
    {"k := 0; while k < n div 3 do begin r := 0; j := 0; while j < d mod 2 + 2 do begin "
     "r := r + x[j + 110] * x[j * 33 + k]; j := j + 1 end; y[k + 70] := r; k := k + 1 end",
     "outer loop: 16"},
    {"k := 0; while k < n div 4 do begin r := 0; j := 0; while j < d mod 2 + 2 do begin "
     "r := r + x[k * 3 + j] * x[j]; j := j + 1 end; y[k + 80] := r; k := k + 1 end",
     "outer loop: 8"},
    {"k := 0; while k < n div 3 do begin r := 0; j := 0; while j < d mod 2 + 2 do begin "
     "r := r + x[j + 110] * x[j * 33 + k]; j := j + 1 end; "
     "if r > q then begin q := r; m := k; writeReal(r) end; b[a[k] + 210] := k; k := k + 1 end",
     "outer loop for AVX-512: 32"},
    {"k := 0; while k < n div 3 do begin h[k] := 0; j := 0; while j < d mod 2 + 2 do begin "
     "h[k] := h[k] + g[j + 110] * g[j * 33 + k]; j := j + 1 end; k := k + 1 end",
     "outer loop: 16"},

    /* Faults in the middle of a group. */
    {"while a[i] < 200 - n - n do i := i + 1; i := 0; while a[i] < n + 20 do i := i + 1", "8 iter"},
    {UP("t[i] := chr(a[i] + n + 70)"), "4 iterations"},
    {UP("if ord(s[i]) > 125 then b[i + 4 * d] := 0"), "vectorised the loop"},
};

TEST_ROWS(vector_loops_do_what_scalar_ones_would, COUNT_OF(vectorised))
{
    assert_contains(remarks_on("", vectorised[row].statements), vectorised[row].expected);
    assert_runs_alike();
}

static const Case left_alone[] = {
    {UP("r := r + x[i]"), "-Ofast would allow it"},
    {UP("k := k * 3 + a[i]"), "needs a result of the one before"},
    {UP("k := (k + a[i]) mod n; b[i] := k"), "needs a result of the one before"},
    {UP("if a[i] < m then a[i] := 0; b[i] := i; m := a[i]"), "needs a result of the one before"},
    {UP("if x[i] > r then x[i] := 1; y[i] := 2; r := x[i]"), "needs a result of the one before"},
    {UP("a[i + 2] := a[i] + 1"), "uses an element that one shortly before it stores"},
    {UP("b[a[i]] := i"), "do not store to neighbouring elements"},
    {UP("k := k + b[a[i]]"), "an index does not move by a fixed step"},
    {UP("k := k + a[i] div -3"), "cannot divide integers"},
    {UP("y[i] := sin(x[i])"), "vectors do not have"},
    {UP("writeInteger(a[i])"), "it calls a subprogram"},
};

TEST_ROWS(a_loop_that_is_left_alone_is_told_why, COUNT_OF(left_alone))
{
    const char *report = remarks_on("", left_alone[row].statements);
    assert_contains(report, left_alone[row].expected);
    assert_lacks(report, "supports");
}

TEST(an_outer_loop_is_told_that_its_inner_one_was_taken)
{
    const char *report = remarks_on(
        "", "while k < d do begin i := 20; " UP("if a[i] > k then b[i] := k") "; k := k + 1 end");
    assert_contains(report,
                    "p.pcl:5:33: remark: missed: the loop is not vectorised: a loop inside it");
    assert_contains(report, "p.pcl:5:63: remark: vectorised the loop");
}

TEST(real_sums_are_reordered_only_at_ofast)
{
    assert_contains(remarks_on("-Ofast", UP("r := r + x[i]")), ":=.real.32");
}

TEST(a_search_knows_how_far_it_may_look_even_without_checks)
{
    assert_contains(remarks_on("-fno-checks", UP("if a[i] = d then goto out")), "until one would");
    assert_contains(remarks_on("-fno-checks", "a[n] := 99; while a[i] < 95 do i := i + 1"),
                    "lowest-bit");
    ck_assert_str_eq(shell_output("pclc run --interpret -fno-checks " OPTIONS " p.pcl"),
                     shell_output("pclc run --interpret -w p.pcl"));
}

TEST(stored_quadruples_do_not_tell_the_length_of_a_parameter)
{
    write_test_file("p.pcl", kernel(UP("if a[i] = d then goto out")));
    assert_contains(
        shell_output("pclc -w -i p.pcl >p.imm && pclc " OPTIONS " --remarks -i p.imm 2>&1"),
        "length is unknown");
}

TEST(the_base_instruction_set_gets_no_vectors)
{
    assert_lacks(remarks_on("-march=x86-64", UP("b[i] := a[i] + 1")), "supports");
}

static long quadruples_executed(const char *cpu)
{
    const char *count =
        shell_output("PCL_CPU=%s pclc run --interpret --stats p.imm 2>&1 >/dev/null "
                     "| sed -n 's/^quads: //p'",
                     cpu);
    return strtol(count, NULL, 10);
}

TEST(stored_vector_loops_suit_any_processor_and_can_be_optimised_again)
{
    skip_without_x86();
    write_test_file("p.pcl", kernel(UP("if a[i] > 30 then k := k + b[i]")));
    shell_output("pclc run -w --interpret p.pcl >expected && "
                 "pclc " OPTIONS " -march=x86-64-v4 -i p.pcl >p.imm && "
                 "pclc run -O3 --verify p.imm | cmp - expected && "
                 "pclc run -O1 -march=x86-64 p.imm | cmp - expected && "
                 "PCL_CPU=x86-64 pclc run p.imm | cmp - expected");
    ck_assert_int_lt(quadruples_executed("x86-64-v3"), quadruples_executed("x86-64"));
    ck_assert_int_lt(quadruples_executed("x86-64-v4"), quadruples_executed("x86-64-v3"));
}

TEST(long_vectors_are_made_only_for_instruction_sets_that_have_them)
{
    skip_without_x86();
    write_test_file("p.pcl", kernel(UP("b[i] := a[i] + 1")));
    assert_contains(shell_output("pclc " OPTIONS " -f p.pcl"), "zmm");
    assert_lacks(shell_output("pclc " OPTIONS " -march=x86-64-v3 -f p.pcl"), "zmm");
    const char *code = shell_output("pclc " OPTIONS " -march=x86-64-v4 -f p.pcl");
    assert_contains(code, "zmm");
    assert_lacks(code, "pcl_vector_size");
}

TEST(a_stored_load_of_a_vector_is_no_constant)
{
    write_test_file("p.imm",
                    "; pclc-imm 1\n; global zeros: 32 bytes\n1: unit, main, -, -\n"
                    "2: supports, 32, -, has\n3: =, has, false, 9\n"
                    "4: :=.char.32, [@zeros], -, v\n5: set=, v, v, m\n6: mask-bits, m, -, x\n"
                    "7: par, x, V, -\n8: call, -, -, writeInteger\n9: endu, main, -, -\n");
    ck_assert_str_eq(shell_output("pclc run --interpret --verify -O2 p.imm"), "4294967295");
}

/* The check of `a` says nothing of `b`, which ends at the element that ends the search. */
TEST(the_length_of_one_array_does_not_vouch_for_another)
{
    write_test_file(
        "p.pcl",
        "program p; var a : array [99] of integer; c, d : ^array of integer;\n"
        "function f(var b : array of integer) : integer;\n"
        "begin while (result < 99) and (a[result] = b[result]) do result := result + 1 end;\n"
        "begin new [41] c; new [50] d; a[readInteger()] := 1; writeInteger(f(c^) + f(d^)) end.\n");
    ck_assert_str_eq(shell_output("echo 40 | pclc run --interpret " OPTIONS " -fno-checks p.pcl"),
                     "80");
}

TEST(a_processor_without_avx_runs_the_scalar_loops)
{
    skip_without_x86();
    skip_without_program("qemu-x86_64");
    write_test_file("p.pcl", kernel(UP("y[i] := x[i] * 2") "; i := 0; a[n] := 99; "
                                                           "while a[i] < 95 do i := i + 1"));
    shell_output("pclc run -w --interpret p.pcl >expected && pclc " OPTIONS " p.pcl && "
                 "qemu-x86_64 -cpu qemu64 ./a.out | cmp - expected");
}

static const char *const byte_types[] = {"char", "boolean"};

/* Both ways through the `if` leave c as it was, which for a number would be a sum of nothing. */
TEST_ROWS(a_byte_that_never_changes_is_no_sum, COUNT_OF(byte_types))
{
    write_test_file(
        "p.pcl", arena_printf(test_arena(),
                              "program p; var i : integer; a : array [1] of boolean; c, d : %s;\n"
                              "begin i := readInteger(); if i = 7 then c := d;\n"
                              "while i < 0 do begin\n"
                              "  if a[0] then while 1 < 1 do c := d;\n"
                              "  i := i + 1 end;\n"
                              "writeBoolean(c = d) end.",
                              byte_types[row]));
    ck_assert_str_eq(shell_output("echo -99 | pclc run --interpret -w --verify "
                                  "--passes=promote,const-prop,vectorize p.pcl"),
                     "true");
}

/* p[i + 1] is one of two constants, but the choice between them reads the element before. */
TEST(a_value_chosen_by_its_predecessor_is_not_known_ahead)
{
    write_test_file(
        "p.pcl",
        "program p; var i, n : integer; b : array [99] of integer; p : array [100] of boolean;\n"
        "begin n := readInteger(); b[n div 2] := readInteger(); p[0] := true;\n"
        "while i < n do begin\n"
        "  if b[n div 2] > 0 then p[i + 1] := true else p[i + 1] := p[i] and not p[i];\n"
        "  i := i + 1 end;\n"
        "writeBoolean(p[50]) end.\n");
    ck_assert_str_eq(
        shell_output("echo 99 0 | pclc run --interpret -w -O3 -fno-unswitch-loops --verify p.pcl"),
        "false");
}

TEST(variables_that_one_if_sets_share_its_mask)
{
    const char *after = optimize_with(
        "-O3 -march=x86-64-v4",
        "program p; var i, n, least, at : integer;\n"
        "a : array [999] of integer; t : array [999] of char;\n"
        "begin n := readInteger(); a[n] := -5; t[n div 2] := 'x';\n"
        "while i < n do begin\n"
        "  if (t[i] <> 'x') and (a[i] < least) then begin least := a[i]; at := i end;\n"
        "  i := i + 1 end;\n"
        "writeInteger(at) end.\n");
    assert_contains(after, "mask-bits");
    assert_lacks(after, ": or, ");
}

/* Each step of a scalar prologue is one more comparison with k. */
TEST(a_scan_that_starts_over_on_changed_elements_begins_with_scalar_steps)
{
    const char *format = "program p; var i, k, n : integer; a, b : array [99] of integer;\n"
                         "begin n := readInteger(); a[n] := 9; while k < n do begin\n"
                         "  i := 0; while a[i] < k do i := i + 1;\n"
                         "  %s[i] := k; k := k + 1 end; writeInteger(b[n]) end.\n";
    const char *settled = optimize_with("-O3", arena_printf(test_arena(), format, "b"));
    const char *changed = optimize_with("-O3", arena_printf(test_arena(), format, "a"));
    ck_assert_int_ge(occurrences(changed, ", k"), occurrences(settled, ", k") + 6);
}
