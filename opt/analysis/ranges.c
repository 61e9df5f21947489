/* The range of each integer, by iteration.
 *
 *     i := 0; while i < 100 do i := i + 1
 *
 * A loop is swept until its phis stop growing. A bound that grows is widened in large steps, so
 * that takes a few sweeps and not a hundred: i is [0, 0], then [0, 2^32]. Two more sweeps narrow it
 * again, to [0, 100]. Code outside loops is visited once. */
#include "opt/analysis/ranges.h"

#include "ir/cfg.h"
#include "opt/analysis/loops.h"
#include "opt/analysis/match.h"

/* After MAX_SWEEPS, the phis of a loop that has not settled become any integer. */
enum {
    MAX_SWEEPS = 14,
    NARROWING_SWEEPS = 2
};

typedef enum {
    FIRST,
    WIDEN,
    GIVE_UP,
    NARROW
} Sweep;

typedef struct {
    Ranges *ranges;
    const LoopForest *forest;
    Sweep sweep;
    bool grew;
} Solver;

Range range_at_point(const Ranges *ranges, Value *value, Point point)
{
    value = copied_value(value);
    if (is_constant(value))
        return (Range){value->constant.integer, value->constant.integer};
    if (value->type != TYPE_INTEGER || value->id >= ranges->facts->known_values)
        return FULL_RANGE;
    const Fact *fact = latest_fact(ranges->facts, value, point);
    return fact ? fact->range : ranges->of_value[value->id];
}

Range range_at(const Ranges *ranges, Value *value, const Quad *at)
{
    Range range = range_at_point(ranges, value, point_before(ranges->facts, at));
    return range_is_empty(range) ? FULL_RANGE : range;
}

/* ---- One step ---- */

static void apply_fact(const Ranges *ranges, Fact *fact)
{
    Range before = fact->earlier ? fact->earlier->range : ranges->of_value[fact->value->id];
    Range other = range_at_point(ranges, fact->other, fact->first - 1);
    if (fact->offset == 0) {
        fact->range = range_where(before, fact->relation, other);
        return;
    }
    Range offset = {fact->offset, fact->offset};
    Range sum = range_where(range_apply(OP_ADD, before, offset, FULL_RANGE), fact->relation, other);
    fact->range = range_intersection(before, range_apply(OP_SUB, sum, offset, FULL_RANGE));
}

/* An arm of `if a < b then a else b` is what it is when it is chosen. */
static Range range_of_arm(const Ranges *ranges, const Quad *select, int arm, Point point)
{
    Range range = range_at_point(ranges, arg(select, arm), point);
    const Quad *test = defined_by(arg(select, 2), OP_COMPARE);
    for (int side = 0; test && side < 2; side++) {
        if (arg(test, side) != arg(select, arm))
            continue;
        Relation relation = arm == 0 ? test->relation : relation_negated(test->relation);
        range = range_where(range, side == 0 ? relation : relation_swapped(relation),
                            range_at_point(ranges, arg(test, 1 - side), point));
    }
    return range;
}

static Range range_of_result(const Ranges *ranges, const Quad *quad, Point point)
{
    switch (quad->op) {
    case OP_LOAD:
        return quad->type == TYPE_LENGTH ? (Range){0, MAX_LENGTH} : FULL_RANGE;
    case OP_CALL:
        return quad->callee->result_range;
    case OP_ORD:
        return (Range){0, quad->type == TYPE_CHAR ? 255 : 1};
    case OP_SELECT:
        return range_union(range_of_arm(ranges, quad, 0, point),
                           range_of_arm(ranges, quad, 1, point));
    default:
        return range_apply(quad->op, range_at_point(ranges, arg(quad, 0), point),
                           range_at_point(ranges, arg(quad, quad->arg_count - 1), point),
                           FULL_RANGE);
    }
}

/* The last step but one matters most: below the greatest integer, `i + 1` does not wrap. */
static Range widened(Range old, Range grown)
{
    static const int64_t uppers[] = {INT64_C(1) << 32, INT64_C(1) << 61, INT64_MAX - 1, INT64_MAX};
    static const int64_t lowers[] = {0, -1, -(INT64_C(1) << 61), INT64_MIN + 1, INT64_MIN};
    if (range_is_empty(old))
        return grown;
    int upper = 0, lower = 0;
    while (uppers[upper] < grown.most)
        upper++;
    while (lowers[lower] > grown.least)
        lower++;
    return (Range){grown.least < old.least ? lowers[lower] : old.least,
                   grown.most > old.most ? uppers[upper] : old.most};
}

static bool goes_back(const Solver *solver, const Edge *edge)
{
    return solver->forest->place[edge->from->id] >= solver->forest->place[edge->to->id];
}

static void visit_phi(Solver *solver, const Quad *phi)
{
    Range incoming = EMPTY_RANGE, *range = &solver->ranges->of_value[phi->result->id];
    bool is_in_cycle = false;
    for (int i = 0; i < phi->arg_count; i++) {
        const Edge *edge = phi->block->preds.items[i];
        is_in_cycle |= goes_back(solver, edge);
        if (solver->sweep == FIRST && goes_back(solver, edge))
            continue;
        Point point = point_on_edge(solver->ranges->facts, edge);
        incoming = range_union(incoming, range_at_point(solver->ranges, arg(phi, i), point));
    }
    if (!is_in_cycle || solver->sweep == FIRST) {
        *range = incoming;
    } else if (solver->sweep == NARROW) {
        *range = range_intersection(*range, incoming);
    } else if (solver->sweep == GIVE_UP) {
        *range = FULL_RANGE;
    } else if (!range_within(incoming, *range)) {
        *range = widened(*range, incoming);
        solver->grew = true;
    }
}

static void visit_block(Solver *solver, const Block *block)
{
    Ranges *ranges = solver->ranges;
    const BlockPoints *points = &ranges->facts->blocks[block->id];
    Fact *fact = points->first_fact;
    Point point = points->start;
    for (const Quad *quad = block->first; quad; quad = quad->next) {
        for (; fact && fact->first <= point; fact = fact->next_in_block)
            apply_fact(ranges, fact);
        bool gives_integer = quad->result && quad->result->type == TYPE_INTEGER;
        if (gives_integer && quad->op == OP_PHI)
            visit_phi(solver, quad);
        else if (gives_integer)
            ranges->of_value[quad->result->id] = range_of_result(ranges, quad, point);
        point = point_after(ranges->facts, quad, point);
    }
    for (; fact; fact = fact->next_in_block)
        apply_fact(ranges, fact);
}

/* ---- Sweeps ---- */

static void sweep_blocks(Solver *solver, Sweep sweep, int first, int last)
{
    solver->sweep = sweep;
    solver->grew = false;
    for (int place = first; place <= last; place++)
        visit_block(solver, solver->forest->order.items[place]);
}

/* The last place of the cycles that begin at `first`, or -1 if none does. */
static int end_of_cycles(const LoopForest *forest, int first)
{
    int last = -1;
    for (int place = first; place <= MAX(first, last); place++) {
        const Block *block = forest->order.items[place];
        for (int i = 0; i < block->preds.count; i++) {
            int source = forest->place[predecessor(block, i)->id];
            if (source >= place)
                last = MAX(last, source);
        }
    }
    return last;
}

/* Each range is true once a whole sweep changes no phi. Narrowing keeps them true. */
static void settle_cycles(Solver *solver, int first, int last)
{
    int sweeps = 0;
    do
        sweep_blocks(solver, ++sweeps < MAX_SWEEPS ? WIDEN : GIVE_UP, first, last);
    while (solver->grew);
    for (int i = 0; i < NARROWING_SWEEPS; i++)
        sweep_blocks(solver, NARROW, first, last);
}

Ranges *ranges_find(const Function *function, Arena *arena)
{
    Solver solver = {.ranges = NEW(arena, Ranges), .forest = loops_find(function, arena)};
    Ranges *ranges = solver.ranges;
    ranges->facts = facts_find(function, solver.forest->dominators, TYPE_INTEGER, arena);
    ranges->of_value = NEW_ARRAY(arena, Range, function->value_count);
    for (int id = 0; id < function->value_count; id++)
        ranges->of_value[id] = FULL_RANGE;
    for (int i = 0; i < function->params.count; i++)
        ranges->of_value[function->params.items[i].value->id] = function->params.items[i].range;

    for (int first = 0; first < solver.forest->order.count;) {
        int last = end_of_cycles(solver.forest, first);
        sweep_blocks(&solver, FIRST, first, MAX(first, last));
        if (last >= 0)
            settle_cycles(&solver, first, last);
        first = MAX(first, last) + 1;
    }
    return ranges;
}
