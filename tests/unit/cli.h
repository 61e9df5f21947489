/* Testing pclc as users call it, in a folder of the test's own:
 *
 *     write_test_file("p.pcl", "program p; begin writeInteger(7) end.");
 *     Outcome run = shell("pclc -O2 p.pcl && ./a.out");
 *     ck_assert_str_eq(run.out, "7");
 */
#ifndef TESTS_UNIT_CLI_H
#define TESTS_UNIT_CLI_H

#include "tests/unit/unit.h"

typedef struct {
    int status;
    const char *out, *err;
} Outcome;

/* Runs a command of `sh` in the test's folder. `pclc` is the one under test, $ROOT is the top of
 * the source tree, and $TMPDIR is a folder `tmp` beside the test's. */
Outcome shell(const char *format, ...) PRINTF_LIKE(1, 2);

/* The same for a command that must succeed. Returns its standard output. */
const char *shell_output(const char *format, ...) PRINTF_LIKE(1, 2);

/* These skip the test if the program, or the library that --backend=llvm loads, is missing. */
void skip_without_program(const char *name);
void skip_without_llvm(void);

/* Skips a test that runs the x86 back end's code, on a machine that cannot. */
void skip_without_x86(void);

/* The folder is made on first use, and removed after the test. */
const char *test_path(const char *name);
void write_test_file(const char *name, const char *contents);

/* Reads a file that must exist. The path is taken from the top of the source tree. */
const char *read_whole_file(const char *path);

#endif
