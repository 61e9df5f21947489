/* Globals that are constants in all but name: the main program stores a constant before anything
 * reads the global, and nothing else writes it. PCL has no `const`, so programs are full of them.
 */
#include "opt/analysis/alias.h"
#include "opt/calls/ipa_prop.h"

enum {
    WORD = 8,
    MAX_WORDS = 2 /* a scalar, or a pointer with its length */
};

typedef struct {
    const Quad *stores[MAX_WORDS];
    Regions regions;
    bool has_other_writes;
} Global;

typedef struct {
    Quad *quad;
    const Global *global;
    int word;
} Load;

typedef struct {
    PassContext *context;
    Global **globals; /* by object id; NULL unless a store to it is a candidate */
    VEC(Load) loads;
    Regions written_unseen; /* through pointers of unknown origin */
} Survey;

/* The word of a small global that a load or store handles, or -1. */
static int word_of(const Quad *access, const Location *location)
{
    const Value *base = location->base;
    bool is_word = base->kind == VALUE_ADDRESS && base->object->kind == OBJECT_GLOBAL &&
                   base->object->size <= MAX_WORDS * WORD && location->term_count == 0 &&
                   access->size == type_size(access->type) &&
                   (location->offset == 0 || location->offset == WORD);
    return is_word ? (int)(location->offset / WORD) : -1;
}

static void note_read(const Aliases *aliases, const Quad *quad, Regions *read)
{
    Value *address = accessed_address(quad, ACCESS_READ);
    Regions regions = {0};
    if (address)
        regions = access_target(aliases->pointers, address).regions;
    else if (quad->op == OP_CALL)
        regions = call_footprint(aliases->modref, aliases->pointers, quad, ACCESS_READ).regions;
    regions_add(read, &regions);
}

static bool note_candidate(Survey *survey, const Aliases *aliases, const Quad *store,
                           const Regions *read_before)
{
    Location location = location_of(aliases, store);
    int word = word_of(store, &location);
    if (word < 0 || regions_meet(&location.target.regions, read_before))
        return false;
    Global **global = &survey->globals[location.base->object->id];
    if (!*global)
        *global = NEW(survey->context->arena, Global);
    (*global)->stores[word] = store;
    (*global)->regions = location.target.regions;
    return true;
}

/* A store comes before all reads if none is earlier in reverse postorder, and if it dominates all
 * that is later. Returns whether there is such a store. */
static bool find_candidates(Survey *survey)
{
    PassContext *context = survey->context;
    const Aliases *aliases = aliases_find(context->modref, context->program->main, context->arena);
    const Dominators *dominators = dominators_find(context->program->main, context->arena);
    BlockVec order = dominators->reverse_postorder;
    Regions read = {0};
    bool found = false;
    for (int i = 0; i < order.count; i++) {
        const DomNode *node = &dominators->nodes[order.items[i]->id];
        bool dominates_rest = node->last - node->first + 1 == order.count - i;
        for (const Quad *quad = order.items[i]->first; quad; quad = quad->next) {
            if (dominates_rest && quad->op == OP_STORE && is_known_everywhere(arg(quad, 1)))
                found |= note_candidate(survey, aliases, quad, &read);
            note_read(aliases, quad, &read);
        }
    }
    return found;
}

static void note_access(Survey *survey, const Aliases *aliases, Quad *quad)
{
    Target target = access_target(aliases->pointers, arg(quad, 0));
    const Object *object = target_object(&target);
    if (!object && quad->op != OP_LOAD)
        regions_add(&survey->written_unseen, &target.regions);
    Global *global = object ? survey->globals[object->id] : NULL;
    if (!global)
        return;
    if (quad->op != OP_LOAD) {
        global->has_other_writes |= quad != global->stores[0] && quad != global->stores[1];
        return;
    }
    Location location = location_of(aliases, quad);
    int word = word_of(quad, &location);
    if (word >= 0)
        VEC_PUSH(survey->context->arena, &survey->loads, ((Load){quad, global, word}));
}

static void survey_function(Survey *survey, const Function *function, Arena *scratch)
{
    const Aliases *aliases = aliases_find(survey->context->modref, function, scratch);
    for (const Block *block = function->entry; block; block = block->next)
        for (Quad *quad = block->first; quad; quad = quad->next) {
            if (quad->op != OP_CALL && op_is(quad->op, OP_READS | OP_WRITES))
                note_access(survey, aliases, quad);
            if (quad->op != OP_CALL || !quad->callee->library)
                continue;
            Footprint written =
                call_footprint(aliases->modref, aliases->pointers, quad, ACCESS_WRITE);
            regions_add(&survey->written_unseen, &written.regions);
        }
}

static void fold_load(const Survey *survey, Load load)
{
    const Quad *store = load.global->stores[load.word];
    if (!store || store->type != load.quad->type || load.global->has_other_writes ||
        regions_meet(&load.global->regions, &survey->written_unseen))
        return;
    survey->context->function = load.quad->block->function;
    if (may_change(survey->context, load.quad, "this global is set just once, on line %d",
                   store->pos.line))
        quad_replace(load.quad, arg(store, 1));
}

void propagate_globals_set_once(PassContext *context)
{
    const Program *program = context->program;
    Survey survey = {context,
                     .globals = NEW_ARRAY(context->arena, Global *, program->object_count)};
    if (!find_candidates(&survey))
        return;
    Arena scratch = {0};
    for (int i = 0; i < program->functions.count; i++) {
        survey_function(&survey, program->functions.items[i], &scratch);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    for (int i = 0; i < survey.loads.count; i++)
        fold_load(&survey, survey.loads.items[i]);
}
