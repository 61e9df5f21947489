/* The report of --stats, summed from how often each instruction ran. */
#include "ir/interpret/code.h"

#include <inttypes.h>
#include <stdio.h>

static void count_routine(Counts *counts, const Routine *routine)
{
    for (int i = 0; i < routine->code.count; i++) {
        const Instruction *instruction = &routine->code.items[i];
        counts->quads += instruction->runs * instruction->lines;
        counts->tallies[instruction->tally] += instruction->runs;
    }
}

Counts sum_counts(const Image *image)
{
    Counts counts = {0};
    count_routine(&counts, &image->start);
    for (int i = 0; i < image->routine_count; i++)
        count_routine(&counts, &image->routines[i]);
    return counts;
}

void print_counts(const Image *image)
{
    static const char *const names[TALLY_COUNT] = {[TALLY_BOUNDS_CHECKS] = "bounds-checks",
                                                   [TALLY_LOADS] = "loads",
                                                   [TALLY_STORES] = "stores",
                                                   [TALLY_BRANCHES] = "branches",
                                                   [TALLY_CALLS] = "calls"};
    Counts counts = sum_counts(image);
    fprintf(stderr, "quads: %" PRId64 "\n", counts.quads);
    for (int tally = TALLY_NONE + 1; tally < TALLY_COUNT; tally++)
        fprintf(stderr, "%s: %" PRId64 "\n", names[tally], counts.tallies[tally]);
}
