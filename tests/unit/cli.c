/* Running commands for tests. */
#include "tests/unit/cli.h"

#include "lab/run/compare.h"
#include "support/os/file.h"
#include "support/os/process.h"
#include "target/target.h"
#include "tests/unit/quads.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    COMMAND_TIMEOUT = 100
};

static const char *top_folder;

static void remove_top_folder(void)
{
    folder_remove(top_folder);
}

static const char *make_folder(const char *name)
{
    const char *path = arena_printf(test_arena(), "%s/%s", top_folder, name);
    ck_assert_int_eq(mkdir(path, 0700), 0);
    return path;
}

static void set_up(void)
{
    if (top_folder)
        return;
    top_folder = temp_folder_create(test_arena());
    ck_assert_ptr_nonnull(top_folder);
    atexit(remove_top_folder);
    make_folder("work");
    setenv("TMPDIR", make_folder("tmp"), true);

    char *root = getcwd(NULL, 0);
    const char *pclc = getenv("PCLC"), *bin = make_folder("bin");
    if (!pclc)
        pclc = arena_printf(test_arena(), "%s/pclc", root);
    ck_assert_int_eq(symlink(pclc, arena_printf(test_arena(), "%s/pclc", bin)), 0);
    setenv("PATH", arena_printf(test_arena(), "%s:%s", bin, getenv("PATH")), true);
    setenv("ROOT", root, true);
    free(root);
}

const char *test_path(const char *name)
{
    set_up();
    return arena_printf(test_arena(), "%s/work/%s", top_folder, name);
}

void write_test_file(const char *name, const char *contents)
{
    ck_assert(file_write(test_path(name), contents, strlen(contents)));
}

const char *read_whole_file(const char *path)
{
    Text text = {0};
    ck_assert_msg(file_read(path, SIZE_MAX, &text), "cannot read %s", path);
    return keep_text(&text);
}

static Outcome run_line(const char *line)
{
    Command command = {.argv = (const char *[]){"sh", "-c", line, NULL},
                       .folder = test_path("."),
                       .timeout = COMMAND_TIMEOUT};
    ProcessResult result = process_run(&command);
    ck_assert_msg(result.end != PROCESS_TIMED_OUT, "timed out: %.3000s", line);
    drop_callers(&result.err); /* so that runs at two levels can be compared */
    int status = result.end == PROCESS_EXITED ? result.code : 128 + result.code;
    return (Outcome){status, keep_text(&result.out), keep_text(&result.err)};
}

Outcome shell(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *line = arena_vprintf(test_arena(), format, args);
    va_end(args);
    return run_line(line);
}

const char *shell_output(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *line = arena_vprintf(test_arena(), format, args);
    va_end(args);
    Outcome outcome = run_line(line);
    ck_assert_msg(outcome.status == 0, "status %d from: %.1000s\n%.1000s%.1000s", outcome.status,
                  line, outcome.out, outcome.err);
    return outcome.out;
}

void skip_without_program(const char *name)
{
    skip_unless(shell("command -v %s", name).status == 0, name);
}

void skip_without_llvm(void)
{
    Outcome probe = shell("echo 'program p; begin end.' | pclc --backend=llvm -f");
    skip_unless(!strstr(probe.err, "cannot load LLVM"), "LLVM");
}

void skip_without_x86(void)
{
    skip_unless(host_target() == TARGET_X86_64, "x86-64");
}
