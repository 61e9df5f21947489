/* The table by which a run-time error finds its callers. runtime/callers.h has its format.
 *
 * A call gets a label behind it and a row in the table. The instructions stay as they are. */
#include "codegen/x86/call_sites.h"

#include "ir/inlined.h"
#include "ir/library.h"
#include "runtime/runtime.h"

#include <inttypes.h>

static bool calls_subprogram(const Quad *quad)
{
    return quad->op == OP_CALL && !quad->callee->library;
}

/* Frame pointers lead past a failure that has no row. Its row would tell of inlined calls, and of
 * a sibling call before it, which only -g asks for. */
static bool needs_row(const Module *module, const Quad *quad)
{
    if (calls_subprogram(quad))
        return true;
    bool can_fail = quad->op == OP_CALL ? quad->callee->library->can_fault
                                        : op_is(quad->op, OP_CHECKS | OP_ALLOCATES);
    return can_fail &&
           (!module->keeps_frame_pointer || module->options->debug_info || quad->inlined_at);
}

static void print_caller(Module *module, Text *out, Pos pos, const Function *caller)
{
    module->named_callers[caller->id] = caller;
    text_printf(out, "0x%" PRIx64 ", .Lname%d", pcl_pos(pos.line, pos.column), caller->id);
}

static void print_inlined(Text *out, int number)
{
    if (number)
        text_printf(out, ", .Linlined%d", number);
    else
        text_add(out, ", 0");
}

void add_call_site(Text *out, const MachineFunction *function, const Instr *instr, bool has_frame)
{
    Module *module = function->module;
    const Quad *quad = instr->quad;
    if (!module->options->names_callers || !needs_row(module, quad))
        return;
    Text *rows = &module->call_sites;
    if (instr->op == X_CALL) {
        text_printf(out, ".Lreturn%d:\n", module->call_site_count);
        text_printf(rows, "\t.quad\t.Lreturn%d", module->call_site_count++);
    } else {
        text_add(rows, "\t.quad\t0");
    }
    text_printf(rows, ", %s, ", routine_symbol(module, function->source)->name);
    if (calls_subprogram(quad))
        text_add(rows, instr->operands[0].symbol->name);
    else
        text_printf(rows, "0x%" PRIx64, pcl_pos(quad->pos.line, quad->pos.column));
    text_printf(rows, ", %d, ",
                has_frame ? function->frame_size + 8 * module->keeps_frame_pointer : 0);
    if (calls_subprogram(quad))
        print_caller(module, rows, quad->pos, original_function(quad));
    else
        text_add(rows, "0, 0");
    print_inlined(rows, 0);
    print_inlined(rows, quad->inlined_at);
    text_add_char(rows, '\n');
}

void print_call_sites(Module *module, Text *out)
{
    const Program *program = module->program;
    if (module->call_sites.length == 0)
        return;
    text_add(out, "\n\t# Where each call returns to, for the callers of a run-time error.\n"
                  "\t.section\tpcl_call_sites, \"aw\"\n\t.balign\t8\n");
    text_add(out, module->call_sites.bytes);
    text_free(&module->call_sites);

    text_add(out, "\t.section\t.rodata\n\t.balign\t8\n");
    for (int number = 1; number <= program->inlined_calls.count; number++) {
        const InlinedCall *call = inlined_call(program, number);
        text_printf(out, ".Linlined%d:\t.quad\t", number);
        print_caller(module, out, call->pos, call->caller);
        print_inlined(out, call->inner);
        print_inlined(out, call->outer);
        text_add_char(out, '\n');
    }
    for (int id = 0; id < program->function_count; id++) {
        const Function *caller = module->named_callers[id];
        if (!caller)
            continue;
        text_printf(out, ".Lname%d:", id);
        print_asm_string(out, ".string\t", caller->name, (size_t)source_name_length(caller));
    }
}
