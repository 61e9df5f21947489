/* Elimination of induction variables.
 *
 *     repeat p := p + 8; p^ := 0; i := i + 1 until i >= n
 *         =>   last := p + 8 * (n - i); repeat p := p + 8; p^ := 0 until p = last
 *
 * Two variables that keep a constant distance are merged. A counter that serves only the exit test
 * leaves that job to another induction variable, its *proxy*, which the test then compares with its
 * last value. This is linear-function test replacement. */
#include "opt/classic/family.h"
#include "opt/passes.h"

/* ---- Variables at a constant distance ---- */

static void merge_twin(LoopWork *work, FamilyVec families, int index)
{
    const Family *twin = &families.items[index];
    for (int i = 0; i < index; i++) {
        const Family *elder = &families.items[i];
        int64_t distance;
        if (!elder->phi->block || !affine_distance(twin->form, elder->form, &distance))
            continue;
        if (may_change_at(work->context, work->loop->header->last->pos,
                          "merged two induction variables that move together")) {
            Builder builder = builder_at_start(work->loop->header);
            quad_replace(twin->phi, emit_moved(&builder, elder->phi->result, distance));
        }
        return;
    }
}

/* ---- Test replacement ---- */

static bool is_needed(const Family *family)
{
    return family->has_other_use || family->addresses.count > 0;
}

/* An integer that steps by one takes each value once, so it tells the iterations apart. */
static bool can_be_proxy(LoopWork *work, const Family *proxy, const Family *counter)
{
    int64_t step = constant_step(proxy->form);
    if (proxy->phi->result->type == TYPE_POINTER)
        return proxy->is_accessed_always && pointer_can_replace(work, counter, step);
    return is_needed(proxy) && (step == 1 || step == -1) && exit_test_must_leave(&counter->test);
}

/* The proxy at the end of a block: already stepped, or not yet. */
static Value *latest_value(const Loop *loop, const Family *proxy, const Block *block)
{
    Value *next = next_value(loop, proxy->phi);
    bool is_stepped = dominates(loop->forest->dominators, next->def->block, block);
    return is_stepped ? next : proxy->phi->result;
}

/* What an induction variable is when the test leaves. */
static Value *emit_last_value(LoopWork *work, const ExitTest *test, Value *value)
{
    Builder builder = builder_at_end(loop_preheader(work->loop));
    const Affine *form = affine_of(&work->inductions, value);
    Linear count;
    Linear last = form->first;
    if (linear_repeat_count(test, &count) && linear_add(&last, &count, constant_step(form)))
        return emit_linear(&builder, &last);
    return emit_affine_at(&builder, form, emit_finite_repeat_count(&builder, test));
}

static void rewrite_test(LoopWork *work, const ExitTest *test, const Family *proxy)
{
    Quad *branch = test->branch;
    Value *current = latest_value(work->loop, proxy, branch->block);
    Value *last = emit_last_value(work, test, current);
    branch->type = current->type;
    branch->relation = test->stay == branch->block->succs.items[0] ? REL_NE : REL_EQ;
    quad_set_arg(branch, 0, current);
    quad_set_arg(branch, 1, last);
}

static void eliminate(LoopWork *work, const Family *counter, const Family *proxy)
{
    rewrite_test(work, &counter->test, proxy);
    for (int i = 0; i < counter->members.count; i++)
        quad_remove(counter->members.items[i]->def);
}

static bool eliminate_one_counter(LoopWork *work)
{
    FamilyVec families = families_find(work);
    for (int i = 0; i < families.count; i++) {
        const Family *counter = &families.items[i];
        if (is_needed(counter) || !counter->is_tested)
            continue;
        for (int j = 0; j < families.count; j++) {
            if (!can_be_proxy(work, &families.items[j], counter))
                continue;
            const char *name = counter->phi->result->name;
            if (!may_change_at(work->context, work->loop->header->last->pos,
                               "removed %s from the loop, for another induction variable tells its "
                               "value",
                               name ? name : "a counter"))
                return false;
            eliminate(work, counter, &families.items[j]);
            return true;
        }
    }
    return false;
}

static bool simplify_loop(LoopWork *work)
{
    FamilyVec families = families_find(work);
    for (int i = 1; i < families.count; i++)
        merge_twin(work, families, i);
    int removed = 0;
    while (work->loop->height == 0 && removed < families.count && eliminate_one_counter(work))
        removed++;
    return removed > 0;
}

void pass_induction_elim(PassContext *context)
{
    rewrite_loops(context, simplify_loop, 1);
}
