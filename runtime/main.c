/* The start of a compiled program: gives it a stack of its own, so that `ulimit -s` does not
 * matter, and sees that its output is written however it ends. */
#include "runtime/host.h"

#include <signal.h>
#include <stddef.h>
#include <sys/mman.h>
#include <ucontext.h>

enum {
    HANDLER_STACK_SIZE = 64 << 10
};

/* The linker puts the variables that start as zero between these two; see end(3). */
extern char edata, end;

uint8_t pcl_vector_size;

/* The inaccessible region just below the stack. */
static char *guard;

/* The handler is used once: raised again, the signal ends the program in the usual way. */
static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (number == SIGSEGV && (uintptr_t)info->si_addr - (uintptr_t)guard < PCL_GUARD_SIZE)
        pcl_fail_stack();
    pcl_flush_from_signal();
    raise(number);
}

/* An overflow leaves no room on the program's stack, so the handler has another. */
static void catch_signals(void)
{
    static char handler_stack[HANDLER_STACK_SIZE];
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND | SA_NODEFER};
    sigaction(SIGSEGV, &action, NULL);

    static const int others[] = {SIGFPE, SIGINT, SIGTERM};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        struct sigaction earlier;
        sigaction(others[i], &action, &earlier);
        if (earlier.sa_handler == SIG_IGN)
            sigaction(others[i], &earlier, NULL);
    }
}

/* Pages cost nothing until they are touched. Where the address space is capped too tightly for
 * the whole stack, a smaller one is better than none. */
static stack_t new_stack(void)
{
    for (size_t size = PCL_STACK_SIZE; size >= PCL_GUARD_SIZE; size /= 8) {
        guard = mmap(NULL, PCL_GUARD_SIZE + size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
        if (guard != MAP_FAILED && mprotect(guard, PCL_GUARD_SIZE, PROT_NONE) == 0)
            return (stack_t){.ss_sp = guard + PCL_GUARD_SIZE, .ss_size = size};
    }
    pcl_fail(0, "out of memory for the stack");
}

int main(void)
{
    pcl_start((PclHost){.source_name = pcl_source_name});
    int allowed = pcl_allowed_vector_size(), supported = pcl_supported_vector_size();
    pcl_vector_size = (uint8_t)(allowed < supported ? allowed : supported);
    catch_signals();
    pcl_prefer_large_pages(&edata, (uintptr_t)&end - (uintptr_t)&edata);

    ucontext_t start, program;
    getcontext(&program);
    program.uc_stack = new_stack();
    program.uc_link = &start;
    makecontext(&program, pcl_main, 0);
    swapcontext(&start, &program);

    pcl_flush();
    return 0;
}
