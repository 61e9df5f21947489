/* Whether an outer loop can be vectorised, and with how many lanes. opt/loop/nest.h answers whether
 * its iterations can run side by side at all. */
#include "opt/vector/outer.h"

#include "opt/vector/widen.h"

/* A real addition takes three or four cycles, and two can start in each: so several vectors. */
enum {
    FEWEST_LANES = 4,
    GATHERING_LANES = 8,
    MOST_LANES = MAX_LANES / 2 /* with short vectors */
};

typedef struct {
    Nest *nest;
    Map seen;
    int sources[SOURCE_GATHERED + 1]; /* how many values in the inner loop have each */
} Survey;

LaneSource lane_source(Nest *nest, Value *value)
{
    int64_t step;
    if (lane_step(nest, value, &step) && step == 0)
        return SOURCE_SHARED;
    const Quad *def = value->def;
    if (is_invariant(nest->inner, value) ||
        (def->op == OP_PHI && affine_of(&nest->inner_inductions, value)))
        return SOURCE_GATHERED;
    if (def->op != OP_LOAD)
        return def->op == OP_PHI ? SOURCE_SUM : SOURCE_OPERATOR;
    bool is_next = lane_step(nest, arg(def, 0), &step) && step == type_size(def->type);
    return is_next && def->size == step ? SOURCE_NEIGHBOURS : SOURCE_GATHERED;
}

static const char *obstacle_in(Survey *survey, Value *value)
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
        return def->block == nest->inner->header ? obstacle_in(survey, next_value(nest->inner, def))
                                                 : "its inner loop has an `if`";
    if (source != SOURCE_OPERATOR)
        return NULL;
    const char *obstacle = is_small_division(def) ? "its inner loop divides integers"
                                                  : obstacle_to_widening(def, TYPE_INTEGER4);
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
        if (part_of(nest, access->block) == PART_INNER &&
            (!form || !linear_is_constant(&form->step) || form->step.constant > access->size))
            return true;
    }
    return false;
}

static const char *plan_with(Nest *nest, Survey *survey)
{
    *survey = (Survey){.nest = nest};
    if (nest->stores_early || !needs_outer_lanes(nest))
        return "it holds another loop, which is not a sum of reals or of a column";
    for (const Quad *phi = nest->inner->header->first; phi->op == OP_PHI; phi = phi->next) {
        bool is_sum = lane_source(nest, phi->result) == SOURCE_SUM;
        const char *obstacle = is_sum ? obstacle_in(survey, phi->result) : NULL;
        if (obstacle)
            return obstacle;
    }
    if (survey->sources[SOURCE_SUM] == 0)
        return "its inner loop computes no sum";
    return nest_find_conflict(nest) ? "one iteration may use what another stores" : NULL;
}

const char *plan_outer_loop(Nest *nest, LoopWork *work)
{
    for (int lanes = MOST_LANES; lanes >= FEWEST_LANES; lanes /= 2) {
        Survey survey;
        if (!nest_find(nest, work, lanes))
            continue;
        const char *obstacle = plan_with(nest, &survey);
        /* Each sum takes a register for each vector, and each gathered lane an address. */
        bool is_crowded = survey.sources[SOURCE_SUM] * lanes > 2 * MOST_LANES ||
                          (survey.sources[SOURCE_GATHERED] > 0 && lanes > GATHERING_LANES);
        if (obstacle || !is_crowded || lanes == FEWEST_LANES)
            return obstacle;
    }
    return "it does not hold just one short loop, of the same length each time and without `if`s, "
           "or it calls a subprogram";
}

/* Lanes that are gathered come one at a time, however long the vector. */
bool plan_long_outer_loop(Nest *nest, LoopWork *work)
{
    Survey survey;
    return !plan_outer_loop(nest, work) && nest_find(nest, work, 2 * nest->lane_count) &&
           !plan_with(nest, &survey) && survey.sources[SOURCE_GATHERED] == 0;
}
