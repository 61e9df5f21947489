/* Memoisation: a recursion that branches out keeps its results in a table.
 *
 *     function fib(n)                   function fib.2(n)
 *       if n < 2 then n            =>     if the table has n then its entry
 *       else fib(n - 1) + fib(n - 2)      else (if n < 2 then n else fib.2(n - 1) + fib.2(n - 2)),
 *                                              which becomes the entry
 *
 * Different ways down such a recursion often arrive at the same arguments, and each entry that is
 * found saves a whole subtree of calls. That is right if equal arguments give equal calls:
 *
 * 1. The function changes nothing but its own frame, and *counters*: variables that it only adds
 *    to, as in `found := found + 1`. An entry also holds what its call added to each.
 * 2. The *keys*, which are the parameters that change on the way down, can be compared exactly.
 * 3. Memory and the other parameters are as they were. So each call from outside starts a new
 *    *epoch*, in which older entries do not count; and no such call is made during the recursion.
 *
 * No call is added or moved, and one is skipped only after its equal has come back. A check that
 * fails or a call that never returns therefore does so where it did.
 *
 * A function with a loop gets a table too, where its callers' loops are likely to repeat their
 * arguments, as in `factorial(n mod 10)`. It must read no memory, and all its parameters are keys.
 *
 * This file chooses the functions, and memo_table.c writes their new versions. */
#include "opt/analysis/match.h"
#include "opt/analysis/speculation.h"
#include "opt/calls/expand.h"
#include "opt/calls/memo_table.h"
#include "opt/passes.h"

enum {
    MAX_TABLES = 16, /* in one program: each may take a megabyte */
    MAX_DIGIT_BASE = 1000,
    WORD = sizeof(Scalar)
};

/* ---- Recursions that branch out ---- */

static bool is_self_call(const Quad *quad)
{
    return quad->op == OP_CALL && quad->callee == quad->block->function;
}

/* A call of the function itself that can follow another, or NULL if the recursion is a chain. */
static const Quad *second_call(const Function *function, QuadVec sites, Arena *arena)
{
    bool *is_seen = NEW_ARRAY(arena, bool, function->block_count);
    QuadVec pending = {0};
    for (int i = 0; i < sites.count; i++)
        if (is_self_call(sites.items[i]))
            VEC_PUSH(arena, &pending, sites.items[i]->next);
    while (pending.count > 0) {
        const Quad *start = VEC_POP(&pending);
        for (const Quad *quad = start; quad; quad = quad->next)
            if (is_self_call(quad))
                return quad;
        for (int i = 0; i < start->block->succs.count; i++) {
            const Block *next = successor(start->block, i);
            if (!is_seen[next->id])
                VEC_PUSH(arena, &pending, next->first);
            is_seen[next->id] = true;
        }
    }
    return NULL;
}

/* Reals are no keys, since 0.0 = -0.0. Nor are pointers: one address may serve several frames. */
static bool can_be_key(const Value *param)
{
    return param->type != TYPE_REAL && param->type != TYPE_POINTER;
}

static bool find_keys(MemoPlan *plan)
{
    for (int i = 0; i < plan->function->params.count; i++) {
        const Value *param = plan->function->params.items[i].value;
        bool changes = false;
        for (int j = 0; j < plan->call_sites.count; j++) {
            const Quad *call = plan->call_sites.items[j];
            changes |= is_self_call(call) && operand(call, i) != param;
        }
        if (!changes)
            continue;
        if (!can_be_key(param) || plan->key_count == MAX_KEYS)
            return false;
        plan->keys[plan->key_count++] = i;
    }
    return plan->key_count > 0;
}

/* An address that is the same all the way down: of a global, a `var` parameter or an outer
 * subprogram's variable. */
static bool is_fixed_address(const Value *address)
{
    return !(defined_by(address, OP_FIELD) ? arg(address->def, 0) : address)->def;
}

static bool is_same_address(const Value *a, const Value *b)
{
    return a == b || (defined_by(a, OP_FIELD) && defined_by(b, OP_FIELD) &&
                      a->def->field == b->def->field && arg(a->def, 0) == arg(b->def, 0));
}

/* If the load opens `x := x + e` or `x := x - e`, which reads x for nothing else and lets nothing
 * change it meanwhile: the store. Otherwise NULL. */
static const Quad *store_of_increment(const Quad *load)
{
    if (load->op != OP_LOAD || load->type != TYPE_INTEGER || !has_one_use(load->result))
        return NULL;
    const Quad *sum = load->result->uses->quad, *store = load;
    if (sum->op != OP_ADD && !(sum->op == OP_SUB && arg(sum, 0) == load->result))
        return NULL;
    const Quad *other = defined_by(arg(sum, arg(sum, 0) == load->result), OP_LOAD);
    if (other && is_same_address(arg(other, 0), arg(load, 0)))
        return NULL;
    while (store && !op_is(store->op, OP_WRITES | OP_CALLS))
        store = store->next;
    bool is_increment = has_one_use(sum->result) && store && store->op == OP_STORE &&
                        arg(store, 1) == sum->result &&
                        is_same_address(arg(store, 0), arg(load, 0));
    return is_increment ? store : NULL;
}

/* A look-up reads the counter, although the call might not have. */
static bool add_counter(MemoPlan *plan, const Aliases *aliases, Value *address)
{
    for (int i = 0; i < plan->counter_count; i++)
        if (is_same_address(plan->counters[i], address))
            return true;
    Location place = location_at(aliases, address, TYPE_INTEGER, WORD);
    if (plan->counter_count == MAX_COUNTERS || !is_fixed_address(address) ||
        !can_speculate(aliases, &place, plan->function->entry->first))
        return false;
    plan->counters[plan->counter_count++] = address;
    return true;
}

static bool writes_own_frame(const Aliases *aliases, const Quad *quad)
{
    Value *address = accessed_address(quad, ACCESS_WRITE);
    Target target = address ? pointer_target(aliases->pointers, address) : (Target){0};
    return target_object(&target) && target_object(&target)->kind == OBJECT_SLOT;
}

/* Whether the function has no effect but on counters, which this finds. */
static bool find_counters(MemoPlan *plan, const Aliases *aliases, const CallGraph *graph)
{
    const Function *function = plan->function;
    for (const Block *block = function->entry; block; block = block->next) {
        const Quad *increment = NULL;
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            if (store_of_increment(quad))
                increment = store_of_increment(quad);
            if (is_self_call(quad) || writes_own_frame(aliases, quad))
                continue;
            bool is_harmless = !op_is(quad->op, OP_WRITES | OP_CALLS | OP_ALLOCATES);
            if (quad == increment)
                is_harmless = add_counter(plan, aliases, arg(quad, 0));
            else if (is_program_call(quad))
                is_harmless = function_only_computes(aliases->modref, quad->callee) &&
                              call_node(graph, quad->callee)->component !=
                                  call_node(graph, function)->component;
            if (!is_harmless)
                return false;
        }
    }
    return true;
}

/* By anything but its own increments. */
static bool is_counter_read(const MemoPlan *plan, const Aliases *aliases, Value *counter)
{
    Location place = location_at(aliases, counter, TYPE_INTEGER, WORD);
    for (const Block *block = plan->function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            if (!is_self_call(quad) && quad_may_access(aliases, quad, &place, ACCESS_READ) &&
                !(store_of_increment(quad) && is_same_address(arg(quad, 0), counter)))
                return true;
    return false;
}

/* Why the function cannot have a table, or NULL. Fills in the plan. */
static const char *obstacle(const PassContext *context, const CallGraph *graph, MemoPlan *plan)
{
    const Function *function = plan->function;
    if (blocks_code_size(blocks_of(function, context->arena)) >
        threshold(context, PARAM_MEMOIZE_MAX_SIZE))
        return "it is too large";
    if (!find_keys(plan))
        return "its calls differ in more than a few integers, chars and booleans";
    const Aliases *aliases = aliases_find(context->modref, function, context->arena);
    if (!find_counters(plan, aliases, graph))
        return "it does more than compute and count";
    for (int i = 0; i < plan->counter_count; i++)
        if (is_counter_read(plan, aliases, plan->counters[i]))
            return "it reads a variable that it changes";
    return NULL;
}

/* ---- Calls from loops ---- */

static bool is_digit(const Value *value)
{
    const Value *base = defined_by(value, OP_MOD) ? operand(value->def, 1) : NULL;
    return base && is_constant(base) && magnitude(base->constant.integer) <= MAX_DIGIT_BASE;
}

/* A variable of an inner loop passes through its values again and again. So may an x in the loop
 * `x := f(x)`, since such sequences run into each other. */
static bool comes_round(const LoopForest *forest, const Quad *call, const Value *value)
{
    const Loop *loop = defined_by(value, OP_PHI) ? loop_headed_by(forest, value->def->block) : NULL;
    for (int i = 0; loop && i < MIN(value->def->arg_count, 2); i++)
        if (loop->depth > 1 || operand(value->def, i) == call->result)
            return true;
    return false;
}

/* It may well be the count of the function's loop, as in `power(d, 3)`. Inlined and written out,
 * such a loop is faster than a look-up. */
static bool is_small_constant(const PassContext *context, const Value *value)
{
    return is_constant(value) && value->type == TYPE_INTEGER &&
           magnitude(value->constant.integer) <= (uint64_t)threshold(context, PARAM_PEEL_MAX_TRIPS);
}

/* Either the arguments that change are digits, or only one is a variable and it comes round: the
 * pairs of two counters would not fit in the table. A wrong yes keeps the function from being
 * inlined, and its caller's loop from being vectorised. */
static bool may_repeat_arguments(const PassContext *context, const LoopForest *forest,
                                 const Quad *call)
{
    const Loop *loop = innermost_loop(forest, call->block);
    bool has_digit = false, all_repeat = true, others_stay = true;
    int variables = 0;
    for (int i = 0; loop && i < call->arg_count; i++) {
        const Value *value = operand(call, i);
        if (is_small_constant(context, value))
            return false;
        const Quad *sum = defined_by(value, OP_ADD) ? value->def : defined_by(value, OP_SUB);
        has_digit |= is_digit(value);
        others_stay &= is_digit(value) || is_invariant(loop, value);
        all_repeat &= is_constant(value) || comes_round(forest, call, value) ||
                      (sum && (comes_round(forest, call, operand(sum, 0)) ||
                               comes_round(forest, call, operand(sum, 1))));
        variables += !is_constant(value);
    }
    return loop && (has_digit ? others_stay : all_repeat && !others_stay && variables == 1);
}

static bool is_worth_a_look_up(const PassContext *context, const CallNode *node,
                               const Function *function)
{
    if (function->result_type == TYPE_NONE || function->params.count > MAX_KEYS ||
        !function_is_constant(context->modref, function))
        return false;
    for (int i = 0; i < function->params.count; i++)
        if (!can_be_key(function->params.items[i].value))
            return false;
    return node->is_recursive || loops_find(function, context->arena)->all.count > 0;
}

/* ---- The pass ---- */

static bool plan_for_tree(PassContext *context, const CallGraph *graph, MemoPlan *plan,
                          const Quad *call)
{
    const char *name = plan->function->name, *reason = obstacle(context, graph, plan);
    if (reason)
        note_missed(context, call, "'%s' keeps no table: %s", name, reason);
    plan->is_tree = true;
    return !reason &&
           may_change(context, call, "'%s' keeps its results in a table, while that pays", name);
}

/* `forests` are by function id, and found when first needed. */
static bool plan_for_loops(PassContext *context, const CallNode *node, MemoPlan *plan,
                           const LoopForest **forests)
{
    if (!is_worth_a_look_up(context, node, plan->function))
        return false;
    plan->call_sites = (QuadVec){0};
    for (int i = 0; i < node->call_sites.count; i++) {
        Quad *call = node->call_sites.items[i];
        Function *caller = context->function = call->block->function;
        if (!forests[caller->id])
            forests[caller->id] = loops_find(caller, context->arena);
        if (may_repeat_arguments(context, forests[caller->id], call) &&
            may_change(context, call, "these arguments may recur, so '%s' keeps a table",
                       plan->function->name))
            VEC_PUSH(context->arena, &plan->call_sites, call);
    }
    for (; plan->key_count < plan->function->params.count; plan->key_count++)
        plan->keys[plan->key_count] = plan->key_count;
    return plan->call_sites.count > 0;
}

/* All plans are made first, since the analyses know nothing of the new functions. Callees come
 * first, so that the copy of a caller uses their tables too. */
void pass_memoize(PassContext *context)
{
    const CallGraph *graph = call_graph_find(context->program, context->arena);
    const LoopForest **forests =
        NEW_ARRAY(context->arena, const LoopForest *, context->program->function_count);
    VEC(MemoPlan) plans = {0};
    for (int i = 0; i < graph->callees_first.count && plans.count < MAX_TABLES; i++) {
        Function *function = context->function = graph->callees_first.items[i];
        const CallNode *node = call_node(graph, function);
        if (!node->is_reachable)
            continue;
        MemoPlan plan = {function, .call_sites = node->call_sites};
        const Quad *call =
            node->is_recursive ? second_call(function, node->call_sites, context->arena) : NULL;
        if (call ? plan_for_tree(context, graph, &plan, call)
                 : plan_for_loops(context, node, &plan, forests))
            VEC_PUSH(context->arena, &plans, plan);
    }
    for (int i = 0; i < plans.count; i++)
        add_memo_table(context, &plans.items[i]);
}
