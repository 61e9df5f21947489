/* Promotion of memory to variables, which the back end can keep in registers. The books call it
 * register promotion, or scalar replacement.
 *
 *     while ... do                       $1 := total
 *       total := total + a[i]      =>    while ... do $1 := $1 + a[i]
 *                                        total := $1
 *
 * There are three cases. An object that nothing else can see becomes variables for good. A global
 * that nothing writes is zero. Any other place with a fixed address can live in a variable for the
 * length of a loop. */
#include "ir/arithmetic.h"
#include "opt/analysis/frequency.h"
#include "opt/analysis/ranges.h"
#include "opt/analysis/speculation.h"
#include "opt/edit/loop_form.h"
#include "opt/edit/ssa_repair.h"
#include "opt/memory/access.h"
#include "opt/passes.h"

enum {
    MAX_ROUNDS = 6,     /* each frees one more level of nested subprograms' frame records */
    MAX_EFFORT = 10000, /* a loop's candidates times its blocks */
    /* Placing phis may visit this many blocks for each of the function's, beyond a number
     * that is ample for a function written by hand. */
    VISITS_PER_BLOCK = 8,
    FREE_VISITS = 50000,
    SMALL_LOOP_BLOCKS = 24
};

/* ---- Replacing one place in memory by a variable ---- */

/* What a quadruple means to a place that becomes a variable. */
typedef enum {
    ROLE_LOAD,       /* becomes a copy of the variable */
    ROLE_STORE,      /* sets the variable, and goes */
    ROLE_CLEAR,      /* stays, and sets the variable to zero */
    ROLE_RELOAD,     /* a load that stays, and sets the variable */
    ROLE_WRITE_BACK, /* a store that stays, and gets the variable as its operand */
} Role;

typedef struct {
    Quad *quad;
    Role role;
} Reference;

typedef struct {
    const char *name;
    Type type;                 /* of the variable */
    int64_t offset;            /* in its object, where the whole object is replaced */
    VEC(Reference) references; /* those of one block together, and in their order */
} Place;

/* The type of the value that a load gives or a store takes. */
static Type accessed_type(const Quad *access)
{
    return (access->op == OP_LOAD ? access->result : arg(access, 1))->type;
}

static void add_reference(Place *place, Quad *quad, Role role, Arena *arena)
{
    VEC_PUSH(arena, &place->references, ((Reference){quad, role}));
}

/* What the reference sets the variable to, or NULL. */
static Value *value_set(const Place *place, Reference reference)
{
    switch (reference.role) {
    case ROLE_STORE:
        return arg(reference.quad, 1);
    case ROLE_CLEAR:
        return constant_zero(reference.quad->block->function->program, place->type);
    case ROLE_RELOAD:
        return reference.quad->result;
    default:
        return NULL;
    }
}

/* Returns the number of blocks that it had to visit to place the phis. */
static int replace_place(const Place *place)
{
    Arena scratch = {0};
    SsaRepair repair = {.arena = &scratch, .name = place->name, .type = place->type};
    for (int i = 0; i < place->references.count; i++) {
        Value *value = value_set(place, place->references.items[i]);
        if (value)
            repair_define(&repair, place->references.items[i].quad->block, value);
    }
    Block *block = NULL;
    Value *current = NULL;
    for (int i = 0; i < place->references.count; i++) {
        Reference reference = place->references.items[i];
        Value *value = value_set(place, reference);
        if (value)
            current = value;
        else if (reference.quad->block != block)
            current = repair_value_at_start(&repair, reference.quad->block);
        block = reference.quad->block;
        if (reference.role == ROLE_LOAD)
            quad_become_copy(reference.quad, current);
        else if (reference.role == ROLE_WRITE_BACK)
            quad_set_arg(reference.quad, 1, current);
        else if (reference.role == ROLE_STORE)
            quad_remove(reference.quad);
    }
    arena_free(&scratch);
    return repair.blocks_visited;
}

/* ---- Whole objects: slots and, in the main program, globals that no other function names ----
 * Such a variable leaves memory if its address is used only to load, store and clear at constant
 * offsets. Each offset becomes a variable, so a small array with constant indexes goes too. The
 * fields of a frame record are judged one by one, unless the record itself is handed on. */

/* A variable in memory: an object, or one field of a frame record. */
typedef struct Part Part;
struct Part {
    Object *object, *field;
    Part *whole;         /* the part that stands for the object; perhaps this one */
    VEC(Part *) members; /* of the whole: itself and its fields */
    VEC(Place) places;
    bool must_stay;
};

/* What a pointer is known to be. */
typedef struct {
    Part *part;
    int64_t offset;
    bool varies;
} Address;

typedef struct {
    PassContext *context;
    Map parts_by_key;
    VEC(Part *) parts;
    Address *addresses; /* by value id */
    int known_values;
    int64_t visits_left;
} Survey;

static bool is_candidate(const PassContext *context, const Object *object)
{
    if (object->kind == OBJECT_GLOBAL)
        return is_private_to_main(context->modref, object);
    return object->kind == OBJECT_SLOT;
}

static Part *part_for(Survey *survey, Object *object, Object *field)
{
    Arena *arena = survey->context->arena;
    uint64_t key = pair_key(object->id, field ? field->id : -1);
    Part *part = map_get(&survey->parts_by_key, key);
    if (part)
        return part;
    part = NEW(arena, Part);
    *part = (Part){object, field, .whole = field ? part_for(survey, object, NULL) : part};
    part->must_stay = object->stays_in_memory;
    VEC_PUSH(arena, &part->whole->members, part);
    VEC_PUSH(arena, &survey->parts, part);
    map_put(arena, &survey->parts_by_key, key, part);
    return part;
}

static Address address_of(Survey *survey, const Value *value)
{
    if (value->kind == VALUE_ADDRESS && is_candidate(survey->context, value->object))
        return (Address){.part = part_for(survey, value->object, NULL)};
    bool is_known = is_variable(value) && value->id < survey->known_values;
    return is_known ? survey->addresses[value->id] : (Address){0};
}

static bool derives_address(const Quad *quad)
{
    return quad->op == OP_ARRAY || quad->op == OP_FIELD || quad->op == OP_COPY;
}

static void derive_address(Survey *survey, const Quad *quad)
{
    Address address = address_of(survey, arg(quad, 0));
    if (!address.part)
        return;
    if (quad->op == OP_FIELD) {
        address.part = part_for(survey, address.part->object, quad->field);
        address.offset = wrapping_add(address.offset, quad->field->offset);
    } else if (quad->op == OP_ARRAY && is_constant(arg(quad, 1))) {
        int64_t bytes = wrapping_mul(arg(quad, 1)->constant.integer, quad->size);
        address.offset = wrapping_add(address.offset, bytes);
    } else if (quad->op == OP_ARRAY) {
        address.varies = true;
    }
    survey->addresses[quad->result->id] = address;
}

static Place *place_at(const Address *address)
{
    for (int i = 0; i < address->part->places.count; i++)
        if (address->part->places.items[i].offset == address->offset)
            return &address->part->places.items[i];
    return NULL;
}

/* Returns false if the access has another type than earlier ones, or the part has too many. */
static bool ensure_place(Survey *survey, const Address *address, const Quad *access)
{
    Part *part = address->part;
    const Place *known = place_at(address);
    if (known || part->places.count == threshold(survey->context, PARAM_PROMOTE_MAX_ELEMENTS))
        return known && known->type == accessed_type(access);
    Place place = {(part->field ? part->field : part->object)->name, accessed_type(access),
                   .offset = address->offset};
    VEC_PUSH(survey->context->arena, &part->places, place);
    return true;
}

static void judge_operands(Survey *survey, const Quad *quad)
{
    for (int i = 0; i < quad->arg_count; i++) {
        Address address = address_of(survey, arg(quad, i));
        if (!address.part || derives_address(quad))
            continue;
        bool is_plain = i == 0 && !address.varies &&
                        (quad->op == OP_CLEAR ||
                         (is_scalar_access(quad) && ensure_place(survey, &address, quad)));
        address.part->must_stay |= !is_plain;
    }
}

static bool can_promote(const Part *part)
{
    return !part->must_stay && !part->whole->must_stay;
}

static void note_clear_of(Part *part, Quad *clear, int64_t start, Arena *arena)
{
    for (int i = 0; i < part->places.count; i++) {
        Place *place = &part->places.items[i];
        if ((uint64_t)wrapping_sub(place->offset, start) < (uint64_t)clear->size)
            add_reference(place, clear, ROLE_CLEAR, arena);
    }
}

static void note_reference(Survey *survey, Quad *quad)
{
    Arena *arena = survey->context->arena;
    if (quad->op != OP_CLEAR && !is_scalar_access(quad))
        return;
    Address address = address_of(survey, arg(quad, 0));
    if (!address.part || !can_promote(address.part))
        return;
    if (quad->op != OP_CLEAR)
        add_reference(place_at(&address), quad, quad->op == OP_LOAD ? ROLE_LOAD : ROLE_STORE,
                      arena);
    else if (address.part->field)
        note_clear_of(address.part, quad, address.offset, arena);
    else
        for (int i = 0; i < address.part->members.count; i++)
            note_clear_of(address.part->members.items[i], quad, address.offset, arena);
}

/* Phis are judged only once every address is known, since their operands may come later. */
static void survey_function(Survey *survey, BlockVec order)
{
    for (int i = 0; i < order.count; i++)
        for (const Quad *quad = order.items[i]->first; quad; quad = quad->next)
            if (derives_address(quad))
                derive_address(survey, quad);
    for (int i = 0; i < order.count; i++)
        for (const Quad *quad = order.items[i]->first; quad; quad = quad->next)
            judge_operands(survey, quad);
    for (int i = 0; i < order.count; i++)
        for (Quad *quad = order.items[i]->first; quad; quad = quad->next)
            note_reference(survey, quad);
}

static bool holds_an_address(Survey *survey, const Place *place)
{
    for (int i = 0; i < place->references.count; i++)
        if (place->references.items[i].role == ROLE_STORE &&
            address_of(survey, arg(place->references.items[i].quad, 1)).part)
            return true;
    return false;
}

/* A clear has no position of its own in the source. */
static const Quad *first_access(const Place *place)
{
    int i = 0;
    while (i + 1 < place->references.count && place->references.items[i].role == ROLE_CLEAR)
        i++;
    return place->references.items[i].quad;
}

/* Returns whether the part held an address. */
static bool promote_part(Survey *survey, Part *part)
{
    PassContext *context = survey->context;
    if (part->places.count == 0)
        return false;
    if (!can_promote(part) || survey->visits_left < 0 ||
        !may_change_at(context, first_access(&part->places.items[0])->pos,
                       "nothing else can see '%s', so it leaves memory",
                       part->places.items[0].name)) {
        part->must_stay = true;
        return false;
    }
    bool held_address = false;
    for (int i = 0; i < part->places.count; i++) {
        held_address |= holds_an_address(survey, &part->places.items[i]);
        survey->visits_left -= replace_place(&part->places.items[i]);
    }
    return held_address;
}

static bool is_emptied(const Part *part)
{
    return part && !part->whole->must_stay;
}

/* All that is left of an emptied object is clears, and addresses that lead nowhere. */
static void remove_emptied_objects(Survey *survey, BlockVec order)
{
    for (int i = 0; i < order.count; i++)
        for (Quad *quad = order.items[i]->first; quad; quad = quad->next)
            if ((derives_address(quad) || quad->op == OP_CLEAR) &&
                is_emptied(address_of(survey, arg(quad, 0)).part))
                quad_remove(quad);
    ObjectVec *slots = &survey->context->function->slots;
    int kept = 0;
    for (int i = 0; i < slots->count; i++)
        if (!is_emptied(part_for(survey, slots->items[i], NULL)))
            slots->items[kept++] = slots->items[i];
    slots->count = kept;
}

/* Returns whether it freed an object's address from memory, which may let more objects follow. */
static bool promote_objects(PassContext *context)
{
    Function *function = context->function;
    if (function->slots.count == 0 && function != context->program->main)
        return false;
    BlockVec order = reverse_postorder(function, context->arena);
    Survey survey = {
        .context = context,
        .addresses = NEW_ARRAY(context->arena, Address, function->value_count),
        .known_values = function->value_count,
        .visits_left = FREE_VISITS + (int64_t)VISITS_PER_BLOCK * order.count,
    };
    survey_function(&survey, order);
    bool frees_address = false;
    for (int i = 0; i < survey.parts.count; i++)
        frees_address |= promote_part(&survey, survey.parts.items[i]);
    /* An object stays if one of its fields does. */
    for (int i = 0; i < survey.parts.count; i++)
        survey.parts.items[i]->whole->must_stay |= survey.parts.items[i]->must_stay;
    remove_emptied_objects(&survey, order);
    return frees_address;
}

/* ---- For the length of a loop ----
 * A place whose address does not change is loaded before the loop, and stored at its exits. Any
 * other access or call that may touch it is a *barrier*: the variable is stored before it, and
 * loaded again after it. That pays if the barriers run less often than the accesses that go.
 * Checks are no barriers. Inner loops come first, and leave their loads and stores to outer ones.
 */

typedef struct {
    const Access *first;
    bool is_stored, is_promoted;
    bool stands_apart; /* ranges show that it has no barriers after all */
} Candidate;

typedef struct {
    PassContext *context;
    const Aliases *aliases;
    const Ranges **ranges; /* found when first needed */
    const Loop *loop;
    VEC(const Access *) accesses; /* in the order of the loop's blocks */
    VEC(Candidate) candidates;
    BlockVec exits;
    Frequencies frequencies;
} Promotion;

/* The slot holds a variable whose phis were too many. Only a small loop is sure to need few. */
static bool must_stay_in_slot(const Loop *loop, const Location *location)
{
    const Object *object = target_object(&location->target);
    return object && object->stays_in_memory && loop->block_count > SMALL_LOOP_BLOCKS;
}

static void consider(Promotion *promotion, const Access *access)
{
    const Quad *quad = access->quad;
    if (!is_scalar_access(quad) || !location_is_invariant(promotion->loop, &access->location) ||
        must_stay_in_slot(promotion->loop, &access->location))
        return;
    for (int i = 0; i < promotion->candidates.count; i++) {
        Candidate *known = &promotion->candidates.items[i];
        if (must_alias(&known->first->location, &access->location)) {
            known->is_stored |= quad->op == OP_STORE;
            return;
        }
    }
    if (promotion->candidates.count < MIN(threshold(promotion->context, PARAM_PROMOTE_MAX_PLACES),
                                          MAX_EFFORT / promotion->loop->block_count))
        VEC_PUSH(promotion->context->arena, &promotion->candidates,
                 ((Candidate){access, .is_stored = quad->op == OP_STORE}));
}

static void find_candidates(Promotion *promotion)
{
    for (int i = 0; i < promotion->loop->block_count; i++) {
        Accesses accesses = accesses_in(promotion->aliases, promotion->loop->blocks[i]);
        for (int j = 0; j < accesses.count; j++) {
            VEC_PUSH(promotion->context->arena, &promotion->accesses, &accesses.items[j]);
            consider(promotion, &accesses.items[j]);
        }
    }
}

/* As d[j] is to d[i] in a loop over j < i, and as d[k][j] is to d[i][j] in one over k > i. */
static bool is_other_element(const Promotion *promotion, const Quad *place, const Quad *access)
{
    if (!is_scalar_access(access))
        return false;
    const Quad *own = defined_by(operand(place, 0), OP_ARRAY);
    const Quad *other = defined_by(operand(access, 0), OP_ARRAY);
    while (own && other && own->size == other->size && operand(own, 1) == operand(other, 1)) {
        own = defined_by(operand(own, 0), OP_ARRAY);
        other = defined_by(operand(other, 0), OP_ARRAY);
    }
    if (!own || !other || operand(own, 0) != operand(other, 0) || own->size != other->size ||
        MAX(access->size, place->size) > own->size || !is_invariant(promotion->loop, arg(own, 1)))
        return false;
    if (!*promotion->ranges)
        *promotion->ranges = ranges_find(promotion->context->function, promotion->context->arena);
    return ranges_prove(*promotion->ranges, arg(other, 1), REL_LT, arg(own, 1), access) ||
           ranges_prove(*promotion->ranges, arg(other, 1), REL_GT, arg(own, 1), access);
}

static bool needs_reload(const Candidate *candidate, const Access *barrier)
{
    return !candidate->stands_apart &&
           access_may_touch(barrier, &candidate->first->location, ACCESS_WRITE);
}

static bool needs_write_back(const Candidate *candidate, const Access *barrier)
{
    return candidate->is_stored && !candidate->stands_apart &&
           (access_may_touch(barrier, &candidate->first->location, ACCESS_READ) ||
            needs_reload(candidate, barrier));
}

static bool barriers_are_other_elements(const Promotion *promotion, const Candidate *candidate)
{
    for (int i = 0; candidate->is_stored && i < promotion->accesses.count; i++) {
        const Access *access = promotion->accesses.items[i];
        if (!access_is_exactly(access, &candidate->first->location) &&
            needs_write_back(candidate, access) &&
            !is_other_element(promotion, candidate->first->quad, access->quad))
            return false;
    }
    return candidate->is_stored;
}

/* The accesses that an iteration saves, less those added. -Os counts each once, and those at the
 * exits too. */
static float gain_of(const Promotion *promotion, const Candidate *candidate)
{
    bool is_for_size = promotion->context->level == LEVEL_S;
    float gain = is_for_size && candidate->is_stored ? (float)-promotion->exits.count : 0;
    for (int i = 0; i < promotion->accesses.count; i++) {
        const Access *access = promotion->accesses.items[i];
        int saved = access_is_exactly(access, &candidate->first->location)
                        ? 1
                        : -needs_reload(candidate, access) - needs_write_back(candidate, access);
        if (saved != 0)
            gain +=
                (float)saved *
                (is_for_size ? 1 : block_frequency(&promotion->frequencies, access->quad->block));
    }
    return gain;
}

/* The new loads and stores run even where the program's own would not have. That is harmless if the
 * loop begins with such an access anyway, or if the place is known to be there; and if it stays. */
static bool is_safe(const Promotion *promotion, const Access *first)
{
    const Loop *loop = promotion->loop;
    bool begins_loop = first->quad->block == loop->header && is_sure_to_run(first->quad);
    return (begins_loop ||
            can_speculate(promotion->aliases, &first->location, loop_preheader(loop)->last)) &&
           !loop_may_dispose(promotion->aliases, loop, &first->location);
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

/* A candidate, while its references are gathered. */
typedef struct {
    Place place;
    Type memory_type;
    Value *address;
    Arena *arena;
} Rewrite;

static void add_reload(Rewrite *rewrite, Builder builder)
{
    Value *loaded = emit_load(&builder, rewrite->memory_type, rewrite->address);
    add_reference(&rewrite->place, loaded->def, ROLE_RELOAD, rewrite->arena);
}

static void add_write_back(Rewrite *rewrite, Builder builder)
{
    Value *placeholder = constant_zero(builder_program(&builder), rewrite->place.type);
    Quad *store = emit_store(&builder, rewrite->memory_type, rewrite->address, placeholder);
    add_reference(&rewrite->place, store, ROLE_WRITE_BACK, rewrite->arena);
}

static void promote_candidate(const Promotion *promotion, const Candidate *candidate)
{
    const Location *location = &candidate->first->location;
    Builder preheader = builder_at_end(loop_preheader(promotion->loop));
    preheader.pos = candidate->first->quad->pos;
    Rewrite rewrite = {
        .place = {location_name(location), .type = accessed_type(candidate->first->quad)},
        .memory_type = location->type,
        .address = emit_address(&preheader, location),
        .arena = promotion->context->arena,
    };
    add_reload(&rewrite, preheader);
    for (int i = 0; i < promotion->accesses.count; i++) {
        const Access *access = promotion->accesses.items[i];
        Quad *quad = access->quad;
        if (access_is_exactly(access, location)) {
            Role role = quad->op == OP_LOAD ? ROLE_LOAD : ROLE_STORE;
            add_reference(&rewrite.place, quad, role, rewrite.arena);
            continue;
        }
        if (needs_write_back(candidate, access))
            add_write_back(&rewrite, builder_before(quad));
        if (needs_reload(candidate, access))
            add_reload(&rewrite, builder_after(quad));
    }
    for (int i = 0; candidate->is_stored && i < promotion->exits.count; i++)
        add_write_back(&rewrite, builder_at_start(promotion->exits.items[i]));
    replace_place(&rewrite.place);
}

static void promote_in_loop(Promotion *promotion)
{
    find_candidates(promotion);
    if (promotion->candidates.count == 0)
        return;
    Arena *arena = promotion->context->arena;
    promotion->exits = loop_exit_blocks(promotion->loop, arena);
    promotion->frequencies = frequencies_in_loop(promotion->loop, EVEN_ODDS, arena);
    for (int i = 0; i < promotion->candidates.count; i++) {
        Candidate *candidate = &promotion->candidates.items[i];
        if (has_promoted_rival(promotion, candidate))
            continue;
        candidate->stands_apart = barriers_are_other_elements(promotion, candidate);
        if (gain_of(promotion, candidate) <= 0 || !is_safe(promotion, candidate->first) ||
            !may_change(promotion->context, candidate->first->quad,
                        "this place is kept in a variable throughout the loop"))
            continue;
        promote_candidate(promotion, candidate);
        candidate->is_promoted = true;
    }
}

/* ---- The pass ---- */

static void fold_if_never_written(PassContext *context, const Aliases *aliases, Quad *load)
{
    Target target = access_target(aliases->pointers, arg(load, 0));
    const Object *object = target_object(&target);
    if (object && object->kind == OBJECT_GLOBAL &&
        !is_ever_accessed(context->modref, &target, ACCESS_WRITE) &&
        may_change(context, load, "nothing ever writes this, so it is a constant"))
        quad_become_copy(load, constant_zero(context->program, load->result->type));
}

void pass_promote(PassContext *context)
{
    for (int round = 1; promote_objects(context) && round < MAX_ROUNDS;)
        round++;
    const Aliases *aliases = aliases_find(context->modref, context->function, context->arena);
    bool accesses_memory = false;
    for (const Block *block = context->function->entry; block; block = block->next)
        for (Quad *quad = block->first; quad; quad = quad->next) {
            if (quad->op == OP_LOAD && is_scalar_access(quad))
                fold_if_never_written(context, aliases, quad);
            accesses_memory |= is_scalar_access(quad);
        }
    if (!accesses_memory)
        return;
    LoopVec loops = loops_normalize(context->function, context->arena)->shallow;
    const Ranges *ranges = NULL;
    for (int i = 0; i < loops.count; i++)
        promote_in_loop(&(Promotion){context, aliases, &ranges, .loop = loops.items[i]});
}
