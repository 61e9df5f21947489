/* Instructions for loads, stores, and the clearing and copying of small objects. */
#include "codegen/x86/select/selector.h"

/* In bytes. Larger objects go to memset and memmove. */
enum {
    MAX_INLINE_SIZE = 192,
    MAX_INLINE_SIZE_FOR_SMALL_CODE = 32,
};

/* Narrow loads fill the whole register, so they never wait for its old contents. */
static void load_piece(Selector *selector, Operand to, Operand from, int size)
{
    if (size < 8)
        put2(&selector->at, size == 4 ? X_MOV : X_MOVZX, to, from)->size = size;
    else
        put_copy(&selector->at, register_kind(selector->machine, to.reg), to, from);
}

static void store_piece(Selector *selector, Operand to, Operand from, int size)
{
    if (size < 8 || !is_register(from))
        put2(&selector->at, X_MOV, to, from)->size = size;
    else
        put_copy(&selector->at, register_kind(selector->machine, from.reg), to, from);
}

void select_load(Selector *selector, const Quad *quad, Operand result)
{
    load_piece(selector, result, pointed_memory(selector, arg(quad, 0)), (int)quad->size);
}

/* [p] := [p] + y    =>    add [p], y */
static bool change_in_place(Selector *selector, const Quad *store)
{
    const Value *value = arg(store, 1);
    if (store->size != 8 || value->type != TYPE_INTEGER || !value->def || !has_one_use(value))
        return false;
    const Quad *change = absorbable(selector, value, value->def->op);
    if (!change || in_place_instruction(change->op) == X_COUNT)
        return false;
    for (int side = 0; side <= op_is(change->op, OP_COMMUTES); side++) {
        const Quad *load = absorbable_load(selector, arg(change, side));
        if (load && load->size == 8 && arg(load, 0) == arg(store, 0)) {
            Operand memory = pointed_memory(selector, arg(store, 0));
            Operand other = value_operand(selector, arg(change, 1 - side), MAY_BE_IMMEDIATE);
            put3(&selector->at, in_place_instruction(change->op), memory, memory, other);
            return true;
        }
    }
    return false;
}

/* The lowest `size` bytes, as a signed number. */
static int32_t low_bytes(int64_t number, int size)
{
    int unused_bits = 64 - 8 * size;
    return (int32_t)((int64_t)((uint64_t)number << unused_bits) >> unused_bits);
}

void select_store(Selector *selector, const Quad *quad)
{
    if (change_in_place(selector, quad))
        return;
    const Value *value = arg(quad, 1);
    const Quad *narrowing = absorbable(selector, value, OP_CHR);
    if (narrowing && quad->size == 1)
        value = arg(narrowing, 0);
    int size = (int)quad->size;
    Operand from = is_constant(value) && size < 8
                       ? immediate(low_bytes(value->constant.integer, size))
                       : value_operand(selector, value, MAY_BE_IMMEDIATE);
    store_piece(selector, pointed_memory(selector, arg(quad, 0)), from, size);
}

static int piece_size(int64_t bytes_left)
{
    int size = XMM_SIZE;
    while (size > bytes_left)
        size /= 2;
    return size;
}

static void clear_inline(Selector *selector, Operand to, int64_t bytes_left)
{
    Operand zeros = {0};
    if (bytes_left >= XMM_SIZE) {
        zeros = fresh_register(selector, KIND_XMM);
        put_copy(&selector->at, KIND_XMM, zeros, at_symbol(constant_symbol(selector->module, 0)));
    }
    while (bytes_left > 0) {
        int size = piece_size(bytes_left);
        store_piece(selector, to, size == XMM_SIZE ? zeros : immediate(0), size);
        to.value += size;
        bytes_left -= size;
    }
}

static void move_inline(Selector *selector, Operand to, Operand from, int64_t bytes_left)
{
    while (bytes_left > 0) {
        int size = piece_size(bytes_left);
        Operand piece = fresh_register(selector, size == XMM_SIZE ? KIND_XMM : KIND_INTEGER);
        load_piece(selector, piece, from, size);
        store_piece(selector, to, piece, size);
        to.value += size;
        from.value += size;
        bytes_left -= size;
    }
}

void select_clear_or_move(Selector *selector, const Quad *quad)
{
    bool prefer_size = selector->module->options->prefer_size;
    if (quad->size > (prefer_size ? MAX_INLINE_SIZE_FOR_SMALL_CODE : MAX_INLINE_SIZE)) {
        select_call(selector, quad, (Operand){0});
        return;
    }
    Operand to = pointed_memory(selector, arg(quad, 0));
    if (quad->op == OP_CLEAR)
        clear_inline(selector, to, quad->size);
    else
        move_inline(selector, to, pointed_memory(selector, arg(quad, 1)), quad->size);
}
