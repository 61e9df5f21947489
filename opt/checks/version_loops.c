/* Loop versioning.
 *
 *     while i < n do begin               if (i >= 0) and (n <= length) then
 *       check 0 <= i < length;     =>      while i < n do begin a[i] := 0; i := i + 1 end
 *       a[i] := 0; i := i + 1            else
 *     end                                  the loop as it was
 *
 * The test before the loop, its *guard*, never reports an error itself. If it fails, the checked
 * copy runs, and so the first error is the same, after the same output.
 *
 * An index that moves by a fixed step stays in a *window* from `low` to `low + width`, where
 * `width` is the step times the repeat count. The window lies in the array if
 *
 *     low >= 0  and  width < length - low
 *
 * The guard also keeps the count and the step small, unless the width is the count itself. The
 * width then cannot wrap around, so this holds even if the arithmetic that computes the index does.
 * Indexes a constant apart, as in a stencil, share one window. A test around the access, as in
 * `if j >= w then a[j - w]`, trims it. An index that moves in some iterations only, as in
 * partitioning an array, stays in the window that it would have if it moved in all.
 *
 * With m^[i]^[j], the row's length is loaded in the loop, behind the check of i. Once that check is
 * in the guard the load can leave the loop, and a further *stage* of the guard can cover j. */
#include "ir/arithmetic.h"
#include "opt/analysis/frequency.h"
#include "opt/analysis/speculation.h"
#include "opt/classic/licm.h"
#include "opt/edit/loop_form.h"
#include "opt/loop/rewrite.h"
#include "opt/passes.h"

enum {
    MAX_ROW_LOADS = 32,
    MAX_STEP_SEARCH = 16,
    MAX_SPREAD = 1 << 20,   /* between indexes that share a window */
    MAX_FACTOR = INT32_MAX, /* for the repeat count, and for a step */
};

/* A check runs only where `tested relation bound`, and `tested` moves in step with its index. */
typedef struct {
    const Affine *tested;
    Relation relation;
    const Affine *bound;
} Restriction;

/* Checks that one set of conditions covers. */
typedef struct {
    Opcode op;
    const Affine *operand, *length;
    int64_t below, above; /* how far the other indexes of the group lie from `operand` */
    bool skips_last;      /* the checks come after the exit test, so the last iteration has none */
    VEC(Restriction) restrictions;
} CheckGroup;

/* One stage of a guard. */
typedef struct {
    Inductions inductions;
    ExitTest test;
    bool is_counted;
    bool is_limited; /* not counted, but `test` is an upper limit, as in a sieve */
    VEC(CheckGroup) groups;
    QuadVec checks; /* of all the groups */

    Builder *builder; /* in the preheader */
    Guard guard;
    Value *repeat_count; /* computed when first needed */
} Stage;

/* ---- Finding the checks that a guard can cover ---- */

/* Every way to the check takes this edge. */
static void note_restriction(Stage *stage, CheckGroup *group, const Edge *edge)
{
    const Quad *branch = edge->from->last;
    if (edge == stage->test.stay) {
        group->skips_last = true;
        return;
    }
    if (branch->op != OP_BRANCH || branch->type != TYPE_INTEGER ||
        constant_step(group->operand) == 0)
        return;
    const Affine *x = affine_of(&stage->inductions, arg(branch, 0));
    const Affine *y = affine_of(&stage->inductions, arg(branch, 1));
    if (!x || !y)
        return;
    Relation relation = relation_along(edge);
    Restriction restriction = affine_is_invariant(y)
                                  ? (Restriction){x, relation, y}
                                  : (Restriction){y, relation_swapped(relation), x};
    if (affine_is_invariant(restriction.bound) &&
        constant_step(restriction.tested) == constant_step(group->operand))
        VEC_PUSH(stage->inductions.arena, &group->restrictions, restriction);
}

/* Whether `value` is the header's `phi` plus a number from 0 to `most`, on every path. */
static bool is_at_most_ahead(const Loop *loop, Value *value, const Quad *phi, int most, int *budget)
{
    const Quad *def = copied_value(value)->def;
    if (def == phi)
        return true;
    if (!def || is_invariant(loop, def->result) || --*budget < 0)
        return false;
    if (def->op == OP_ADD && is_integer(operand(def, 1), 1))
        return most > 0 && is_at_most_ahead(loop, arg(def, 0), phi, most - 1, budget);
    if (def->op != OP_PHI || def->block == loop->header)
        return false;
    for (int i = 0; i < def->arg_count; i++)
        if (!is_at_most_ahead(loop, arg(def, i), phi, most, budget))
            return false;
    return true;
}

/* Whether the loop also walks along an array that `index` selects from, and starts no earlier. If
 * not, as in a queue, the array may well be shorter than the window, and the guard would fail. */
static bool trails_a_counter(Stage *stage, const Value *index, const Affine *fastest)
{
    const Loop *loop = stage->inductions.loop;
    for (const Use *use = index->uses; use; use = use->next) {
        if (use->quad->op != OP_ARRAY || !loop_contains(loop, use->quad->block))
            continue;
        for (int i = 0; i < loop->block_count; i++)
            for (const Quad *quad = loop->blocks[i]->first; quad; quad = quad->next) {
                if (quad->op != OP_ARRAY || operand(quad, 0) != operand(use->quad, 0))
                    continue;
                const Affine *counter = affine_of(&stage->inductions, arg(quad, 1));
                int64_t lead;
                if (counter && affine_distance(counter, fastest, &lead) && lead >= 0)
                    return true;
            }
    }
    return false;
}

/* For an index that each iteration raises by 0 or 1, the form that it would have if all did. */
static const Affine *fastest_form(Stage *stage, Value *index)
{
    const Loop *loop = stage->inductions.loop;
    const Quad *sum = defined_by(index, OP_ADD);
    bool has_offset = sum && is_constant(operand(sum, 1));
    const Quad *phi = defined_by(has_offset ? operand(sum, 0) : index, OP_PHI);
    int budget = MAX_STEP_SEARCH;
    if (!stage->is_counted || !phi || phi->block != loop->header ||
        !is_at_most_ahead(loop, next_value(loop, phi), phi, 1, &budget))
        return NULL;
    const Affine *first = affine_of(&stage->inductions, entry_value(loop, phi));
    if (!first)
        return NULL;
    Affine *form = NEW(stage->inductions.arena, Affine);
    *form = (Affine){first->first, .step.constant = 1};
    if (has_offset)
        form->first.constant =
            wrapping_add(form->first.constant, operand(sum, 1)->constant.integer);
    return trails_a_counter(stage, index, form) ? form : NULL;
}

/* Describes the check as a group of one. Returns false if no guard can cover it. */
static bool describe(Stage *stage, const Quad *check, CheckGroup *group)
{
    if (check->op != OP_CHECK_BOUNDS && check->op != OP_CHECK_NIL && check->op != OP_CHECK_DIVISOR)
        return false;
    *group = (CheckGroup){check->op, .operand = affine_of(&stage->inductions, arg(check, 0))};
    bool may_lag = !group->operand && check->op == OP_CHECK_BOUNDS;
    if (may_lag)
        group->operand = fastest_form(stage, operand(check, 0));
    if (!group->operand)
        return false;
    if (check->op != OP_CHECK_BOUNDS)
        return affine_is_invariant(group->operand);

    group->length = affine_of(&stage->inductions, arg(check, 1));
    if (!group->length || !affine_is_invariant(group->length))
        return false;
    if (affine_is_invariant(group->operand))
        return true;
    if (!stage->is_counted &&
        !(stage->is_limited && linear_equal(&group->operand->step, &stage->test.counter.step)))
        return false;
    const Loop *loop = stage->inductions.loop;
    for (const Block *block = check->block; block != loop->header;
         block = immediate_dominator(loop->forest->dominators, block))
        if (block->preds.count == 1)
            note_restriction(stage, group, block->preds.items[0]);
    if (may_lag) /* a test of another counter says nothing of where the index is */
        group->restrictions.count = 0;
    return true;
}

static bool try_to_join(CheckGroup *group, const CheckGroup *newcomer)
{
    int64_t distance;
    if (group->op != newcomer->op || group->skips_last != newcomer->skips_last ||
        group->restrictions.count > 0 || newcomer->restrictions.count > 0 ||
        !affine_distance(newcomer->operand, group->operand, &distance))
        return false;
    if (group->op != OP_CHECK_BOUNDS)
        return distance == 0;
    if (!linear_equal(&group->length->first, &newcomer->length->first) || distance > MAX_SPREAD ||
        distance < -MAX_SPREAD)
        return false;
    group->below = MAX(group->below, -distance);
    group->above = MAX(group->above, distance);
    return true;
}

static bool add_to_groups(Stage *stage, const CheckGroup *newcomer, int max_groups)
{
    for (int i = 0; i < stage->groups.count; i++)
        if (try_to_join(&stage->groups.items[i], newcomer))
            return true;
    if (stage->groups.count == max_groups)
        return false;
    VEC_PUSH(stage->inductions.arena, &stage->groups, *newcomer);
    return true;
}

/* In a loop with inner loops, a guard that fails costs them their own. So it covers only checks
 * that every iteration makes, where failing means that an error is on its way. */
static void find_checks(Stage *stage, int max_groups)
{
    const Loop *loop = stage->inductions.loop;
    stage->is_counted = find_exit_test(&stage->inductions, &stage->test);
    stage->is_limited = !stage->is_counted && find_upper_limit(&stage->inductions, &stage->test);
    for (int i = 0; i < loop->block_count; i++) {
        if (loop->height > 0 && !runs_every_iteration(loop, loop->blocks[i]))
            continue;
        for (Quad *quad = loop->blocks[i]->first; quad; quad = quad->next) {
            CheckGroup group;
            if (quad_is_open_check(quad) && describe(stage, quad, &group) &&
                add_to_groups(stage, &group, max_groups))
                VEC_PUSH(stage->inductions.arena, &stage->checks, quad);
        }
    }
}

/* ---- Computing the guard ---- */

/* The values from `low` to `low + width`, modulo 2^64. */
typedef struct {
    Value *low, *width;
} Window;

static Value *number(const Stage *stage, int64_t integer)
{
    return constant_integer(builder_program(stage->builder), integer);
}

static Value *plus(const Stage *stage, Value *x, Value *y)
{
    return emit_folded(stage->builder, OP_ADD, x, y);
}

static Value *minus(const Stage *stage, Value *x, Value *y)
{
    return emit_folded(stage->builder, OP_SUB, x, y);
}

static Value *first_value(const Stage *stage, const Affine *form)
{
    return emit_linear(stage->builder, &form->first);
}

static Value *last_iteration(Stage *stage, const CheckGroup *group)
{
    if (!stage->repeat_count)
        stage->repeat_count = emit_repeat_count(stage->builder, &stage->test, &stage->guard);
    bool width_is_count =
        magnitude(constant_step(group->operand)) == 1 && group->below + group->above == 0;
    if (!width_is_count)
        guard_require(&stage->guard, REL_LE, stage->repeat_count, number(stage, MAX_FACTOR));
    return emit_moved(stage->builder, stage->repeat_count, group->skips_last ? -1 : 0);
}

/* A step such as -n is taken to go downward, and any other variable step upward. */
static bool moves_downward(const Affine *form)
{
    return (form->step.term_count > 0 ? form->step.terms[0].factor : form->step.constant) < 0;
}

/* The index moves as the counter does, by a step that is known only at run time. The counter cannot
 * wrap around, and passes the test only up to the limit. */
static Value *width_up_to_limit(Stage *stage, const CheckGroup *group)
{
    const ExitTest *test = &stage->test;
    Guard *guard = &stage->guard;
    Value *zero = number(stage, 0), *first = first_value(stage, &test->counter);
    Value *stride = emit_linear(stage->builder, &test->counter.step);
    Value *limit = emit_linear(stage->builder, &test->limit);
    guard_require(guard, REL_GE, stride, zero);
    guard_require(guard, REL_LE, stride, number(stage, MAX_FACTOR));
    guard_require(guard, REL_GE, first, zero);
    guard_require(guard, REL_GE, limit, zero);
    guard_require(guard, REL_LE, limit, number(stage, INT64_MAX / 2));
    Value *width =
        emit_moved(stage->builder, minus(stage, limit, first), test->relation == REL_LT ? -1 : 0);
    if (!group->skips_last)
        width = plus(stage, width, stride);
    guard_require(guard, REL_GE, width, zero);
    return width;
}

static Window whole_window(Stage *stage, const CheckGroup *group)
{
    const Affine *index = group->operand;
    Window window = {first_value(stage, index), number(stage, 0)};
    if (affine_is_invariant(index))
        return window;
    if (stage->is_limited)
        return (Window){window.low, width_up_to_limit(stage, group)};
    Value *stride = emit_linear(stage->builder, &index->step);
    if (moves_downward(index))
        stride = minus(stage, number(stage, 0), stride);
    guard_require(&stage->guard, REL_GE, stride, number(stage, 0));
    guard_require(&stage->guard, REL_LE, stride, number(stage, MAX_FACTOR));
    window.width = emit_folded(stage->builder, OP_MUL, last_iteration(stage, group), stride);
    if (moves_downward(index))
        window.low = minus(stage, window.low, window.width);
    return window;
}

/* How much of the window lies beyond the bound at one end: `end` is the tested value there, and
 * `outside` is < at the low end and > at the high one. `gap` is how far the next value lies from
 * `end`, at least. */
static Value *excess(const Stage *stage, const Restriction *restriction, Value *end,
                     Relation outside, int64_t gap)
{
    Builder *builder = stage->builder;
    Value *none = number(stage, 0), *bound = first_value(stage, restriction->bound);
    Relation relation = restriction->relation, inside = relation_swapped(outside);
    if (relation == REL_NE)
        return emit_select(builder, number(stage, gap), none,
                           emit_compare(builder, REL_EQ, end, bound));
    if (relation == inside)
        bound = emit_moved(builder, bound, outside == REL_LT ? 1 : -1);
    else if (relation != REL_EQ && relation != relation_negated(outside))
        return none;
    Value *beyond = outside == REL_LT ? minus(stage, bound, end) : minus(stage, end, bound);
    return emit_select(builder, beyond, none, emit_compare(builder, outside, end, bound));
}

/* Each end loses only values that fail the test, even if the tested value wraps around between the
 * two. If they lose more than the width, no iteration makes the check, and any window will do. */
static Window trimmed(Stage *stage, const CheckGroup *group, const Restriction *restriction,
                      Window window)
{
    Value *operand = first_value(stage, group->operand);
    Value *apart = minus(stage, first_value(stage, restriction->tested), operand);
    Value *low = plus(stage, window.low, apart), *high = plus(stage, low, window.width);
    /* Once a window has been trimmed, its ends may lie between the values of two iterations. */
    bool is_first = restriction == group->restrictions.items;
    int64_t gap = is_first ? (int64_t)magnitude(constant_step(restriction->tested)) : 1;
    Value *skipped = excess(stage, restriction, low, REL_LT, gap);
    Value *cut = excess(stage, restriction, high, REL_GT, gap);
    return (Window){plus(stage, window.low, skipped),
                    minus(stage, minus(stage, window.width, skipped), cut)};
}

static void guard_group(Stage *stage, const CheckGroup *group)
{
    if (group->op != OP_CHECK_BOUNDS) {
        Value *operand = first_value(stage, group->operand);
        guard_require(&stage->guard, REL_NE, operand,
                      constant_zero(builder_program(stage->builder), operand->type));
        return;
    }
    Window window = whole_window(stage, group);
    for (int i = 0; i < group->restrictions.count; i++)
        window = trimmed(stage, group, &group->restrictions.items[i], window);
    Value *low = emit_moved(stage->builder, window.low, -group->below);
    Value *width = emit_moved(stage->builder, window.width, group->below + group->above);
    guard_require(&stage->guard, REL_GE, low, number(stage, 0));
    guard_require(&stage->guard, REL_LT, width,
                  minus(stage, first_value(stage, group->length), low));
}

/* ---- Rows that a loop reaches only under an `if` ----
 * licm cannot move the load of t^[i] out of such a loop, for the program might never have made it.
 * Once a guard has shown that the element lies inside t^, the load is harmless. */

typedef struct {
    Quad *load; /* of a pointer or a length */
    const Linear *address;
    Value *table; /* a global, a slot or the result of a `new`, so that its size is known */
    Value *same;  /* the result of an earlier load from that address, or NULL */
} RowLoad;

typedef VEC(RowLoad) RowLoads;

static Value *loaded_from(RowLoads rows, const Linear *address)
{
    for (int i = 0; i < rows.count; i++)
        if (linear_equal(rows.items[i].address, address))
            return rows.items[i].load->result;
    return NULL;
}

static RowLoads find_row_loads(const Loop *loop, const Aliases *aliases, Arena *arena)
{
    Inductions inductions = {.arena = arena, .loop = loop};
    const LoopMemory *memory = NULL;
    RowLoads rows = {0};
    for (int i = 0; i < loop->block_count; i++)
        for (Quad *quad = loop->blocks[i]->first; quad; quad = quad->next) {
            if (quad->op != OP_LOAD || (quad->type != TYPE_POINTER && quad->type != TYPE_LENGTH))
                continue;
            const Affine *address = affine_of(&inductions, arg(quad, 0));
            Location place = location_of(aliases, quad);
            Value *table = place.address.base;
            bool has_known_size = table->kind == VALUE_ADDRESS || defined_by(table, OP_NEW);
            if (!address || !affine_is_invariant(address) || !has_known_size)
                continue;
            if (!memory)
                memory = loop_memory_find(aliases, loop);
            if (loop_may_access(memory, &place, ACCESS_WRITE))
                continue;
            if (rows.count == MAX_ROW_LOADS ||
                !array_exists(aliases, table, loop_preheader(loop)->last))
                return rows;
            RowLoad row = {quad, &address->first, table, loaded_from(rows, &address->first)};
            VEC_PUSH(arena, &rows, row);
        }
    return rows;
}

static void guard_row(Builder *builder, Guard *guard, const RowLoad *row)
{
    Program *program = builder_program(builder);
    const Quad *allocation = row->table->def;
    Value *size = allocation ? emit_folded(builder, OP_MUL, arg(allocation, 0),
                                           constant_integer(program, allocation->size))
                             : constant_integer(program, row->table->object->size);
    Value *offset =
        emit_binary(builder, OP_DISTANCE, emit_linear(builder, row->address), row->table);
    guard_require(guard, REL_GE, offset, constant_integer(program, 0));
    guard_require(guard, REL_LT, offset, size);
}

/* ---- The two versions ---- */

typedef struct {
    PassContext *context;
    const Aliases *aliases;
    const Loop *loop;
    Block *checked_preheader; /* NULL until the loop has been copied */
} Versions;

/* The first stage copies the loop. A later one leads to the same checked copy if it fails. */
static void branch_to_versions(Versions *versions, const Guard *guard)
{
    const Loop *loop = versions->loop;
    Block *chooser = loop_preheader(loop);
    if (guard->conditions.count == 0)
        return;
    if (versions->checked_preheader) {
        Block *preheader = edge_split(loop_entry_edge(loop));
        branch_on_guard(chooser, guard, preheader, versions->checked_preheader);
    } else {
        Clone clone = loop_duplicate(loop, guard, versions->context->arena);
        cloned_block(&clone, loop->header)->is_cold = true;
        versions->checked_preheader = successor(chooser, 1);
    }
}

/* Returns whether the loop lost a check. */
static bool guard_checks(Versions *versions)
{
    PassContext *context = versions->context;
    const Loop *loop = versions->loop;
    Builder builder = builder_at_end(loop_preheader(loop));
    Stage stage = {.inductions = {.arena = context->arena, .loop = loop},
                   .builder = &builder,
                   .guard.arena = context->arena};
    find_checks(&stage, threshold(context, PARAM_VERSION_MAX_GROUPS));
    if (stage.checks.count == 0 ||
        !may_change_at(context, loop->header->last->pos,
                       "a test before the loop picks a copy without %d of its checks",
                       stage.checks.count))
        return false;
    for (int i = 0; i < stage.groups.count; i++)
        guard_group(&stage, &stage.groups.items[i]);
    branch_to_versions(versions, &stage.guard);
    for (int i = 0; i < stage.checks.count; i++)
        remove_check(context, stage.checks.items[i], "a test before the loop covers it");
    return true;
}

/* Returns whether the loop lost a load. */
static bool guard_rows(Versions *versions)
{
    PassContext *context = versions->context;
    RowLoads rows = find_row_loads(versions->loop, versions->aliases, context->arena);
    if (rows.count == 0 ||
        !may_change(context, rows.items[0].load,
                    "a test before the loop picks a copy that looks up this row only once"))
        return false;
    Builder builder = builder_at_end(loop_preheader(versions->loop));
    Guard guard = {.arena = context->arena};
    for (int i = 0; i < rows.count; i++)
        if (!rows.items[i].same)
            guard_row(&builder, &guard, &rows.items[i]);
    branch_to_versions(versions, &guard);
    builder = builder_at_end(loop_preheader(versions->loop));
    for (const RowLoad *row = rows.items; row < rows.items + rows.count; row++) {
        if (row->same) {
            quad_replace(row->load, row->same);
        } else {
            quad_set_arg(row->load, 0, emit_linear(&builder, row->address));
            quad_insert(row->load, builder.block, builder.before);
        }
    }
    return true;
}

static void version_loop(PassContext *context, const Loop *loop, const Aliases **aliases)
{
    bool is_inner = loop->height == 0;
    int max_size =
        threshold(context, is_inner ? PARAM_VERSION_MAX_SIZE : PARAM_VERSION_MAX_OUTER_SIZE);
    /* A loop of a recursion makes few iterations, and its checks cost little beside the calls. */
    if (loop_is_cold(loop) || loop_recursion(loop) != NO_RECURSION || loop_size(loop) > max_size)
        return;
    if (!*aliases)
        *aliases = aliases_find(context->modref, context->function, context->arena);
    /* Each stage analyses the loop afresh, which takes too much memory to keep for every loop. */
    Arena scratch = {0};
    PassContext own = *context;
    own.arena = &scratch;
    Versions versions = {&own, *aliases, .loop = loop};
    for (int stage = 0; stage < threshold(context, PARAM_VERSION_MAX_STAGES); stage++) {
        if (!guard_checks(&versions) && !(is_inner && guard_rows(&versions)))
            break;
        licm_hoist(&own, *aliases, loop);
    }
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
