/* The pool of jobs. */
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
    TICK_NANOSECONDS = 100000000
};

typedef struct {
    const Pool *pool;
    Arena arena;
    /* Side by side. A child that pclc was started with has the job -1. */
    IntVec children, jobs;
    int started, running;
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
    VEC_PUSH(&state->arena, &state->children, child);
    VEC_PUSH(&state->arena, &state->jobs, state->started++);
    state->running++;
    return STATUS_OK;
}

/* A job that was killed leaves us its test's processes. */
static Status collect_jobs(PoolState *state)
{
    Status status = STATUS_OK;
    for (int i = state->children.count - 1; i >= 0; i--) {
        int how;
        if (state->jobs.items[i] < 0 || waitpid(state->children.items[i], &how, WNOHANG) <= 0)
            continue;
        int last_child = VEC_POP(&state->children), last_job = VEC_POP(&state->jobs);
        state->children.items[i] = last_child;
        state->jobs.items[i] = last_job;
        state->running--;
        if (WIFSIGNALED(how))
            process_tree_end(state->children);
        else if (WEXITSTATUS(how) != STATUS_OK)
            status = (Status)WEXITSTATUS(how);
    }
    return status;
}

static int first_unfinished(const PoolState *state)
{
    int first = state->started;
    for (int i = 0; i < state->jobs.count; i++)
        if (state->jobs.items[i] >= 0)
            first = MIN(first, state->jobs.items[i]);
    return first;
}

static Status run_jobs(PoolState *state, const sigset_t *child_signal)
{
    const Pool *pool = state->pool;
    Status status = STATUS_OK;
    do {
        while (status == STATUS_OK && state->running < pool->width && state->started < pool->count)
            status = start_job(state);
        if (status == STATUS_OK && state->running > 0) {
            sigtimedwait(child_signal, NULL, &(struct timespec){.tv_nsec = TICK_NANOSECONDS});
            status = collect_jobs(state);
        }
        if (interrupt_is_waiting())
            status = STATUS_USAGE;
        if (status == STATUS_OK && pool->progress)
            status = pool->progress(pool->data, first_unfinished(state));
    } while (status == STATUS_OK && first_unfinished(state) < pool->count);
    return status;
}

Status pool_run(const Pool *pool)
{
    sigset_t child_signal, earlier_mask;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_signal, &earlier_mask);
    signal(SIGCHLD, SIG_DFL);
    process_tree_adopt_orphans();

    PoolState state = {.pool = pool};
    IntVec strangers = process_tree_children(&state.arena);
    for (int i = 0; i < strangers.count; i++) {
        VEC_PUSH(&state.arena, &state.children, strangers.items[i]);
        VEC_PUSH(&state.arena, &state.jobs, -1);
    }
    Status status = run_jobs(&state, &child_signal);
    process_tree_end(strangers);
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
