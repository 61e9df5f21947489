/* Each operator, on awkward values and with each form of operand, gives in machine code what it
 * gives in the interpreter. The programs are written as quadruples, from the opcode table. */
#include "ir/opcode.h"
#include "support/text.h"
#include "tests/unit/cli.h"

typedef struct {
    Type type;
    const char *writer;
    const char *values[20];
} Sample;

/* clang-format off */
static const Sample samples[] = {
    {TYPE_INTEGER, "writeInteger",
     {"-1", "1", "0", "2", "3", "7", "17", "24", "64", "-7", "255", "2147483647", "-2147483648",
      "4294967295", "4294967297", "9223372036854775807", "-9223372036854775808"}},
    {TYPE_REAL, "writeReal",
     {"0.0", "-0.0", "0.5", "-2.5", "0.49999999999999994", "4503599627370497.0",
      "9.223372036854775808e+18", "-9.223372036854775808e+18", "+inf", "+nan"}},
    {TYPE_BOOLEAN, "writeBoolean", {"false", "true"}},
    {TYPE_CHAR, "writeChar", {"'\\x01'", "'a'", "'\\x80'", "'\\xff'"}},
};
/* clang-format on */

typedef struct {
    Text text;
    const Sample *sample;
    int label; /* of the last quadruple */
    int temporary_count;
} Writer;

static void quad(Writer *writer, const char *op, const char *x, const char *y, const char *z)
{
    text_printf(&writer->text, "%d: %s, %s, %s, %s\n", ++writer->label, op, x, y, z);
}

static const char *temporary(Writer *writer)
{
    return arena_printf(test_arena(), "$%d", ++writer->temporary_count);
}

static const char *compute(Writer *writer, const char *op, const char *x, const char *y)
{
    const char *result = temporary(writer);
    quad(writer, op, x, y, result);
    return result;
}

static void show(Writer *writer, Type type, const char *value)
{
    quad(writer, "par", value, "V", "-");
    for (int i = 0; i < COUNT_OF(samples); i++)
        if (samples[i].type == type)
            quad(writer, "call", "-", "-", samples[i].writer);
    quad(writer, "par", "'\\n'", "V", "-");
    quad(writer, "call", "-", "-", "writeChar");
}

/* The globals gx and gy are loaded just before each use, which may then take the load in. */
static const char *operand(Writer *writer, const char *name)
{
    if (name[0] != 'g')
        return name;
    const char *loaded = arena_printf(test_arena(), "%s.loaded", name);
    quad(writer, ":=", arena_printf(test_arena(), "[@%s]", name), "-", loaded);
    return loaded;
}

static void try_operator(Writer *writer, Opcode op, const char *x, const char *y)
{
    const OpInfo *info = &op_table[op];
    const char *after = arena_printf(test_arena(), "after%d", writer->label);
    if (op == OP_DIV || op == OP_MOD)
        quad(writer, "=", operand(writer, y), "0", after);
    x = operand(writer, x);
    const char *result =
        compute(writer, info->spelling, x, info->operands[1] ? operand(writer, y) : "-");
    show(writer, type_of_letter(info->result, writer->sample->type), result);
    text_printf(&writer->text, "%s: :=, 0, -, unused\n", after);
}

/* As a value, as the condition of selects of either class, and as a branch. */
static void try_relation(Writer *writer, Relation relation, const char *x, const char *y)
{
    const char *set = arena_printf(test_arena(), "set%s", relation_spelling(relation));
    const char *left = operand(writer, x), *right = operand(writer, y);
    show(writer, TYPE_BOOLEAN, compute(writer, set, left, right));
    const char *choices[][2] = {{left, right}, {right, left}, {"1", "2"}, {"1.5", "2.5"}};
    const Type types[] = {writer->sample->type, writer->sample->type, TYPE_INTEGER, TYPE_REAL};
    for (int i = 0; i < COUNT_OF(choices); i++) {
        const char *truth = compute(writer, set, left, right);
        quad(writer, "with", relation % 2 ? compute(writer, "not", truth, "-") : truth, "-", "-");
        show(writer, types[i], compute(writer, "select", choices[i][0], choices[i][1]));
    }
    left = operand(writer, x);
    right = operand(writer, y);
    quad(writer, relation_spelling(relation), left, right,
         arena_printf(test_arena(), "%d", writer->label + 6));
    show(writer, TYPE_INTEGER, "0");
    show(writer, TYPE_INTEGER, "1");
}

static void try_operands(Writer *writer, const char *x, const char *y)
{
    for (Opcode op = OP_ADD; op <= OP_CHR; op++)
        if (op_table[op].types & 1U << writer->sample->type)
            try_operator(writer, op, x, y);
    for (Relation relation = REL_EQ; relation < REL_COUNT; relation++)
        try_relation(writer, relation, x, y);
}

/* Tries x beside the constant; or, without one, x and y in registers and in memory. */
static void write_unit(Writer *writer, const char *name, const char *constant)
{
    const char *type = type_name(writer->sample->type);
    text_printf(&writer->text, "; procedure %s(x: %s, y: %s)\n", name, type, type);
    text_printf(&writer->text, "; var gx.loaded, gy.loaded: %s\n", type);
    quad(writer, "unit", name, "-", "-");
    if (constant) {
        try_operands(writer, "x", constant);
        try_operands(writer, constant, "x");
    } else {
        quad(writer, ":=", "x", "-", "[@gx]");
        quad(writer, ":=", "y", "-", "[@gy]");
        const char *pairs[][2] = {{"x", "y"}, {"x", "x"}, {"gx", "y"}, {"x", "gy"}};
        for (int i = 0; i < COUNT_OF(pairs); i++)
            try_operands(writer, pairs[i][0], pairs[i][1]);
    }
    quad(writer, "endu", name, "-", "-");
}

static void call_unit(Writer *writer, const char *name, const char *x, const char *y)
{
    quad(writer, "par", x, "V", "-");
    quad(writer, "par", y, "V", "-");
    quad(writer, "call", "-", "-", name);
}

static void write_program(const Sample *sample)
{
    Writer writer = {.sample = sample};
    const char *const *values = sample->values;
    int size = type_size(sample->type);
    text_printf(&writer.text, "; pclc-imm 1\n; global gx: %d bytes\n; global gy: %d bytes\n", size,
                size);
    write_unit(&writer, "both", NULL);
    for (int i = 0; values[i]; i++)
        write_unit(&writer, arena_printf(test_arena(), "with%d", i), values[i]);
    quad(&writer, "unit", "main", "-", "-");
    for (int i = 0; values[i]; i++) {
        for (int j = 0; values[j]; j++) {
            call_unit(&writer, "both", values[i], values[j]);
            call_unit(&writer, arena_printf(test_arena(), "with%d", j), values[i], values[i]);
        }
    }
    quad(&writer, "endu", "main", "-", "-");
    write_test_file("p.imm", text_string(&writer.text));
    text_free(&writer.text);
}

TEST_ROWS(machine_code_agrees_with_the_interpreter, COUNT_OF(samples))
{
    static const char *const ways[] = {"-O0", "-O2 --passes=rename"};
    write_program(&samples[row]);
    shell_output("pclc run --interpret p.imm > expected && test -s expected");
    for (int i = 0; i < COUNT_OF(ways); i++)
        shell_output("pclc run --verify %s p.imm > got && cmp got expected >&2", ways[i]);
}
