/* A counter is opened switched off. Each child inherits a copy, which `exec` switches on and whose
 * count returns to the original when the child ends. */
#include "lab/bench/counters.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

int counter_open(uint32_t type, uint64_t event)
{
    struct perf_event_attr attributes = {
        .type = type,
        .size = sizeof attributes,
        .config = event,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = 1,
        .inherit = 1,
        .enable_on_exec = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    return (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

int64_t counter_close(int counter)
{
    if (counter < 0)
        return -1;
    struct {
        int64_t count, time_enabled, time_running;
    } reading;
    bool is_read = read(counter, &reading, sizeof reading) == sizeof reading;
    close(counter);
    return is_read && reading.time_running == reading.time_enabled ? reading.count : -1;
}

const char *why_counters_are_missing(void)
{
    int counter = counter_open(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
    if (counter >= 0) {
        close(counter);
        return NULL;
    }
    if (errno == EACCES || errno == EPERM)
        return "perf_event_open is not permitted, by kernel.perf_event_paranoid or by a container";
    if (errno == ENOSYS)
        return "this kernel has no perf_event_open";
    return "this machine offers no hardware counters, as is usual in a virtual one";
}
