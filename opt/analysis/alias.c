/* Alias analysis: taking addresses apart, and comparing them.
 *
 * Addresses are computed modulo 2^64, as indexes are, so the distance between a[i] and a[i + 1] is
 * exact even where i + 1 wraps around. */
#include "opt/analysis/alias.h"

#include "ir/arithmetic.h"
#include "opt/analysis/linear.h"

#include <string.h>

enum {
    MAX_ADDRESS_STEPS = 32, /* quadruples followed back from an address */
    MAX_LOOP_LOCATIONS = 48 /* of each kind, that a loop's summary keeps exactly */
};

Aliases *aliases_find(const ModRef *modref, const Function *function, Arena *arena)
{
    Aliases *aliases = NEW(arena, Aliases);
    const Pointers *pointers = pointers_find(modref_points_to(modref), function, arena);
    *aliases = (Aliases){modref, function, pointers, arena};
    return aliases;
}

/* ---- Locations ---- */

/* Moves the base one quadruple back, if it can. */
static bool step_back(Location *location)
{
    const Quad *def = live_def(location->address.base);
    if (!def)
        return false;
    if (def->op == OP_FIELD) {
        location->field = def->field;
        location->address.constant = wrapping_add(location->address.constant, def->field->offset);
    } else if (def->op == OP_ARRAY) {
        if (!linear_add_expanded(&location->address, arg(def, 1), def->size))
            return false;
    } else if (def->op != OP_COPY) {
        return false;
    }
    location->address.base = arg(def, 0);
    return true;
}

static void find_base(Location *location)
{
    for (int steps = 0; steps < MAX_ADDRESS_STEPS && step_back(location);)
        steps++;
}

Location location_at(const Aliases *aliases, Value *address, Type type, int64_t size)
{
    Location location = {.address.base = address, .size = size, .type = type};
    find_base(&location);
    location.target = access_target(aliases->pointers, address);
    return location;
}

Location location_of(const Aliases *aliases, const Quad *access)
{
    if (access->op == OP_DISPOSE)
        return location_at(aliases, arg(access, 0), TYPE_NONE, UNKNOWN_SIZE);
    return location_at(aliases, arg(access, 0), access->type, access->size);
}

/* Whether the quadruple, which is no call, makes such an access; if so, where. */
static bool find_access(const Aliases *aliases, const Quad *quad, AccessKind kind, Location *where)
{
    Value *address = accessed_address(quad, kind);
    if (!address)
        return false;
    *where = kind == ACCESS_READ ? location_at(aliases, address, quad->type, quad->size)
                                 : location_of(aliases, quad);
    return true;
}

bool location_depends_on(const Location *location, const Block *block)
{
    for (int i = 0; i < location->address.term_count; i++)
        if (is_set_in(location->address.terms[i].value, block))
            return true;
    return is_set_in(location->address.base, block);
}

static Value *value_before_edge(Value *value, const Edge *edge)
{
    if (!is_set_in(value, edge->to))
        return value;
    return value->def->op == OP_PHI ? arg(value->def, edge->index) : NULL;
}

bool location_before_edge(Location *location, const Edge *edge)
{
    if (!location_depends_on(location, edge->to))
        return true;
    const Location after = *location;
    location->address.term_count = 0;
    for (int i = 0; i < after.address.term_count; i++) {
        Value *index = value_before_edge(after.address.terms[i].value, edge);
        if (!index ||
            !linear_add_expanded(&location->address, index, after.address.terms[i].factor))
            return false;
    }
    location->address.base = value_before_edge(after.address.base, edge);
    if (!location->address.base)
        return false;
    find_base(location);
    return true;
}

/* ---- Comparing locations ---- */

bool location_distance(const Location *a, const Location *b, int64_t *distance)
{
    return linear_distance(&b->address, &a->address, distance);
}

/* Only a parameter can point into an object of another name, and only into an older one. */
static bool origins_differ(const Target *a, const Target *b)
{
    if (!a->origin || !b->origin || a->origin == b->origin)
        return false;
    return target_is_local(a) || target_is_local(b) || (target_object(a) && target_object(b));
}

bool may_share_object(const Location *a, const Location *b)
{
    if (!(type_set(a->type) & type_set(b->type)) || (a->field && b->field && a->field != b->field))
        return false;
    return !origins_differ(&a->target, &b->target) &&
           regions_meet(&a->target.regions, &b->target.regions);
}

bool may_alias(const Location *a, const Location *b)
{
    int64_t distance = 0;
    if (!may_share_object(a, b))
        return false;
    if (a->size == UNKNOWN_SIZE || b->size == UNKNOWN_SIZE || !location_distance(a, b, &distance))
        return true;
    return distance < a->size && distance > -b->size;
}

bool location_covers(const Location *outer, const Location *inner)
{
    int64_t distance = 0;
    return outer->size != UNKNOWN_SIZE && inner->size != UNKNOWN_SIZE &&
           location_distance(outer, inner, &distance) && distance >= 0 &&
           distance <= outer->size - inner->size;
}

bool must_alias(const Location *a, const Location *b)
{
    return a->type == b->type && a->size == b->size && location_covers(a, b);
}

bool footprint_may_hold(const Footprint *footprint, const Location *location)
{
    return (footprint->types & type_set(location->type)) &&
           regions_meet(&footprint->regions, &location->target.regions);
}

bool quad_may_access(const Aliases *aliases, const Quad *quad, const Location *location,
                     AccessKind kind)
{
    if (quad->op == OP_CALL) {
        Footprint footprint = quad_footprint(aliases->modref, aliases->pointers, quad, kind);
        return footprint_may_hold(&footprint, location);
    }
    Location accessed;
    return find_access(aliases, quad, kind, &accessed) && may_alias(&accessed, location);
}

/* ---- Loops ---- */

typedef struct {
    VEC(Location) exact;
    Regions rough[TYPE_COUNT]; /* by type: what calls touch, and what `exact` has no room for */
} Accesses;

struct LoopMemory {
    const Loop *loop;
    Accesses accesses[ACCESS_KINDS];
};

bool location_is_invariant(const Loop *loop, const Location *location)
{
    for (int i = 0; i < location->address.term_count; i++)
        if (!is_invariant(loop, location->address.terms[i].value))
            return false;
    return is_invariant(loop, location->address.base);
}

static void add_footprint(Accesses *accesses, Footprint footprint)
{
    for (Type type = 0; type < TYPE_COUNT; type++)
        if (footprint.types & type_set(type))
            regions_add(&accesses->rough[type], &footprint.regions);
}

static bool is_repetition(const Location *known, const Location *location)
{
    if (location->size != UNKNOWN_SIZE)
        return must_alias(known, location);
    return known->size == UNKNOWN_SIZE && known->type == location->type &&
           known->field == location->field &&
           memcmp(&known->target, &location->target, sizeof(Target)) == 0;
}

static void add_location(Accesses *accesses, const Location *location, Arena *arena)
{
    for (int i = 0; i < accesses->exact.count; i++)
        if (is_repetition(&accesses->exact.items[i], location))
            return;
    if (accesses->exact.count < MAX_LOOP_LOCATIONS)
        VEC_PUSH(arena, &accesses->exact, *location);
    else
        add_footprint(accesses, (Footprint){location->target.regions, type_set(location->type)});
}

static void add_quad(LoopMemory *memory, const Aliases *aliases, const Quad *quad, AccessKind kind)
{
    Accesses *accesses = &memory->accesses[kind];
    Location location;
    if (quad->op == OP_CALL) {
        add_footprint(accesses, quad_footprint(aliases->modref, aliases->pointers, quad, kind));
    } else if (find_access(aliases, quad, kind, &location)) {
        if (!location_is_invariant(memory->loop, &location))
            location.size = UNKNOWN_SIZE;
        add_location(accesses, &location, aliases->arena);
    }
}

LoopMemory *loop_memory_find(const Aliases *aliases, const Loop *loop)
{
    LoopMemory *memory = NEW(aliases->arena, LoopMemory);
    memory->loop = loop;
    for (int i = 0; i < loop->block_count; i++)
        for (const Quad *quad = loop->blocks[i]->first; quad; quad = quad->next)
            for (AccessKind kind = 0; kind < ACCESS_KINDS; kind++)
                add_quad(memory, aliases, quad, kind);
    return memory;
}

/* A location that varies is never a known distance from one that does not, so may_alias holds
 * across iterations here. */
bool loop_may_access(const LoopMemory *memory, const Location *location, AccessKind kind)
{
    const Accesses *accesses = &memory->accesses[kind];
    if (regions_meet(&accesses->rough[location->type], &location->target.regions))
        return true;
    for (int i = 0; i < accesses->exact.count; i++)
        if (may_alias(&accesses->exact.items[i], location))
            return true;
    return false;
}

bool loop_may_affect(const Aliases *aliases, const LoopMemory *memory, const Quad *call)
{
    Footprint read = quad_footprint(aliases->modref, aliases->pointers, call, ACCESS_READ);
    const Accesses *written = &memory->accesses[ACCESS_WRITE];
    for (Type type = 0; type < TYPE_COUNT; type++)
        if ((read.types & type_set(type)) && regions_meet(&written->rough[type], &read.regions))
            return true;
    for (int i = 0; i < written->exact.count; i++)
        if (footprint_may_hold(&read, &written->exact.items[i]))
            return true;
    return false;
}
