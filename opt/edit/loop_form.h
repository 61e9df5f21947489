/* Shapes that make loops easy to change.
 *
 * In loop form, each of a forest's `shallow` loops has one entry edge, from a preheader that only
 * jumps to the header; one back edge, from a latch; and exits that lead to blocks which only the
 * loop reaches. */
#ifndef OPT_EDIT_LOOP_FORM_H
#define OPT_EDIT_LOOP_FORM_H

#include "opt/analysis/loops.h"

/* Puts a function in SSA form into loop form, and returns its loops. */
LoopForest *loops_normalize(Function *function, Arena *arena);

/* Makes every value that is set in the loop and used after it leave through a phi at an exit
 * ("loop-closed SSA"). A copy of the loop then needs no repair of SSA form. The loop is in loop
 * form; other loops may have been changed since the analysis. */
void loop_close(const Loop *loop, Arena *scratch);

#endif
