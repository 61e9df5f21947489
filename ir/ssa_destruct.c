/* Leaving SSA form, for stored quadruples.
 *
 *     i.2 := phi(0, i.3); ... i.3 := i.2 + 1   =>   i := 0; ... i := i + 1
 *
 * Values that a phi joins, and then versions of one name, are merged into groups as long as no two
 * of a group are alive at once. Each group becomes one variable. What a phi still has to move
 * becomes copies on its edges. */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/ssa.h"

#include <stdlib.h>
#include <string.h>

/* Finding and merging lives may take so many steps for each quadruple, and so many more. After that
 * values stay apart, which costs copies but keeps the time linear. */
enum {
    STEPS_PER_QUAD = 30,
    SPARE_STEPS = 200000
};

/* A stretch of time, ends included. A quadruple reads at one moment and sets at the next. */
typedef struct {
    int from, to;
} Period;

typedef VEC(Period) Life; /* sorted and disjoint */

typedef struct Group {
    struct Group *merged_into;
    Value *variable; /* that stands for the group */
    Life life;       /* empty until it is asked for */
    int readers;     /* among the copies on the edge at hand */
    Value *source;   /* of its own copy there */
} Group;

typedef struct {
    Function *function;
    Arena *arena;
    Group *groups;         /* by value id */
    Period *periods;       /* by block id. Phis and parameters are set at a block's first moment */
    Map times;             /* from a quadruple to a Period that holds its two moments */
    const Value **live_in; /* by block id: the last value found alive on entry */
    int64_t steps_left;
} Merger;

/* ---- Lives ---- */

static void number_quads(Merger *merger)
{
    int time = 0;
    for (Block *block = merger->function->entry; block; block = block->next) {
        merger->periods[block->id].from = time++;
        for (Quad *quad = block_body(block); quad; quad = quad->next, time += 2) {
            Period *period = NEW(merger->arena, Period);
            *period = (Period){time, time + 1};
            map_put(merger->arena, &merger->times, pointer_key(quad), period);
        }
        merger->periods[block->id].to = time - 1;
    }
    merger->steps_left = (int64_t)time * STEPS_PER_QUAD / 2 + SPARE_STEPS;
}

static Period time_of(const Merger *merger, const Quad *quad)
{
    return *(const Period *)map_get(&merger->times, pointer_key(quad));
}

static int compare_periods(const void *a, const void *b)
{
    return ((const Period *)a)->from - ((const Period *)b)->from;
}

static void sort_and_join(Life *life)
{
    qsort(life->items, (size_t)life->count, sizeof(Period), compare_periods);
    int last = 0;
    for (int i = 1; i < life->count; i++) {
        if (life->items[i].from > life->items[last].to + 1)
            life->items[++last] = life->items[i];
        else
            life->items[last].to = MAX(life->items[last].to, life->items[i].to);
    }
    life->count = last + 1;
}

typedef struct {
    const Value *value;
    const Block *home;
    int birth;
    Life life;
    BlockVec entered; /* blocks whose predecessors are still to be seen */
} Walk;

static void live_until(Merger *merger, Walk *walk, Block *block, int time)
{
    int from = block == walk->home ? walk->birth : merger->periods[block->id].from;
    VEC_PUSH(merger->arena, &walk->life, ((Period){from, time}));
    merger->steps_left--;
    if (block != walk->home && merger->live_in[block->id] != walk->value) {
        merger->live_in[block->id] = walk->value;
        VEC_PUSH(merger->arena, &walk->entered, block);
    }
}

/* Walks back from each use to the definition. */
static Life find_life(Merger *merger, const Value *value)
{
    const Quad *def = value->def;
    Walk walk = {.value = value, .home = def ? def->block : merger->function->entry};
    walk.birth =
        def && def->op != OP_PHI ? time_of(merger, def).to : merger->periods[walk.home->id].from;
    VEC_PUSH(merger->arena, &walk.life, ((Period){walk.birth, walk.birth}));
    for (const Use *use = value->uses; use; use = use->next) {
        Block *block = use_block(use);
        live_until(merger, &walk, block,
                   use->quad->op == OP_PHI ? merger->periods[block->id].to
                                           : time_of(merger, use->quad).from);
    }
    while (walk.entered.count > 0) {
        const Block *block = VEC_POP(&walk.entered);
        for (int i = 0; i < block->preds.count; i++) {
            Block *pred = predecessor(block, i);
            live_until(merger, &walk, pred, merger->periods[pred->id].to);
        }
    }
    sort_and_join(&walk.life);
    return walk.life;
}

/* The index of the first period that ends at `time` or later. */
static int first_reaching(const Life *life, int time)
{
    int low = 0, high = life->count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (life->items[middle].to < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool lives_overlap(const Life *large, const Life *small)
{
    for (int i = 0; i < small->count; i++) {
        int index = first_reaching(large, small->items[i].from);
        if (index < large->count && large->items[index].from <= small->items[i].to)
            return true;
    }
    return false;
}

/* From the end, so that a life that comes later costs only its own periods. Returns the cost. */
static int add_life(Arena *arena, Life *large, const Life *small)
{
    int old = large->count - 1;
    for (int i = 0; i < small->count; i++)
        VEC_PUSH(arena, large, small->items[i]);
    int place = large->count - 1;
    for (int added = small->count - 1; added >= 0; place--) {
        bool takes_old = old >= 0 && large->items[old].from > small->items[added].from;
        large->items[place] = takes_old ? large->items[old--] : small->items[added--];
    }
    return large->count - place;
}

/* ---- Groups ---- */

static Group *group_of(const Merger *merger, Value *value)
{
    Group *group = &merger->groups[value->id];
    if (!group->variable)
        group->variable = value;
    while (group->merged_into)
        group = group->merged_into;
    return group;
}

static bool know_life(Merger *merger, Group *group)
{
    if (group->life.count == 0 && merger->steps_left > 0)
        group->life = find_life(merger, group->variable);
    return group->life.count > 0;
}

/* A parameter must stand for its group. Otherwise a name is preferred, and then `a`. */
static Value *better_variable(Value *a, Value *b)
{
    return !b->def || (a->def && (!a->name || (is_temporary(a) && !is_temporary(b)))) ? b : a;
}

static bool try_merge(Merger *merger, Value *a, Value *b)
{
    Group *first = group_of(merger, a), *second = group_of(merger, b);
    if (first == second)
        return true;
    if (a->type != b->type || !know_life(merger, first) || !know_life(merger, second))
        return false;
    Group *large = first->life.count >= second->life.count ? first : second;
    Group *small = large == first ? second : first;
    merger->steps_left -= small->life.count;
    if (merger->steps_left < 0 || lives_overlap(&large->life, &small->life))
        return false;
    merger->steps_left -= add_life(merger->arena, &large->life, &small->life);
    large->variable = better_variable(first->variable, second->variable);
    small->merged_into = large;
    return true;
}

static void merge_across_phis(Merger *merger, bool namesakes)
{
    for (Block *block = merger->function->entry; block; block = block->next)
        for (Quad *phi = block->first; phi->op == OP_PHI; phi = phi->next)
            for (int i = 0; i < phi->arg_count; i++)
                if (is_variable(arg(phi, i)) &&
                    (arg(phi, i)->name == phi->result->name) == namesakes)
                    try_merge(merger, phi->result, arg(phi, i));
}

static void merge_with_namesake(Merger *merger, NameTable *names, Value *value)
{
    if (!value || !value->name)
        return;
    Name *name = name_intern(merger->arena, names, value->name, strlen(value->name));
    if (name->meaning)
        try_merge(merger, name->meaning, value);
    else
        name->meaning = value;
}

static void merge_namesakes(Merger *merger)
{
    NameTable names = {0};
    for (int i = 0; i < merger->function->params.count; i++)
        merge_with_namesake(merger, &names, merger->function->params.items[i].value);
    for (Block *block = merger->function->entry; block; block = block->next)
        for (Quad *quad = block->first; quad; quad = quad->next)
            merge_with_namesake(merger, &names, quad->result);
}

static void rename_to_groups(const Merger *merger, Block *block)
{
    for (Quad *quad = block->first; quad; quad = quad->next) {
        for (int i = 0; i < quad->arg_count; i++)
            if (is_variable(arg(quad, i)))
                quad_set_arg(quad, i, group_of(merger, arg(quad, i))->variable);
        if (quad->result)
            quad->result = group_of(merger, quad->result)->variable;
        if (quad->op == OP_COPY && quad->result == arg(quad, 0))
            quad_remove(quad);
    }
}

/* ---- Copies on edges ---- */

/* Makes the group's copy if nothing still needs its old value, and then the one that this frees.
 * Where a cycle was broken, `saved` holds the old value of `broken`. */
static void copy_while_free(const Merger *merger, Builder *builder, Group *group,
                            const Value *broken, Value *saved)
{
    while (group && group->source && group->readers == 0) {
        Value *source = group->source;
        bool is_saved = saved && source == broken;
        emit_copy(builder, group->variable, is_saved ? saved : source);
        group->source = NULL;
        group = !is_saved && is_variable(source) ? group_of(merger, source) : NULL;
        if (group)
            group->readers--;
    }
}

static Block *block_for_copies(Edge *edge)
{
    Block *from = edge->from;
    if (from->last->op == OP_JUMP)
        return from;
    Block *middle = edge_split(edge);
    /* A branch falls through when its condition fails, so that should lead to the next block. */
    Quad *branch = from->last;
    if (branch->op == OP_BRANCH && successor(from, 0) == from->next &&
        relation_can_negate(branch->relation, branch->type)) {
        branch->relation = relation_negated(branch->relation);
        branch_swap_edges(from);
    }
    return middle;
}

/* The phis of a block act at once, so their copies need an order, and a swap needs a temporary. */
static void copy_on_edge(const Merger *merger, Edge *edge)
{
    Block *target = edge->to;
    VEC(Group *) waiting = {0};
    for (Quad *phi = target->first; phi->op == OP_PHI; phi = phi->next) {
        Value *source = arg(phi, edge->index);
        if (source == phi->result)
            continue;
        VEC_PUSH(merger->arena, &waiting, group_of(merger, phi->result));
        VEC_LAST(&waiting)->source = source;
        if (is_variable(source))
            group_of(merger, source)->readers++;
    }
    if (waiting.count == 0)
        return;

    Builder builder = builder_at_end(block_for_copies(edge));
    for (int i = 0; i < waiting.count; i++)
        copy_while_free(merger, &builder, waiting.items[i], NULL, NULL);
    for (int i = 0; i < waiting.count; i++) {
        Group *group = waiting.items[i];
        if (!group->source)
            continue;
        Value *saved = emit_unary(&builder, OP_COPY, group->variable);
        group->readers = 0;
        copy_while_free(merger, &builder, group, group->variable, saved);
    }
}

void ssa_destruct(Function *function, Arena *scratch)
{
    if (!function->in_ssa)
        return;
    Merger merger = {
        .function = function,
        .arena = scratch,
        .groups = NEW_ARRAY(scratch, Group, function->value_count),
        .periods = NEW_ARRAY(scratch, Period, function->block_count),
        .live_in = NEW_ARRAY(scratch, const Value *, function->block_count),
    };
    number_quads(&merger);
    merge_across_phis(&merger, true);
    merge_across_phis(&merger, false);
    merge_namesakes(&merger);
    for (Block *block = function->entry; block; block = block->next)
        rename_to_groups(&merger, block);
    for (Block *block = function->entry; block; block = block->next) {
        for (int i = 0; i < block->preds.count; i++)
            copy_on_edge(&merger, block->preds.items[i]);
        while (block->first->op == OP_PHI)
            quad_remove(block->first);
    }
    function->in_ssa = false;
}
