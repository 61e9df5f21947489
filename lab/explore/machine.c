/* The back end's trace as data for the page. LLVM leaves no trace, so its text stands alone. */
#include "lab/explore/machine.h"

#include "driver/machine.h"
#include "lab/diff/sections.h"
#include "lab/report/escape.h"

enum {
    ITEM_WEIGHT = 16
};

static json_t *describe_lines(History *history, TracedLines lines)
{
    json_t *described = json_array();
    for (int i = 0; i < lines.count; i++) {
        const Quad *quad = lines.items[i].quad;
        size_t length = strlen(lines.items[i].text);
        json_array_append_new(described,
                              json_pack("[oii]", escape_json(lines.items[i].text, length),
                                        quad ? quad->pos.line : 0,
                                        quad ? quad_identity(history, quad) : 0));
        history->weight += ITEM_WEIGHT + (int64_t)length;
    }
    return described;
}

static json_t *describe_trace(History *history, const FunctionTrace *trace)
{
    json_t *holds = json_array(), *stays = json_array();
    for (int i = 0; i < trace->holds.count; i++)
        json_array_append_new(holds,
                              json_string(trace->holds.items[i] ? trace->holds.items[i] : ""));
    for (int i = 0; i < trace->stays.count; i++) {
        TracedStay stay = trace->stays.items[i];
        json_array_append_new(stays, json_pack("[isii]", stay.holder, stay.place ? stay.place : "",
                                               stay.from, stay.to));
    }
    history->weight += ITEM_WEIGHT * (int64_t)(trace->holds.count + trace->stays.count);
    return json_pack("{sosososo}", "assembly", describe_lines(history, trace->assembly), "selected",
                     describe_lines(history, trace->selected), "holds", holds, "stays", stays);
}

static void trace_from_text(History *history, FunctionTrace *traces)
{
    const Program *program = history->compilation->program;
    Sections sections =
        split_assembly(history->arena, &history->compilation->assembly, program->main->name);
    FunctionVec functions = program->functions;
    for (int f = 0; f < functions.count; f++) {
        StringVec lines = section_named(&sections, functions.items[f]->name)->lines;
        for (int i = 0; i < lines.count; i++)
            VEC_PUSH(history->arena, &traces[functions.items[f]->id].assembly,
                     ((TracedLine){lines.items[i], NULL}));
    }
}

Status record_machine_code(History *history)
{
    Compilation *compilation = history->compilation;
    FunctionTrace *traces =
        NEW_ARRAY(history->arena, FunctionTrace, compilation->program->function_count);
    compilation->trace = (CodegenTrace){history->arena, traces};
    Status status = compile_to_assembly(compilation);
    if (uses_llvm(&compilation->options))
        trace_from_text(history, traces);
    collect_remarks(history);
    for (int i = 0; i < history->units.count && !history_is_too_long(history); i++) {
        const Unit *unit = history->units.items[i];
        if (traces[unit->function->id].assembly.count > 0)
            json_object_set_new(unit->json, "machine",
                                describe_trace(history, &traces[unit->function->id]));
    }
    return status;
}
