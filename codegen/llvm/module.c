/* Prints a program as a module of LLVM IR: its globals, its functions and their blocks.
 *
 * All but the two symbols that the runtime needs are internal. No function is `mustprogress`, so
 * LLVM keeps an endless loop. */
#include "codegen/codegen.h"

#include "codegen/llvm/writer.h"
#include "ir/cfg.h"
#include "runtime/runtime.h"
#include "target/costs.h"

#include <inttypes.h>

enum {
    LARGE_FRAME = 64 << 10
};

/* ---- Control flow ---- */

static const char *target(Writer *writer, const Block *block, int index)
{
    return spell(writer, "label %%%s", block_label(writer, successor(block, index), 0));
}

static void print_phi(Writer *writer, const Quad *phi)
{
    Text list = {0};
    for (int i = 0; i < phi->arg_count; i++) {
        const Block *from = predecessor(phi->block, i);
        text_printf(&list, "%s [ %s, %%%s ]", i > 0 ? "," : "", operand(writer, arg(phi, i)),
                    block_label(writer, from, writer->check_counts[from->id]));
    }
    define(writer, phi, "phi %s%s", llvm_type(phi->type), text_string(&list));
    text_free(&list);
}

static void print_switch(Writer *writer, const Quad *quad)
{
    const Block *block = quad->block;
    Text cases = {0};
    for (int i = 1; i < block->succs.count; i++)
        text_printf(&cases, "    i64 %d, %s\n", i - 1, target(writer, block, i));
    instruction(writer, "switch %s, %s [\n%s  ]", typed(writer, arg(quad, 0)),
                target(writer, block, 0), text_string(&cases));
    text_free(&cases);
}

static void print_terminator(Writer *writer, const Quad *quad)
{
    const Block *block = quad->block;
    if (quad->op == OP_JUMP)
        instruction(writer, "br %s", target(writer, block, 0));
    else if (quad->op == OP_BRANCH)
        instruction(writer, "br i1 %s, %s, %s",
                    intermediate(writer, "%s", comparison(writer, quad)), target(writer, block, 0),
                    target(writer, block, 1));
    else if (quad->op == OP_SWITCH)
        print_switch(writer, quad);
    else
        instruction(writer, "ret %s", quad->arg_count > 0 ? typed(writer, arg(quad, 0)) : "void");
}

static void print_quad(Writer *writer, const Quad *quad)
{
    if (quad->result && writer->variables[quad->result->id].original)
        return;
    writer->location = debug_location(writer, quad);
    if (quad->op == OP_PHI)
        print_phi(writer, quad);
    else if (op_is(quad->op, OP_TERMINATES))
        print_terminator(writer, quad);
    else if (op_is(quad->op, OP_CHECKS))
        print_check(writer, quad);
    else if (op_is(quad->op, OP_CALLS))
        print_call(writer, quad);
    else if (quad_needs_vectors(quad))
        print_vector_quad(writer, quad);
    else if (op_is(quad->op, OP_READS | OP_WRITES | OP_ALLOCATES))
        print_memory_quad(writer, quad);
    else
        print_expression(writer, quad);
}

/* ---- Functions ---- */

/* LLVM's phis name blocks, not edges, so two edges from one block cannot bring different values. */
static void split_twin_edges(Writer *writer, Function *function)
{
    const Block **last_source = NEW_ARRAY(&writer->scratch, const Block *, function->block_count);
    int old_blocks = function->block_count;
    for (const Block *block = function->entry; block; block = block->next)
        for (int i = 0; block->id < old_blocks && i < block->succs.count; i++) {
            const Block *to = successor(block, i);
            if (to->first->op == OP_PHI && last_source[to->id] == block)
                edge_split(block->succs.items[i]);
            last_source[to->id] = block;
        }
}

static int *count_checks(Writer *writer, const Function *function)
{
    int *counts = NEW_ARRAY(&writer->scratch, int, function->block_count);
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            counts[block->id] += op_is(quad->op, OP_CHECKS);
    return counts;
}

/* Inlined, a large frame would take its stack even in runs that never make the call. */
static const char *attributes_of(const Function *function)
{
    if (function == function->program->main)
        return "norecurse ";
    int64_t size = 0;
    for (int i = 0; i < function->slots.count && size <= LARGE_FRAME; i++)
        size += function->slots.items[i]->size;
    return size > LARGE_FRAME ? "noinline " : "";
}

static void print_header(Writer *writer, const Function *function)
{
    if (function == function->program->main && !writer->is_dispatched)
        text_add(writer->out, "\ndefine void @pcl_main(");
    else
        text_printf(writer->out, "\ndefine internal %s %s(", llvm_type(function->result_type),
                    function_symbol(writer, function));
    for (int i = 0; i < function->params.count; i++) {
        Param param = function->params.items[i];
        const Variable *variable = &writer->variables[param.value->id];
        text_printf(writer->out, "%s%s%s %s%s", i > 0 ? ", " : "", llvm_type(param.value->type),
                    param.by_reference ? " nonnull" : "", variable->name,
                    variable->in_memory ? "-in" : "");
    }
    text_printf(writer->out, ") %s#%d %s{\n", attributes_of(function),
                writer->vector_size / SHORT_VECTOR, debug_subprogram(writer, function));
}

static void print_function(Writer *writer, Function *function)
{
    arena_reset(&writer->scratch);
    writer->number_count = 0;
    writer->location = "";
    writer->failure_count = 0;
    split_twin_edges(writer, function);
    writer->check_counts = count_checks(writer, function);
    plan_variables(writer, function);

    print_header(writer, function);
    for (const Block *block = function->entry; block; block = block->next) {
        text_printf(writer->out, "%s:\n", block_label(writer, block, 0));
        if (block == function->entry) {
            print_allocas(writer, function);
            print_call_link(writer, function);
        }
        writer->checks_passed = 0;
        for (const Quad *quad = block->first; quad; quad = quad->next)
            print_quad(writer, quad);
    }
    text_add(writer->out, text_string(&writer->failures));
    text_free(&writer->failures);
    text_add(writer->out, "}\n");
}

/* ---- Globals ---- */

/* The type of the scalars that the quadruple reaches in its first operand, if it shows one. */
static Type type_reached(const Quad *quad)
{
    if (quad->op == OP_ARRAY)
        return accessed_type(quad);
    return op_is(quad->op, OP_READS | OP_WRITES) && quad->op != OP_DISPOSE ? quad->type : TYPE_NONE;
}

/* Quadruples know only an object's size. A type taken from its uses spares most casts. */
static Type *guess_element_types(Writer *writer, const Program *program)
{
    Type *types = NEW_ARRAY(&writer->arena, Type, program->object_count);
    for (int i = 0; i < program->functions.count; i++)
        for (const Block *block = program->functions.items[i]->entry; block; block = block->next)
            for (const Quad *quad = block->first; quad; quad = quad->next) {
                const Value *address = quad->arg_count > 0 ? arg(quad, 0) : NULL;
                if (address && address->kind == VALUE_ADDRESS && !types[address->object->id])
                    types[address->object->id] = type_reached(quad);
            }
    return types;
}

static const char *global_type(Writer *writer, const Object *global, Type element)
{
    if (global->kind == OBJECT_STRING || !element || global->size % type_size(element) != 0)
        element = TYPE_CHAR;
    int64_t count = global->size / type_size(element);
    if (count == 1 && global->kind != OBJECT_STRING)
        return llvm_cell_type(element);
    return arena_printf(&writer->arena, "[%" PRId64 " x %s]", count, llvm_cell_type(element));
}

static void print_globals(Writer *writer, const Program *program)
{
    const char *name = program->source_name;
    text_printf(writer->out, "@pcl_source_name = constant %s\n",
                llvm_bytes(writer, name, (int64_t)strlen(name) + 1));
    Type *elements = guess_element_types(writer, program);
    writer->object_types = NEW_ARRAY(&writer->arena, const char *, program->object_count);
    for (int i = 0; i < program->globals.count; i++) {
        const Object *global = program->globals.items[i];
        const char *type = global_type(writer, global, elements[global->id]);
        writer->object_types[global->id] = type;
        text_printf(writer->out, "%s = internal global ", object_symbol(writer, global));
        if (global->kind == OBJECT_STRING)
            text_printf(writer->out, "%s\n", llvm_bytes(writer, global->bytes, global->size));
        else
            text_printf(writer->out, "%s zeroinitializer, align %d\n", type,
                        global->size >= 32 ? 32 : 8);
    }
}

/* ---- The module ---- */

static void print_metadata(Text *out)
{
    text_printf(out, "\n!%d = !{!\"PCL\"}\n", NODE_ROOT);
    text_printf(out, "!%d = !{i64 0, i64 %" PRId64 "}\n", NODE_LENGTH_RANGE, INT64_C(1) << 57);
    text_printf(out, "!%d = !{i8 0, i8 2}\n", NODE_BOOLEAN_RANGE);
    for (Type type = TYPE_INTEGER; type <= TYPE_LENGTH; type++) {
        int tag = access_tag(type), node = tag - 1;
        text_printf(out, "!%d = !{!\"%s\", !%d, i64 0}\n", node, type_name(type), NODE_ROOT);
        text_printf(out, "!%d = !{!%d, !%d, i64 0}\n", tag, node, node);
    }
}

/* The size of the longest vectors that the program asks for, or 0. */
static int longest_asked_for(const Program *program)
{
    int64_t longest = 0;
    for (int i = 0; i < program->functions.count; i++)
        for (const Block *block = program->functions.items[i]->entry; block; block = block->next)
            for (const Quad *quad = block->first; quad; quad = quad->next)
                if (quad->op == OP_SUPPORTS)
                    longest = MAX(longest, arg(quad, 0)->constant.integer);
    return (int)longest;
}

/* AArch64 has vectors of 16 bytes, and LLVM makes one of ours from two of them. That pays until a
 * loop needs an operator that they lack. All its tests of the processor must give one answer, so a
 * program uses either all its vector loops or none; LLVM may still vectorise the scalar ones. */
static bool suits_neon(const Program *program)
{
    for (int i = 0; i < program->functions.count; i++)
        for (const Block *block = program->functions.items[i]->entry; block; block = block->next)
            for (const Quad *quad = block->first; quad; quad = quad->next)
                if (neon_lacks(quad))
                    return false;
    return true;
}

/* The size of the longest vectors that the program may come to run, or 0. */
static int vector_size_for(const Program *program, const CodegenOptions *options)
{
    if (options->target == TARGET_AARCH64)
        return suits_neon(program) ? MIN(longest_asked_for(program), SHORT_VECTOR) : 0;
    return options->march == MARCH_DISPATCH ? longest_asked_for(program)
                                            : longest_vector(options->march);
}

static bool has_minus_zero(const Program *program)
{
    for (int i = 0; i < program->functions.count; i++)
        for (const Block *block = program->functions.items[i]->entry; block; block = block->next)
            for (const Quad *quad = block->first; quad; quad = quad->next)
                for (int k = 0; k < quad->arg_count; k++)
                    if (is_real_zero(arg(quad, k)) &&
                        (quad->op == OP_NEG || arg(quad, k)->constant.integer != 0))
                        return true;
    return false;
}

/* Returns the symbol of the main program. */
static const char *print_functions(Writer *writer, Program *program, int vector_size)
{
    writer->vector_size = vector_size;
    for (int i = 0; i < program->functions.count; i++)
        print_function(writer, program->functions.items[i]);
    return arena_printf(&writer->arena, "%s", function_symbol(writer, program->main));
}

/* LLVM compiles a whole function for one instruction set. So the program is there once for each,
 * and picks a copy when it starts. */
static void print_dispatched(Writer *writer, Program *program, int longest)
{
    writer->is_dispatched = true;
    const char *chosen = print_functions(writer, program, 0), *choices = "";
    for (int size = SHORT_VECTOR; size <= longest; size *= 2) {
        choices = arena_printf(&writer->arena,
                               "%s  %%has%d = icmp uge i8 %%size, %d\n"
                               "  %%main%d = select i1 %%has%d, void ()* %s, void ()* %s\n",
                               choices, size, size, size, size,
                               print_functions(writer, program, size), chosen);
        chosen = arena_printf(&writer->arena, "%%main%d", size);
    }
    declare(writer, "@pcl_vector_size = external global i8");
    text_printf(writer->out,
                "\ndefine void @pcl_main() #0 {\n"
                "  %%size = load i8, i8* @pcl_vector_size\n"
                "%s  call void %s()\n"
                "  ret void\n}\n",
                choices, chosen);
}

/* Probes keep a large frame from stepping over the guard below the stack. For AArch64, see
 * print_slots in variables.c. */
static void print_attributes(Text *out, const CodegenOptions *options, int vector_size)
{
    static const char *const targets[] = {"", "\"target-cpu\"=\"x86-64-v3\" ",
                                          "\"target-cpu\"=\"x86-64-v4\" "};
    int group = vector_size / SHORT_VECTOR;
    text_printf(out, "\nattributes #%d = { nounwind %s%s", group,
                options->debug_info ? "uwtable " : "", options->prefer_size ? "optsize " : "");
    if (options->target == TARGET_X86_64)
        text_printf(out, "\"probe-stack\"=\"inline-asm\" \"stack-probe-size\"=\"%d\" %s",
                    PCL_GUARD_SIZE / 4, targets[group]);
    text_add(out, "}\n");
}

void llvm_emit_ir(Program *program, const CodegenOptions *options, Text *out)
{
    Writer writer = {.out = out,
                     .target = options->target,
                     .names_callers = options->names_callers,
                     .has_debug_info = options->debug_info};
    text_printf(out, "target triple = \"%s\"\n\n", llvm_triple(options->target));
    writer.has_minus_zero = has_minus_zero(program);
    print_globals(&writer, program);
    describe_inlined_calls(&writer, program);
    bool dispatches = options->march == MARCH_DISPATCH && options->target == TARGET_X86_64;
    int longest = vector_size_for(program, options);
    if (dispatches && longest > 0)
        print_dispatched(&writer, program, longest);
    else
        print_functions(&writer, program, longest);

    text_add_char(out, '\n');
    for (int i = 0; i < writer.declarations.count; i++)
        text_printf(out, "%s\n", writer.declarations.items[i]);
    for (int size = 0; size <= longest; size += SHORT_VECTOR)
        print_attributes(out, options, size);
    print_metadata(out);
    if (options->debug_info)
        print_debug_metadata(&writer, program);
    arena_free(&writer.scratch);
    arena_free(&writer.arena);
}
