/* Gives each variable its place in the interpreter's frame.
 *
 * Most variables are temporaries that are set and used within one block. They share registers,
 * which keeps frames small, and so calls fast and deep recursion affordable. */
#include "ir/interpret/code.h"

typedef struct {
    const Quad *last; /* the last quadruple to mention the variable */
    bool outlives_block;
} Life;

typedef struct {
    Arena *arena;
    Purpose purpose;
    Life *lives; /* by id */
    Registers registers;
    /* Registers that are free for reuse, by how many go together. */
    IntVec spare[1 + LONG_VECTOR / sizeof(Scalar)];
} Assignment;

static void note_mention(Life *lives, const Value *value, const Quad *quad, bool is_read)
{
    if (!value || !is_variable(value))
        return;
    Life *life = &lives[value->id];
    if (quad->op == OP_PHI || (life->last ? life->last->block != quad->block : is_read))
        life->outlives_block = true;
    life->last = quad;
}

static Life *find_lives(const Function *function, Arena *arena)
{
    Life *lives = NEW_ARRAY(arena, Life, function->value_count);
    for (int i = 0; i < function->params.count; i++)
        lives[function->params.items[i].value->id].outlives_block = true;
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            for (int i = 0; i < quad->arg_count; i++)
                note_mention(lives, arg(quad, i), quad, true);
            note_mention(lives, quad->result, quad, false);
        }
    return lives;
}

static void acquire(Assignment *assignment, const Value *value)
{
    Registers *registers = &assignment->registers;
    if (!value || !is_variable(value) || registers->of_variable[value->id])
        return;
    IntVec *spare = &assignment->spare[registers_in(value->type)];
    bool is_shown = assignment->purpose == FOR_STEPPING && !is_temporary(value);
    registers->is_shared[value->id] = !assignment->lives[value->id].outlives_block && !is_shown;
    if (spare->count > 0 && registers->is_shared[value->id]) {
        registers->of_variable[value->id] = VEC_POP(spare);
    } else {
        registers->of_variable[value->id] = registers->count;
        registers->count += registers_in(value->type);
    }
}

static void release_after(Assignment *assignment, const Value *value, const Quad *quad)
{
    if (!value || !is_variable(value))
        return;
    Life *life = &assignment->lives[value->id];
    if (!assignment->registers.is_shared[value->id] || life->last != quad)
        return;
    life->last = NULL;
    IntVec *spare = &assignment->spare[registers_in(value->type)];
    VEC_PUSH(assignment->arena, spare, assignment->registers.of_variable[value->id]);
}

static void assign_for_quad(Assignment *assignment, const Quad *quad)
{
    acquire(assignment, quad->result);
    for (int i = 0; i < quad->arg_count; i++) {
        acquire(assignment, arg(quad, i));
        release_after(assignment, arg(quad, i), quad);
    }
    release_after(assignment, quad->result, quad);
}

Registers assign_registers(const Function *function, Purpose purpose, Arena *arena)
{
    Assignment assignment = {.arena = arena,
                             .purpose = purpose,
                             .lives = find_lives(function, arena),
                             .registers = {NEW_ARRAY(arena, int, function->value_count),
                                           NEW_ARRAY(arena, bool, function->value_count),
                                           .count = FIRST_PARAMETER}};
    for (int i = 0; i < function->params.count; i++)
        acquire(&assignment, function->params.items[i].value);
    assignment.registers.first_local = assignment.registers.count;
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            assign_for_quad(&assignment, quad);
    return assignment.registers;
}
