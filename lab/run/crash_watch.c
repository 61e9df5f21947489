/* The kernel tells how a process ended only to its parent and to its tracer, so we trace. A traced
 * process stops only when it forks or gets a signal, which costs next to nothing. */
#include "lab/run/crash_watch.h"

#include "support/arena.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Scripts send other signals on purpose, and SIGPIPE ends the left side of many a pipeline. */
static bool is_crash(int signal_number)
{
    return signal_number == SIGSEGV || signal_number == SIGBUS || signal_number == SIGILL ||
           signal_number == SIGFPE || signal_number == SIGABRT || signal_number == SIGTRAP;
}

static long trace(long request, pid_t process, long data)
{
    return syscall(SYS_ptrace, request, (long)process, 0L, data);
}

/* Lets a process that has stopped for us go on as if nobody traced it. */
static void resume(pid_t process, int status)
{
    int event = status >> 16, signal_number = WSTOPSIG(status);
    if (event == PTRACE_EVENT_STOP && signal_number != SIGTRAP)
        trace(PTRACE_LISTEN, process, 0); /* it was told to stop, and waits for SIGCONT */
    else
        trace(PTRACE_CONT, process, event ? 0 : signal_number);
}

static _Noreturn void end_like(int status)
{
    if (WIFSIGNALED(status)) {
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
    }
    _exit(WEXITSTATUS(status));
}

static _Noreturn void follow(pid_t command, int *crash_signal)
{
    int status = 0;
    for (pid_t process; (process = waitpid(-1, &status, __WALL)) > 0;) {
        if (WIFSTOPPED(status))
            resume(process, status);
        else if (process == command)
            break;
        else if (WIFSIGNALED(status) && is_crash(WTERMSIG(status)))
            *crash_signal = WTERMSIG(status);
    }
    end_like(status);
}

void crash_watch_start(int *crash_signal)
{
    /* LeakSanitizer needs to trace the process itself, and fails the process if it cannot. */
    setenv("LSAN_OPTIONS", "detect_leaks=0", true);

    int gate[2]; /* the command waits until the tracer closes it */
    if (pipe(gate) != 0)
        return;
    pid_t command = fork();
    if (command > 0)
        trace(PTRACE_SEIZE, command, PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK);
    close(gate[1]);
    if (command > 0)
        follow(command, crash_signal);
    while (read(gate[0], &(char){0}, 1) > 0)
        continue;
    close(gate[0]);
}
