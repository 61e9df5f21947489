/* Running and stepping. Both go a little way for each request, so the worker stays in control.
 *
 * `open` comes first. A run-time error exits in the middle of a request, but in a browser that
 * only throws: the memory stays, and later requests can look at it. */
#include "lab/playground/engine/engine.h"

#include "ir/print.h"

json_t *answer_open(Engine *engine)
{
    Compilation *compilation = open_compilation(engine, request_string(engine, "options"), true);
    if (!compilation)
        return refusal(STATUS_USAGE);
    engine->compilation = compilation;
    engine->positions =
        positions_new((Source){"", text_string(&compilation->source), compilation->source.length},
                      &engine->lasting);
    Status status = compile_to_interpret(compilation);
    return status == STATUS_OK ? NULL : refusal(status);
}

/* Whether it has finished. */
json_t *answer_run(Engine *engine)
{
    Machine *machine = &engine->stepper.machine;
    if (!machine->stack)
        machine_start(machine, engine->compilation->program, FOR_RUNNING, NULL);
    machine_run_for(machine, request_integer(engine, "fuel"));
    pcl_flush();
    return json_boolean(!machine->at);
}

json_t *answer_counts(Engine *engine)
{
    static const char *const names[TALLY_COUNT] = {[TALLY_BOUNDS_CHECKS] = "boundsChecks",
                                                   [TALLY_LOADS] = "loads",
                                                   [TALLY_STORES] = "stores",
                                                   [TALLY_BRANCHES] = "branches",
                                                   [TALLY_CALLS] = "calls"};
    Counts counts = sum_counts(&engine->stepper.machine.image);
    json_t *described = json_pack("{sI}", "quads", (json_int_t)counts.quads);
    for (int tally = TALLY_NONE + 1; tally < TALLY_COUNT; tally++)
        json_object_set_new(described, names[tally], json_integer(counts.tallies[tally]));
    return described;
}

/* ---- Stepping ---- */

json_t *answer_start(Engine *engine)
{
    stepper_start(&engine->stepper, engine->compilation->program, NULL);
    return NULL;
}

static void add_row(Engine *engine, json_t *rows, const char *kind, const char *text, int line)
{
    json_array_append_new(rows, json_pack("{ss ss si}", "kind", kind, "text", text, "line", line));
    VEC_PUSH(&engine->lasting, &engine->listing, NULL);
}

static void place_quad(Engine *engine, const Quad *quad)
{
    int *row = NEW(&engine->lasting, int);
    *row = engine->listing.count - 1;
    map_put(&engine->lasting, &engine->rows, pointer_key(quad), row);
}

/* The course's notation gives some quadruples no row. They go with the next that has one. */
static void list_function(Engine *engine, json_t *rows, const Function *function)
{
    Text heading = {0};
    dump_unit_line(&heading, function);
    add_row(engine, rows, "unit", heading.bytes, function->pos.line);
    text_free(&heading);
    DumpLines lines = dump_lines(function, &engine->arena);
    for (int i = 0; i < lines.count; i++) {
        const Quad *quad = lines.items[i].quad;
        if (i == 0 || quad->block != lines.items[i - 1].quad->block)
            add_row(engine, rows, "label", arena_printf(&engine->arena, "B%d:", quad->block->id),
                    0);
        add_row(engine, rows, "quadruple", lines.items[i].text, quad->pos.line);
        VEC_LAST(&engine->listing) = quad;
        for (; quad && !map_get(&engine->rows, pointer_key(quad)); quad = quad->prev)
            place_quad(engine, quad);
    }
}

json_t *answer_listing(Engine *engine)
{
    const Program *program = engine->compilation->program;
    json_t *rows = json_array(), *breakable = json_array();
    for (int i = 0; i < program->functions.count; i++)
        list_function(engine, rows, program->functions.items[i]);
    IntVec lines = stepper_lines(&engine->stepper, &engine->arena);
    for (int i = 0; i < lines.count; i++)
        json_array_append_new(breakable, json_integer(lines.items[i]));
    return json_pack("{so so sb}", "listing", rows, "breakableLines", breakable, "isOptimised",
                     program->may_be_optimised);
}

json_t *answer_breakpoints(Engine *engine)
{
    const json_t *lines = json_object_get(engine->request, "lines");
    const json_t *rows = json_object_get(engine->request, "rows");
    Map line_set = {0}, quad_set = {0};
    for (size_t i = 0; i < json_array_size(lines); i++)
        map_put(&engine->arena, &line_set, json_integer_value(json_array_get(lines, i)), engine);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        int64_t row = json_integer_value(json_array_get(rows, i));
        if (row >= 0 && row < engine->listing.count)
            map_put(&engine->arena, &quad_set, pointer_key(engine->listing.items[row]), engine);
    }
    stepper_set_breakpoints(&engine->stepper, &line_set, &quad_set);
    return NULL;
}

json_t *answer_begin(Engine *engine)
{
    int motion, grain;
    if (option_choice("motion", request_string(engine, "motion"), "into|over|out|continue",
                      &motion) != STATUS_OK ||
        option_choice("grain", request_string(engine, "grain"), "line|quadruple", &grain) !=
            STATUS_OK)
        internal_error("there is no such motion");
    stepper_begin(&engine->stepper, motion, grain);
    return NULL;
}

json_t *answer_advance(Engine *engine)
{
    static const char *const reasons[] = {[STOP_STEP] = "step",
                                          [STOP_BREAKPOINT] = "breakpoint",
                                          [STOP_PAUSED] = "paused",
                                          [STOP_FINISHED] = "finished"};
    StopReason reason = stepper_advance(&engine->stepper, request_integer(engine, "fuel"));
    pcl_flush();
    return json_string(reasons[reason]);
}
