/* The types of a fragment's names, which has no declarations, by unification.
 *
 *     array, a, i, $1      a is an array, i an integer, and $1 points to an element of a
 *     *, [$1], 0.5, x      the elements of a are reals, and so is x
 *
 * A whole number fits integers and reals. What nothing decides is an integer. */
#include "ir/read/fragment/parts.h"

#include <stdlib.h>

enum {
    MAX_DIMENSIONS = 3, /* the size of a row must fit an `array` */
    MAX_TEMPORARY = 999999999
};

/* ---- Shapes ---- */

static Shape *root_of(Shape *shape)
{
    while (shape->joined_to) {
        if (shape->joined_to->joined_to)
            shape->joined_to = shape->joined_to->joined_to;
        shape = shape->joined_to;
    }
    return shape;
}

Type type_of(Shape *shape)
{
    Type type = root_of(shape)->type;
    return type == TYPE_NONE ? TYPE_INTEGER : type;
}

static Shape *shape_new(const Exercise *exercise, Type type, Shape *inner)
{
    Shape *shape = NEW(exercise->reader->scratch, Shape);
    *shape = (Shape){.type = type, .inner = inner};
    if (!inner && (type == TYPE_POINTER || type == ARRAY_TYPE))
        shape->inner = shape_new(exercise, TYPE_NONE, NULL);
    return shape;
}

static const char *described(Type type)
{
    static const char *const names[] = {
        [TYPE_INTEGER] = "an integer", [TYPE_REAL] = "a real",        [TYPE_BOOLEAN] = "a boolean",
        [TYPE_CHAR] = "a char",        [TYPE_POINTER] = "an address", [ARRAY_TYPE] = "an array"};
    return names[type];
}

/* `found` is the shape of `word`. */
static void unify(const Exercise *exercise, Word word, Shape *found, Shape *wanted)
{
    for (bool is_outer = true; found && wanted; is_outer = false) {
        Shape *a = root_of(found), *b = root_of(wanted);
        if (a == b)
            return;
        if (a->type != TYPE_NONE && b->type != TYPE_NONE && a->type != b->type)
            reader_fail(exercise->reader, word, "'" WORD_FORMAT "' %s %s, but this place needs %s",
                        WORD_ARGS(word), is_outer ? "is" : "leads to", described(a->type),
                        described(b->type));
        if (a->type == TYPE_NONE)
            a->joined_to = b;
        else
            b->joined_to = a;
        found = a->inner;
        wanted = b->inner;
    }
}

/* ---- Operands ---- */

static Entity *entity_named(Exercise *exercise, Word name)
{
    Reader *reader = exercise->reader;
    Entity *entity = meaning_of(&exercise->names, name);
    if (entity)
        return entity;
    if (name.length == 0)
        reader_fail(reader, name, "an operand is missing");
    if (!is_name(name))
        reader_fail(reader, name,
                    "expected a name in Latin letters, a temporary such as $1, or [x] with either");
    entity = NEW(reader->scratch, Entity);
    *entity = (Entity){name, .line = reader->line};
    give_meaning(reader, &exercise->names, name, entity);
    VEC_PUSH(reader->scratch, &exercise->entities, entity);
    if (names_temporary(name)) {
        int64_t number =
            strtoll(arena_string(reader->scratch, name.text + 1, name.length - 1), NULL, 10);
        exercise->fragment->temporaries =
            MAX(exercise->fragment->temporaries, MIN(number, MAX_TEMPORARY));
    }
    return entity;
}

static Shape *address_shape(Exercise *exercise, Word word);

static Shape *pointee_of(Exercise *exercise, Word pointer)
{
    Shape *wanted = shape_new(exercise, TYPE_POINTER, NULL);
    unify(exercise, pointer,
          addressed(pointer).text ? address_shape(exercise, pointer)
                                  : &entity_named(exercise, pointer)->shape,
          wanted);
    return wanted->inner;
}

static Shape *place_shape(Exercise *exercise, Word word)
{
    if (word.length > 0 && word.text[0] == '"')
        return shape_new(exercise, ARRAY_TYPE, shape_new(exercise, TYPE_CHAR, NULL));
    return dereferenced(word).text ? pointee_of(exercise, dereferenced(word))
                                   : &entity_named(exercise, word)->shape;
}

/* A place that must lie in memory. */
static Shape *memory_shape(Exercise *exercise, Word word)
{
    if (names_temporary(word))
        reader_fail(exercise->reader, word,
                    "a temporary has no address; what it points at is [" WORD_FORMAT "]",
                    WORD_ARGS(word));
    Shape *shape = place_shape(exercise, word);
    Entity *entity = meaning_of(&exercise->names, word);
    if (entity)
        entity->has_address = true;
    return shape;
}

/* Whether it points at a whole array or at its first element is settled at the end. */
static Shape *address_shape(Exercise *exercise, Word word)
{
    Word place = addressed(word);
    if (dereferenced(place).text)
        reader_fail(exercise->reader, word, "expected a name after '@'");
    Shape *pointer = shape_new(exercise, TYPE_POINTER, NULL);
    TakenAddress taken = {word, exercise->reader->line, memory_shape(exercise, place),
                          pointer->inner};
    VEC_PUSH(exercise->reader->scratch, &exercise->taken_addresses, taken);
    return pointer;
}

static void settle_address(Exercise *exercise, TakenAddress taken)
{
    go_to_line(exercise->reader, taken.line);
    for (int i = 0; i < MAX_DIMENSIONS && type_of(taken.pointee) != ARRAY_TYPE &&
                    type_of(taken.place) == ARRAY_TYPE;
         i++)
        taken.place = root_of(taken.place)->inner;
    unify(exercise, taken.word, taken.place, taken.pointee);
}

static Shape *value_shape(Exercise *exercise, Word word)
{
    const Value *constant = word_to_constant(exercise->reader, word);
    if (constant)
        return shape_new(exercise, constant->type == TYPE_INTEGER ? TYPE_NONE : constant->type,
                         NULL);
    if (addressed(word).text)
        return address_shape(exercise, word);
    return place_shape(exercise, word);
}

static void read_as(Exercise *exercise, Word word, Shape *wanted)
{
    unify(exercise, word, value_shape(exercise, word), wanted);
}

static void set_as(Exercise *exercise, Word word, Shape *wanted)
{
    unify(exercise, word, place_shape(exercise, word), wanted);
    Entity *entity = meaning_of(&exercise->names, word);
    if (entity)
        entity->is_set = true;
}

static void expect_empty(const Exercise *exercise, Word field)
{
    if (field.length > 0)
        reader_fail(exercise->reader, field, "expected '-': this operator does not use the field");
}

/* ---- Lines ---- */

/* A temporary holds the address of a row, with or without brackets. */
static void infer_array(Exercise *exercise, Line *line)
{
    Shape *array =
        names_temporary(line->x) ? pointee_of(exercise, line->x) : memory_shape(exercise, line->x);
    unify(exercise, line->x, array, shape_new(exercise, ARRAY_TYPE, line->shape));
    read_as(exercise, line->y, shape_new(exercise, TYPE_INTEGER, NULL));
    set_as(exercise, line->z, shape_new(exercise, TYPE_POINTER, line->shape));
}

static Shape *letter_shape(const Exercise *exercise, const Line *line, char letter)
{
    return letter == 'T' ? line->shape
                         : shape_new(exercise, type_of_letter(letter, TYPE_INTEGER), NULL);
}

static bool may_move_address(const Line *line)
{
    return line->kind == LINE_OPERATION && (line->model.op == OP_ADD || line->model.op == OP_SUB);
}

static void infer_operation(Exercise *exercise, Line *line)
{
    const OpInfo *info = &op_table[line->model.op];
    unsigned scalars = info->types & ((1U << TYPE_LENGTH) - 1);
    for (Type type = TYPE_INTEGER; type < TYPE_LENGTH && line->model.op != OP_DIVIDE; type++)
        if (scalars == 1U << type)
            line->shape = shape_new(exercise, type, NULL);
    Word fields[] = {line->x, line->y};
    for (size_t i = 0; i < 2; i++) {
        if (i >= strlen(info->operands))
            expect_empty(exercise, fields[i]);
        else if (i == 0 || !may_move_address(line))
            read_as(exercise, fields[i], letter_shape(exercise, line, info->operands[i]));
    }
    if (may_move_address(line))
        value_shape(exercise, line->y);
    if (info->result)
        set_as(exercise, line->z, letter_shape(exercise, line, info->result));
    else if (!jumps(line))
        expect_empty(exercise, line->z);
}

static void infer_par(Exercise *exercise, Line *line)
{
    if (word_is(line->y, "V"))
        read_as(exercise, line->x, line->shape);
    else if (word_is(line->y, "RET"))
        set_as(exercise, line->x, line->shape);
    else if (word_is(line->y, "R"))
        memory_shape(exercise, line->x);
    else
        reader_fail(exercise->reader, line->y, "expected V, R or RET");
    expect_empty(exercise, line->z);
}

static void infer_line(Exercise *exercise, Line *line)
{
    line->shape = shape_new(exercise, TYPE_NONE, NULL);
    if (line->kind == LINE_OPERATION) {
        (line->model.op == OP_ARRAY ? infer_array : infer_operation)(exercise, line);
        return;
    }
    if (line->kind == LINE_PAR) {
        infer_par(exercise, line);
        return;
    }
    if (line->kind == LINE_IFB || line->kind == LINE_WITH) {
        read_as(exercise, line->x, shape_new(exercise, TYPE_BOOLEAN, NULL));
    } else if (line->kind == LINE_RET && line->x.length > 0) {
        read_as(exercise, line->x, line->shape);
        set_as(exercise, (Word){RESULT_NAME, strlen(RESULT_NAME)}, line->shape);
    } else {
        expect_empty(exercise, line->x);
    }
    expect_empty(exercise, line->y);
    if (line->kind == LINE_WITH || line->kind == LINE_RET)
        expect_empty(exercise, line->z);
}

void infer_types(Exercise *exercise)
{
    for (int i = 0; i < exercise->lines.count; i++) {
        go_to_line(exercise->reader, exercise->lines.items[i]->index);
        infer_line(exercise, exercise->lines.items[i]);
    }
    /* Only now is it known which sums add bytes to an address. */
    for (int i = 0; i < exercise->lines.count; i++) {
        Line *line = exercise->lines.items[i];
        go_to_line(exercise->reader, line->index);
        if (may_move_address(line))
            read_as(exercise, line->y,
                    type_of(line->shape) == TYPE_POINTER ? shape_new(exercise, TYPE_INTEGER, NULL)
                                                         : line->shape);
    }
    for (int i = 0; i < exercise->taken_addresses.count; i++)
        settle_address(exercise, exercise->taken_addresses.items[i]);
}

Type type_at(Exercise *exercise, Word place)
{
    Shape *shape = place_shape(exercise, place);
    if (addressed(dereferenced(place)).text)
        settle_address(exercise, VEC_POP(&exercise->taken_addresses));
    return type_of(shape);
}

int64_t element_size(Exercise *exercise, const Line *array)
{
    int64_t size = type_size(TYPE_INTEGER);
    int dimensions = 1;
    for (Shape *element = array->shape; type_of(element) == ARRAY_TYPE;
         element = root_of(element)->inner, size *= FRAGMENT_ROW)
        if (++dimensions > MAX_DIMENSIONS)
            reader_fail(exercise->reader, array->x,
                        "an array of a fragment has at most %d dimensions", MAX_DIMENSIONS);
    return size;
}
