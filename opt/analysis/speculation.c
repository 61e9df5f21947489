/* Safe speculation, by a search backwards along every path to the place in question. Each path must
 * meet a proof that the memory is there before it meets anything that may dispose of it. */
#include "opt/analysis/speculation.h"

#include "ir/cfg.h"
#include "opt/analysis/match.h"

/* How many quadruples a search may pass. An access that proves something is near, if there is one,
 * but a `new` may lie far back. */
enum {
    NEAR = 128,
    FAR = 2000
};

enum {
    MAX_PHI_DEPTH = 3
};

/* ---- Lifetimes ---- */

/* A frame record is reached only through the links of calls that have not returned. */
static bool is_immortal(const Location *location)
{
    return location->field || target_object(&location->target);
}

static bool function_may_dispose(const Aliases *aliases, const Function *function,
                                 const Location *location)
{
    return !is_immortal(location) &&
           regions_meet(disposed_by(aliases->modref, function), &location->target.regions);
}

static bool may_dispose(const Aliases *aliases, const Quad *quad, const Location *location)
{
    if (quad->op == OP_DISPOSE)
        return !is_immortal(location) && quad_may_access(aliases, quad, location, ACCESS_WRITE);
    return is_program_call(quad) && function_may_dispose(aliases, quad->callee, location);
}

bool loop_may_dispose(const Aliases *aliases, const Loop *loop, const Location *location)
{
    if (!function_may_dispose(aliases, aliases->function, location))
        return false;
    for (int i = 0; i < loop->block_count; i++)
        for (const Quad *quad = loop->blocks[i]->first; quad; quad = quad->next)
            if (may_dispose(aliases, quad, location))
                return true;
    return false;
}

static bool is_alive_on_entry(const Aliases *aliases, const Location *location)
{
    return !regions_meet(dead_on_entry(aliases->modref, aliases->function),
                         &location->target.regions);
}

/* Whether the base is an address, a `new`, or a `var` parameter that no call gives a dead object.
 */
static bool starts_alive(const Aliases *aliases, const Location *location)
{
    if (is_reference_param(aliases->function, location->address.base))
        return is_alive_on_entry(aliases, location);
    return location->address.base->kind == VALUE_ADDRESS ||
           defined_by(location->address.base, OP_NEW);
}

/* ---- The search ---- */

typedef struct {
    const Aliases *aliases;
    const Location *location;
    const Value *array; /* if set, an access to any of its elements is a proof */
    /* The location lies inside an object that starts alive, so the start is a proof too. */
    bool is_inside;
    int budget;
} Search;

typedef enum {
    UNDECIDED,
    PROVED,
    REFUTED
} Outcome;

static bool is_plain_access(const Quad *quad)
{
    return quad->op == OP_LOAD || quad->op == OP_STORE;
}

static bool proves(const Search *search, const Quad *quad)
{
    if (search->array)
        return proves_array_exists(quad, search->array);
    if (!is_plain_access(quad) || quad->type != search->location->type)
        return false;
    Location accessed = location_of(search->aliases, quad);
    return location_covers(&accessed, search->location);
}

/* From `quad` back to the start of its block. */
static Outcome search_block(Search *search, const Quad *quad)
{
    for (; quad; quad = quad->prev) {
        if (--search->budget < 0 || may_dispose(search->aliases, quad, search->location))
            return REFUTED;
        if (quad->result == search->location->address.base &&
            (quad->op == OP_NEW || !search->is_inside))
            return search->is_inside ? PROVED : REFUTED;
        if (proves(search, quad))
            return PROVED;
    }
    return UNDECIDED;
}

/* An access from an earlier iteration, with another index, misleads no search: some other path
 * comes from the entry to the quadruple that sets the index, and that one has no such access. */
static bool holds_on_every_path(Search *search, const Quad *at)
{
    const Aliases *aliases = search->aliases;
    if (search->is_inside && !function_may_dispose(aliases, aliases->function, search->location))
        return true;
    Arena scratch = {0};
    Map seen = {0};
    BlockVec undecided = {0};
    Outcome outcome = search_block(search, at->prev);
    if (outcome == UNDECIDED)
        VEC_PUSH(&scratch, &undecided, at->block);
    while (outcome != REFUTED && undecided.count > 0) {
        const Block *block = VEC_POP(&undecided);
        if (block->preds.count == 0 && !search->is_inside)
            outcome = REFUTED;
        for (int i = 0; i < block->preds.count && outcome != REFUTED; i++) {
            Block *before = predecessor(block, i);
            if (map_get(&seen, pointer_key(before)))
                continue;
            map_put(&scratch, &seen, pointer_key(before), before);
            outcome = search_block(search, before->last);
            if (outcome == UNDECIDED)
                VEC_PUSH(&scratch, &undecided, before);
        }
    }
    arena_free(&scratch);
    return outcome != REFUTED;
}

/* ---- Fixed places ---- */

static bool lies_within(const Location *location, int64_t start, int64_t size)
{
    return location->address.term_count == 0 && location->address.constant >= start &&
           location->address.constant <= start + size - location->size;
}

/* For a base that starts alive. A `new` has at least one element. A reference is to at least one
 * scalar, or to a pointer with its length. */
static bool lies_inside_base(const Location *location)
{
    const Value *base = location->address.base;
    if (base->kind == VALUE_ADDRESS)
        return lies_within(location, 0, base->object->size);
    if (base->def)
        return lies_within(location, 0, base->def->size);
    int64_t start = location->type == TYPE_LENGTH ? type_size(TYPE_POINTER) : 0;
    return lies_within(location, start, type_size(location->type));
}

/* A vector must stay behind the test that the processor has vectors. */
bool can_speculate(const Aliases *aliases, const Location *location, const Quad *at)
{
    if (location->size == UNKNOWN_SIZE || is_vector_size(location->size))
        return false;
    if (location->field && lies_within(location, location->field->offset, location->field->size))
        return true;
    bool is_inside = starts_alive(aliases, location) && lies_inside_base(location);
    return holds_on_every_path(&(Search){aliases, location, NULL, is_inside, NEAR}, at);
}

/* ---- Arrays ---- */

/* Where lowering has left no length, as in stored quadruples, the object may still tell. */
Value *known_length(const Quad *element)
{
    if (has_length(element))
        return operand(element, ARRAY_LENGTH);
    Program *program = element->block->function->program;
    const Value *array = operand(element, 0);
    const Quad *maker = array->def;
    if (element->size == 0)
        return NULL;
    if (array->kind == VALUE_ADDRESS)
        return constant_integer(program, array->object->size / element->size);
    if (defined_by(array, OP_NEW) && maker->size == element->size)
        return operand(maker, 0);
    if (defined_by(array, OP_NEW) || defined_by(array, OP_ARRAY))
        return maker->size > element->size ? constant_integer(program, maker->size / element->size)
                                           : NULL;
    return NULL;
}

/* Only an address with a length is one that the source wrote, with each index inside its own
 * array. A pass may reach m[i - 1][9] as element -1 of a row i that is not there. */
bool proves_array_exists(const Quad *quad, const Value *array)
{
    if (!is_plain_access(quad))
        return false;
    const Quad *element = defined_by(operand(quad, 0), OP_ARRAY);
    for (; element && has_length(element); element = defined_by(operand(element, 0), OP_ARRAY))
        if (operand(element, 0) == array)
            return true;
    return false;
}

bool array_exists(const Aliases *aliases, Value *array, const Quad *at)
{
    array = copied_value(array);
    Location whole = location_at(aliases, array, TYPE_NONE, UNKNOWN_SIZE);
    if (defined_by(array, OP_FIELD))
        return true;
    bool is_whole = whole.address.base == array && starts_alive(aliases, &whole);
    return holds_on_every_path(&(Search){aliases, &whole, array, is_whole, FAR}, at);
}

/* Such a pointer is nil or leads to a whole array. One that is computed may stray. */
static bool is_held_pointer(const Value *pointer, int depth)
{
    const Quad *def = pointer->def;
    if (!def || def->op == OP_LOAD || def->op == OP_CALL || def->op == OP_NEW)
        return true;
    if ((def->op != OP_PHI && def->op != OP_COPY) || depth == MAX_PHI_DEPTH)
        return false;
    for (int i = 0; i < def->arg_count; i++)
        if (!is_held_pointer(arg(def, i), depth + 1))
            return false;
    return true;
}

bool array_exists_unless_nil(const Aliases *aliases, Value *array, const Quad *at)
{
    Location whole = location_at(aliases, array, TYPE_NONE, UNKNOWN_SIZE);
    return is_held_pointer(array, 0) && is_alive_on_entry(aliases, &whole) &&
           holds_on_every_path(&(Search){aliases, &whole, NULL, true, FAR}, at);
}
