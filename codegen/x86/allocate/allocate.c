/* Register allocation, and the pass regalloc:
 *
 *     mov rax, [rbp - 8];  add rax, 1;  mov [rbp - 8], rax    =>    add rbx, 1
 *
 * Without the pass the same allocator runs, but every named variable stays in the frame. */
#include "codegen/x86/allocate/allocator.h"
#include "codegen/x86/phases.h"

/* Splitting may look at so many parts of ranges in all. */
enum {
    SPLIT_BUDGET_BASE = 50000,
    SPLIT_BUDGET_FOR_EACH_INSTRUCTION = 3
};

void x86_allocate(MachineFunction *function)
{
    const Module *module = function->module;
    Arena arena = {0};
    Allocator allocator = {.arena = &arena, .function = function};
    allocator.keeps_variables_in_memory =
        !module->options->regalloc ||
        !machine_may_change(module, machine_subject("regalloc", function->source, NULL),
                            "the variables of %s are kept in registers", function->source->name);
    allocator.scratch = arena_child(&arena);
    find_liveness(&allocator);
    if (!allocator.keeps_variables_in_memory) {
        coalesce_webs(&allocator);
        allocator.split_budget =
            SPLIT_BUDGET_BASE + (int64_t)SPLIT_BUDGET_FOR_EACH_INSTRUCTION * allocator.instr_count;
    }
    choose_registers(&allocator);
    x86_trace_allocation(&allocator);
    resolve_ranges(&allocator);
    arena_free(&arena);
}
