/* The sets of built-in programs. */
#include "tests/unit/cli.h"

#include <stdlib.h>

static long count_listed(const char *sets)
{
    return strtol(shell_output("pclc bench --list | grep -cF ' [%s] '", sets), NULL, 10);
}

TEST(a_third_of_the_programs_are_held_out_and_the_rest_are_for_tuning)
{
    long all = strtol(shell_output("pclc bench --list | wc -l"), NULL, 10);
    long held_out = count_listed("all held-out");
    ck_assert_int_eq(count_listed("all tuning core"), 16);
    ck_assert_int_eq(16 + count_listed("all tuning") + held_out, all);
    ck_assert_int_ge(3 * held_out, all);
}

TEST(a_set_stands_for_the_programs_that_are_listed_with_it)
{
    const char *listed =
        shell_output("pclc bench --list | grep -F ' core]' | cut -d' ' -f1; echo hanoi");
    const char *run = shell_output("pclc bench core hanoi --size=4 --runs=1 --warmup=0 "
                                   "--config=-O0 --format=csv | sed 1d | cut -d, -f1");
    ck_assert_str_eq(run, listed);
}

TEST(only_a_whole_word_of_a_heading_is_a_set)
{
    static const char *const words[] = {"held", "out", "al", "all tuning", "core]"};
    for (int i = 0; i < COUNT_OF(words); i++)
        assert_contains(shell("pclc bench '%s'", words[i]).err, "is neither a file nor");
}
