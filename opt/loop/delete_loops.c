/* Deleting loops that only count.
 *
 *     i := 0; while i < 100 do begin s := s - 1; i := i + 1 end   =>   s := s - 100; i := 100
 *
 * The loop has no effect and one exit, with a counted test. Each variable that matters is given
 * the value that it would have in the last iteration, and that iteration alone is run.
 *
 * A loop that might never end, as `while i <= n` when n is the greatest integer, must still do so.
 * It is kept for that case, behind a test. */
#include "opt/loop/rewrite.h"
#include "opt/passes.h"

/* A variable to which iteration k adds `addend`, itself first + k * step. */
typedef struct {
    Quad *phi;
    const Affine *form; /* if it is an induction variable; else the next two apply */
    const Affine *addend;
    Opcode op; /* OP_ADD or OP_SUB */
} ClosedForm;

typedef VEC(ClosedForm) ClosedFormVec;

static bool find_sum(Inductions *inductions, ClosedForm *sum)
{
    const Quad *phi = sum->phi;
    const Quad *update = copied_value(next_value(inductions->loop, phi))->def;
    if (!update || (update->op != OP_ADD && update->op != OP_SUB))
        return false;
    int own = update->op == OP_ADD && operand(update, 1) == phi->result ? 1 : 0;
    if (operand(update, own) != phi->result)
        return false;
    sum->op = update->op;
    sum->addend = affine_of(inductions, arg(update, 1 - own));
    return sum->addend != NULL;
}

static bool is_used_after(const Loop *loop, const Value *value)
{
    for (const Use *use = value->uses; use; use = use->next)
        if (!loop_contains(loop, use->quad->block))
            return true;
    return false;
}

/* The quadruples that the loop's branches and results depend on, as the keys of a map. Loads,
 * divisions and assertions count too, for they are safe only on the right operands. */
static Map find_needed(const Loop *loop, Arena *arena)
{
    QuadVec pending = {0};
    for (int i = 0; i < loop->block_count; i++)
        for (Quad *quad = loop->blocks[i]->first; quad; quad = quad->next)
            if ((quad->op != OP_PHI && !quad_is_pure(quad)) || is_used_after(loop, quad->result))
                VEC_PUSH(arena, &pending, quad);
    Map needed = {0};
    while (pending.count > 0) {
        Quad *quad = VEC_POP(&pending);
        if (map_get(&needed, pointer_key(quad)))
            continue;
        map_put(arena, &needed, pointer_key(quad), quad);
        for (int i = 0; i < quad->arg_count; i++)
            if (!is_invariant(loop, arg(quad, i)))
                VEC_PUSH(arena, &pending, arg(quad, i)->def);
    }
    return needed;
}

static bool find_closed_forms(LoopWork *work, ClosedFormVec *forms)
{
    Arena *arena = work->context->arena;
    Map needed = find_needed(work->loop, arena);
    for (Quad *phi = work->loop->header->first; phi->op == OP_PHI; phi = phi->next) {
        if (!map_get(&needed, pointer_key(phi)))
            continue;
        ClosedForm closed = {.phi = phi, .form = affine_of(&work->inductions, phi->result)};
        if (!closed.form && !find_sum(&work->inductions, &closed))
            return false;
        VEC_PUSH(arena, forms, closed);
    }
    return true;
}

/* 0 + 1 + ... + (k - 1). Of k and k - 1 the even one is halved first, so no bit is lost. */
static Value *emit_triangle(Builder *builder, Value *k)
{
    Value *one = constant_integer(builder_program(builder), 1);
    Value *half = emit_folded(builder, OP_SHIFT_RIGHT_UNSIGNED, k, one);
    Value *odd = emit_folded(builder, OP_OR, emit_moved(builder, k, -1), one);
    return emit_folded(builder, OP_MUL, half, odd);
}

static Value *emit_closed_form(Builder *builder, const Loop *loop, const ClosedForm *closed,
                               Value *iteration)
{
    if (closed->form)
        return emit_affine_at(builder, closed->form, iteration);
    const Affine *addend = closed->addend;
    Value *total = emit_folded(builder, OP_MUL, emit_linear(builder, &addend->first), iteration);
    total = emit_advanced(builder, total, &addend->step, emit_triangle(builder, iteration));
    return emit_folded(builder, closed->op, entry_value(loop, closed->phi), total);
}

/* Returns the repeat count, for the cases in which control still reaches this loop. */
static Value *set_aside_endless_case(LoopWork *work, const ExitTest *test)
{
    Arena *arena = work->context->arena;
    Builder builder = builder_at_end(loop_preheader(work->loop));
    if (exit_test_must_leave(test))
        return emit_finite_repeat_count(&builder, test);
    Guard guard = {.arena = arena};
    Value *count = emit_repeat_count(&builder, test, &guard);
    Clone kept = loop_duplicate(work->loop, &guard, arena);
    cloned_block(&kept, work->loop->header)->is_cold = true;
    return count;
}

static bool delete_loop(LoopWork *work)
{
    PassContext *context = work->context;
    const Loop *loop = work->loop;
    ExitTest test;
    ClosedFormVec forms = {0};
    if (loop->height > 0 || loop->has_irregular_cycle ||
        loop_has(loop, OP_WRITES | OP_ALLOCATES | OP_CHECKS | OP_CALLS) ||
        loop_exits(loop, context->arena).count != 1 || !find_exit_test(&work->inductions, &test) ||
        !find_closed_forms(work, &forms))
        return false;
    /* A cold loop may be the very copy that an earlier run kept for the endless case. */
    if (!exit_test_must_leave(&test) && (context->level < LEVEL_2 || loop->header->is_cold ||
                                         !afford_growth(work, loop_size(loop))))
        return false;
    if (!may_change(context, test.branch, "replaced the loop by the values that it ends with"))
        return false;

    Value *count = set_aside_endless_case(work, &test);
    Builder builder = builder_at_end(loop_preheader(loop));
    for (int i = 0; i < forms.count; i++)
        quad_set_arg(forms.items[i].phi, loop_entry_edge(loop)->index,
                     emit_closed_form(&builder, loop, &forms.items[i], count));
    loop_run_once(loop, &test);
    return true;
}

void pass_delete_loops(PassContext *context)
{
    rewrite_loops(context, delete_loop, MAX_LOOP_HEIGHT + 1);
}
