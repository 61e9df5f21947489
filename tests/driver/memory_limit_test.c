/* pclc under `ulimit -v`, as judges and shared machines set it. */
#include "tests/unit/cli.h"

#include "support/text.h"

/* The address sanitizer cannot start under such a limit. */
static Outcome limited(const char *limit, const char *command)
{
#ifdef __SANITIZE_ADDRESS__
    skip_unless(false, "no-sanitizer");
#endif
    return shell("ulimit %s; %s", limit, command);
}

static void write_nest(int depth)
{
    Text text = {0};
    text_add(&text, "program p; begin writeInteger(");
    for (int i = 0; i < depth; i++)
        text_add(&text, "abs(");
    text_add(&text, "7");
    for (int i = 0; i < depth; i++)
        text_add_char(&text, ')');
    text_add(&text, ") end.");
    write_test_file("p.pcl", text.bytes);
    text_free(&text);
}

static const char *const commands[] = {"pclc p.pcl && ./a.out", "pclc run -O3 p.pcl",
                                       "pclc run --interpret p.pcl"};

TEST_ROWS(the_deepest_program_works_in_128_mib, COUNT_OF(commands))
{
    if (!strstr(commands[row], "--interpret"))
        skip_without_x86(); /* LLVM needs more */
    write_nest(9990);
    ck_assert_str_eq(limited("-v 131072", commands[row]).out, "7");
    ck_assert_str_eq(limited("-d 131072", commands[row]).out, "7");
}

TEST(nesting_past_the_limit_gets_its_own_error_there)
{
    write_nest(50000);
    Outcome run = limited("-v 131072", "pclc p.pcl");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "limit of 10,000 levels");
}

TEST(a_limit_that_is_too_tight_is_no_bug_of_ours)
{
    write_nest(9990);
    Outcome run = {0};
    for (int kib = 24000; run.status == 0; kib -= 1000)
        run = limited(arena_printf(test_arena(), "-v %d", kib), "pclc -i -o /dev/null p.pcl");
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, "out of memory");
}
