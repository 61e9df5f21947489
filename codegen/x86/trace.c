/* Copying out the live ranges and the origins of instructions. Nothing here changes the code. */
#include "codegen/x86/allocate/allocator.h"
#include "codegen/x86/phases.h"
#include "ir/print.h"

static const char *keep(Arena *arena, Text *text)
{
    const char *copy = arena_string(arena, text_string(text), text->length);
    text_free(text);
    return copy;
}

static const char *instr_text(Arena *arena, const Instr *instr)
{
    Text text = {0};
    x86_print_instr(&text, instr);
    return keep(arena, &text);
}

static const char *variable_text(Arena *arena, const MachineFunction *function, int index)
{
    const Value *variable = function->virtuals.items[index].variable;
    if (!variable)
        return NULL;
    Text text = {0};
    dump_value(&text, function->source, variable);
    return keep(arena, &text);
}

/* Of the virtual registers in a web, one that holds a named variable speaks for all. */
static int *choose_holders(const Allocator *allocator)
{
    const MachineFunction *function = allocator->function;
    int *holders = NEW_ARRAY(allocator->arena, int, function->virtuals.count);
    for (int i = 0; i < function->virtuals.count; i++)
        holders[i] = i;
    for (int i = function->virtuals.count - 1; i >= 0; i--) {
        const Value *variable = function->virtuals.items[i].variable;
        if (variable && variable->name)
            holders[web_of(allocator, FIRST_VIRTUAL + i) - allocator->webs] = i;
    }
    return holders;
}

void x86_trace_allocation(const Allocator *allocator)
{
    const MachineFunction *function = allocator->function;
    const CodegenTrace *all = function->module->options->trace;
    if (!all)
        return;
    Arena *arena = all->arena;
    FunctionTrace *trace = &all->functions[function->source->id];
    for (int i = 0; i < allocator->instr_count; i++) {
        const Instr *instr = allocator->instrs[i];
        VEC_PUSH(arena, &trace->selected, ((TracedLine){instr_text(arena, instr), instr->quad}));
    }
    for (int i = 0; i < function->virtuals.count; i++) {
        VEC_PUSH(arena, &trace->holds, variable_text(arena, function, i));
        if (allocator->webs[i].stays_in_memory && allocator->webs[i].home)
            VEC_PUSH(arena, &trace->stays, ((TracedStay){i, NULL, 0, 2 * allocator->instr_count}));
    }
    const int *holders = choose_holders(allocator);
    for (int i = 0; i < allocator->ranges.count; i++) {
        const LiveRange *range = allocator->ranges.items[i];
        bool is_spilled = range->state == RANGE_IN_MEMORY && !holds_constant(range->web);
        for (int k = 0; (range->reg || is_spilled) && k < range->segments.count; k++) {
            TracedStay stay = {holders[range->web - allocator->webs],
                               range->reg ? register_name(range->reg, 8) : NULL,
                               range->segments.items[k].from, range->segments.items[k].to};
            VEC_PUSH(arena, &trace->stays, stay);
        }
    }
}

/* Takes lines from *rest, up to the one that shows `instr`; or all of them if that is NULL. */
static void take_lines(Arena *arena, TracedLines *lines, const char **rest, const Instr *instr)
{
    const char *wanted = instr ? instr_text(arena, instr) : NULL;
    for (bool is_found = false; **rest && !is_found;) {
        size_t length = strcspn(*rest, "\n");
        const char *line = arena_string(arena, *rest, length), *tab = strchr(line, '\t');
        *rest += length + ((*rest)[length] == '\n');
        is_found = wanted && tab && strncmp(tab + 1, wanted, strlen(wanted)) == 0;
        VEC_PUSH(arena, lines, ((TracedLine){line, is_found ? instr->quad : NULL}));
    }
}

void x86_trace_assembly(const MachineFunction *function, const char *printed)
{
    const CodegenTrace *all = function->module->options->trace;
    if (!all)
        return;
    TracedLines *lines = &all->functions[function->source->id].assembly;
    for (int i = 0; i <= function->blocks.count; i++) {
        const MachineBlock *block =
            i < function->blocks.count ? function->blocks.items[i] : function->rare_paths;
        for (const Instr *instr = block->first; instr; instr = instr->next)
            if (instr->op != X_LABEL)
                take_lines(all->arena, lines, &printed, instr);
    }
    take_lines(all->arena, lines, &printed, NULL);
}
