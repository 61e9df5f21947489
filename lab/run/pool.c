/* The pool forks a process for each job, and sleeps until one of them ends. */
#include "lab/run/pool.h"

#include "lab/run/process_tree.h"
#include "support/os/file.h"
#include "support/os/process.h"

#include <errno.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TICK_NANOSECONDS = 100000000,
    GRACE_SECONDS = 2
};

typedef struct {
    pid_t process;
    int number;
} Job;

typedef struct {
    const Pool *pool;
    Arena arena;
    sigset_t child_signal;
    IntVec inherited; /* children that pclc had before the pool, which are not ours to end */
    VEC(Job) running; /* in the order of their numbers */
    int started;
} PoolState;

static Status start_job(PoolState *state)
{
    fflush(NULL);
    pid_t child = fork();
    if (child < 0)
        return usage_error("cannot start a process: %s", strerror(errno));
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        process_tree_adopt_orphans();
        state->pool->work(state->pool->data, state->started);
        _exit(STATUS_OK);
    }
    VEC_PUSH(&state->arena, &state->running, ((Job){child, state->started++}));
    return STATUS_OK;
}

/* When a job is killed, the processes that it had started become our children. */
static void end_orphans(const PoolState *state)
{
    Arena arena = {0};
    IntVec spared = {0};
    for (int i = 0; i < state->inherited.count; i++)
        VEC_PUSH(&arena, &spared, state->inherited.items[i]);
    for (int i = 0; i < state->running.count; i++)
        VEC_PUSH(&arena, &spared, state->running.items[i].process);
    process_tree_end(spared);
    arena_free(&arena);
}

/* Waits for at most one tick. Returns the status of a job that gave up, if one did. */
static Status collect_jobs(PoolState *state)
{
    sigtimedwait(&state->child_signal, NULL, &(struct timespec){.tv_nsec = TICK_NANOSECONDS});
    Status status = STATUS_OK;
    bool was_any_killed = false;
    int still_running = 0;
    for (int i = 0; i < state->running.count; i++) {
        int how;
        if (waitpid(state->running.items[i].process, &how, WNOHANG) <= 0)
            state->running.items[still_running++] = state->running.items[i];
        else if (WIFSIGNALED(how))
            was_any_killed = true;
        else if (WEXITSTATUS(how) != STATUS_OK)
            status = (Status)WEXITSTATUS(how);
    }
    state->running.count = still_running;
    if (was_any_killed)
        end_orphans(state);
    return status;
}

static int first_unfinished(const PoolState *state)
{
    return state->running.count > 0 ? state->running.items[0].number : state->started;
}

static Status run_jobs(PoolState *state)
{
    const Pool *pool = state->pool;
    Status status = STATUS_OK;
    do {
        while (status == STATUS_OK && state->running.count < pool->width &&
               state->started < pool->count)
            status = start_job(state);
        if (status == STATUS_OK && state->running.count > 0)
            status = collect_jobs(state);
        if (interrupt_is_waiting())
            status = STATUS_USAGE;
        if (status == STATUS_OK && pool->progress)
            status = pool->progress(pool->data, first_unfinished(state));
    } while (status == STATUS_OK && first_unfinished(state) < pool->count);
    return status;
}

/* Passes an interrupt on to the jobs, and gives them a moment to save what they have. */
static void interrupt_jobs(PoolState *state)
{
    for (int i = 0; i < state->running.count; i++)
        kill(state->running.items[i].process, SIGTERM);
    double deadline = clock_seconds() + GRACE_SECONDS;
    while (state->running.count > 0 && clock_seconds() < deadline)
        collect_jobs(state);
}

Status pool_run(const Pool *pool)
{
    PoolState state = {.pool = pool};
    sigset_t earlier_mask;
    sigemptyset(&state.child_signal);
    sigaddset(&state.child_signal, SIGCHLD);
    sigprocmask(SIG_BLOCK, &state.child_signal, &earlier_mask);
    signal(SIGCHLD, SIG_DFL);
    process_tree_adopt_orphans();
    state.inherited = process_tree_children(&state.arena);

    Status status = run_jobs(&state);
    if (interrupt_is_waiting())
        interrupt_jobs(&state);
    process_tree_end(state.inherited);
    arena_free(&state.arena);
    sigprocmask(SIG_SETMASK, &earlier_mask, NULL);
    return status;
}

/* ---- In a job ---- */

void job_fail(const char *action, const char *path)
{
    _exit(usage_error("cannot %s '%s': %s", action, path, strerror(errno)));
}

Text job_read(const char *path)
{
    Text text = {0};
    if (!file_read(path, SIZE_MAX, &text))
        job_fail("read", path);
    return text;
}
