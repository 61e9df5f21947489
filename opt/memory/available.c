/* The walk back from an access. Where it crosses a phi, the location is rewritten for that edge,
 * which is how a[i - 1] finds the a[i] of the iteration before. */
#include "opt/memory/available.h"

#include "opt/analysis/match.h"

typedef enum {
    FOUND,
    PASSED, /* nothing here touches the location */
    LOST
} Outcome;

Available available_new(const Aliases *aliases)
{
    return (Available){
        .table = access_table_new(aliases),
        .stop_index = NEW_ARRAY(aliases->arena, int, aliases->function->block_count),
    };
}

static Value *zero_at(const Available *available, const Location *location)
{
    bool is_integer = location->type == TYPE_LENGTH || location->size > type_size(location->type);
    return constant_zero(available->table.aliases->function->program,
                         is_integer ? TYPE_INTEGER : location->type);
}

/* What the access leaves at the location, if that is known. */
static Value *value_left_by(const Available *available, const Access *access,
                            const Location *location)
{
    const Quad *quad = access->quad;
    if (!quad->block || quad->op == OP_CALL)
        return NULL;
    if (quad->op == OP_NEW)
        return quad->result == location->address.base ? zero_at(available, location) : NULL;
    if (quad->op == OP_CLEAR)
        return location_covers(&access->location, location) ? zero_at(available, location) : NULL;
    if (!must_alias(&access->location, location))
        return NULL;
    /* A load has a result even after it has become a copy. */
    return quad->op == OP_STORE ? arg(quad, 1) : quad->result;
}

static bool starts_as_zero(const Function *function, const Location *location)
{
    const Object *object = target_object(&location->target);
    return function == function->program->main && object && object->kind == OBJECT_GLOBAL;
}

/* Goes back through the first `count` accesses of the stop's block. */
static Outcome scan(Available *available, Stop *stop, int count)
{
    const Access *accesses = table_accesses(&available->table, stop->block).items;
    for (int i = count - 1; i >= 0; i--) {
        Value *value = value_left_by(available, &accesses[i], &stop->location);
        if (value) {
            stop->value = copied_value(value);
            stop->is_stored = accesses[i].quad->op == OP_STORE;
            return FOUND;
        }
        if (--available->steps_left < 0 ||
            access_may_touch(&accesses[i], &stop->location, ACCESS_WRITE))
            return LOST;
    }
    if (stop->block->preds.count > 0)
        return PASSED;
    if (!starts_as_zero(stop->block->function, &stop->location))
        return LOST;
    stop->value = zero_at(available, &stop->location);
    return FOUND;
}

int route_of(const Available *available, const Edge *into_merge)
{
    return location_depends_on(&available->at_merge, available->merge) ? into_merge->index : 0;
}

/* Moves the stop back over an edge into its block. Returns false if the location is lost. */
static bool step_over(Available *available, Stop *stop, const Edge *edge)
{
    stop->block = edge->from;
    return --available->steps_left >= 0 && stop->block->id < available->table.known_blocks &&
           location_before_edge(&stop->location, edge);
}

static Outcome scan_all(Available *available, Stop *stop)
{
    return scan(available, stop, table_accesses(&available->table, stop->block).count);
}

/* Adds a stop at the edge's source, unless there is one. Returns false if the value is lost. */
static bool cross(Available *available, const Edge *edge, Stop stop)
{
    if (!step_over(available, &stop, edge))
        return false;
    int *index = &available->stop_index[stop.block->id];
    const Stop *known = *index < available->stops.count ? &available->stops.items[*index] : NULL;
    if (known && known->block == stop.block && known->route == stop.route)
        return must_alias(&known->location, &stop.location);
    if (scan_all(available, &stop) == LOST)
        return false;
    *index = available->stops.count;
    VEC_PUSH(available->table.aliases->arena, &available->stops, stop);
    return true;
}

/* Follows every path back from an edge into the merge. The new stops are the work list. */
static bool follow_paths(Available *available, const Edge *edge)
{
    int next = available->stops.count;
    Stop start = {.location = available->at_merge, .route = route_of(available, edge)};
    if (!cross(available, edge, start))
        return false;
    for (; next < available->stops.count; next++) {
        const Stop stop = available->stops.items[next];
        if (stop.value)
            continue;
        if (stop.block == available->merge) {
            if (!must_alias(&stop.location, &available->at_merge))
                return false;
            continue;
        }
        for (int i = 0; i < stop.block->preds.count; i++)
            if (!cross(available, stop.block->preds.items[i], stop))
                return false;
    }
    return true;
}

static bool search_from_merge(Available *available)
{
    const EdgeVec *edges = &available->merge->preds;
    for (int i = 0; i < edges->count; i++) {
        int stops_before = available->stops.count;
        if (follow_paths(available, edges->items[i]))
            continue;
        if (available->gap)
            return false;
        available->gap = edges->items[i];
        available->stops.count = stops_before;
        available->steps_left = available->table.max_steps;
    }
    return true;
}

bool find_available(Available *available, Block *block, int index)
{
    Stop stop = {block, .location = table_accesses(&available->table, block).items[index].location};
    available->stops.count = 0;
    available->steps_left = available->table.max_steps;
    available->gap = NULL;
    if (is_vector_size(stop.location.size))
        return false; /* no vector is a constant, and a masked one is not all there */
    Outcome outcome = scan(available, &stop, index);
    while (outcome == PASSED && stop.block->preds.count == 1)
        outcome = step_over(available, &stop, stop.block->preds.items[0])
                      ? scan_all(available, &stop)
                      : LOST;
    available->only_value = stop.value;
    if (outcome != PASSED)
        return outcome == FOUND;
    available->merge = stop.block;
    available->at_merge = stop.location;
    return search_from_merge(available);
}
