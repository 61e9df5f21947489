/* Promotion for a whole function: of its slots and, in the main program, of the globals that no
 * other function names.
 *
 * Such a variable leaves memory if its address is used only to load, store and clear at constant
 * offsets. Each offset becomes a cell, so a small array with constant indexes goes too. The fields
 * of a frame record are judged one by one, unless the record itself is handed on. */
#include "opt/memory/promote.h"

#include "ir/arithmetic.h"

enum {
    MAX_CELLS = 32, /* of one variable */
    /* Placing phis may visit this many blocks for each of the function's, beyond a number
     * that is ample for a function written by hand. */
    VISITS_PER_BLOCK = 8,
    FREE_VISITS = 50000
};

typedef struct {
    int64_t offset; /* in the object */
    Cell cell;
} PlacedCell;

/* A variable in memory: an object, or one field of a frame record. */
typedef struct Part Part;
struct Part {
    Object *object, *field;
    Part *whole;         /* the part that stands for the object; perhaps this one */
    VEC(Part *) members; /* of the whole: itself and its fields */
    VEC(PlacedCell) cells;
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
        return context->function == context->program->main &&
               is_private_to_main(context->modref, object);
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

static Cell *cell_at(const Address *address)
{
    for (int i = 0; i < address->part->cells.count; i++)
        if (address->part->cells.items[i].offset == address->offset)
            return &address->part->cells.items[i].cell;
    return NULL;
}

/* Returns false if the access cannot be to a cell. */
static bool ensure_cell(Survey *survey, const Address *address, const Quad *access)
{
    Part *part = address->part;
    const Cell *known = cell_at(address);
    if (known || part->cells.count == MAX_CELLS)
        return known && known->type == accessed_type(access);
    Cell cell = {(part->field ? part->field : part->object)->name, .type = accessed_type(access)};
    VEC_PUSH(survey->context->arena, &part->cells, ((PlacedCell){address->offset, cell}));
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
                         (is_scalar_access(quad) && ensure_cell(survey, &address, quad)));
        address.part->must_stay |= !is_plain;
    }
}

static bool can_promote(const Part *part)
{
    return !part->must_stay && !part->whole->must_stay;
}

static void note_clear_of(Part *part, Quad *clear, int64_t start, Arena *arena)
{
    for (int i = 0; i < part->cells.count; i++) {
        PlacedCell *placed = &part->cells.items[i];
        if ((uint64_t)wrapping_sub(placed->offset, start) < (uint64_t)clear->size)
            cell_add_use(&placed->cell, clear, ROLE_CLEAR, arena);
    }
}

static void note_use(Survey *survey, Quad *quad)
{
    Arena *arena = survey->context->arena;
    if (quad->op != OP_CLEAR && !is_scalar_access(quad))
        return;
    Address address = address_of(survey, arg(quad, 0));
    if (!address.part || !can_promote(address.part))
        return;
    if (quad->op != OP_CLEAR)
        cell_add_use(cell_at(&address), quad, quad->op == OP_LOAD ? ROLE_LOAD : ROLE_STORE, arena);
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
            note_use(survey, quad);
}

static bool holds_an_address(Survey *survey, const Cell *cell)
{
    for (int i = 0; i < cell->uses.count; i++)
        if (cell->uses.items[i].role == ROLE_STORE &&
            address_of(survey, arg(cell->uses.items[i].quad, 1)).part)
            return true;
    return false;
}

static Pos first_position(const Part *part, const Function *function)
{
    const Cell *cell = part->cells.count > 0 ? &part->cells.items[0].cell : NULL;
    for (int i = 0; cell && i < cell->uses.count; i++)
        if (cell->uses.items[i].role != ROLE_CLEAR)
            return cell->uses.items[i].quad->pos;
    return function->pos;
}

/* Returns whether the part held an address. */
static bool promote_part(Survey *survey, Part *part)
{
    PassContext *context = survey->context;
    if (part->cells.count == 0)
        return false;
    if (!can_promote(part) || survey->visits_left < 0 ||
        !may_change_at(context, first_position(part, context->function),
                       "nothing else can see '%s', so it leaves memory",
                       part->cells.items[0].cell.name)) {
        part->must_stay = true;
        return false;
    }
    bool held_address = false;
    for (int i = 0; i < part->cells.count; i++) {
        held_address |= holds_an_address(survey, &part->cells.items[i].cell);
        survey->visits_left -= cell_promote(&part->cells.items[i].cell);
    }
    return held_address;
}

/* Leaves `must_stay` set in the whole of each object that is still needed. */
static void judge_wholes(Survey *survey)
{
    for (int i = 0; i < survey->parts.count; i++)
        survey->parts.items[i]->whole->must_stay |= survey->parts.items[i]->must_stay;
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

bool promote_objects(PassContext *context)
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
    judge_wholes(&survey);
    remove_emptied_objects(&survey, order);
    return frees_address;
}
