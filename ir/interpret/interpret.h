/* The interpreter: runs quadruples, in SSA form or out of it, with the run-time library's own code.
 *
 * It also reports what a compiled program would get away with: the use of an object whose life has
 * ended, a wrong `dispose`, and any access outside an object or division by zero that no check
 * guards. No program that passes the verifier can crash it. */
#ifndef IR_INTERPRET_INTERPRET_H
#define IR_INTERPRET_INTERPRET_H

#include "ir/ir.h"

/* Runs the program on this process's standard streams; once a process. On a run-time error it does
 * not return, but exits as a compiled program does. With `print_stats`, the counts of what was run
 * end standard error either way. */
Status interpret(const Program *program, bool print_stats);

#endif
