/* -fprofile-generate and -fprofile-use, as users call them. */
#include "tests/unit/cli.h"
#include "tests/unit/quads.h"

/* Counts the numbers below 50 among n of them. They are random if n is odd, and else all 0. */
static const char counting[] =
    "program p; var a : array [4000] of integer; n : integer;\n"
    "function small() : integer; var i : integer;\n"
    "begin i := 0; result := 0; while i < n do begin\n"
    "  if a[i] < 50 then result := (3 * result + 1) mod 1024; i := i + 1 end end;\n"
    "procedure fill(); var i, x : integer;\n"
    "begin i := 0; x := 1; while i < n do begin\n"
    "  x := x * 48271 mod 2147483647; a[i] := x mod 100 * (n mod 2); i := i + 1 end end;\n"
    "begin n := readInteger(); fill(); writeInteger(small()) end.\n";

static void train(int n)
{
    write_test_file("p.pcl", counting);
    shell_output("echo %d | pclc run --interpret -fprofile-generate=counts p.pcl", n);
}

/* Each line's subprogram, branch, and counts of true and false. */
static const char *counts(void)
{
    return shell_output("sed 1,2d counts | cut -d' ' -f1,3,5,6");
}

TEST(the_counts_are_exact_and_runs_add_up)
{
    train(10);
    ck_assert_str_eq(shell_output("head -n 1 counts"), "; pclc-profile 1\n");
    ck_assert_str_eq(counts(), "fill 0 1 0\nfill 1 10 1\np 0 1 0\n"
                               "small 0 1 0\nsmall 1 10 1\nsmall 2 10 0\n");
    train(4);
    ck_assert_str_eq(counts(), "fill 0 2 0\nfill 1 14 2\np 0 2 0\n"
                               "small 0 2 0\nsmall 1 14 2\nsmall 2 14 0\n");
}

static const char *const builds[] = {"-O0", "-O3 --verify", "-Os -g -fno-checks", "--interpret -O3",
                                     "-O2 --backend=llvm"};

TEST_ROWS(every_build_counts_alike, COUNT_OF(builds))
{
    if (strstr(builds[row], "llvm"))
        skip_without_llvm();
    train(999);
    shell_output("echo 999 | pclc run %s -fprofile-generate=other p.pcl && cmp counts other",
                 builds[row]);
}

TEST(stored_quadruples_count_too_but_only_once)
{
    train(9);
    shell_output("pclc -O2 -fprofile-generate='a b' p.pcl && mkdir d && cd d && "
                 "echo 9 | pclc run ../p.imm && cmp ../counts '../a b'");
    assert_contains(shell("pclc -fprofile-generate=c -f p.imm").err, "counts its branches already");
}

static const char *const ways[] = {"-O3", "--interpret"};

TEST_ROWS(a_run_time_error_saves_the_counts, COUNT_OF(ways))
{
    write_test_file("p.pcl", counting);
    Outcome run = shell("echo 5000 | pclc run %s -fprofile-generate=counts p.pcl", ways[row]);
    ck_assert_int_eq(run.status, 3);
    assert_contains(counts(), "fill 1 4001 0\n");
}

TEST(programs_that_end_together_lose_no_counts)
{
    write_test_file("p.pcl", counting);
    shell_output("pclc -fprofile-generate=counts p.pcl && "
                 "for i in $(seq 20); do echo 2 | ./a.out & done; wait");
    assert_contains(counts(), "small 1 40 20\n");
}

static const char *const other_files[] = {"my thesis\n", "; pclc-profile 12\n"};

TEST_ROWS(another_file_is_never_overwritten, COUNT_OF(other_files))
{
    write_test_file("p.pcl", counting);
    write_test_file("counts", other_files[row]);
    Outcome run = shell("echo 2 | pclc run -fprofile-generate=counts p.pcl");
    ck_assert_int_eq(run.status, 0);
    ck_assert_str_eq(run.out, "4");
    assert_contains(run.err, "it is not a profile");
    ck_assert_str_eq(shell_output("cat counts"), other_files[row]);
}

static const char *remarks(void)
{
    return shell_output("pclc -O3 -fprofile-use=counts --remarks -fsyntax-only p.pcl 2>&1");
}

TEST(a_branch_that_predicts_well_stays_also_after_inlining)
{
    train(3000);
    assert_contains(remarks(), "'small' is inlined");
    assert_contains(remarks(), "seldom mispredicted");
    assert_lacks(remarks(), "selects take the place");
}

TEST(a_branch_that_predicts_badly_becomes_selects)
{
    train(3001);
    assert_contains(remarks(), "selects take the place");
}

static const char *const levels[] = {"-O0", "-O0 --passes=inline"};

TEST_ROWS(frequencies_are_the_counts_of_one_call, COUNT_OF(levels))
{
    train(100);
    const char *table = shell_output(
        "pclc %s -fprofile-use=counts --print=frequencies -fsyntax-only p.pcl 2>&1", levels[row]);
    ck_assert_int_eq(occurrences(table, " 101 "), 2);
}

static const struct {
    const char *damage, *warning; /* NULL for none */
} damages[] = {
    {"sed -i '1i (* a comment *)' p.pcl", NULL},
    {"sed -i 's/$/\\r/; 1s/^/\\xef\\xbb\\xbf/' counts", NULL},
    {"cat counts counts >twice; mv twice counts", NULL},
    {"sed -i -E '3,$s/( [0-9]+){3}$/ 18446744073709551615 1 7/' counts", NULL},
    {"sed -i -E '3,$s/( [0-9]+){3}$/ 0 99 0/' counts", NULL},
    {"sed -i 's/< 50/< 51/' p.pcl", "'small' gets no counts: it has changed"},
    {"sed -i s/fill/load/ counts", "'fill' gets no counts: it is not in"},
    {"truncate -s -2 counts", "'small' gets no counts: some of them are missing"},
    {"sed -i '/^small [^ ]* 1 /d' counts", "'small' gets no counts: some of them are missing"},
    {"cp p.pcl counts", "no counts are used"},
    {": >counts", "no counts are used"},
};

TEST_ROWS(a_profile_that_does_not_fit_changes_no_result, COUNT_OF(damages))
{
    train(999);
    Outcome run = shell("%s; echo 777 | pclc run -O3 --verify -fprofile-use=counts p.pcl",
                        damages[row].damage);
    ck_assert_str_eq(run.out, shell_output("echo 777 | pclc run --interpret p.pcl"));
    ck_assert_int_eq(occurrences(run.err, "warning:"), damages[row].warning != NULL);
    assert_contains(run.err, damages[row].warning ? damages[row].warning : "");
}

static const struct {
    const char *words, *message;
} mistakes[] = {
    {"-fprofile-use=gone p.pcl", "cannot read the profile 'gone'"},
    {"-fprofile-generate p.pcl", "needs a file"},
    {"-fprofile-use=counts p.pcl -o counts", "would replace"},
    {"-fprofile-use=counts -x asm p.pcl", "has no effect"},
};

TEST_ROWS(a_mistake_is_a_usage_error, COUNT_OF(mistakes))
{
    train(2);
    Outcome run = shell("pclc %s", mistakes[row].words);
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, mistakes[row].message);
}
