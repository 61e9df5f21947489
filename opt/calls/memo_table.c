/* Writing a function's version with a table. That is a hash table of a fixed size, in which a new
 * entry takes the place of the old.
 *
 * Whether arguments will meet is not known here; in a walk over a tree they never do. So the
 * program keeps accounts, and returns to the plain function for good once its look-ups have cost
 * more than they have saved. */
#include "opt/calls/memo_table.h"

#include "opt/calls/expand.h"
#include "opt/edit/clone.h"
#include "opt/edit/strip_mine.h"

enum {
    MAX_WORK = 1 << 20, /* that an entry claims to save, so that the accounts do not wrap around */
    LOOP_LOOK_UPS = 2,  /* a function with a loop is taken to cost so many */
    /* Odd, and far from any simple fraction of a power of two. The last key is not multiplied, so
     * that its neighbours share the processor's cache. */
    HASH_FACTOR = 0x61C88647,
    WORD = sizeof(Scalar)
};

/* The words of an entry. The keys follow, and then what the call added to each counter. */
enum {
    ENTRY_EPOCH,
    ENTRY_WORK, /* the calls that the plain function would make */
    ENTRY_RESULT,
    ENTRY_KEYS
};

typedef struct {
    const PassContext *context;
    const MemoPlan *plan;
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

/* The first is 1, so an entry that was never written is not found. */
static Value *current_epoch(Memo *memo)
{
    return memo->epoch ? load_integer(memo, memo->epoch) : number(memo, 1);
}

static Value *call_plain_function(const Memo *memo, Builder *builder)
{
    const Function *function = memo->clone.function;
    Value **args = NEW_ARRAY(memo->clone.arena, Value *, function->params.count);
    for (int i = 0; i < function->params.count; i++)
        args[i] = function->params.items[i].value;
    return emit_call(builder, memo->plan->function, args);
}

static void give_up_if_in_debt(Memo *memo)
{
    Builder plain = {.block = new_last_block(memo), .pos = memo->builder.pos};
    emit_return(&plain, call_plain_function(memo, &plain));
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
        Value *scaled = emit_binary(builder, OP_MUL, hash, number(memo, HASH_FACTOR));
        hash = emit_binary(builder, OP_ADD, scaled, part);
    }
    Value *index = emit_binary(builder, OP_AND, hash, number(memo, (1 << bits) - 1));
    return emit_array(builder, global_for(memo, "table", size << bits), index, size);
}

static void expect_entry_word(Memo *memo, int index, Value *value, Block *otherwise)
{
    Value *stored = emit_load(&memo->builder, value->type, entry_word(memo, index));
    go_on_if(&memo->builder, (Condition){REL_EQ, stored, value}, otherwise);
}

static void return_entry_if_found(Memo *memo)
{
    const MemoPlan *plan = memo->plan;
    Block *missed = new_last_block(memo);
    expect_entry_word(memo, ENTRY_EPOCH, current_epoch(memo), missed);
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
    const MemoPlan *plan = memo->plan;
    Builder *builder = &memo->builder;
    Value *work_before = load_integer(memo, memo->work), *counts_before[MAX_COUNTERS];
    for (int i = 0; i < plan->counter_count; i++)
        counts_before[i] = load_integer(memo, memo->counters[i]);
    Value *result = plan->is_tree ? emit_body(memo) : call_plain_function(memo, builder);
    int look_up = threshold(memo->context, PARAM_MEMOIZE_LOOKUP_COST);
    Value *work =
        plan->is_tree
            ? emit_binary(builder, OP_SUB, increase(memo, memo->work, number(memo, 1)), work_before)
            : number(memo, (int64_t)LOOP_LOOK_UPS * look_up);

    Block *end = new_last_block(memo);
    go_on_if(builder, (Condition){REL_GE, work, number(memo, look_up)}, end);
    Value *most = number(memo, MAX_WORK);
    set_entry_word(memo, ENTRY_EPOCH, current_epoch(memo));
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

void add_memo_table(const PassContext *context, const MemoPlan *plan)
{
    Memo memo = {context, .plan = plan};
    memo.epoch = plan->is_tree ? global_for(&memo, "epoch", WORD) : NULL;
    memo.work = global_for(&memo, "work", WORD);
    memo.cost = global_for(&memo, "cost", WORD);
    begin_function(&memo);
    give_up_if_in_debt(&memo);
    memo.entry = emit_entry_address(&memo);
    return_entry_if_found(&memo);
    compute_and_enter(&memo);
    for (int i = 0; i < plan->call_sites.count; i++) {
        Quad *call = plan->call_sites.items[i];
        if (call->block->function == plan->function)
            continue;
        memo.builder = builder_before(call);
        if (plan->is_tree)
            increase(&memo, memo.epoch, number(&memo, 1));
        call->callee = memo.clone.function;
    }
}
