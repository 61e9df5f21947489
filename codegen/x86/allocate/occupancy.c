/* Interference: who holds each physical register at each position. This stands in for the
 * textbook's interference graph, which can be quadratic.
 *
 * Each register has a bit for each position, so asking whether it is free takes one step for 32
 * instructions. To find the holder, another bit marks where its segment starts. */
#include "codegen/x86/allocate/allocator.h"

/* One segment of a range that has a register. */
typedef struct Assignment {
    LiveRange *range;
    int to;
    struct Assignment *next; /* that starts at the same position, in another register */
} Assignment;

/* For 64 positions. */
typedef struct {
    uint64_t taken[FIRST_VIRTUAL], reserved[FIRST_VIRTUAL], starts[FIRST_VIRTUAL];
    const Assignment *from_before[FIRST_VIRTUAL]; /* the last that came in from an earlier page */
} Page;

struct Occupancy {
    Arena *arena;
    Page *pages;
    Assignment **assignments; /* by the position where they start */
};

Occupancy *occupancy_new(Arena *arena, int position_count)
{
    Occupancy *occupancy = NEW(arena, Occupancy);
    *occupancy = (Occupancy){arena, NEW_ARRAY(arena, Page, position_count / 64 + 1),
                             NEW_ARRAY(arena, Assignment *, position_count)};
    return occupancy;
}

static uint64_t bit_of(int position)
{
    return UINT64_C(1) << (position & 63);
}

/* The bits of the segment on a page that it touches. */
static uint64_t bits_on_page(Segment segment, int page)
{
    uint64_t bits = UINT64_MAX;
    if (page == segment.from >> 6)
        bits &= ~(bit_of(segment.from) - 1);
    if (page == segment.to >> 6)
        bits &= bit_of(segment.to) - 1;
    return bits;
}

void reserve_register(Occupancy *occupancy, int reg, Segment segment)
{
    for (int page = segment.from >> 6; page << 6 < segment.to; page++) {
        uint64_t bits = bits_on_page(segment, page);
        occupancy->pages[page].taken[reg] |= bits;
        occupancy->pages[page].reserved[reg] |= bits;
    }
}

/* The first position of the segment at which `reg` is taken, or -1. */
static inline int first_taken(const Occupancy *occupancy, int reg, Segment segment)
{
    for (int page = segment.from >> 6; page << 6 < segment.to; page++) {
        uint64_t bits = occupancy->pages[page].taken[reg] & bits_on_page(segment, page);
        if (bits)
            return page * 64 + __builtin_ctzll(bits);
    }
    return -1;
}

RegisterSet free_during(const Occupancy *occupancy, RegisterSet registers, Segment segment)
{
    for (int page = segment.from >> 6; registers && page << 6 < segment.to; page++) {
        uint64_t bits = bits_on_page(segment, page);
        for (RegisterSet left = registers; left;) {
            int reg = take_register(&left);
            registers &= ~((RegisterSet)((occupancy->pages[page].taken[reg] & bits) != 0) << reg);
        }
    }
    return registers;
}

bool is_free_for(const Occupancy *occupancy, int reg, const LiveRange *range)
{
    for (int i = 0; i < range->segments.count; i++)
        if (first_taken(occupancy, reg, range->segments.items[i]) >= 0)
            return false;
    return true;
}

static void flip_segment(Occupancy *occupancy, int reg, Segment segment)
{
    for (int page = segment.from >> 6; page << 6 < segment.to; page++)
        occupancy->pages[page].taken[reg] ^= bits_on_page(segment, page);
    occupancy->pages[segment.from >> 6].starts[reg] ^= bit_of(segment.from);
}

void give_register(Occupancy *occupancy, LiveRange *range, int reg)
{
    range->reg = reg;
    range->web->last_register = reg;
    range->web->given |= REGISTER_BIT(reg);
    Assignment *assignments = NEW_ARRAY(occupancy->arena, Assignment, range->segments.count);
    for (int i = 0; i < range->segments.count; i++) {
        Segment segment = range->segments.items[i];
        flip_segment(occupancy, reg, segment);
        assignments[i] = (Assignment){range, segment.to, occupancy->assignments[segment.from]};
        occupancy->assignments[segment.from] = &assignments[i];
        for (int page = (segment.from >> 6) + 1; page << 6 < segment.to; page++)
            occupancy->pages[page].from_before[reg] = &assignments[i];
    }
}

static Assignment **link_to_assignment(const Occupancy *occupancy, int reg, int start)
{
    Assignment **link = &occupancy->assignments[start];
    while ((*link)->range->reg != reg)
        link = &(*link)->next;
    return link;
}

void take_register_back(Occupancy *occupancy, LiveRange *range)
{
    for (int i = 0; i < range->segments.count; i++) {
        Segment segment = range->segments.items[i];
        flip_segment(occupancy, range->reg, segment);
        Assignment **link = link_to_assignment(occupancy, range->reg, segment.from);
        *link = (*link)->next;
    }
    range->reg = NO_REGISTER;
}

Holder first_holder(const Occupancy *occupancy, int reg, Segment segment)
{
    int position = first_taken(occupancy, reg, segment);
    if (position < 0 || occupancy->pages[position >> 6].reserved[reg] & bit_of(position))
        return (Holder){position, position + 1, NULL};
    int page = position >> 6;
    uint64_t starts = occupancy->pages[page].starts[reg] & (2 * bit_of(position) - 1);
    const Assignment *assignment =
        starts ? *link_to_assignment(occupancy, reg, page * 64 + 63 - __builtin_clzll(starts))
               : occupancy->pages[page].from_before[reg];
    return (Holder){position, assignment->to, assignment->range};
}
