/* Loop versioning.
 *
 *     while i < n do begin               if (i >= 0) and (n <= length) then
 *       check 0 <= i < length;     =>      while i < n do begin a[i] := 0; i := i + 1 end
 *       a[i] := 0; i := i + 1            else
 *     end                                  the loop as it was
 *
 * The guard never reports an error itself. If it fails, the checked copy runs, and so the first
 * error is the same, after the same output.
 *
 * With m^[i]^[j], the row's length is loaded in the loop, behind the check of i. Once that check is
 * in the guard the load can leave the loop, and a further stage of the guard can cover j. For a
 * row under an `if`, see version_rows.h. */
#include "opt/checks/version_guard.h"
#include "opt/checks/version_rows.h"
#include "opt/classic/licm.h"
#include "opt/edit/loop_form.h"
#include "opt/loop/rewrite.h"
#include "opt/passes.h"

/* Sizes are in quadruples. An outer loop makes few checks for its size, so it must be smaller. */
enum {
    MAX_INNER_SIZE = 400,
    MAX_OUTER_SIZE = 120,
    MAX_STAGES = 10
};

typedef struct {
    PassContext *context;
    const Loop *loop;
    Block *checked_preheader; /* NULL until the loop has been copied */
} Versions;

static void copy_loop(Versions *versions, const Guard *guard)
{
    const Loop *loop = versions->loop;
    Block *preheader = loop_preheader(loop);
    Clone clone = loop_duplicate(loop, guard, versions->context->arena);
    cloned_block(&clone, loop->header)->is_cold = true;
    versions->checked_preheader = successor(preheader, 1);
}

static void add_stage(Versions *versions, const Guard *guard)
{
    if (guard->conditions.count == 0)
        return;
    if (!versions->checked_preheader) {
        copy_loop(versions, guard);
        return;
    }
    Block *chooser = loop_preheader(versions->loop);
    Block *preheader = edge_split(loop_entry_edge(versions->loop));
    branch_on_guard(chooser, guard, preheader, versions->checked_preheader);
}

/* Returns whether the loop lost a check. */
static bool guard_some_checks(Versions *versions)
{
    PassContext *context = versions->context;
    GuardPlan plan = plan_guard(versions->loop, context->arena);
    if (plan.checks.count == 0 ||
        !may_change_at(context, versions->loop->header->last->pos,
                       "a test before the loop picks a copy without %d of its checks",
                       plan.checks.count))
        return false;
    Builder builder = builder_at_end(loop_preheader(versions->loop));
    Guard guard = emit_guard(&plan, &builder);
    add_stage(versions, &guard);
    for (int i = 0; i < plan.checks.count; i++)
        remove_check(context, plan.checks.items[i], "a test before the loop covers it");
    return true;
}

/* Returns whether the loop lost a load. */
static bool guard_rows(Versions *versions, const Aliases *aliases)
{
    PassContext *context = versions->context;
    const Loop *loop = versions->loop;
    RowLoads loads = find_row_loads(loop, aliases, context->arena);
    if (loads.count == 0 ||
        !may_change(context, loads.items[0].load,
                    "a test before the loop picks a copy that looks up this row only once"))
        return false;
    Builder builder = builder_at_end(loop_preheader(loop));
    Guard guard = emit_row_guard(loads, &builder, context->arena);
    add_stage(versions, &guard);
    builder = builder_at_end(loop_preheader(loop));
    hoist_row_loads(loads, &builder);
    return true;
}

/* A loop of a recursion makes few iterations, and its checks cost little beside the calls. */
static bool recurses(const Loop *loop)
{
    for (int i = 0; i < loop->block_count; i++)
        for (const Quad *quad = loop->blocks[i]->first; quad; quad = quad->next)
            if (quad->op == OP_CALL && quad->callee == loop->header->function)
                return true;
    return false;
}

static void add_stages(Versions *versions, const Aliases *aliases)
{
    const Loop *loop = versions->loop;
    for (int stage = 0; stage < MAX_STAGES; stage++) {
        if (!guard_some_checks(versions) && !(loop->height == 0 && guard_rows(versions, aliases)))
            return;
        licm_hoist(versions->context, aliases, loop);
    }
}

static void version_loop(PassContext *context, const Loop *loop, const Aliases **aliases)
{
    if (loop_is_cold(loop) || loop->has_irregular_cycle || recurses(loop) ||
        loop_size(loop) > (loop->height == 0 ? MAX_INNER_SIZE : MAX_OUTER_SIZE))
        return;
    if (!*aliases)
        *aliases = aliases_find(context->modref, context->function, context->arena);
    /* Each stage analyses the loop afresh, which takes too much memory to keep for every loop. */
    Arena scratch = {0};
    PassContext own = *context;
    own.arena = &scratch;
    add_stages(&(Versions){.context = &own, .loop = loop}, *aliases);
    arena_free(&scratch);
}

/* Outer loops first, so that the inner loops of their checked copies need no versions. */
void pass_version_loops(PassContext *context)
{
    const Aliases *aliases = NULL;
    for (int height = 1; height >= 0; height--) {
        LoopVec loops = loops_normalize(context->function, context->arena)->shallow;
        if (loops.count == 0)
            return;
        for (int i = 0; i < loops.count; i++)
            if (loops.items[i]->height == height)
                version_loop(context, loops.items[i], &aliases);
    }
}
