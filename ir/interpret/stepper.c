/* The stepper runs the machine one instruction at a time, and keeps its own books beside it. So a
 * plain run pays nothing for them.
 *
 * A call *arrives at a line* when it comes from another line, or jumps back within the line: a loop
 * that is written on one line arrives once for each turn. Steps by lines and breakpoints stop only
 * at an arrival, so neither stops again in the middle of a line when a call there returns. */
#include "ir/interpret/stepper.h"

#include "ir/debug.h"
#include "support/bitset.h"

enum {
    FUEL_TO_START = 1 << 16
};

/* ---- Marks ---- */

static const Routine *routine_of(const Stepper *stepper, const Function *function)
{
    return &stepper->machine.image.routines[function->id];
}

/* The quadruples that set up a call's variables stand at its `begin`. A step by lines goes past
 * them, so that the parameters have their values when it stops. */
static bool is_prologue(const Quad *quad)
{
    const DebugScope *scope = debug_scope_of(quad->block->function);
    return scope && scope->begin.line == quad->pos.line && scope->begin.column == quad->pos.column;
}

/* A jump out of an `if` takes the position of whatever was lowered before it, which may not have
 * run. So a jump speaks for its line only if nothing else does, as a `goto` must. */
static void mark_function(Stepper *stepper, const Function *function, Arena *scratch)
{
    const Routine *routine = routine_of(stepper, function);
    Mark *marks = NEW_ARRAY(&stepper->machine.arena, Mark, routine->code.count);
    stepper->marks[function->id] = marks;
    Map working_lines = {0};
    const Quad *previous = NULL;
    for (int i = 0; i < routine->code.count; i++) {
        const Quad *quad = routine->code.items[i].quad;
        if (!quad || quad == previous)
            continue;
        marks[i] = (Mark){.quad = quad, .line = is_prologue(quad) ? 0 : quad->pos.line};
        if (quad->op != OP_JUMP)
            map_put(scratch, &working_lines, marks[i].line, &marks[i]);
        previous = quad;
    }
    for (int i = 0; i < routine->code.count; i++)
        if (marks[i].line && marks[i].quad->op == OP_JUMP && map_get(&working_lines, marks[i].line))
            marks[i].line = 0;
}

void stepper_set_breakpoints(Stepper *stepper, const Map *lines, const Map *quads)
{
    FunctionVec functions = stepper->program->functions;
    for (int f = 0; stepper->marks && f < functions.count; f++) {
        Mark *mark = stepper->marks[functions.items[f]->id];
        for (int i = 0; i < routine_of(stepper, functions.items[f])->code.count; i++, mark++) {
            mark->breaks_at_line = map_get(lines, mark->line) != NULL;
            mark->breaks_at_quad = map_get(quads, pointer_key(mark->quad)) != NULL;
        }
    }
}

IntVec stepper_lines(const Stepper *stepper, Arena *arena)
{
    IntVec all = {0}, lines = {0};
    int last = 0;
    FunctionVec functions = stepper->program->functions;
    for (int f = 0; stepper->marks && f < functions.count; f++) {
        const Mark *marks = stepper->marks[functions.items[f]->id];
        for (int i = 0; i < routine_of(stepper, functions.items[f])->code.count; i++) {
            VEC_PUSH(arena, &all, marks[i].line);
            last = MAX(last, marks[i].line);
        }
    }
    Bitset set = bitset_new(arena, last + 1);
    for (int i = 0; i < all.count; i++)
        bitset_add(set, all.items[i]);
    for (int line = 1; line <= last; line++)
        if (bitset_has(set, line))
            VEC_PUSH(arena, &lines, line);
    return lines;
}

/* ---- The books on memory ---- */

static void cover_regions(Stepper *stepper)
{
    while ((RegionId)stepper->origins.count < stepper->machine.memory.count)
        VEC_PUSH(&stepper->machine.arena, &stepper->origins, (Origin){0});
}

static void note_birth(Stepper *stepper, const Instruction *at)
{
    cover_regions(stepper);
    RegionId id = pointer_in(stepper->machine.frame + at->result).region;
    Origin *origins = stepper->origins.items;
    origins[id] = (Origin){.birth = ++stepper->births};
    if (at->code == DO_BEGIN_SLOT)
        return;
    origins[id].block = ++stepper->blocks_made;
    origins[id].made_by = at->quad;
    origins[id].older = origins[0].older;
    origins[origins[0].older].newer = id;
    origins[0].older = id;
    stepper->living_blocks++;
}

static void note_dispose(Stepper *stepper, const Instruction *at)
{
    Origin *origins = stepper->origins.items;
    const Origin *block = &origins[pointer_in_frame(stepper->machine.frame, &at->x).region];
    origins[block->older].newer = block->newer;
    origins[block->newer].older = block->older;
    stepper->living_blocks--;
}

/* ---- Moving ---- */

static void note_call(Stepper *stepper, const Instruction *call)
{
    const Function *callee = call->quad ? call->quad->callee : stepper->program->main;
    stepper->depth++;
    stepper->quad = callee->entry->first;
    stepper->line = 0;
}

static void note_return(Stepper *stepper, const Instruction *call)
{
    stepper->depth--;
    stepper->quad = call->quad;
    stepper->line = call->quad->pos.line;
    stepper->line_seen_at = call;
}

/* The main program's frame outlasts its return, so its variables stay in view at the end. */
static void run_instruction(Stepper *stepper)
{
    Machine *machine = &stepper->machine;
    const Instruction *at = machine->at;
    machine_step(machine);
    if (at->code == DO_CALL)
        note_call(stepper, at);
    else if (at->code == DO_RETURN && stepper->depth > 1)
        note_return(stepper, machine->at - 1);
    else if (at->code == DO_RETURN)
        machine_step(machine);
    else if (at->code == DO_BEGIN_SLOT || (at->code == DO_MEMORY && at->quad->op == OP_NEW))
        note_birth(stepper, at);
    else if (at->code == DO_MEMORY && at->quad->op == OP_DISPOSE)
        note_dispose(stepper, at);
}

static bool arrives_at_line(Stepper *stepper, const Mark *mark)
{
    if (!mark->line)
        return false;
    const Instruction *at = stepper->machine.at;
    bool arrives = mark->line != stepper->line || at <= stepper->line_seen_at;
    stepper->line = mark->line;
    stepper->line_seen_at = at;
    return arrives;
}

static bool ends_motion(const Stepper *stepper, const Mark *mark, bool arrives)
{
    bool has_returned = stepper->depth < stepper->first_depth;
    if (stepper->grain == BY_LINE && !arrives && !(has_returned && mark->line))
        return false;
    switch (stepper->motion) {
    case MOTION_INTO:
        return true;
    case MOTION_OVER:
        return stepper->depth <= stepper->first_depth;
    case MOTION_OUT:
        return has_returned;
    default:
        return false;
    }
}

void stepper_begin(Stepper *stepper, Motion motion, Grain grain)
{
    stepper->motion = motion;
    stepper->grain = grain;
    stepper->first_depth = stepper->depth;
}

StopReason stepper_advance(Stepper *stepper, int64_t fuel)
{
    Machine *machine = &stepper->machine;
    machine->fuel = fuel;
    while (machine->at) {
        run_instruction(stepper);
        if (!machine->at)
            break;
        const Function *function = stepper->quad->block->function;
        const Instruction *first = routine_of(stepper, function)->code.items;
        const Mark *mark = &stepper->marks[function->id][machine->at - first];
        if (!mark->quad)
            continue;
        stepper->quad = mark->quad;
        bool arrives = arrives_at_line(stepper, mark);
        if (mark->breaks_at_quad || (mark->breaks_at_line && arrives))
            return STOP_BREAKPOINT;
        if (ends_motion(stepper, mark, arrives))
            return STOP_STEP;
        if (machine->fuel <= 0)
            return STOP_PAUSED;
    }
    return STOP_FINISHED;
}

void stepper_start(Stepper *stepper, const Program *program, void (*after_failure)(void *stepper))
{
    *stepper = (Stepper){.program = program};
    machine_start(&stepper->machine, program, FOR_STEPPING, after_failure);
    cover_regions(stepper);
    stepper->marks = NEW_ARRAY(&stepper->machine.arena, Mark *, program->function_count);
    Arena scratch = {0};
    for (int i = 0; i < program->functions.count; i++) {
        mark_function(stepper, program->functions.items[i], &scratch);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    stepper_begin(stepper, MOTION_INTO, BY_LINE);
    stepper_advance(stepper, FUEL_TO_START);
}

/* ---- The stack ---- */

Activation activation_below(const Stepper *stepper, Activation activation)
{
    if (activation.frame == stepper->machine.stack)
        return (Activation){0};
    return (Activation){frame_below(activation.frame), call_of_frame(activation.frame)->quad};
}

Activation activation_at(const Stepper *stepper, int number)
{
    Activation activation = {stepper->machine.frame, stepper->quad};
    for (int i = 0; i < number && activation.quad; i++)
        activation = activation_below(stepper, activation);
    return activation;
}
