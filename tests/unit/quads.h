/* Testing on small texts of quadruples, which may leave out the version line:
 *
 *     const char *after = optimize("const-prop,dce", "; function f(a: integer): integer\n"
 *                                                    "1: unit, f, -, -\n"
 *                                                    "2: +, 2, 3, $1\n"
 *                                                    "3: *, a, $1, $$\n"
 *                                                    "4: endu, f, -, -\n");
 *     assert_contains(after, "*, a, 5, $$");
 *
 * A text that starts with "program" is PCL instead. The last unit is the main program. */
#ifndef TESTS_UNIT_QUADS_H
#define TESTS_UNIT_QUADS_H

#include "ir/ir.h"
#include "support/text.h"
#include "tests/unit/unit.h"

/* The program after pclc's `options`, in SSA form if any pass ran ("--passes=rename"). The IR is
 * verified after each pass. */
Program *test_program(const char *options, const char *text);
Function *test_function(const Program *program, const char *name);

/* The stored quadruples after `options`. */
const char *test_emit_imm(const char *options, const char *text);

/* The same without the lines that begin with ';'. */
const char *optimize_with(const char *options, const char *text);

/* The same after exactly `passes`. */
const char *optimize(const char *passes, const char *text);

/* The remarks of `passes`, a line each. */
const char *remarks_of(const char *passes, const char *text);

/* Moves a text into the test's arena. */
const char *keep_text(Text *text);

/* How often `part` occurs in `text`. */
int occurrences(const char *text, const char *part);

#endif
