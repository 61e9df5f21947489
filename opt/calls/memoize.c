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
 * Whether arguments will meet is not known here; in a walk over a tree they never do. So the
 * program keeps accounts, and returns to the plain function for good once its look-ups have cost
 * more than they have saved. */
#include "opt/analysis/match.h"
#include "opt/analysis/speculation.h"
#include "opt/calls/expand.h"
#include "opt/edit/clone.h"
#include "opt/edit/strip_mine.h"
#include "opt/passes.h"

enum {
    MAX_KEYS = 6,
    MAX_COUNTERS = 2,
    MAX_WORK = 1 << 20, /* that an entry claims to save, so that the accounts do not wrap around */
    WORD = sizeof(Scalar)
};

/* 2^64 over the golden ratio: a product with it spreads neighbouring keys over its upper bits. */
static const uint64_t HASH_FACTOR = 0x9E3779B97F4A7C15;

typedef struct {
    Function *function;
    QuadVec call_sites;
    int keys[MAX_KEYS], key_count; /* indexes of parameters */
    Value *counters[MAX_COUNTERS]; /* their addresses */
    int counter_count;
} Plan;

/* ---- Which functions ---- */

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
static bool find_keys(Plan *plan)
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
        if (param->type == TYPE_REAL || param->type == TYPE_POINTER || plan->key_count == MAX_KEYS)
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
static bool add_counter(Plan *plan, const Aliases *aliases, Value *address)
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
static bool find_counters(Plan *plan, const Aliases *aliases, const CallGraph *graph)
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
static bool is_counter_read(const Plan *plan, const Aliases *aliases, Value *counter)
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
static const char *obstacle(const PassContext *context, const CallGraph *graph, Plan *plan)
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

/* ---- The function with a table ---- */

/* The words of an entry. The keys follow, and then what the call added to each counter. */
enum {
    ENTRY_EPOCH,
    ENTRY_WORK, /* the calls that the plain function would make */
    ENTRY_RESULT,
    ENTRY_KEYS
};

typedef struct {
    const PassContext *context;
    const Plan *plan;
    Clone clone; /* from the plain function to the new one */
    Builder builder;
    /* Addresses of globals. `work` counts the calls that the plain function would have made so far,
     * and `cost` the look-ups, in the same unit. */
    Value *epoch, *work, *cost;
    Value *entry; /* the address of the one entry that may hold these keys */
    Value *counters[MAX_COUNTERS];
} Memo;

static Value *number(const Memo *memo, int64_t integer)
{
    return constant_integer(memo->context->program, integer);
}

static Value *load_integer(Memo *memo, Value *address)
{
    return emit_load(&memo->builder, TYPE_INTEGER, address);
}

/* Returns the new value. */
static Value *increase(Memo *memo, Value *address, Value *amount)
{
    Value *sum = emit_binary(&memo->builder, OP_ADD, load_integer(memo, address), amount);
    emit_store(&memo->builder, TYPE_INTEGER, address, sum);
    return sum;
}

static Value *growth_since(Memo *memo, Value *address, Value *before)
{
    return emit_binary(&memo->builder, OP_SUB, load_integer(memo, address), before);
}

static Value *entry_word(Memo *memo, int index)
{
    return emit_array(&memo->builder, memo->entry, number(memo, index), WORD);
}

static void set_entry_word(Memo *memo, int index, Value *value)
{
    emit_store(&memo->builder, value->type, entry_word(memo, index), value);
}

static Value *key(const Memo *memo, int index)
{
    return memo->clone.function->params.items[memo->plan->keys[index]].value;
}

static Value *global_for(const Memo *memo, const char *part, int64_t size)
{
    Program *program = memo->context->program;
    const char *name = arena_printf(program->arena, "%s_%s", part, memo->plan->function->name);
    return global_new(program, name, size)->address;
}

static Block *new_last_block(const Memo *memo)
{
    return block_new(memo->clone.function, NULL);
}

static void call_plain_function_if_in_debt(Memo *memo)
{
    const Function *function = memo->clone.function;
    Builder plain = {.block = new_last_block(memo), .pos = function->pos};
    Value **args = NEW_ARRAY(memo->clone.arena, Value *, function->params.count);
    for (int i = 0; i < function->params.count; i++)
        args[i] = function->params.items[i].value;
    emit_return(&plain, emit_call(&plain, memo->plan->function, args));

    Value *debt = growth_since(memo, memo->cost, load_integer(memo, memo->work));
    Value *credit = number(memo, threshold(memo->context, PARAM_MEMOIZE_CREDIT));
    go_on_if(&memo->builder, (Condition){REL_LE, debt, credit}, plain.block);
    increase(memo, memo->cost, number(memo, threshold(memo->context, PARAM_MEMOIZE_LOOKUP_COST)));
}

static Value *emit_entry_address(Memo *memo)
{
    Builder *builder = &memo->builder;
    int bits = threshold(memo->context, PARAM_MEMOIZE_TABLE_BITS);
    int64_t size = (int64_t)WORD * (ENTRY_KEYS + memo->plan->key_count + memo->plan->counter_count);
    Value *hash = number(memo, 0);
    for (int i = 0; i < memo->plan->key_count; i++) {
        Value *part = key(memo, i);
        if (part->type != TYPE_INTEGER)
            part = emit_unary(builder, OP_ORD, part);
        hash = emit_binary(builder, OP_MUL, emit_binary(builder, OP_ADD, hash, part),
                           number(memo, (int64_t)HASH_FACTOR));
    }
    Value *index = emit_binary(builder, OP_SHIFT_RIGHT_UNSIGNED, hash, number(memo, 64 - bits));
    return emit_array(builder, global_for(memo, "table", size << bits), index, size);
}

static void expect_entry_word(Memo *memo, int index, Value *value, Block *otherwise)
{
    Value *stored = emit_load(&memo->builder, value->type, entry_word(memo, index));
    go_on_if(&memo->builder, (Condition){REL_EQ, stored, value}, otherwise);
}

/* The first epoch is 1, so an entry that was never written is not found. */
static void return_entry_if_found(Memo *memo)
{
    const Plan *plan = memo->plan;
    Block *missed = new_last_block(memo);
    expect_entry_word(memo, ENTRY_EPOCH, load_integer(memo, memo->epoch), missed);
    for (int i = 0; i < plan->key_count; i++)
        expect_entry_word(memo, ENTRY_KEYS + i, key(memo, i), missed);
    increase(memo, memo->work, load_integer(memo, entry_word(memo, ENTRY_WORK)));
    for (int i = 0; i < plan->counter_count; i++)
        increase(memo, memo->counters[i],
                 load_integer(memo, entry_word(memo, ENTRY_KEYS + plan->key_count + i)));
    Type type = plan->function->result_type;
    Value *result =
        type == TYPE_NONE ? NULL : emit_load(&memo->builder, type, entry_word(memo, ENTRY_RESULT));
    emit_return(&memo->builder, result);
    memo->builder.block = missed;
}

/* Runs a copy of the plain function's body, whose calls go through the table. Returns its result,
 * if it has one. */
static Value *emit_body(Memo *memo)
{
    Function *plain = memo->plan->function, *function = memo->clone.function;
    BlockVec body = blocks_of(plain, memo->clone.arena);
    for (int i = 0; i < plain->slots.count; i++)
        clone_slot(&memo->clone, plain->slots.items[i]);
    clone_blocks(&memo->clone, body.items, body.count, function->last_block);
    emit_jump(&memo->builder, cloned_block(&memo->clone, plain->entry));
    for (int i = 0; i < body.count; i++) {
        body.items[i] = cloned_block(&memo->clone, body.items[i]);
        for (Quad *quad = body.items[i]->first; quad; quad = quad->next)
            if (quad->op == OP_CALL && quad->callee == plain)
                quad->callee = function;
    }
    memo->builder.block = new_last_block(memo);
    return join_returns(body, memo->builder.block, plain->result_type);
}

/* A call that costs less than a look-up does not push another entry out. */
static void compute_and_enter(Memo *memo)
{
    const Plan *plan = memo->plan;
    Builder *builder = &memo->builder;
    Value *work_before = load_integer(memo, memo->work), *counts_before[MAX_COUNTERS];
    for (int i = 0; i < plan->counter_count; i++)
        counts_before[i] = load_integer(memo, memo->counters[i]);
    Value *result = emit_body(memo);
    Value *work =
        emit_binary(builder, OP_SUB, increase(memo, memo->work, number(memo, 1)), work_before);

    Block *end = new_last_block(memo);
    Value *least = number(memo, threshold(memo->context, PARAM_MEMOIZE_LOOKUP_COST));
    go_on_if(builder, (Condition){REL_GE, work, least}, end);
    Value *most = number(memo, MAX_WORK);
    set_entry_word(memo, ENTRY_EPOCH, load_integer(memo, memo->epoch));
    set_entry_word(memo, ENTRY_WORK,
                   emit_select(builder, work, most, emit_compare(builder, REL_LT, work, most)));
    if (result)
        set_entry_word(memo, ENTRY_RESULT, result);
    for (int i = 0; i < plan->key_count; i++)
        set_entry_word(memo, ENTRY_KEYS + i, key(memo, i));
    for (int i = 0; i < plan->counter_count; i++)
        set_entry_word(memo, ENTRY_KEYS + plan->key_count + i,
                       growth_since(memo, memo->counters[i], counts_before[i]));
    emit_jump(builder, end);
    builder->block = end;
    emit_return(builder, result);
}

static void begin_function(Memo *memo)
{
    const Function *plain = memo->plan->function;
    Function *function = function_new(plain->program, plain->name, plain->result_type, plain->pos);
    function->in_ssa = true;
    memo->clone = (Clone){.arena = memo->context->arena, .function = function};
    memo->builder = (Builder){.block = function->entry, .pos = plain->pos};
    for (int i = 0; i < plain->params.count; i++) {
        Param param = plain->params.items[i];
        Value *copy = param_new(function, param.value->name, param.value->type, false);
        clone_replace(&memo->clone, param.value, copy);
        param.value = copy;
        function->params.items[i] = param;
    }
    for (int i = 0; i < memo->plan->counter_count; i++) {
        Value *address = memo->plan->counters[i];
        const Quad *field = address->def;
        Value *base = cloned_value(&memo->clone, field ? arg(field, 0) : address);
        memo->counters[i] = field ? emit_field(&memo->builder, base, field->field) : base;
    }
}

static void memoize(const PassContext *context, const Plan *plan)
{
    Memo memo = {context, .plan = plan};
    memo.epoch = global_for(&memo, "epoch", WORD);
    memo.work = global_for(&memo, "work", WORD);
    memo.cost = global_for(&memo, "cost", WORD);
    begin_function(&memo);
    call_plain_function_if_in_debt(&memo);
    memo.entry = emit_entry_address(&memo);
    return_entry_if_found(&memo);
    compute_and_enter(&memo);
    for (int i = 0; i < plan->call_sites.count; i++) {
        Quad *call = plan->call_sites.items[i];
        if (is_self_call(call))
            continue;
        memo.builder = builder_before(call);
        increase(&memo, memo.epoch, number(&memo, 1));
        call->callee = memo.clone.function;
    }
}

/* All plans are made first, since the analyses know nothing of the new functions. Callees come
 * first, so that the copy of a caller uses their tables too. */
void pass_memoize(PassContext *context)
{
    const CallGraph *graph = call_graph_find(context->program, context->arena);
    VEC(Plan) plans = {0};
    for (int i = 0; i < graph->callees_first.count; i++) {
        Function *function = context->function = graph->callees_first.items[i];
        const CallNode *node = call_node(graph, function);
        Plan plan = {function, .call_sites = node->call_sites};
        const Quad *call = node->is_recursive && node->is_reachable
                               ? second_call(function, node->call_sites, context->arena)
                               : NULL;
        if (!call)
            continue;
        const char *reason = obstacle(context, graph, &plan);
        if (reason)
            note_missed(context, call, "'%s' keeps no table: %s", function->name, reason);
        else if (may_change(context, call, "'%s' keeps its results in a table, while that pays",
                            function->name))
            VEC_PUSH(context->arena, &plans, plan);
    }
    for (int i = 0; i < plans.count; i++)
        memoize(context, &plans.items[i]);
}
