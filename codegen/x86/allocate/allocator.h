/* Register allocation: what its files share.
 *
 * Instruction i reads at position 2i and writes at position 2i + 1. Virtual registers that copies
 * join, and that are never live together, form a *web*. A web starts as one live *range*. A range
 * that finds no register is split into smaller ones, between two instructions, and at last goes to
 * memory. Moves then join the ranges of each web.
 *
 *     liveness.c  ->  coalesce.c  ->  assign.c (occupancy.c, split.c)  ->  resolve.c
 */
#ifndef CODEGEN_X86_ALLOCATE_ALLOCATOR_H
#define CODEGEN_X86_ALLOCATE_ALLOCATOR_H

#include "codegen/x86/machine.h"

/* The positions from `from` up to, but without, `to`. */
typedef struct {
    int from, to;
} Segment;

typedef VEC(Segment) SegmentVec;

/* One mention of a virtual register. */
typedef struct Ref {
    Instr *instr;
    struct Ref *next; /* of the same virtual register */
    int position;
    int reg : 28;
    unsigned operand : 2;
    bool is_index : 1; /* of an address */
    bool is_late : 1;
} Ref;

_Static_assert(MAX_OPERANDS <= 4, "a Ref has two bits for its operand");

typedef struct LiveRange LiveRange;
typedef VEC(LiveRange *) LiveRangeVec;

typedef struct Web {
    struct Web *joined_to; /* NULL for the one that stands for them all */
    SegmentVec segments;   /* in order, and apart */
    Ref *first_ref;        /* of this virtual register alone */
    RegisterKind kind : 8;
    bool stays_in_memory; /* it then has no segments */
    bool is_split;
    int last_register; /* that one of its ranges was given */
    RegisterSet given; /* all that they ever were */
    Symbol *home;      /* its place in memory: a constant, or a slot once it needs one */
    LiveRange *whole;
    LiveRangeVec pieces; /* what `whole` was split into, also those that were split again */
} Web;

typedef enum {
    RANGE_NEW,
    RANGE_DEFERRED, /* it has failed once, and waits until it can see what room is left */
    RANGE_REPLACED, /* by its pieces */
    RANGE_IN_MEMORY,
    /* For the one instruction that needs in a register what is kept in memory. */
    RANGE_TEMPORARY,
} RangeState;

struct LiveRange {
    Web *web;
    SegmentVec segments;
    VEC(Ref *) refs; /* by position */
    float weight;    /* how much a register gains, for each position that it is held */
    int reg;         /* or NO_REGISTER */
    int id;
    int retries; /* how often it, or what it was split from, was split or evicted */
    RangeState state;
};

typedef struct Occupancy Occupancy;

typedef struct {
    Arena *arena;   /* ends with the allocation, so the later phases reuse its memory */
    Arena *scratch; /* for one step, such as the splitting of one range */
    MachineFunction *function;
    bool keeps_variables_in_memory;
    int instr_count;
    Instr **instrs;          /* by number */
    MachineBlock **block_of; /* by the number of an instruction */
    Segment *block_spans;    /* by index */
    VEC(Ref) refs;           /* by position */
    Web *webs;               /* by virtual register, from FIRST_VIRTUAL on */
    LiveRangeVec ranges;     /* by id */
    Occupancy *occupancy;
    int64_t split_budget;   /* bounds the work of splitting, to keep it linear */
    struct BlockEnds *ends; /* scratch space of split.c */
} Allocator;

static inline bool holds_constant(const Web *web)
{
    return web->home && web->home->kind == SYMBOL_CONSTANT;
}

static inline bool ref_writes(const Ref *ref)
{
    return ref->position & 1;
}

/* The first position after the ref. */
static inline int ref_end(const Ref *ref)
{
    return ref->position + 1 + ref->is_late;
}

static inline MachineBlock *block_at(const Allocator *allocator, int position)
{
    return allocator->block_of[position / 2];
}

static inline Segment block_span(const Allocator *allocator, const MachineBlock *block)
{
    return allocator->block_spans[block->index];
}

/* Of the edge between two blocks, which is not critical. */
static inline float edge_frequency(const MachineBlock *from, const MachineBlock *to)
{
    return from->succs.count == 1 ? from->frequency : to->frequency;
}

/* ---- liveness.c ---- */

/* Numbers the instructions, finds the segments of each virtual register, and reserves physical
 * registers where instructions demand them. */
void find_liveness(Allocator *allocator);

/* Appends a segment, or extends the last one if the two touch. */
void add_segment(Arena *arena, SegmentVec *segments, Segment segment);

/* ---- coalesce.c ---- */

void coalesce_webs(Allocator *allocator);
Web *web_of(const Allocator *allocator, int reg);

/* ---- occupancy.c: who holds each register at each position ---- */

Occupancy *occupancy_new(Arena *arena, int position_count);

/* For good, and for no range. */
void reserve_register(Occupancy *occupancy, int reg, Segment segment);
RegisterSet free_during(const Occupancy *occupancy, RegisterSet registers, Segment segment);
bool is_free_for(const Occupancy *occupancy, int reg, const LiveRange *range);
void give_register(Occupancy *occupancy, LiveRange *range, int reg);
void take_register_back(Occupancy *occupancy, LiveRange *range);

typedef struct {
    int from, to;     /* `from` is where it was found, or -1 if there is no holder */
    LiveRange *range; /* NULL if the register is reserved */
} Holder;

/* The first holder of `reg` during the segment. */
Holder first_holder(const Occupancy *occupancy, int reg, Segment segment);

/* ---- assign.c ---- */

void choose_registers(Allocator *allocator);
LiveRange *live_range_new(Allocator *allocator, Web *web);
RegisterSet registers_for(const Allocator *allocator, const Web *web);

/* The registers that would spare a range a copy, or a move at its ends. */
typedef struct {
    RegisterSet wanted;
    float gain[FIRST_VIRTUAL]; /* of those wanted: the moves that it would spare */
} Preferences;

static inline float gain_from(const Preferences *preferences, int reg)
{
    return preferences->wanted & REGISTER_BIT(reg) ? preferences->gain[reg] : 0;
}

/* Adds the registers that its web has before and after the range. */
void prefer_neighbours(const Allocator *allocator, const LiveRange *range,
                       Preferences *preferences);

/* The register that would spare the ref's instruction a copy, or NO_REGISTER. */
int preferred_register(const Allocator *allocator, const Ref *ref);

/* ---- split.c. Each appends the ranges that it makes to `ranges`. ---- */

bool split_around_loops(Allocator *allocator, LiveRange *range);

/* The first new range has been given a register. */
bool split_around_conflicts(Allocator *allocator, LiveRange *range);
void spill_range(Allocator *allocator, LiveRange *range);
Operand home_of(Allocator *allocator, Web *web);

/* Makes the instruction a copy of nothing, which expand.c removes. */
void make_void(Instr *instr);

/* ---- resolve.c ---- */

/* Puts the chosen registers into the instructions, and adds moves, loads and stores. */
void resolve_ranges(Allocator *allocator);

/* ---- ../trace.c ---- */

/* Once registers are chosen, and before they are written into the instructions. */
void x86_trace_allocation(const Allocator *allocator);

#endif
