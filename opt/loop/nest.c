/* Whether a nest can be jammed. It can if
 *
 * 1. it has the shape that nest.h shows, and one can tell whose inner loop is the shortest;
 * 2. no lane's head or body needs a variable that an earlier lane computes, counters apart;
 * 3. no dependence through memory is reversed (opt/analysis/dependence.h);
 * 4. what a lane does is harmless even if the program would have ended in an earlier lane;
 * 5. nothing is stored before the last run-time test, since the original nest would store it again.
 */
#include "opt/loop/nest.h"

#include "ir/arithmetic.h"
#include "ir/library.h"
#include "opt/analysis/dependence.h"
#include "opt/analysis/speculation.h"

enum {
    MAX_DEPTH = 8, /* of the definitions that lane_step follows */
    MAX_ROWS_APART = 2
};

static Arena *arena_of(const Nest *nest)
{
    return nest->work->context->arena;
}

static const Affine *outer_form(const Nest *nest, Value *value)
{
    return affine_of(&nest->work->inductions, value);
}

NestPart part_of(const Nest *nest, const Block *block)
{
    if (loop_contains(nest->inner, block))
        return PART_BODY;
    return dominates(nest->outer->forest->dominators, block, nest->inner->header) ? PART_HEAD
                                                                                  : PART_TAIL;
}

NestPart part_of_access(const Nest *nest, const Quad *access)
{
    NestPart part = part_of(nest, access->block);
    return part == PART_BODY && access->op == OP_STORE && nest->sinks_stores ? PART_TAIL : part;
}

/* ---- Values across the lanes ---- */

static bool is_never_stored(Nest *nest, const Quad *load)
{
    const Aliases *aliases = work_aliases(nest->work);
    Location read = location_of(aliases, load);
    for (int i = 0; i < nest->accesses.count; i++) {
        if (nest->accesses.items[i]->op != OP_STORE)
            continue;
        Location written = location_of(aliases, nest->accesses.items[i]);
        if (may_share_object(&read, &written))
            return false;
    }
    return true;
}

const Quad *same_load_in_head(Nest *nest, const Quad *load)
{
    const Aliases *aliases = work_aliases(nest->work);
    Location read = location_of(aliases, load);
    for (int i = 0; i < nest->accesses.count; i++) {
        const Quad *other = nest->accesses.items[i];
        if (other->op != OP_LOAD || part_of(nest, other->block) != PART_HEAD)
            continue;
        Location earlier = location_of(aliases, other);
        if (must_alias(&read, &earlier))
            return is_never_stored(nest, load) ? other : NULL;
    }
    return NULL;
}

/* Whether lanes that load from one address get one value. */
static bool loads_alike(Nest *nest, const Quad *load)
{
    if (part_of(nest, load->block) == PART_TAIL)
        return is_invariant(nest->outer, arg(load, 0)) ? is_never_stored(nest, load)
                                                       : same_load_in_head(nest, load) != NULL;
    return !stores_before_tail(nest) || is_never_stored(nest, load);
}

/* A missing part of a form is NULL, and counts as the same. */
static bool is_outer_invariant(const Nest *nest, Value *value)
{
    const Affine *form = value ? outer_form(nest, value) : NULL;
    return !value || (form && affine_is_invariant(form));
}

static bool linear_is_shared(const Nest *nest, const Linear *form)
{
    for (int i = 0; i < form->term_count; i++)
        if (!is_outer_invariant(nest, form->terms[i].value) ||
            !is_outer_invariant(nest, form->terms[i].times))
            return false;
    return is_outer_invariant(nest, form->base);
}

bool is_shared(Nest *nest, Value *value)
{
    const Affine *form = affine_of(&nest->inner_inductions, value);
    return form && linear_is_shared(nest, &form->first) && linear_is_shared(nest, &form->step);
}

static bool step_at_depth(Nest *nest, Value *value, int64_t *step, int depth)
{
    const Affine *form = outer_form(nest, value);
    *step = form ? constant_step(form) : 0;
    if (form || is_invariant(nest->outer, value))
        return !form || linear_is_constant(&form->step);
    const Quad *def = value->def;
    if (depth == MAX_DEPTH)
        return false;
    if (def->op == OP_LOAD ? !loads_alike(nest, def)
                           : part_of(nest, def->block) == PART_TAIL && !quad_is_pure(def))
        return false;
    if (def->op == OP_PHI) {
        /* An inner counter keeps the distance that the lanes start with. */
        form = def->block == nest->inner->header ? affine_of(&nest->inner_inductions, value) : NULL;
        return form && linear_is_shared(nest, &form->step) &&
               step_at_depth(nest, entry_value(nest->inner, def), step, depth + 1);
    }
    int64_t steps[MAX_EXPRESSION_OPERANDS] = {0};
    for (int i = 0; i < input_count(def); i++)
        if (!step_at_depth(nest, arg(def, i), &steps[i], depth + 1))
            return false;
    if (def->op != OP_COPY && def->op != OP_ADD && def->op != OP_SUB && def->op != OP_ARRAY)
        return !steps[0] && !steps[1]; /* a third operand is a boolean, which has no other step */
    int64_t factor = def->op == OP_ARRAY ? def->size : def->op == OP_SUB ? -1 : 1;
    *step = wrapping_add(steps[0], wrapping_mul(steps[1], factor));
    return true;
}

bool lane_step(Nest *nest, Value *value, int64_t *step)
{
    return step_at_depth(nest, value, step, 0);
}

bool is_same_in_all_lanes(Nest *nest, Value *value)
{
    int64_t step;
    return lane_step(nest, value, &step) && step == 0;
}

/* ---- The shape (1 and 2) ---- */

/* Skips the cold inner loops, such as the copies with checks that version-loops leaves. */
static const Loop *first_hot_inner_loop(const Loop *outer)
{
    for (int i = 1; i < outer->block_count; i++) {
        const Loop *loop = innermost_loop(outer->forest, outer->blocks[i]);
        if (loop != outer && !loop->header->is_cold)
            return loop;
    }
    return NULL;
}

/* The jammed loop tests at its bottom, so the inner one must. */
static bool tests_last(const Nest *nest)
{
    const Block *block = nest->inner_test.stay->to;
    while (block != nest->inner->header && block->first->op == OP_JUMP)
        block = successor(block, 0);
    return block == nest->inner->header;
}

static bool has_small_lane_step(Nest *nest, Value *value, int64_t *step)
{
    return lane_step(nest, value, step) && magnitude(*step) <= INT32_MAX;
}

/* If the inner counter and its limit both move by constants from lane to lane, the first lane or
 * the last has the shortest loop. nest_guard.c tests that neither is near to wrapping around. What
 * a lane has left runs after the common loop, so it must not store. */
static bool find_shortest_lane(Nest *nest)
{
    const ExitTest *test = &nest->inner_test;
    int64_t counter, limit;
    if (!has_small_lane_step(nest, arg(test->branch, test->counter_arg), &counter) ||
        !has_small_lane_step(nest, arg(test->branch, 1 - test->counter_arg), &limit))
        return false;
    nest->lanes_count_alike = counter == 0 && limit == 0;
    nest->is_triangular = counter != limit;
    if (nest->is_triangular && (limit < counter) == (constant_step(&test->counter) > 0))
        nest->shortest_lane = nest->lane_count - 1;
    return !nest->is_triangular || (test->relation != REL_NE && !stores_before_tail(nest));
}

/* Where the two arms of an `if` meet again, neither is taken to be the way on. */
Edge *guarded_edge(const Nest *nest, const Block *block)
{
    if (block->last->op != OP_BRANCH || block->last == nest->strip.test.branch)
        return NULL;
    for (int i = 0; i < block->succs.count; i++)
        if (successor(block, i)->preds.count == 1 &&
            part_of(nest, successor(block, i)) == PART_HEAD)
            return block->succs.items[i];
    return NULL;
}

/* The way on from a block of the head or the body, or NULL if there is no single one. */
static Edge *next_edge(const Nest *nest, const Block *block)
{
    if (block->last == nest->strip.test.branch)
        return nest->strip.test.stay;
    if (block->last == nest->inner_test.branch)
        return nest->inner_test.exit;
    return block->last->op == OP_JUMP ? block->succs.items[0] : guarded_edge(nest, block);
}

/* What one outer iteration hands to the next is known only after its tail, counters apart. */
static bool reads_earlier_lane(const Nest *nest, const Quad *quad)
{
    for (int i = 0; i < quad->arg_count; i++) {
        const Quad *phi = defined_by(arg(quad, i), OP_PHI);
        if (phi && phi->block == nest->outer->header && !outer_form(nest, phi->result))
            return true;
    }
    return false;
}

static bool is_access(const Quad *quad)
{
    return quad->op == OP_LOAD || quad->op == OP_STORE;
}

/* A check that a LaneTest can stand for. */
static bool is_testable(const Quad *check)
{
    return check->op == OP_CHECK_NIL || check->op == OP_CHECK_BOUNDS;
}

static bool take_path_quad(Nest *nest, Quad *quad, NestPart part)
{
    if (is_access(quad)) {
        VEC_PUSH(arena_of(nest), &nest->accesses, quad);
        nest->stores[part] |= quad->op == OP_STORE;
        return true;
    }
    if (quad_is_open_check(quad)) {
        nest->is_speculative |= part == PART_BODY;
        return is_testable(quad);
    }
    return quad_is_expression(quad) || op_is(quad->op, OP_CHECKS | OP_TERMINATES) ||
           quad->op == OP_PHI;
}

static bool is_too_large(const Nest *nest)
{
    return nest->size > threshold(nest->work->context, PARAM_JAM_MAX_NEST_SIZE);
}

/* Follows one iteration of the outer loop, up to its tail. */
static bool find_path(Nest *nest)
{
    Edge *edge = loop_back_edge(nest->outer);
    for (; edge && edge != nest->inner_test.exit; edge = next_edge(nest, edge->to)) {
        const Block *block = edge->to;
        NestPart part = part_of(nest, block);
        VEC_PUSH(arena_of(nest), &nest->path[part], edge);
        nest->has_tests[part] |= guarded_edge(nest, block) != NULL;
        Quad *quad = block == nest->outer->header ? block_body(block) : block->first;
        for (; quad; quad = quad->next) {
            nest->size += quad->op != OP_PHI;
            if (is_too_large(nest) || reads_earlier_lane(nest, quad) ||
                !take_path_quad(nest, quad, part))
                return false;
        }
    }
    return edge != NULL;
}

/* A check on counters and invariants can be tested before the body, and then cannot fail. */
static void take_tail_check(Nest *nest, Quad *check)
{
    bool is_known_early = is_testable(check) || check->op == OP_CHECK_DIVISOR;
    for (int i = 0; i < check->arg_count; i++)
        is_known_early &= outer_form(nest, arg(check, i)) != NULL;
    if (is_known_early && !nest->stores[PART_HEAD])
        VEC_PUSH(arena_of(nest), &nest->tail_checks, check);
    else
        nest->is_speculative = true;
}

/* Dependence analysis sees only loads and stores, so nothing else may touch memory. */
static bool take_tail_quad(Nest *nest, Quad *quad)
{
    if (is_access(quad)) {
        VEC_PUSH(arena_of(nest), &nest->accesses, quad);
    } else if (quad_is_open_check(quad)) {
        take_tail_check(nest, quad);
    } else if (quad->op == OP_CALL) {
        const LibraryRoutine *routine = quad->callee->library;
        nest->is_speculative |= routine && routine->can_fault;
        return routine && !routine->reads_chars && !routine->writes_chars;
    } else {
        return !op_is(quad->op, OP_READS | OP_WRITES | OP_ALLOCATES);
    }
    return true;
}

static void add_to_tail(Nest *nest, Block *block)
{
    for (int i = 0; i < nest->tail.count; i++)
        if (nest->tail.items[i] == block)
            return;
    VEC_PUSH(arena_of(nest), &nest->tail, block);
}

/* The tail has no loop, and no exit but the counted one. */
static bool find_tail(Nest *nest)
{
    add_to_tail(nest, nest->inner_test.exit->to);
    for (int i = 0; i < nest->tail.count; i++) {
        const Block *block = nest->tail.items[i];
        if (innermost_loop(nest->outer->forest, block) != nest->outer)
            return false;
        for (Quad *quad = block_body(block); quad; quad = quad->next) {
            nest->size++;
            if (is_too_large(nest) || !take_tail_quad(nest, quad))
                return false;
        }
        for (int j = 0; j < block->succs.count; j++)
            if (block->succs.items[j] != nest->strip.test.exit &&
                successor(block, j) != nest->outer->header)
                add_to_tail(nest, successor(block, j));
    }
    return true;
}

/* How the address moves in the inner loop; NULL if it does so irregularly. Not for the tail. */
static const Affine *inner_form(Nest *nest, const Quad *access)
{
    return affine_of(&nest->inner_inductions, arg(access, 0));
}

/* A store can be sunk (nest.h) if its address is invariant in the inner loop, and the body has no
 * load from that same address. Loads that only might reach it are left to the dependence tests. */
static bool can_sink(Nest *nest, const Quad *store)
{
    const Affine *form = inner_form(nest, store);
    if (!form || !affine_is_invariant(form))
        return false;
    for (int i = 0; i < nest->accesses.count; i++) {
        const Quad *load = nest->accesses.items[i];
        if (load->op == OP_LOAD && part_of(nest, load->block) == PART_BODY &&
            inner_form(nest, load) && affine_is_invariant(inner_form(nest, load)) &&
            linear_equal(&inner_form(nest, load)->first, &form->first))
            return false;
    }
    return true;
}

static void choose_sinking(Nest *nest)
{
    for (int i = 0; i < nest->accesses.count; i++) {
        const Quad *store = nest->accesses.items[i];
        if (store->op == OP_STORE && part_of(nest, store->block) == PART_BODY &&
            !can_sink(nest, store))
            return;
    }
    nest->sinks_stores = true;
    nest->stores[PART_BODY] = false;
}

bool nest_find(Nest *nest, LoopWork *work, int lane_count, int max_inner_size)
{
    const Loop *outer = work->loop,
               *inner = outer->height == 1 ? first_hot_inner_loop(outer) : NULL;
    if (!inner || loop_size(inner) > max_inner_size)
        return false;
    *nest = (Nest){work, outer, inner, lane_count,
                   .inner_inductions = {.arena = work->context->arena, .loop = inner}};
    if (!strip_mine_plan(&nest->strip, &work->inductions, lane_count) ||
        !find_exit_test(&nest->inner_inductions, &nest->inner_test) || !tests_last(nest) ||
        !find_path(nest) || !find_tail(nest))
        return false;
    choose_sinking(nest);
    return find_shortest_lane(nest);
}

/* ---- Dependences (3) ---- */

/* Whether `first`, in an earlier lane, still comes before `second` wherever the two meet. Within
 * the body, that is the textbook's rule: no dependence may have the direction (<, >). Other pairs
 * have only the outer loop in common, so the second direction does not count. A sunk store and a
 * repeated head also change their order with the body of their own lane. */
static bool keeps_order(Nest *nest, Dependences *dependences, const Quad *first, const Quad *second)
{
    NestPart part = part_of_access(nest, first), other = part_of_access(nest, second);
    if (part < other || (part == other && part != PART_BODY))
        return true;
    const ReferencePair *pair = reference_pair(dependences, first, second);
    if (part == other)
        return !may_depend(pair, (DirectionVector){{DIRECTION_LESS, DIRECTION_GREATER}});
    if (nest->repeats_head)
        return !may_depend(pair, (DirectionVector){0});
    bool was_together = part_of(nest, first->block) == other;
    return !may_depend(pair, (DirectionVector){{DIRECTION_LESS}}) &&
           !(was_together && may_depend(pair, (DirectionVector){{DIRECTION_EQUAL}}));
}

static bool first_is_affine(const Nest *nest, const Linear *first)
{
    for (int i = 0; i < first->term_count; i++) {
        LinearTerm term = first->terms[i];
        if (!outer_form(nest, term.value) || (term.times && !outer_form(nest, term.times)) ||
            !(is_outer_invariant(nest, term.value) || is_outer_invariant(nest, term.times)))
            return false;
    }
    return outer_form(nest, first->base) != NULL;
}

/* For a value that has a lane step: whether it comes from what the inner loop leaves behind, such
 * as its counter. The overlap tests run before that is known. */
static bool needs_inner_result(const Nest *nest, Value *value)
{
    if (is_invariant(nest->outer, value) || outer_form(nest, value))
        return false;
    const Quad *def = value->def;
    for (int i = 0; part_of(nest, def->block) == PART_TAIL && i < input_count(def); i++)
        if (needs_inner_result(nest, arg(def, i)))
            return true;
    return part_of(nest, def->block) == PART_BODY;
}

/* Whether the address moves by fixed steps, both from lane to lane and in the inner loop. Its first
 * and last places in the first and last lanes, the *corners*, then enclose all the others, unless
 * it wraps around between them. It cannot if its step is small, or if every lane makes the access.
 */
static bool has_corners(Nest *nest, const Quad *access)
{
    int64_t step;
    bool is_near = has_small_lane_step(nest, arg(access, 0), &step);
    if (part_of(nest, access->block) == PART_TAIL)
        return is_near ? !needs_inner_result(nest, arg(access, 0))
                       : outer_form(nest, arg(access, 0)) &&
                             runs_every_iteration(nest->outer, access->block);
    const Affine *form = inner_form(nest, access);
    return form && (is_near ||
                    (linear_is_shared(nest, &form->step) && first_is_affine(nest, &form->first)));
}

/* One address is what the other was a few inner iterations ago, as a[i - 1][j] is of a[i][j]. */
static bool is_same_column(const Affine *x, const Affine *y)
{
    for (int rows = -MAX_ROWS_APART; rows <= MAX_ROWS_APART; rows++) {
        Linear moved = x->first;
        if (linear_add(&moved, &x->step, rows) && linear_equal(&moved, &y->first))
            return true;
    }
    return false;
}

/* Two accesses of the body to one array mostly share a region of it. But if they walk down columns,
 * and the group is narrower than a row, they meet only in one inner iteration or in one lane. This
 * is what tests the two subscripts of a[i * n + j] one by one. */
static bool walk_down_columns(Nest *nest, LaneOverlap *overlap)
{
    const Affine *late = inner_form(nest, overlap->late), *early = inner_form(nest, overlap->early);
    int64_t step, early_step;
    if (!linear_is_shared(nest, &late->step) || !linear_equal(&late->step, &early->step) ||
        !has_small_lane_step(nest, arg(overlap->late, 0), &step) ||
        !has_small_lane_step(nest, arg(overlap->early, 0), &early_step))
        return false;
    bool has_own_column =
        magnitude(step) >= (uint64_t)MAX(overlap->late->size, overlap->early->size) &&
        is_same_column(late, early);
    overlap->kind = has_own_column ? APART_BY_COLUMNS : APART_BY_ROWS;
    int64_t distance = 0;
    if (!has_own_column)
        linear_distance(&late->first, &early->first, &distance);
    return !linear_is_constant(&late->step) ||
           magnitude(late->step.constant) >
               magnitude(step) * (uint64_t)(nest->lane_count - 1) + magnitude(distance);
}

static bool choose_overlap_test(Nest *nest, LaneOverlap *overlap)
{
    const Quad *late = overlap->late, *early = overlap->early;
    if (!inner_form(nest, early)) {
        int64_t step;
        overlap->kind = APART_IN_BODY;
        return part_of_access(nest, late) == PART_TAIL && has_corners(nest, late) &&
               part_of_access(nest, early) == PART_BODY &&
               has_small_lane_step(nest, arg(early, 0), &step);
    }
    if (part_of_access(nest, late) == PART_BODY && part_of_access(nest, early) == PART_BODY) {
        if (!inner_form(nest, late))
            return false;
        if (inner_form(nest, late)->first.base == inner_form(nest, early)->first.base)
            return walk_down_columns(nest, overlap);
    }
    overlap->kind = has_corners(nest, early) ? APART_AS_GROUPS : APART_BY_LANES;
    return has_corners(nest, late);
}

/* A test shows that two accesses never meet, so one that is planned for the opposite order will
 * do. */
static bool plan_overlap_test(Nest *nest, const Quad *late, const Quad *early)
{
    for (int i = 0; i < nest->overlaps.count; i++)
        if (nest->overlaps.items[i].late == early && nest->overlaps.items[i].early == late)
            return true;
    LaneOverlap overlap = {.late = late, .early = early};
    if (!choose_overlap_test(nest, &overlap))
        return false;
    VEC_PUSH(arena_of(nest), &nest->overlaps, overlap);
    nest->has_tests[overlap.kind == APART_IN_BODY ? PART_BODY : PART_HEAD] = true;
    return nest->overlaps.count <= threshold(nest->work->context, PARAM_JAM_MAX_OVERLAP_TESTS);
}

/* Ranges take time to find, so they are the second try. They speak only of the accesses that the
 * program makes, which those of a speculative lane need not be. */
static bool is_proved_in_order(Nest *nest, Dependences *dependences, const Quad *first,
                               const Quad *second)
{
    if (keeps_order(nest, dependences, first, second))
        return true;
    if (dependences->ranges || nest->is_speculative)
        return false;
    dependences->ranges = work_ranges(nest->work);
    return keeps_order(nest, dependences, first, second);
}

static bool keeps_dependences(Nest *nest)
{
    Dependences dependences = {&nest->work->inductions, .aliases = work_aliases(nest->work)};
    for (int i = 0; i < nest->accesses.count; i++) {
        for (int j = 0; j < nest->accesses.count; j++) {
            const Quad *first = nest->accesses.items[i], *second = nest->accesses.items[j];
            if ((first->op == OP_STORE || second->op == OP_STORE) &&
                !is_proved_in_order(nest, &dependences, first, second) &&
                !plan_overlap_test(nest, first, second))
                return false;
        }
    }
    return true;
}

/* ---- Safe speculation (4) ----
 * If an iteration cannot end the program between its head and its end, the program gets to every
 * lane. Otherwise a check that one lane fails may be all that keeps the next inside an array. So
 * whatever could fault is then proved safe again, by the lengths that the IR keeps. */

/* An address that keeps moving must leave its array at last, so such a loop cannot run for ever. */
static bool inner_loop_must_end(Nest *nest)
{
    for (int i = 0; i < nest->accesses.count; i++) {
        const Quad *access = nest->accesses.items[i];
        const Affine *form = affine_of(&nest->inner_inductions, arg(access, 0));
        if (part_of(nest, access->block) == PART_BODY && form && constant_step(form) != 0)
            return true;
    }
    return exit_test_must_leave(&nest->inner_test);
}

/* A test in the body is made before it if its value stays the same or moves by a fixed step. None
 * is made twice. */
static void add_test(Nest *nest, Value *value, Value *length, const Quad *before)
{
    LaneTest test = {copied_value(value), length ? copied_value(length) : NULL, .before = before};
    for (int i = 0; i < nest->tests.count; i++)
        if (nest->tests.items[i].value == test.value && nest->tests.items[i].length == test.length)
            return;
    if (before && part_of(nest, before->block) == PART_BODY &&
        (!length || is_invariant(nest->inner, test.length))) {
        bool moves = !is_invariant(nest->inner, test.value);
        test.spans_body = moves && length && affine_of(&nest->inner_inductions, test.value);
        test.before = moves && !test.spans_body ? before : NULL;
    }
    nest->has_tests[test.before ? part_of(nest, before->block) : PART_HEAD] = true;
    VEC_PUSH(arena_of(nest), &nest->tests, test);
}

static void test_check(Nest *nest, const Quad *check, const Quad *before)
{
    add_test(nest, arg(check, 0), check->op == OP_CHECK_BOUNDS ? arg(check, 1) : NULL, before);
}

/* Plans the tests that keep an element, or a row, inside an array that exists. An array that all
 * lanes share exists because the first lane, which the program does reach, has accessed it;
 * but not if that is in the tail. */
static bool keep_inside_array(Nest *nest, const Quad *access, const Quad *element)
{
    Value *length = element ? known_length(element) : NULL;
    if (!length)
        return false;
    const Aliases *aliases = work_aliases(nest->work);
    Value *array = operand(element, 0);
    const Quad *before = part_of(nest, access->block) == PART_TAIL ? NULL : access;
    bool exists =
        (before && is_same_in_all_lanes(nest, array) && proves_array_exists(access, array)) ||
        array_exists(aliases, array, access);
    if (!exists && array_exists_unless_nil(aliases, array, access))
        add_test(nest, array, NULL, before);
    else if (!exists && !keep_inside_array(nest, access, defined_by(array, OP_ARRAY)))
        return false;
    add_test(nest, arg(element, 1), length, before);
    return true;
}

static bool make_harmless(Nest *nest, const Quad *quad)
{
    if (is_access(quad))
        return part_of_access(nest, quad) == PART_TAIL ||
               is_same_in_all_lanes(nest, arg(quad, 0)) ||
               keep_inside_array(nest, quad, defined_by(operand(quad, 0), OP_ARRAY));
    if (quad_is_expression(quad) && op_is(quad->op, OP_GUARDED) && !quad_is_pure(quad))
        add_test(nest, arg(quad, 1), NULL, quad);
    return true;
}

/* An overlap test computes an address of the tail ahead of time, and may load a row for that. */
static bool can_compute_ahead(Nest *nest, Value *value)
{
    const Quad *def = value->def;
    if (is_invariant(nest->outer, value) || part_of(nest, def->block) != PART_TAIL ||
        outer_form(nest, value))
        return true;
    if (def->op == OP_LOAD)
        return same_load_in_head(nest, def) ||
               keep_inside_array(nest, def, defined_by(operand(def, 0), OP_ARRAY));
    for (int i = 0; i < input_count(def); i++)
        if (!can_compute_ahead(nest, arg(def, i)))
            return false;
    return true;
}

/* The tests are planned in the order in which a lane makes them. */
static bool plan_tests(Nest *nest)
{
    for (NestPart part = PART_HEAD; part < PART_TAIL; part++) {
        for (int i = 0; i < nest->path[part].count; i++) {
            for (const Quad *quad = nest->path[part].items[i]->to->first; quad; quad = quad->next) {
                if (quad_is_open_check(quad))
                    test_check(nest, quad, quad);
                else if (nest->is_speculative && !make_harmless(nest, quad))
                    return false;
            }
        }
        for (int i = 0; part == PART_HEAD && i < nest->tail_checks.count; i++)
            test_check(nest, nest->tail_checks.items[i], NULL);
        for (int i = 0; part == PART_HEAD && i < nest->overlaps.count; i++)
            if (!can_compute_ahead(nest, arg(nest->overlaps.items[i].late, 0)))
                return false;
    }
    return true;
}

/* ---- The whole ---- */

const char *nest_obstacle(Nest *nest)
{
    nest->is_speculative |= nest->outer->has_irregular_cycle || !inner_loop_must_end(nest);
    if (!keeps_dependences(nest))
        return "one iteration may use what another stores";
    if (!plan_tests(nest))
        return "an iteration may end the program, and the next might reach outside an array";
    if ((nest->stores[PART_HEAD] && nest->has_tests[PART_HEAD]) ||
        (stores_before_tail(nest) && nest->has_tests[PART_BODY]))
        return "an iteration stores before all of its checks are made";
    return NULL;
}
