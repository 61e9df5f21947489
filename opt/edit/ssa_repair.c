/* Restoring SSA form for one quantity, after Braun and others' construction on demand.
 *
 * A question is answered in three steps. A walk backwards finds the blocks whose value at the
 * start is not known yet. Each of them with several predecessors stands for a phi, and those that
 * would merge only one value are struck out. Only the rest become quadruples. */
#include "opt/edit/ssa_repair.h"

#include "ir/builder.h"
#include "ir/cfg.h"

/* What flows into or out of a block: a known value, or a phi that may yet prove needless. */
typedef struct Source {
    Value *value;
    Block *block;
    struct Source *same_as;
    VEC(struct Source *) inputs, users;
    /* The first `agreeing` inputs are known to be this phi itself or `only`. Sources only ever
     * merge, so that stays true, and a phi with many inputs reads each of them once. */
    int agreeing;
    struct Source *only;
} Source;

typedef VEC(Source *) SourceVec;

static Source *known_source(SsaRepair *repair, Value *value)
{
    Source *source = map_get(&repair->of_value, pointer_key(value));
    if (!source) {
        source = NEW(repair->arena, Source);
        source->value = value;
        map_put(repair->arena, &repair->of_value, pointer_key(value), source);
    }
    return source;
}

void repair_define(SsaRepair *repair, Block *block, Value *value_at_end)
{
    map_put(repair->arena, &repair->at_end, (uint64_t)block->id,
            known_source(repair, value_at_end));
}

void repair_define_at_start(SsaRepair *repair, Block *block, Value *value)
{
    map_put(repair->arena, &repair->at_start, (uint64_t)block->id, known_source(repair, value));
}

static Source *resolve(Source *source)
{
    while (source->same_as) {
        if (source->same_as->same_as)
            source->same_as = source->same_as->same_as;
        source = source->same_as;
    }
    return source;
}

/* A block met for the first time joins `open`. */
static Source *source_at_start(SsaRepair *repair, Block *block, SourceVec *open)
{
    Source *source = map_get(&repair->at_start, (uint64_t)block->id);
    if (!source) {
        source = NEW(repair->arena, Source);
        source->block = block;
        map_put(repair->arena, &repair->at_start, (uint64_t)block->id, source);
        VEC_PUSH(repair->arena, open, source);
        repair->blocks_visited++;
    }
    return source;
}

static void find_inputs(SsaRepair *repair, Source *source, SourceVec *open)
{
    for (int i = 0; i < source->block->preds.count; i++) {
        Block *pred = predecessor(source->block, i);
        Source *input = map_get(&repair->at_end, (uint64_t)pred->id);
        input = resolve(input ? input : source_at_start(repair, pred, open));
        VEC_PUSH(repair->arena, &source->inputs, input);
        if (!input->value)
            VEC_PUSH(repair->arena, &input->users, source);
    }
}

/* The only source other than itself that a phi merges, or NULL if there are several. */
static Source *only_input(SsaRepair *repair, Source *phi)
{
    Source *only = phi->only && resolve(phi->only) != phi ? resolve(phi->only) : NULL;
    for (; phi->agreeing < phi->inputs.count; phi->agreeing++) {
        Source *input = resolve(phi->inputs.items[phi->agreeing]);
        if (input == phi || input == only)
            continue;
        if (only)
            return NULL;
        only = phi->only = input;
    }
    Program *program = phi->block->function->program;
    return only ? only : known_source(repair, constant_zero(program, repair->type));
}

/* The walk went backwards, so taking its blocks from the end meets most inputs before their users.
 * Striking out a phi may make its users needless in turn. */
static void strike_needless_phis(SsaRepair *repair, SourceVec open)
{
    SourceVec work = {0};
    for (int i = 0; i < open.count; i++)
        VEC_PUSH(repair->arena, &work, open.items[i]);
    while (work.count > 0) {
        Source *phi = VEC_POP(&work);
        if (phi->same_as || !(phi->same_as = only_input(repair, phi)))
            continue;
        for (int i = 0; i < phi->users.count; i++) {
            Source *user = phi->users.items[i];
            if (user->same_as)
                continue;
            VEC_PUSH(repair->arena, &work, user);
            if (!phi->same_as->value)
                VEC_PUSH(repair->arena, &phi->same_as->users, user);
        }
    }
}

static void make_phis(const SsaRepair *repair, SourceVec open)
{
    for (int i = 0; i < open.count; i++)
        if (!open.items[i]->same_as)
            open.items[i]->value =
                phi_new(open.items[i]->block, repair->name, repair->type)->result;
    for (int i = 0; i < open.count; i++) {
        Source *phi = open.items[i];
        for (int j = 0; !phi->same_as && j < phi->inputs.count; j++)
            quad_set_arg(phi->value->def, j, resolve(phi->inputs.items[j])->value);
    }
}

Value *repair_value_at_start(SsaRepair *repair, Block *block)
{
    SourceVec open = {0};
    Source *answer = source_at_start(repair, block, &open);
    for (int i = 0; i < open.count; i++)
        find_inputs(repair, open.items[i], &open);
    strike_needless_phis(repair, open);
    make_phis(repair, open);
    return resolve(answer)->value;
}

Value *repair_value_at_end(SsaRepair *repair, Block *block)
{
    Source *defined = map_get(&repair->at_end, (uint64_t)block->id);
    return defined ? defined->value : repair_value_at_start(repair, block);
}

void repair_use(SsaRepair *repair, Use *use)
{
    Block *block = use_block(use);
    use_set(use, use->quad->op == OP_PHI ? repair_value_at_end(repair, block)
                                         : repair_value_at_start(repair, block));
}
