/* Signals that end a program. Its buffered output is written first, each byte once, and then it
 * dies by that same signal, so that its parent learns what happened.
 *
 * The handler can do all that itself, unless it has interrupted a flush: it cannot know how much
 * the `write` has sent. Then it leaves a note, and the flush ends the program once it has counted.
 */
#include "runtime/host.h"
#include "runtime/streams.h"

#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    HANDLER_STACK_SIZE = 64 << 10,
    PATIENCE_SECONDS = 1 /* with a reader that takes nothing */
};

static volatile sig_atomic_t noted_signal, output_stream = STDOUT_FILENO;
static bool (*is_stack_overflow)(const void *address);

/* The signals of a crash, and what the host had arranged for each. */
static struct {
    int number;
    struct sigaction earlier;
} crashes[] = {{.number = SIGSEGV},
               {.number = SIGBUS},
               {.number = SIGILL},
               {.number = SIGFPE},
               {.number = SIGABRT}};

/* NULL if the signal is not that of a crash. */
static struct sigaction *earlier_crash_action(int number)
{
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
        if (crashes[i].number == number)
            return &crashes[i].earlier;
    return NULL;
}

/* ---- Dying ---- */

static void block_all_but(int number)
{
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, number);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
}

static void only_interrupt(int number)
{
    (void)number;
}

/* A slow reader gets everything. One that has stalled must not keep the program alive, so a timer
 * interrupts each wait. */
static void write_last_output(void)
{
    const struct itimerval patience = {{.tv_sec = PATIENCE_SECONDS}, {.tv_sec = PATIENCE_SECONDS}};
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = only_interrupt}, NULL);
    block_all_but(SIGALRM);
    struct pollfd stream = {.fd = output_stream, .events = POLLOUT};
    size_t length;
    for (const char *bytes = pcl_unsent_output(&length); length > 0;) {
        setitimer(ITIMER_REAL, &patience, NULL);
        ssize_t count = write(stream.fd, bytes, length);
        if (count > 0) {
            bytes += count;
            length -= count;
        } else if (errno != EAGAIN || poll(&stream, 1, -1) < 0) {
            break;
        }
    }
}

/* `action` is what the signal should now do; NULL is the system's default. */
_Noreturn static void die(int number, const struct sigaction *action)
{
    write_last_output();
    sigaction(number, action ? action : &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    block_all_but(number);
    raise(number);
    _exit(128 + number); /* the first process of a container cannot signal itself */
}

void pcl_obey_noted_signal(void)
{
    if (noted_signal)
        die(noted_signal, NULL);
}

/* A debugger sees a signal even if the program ignores it, and stops with the stack intact. */
void pcl_stop_debugger(void)
{
    signal(SIGTRAP, SIG_IGN);
    raise(SIGTRAP);
}

/* ---- Catching ---- */

/* The flush may be just about to begin a `write` that would wait for ever. With the stream moved to
 * another descriptor, that fails at once. */
static void note_for_flush(int number)
{
    int reason = errno;
    noted_signal = number;
    output_stream = dup(STDOUT_FILENO);
    close(STDOUT_FILENO);
    errno = reason;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    bool was_sent = info->si_code <= 0 && info->si_pid != getpid();
    const struct sigaction *crash_action = was_sent ? NULL : earlier_crash_action(number);
    if (crash_action && is_stack_overflow && is_stack_overflow(info->si_addr)) {
        sigprocmask(SIG_SETMASK, &((ucontext_t *)context)->uc_sigmask, NULL);
        pcl_fail_stack();
    }
    if (crash_action)
        die(number, crash_action);
    if (noted_signal)
        return;
    if (!pcl_is_flushing())
        die(number, NULL);
    note_for_flush(number);
}

/* A signal that is ignored, as under `nohup`, or that a profiler handles, is left as it is. */
static void catch_signal(int number)
{
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    struct sigaction earlier, *crash_action = earlier_crash_action(number);
    if (crash_action || (sigaction(number, NULL, &earlier) == 0 && earlier.sa_handler == SIG_DFL))
        sigaction(number, &action, crash_action);
}

/* An overflow leaves no room on the program's stack, so the handler has another. */
static void watch_stack(bool (*is_overflow)(const void *address))
{
    static char handler_stack[HANDLER_STACK_SIZE];
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    is_stack_overflow = is_overflow;
}

void pcl_catch_signals(const PclHost *host)
{
    static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGILL,    SIGTRAP, SIGABRT,
                                SIGBUS,  SIGFPE,  SIGUSR1, SIGSEGV,   SIGUSR2, SIGPIPE,
                                SIGALRM, SIGTERM, SIGXCPU, SIGVTALRM, SIGXFSZ, SIGSTKFLT,
                                SIGPROF, SIGPOLL, SIGPWR,  SIGSYS};
    if (host->is_stack_overflow)
        watch_stack(host->is_stack_overflow);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        catch_signal(fatal[i]);
    /* Valgrind keeps the last real-time signal for itself, and warns those who ask for it. */
    for (int number = SIGRTMIN; number < SIGRTMAX; number++)
        catch_signal(number);
}
