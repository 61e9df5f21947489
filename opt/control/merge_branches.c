/* Branch merging: the tests of an `and` or an `or` are made together, with one branch for all.
 *
 *     if not a[i] and not b[j]    =>    if (0 <= j < length of b) and (a[i] or b[j]) then goto out;
 *     then ...;                         if not a[i] and not b[j] then ...;
 *     out:                              out:
 *
 * On the right, the first `or` reads both of its operands. Each test of an element may go either
 * way, and is often mispredicted. Together they nearly always lead out, and when they do not, the
 * old tests are sure to pass. The processor predicts both.
 *
 * The chain of old tests stays, and reports every error. The merged test only finds a short cut,
 * which is right if
 *
 * 1. every test can lead to one block, and brings its phis the same values;
 * 2. the blocks between the tests only compute, load and check;
 * 3. each of those checks would pass, which a run-time test shows;
 * 4. each load is safe where the program might not have made it: see opt/analysis/speculation.h. */
#include "ir/profile.h"
#include "opt/analysis/frequency.h"
#include "opt/analysis/match.h"
#include "opt/analysis/speculation.h"
#include "opt/edit/strip_mine.h"
#include "opt/passes.h"
#include "target/costs.h"

enum {
    MAX_CHAINS = 200, /* in one function: each adds blocks, which slow all later passes */
    MAX_TESTS = 4,
    MAX_DEPTH = 3, /* of the searches through operands */
    MAX_BLOCK_SIZE = 24
};

typedef struct {
    PassContext *context;
    const Aliases *aliases; /* found when first needed */
    Edge *exits[MAX_TESTS]; /* from each test of the chain in hand, to the common block */
    int test_count;
    Map unproved; /* the loads that need run-time tests, and the arrays that may be nil */
} Chain;

static Block *block_after_test(const Edge *exit)
{
    return successor(exit->from, exit == exit->from->succs.items[0]);
}

/* ---- Whether it is safe ---- */

static const Quad *first_test(const Chain *chain)
{
    return chain->exits[0]->from->last;
}

static bool note_unproved(Chain *chain, const void *load_or_array)
{
    map_put(chain->context->arena, &chain->unproved, pointer_key(load_or_array), chain);
    return true;
}

/* Whether the element exists if its pointer is not nil and each of its indices is in range. */
static bool can_guard_element(Chain *chain, Value *address, int64_t size, int depth)
{
    const Quad *element = defined_by(address, OP_ARRAY);
    if (!element || !has_length(element) || element->size < size || depth == MAX_DEPTH)
        return false;
    Value *array = operand(element, 0);
    if (defined_by(array, OP_ARRAY))
        return can_guard_element(chain, array, size, depth + 1);
    return array_exists(chain->aliases, array, first_test(chain)) ||
           (array_exists_unless_nil(chain->aliases, array, first_test(chain)) &&
            note_unproved(chain, array));
}

static bool can_run_early(Chain *chain, const Quad *quad)
{
    const PassContext *context = chain->context;
    if (quad->op != OP_LOAD)
        return quad_is_pure(quad) || quad->op == OP_CHECK_BOUNDS || quad->op == OP_CHECK_NIL;
    if (!chain->aliases)
        chain->aliases = aliases_find(context->modref, context->function, context->arena);
    Location location = location_of(chain->aliases, quad);
    return can_speculate(chain->aliases, &location, first_test(chain)) ||
           (!quad_needs_vectors(quad) &&
            can_guard_element(chain, operand(quad, 0), quad->size, 0) &&
            note_unproved(chain, quad));
}

/* ---- Whether it pays ---- */

static bool comes_from_element(Value *value, int depth)
{
    const Quad *def = copied_value(value)->def;
    if (def && def->op == OP_LOAD)
        return def->type != TYPE_LENGTH && defined_by(operand(def, 0), OP_ARRAY);
    for (int i = 0; def && quad_is_expression(def) && depth < MAX_DEPTH && i < def->arg_count; i++)
        if (comes_from_element(arg(def, i), depth + 1))
            return true;
    return false;
}

/* A boolean, or an integer that is used as one, may well be either way. */
static bool tests_flag(const Quad *test)
{
    const Value *y = operand(test, 1);
    return test->type == TYPE_BOOLEAN ||
           (test->type == TYPE_INTEGER && is_constant(y) && magnitude(y->constant.integer) <= 1);
}

/* A further test helps if it often leads out, as one that goes on only if two numbers are equal
 * does. After `a[i] < b[i]` the merged test would be as hard to predict as the first. */
static bool often_leads_out(const Edge *exit)
{
    const Quad *test = exit->from->last;
    return tests_flag(test) || (test->type != TYPE_REAL && relation_along(exit) == REL_NE);
}

static bool tests_element(const Quad *test)
{
    return test->op == OP_BRANCH && test->type != TYPE_POINTER &&
           (comes_from_element(arg(test, 0), 0) || comes_from_element(arg(test, 1), 0));
}

/* In `(k[i] >= 0) and a[k[i]]` the first test is there to make the second safe. */
static bool reads_tested_value(const Chain *chain, const Quad *quad)
{
    for (int i = 0; i < 2 * chain->test_count; i++) {
        const Value *tested = operand(chain->exits[i / 2]->from->last, i % 2);
        for (int j = 0; j < quad->arg_count; j++)
            if (operand(quad, j) == tested && comes_from_element(arg(quad, j), 0))
                return true;
    }
    return false;
}

/* Without a profile, the answer is no. */
static bool is_seldom_mispredicted(const Chain *chain)
{
    float misses = 0, runs = profiled_runs(chain->exits[0]->from);
    for (int i = 0; i < chain->test_count; i++)
        misses += chain->exits[i]->from->succs.items[0]->counts.misses;
    return 100 * misses < runs * (float)threshold(chain->context, PARAM_IF_CONVERT_MISS_PERCENT);
}

/* ---- Finding a chain ---- */

static bool extend_chain(Chain *chain)
{
    const Edge *first = chain->exits[0];
    Block *block = block_after_test(chain->exits[chain->test_count - 1]);
    const Quad *test = block->last;
    if (chain->test_count == MAX_TESTS || block->preds.count != 1 || !tests_element(test))
        return false;
    Edge *exit = block->succs.items[successor(block, 0) != first->to];
    if (exit->to != first->to || !edges_agree(exit, first) || !often_leads_out(exit))
        return false;
    int work = 0, size = 0;
    for (const Quad *quad = block->first; quad; quad = quad->next) {
        if (++size > MAX_BLOCK_SIZE || (quad != test && reads_tested_value(chain, quad)))
            return false;
        work += op_is(quad->op, OP_CHECKS) ? 0 : quad_work(quad);
    }
    if (work > threshold(chain->context, PARAM_MERGE_MAX_WORK))
        return false;
    for (const Quad *quad = block->first; quad && quad != test; quad = quad->next)
        if (!can_run_early(chain, quad))
            return false;
    chain->exits[chain->test_count++] = exit;
    return true;
}

/* A test that leaves its loop mostly does not, and so is predicted as it is. */
static bool find_chain(Chain *chain, const LoopForest *loops, Block *head)
{
    const Loop *loop = innermost_loop(loops, head);
    if (!tests_element(head->last) || !tests_flag(head->last) || loop_is_cold(loop))
        return false;
    for (int i = 0; i < 2; i++) {
        chain->exits[0] = head->succs.items[i];
        chain->test_count = 1;
        chain->unproved = (Map){0};
        if (loop && !loop_contains(loop, successor(head, i)))
            continue;
        while (extend_chain(chain))
            continue;
        if (chain->test_count > 1)
            return !is_seldom_mispredicted(chain);
    }
    return false;
}

/* ---- The merged test ---- */

typedef struct {
    Chain *chain;
    Builder builder;
    Block *old_test;
    Map copies; /* of the values that the chain computes */
    VEC(Condition) guards;
} Merger;

static Value *copy_of(const Merger *merger, Value *value)
{
    Value *copy = map_get(&merger->copies, pointer_key(copied_value(value)));
    return copy ? copy : copied_value(value);
}

/* Leaves the decision to the old tests unless the condition holds. */
static void require(Merger *merger, Value *x, Relation relation, Value *y)
{
    Condition guard = {relation, copy_of(merger, x), copy_of(merger, y)};
    for (int i = 0; i < merger->guards.count; i++) {
        Condition known = merger->guards.items[i];
        if (known.relation == relation && known.x == guard.x && known.y == guard.y)
            return;
    }
    VEC_PUSH(merger->chain->context->arena, &merger->guards, guard);
    go_on_if(&merger->builder, guard, merger->old_test);
}

static void require_in_range(Merger *merger, Value *index, Value *length)
{
    require(merger, index, REL_GE, constant_integer(builder_program(&merger->builder), 0));
    require(merger, index, REL_LT, length);
}

static void require_not_nil(Merger *merger, Value *pointer)
{
    require(merger, pointer, REL_NE,
            constant_zero(builder_program(&merger->builder), TYPE_POINTER));
}

/* The algebra pass later removes the tests that the ranges decide. */
static void guard_element(Merger *merger, const Quad *element)
{
    Value *array = operand(element, 0);
    if (defined_by(array, OP_ARRAY))
        guard_element(merger, array->def);
    else if (map_get(&merger->chain->unproved, pointer_key(array)))
        require_not_nil(merger, array);
    require_in_range(merger, arg(element, 1), known_length(element));
}

static void run_early(Merger *merger, const Quad *quad)
{
    if (map_get(&merger->chain->unproved, pointer_key(quad)))
        guard_element(merger, operand(quad, 0)->def);
    if (quad_is_open_check(quad) && quad->op == OP_CHECK_NIL)
        require_not_nil(merger, arg(quad, 0));
    else if (quad_is_open_check(quad))
        require_in_range(merger, arg(quad, 0), arg(quad, 1));
    if (!quad->result)
        return;
    Quad *copy = quad_new_like(quad->block->function, quad, quad->arg_count);
    for (int i = 0; i < quad->arg_count; i++)
        quad_set_arg(copy, i, copy_of(merger, arg(quad, i)));
    map_put(merger->chain->context->arena, &merger->copies, pointer_key(quad->result),
            emit(&merger->builder, copy)->result);
}

static Value *either(Merger *merger, Value *so_far, Value *more)
{
    return so_far ? emit_binary(&merger->builder, OP_OR, so_far, more) : more;
}

/* Whether any test leads out. One comparison serves all that ask whether an integer is not zero. */
static Value *emit_leaves(Merger *merger)
{
    Builder *builder = &merger->builder;
    Value *leaves = NULL, *bits = NULL;
    for (int i = 0; i < merger->chain->test_count; i++) {
        const Edge *exit = merger->chain->exits[i];
        const Quad *test = exit->from->last;
        Value *x = copy_of(merger, arg(test, 0)), *y = copy_of(merger, arg(test, 1));
        if (test->type == TYPE_INTEGER && is_integer(y, 0) && relation_along(exit) == REL_NE)
            bits = either(merger, bits, x);
        else
            leaves = either(merger, leaves, emit_compare(builder, relation_along(exit), x, y));
    }
    Value *zero = constant_integer(builder_program(builder), 0);
    return bits ? either(merger, leaves, emit_compare(builder, REL_NE, bits, zero)) : leaves;
}

static void merge_chain(Chain *chain)
{
    Block *head = chain->exits[0]->from;
    Merger merger = {
        chain, {.block = head, .pos = head->last->pos}, .old_test = block_split_before(head->last)};
    merger.old_test->is_cold = true;
    block_remove_terminator(head);
    for (int i = 1; i < chain->test_count; i++)
        for (const Quad *quad = chain->exits[i]->from->first; quad->next; quad = quad->next)
            run_early(&merger, quad);
    Value *leaves = emit_leaves(&merger);
    emit_branch(&merger.builder, REL_NE, leaves, constant_boolean(chain->context->program, false),
                chain->exits[0]->to, chain->exits[1]->from);
    edge_copy_phi_args(merger.builder.block->succs.items[0], chain->exits[0]);
}

void pass_merge_branches(PassContext *context)
{
    Chain chain = {.context = context};
    const LoopForest *loops = loops_find(context->function, context->arena);
    bool *is_taken = NEW_ARRAY(context->arena, bool, loops->known_blocks);
    for (int i = 0, merged = 0; i < loops->order.count && merged < MAX_CHAINS; i++) {
        Block *head = loops->order.items[i];
        if (is_taken[head->id] || !find_chain(&chain, loops, head) ||
            !may_change(context, head->last, "one branch decides these %d tests together",
                        chain.test_count))
            continue;
        for (int j = 1; j < chain.test_count; j++)
            is_taken[chain.exits[j]->from->id] = true;
        merge_chain(&chain);
        merged++;
    }
}
