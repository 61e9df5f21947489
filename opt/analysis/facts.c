/* Collecting facts, in one walk down the dominator tree.
 *
 * Each fact has a point of its own, so "all that was known before it" is the point before. An edge
 * into a join has points too, which nothing else shares: its facts serve the join's phis. */
#include "opt/analysis/facts.h"

#include "ir/cfg.h"
#include "opt/analysis/match.h"

/* Searches give up after so many steps, and then know less. */
enum {
    MAX_STEPS = 48
};

/* The points on either side of the facts that one check or edge brings. */
typedef struct {
    Point before, after;
} Interval;

typedef struct {
    Facts *facts;
    Program *program;
    Type type;
    Arena *arena;
    Point point;
    Fact **link; /* where the block's next fact goes */
} Collector;

static void add_fact(Collector *collector, Value *value, int64_t offset, Relation relation,
                     Value *other)
{
    if (!is_variable(value))
        return;
    Fact *fact = NEW(collector->arena, Fact);
    *fact = (Fact){value, offset, relation, other, .first = ++collector->point};
    *collector->link = fact;
    collector->link = &fact->next_in_block;
}

/* A fact on `i + 1` is one on `i` too. */
static void learn_one_side(Collector *collector, Value *x, Relation relation, Value *y)
{
    add_fact(collector, x, 0, relation, y);
    Offset sum = offset_of(x);
    if (sum.base != x)
        add_fact(collector, sum.base, sum.amount, relation, y);
}

static void learn(Collector *collector, Value *x, Relation relation, Value *y)
{
    if (x->type != collector->type)
        return;
    x = copied_value(x);
    y = copied_value(y);
    learn_one_side(collector, x, relation, y);
    learn_one_side(collector, y, relation_swapped(relation), x);
}

static void learn_bound(Collector *collector, Value *x, Relation relation, int64_t bound)
{
    learn(collector, x, relation, constant_of(collector->program, x->type, (Scalar){bound}));
}

static void learn_from_quad(Collector *collector, const Quad *quad)
{
    Value *x = arg(quad, 0);
    switch (quad->op) {
    case OP_CHECK_BOUNDS:
        learn_bound(collector, arg(quad, 1), REL_LE, MAX_LENGTH);
        learn_bound(collector, x, REL_GE, 0);
        learn(collector, x, REL_LT, arg(quad, 1));
        break;
    case OP_CHECK_NIL:
    case OP_CHECK_DIVISOR:
        learn_bound(collector, x, REL_NE, 0);
        break;
    case OP_CHECK_SIZE:
        learn_bound(collector, x, REL_GE, 1);
        break;
    case OP_CHECK_CHAR:
        learn_bound(collector, x, REL_GE, 0);
        learn_bound(collector, x, REL_LE, 255);
        break;
    case OP_NEW:
        learn_bound(collector, x, REL_LE, MAX_LENGTH);
        break;
    default:
        break;
    }
}

static void learn_from_edge(Collector *collector, const Edge *edge)
{
    const Quad *branch = edge->from->last;
    if (branch->op != OP_BRANCH)
        return;
    learn(collector, arg(branch, 0), relation_along(edge), arg(branch, 1));
}

static void note_interval(Collector *collector, const void *cause, Point before)
{
    if (collector->point == before)
        return;
    Interval *interval = NEW(collector->arena, Interval);
    *interval = (Interval){before, collector->point};
    map_put(collector->arena, &collector->facts->intervals, pointer_key(cause), interval);
}

static void collect_on_edge_to_join(Collector *collector, const Edge *edge)
{
    Fact **first = collector->link;
    Point before = ++collector->point;
    learn_from_edge(collector, edge);
    note_interval(collector, edge, before);
    for (Fact *fact = *first; fact; fact = fact->next_in_block)
        fact->last = collector->point;
}

/* The block's one incoming edge, back edges apart, or NULL. */
static const Edge *only_way_in(const Dominators *dominators, const Block *block)
{
    const Edge *way_in = NULL;
    for (int i = 0; i < block->preds.count; i++) {
        if (dominates(dominators, block, predecessor(block, i)))
            continue;
        if (way_in)
            return NULL;
        way_in = block->preds.items[i];
    }
    return way_in;
}

/* Until link_facts, a block's `last` is the point at which it opens. */
static void collect_in_block(Collector *collector, const Block *block)
{
    BlockPoints *points = &collector->facts->blocks[block->id];
    collector->link = &points->first_fact;
    points->last = ++collector->point;
    const Edge *way_in = only_way_in(collector->facts->dominators, block);
    if (way_in)
        learn_from_edge(collector, way_in);
    points->start = collector->point;
    for (const Quad *quad = block->first; quad; quad = quad->next) {
        if (!op_is(quad->op, OP_CHECKS | OP_ALLOCATES))
            continue;
        Point before = collector->point;
        learn_from_quad(collector, quad);
        note_interval(collector, quad, before);
    }
    points->end = collector->point;
    for (int i = 0; i < block->succs.count; i++)
        if (successor(block, i)->preds.count > 1)
            collect_on_edge_to_join(collector, block->succs.items[i]);
}

static void link_facts(const Collector *collector, const Block *block)
{
    Facts *facts = collector->facts;
    BlockVec preorder = facts->dominators->preorder;
    int following = facts->dominators->nodes[block->id].last + 1;
    BlockPoints *points = &facts->blocks[block->id];
    points->last = following < preorder.count
                       ? facts->blocks[preorder.items[following]->id].last - 1
                       : collector->point;
    for (Fact *fact = points->first_fact; fact; fact = fact->next_in_block) {
        if (fact->last == 0)
            fact->last = points->last;
        FactVec *list = &facts->on_value[fact->value->id];
        fact->earlier = list->count > 0 ? VEC_LAST(list) : NULL;
        while (fact->earlier && fact->earlier->last < fact->first)
            fact->earlier = fact->earlier->earlier;
        VEC_PUSH(collector->arena, list, fact);
    }
}

Facts *facts_find(const Function *function, const Dominators *dominators, Type type, Arena *arena)
{
    Facts *facts = NEW(arena, Facts);
    *facts = (Facts){dominators, function->block_count, function->value_count,
                     .blocks = NEW_ARRAY(arena, BlockPoints, function->block_count),
                     .on_value = NEW_ARRAY(arena, FactVec, function->value_count)};
    Collector collector = {facts, function->program, type, .arena = arena};
    for (int i = 0; i < dominators->preorder.count; i++)
        collect_in_block(&collector, dominators->preorder.items[i]);
    for (int i = 0; i < dominators->preorder.count; i++)
        link_facts(&collector, dominators->preorder.items[i]);
    return facts;
}

/* ---- Questions ---- */

/* Point 0 lies before the function, where no fact holds. */
static BlockPoints points_of(const Facts *facts, const Block *block)
{
    return block->id < facts->known_blocks ? facts->blocks[block->id] : (BlockPoints){0};
}

static const Interval *interval_of(const Facts *facts, const Quad *quad)
{
    if (!op_is(quad->op, OP_CHECKS | OP_ALLOCATES))
        return NULL;
    const Interval *interval = map_get(&facts->intervals, pointer_key(quad));
    BlockPoints points = points_of(facts, quad->block);
    bool has_not_moved =
        interval && points.start <= interval->before && interval->after <= points.end;
    return has_not_moved ? interval : NULL;
}

Point point_after(const Facts *facts, const Quad *quad, Point point)
{
    const Interval *interval = interval_of(facts, quad);
    return interval ? interval->after : point;
}

Point point_before(const Facts *facts, const Quad *quad)
{
    Point start = points_of(facts, quad->block).start;
    const Quad *earlier = quad;
    for (int step = 0; earlier && step < MAX_STEPS; step++, earlier = earlier->prev) {
        const Interval *interval = interval_of(facts, earlier);
        if (interval)
            return earlier == quad ? interval->before : interval->after;
    }
    return start;
}

Point point_on_edge(const Facts *facts, const Edge *edge)
{
    const Interval *interval = map_get(&facts->intervals, pointer_key(edge));
    return interval ? interval->after : points_of(facts, edge->from).end;
}

const Fact *latest_fact(const Facts *facts, const Value *value, Point point)
{
    if (!is_variable(value) || value->id >= facts->known_values)
        return NULL;
    FactVec list = facts->on_value[value->id];
    int begun = 0;
    for (int not_begun = list.count; begun < not_begun;) {
        int middle = (begun + not_begun) / 2;
        if (list.items[middle]->first <= point)
            begun = middle + 1;
        else
            not_begun = middle;
    }
    const Fact *fact = begun > 0 ? list.items[begun - 1] : NULL;
    for (int step = 0; fact && step < MAX_STEPS; step++, fact = fact->earlier)
        if (fact->last >= point)
            return fact;
    return NULL;
}

bool facts_say_unequal(const Facts *facts, const Value *value, const Value *other, Point point)
{
    const Fact *fact = latest_fact(facts, value, point);
    for (int step = 0; fact && step < MAX_STEPS; step++, fact = fact->earlier)
        if (fact->relation == REL_NE && fact->offset == 0 && fact->other == other)
            return true;
    return false;
}
