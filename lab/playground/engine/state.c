/* The state of a stopped program, as JSON. ir/interpret/inspect.h does the reading. */
#include "lab/playground/engine/engine.h"

#include "ir/inlined.h"
#include "lab/report/escape.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    LARGEST_PAGE = 1000
};

/* The indices that a request's `start` and `count` choose among `total`. */
typedef struct {
    int64_t start, end;
} Window;

static Window window_of(const Engine *engine, int64_t total)
{
    int64_t start = MIN(MAX(request_integer(engine, "start"), 0), total);
    int64_t count = MIN(MAX(request_integer(engine, "count"), 0), LARGEST_PAGE);
    return (Window){start, MIN(start + count, total)};
}

/* ---- Refs ----
 *
 * A Ref is a Location in numbers. The page may keep one while the region's id passes to another
 * object, so it has the region's birth too. */

static json_t *ref_of(Inspector *inspector, Location location)
{
    Pointer address = location.address;
    return json_string(
        arena_printf(&inspector->arena, "%" PRIu32 " %" PRId64 " %" PRId64 " %d %" PRId64,
                     address.region, inspector->stepper->origins.items[address.region].birth,
                     address.offset, location.type->id, location.length));
}

static bool find_ref(const Engine *engine, const Inspector *inspector, Location *location)
{
    char *rest = (char *)request_string(engine, "ref");
    int64_t region = strtoll(rest, &rest, 10), birth = strtoll(rest, &rest, 10);
    int64_t offset = strtoll(rest, &rest, 10), type = strtoll(rest, &rest, 10);
    int64_t length = strtoll(rest, &rest, 10);
    const Stepper *stepper = inspector->stepper;
    const DebugInfo *debug = stepper->program->debug;
    if (region < 0 || region >= stepper->origins.count || type < 0 || type >= debug->types.count ||
        stepper->origins.items[region].birth != birth)
        return false;
    *location = location_of((Pointer){offset, (RegionId)region}, debug->types.items[type], length);
    return location_is_valid(inspector, *location);
}

/* ---- Values ---- */

static json_t *describe_reading(const Engine *engine, Inspector *inspector, Reading reading)
{
    static const char *const kinds[] = {[READING_SCALAR] = "scalar",
                                        [READING_ARRAY] = "array",
                                        [READING_NIL] = "nil",
                                        [READING_POINTER] = "pointer",
                                        [READING_DANGLING] = "dangling"};
    json_t *value = json_pack("{ss ss so}", "kind", kinds[reading.kind], "type", reading.type,
                              "text", escape_json(reading.text, strlen(reading.text)));
    if (reading.kind == READING_ARRAY) {
        json_object_set_new(value, "length", json_integer(reading.location.length));
        json_object_set_new(value, "ref", ref_of(inspector, reading.location));
    } else if (reading.kind == READING_POINTER) {
        json_object_set_new(value, "target", ref_of(inspector, reading.location));
        int64_t block = engine->stepper.origins.items[reading.location.address.region].block;
        if (block)
            json_object_set_new(value, "block", json_integer(block));
    } else if (reading.kind == READING_DANGLING) {
        json_object_set_new(value, "endedAt", describe_position(engine, reading.ended_at));
    }
    return value;
}

static json_t *describe_location(const Engine *engine, Inspector *inspector, Location location)
{
    return describe_reading(engine, inspector, inspect_location(inspector, location));
}

/* Its memory ends with the request. */
static Inspector inspector_of(Engine *engine)
{
    return (Inspector){&engine->stepper, {.parent = &engine->arena}};
}

json_t *answer_value(Engine *engine)
{
    Inspector inspector = inspector_of(engine);
    Location location;
    return find_ref(engine, &inspector, &location) ? describe_location(engine, &inspector, location)
                                                   : NULL;
}

json_t *answer_elements(Engine *engine)
{
    Inspector inspector = inspector_of(engine);
    json_t *elements = json_array();
    Location array;
    if (!find_ref(engine, &inspector, &array) || !is_array_type(array.type))
        return elements;
    Window window = window_of(engine, array.length);
    for (int64_t i = window.start; i < window.end; i++)
        json_array_append_new(elements,
                              describe_location(engine, &inspector, element_location(array, i)));
    return elements;
}

json_t *answer_heap(Engine *engine)
{
    Inspector inspector = inspector_of(engine);
    const Origin *origins = engine->stepper.origins.items;
    json_t *blocks = json_array();
    Window window = window_of(engine, engine->stepper.living_blocks);
    RegionId id = 0;
    for (int64_t i = 0; i < window.end; i++) {
        id = origins[id].newer;
        if (i < window.start)
            continue;
        json_t *value = describe_location(engine, &inspector, block_location(&inspector, id));
        json_array_append_new(
            blocks, json_pack("{sI so so}", "number", (json_int_t)origins[id].block, "madeAt",
                              describe_position(engine, origins[id].made_by->pos), "value", value));
    }
    return blocks;
}

/* ---- The stack ---- */

json_t *answer_sizes(Engine *engine)
{
    return json_pack("{si sI}", "depth", engine->stepper.depth, "heapBlocks",
                     (json_int_t)engine->stepper.living_blocks);
}

json_t *answer_frames(Engine *engine)
{
    const Stepper *stepper = &engine->stepper;
    json_t *frames = json_array();
    Window window = window_of(engine, stepper->depth);
    Activation activation = activation_at(stepper, (int)window.start);
    for (int64_t i = window.start; i < window.end; i++) {
        const Quad *quad = activation.quad;
        const Function *function = quad->block->function;
        const int *row = map_get(&engine->rows, pointer_key(quad));
        const char *name =
            arena_string(&engine->arena, function->name, source_name_length(function));
        json_array_append_new(
            frames, json_pack("{ss so si}", "name", name, "position",
                              describe_position(engine, quad->pos.line ? quad->pos : function->pos),
                              "row", row ? *row : 0));
        activation = activation_below(stepper, activation);
    }
    return frames;
}

static json_t *describe_scope(const Engine *engine, Inspector *inspector, const ScopeView *view)
{
    static const char *const kinds[] = {[VIEW_LOCAL] = "local",
                                        [VIEW_ENCLOSING] = "enclosing",
                                        [VIEW_GLOBAL] = "global",
                                        [VIEW_TEMPORARIES] = "temporaries"};
    static const char *const roles[] = {[ROLE_VARIABLE] = "variable",
                                        [ROLE_PARAMETER] = "parameter",
                                        [ROLE_REFERENCE] = "var parameter",
                                        [ROLE_RESULT] = "result"};
    json_t *variables = json_array();
    for (int i = 0; i < view->variables.count; i++) {
        const NamedReading *variable = &view->variables.items[i];
        json_array_append_new(variables,
                              json_pack("{ss ss so}", "name", variable->name, "role",
                                        roles[variable->role], "value",
                                        describe_reading(engine, inspector, variable->reading)));
    }
    return json_pack("{ss ss so}", "kind", kinds[view->kind], "name", view->name, "variables",
                     variables);
}

json_t *answer_scopes(Engine *engine)
{
    Inspector inspector = inspector_of(engine);
    json_t *scopes = json_array();
    int64_t frame = request_integer(engine, "frame");
    if (frame < 0 || frame >= engine->stepper.depth)
        return scopes;
    ScopeViews views = inspect_scopes(&inspector, activation_at(&engine->stepper, (int)frame));
    for (int i = 0; i < views.count; i++)
        json_array_append_new(scopes, describe_scope(engine, &inspector, &views.items[i]));
    return scopes;
}
