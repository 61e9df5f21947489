/* Time and memory by phase. */
#include "support/timings.h"

#include "support/os/system.h"

#include <assert.h>

static PhaseCost spent_so_far(void)
{
    return (PhaseCost){.seconds = clock_seconds(), .bytes = peak_memory_bytes()};
}

void timings_start(Timings *timings)
{
    *timings = (Timings){.is_on = true, .mark = spent_so_far()};
}

void timings_charge(Timings *timings, const char *phase)
{
    if (!timings->is_on)
        return;
    int index = 0;
    while (index < timings->count && strcmp(timings->phases[index].name, phase) != 0)
        index++;
    assert(index < MAX_PHASES);
    timings->count = MAX(timings->count, index + 1);

    PhaseCost now = spent_so_far(), *cost = &timings->phases[index];
    cost->name = phase;
    cost->seconds += now.seconds - timings->mark.seconds;
    cost->bytes += now.bytes - timings->mark.bytes;
    timings->mark = now;
}

static void print_row(Text *out, PhaseCost cost, double total_seconds)
{
    text_printf(out, "%-20s %10.3f %5.1f %% %10.1f\n", cost.name, cost.seconds * 1e3,
                total_seconds > 0 ? 100 * cost.seconds / total_seconds : 0,
                (double)cost.bytes / 1e6);
}

void timings_print(const Timings *timings, Text *out)
{
    PhaseCost total = {.name = "total", .bytes = timings->mark.bytes};
    for (int i = 0; i < timings->count; i++)
        total.seconds += timings->phases[i].seconds;
    text_printf(out, "%-20s %10s %7s %10s\n", "phase", "time (ms)", "share", "memory (MB)");
    for (int i = 0; i < timings->count; i++)
        print_row(out, timings->phases[i], total.seconds);
    print_row(out, total, total.seconds);
}
