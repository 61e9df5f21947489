/* The records of inlined calls. */
#include "ir/inlined.h"

#include <string.h>

/* A quadruple has 16 bits for the number. After so many, inlined calls go unrecorded. */
enum {
    MOST_RECORDS = UINT16_MAX
};

const Function *original_function(const Quad *quad)
{
    const Function *function = quad->block->function;
    return quad->inlined_at ? inlined_call(function->program, quad->inlined_at)->holder : function;
}

int source_name_length(const Function *function)
{
    return (int)strcspn(function->name, ".");
}

static int add_record(const Quad *call, int inner)
{
    Program *program = call->callee->program;
    if (program->inlined_calls.count == MOST_RECORDS)
        return inner;
    InlinedCall *record = NEW(program->arena, InlinedCall);
    *record = (InlinedCall){inner, call->inlined_at, call->pos, original_function(call),
                            inner ? inlined_call(program, inner)->holder : call->callee};
    VEC_PUSH(program->arena, &program->inlined_calls, record);
    return program->inlined_calls.count;
}

void record_inlining(const Quad *call, BlockVec copy, Arena *scratch)
{
    Map first_with = {0}; /* by a number in the callee: the first quadruple that had it */
    for (int i = 0; i < copy.count; i++) {
        for (Quad *quad = copy.items[i]->first; quad; quad = quad->next) {
            if (!op_is(quad->op, OP_CHECKS | OP_CALLS | OP_ALLOCATES))
                continue;
            uint64_t key = quad->inlined_at + 1U;
            const Quad *first = map_get(&first_with, key);
            if (!first)
                map_put(scratch, &first_with, key, quad);
            quad->inlined_at = first ? first->inlined_at : add_record(call, quad->inlined_at);
        }
    }
}
