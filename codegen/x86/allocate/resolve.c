/* Turning the choice of registers into code: operands get their registers, temporaries their loads
 * and stores, and the transfers between the ranges of each web become moves. */
#include "codegen/x86/allocate/allocator.h"

#include "codegen/x86/parallel_move.h"

#include <stdlib.h>

typedef struct {
    Allocator *allocator;
    MoveSequencer sequencer;
    MoveVec moves;
} Resolver;

static Cursor before_number(const Allocator *allocator, int number)
{
    return cursor_before(allocator->function, allocator->block_of[number],
                         allocator->instrs[number]);
}

void store_after(Allocator *allocator, const LiveRange *range, const Ref *ref)
{
    Cursor at = before_number(allocator, ref->instr->number);
    at.before = ref->instr->next;
    put_copy(&at, range->web->kind, home_of(allocator, range->web), in_register(range->reg));
}

/* ---- Moves ---- */

/* A swap mixes up what the registers hold, so all are moved as the widest is. */
static void put_register_move(const Cursor *at, Move move, RegisterKind widest)
{
    Operand to = in_register(move.to), from = in_register(move.from);
    RegisterKind kind = is_sse(move.to) ? widest : KIND_INTEGER;
    if (move.is_swap)
        put2(at, X_SWAP, to, from)->size = kind_size(kind);
    else
        put_copy(at, kind, to, from);
}

/* Stores come first and loads last, so neither disturbs the moves between registers. */
static void put_transfers(Resolver *resolver, const Transfer *transfers, int count)
{
    Allocator *allocator = resolver->allocator;
    Cursor at = before_number(allocator, transfers[0].time / MOMENT_COUNT);
    resolver->moves.count = 0;
    RegisterKind widest = KIND_XMM;
    for (const Transfer *next = transfers; next < transfers + count; next++) {
        widest = MAX(widest, next->web->kind);
        if (!next->to)
            put_copy(&at, next->web->kind, home_of(allocator, next->web), in_register(next->from));
        else if (next->from)
            VEC_PUSH(allocator->arena, &resolver->moves, ((Move){next->to, next->from, false}));
    }
    MoveVec moves = sequence_moves(&resolver->sequencer, resolver->moves);
    for (int i = 0; i < moves.count; i++)
        put_register_move(&at, moves.items[i], widest);
    for (const Transfer *next = transfers; next < transfers + count; next++)
        if (!next->from)
            put_copy(&at, next->web->kind, in_register(next->to), home_of(allocator, next->web));
}

static int compare_transfers(const void *left, const void *right)
{
    const Transfer *a = left, *b = right;
    return a->time != b->time ? a->time - b->time : (a->web > b->web) - (a->web < b->web);
}

static void connect_split_webs(Allocator *allocator)
{
    TransferVec all = find_transfers(allocator);
    if (!all.items)
        return;
    qsort(all.items, (size_t)all.count, sizeof(Transfer), compare_transfers);
    Resolver resolver = {allocator,
                         .sequencer = move_sequencer_new(allocator->arena, FIRST_VIRTUAL)};
    for (int first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && all.items[end].time == all.items[first].time)
            end++;
        put_transfers(&resolver, &all.items[first], end - first);
    }
}

/* ---- Operands ---- */

static void load_and_store_temporary(Allocator *allocator, const LiveRange *range)
{
    const Ref *first = range->refs.items[0], *last = VEC_LAST(&range->refs);
    if (!ref_writes(first)) {
        Cursor at = before_number(allocator, first->instr->number);
        put_copy(&at, range->web->kind, in_register(range->reg), home_of(allocator, range->web));
    }
    if (ref_writes(last))
        store_after(allocator, range, last);
}

static void write_register(const LiveRange *range)
{
    for (int i = 0; i < range->refs.count; i++) {
        const Ref *ref = range->refs.items[i];
        Operand *operand = &ref->instr->operands[ref->operand];
        if (operand->kind)
            *(ref->is_index ? &operand->index : &operand->reg) = range->reg;
    }
}

void resolve_ranges(Allocator *allocator)
{
    connect_split_webs(allocator);
    for (int i = 0; i < allocator->ranges.count; i++) {
        const LiveRange *range = allocator->ranges.items[i];
        if (range->reg)
            write_register(range);
        if (range->state == RANGE_TEMPORARY)
            load_and_store_temporary(allocator, range);
    }
}
