/* Andersen's analysis: sets of regions flow along copies, through memory, into parameters and out
 * of results, until nothing grows. Ordinary programs settle in a few sweeps. One that does not is
 * given the safe answer, "anywhere", so the time stays linear. */
#include "opt/analysis/points_to.h"

#include "ir/cfg.h"

#include <string.h>

enum {
    STRING_REGION = 0,
    MAX_SWEEPS = 24,
    MAX_YOUNG_CHAIN = 32 /* definitions followed from a pointer that is younger than the analysis */
};

struct PointsTo {
    int object_count;
    int *object_region; /* by object id */
    int regions_given;
    /* From a `new` to its region; and from a position to the regions of the `new`s there, for
     * their copies to come. */
    Map by_quad, by_position;
    Regions records, fields;
    Regions contents[REGION_COUNT]; /* what the pointers that lie in a region point to */
    Regions holders;                /* the regions whose contents are not empty */
    Regions field_contents;         /* those of all the fields together */
    Regions **params, *results;     /* by function id */
    bool gave_up;
};

struct Pointers {
    const PointsTo *points_to;
    const Function *function;
    int known_values;
    Target **targets; /* by value id; NULL until the pointer's definition has been looked at */
    QuadVec sources;  /* the quadruples that give a pointer, in reverse postorder */
    QuadVec sinks;    /* those that may hand one on to memory or to another function */
    bool has_phis, gave_up;
};

Regions all_regions(void)
{
    Regions all;
    memset(&all, 0xff, sizeof all);
    return all;
}

static Regions one_region(int region)
{
    Regions set = {0};
    set.words[region / 64] = UINT64_C(1) << region % 64;
    return set;
}

/* Removes and returns a member, or gives -1. */
static int take_region(Regions *set)
{
    for (int i = 0; i < REGION_WORDS; i++)
        if (set->words[i]) {
            int bit = __builtin_ctzll(set->words[i]);
            set->words[i] &= set->words[i] - 1;
            return 64 * i + bit;
        }
    return -1;
}

/* Not its address, which compaction changes. */
static uint64_t quad_key(const Quad *quad)
{
    return pair_key(quad->block->function->id, quad->result->id);
}

static uint64_t position_key(const Quad *quad)
{
    return pair_key(quad->pos.line, quad->pos.column);
}

/* ---- The targets of one function's pointers ---- */

static Regions object_regions(const PointsTo *points_to, const Object *object)
{
    bool is_known = object->id < points_to->object_count;
    return is_known ? one_region(points_to->object_region[object->id]) : all_regions();
}

static Regions new_regions(const PointsTo *points_to, const Quad *quad)
{
    const Regions *regions = map_get(&points_to->by_quad, quad_key(quad));
    if (!regions)
        regions = map_get(&points_to->by_position, position_key(quad));
    return regions ? *regions : all_regions();
}

static Regions with_fields(const PointsTo *points_to, Regions regions)
{
    if (regions_meet(&regions, &points_to->records))
        regions_add(&regions, &points_to->fields);
    return regions;
}

static Regions contents_of(const PointsTo *points_to, Regions cells)
{
    if (points_to->gave_up)
        return all_regions();
    Regions found = {0};
    if (regions_meet(&cells, &points_to->records))
        found = points_to->field_contents;
    for (int i = 0; i < REGION_WORDS; i++)
        cells.words[i] &= points_to->holders.words[i];
    for (int region = take_region(&cells); region >= 0; region = take_region(&cells))
        regions_add(&found, &points_to->contents[region]);
    return found;
}

bool may_be_stored(const PointsTo *points_to, const Regions *regions)
{
    Regions stored = contents_of(points_to, all_regions());
    return regions_meet(&stored, regions);
}

Regions escaping_slots(const PointsTo *points_to, const Program *program)
{
    Regions escaping = contents_of(points_to, all_regions()), slots = {0};
    for (int i = 0; i < program->function_count; i++)
        regions_add(&escaping, &points_to->results[i]);
    for (int i = 0; i < program->functions.count; i++) {
        ObjectVec own = program->functions.items[i]->slots;
        for (int j = 0; j < own.count; j++) {
            Regions slot = object_regions(points_to, own.items[j]);
            if (regions_meet(&slot, &escaping))
                regions_add(&slots, &slot);
        }
    }
    return slots;
}

static Target anywhere(void)
{
    return (Target){.regions = all_regions()};
}

static Target result_target(const Pointers *pointers, const Quad *quad, int depth);

static Target target_at_depth(const Pointers *pointers, Value *pointer, int depth)
{
    if (is_constant(pointer))
        return (Target){0};
    if (pointer->kind == VALUE_ADDRESS)
        return (Target){pointer, object_regions(pointers->points_to, pointer->object)};
    if (pointer->id < pointers->known_values && pointers->targets[pointer->id])
        return *pointers->targets[pointer->id];
    if (!pointer->def || !pointer->def->block || depth == MAX_YOUNG_CHAIN)
        return anywhere();
    return result_target(pointers, pointer->def, depth + 1);
}

/* Of a phi or a select. Operands that the sweep has not come to yet are left for the next. */
static Target merged_target(const Pointers *pointers, const Quad *quad)
{
    Target merged = {0};
    bool is_first = true;
    for (int i = 0; i < (quad->op == OP_PHI ? quad->arg_count : 2); i++) {
        Value *operand = arg(quad, i);
        if (operand->def && !pointers->targets[operand->id])
            continue;
        Target target = pointer_target(pointers, operand);
        merged.origin = is_first || merged.origin == target.origin ? target.origin : NULL;
        regions_add(&merged.regions, &target.regions);
        is_first = false;
    }
    return merged;
}

/* `depth` is 0 during a sweep. */
static Target result_target(const Pointers *pointers, const Quad *quad, int depth)
{
    const PointsTo *points_to = pointers->points_to;
    if (quad->op == OP_PHI || quad->op == OP_SELECT)
        return depth > 0 || pointers->gave_up ? anywhere() : merged_target(pointers, quad);
    if (quad->op == OP_NEW)
        return (Target){quad->result, new_regions(points_to, quad)};
    if (quad->op == OP_CALL)
        return points_to->gave_up ? anywhere()
                                  : (Target){.regions = points_to->results[quad->callee->id]};
    Target operand = target_at_depth(pointers, arg(quad, 0), depth);
    if (quad->op == OP_LOAD)
        return (Target){.regions = contents_of(points_to, operand.regions)};
    if (quad->op == OP_FIELD)
        operand.regions = object_regions(points_to, quad->field);
    return operand;
}

Target pointer_target(const Pointers *pointers, Value *pointer)
{
    return target_at_depth(pointers, pointer, 0);
}

Target access_target(const Pointers *pointers, Value *pointer)
{
    Target target = pointer_target(pointers, pointer);
    bool never_runs = regions_are_empty(&target.regions);
    target.regions = never_runs ? all_regions() : with_fields(pointers->points_to, target.regions);
    return target;
}

/* Says whether that is news. */
static bool set_target(Pointers *pointers, const Value *pointer, Target target, Arena *arena)
{
    Target **known = &pointers->targets[pointer->id];
    bool is_news = !*known || memcmp(*known, &target, sizeof target) != 0;
    if (!*known)
        *known = NEW(arena, Target);
    **known = target;
    return is_news;
}

static bool sweep(Pointers *pointers, Arena *arena)
{
    bool changed = false;
    for (int i = 0; i < pointers->sources.count; i++) {
        const Quad *quad = pointers->sources.items[i];
        changed |= set_target(pointers, quad->result, result_target(pointers, quad, 0), arena);
    }
    return changed;
}

static void find_targets(Pointers *pointers, Arena *arena)
{
    const PointsTo *points_to = pointers->points_to;
    const Function *function = pointers->function;
    for (int i = 0; i < function->params.count; i++) {
        Value *param = function->params.items[i].value;
        if (param->type != TYPE_POINTER)
            continue;
        Regions regions = points_to->gave_up ? all_regions() : points_to->params[function->id][i];
        set_target(pointers, param, (Target){param, regions}, arena);
    }
    for (int sweeps = 1; sweep(pointers, arena) && pointers->has_phis; sweeps++)
        pointers->gave_up |= sweeps == MAX_SWEEPS;
}

static bool is_sink(const Quad *quad)
{
    if (quad->op == OP_STORE)
        return quad->type == TYPE_POINTER;
    if (quad->op == OP_RETURN)
        return quad->block->function->result_type == TYPE_POINTER;
    return quad->op == OP_MOVE || quad->op == OP_FIELD || is_program_call(quad);
}

static Pointers *list_pointers(const PointsTo *points_to, const Function *function, Arena *arena)
{
    Pointers *pointers = NEW(arena, Pointers);
    pointers->points_to = points_to;
    pointers->function = function;
    pointers->known_values = function->value_count;
    pointers->targets = NEW_ARRAY(arena, Target *, function->value_count);
    BlockVec order = reverse_postorder(function, arena);
    for (int i = 0; i < order.count; i++)
        for (Quad *quad = order.items[i]->first; quad; quad = quad->next) {
            if (quad->result && quad->result->type == TYPE_POINTER) {
                VEC_PUSH(arena, &pointers->sources, quad);
                pointers->has_phis |= quad->op == OP_PHI;
            }
            if (is_sink(quad))
                VEC_PUSH(arena, &pointers->sinks, quad);
        }
    return pointers;
}

Pointers *pointers_find(const PointsTo *points_to, const Function *function, Arena *arena)
{
    Pointers *pointers = list_pointers(points_to, function, arena);
    find_targets(pointers, arena);
    return pointers;
}

/* ---- The flow through memory and between functions ---- */

static bool add_contents(PointsTo *points_to, Regions cells, Regions stored)
{
    if (regions_are_empty(&stored))
        return false;
    regions_add(&points_to->holders, &cells);
    if (regions_meet(&cells, &points_to->fields))
        regions_add(&points_to->field_contents, &stored);
    bool grew = false;
    for (int region = take_region(&cells); region >= 0; region = take_region(&cells))
        grew |= regions_add(&points_to->contents[region], &stored);
    return grew;
}

static Regions operand_regions(const Pointers *pointers, const Quad *quad, int index)
{
    Value *operand = arg(quad, index);
    return operand->type == TYPE_POINTER ? pointer_target(pointers, operand).regions : (Regions){0};
}

static bool flow_into_params(PointsTo *points_to, const Pointers *pointers, const Quad *call)
{
    bool grew = false;
    for (int i = 0; i < call->arg_count; i++) {
        Regions passed = operand_regions(pointers, call, i);
        grew |= regions_add(&points_to->params[call->callee->id][i], &passed);
    }
    return grew;
}

/* Says whether any set grew. */
static bool flow_out_of(PointsTo *points_to, const Pointers *pointers, const Quad *sink)
{
    if (sink->op == OP_CALL)
        return flow_into_params(points_to, pointers, sink);
    Regions first = operand_regions(pointers, sink, 0);
    if (sink->op == OP_RETURN)
        return regions_add(&points_to->results[pointers->function->id], &first);
    if (sink->op == OP_FIELD)
        return regions_add(&points_to->records, &first);
    Regions second = operand_regions(pointers, sink, 1);
    Regions stored = sink->op == OP_MOVE ? contents_of(points_to, second) : second;
    return add_contents(points_to, with_fields(points_to, first), stored);
}

/* Arguments flow down the call graph and results up, so the sweeps go each way in turn. */
static bool sweep_program(PointsTo *points_to, Pointers **all, int count, bool goes_down,
                          Arena *scratch)
{
    bool grew = false;
    for (int i = 0; i < count; i++) {
        Pointers *pointers = all[goes_down ? count - 1 - i : i];
        find_targets(pointers, scratch);
        for (int j = 0; j < pointers->sinks.count; j++)
            grew |= flow_out_of(points_to, pointers, pointers->sinks.items[j]);
    }
    return grew;
}

/* ---- Giving out regions ---- */

static int next_region(PointsTo *points_to)
{
    return 1 + points_to->regions_given++ % (REGION_COUNT - 1);
}

static void place_objects(PointsTo *points_to, ObjectVec objects)
{
    for (int i = 0; i < objects.count; i++) {
        const Object *object = objects.items[i];
        int region = object->kind == OBJECT_STRING ? STRING_REGION : next_region(points_to);
        points_to->object_region[object->id] = region;
        Regions set = one_region(region);
        if (object->kind == OBJECT_FIELD)
            regions_add(&points_to->fields, &set);
    }
}

static void place_new(PointsTo *points_to, const Quad *quad, Arena *arena)
{
    Regions *own = NEW(arena, Regions);
    *own = one_region(next_region(points_to));
    map_put(arena, &points_to->by_quad, quad_key(quad), own);
    Regions *shared = map_get(&points_to->by_position, position_key(quad));
    if (!shared) {
        shared = NEW(arena, Regions);
        map_put(arena, &points_to->by_position, position_key(quad), shared);
    }
    regions_add(shared, own);
}

static void enter_function(PointsTo *points_to, const Pointers *pointers, Arena *arena)
{
    const Function *function = pointers->function;
    points_to->params[function->id] = NEW_ARRAY(arena, Regions, function->params.count);
    place_objects(points_to, function->slots);
    for (int i = 0; i < pointers->sources.count; i++)
        if (pointers->sources.items[i]->op == OP_NEW)
            place_new(points_to, pointers->sources.items[i], arena);
}

/* Each array of a fragment is an object of its own. Any other address that comes from outside, in
 * a variable, in memory or from a call, may point anywhere. */
static void enter_surroundings(PointsTo *points_to, const Program *program)
{
    const Function *fragment = program->main;
    for (int i = 0; i < fragment->params.count; i++)
        points_to->params[fragment->id][i] = fragment->params.items[i].by_reference
                                                 ? one_region(next_region(points_to))
                                                 : all_regions();
    add_contents(points_to, all_regions(), all_regions());
    for (int i = 0; i < program->function_count; i++)
        points_to->results[i] = all_regions();
}

PointsTo *points_to_find(const Program *program, const CallGraph *graph, Pointers **by_function,
                         Arena *arena, Arena *scratch)
{
    PointsTo *points_to = NEW(arena, PointsTo);
    points_to->object_count = program->object_count;
    points_to->object_region = NEW_ARRAY(arena, int, program->object_count);
    points_to->params = NEW_ARRAY(arena, Regions *, program->function_count);
    points_to->results = NEW_ARRAY(arena, Regions, program->function_count);
    place_objects(points_to, program->globals);
    place_objects(points_to, program->fields);

    int count = graph->callees_first.count;
    Pointers **all = NEW_ARRAY(scratch, Pointers *, count);
    for (int i = 0; i < count; i++) {
        const Function *function = graph->callees_first.items[i];
        all[i] = by_function[function->id] = list_pointers(points_to, function, scratch);
        enter_function(points_to, all[i], arena);
    }
    if (program->fragment)
        enter_surroundings(points_to, program);
    for (int sweeps = 0; sweep_program(points_to, all, count, sweeps % 2 == 0, scratch); sweeps++)
        points_to->gave_up |= sweeps == MAX_SWEEPS;
    return points_to;
}
