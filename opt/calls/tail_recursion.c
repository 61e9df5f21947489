/* Tail recursion elimination.
 *
 *     if n = 0 then result := 1                 product := 1;
 *     else result := n * factorial(n - 1)   =>  while n <> 0 do product := product * n; n := n - 1
 *                                               result := product * 1
 *
 * A function's call of itself, with nothing left to do after it, becomes a jump to its start.
 * Integer sums and products that wait for the call's result can be done beforehand instead, even
 * where they wrap around: the loop keeps them so that it must return sum + product * result. */
#include "opt/analysis/modref.h"
#include "opt/passes.h"

enum {
    MAX_BLOCKS_TO_RETURN = 16,
    MAX_QUADS_TO_RETURN = 32 /* in each of them */
};

/* An operation that waits for the call's result r: r + operand, r - operand, r * operand, or a
 * copy. */
typedef struct {
    Quad *quad;
    int operand; /* the index of the one that is not r */
} PendingOperation;

typedef struct {
    Quad *call;
    VEC(PendingOperation) pending;
} TailCall;

typedef struct {
    PassContext *context;
    Function *function;
    VEC(TailCall) calls;
    Block *header;
    Quad **param_phis;
    Quad *sum, *product; /* phis; NULL if no pending operation needs them */
} Recursion;

/* ---- Finding tail calls ---- */

static bool only_computes(const Block *block)
{
    int count = 0;
    for (const Quad *quad = block->first; quad != block->last; quad = quad->next)
        if (++count > MAX_QUADS_TO_RETURN || (quad->op != OP_PHI && !quad_is_pure(quad)))
            return false;
    return true;
}

/* Whether the function returns from the end of the block with no more effects. If so, sets
 * `returned`, where it can in terms of the values at that end. */
static bool returns_from(const Block *block, Value **returned, int blocks_left)
{
    if (block->last->op == OP_RETURN) {
        *returned = block->last->arg_count > 0 ? arg(block->last, 0) : NULL;
        return true;
    }
    if (block->last->op != OP_JUMP || blocks_left == 0)
        return false;
    const Edge *edge = block->succs.items[0];
    if (!only_computes(edge->to) || !returns_from(edge->to, returned, blocks_left - 1))
        return false;
    while (*returned && defined_by(*returned, OP_COPY) && (*returned)->def->block == edge->to)
        *returned = arg((*returned)->def, 0);
    if (*returned && defined_by(*returned, OP_PHI) && (*returned)->def->block == edge->to)
        *returned = arg((*returned)->def, edge->index);
    return true;
}

static int operand_index(const Quad *quad, const Value *value)
{
    for (int i = 0; i < quad->arg_count; i++)
        if (arg(quad, i) == value)
            return i;
    return -1;
}

static bool can_accumulate(const Quad *quad, int index)
{
    bool is_linear = quad->op == OP_ADD || quad->op == OP_MUL || (quad->op == OP_SUB && index == 0);
    return quad->op == OP_COPY || (is_linear && quad->type == TYPE_INTEGER);
}

static bool is_tail_call(TailCall *tail, Arena *arena)
{
    const Block *block = tail->call->block;
    Value *value = tail->call->result;
    for (Quad *quad = tail->call->next; quad != block->last; quad = quad->next) {
        int index = operand_index(quad, value);
        if (index < 0 ? !quad_is_pure(quad) : !has_one_use(value) || !can_accumulate(quad, index))
            return false;
        if (index >= 0) {
            VEC_PUSH(arena, &tail->pending, ((PendingOperation){quad, 1 - index}));
            value = quad->result;
        }
    }
    Value *returned = NULL;
    return returns_from(block, &returned, MAX_BLOCKS_TO_RETURN) && returned == value;
}

/* The loop uses one frame for all the calls, so none may be able to see the one before. */
static bool may_see_frame(const PassContext *context, const Pointers *pointers, const Quad *call)
{
    ObjectVec slots = context->function->slots;
    Regions frame = {0};
    for (int i = 0; i < slots.count; i++) {
        Target slot = access_target(pointers, slots.items[i]->address);
        regions_add(&frame, &slot.regions);
    }
    for (int i = 0; i < call->arg_count; i++) {
        if (arg(call, i)->type != TYPE_POINTER)
            continue;
        Target passed = pointer_target(pointers, arg(call, i));
        const Object *object = target_object(&passed);
        if (passed.origin ? object && object->kind == OBJECT_SLOT
                          : regions_meet(&passed.regions, &frame))
            return true;
    }
    return may_be_stored(modref_points_to(context->modref), &frame);
}

static void find_tail_calls(Recursion *recursion)
{
    PassContext *context = recursion->context;
    const Function *function = recursion->function;
    const Pointers *pointers = NULL;
    for (const Block *block = function->entry; block; block = block->next) {
        Quad *call = block->last->prev;
        while (call && quad_is_pure(call))
            call = call->prev;
        TailCall tail = {.call = call};
        if (!call || call->op != OP_CALL || call->callee != function ||
            !is_tail_call(&tail, context->arena))
            continue;
        if (function->slots.count > 0 && !pointers)
            pointers = pointers_find(modref_points_to(context->modref), function, context->arena);
        if (pointers && may_see_frame(context, pointers, call))
            note_missed(context, call, "the callee may hold a pointer into this frame");
        else
            VEC_PUSH(context->arena, &recursion->calls, tail);
    }
}

/* A recursion with no way out is a mistake, and a stack overflow tells more than a silent loop. */
static bool has_base_case(const Recursion *recursion)
{
    Arena *arena = recursion->context->arena;
    bool *is_barred = NEW_ARRAY(arena, bool, recursion->function->block_count);
    for (int i = 0; i < recursion->calls.count; i++)
        is_barred[recursion->calls.items[i].call->block->id] = true;
    BlockVec pending = {0};
    VEC_PUSH(arena, &pending, recursion->function->entry);
    while (pending.count > 0) {
        const Block *block = VEC_POP(&pending);
        if (is_barred[block->id])
            continue;
        if (block->last->op == OP_RETURN)
            return true;
        is_barred[block->id] = true;
        for (int i = 0; i < block->succs.count; i++)
            VEC_PUSH(arena, &pending, successor(block, i));
    }
    return false;
}

/* ---- Making the loop ---- */

static Quad *accumulator_new(Block *header, const char *name, int64_t start)
{
    Quad *phi = phi_new(header, name, TYPE_INTEGER);
    quad_set_arg(phi, 0, constant_integer(header->function->program, start));
    return phi;
}

static void make_header(Recursion *recursion)
{
    Function *function = recursion->function;
    Block *header = block_split_before(function->entry->first);
    recursion->header = header;
    recursion->param_phis = NEW_ARRAY(recursion->context->arena, Quad *, function->params.count);
    for (int i = 0; i < function->params.count; i++) {
        Value *param = function->params.items[i].value;
        Quad *phi = phi_new(header, param->name, param->type);
        replace_uses(param, phi->result);
        quad_set_arg(phi, 0, param);
        recursion->param_phis[i] = phi;
    }
    for (int i = 0; i < recursion->calls.count; i++)
        for (int j = 0; j < recursion->calls.items[i].pending.count; j++) {
            Opcode op = recursion->calls.items[i].pending.items[j].quad->op;
            if (op == OP_MUL && !recursion->product)
                recursion->product = accumulator_new(header, "product", 1);
            if ((op == OP_ADD || op == OP_SUB) && !recursion->sum)
                recursion->sum = accumulator_new(header, "sum", 0);
        }
}

static Value *result_of(const Quad *phi)
{
    return phi ? phi->result : NULL;
}

static Value *scaled(Builder *builder, Value *product, Value *value)
{
    return product ? emit_binary(builder, OP_MUL, product, value) : value;
}

/* The operation that would have come last is the outermost, and so is taken in first. */
static void loop_instead_of(const Recursion *recursion, const TailCall *tail)
{
    Builder builder = {.block = tail->call->block, .pos = tail->call->pos};
    Value *sum = result_of(recursion->sum), *product = result_of(recursion->product);
    block_remove_terminator(builder.block);
    for (int i = tail->pending.count - 1; i >= 0; i--) {
        PendingOperation operation = tail->pending.items[i];
        if (operation.quad->op == OP_MUL)
            product = scaled(&builder, product, arg(operation.quad, operation.operand));
        else if (operation.quad->op != OP_COPY)
            sum = emit_binary(&builder, operation.quad->op, sum,
                              scaled(&builder, product, arg(operation.quad, operation.operand)));
        quad_remove(operation.quad);
    }
    int edge = emit_jump(&builder, recursion->header)->index;
    for (int i = 0; i < tail->call->arg_count; i++)
        quad_set_arg(recursion->param_phis[i], edge, arg(tail->call, i));
    if (sum)
        quad_set_arg(recursion->sum, edge, sum);
    if (product)
        quad_set_arg(recursion->product, edge, product);
    quad_remove(tail->call);
}

static void finish_result(const Recursion *recursion, Quad *ret)
{
    Builder builder = builder_before(ret);
    Value *value = scaled(&builder, result_of(recursion->product), arg(ret, 0));
    if (recursion->sum)
        value = emit_binary(&builder, OP_ADD, recursion->sum->result, value);
    quad_set_arg(ret, 0, value);
}

void pass_tail_recursion(PassContext *context)
{
    Recursion recursion = {context, .function = context->function};
    find_tail_calls(&recursion);
    if (recursion.calls.count == 0 || !has_base_case(&recursion))
        return;
    int allowed = 0;
    while (allowed < recursion.calls.count &&
           may_change(context, recursion.calls.items[allowed].call,
                      "this recursive call becomes a jump to the start"))
        allowed++;
    recursion.calls.count = allowed;
    if (allowed == 0)
        return;
    make_header(&recursion);
    for (int i = 0; i < allowed; i++)
        loop_instead_of(&recursion, &recursion.calls.items[i]);
    for (const Block *block = recursion.function->entry; block; block = block->next)
        if (block->last->op == OP_RETURN && block->last->arg_count > 0)
            finish_result(&recursion, block->last);
}
