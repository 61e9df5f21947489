/* What the parts of the reader share. words.c takes a line apart, declarations.c reads the lines
 * that begin with `;`, quadruples.c reads the others, and units.c leads the way through the file.
 * A file without a header goes to fragment/ instead.
 *
 * The first flaw ends the reading: reader_fail does not return. */
#ifndef IR_READ_READER_H
#define IR_READ_READER_H

#include "ir/builder.h"
#include "ir/read.h"

#include <setjmp.h>

/* A piece of the current line. */
typedef struct {
    const char *text;
    size_t length;
} Word;

#define WORD_FORMAT "%.*s"
#define WORD_ARGS(word) (int)MIN((word).length, 60), (word).text

/* `N: op, x, y, z` */
typedef struct {
    Word label, op, x, y, z;
} QuadLine;

/* What a `par` line gives to the next call. */
typedef struct {
    Value *value;
    bool by_reference;
} Argument;

/* The state within one unit. */
typedef struct {
    Function *function;
    Builder builder; /* its block is NULL after a jump */
    NameTable variables;
    NameTable targets;  /* the labels that are jumped to, and their blocks */
    Map is_set;         /* the variables that are declared or set */
    Map line_of;        /* from quadruples and variables to the line that first has them */
    ValueVec mentioned; /* every variable */
    /* From the `par`, `with` and `case` lines that wait for their quadruple. */
    VEC(Argument) arguments;
    Word call_result;
    ValueVec further_operands;
    BlockVec cases;
} Unit;

typedef struct {
    Program *program;
    Diagnostics *diagnostics;
    Arena *scratch;
    jmp_buf on_failure;
    SourceLines lines;
    int line;           /* the current one, from 0 */
    Word rest;          /* what is left of it */
    bool has_positions; /* there is a `; source` line, so positions come from `; at` lines */
    NameTable functions, objects;
    int64_t global_bytes;
    Unit unit;
} Reader;

/* ---- words.c ---- */

_Noreturn void reader_fail(Reader *reader, Word word, const char *format, ...) PRINTF_LIKE(3, 4);

void go_to_line(Reader *reader, int line);
bool word_is(Word word, const char *text);

/* These skip blanks, and then take something from the rest of the line. */
bool take_if(Reader *reader, const char *text);
void expect(Reader *reader, const char *text);
void expect_line_end(Reader *reader);
Word next_word(Reader *reader); /* empty if no name or number follows */
Word expect_name(Reader *reader);
int64_t expect_number(Reader *reader, int64_t least, int64_t most);
Word expect_string(Reader *reader); /* without escapes, in the program's arena */
QuadLine expect_quad_line(Reader *reader);

bool is_name(Word word);
int64_t word_to_number(Reader *reader, Word word, int64_t least, int64_t most);
Type word_to_type(Word word);                       /* TYPE_COUNT if it is none */
Value *word_to_constant(Reader *reader, Word word); /* NULL if it is none */

void *meaning_of(const NameTable *table, Word word);
void give_meaning(Reader *reader, NameTable *table, Word word, void *meaning);

/* ---- declarations.c ---- */

/* No object, and no access, is larger. */
#define MAX_OBJECT_SIZE (INT64_C(3) << 29)

/* Each reads the line after its `;` if it is theirs. Any other such line is a comment. */
void read_program_declaration(Reader *reader);
void read_unit_declaration(Reader *reader);

Function *declare_unit(Reader *reader, Word name);
void enter_parameters(Reader *reader);

/* The unit's variable of that name. A new one gets `type`. */
Value *variable_named(Reader *reader, Word name, Type type);

/* ---- quadruples.c ---- */

void read_quadruple(Reader *reader, const QuadLine *line);

/* What the operator's field says. The type and the size are zero where it does not give them. */
Quad read_operator(Reader *reader, const QuadLine *line);

/* Whether z is the label of a quadruple. */
bool is_jump(const QuadLine *line);

/* Fails at `word` if `par`, `with` or `case` lines still wait for their quadruple. */
void expect_nothing_early(Reader *reader, Word word);

/* A function's `$$`, or NULL in a procedure. */
Value *result_variable(Reader *reader);

/* Notes that `thing` comes from the current line. */
void note_line(Reader *reader, const void *thing);

/* ---- fragment/build.c ---- */

void read_fragment(Reader *reader);

#endif
