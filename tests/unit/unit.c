/* Runs the unit tests: all, or those of the files whose path contains the argument. */
#include "tests/unit/unit.h"

#include "support/vec.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    TIMEOUT_SECONDS = 120
};

typedef struct {
    const TTest *test;
    int runs;
} Registration;

static Arena arena;
static VEC(Registration) registrations;

/* Check has no notion of a skip, so the tests' processes count them in memory that they share. */
static int *skip_count;

Arena *test_arena(void)
{
    return &arena;
}

void unit_register(const TTest *test, int runs)
{
    VEC_PUSH(&arena, &registrations, ((Registration){test, runs}));
}

static bool is_expected_skip(const char *need)
{
    const char *expected = getenv("EXPECTED_SKIPS");
    return !expected ||
           strstr(arena_printf(&arena, " %s ", expected), arena_printf(&arena, " %s ", need));
}

void skip_unless(bool is_available, const char *need)
{
    if (is_available)
        return;
    ck_assert_msg(is_expected_skip(need), "it needs %s, which $EXPECTED_SKIPS does not list", need);
    printf("skipped %s: it needs %s\n", tcase_name(), need);
    ++*skip_count;
    exit(EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
    skip_count =
        mmap(NULL, sizeof *skip_count, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (skip_count == MAP_FAILED)
        return EXIT_FAILURE;
    Suite *suite = suite_create(argc > 1 ? argv[1] : "pclc");
    for (int i = 0; i < registrations.count; i++) {
        Registration registration = registrations.items[i];
        if (argc > 1 && !strstr(registration.test->file, argv[1]))
            continue;
        TCase *test_case = tcase_create(registration.test->name);
        tcase_set_timeout(test_case, TIMEOUT_SECONDS);
        tcase_add_loop_test(test_case, registration.test, 0, registration.runs);
        suite_add_tcase(suite, test_case);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    if (*skip_count > 0)
        printf("%d of these checks did not run, but were skipped\n", *skip_count);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
