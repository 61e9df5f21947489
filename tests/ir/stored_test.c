/* Stored quadruples: reading, printing, and what is said of damaged files. */
#include "runtime/host.h"
#include "tests/unit/cli.h"
#include "tests/unit/quads.h"

static const char sample[] = "tests/ir/stored/version1_every_form.imm";

TEST(the_version_1_sample_prints_as_it_was_read)
{
    const char *text = read_whole_file(sample);
    ck_assert_str_eq(test_emit_imm("-O0", text), text);
}

static const char *const ways_to_run[] = {"--interpret", "-O0", "-O3 --verify"};

TEST_ROWS(the_version_1_sample_runs, COUNT_OF(ways_to_run))
{
    Outcome run = shell("pclc run %s \"$ROOT\"/%s", ways_to_run[row], sample);
    ck_assert_str_eq(run.out, "422.5da, b\tα\n");
    assert_contains(run.err, "every form.pcl:13:7: runtime error: ");
    ck_assert_int_eq(run.status, 3);
}

TEST_ROWS(the_sample_of_vectors_runs, COUNT_OF(ways_to_run))
{
    skip_unless(row == 0 || pcl_supported_vector_size() > 0, "AVX2");
    /* 77 from set-lane; sqrt(1 * 0.5); 32 bytes that are at least 0; lanes 0 to 2 are true. */
    ck_assert_str_eq(shell_output("pclc run %s \"$ROOT\"/tests/ir/stored/version1_vectors.imm",
                                  ways_to_run[row]),
                     "77"
                     "0.7071067811865476"
                     "32"
                     "2");
}

TEST(the_sample_of_long_vectors_runs)
{
    /* The root of the last square but one of 0 to 7; and 64 bytes that are equal. */
    ck_assert_str_eq(
        shell_output(
            "PCL_CPU= pclc run --interpret \"$ROOT\"/tests/ir/stored/version1_long_vectors.imm"),
        "6.0"
        "64");
}

static const char *const levels[] = {"-O0", "-O1", "-O3", "-O3 --verify"};

/* The held-out benchmarks are left out, to save time. */
TEST_ROWS(every_example_reads_back_to_the_same_bytes, COUNT_OF(levels))
{
    shell_output(
        "pclc bench --list | awk '/all held-out/ { print \"/bench/\" $1 \".pcl\" }' >held; "
        "ls \"$ROOT\"/examples/*.pcl \"$ROOT\"/examples/*/*.pcl | grep -vFf held >programs && "
        "while read -r p; do "
        "pclc -i %s \"$p\" >1.imm && pclc -i 1.imm | cmp - 1.imm || { echo $p; exit 1; }; "
        "done <programs",
        levels[row]);
}

TEST(a_person_may_use_any_labels_blanks_and_line_ends)
{
    const char *text = "; pclc-imm 1\r\n; a comment\r\n"
                       "start: unit, p, -, -\r\n\r\n"
                       "  10 : * , 1.5,2.0 , x\r\n"
                       "again: =, ',', 'a', again\r\n"
                       "5: endu, p, -, -";
    ck_assert_str_eq(optimize_with("-O0", text), "1: unit, p, -, -\n"
                                                 "2: *, 1.5, 2.0, x\n"
                                                 "3: =, '\\x2c', 'a', 3\n"
                                                 "4: endu, p, -, -\n");
}

#define UNIT(lines) "; pclc-imm 1\n1: unit, p, -, -\n" lines "9: endu, p, -, -\n"

static const struct {
    const char *text;
    int line;
    const char *message;
} damaged[] = {
    {"", 1, "begin with '; pclc-imm 1'"},
    {"; pclc-imm 2\n", 1, "unknown version"},
    {"; pclc-imm 1\n", 1, "no unit"},
    {"; pclc-imm 1\n1: unit, p, -, -\n", 2, "no 'endu'"},
    {"; pclc-imm 1\n; global g: 0 bytes\n", 2, "whole number"},
    {"; pclc-imm 1\n; string s: \"open\n", 2, "expected '\"'"},
    {UNIT("2: +, 1, 2\n"), 3, "expected ','"},
    {UNIT("2: pow, 1, 2, x\n"), 3, "unknown operator 'pow'"},
    {UNIT("2: +, 1, 2.0, x\n"), 3, "operand 2 must be integer, not real"},
    {UNIT("2: div, 1.0, 2.0, x\n"), 3, "does not apply to real"},
    {UNIT("2: +, 1, 2, 3\n"), 3, "expected a variable"},
    {UNIT("2: +, 1, 2, -\n"), 3, "result is missing"},
    {UNIT("2: +, 1, typo, x\n"), 3, "neither declared nor ever set"},
    {UNIT("2: :=, 99999999999999999999, -, x\n"), 3, "whole number"},
    {UNIT("2: jump, -, -, 7\n"), 3, "no quadruple '7'"},
    {UNIT("2: jump, -, -, 1\n"), 3, "no quadruple '1'"},
    {UNIT("2: :=, 1, -, x\n2: :=, 1, -, x\n"), 4, "'2' is there twice"},
    {UNIT("2: :=, [@g], -, x\n"), 3, "declared as 'g'"},
    {UNIT("2: call, -, -, writeInteger\n"), 3, "expected 1 operand, not 0"},
    {UNIT("2: par, 1, V, -\n"), 4, "followed by its 'call'"},
    {UNIT("2: par, 1, V, -\n3: jump, -, -, 4\n4: call, -, -, writeInteger\n"), 4,
     "followed by its 'call'"},
    {UNIT("2: with, true, -, -\n3: +, 1, 2, x\n"), 4, "just before the quadruple"},
    {UNIT("2: with, 1, -, -\n3: call, -, -, writeInteger\n"), 4, "just before the quadruple"},
    {UNIT("2: call, -, -, p\n"), 3, "main program cannot be called"},
    {UNIT("2: ret, 1, -, -\n"), 3, "expected 0 operands"},
    {UNIT("2: :=.char.3, [nil], -, x\n"), 3, "cannot have that size"},
};

TEST_ROWS(a_damaged_file_gets_one_message_with_its_line, COUNT_OF(damaged))
{
    write_test_file("p.imm", damaged[row].text);
    Outcome run = shell("pclc -i p.imm");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, arena_printf(test_arena(), "p.imm:%d:", damaged[row].line));
    assert_contains(run.err, damaged[row].message);
    ck_assert_int_eq(occurrences(run.err, "error:"), 1);
}

TEST_ROWS(lines_may_stand_between_a_par_and_its_call, COUNT_OF(ways_to_run))
{
    write_test_file("p.imm", UNIT("2: :=, 4, -, x\n"
                                  "3: par, x, V, -\n"
                                  "4: +, x, 1, x\n"
                                  "5: call, -, -, writeInteger\n"
                                  "6: par, x, V, -\n"
                                  "7: +, x, 1, y\n"
                                  "8: call, -, -, writeInteger\n"));
    ck_assert_str_eq(shell_output("pclc run %s p.imm", ways_to_run[row]), "45");
}

TEST(a_filter_can_be_a_pass)
{
    write_test_file("p.pcl", "program p; var x : integer; begin x := 6; writeInteger(x + 7) end.");
    ck_assert_str_eq(
        shell_output("pclc -i p.pcl | sed 's/: +,/: *,/' | pclc run -x imm --interpret -"), "42");
}

TEST(array_takes_the_largest_size_that_the_optimiser_gives_it)
{
    assert_contains(optimize_with("-O0", UNIT("2: array.2147483647, nil, 0, x\n")),
                    "array.2147483647, nil, 0, x");
}
