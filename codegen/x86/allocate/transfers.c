/* Where a split web is moved, loaded and stored.
 *
 * Wherever it passes from one of its ranges into another, inside a block or along an edge, it needs
 * a transfer. It is loaded only on the way to a use, and stored only if its slot may be out of
 * date. A loop that does not change it stores it beforehand; and if that is cheaper, it is stored
 * each time it is set instead. */
#include "codegen/x86/allocate/allocator.h"

#include <stdlib.h>

enum {
    MAX_SWEEPS = 8,
    MAX_LOOPS_LEFT = 4, /* by one store */
    /* Guesses about branches are rough, so a store leaves a loop even if it seems to run this many
     * times more often outside. */
    HOISTING_BIAS = 4,
};

typedef enum {
    LEADS_TO_REF = 1 << 0, /* without passing through memory */
    FOLLOWS_REF = 1 << 1,  /* likewise */
    IS_DIRTY = 1 << 2,     /* at its end, the slot may be out of date */
} StayFact;

/* Of a web, in one block and one place. */
typedef struct {
    Segment span;
    MachineBlock *block;
    int reg; /* NO_REGISTER is memory */
    bool is_read;
    Instr *writer;     /* the last instruction in it that sets the web, or NULL */
    int writes_before; /* the stays before this one that have a writer */
    bool ends_in_store;
    unsigned facts; /* StayFacts */
} Stay;

typedef struct {
    Allocator *allocator;
    Web *web;
    VEC(Stay) stays;   /* in order */
    Stay **last_stays; /* by block, where the web is live at its end */
    TransferVec transfers;
} Connector;

/* ---- Stays ---- */

static void add_stays(Connector *connector, const LiveRange *range)
{
    Allocator *allocator = connector->allocator;
    int next = 0;
    for (int i = 0; i < range->segments.count; i++) {
        for (Segment rest = range->segments.items[i]; rest.from < rest.to;) {
            MachineBlock *block = block_at(allocator, rest.from);
            int end = MIN(rest.to, block_span(allocator, block).to);
            Stay stay = {.span = {rest.from, end}, .block = block, .reg = range->reg};
            for (; next < range->refs.count && range->refs.items[next]->position < end; next++) {
                const Ref *ref = range->refs.items[next];
                stay.is_read |= !ref_writes(ref);
                stay.writer = ref_writes(ref) ? ref->instr : stay.writer;
            }
            VEC_PUSH(allocator->arena, &connector->stays, stay);
            rest.from = end;
        }
    }
}

static int compare_stays(const void *left, const void *right)
{
    return ((const Stay *)left)->span.from - ((const Stay *)right)->span.from;
}

static void find_stays(Connector *connector)
{
    LiveRangeVec pieces = connector->web->pieces;
    connector->stays.count = 0;
    for (int i = 0; i < pieces.count; i++)
        if (pieces.items[i]->state != RANGE_REPLACED)
            add_stays(connector, pieces.items[i]);
    if (connector->stays.items)
        qsort(connector->stays.items, (size_t)connector->stays.count, sizeof(Stay), compare_stays);
    for (int i = 0, writes = 0; i < connector->stays.count; i++) {
        Stay *stay = &connector->stays.items[i];
        connector->last_stays[stay->block->index] = stay;
        stay->writes_before = writes;
        writes += stay->writer != NULL;
    }
}

static bool starts_block(const Connector *connector, const Stay *stay)
{
    return stay->span.from == block_span(connector->allocator, stay->block).from;
}

/* The stays that the value comes from. One that starts at an odd position starts with a write. */
static int count_stays_before(const Connector *connector, const Stay *stay)
{
    return starts_block(connector, stay) ? stay->block->preds.count : stay->span.from % 2 == 0;
}

static Stay *stay_before(const Connector *connector, Stay *stay, int index)
{
    if (!starts_block(connector, stay))
        return stay - 1;
    return connector->last_stays[stay->block->preds.items[index]->index];
}

/* ---- Facts ---- */

/* Returns whether the fact is new. Only a stay in a register has any. */
static bool learn(Stay *stay, StayFact fact)
{
    if (!stay->reg || (stay->facts & fact) || (fact == IS_DIRTY && stay->ends_in_store))
        return false;
    stay->facts |= fact;
    return true;
}

static bool sweep(const Connector *connector, StayFact fact)
{
    bool goes_back = fact == LEADS_TO_REF, changed = false;
    for (int i = 0; i < connector->stays.count; i++) {
        Stay *stay = &connector->stays.items[goes_back ? connector->stays.count - 1 - i : i];
        for (int j = count_stays_before(connector, stay) - 1; j >= 0; j--) {
            Stay *source = stay_before(connector, stay, j);
            if ((goes_back ? stay : source)->facts & fact)
                changed |= learn(goes_back ? source : stay, fact);
        }
    }
    return changed;
}

/* If the fact has not settled after a few sweeps, it is taken to hold everywhere. */
static void find_fact(const Connector *connector, StayFact fact)
{
    for (int i = 0; i < connector->stays.count; i++) {
        Stay *stay = &connector->stays.items[i];
        stay->facts &= ~fact;
        bool is_set = stay->writer && (fact == FOLLOWS_REF || !holds_constant(connector->web));
        if (is_set || (stay->is_read && fact != IS_DIRTY))
            learn(stay, fact);
    }
    for (int sweeps = 0; sweeps < MAX_SWEEPS; sweeps++)
        if (!sweep(connector, fact))
            return;
    for (int i = 0; i < connector->stays.count; i++)
        if (fact != IS_DIRTY || !holds_constant(connector->web))
            learn(&connector->stays.items[i], fact);
}

/* A register is of use only between two refs. */
static void give_up_idle_registers(const Connector *connector)
{
    find_fact(connector, LEADS_TO_REF);
    find_fact(connector, FOLLOWS_REF);
    for (int i = 0; i < connector->stays.count; i++) {
        Stay *stay = &connector->stays.items[i];
        if (!stay->reg || stay->facts == (LEADS_TO_REF | FOLLOWS_REF))
            continue;
        stay->reg = NO_REGISTER;
        if (stay->writer) /* of a constant */
            make_void(stay->writer);
    }
}

/* ---- Stores ---- */

/* How many stays before `position` have a writer. */
static int writes_before(const Connector *connector, int position)
{
    int low = 0, high = connector->stays.count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (connector->stays.items[middle].span.from < position)
            low = middle + 1;
        else
            high = middle;
    }
    const Stay *last = low > 0 ? &connector->stays.items[low - 1] : NULL;
    return last ? last->writes_before + (last->writer != NULL) : 0;
}

static bool is_set_in_loop(const Connector *connector, const MachineLoop *loop)
{
    return writes_before(connector, block_span(connector->allocator, loop->header).from) !=
           writes_before(connector, block_span(connector->allocator, loop->last).to);
}

/* A web that is live in a loop, but not set there, is live at the end of its preheader. */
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
    Stay *stay = best ? connector->last_stays[best->index] : NULL;
    if (stay && (stay->facts & IS_DIRTY))
        stay->ends_in_store = true;
    return stay != NULL;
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

static void add_transfer(Connector *connector, const Stay *from, int to, const Instr *before,
                         Moment moment)
{
    Allocator *allocator = connector->allocator;
    Transfer transfer = {before->number * MOMENT_COUNT + moment, to, from->reg, connector->web,
                         allocator->block_of[before->number]->frequency};
    VEC_PUSH(allocator->arena, &connector->transfers, transfer);
}

static void connect(Connector *connector, const Stay *from, const Stay *to)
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

static void connect_stays(Connector *connector)
{
    find_fact(connector, IS_DIRTY);
    for (int i = 0; i < connector->stays.count; i++) {
        Stay *stay = &connector->stays.items[i];
        for (int j = 0; j < count_stays_before(connector, stay); j++)
            connect(connector, stay_before(connector, stay, j), stay);
        if (stay->ends_in_store)
            add_transfer(connector, stay, NO_REGISTER, stay->block->last, ON_EDGE_OUT);
    }
}

/* Each takes the index of the web's first transfer. */
static void hoist_stores(Connector *connector, int first)
{
    bool is_any_hoisted = false;
    for (int i = first; i < connector->transfers.count; i++)
        if (!connector->transfers.items[i].to)
            is_any_hoisted |= hoist_store(connector, &connector->transfers.items[i]);
    if (is_any_hoisted) {
        connector->transfers.count = first;
        connect_stays(connector);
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

TransferVec find_transfers(Allocator *allocator)
{
    Connector connector = {
        .allocator = allocator,
        .last_stays = NEW_ARRAY(allocator->arena, Stay *, allocator->function->blocks.count),
    };
    for (int i = 0; i < allocator->function->virtuals.count; i++) {
        connector.web = &allocator->webs[i];
        if (!connector.web->is_split)
            continue;
        int first = connector.transfers.count;
        find_stays(&connector);
        give_up_idle_registers(&connector);
        connect_stays(&connector);
        hoist_stores(&connector, first);
        store_at_writes_if_cheaper(&connector, first);
    }
    return connector.transfers;
}
