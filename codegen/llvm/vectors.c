/* The operators that need vectors. A mask is a vector of integers or bytes, as in the quadruples;
 * LLVM sees through the conversions to and from its own vectors of `i1`. */
#include "codegen/llvm/writer.h"

static const char *lane_type(Type vector)
{
    return is_byte_vector(vector) ? "i8" : llvm_type(type_of_letter('e', vector));
}

/* The mask as `<4 x i1> %1`. */
static const char *truths(Writer *writer, const Value *mask)
{
    const char *bits = intermediate(writer, "icmp slt %s, zeroinitializer", typed(writer, mask));
    return spell(writer, "<%d x i1> %s", lane_count(mask->type), bits);
}

/* The instruction that takes lanes first, first + step, ... of the two typed vectors in a row. */
static const char *shuffle(Writer *writer, Type vector, const char *x, const char *y, int first,
                           int step)
{
    const char *lanes = spell(writer, "i32 %d", first);
    for (int i = 1; i < lane_count(vector); i++)
        lanes = spell(writer, "%s, i32 %d", lanes, first + i * step);
    return spell(writer, "shufflevector %s, %s, <%d x i32> <%s>", x, y, lane_count(vector), lanes);
}

const char *splat(Writer *writer, Type vector, const char *scalar)
{
    const char *type = llvm_type(vector);
    if (is_byte_vector(vector))
        scalar = intermediate(writer, "trunc i64 %s to i8", scalar);
    const char *first = intermediate(writer, "insertelement %s undef, %s %s, i32 0", type,
                                     lane_type(vector), scalar);
    const char *both = spell(writer, "%s %s", type, first);
    return shuffle(writer, vector, both, both, 0, 0);
}

/* ---- Memory ---- */

static void print_access(Writer *writer, const Quad *quad)
{
    const char *type = llvm_type(vector_of(quad->type, quad->size));
    const char *address = pointer_to(writer, type, arg(quad, 0));
    const char *details = access_details(writer, quad);
    if (quad->op == OP_LOAD)
        define(writer, quad, "load %s, %s, %s", type, address, details);
    else
        instruction(writer, "store %s, %s, %s", typed(writer, arg(quad, 1)), address, details);
}

static void print_masked_access(Writer *writer, const Quad *quad)
{
    Type vector = vector_of(quad->type, quad->size);
    const char *type = llvm_type(vector), *address = pointer_to(writer, type, arg(quad, 0));
    const char *mask = truths(writer, arg(quad, quad->arg_count - 1));
    int count = lane_count(vector);
    const char *suffix = spell(writer, "v%d%s", count, holds_reals(vector) ? "f64" : "i64");
    suffix = spell(writer, "%s.p0%s", suffix, suffix);
    if (quad->op == OP_LOAD_MASKED) {
        declare(writer, "declare %s @llvm.masked.load.%s(%s*, i32, <%d x i1>, %s)", type, suffix,
                type, count, type);
        define(writer, quad, "call %s @llvm.masked.load.%s(%s, i32 8, %s, %s zeroinitializer)",
               type, suffix, address, mask, type);
        return;
    }
    declare(writer, "declare void @llvm.masked.store.%s(%s, %s*, i32, <%d x i1>)", suffix, type,
            type, count);
    instruction(writer, "call void @llvm.masked.store.%s(%s, %s, i32 8, %s)", suffix,
                typed(writer, arg(quad, 1)), address, mask);
}

/* ---- Lane by lane ---- */

static void print_compare(Writer *writer, const Quad *quad)
{
    define(writer, quad, "sext <%d x i1> %s to %s", lane_count(quad->type),
           intermediate(writer, "%s", comparison(writer, quad)), llvm_type(quad->result->type));
}

static void print_select(Writer *writer, const Quad *quad)
{
    const char *x = typed(writer, arg(quad, 0)), *y = typed(writer, arg(quad, 1));
    define(writer, quad, "select %s, %s, %s", truths(writer, arg(quad, 2)), x, y);
}

static void print_negation(Writer *writer, const Quad *quad)
{
    define(writer, quad, holds_reals(quad->type) ? "fneg %s %s" : "sub %s zeroinitializer, %s",
           llvm_type(quad->type), operand(writer, arg(quad, 0)));
}

static void print_intrinsic(Writer *writer, const Quad *quad)
{
    const char *type = llvm_type(quad->type), *x = typed(writer, arg(quad, 0));
    int count = lane_count(quad->type);
    if (is_integer_vector(quad->type)) {
        declare(writer, "declare %s @llvm.abs.v%di64(%s, i1)", type, count, type);
        define(writer, quad, "call %s @llvm.abs.v%di64(%s, i1 false)", type, count, x);
        return;
    }
    const char *name = quad->op == OP_ABS ? "fabs" : "sqrt";
    declare(writer, "declare %s @llvm.%s.v%df64(%s)", type, name, count, type);
    define(writer, quad, "call %s @llvm.%s.v%df64(%s)", type, name, count, x);
}

static void print_bit_cast(Writer *writer, const Quad *quad)
{
    define(writer, quad, "bitcast %s to %s", typed(writer, arg(quad, 0)),
           llvm_type(quad->result->type));
}

/* ---- Across lanes ---- */

static void print_splat(Writer *writer, const Quad *quad)
{
    define(writer, quad, "%s", splat(writer, quad->type, operand(writer, arg(quad, 0))));
}

static void print_lane(Writer *writer, const Quad *quad)
{
    const char *x = typed(writer, arg(quad, 0));
    const char *lane = spell(writer, "extractelement %s, %s", x, typed(writer, arg(quad, 1)));
    if (is_byte_vector(quad->type))
        define(writer, quad, "zext i8 %s to i64", intermediate(writer, "%s", lane));
    else
        define(writer, quad, "%s", lane);
}

static void print_set_lane(Writer *writer, const Quad *quad)
{
    const char *x = typed(writer, arg(quad, 0)), *y = typed(writer, arg(quad, 1));
    define(writer, quad, "insertelement %s, %s, %s", x, y, typed(writer, arg(quad, 2)));
}

static void print_slide(Writer *writer, const Quad *quad)
{
    const char *x = typed(writer, arg(quad, 0)), *y = typed(writer, arg(quad, 1));
    define(writer, quad, "%s",
           shuffle(writer, quad->type, x, y, (int)arg(quad, 2)->constant.integer, 1));
}

static void print_reverse(Writer *writer, const Quad *quad)
{
    const char *x = typed(writer, arg(quad, 0));
    define(writer, quad, "%s", shuffle(writer, quad->type, x, x, lane_count(quad->type) - 1, -1));
}

/* The instruction that makes an integer of one width from one of another, or of the same. */
static const char *resizing(int from, int to)
{
    return from < to ? "zext" : from > to ? "trunc" : "bitcast";
}

static void print_widen(Writer *writer, const Quad *quad)
{
    int count = lane_count(quad->type);
    const char *x = intermediate(writer, "%s %s to i%d", resizing(64, 8 * count),
                                 typed(writer, arg(quad, 0)), 8 * count);
    x = intermediate(writer, "bitcast i%d %s to <%d x i8>", 8 * count, x, count);
    define(writer, quad, "zext <%d x i8> %s to %s", count, x, llvm_type(quad->type));
}

static void print_narrow(Writer *writer, const Quad *quad)
{
    int count = lane_count(quad->type);
    const char *x =
        intermediate(writer, "trunc %s to <%d x i8>", typed(writer, arg(quad, 0)), count);
    x = intermediate(writer, "bitcast <%d x i8> %s to i%d", count, x, 8 * count);
    define(writer, quad, "%s i%d %s to i64", resizing(8 * count, 64), 8 * count, x);
}

static void print_mask_bits(Writer *writer, const Quad *quad)
{
    int count = lane_count(quad->type);
    define(writer, quad, "%s i%d %s to i64", resizing(count, 64), count,
           intermediate(writer, "bitcast %s to i%d", truths(writer, arg(quad, 0)), count));
}

static void print_bit_count(Writer *writer, const Quad *quad)
{
    const char *x = typed(writer, arg(quad, 0));
    if (quad->op == OP_COUNT_BITS) {
        declare(writer, "declare i64 @llvm.ctpop.i64(i64)");
        define(writer, quad, "call i64 @llvm.ctpop.i64(%s)", x);
        return;
    }
    const char *name = quad->op == OP_LOWEST_BIT ? "cttz" : "ctlz";
    declare(writer, "declare i64 @llvm.%s.i64(i64, i1)", name);
    const char *zeros = spell(writer, "call i64 @llvm.%s.i64(%s, i1 false)", name, x);
    if (quad->op == OP_LOWEST_BIT)
        define(writer, quad, "%s", zeros);
    else
        define(writer, quad, "sub i64 63, %s", intermediate(writer, "%s", zeros));
}

void print_vector_quad(Writer *writer, const Quad *quad)
{
    static void (*const printers[OP_COUNT])(Writer *, const Quad *) = {
        [OP_LOAD] = print_access,
        [OP_STORE] = print_access,
        [OP_LOAD_MASKED] = print_masked_access,
        [OP_STORE_MASKED] = print_masked_access,
        [OP_COMPARE] = print_compare,
        [OP_SELECT] = print_select,
        [OP_NEG] = print_negation,
        [OP_ABS] = print_intrinsic,
        [OP_SQRT] = print_intrinsic,
        [OP_BIT_CAST] = print_bit_cast,
        [OP_SPLAT] = print_splat,
        [OP_LANE] = print_lane,
        [OP_SET_LANE] = print_set_lane,
        [OP_SLIDE] = print_slide,
        [OP_REVERSE] = print_reverse,
        [OP_WIDEN] = print_widen,
        [OP_NARROW] = print_narrow,
        [OP_MASK_BITS] = print_mask_bits,
        [OP_LOWEST_BIT] = print_bit_count,
        [OP_HIGHEST_BIT] = print_bit_count,
        [OP_COUNT_BITS] = print_bit_count,
    };
    (printers[quad->op] ? printers[quad->op] : print_expression)(writer, quad);
}
