/* Lowering a program, one routine after another.
 *
 *     while i < n do i := i + 1    =>    1: <, i, n, 3
 *                                        2: jump, -, -, 6
 *                                        3: +, i, 1, $1
 *                                        4: :=, $1, -, i
 *                                        5: jump, -, -, 1
 *
 * The quadruples are the textbook's, and making them good is left to the optimiser. No later stage
 * knows of nested subprograms, of open arrays, or of `and` and `or`. */
#include "ir/lower/lower.h"

#include "ir/cfg.h"
#include "ir/lower/lowering.h"

static void lower_routine(Lowering *lowering, Frame *frame)
{
    const Subprogram *definition = frame->routine->definition;
    lowering->frame = frame;
    lowering->builder = (Builder){.block = frame->function->entry, .pos = definition->block->pos};
    lowering->last_begun = frame->function->entry;
    lowering->may_have_dead_code = false;
    initialize_variables(lowering);

    Target end = {0};
    lower_stmt(lowering, definition->block, &end);
    continue_at(lowering, &end);
    if (lowering->builder.block)
        lower_return(lowering, definition->end);
    if (lowering->may_have_dead_code)
        remove_unreachable_blocks(frame->function, lowering->scratch);
}

Program *lower_program(const SyntaxTree *tree, Arena *arena, const char *source_name,
                       bool keeps_lengths)
{
    Arena scratch = {0};
    Lowering lowering = {
        .scratch = &scratch,
        .keeps_lengths = keeps_lengths,
        .program = program_new(arena, source_name),
        .homes = NEW_ARRAY(&scratch, Home, tree->symbol_count),
        .frames = NEW_ARRAY(&scratch, Frame, tree->routines.count),
    };
    plan_frames(&lowering, tree);
    for (int i = 0; i < tree->routines.count; i++)
        if (!tree->routines.items[i]->is_library)
            lower_routine(&lowering, &lowering.frames[i]);
    lowering.program->main = VEC_LAST(&lowering.program->functions);
    describe_program(&lowering, tree);
    arena_free(&scratch);
    return lowering.program;
}
