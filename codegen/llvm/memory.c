/* Addresses, loads and stores, and the heap.
 *
 * PCL has no casts, so each access tells LLVM its type (!tbaa), and accesses of different types are
 * known not to overlap. */
#include "codegen/llvm/writer.h"

#include <inttypes.h>

/* Our own passes may make an address that strays outside its object, which `inbounds` would turn
 * into poison. It is true of a step from where an object or element starts to an access. */
static const char *bounds_promise(const Writer *writer, const Quad *quad)
{
    const Value *base = original_of(writer, arg(quad, 0));
    bool is_inside = base->kind == VALUE_ADDRESS;
    if (is_variable(base) && quad->block->function->in_ssa)
        is_inside = !base->def || defined_by(base, OP_NEW) || defined_by(base, OP_LOAD);
    return is_inside && accessed_type(quad) ? " inbounds" : "";
}

/* The LLVM type of `base` if it is a global array of such elements, else NULL. */
static const char *array_type(Writer *writer, const Value *base, const char *element)
{
    const char *type = base->kind == VALUE_ADDRESS ? writer->object_types[base->object->id] : NULL;
    return type && strstr(type, spell(writer, " x %s]", element)) ? type : NULL;
}

void print_address(Writer *writer, const Quad *quad)
{
    const char *promise = bounds_promise(writer, quad);
    if (quad->op == OP_FIELD) {
        define(writer, quad, "getelementptr%s i8, %s, i64 %" PRId64 " ; %s", promise,
               typed(writer, arg(quad, 0)), quad->field->offset, quad->field->name);
        return;
    }
    Type pointee = writer->variables[quad->result->id].pointee;
    bool is_scalar = pointee || quad->size == 1;
    const char *element =
        is_scalar ? llvm_cell_type(pointee) : spell(writer, "[%" PRId64 " x i8]", quad->size);
    const char *array = is_scalar ? array_type(writer, arg(quad, 0), element) : NULL;
    if (array) {
        define(writer, quad, "getelementptr%s %s, %s, i64 0, %s", promise, array,
               pointer_to(writer, array, arg(quad, 0)), typed(writer, arg(quad, 1)));
        return;
    }
    const char *base = pointer_to(writer, element, arg(quad, 0));
    define(writer, quad, "getelementptr%s %s, %s, %s%s", promise, element, base,
           typed(writer, arg(quad, 1)), is_scalar ? "" : ", i64 0");
}

static const char *type_tag(Writer *writer, Type type)
{
    return type == TYPE_NONE ? "" : spell(writer, ", !tbaa !%d", access_tag(type));
}

static bool is_wide(const Quad *access)
{
    return access->size > type_size(access->type);
}

/* What the access reads or writes, which may be narrower or wider than its value. */
static const char *cell_of(Writer *writer, const Quad *access)
{
    return is_wide(access) ? spell(writer, "i%d", 8 * (int)access->size)
                           : llvm_cell_type(access->type);
}

const char *access_details(Writer *writer, const Quad *access)
{
    return spell(writer, "align %d%s", type_size(access->type), type_tag(writer, access->type));
}

static void print_load(Writer *writer, const Quad *quad)
{
    const char *cell = cell_of(writer, quad), *type = llvm_type(quad->result->type);
    const char *load = spell(writer, "load %s, %s, %s", cell,
                             pointer_to(writer, cell, arg(quad, 0)), access_details(writer, quad));
    if (quad->type == TYPE_LENGTH)
        define(writer, quad, "%s, !range !%d", load, NODE_LENGTH_RANGE);
    else if (strcmp(cell, type) == 0)
        define(writer, quad, "%s", load);
    else if (is_wide(quad))
        define(writer, quad, "zext %s %s to %s", cell, intermediate(writer, "%s", load), type);
    else
        define(writer, quad, "icmp ne i8 %s, 0",
               intermediate(writer, "%s, !range !%d", load, NODE_BOOLEAN_RANGE));
}

static void print_store(Writer *writer, const Quad *quad)
{
    const char *cell = cell_of(writer, quad), *type = llvm_type(arg(quad, 1)->type);
    const char *value = operand(writer, arg(quad, 1));
    if (strcmp(cell, type) != 0)
        value = intermediate(writer, "%s %s %s to %s", is_wide(quad) ? "trunc" : "zext", type,
                             value, cell);
    instruction(writer, "store %s %s, %s, %s", cell, value, pointer_to(writer, cell, arg(quad, 0)),
                access_details(writer, quad));
}

static void print_clear(Writer *writer, const Quad *quad)
{
    declare(writer, "declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)");
    instruction(writer, "call void @llvm.memset.p0i8.i64(%s, i8 0, i64 %" PRId64 ", i1 false)%s",
                typed(writer, arg(quad, 0)), quad->size, type_tag(writer, quad->type));
}

/* LLVM's memcpy, like our move, allows the two places to be the same. */
static void print_move(Writer *writer, const Quad *quad)
{
    const char *to = typed(writer, arg(quad, 0)), *from = typed(writer, arg(quad, 1));
    declare(writer, "declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)");
    instruction(writer, "call void @llvm.memcpy.p0i8.p0i8.i64(%s, %s, i64 %" PRId64 ", i1 false)%s",
                to, from, quad->size, type_tag(writer, quad->type));
}

static void print_new(Writer *writer, const Quad *quad)
{
    declare(writer, "declare noalias nonnull align 8 i8* @pcl_new(i64, i64, i64) "
                    "inaccessiblememonly nounwind");
    print_call_entry(writer, quad);
    define(writer, quad, "call i8* @pcl_new(%s, i64 %" PRId64 ", %s)", typed(writer, arg(quad, 0)),
           quad->size, position_of(writer, quad));
    print_call_exit(writer, quad);
}

static void print_dispose(Writer *writer, const Quad *quad)
{
    const char *address = typed(writer, arg(quad, 0)), *count = typed(writer, arg(quad, 1));
    declare(writer, "declare void @pcl_dispose(i8* nocapture, i64, i64) "
                    "inaccessiblemem_or_argmemonly nounwind willreturn");
    instruction(writer, "call void @pcl_dispose(%s, %s, i64 %" PRId64 ")", address, count,
                quad->size);
}

void print_memory_quad(Writer *writer, const Quad *quad)
{
    static void (*const printers[OP_COUNT])(Writer *, const Quad *) = {
        [OP_LOAD] = print_load, [OP_STORE] = print_store, [OP_CLEAR] = print_clear,
        [OP_MOVE] = print_move, [OP_NEW] = print_new,     [OP_DISPOSE] = print_dispose};
    printers[quad->op](writer, quad);
}
