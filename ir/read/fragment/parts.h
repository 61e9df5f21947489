/* What the parts of the reader of fragments share. lines.c takes the text apart, types.c works out
 * what each name is, and build.c makes the function that ir/fragment.h describes. */
#ifndef IR_READ_FRAGMENT_PARTS_H
#define IR_READ_FRAGMENT_PARTS_H

#include "ir/fragment.h"
#include "ir/read/reader.h"

typedef enum {
    LINE_OPERATION, /* the opcode table describes it. Also a comparison and a jump */
    LINE_IFB,
    LINE_WITH,
    LINE_PAR,
    LINE_CALL,
    LINE_RET,
} LineKind;

/* What is known of a type. Those that must be equal are joined, as in union-find. */
typedef struct Shape {
    struct Shape *joined_to;
    Type type;           /* TYPE_NONE while it is open, or ARRAY_TYPE */
    struct Shape *inner; /* of a pointer or an array */
} Shape;

#define ARRAY_TYPE TYPE_COUNT

/* An empty field has no length. */
typedef struct {
    int index; /* in the file, from 0 */
    const char *label;
    Word op, x, y, z;
    LineKind kind;
    Quad model;
    Shape *shape; /* T in the opcode table; of `array`, an element; of `par`, the argument */
    Block *block; /* if the line is a leader */
} Line;

/* A variable or a temporary. */
typedef struct {
    Word name;
    int line; /* the index of the first that has it */
    Shape shape;
    bool is_set, has_address;
    Value *value;
} Entity;

/* An operand `@x`. */
typedef struct {
    Word word;
    int line;
    Shape *place, *pointee;
} TakenAddress;

typedef struct {
    Reader *reader;
    Fragment *fragment;
    VEC(Line *) lines;
    NameTable labels; /* to lines */
    Line *end;        /* where a label after the last quadruple leads */
    int64_t least_label, greatest_label;
    NameTable names;
    VEC(Entity *) entities;
    VEC(TakenAddress) taken_addresses;
} Exercise;

static inline bool jumps(const Line *line)
{
    return line->kind == LINE_IFB ||
           (line->kind == LINE_OPERATION && op_is(line->model.op, OP_TERMINATES));
}

static inline bool names_temporary(Word word)
{
    return word.length > 1 && word.text[0] == '$' && word.text[1] != '$';
}

/* ---- lines.c ---- */

void read_fragment_lines(Exercise *exercise);

/* A label as the table has it: without brackets or leading zeros. `number` is -1 for a name. */
const char *plain_label(Reader *reader, Word word, int64_t *number);

/* If the word is `[x]`: x. Otherwise a word without text. */
Word dereferenced(Word word);

/* The same for `@x` and `{x}`. */
Word addressed(Word word);

/* ---- types.c ---- */

void infer_types(Exercise *exercise);

/* Once the types are inferred. What nothing decides is an integer. */
Type type_of(Shape *shape);
Type type_at(Exercise *exercise, Word place);
int64_t element_size(Exercise *exercise, const Line *array);

#endif
