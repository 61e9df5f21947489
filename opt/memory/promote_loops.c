/* Promotion for the length of a loop.
 *
 * A place whose address does not change is loaded before the loop, and stored at its exits. Any
 * other access or call that may touch it is a barrier: the variable is stored before it, and
 * loaded again after it. That pays if the barriers run less often than the accesses that go.
 *
 * Checks are no barriers. Inner loops come first, and leave their loads and stores to outer ones.
 */
#include "opt/analysis/speculation.h"
#include "opt/edit/loop_form.h"
#include "opt/memory/promote.h"

enum {
    MAX_CANDIDATES = 48, /* in one loop */
    MAX_EFFORT = 10000,  /* its candidates times its blocks */
    ALWAYS = 2,          /* the weight of a block that every iteration runs */
    SOMETIMES = 1,
    INNER_LOOP_SHIFT = 3 /* an inner loop is taken to run eight times */
};

typedef struct {
    const Access *access;
    int64_t weight;
} WeightedAccess;

typedef struct {
    const Access *first;
    bool is_stored, is_promoted;
    bool is_sure_to_run; /* before anything else in the loop can end the program */
} Candidate;

typedef struct {
    PassContext *context;
    const Aliases *aliases;
    const Loop *loop;
    VEC(WeightedAccess) accesses; /* in the order of the loop's blocks */
    VEC(Candidate) candidates;
    BlockVec exits;
} Promotion;

static int64_t block_weight(const Promotion *promotion, const Block *block)
{
    const Loop *loop = promotion->loop;
    if (promotion->context->level == LEVEL_S)
        return 1;
    bool always_runs = runs_every_iteration(loop, block);
    int depth = innermost_loop(loop->forest, block)->depth - loop->depth;
    return (int64_t)(always_runs ? ALWAYS : SOMETIMES) << INNER_LOOP_SHIFT * depth;
}

static void consider(Promotion *promotion, const Access *access)
{
    const Quad *quad = access->quad;
    if (!is_scalar_access(quad) || !location_is_invariant(promotion->loop, &access->location))
        return;
    for (int i = 0; i < promotion->candidates.count; i++) {
        Candidate *known = &promotion->candidates.items[i];
        if (must_alias(&known->first->location, &access->location)) {
            known->is_stored |= quad->op == OP_STORE;
            return;
        }
    }
    if (promotion->candidates.count >=
        MIN(MAX_CANDIDATES, MAX_EFFORT / promotion->loop->block_count))
        return;
    Candidate candidate = {access, .is_stored = quad->op == OP_STORE};
    candidate.is_sure_to_run = quad->block == promotion->loop->header && is_sure_to_run(quad);
    VEC_PUSH(promotion->context->arena, &promotion->candidates, candidate);
}

static void survey_loop(Promotion *promotion)
{
    Arena *arena = promotion->context->arena;
    const Loop *loop = promotion->loop;
    for (int i = 0; i < loop->block_count; i++) {
        Accesses accesses = accesses_in(promotion->aliases, loop->blocks[i]);
        int64_t weight = block_weight(promotion, loop->blocks[i]);
        for (int j = 0; j < accesses.count; j++) {
            VEC_PUSH(arena, &promotion->accesses, ((WeightedAccess){&accesses.items[j], weight}));
            consider(promotion, &accesses.items[j]);
        }
    }
    promotion->exits = loop_exit_blocks(loop, arena);
}

static bool needs_reload(const Candidate *candidate, const Access *barrier)
{
    return access_may_touch(barrier, &candidate->first->location, ACCESS_WRITE);
}

static bool needs_write_back(const Candidate *candidate, const Access *barrier)
{
    return candidate->is_stored &&
           (access_may_touch(barrier, &candidate->first->location, ACCESS_READ) ||
            needs_reload(candidate, barrier));
}

/* The accesses saved, less those added. Under -Os those outside the loop count too. */
static int64_t gain_of(const Promotion *promotion, const Candidate *candidate)
{
    int64_t gain = 0;
    for (int i = 0; i < promotion->accesses.count; i++) {
        WeightedAccess item = promotion->accesses.items[i];
        if (access_is_exactly(item.access, &candidate->first->location)) {
            gain += item.weight;
            continue;
        }
        bool reloads = needs_reload(candidate, item.access);
        gain -= item.weight * (reloads + needs_write_back(candidate, item.access));
    }
    if (promotion->context->level == LEVEL_S && candidate->is_stored)
        gain -= promotion->exits.count;
    return gain;
}

/* The new loads and stores run even where the program's own would not have. */
static bool is_safe(const Promotion *promotion, const Candidate *candidate)
{
    const Aliases *aliases = promotion->aliases;
    const Location *location = &candidate->first->location;
    return (candidate->is_sure_to_run ||
            can_speculate(aliases, location, loop_preheader(promotion->loop)->last)) &&
           !loop_may_dispose(aliases, promotion->loop, location);
}

/* Two variables must not stand for what may be one place, unless neither changes. */
static bool has_promoted_rival(const Promotion *promotion, const Candidate *candidate)
{
    for (int i = 0; i < promotion->candidates.count; i++) {
        const Candidate *other = &promotion->candidates.items[i];
        if (other->is_promoted && (other->is_stored || candidate->is_stored) &&
            may_alias(&other->first->location, &candidate->first->location))
            return true;
    }
    return false;
}

/* The cell of a candidate, while its uses are gathered. */
typedef struct {
    Cell cell;
    Type memory_type;
    Value *address;
    Arena *arena;
} Rewrite;

static void add_reload(Rewrite *rewrite, Builder builder)
{
    Value *loaded = emit_load(&builder, rewrite->memory_type, rewrite->address);
    cell_add_use(&rewrite->cell, loaded->def, ROLE_RELOAD, rewrite->arena);
}

static void add_write_back(Rewrite *rewrite, Builder builder)
{
    Value *placeholder = constant_zero(builder_program(&builder), rewrite->cell.type);
    Quad *store = emit_store(&builder, rewrite->memory_type, rewrite->address, placeholder);
    cell_add_use(&rewrite->cell, store, ROLE_WRITE_BACK, rewrite->arena);
}

static void promote_candidate(const Promotion *promotion, const Candidate *candidate)
{
    const Location *location = &candidate->first->location;
    Builder preheader = builder_at_end(loop_preheader(promotion->loop));
    preheader.pos = candidate->first->quad->pos;
    Rewrite rewrite = {
        .cell = {location_name(location), .type = accessed_type(candidate->first->quad)},
        .memory_type = location->type,
        .address = emit_address(&preheader, location),
        .arena = promotion->context->arena,
    };
    add_reload(&rewrite, preheader);
    for (int i = 0; i < promotion->accesses.count; i++) {
        const Access *access = promotion->accesses.items[i].access;
        Quad *quad = access->quad;
        if (access_is_exactly(access, location)) {
            Role role = quad->op == OP_LOAD ? ROLE_LOAD : ROLE_STORE;
            cell_add_use(&rewrite.cell, quad, role, rewrite.arena);
            continue;
        }
        if (needs_write_back(candidate, access))
            add_write_back(&rewrite, builder_before(quad));
        if (needs_reload(candidate, access))
            add_reload(&rewrite, builder_after(quad));
    }
    for (int i = 0; candidate->is_stored && i < promotion->exits.count; i++)
        add_write_back(&rewrite, builder_at_start(promotion->exits.items[i]));
    cell_promote(&rewrite.cell);
}

static void promote_in_loop(Promotion *promotion)
{
    survey_loop(promotion);
    for (int i = 0; i < promotion->candidates.count; i++) {
        Candidate *candidate = &promotion->candidates.items[i];
        if (has_promoted_rival(promotion, candidate) || gain_of(promotion, candidate) <= 0 ||
            !is_safe(promotion, candidate) ||
            !may_change(promotion->context, candidate->first->quad,
                        "this place is kept in a variable throughout the loop"))
            continue;
        promote_candidate(promotion, candidate);
        candidate->is_promoted = true;
    }
}

void promote_in_loops(PassContext *context, const Aliases *aliases)
{
    const LoopForest *forest = loops_normalize(context->function, context->arena);
    for (int i = 0; i < forest->shallow.count; i++)
        promote_in_loop(&(Promotion){context, aliases, .loop = forest->shallow.items[i]});
}
