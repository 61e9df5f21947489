/* The range of each integer, by iteration.
 *
 *     i := 0; while i < 100 do i := i + 1
 *
 * A loop is swept until its phis stop growing. A bound that grows is widened in large steps, so
 * that takes a few sweeps and not a hundred: i is [0, 0], then [0, 2^32]. Two more sweeps narrow it
 * again, to [0, 100]. Code outside loops is visited once.
 *
 * Which fact bounds an operand is the same in every sweep. So a loop is first written as a list of
 * equations, whose inputs point straight at the ranges that they read. */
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

/* How the range of one fact or of one quadruple's result follows from others. */
typedef struct {
    Range *result;
    const Fact *fact; /* its inputs are its value before it, and what that is compared with */
    const Quad *quad;
    Point point;
    const Range **inputs;
    int forward_count; /* of a phi: the inputs that do not come round a cycle, which stand first */
} Equation;

typedef struct {
    Ranges *ranges;
    const LoopForest *forest;
    Arena *arena;
    VEC(Equation) equations;
    Sweep sweep;
    bool has_changed; /* a phi of a cycle, in this sweep */
} Solver;

/* Where the range is kept that holds at the point. The value is neither a constant nor a copy. */
static const Range *kept_range(const Ranges *ranges, const Value *value, Point point)
{
    static const Range unknown = {INT64_MIN, INT64_MAX};
    if (value->type != TYPE_INTEGER || value->id >= ranges->facts->known_values)
        return &unknown;
    const Fact *fact = latest_fact(ranges->facts, value, point);
    return fact ? &fact->range : &ranges->of_value[value->id];
}

Range range_at_point(const Ranges *ranges, Value *value, Point point)
{
    value = copied_value(value);
    if (is_constant(value))
        return (Range){value->constant.integer, value->constant.integer};
    return *kept_range(ranges, value, point);
}

Range range_at(const Ranges *ranges, Value *value, const Quad *at)
{
    Range range = range_at_point(ranges, value, point_before(ranges->facts, at));
    return range_is_empty(range) ? FULL_RANGE : range;
}

/* ---- Writing the equations ---- */

static const Range *input_for(const Solver *solver, Value *value, Point point)
{
    value = copied_value(value);
    if (!is_constant(value))
        return kept_range(solver->ranges, value, point);
    Range *range = NEW(solver->arena, Range);
    *range = (Range){value->constant.integer, value->constant.integer};
    return range;
}

static Equation *add_equation(Solver *solver, Equation equation, int input_count)
{
    equation.inputs = NEW_ARRAY(solver->arena, const Range *, input_count);
    VEC_PUSH(solver->arena, &solver->equations, equation);
    return &VEC_LAST(&solver->equations);
}

static void add_fact(Solver *solver, Fact *fact)
{
    const Range **inputs = add_equation(solver, (Equation){&fact->range, .fact = fact}, 2)->inputs;
    inputs[0] = fact->earlier ? &fact->earlier->range : &solver->ranges->of_value[fact->value->id];
    inputs[1] = input_for(solver, fact->other, fact->first - 1);
}

static void add_phi(Solver *solver, const Quad *phi, Range *result)
{
    const int *place = solver->forest->place;
    Equation *equation = add_equation(solver, (Equation){result, .quad = phi}, phi->arg_count);
    for (int i = 0, last = phi->arg_count; i < phi->arg_count; i++) {
        const Edge *edge = phi->block->preds.items[i];
        bool goes_back = place[edge->from->id] >= place[edge->to->id];
        equation->inputs[goes_back ? --last : equation->forward_count++] =
            input_for(solver, arg(phi, i), point_on_edge(solver->ranges->facts, edge));
    }
}

/* A result that depends on no operand needs no equation. */
static void add_quad(Solver *solver, const Quad *quad, Point point)
{
    Range *result = &solver->ranges->of_value[quad->result->id];
    if (quad->op == OP_LOAD) {
        *result = quad->type == TYPE_LENGTH ? (Range){0, MAX_LENGTH} : FULL_RANGE;
    } else if (quad->op == OP_CALL) {
        *result = quad->callee->result_range;
    } else if (quad->op == OP_ORD) {
        *result = (Range){0, quad->type == TYPE_CHAR ? 255 : 1};
    } else if (quad->op == OP_PHI) {
        add_phi(solver, quad, result);
    } else {
        const Range **inputs =
            add_equation(solver, (Equation){result, .quad = quad, .point = point}, 2)->inputs;
        inputs[0] = input_for(solver, arg(quad, 0), point);
        inputs[1] = input_for(solver, arg(quad, quad->arg_count - 1), point);
    }
}

static void add_block(Solver *solver, const Block *block)
{
    const Facts *facts = solver->ranges->facts;
    Fact *fact = facts->blocks[block->id].first_fact;
    Point point = facts->blocks[block->id].start;
    for (const Quad *quad = block->first; quad; quad = quad->next) {
        for (; fact && fact->first <= point; fact = fact->next_in_block)
            add_fact(solver, fact);
        if (quad->result && quad->result->type == TYPE_INTEGER)
            add_quad(solver, quad, point);
        point = point_after(facts, quad, point);
    }
    for (; fact; fact = fact->next_in_block)
        add_fact(solver, fact);
}

/* ---- One equation ---- */

static Range range_after_fact(const Fact *fact, Range before, Range other)
{
    if (fact->offset == 0)
        return range_where(before, fact->relation, other);
    Range offset = {fact->offset, fact->offset};
    Range sum = range_where(range_apply(OP_ADD, before, offset, FULL_RANGE), fact->relation, other);
    return range_intersection(before, range_apply(OP_SUB, sum, offset, FULL_RANGE));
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

static Range range_of_phi(Solver *solver, const Equation *phi)
{
    int count = solver->sweep == FIRST ? phi->forward_count : phi->quad->arg_count;
    Range incoming = EMPTY_RANGE, old = *phi->result;
    for (int i = 0; i < count; i++)
        incoming = range_union(incoming, *phi->inputs[i]);
    if (count == phi->forward_count)
        return incoming;
    if (solver->sweep == GIVE_UP)
        return FULL_RANGE;
    if (solver->sweep == NARROW) {
        solver->has_changed |= !range_within(old, incoming);
        return range_intersection(old, incoming);
    }
    if (range_within(incoming, old))
        return old;
    solver->has_changed = true;
    return widened(old, incoming);
}

static Range evaluate(Solver *solver, const Equation *equation)
{
    const Quad *quad = equation->quad;
    if (!quad)
        return range_after_fact(equation->fact, *equation->inputs[0], *equation->inputs[1]);
    if (quad->op == OP_PHI)
        return range_of_phi(solver, equation);
    if (quad->op == OP_SELECT)
        return range_union(range_of_arm(solver->ranges, quad, 0, equation->point),
                           range_of_arm(solver->ranges, quad, 1, equation->point));
    return range_apply(quad->op, *equation->inputs[0], *equation->inputs[1], FULL_RANGE);
}

/* ---- Sweeps ---- */

/* Returns whether it has widened or narrowed a phi. */
static bool sweep_equations(Solver *solver, Sweep sweep)
{
    solver->sweep = sweep;
    solver->has_changed = false;
    for (int i = 0; i < solver->equations.count; i++)
        *solver->equations.items[i].result = evaluate(solver, &solver->equations.items[i]);
    return solver->has_changed;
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
static void settle_cycles(Solver *solver)
{
    for (int sweeps = 1; sweep_equations(solver, sweeps < MAX_SWEEPS ? WIDEN : GIVE_UP);)
        sweeps++;
    for (int sweeps = 0; sweeps < NARROWING_SWEEPS && sweep_equations(solver, NARROW);)
        sweeps++;
}

Ranges *ranges_find(const Function *function, Arena *arena)
{
    Solver solver = {NEW(arena, Ranges), loops_find(function, arena), .arena = arena};
    Ranges *ranges = solver.ranges;
    ranges->facts = facts_find(function, solver.forest->dominators, TYPE_INTEGER, arena);
    ranges->of_value = NEW_ARRAY(arena, Range, function->value_count);
    for (int id = 0; id < function->value_count; id++)
        ranges->of_value[id] = FULL_RANGE;
    for (int i = 0; i < function->params.count; i++)
        ranges->of_value[function->params.items[i].value->id] = function->params.items[i].range;

    for (int first = 0; first < solver.forest->order.count;) {
        int last = end_of_cycles(solver.forest, first);
        solver.equations.count = 0;
        for (int place = first; place <= MAX(first, last); place++)
            add_block(&solver, solver.forest->order.items[place]);
        sweep_equations(&solver, FIRST);
        if (last >= 0)
            settle_cycles(&solver);
        first = MAX(first, last) + 1;
    }
    return ranges;
}
