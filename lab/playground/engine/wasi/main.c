/* The WebAssembly module's exports. JSON values live in JavaScript: see ../jansson.ts. */
#include "lab/playground/engine/engine.h"

json_t *answer(const json_t *request);
void *allocate(size_t size);
void forget(void);

static Engine engine;

/* What JavaScript puts into our memory for one request. */
static Arena handles;

json_t *answer(const json_t *request)
{
    return engine_answer(&engine, request);
}

void *allocate(size_t size)
{
    return arena_alloc(&handles, size);
}

void forget(void)
{
    arena_free(&handles);
}

/* ---- The two functions of Jansson that are easier in C ---- */

json_t *json_sprintf(const char *fmt, ...)
{
    va_list args;
    va_start(args, fmt);
    const char *string = arena_vprintf(&handles, fmt, args);
    va_end(args);
    return json_string(string);
}

/* Only --diagnostics=json would call it, and that option is refused. */
char *json_dumps(const json_t *json, size_t flags)
{
    (void)json, (void)flags;
    internal_error("the playground writes no JSON text");
}
