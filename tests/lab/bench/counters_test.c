/* Event counters, tried with the kernel's count of page faults, which needs no hardware. */
#include "lab/bench/counters.h"

#include "support/os/process.h"
#include "tests/unit/unit.h"

static int open_fault_counter(void)
{
    return counter_open(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS);
}

TEST(a_counter_counts_children_only)
{
    int counter = open_fault_counter();
    if (counter < 0)
        ck_assert_ptr_nonnull(why_counters_are_missing());
    skip_unless(counter >= 0, "perf-events");
    ProcessResult result = process_run(&(Command){.argv = (const char *[]){"true", NULL}});
    ck_assert_int_gt(counter_close(counter), 0);
    process_result_free(&result);

    counter = open_fault_counter();
    memset(arena_alloc(test_arena(), 1 << 20), 1, 1 << 20);
    ck_assert_int_eq(counter_close(counter), 0);
}

TEST(a_counter_that_did_not_open_has_no_count)
{
    ck_assert_int_eq(counter_close(-1), -1);
}
