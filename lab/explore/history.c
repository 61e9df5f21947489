/* A listing is a sequence of rows, one for each block and quadruple. Each distinct row is stored
 * once, and a step as the splices that turn the sequence before it into its own. */
#include "lab/explore/history.h"

#include "ir/print.h"
#include "lab/report/escape.h"

enum {
    MAX_WEIGHT = 12 << 20,
    ROW_WEIGHT = 24,
    STEP_WEIGHT = 48,
    BLOCK_WEIGHT = 20,
    MAX_REMARKS_OF_A_STEP = 1000
};

/* As in page/types.js. */
typedef enum {
    ROW_HEADING,
    ROW_BLOCK,
    ROW_QUAD,
    ROW_DEFINITION
} RowKind;

bool history_is_too_long(const History *history)
{
    return history->weight > MAX_WEIGHT;
}

static int identity_of(History *history, uint64_t key)
{
    int *identity = map_get(&history->identities, key);
    if (!identity) {
        identity = NEW(history->arena, int);
        *identity = history->identities.count + 1;
        map_put(history->arena, &history->identities, key, identity);
    }
    return *identity;
}

int quad_identity(History *history, const Quad *quad)
{
    return identity_of(history, pointer_key(quad));
}

/* ---- Rows ---- */

/* In the course's notation, its last field is the callee and not the result. */
static bool is_call_line(const char *text)
{
    return strncmp(text, "call, -,", strlen("call, -,")) == 0;
}

/* Empties `text`. */
static int row_of(History *history, RowKind kind, int identity, Text *text, Pos pos)
{
    size_t length = text->length;
    text_printf(text, "\n%d %d %d", kind, identity, pos.line);
    int known = history->rows.count, row = number_of(&history->rows, text->bytes, text->length);
    if (row == known) {
        json_array_append_new(
            json_object_get(history->json, "rows"),
            json_pack("[iioi]", kind, identity, escape_json(text->bytes, length), pos.line));
        VEC_PUSH(history->arena, &history->lines, pos.line);
        history->weight += ROW_WEIGHT + (int64_t)length;
    }
    text->length = 0;
    return row;
}

static IntVec list_rows(History *history, const Function *function)
{
    IntVec rows = {0};
    Text text = {0};
    dump_unit_line(&text, function);
    VEC_PUSH(history->arena, &rows, row_of(history, ROW_HEADING, 0, &text, function->pos));
    Arena scratch = {0};
    DumpLines lines = dump_lines(function, &scratch);
    for (int i = 0; i < lines.count; i++) {
        DumpLine line = lines.items[i];
        const Block *block = line.quad->block;
        if (i == 0 || block != lines.items[i - 1].quad->block) {
            text_printf(&text, "B%d", block->id);
            VEC_PUSH(history->arena, &rows, row_of(history, ROW_BLOCK, block->id, &text, (Pos){0}));
        }
        text_add(&text, line.text);
        int identity = quad_identity(history, line.quad);
        if (line.part > 0)
            identity = identity_of(history, ~pair_key(identity, line.part));
        bool defines = line.quad->result && line.part == 0 && !is_call_line(line.text);
        VEC_PUSH(
            history->arena, &rows,
            row_of(history, defines ? ROW_DEFINITION : ROW_QUAD, identity, &text, line.quad->pos));
    }
    arena_free(&scratch);
    text_free(&text);
    return rows;
}

/* Each splice is [where, how many rows go, the rows that come...], in the new sequence's terms. */
static json_t *find_splices(History *history, IntVec before, IntVec after)
{
    Arena scratch = {0};
    Alignment alignment = align_sequences(&scratch, before, after);
    json_t *splices = json_array();
    for (int i = 0, place = 0; i < alignment.count; i++, place++) {
        if (is_common(alignment.items[i]))
            continue;
        json_t *splice = json_pack("[ii]", place, 0);
        int removed = 0;
        for (; i < alignment.count && !is_common(alignment.items[i]); i++) {
            if (alignment.items[i].after < 0)
                removed++;
            else
                json_array_append_new(splice, json_integer(after.items[place++]));
        }
        json_array_set_new(splice, 1, json_integer(removed));
        history->weight += 6 * (int64_t)json_array_size(splice);
        json_array_append_new(splices, splice);
    }
    arena_free(&scratch);
    return splices;
}

/* ---- Steps ---- */

static Unit *unit_of(History *history, const Function *function)
{
    const char *name = function->name;
    Name *entry = name_intern(history->arena, &history->units_by_name, name, strlen(name));
    if (entry->meaning)
        return entry->meaning;
    Unit *unit = entry->meaning = NEW(history->arena, Unit);
    unit->function = function;
    unit->remarks = json_array();
    unit->json = json_pack("{sss[]so}", "name", name, "steps", "lateRemarks", unit->remarks);
    json_array_append_new(json_object_get(history->json, "units"), unit->json);
    VEC_PUSH(history->arena, &history->units, unit);
    return unit;
}

void collect_remarks(History *history)
{
    const Compilation *compilation = history->compilation;
    for (; history->remarks_seen < compilation->journal.remarks.count; history->remarks_seen++) {
        const Remark *remark = &compilation->journal.remarks.items[history->remarks_seen];
        const Name *name =
            name_find(&history->units_by_name, remark->function, strlen(remark->function));
        json_t *remarks = name ? ((const Unit *)name->meaning)->remarks : NULL;
        if (remarks && json_array_size(remarks) == MAX_REMARKS_OF_A_STEP)
            json_array_append_new(remarks, json_pack("[sissb]", remark->pass, 0,
                                                     "and more, which --remarks lists", "", true));
        if (!remarks || json_array_size(remarks) > MAX_REMARKS_OF_A_STEP)
            continue;
        const char *quad = remark->quad ? remark->quad : "";
        json_array_append_new(remarks,
                              json_pack("[siosb]", remark->pass, remark->pos.line,
                                        escape_json(remark->message, strlen(remark->message)), quad,
                                        remark->missed));
        history->weight += ROW_WEIGHT + (int64_t)(strlen(remark->message) + strlen(quad));
    }
}

static int count_blocks(const Function *function)
{
    int count = 0;
    for (const Block *block = function->entry; block; block = block->next)
        count++;
    return count;
}

static void record_code(History *history, Unit *unit, json_t *step)
{
    IntVec rows = list_rows(history, unit->function);
    json_t *splices = find_splices(history, unit->rows, rows);
    if (json_array_size(splices) > 0) {
        int known_graphs = history->graphs->numbering.count;
        unit->graph = add_flow_graph(history->graphs, unit->function);
        if (unit->graph == known_graphs)
            history->weight += BLOCK_WEIGHT * (int64_t)count_blocks(unit->function);
        json_object_set(step, "splices", splices);
        json_object_set_new(step, "graph", json_integer(unit->graph));
    }
    json_decref(splices);
    unit->rows = rows;
    unit->block_count = unit->function->block_count;
    unit->value_count = unit->function->value_count;
}

/* Takes over `step`, and gives it the remarks that wait. */
static void add_step(History *history, Unit *unit, json_t *step)
{
    if (json_array_size(unit->remarks) > 0)
        json_object_set_new(step, "remarks", json_copy(unit->remarks));
    json_array_clear(unit->remarks);
    json_array_append_new(json_object_get(unit->json, "steps"), step);
    history->weight += STEP_WEIGHT;
}

/* A pass may add blocks and phis for the form of loops without counting that as a change. */
static void record_step(History *history, const char *pass, const Function *function, bool changed)
{
    if (!function_is_selected(&history->compilation->options.opt, function->name) ||
        history_is_too_long(history))
        return;
    Unit *unit = unit_of(history, function);
    bool is_first = unit->rows.count == 0;
    collect_remarks(history);
    json_t *step = json_pack("{ss}", "pass", pass);
    if (changed || function->block_count != unit->block_count ||
        function->value_count != unit->value_count)
        record_code(history, unit, step);
    if (!changed && json_object_get(step, "splices"))
        json_object_set_new(step, "isScaffolding", json_true());
    if (is_first)
        mark_vital(history->graphs, unit->graph);
    add_step(history, unit, step);
}

static void after_pass(void *data, PassId pass, const Function *function, bool changed)
{
    record_step(data, pass_table[pass].name, function, changed || pass == PASS_RENAME);
}

void history_start(History *history, Compilation *compilation, Graphs *graphs, json_t *json)
{
    Arena *arena = &compilation->arena;
    *history = (History){arena, compilation, graphs, json, .rows.arena = arena};
    json_object_set_new(json, "rows", json_array());
    json_object_set_new(json, "units", json_array());
    FunctionVec functions = compilation->program->functions;
    for (int i = 0; i < functions.count; i++)
        record_step(history, "lowering", functions.items[i], true);
    compilation->options.opt.observer = (PassObserver){after_pass, history};
}

/* A subprogram for which remarks still wait was removed by the pass that made them. */
void history_finish(History *history)
{
    collect_remarks(history);
    for (int i = 0; i < history->units.count; i++) {
        Unit *unit = history->units.items[i];
        json_t *pass = json_array_get(json_array_get(unit->remarks, 0), 0);
        if (pass)
            add_step(history, unit, json_pack("{sO}", "pass", pass));
        mark_vital(history->graphs, unit->graph);
    }
}
