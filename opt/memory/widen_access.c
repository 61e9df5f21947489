/* Widening of byte accesses: 2, 4 or 8 that lie side by side become one.
 *
 *     s[0] := 'a'; s[1] := 'b'             =>   the two bytes at s := 25185
 *     s[i] := t[j]; s[i + 1] := t[j + 1]   =>   the two bytes at s[i] := the two at t[j]
 *     ord(s[i]) + 256 * ord(s[i + 1])      =>   the two bytes at s[i]
 *
 * Only these three shapes gain: taking a wide value apart costs as much as the loads it saves.
 * The wide access stands where the last narrow one stood, after all their checks. */
#include "opt/analysis/match.h"
#include "opt/memory/access.h"
#include "opt/passes.h"

#include <assert.h>

enum {
    MAX_WIDTH = 8,
    WINDOW = 32,        /* accesses that a group of stores may spread over */
    MAX_LOOK_BACK = 100 /* quadruples between a load and the wide one that replaces it */
};

static bool is_byte_access(const Quad *quad, Opcode op)
{
    return quad && quad->block && quad->op == op && quad->size == 1;
}

static bool lies_after(const Location *first, const Location *other, int bytes)
{
    int64_t distance = 0;
    return first->type == other->type && location_distance(first, other, &distance) &&
           distance == bytes;
}

static Value *emit_wide_load(Builder *builder, const Quad *first, int width)
{
    Quad *load = quad_new(builder->block->function, OP_LOAD, first->type, 1, builder->pos);
    load->size = width;
    quad_set_arg(load, 0, arg(first, 0));
    return emit(builder, load)->result;
}

/* Whether the load would give the same just before `place`, later in its block. */
static bool can_delay_load(const Aliases *aliases, const Quad *load, const Quad *place)
{
    Location location = location_of(aliases, load);
    const Quad *quad = load->next;
    for (int seen = 0; quad && quad != place && seen < MAX_LOOK_BACK; quad = quad->next, seen++)
        if (quad_may_access(aliases, quad, &location, ACCESS_WRITE))
            return false;
    return quad == place;
}

/* Whether the loads read neighbouring bytes in order, and could all wait until `place`. */
static bool can_join_loads(const Aliases *aliases, Quad *const *loads, int width, const Quad *place)
{
    assert(width > 1);
    for (int i = 0; i < width; i++)
        if (!is_byte_access(loads[i], OP_LOAD) || !can_delay_load(aliases, loads[i], place))
            return false;
    Location first = location_of(aliases, loads[0]);
    for (int i = 1; i < width; i++) {
        Location other = location_of(aliases, loads[i]);
        if (!lies_after(&first, &other, i))
            return false;
    }
    return true;
}

/* ---- Stores ---- */

typedef struct {
    const Access *stores[MAX_WIDTH]; /* by address */
    int width;
    const Access *last; /* in the block */
} Run;

/* The byte store near `index` that writes so many bytes after the one there. */
static const Access *find_neighbour(Accesses accesses, int index, int bytes)
{
    for (int i = MAX(index - WINDOW, 0); i < MIN(index + WINDOW, accesses.count); i++)
        if (is_byte_access(accesses.items[i].quad, OP_STORE) &&
            lies_after(&accesses.items[index].location, &accesses.items[i].location, bytes))
            return &accesses.items[i];
    return NULL;
}

static bool can_delay_stores(Run *run)
{
    run->last = run->stores[0];
    for (int i = 1; i < run->width; i++)
        run->last = MAX(run->last, run->stores[i]);
    for (int i = 0; i < run->width; i++)
        for (const Access *later = run->stores[i] + 1; later < run->last; later++)
            if (access_may_touch(later, &run->stores[i]->location, ACCESS_READ) ||
                access_may_touch(later, &run->stores[i]->location, ACCESS_WRITE))
                return false;
    return true;
}

static Value *stored_byte(const Run *run, int index)
{
    return operand(run->stores[index]->quad, 1);
}

/* The run's bytes as one integer, or NULL unless all are constants. */
static Value *packed_constant(Program *program, const Run *run)
{
    uint64_t bits = 0;
    for (int i = 0; i < run->width; i++) {
        if (!is_constant(stored_byte(run, i)))
            return NULL;
        bits |= (uint64_t)stored_byte(run, i)->constant.integer << 8 * i;
    }
    return constant_integer(program, (int64_t)bits);
}

static bool widen_run(PassContext *context, const Aliases *aliases, Run *run)
{
    if (!can_delay_stores(run))
        return false;
    Quad *last = run->last->quad;
    Quad *loads[MAX_WIDTH];
    for (int i = 0; i < run->width; i++)
        loads[i] = stored_byte(run, i)->def;
    Value *value = packed_constant(context->program, run);
    if ((!value && !can_join_loads(aliases, loads, run->width, last)) ||
        !may_change(context, last, "%d bytes are %s at once", run->width,
                    value ? "stored" : "copied"))
        return false;
    Builder builder = builder_before(last);
    if (!value)
        value = emit_wide_load(&builder, loads[0], run->width);
    /* The last store is kept, so that the list of accesses knows of the wide one. */
    quad_set_arg(last, 0, arg(run->stores[0]->quad, 0));
    quad_set_arg(last, 1, value);
    last->size = run->width;
    for (int i = 0; i < run->width; i++)
        if (run->stores[i] != run->last)
            quad_remove(run->stores[i]->quad);
    return true;
}

static void widen_stores_from(PassContext *context, const Aliases *aliases, Accesses accesses,
                              int index)
{
    Run run = {.stores = {&accesses.items[index]}};
    int found = 1;
    for (; found < MAX_WIDTH; found++) {
        run.stores[found] = find_neighbour(accesses, index, found);
        if (!run.stores[found])
            break;
    }
    for (run.width = MAX_WIDTH; run.width > 1; run.width /= 2)
        if (run.width <= found && widen_run(context, aliases, &run)) {
            accesses.items[run.last - accesses.items] = access_of(aliases, run.last->quad);
            return;
        }
}

/* ---- Sums of loads ---- */

/* Notes in `loads` which load gives each byte of value * scale. Returns false unless the value is
 * a sum of such bytes, each in a place of its own. */
static bool collect_bytes(Value *value, int64_t scale, Quad **loads, int *steps_left)
{
    const Quad *def = copied_value(value)->def;
    if (!def || --*steps_left < 0)
        return false;
    if (def->op == OP_ADD || def->op == OP_OR)
        return collect_bytes(arg(def, 0), scale, loads, steps_left) &&
               collect_bytes(arg(def, 1), scale, loads, steps_left);
    Value *factor = scaled_operand(def, &scale);
    if (factor)
        return collect_bytes(factor, scale, loads, steps_left);
    for (int i = 0; def->op == OP_ORD && i < MAX_WIDTH; i++)
        if (scale == INT64_C(1) << 8 * i && !loads[i]) {
            loads[i] = operand(def, 0)->def;
            return loads[i] != NULL;
        }
    return false;
}

static void widen_sum(PassContext *context, const Aliases *aliases, Quad *sum)
{
    Quad *loads[MAX_WIDTH] = {0};
    int steps_left = 4 * MAX_WIDTH;
    if (!collect_bytes(sum->result, 1, loads, &steps_left))
        return;
    int width = MAX_WIDTH;
    while (width > 2 && !loads[width - 1])
        width--;
    if ((width & (width - 1)) != 0 || !can_join_loads(aliases, loads, width, sum) ||
        !may_change(context, sum, "%d bytes are loaded at once", width))
        return;
    Builder builder = builder_before(sum);
    quad_become_copy(sum, emit_wide_load(&builder, loads[0], width));
}

static bool has_several_byte_accesses(const Block *block)
{
    int count = 0;
    for (const Quad *quad = block->first; quad; quad = quad->next)
        count += is_byte_access(quad, OP_LOAD) || is_byte_access(quad, OP_STORE);
    return count > 1;
}

void pass_widen_access(PassContext *context)
{
    const Aliases *aliases = NULL;
    for (const Block *block = context->function->entry; block; block = block->next) {
        if (!has_several_byte_accesses(block))
            continue;
        if (!aliases)
            aliases = aliases_find(context->modref, context->function, context->arena);
        Accesses accesses = accesses_in(aliases, block);
        for (int i = 0; i < accesses.count; i++)
            if (is_byte_access(accesses.items[i].quad, OP_STORE))
                widen_stores_from(context, aliases, accesses, i);
        /* Backwards, so that a whole sum comes before its parts. */
        for (Quad *quad = block->last; quad; quad = quad->prev)
            if (quad->type == TYPE_INTEGER && (quad->op == OP_ADD || quad->op == OP_OR))
                widen_sum(context, aliases, quad);
    }
}
