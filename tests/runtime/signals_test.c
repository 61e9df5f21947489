/* A program that a signal ends writes all its output, once, and dies by that signal. */
#include "tests/unit/cli.h"

#include "support/text.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    PIPE_SIZE = 16 << 10 /* less than the program's buffer */
};

static const char *const ways[] = {"--emit=exe", "--backend=llvm --emit=exe", NULL};

/* Waiting for input sends the first line, which tells the test that the program runs. */
static const char looper[] = "program p; var c : char; begin\n"
                             "  writeChar('\\n'); c := readChar(); writeString(\"so far\");\n"
                             "  while true do\n"
                             "end.";

static const char counter[] = "program p; var i : integer;\n"
                              "begin while true do begin\n"
                              "  i := i + 1; writeInteger(i); writeString(\"\\n\")\n"
                              "end end.";

typedef struct {
    pid_t id;
    int output;
} Child;

/* Returns the command that runs the program. Without options, that is the interpreter. */
static const char *prepare(const char *source, const char *options)
{
    write_test_file("p.pcl", source);
    if (!options)
        return "exec pclc run --interpret p.pcl 2>errors";
    if (strstr(options, "llvm"))
        skip_without_llvm();
    shell_output("pclc %s p.pcl", options);
    return "exec ./a.out";
}

static Child start(const char *command, int pipe_flags)
{
    int ends[2];
    ck_assert_int_eq(pipe2(ends, O_CLOEXEC), 0);
    ck_assert_int_eq(fcntl(ends[1], F_SETPIPE_SZ, PIPE_SIZE), PIPE_SIZE);
    fcntl(ends[1], F_SETFL, pipe_flags);
    pid_t id = fork();
    if (id == 0) {
        for (int number = 1; number < NSIG; number++)
            signal(number, SIG_DFL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        if (chdir(test_path(".")) == 0 && dup2(ends[1], STDOUT_FILENO) >= 0 &&
            freopen("/dev/null", "r", stdin))
            execlp("sh", "sh", "-c", command, NULL);
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    return (Child){id, ends[0]};
}

static void skip_byte(Child child)
{
    char byte;
    ck_assert_int_eq(read(child.output, &byte, 1), 1);
}

/* Time on the processor shows that the child has reached its loop, however busy the machine is. */
static void let_it_compute(Child child)
{
    clockid_t clock;
    ck_assert_int_eq(clock_getcpuclockid(child.id, &clock), 0);
    struct timespec first, now;
    clock_gettime(clock, &first);
    do {
        usleep(1000);
        ck_assert_int_eq(clock_gettime(clock, &now), 0);
    } while ((now.tv_sec - first.tv_sec) * 1000000000 + now.tv_nsec - first.tv_nsec < 5000000);
}

static void let_it_fill_the_pipe(Child child)
{
    for (int held = 0; held < PIPE_SIZE; usleep(1000))
        ioctl(child.output, FIONREAD, &held);
}

static const char *read_rest(Child child)
{
    Text text = {0};
    char bytes[4096];
    for (ssize_t count; (count = read(child.output, bytes, sizeof bytes)) > 0;)
        text_add_bytes(&text, bytes, (size_t)count);
    const char *rest = arena_string(test_arena(), text.bytes, text.length);
    text_free(&text);
    close(child.output);
    return rest;
}

static void assert_dies_by(Child child, int number)
{
    int status;
    ck_assert_int_eq(waitpid(child.id, &status, 0), child.id);
    ck_assert_msg(WIFSIGNALED(status) && WTERMSIG(status) == number, "status %#x after signal %d",
                  status, number);
}

/* The lines count from 1. The last may lack its end, but each number is written whole. */
static void assert_counts(const char *output)
{
    for (long expected = 1; *output; expected++) {
        char *end;
        long number = strtol(output, &end, 10);
        if (number != expected || (*end && *end != '\n'))
            ck_abort_msg("line %ld is \"%.20s\"", expected, output);
        output = *end ? end + 1 : end;
    }
}

TEST_ROWS(any_signal_flushes_the_output_even_if_it_comes_twice, COUNT_OF(ways))
{
    const int signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGALRM, SIGXCPU,
                           SIGUSR1, SIGABRT, SIGSEGV, SIGPIPE, SIGRTMIN};
    const char *command = prepare(looper, ways[row]);
    for (int i = 0; i < COUNT_OF(signals); i++) {
        Child child = start(command, 0);
        skip_byte(child);
        let_it_compute(child);
        kill(child.id, signals[i]);
        kill(child.id, signals[i]);
        ck_assert_str_eq(read_rest(child), "so far");
        assert_dies_by(child, signals[i]);
    }
}

TEST(an_ignored_signal_stays_ignored)
{
    prepare(looper, ways[0]);
    Child child = start("trap '' HUP; exec ./a.out", 0);
    skip_byte(child);
    kill(child.id, SIGHUP);
    let_it_compute(child);
    kill(child.id, SIGTERM);
    assert_dies_by(child, SIGTERM);
}

/* The program waits in a `write` or a `poll`, with part of its buffer sent. */
TEST_ROWS(a_signal_during_a_flush_neither_loses_nor_repeats_output, COUNT_OF(ways))
{
    const char *command = prepare(counter, ways[row]);
    for (int i = 0; i < 2; i++) {
        Child child = start(command, i ? O_NONBLOCK : 0);
        let_it_fill_the_pipe(child);
        kill(child.id, SIGTERM);
        usleep(20000);
        kill(child.id, SIGTERM);
        const char *output = read_rest(child);
        assert_counts(output);
        ck_assert_int_gt(strlen(output), PIPE_SIZE);
        assert_dies_by(child, SIGTERM);
    }
}

TEST(a_signal_may_come_at_any_moment)
{
    const char *command = prepare(counter, ways[0]);
    for (int delay = 0; delay < 2000; delay += 40) {
        Child child = start(command, 0);
        skip_byte(child);
        char first[1 << 16] = "1";
        ssize_t count = read(child.output, first + 1, 20 * (size_t)delay + 1);
        ck_assert_int_gt(count, 0);
        usleep(delay);
        kill(child.id, SIGINT);
        assert_counts(arena_printf(test_arena(), "%s%s", first, read_rest(child)));
        assert_dies_by(child, SIGINT);
    }
}

TEST(a_stalled_reader_does_not_keep_the_program_alive)
{
    Child child = start(prepare(counter, ways[0]), 0);
    let_it_fill_the_pipe(child);
    kill(child.id, SIGTERM);
    assert_dies_by(child, SIGTERM);
}
