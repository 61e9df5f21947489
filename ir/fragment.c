/* What lies outside a fragment: its exits, and the routines that it calls. */
#include "ir/fragment.h"

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/library.h"

int fragment_exit_of(const Quad *quad)
{
    const Fragment *fragment = quad->block->function->program->fragment;
    for (int i = 0; fragment && quad->op == OP_CALL && i < fragment->exits.count; i++)
        if (fragment->exits.items[i].routine == quad->callee)
            return i;
    return -1;
}

Block *fragment_add_exit(Function *function, int index, Arena *scratch)
{
    const Fragment *fragment = function->program->fragment;
    Builder builder = {.block = block_new(function, NULL), .pos = {fragment->line_count, 1}};
    Value **variables = NEW_ARRAY(scratch, Value *, function->params.count);
    for (int i = 0; i < function->params.count; i++)
        variables[i] = function->params.items[i].value;
    emit_call(&builder, fragment->exits.items[index].routine, variables);
    emit_return(&builder, NULL);
    return builder.block;
}

Function *unknown_routine_new(Program *program, const char *name, Type result_type)
{
    static const LibraryRoutine unknown = {"",
                                           "",
                                           "",
                                           .reads_chars = true,
                                           .writes_chars = true,
                                           .can_fault = true,
                                           .is_unknown = true};
    Function *routine = NEW(program->arena, Function);
    *routine = (Function){.id = program->function_count++,
                          .name = name,
                          .program = program,
                          .arena = program->arena,
                          .library = &unknown,
                          .result_type = result_type,
                          .result_range = FULL_RANGE};
    return routine;
}
