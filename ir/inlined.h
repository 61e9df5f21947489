/* The calls that inlining has removed, kept so that a run-time error can still name them.
 *
 * A quadruple that can fail, or that is a call, has in `inlined_at` the number of a record, or 0.
 * The record stands for a list of calls, innermost first: those of `inner`, its own, and those of
 * `outer`. So inlining joins two lists with one record, however long they are. */
#ifndef IR_INLINED_H
#define IR_INLINED_H

#include "ir/ir.h"

typedef struct InlinedCall {
    int inner, outer;
    Pos pos;
    const Function *caller; /* in whose text the call stands */
    const Function *holder; /* in whose text the quadruples with this record stand */
} InlinedCall;

static inline const InlinedCall *inlined_call(const Program *program, int number)
{
    return program->inlined_calls.items[number - 1];
}

/* Records that `copy`, a copy of the callee's blocks, is to replace `call`. */
void record_inlining(const Quad *call, BlockVec copy, Arena *scratch);

/* The function in whose text the quadruple stands, wherever it has been copied to. */
const Function *original_function(const Quad *quad);

/* The length of the function's name without the suffix that makes it unique, as in "f.2". */
int source_name_length(const Function *function);

#endif
