/* Resolution: turning the choice of registers into code.
 *
 * Operands get their registers, and temporary ranges their loads and stores. Wherever a split web
 * passes from one of its ranges into another, inside a block or along an edge, it needs a
 * *transfer*: a move, a load or a store.
 *
 * A web is loaded only on the way to a use, and stored only if its slot may be out of date. A loop
 * that does not change it stores it beforehand; and if that is cheaper, it is stored each time it
 * is set instead. */
#include "codegen/x86/allocate/allocator.h"

#include "codegen/x86/parallel_move.h"

#include <stdlib.h>

enum {
    MAX_SWEEPS = 8,
    MAX_LOOPS_LEFT = 4, /* by one store */
    /* Guesses about branches are rough, so a store leaves a loop even if it seems to run this many
     * times more often outside. */
    HOISTING_BIAS = 4,
};

/* Before one instruction, the transfers of these three kinds happen one kind after the other. */
typedef enum {
    ON_EDGE_IN,
    INSIDE_BLOCK,
    ON_EDGE_OUT,
    MOMENT_COUNT
} Moment;

/* A web passes from one of its ranges into another. NO_REGISTER stands for its home. */
typedef struct {
    int time; /* the instruction's number * MOMENT_COUNT + the moment */
    int to, from;
    Web *web;
    float frequency;
} Transfer;

typedef VEC(Transfer) TransferVec;

/* What three small data-flow problems find out about an interval. */
typedef enum {
    LEADS_TO_REF = 1 << 0, /* a path leads from it to a ref, without passing through memory */
    FOLLOWS_REF = 1 << 1,  /* likewise from a ref to it */
    IS_DIRTY = 1 << 2,     /* at its end, the slot may be out of date */
} IntervalFact;

/* A stretch of one block during which a web stays in one register, or in memory. */
typedef struct {
    Segment span;
    MachineBlock *block;
    int reg; /* NO_REGISTER is memory */
    bool is_read;
    Instr *writer;     /* the last instruction in it that sets the web, or NULL */
    int writes_before; /* the intervals before this one that have a writer */
    bool ends_in_store;
    unsigned facts; /* IntervalFacts */
} Interval;

typedef struct {
    Allocator *allocator;
    Web *web;
    VEC(Interval) intervals;   /* in order */
    Interval **last_intervals; /* by block, where the web is live at its end */
    TransferVec transfers;
} Connector;

/* ---- Intervals ---- */

static void add_intervals(Connector *connector, const LiveRange *range)
{
    Allocator *allocator = connector->allocator;
    int next = 0;
    for (int i = 0; i < range->segments.count; i++) {
        for (Segment rest = range->segments.items[i]; rest.from < rest.to;) {
            MachineBlock *block = block_at(allocator, rest.from);
            int end = MIN(rest.to, block_span(allocator, block).to);
            Interval interval = {.span = {rest.from, end}, .block = block, .reg = range->reg};
            for (; next < range->refs.count && range->refs.items[next]->position < end; next++) {
                const Ref *ref = range->refs.items[next];
                interval.is_read |= !ref_writes(ref);
                interval.writer = ref_writes(ref) ? ref->instr : interval.writer;
            }
            VEC_PUSH(allocator->arena, &connector->intervals, interval);
            rest.from = end;
        }
    }
}

static int compare_intervals(const void *left, const void *right)
{
    return ((const Interval *)left)->span.from - ((const Interval *)right)->span.from;
}

static void find_intervals(Connector *connector)
{
    LiveRangeVec pieces = connector->web->pieces;
    connector->intervals.count = 0;
    for (int i = 0; i < pieces.count; i++)
        if (pieces.items[i]->state != RANGE_REPLACED)
            add_intervals(connector, pieces.items[i]);
    if (connector->intervals.items)
        qsort(connector->intervals.items, (size_t)connector->intervals.count, sizeof(Interval),
              compare_intervals);
    for (int i = 0, writes = 0; i < connector->intervals.count; i++) {
        Interval *interval = &connector->intervals.items[i];
        connector->last_intervals[interval->block->index] = interval;
        interval->writes_before = writes;
        writes += interval->writer != NULL;
    }
}

static bool starts_block(const Connector *connector, const Interval *interval)
{
    return interval->span.from == block_span(connector->allocator, interval->block).from;
}

/* The intervals that the value comes from. One that starts at an odd position starts with a write.
 */
static int count_intervals_before(const Connector *connector, const Interval *interval)
{
    return starts_block(connector, interval) ? interval->block->preds.count
                                             : interval->span.from % 2 == 0;
}

static Interval *interval_before(const Connector *connector, Interval *interval, int index)
{
    if (!starts_block(connector, interval))
        return interval - 1;
    return connector->last_intervals[interval->block->preds.items[index]->index];
}

/* ---- Facts ---- */

/* Returns whether the fact is new. Only an interval in a register has any. */
static bool learn(Interval *interval, IntervalFact fact)
{
    if (!interval->reg || (interval->facts & fact) || (fact == IS_DIRTY && interval->ends_in_store))
        return false;
    interval->facts |= fact;
    return true;
}

static bool sweep(const Connector *connector, IntervalFact fact)
{
    bool goes_back = fact == LEADS_TO_REF, changed = false;
    for (int i = 0; i < connector->intervals.count; i++) {
        Interval *interval =
            &connector->intervals.items[goes_back ? connector->intervals.count - 1 - i : i];
        for (int j = count_intervals_before(connector, interval) - 1; j >= 0; j--) {
            Interval *source = interval_before(connector, interval, j);
            if ((goes_back ? interval : source)->facts & fact)
                changed |= learn(goes_back ? source : interval, fact);
        }
    }
    return changed;
}

/* If the fact has not settled after a few sweeps, it is taken to hold everywhere. */
static void find_fact(const Connector *connector, IntervalFact fact)
{
    for (int i = 0; i < connector->intervals.count; i++) {
        Interval *interval = &connector->intervals.items[i];
        interval->facts &= ~fact;
        bool is_set = interval->writer && (fact == FOLLOWS_REF || !holds_constant(connector->web));
        if (is_set || (interval->is_read && fact != IS_DIRTY))
            learn(interval, fact);
    }
    for (int sweeps = 0; sweeps < MAX_SWEEPS; sweeps++)
        if (!sweep(connector, fact))
            return;
    for (int i = 0; i < connector->intervals.count; i++)
        if (fact != IS_DIRTY || !holds_constant(connector->web))
            learn(&connector->intervals.items[i], fact);
}

/* A register is of use only between two refs. Elsewhere the web may as well be in memory, which
 * spares it the loads that lead to no use. */
static void give_up_idle_registers(const Connector *connector)
{
    find_fact(connector, LEADS_TO_REF);
    find_fact(connector, FOLLOWS_REF);
    for (int i = 0; i < connector->intervals.count; i++) {
        Interval *interval = &connector->intervals.items[i];
        if (!interval->reg || interval->facts == (LEADS_TO_REF | FOLLOWS_REF))
            continue;
        interval->reg = NO_REGISTER;
        if (interval->writer) /* of a constant */
            make_void(interval->writer);
    }
}

/* ---- Stores ---- */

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

/* How many intervals before `position` have a writer. */
static int writes_before(const Connector *connector, int position)
{
    int low = 0, high = connector->intervals.count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (connector->intervals.items[middle].span.from < position)
            low = middle + 1;
        else
            high = middle;
    }
    const Interval *last = low > 0 ? &connector->intervals.items[low - 1] : NULL;
    return last ? last->writes_before + (last->writer != NULL) : 0;
}

static bool is_set_in_loop(const Connector *connector, const MachineLoop *loop)
{
    return writes_before(connector, block_span(connector->allocator, loop->header).from) !=
           writes_before(connector, block_span(connector->allocator, loop->last).to);
}

/* Moves a store out of the loops that do not set the web, and returns whether it did. A web that is
 * live in such a loop is also live at the end of its preheader, so it can be stored there. */
static bool hoist_store(const Connector *connector, const Transfer *store)
{
    const MachineBlock *best = NULL;
    float least_runs = HOISTING_BIAS * store->frequency;
    const MachineLoop *loop = connector->allocator->block_of[store->time / MOMENT_COUNT]->loop;
    for (int left = 0; loop && left < MAX_LOOPS_LEFT && !is_set_in_loop(connector, loop); left++) {
        if (loop->preheader && loop->preheader->frequency < least_runs) {
            best = loop->preheader;
            least_runs = best->frequency;
        }
        loop = loop->parent;
    }
    Interval *interval = best ? connector->last_intervals[best->index] : NULL;
    if (interval && (interval->facts & IS_DIRTY))
        interval->ends_in_store = true;
    return interval != NULL;
}

/* Returns how often the web is set in a register. With `stores`, stores it each time. */
static float visit_writes(const Connector *connector, bool stores)
{
    float runs = 0;
    for (int i = 0; i < connector->web->pieces.count; i++) {
        const LiveRange *piece = connector->web->pieces.items[i];
        for (int j = 0; piece->reg && j < piece->refs.count; j++) {
            const Ref *ref = piece->refs.items[j];
            if (ref_writes(ref))
                runs += block_at(connector->allocator, ref->position)->frequency;
            if (ref_writes(ref) && stores)
                store_after(connector->allocator, piece, ref);
        }
    }
    return runs;
}

/* ---- Transfers ---- */

static void add_transfer(Connector *connector, const Interval *from, int to, const Instr *before,
                         Moment moment)
{
    Allocator *allocator = connector->allocator;
    Transfer transfer = {before->number * MOMENT_COUNT + moment, to, from->reg, connector->web,
                         allocator->block_of[before->number]->frequency};
    VEC_PUSH(allocator->arena, &connector->transfers, transfer);
}

static void connect(Connector *connector, const Interval *from, const Interval *to)
{
    if (from->reg == to->reg || (!to->reg && !(from->facts & IS_DIRTY)))
        return;
    const Instr *first = connector->allocator->instrs[to->span.from / 2];
    if (!starts_block(connector, to))
        add_transfer(connector, from, to->reg, first, INSIDE_BLOCK);
    else if (from->block->last->op == X_GOTO)
        add_transfer(connector, from, to->reg, from->block->last, ON_EDGE_OUT);
    else
        add_transfer(connector, from, to->reg, first, ON_EDGE_IN);
}

static void connect_intervals(Connector *connector)
{
    find_fact(connector, IS_DIRTY);
    for (int i = 0; i < connector->intervals.count; i++) {
        Interval *interval = &connector->intervals.items[i];
        for (int j = 0; j < count_intervals_before(connector, interval); j++)
            connect(connector, interval_before(connector, interval, j), interval);
        if (interval->ends_in_store)
            add_transfer(connector, interval, NO_REGISTER, interval->block->last, ON_EDGE_OUT);
    }
}

/* Here and below, `first` is the index of the web's first transfer. */
static void hoist_stores(Connector *connector, int first)
{
    bool is_any_hoisted = false;
    for (int i = first; i < connector->transfers.count; i++)
        if (!connector->transfers.items[i].to)
            is_any_hoisted |= hoist_store(connector, &connector->transfers.items[i]);
    if (is_any_hoisted) {
        connector->transfers.count = first;
        connect_intervals(connector);
    }
}

static void store_at_writes_if_cheaper(Connector *connector, int first)
{
    Transfer *transfers = connector->transfers.items;
    float stores = 0;
    for (int i = first; i < connector->transfers.count; i++)
        stores += transfers[i].to ? 0 : transfers[i].frequency;
    if (stores == 0 || stores < visit_writes(connector, false))
        return;
    visit_writes(connector, true);
    int kept = first;
    for (int i = first; i < connector->transfers.count; i++)
        if (transfers[i].to)
            transfers[kept++] = transfers[i];
    connector->transfers.count = kept;
}

static TransferVec find_transfers(Allocator *allocator)
{
    Connector connector = {
        .allocator = allocator,
        .last_intervals =
            NEW_ARRAY(allocator->arena, Interval *, allocator->function->blocks.count),
    };
    for (int i = 0; i < allocator->function->virtuals.count; i++) {
        connector.web = &allocator->webs[i];
        if (!connector.web->is_split)
            continue;
        int first = connector.transfers.count;
        find_intervals(&connector);
        give_up_idle_registers(&connector);
        connect_intervals(&connector);
        hoist_stores(&connector, first);
        store_at_writes_if_cheaper(&connector, first);
    }
    return connector.transfers;
}

/* ---- Moves ---- */

typedef struct {
    Allocator *allocator;
    MoveSequencer sequencer;
    MoveVec moves;
} Resolver;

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
