/* The operators that only compute.
 *
 * Most are one instruction or one call, and a row of a table. The rest are those whose twin in LLVM
 * is undefined where PCL's is not. No instruction carries `nsw` or a fast-math flag: integers wrap
 * around, and each real operation rounds once. */
#include "codegen/llvm/writer.h"

typedef struct {
    const char *on_integers, *on_reals;
} Spellings;

static const Spellings instructions[OP_COUNT] = {
    [OP_ADD] = {"add", "fadd"},        [OP_SUB] = {"sub", "fsub"},
    [OP_MUL] = {"mul", "fmul"},        [OP_DIVIDE] = {NULL, "fdiv"},
    [OP_DIV] = {"sdiv", NULL},         [OP_MOD] = {"srem", NULL},
    [OP_AND] = {"and", NULL},          [OP_OR] = {"or", NULL},
    [OP_XOR] = {"xor", NULL},          [OP_SHIFT_LEFT] = {"shl", NULL},
    [OP_SHIFT_RIGHT] = {"ashr", NULL}, [OP_SHIFT_RIGHT_UNSIGNED] = {"lshr", NULL},
};

static const char *const conversions[OP_COUNT] = {
    [OP_COPY] = "bitcast", [OP_TO_REAL] = "sitofp", [OP_ORD] = "zext", [OP_CHR] = "trunc"};

static const char *const real_functions[OP_COUNT] = {
    [OP_ABS] = "llvm.fabs.f64",
    [OP_SQRT] = "llvm.sqrt.f64",
    [OP_ROUND] = "llvm.round.f64",
    [OP_SIN] = "sin",
    [OP_COS] = "cos",
    [OP_TAN] = "tan",
    [OP_ARCTAN] = "atan",
    [OP_EXP] = "exp",
    [OP_LN] = "log",
};

/* PCL cannot see `errno`, so libm's functions are pure. `nobuiltin` keeps LLVM from putting others
 * in their place, such as `sincos`, whose last bit may differ. */
static const char *real_call(Writer *writer, Opcode op, const char *x)
{
    const char *name = real_functions[op];
    declare(writer,
            "declare double @%s(double) nobuiltin nounwind readnone speculatable willreturn", name);
    return spell(writer, "call double @%s(double %s)", name, x);
}

/* LLVM 14 takes `if x < 0.0 then -0.0 else x` for a maximum, and loses the sign of a zero. So a
 * program that holds a -0.0 compares with the reals next to zero instead: x < 0 is x <= -tiny. */
static const char *comparison_with_zero(Writer *writer, Relation relation, const Value *x)
{
    static const char *const forms[REL_COUNT][2] = {[REL_LT] = {"ole", "0x8000000000000001"},
                                                    [REL_LE] = {"olt", "0x0000000000000001"},
                                                    [REL_GT] = {"oge", "0x0000000000000001"},
                                                    [REL_GE] = {"ogt", "0x8000000000000001"}};
    return spell(writer, "fcmp %s %s, %s", forms[relation][0], typed(writer, x),
                 forms[relation][1]);
}

const char *comparison(Writer *writer, const Quad *quad)
{
    static const char *const ordered[REL_COUNT] = {"oeq", "une", "olt", "ole", "ogt", "oge"};
    static const char *const with_sign[REL_COUNT] = {"eq", "ne", "slt", "sle", "sgt", "sge"};
    static const char *const unsigned_[REL_COUNT] = {"eq", "ne", "ult", "ule", "ugt", "uge"};
    if (writer->has_minus_zero && quad->relation != REL_EQ && quad->relation != REL_NE) {
        if (is_real_zero(original_of(writer, arg(quad, 1))))
            return comparison_with_zero(writer, quad->relation, arg(quad, 0));
        if (is_real_zero(original_of(writer, arg(quad, 0))))
            return comparison_with_zero(writer, relation_swapped(quad->relation), arg(quad, 1));
    }
    const char *x = typed(writer, arg(quad, 0)), *y = operand(writer, arg(quad, 1));
    if (holds_reals(quad->type))
        return spell(writer, "fcmp %s %s, %s", ordered[quad->relation], x, y);
    const char *const *predicates =
        type_size(quad->type) == 1 || is_byte_vector(quad->type) ? unsigned_ : with_sign;
    return spell(writer, "icmp %s %s, %s", predicates[quad->relation], x, y);
}

const char *fits_integer(Writer *writer, const char *real)
{
    const char *above = intermediate(writer, "fcmp oge double %s, -9223372036854775808.0", real);
    const char *below = intermediate(writer, "fcmp olt double %s, 9223372036854775808.0", real);
    return intermediate(writer, "and i1 %s, %s", above, below);
}

/* A real that fits still does after rounding, so the test is the same as its check's. */
static void print_to_integer(Writer *writer, const Quad *quad, const char *x)
{
    const char *fits = fits_integer(writer, x);
    if (quad->op == OP_ROUND)
        x = intermediate(writer, "%s", real_call(writer, OP_ROUND, x));
    const char *integer = intermediate(writer, "fptosi double %s to i64", x);
    define(writer, quad, "select i1 %s, i64 %s, i64 -9223372036854775808", fits, integer);
}

/* In LLVM the least integer over -1 is undefined, so that divisor becomes 1. */
static void print_division(Writer *writer, const Quad *quad, const char *x, const char *y)
{
    if (!is_constant(arg(quad, 1)) || is_integer(arg(quad, 1), -1)) {
        const char *flips = intermediate(writer, "icmp eq i64 %s, -1", y);
        y = intermediate(writer, "select i1 %s, i64 1, i64 %s", flips, y);
        if (quad->op == OP_DIV) {
            const char *negated = intermediate(writer, "sub i64 0, %s", x);
            x = intermediate(writer, "select i1 %s, i64 %s, i64 %s", flips, negated, x);
        }
    }
    define(writer, quad, "%s i64 %s, %s", instructions[quad->op].on_integers, x, y);
}

static void print_high_product(Writer *writer, const Quad *quad, const char *x, const char *y)
{
    const char *widen = quad->op == OP_MUL_HIGH ? "sext" : "zext";
    x = intermediate(writer, "%s i64 %s to i128", widen, x);
    y = intermediate(writer, "%s i64 %s to i128", widen, y);
    const char *product = intermediate(writer, "mul i128 %s, %s", x, y);
    define(writer, quad, "trunc i128 %s to i64", intermediate(writer, "lshr i128 %s, 64", product));
}

static void print_distance(Writer *writer, const Quad *quad, const char *x, const char *y)
{
    x = intermediate(writer, "ptrtoint i8* %s to i64", x);
    y = intermediate(writer, "ptrtoint i8* %s to i64", y);
    define(writer, quad, "sub i64 %s, %s", x, y);
}

static void print_binary(Writer *writer, const Quad *quad, const char *x, const char *y)
{
    const Value *second = arg(quad, 1);
    switch (quad->op) {
    case OP_DIV:
    case OP_MOD:
        print_division(writer, quad, x, y);
        return;
    case OP_MUL_HIGH:
    case OP_MUL_HIGH_UNSIGNED:
        print_high_product(writer, quad, x, y);
        return;
    case OP_DISTANCE:
        print_distance(writer, quad, x, y);
        return;
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT:
    case OP_SHIFT_RIGHT_UNSIGNED:
        y = is_constant(second) ? spell(writer, "%d", (int)(second->constant.integer & 63))
                                : intermediate(writer, "and i64 %s, 63", y);
        if (is_vector(quad->type))
            y = intermediate(writer, "%s", splat(writer, quad->type, y));
        break;
    default:
        break;
    }
    Spellings spellings = instructions[quad->op];
    define(writer, quad, "%s %s %s, %s",
           holds_reals(quad->type) ? spellings.on_reals : spellings.on_integers,
           llvm_type(quad->type), x, y);
}

static void print_unary(Writer *writer, const Quad *quad, const char *x)
{
    const char *type = llvm_type(quad->type), *result_type = llvm_type(quad->result->type);
    const Variable *result = &writer->variables[quad->result->id];
    if (quad->op == OP_COPY && result->in_memory) {
        instruction(writer, "store %s %s, %s* %s", type, x, type, result->name);
    } else if (conversions[quad->op]) {
        define(writer, quad, "%s %s %s to %s", conversions[quad->op], type, x, result_type);
    } else if (quad->op == OP_TRUNC || quad->op == OP_ROUND) {
        print_to_integer(writer, quad, x);
    } else if (quad->op == OP_SUPPORTS) {
        define(writer, quad, "icmp sle i64 %s, %d", x, writer->vector_size);
    } else if (quad->op == OP_NOT) {
        define(writer, quad, "xor %s %s, true", type, x);
    } else if (quad->op == OP_NEG) {
        define(writer, quad, quad->type == TYPE_REAL ? "fneg %s %s" : "sub %s 0, %s", type, x);
    } else if (quad->op == OP_ABS && quad->type == TYPE_INTEGER) {
        declare(writer, "declare i64 @llvm.abs.i64(i64, i1)");
        define(writer, quad, "call i64 @llvm.abs.i64(i64 %s, i1 false)", x);
    } else {
        define(writer, quad, "%s", real_call(writer, quad->op, x));
    }
}

static void print_select(Writer *writer, const Quad *quad)
{
    const char *x = typed(writer, arg(quad, 0)), *y = typed(writer, arg(quad, 1));
    define(writer, quad, "select %s, %s, %s", typed(writer, arg(quad, 2)), x, y);
}

void print_expression(Writer *writer, const Quad *quad)
{
    if (quad->op == OP_COMPARE) {
        define(writer, quad, "%s", comparison(writer, quad));
    } else if (quad->op == OP_SELECT) {
        print_select(writer, quad);
    } else if (quad->op == OP_ARRAY || quad->op == OP_FIELD) {
        print_address(writer, quad);
    } else if (quad->arg_count == 1) {
        print_unary(writer, quad, operand(writer, arg(quad, 0)));
    } else {
        const char *x = operand(writer, arg(quad, 0));
        print_binary(writer, quad, x, operand(writer, arg(quad, 1)));
    }
}
