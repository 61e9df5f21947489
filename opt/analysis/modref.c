/* Mod-ref analysis: a summary for each function, made from its quadruples and from the summaries
 * of its callees.
 *
 * An access through a parameter is noted as just that, and resolved at each call, so `sort(a)`
 * does not seem to write b because `sort(b)` stands elsewhere. */
#include "opt/analysis/modref.h"

#include "ir/cfg.h"
#include "ir/library.h"

#include <string.h>

enum {
    MAX_TRACKED_PARAMS = 64
};

typedef struct {
    Footprint footprint; /* its types count for the parameters too */
    uint64_t params;     /* those through which it accesses, a bit each */
} Effect;

typedef struct {
    Effect effects[ACCESS_KINDS];
    Regions disposed, dead_on_entry;
    bool uses_runtime; /* for input, output or the heap */
} Summary;

typedef struct {
    bool is_accessed[ACCESS_KINDS]; /* through a pointer that plainly comes from its address */
    bool is_named_outside_main;
} ObjectUse;

struct ModRef {
    const PointsTo *points_to;
    Summary **summaries; /* by function id; a recursive component shares one */
    int object_count;
    ObjectUse *objects; /* by object id */
    /* What the whole program accesses: in any way, and through other pointers than those above. */
    Regions accessed[ACCESS_KINDS], accessed_indirectly[ACCESS_KINDS];
};

/* The making of one function's summary. */
typedef struct {
    ModRef *modref;
    const Function *function;
    const Pointers *pointers;
    Summary *summary;
    bool is_recursive;
} Scan;

Value *accessed_address(const Quad *quad, AccessKind kind)
{
    if (quad->op == OP_CALL || !op_is(quad->op, kind == ACCESS_READ ? OP_READS : OP_WRITES))
        return NULL;
    return arg(quad, quad->op == OP_MOVE && kind == ACCESS_READ ? 1 : 0);
}

static unsigned accessed_types(const Quad *access)
{
    return type_set(access->op == OP_DISPOSE ? TYPE_NONE : access->type);
}

static Effect effect_of(const ModRef *modref, const Function *callee, AccessKind kind)
{
    const LibraryRoutine *routine = callee->library;
    if (!routine)
        return modref->summaries[callee->id]->effects[kind];
    if (routine->is_unknown)
        return (Effect){.footprint = {all_regions(), type_set(TYPE_NONE)}};
    if (!(kind == ACCESS_READ ? routine->reads_chars : routine->writes_chars))
        return (Effect){0};
    Effect effect = {.footprint.types = type_set(TYPE_CHAR)};
    if (routine->is_on_bytes)
        effect.footprint.types |=
            type_set(TYPE_BOOLEAN) | type_set(TYPE_INTEGER) | type_set(TYPE_REAL);
    for (int i = 0; routine->params[i]; i++)
        effect.params |= (uint64_t)(routine->params[i] == 'p') << i;
    return effect;
}

/* The operand of the call that the lowest bit of `params` stands for. */
static Value *lowest_argument(const Quad *call, uint64_t params)
{
    return arg(call, __builtin_ctzll(params));
}

/* The bit of the parameter that the target is reached through, or 0. A field is better known by
 * its own region than by the link to its record. */
static uint64_t param_bit(const Scan *scan, const Target *target)
{
    if (scan->is_recursive || !target->origin)
        return 0;
    for (int i = 0; i < MIN(scan->function->params.count, MAX_TRACKED_PARAMS); i++)
        if (scan->function->params.items[i].value == target->origin) {
            Regions passed = pointer_target(scan->pointers, target->origin).regions;
            return regions_add(&passed, &target->regions) ? 0 : UINT64_C(1) << i;
        }
    return 0;
}

static void add_to_summary(const Scan *scan, Value *address, unsigned types, AccessKind kind)
{
    Target target = access_target(scan->pointers, address);
    if (target_is_local(&target))
        return;
    Effect *effect = &scan->summary->effects[kind];
    uint64_t bit = param_bit(scan, &target);
    effect->footprint.types |= types;
    effect->params |= bit;
    if (!bit)
        regions_add(&effect->footprint.regions, &target.regions);
}

static void add_to_program(const Scan *scan, Value *address, AccessKind kind)
{
    ModRef *modref = scan->modref;
    Regions pointed_to = pointer_target(scan->pointers, address).regions;
    if (regions_are_empty(&pointed_to))
        return;
    Target target = access_target(scan->pointers, address);
    const Object *object = target_object(&target);
    regions_add(&modref->accessed[kind], &target.regions);
    if (object)
        modref->objects[object->id].is_accessed[kind] = true;
    else
        regions_add(&modref->accessed_indirectly[kind], &target.regions);
}

static void scan_call(const Scan *scan, const Quad *call, AccessKind kind)
{
    Effect effect = effect_of(scan->modref, call->callee, kind);
    Footprint *own = &scan->summary->effects[kind].footprint;
    regions_add(&own->regions, &effect.footprint.regions);
    own->types |= effect.footprint.types;
    if (call->callee->library) {
        regions_add(&scan->modref->accessed[kind], &effect.footprint.regions);
        regions_add(&scan->modref->accessed_indirectly[kind], &effect.footprint.regions);
    }
    for (uint64_t params = effect.params; params; params &= params - 1) {
        add_to_summary(scan, lowest_argument(call, params), effect.footprint.types, kind);
        if (call->callee->library)
            add_to_program(scan, lowest_argument(call, params), kind);
    }
}

static void add_disposed(const ModRef *modref, const Pointers *pointers, const Quad *quad,
                         Regions *disposed)
{
    if (quad->op == OP_DISPOSE) {
        Regions own = pointer_target(pointers, arg(quad, 0)).regions;
        regions_add(disposed, &own);
    } else if (is_program_call(quad)) {
        regions_add(disposed, disposed_by(modref, quad->callee));
    }
}

static void scan_effects(const Scan *scan, const Quad *quad)
{
    for (AccessKind kind = 0; kind < ACCESS_KINDS; kind++) {
        Value *address = accessed_address(quad, kind);
        if (address) {
            add_to_summary(scan, address, accessed_types(quad), kind);
            add_to_program(scan, address, kind);
        } else if (quad->op == OP_CALL) {
            scan_call(scan, quad, kind);
        }
    }
    Summary *summary = scan->summary;
    add_disposed(scan->modref, scan->pointers, quad, &summary->disposed);
    if (is_program_call(quad)) {
        const Summary *callee = scan->modref->summaries[quad->callee->id];
        summary->uses_runtime |= callee->uses_runtime;
    } else {
        summary->uses_runtime |= quad->op == OP_DISPOSE || op_is(quad->op, OP_CALLS | OP_ALLOCATES);
    }
}

static void scan_quad(const Scan *scan, const Quad *quad)
{
    if (op_is(quad->op, OP_READS | OP_WRITES | OP_CALLS | OP_ALLOCATES))
        scan_effects(scan, quad);
    if (scan->function == scan->function->program->main)
        return;
    for (int i = 0; i < quad->arg_count; i++)
        if (arg(quad, i)->kind == VALUE_ADDRESS)
            scan->modref->objects[arg(quad, i)->object->id].is_named_outside_main = true;
}

static void summarize(ModRef *modref, const CallGraph *graph, const Function *function,
                      const Pointers *pointers)
{
    Scan scan = {
        .modref = modref,
        .function = function,
        .pointers = pointers,
        .summary = modref->summaries[function->id],
        .is_recursive = call_node(graph, function)->is_recursive,
    };
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            scan_quad(&scan, quad);
}

/* Tells each callee what the function may have disposed of before its calls. This is a forward
 * data-flow problem: the dead regions at the start of a block are those at the end of any
 * predecessor. */
static void pass_on_dead(const ModRef *modref, const Function *function, const Pointers *pointers,
                         Arena *scratch)
{
    Regions *at_start = NEW_ARRAY(scratch, Regions, function->block_count);
    BlockVec pending = reverse_postorder(function, scratch);
    for (int i = 0; i < pending.count; i++) {
        const Block *block = pending.items[i];
        Regions dead = at_start[block->id];
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            if (is_program_call(quad))
                regions_add(&modref->summaries[quad->callee->id]->dead_on_entry, &dead);
            add_disposed(modref, pointers, quad, &dead);
        }
        for (int j = 0; j < block->succs.count; j++)
            if (regions_add(&at_start[successor(block, j)->id], &dead))
                VEC_PUSH(scratch, &pending, successor(block, j));
    }
}

/* Callers come first. A recursion may call itself after anything that it disposes of. */
static void find_dead(const ModRef *modref, const Program *program, const CallGraph *graph,
                      Pointers *const *pointers, Arena *scratch)
{
    Regions dangling = escaping_slots(modref->points_to, program);
    for (int i = graph->callees_first.count - 1; i >= 0; i--) {
        const Function *function = graph->callees_first.items[i];
        const CallNode *node = call_node(graph, function);
        if (!node->is_reachable)
            continue;
        Summary *summary = modref->summaries[function->id];
        regions_add(&summary->dead_on_entry, &dangling);
        if (node->is_recursive)
            regions_add(&summary->dead_on_entry, &summary->disposed);
        if (!regions_are_empty(&summary->disposed))
            pass_on_dead(modref, function, pointers[function->id], scratch);
        for (int j = 0; j < node->calls.count; j++)
            regions_add(&modref->summaries[node->calls.items[j]->callee->id]->dead_on_entry,
                        &summary->dead_on_entry);
        arena_reset(scratch);
    }
}

ModRef *modref_compute(Program *program, Arena *arena)
{
    const CallGraph *graph = call_graph_find(program, arena);
    FunctionVec order = graph->callees_first;
    ModRef *modref = NEW(arena, ModRef);
    Arena scratch = {0};
    Pointers **pointers = NEW_ARRAY(&scratch, Pointers *, program->function_count);
    modref->points_to = points_to_find(program, graph, pointers, arena, &scratch);
    modref->object_count = program->object_count;
    modref->objects = NEW_ARRAY(arena, ObjectUse, program->object_count);
    modref->summaries = NEW_ARRAY(arena, Summary *, program->function_count);
    Summary *by_component = NEW_ARRAY(arena, Summary, order.count);
    for (int i = 0; i < order.count; i++)
        modref->summaries[order.items[i]->id] =
            &by_component[call_node(graph, order.items[i])->component];

    for (int i = 0; i < order.count; i++)
        summarize(modref, graph, order.items[i], pointers[order.items[i]->id]);
    find_dead(modref, program, graph, pointers, arena_child(&scratch));
    arena_free(&scratch);
    return modref;
}

const PointsTo *modref_points_to(const ModRef *modref)
{
    return modref->points_to;
}

Footprint quad_footprint(const ModRef *modref, const Pointers *pointers, const Quad *quad,
                         AccessKind kind)
{
    Value *address = accessed_address(quad, kind);
    if (address)
        return (Footprint){access_target(pointers, address).regions, accessed_types(quad)};
    if (quad->op != OP_CALL)
        return (Footprint){0};
    Effect effect = effect_of(modref, quad->callee, kind);
    for (uint64_t params = effect.params; params; params &= params - 1) {
        Target target = access_target(pointers, lowest_argument(quad, params));
        regions_add(&effect.footprint.regions, &target.regions);
    }
    return effect.footprint;
}

bool function_only_computes(const ModRef *modref, const Function *function)
{
    const Summary *summary = modref->summaries[function->id];
    return !summary->uses_runtime && !summary->effects[ACCESS_WRITE].footprint.types;
}

bool function_is_constant(const ModRef *modref, const Function *function)
{
    return function_only_computes(modref, function) &&
           !modref->summaries[function->id]->effects[ACCESS_READ].footprint.types;
}

const Regions *disposed_by(const ModRef *modref, const Function *function)
{
    return &modref->summaries[function->id]->disposed;
}

const Regions *dead_on_entry(const ModRef *modref, const Function *function)
{
    return &modref->summaries[function->id]->dead_on_entry;
}

bool is_ever_accessed(const ModRef *modref, const Target *target, AccessKind kind)
{
    const Object *object = target_object(target);
    if (object && object->id >= modref->object_count)
        return true;
    if (object && !modref->objects[object->id].is_accessed[kind])
        return regions_meet(&target->regions, &modref->accessed_indirectly[kind]);
    return regions_meet(&target->regions, &modref->accessed[kind]);
}

bool is_private_to_main(const ModRef *modref, const Object *global)
{
    return global->id < modref->object_count && !modref->objects[global->id].is_named_outside_main;
}
