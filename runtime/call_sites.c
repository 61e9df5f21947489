/* Finding the callers of a run-time error in a compiled program.
 *
 * The program does nothing for this while it runs. Its back end has left a table that says, for
 * each return address, which call it belongs to and how far up the stack the next one lies.
 *
 * Code from LLVM has no such table, and keeps a list of its calls. */
#include "runtime/callers.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    PROOF_OF_FRAME = 16,     /* so many return addresses in their places are no accident */
    LONGEST_JUMP_CHAIN = 16, /* of sibling calls, between two frames */
    JUMP_SEARCH_BUDGET = 1 << 22,
};

/* The linker marks the ends of the section. They are null if no part of the program has one. */
extern PclCallSite first_site[] __asm__("__start_pcl_call_sites") __attribute__((weak));
extern PclCallSite end_of_sites[] __asm__("__stop_pcl_call_sites") __attribute__((weak));

const PclCallLink *pcl_calls;

typedef struct {
    const uintptr_t *bottom, *top;
    size_t site_count;
    long budget;
} Stack;

static int compare_sites(const void *left, const void *right)
{
    const PclCallSite *a = left, *b = right;
    return (a->returns_to > b->returns_to) - (a->returns_to < b->returns_to);
}

static bool is_on(const Stack *stack, const uintptr_t *slot)
{
    return (uintptr_t)slot >= (uintptr_t)stack->bottom && (uintptr_t)slot < (uintptr_t)stack->top;
}

/* The call whose return address the slot holds, or NULL. */
static const PclCallSite *site_in(const Stack *stack, const uintptr_t *slot)
{
    if (!is_on(stack, slot) || !*slot)
        return NULL;
    return bsearch(&(PclCallSite){.returns_to = *slot}, first_site, stack->site_count,
                   sizeof(PclCallSite), compare_sites);
}

static const uintptr_t *slot_above(const uintptr_t *slot, const PclCallSite *site)
{
    return slot + 1 + site->frame_size / sizeof *slot;
}

/* ---- The innermost return address ---- */

/* The library keeps frame pointers: each points to the one before, with a return address above. */
static const uintptr_t *follow_frame_pointers(const Stack *stack, void *const *frame)
{
    while (is_on(stack, (const uintptr_t *)frame)) {
        const uintptr_t *slot = (const uintptr_t *)frame + 1;
        if (site_in(stack, slot))
            return slot;
        if ((uintptr_t)*frame <= (uintptr_t)frame)
            break;
        frame = *frame;
    }
    return NULL;
}

/* A variable may hold what looks like a return address, and an ended call may have left one. A true
 * one leads to more, or to the top of the stack, where the main program was called. */
static bool starts_chain(const Stack *stack, const uintptr_t *slot)
{
    for (int i = 0; i < PROOF_OF_FRAME; i++) {
        const PclCallSite *site = site_in(stack, slot);
        if (!site)
            return i > 0 && stack->top - slot < PROOF_OF_FRAME * 2L;
        slot = slot_above(slot, site);
    }
    return true;
}

/* An overflow strikes at any instruction, but always at the bottom of the stack. */
static const uintptr_t *search_from_bottom(const Stack *stack)
{
    for (const uintptr_t *slot = stack->bottom; slot < stack->top; slot++)
        if (starts_chain(stack, slot))
            return slot;
    return NULL;
}

/* ---- The walk ---- */

static void add_calls(const PclCall *call)
{
    for (; call; call = call->outer) {
        add_calls(call->inner);
        if (call->caller)
            pcl_add_caller(call->pos, call->caller, (int)strlen(call->caller));
    }
}

typedef struct {
    const PclCallSite *jumps[LONGEST_JUMP_CHAIN];
    int length;
} JumpChain;

/* Counts the ways from one function to another by sibling calls, as far as 2, and keeps the last.
 * A search that is cut short counts as 2. The sibling calls are first in the sorted table. */
static int count_ways(Stack *stack, uintptr_t from, uintptr_t to, JumpChain *path, JumpChain *found)
{
    int ways = from == to;
    if (ways)
        *found = *path;
    for (const PclCallSite *site = first_site; site < end_of_sites && !site->returns_to; site++) {
        if (ways > 1 || --stack->budget < 0 || path->length == LONGEST_JUMP_CHAIN)
            return 2;
        if (site->function != from)
            continue;
        path->jumps[path->length++] = site;
        ways += count_ways(stack, site->callee, to, path, found);
        path->length--;
    }
    return ways;
}

/* A sibling call leaves no frame. It shows in that the function at work is not the one that was
 * called, and is named if there is only one way between the two. */
static void add_sibling_calls(Stack *stack, uintptr_t called, uintptr_t at_work)
{
    JumpChain path = {0}, found = {0};
    if (count_ways(stack, called, at_work, &path, &found) == 1)
        while (found.length > 0)
            add_calls(&found.jumps[--found.length]->call);
}

void pcl_add_callers_on_stack(const char *bottom, const char *top, PclPos pos)
{
    Stack stack = {(const uintptr_t *)bottom, (const uintptr_t *)top, end_of_sites - first_site,
                   JUMP_SEARCH_BUDGET};
    /* An overflow is reported from the stack of a signal handler. */
    void *frame = __builtin_frame_address(0);
    if (is_on(&stack, frame) && pos == 0)
        return; /* a failure to write, which is no call's fault */
    for (const PclCallLink *link = pcl_calls; link; link = link->outer)
        add_calls(link->call);
    if (stack.site_count == 0)
        return;

    qsort(first_site, stack.site_count, sizeof(PclCallSite), compare_sites);
    const uintptr_t *slot =
        is_on(&stack, frame) ? follow_frame_pointers(&stack, frame) : search_from_bottom(&stack);
    uintptr_t at_work = pos;
    for (const PclCallSite *site; (site = site_in(&stack, slot)); slot = slot_above(slot, site)) {
        if (at_work && at_work != site->callee && stack.budget > 0)
            add_sibling_calls(&stack, site->callee, at_work);
        add_calls(&site->call);
        at_work = site->function;
    }
}
