/* Construction of SSA form: the lectures' renaming of variables.
 *
 *     x := 1;                  x.1 := 1;
 *     if c then x := 2;   =>   if c then x.2 := 2;
 *     y := x                   x.3 := phi(x.1, x.2); y.1 := x.3
 *
 * One walk renames within blocks. That leaves, for each variable, the uses whose value comes from
 * another block. Versions can meet only in the iterated dominance frontier of the blocks that set
 * the variable (Cytron and others); a phi is made there once some use asks for it. */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/dominators.h"
#include "ir/ssa.h"

#include <stdlib.h>

/* A block that sets the variable, or where its versions meet, or both. */
typedef struct {
    Block *block;
    int place;     /* in the dominator tree's preorder */
    Value *at_end; /* the last version set here */
    bool is_meeting;
    Quad *phi;
} Site;

typedef struct {
    Value *original;
    Block *home;     /* the last block seen to set it... */
    Value *current;  /* ...and the version set there */
    VEC(Site) sites; /* the earlier such blocks */
    VEC(Use *) exposed_uses;
} Variable;

/* From `place` in the preorder up to the next stretch, `site` is the nearest that dominates. */
typedef struct {
    int place;
    Site *site;
} Stretch;

typedef struct {
    Function *function;
    Arena *arena;
    const Dominators *dominators;
    BlockVec *frontiers; /* by block id */
    Variable *variables; /* by the original's id */

    /* For the variable at hand. */
    Variable *variable;
    Arena *scratch;
    int *site_index; /* by block id; valid if that site is the block's */
    VEC(Stretch) stretches;
    QuadVec unfilled_phis;
} Renamer;

static int place_of(const Renamer *renamer, const Block *block)
{
    return renamer->dominators->nodes[block->id].first;
}

/* A join is in the frontier of each block from its predecessors up to its immediate dominator. */
static void find_frontiers(const Renamer *renamer)
{
    const Dominators *dominators = renamer->dominators;
    for (Block *join = renamer->function->entry; join; join = join->next) {
        for (int i = 0; i < join->preds.count; i++) {
            for (Block *block = predecessor(join, i);
                 block != immediate_dominator(dominators, join);
                 block = immediate_dominator(dominators, block)) {
                BlockVec *frontier = &renamer->frontiers[block->id];
                if (frontier->count > 0 && VEC_LAST(frontier) == join)
                    break;
                VEC_PUSH(renamer->arena, frontier, join);
            }
        }
    }
}

/* ---- Within blocks ---- */

static void close_home(const Renamer *renamer, Variable *variable)
{
    Site site = {variable->home, place_of(renamer, variable->home), .at_end = variable->current};
    VEC_PUSH(renamer->arena, &variable->sites, site);
}

static void rename_use(const Renamer *renamer, Use *use)
{
    Variable *variable = &renamer->variables[use->value->id];
    variable->original = use->value;
    if (variable->home != use->quad->block)
        VEC_PUSH(renamer->arena, &variable->exposed_uses, use);
    else if (variable->current != use->value)
        use_set(use, variable->current);
}

/* The first version is the original itself, which saves a new value for every temporary. */
static void rename_result(const Renamer *renamer, Quad *quad)
{
    Value *version = quad->result;
    Variable *variable = &renamer->variables[version->id];
    if (variable->home)
        version = variable_new(renamer->function, version->name, version->type);
    if (variable->home && variable->home != quad->block)
        close_home(renamer, variable);
    variable->home = quad->block;
    variable->current = version;
    quad_set_result(quad, version);
}

static void rename_within_blocks(const Renamer *renamer)
{
    Function *function = renamer->function;
    for (int i = 0; i < function->params.count; i++) {
        Value *param = function->params.items[i].value;
        renamer->variables[param->id] = (Variable){param, function->entry, .current = param};
        param->def = NULL;
    }
    for (Block *block = function->entry; block; block = block->next) {
        for (Quad *quad = block->first; quad; quad = quad->next) {
            for (int i = 0; i < quad->arg_count; i++)
                if (is_variable(arg(quad, i)))
                    rename_use(renamer, &quad->args[i]);
            if (quad->result)
                rename_result(renamer, quad);
        }
    }
}

/* ---- Between blocks ---- */

static Site *site_of(const Renamer *renamer, const Block *block)
{
    const Variable *variable = renamer->variable;
    int index = renamer->site_index[block->id];
    bool is_site = index < variable->sites.count && variable->sites.items[index].block == block;
    return is_site ? &variable->sites.items[index] : NULL;
}

static void add_meeting_sites(Renamer *renamer)
{
    Variable *variable = renamer->variable;
    for (int i = 0; i < variable->sites.count; i++)
        renamer->site_index[variable->sites.items[i].block->id] = i;
    for (int i = 0; i < variable->sites.count; i++) {
        BlockVec frontier = renamer->frontiers[variable->sites.items[i].block->id];
        for (int j = 0; j < frontier.count; j++) {
            Block *join = frontier.items[j];
            Site *site = site_of(renamer, join);
            if (site) {
                site->is_meeting = true;
                continue;
            }
            renamer->site_index[join->id] = variable->sites.count;
            Site meeting = {join, place_of(renamer, join), .is_meeting = true};
            VEC_PUSH(renamer->scratch, &variable->sites, meeting);
        }
    }
}

static int compare_sites(const void *a, const void *b)
{
    return ((const Site *)a)->place - ((const Site *)b)->place;
}

/* A site's subtree is a range of the preorder, and these ranges nest like brackets. */
static void find_stretches(Renamer *renamer)
{
    Site *sites = renamer->variable->sites.items;
    int count = renamer->variable->sites.count;
    if (count > 1)
        qsort(sites, (size_t)count, sizeof *sites, compare_sites);
    VEC(Site *) open = {0};
    VEC_PUSH(renamer->scratch, &renamer->stretches, ((Stretch){0, NULL}));
    for (int i = 0; i <= count; i++) {
        while (open.count > 0) {
            int end = renamer->dominators->nodes[VEC_LAST(&open)->block->id].last + 1;
            if (i < count && sites[i].place < end)
                break;
            Stretch after = {end, --open.count > 0 ? VEC_LAST(&open) : NULL};
            VEC_PUSH(renamer->scratch, &renamer->stretches, after);
        }
        if (i < count) {
            VEC_PUSH(renamer->scratch, &open, &sites[i]);
            VEC_PUSH(renamer->scratch, &renamer->stretches, ((Stretch){sites[i].place, &sites[i]}));
        }
    }
}

static Site *nearest_site(const Renamer *renamer, const Block *block)
{
    int low = 0, high = renamer->stretches.count - 1, place = place_of(renamer, block);
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (renamer->stretches.items[middle].place <= place)
            low = middle;
        else
            high = middle - 1;
    }
    return renamer->stretches.items[low].site;
}

static Value *phi_at(Renamer *renamer, Site *site)
{
    if (!site->phi) {
        const Value *original = renamer->variable->original;
        site->phi = phi_new(site->block, original->name, original->type);
        VEC_PUSH(renamer->scratch, &renamer->unfilled_phis, site->phi);
    }
    return site->phi->result;
}

/* No vector is a constant, so its zero has to be made. */
static Value *initial_value(const Function *function, Type type)
{
    if (!is_vector(type))
        return constant_zero(function->program, type);
    Builder builder = builder_at_start(function->entry);
    return emit_splat(&builder, type, constant_zero(function->program, type_of_letter('e', type)));
}

/* Above the entry, where `block` is null, every variable is zero. */
static Value *version_at_end(Renamer *renamer, const Block *block)
{
    Site *site = block ? nearest_site(renamer, block) : NULL;
    if (!site)
        return initial_value(renamer->function, renamer->variable->original->type);
    return site->at_end ? site->at_end : phi_at(renamer, site);
}

static Value *version_at_start(Renamer *renamer, const Block *block)
{
    Site *site = nearest_site(renamer, block);
    if (site && site->block == block && site->is_meeting)
        return phi_at(renamer, site);
    return version_at_end(renamer, immediate_dominator(renamer->dominators, block));
}

static void rename_between_blocks(Renamer *renamer, Variable *variable)
{
    renamer->variable = variable;
    if (variable->home)
        close_home(renamer, variable);
    add_meeting_sites(renamer);
    find_stretches(renamer);
    for (int i = 0; i < variable->exposed_uses.count; i++) {
        Use *use = variable->exposed_uses.items[i];
        use_set(use, version_at_start(renamer, use->quad->block));
    }
    while (renamer->unfilled_phis.count > 0) {
        Quad *phi = VEC_POP(&renamer->unfilled_phis);
        for (int i = 0; i < phi->arg_count; i++)
            quad_set_arg(phi, i, version_at_end(renamer, predecessor(phi->block, i)));
    }
}

void ssa_construct(Function *function, Arena *scratch)
{
    if (function->in_ssa)
        return;
    remove_unreachable_blocks(function, scratch);
    int variable_count = function->value_count;
    Arena for_one_variable = {0};
    const Renamer shared = {
        .function = function,
        .arena = scratch,
        .dominators = dominators_find(function, scratch),
        .frontiers = NEW_ARRAY(scratch, BlockVec, function->block_count),
        .variables = NEW_ARRAY(scratch, Variable, variable_count),
        .scratch = &for_one_variable,
        .site_index = NEW_ARRAY(scratch, int, function->block_count),
    };
    find_frontiers(&shared);
    rename_within_blocks(&shared);
    for (int id = 0; id < variable_count; id++) {
        if (shared.variables[id].exposed_uses.count == 0)
            continue;
        Renamer renamer = shared;
        rename_between_blocks(&renamer, &shared.variables[id]);
        arena_reset(&for_one_variable);
    }
    arena_free(&for_one_variable);
    function->in_ssa = true;
}
