/* Arrays of pointers whose targets all have one length, as the rows of a matrix do.
 *
 *     while i < n do begin new [m] t^[i]; ... end;
 *     ... check j < the length of t^[i]^             =>   ... check j < m
 *
 * If every store of a length into an object stores m, then each pointer there is nil or has that
 * length. For that, m must have the same value at all those stores and at the load, which holds in
 * two cases:
 *
 * - m is *fixed*: a constant, or a variable that the main program sets outside any cycle;
 * - m is set before the `new` that makes the table, and the stores and the load all reach the table
 *   through the result of that `new`. */
#include "opt/analysis/alias.h"
#include "opt/analysis/facts.h"
#include "opt/calls/ipa_prop.h"

/* How many quadruples of a block are searched. */
enum {
    MAX_DISTANCE = 64
};

/* The regions into which one length is stored. */
typedef struct {
    Offset length;
    const Value *table; /* NULL if the length is fixed */
    Regions regions;
} LengthGroup;

typedef struct {
    PassContext *context;
    const CallGraph *graph;
    const Map *stores_of_globals;
    bool *may_repeat;        /* by block id, in the main program */
    VEC(LengthGroup) groups; /* each adds a region to `known` */
    Regions known;           /* those of all the groups */
    Regions mixed;           /* those that may get two different lengths */
} LengthFacts;

/* The analyses of one function, each found when first needed. */
typedef struct {
    LengthFacts *lengths;
    Function *function;
    Arena *arena;
    const Aliases *aliases;
    const Dominators *dominators;
    const Facts *facts;
    Map params; /* from a fixed value to the parameter that brings it, or else to itself */
} FunctionAnalyses;

static Location place_of(FunctionAnalyses *analyses, const Quad *access)
{
    if (!analyses->aliases)
        analyses->aliases =
            aliases_find(analyses->lengths->context->modref, analyses->function, analyses->arena);
    return location_of(analyses->aliases, access);
}

static const Dominators *dominators_of(FunctionAnalyses *analyses)
{
    if (!analyses->dominators)
        analyses->dominators = dominators_find(analyses->function, analyses->arena);
    return analyses->dominators;
}

/* For a variable of the function. */
static bool is_set_before(FunctionAnalyses *analyses, const Value *value, const Quad *quad)
{
    const Quad *def = value->def;
    if (!def || def->block != quad->block)
        return !def || dominates(dominators_of(analyses), def->block, quad->block);
    return precedes(def, quad, MAX_DISTANCE);
}

/* ---- The stores ---- */

/* The blocks that may lie on a cycle. In reverse postorder, such a cycle has an edge from the block
 * or a later one to the block or an earlier one. */
static bool *find_repeating_blocks(const LoopForest *forest, Arena *arena)
{
    bool *may_repeat = NEW_ARRAY(arena, bool, forest->known_blocks);
    int latest_source = -1;
    for (int place = 0; place < forest->order.count; place++) {
        const Block *block = forest->order.items[place];
        for (int i = 0; i < block->preds.count; i++)
            latest_source = MAX(latest_source, forest->place[predecessor(block, i)->id]);
        may_repeat[block->id] = latest_source >= place;
    }
    return may_repeat;
}

static bool is_fixed(const LengthFacts *lengths, const Value *value)
{
    const Block *block = value->def ? value->def->block : NULL;
    return is_constant(value) || (block && block->function == lengths->context->program->main &&
                                  !lengths->may_repeat[block->id]);
}

static void note_length(LengthFacts *lengths, const LengthGroup *fresh)
{
    LengthGroup *own = NULL;
    for (int i = 0; i < lengths->groups.count; i++) {
        LengthGroup *group = &lengths->groups.items[i];
        if (group->length.base == fresh->length.base &&
            group->length.amount == fresh->length.amount && group->table == fresh->table)
            own = group;
        else if (regions_meet(&group->regions, &fresh->regions))
            regions_add(&lengths->mixed, &fresh->regions);
    }
    bool is_new = regions_add(&lengths->known, &fresh->regions);
    if (own)
        regions_add(&own->regions, &fresh->regions);
    else if (is_new)
        VEC_PUSH(lengths->context->arena, &lengths->groups, *fresh);
}

/* An exchange of two rows of one table brings no new length. */
static bool comes_from(FunctionAnalyses *analyses, const Value *length, const Location *place)
{
    const Quad *load = defined_by(length, OP_LOAD);
    if (!load || load->type != TYPE_LENGTH)
        return false;
    Location source = place_of(analyses, load);
    return source.address.base == place->address.base && source.field == place->field;
}

/* Returns false if nothing can be said of the length. `dispose` leaves nil, whose length is 0. */
static bool note_store(FunctionAnalyses *analyses, Value *length, const Location *place)
{
    if (is_integer(length, 0) || comes_from(analyses, length, place))
        return true;
    LengthGroup fresh = {offset_of(length), .regions = place->target.regions};
    if (!is_fixed(analyses->lengths, fresh.length.base)) {
        const Quad *allocation = defined_by(place->address.base, OP_NEW);
        if (!allocation || !is_set_before(analyses, fresh.length.base, allocation))
            return false;
        fresh.table = place->address.base;
    }
    note_length(analyses->lengths, &fresh);
    return true;
}

static void note_write(FunctionAnalyses *analyses, const Quad *quad)
{
    if ((quad->op != OP_STORE && quad->op != OP_MOVE) ||
        !(type_set(quad->type) & type_set(TYPE_LENGTH)))
        return;
    Location place = place_of(analyses, quad);
    if (quad->op == OP_MOVE || !note_store(analyses, operand(quad, 1), &place))
        regions_add(&analyses->lengths->mixed, &place.target.regions);
}

/* ---- A fixed value in a subprogram ---- */

static bool every_call_passes(const FunctionAnalyses *analyses, int index, const Value *value)
{
    QuadVec calls = call_node(analyses->lengths->graph, analyses->function)->call_sites;
    for (int i = 0; i < calls.count; i++) {
        const Value *passed = operand(calls.items[i], index);
        if (passed != value && passed != analyses->function->params.items[index].value)
            return false;
    }
    return true;
}

static Value *param_holding(FunctionAnalyses *analyses, Value *value)
{
    Value *param = map_get(&analyses->params, pointer_key(value));
    for (int i = 0; !param && i < analyses->function->params.count; i++)
        if (every_call_passes(analyses, i, value))
            param = analyses->function->params.items[i].value;
    map_put(analyses->arena, &analyses->params, pointer_key(value), param ? param : value);
    return param == value ? NULL : param;
}

/* The address of a global that gets the value before any subprogram runs again, or NULL. */
static Value *global_holding(const LengthFacts *lengths, const Value *value)
{
    const Quad *store = map_get(lengths->stores_of_globals, pointer_key(value));
    const Quad *quad = value->def->next;
    for (int i = 0; quad && !is_program_call(quad) && i < MAX_DISTANCE; i++, quad = quad->next)
        if (quad == store)
            return operand(store, 0)->kind == VALUE_ADDRESS ? operand(store, 0) : NULL;
    return NULL;
}

/* What stands for the value at `load`: itself, a parameter, or a global's address. Or NULL. */
static Value *equivalent_at(FunctionAnalyses *analyses, Value *value, const Quad *load)
{
    if (is_constant(value))
        return value;
    if (!value->def || value->def->block->function == analyses->function)
        return is_set_before(analyses, value, load) ? value : NULL;
    Value *param = param_holding(analyses, value);
    return param ? param : global_holding(analyses->lengths, value);
}

/* ---- The loads ---- */

static const Offset *common_length(const LengthFacts *lengths, const Location *place)
{
    const LengthGroup *only = NULL;
    for (int i = 0; i < lengths->groups.count; i++) {
        if (!regions_meet(&lengths->groups.items[i].regions, &place->target.regions))
            continue;
        if (only)
            return NULL;
        only = &lengths->groups.items[i];
    }
    bool applies = only && (!only->table || only->table == place->address.base) &&
                   !regions_meet(&lengths->mixed, &place->target.regions);
    return applies ? &only->length : NULL;
}

/* The pointer that was loaded together with the length at `place`, or NULL. */
static Value *pointer_beside(FunctionAnalyses *analyses, const Quad *load, const Location *place)
{
    const Quad *quad = load->prev;
    for (int i = 0; quad && !quad_has_effect(quad) && i < MAX_DISTANCE; i++, quad = quad->prev) {
        if (quad->op != OP_LOAD || quad->type != TYPE_POINTER)
            continue;
        Location pointer = place_of(analyses, quad);
        int64_t distance;
        if (location_distance(&pointer, place, &distance) && distance == type_size(TYPE_POINTER))
            return quad->result;
    }
    return NULL;
}

static bool is_not_nil_at(FunctionAnalyses *analyses, const Value *pointer, const Quad *quad)
{
    if (!analyses->facts)
        analyses->facts =
            facts_find(analyses->function, dominators_of(analyses), TYPE_POINTER, analyses->arena);
    Value *nil = constant_zero(analyses->function->program, TYPE_POINTER);
    return facts_say_unequal(analyses->facts, pointer, nil, point_before(analyses->facts, quad));
}

static void improve_load(FunctionAnalyses *analyses, const Quad *load)
{
    if (load->op != OP_LOAD || load->type != TYPE_LENGTH)
        return;
    Location place = place_of(analyses, load);
    const Offset *length = common_length(analyses->lengths, &place);
    const Value *pointer = length ? pointer_beside(analyses, load, &place) : NULL;
    Value *source = pointer ? equivalent_at(analyses, length->base, load) : NULL;
    for (Use *use = source ? load->result->uses : NULL, *next; use; use = next) {
        next = use->next;
        if (use->quad->op == OP_PHI || !is_not_nil_at(analyses, pointer, use->quad) ||
            !may_change(analyses->lengths->context, use->quad,
                        "every array that this pointer can lead to has the same length"))
            continue;
        Builder builder = builder_before(use->quad);
        Value *base =
            source->kind == VALUE_ADDRESS ? emit_load(&builder, TYPE_INTEGER, source) : source;
        use_set(use, emit_moved(&builder, base, length->amount));
    }
}

static void visit_program(LengthFacts *lengths, void (*act)(FunctionAnalyses *, const Quad *))
{
    FunctionVec functions = lengths->context->program->functions;
    Arena scratch = {0};
    for (int i = 0; i < functions.count; i++) {
        FunctionAnalyses analyses = {lengths, functions.items[i], .arena = &scratch};
        lengths->context->function = analyses.function;
        for (const Block *block = analyses.function->entry; block; block = block->next)
            for (const Quad *quad = block->first; quad; quad = quad->next)
                act(&analyses, quad);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

void propagate_common_lengths(PassContext *context, const CallGraph *graph,
                              const Map *stores_of_globals)
{
    LengthFacts lengths = {context, graph, .stores_of_globals = stores_of_globals};
    lengths.may_repeat =
        find_repeating_blocks(loops_find(context->program->main, context->arena), context->arena);
    visit_program(&lengths, note_write);
    if (lengths.groups.count > 0)
        visit_program(&lengths, improve_load);
}
