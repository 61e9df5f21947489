/* The family of a basic induction variable. */
#include "opt/classic/family.h"

enum {
    MAX_FAMILIES = 16,
    MAX_MEMBERS = 64
};

bool values_contain(ValueVec values, const Value *value)
{
    for (int i = 0; i < values.count; i++)
        if (values.items[i] == value)
            return true;
    return false;
}

void values_add_once(Arena *arena, ValueVec *values, Value *value)
{
    if (!values_contain(*values, value))
        VEC_PUSH(arena, values, value);
}

static void classify_use(LoopWork *work, Family *family, const Use *use)
{
    Arena *arena = work->context->arena;
    Quad *quad = use->quad;
    if (quad == family->phi)
        return;
    if (!loop_contains(work->loop, quad->block)) {
        family->has_other_use = true;
        return;
    }
    if (use_is_address(use)) {
        values_add_once(arena, &family->addresses, use->value);
        family->is_accessed_always |= runs_every_iteration(work->loop, quad->block) &&
                                      constant_step(affine_of(&work->inductions, use->value)) != 0;
    } else if (quad->result && quad->op != OP_PHI && affine_of(&work->inductions, quad->result)) {
        values_add_once(arena, &family->members, quad->result);
    } else if (quad->op == OP_BRANCH && !family->is_tested &&
               exit_test_at(&work->inductions, quad->block, &family->test)) {
        family->is_tested = true;
    } else {
        family->has_other_use = true;
    }
}

static bool family_find(LoopWork *work, Quad *phi, Family *family)
{
    *family = (Family){.phi = phi, .form = affine_of(&work->inductions, phi->result)};
    if (!family->form || constant_step(family->form) == 0)
        return false;
    values_add_once(work->context->arena, &family->members, phi->result);
    for (int i = 0; i < family->members.count; i++) {
        for (const Use *use = family->members.items[i]->uses; use; use = use->next) {
            classify_use(work, family, use);
            if (family->members.count > MAX_MEMBERS)
                return false;
        }
    }
    return true;
}

FamilyVec families_find(LoopWork *work)
{
    FamilyVec families = {0};
    for (Quad *phi = work->loop->header->first; phi->op == OP_PHI && families.count < MAX_FAMILIES;
         phi = phi->next) {
        Family family;
        if (family_find(work, phi, &family))
            VEC_PUSH(work->context->arena, &families, family);
    }
    return families;
}

/* The new test compares the pointer with its last value. That must not wrap around onto an earlier
 * one, as it could in `while i < 2^62` if the loop were always left in some other way. But if only
 * this test ends the loop, the pointer really walks that far, inside its array. */
static bool last_pointer_is_exact(LoopWork *work, const ExitTest *test, int64_t bytes)
{
    int64_t count;
    int64_t distance;
    if (constant_repeat_count(test, &count))
        return !__builtin_mul_overflow(count, bytes, &distance);
    return is_power_of_two(constant_step(&test->counter)) &&
           loop_exits(work->loop, work->context->arena).count == 1 &&
           !work->loop->has_irregular_cycle && !loop_has(work->loop, OP_CHECKS | OP_CALLS);
}

bool pointer_can_replace(LoopWork *work, const Family *family, int64_t bytes)
{
    return !family->is_tested || last_pointer_is_exact(work, &family->test, bytes);
}
