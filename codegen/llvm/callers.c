/* The chain by which a run-time error finds its callers. runtime/callers.h has its format.
 *
 * LLVM does not tell where a call returns to or how large a frame is, so there can be no table of
 * return addresses as in the x86 back end. The program keeps a list instead. A function that makes
 * calls has one link in its frame, which heads the list for as long as a call is under way:
 *
 *     link.call := the description of this call
 *     pcl_calls := @link
 *     call f
 *     pcl_calls := link.outer
 *
 * Only the runtime reads the list, and LLVM is told that it reads nothing. So the stores are
 * volatile. */
#include "codegen/llvm/writer.h"

#include "ir/inlined.h"
#include "runtime/runtime.h"

#include <inttypes.h>

#define CALL_TYPE "{ i64, i8*, i8*, i8* }" /* PclCall */

static bool calls_subprogram(const Quad *quad)
{
    return quad->op == OP_CALL && !quad->callee->library;
}

/* A failure has its own position, and needs a link only to tell of the calls inlined around it. */
static bool needs_link(const Writer *writer, const Quad *quad)
{
    bool can_fail = op_is(quad->op, OP_CHECKS | OP_ALLOCATES | OP_CALLS);
    return writer->names_callers && (calls_subprogram(quad) || (can_fail && quad->inlined_at));
}

/* ---- Descriptions ---- */

static const char *description(Writer *writer, const char *kind, int number)
{
    return number ? spell(writer, "i8* bitcast (" CALL_TYPE "* @%s-%d to i8*)", kind, number)
                  : "i8* null";
}

static void describe(Writer *writer, const char *kind, int number, InlinedCall call)
{
    const char *name = call.caller->name;
    int length = source_name_length(call.caller);
    declare(writer, "@name.%s = private constant %s", name,
            llvm_bytes(writer, spell(writer, "%.*s", length, name), length + 1));
    declare(writer,
            "@%s-%d = private constant " CALL_TYPE " { i64 u0x%" PRIX64
            ", i8* bitcast ([%d x i8]* @name.%s to i8*), %s, %s }",
            kind, number, pcl_pos(call.pos.line, call.pos.column), length + 1, name,
            description(writer, "inlined", call.inner), description(writer, "inlined", call.outer));
}

void describe_inlined_calls(Writer *writer, const Program *program)
{
    for (int number = 1; writer->names_callers && number <= program->inlined_calls.count; number++)
        describe(writer, "inlined", number, *inlined_call(program, number));
}

/* ---- Instructions ---- */

static bool has_link(const Writer *writer, const Function *function)
{
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            if (needs_link(writer, quad))
                return true;
    return false;
}

void print_call_link(Writer *writer, const Function *function)
{
    if (!has_link(writer, function))
        return;
    declare(writer, "@pcl_calls = external dso_local global i8**");
    instruction(writer, "%%link-start = alloca i8*, i64 2");
    instruction(writer, "%%link-call = getelementptr i8*, i8** %%link-start, i64 1");
    instruction(writer, "%%link-outer = load i8**, i8*** @pcl_calls");
    instruction(writer, "store volatile i8* %s, i8** %%link-start",
                intermediate(writer, "bitcast i8** %%link-outer to i8*"));
}

void print_call_entry(Writer *writer, const Quad *quad)
{
    if (!needs_link(writer, quad))
        return;
    const char *call = description(writer, "inlined", quad->inlined_at);
    if (calls_subprogram(quad)) {
        describe(writer, "call", ++writer->call_count,
                 (InlinedCall){.outer = quad->inlined_at,
                               .pos = quad->pos,
                               .caller = original_function(quad)});
        call = description(writer, "call", writer->call_count);
    }
    instruction(writer, "store volatile %s, i8** %%link-call", call);
    instruction(writer, "store volatile i8** %%link-start, i8*** @pcl_calls");
}

void print_call_exit(Writer *writer, const Quad *quad)
{
    if (needs_link(writer, quad))
        instruction(writer, "store volatile i8** %%link-outer, i8*** @pcl_calls");
}
