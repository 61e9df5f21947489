/* The library's headers, in a scope outside the program. */
#include "sema/checker.h"

typedef struct {
    const char *name;
    /* A letter a parameter, which is also its name: n is an integer, r a real,
     * b a boolean, c a char, and s a `var array of char`. */
    const char *parameters;
    const DataType *result;
} LibraryHeader;

static const LibraryHeader headers[] = {
    {"writeInteger", "n", NULL},
    {"writeBoolean", "b", NULL},
    {"writeChar", "c", NULL},
    {"writeReal", "r", NULL},
    {"writeString", "s", NULL},
    {"readInteger", "", &integer_type},
    {"readBoolean", "", &boolean_type},
    {"readChar", "", &char_type},
    {"readReal", "", &real_type},
    {"readString", "ns", NULL},
    {"abs", "n", &integer_type},
    {"fabs", "r", &real_type},
    {"sqrt", "r", &real_type},
    {"sin", "r", &real_type},
    {"cos", "r", &real_type},
    {"tan", "r", &real_type},
    {"arctan", "r", &real_type},
    {"exp", "r", &real_type},
    {"ln", "r", &real_type},
    {"pi", "", &real_type},
    {"trunc", "r", &integer_type},
    {"round", "r", &integer_type},
    {"ord", "c", &integer_type},
    {"chr", "n", &char_type},
};

static Symbol *library_symbol(Checker *checker, SymbolKind kind, const char *text, size_t length)
{
    Name *name = name_intern(checker->arena, &checker->tree->names, text, length);
    return symbol_new(checker, kind, name, (Pos){0});
}

static Symbol *library_parameter(Checker *checker, const char *letter)
{
    Symbol *parameter = library_symbol(checker, SYMBOL_VARIABLE, letter, 1);
    parameter->by_reference = *letter == 's';
    parameter->type = *letter == 'n'   ? &integer_type
                      : *letter == 'r' ? &real_type
                      : *letter == 'b' ? &boolean_type
                      : *letter == 'c' ? &char_type
                                       : open_array_of(&checker->types, &char_type);
    return parameter;
}

static void declare_header(Checker *checker, const LibraryHeader *header)
{
    Routine *routine = NEW(checker->arena, Routine);
    *routine =
        (Routine){.id = checker->tree->routines.count, .name = header->name, .is_library = true};
    VEC_PUSH(checker->arena, &checker->tree->routines, routine);
    for (const char *letter = header->parameters; *letter; letter++)
        VEC_PUSH(checker->arena, &routine->parameters, library_parameter(checker, letter));
    if (header->result) {
        routine->result = symbol_new(checker, SYMBOL_VARIABLE, NULL, (Pos){0});
        routine->result->type = header->result;
    }

    Symbol *symbol = library_symbol(checker, SYMBOL_ROUTINE, header->name, strlen(header->name));
    symbol->routine = routine;
    symbol->name->meaning = symbol;
    VEC_PUSH(checker->arena, &checker->library, symbol);
}

void declare_library(Checker *checker)
{
    for (int i = 0; i < COUNT_OF(headers); i++)
        declare_header(checker, &headers[i]);
}
