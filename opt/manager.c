/* The pass manager.
 *
 * The passes between two passes over the whole program form a stage. A function goes through a
 * whole stage before the next function starts, while it is still in the processor's cache. */
#include "opt/manager.h"

#include "ir/compact.h"
#include "ir/graph_memo.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "opt/analysis/modref.h"

#include <stdio.h>

/* A large function is compacted after one edit for so many of its variables. */
enum {
    VARIABLES_FOR_EACH_EDIT = 5
};

typedef struct {
    Program *program;
    const OptOptions *options;
    Journal *journal;
    Timings *timings;
    Arena scratch;
    Arena memo_arena, modref_arena;
    const ModRef *modref;
    int64_t modref_changes; /* the journal's count when it was computed */
    const Step *last_to_need_lengths;
} Manager;

static bool has_trait(PassId pass, unsigned trait)
{
    return pass_table[pass].traits & trait;
}

/* As in gcc, -fno-inline keeps every call, whichever pass would have inlined it. */
static bool is_barred_inliner(const OptOptions *options, PassId pass)
{
    return options->switches[PASS_INLINE] == SWITCH_OFF && has_trait(pass, INLINES);
}

bool pass_is_on(const OptOptions *options, PassId pass)
{
    if (options->switches[pass] != SWITCH_AS_LEVEL)
        return options->switches[pass] == SWITCH_ON;
    for (int i = 0; i < options->list.count; i++)
        if (options->list.items[i].pass == pass)
            return true;
    bool list_decides = options->has_list && pass_table[pass].kind != IN_BACKEND;
    return !list_decides && !is_barred_inliner(options, pass) &&
           pass_table[pass].levels >> options->level & 1;
}

bool function_is_selected(const OptOptions *options, const char *name)
{
    if (!options->function)
        return true;
    size_t length = strlen(options->function);
    return strncmp(name, options->function, length) == 0 && (!name[length] || name[length] == '.');
}

void verify_or_abort(const Function *function, const char *stage)
{
    Arena arena = {0};
    Flaw flaw = verify_function(function, &arena);
    if (flaw.message) {
        Text quad = {0};
        if (flaw.quad)
            dump_quad(&quad, flaw.quad);
        internal_error("after %s, in %s: %s%s%s", stage, function->name, text_string(&quad),
                       flaw.quad ? ": " : "", flaw.message);
    }
    arena_free(&arena);
}

/* ---- Choosing ---- */

StepVec choose_steps(const OptOptions *options, Arena *arena)
{
    StepVec candidates = options->has_list ? options->list : schedule_steps(arena), steps = {0};
    VEC_PUSH(arena, &steps, (Step){.pass = PASS_RENAME});
    for (int i = 0; i < candidates.count; i++) {
        if (options->stops_early && VEC_LAST(&steps).pass == options->stop_after)
            break;
        Step step = candidates.items[i];
        if (step.pass != PASS_RENAME && pass_table[step.pass].run && pass_is_on(options, step.pass))
            VEC_PUSH(arena, &steps, step);
    }
    bool runs_none = steps.count == 1 && !pass_is_on(options, PASS_RENAME);
    return runs_none ? (StepVec){0} : steps;
}

static const Step *last_to_need_lengths(const OptOptions *options, StepVec steps)
{
    for (int i = steps.count - 1; i >= 0; i--)
        if (has_trait(steps.items[i].pass, READS_LENGTHS) &&
            !(has_trait(steps.items[i].pass, NEEDS_VECTORS) && options->march == MARCH_X86_64))
            return &steps.items[i];
    return NULL;
}

bool needs_lengths(const OptOptions *options, Arena *arena)
{
    return last_to_need_lengths(options, choose_steps(options, arena));
}

/* ---- Running ---- */

static void print_dump(PassId pass, const Function *function)
{
    Text dump = {0};
    text_printf(&dump, "; after %s\n", pass_table[pass].name);
    dump_function(&dump, function);
    fprintf(stderr, "%s\n", dump.bytes);
    text_free(&dump);
}

/* Removes the blocks that a pass has cut off, and the analyses of graphs that are no more. */
static void tidy_graph(Manager *manager, Function *function, bool changed)
{
    GraphMemo *memo = function->memo;
    if (memo && memo->is_tidy)
        return;
    graph_changed(function);
    arena_reset(&manager->memo_arena);
    if (changed)
        remove_unreachable_blocks(function, &manager->scratch);
    if (memo)
        memo->is_tidy = true;
}

static void finish_function(Manager *manager, PassId pass, Function *function, bool changed)
{
    const OptOptions *options = manager->options;
    tidy_graph(manager, function, changed);
    arena_reset(&manager->scratch);
    timings_charge(manager->timings, pass_table[pass].name);

    if (options->print_after[pass] && function_is_selected(options, function->name))
        print_dump(pass, function);
    if (options->verifies) {
        verify_or_abort(function, pass_table[pass].name);
        timings_charge(manager->timings, "verify");
    }
    if (options->observer.after_pass)
        options->observer.after_pass(options->observer.data, pass, function, changed);
}

/* Returns whether the pass changed anything. */
static bool run_pass(Manager *manager, Step step, Function *function)
{
    PassContext context = {
        .pass = pass_table[step.pass].name,
        .program = manager->program,
        .function = function,
        .arena = &manager->scratch,
        .modref = has_trait(step.pass, IGNORES_MEMORY) ? NULL : manager->modref,
        .level = manager->options->level,
        .march = manager->options->march,
        .params = &manager->options->params,
        .is_early = step.is_early,
        .keeps_assertions = manager->options->keeps_assertions,
        .journal = manager->journal,
    };
    int64_t changes_before = manager->journal->change_count;
    pass_table[step.pass].run(&context);
    return manager->journal->change_count > changes_before;
}

/* A rough count that only grows. One change may copy a whole loop, so new variables count too. */
static int64_t edits_so_far(const Manager *manager, const Function *function)
{
    return manager->journal->change_count + function->value_count;
}

/* An observer may know quadruples by their addresses, so under one nothing moves. */
static void compact_if_scattered(Manager *manager, Function *function, int64_t *edits_when_compact)
{
    int64_t edits = edits_so_far(manager, function) - *edits_when_compact;
    if (function->value_count < LARGE_FUNCTION || manager->options->observer.after_pass ||
        edits * VARIABLES_FOR_EACH_EDIT < function->value_count)
        return;
    function_compact(function);
    tidy_graph(manager, function, false);
    *edits_when_compact += edits;
    timings_charge(manager->timings, "compaction");
}

/* Returns whether there were any. What computed them may now be dead. */
static bool drop_lengths(const Function *function)
{
    bool has_dropped = false;
    for (const Block *block = function->entry; block; block = block->next)
        for (Quad *quad = block->first; quad; quad = quad->next)
            if (has_length(quad)) {
                quad_set_arg(quad, ARRAY_LENGTH, NULL);
                quad->arg_count--;
                has_dropped = true;
            }
    return has_dropped;
}

static void run_stage(Manager *manager, const Step *steps, int count, Function *function)
{
    /* The states of the function are numbered. A step that found nothing in this one would find
     * nothing again. New blocks make a new state too, because loop form adds them without asking.
     */
    int64_t state = 1, found_nothing_in[PASS_COUNT][2] = {{0}};
    int64_t edits_when_compact = edits_so_far(manager, function);
    GraphMemo memo = {.arena = &manager->memo_arena};
    function->memo = &memo;
    for (int i = 0; i < count; i++) {
        int64_t *fruitless = &found_nothing_in[steps[i].pass][steps[i].is_early];
        bool ends_lengths = &steps[i] == manager->last_to_need_lengths;
        if (*fruitless == state && !ends_lengths) {
            if (manager->options->has_list) /* whoever lists a pass expects its dump */
                finish_function(manager, steps[i].pass, function, false);
            continue;
        }
        int block_count = function->block_count;
        bool changed = run_pass(manager, steps[i], function);
        finish_function(manager, steps[i].pass, function, changed);
        if (changed || function->block_count > block_count)
            state++;
        else
            *fruitless = state;
        if (ends_lengths && drop_lengths(function))
            state++;
        compact_if_scattered(manager, function, &edits_when_compact);
    }
    function->memo = NULL;
}

static bool asks_about_memory(const Step *steps, int count)
{
    for (int i = 0; i < count; i++)
        if (!has_trait(steps[i].pass, IGNORES_MEMORY))
            return true;
    return false;
}

static void refresh_modref(Manager *manager, const Step *steps, int count)
{
    if (!asks_about_memory(steps, count) ||
        (manager->modref && manager->modref_changes == manager->journal->change_count))
        return;
    arena_reset(&manager->modref_arena);
    manager->modref = modref_compute(manager->program, &manager->modref_arena);
    manager->modref_changes = manager->journal->change_count;
    timings_charge(manager->timings, "mod/ref analysis");
}

/* Runs the pass over the whole program or the stage that `steps` begin with, and returns how many
 * steps that was. */
static int run_next(Manager *manager, const Step *steps, int count)
{
    FunctionVec *functions = &manager->program->functions;
    if (pass_table[steps->pass].kind == ON_PROGRAM) {
        refresh_modref(manager, steps, 1);
        /* A fragment's callers and callees are out of sight. */
        bool changed = !manager->program->fragment && run_pass(manager, *steps, NULL);
        for (int i = 0; i < functions->count; i++)
            finish_function(manager, steps->pass, functions->items[i], changed);
        return 1;
    }
    int length = 1;
    while (length < count && pass_table[steps[length].pass].kind == ON_FUNCTIONS)
        length++;
    refresh_modref(manager, steps, length);
    for (int i = 0; i < functions->count; i++)
        run_stage(manager, steps, length, functions->items[i]);
    return length;
}

void optimize_program(Program *program, const OptOptions *options, Journal *journal,
                      Timings *timings)
{
    Manager manager = {program, options, journal, .timings = timings};
    StepVec steps = choose_steps(options, program->arena);
    if (steps.count == 0)
        return;
    program->may_be_optimised = true;
    manager.last_to_need_lengths = last_to_need_lengths(options, steps);
    /* `rename` is a stage by itself, because the mod/ref analysis needs SSA form. */
    for (int i = 0; i < program->functions.count; i++)
        run_stage(&manager, steps.items, 1, program->functions.items[i]);
    for (int done = 1; done < steps.count;)
        done += run_next(&manager, steps.items + done, steps.count - done);
    arena_free(&manager.scratch);
    arena_free(&manager.memo_arena);
    arena_free(&manager.modref_arena);
}
