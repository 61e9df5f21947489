/* Turning the choice of registers into code.
 *
 * Where a web passes from one of its ranges into another, inside a block or along an edge, it gets
 * a move, a load or a store. A value is stored only if its slot may be out of date; and if that is
 * cheaper, it is stored where it is set instead. */
#include "codegen/x86/allocate/allocator.h"

#include "codegen/x86/parallel_move.h"

#include <stdlib.h>

enum {
    MAX_SWEEPS = 6
};

/* Before one instruction, the moves of these three kinds happen one kind after the other. */
typedef enum {
    ON_EDGE_IN,
    INSIDE_BLOCK,
    ON_EDGE_OUT,
    MOMENT_COUNT
} Moment;

/* Of a web, in one block and one place. */
typedef struct {
    Segment span;
    MachineBlock *block;
    int reg;         /* NO_REGISTER is memory */
    bool is_written; /* in it */
    bool is_dirty;   /* at its end, the slot may be out of date */
} Stay;

typedef struct {
    int time; /* the instruction's number * MOMENT_COUNT + the moment */
    int to, from;
    Web *web;
    float frequency;
} Transfer;

typedef struct {
    Allocator *allocator;
    VEC(Stay) stays;   /* of the web at hand, in order */
    Stay **last_stays; /* by block: of the web at hand, where it is live at the end */
    VEC(Transfer) transfers;
    MoveSequencer sequencer;
    MoveVec moves;
} Resolver;

static Cursor before_number(const Allocator *allocator, int number)
{
    return cursor_before(allocator->function, allocator->block_of[number],
                         allocator->instrs[number]);
}

static void store_after(Allocator *allocator, const LiveRange *range, const Ref *ref)
{
    Cursor at = before_number(allocator, ref->instr->number);
    at.before = ref->instr->next;
    put_copy(&at, range->web->kind, home_of(allocator, range->web), in_register(range->reg));
}

/* ---- The stays of one web ---- */

static void add_stays(Resolver *resolver, const LiveRange *range)
{
    Allocator *allocator = resolver->allocator;
    int ref = 0;
    for (int i = 0; i < range->segments.count; i++) {
        for (Segment rest = range->segments.items[i]; rest.from < rest.to;) {
            MachineBlock *block = block_at(allocator, rest.from);
            int end = MIN(rest.to, block_span(allocator, block).to);
            Stay stay = {.span = {rest.from, end}, .block = block, .reg = range->reg};
            for (; ref < range->refs.count && range->refs.items[ref]->position < end; ref++)
                stay.is_written |= ref_writes(range->refs.items[ref]);
            VEC_PUSH(allocator->arena, &resolver->stays, stay);
            rest.from = end;
        }
    }
}

static int compare_stays(const void *left, const void *right)
{
    return ((const Stay *)left)->span.from - ((const Stay *)right)->span.from;
}

static void find_stays(Resolver *resolver, const Web *web)
{
    resolver->stays.count = 0;
    for (int i = 0; i < web->pieces.count; i++)
        if (web->pieces.items[i]->state != RANGE_REPLACED)
            add_stays(resolver, web->pieces.items[i]);
    if (resolver->stays.items)
        qsort(resolver->stays.items, (size_t)resolver->stays.count, sizeof(Stay), compare_stays);
    for (int i = 0; i < resolver->stays.count; i++)
        resolver->last_stays[resolver->stays.items[i].block->index] = &resolver->stays.items[i];
}

static bool starts_block(const Resolver *resolver, const Stay *stay)
{
    return stay->span.from == block_span(resolver->allocator, stay->block).from;
}

/* Inside a block, a stay that starts at an even position goes on from the one before it. */
static bool continues_in_block(const Resolver *resolver, const Stay *stay)
{
    return stay->span.from % 2 == 0 && !starts_block(resolver, stay);
}

static bool may_arrive_dirty(const Resolver *resolver, const Stay *stay)
{
    if (!starts_block(resolver, stay))
        return continues_in_block(resolver, stay) && stay[-1].is_dirty;
    for (int i = 0; i < stay->block->preds.count; i++)
        if (resolver->last_stays[stay->block->preds.items[i]->index]->is_dirty)
            return true;
    return false;
}

/* Flows forward from each write. If that does not settle soon, all is taken to be dirty. */
static void find_dirty_stays(Resolver *resolver)
{
    bool changed = true;
    for (int sweep = 1; changed && sweep <= MAX_SWEEPS; sweep++) {
        changed = false;
        for (int i = 0; i < resolver->stays.count; i++) {
            Stay *stay = &resolver->stays.items[i];
            if (stay->reg && !stay->is_dirty &&
                (stay->is_written || sweep == MAX_SWEEPS || may_arrive_dirty(resolver, stay)))
                changed = stay->is_dirty = true;
        }
    }
}

/* ---- The transfers of one web ---- */

static void add_transfer(Resolver *resolver, Web *web, const Stay *from, const Stay *to)
{
    if (from->reg == to->reg || (!to->reg && !from->is_dirty))
        return;
    Transfer transfer = {.to = to->reg, .from = from->reg, .web = web};
    transfer.frequency = to->block->frequency;
    if (!starts_block(resolver, to)) {
        transfer.time = to->span.from / 2 * MOMENT_COUNT + INSIDE_BLOCK;
    } else if (from->block->last->op == X_GOTO) {
        transfer.time = from->block->last->number * MOMENT_COUNT + ON_EDGE_OUT;
        transfer.frequency = from->block->frequency;
    } else {
        transfer.time = to->span.from / 2 * MOMENT_COUNT + ON_EDGE_IN;
    }
    VEC_PUSH(resolver->allocator->arena, &resolver->transfers, transfer);
}

static void add_transfers(Resolver *resolver, Web *web)
{
    for (int i = 0; i < resolver->stays.count; i++) {
        const Stay *stay = &resolver->stays.items[i];
        MachineBlockVec preds = stay->block->preds;
        if (continues_in_block(resolver, stay))
            add_transfer(resolver, web, stay - 1, stay);
        for (int j = 0; starts_block(resolver, stay) && j < preds.count; j++)
            add_transfer(resolver, web, resolver->last_stays[preds.items[j]->index], stay);
    }
}

/* Returns how often the web is set in a register. With `stores`, stores it each time. */
static float visit_writes(Allocator *allocator, const Web *web, bool stores)
{
    float runs = 0;
    for (int i = 0; i < web->pieces.count; i++) {
        const LiveRange *piece = web->pieces.items[i];
        for (int j = 0; piece->reg && j < piece->refs.count; j++) {
            const Ref *ref = piece->refs.items[j];
            if (ref_writes(ref))
                runs += block_at(allocator, ref->position)->frequency;
            if (ref_writes(ref) && stores)
                store_after(allocator, piece, ref);
        }
    }
    return runs;
}

static void connect_pieces(Resolver *resolver, Web *web)
{
    find_stays(resolver, web);
    if (!web->home || web->home->kind != SYMBOL_CONSTANT)
        find_dirty_stays(resolver);
    int first = resolver->transfers.count;
    add_transfers(resolver, web);

    Transfer *transfers = resolver->transfers.items;
    float stores = 0;
    for (int i = first; i < resolver->transfers.count; i++)
        stores += transfers[i].to ? 0 : transfers[i].frequency;
    if (stores == 0 || stores < visit_writes(resolver->allocator, web, false))
        return;
    visit_writes(resolver->allocator, web, true);
    int kept = first;
    for (int i = first; i < resolver->transfers.count; i++)
        if (transfers[i].to)
            transfers[kept++] = transfers[i];
    resolver->transfers.count = kept;
}

/* ---- Code ---- */

/* Stores come first and loads last, so neither disturbs the moves between registers. */
static void put_transfers(Resolver *resolver, const Transfer *transfers, int count)
{
    Allocator *allocator = resolver->allocator;
    Cursor at = before_number(allocator, transfers[0].time / MOMENT_COUNT);
    resolver->moves.count = 0;
    for (const Transfer *next = transfers; next < transfers + count; next++) {
        if (!next->to)
            put_copy(&at, next->web->kind, home_of(allocator, next->web), in_register(next->from));
        else if (next->from)
            VEC_PUSH(allocator->arena, &resolver->moves, ((Move){next->to, next->from, false}));
    }
    MoveVec moves = sequence_moves(&resolver->sequencer, resolver->moves);
    for (const Move *move = moves.items; move && move < moves.items + moves.count; move++) {
        InstrOp op = move->is_swap ? X_SWAP : is_sse(move->to) ? X_MOVAPS : X_MOV;
        put2(&at, op, in_register(move->to), in_register(move->from));
    }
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
    Resolver resolver = {
        .allocator = allocator,
        .last_stays = NEW_ARRAY(allocator->arena, Stay *, allocator->function->blocks.count),
        .sequencer = move_sequencer_new(allocator->arena, FIRST_VIRTUAL),
    };
    for (int i = 0; i < allocator->function->virtuals.count; i++)
        if (allocator->webs[i].is_split)
            connect_pieces(&resolver, &allocator->webs[i]);
    Transfer *transfers = resolver.transfers.items;
    if (!transfers)
        return;
    qsort(transfers, (size_t)resolver.transfers.count, sizeof(Transfer), compare_transfers);
    for (int first = 0, end = 0; first < resolver.transfers.count; first = end) {
        while (end < resolver.transfers.count && transfers[end].time == transfers[first].time)
            end++;
        put_transfers(&resolver, &transfers[first], end - first);
    }
}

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
