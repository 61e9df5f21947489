/* The table of requests, and those that run no program. */
#include "lab/playground/engine/engine.h"

#include "driver/effect.h"
#include "driver/machine.h"
#include "lab/explore/data.h"
#include "lab/playground/engine/check.h"
#include "lab/report/escape.h"

const char *request_string(const Engine *engine, const char *key)
{
    const char *string = json_string_value(json_object_get(engine->request, key));
    return string ? string : "";
}

int64_t request_integer(const Engine *engine, const char *key)
{
    return json_integer_value(json_object_get(engine->request, key));
}

/* A source may hold NULs. */
static Source request_source(const Engine *engine)
{
    return (Source){request_string(engine, "name"), request_string(engine, "source"),
                    json_string_length(json_object_get(engine->request, "source"))};
}

json_t *refusal(Status status)
{
    return json_pack("{ss ss}", "kind", "refused", "cause",
                     status == STATUS_REJECTED ? "program" : "options");
}

json_t *describe_position(const Engine *engine, Pos pos)
{
    return json_pack("{si si sI}", "line", pos.line, "column", pos.column, "offset",
                     (json_int_t)point_at(&engine->positions, pos).units);
}

/* ---- Options ---- */

/* Those that only a pclc on a real machine can obey. */
static Status check_for_playground(Options options, bool interprets)
{
    prefer_own_back_end(&options);
    if (options.input)
        return usage_error("'%s' is no option; an option begins with '-'", options.input);
    if (uses_llvm(&options) || options.llvm_passes)
        return usage_error("the playground has no LLVM, and shows the code of pclc's own back end "
                           "for x86-64");
    if (options.march_name && strcmp(options.march_name, "native") == 0)
        return usage_error("a browser does not tell its processor; in place of -march=native, name "
                           "x86-64, x86-64-v3 or x86-64-v4");
    if (options.profile_generate || options.profile_use)
        return usage_error("a profile is a file, and the playground has no files");
    if (options.language > LANGUAGE_PCL)
        return usage_error("the playground starts from PCL, so -x has no effect");
    if (options.json_diagnostics || options.color == COLOR_ALWAYS)
        return usage_error("the playground shows messages as plain text, in no other format");
    if (!interprets) { /* the viewer shows remarks, and can be narrowed */
        options.remarks = false;
        options.opt.function = NULL;
    }
    if (asks_for_output(&options))
        return usage_error("the playground takes only options that change the code, and none that "
                           "asks for a file or a report");
    return STATUS_OK;
}

Compilation *open_compilation(Engine *engine, const char *words, bool interprets)
{
    Options options = {.remarks = !interprets};
    if (options_take_string(&options, interprets ? &engine->lasting : &engine->arena, words) !=
            STATUS_OK ||
        check_for_playground(options, interprets) != STATUS_OK ||
        check_options_take_effect(&options, LANGUAGE_PCL, interprets) != STATUS_OK)
        return NULL;
    options.language = LANGUAGE_PCL;
    Source source = request_source(engine);
    return compilation_new(&options, source.name, source.bytes, source.length);
}

/* ---- Seeing ---- */

static bool selects_the_same(const Compilation *a, const Compilation *b)
{
    const char *x = a->options.opt.function, *y = b->options.opt.function;
    return x && y ? strcmp(x, y) == 0 : x == y;
}

static Status open_configurations(Engine *engine, Configurations *configurations)
{
    const json_t *list = json_object_get(engine->request, "configurations");
    size_t count = json_array_size(list);
    if (count < 1 || count > MAX_CONFIGURATIONS)
        return usage_error("the viewer shows one configuration or two, not %zu", count);
    for (size_t i = 0; i < count; i++) {
        const char *words = json_string_value(json_array_get(list, i));
        Compilation *compilation = open_compilation(engine, words, false);
        if (!compilation)
            return STATUS_USAGE;
        compilation->options.warnings.silent |= i > 0;
        configurations->compilations[configurations->count++] = compilation;
        configurations->names[i] = words[strspn(words, " ")] ? words : level_name(LEVEL_0);
        if (!selects_the_same(compilation, configurations->compilations[0]))
            return usage_error("both configurations need the same --function");
    }
    configurations->common.opt.function = configurations->compilations[0]->options.opt.function;
    return STATUS_OK;
}

static json_t *answer_see(Engine *engine)
{
    Configurations configurations = {0};
    json_t *page = NULL;
    Status status = open_configurations(engine, &configurations);
    if (status == STATUS_OK)
        status = explore_data(&configurations, &engine->arena, &page);
    for (int i = 0; i < configurations.count; i++)
        compilation_free(configurations.compilations[i]);
    return status == STATUS_OK ? json_pack("{ss so}", "kind", "seen", "page", page)
                               : refusal(status);
}

/* ---- The rest ---- */

static json_t *answer_check(Engine *engine)
{
    return check_source(request_source(engine), &engine->arena);
}

static json_t *answer_passes(Engine *engine)
{
    (void)engine;
    static const Level levels[] = {LEVEL_0, LEVEL_1, LEVEL_2,   LEVEL_3,
                                   LEVEL_S, LEVEL_G, LEVEL_FAST};
    json_t *passes = json_array();
    for (const Pass *pass = pass_table; pass < pass_table + PASS_COUNT; pass++) {
        json_t *numbers = json_array();
        for (int i = 0; i < COUNT_OF(levels); i++)
            if (pass->levels >> levels[i] & 1)
                json_array_append_new(numbers, json_integer(i));
        json_array_append_new(passes, json_pack("{ss ss so sb}", "name", pass->name, "summary",
                                                pass->summary, "levels", numbers, "isOfBackEnd",
                                                pass->kind == IN_BACKEND));
    }
    return passes;
}

static json_t *answer_explain(Engine *engine)
{
    Text text = {0};
    bool is_known = explain_diagnostic(request_string(engine, "code"), &text);
    json_t *answer = is_known ? escape_json(text.bytes, text.length) : NULL;
    text_free(&text);
    return answer;
}

static json_t *answer_position(Engine *engine)
{
    return describe_position(engine, (Pos){(int)request_integer(engine, "line"),
                                           (int)request_integer(engine, "column")});
}

static const struct {
    const char *ask;
    json_t *(*answer)(Engine *engine);
} requests[] = {
    {"check", answer_check},     {"see", answer_see},           {"passes", answer_passes},
    {"explain", answer_explain}, {"position", answer_position}, {"open", answer_open},
    {"run", answer_run},         {"counts", answer_counts},     {"start", answer_start},
    {"listing", answer_listing}, {"begin", answer_begin},       {"breakpoints", answer_breakpoints},
    {"advance", answer_advance}, {"sizes", answer_sizes},       {"frames", answer_frames},
    {"scopes", answer_scopes},   {"elements", answer_elements}, {"value", answer_value},
    {"heap", answer_heap},
};

json_t *engine_answer(Engine *engine, const json_t *request)
{
    engine->request = request;
    const char *ask = request_string(engine, "ask");
    for (int i = 0; i < COUNT_OF(requests); i++) {
        if (strcmp(ask, requests[i].ask) == 0) {
            json_t *answer = requests[i].answer(engine);
            arena_free(&engine->arena);
            return answer;
        }
    }
    internal_error("there is no request '%s'", ask);
}
