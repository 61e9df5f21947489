/* Reading the lines of stored quadruples that begin with `;`. */
#include "ir/read/reader.h"

#include <limits.h>

static const char *kept_string(const Reader *reader, Word word)
{
    return arena_string(reader->program->arena, word.text, word.length);
}

/* `$1`, `$2`, ... are temporaries, which have no name of their own. */
static const char *variable_name(const Reader *reader, Word word)
{
    bool is_temporary = word.text[0] == '$' && !word_is(word, RESULT_NAME);
    return is_temporary ? NULL : kept_string(reader, word);
}

Value *variable_named(Reader *reader, Word name, Type type)
{
    Unit *unit = &reader->unit;
    Value *variable = meaning_of(&unit->variables, name);
    if (variable)
        return variable;
    if (!is_name(name))
        reader_fail(reader, name, "expected a variable");
    variable = variable_new(unit->function, variable_name(reader, name), type);
    give_meaning(reader, &unit->variables, name, variable);
    note_line(reader, variable);
    VEC_PUSH(reader->scratch, &unit->mentioned, variable);
    return variable;
}

static Type scalar_type(Reader *reader, Word word)
{
    Type type = word_to_type(word);
    if (type == TYPE_NONE || type >= TYPE_LENGTH)
        reader_fail(reader, word, "expected integer, real, boolean, char or pointer");
    return type;
}

static Type expect_value_type(Reader *reader)
{
    return scalar_type(reader, next_word(reader));
}

/* Only a variable may be a vector. */
static Type expect_variable_type(Reader *reader)
{
    Word word = next_word(reader);
    Type type = word_to_type(word);
    return type < TYPE_COUNT && is_vector(type) ? type : scalar_type(reader, word);
}

/* ---- Objects ---- */

static Word expect_name_and_colon(Reader *reader)
{
    Word name = expect_name(reader);
    expect(reader, ":");
    return name;
}

static int64_t expect_size(Reader *reader)
{
    int64_t size = expect_number(reader, 1, MAX_OBJECT_SIZE);
    expect(reader, "bytes");
    return size;
}

static void read_global(Reader *reader)
{
    Word name = expect_name_and_colon(reader);
    int64_t size = expect_size(reader);
    reader->global_bytes += size;
    if (reader->global_bytes > MAX_OBJECT_SIZE)
        reader_fail(reader, name, "the globals take more than the limit of 1.5 GiB");
    give_meaning(reader, &reader->objects, name,
                 global_new(reader->program, kept_string(reader, name), size));
}

static void read_string(Reader *reader)
{
    Word name = expect_name_and_colon(reader);
    Word bytes = expect_string(reader);
    give_meaning(reader, &reader->objects, name,
                 string_new(reader->program, kept_string(reader, name), bytes.text,
                            (int64_t)bytes.length + 1));
}

static void read_field(Reader *reader)
{
    Word name = expect_name_and_colon(reader);
    int64_t size = expect_size(reader);
    expect(reader, "at");
    int64_t offset = expect_number(reader, 0, MAX_OBJECT_SIZE - size);
    give_meaning(reader, &reader->objects, name,
                 field_new(reader->program, kept_string(reader, name), offset, size));
}

static void read_slot(Reader *reader)
{
    Word name = expect_name_and_colon(reader);
    int64_t size = expect_size(reader);
    give_meaning(reader, &reader->objects, name,
                 slot_new(reader->unit.function, kept_string(reader, name), size));
}

/* ---- Units ---- */

Function *declare_unit(Reader *reader, Word name)
{
    Function *function = function_new(reader->program, kept_string(reader, name), TYPE_NONE,
                                      (Pos){reader->line + 1, 1});
    give_meaning(reader, &reader->functions, name, function);
    return function;
}

/* Until enter_parameters, each parameter has its spelling as its name, `$1` too. */
static void read_parameter(Reader *reader, Function *function, NameTable *names)
{
    Word name = expect_name(reader);
    bool by_reference = word_is(name, "var");
    if (by_reference)
        name = expect_name(reader);
    expect(reader, ":");
    Type type = expect_value_type(reader);
    if (by_reference && type != TYPE_POINTER)
        reader_fail(reader, name, "a 'var' parameter has the type pointer");
    give_meaning(reader, names, name,
                 param_new(function, kept_string(reader, name), type, by_reference));
}

void enter_parameters(Reader *reader)
{
    Unit *unit = &reader->unit;
    for (int i = 0; i < unit->function->params.count; i++) {
        Value *param = unit->function->params.items[i].value;
        Word name = {param->name, strlen(param->name)};
        give_meaning(reader, &unit->variables, name, param);
        param->name = variable_name(reader, name);
    }
}

static Function *read_header(Reader *reader)
{
    Function *function = declare_unit(reader, expect_name(reader));
    NameTable names = {0};
    expect(reader, "(");
    if (!take_if(reader, ")")) {
        do
            read_parameter(reader, function, &names);
        while (take_if(reader, ","));
        expect(reader, ")");
    }
    return function;
}

static void read_procedure(Reader *reader)
{
    read_header(reader);
}

static void read_function(Reader *reader)
{
    Function *function = read_header(reader);
    expect(reader, ":");
    function->result_type = expect_value_type(reader);
}

static void read_variables(Reader *reader)
{
    VEC(Word) names = {0};
    do
        VEC_PUSH(reader->scratch, &names, expect_name(reader));
    while (take_if(reader, ","));
    expect(reader, ":");
    Type type = expect_variable_type(reader);
    for (int i = 0; i < names.count; i++) {
        if (meaning_of(&reader->unit.variables, names.items[i]))
            reader_fail(reader, names.items[i], "this variable is already declared or used");
        Value *variable = variable_named(reader, names.items[i], type);
        map_put(reader->scratch, &reader->unit.is_set, pointer_key(variable), variable);
    }
}

/* ---- Positions ---- */

static void read_source(Reader *reader)
{
    reader->program->source_name = expect_string(reader).text;
    reader->has_positions = true;
}

static void read_position(Reader *reader)
{
    Pos pos = {.line = (int)expect_number(reader, 1, INT_MAX)};
    expect(reader, ":");
    pos.column = (int)expect_number(reader, 0, INT_MAX);
    reader->unit.builder.pos = pos;
}

/* ---- The choice among them ---- */

typedef struct {
    const char *keyword;
    void (*read)(Reader *reader);
} Declaration;

static void read_one_of(Reader *reader, const Declaration *declarations, int count)
{
    Word keyword = next_word(reader);
    for (int i = 0; i < count; i++) {
        if (word_is(keyword, declarations[i].keyword)) {
            declarations[i].read(reader);
            expect_line_end(reader);
        }
    }
}

void read_program_declaration(Reader *reader)
{
    static const Declaration declarations[] = {
        {"source", read_source}, {"global", read_global},     {"string", read_string},
        {"field", read_field},   {"function", read_function}, {"procedure", read_procedure},
    };
    read_one_of(reader, declarations, COUNT_OF(declarations));
}

void read_unit_declaration(Reader *reader)
{
    static const Declaration declarations[] = {
        {"var", read_variables}, {"slot", read_slot}, {"at", read_position}};
    read_one_of(reader, declarations, COUNT_OF(declarations));
}
