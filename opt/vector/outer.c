/* Outer-loop vectorisation.
 *
 *     for j:                                  for j by 4:
 *       s := 0;                                 s[0..3] := 0;
 *       for k: s := s + a[k] * b[k][j];   =>    for k: s[0..3] := s[0..3] + a[k] * b[k][j..j+3];
 *       c[j] := s                               c[j] := s[0]; ... c[j + 3] := s[3]
 *
 * Each lane is one whole sum, added in its own order, so every result keeps its bits.
 *
 * The lanes are first jammed as scalars. The vector sums are then put beside theirs in the common
 * inner loop, and the tails read those instead. dce removes the scalars that nothing needs. */
#include "opt/vector/outer.h"

#include "opt/vector/widen.h"

/* A real addition takes three or four cycles, and two can start in each: so several vectors. */
enum {
    FEWEST_LANES = 4,
    GATHERING_LANES = 8,
    MOST_LANES = MAX_LANES / 2 /* with short vectors */
};

/* ---- Planning ---- */

/* Where the lanes of a value in the inner loop come from. */
typedef enum {
    SOURCE_OPERATOR,   /* its operator, on vectors */
    SOURCE_SUM,        /* a vector phi */
    SOURCE_SHARED,     /* the first lane's scalar */
    SOURCE_NEIGHBOURS, /* one load */
    SOURCE_GATHERED,   /* each lane's scalar */
} LaneSource;

typedef struct {
    Nest *nest;
    Map seen;
    int sources[SOURCE_GATHERED + 1]; /* how many values in the inner loop have each */
} OuterSurvey;

static LaneSource lane_source(Nest *nest, Value *value)
{
    if (is_same_in_all_lanes(nest, value))
        return SOURCE_SHARED;
    const Quad *def = value->def;
    if (is_invariant(nest->inner, value))
        return SOURCE_GATHERED;
    /* A counter mostly serves addresses, which stay scalar. */
    if (def->op == OP_PHI)
        return def->block == nest->inner->header && !affine_of(&nest->inner_inductions, value)
                   ? SOURCE_SUM
                   : SOURCE_GATHERED;
    if (def->op != OP_LOAD)
        return SOURCE_OPERATOR;
    int64_t step;
    bool is_next = lane_step(nest, arg(def, 0), &step) && step == def->size;
    return is_next && def->size == type_size(def->type) ? SOURCE_NEIGHBOURS : SOURCE_GATHERED;
}

static const char *obstacle_in(OuterSurvey *survey, Value *value)
{
    Nest *nest = survey->nest;
    if (value->type == TYPE_POINTER)
        return "its inner loop works on pointers";
    if (map_get(&survey->seen, pointer_key(value)))
        return NULL;
    map_put(nest->work->context->arena, &survey->seen, pointer_key(value), value);
    LaneSource source = lane_source(nest, value);
    survey->sources[source] += !is_invariant(nest->inner, value);
    const Quad *def = value->def;
    if (source == SOURCE_SUM)
        return obstacle_in(survey, next_value(nest->inner, def));
    if (source != SOURCE_OPERATOR)
        return NULL;
    const char *obstacle = is_small_division(def) ? NULL : obstacle_to_widening(def, TYPE_INTEGER4);
    for (int i = 0; !obstacle && i < def->arg_count; i++)
        obstacle = obstacle_in(survey, arg(def, i));
    return obstacle;
}

/* The inner loop by itself cannot be vectorised well if it sums reals or walks down a column. */
static bool needs_outer_lanes(Nest *nest)
{
    for (const Quad *phi = nest->inner->header->first; phi->op == OP_PHI; phi = phi->next)
        if (phi->type == TYPE_REAL && nest->work->context->level != LEVEL_FAST)
            return true;
    for (int i = 0; i < nest->accesses.count; i++) {
        const Quad *access = nest->accesses.items[i];
        const Affine *form = affine_of(&nest->inner_inductions, arg(access, 0));
        if (part_of(nest, access->block) == PART_BODY &&
            (!form || !linear_is_constant(&form->step) || form->step.constant > access->size))
            return true;
    }
    return false;
}

static const char *plan_with(Nest *nest, OuterSurvey *survey)
{
    *survey = (OuterSurvey){.nest = nest};
    if (stores_before_tail(nest) || !needs_outer_lanes(nest))
        return "it holds another loop, which is not a sum of reals or of a column";
    for (const Quad *phi = nest->inner->header->first; phi->op == OP_PHI; phi = phi->next) {
        bool is_sum = lane_source(nest, phi->result) == SOURCE_SUM;
        const char *obstacle = is_sum ? obstacle_in(survey, phi->result) : NULL;
        if (obstacle)
            return obstacle;
    }
    if (survey->sources[SOURCE_SUM] == 0)
        return "its inner loop computes no sum";
    return nest_obstacle(nest);
}

/* Each lane has scalar work of its own, which more lanes do not make cheaper. */
static bool has_scalar_lanes(const OuterSurvey *survey)
{
    return survey->sources[SOURCE_GATHERED] > 0 || survey->nest->is_triangular;
}

static bool find_nest(Nest *nest, LoopWork *work, int lanes)
{
    return nest_find(nest, work, lanes, threshold(work->context, PARAM_VECTOR_MAX_INNER_SIZE));
}

bool has_nest_shape(Nest *nest, LoopWork *work)
{
    return find_nest(nest, work, FEWEST_LANES);
}

const char *plan_outer_loop(Nest *nest, LoopWork *work)
{
    for (int lanes = MOST_LANES; lanes >= FEWEST_LANES; lanes /= 2) {
        OuterSurvey survey;
        if (!find_nest(nest, work, lanes))
            continue;
        const char *obstacle = plan_with(nest, &survey);
        /* Each sum takes a register for each vector, and each gathered lane an address. */
        bool is_crowded = survey.sources[SOURCE_SUM] * lanes > 2 * MOST_LANES ||
                          (has_scalar_lanes(&survey) && lanes > GATHERING_LANES);
        if (obstacle || !is_crowded || lanes == FEWEST_LANES)
            return obstacle;
    }
    return "it does not hold just one short counted loop without `if`s, or it calls a subprogram";
}

bool plan_long_outer_loop(Nest *nest, LoopWork *work)
{
    OuterSurvey survey;
    return !plan_outer_loop(nest, work) && find_nest(nest, work, 2 * nest->lane_count) &&
           !plan_with(nest, &survey) && !has_scalar_lanes(&survey);
}

/* ---- Emitting ---- */

/* One vector's worth of the lanes. */
typedef struct {
    Widener widener; /* first, so that its callbacks can find the rest */
    Nest *nest;
    Clone *lanes;
    Block *header; /* of the common inner loop */
} Bundle;

static Value *gathered(Bundle *bundle, Builder *builder, Value *value)
{
    Value *vector = NULL;
    for (int i = 0; i < lane_count(bundle->widener.lanes); i++)
        vector =
            with_lane(&bundle->widener, builder, vector, i, cloned_value(&bundle->lanes[i], value));
    return vector;
}

static Value *vector_phi(Bundle *bundle, Quad *phi)
{
    Value *start = widen(&bundle->widener, entry_value(bundle->nest->inner, phi));
    Quad *vector = phi_new(bundle->header, phi->result->name, start->type);
    quad_set_arg(vector, 0, start);
    return vector->result;
}

static bool is_supplied(Widener *widener, Value *value)
{
    return lane_source(((Bundle *)widener)->nest, value) != SOURCE_OPERATOR;
}

static Value *supply(Widener *widener, Value *value)
{
    Bundle *bundle = (Bundle *)widener;
    Nest *nest = bundle->nest;
    Builder *builder = is_invariant(nest->inner, value) ? widener->setup : widener->body;
    switch (lane_source(nest, value)) {
    case SOURCE_SUM:
        return vector_phi(bundle, value->def);
    case SOURCE_SHARED:
        return broadcast(widener, builder, cloned_value(nest->lanes, value));
    case SOURCE_NEIGHBOURS:
        return load_lanes(widener, value->def->type,
                          cloned_value(bundle->lanes, arg(value->def, 0)));
    default:
        return gathered(bundle, builder, value);
    }
}

static void add_vector_sum(Bundle *bundle, const Quad *phi, Builder *after)
{
    Widener *widener = &bundle->widener;
    Value *sum = next_value(bundle->nest->inner, phi);
    Value *vector = widen(widener, sum);
    quad_set_arg(widen(widener, phi->result)->def, 1, vector);
    for (int i = 0; i < lane_count(widener->lanes) && !is_supplied(widener, copied_value(sum)); i++)
        clone_replace(&bundle->lanes[i], sum, emit_lane(after, vector, i, sum->type));
}

/* Adds the lanes in which a division of the bundle has had too large an operand. */
static Value *note_wrong_lanes(Bundle *bundle, Value *wrong)
{
    Widener *widener = &bundle->widener;
    const Loop *inner = bundle->nest->inner;
    for (int i = 0; i < inner->block_count; i++) {
        for (Quad *quad = inner->blocks[i]->first; quad; quad = quad->next) {
            if (!is_small_division(quad) || is_supplied(widener, quad->result) ||
                !map_get(&widener->vectors, pointer_key(quad->result)))
                continue;
            if (!wrong) {
                Quad *phi = phi_new(bundle->header, NULL, widener->lanes);
                quad_set_arg(phi, 0, broadcast_integer(widener, 0));
                wrong = phi->result;
            }
            wrong = emit_binary(widener->body, OP_OR, wrong,
                                mask_vector(widener, lanes_too_large(widener, quad)));
        }
    }
    return wrong;
}

/* Nothing has been stored yet, so the original nest can still take the whole group. The phi of
 * note_wrong_lanes stands at the start of the chain of `or`s. */
static void expect_no_wrong_lane(Nest *nest, Builder *after, Value *wrong)
{
    Quad *phi = wrong->def;
    while (phi->op != OP_PHI)
        phi = arg(phi, 0)->def;
    quad_set_arg(phi, 1, wrong);
    Value *none = constant_integer(nest->work->context->program, 0);
    strip_mine_expect(&nest->strip,
                      (Condition){REL_EQ, emit_unary(after, OP_MASK_BITS, wrong), none}, true);
}

void vectorize_nest(Nest *nest, Type lanes)
{
    Builder before = builder_at_end(loop_preheader(nest->outer));
    Condition supported = vectors_are_supported(&before, lanes);
    guard_require(&nest->strip.guard, supported.relation, supported.x, supported.y);
    Block *header = jam_begin(nest);

    Builder setup = builder_at_end(predecessor(header, 0));
    Builder body = builder_at_end(predecessor(header, 1));
    Builder after = builder_at_end(loop_preheader(nest->outer));
    Value *wrong = NULL;
    for (int first = 0; first < nest->lane_count; first += lane_count(lanes)) {
        Widener widener = {
            nest->work->context->arena, lanes, &setup, &body, is_supplied, .supply = supply};
        Bundle bundle = {widener, nest, &nest->lanes[first], header};
        for (const Quad *phi = nest->inner->header->first; phi->op == OP_PHI; phi = phi->next)
            if (lane_source(nest, phi->result) == SOURCE_SUM)
                add_vector_sum(&bundle, phi, &after);
        wrong = note_wrong_lanes(&bundle, wrong);
    }
    if (wrong)
        expect_no_wrong_lane(nest, &after, wrong);
    jam_end(nest);
    nest->strip.top.block->is_vectorized = true;
}
