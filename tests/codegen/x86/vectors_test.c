/* Vector operators give in machine code what they give in the interpreter, and no vector
 * instruction runs where the processor may lack it. */
#include "ir/opcode.h"
#include "runtime/host.h"
#include "support/text.h"
#include "tests/unit/cli.h"
#include "tests/unit/quads.h"

enum {
    SAMPLE_COUNT = 9, /* of vectors, each starting one lane after the last */
    WORD_COUNT = SAMPLE_COUNT + LONG_VECTOR / 8 - 1
};

static const char *const integers[WORD_COUNT] = {
    "0",
    "-1",
    "4294967296",
    "-9223372036854775808",
    "9223372036854775807",
    "-1",
    "255",
    "9007199254740993",
    "-4294967297",
    "0",
    "128",
    "-36028797018963971",
    "7",
    "72623859790382856",
    "-128",
    "4294967295",
};
static const char *const reals[WORD_COUNT] = {"0.0", "-0.0", "+nan",   "1.5",    "-2.25", "+inf",
                                              "1.5", "-inf", "0.0",    "1e+300", "+nan",  "3.0",
                                              "0.1", "-0.0", "5e-324", "-7.0"};

typedef struct {
    Text text;
    Type type;
    int label;
} Writer;

static void quad(Writer *writer, const char *op, const char *x, const char *y, const char *z)
{
    text_printf(&writer->text, "%d: %s, %s, %s, %s\n", ++writer->label, op, x, y, z);
}

static const char *compute(Writer *writer, const char *op, const char *x, const char *y)
{
    const char *result = arena_printf(test_arena(), "$%d", writer->label);
    quad(writer, op, x, y, result);
    return result;
}

static const char *number(int value)
{
    return arena_printf(test_arena(), "%d", value);
}

static void show_scalar(Writer *writer, Type type, const char *value)
{
    quad(writer, "par", value, "V", "-");
    quad(writer, "call", "-", "-", type == TYPE_REAL ? "writeReal" : "writeInteger");
    quad(writer, "par", "' '", "V", "-");
    quad(writer, "call", "-", "-", "writeChar");
}

/* The spelling of a load or a store of the writer's vectors. */
static const char *access_of(const Writer *writer, const char *op)
{
    Type type = writer->type;
    const char *element = is_byte_vector(type) ? "char" : holds_reals(type) ? "real" : "integer";
    return arena_printf(test_arena(), "%s.%s.%d", op, element, type_size(type));
}

static void show(Writer *writer, Type type, const char *value)
{
    if (is_byte_vector(type)) {
        quad(writer, access_of(writer, ":="), value, "-", "[@shown]");
        for (int i = 0; i < type_size(writer->type) / 8; i++) {
            const char *word = compute(writer, "array", "@shown", number(i));
            show_scalar(
                writer, TYPE_INTEGER,
                compute(writer, ":=.char.8", arena_printf(test_arena(), "[%s]", word), "-"));
        }
    } else if (is_vector(type)) {
        for (int i = 0; i < type_size(writer->type) / 8; i++)
            show_scalar(writer, type_of_letter('e', type),
                        compute(writer, "lane", value, number(i)));
    } else {
        show_scalar(writer, type, value);
    }
}

/* Only a declaration tells which vector is to be made of a scalar. */
static const char *from_scalar(Writer *writer, const char *op, const char *x, Type type)
{
    const char *result = arena_printf(test_arena(), "$%d", writer->label);
    text_printf(&writer->text, "; var %s: %s\n", result, type_name(type));
    return compute(writer, op, x, "-");
}

static const char *splat(Writer *writer, const char *integer, const char *real)
{
    return from_scalar(writer, "splat", holds_reals(writer->type) ? real : integer, writer->type);
}

/* Loaded afresh, so that its use may take the load in. */
static const char *load(Writer *writer, const char *pointer)
{
    return compute(writer, access_of(writer, ":="), pointer, "-");
}

static void try_operators(Writer *writer)
{
    Type type = writer->type;
    for (Opcode op = OP_ADD; op < OP_LOAD; op++) {
        const OpInfo *info = &op_table[op];
        if (!(info->types & 1U << type) || op == OP_COMPARE || op == OP_MASK_BITS)
            continue;
        Type result = type_of_letter(info->result, type);
        if (strcmp(info->operands, "T") == 0) {
            show(writer, result, compute(writer, info->spelling, load(writer, "[p]"), "-"));
        } else if (strcmp(info->operands, "TT") == 0) {
            const char *x = load(writer, "[p]");
            show(writer, result, compute(writer, info->spelling, x, load(writer, "[q]")));
            const char *constant = splat(writer, "203", "3.5");
            show(writer, result, compute(writer, info->spelling, constant, load(writer, "[q]")));
        } else if (op != OP_LANE && strcmp(info->operands, "Ti") == 0) {
            show(writer, result, compute(writer, info->spelling, load(writer, "[p]"), "97"));
            show(writer, result, compute(writer, info->spelling, load(writer, "[p]"), "n"));
        }
    }
}

/* A mask of more comparisons than AVX-512 has mask registers. */
static void try_mask_logic(Writer *writer, const char *set, const char *x, const char *y)
{
    static const char *const ops[] = {"and", "or", "xor"};
    Type type = type_of_letter('m', writer->type);
    const char *mask = compute(writer, "xor", compute(writer, set, x, y),
                               from_scalar(writer, "splat", "-1", type));
    for (int i = 0; i < 9; i++) {
        const char *other =
            compute(writer, i % 2 ? set : "set<", y, i % 4 < 2 ? x : splat(writer, "100", "1.5"));
        mask = compute(writer, ops[i % COUNT_OF(ops)], other, mask);
    }
    show(writer, TYPE_INTEGER, compute(writer, "mask-bits", mask, "-"));
}

static void try_relation(Writer *writer, Relation relation)
{
    Type type = writer->type;
    const char *set = arena_printf(test_arena(), "set%s", relation_spelling(relation));
    const char *x = load(writer, "[p]"), *y = load(writer, "[q]");
    const char *zero = splat(writer, "0", "0.0");
    const char *mask = compute(writer, set, x, y);
    show(writer, type_of_letter('m', type), mask);
    const char *bits = compute(writer, "mask-bits", compute(writer, set, x, y), "-");
    show(writer, TYPE_INTEGER, bits);
    for (Opcode op = OP_LOWEST_BIT; op <= OP_COUNT_BITS; op++)
        show(writer, TYPE_INTEGER, compute(writer, op_table[op].spelling, bits, "-"));
    for (Relation other = REL_EQ; other <= REL_NE; other++) {
        const char *first = compute(writer, set, x, y);
        const char *second = compute(writer, other == REL_EQ ? "set=" : "set<>", x, zero);
        show(writer, type_of_letter('m', type), compute(writer, "and", first, second));
    }
    try_mask_logic(writer, set, x, y);
    const char *choices[][2] = {{x, y}, {y, x}, {x, zero}, {zero, y}};
    for (int i = 0; i < COUNT_OF(choices); i++) {
        quad(writer, "with", compute(writer, set, x, y), "-", "-");
        show(writer, type, compute(writer, "select", choices[i][0], choices[i][1]));
    }
    if (is_byte_vector(type))
        return;
    quad(writer, "with", mask, "-", "-");
    quad(writer, access_of(writer, "store-masked"), "@shown", x, "-");
    show(writer, type, load(writer, "[@shown]"));
    show(writer, type, compute(writer, access_of(writer, "load-masked"), "q", mask));
}

/* The upper halves of some of these factors are known to be zero. */
static void try_products(Writer *writer)
{
    const char *limits[][2] = {{"32", "4294967295"}, {"31", "8589934591"}};
    for (int i = 0; i < COUNT_OF(limits); i++) {
        const char *x = load(writer, "[p]"), *y = load(writer, "[q]");
        const char *shifted = compute(writer, "shr", x, limits[i][0]);
        const char *masked = compute(writer, "and", y, splat(writer, limits[i][1], NULL));
        show(writer, writer->type, compute(writer, "*", shifted, masked));
    }
}

static void try_lanes(Writer *writer)
{
    Type words = type_of_letter('m', writer->type);
    const char *packed = arena_printf(test_arena(), ":=.char.%d", lane_count(words));
    show(writer, words, from_scalar(writer, "widen", "n", words));
    show(writer, words,
         from_scalar(writer, "widen", compute(writer, packed, "[@bytes]", "-"), words));
    for (int i = 0; i < type_size(writer->type) / 8; i++) {
        const char *vector = load(writer, "[p]"),
                   *lane = compute(writer, "lane", load(writer, "[q]"), "1");
        quad(writer, "with", number(i), "-", "-");
        show(writer, writer->type, compute(writer, "set-lane", vector, lane));
    }
}

static void try_slides(Writer *writer)
{
    for (int lane = 1; lane < lane_count(writer->type);
         lane += is_byte_vector(writer->type) ? 5 : 1) {
        const char *x = load(writer, "[p]"), *y = load(writer, "[q]");
        quad(writer, "with", number(lane), "-", "-");
        show(writer, writer->type, compute(writer, "slide", x, y));
        show(writer, type_of_letter('e', writer->type), compute(writer, "lane", x, number(lane)));
    }
}

static void write_program(Type type)
{
    Writer writer = {.type = type};
    text_add(&writer.text, "; pclc-imm 1\n; global data: 128 bytes\n; global shown: 64 bytes\n; "
                           "global bytes: 8 bytes\n"
                           "; procedure try(p: pointer, q: pointer, n: integer)\n");
    quad(&writer, "unit", "try", "-", "-");
    try_operators(&writer);
    try_slides(&writer);
    if (is_integer_vector(type))
        try_products(&writer);
    for (Relation relation = REL_EQ; relation < REL_COUNT; relation++)
        try_relation(&writer, relation);
    show(&writer, type, splat(&writer, "n", compute(&writer, "real", "n", "-")));
    if (!is_byte_vector(type)) {
        try_lanes(&writer);
        const char *other = compute(&writer, "bit-cast", load(&writer, "[p]"), "-");
        show(&writer, type, compute(&writer, "bit-cast", compute(&writer, "neg", other, "-"), "-"));
    }
    quad(&writer, "endu", "try", "-", "-");
    quad(&writer, "unit", "main", "-", "-");
    quad(&writer, ":=.char.8", "-81985529216486896", "-", "[@bytes]");
    const char *places[WORD_COUNT];
    for (int i = 0; i < COUNT_OF(places); i++) {
        places[i] = compute(&writer, "array", "@data", number(i));
        quad(&writer,
             is_byte_vector(type) ? ":=.char.8" : ":=", (holds_reals(type) ? reals : integers)[i],
             "-", arena_printf(test_arena(), "[%s]", places[i]));
    }
    for (int i = 0; i < SAMPLE_COUNT * SAMPLE_COUNT; i++) {
        quad(&writer, "par", places[i / SAMPLE_COUNT], "V", "-");
        quad(&writer, "par", places[i % SAMPLE_COUNT], "V", "-");
        quad(&writer, "par", arena_printf(test_arena(), "%lld", i * 100000020000003LL), "V", "-");
        quad(&writer, "call", "-", "-", "try");
    }
    quad(&writer, "endu", "main", "-", "-");
    write_test_file("p.imm", text_string(&writer.text));
    text_free(&writer.text);
}

TEST_ROWS(machine_code_agrees_with_the_interpreter_on_vectors, TYPE_COUNT - TYPE_INTEGER4)
{
    skip_without_x86();
    static const char *const ways[] = {"-O0", "-O2 --passes=rename"};
    Type type = TYPE_INTEGER4 + row;
    write_program(type);
    /* `make avx512-test` collects the programs, to run them also where this processor cannot. */
    shell_output("[ -z \"$AVX512_CASES\" ] || cp p.imm \"$AVX512_CASES\"/operators%d.imm", row);
    shell_output("pclc run --interpret p.imm > expected && test -s expected");
    for (int i = 0; i < COUNT_OF(ways); i++) {
        shell_output("pclc -march=x86-64-v%d --verify %s p.imm -o p",
                     type_size(type) == LONG_VECTOR ? 4 : 3, ways[i]);
        if (pcl_supported_vector_size() >= type_size(type))
            shell_output("./p > got && cmp got expected >&2");
    }
    skip_unless(pcl_supported_vector_size() >= type_size(type),
                type_size(type) == LONG_VECTOR ? "AVX-512" : "AVX2");
}

/* `sum` is read before it is set, and the reals before and after the vector loop are for all. */
static const char guarded[] =
    "; pclc-imm 1\n; global a: 32 bytes\n; var sum: real4\n; var i: integer\n"
    "1: unit, main, -, -\n"
    "2: par, x, RET, -\n3: call, -, -, readReal\n4: +, x, x, x\n"
    "5: supports, 32, -, has\n6: =, has, false, join\n"
    "loop: :=.real.32, [@a], -, v\n7: +, sum, v, sum\n"
    "8: *, x, x, x\n9: +, i, 1, i\n10: <, i, 2, loop\n"
    "11: lane, sum, 0, y\n12: +, x, y, x\n"
    "join: -, x, 1.0, x\n13: par, x, V, -\n14: call, -, -, writeReal\n"
    "15: endu, main, -, -\n";

TEST(with_march_no_test_of_the_processor_is_left)
{
    write_test_file("p.imm", "; pclc-imm 1\n; global a: 32 bytes\n1: unit, main, -, -\n"
                             "2: supports, 32, -, has\n3: =, has, false, 6\n"
                             "4: splat, 1.5, -, v\n5: :=.real.32, v, -, [@a]\n"
                             "6: endu, main, -, -\n");
    const char *code =
        shell_output("pclc --target=x86_64 -f --verify -march=x86-64-v3 --passes=rename p.imm");
    assert_contains(code, "ymm");
    assert_lacks(code, "pcl_vector_size");
    assert_lacks(code, "\tcmp\t");
    assert_lacks(
        shell_output("pclc --target=x86_64 -f --verify -march=x86-64 --passes=rename p.imm"),
        "ymm");
}

TEST(vex_forms_stay_behind_the_guard_and_end_in_one_vzeroupper)
{
    skip_without_x86();
    write_test_file("p.imm", guarded);
    const char *code = shell_output("pclc --target=x86_64 -f --verify -fregalloc p.imm");
    const char *guard = strstr(code, "pcl_vector_size"), *end = strstr(code, "vzeroupper");
    ck_assert(guard && end);
    ck_assert(strstr(code, "\tv") > guard);
    ck_assert_int_eq(occurrences(code, "vzeroupper"), 1);
    assert_contains(code, "\taddsd\t");
    assert_contains(code, "\tvmulsd\t");
    assert_contains(code, "\tvaddsd\t");
    assert_contains(end, "\tsubsd\t");
    ck_assert_str_eq(shell_output("echo 1 | PCL_CPU=x86-64 pclc run p.imm"), "1.0");
}
