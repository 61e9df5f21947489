/* The limits are enforced by sampling the process tree, since the kernel's own do not suit.
 *
 * A limit on address space would stop the JVM, Go and the sanitisers, which reserve far more than
 * they touch. A limit on processor time misses a process that sleeps for ever, and one on the wall
 * clock fails a right program on a busy machine. So the time that counts is processor time plus the
 * time during which no process was ready to run. */
#include "lab/run/limits.h"

#include "lab/run/process_tree.h"

#include <sys/prctl.h>
#include <sys/resource.h>

enum {
    SAMPLING_SHARE = 20, /* sampling takes at most one part in so many of the time */

    /* However busy the machine is, a command ends by the wall clock after the larger of these. */
    MOST_SLOWDOWN = 10,
    LEAST_WALL_SECONDS = 60
};

/* In seconds. Most commands end before the first sample, and so cost none. */
static const double first_interval = 0.1, longest_interval = 0.2;

typedef struct {
    const Command *command;
    Limits limits;
    double start, last_sample, next_sample, idle_seconds;
    Limit broken;
} Sampler;

static int prepare_child(void *data)
{
    const Command *command = ((const Sampler *)data)->command;
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* with its parent gone, nothing would enforce the limits */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    return command->in_child ? command->in_child(command->data) : 0;
}

static bool exceeds(double used, double limit)
{
    return limit > 0 && used > limit;
}

static Limit limit_broken_so_far(const Sampler *sampler, TreeUsage usage)
{
    if (usage.processes > MAX_PROCESSES)
        return LIMIT_PROCESSES;
    if (exceeds((double)usage.bytes, (double)sampler->limits.memory))
        return LIMIT_MEMORY;
    /* Threads can use processor time faster than the wall clock runs. */
    double elapsed = sampler->last_sample - sampler->start;
    double used = MIN(elapsed, usage.cpu_seconds + sampler->idle_seconds);
    return exceeds(used, sampler->limits.seconds) ? LIMIT_TIME : LIMIT_NONE;
}

static bool is_over_limit(void *data)
{
    Sampler *sampler = data;
    double now = clock_seconds();
    if (now < sampler->next_sample)
        return false;
    TreeUsage usage = process_tree_usage();
    if (!usage.is_busy)
        sampler->idle_seconds += now - sampler->last_sample;
    sampler->last_sample = now;
    sampler->next_sample = now + MIN((clock_seconds() - now) * SAMPLING_SHARE, longest_interval);
    sampler->broken = limit_broken_so_far(sampler, usage);
    return sampler->broken != LIMIT_NONE;
}

static Limit limit_broken_at_end(Limits limits, const ProcessResult *process)
{
    if (process->end == PROCESS_TIMED_OUT)
        return LIMIT_TIME;
    if (process->end == PROCESS_FLOODED)
        return LIMIT_OUTPUT;
    if (process->end == PROCESS_SIGNALLED && process->code == SIGXFSZ)
        return LIMIT_FILE_SIZE;
    return exceeds((double)process->peak_bytes, (double)limits.memory) ? LIMIT_MEMORY : LIMIT_NONE;
}

Run limited_run(Command command, Limits limits)
{
    if (limits.output == 0)
        limits.output = (size_t)MAX_OUTPUT_MIB << 20;
    double now = clock_seconds();
    double interval = limits.seconds > 0 ? MIN(limits.seconds, first_interval) : first_interval;
    Sampler sampler = {&command, limits, now, now, .next_sample = now + interval};
    Command limited = command;
    limited.in_child = prepare_child;
    limited.data = &sampler;
    limited.output_limit = limits.output;
    limited.must_stop = limits.is_benchmark ? NULL : is_over_limit;
    limited.timeout = limits.is_benchmark || limits.seconds == 0
                          ? limits.seconds
                          : MAX(limits.seconds * MOST_SLOWDOWN, LEAST_WALL_SECONDS);
    Run run = {process_run(&limited), .limits = limits};
    run.broken = sampler.broken ? sampler.broken : limit_broken_at_end(limits, &run.process);
    return run;
}
