/* The x86-64 back end: the order of the work, and the pass toplevel-reorder.
 *
 * Callees are compiled before their callers, which then know what registers a call leaves alone.
 * toplevel-reorder prints them in that order too, each near its first caller, and leaves out those
 * that nothing calls. docs/backend.md gives an overview. */
#include "codegen/x86/phases.h"
#include "opt/analysis/call_graph.h"

/* ---- One function ---- */

static void require_no_fault(const MachineFunction *function, const char *phase, const char *fault)
{
    if (fault)
        internal_error("in %s, after %s: %s", function->source->name, phase, fault);
}

static void verify(const MachineFunction *function, const char *phase, MachineStage stage)
{
    if (function->module->options->verify)
        require_no_fault(function, phase, x86_find_fault(function, stage));
}

static void allocate(MachineFunction *function)
{
    if (!function->module->options->verify) {
        x86_allocate(function);
        return;
    }
    AllocationRecord record = record_before_allocation(function);
    x86_allocate(function);
    verify(function, "register allocation", STAGE_ALLOCATED);
    require_no_fault(function, "register allocation", find_allocation_fault(function, &record));
}

static void compile_function(Module *module, Function *source, Arena *scratch, Text *out)
{
    MachineFunction *function = x86_select(module, source, scratch);
    verify(function, "instruction selection", STAGE_SELECTED);
    allocate(function);
    x86_choose_encodings(function);
    x86_build_frame(function);
    x86_expand(function);
    x86_lay_out(function);
    if (module->options->peephole)
        x86_peephole(function);
    verify(function, "layout", STAGE_FINAL);
    x86_align(function);
    size_t start = out->length;
    x86_print_function(out, function);
    x86_trace_assembly(function, out->bytes + start);
    if (module->options->debug_info)
        dwarf_add_function(function);
}

/* ---- The order of functions ---- */

static void compile_in_order(Module *module, FunctionVec order, Text *out, size_t *starts,
                             size_t *ends)
{
    Arena scratch = {0};
    for (int i = 0; i < order.count; i++) {
        Function *function = order.items[i];
        starts[function->id] = out->length;
        compile_function(module, function, &scratch, out);
        ends[function->id] = out->length;
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

static void compile_functions(Module *module, Text *out)
{
    const Program *program = module->program;
    size_t *starts = NEW_ARRAY(module->arena, size_t, program->function_count);
    size_t *ends = NEW_ARRAY(module->arena, size_t, program->function_count);
    const CallGraph *graph = call_graph_find(program, module->arena);
    FunctionVec order = graph->callees_first;
    if (module->options->toplevel_reorder && program->functions.count > 1 &&
        machine_may_change(module, machine_subject("toplevel-reorder", program->main, NULL),
                           "put each subprogram near its first caller, and left out unused ones")) {
        while (!call_node(graph, VEC_LAST(&order))->is_reachable)
            order.count--;
        compile_in_order(module, order, out, starts, ends);
        return;
    }
    Text code = {0};
    compile_in_order(module, order, &code, starts, ends);
    for (int i = 0; i < program->functions.count; i++) {
        int id = program->functions.items[i]->id;
        text_add_bytes(out, text_string(&code) + starts[id], ends[id] - starts[id]);
    }
    text_free(&code);
}

/* ---- The program ---- */

static void save_or_restore(const Module *module, Text *out, int reg, bool saves)
{
    const char *name = register_name(reg, 8);
    text_printf(out, "\t%s\t%s\n", saves ? "push" : "pop", name);
    print_unwinding(module, out, saves ? "adjust_cfa_offset\t8" : "adjust_cfa_offset\t-8");
    print_unwinding(module, out,
                    arena_printf(module->arena, saves ? "rel_offset\t%s, 0" : "restore\t%s", name));
}

/* The runtime calls by the System V convention, so this saves what C expects to be kept. */
static void print_entry(Module *module, Text *out)
{
    const Symbol *main_block = routine_symbol(module, module->program->main);
    RegisterSet saved = main_block->writes & GENERAL_REGISTERS & ~C_SCRATCH_REGISTERS;
    if (saved && __builtin_popcountll(saved) % 2 == 0)
        saved |= REGISTER_BIT(RAX); /* keeps the stack aligned */
    text_add(out, "\n\t.globl\tpcl_main\n\t.type\tpcl_main, @function\n");
    print_unwinding(module, out, "startproc");
    text_add(out, "pcl_main:");
    for (int reg = RAX; reg <= R15; reg++)
        if (saved & REGISTER_BIT(reg))
            save_or_restore(module, out, reg, true);
    text_printf(out, "\t%s\t%s\n", saved ? "call" : "jmp", main_block->name);
    for (int reg = R15; reg >= RAX; reg--)
        if (saved & REGISTER_BIT(reg))
            save_or_restore(module, out, reg, false);
    if (saved)
        text_add(out, "\tret\n");
    print_unwinding(module, out, "endproc");
    text_add(out, "\t.size\tpcl_main, . - pcl_main\n");
}

void x86_emit_assembly(Program *program, const CodegenOptions *options, Text *out)
{
    Arena arena = {0};
    Module module;
    module_start(&module, &arena, program, options);
    module.keeps_frame_pointer =
        !options->leaf || !machine_may_change(&module, machine_subject("leaf", program->main, NULL),
                                              "no subprogram keeps a frame pointer");
    text_add(out, "\t.intel_syntax\tnoprefix\n\t.text\n");
    if (options->debug_info)
        dwarf_start(&module, out);
    compile_functions(&module, out);
    if (options->debug_info)
        dwarf_finish(&module, out);
    print_entry(&module, out);
    print_module_end(&module, out);
    arena_free(&arena);
}
