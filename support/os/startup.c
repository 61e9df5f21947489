/* The deep stack is that of a second thread, for which the first only waits. */
#include "support/os/startup.h"

#include "support/os/file.h"

#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    FULL_STACK_SIZE = 256 << 20,
    STACK_SHARE = 8, /* under `ulimit -v` the stack takes this part, and leaves the heap the rest */
    GUARD_SIZE = 1 << 20,
    CRASH_STACK_SIZE = 64 << 10,
    HEAP_STEP = 16 << 20
};

typedef struct {
    Status (*work)(void *data);
    void *data;
    const char *crash_report;
    size_t stack_size;
    uintptr_t stack_top;
    sigset_t signal_mask;
    Status status;
} Task;

/* A handler takes no argument of ours, so it finds the task at the far end of its own stack. */
typedef struct {
    const Task *task;
    char room[CRASH_STACK_SIZE];
} CrashStack;

/* ---- The net ---- */

static void on_crash(int number, siginfo_t *info, void *context)
{
    (void)context;
    stack_t stack;
    sigaltstack(NULL, &stack);
    const Task *task = ((const CrashStack *)stack.ss_sp)->task;
    bool lacks_stack = number == SIGSEGV && task->stack_size < FULL_STACK_SIZE &&
                       task->stack_top - (uintptr_t)info->si_addr < task->stack_size + GUARD_SIZE;
    const char *report = lacks_stack ? "pclc: error: out of memory: the program is nested too "
                                       "deeply for the memory limit (ulimit -v or -d)\n"
                                     : task->crash_report;
    descriptor_write(STDERR_FILENO, report, strlen(report));
    _exit(lacks_stack ? STATUS_USAGE : STATUS_INTERNAL);
}

static void catch_crashes(void)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    struct sigaction action = {.sa_sigaction = on_crash,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    for (int i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &action, NULL);
}

static void *run_task(void *data)
{
    Task *task = data;
    task->stack_top = (uintptr_t)__builtin_frame_address(0);
    CrashStack *crash_stack = require_memory(malloc(sizeof *crash_stack));
    crash_stack->task = task;
    stack_t earlier_stack;
    sigaltstack(&(stack_t){.ss_sp = crash_stack, .ss_size = sizeof *crash_stack}, &earlier_stack);
    catch_crashes();
    pthread_sigmask(SIG_SETMASK, &task->signal_mask, NULL);
    task->status = task->work(task->data);
    sigaltstack(&earlier_stack, NULL);
    free(crash_stack);
    return NULL;
}

/* ---- Memory ---- */

/* A thread's stack counts in full against both of these limits, used or not. */
static rlim_t memory_limit(void)
{
    struct rlimit address_space, data;
    getrlimit(RLIMIT_AS, &address_space);
    getrlimit(RLIMIT_DATA, &data);
    return MIN(address_space.rlim_cur, data.rlim_cur);
}

/* Fresh pages are dear, so what an arena gives back should stay for the next one. But under a
 * limit, large steps would end a compilation that fits. */
static void tune_malloc(bool is_memory_scarce)
{
    mallopt(M_ARENA_MAX, 1);
    if (is_memory_scarce)
        return;
    mallopt(M_TOP_PAD, HEAP_STEP);
    mallopt(M_MMAP_THRESHOLD, HEAP_STEP);
    mallopt(M_TRIM_THRESHOLD, 16 * HEAP_STEP);
}

Status run_on_deep_stack(Status (*work)(void *data), void *data, const char *crash_report)
{
    Task task = {work, data, crash_report,
                 .stack_size = MIN(memory_limit() / STACK_SHARE, FULL_STACK_SIZE)};
    tune_malloc(task.stack_size < FULL_STACK_SIZE);
    /* Signals must go to the thread that works. */
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &task.signal_mask);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, task.stack_size);
    pthread_attr_setguardsize(&attributes, GUARD_SIZE);
    pthread_t thread;
    if (pthread_create(&thread, &attributes, run_task, &task) == 0)
        pthread_join(thread, NULL);
    else
        task.status = usage_error("cannot start: a limit on memory or on processes is too low");
    pthread_attr_destroy(&attributes);
    return task.status;
}
