/* The verifier. It checks the links first, then types, then SSA form, so each step can trust what
 * it follows. Stored quadruples pass through here too, so type errors are worded for users. */
#include "ir/verify.h"

#include "ir/cfg.h"
#include "ir/dominators.h"

#include <string.h>

typedef struct {
    const Function *function;
    Arena *arena;
    const Quad *quad; /* the one being checked */
    Flaw flaw;
    Map own_slots;
    const Value **by_id;
    int *use_count; /* by value id */
    int *set_at;    /* by value id: the number of the quadruple that sets it; -1 for a parameter */
} Verifier;

/* Records a flaw unless the condition holds. Returns the condition. */
PRINTF_LIKE(3, 4) static bool require(Verifier *verifier, bool condition, const char *format, ...)
{
    if (!condition && !verifier->flaw.message) {
        va_list args;
        va_start(args, format);
        verifier->flaw = (Flaw){arena_vprintf(verifier->arena, format, args), verifier->quad};
        va_end(args);
    }
    return condition;
}

/* ---- Blocks and edges ---- */

static bool has_right_edge_count(const Block *block)
{
    int count = block->succs.count;
    switch (block->last->op) {
    case OP_JUMP:
        return count == 1;
    case OP_BRANCH:
        return count == 2;
    case OP_SWITCH:
        return count >= 1;
    default:
        return count == 0;
    }
}

static void verify_edges(Verifier *verifier, const Block *block, int *edges_in)
{
    require(verifier, has_right_edge_count(block), "B%d has the wrong number of edges", block->id);
    for (int i = 0; i < block->succs.count; i++) {
        const Edge *edge = block->succs.items[i];
        const Block *to = edge->to;
        bool is_linked = edge->from == block && to->function == verifier->function &&
                         edge->index < to->preds.count && to->preds.items[edge->index] == edge;
        if (require(verifier, is_linked, "the edge from B%d to B%d is broken", block->id, to->id))
            edges_in[to->id]++;
    }
}

static void verify_block(Verifier *verifier, const Block *block, int *edges_in)
{
    const Function *function = verifier->function;
    verifier->quad = NULL;
    require(verifier, block->function == function, "B%d is not this function's", block->id);
    require(verifier, block->next ? block->next->prev == block : block == function->last_block,
            "the list of blocks is broken at B%d", block->id);
    if (!block->last) {
        require(verifier, false, "B%d is empty", block->id);
        return;
    }
    for (const Quad *quad = block->first, *prev = NULL; quad; prev = quad, quad = quad->next) {
        verifier->quad = quad;
        require(verifier, quad->block == block && quad->prev == prev, "its links are broken");
        require(verifier, op_is(quad->op, OP_TERMINATES) == (quad == block->last),
                "a block has one terminator, at its end");
        if (quad->op == OP_PHI)
            require(verifier, function->in_ssa && (!prev || prev->op == OP_PHI),
                    "a phi stands only at the start of a block in SSA form");
    }
    verify_edges(verifier, block, edges_in);
}

static void verify_graph(Verifier *verifier)
{
    const Function *function = verifier->function;
    require(verifier, function->entry->preds.count == 0, "an edge leads to the entry");
    int *edges_in = NEW_ARRAY(verifier->arena, int, function->block_count);
    for (const Block *block = function->entry; block; block = block->next)
        verify_block(verifier, block, edges_in);
    verifier->quad = NULL;
    for (const Block *block = function->entry; block; block = block->next)
        require(verifier, edges_in[block->id] == block->preds.count,
                "an edge into B%d comes from nowhere", block->id);
}

/* ---- Operands and types ---- */

static bool verify_value(Verifier *verifier, const Value *value)
{
    if (!value) {
        require(verifier, false, "an operand is missing");
        return false;
    }
    if (value->kind == VALUE_ADDRESS && value->object->kind == OBJECT_SLOT)
        return require(verifier, map_get(&verifier->own_slots, pointer_key(value->object)) != NULL,
                       "'%s' is a slot of another unit", value->object->name);
    if (!is_variable(value))
        return require(verifier, !is_vector(value->type), "a vector cannot be a constant");
    bool is_own = value->id < verifier->function->value_count &&
                  (!verifier->by_id[value->id] || verifier->by_id[value->id] == value);
    if (is_own)
        verifier->by_id[value->id] = value;
    return require(verifier, is_own, "a variable belongs to another function");
}

static int expected_arg_count(const Function *function, const Quad *quad)
{
    switch (quad->op) {
    case OP_CALL:
        return quad->callee->params.count;
    case OP_PHI:
        return quad->block->preds.count;
    case OP_RETURN:
        return function->result_type != TYPE_NONE;
    default:
        return (int)strlen(op_table[quad->op].operands);
    }
}

static void verify_operands(Verifier *verifier, const Quad *quad)
{
    int count = expected_arg_count(verifier->function, quad) + has_length(quad);
    if (!require(verifier, quad->arg_count == count, "expected %d operand%s, not %d", count,
                 count == 1 ? "" : "s", quad->arg_count))
        return;
    for (int i = 0; i < count && verify_value(verifier, arg(quad, i)); i++) {
        const Value *value = arg(quad, i);
        Type type =
            quad->op == OP_RETURN ? verifier->function->result_type : quad_arg_type(quad, i);
        require(verifier, value->type == type, "operand %d must be %s, not %s", i + 1,
                type_name(type), type_name(value->type));
        if (is_variable(value))
            verifier->use_count[value->id]++;
    }
}

static void verify_result(Verifier *verifier, const Quad *quad)
{
    Type type = quad_result_type(quad);
    if (!require(verifier, (type != TYPE_NONE) == (quad->result != NULL),
                 quad->result ? "this quadruple has no result" : "the result is missing") ||
        !quad->result || !verify_value(verifier, quad->result))
        return;
    require(verifier, is_variable(quad->result), "the result must be a variable");
    require(verifier, quad->result->type == type, "the result must be %s, not %s", type_name(type),
            type_name(quad->result->type));
}

static bool has_valid_size(const Quad *quad)
{
    if (!op_is(quad->op, OP_TRANSFERS))
        return quad->size > 0;
    if (is_vector_size(quad->size))
        return quad->type != TYPE_POINTER && quad->type != TYPE_LENGTH;
    if (quad->op != OP_LOAD && quad->op != OP_STORE)
        return false;
    bool is_wide = quad->size == 2 || quad->size == 4 || quad->size == 8;
    return quad->size == type_size(quad->type) || (is_wide && type_size(quad->type) == 1);
}

/* What an instruction cannot take from a register. */
static void verify_constant_operand(Verifier *verifier, const Quad *quad)
{
    const Value *last = arg(quad, quad->arg_count - 1);
    if (quad->op == OP_SUPPORTS) {
        require(verifier, is_constant(last) && is_vector_size(last->constant.integer),
                "vectors have %d or %d bytes", SHORT_VECTOR, LONG_VECTOR);
        return;
    }
    int least = quad->op == OP_SLIDE, most = lane_count(quad->type) - 1;
    require(verifier,
            is_constant(last) && last->constant.integer >= least && last->constant.integer <= most,
            "the lane must be a constant from %d to %d", least, most);
}

static void verify_quad(Verifier *verifier, const Quad *quad)
{
    verifier->quad = quad;
    verify_operands(verifier, quad);
    require(verifier, op_table[quad->op].types >> quad->type & 1,
            "this operator does not apply to %s", type_name(quad->type));
    verify_result(verifier, quad);
    if (op_is(quad->op, OP_HAS_SIZE))
        require(verifier, has_valid_size(quad), "this operator cannot have that size");
    bool takes_constant = quad->op == OP_LANE || quad->op == OP_SET_LANE || quad->op == OP_SLIDE ||
                          quad->op == OP_SUPPORTS;
    if (takes_constant && !verifier->flaw.message)
        verify_constant_operand(verifier, quad);
    if (quad->op == OP_CALL)
        require(verifier, quad->callee != verifier->function->program->main,
                "the main program cannot be called");
}

static void number_definition(Verifier *verifier, const Quad *quad, int number)
{
    require(verifier, !verifier->set_at[quad->result->id] && quad->result->def == quad,
            "its result is set elsewhere too");
    verifier->set_at[quad->result->id] = number;
}

static void verify_use_list(Verifier *verifier, const Value *value)
{
    int count = 0;
    for (const Use *use = value->uses; use; use = use->next, count++)
        require(verifier, use->value == value && use->quad->block && *use->link_to_this == use,
                "the use list of value %d is broken", value->id);
    require(verifier, count == verifier->use_count[value->id],
            "the use list of value %d is out of date", value->id);
}

static void verify_quads(Verifier *verifier)
{
    const Function *function = verifier->function;
    for (int i = 0; i < function->slots.count; i++) {
        Object *slot = function->slots.items[i];
        map_put(verifier->arena, &verifier->own_slots, pointer_key(slot), slot);
    }
    for (int i = 0; function->in_ssa && i < function->params.count; i++) {
        const Value *param = function->params.items[i].value;
        verifier->set_at[param->id] = -1;
        require(verifier, !param->def, "parameter %d has a definition", i + 1);
    }
    int number = 0;
    for (const Block *block = function->entry; block; block = block->next) {
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            verify_quad(verifier, quad);
            number++;
            if (function->in_ssa && quad->result && !verifier->flaw.message)
                number_definition(verifier, quad, number);
        }
    }
    verifier->quad = NULL;
    for (int id = 0; id < function->value_count; id++)
        if (verifier->by_id[id])
            verify_use_list(verifier, verifier->by_id[id]);
}

/* ---- SSA form ---- */

static bool is_set_before(const Verifier *verifier, const Dominators *dominators, const Use *use,
                          int number)
{
    int set_at = verifier->set_at[use->value->id];
    if (set_at <= 0)
        return set_at < 0;
    const Block *home = use->value->def->block;
    if (home == use->quad->block && use->quad->op != OP_PHI)
        return set_at < number;
    return dominates(dominators, home, use_block(use));
}

static void verify_dominance(Verifier *verifier)
{
    Function unaided = *verifier->function;
    unaided.memo = NULL; /* the verifier trusts nothing that is remembered */
    const Dominators *dominators = dominators_find(&unaided, verifier->arena);
    int number = 0;
    for (const Block *block = verifier->function->entry; block; block = block->next) {
        verifier->quad = NULL;
        require(verifier, dominators->nodes[block->id].first >= 0, "B%d is unreachable", block->id);
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            verifier->quad = quad;
            number++;
            for (int i = 0; i < quad->arg_count; i++)
                if (is_variable(arg(quad, i)))
                    require(verifier, is_set_before(verifier, dominators, &quad->args[i], number),
                            "operand %d is not set on every path to here", i + 1);
        }
    }
}

Flaw verify_function(const Function *function, Arena *arena)
{
    Verifier verifier = {
        .function = function,
        .arena = arena,
        .by_id = NEW_ARRAY(arena, const Value *, function->value_count),
        .use_count = NEW_ARRAY(arena, int, function->value_count),
        .set_at = NEW_ARRAY(arena, int, function->value_count),
    };
    void (*const steps[])(Verifier *) = {verify_graph, verify_quads, verify_dominance};
    int step_count = function->in_ssa ? COUNT_OF(steps) : 2;
    for (int i = 0; i < step_count && !verifier.flaw.message; i++)
        steps[i](&verifier);
    return verifier.flaw;
}
