/* Running child processes.
 *
 * One `poll` waits for everything: the child's two streams, its end, and a held interrupt. */
#include "support/os/process.h"

#include "support/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    READ_SIZE = 64 << 10,
    ASKING_MILLISECONDS = 20,
    GRACE_MILLISECONDS = 500,
    EXIT_NOT_STARTED = 127
};

/* The pipes from the child, and what the parent waits on. */
enum {
    CHILD_OUT,
    CHILD_ERR,
    CHILD_ERRNO,
    PIPE_COUNT
};
enum {
    CHILD_END = CHILD_ERR + 1,
    INTERRUPT,
    WATCHES
};

/* ---- Interrupts ---- */

static const int interrupt_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

/* A signal that our caller ignores, as `nohup` does, stays ignored. */
static sigset_t interrupt_set(void)
{
    sigset_t set;
    sigemptyset(&set);
    for (int i = 0; i < COUNT_OF(interrupt_signals); i++) {
        struct sigaction action;
        sigaction(interrupt_signals[i], NULL, &action);
        if (action.sa_handler != SIG_IGN)
            sigaddset(&set, interrupt_signals[i]);
    }
    return set;
}

InterruptHold interrupts_hold(void)
{
    sigset_t set = interrupt_set(), earlier;
    sigprocmask(SIG_BLOCK, &set, &earlier);
    InterruptHold hold = {0};
    for (int i = 0; i < COUNT_OF(interrupt_signals); i++)
        if (!sigismember(&earlier, interrupt_signals[i]))
            hold.newly_held |= 1U << i;
    return hold;
}

void interrupts_release(const InterruptHold *hold)
{
    sigset_t set;
    sigemptyset(&set);
    for (int i = 0; i < COUNT_OF(interrupt_signals); i++)
        if (hold->newly_held >> i & 1)
            sigaddset(&set, interrupt_signals[i]);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
}

bool interrupt_is_waiting(void)
{
    sigset_t pending;
    sigpending(&pending);
    for (int i = 0; i < COUNT_OF(interrupt_signals); i++)
        if (sigismember(&pending, interrupt_signals[i]))
            return true;
    return false;
}

/* ---- The child ---- */

static bool set_up_child(const Command *command, int pipes[PIPE_COUNT][2])
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    int input = open(command->input_path ? command->input_path : "/dev/null", O_RDONLY | O_CLOEXEC);
    return input >= 0 && dup2(input, STDIN_FILENO) >= 0 &&
           dup2(pipes[CHILD_OUT][1], STDOUT_FILENO) >= 0 &&
           dup2(pipes[CHILD_ERR][1], STDERR_FILENO) >= 0 &&
           (!command->temp_folder || setenv("TMPDIR", command->temp_folder, true) == 0) &&
           (!command->folder || chdir(command->folder) == 0);
}

static _Noreturn void be_child(const Command *command, int pipes[PIPE_COUNT][2])
{
    setpgid(0, 0);
    if (set_up_child(command, pipes)) {
        int status = command->in_child ? command->in_child(command->data) : 0;
        if (!command->argv || status != 0) {
            fflush(NULL);
            _exit(status);
        }
        execvp(command->argv[0], (char *const *)command->argv);
    }
    int reason = errno;
    _exit(write(pipes[CHILD_ERRNO][1], &reason, sizeof reason) < 0 ? 1 : EXIT_NOT_STARTED);
}

/* ---- The parent ---- */

/* Takes what the pipe holds, and says whether there was anything. */
static bool collect(struct pollfd *watch, Text *text)
{
    char bytes[READ_SIZE];
    ssize_t count = watch->fd < 0 ? -1 : read(watch->fd, bytes, sizeof bytes);
    if (count > 0)
        text_add_bytes(text, bytes, (size_t)count);
    if (count == 0) {
        close(watch->fd);
        watch->fd = -1;
    }
    return count > 0;
}

static bool is_flooded(const Command *command, const ProcessResult *result)
{
    return command->output_limit > 0 &&
           MAX(result->out.length, result->err.length) > command->output_limit;
}

/* Returns PROCESS_EXITED when the child has ended in any way, or else why it must be ended. */
static ProcessEnd watch_child(const Command *command, struct pollfd *watches, double start,
                              ProcessResult *result)
{
    for (;;) {
        double left = command->timeout - (clock_seconds() - start);
        if (command->timeout > 0 && left <= 0)
            return PROCESS_TIMED_OUT;
        int wait = command->timeout > 0 ? (int)MIN(left * 1000 + 1, 1e9) : -1;
        poll(watches, WATCHES, command->must_stop ? ASKING_MILLISECONDS : wait);
        if (watches[CHILD_END].revents)
            return PROCESS_EXITED;
        if (watches[INTERRUPT].revents || (command->must_stop && command->must_stop(command->data)))
            return PROCESS_INTERRUPTED;
        collect(&watches[CHILD_OUT], &result->out);
        collect(&watches[CHILD_ERR], &result->err);
        if (is_flooded(command, result))
            return PROCESS_FLOODED;
    }
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

/* Ends what is left of the child's group, and finds out how the child fared. */
static void reap(pid_t child, ProcessResult *result)
{
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    int status = 0;
    struct rusage usage = {0};
    wait4(child, &status, 0, &usage);
    result->cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    result->peak_bytes = (int64_t)usage.ru_maxrss * 1024;
    result->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    if (result->end == PROCESS_EXITED && !WIFEXITED(status))
        result->end = PROCESS_SIGNALLED;
}

static void supervise(const Command *command, pid_t child, struct pollfd *watches, double start,
                      ProcessResult *result)
{
    sigset_t interrupts = interrupt_set();
    setpgid(child, child); /* the child does so too; whichever is first */
    watches[CHILD_END].fd = (int)syscall(SYS_pidfd_open, child, 0);
    watches[INTERRUPT].fd = signalfd(-1, &interrupts, SFD_CLOEXEC);
    if (watches[CHILD_END].fd < 0)
        exit(usage_error("cannot watch a child process: %s", strerror(errno)));

    result->end = watch_child(command, watches, start, result);
    result->seconds = clock_seconds() - start;
    /* A child that is pclc must get to end its own children, whose groups we do not know. */
    if (result->end == PROCESS_INTERRUPTED && interrupt_is_waiting() && kill(-child, SIGTERM) == 0)
        poll(&watches[CHILD_END], 1, GRACE_MILLISECONDS);
    reap(child, result);
    while (!is_flooded(command, result) && (collect(&watches[CHILD_OUT], &result->out) ||
                                            collect(&watches[CHILD_ERR], &result->err)))
        continue;
    if (result->end == PROCESS_EXITED && is_flooded(command, result))
        result->end = PROCESS_FLOODED;
}

ProcessResult process_run(const Command *command)
{
    ProcessResult result = {.end = PROCESS_NOT_STARTED};
    struct pollfd watches[WATCHES];
    int pipes[PIPE_COUNT][2];
    for (int i = 0; i < WATCHES; i++)
        watches[i] = (struct pollfd){.fd = -1, .events = POLLIN};
    for (int i = 0; i < PIPE_COUNT; i++)
        if (pipe2(pipes[i], O_CLOEXEC) != 0 || fcntl(pipes[i][0], F_SETFL, O_NONBLOCK) != 0)
            exit(usage_error("cannot make a pipe: %s", strerror(errno)));
    watches[CHILD_OUT].fd = pipes[CHILD_OUT][0];
    watches[CHILD_ERR].fd = pipes[CHILD_ERR][0];

    InterruptHold hold = interrupts_hold();
    fflush(NULL);
    double start = clock_seconds();
    pid_t child = fork();
    if (child == 0)
        be_child(command, pipes);
    result.code = errno;
    for (int i = 0; i < PIPE_COUNT; i++)
        close(pipes[i][1]);
    if (child > 0)
        supervise(command, child, watches, start, &result);
    if (read(pipes[CHILD_ERRNO][0], &result.code, sizeof result.code) > 0)
        result.end = PROCESS_NOT_STARTED;

    close(pipes[CHILD_ERRNO][0]);
    for (int i = 0; i < WATCHES; i++)
        if (watches[i].fd >= 0)
            close(watches[i].fd);
    interrupts_release(&hold);
    return result;
}

void process_result_free(ProcessResult *result)
{
    text_free(&result->out);
    text_free(&result->err);
}

/* The executable lies only in memory, so nothing is left to clean up after it. */
void process_become(const char *name, const Text *executable)
{
    int file = memfd_create("pcl", MFD_CLOEXEC);
    if (file < 0 || !descriptor_write(file, executable->bytes, executable->length))
        return;
    char *const argv[] = {(char *)name, NULL};
    fexecve(file, argv, environ);
    /* An emulator that the kernel starts, as in an x86 container on an ARM laptop, can read the
     * program only if the file stays open. */
    if (errno == ENOENT && fcntl(file, F_SETFD, 0) == 0)
        fexecve(file, argv, environ);
}
