/* If-conversion: a branch that is hard to predict becomes straight code with selects.
 *
 *     if a[mid] < key then low := mid + 1      $1 := a[mid] < key;
 *     else high := mid                    =>   low := select(mid + 1, low, $1);
 *                                              high := select(high, mid, $1)
 *
 * if_shape.h draws the shapes that it takes. Inner `if`s come first, so a nest can become flat in
 * one run.
 *
 * Afterwards every arm runs, so each of its quadruples must be harmless where the arm would not
 * have been taken. `Predication` lists the ways to make it so. */
#include "ir/profile.h"
#include "opt/analysis/match.h"
#include "opt/analysis/speculation.h"
#include "opt/control/if_odds.h"
#include "opt/passes.h"
#include "target/costs.h"

enum {
    MAX_LOOK_BACK = 48, /* quadruples before the test, for an earlier check or access */
    PERCENT_RARE = 10,
    TOO_MUCH_WORK = 1000
};

typedef enum {
    AS_IT_IS,
    OLD_VALUE,     /* a store writes back what was there: PCL has only one thread */
    SAFE_OPERANDS, /* an access goes to a spare slot instead; a check gets operands that pass */
    SHARED,        /* it is one of the twins, below */
    IMPOSSIBLE,
} Predication;

typedef struct {
    Quad *quad;
    Predication how;
    Value *old_value; /* for OLD_VALUE, if it need not be loaded */
} Predicated;

typedef struct {
    PassContext *context;
    const LoopForest *loops;
    const Aliases *aliases; /* found when first needed */
    Object *spare_slots[TYPE_COUNT];
    IfShape shape;         /* the one in hand */
    VEC(Predicated) quads; /* of its arms and further tests */
} Converter;

/* ---- Making the arms harmless ---- */

static bool is_short(const PassContext *context, const Block *block)
{
    int left = threshold(context, PARAM_IF_CONVERT_MAX_ARM_SIZE);
    for (const Quad *quad = block_body(block); quad != block->last; quad = quad->next)
        if (--left < 0)
            return false;
    return true;
}

/* The quadruple that always runs just before, or NULL. */
static const Quad *run_before(const Quad *quad)
{
    if (quad->prev || quad->block->preds.count != 1)
        return quad->prev;
    return predecessor(quad->block, 0)->last;
}

/* Whether a check shortly before `at` has shown that 0 <= index < length. */
static bool is_checked_before(const Value *index, const Value *length, const Quad *at)
{
    for (int i = 0; at && i < MAX_LOOK_BACK; i++, at = run_before(at)) {
        if (at->op != OP_CHECK_BOUNDS || operand(at, 0) != index)
            continue;
        const Value *bound = operand(at, 1);
        if (bound == length || (is_constant(bound) && is_constant(length) &&
                                bound->constant.integer <= length->constant.integer))
            return true;
    }
    return false;
}

/* Such as left[t], once key[t] has been checked. */
static bool loads_checked_element(const Aliases *aliases, const Quad *load, const Quad *at)
{
    const Quad *element = defined_by(operand(load, 0), OP_ARRAY);
    return load->op == OP_LOAD && element && has_length(element) && element->size >= load->size &&
           is_checked_before(operand(element, 1), operand(element, ARRAY_LENGTH), at) &&
           array_exists(aliases, operand(element, 0), at);
}

/* The element of a variable that the load reads, or NULL. */
static const Quad *element_of_variable(const Quad *load)
{
    const Quad *element = load->op == OP_LOAD ? defined_by(operand(load, 0), OP_ARRAY) : NULL;
    return element && operand(element, 0)->kind == VALUE_ADDRESS ? element : NULL;
}

/* Such as finish[i], once start[i] has been read: the same place in a variable that is no smaller.
 */
static bool loads_parallel_element(const Quad *load, const Quad *at)
{
    const Quad *element = element_of_variable(load);
    for (int i = 0; element && at && i < MAX_LOOK_BACK; i++, at = run_before(at)) {
        const Quad *other = element_of_variable(at);
        if (other && quad_same_operator(at, load) && other->size == element->size &&
            operand(other, 1) == operand(element, 1) &&
            operand(other, 0)->object->size <= operand(element, 0)->object->size)
            return true;
    }
    return false;
}

static bool is_safe_before_test(Converter *converter, const Quad *access)
{
    const PassContext *context = converter->context;
    if (!converter->aliases)
        converter->aliases = aliases_find(context->modref, context->function, context->arena);
    Location location = location_of(converter->aliases, access);
    const Quad *test = shape_head(&converter->shape)->last;
    return can_speculate(converter->aliases, &location, test) ||
           loads_checked_element(converter->aliases, access, test) ||
           loads_parallel_element(access, test);
}

static Quad *final_access(const Block *arm)
{
    Quad *quad = arm ? arm->last->prev : NULL;
    while (quad && quad_is_pure(quad))
        quad = quad->prev;
    return quad && (quad->op == OP_LOAD || quad->op == OP_STORE) ? quad : NULL;
}

static Quad *only_reader(const Quad *load)
{
    return has_one_use(load->result) ? load->result->uses->quad : NULL;
}

static void find_twins(Converter *converter)
{
    IfShape *shape = &converter->shape;
    Quad *left = final_access(shape->sides[0].arm), *right = final_access(shape->sides[1].arm);
    if (!left || !right || !quad_same_operator(left, right))
        return;
    if (left->op == OP_LOAD) {
        Quad *phi = only_reader(left); /* only a phi can read from both arms */
        if (!phi || phi != only_reader(right) ||
            (is_safe_before_test(converter, left) && is_safe_before_test(converter, right)))
            return;
        shape->twin_phi = phi;
    }
    shape->twins[0] = left;
    shape->twins[1] = right;
}

/* The head may have passed this very check. So may the arm of side 0, which runs first, if it was
 * the one taken. */
static bool repeats_check(const IfShape *shape, const Quad *check)
{
    const Block *first = shape->sides[0].arm;
    const Value *index = operand(check, 0), *length = operand(check, 1);
    return is_checked_before(index, length, shape_head(shape)->last) ||
           (first && check->block == shape->sides[1].arm &&
            is_checked_before(index, length, first->last));
}

static Predication predication_of(Converter *converter, const Quad *quad)
{
    const IfShape *shape = &converter->shape;
    if (quad_needs_vectors(quad))
        return IMPOSSIBLE;
    if (quad == shape->twins[0] || quad == shape->twins[1])
        return SHARED;
    switch (quad->op) {
    case OP_LOAD:
        if (is_safe_before_test(converter, quad))
            return AS_IT_IS;
        /* The spare slot holds any bits, which are a number but perhaps no boolean or pointer. */
        return quad->type == TYPE_INTEGER || quad->type == TYPE_REAL || quad->type == TYPE_CHAR
                   ? SAFE_OPERANDS
                   : IMPOSSIBLE;
    case OP_STORE:
        return is_safe_before_test(converter, quad) ? OLD_VALUE : SAFE_OPERANDS;
    case OP_CHECK_BOUNDS:
        return repeats_check(shape, quad) ? AS_IT_IS : SAFE_OPERANDS;
    default:
        return quad_is_pure(quad) ? AS_IT_IS : IMPOSSIBLE;
    }
}

/* What the store's place holds just before `at`, if an access shortly before tells; else NULL. */
static Value *known_contents(const Quad *store, const Quad *at)
{
    for (int i = 0; at && i < MAX_LOOK_BACK; i++, at = at->prev) {
        if ((at->op == OP_LOAD || at->op == OP_STORE) && at->type == store->type &&
            at->size == store->size && operand(at, 0) == operand(store, 0))
            return at->op == OP_LOAD ? at->result : arg(at, 1);
        if (op_is(at->op, OP_WRITES | OP_CALLS))
            return NULL;
    }
    return NULL;
}

/* Decides for each quadruple, before any has moved. Returns false if a block is too long. */
static bool plan_predication(Converter *converter)
{
    const IfShape *shape = &converter->shape;
    converter->quads.count = 0;
    for (int i = 1; i < shape->test_count + 2; i++) {
        const Block *block =
            i < shape->test_count ? shape->tests[i] : shape->sides[i - shape->test_count].arm;
        if (block && !is_short(converter->context, block))
            return false;
        for (Quad *quad = block ? block->first : NULL; quad && quad->next; quad = quad->next)
            VEC_PUSH(converter->context->arena, &converter->quads, ((Predicated){.quad = quad}));
    }
    find_twins(converter);
    /* Once a block has stored, later blocks cannot trust what was in memory before the test. */
    const Block *first_to_store = NULL;
    for (int i = 0; i < converter->quads.count; i++) {
        Predicated *item = &converter->quads.items[i];
        item->how = predication_of(converter, item->quad);
        if (item->quad->op == OP_STORE && !first_to_store)
            first_to_store = item->quad->block;
        if (item->how == OLD_VALUE && item->quad->block == first_to_store)
            item->old_value = known_contents(item->quad, shape_head(shape)->last);
    }
    return true;
}

/* ---- Whether it pays ----
 * A branch that the processor predicts costs almost nothing, and lets it run ahead; one that it
 * mispredicts costs some fifteen cycles. A select always waits for its condition, and makes both
 * arms run. So the question is how regular the condition is, and how much work the arms hold. */

static int predicated_work(Predicated predicated)
{
    const Quad *quad = predicated.quad;
    /* A quotient of integers gets here only if it is by a constant, and so becomes a product. */
    bool is_slow = quad_is_slow(quad) && quad->op != OP_DIV && quad->op != OP_MOD;
    switch (predicated.how) {
    case AS_IT_IS:
        return is_slow ? TOO_MUCH_WORK : quad_work(quad);
    case OLD_VALUE:
        return 1 + operator_work(OP_SELECT, quad->type);
    case SHARED:
        return quad->op == OP_STORE ? operator_work(OP_SELECT, quad->type) : 1;
    case SAFE_OPERANDS:
        return 3;
    default:
        return TOO_MUCH_WORK;
    }
}

/* A further test costs a comparison and an `and`. No select of vectors takes a scalar condition. */
static int total_work(const Converter *converter)
{
    const IfShape *shape = &converter->shape;
    int work = 2 * (shape->test_count - 1);
    for (int i = 0; i < converter->quads.count; i++)
        work += predicated_work(converter->quads.items[i]);
    for (const Quad *phi = shape_join(shape)->first; phi->op == OP_PHI; phi = phi->next)
        if (side_value(shape, phi, 0) != side_value(shape, phi, 1))
            work += is_vector(phi->type) ? TOO_MUCH_WORK : operator_work(OP_SELECT, phi->type);
    return work;
}

/* `if x < d[i] then d[i] := x` is easy to predict too, but may be true for long stretches. */
static bool keeps_extreme_in_memory(const Converter *converter)
{
    const Quad *test = converter->shape.tests[converter->shape.test_count - 1]->last;
    for (int i = 0; i < 2 * converter->quads.count; i++) {
        const Quad *store = converter->quads.items[i / 2].quad;
        const Value *old = operand(test, i % 2), *fresh = operand(test, 1 - i % 2);
        if (store->op == OP_STORE && operand(store, 1) == fresh && !is_constant(fresh) &&
            defined_by(old, OP_LOAD) && operand(old->def, 0) == operand(store, 0))
            return true;
    }
    return false;
}

/* Where the branch stays, the hint moves the rare arm out of the loop's straight path. */
static bool hint_if_rare(const Side *side)
{
    if (side && side->entry_count == 1 && profiled_runs(side->entries[0]->from) == 0)
        side->entries[0]->percent = PERCENT_RARE;
    return side;
}

/* As in `if distance[v] < 0 then begin distance[v] := ...; ... end`. The element serves as a flag,
 * so the arm runs once for each, however often that is tested. An exchange is no such thing. */
static bool marks_tested_element(const Converter *converter)
{
    const Quad *test = converter->shape.tests[converter->shape.test_count - 1]->last;
    const Quad *load = defined_by(operand(test, 0), OP_LOAD);
    int marks = 0, others = 0;
    for (int i = 0; load && i < converter->quads.count; i++) {
        const Quad *quad = converter->quads.items[i].quad;
        if (quad->op == OP_STORE && operand(quad, 1) == load->result)
            return false;
        if (quad->op == OP_STORE)
            *(operand(quad, 0) == operand(load, 0) ? &marks : &others) += 1;
    }
    return marks == 1 && others > 0;
}

/* Two letters are equal now and then, so the processor is right more often than not. */
static ParamId work_limit(const IfShape *shape, Regularity regularity, Level level)
{
    if (regularity != ERRATIC || level < LEVEL_2)
        return PARAM_IF_CONVERT_WORK;
    bool is_lopsided = shape_head(shape)->last->type == TYPE_CHAR && tests_equality(shape);
    return is_lopsided ? PARAM_IF_CONVERT_LOPSIDED_WORK : PARAM_IF_CONVERT_ERRATIC_WORK;
}

/* Mispredictions in a hundred runs of the shape, by the profile. Below 0 if that does not know. */
static float miss_percent(const IfShape *shape)
{
    float misses = 0, runs = profiled_runs(shape_head(shape));
    for (int i = 0; i < shape->test_count; i++)
        misses += shape->tests[i]->succs.items[0]->counts.misses;
    return runs > 0 ? 100 * misses / runs : -1;
}

/* In words for a remark; NULL if the shape should be flattened. */
static const char *reason_to_keep_branch(const Converter *converter)
{
    const PassContext *context = converter->context;
    const IfShape *shape = &converter->shape;
    const Loop *loop = innermost_loop(converter->loops, shape_head(shape));
    int work = total_work(converter);
    if (work >= TOO_MUCH_WORK)
        return "an arm holds something that must not run without its condition, or is slow";
    if (context->level == LEVEL_S)
        return work > threshold(context, PARAM_IF_CONVERT_SIZE_WORK) ? "selects would be longer"
                                                                     : NULL;
    float misses = miss_percent(shape);
    if (misses >= 0 && misses < (float)threshold(context, PARAM_IF_CONVERT_MISS_PERCENT))
        return "the profile shows that it is seldom mispredicted";
    Regularity regularity = ERRATIC;
    for (int i = 0; i < shape->test_count; i++) {
        Regularity own = regularity_of_test(loop, shape->tests[i]->last);
        regularity = MIN(regularity, own);
    }
    if (regularity == REGULAR)
        return "it follows the loop's counters, so the processor will predict it";
    if (keeps_extreme_in_memory(converter) ||
        hint_if_rare(new_extreme_in_variable(shape, loop, work)))
        return "a new maximum or minimum is rare, so the processor will predict it";
    if (hint_if_rare(reset_at_limit(shape, loop)))
        return "a value seldom is at its limit, so the processor will predict it";
    if (misses < 0 &&
        ((tests_equality(shape) && moves_own_index(shape)) || steers_own_walk(shape, loop)))
        return "a select would hold up the load for the next test";
    if (misses < 0 && hint_if_rare(sum_over_limit(shape, loop, work)))
        return "a sum seldom crosses its limit, so the processor will predict it";
    if (steers_dispatch(shape))
        return "a jump depends on what it chooses, and would be mispredicted instead";
    if (misses < 0 && marks_tested_element(converter))
        return "an element is marked only once, so the processor will predict it";
    if (work > threshold(context, work_limit(shape, regularity, context->level)))
        return "running both arms would cost more than the mispredictions";
    return NULL;
}

/* ---- Flattening ---- */

/* The condition that `value` equals `truth`. Without a value, it always holds. */
typedef struct {
    Value *value;
    bool truth;
} Predicate;

typedef struct {
    Builder builder; /* before the head's test */
    Converter *converter;
    const IfShape *shape;
    Predicate reached[MAX_TESTS], holds[MAX_TESTS]; /* for each test made so far */
} Flattening;

static Predicate opposite(Predicate condition)
{
    return (Predicate){condition.value, !condition.truth};
}

static Value *choose(Flattening *flattening, Predicate condition, Value *then, Value *otherwise)
{
    if (then == otherwise)
        return then;
    return condition.truth ? emit_select(&flattening->builder, then, otherwise, condition.value)
                           : emit_select(&flattening->builder, otherwise, then, condition.value);
}

/* When `test` takes its edge 0. */
static Predicate condition_of(Flattening *flattening, const Quad *test)
{
    Value *x = arg(test, 0), *y = arg(test, 1);
    if (test->type == TYPE_BOOLEAN && is_constant(y) &&
        (test->relation == REL_EQ || test->relation == REL_NE))
        return (Predicate){x, (test->relation == REL_EQ) == (y->constant.integer != 0)};
    return (Predicate){emit_compare(&flattening->builder, test->relation, x, y), true};
}

static Predicate both(Flattening *flattening, Predicate a, Predicate b)
{
    Builder *builder = &flattening->builder;
    if (!a.value)
        return b;
    if (a.truth == b.truth)
        return (Predicate){emit_binary(builder, a.truth ? OP_AND : OP_OR, a.value, b.value),
                           a.truth};
    Value *negated = emit_unary(builder, OP_NOT, a.truth ? b.value : a.value);
    return (Predicate){emit_binary(builder, OP_AND, a.truth ? a.value : b.value, negated), true};
}

static Value *spare_slot(Flattening *flattening, Type type)
{
    Object **slot = &flattening->converter->spare_slots[type];
    if (!*slot)
        *slot = slot_new(flattening->builder.block->function, "spare", sizeof(Scalar));
    return (*slot)->address;
}

static void guard_operand(Flattening *flattening, Predicate condition, Quad *quad, int index,
                          Value *harmless)
{
    quad_set_arg(quad, index, choose(flattening, condition, arg(quad, index), harmless));
}

/* Whether index 0 is sure to pass a check against the length, just before `at`. */
static bool is_positive_length(const Value *length, const Quad *at)
{
    if (is_constant(length))
        return length->constant.integer > 0;
    for (int i = 0; at && i < MAX_LOOK_BACK; i++, at = at->prev)
        if (at->op == OP_CHECK_BOUNDS && operand(at, 1) == length)
            return true;
    return false;
}

static void predicate(Flattening *flattening, Predicate condition, Predicated item)
{
    Program *program = builder_program(&flattening->builder);
    Quad *quad = item.quad;
    if (item.old_value) {
        guard_operand(flattening, condition, quad, 1, item.old_value);
    } else if (item.how == OLD_VALUE) {
        Quad *load = quad_new_like(quad->block->function, quad, 1);
        load->op = OP_LOAD;
        quad_set_arg(load, 0, arg(quad, 0));
        guard_operand(flattening, condition, quad, 1, emit(&flattening->builder, load)->result);
    } else if (item.how == SAFE_OPERANDS && quad->op == OP_CHECK_BOUNDS) {
        guard_operand(flattening, condition, quad, 0, constant_integer(program, 0));
        if (!is_positive_length(operand(quad, 1), flattening->builder.before))
            guard_operand(flattening, condition, quad, 1, constant_integer(program, 1));
    } else if (item.how == SAFE_OPERANDS) {
        guard_operand(flattening, condition, quad, 0, spare_slot(flattening, quad->type));
    }
}

/* Moves the quadruples of a block, which runs under the condition, into the head. */
static void flatten_block(Flattening *flattening, Predicate condition, const Block *block)
{
    for (int i = 0; i < flattening->converter->quads.count; i++) {
        Predicated item = flattening->converter->quads.items[i];
        if (item.quad->block != block || item.how == SHARED)
            continue;
        predicate(flattening, condition, item);
        quad_insert(item.quad, flattening->builder.block, flattening->builder.before);
    }
}

static Predicate when_taken(Flattening *flattening, const Edge *edge)
{
    int test = test_index(flattening->shape, edge->from);
    Predicate holds = flattening->holds[test];
    return both(flattening, flattening->reached[test],
                edge == edge->from->succs.items[0] ? holds : opposite(holds));
}

static Predicate when_any_taken(Flattening *flattening, Edge *const *edges, int count)
{
    Predicate none = {0};
    for (int i = 0; i < count; i++)
        none = both(flattening, none, opposite(when_taken(flattening, edges[i])));
    return opposite(none);
}

/* Makes the tests, and returns when side 0 is taken. */
static Predicate flatten_tests(Flattening *flattening)
{
    const IfShape *shape = flattening->shape;
    for (int i = 0; i < shape->test_count; i++) {
        const Block *test = shape->tests[i];
        if (i > 0) {
            flattening->reached[i] =
                when_any_taken(flattening, test->preds.items, test->preds.count);
            flatten_block(flattening, flattening->reached[i], test);
        }
        flattening->holds[i] = condition_of(flattening, test->last);
    }
    int simpler = shape->sides[1].entry_count < shape->sides[0].entry_count;
    const Side *side = &shape->sides[simpler];
    Predicate taken = when_any_taken(flattening, side->entries, side->entry_count);
    return simpler == 0 ? taken : opposite(taken);
}

static void merge_twins(Flattening *flattening, Predicate condition)
{
    const IfShape *shape = flattening->shape;
    Quad *kept = shape->twins[0];
    for (int i = 0; i < kept->arg_count; i++)
        guard_operand(flattening, condition, kept, i, arg(shape->twins[1], i));
    quad_insert(kept, flattening->builder.block, flattening->builder.before);
    if (shape->twin_phi)
        quad_set_arg(shape->twin_phi, shape->sides[1].exit->index, kept->result);
}

static void remove_branches(const IfShape *shape)
{
    Edge *fresh = edge_add(shape_head(shape), shape_join(shape));
    edge_copy_phi_args(fresh, shape->sides[0].exit);
    edge_make_only(fresh);
    for (int i = 1; i < shape->test_count; i++)
        block_remove(shape->tests[i]);
    for (int side = 0; side < 2; side++)
        if (shape->sides[side].arm)
            block_remove(shape->sides[side].arm);
}

static void flatten_shape(Converter *converter)
{
    const IfShape *shape = &converter->shape;
    Flattening flattening = {builder_before(shape_head(shape)->last), converter, .shape = shape};
    Predicate condition = flatten_tests(&flattening);
    flatten_block(&flattening, condition, shape->sides[0].arm);
    flatten_block(&flattening, opposite(condition), shape->sides[1].arm);
    if (shape->twins[0])
        merge_twins(&flattening, condition);
    for (Quad *phi = shape_join(shape)->first; phi->op == OP_PHI; phi = phi->next)
        quad_set_arg(
            phi, shape->sides[0].exit->index,
            choose(&flattening, condition, side_value(shape, phi, 0), side_value(shape, phi, 1)));
    remove_branches(shape);
}

/* ---- The pass ---- */

/* A flat `if` with what follows it may be an arm of an outer one. A long block cannot, and moving
 * it again for each `if` of a sequence would take quadratic time. */
static void absorb_short_join(const Converter *converter, Block *head)
{
    Block *join = successor(head, 0);
    if (join->preds.count == 1 && is_short(converter->context, join) &&
        innermost_loop(converter->loops, join) == innermost_loop(converter->loops, head))
        block_absorb_successor(head);
}

/* The edits that bring out a shape are made only for a test that is hard to predict. */
static bool is_worth_an_edit(const Converter *converter, const Block *test)
{
    return converter->context->level >= LEVEL_2 &&
           regularity_of_test(innermost_loop(converter->loops, test), test->last) == ERRATIC;
}

/* In `(j > high) or (a[i] < a[j])` only the last test is worth selects. */
static bool last_test_may_pay(const Converter *converter)
{
    const IfShape *shape = &converter->shape;
    const Block *last = shape->tests[shape->test_count - 1];
    bool shares_arm = false;
    for (int side = 0; side < 2; side++)
        shares_arm |= shape->sides[side].arm && shape->sides[side].entry_count > 1;
    return shares_arm && is_worth_an_edit(converter, last) && total_work(converter) < TOO_MUCH_WORK;
}

static void convert(Converter *converter, Block *head)
{
    PassContext *context = converter->context;
    if (head->is_cold || head->last->op != OP_BRANCH)
        return;
    ThreeWay ways;
    if (find_three_way(head, &ways) && is_worth_an_edit(converter, head) &&
        may_change(context, head->last, "the test for equality comes first, since it seldom holds"))
        convert(converter, test_equality_first(&ways));
    if (!find_shape(head, &converter->shape) || !plan_predication(converter))
        return;
    const char *reason = reason_to_keep_branch(converter);
    if (!reason && may_change(context, head->last, "selects take the place of this branch")) {
        flatten_shape(converter);
        absorb_short_join(converter, head);
    } else if (reason) {
        note_missed(context, head->last, "the branch stays: %s", reason);
        if (last_test_may_pay(converter) &&
            may_change(context, head->last, "the last of these tests gets arms of its own"))
            convert(converter, separate_last_test(&converter->shape, context->arena));
    }
}

void pass_if_convert(PassContext *context)
{
    Converter converter = {context, .loops = loops_find(context->function, context->arena)};
    BlockVec order = converter.loops->order;
    for (int i = order.count - 1; i >= 0; i--)
        if (order.items[i]->function)
            convert(&converter, order.items[i]);
}
