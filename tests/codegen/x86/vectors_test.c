/* Vector operators give in machine code what they give in the interpreter, and no vector
 * instruction runs where the processor may lack it. */
#include "ir/opcode.h"
#include "support/text.h"
#include "tests/unit/cli.h"
#include "tests/unit/quads.h"

#include <stdio.h>

enum {
    SAMPLE_COUNT = 9, /* of vectors, each starting one lane after the last */
    LANES = VECTOR_BYTES / 8
};

static const char *const integers[SAMPLE_COUNT + LANES] = {"0",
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
                                                           "7"};
static const char *const reals[SAMPLE_COUNT + LANES] = {"0.0",  "-0.0", "+nan", "1.5", "-2.25",
                                                        "+inf", "1.5",  "-inf", "0.0", "1e+300",
                                                        "+nan", "3.0",  "0.1"};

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

static void show(Writer *writer, Type type, const char *value)
{
    if (type == TYPE_BYTES) {
        quad(writer, ":=.char.32", value, "-", "[@shown]");
        for (int i = 0; i < LANES; i++) {
            const char *word = compute(writer, "array", "@shown", number(i));
            show_scalar(
                writer, TYPE_INTEGER,
                compute(writer, ":=.char.8", arena_printf(test_arena(), "[%s]", word), "-"));
        }
    } else if (is_vector(type)) {
        for (int i = 0; i < LANES; i++)
            show_scalar(writer, type_of_letter('e', type),
                        compute(writer, "lane", value, number(i)));
    } else {
        show_scalar(writer, type, value);
    }
}

/* Only a declaration tells a vector of bytes from one of integers. */
static const char *splat(Writer *writer, const char *integer, const char *real)
{
    const char *result =
        writer->type == TYPE_BYTES ? "bytes" : arena_printf(test_arena(), "$%d", writer->label);
    quad(writer, "splat", writer->type == TYPE_REALS ? real : integer, "-", result);
    return result;
}

static const char *access_of(Type type)
{
    return type == TYPE_BYTES ? "char" : type == TYPE_REALS ? "real" : "integer";
}

/* Loaded afresh, so that its use may take the load in. */
static const char *load(Writer *writer, const char *pointer)
{
    const char *op = arena_printf(test_arena(), ":=.%s.32", access_of(writer->type));
    return compute(writer, op, pointer, "-");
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
    const char *choices[][2] = {{x, y}, {y, x}, {x, zero}, {zero, y}};
    for (int i = 0; i < COUNT_OF(choices); i++) {
        quad(writer, "with", compute(writer, set, x, y), "-", "-");
        show(writer, type, compute(writer, "select", choices[i][0], choices[i][1]));
    }
    if (type == TYPE_BYTES)
        return;
    quad(writer, "with", mask, "-", "-");
    quad(writer, arena_printf(test_arena(), "store-masked.%s.32", access_of(type)), "@shown", x,
         "-");
    show(writer, type, load(writer, "[@shown]"));
    show(writer, type,
         compute(writer, arena_printf(test_arena(), "load-masked.%s.32", access_of(type)), "q",
                 mask));
}

/* The upper halves of some of these factors are known to be zero. */
static void try_products(Writer *writer)
{
    const char *limits[][2] = {{"32", "4294967295"}, {"31", "8589934591"}};
    for (int i = 0; i < COUNT_OF(limits); i++) {
        const char *x = load(writer, "[p]"), *y = load(writer, "[q]");
        const char *shifted = compute(writer, "shr", x, limits[i][0]);
        const char *masked = compute(writer, "and", y, splat(writer, limits[i][1], NULL));
        show(writer, TYPE_INTEGERS, compute(writer, "*", shifted, masked));
    }
}

static void try_lanes(Writer *writer)
{
    show(writer, TYPE_INTEGERS, compute(writer, "widen", "n", "-"));
    for (int i = 0; i < LANES; i++) {
        const char *vector = load(writer, "[p]"),
                   *lane = compute(writer, "lane", load(writer, "[q]"), "1");
        quad(writer, "with", number(i), "-", "-");
        show(writer, writer->type, compute(writer, "set-lane", vector, lane));
    }
}

static void try_slides(Writer *writer)
{
    for (int lane = 1; lane < lane_count(writer->type);
         lane += writer->type == TYPE_BYTES ? 5 : 1) {
        const char *x = load(writer, "[p]"), *y = load(writer, "[q]");
        quad(writer, "with", number(lane), "-", "-");
        show(writer, writer->type, compute(writer, "slide", x, y));
        show(writer, type_of_letter('e', writer->type), compute(writer, "lane", x, number(lane)));
    }
}

static void write_program(Type type)
{
    Writer writer = {.type = type};
    text_add(&writer.text,
             "; pclc-imm 1\n; global data: 104 bytes\n; global shown: 32 bytes\n"
             "; procedure try(p: pointer, q: pointer, n: integer)\n; var bytes: byte32\n");
    quad(&writer, "unit", "try", "-", "-");
    try_operators(&writer);
    try_slides(&writer);
    if (type == TYPE_INTEGERS)
        try_products(&writer);
    for (Relation relation = REL_EQ; relation < REL_COUNT; relation++)
        try_relation(&writer, relation);
    show(&writer, type, splat(&writer, "n", compute(&writer, "real", "n", "-")));
    if (type != TYPE_BYTES)
        try_lanes(&writer);
    quad(&writer, "endu", "try", "-", "-");
    quad(&writer, "unit", "main", "-", "-");
    const char *places[SAMPLE_COUNT + LANES];
    for (int i = 0; i < COUNT_OF(places); i++) {
        places[i] = compute(&writer, "array", "@data", number(i));
        quad(&writer,
             type == TYPE_BYTES ? ":=.char.8" : ":=", (type == TYPE_REALS ? reals : integers)[i],
             "-", arena_printf(test_arena(), "[%s]", places[i]));
    }
    for (int i = 0; i < SAMPLE_COUNT * SAMPLE_COUNT; i++) {
        quad(&writer, "par", places[i / SAMPLE_COUNT], "V", "-");
        quad(&writer, "par", places[i % SAMPLE_COUNT], "V", "-");
        quad(&writer, "par", number(i * 20000003), "V", "-");
        quad(&writer, "call", "-", "-", "try");
    }
    quad(&writer, "endu", "main", "-", "-");
    write_test_file("p.imm", text_string(&writer.text));
    text_free(&writer.text);
}

TEST_ROWS(machine_code_agrees_with_the_interpreter_on_vectors, TYPE_BYTES - TYPE_INTEGERS + 1)
{
    static const char *const ways[] = {"-O0", "-O2 --passes=rename"};
    if (!__builtin_cpu_supports("avx2")) {
        puts("skipped a test of vectors: this processor has no AVX2");
        return;
    }
    write_program(TYPE_INTEGERS + row);
    shell_output("pclc run -march=x86-64-v3 --interpret p.imm > expected && test -s expected");
    for (int i = 0; i < COUNT_OF(ways); i++)
        shell_output("pclc run -march=x86-64-v3 --verify %s p.imm > got && cmp got expected >&2",
                     ways[i]);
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
    const char *code = shell_output("pclc -f --verify -march=x86-64-v3 --passes=rename p.imm");
    assert_contains(code, "ymm");
    assert_lacks(code, "pcl_has_vectors");
    assert_lacks(code, "\tcmp\t");
    assert_lacks(shell_output("pclc -f --verify -march=x86-64 --passes=rename p.imm"), "ymm");
}

TEST(vex_forms_stay_behind_the_guard_and_end_in_one_vzeroupper)
{
    write_test_file("p.imm", guarded);
    const char *code = shell_output("pclc -f --verify -fregalloc p.imm");
    const char *guard = strstr(code, "pcl_has_vectors"), *end = strstr(code, "vzeroupper");
    ck_assert(guard && end);
    ck_assert(strstr(code, "\tv") > guard);
    ck_assert_int_eq(occurrences(code, "vzeroupper"), 1);
    assert_contains(code, "\taddsd\t");
    assert_contains(code, "\tvmulsd\t");
    assert_contains(code, "\tvaddsd\t");
    assert_contains(end, "\tsubsd\t");
    ck_assert_str_eq(shell_output("echo 1 | PCL_CPU=x86-64 pclc run p.imm"), "1.0");
}
