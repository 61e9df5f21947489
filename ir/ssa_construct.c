/* Construction of SSA form: the lectures' renaming of variables.
 *
 *     x := 1;                  x.1 := 1;
 *     if c then x := 2;   =>   if c then x.2 := 2;
 *     y := x                   x.3 := phi(x.1, x.2); y.1 := x.3
 *
 * One walk renames within blocks. That leaves, for each variable, the uses whose value comes from
 * another block. Versions can meet only in the iterated dominance frontier of the blocks that set
 * the variable (Cytron and others); a phi is made there once some use asks for it.
 *
 * SSA form can be quadratic: if a loop with n exits sets n variables, each needs a phi with n
 * operands. In such a function the variables that are to blame live in slots instead. */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/dominators.h"
#include "ir/ssa.h"

#include <stdlib.h>
#include <string.h>

/* The cost of a variable is the number of its phis' operands, plus the steps to find their places.
 * Functions written by hand stay far below these allowances. */
enum {
    FREE_COST = 2048,
    COST_FOR_EACH_QUAD = 4,
    /* In a function that costs more than that: what a variable may cost for each block that sets
     * it, and for each use of a value from another block. */
    COST_FOR_EACH_MENTION = 8,
    /* For the sizes of all dominance frontiers together. */
    FREE_FRONTIER = 50000,
    FRONTIER_FOR_EACH_BLOCK = 16
};

/* A block that sets the variable, or where its versions meet, or both. */
typedef struct {
    Block *block;
    int place;     /* in the dominator tree's preorder */
    Value *at_end; /* the last version set here */
    bool is_meeting, needs_phi;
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
    BlockVec *frontiers; /* by block id; NULL if they are too large to find */
    Variable *variables; /* by the original's id */
    int variable_count;

    /* For the variable at hand. */
    const Variable *variable;
    Arena *scratch;
    int64_t allowance; /* what it may still cost */
    VEC(Site) sites;
    int *site_index; /* by block id; valid if that site is the block's */
    VEC(Stretch) stretches;
    VEC(Site *) phi_sites, unvisited_phi_sites;
} Renamer;

static int place_of(const Renamer *renamer, const Block *block)
{
    return renamer->dominators->nodes[block->id].first;
}

/* A join is in the frontier of each block from its predecessors up to its immediate dominator. */
static BlockVec *find_frontiers(const Renamer *renamer)
{
    int block_count = renamer->function->block_count;
    BlockVec *frontiers = NEW_ARRAY(renamer->arena, BlockVec, block_count);
    int64_t room = FREE_FRONTIER + (int64_t)FRONTIER_FOR_EACH_BLOCK * block_count;
    const Dominators *dominators = renamer->dominators;
    for (Block *join = renamer->function->entry; join; join = join->next) {
        for (int i = 0; i < join->preds.count; i++) {
            for (Block *block = predecessor(join, i);
                 block != immediate_dominator(dominators, join);
                 block = immediate_dominator(dominators, block)) {
                BlockVec *frontier = &frontiers[block->id];
                if (frontier->count > 0 && VEC_LAST(frontier) == join)
                    break;
                if (--room < 0)
                    return NULL;
                VEC_PUSH(renamer->arena, frontier, join);
            }
        }
    }
    return frontiers;
}

/* ---- Within blocks ---- */

static Site home_site(const Renamer *renamer, const Variable *variable)
{
    return (Site){variable->home, place_of(renamer, variable->home), .at_end = variable->current};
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
        VEC_PUSH(renamer->arena, &variable->sites, home_site(renamer, variable));
    variable->home = quad->block;
    variable->current = version;
    quad_set_result(quad, version);
}

/* Returns the number of quadruples. */
static int64_t rename_within_blocks(const Renamer *renamer)
{
    int64_t count = 0;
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
            count++;
        }
    }
    return count;
}

/* ---- Placing the phis of one variable ---- */

/* Turns to a variable, and forgets the one before. Its sites start as the blocks that set it. */
static Renamer renamer_for(const Renamer *shared, const Variable *variable, int64_t allowance)
{
    arena_reset(shared->scratch);
    Renamer renamer = *shared;
    renamer.variable = variable;
    renamer.allowance = allowance;
    for (int i = 0; i < variable->sites.count; i++)
        VEC_PUSH(renamer.scratch, &renamer.sites, variable->sites.items[i]);
    if (variable->home)
        VEC_PUSH(renamer.scratch, &renamer.sites, home_site(shared, variable));
    return renamer;
}

static Site *site_of(const Renamer *renamer, const Block *block)
{
    int index = renamer->site_index[block->id];
    bool is_site = index < renamer->sites.count && renamer->sites.items[index].block == block;
    return is_site ? &renamer->sites.items[index] : NULL;
}

static void add_meeting_sites(Renamer *renamer)
{
    for (int i = 0; i < renamer->sites.count; i++)
        renamer->site_index[renamer->sites.items[i].block->id] = i;
    for (int i = 0; i < renamer->sites.count && renamer->allowance >= 0; i++) {
        BlockVec frontier = renamer->frontiers[renamer->sites.items[i].block->id];
        renamer->allowance -= frontier.count;
        for (int j = 0; j < frontier.count && renamer->allowance >= 0; j++) {
            Block *join = frontier.items[j];
            Site *site = site_of(renamer, join);
            if (site) {
                site->is_meeting = true;
                continue;
            }
            renamer->site_index[join->id] = renamer->sites.count;
            Site meeting = {join, place_of(renamer, join), .is_meeting = true};
            VEC_PUSH(renamer->scratch, &renamer->sites, meeting);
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
    Site *sites = renamer->sites.items;
    int count = renamer->sites.count;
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

/* The version that reaches some point: the phi of a site, or the last one set there. Without a
 * site it is the variable's initial value. */
typedef struct {
    Site *site;
    bool is_phi;
} Version;

/* `block` is null above the entry. */
static Version version_at_end(const Renamer *renamer, const Block *block)
{
    Site *site = block ? nearest_site(renamer, block) : NULL;
    return (Version){site, site && !site->at_end};
}

static Version version_at_start(const Renamer *renamer, const Block *block)
{
    Site *site = nearest_site(renamer, block);
    if (site && site->block == block && site->is_meeting)
        return (Version){site, true};
    return version_at_end(renamer, immediate_dominator(renamer->dominators, block));
}

static void ask_for(Renamer *renamer, Version version)
{
    if (!version.is_phi || version.site->needs_phi)
        return;
    version.site->needs_phi = true;
    VEC_PUSH(renamer->scratch, &renamer->phi_sites, version.site);
    VEC_PUSH(renamer->scratch, &renamer->unvisited_phi_sites, version.site);
    renamer->allowance -= version.site->block->preds.count;
}

/* Finds the sites that need a phi, and changes no quadruple. Returns false as soon as that costs
 * more than the allowance. */
static bool place_phis(Renamer *renamer)
{
    if (!renamer->frontiers)
        return false;
    add_meeting_sites(renamer);
    if (renamer->allowance < 0)
        return false;
    find_stretches(renamer);
    const Variable *variable = renamer->variable;
    for (int i = 0; i < variable->exposed_uses.count; i++)
        ask_for(renamer, version_at_start(renamer, variable->exposed_uses.items[i]->quad->block));
    while (renamer->unvisited_phi_sites.count > 0 && renamer->allowance >= 0) {
        const Block *join = VEC_POP(&renamer->unvisited_phi_sites)->block;
        for (int i = 0; i < join->preds.count; i++)
            ask_for(renamer, version_at_end(renamer, predecessor(join, i)));
    }
    return renamer->allowance >= 0;
}

/* ---- Between blocks ---- */

/* No vector is a constant, so its zero has to be made. */
static Value *initial_value(const Function *function, Type type)
{
    if (!is_vector(type))
        return constant_zero(function->program, type);
    Builder builder = builder_at_start(function->entry);
    return emit_splat(&builder, type, constant_zero(function->program, type_of_letter('e', type)));
}

static Value *value_of(const Renamer *renamer, Version version)
{
    if (!version.site)
        return initial_value(renamer->function, renamer->variable->original->type);
    return version.is_phi ? version.site->phi->result : version.site->at_end;
}

static void join_by_phis(const Renamer *renamer)
{
    const Variable *variable = renamer->variable;
    for (int i = 0; i < renamer->phi_sites.count; i++) {
        Site *site = renamer->phi_sites.items[i];
        site->phi = phi_new(site->block, variable->original->name, variable->original->type);
    }
    for (int i = 0; i < variable->exposed_uses.count; i++) {
        Use *use = variable->exposed_uses.items[i];
        use_set(use, value_of(renamer, version_at_start(renamer, use->quad->block)));
    }
    for (int i = renamer->phi_sites.count - 1; i >= 0; i--) {
        Quad *phi = renamer->phi_sites.items[i]->phi;
        for (int j = 0; j < phi->arg_count; j++)
            quad_set_arg(phi, j,
                         value_of(renamer, version_at_end(renamer, predecessor(phi->block, j))));
    }
}

/* A load of a whole slot that holds a value of the type, or with `stored` a store. */
static Value *emit_access(Builder builder, Type type, const Object *slot, Value *stored)
{
    if (is_vector(type)) /* an access names the scalars that lie in memory */
        type = is_byte_vector(type) ? TYPE_CHAR : type_of_letter('e', type);
    Quad *quad = quad_new(builder.block->function, stored ? OP_STORE : OP_LOAD, type,
                          stored ? 2 : 1, builder.pos);
    quad->size = slot->size;
    quad_set_arg(quad, 0, slot->address);
    if (stored)
        quad_set_arg(quad, 1, stored);
    return emit(&builder, quad)->result;
}

/* Each block that sets the variable stores it at its end, and each exposed use loads it. */
static void join_in_memory(const Renamer *renamer)
{
    const Variable *variable = renamer->variable;
    const char *name = variable->original->name;
    Type type = variable->original->type;
    Object *slot =
        slot_new(renamer->function, name && strcmp(name, RESULT_NAME) != 0 ? name : "saved",
                 type_size(type));
    slot->stays_in_memory = true;
    for (int i = 0; i < variable->exposed_uses.count; i++) {
        Use *use = variable->exposed_uses.items[i];
        use_set(use, emit_access(builder_before(use->quad), type, slot, NULL));
    }
    for (int i = 0; i < renamer->sites.count; i++) {
        const Site *site = &renamer->sites.items[i];
        if (site->at_end)
            emit_access(builder_at_end(site->block), type, slot, site->at_end);
    }
    Builder builder = builder_at_start(renamer->function->entry);
    emit_clear(&builder, TYPE_NONE, slot->address, slot->size);
}

/* ---- The function ---- */

/* Whether all variables together can have their phis. */
static bool can_afford_all_phis(const Renamer *shared, int64_t quad_count)
{
    int64_t allowance = FREE_COST + COST_FOR_EACH_QUAD * quad_count, crossing = 0;
    for (int id = 0; id < shared->variable_count; id++)
        crossing += shared->variables[id].exposed_uses.count > 0;
    /* Most functions have so few that a phi for each at every join would not matter. */
    if (crossing * shared->function->block_count <= allowance)
        return true;
    for (int id = 0; id < shared->variable_count; id++) {
        if (shared->variables[id].exposed_uses.count == 0)
            continue;
        Renamer renamer = renamer_for(shared, &shared->variables[id], allowance);
        if (!place_phis(&renamer))
            return false;
        allowance = renamer.allowance;
    }
    return true;
}

static void rename_between_blocks(const Renamer *shared, bool has_room)
{
    for (int id = 0; id < shared->variable_count; id++) {
        const Variable *variable = &shared->variables[id];
        if (variable->exposed_uses.count == 0)
            continue;
        int64_t mentions = 1 + variable->sites.count + variable->exposed_uses.count;
        Renamer renamer =
            renamer_for(shared, variable, has_room ? INT64_MAX : COST_FOR_EACH_MENTION * mentions);
        if (place_phis(&renamer))
            join_by_phis(&renamer);
        else
            join_in_memory(&renamer);
    }
}

void ssa_construct(Function *function, Arena *scratch)
{
    if (function->in_ssa)
        return;
    remove_unreachable_blocks(function, scratch);
    Arena for_one_variable = {0};
    Renamer shared = {
        .function = function,
        .arena = scratch,
        .dominators = dominators_find(function, scratch),
        .variables = NEW_ARRAY(scratch, Variable, function->value_count),
        .variable_count = function->value_count,
        .scratch = &for_one_variable,
        .site_index = NEW_ARRAY(scratch, int, function->block_count),
    };
    shared.frontiers = find_frontiers(&shared);
    int64_t quad_count = rename_within_blocks(&shared);
    rename_between_blocks(&shared, can_afford_all_phis(&shared, quad_count));
    arena_free(&for_one_variable);
    function->in_ssa = true;
}
