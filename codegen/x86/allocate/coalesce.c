/* Coalescing: virtual registers that a copy or a two-address instruction joins become one web,
 * unless they are live at the same time.
 *
 *     add v2, v1, 1;  mov v1, v2    =>    add v1, v1, 1
 *
 * The most frequent come first. Joining too much does no harm, as a web can be split again. */
#include "codegen/x86/allocate/allocator.h"

#include <stdlib.h>

/* Bounds the work of one join. */
enum {
    MAX_SEGMENTS_VISITED = 2000
};

typedef struct {
    int a, b;
    float gain;
    int order;
} Candidate;

typedef VEC(Candidate) CandidateVec;

Web *web_of(const Allocator *allocator, int reg)
{
    Web *web = &allocator->webs[reg - FIRST_VIRTUAL];
    while (web->joined_to) {
        if (web->joined_to->joined_to)
            web->joined_to = web->joined_to->joined_to;
        web = web->joined_to;
    }
    return web;
}

/* The index of the first segment that ends at `position` or after it. */
static int first_reaching(SegmentVec segments, int position)
{
    int low = 0, high = segments.count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (segments.items[middle].to < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool overlap(SegmentVec few, SegmentVec many)
{
    for (int i = 0; i < few.count; i++) {
        int next = first_reaching(many, few.items[i].from + 1);
        if (next < many.count && many.items[next].from < few.items[i].to)
            return true;
    }
    return false;
}

/* Merges `few` into the segments of `many` from index `start` on. `tail` is scratch space. */
static void merge_segments(Arena *arena, SegmentVec *many, int start, SegmentVec few,
                           SegmentVec *tail)
{
    tail->count = 0;
    for (int i = start; i < many->count; i++)
        VEC_PUSH(arena, tail, many->items[i]);
    many->count = start;
    for (int i = 0, j = 0; i < few.count || j < tail->count;) {
        bool from_few =
            j == tail->count || (i < few.count && few.items[i].from < tail->items[j].from);
        add_segment(arena, many, from_few ? few.items[i++] : tail->items[j++]);
    }
}

static bool can_be_joined(const Web *web)
{
    return !web->stays_in_memory && !web->home;
}

static void try_to_join(Allocator *allocator, Candidate candidate, SegmentVec *scratch)
{
    Web *a = web_of(allocator, candidate.a), *b = web_of(allocator, candidate.b);
    if (a == b || !can_be_joined(a) || !can_be_joined(b))
        return;
    Web *small = a->segments.count < b->segments.count ? a : b, *large = small == a ? b : a;
    int start = first_reaching(large->segments, small->segments.items[0].from);
    if (small->segments.count + large->segments.count - start > MAX_SEGMENTS_VISITED ||
        overlap(small->segments, large->segments))
        return;
    merge_segments(allocator->arena, &large->segments, start, small->segments, scratch);
    small->joined_to = large;
}

static void add_candidate(Allocator *allocator, CandidateVec *candidates, const Instr *instr,
                          int operand)
{
    Operand to = instr->operands[0], from = instr->operands[operand];
    if (!is_register(to) || !is_register(from) || !is_virtual(to.reg) || !is_virtual(from.reg))
        return;
    /* Copies go forward, so that segments are added near the end. Operations go backward, so that
     * a chain of them joins the web of the phi that it feeds. */
    bool is_copy = instr_is(instr, COPIES);
    float gain = allocator->block_of[instr->number]->frequency * (is_copy ? 4 : 1);
    int order = is_copy ? instr->number : operand - 2 * instr->number;
    VEC_PUSH(allocator->scratch, candidates, ((Candidate){to.reg, from.reg, gain, order}));
}

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    if (a->gain != b->gain)
        return a->gain > b->gain ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

void coalesce_webs(Allocator *allocator)
{
    CandidateVec candidates = {0};
    for (int i = 0; i < allocator->instr_count; i++) {
        const Instr *instr = allocator->instrs[i];
        if (is_whole_copy(instr) || instr_is(instr, TWO_ADDRESS))
            add_candidate(allocator, &candidates, instr, 1);
        if (instr_is(instr, TWO_ADDRESS) && instr_is(instr, COMMUTES))
            add_candidate(allocator, &candidates, instr, 2);
    }
    if (!candidates.items)
        return;
    qsort(candidates.items, (size_t)candidates.count, sizeof(Candidate), compare_candidates);
    SegmentVec scratch = {0};
    for (int i = 0; i < candidates.count; i++)
        try_to_join(allocator, candidates.items[i], &scratch);
    arena_free(allocator->scratch);
}
