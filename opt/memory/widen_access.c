/* Widening of byte accesses: 2, 4 or 8 that lie side by side become one.
 *
 *     s[0] := 'a'; s[1] := 'b'             =>   the two bytes at s := 25185
 *     s[i] := t[j]; s[i + 1] := t[j + 1]   =>   the two bytes at s[i] := the two at t[j]
 *     ord(s[i]) + 256 * ord(s[i + 1])      =>   the two bytes at s[i]
 *     ord(s[i]) - ord(s[i + 1])            =>   w := the two bytes at s[i]; (w and 255) - (w shr 8)
 *
 * The wide access stands where the last narrow one stood, after all their checks. */
#include "opt/analysis/loops.h"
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

static bool widen_sum(PassContext *context, const Aliases *aliases, Quad *sum)
{
    Quad *loads[MAX_WIDTH] = {0};
    int steps_left = 4 * MAX_WIDTH;
    if (!collect_bytes(sum->result, 1, loads, &steps_left))
        return false;
    int width = MAX_WIDTH;
    while (width > 2 && !loads[width - 1])
        width--;
    if ((width & (width - 1)) != 0 || !can_join_loads(aliases, loads, width, sum) ||
        !may_change(context, sum, "%d bytes are loaded at once", width))
        return false;
    Builder builder = builder_before(sum);
    quad_become_copy(sum, emit_wide_load(&builder, loads[0], width));
    return true;
}

/* ---- Pairs of loads ----
 * Taking a wide value apart costs an operator for each byte, so only pairs are worth it, and only
 * where both are chars that are wanted as integers. Booleans are counted in tight loops, whose
 * pace the operators set. */

/* The `ord` that is the only reader of a byte load, in the same block; or NULL. */
static Quad *ord_of(const Quad *load)
{
    if (!is_byte_access(load, OP_LOAD) || load->type != TYPE_CHAR || !has_one_use(load->result))
        return NULL;
    Quad *user = load->result->uses->quad;
    return user->op == OP_ORD && user->block == load->block ? user : NULL;
}

static bool reads_one_of(const Quad *quad, Quad *const *others, int count)
{
    for (int i = 0; i < quad->arg_count; i++)
        for (int k = 0; k < count; k++)
            if (arg(quad, i) == others[k]->result)
                return true;
    return false;
}

/* Lists the first load and what is computed from it before the second, all of which must wait for
 * the wide load. Returns how many they are, or 0 if one of them cannot wait. */
static int find_waiting(Quad *first, const Quad *second, Quad **waiting)
{
    int count = 0;
    waiting[count++] = first;
    for (Quad *quad = first->next; quad != second; quad = quad->next) {
        if (!reads_one_of(quad, waiting, count))
            continue;
        if (!quad_is_pure(quad))
            return 0;
        waiting[count++] = quad;
    }
    return count;
}

/* `second` follows `first` by at most WINDOW quadruples. */
static bool widen_pair(PassContext *context, const Aliases *aliases, Quad *first, Quad *second)
{
    Location early = location_of(aliases, first), late = location_of(aliases, second);
    bool ascends = lies_after(&early, &late, 1);
    if ((!ascends && !lies_after(&late, &early, 1)) || !can_delay_load(aliases, first, second))
        return false;
    Quad *waiting[WINDOW + 1];
    int count = find_waiting(first, second, waiting);
    if (count == 0 || !may_change(context, second, "2 bytes are loaded at once"))
        return false;
    Quad *low = ascends ? first : second, *high = ascends ? second : first;
    Builder builder = builder_before(second);
    Value *wide = emit_wide_load(&builder, low, 2);
    Value *low_byte = emit_binary(&builder, OP_AND, wide, constant_integer(context->program, 255));
    Value *high_byte =
        emit_binary(&builder, OP_SHIFT_RIGHT_UNSIGNED, wide, constant_integer(context->program, 8));
    for (int i = 0; i < count; i++)
        quad_insert(waiting[i], second->block, second);
    quad_replace(ord_of(low), low_byte);
    quad_replace(ord_of(high), high_byte);
    quad_remove(first);
    quad_remove(second);
    return true;
}

static void widen_pairs(PassContext *context, const Aliases *aliases, Accesses accesses)
{
    for (int i = 0; i < accesses.count; i++) {
        Quad *first = accesses.items[i].quad;
        Quad *second = ord_of(first) ? first->next : NULL;
        for (int seen = 0; second && seen < WINDOW; second = second->next, seen++)
            if (ord_of(second) && widen_pair(context, aliases, first, second))
                break;
    }
}

/* By block id: whether it, or its innermost loop, stores bytes. A processor hands a byte that has
 * just been stored to a load of that byte at once, but makes a wider load wait. */
static bool *find_fresh_bytes(Function *function, Arena *arena)
{
    const LoopForest *forest = loops_find(function, arena);
    bool *is_fresh = NEW_ARRAY(arena, bool, function->block_count);
    Map storing = {0};
    for (const Block *block = function->entry; block; block = block->next) {
        for (const Quad *quad = block->first; quad; quad = quad->next)
            is_fresh[block->id] |= quad->op == OP_STORE && type_size(quad->type) == 1;
        for (const Loop *loop = innermost_loop(forest, block);
             is_fresh[block->id] && loop && !map_get(&storing, pointer_key(loop));
             loop = loop->parent)
            map_put(arena, &storing, pointer_key(loop), is_fresh);
    }
    for (const Block *block = function->entry; block; block = block->next) {
        const Loop *loop = innermost_loop(forest, block);
        is_fresh[block->id] |= loop && map_get(&storing, pointer_key(loop));
    }
    return is_fresh;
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
    const bool *has_fresh_bytes = NULL;
    for (const Block *block = context->function->entry; block; block = block->next) {
        if (!has_several_byte_accesses(block))
            continue;
        if (!aliases) {
            aliases = aliases_find(context->modref, context->function, context->arena);
            has_fresh_bytes = find_fresh_bytes(context->function, context->arena);
        }
        Accesses accesses = accesses_in(aliases, block);
        for (int i = 0; i < accesses.count; i++)
            if (is_byte_access(accesses.items[i].quad, OP_STORE))
                widen_stores_from(context, aliases, accesses, i);
        /* Backwards, so that a whole sum comes before its parts. */
        bool has_sum = false;
        for (Quad *quad = block->last; quad; quad = quad->prev)
            if (quad->type == TYPE_INTEGER && (quad->op == OP_ADD || quad->op == OP_OR))
                has_sum |= widen_sum(context, aliases, quad);
        /* The loads of a sum are dead now. A pair makes the code longer. */
        if (!has_sum && !has_fresh_bytes[block->id] && context->level != LEVEL_S)
            widen_pairs(context, aliases, accesses);
    }
}
