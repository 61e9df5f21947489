/* The entry point: picks the command, and runs it on a large stack with a net under it. */
#include "driver/commands.h"
#include "lab/bench/bench.h"
#include "lab/diff/diff.h"
#include "lab/explore/explore.h"
#include "lab/fuzz/bisect.h"
#include "lab/fuzz/fuzz.h"
#include "lab/grade/grade.h"
#include "support/os/file.h"
#include "support/os/output.h"
#include "support/os/process.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* Nesting 10,000 deep must compile whatever `ulimit -s` says. */
enum {
    STACK_SIZE = 256 << 20,
    CRASH_STACK_SIZE = 64 << 10,
    HEAP_STEP = 16 << 20
};

typedef Status CommandMain(int count, const char *const *args);

static const struct {
    const char *name;
    CommandMain *main;
} commands[] = {
    {"run", run_main},     {"passes", passes_main},   {"explain", explain_main},
    {"bench", bench_main}, {"fuzz", fuzz_main},       {"bisect", bisect_main},
    {"grade", grade_main}, {"explore", explore_main}, {"diff", diff_main},
};

typedef struct {
    int count;
    const char *const *args; /* without the program's name */
    sigset_t signal_mask;
    Status status;
} Call;

static Status print_version(void)
{
    Text text = {0};
    text_add(&text, "pclc " PCLC_VERSION "\n");
    Status status = output_write("-", &text);
    text_free(&text);
    return status;
}

static Status run_command(int count, const char *const *args)
{
    for (int i = 0; i < count; i++)
        if (strcmp(args[i], "--version") == 0)
            return print_version();
    for (int i = 0; count > 0 && i < COUNT_OF(commands); i++)
        if (strcmp(args[0], commands[i].name) == 0)
            return commands[i].main(count - 1, args + 1);
    return compile_main(count, args);
}

/* A handler takes no argument of ours, so its message lies at the far end of its own stack. */
static void on_crash(int signal_number)
{
    (void)signal_number;
    stack_t stack;
    sigaltstack(NULL, &stack);
    descriptor_write(STDERR_FILENO, stack.ss_sp, strlen(stack.ss_sp));
    _exit(STATUS_INTERNAL);
}

/* Returns the handler's stack. */
static Text catch_crashes(const Call *call)
{
    Text stack = {0};
    text_add(&stack, "pclc: internal error; this is a bug in pclc " PCLC_VERSION
                     ". To reproduce it:\n    pclc");
    for (int i = 0; i < call->count; i++) {
        text_add_char(&stack, ' ');
        command_quote(&stack, call->args[i]);
    }
    text_add_char(&stack, '\n');
    text_reserve(&stack, CRASH_STACK_SIZE);
    sigaltstack(&(stack_t){.ss_sp = stack.bytes, .ss_size = stack.capacity}, NULL);

    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    for (int i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &action, NULL);
    return stack;
}

static void *run_call(void *data)
{
    Call *call = data;
    stack_t earlier_stack;
    sigaltstack(NULL, &earlier_stack);
    Text crash_stack = catch_crashes(call);
    pthread_sigmask(SIG_SETMASK, &call->signal_mask, NULL);
    call->status = run_command(call->count, call->args);
    sigaltstack(&earlier_stack, NULL);
    text_free(&crash_stack);
    return NULL;
}

/* Fresh pages are dear, so what an arena gives back should stay for the next one. */
static void tune_malloc(void)
{
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TOP_PAD, HEAP_STEP);
    mallopt(M_MMAP_THRESHOLD, HEAP_STEP);
    mallopt(M_TRIM_THRESHOLD, 16 * HEAP_STEP);
}

int main(int argc, char **argv)
{
    tune_malloc();
    Call call = {.count = argc - 1, .args = (const char *const *)argv + 1};
    /* This thread only waits, so signals must go to the other. */
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &call.signal_mask);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t thread;
    if (pthread_create(&thread, &attributes, run_call, &call) != 0)
        return usage_error("out of memory");
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    return call.status;
}
