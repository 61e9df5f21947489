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

void vectorize_nest(Nest *nest, Type lanes)
{
    Builder before = builder_at_end(loop_preheader(nest->outer));
    Condition supported = vectors_are_supported(&before, lanes);
    guard_require(&nest->strip.guard, supported.relation, supported.x, supported.y);
    Block *header = jam_begin(nest);

    Builder setup = builder_at_end(predecessor(header, 0));
    Builder body = builder_at_end(predecessor(header, 1));
    Builder after = builder_at_end(loop_preheader(nest->outer));
    for (int first = 0; first < nest->lane_count; first += lane_count(lanes)) {
        Widener widener = {
            nest->work->context->arena, lanes, &setup, &body, is_supplied, .supply = supply};
        Bundle bundle = {widener, nest, &nest->lanes[first], header};
        for (const Quad *phi = nest->inner->header->first; phi->op == OP_PHI; phi = phi->next)
            if (lane_source(nest, phi->result) == SOURCE_SUM)
                add_vector_sum(&bundle, phi, &after);
    }
    jam_end(nest);
    nest->strip.top.block->is_vectorized = true;
}
