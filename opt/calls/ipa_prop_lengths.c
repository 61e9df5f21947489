/* Arrays of pointers whose targets all have one length, as the rows of a matrix do.
 *
 *     while i < n do begin new [m] t^[i]; ... end;
 *     ... check j < the length of t^[i]^             =>   ... check j < m
 *
 * If every store of a length into an object stores m, then each pointer there is nil or has that
 * length. The bound must mean the same at every store and load. It is *fixed*: a constant, or a
 * value that the main program sets at most once. Or it is older than the `new` that made the table,
 * and every store and the load name that table directly. */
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
} Holders;

typedef struct {
    PassContext *context;
    const CallGraph *graph;
    const Map *stores_of_globals;
    bool *may_repeat;     /* by block id, in the main program */
    VEC(Holders) holders; /* each adds a region to `known` */
    Regions known, mixed;
} Survey;

/* The analyses of one function, each found when first needed. */
typedef struct {
    Survey *survey;
    Function *function;
    Arena *arena;
    const Aliases *aliases;
    const Dominators *dominators;
    const Facts *facts;
    Map params; /* from a fixed value to the parameter that brings it, or else to itself */
} Visit;

static Location place_of(Visit *visit, const Quad *access)
{
    if (!visit->aliases)
        visit->aliases =
            aliases_find(visit->survey->context->modref, visit->function, visit->arena);
    return location_of(visit->aliases, access);
}

static const Dominators *dominators_of(Visit *visit)
{
    if (!visit->dominators)
        visit->dominators = dominators_find(visit->function, visit->arena);
    return visit->dominators;
}

/* For a variable of the function. */
static bool is_set_before(Visit *visit, const Value *value, const Quad *quad)
{
    const Quad *def = value->def;
    if (!def || def->block != quad->block)
        return !def || dominates(dominators_of(visit), def->block, quad->block);
    return precedes(def, quad, MAX_DISTANCE);
}

/* ---- The stores ---- */

/* Any cycle through a block has an edge that leads back over it. */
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

static bool is_fixed(const Survey *survey, const Value *value)
{
    const Block *block = value->def ? value->def->block : NULL;
    return is_constant(value) || (block && block->function == survey->context->program->main &&
                                  !survey->may_repeat[block->id]);
}

static void note_length(Survey *survey, const Holders *fresh)
{
    Holders *own = NULL;
    for (int i = 0; i < survey->holders.count; i++) {
        Holders *holders = &survey->holders.items[i];
        if (holders->length.base == fresh->length.base &&
            holders->length.amount == fresh->length.amount && holders->table == fresh->table)
            own = holders;
        else if (regions_meet(&holders->regions, &fresh->regions))
            regions_add(&survey->mixed, &fresh->regions);
    }
    bool is_new = regions_add(&survey->known, &fresh->regions);
    if (own)
        regions_add(&own->regions, &fresh->regions);
    else if (is_new)
        VEC_PUSH(survey->context->arena, &survey->holders, *fresh);
}

/* An exchange of two rows of one table brings no new length. */
static bool comes_from(Visit *visit, const Value *length, const Location *place)
{
    const Quad *load = defined_by(length, OP_LOAD);
    if (!load || load->type != TYPE_LENGTH)
        return false;
    Location source = place_of(visit, load);
    return source.base == place->base && source.field == place->field;
}

/* Returns false if nothing can be said of the length. `dispose` leaves nil, whose length is 0. */
static bool note_store(Visit *visit, Value *length, const Location *place)
{
    if (is_integer(length, 0) || comes_from(visit, length, place))
        return true;
    Holders fresh = {offset_of(length), .regions = place->target.regions};
    if (!is_fixed(visit->survey, fresh.length.base)) {
        const Quad *allocation = defined_by(place->base, OP_NEW);
        if (!allocation || !is_set_before(visit, fresh.length.base, allocation))
            return false;
        fresh.table = place->base;
    }
    note_length(visit->survey, &fresh);
    return true;
}

static void note_write(Visit *visit, const Quad *quad)
{
    if ((quad->op != OP_STORE && quad->op != OP_MOVE) ||
        !(type_set(quad->type) & type_set(TYPE_LENGTH)))
        return;
    Location place = place_of(visit, quad);
    if (quad->op == OP_MOVE || !note_store(visit, operand(quad, 1), &place))
        regions_add(&visit->survey->mixed, &place.target.regions);
}

/* ---- A fixed value in a subprogram ---- */

static bool every_call_passes(const Visit *visit, int index, const Value *value)
{
    QuadVec calls = call_node(visit->survey->graph, visit->function)->call_sites;
    for (int i = 0; i < calls.count; i++) {
        const Value *passed = operand(calls.items[i], index);
        if (passed != value && passed != visit->function->params.items[index].value)
            return false;
    }
    return true;
}

static Value *param_holding(Visit *visit, Value *value)
{
    Value *param = map_get(&visit->params, pointer_key(value));
    for (int i = 0; !param && i < visit->function->params.count; i++)
        if (every_call_passes(visit, i, value))
            param = visit->function->params.items[i].value;
    map_put(visit->arena, &visit->params, pointer_key(value), param ? param : value);
    return param == value ? NULL : param;
}

/* The address of a global that gets the value before any subprogram runs again, or NULL. */
static Value *global_holding(const Survey *survey, const Value *value)
{
    const Quad *store = map_get(survey->stores_of_globals, pointer_key(value));
    const Quad *quad = value->def->next;
    for (int i = 0; quad && !is_program_call(quad) && i < MAX_DISTANCE; i++, quad = quad->next)
        if (quad == store && store->type == TYPE_INTEGER)
            return operand(store, 0)->kind == VALUE_ADDRESS ? operand(store, 0) : NULL;
    return NULL;
}

/* What stands for the value at `load`: itself, a parameter, or a global's address. Or NULL. */
static Value *stand_in(Visit *visit, Value *value, const Quad *load)
{
    if (is_constant(value))
        return value;
    if (!value->def || value->def->block->function == visit->function)
        return is_set_before(visit, value, load) ? value : NULL;
    Value *param = param_holding(visit, value);
    return param ? param : global_holding(visit->survey, value);
}

/* ---- The loads ---- */

static const Offset *common_length(const Survey *survey, const Location *place)
{
    const Holders *only = NULL;
    for (int i = 0; i < survey->holders.count; i++) {
        if (!regions_meet(&survey->holders.items[i].regions, &place->target.regions))
            continue;
        if (only)
            return NULL;
        only = &survey->holders.items[i];
    }
    bool applies = only && (!only->table || only->table == place->base) &&
                   !regions_meet(&survey->mixed, &place->target.regions);
    return applies ? &only->length : NULL;
}

/* The pointer that was loaded together with the length at `place`, or NULL. */
static Value *pointer_beside(Visit *visit, const Quad *load, const Location *place)
{
    const Quad *quad = load->prev;
    for (int i = 0; quad && !quad_has_effect(quad) && i < MAX_DISTANCE; i++, quad = quad->prev) {
        if (quad->op != OP_LOAD || quad->type != TYPE_POINTER)
            continue;
        Location pointer = place_of(visit, quad);
        int64_t distance;
        if (location_distance(&pointer, place, &distance) && distance == type_size(TYPE_POINTER))
            return quad->result;
    }
    return NULL;
}

static bool is_not_nil_at(Visit *visit, const Value *pointer, const Quad *quad)
{
    if (!visit->facts)
        visit->facts =
            facts_find(visit->function, dominators_of(visit), TYPE_POINTER, visit->arena);
    Value *nil = constant_zero(visit->function->program, TYPE_POINTER);
    return facts_say_unequal(visit->facts, pointer, nil, point_before(visit->facts, quad));
}

static void improve_load(Visit *visit, const Quad *load)
{
    if (load->op != OP_LOAD || load->type != TYPE_LENGTH)
        return;
    Location place = place_of(visit, load);
    const Offset *length = common_length(visit->survey, &place);
    const Value *pointer = length ? pointer_beside(visit, load, &place) : NULL;
    Value *source = pointer ? stand_in(visit, length->base, load) : NULL;
    for (Use *use = source ? load->result->uses : NULL, *next; use; use = next) {
        next = use->next;
        if (use->quad->op == OP_PHI || !is_not_nil_at(visit, pointer, use->quad) ||
            !may_change(visit->survey->context, use->quad,
                        "every array that this pointer can lead to has the same length"))
            continue;
        Builder builder = builder_before(use->quad);
        Value *base =
            source->kind == VALUE_ADDRESS ? emit_load(&builder, TYPE_INTEGER, source) : source;
        use_set(use, emit_moved(&builder, base, length->amount));
    }
}

static void visit_program(Survey *survey, void (*act)(Visit *, const Quad *))
{
    FunctionVec functions = survey->context->program->functions;
    Arena scratch = {0};
    for (int i = 0; i < functions.count; i++) {
        Visit visit = {survey, functions.items[i], .arena = &scratch};
        survey->context->function = visit.function;
        for (const Block *block = visit.function->entry; block; block = block->next)
            for (const Quad *quad = block->first; quad; quad = quad->next)
                act(&visit, quad);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

void propagate_common_lengths(PassContext *context, const CallGraph *graph,
                              const Map *stores_of_globals)
{
    Survey survey = {context, graph, .stores_of_globals = stores_of_globals};
    survey.may_repeat =
        find_repeating_blocks(loops_find(context->program->main, context->arena), context->arena);
    visit_program(&survey, note_write);
    if (survey.holders.count > 0)
        visit_program(&survey, improve_load);
}
