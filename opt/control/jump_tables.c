/* Jump tables for chains of `if`s on one integer or char.
 *
 *     if op = 1 then A else if op = 2 then B           switch op - 1 to A, B, C, E, D;
 *     else if op = 3 then C                       =>   anything else goes to E
 *     else if op = 5 then D else E
 *
 * Cases that lie too far apart for one table are first split in halves, by comparisons. If all
 * lead to one place, as in `(c = 'a') or (c = 'e') or ...`, the table is the bits of an integer.
 * If the cases only choose constants, as for the days of a month, the table holds those, and
 * nothing jumps. That is called switch conversion. */
#include "ir/arithmetic.h"
#include "opt/analysis/match.h"
#include "opt/passes.h"

#include <stdlib.h>

enum {
    SET_INDEX_BITS = 6,   /* a set is one integer */
    MAX_LINEAR_CASES = 3, /* a binary search tests so many one by one */
    MAX_PADDING = 3,      /* entries that a table may gain, to start at 0 and spare a subtraction */
    MAX_SPARSE_TABLE = 4096, /* entries; a larger table must be as dense as at -Os */
    MAX_ENTRIES_PER_CASE_FOR_SIZE = 2,
    MAX_QUADS_BETWEEN_TESTS = 3,
    MAX_CHOSEN_VARIABLES = 2,
    BYTE_VALUES = 256
};

typedef struct {
    int64_t key;
    Edge *edge;    /* taken when the subject is the key */
    Block *target; /* a block on that edge, once the chain is taken apart */
} Case;

typedef struct {
    PassContext *context;
    Value *subject;
    VEC(Case) cases;
    BlockVec tests;
    Edge *otherwise;
    Block *fallback; /* a block on that edge, likewise */
    Pos pos;
} IfChain;

/* The value that the block compares with a constant for equality, or NULL. */
static Value *tested_value(const Block *block, int64_t *key)
{
    const Quad *test = block->last;
    if (test->op != OP_BRANCH || (test->relation != REL_EQ && test->relation != REL_NE) ||
        (test->type != TYPE_INTEGER && test->type != TYPE_CHAR))
        return NULL;
    int side = is_constant(operand(test, 1)) ? 1 : 0;
    if (!is_constant(operand(test, side)) || is_constant(operand(test, 1 - side)))
        return NULL;
    *key = operand(test, side)->constant.integer;
    return operand(test, 1 - side);
}

static Edge *edge_if(const Block *block, Relation relation)
{
    return block->succs.items[block->last->relation == relation ? 0 : 1];
}

/* What stands between two tests will run for every case, so it must be little and harmless. */
static bool is_next_test(const Block *block)
{
    int count = 0;
    for (const Quad *quad = block->first; quad != block->last; quad = quad->next)
        if (!quad_is_pure(quad) || ++count > MAX_QUADS_BETWEEN_TESTS)
            return false;
    return block->preds.count == 1;
}

/* The chain ends at a key that has been tested already. */
static void follow_chain(IfChain *chain, Block *block)
{
    Arena *arena = chain->context->arena;
    Map seen = {0};
    int64_t key = 0;
    while (tested_value(block, &key) == chain->subject && !map_get(&seen, key) &&
           (chain->tests.count == 0 || is_next_test(block))) {
        map_put(arena, &seen, key, block);
        VEC_PUSH(arena, &chain->tests, block);
        VEC_PUSH(arena, &chain->cases, ((Case){key, edge_if(block, REL_EQ), NULL}));
        chain->otherwise = edge_if(block, REL_NE);
        block = chain->otherwise->to;
    }
}

static int compare_keys(const void *a, const void *b)
{
    int64_t x = ((const Case *)a)->key, y = ((const Case *)b)->key;
    return (x > y) - (x < y);
}

/* `cases` are sorted, here and below. */
static bool fit_a_table(const IfChain *chain, const Case *cases, int count)
{
    uint64_t span = (uint64_t)cases[count - 1].key - (uint64_t)cases[0].key;
    bool size_matters = chain->context->level == LEVEL_S || span > MAX_SPARSE_TABLE;
    uint64_t per_case = threshold(chain->context, PARAM_JUMP_TABLE_MAX_SPREAD);
    if (size_matters)
        per_case = MIN(per_case, MAX_ENTRIES_PER_CASE_FOR_SIZE);
    return count >= threshold(chain->context, PARAM_JUMP_TABLE_MIN_CASES) &&
           span < per_case * count;
}

/* The subtraction may wrap around, but only the keys themselves land inside the table. */
static void emit_table(const IfChain *chain, Builder *builder, const Case *cases, int count)
{
    int64_t first = cases[0].key > 0 && cases[0].key <= MAX_PADDING ? 0 : cases[0].key;
    BlockVec targets = {0};
    for (int i = 0; i < count; i++) {
        while (targets.count < wrapping_sub(cases[i].key, first))
            VEC_PUSH(chain->context->arena, &targets, chain->fallback);
        VEC_PUSH(chain->context->arena, &targets, cases[i].target);
    }
    Value *index = emit_moved(builder, chain->subject, wrapping_sub(0, first));
    emit_switch(builder, index, chain->fallback, targets);
}

static void emit_dispatch(const IfChain *chain, Block *block, const Case *cases, int count)
{
    Builder builder = {.block = block, .pos = chain->pos};
    Program *program = chain->context->program;
    if (fit_a_table(chain, cases, count)) {
        emit_table(chain, &builder, cases, count);
    } else if (count <= MAX_LINEAR_CASES) {
        Block *rest = count > 1 ? block_new(block->function, block) : chain->fallback;
        emit_branch(&builder, REL_EQ, chain->subject, constant_integer(program, cases[0].key),
                    cases[0].target, rest);
        if (count > 1)
            emit_dispatch(chain, rest, cases + 1, count - 1);
    } else {
        int half = count / 2;
        Block *high = block_new(block->function, block), *low = block_new(block->function, block);
        emit_branch(&builder, REL_GE, chain->subject, constant_integer(program, cases[half].key),
                    high, low);
        emit_dispatch(chain, low, cases, half);
        emit_dispatch(chain, high, cases + half, count - half);
    }
}

/* Whether the chain only asks if the subject is one of a few close keys. */
static bool tests_a_set(const IfChain *chain)
{
    const Case *cases = chain->cases.items;
    for (int i = 1; i < chain->cases.count; i++)
        if (cases[i].edge->to != cases[0].edge->to || !edges_agree(cases[i].edge, cases[0].edge))
            return false;
    return ((uint64_t)VEC_LAST(&chain->cases).key - (uint64_t)cases[0].key) >> SET_INDEX_BITS == 0;
}

/* One branch, which if-convert may then remove. */
static void emit_set_test(const IfChain *chain, Block *block)
{
    Builder builder = {.block = block, .pos = chain->pos};
    Program *program = chain->context->program;
    const Case *cases = chain->cases.items;
    uint64_t members = 0;
    for (int i = 0; i < chain->cases.count; i++)
        members |= UINT64_C(1) << (cases[i].key - cases[0].key);
    Value *zero = constant_integer(program, 0);
    Value *index = emit_moved(&builder, chain->subject, wrapping_sub(0, cases[0].key));
    Value *bits = emit_binary(&builder, OP_SHIFT_RIGHT_UNSIGNED,
                              constant_integer(program, (int64_t)members), index);
    Value *excess = emit_binary(&builder, OP_SHIFT_RIGHT_UNSIGNED, index,
                                constant_integer(program, SET_INDEX_BITS));
    Value *is_near = emit_unary(&builder, OP_ORD, emit_compare(&builder, REL_EQ, excess, zero));
    emit_branch(&builder, REL_NE, emit_binary(&builder, OP_AND, bits, is_near), zero,
                cases[0].target, chain->fallback);
}

/* Each way out of the chain gets a block, which keeps what its edge brings to phis. Returns the
 * first block, which has no terminator. */
static Block *take_apart(IfChain *chain)
{
    for (int i = 0; i < chain->cases.count; i++)
        chain->cases.items[i].target = edge_split(chain->cases.items[i].edge);
    chain->fallback = edge_split(chain->otherwise);

    Block *head = chain->tests.items[0];
    block_remove_terminator(head);
    for (int i = 1; i < chain->tests.count; i++) {
        Block *test = chain->tests.items[i];
        while (test->first != test->last)
            quad_insert(test->first, head, NULL);
        block_remove(test);
    }
    if (chain->subject->type == TYPE_CHAR)
        chain->subject =
            emit_unary(&(Builder){.block = head, .pos = chain->pos}, OP_ORD, chain->subject);
    return head;
}

/* ---- Switch conversion ---- */

/* The constants that a chain chooses for one phi, less the least of them. The only memory that
 * starts with contents is a string, so the table has a row of low bytes and a row of high ones. */
typedef struct {
    Quad *phi;
    int64_t least;
    bool has_high_bytes;
    char *bytes;
} ValueTable;

typedef struct {
    int64_t first_key;
    int span; /* a row has one entry more, for all other keys */
    ValueTable tables[MAX_CHOSEN_VARIABLES];
    int table_count;
} Lookup;

/* The edge by which a way out of the chain reaches the next block that does anything. */
static const Edge *arrival(const Edge *edge)
{
    return edge->to->first->op == OP_JUMP ? edge->to->succs.items[0] : edge;
}

/* Number `cases.count` is the way for all other keys. */
static Value *chosen_value(const IfChain *chain, const Quad *phi, int number)
{
    bool is_case = number < chain->cases.count;
    return operand(phi,
                   arrival(is_case ? chain->cases.items[number].edge : chain->otherwise)->index);
}

static bool is_chosen(const IfChain *chain, const Quad *phi)
{
    for (int i = 0; i < chain->cases.count; i++)
        if (chosen_value(chain, phi, i) != chosen_value(chain, phi, i + 1))
            return true;
    return false;
}

static bool tabulate(const IfChain *chain, const Lookup *lookup, ValueTable *table)
{
    const Quad *phi = table->phi;
    int count = chain->cases.count, row = lookup->span + 1;
    int64_t least = INT64_MAX, greatest = INT64_MIN;
    for (int i = 0; i <= count; i++) {
        const Value *value = chosen_value(chain, phi, i);
        if (!is_constant(value) || (value->type != TYPE_INTEGER && value->type != TYPE_CHAR))
            return false;
        least = MIN(least, value->constant.integer);
        greatest = MAX(greatest, value->constant.integer);
    }
    table->least = phi->type == TYPE_CHAR ? 0 : least;
    uint64_t spread = (uint64_t)greatest - (uint64_t)table->least;
    if (spread / BYTE_VALUES >= BYTE_VALUES)
        return false;
    table->has_high_bytes = spread >= BYTE_VALUES;
    table->bytes = arena_alloc(chain->context->arena, (size_t)2 * row);
    for (int entry = 0, next = 0; entry < row; entry++) {
        bool is_key = next < count && chain->cases.items[next].key - lookup->first_key == entry;
        const Value *value = chosen_value(chain, phi, is_key ? next++ : count);
        int64_t excess = value->constant.integer - table->least;
        table->bytes[entry] = (char)(excess % BYTE_VALUES);
        table->bytes[row + entry] = (char)(excess / BYTE_VALUES);
    }
    return true;
}

/* Whether all ways meet at once, and differ only in constants that fit a table. */
static bool plan_lookup(const IfChain *chain, Lookup *lookup)
{
    const Block *join = arrival(chain->otherwise)->to;
    for (int i = 0; i < chain->cases.count; i++)
        if (arrival(chain->cases.items[i].edge)->to != join)
            return false;
    *lookup = (Lookup){.first_key = chain->cases.items[0].key};
    lookup->span = (int)(VEC_LAST(&chain->cases).key - lookup->first_key) + 1;
    for (Quad *phi = join->first; phi->op == OP_PHI; phi = phi->next) {
        if (!is_chosen(chain, phi))
            continue;
        ValueTable table = {.phi = phi};
        if (lookup->table_count == MAX_CHOSEN_VARIABLES || !tabulate(chain, lookup, &table))
            return false;
        lookup->tables[lookup->table_count++] = table;
    }
    return true;
}

static Value *emit_byte(Builder *builder, const char *row, int length, Value *index)
{
    Program *program = builder_program(builder);
    const char *bytes = arena_string(program->arena, row, length);
    Value *address = string_new(program, "table", bytes, length + 1)->address;
    return emit_load(builder, TYPE_CHAR, emit_array(builder, address, index, 1));
}

static Value *emit_entry(Builder *builder, const ValueTable *table, int row, Value *index)
{
    Value *value = emit_byte(builder, table->bytes, row, index);
    if (table->phi->type == TYPE_CHAR)
        return value;
    value = emit_unary(builder, OP_ORD, value);
    if (table->has_high_bytes) {
        Value *high =
            emit_unary(builder, OP_ORD, emit_byte(builder, table->bytes + row, row, index));
        Value *weight = constant_integer(builder_program(builder), BYTE_VALUES);
        value = emit_binary(builder, OP_ADD, value, emit_binary(builder, OP_MUL, high, weight));
    }
    return emit_moved(builder, value, table->least);
}

/* The way for all other keys brings the phis that are not chosen what every way brings them. */
static void emit_lookup(IfChain *chain, const Lookup *lookup)
{
    Program *program = chain->context->program;
    Builder builder = {.block = take_apart(chain), .pos = chain->pos};
    Value *other = constant_integer(program, lookup->span), *zero = constant_integer(program, 0);
    Value *index = emit_moved(&builder, chain->subject, wrapping_sub(0, lookup->first_key));
    index = emit_select(&builder, index, other, emit_compare(&builder, REL_GE, index, zero));
    index = emit_select(&builder, index, other, emit_compare(&builder, REL_LT, index, other));
    Value *entries[MAX_CHOSEN_VARIABLES];
    for (int i = 0; i < lookup->table_count; i++)
        entries[i] = emit_entry(&builder, &lookup->tables[i], lookup->span + 1, index);
    const Edge *model = arrival(chain->fallback->succs.items[0]);
    Edge *edge = emit_jump(&builder, model->to);
    edge_copy_phi_args(edge, model);
    for (int i = 0; i < lookup->table_count; i++)
        quad_set_arg(lookup->tables[i].phi, edge->index, entries[i]);
}

/* ---- The pass ---- */

static void convert_chain(IfChain *chain)
{
    PassContext *context = chain->context;
    int count = chain->cases.count;
    qsort(chain->cases.items, count, sizeof(Case), compare_keys);
    if (count >= threshold(context, PARAM_JUMP_SET_MIN_CASES) && tests_a_set(chain)) {
        if (may_change(context, chain->tests.items[0]->last,
                       "%d tests of one value become the test of one bit", count))
            emit_set_test(chain, take_apart(chain));
        return;
    }
    bool is_dense = fit_a_table(chain, chain->cases.items, count);
    Lookup lookup;
    if (is_dense && plan_lookup(chain, &lookup)) {
        if (may_change(context, chain->tests.items[0]->last,
                       "%d tests of one value become a look-up in a table of constants", count))
            emit_lookup(chain, &lookup);
        return;
    }
    bool is_long = count >= threshold(context, PARAM_JUMP_SEARCH_MIN_CASES);
    if ((is_dense || (is_long && context->level != LEVEL_S)) &&
        may_change(context, chain->tests.items[0]->last, "%d tests of one value become a %s", count,
                   is_dense ? "jump table" : "binary search"))
        emit_dispatch(chain, take_apart(chain), chain->cases.items, count);
}

void pass_jump_tables(PassContext *context)
{
    bool *is_in_chain = NEW_ARRAY(context->arena, bool, context->function->block_count);
    BlockVec blocks = reverse_postorder(context->function, context->arena);
    for (int i = 0; i < blocks.count; i++) {
        Block *block = blocks.items[i];
        int64_t key;
        if (is_in_chain[block->id] || !tested_value(block, &key))
            continue;
        IfChain chain = {context, tested_value(block, &key), .pos = block->last->pos};
        follow_chain(&chain, block);
        for (int j = 0; j < chain.tests.count; j++)
            is_in_chain[chain.tests.items[j]->id] = true;
        convert_chain(&chain);
    }
}
