/* Runs the unit tests: all, or those of the files whose path contains the argument. */
#include "tests/unit/unit.h"

#include "support/vec.h"

#include <stdlib.h>

enum {
    TIMEOUT_SECONDS = 120
};

typedef struct {
    const TTest *test;
    int runs;
} Registration;

static Arena arena;
static VEC(Registration) registrations;

Arena *test_arena(void)
{
    return &arena;
}

void unit_register(const TTest *test, int runs)
{
    VEC_PUSH(&arena, &registrations, ((Registration){test, runs}));
}

int main(int argc, char **argv)
{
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
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
