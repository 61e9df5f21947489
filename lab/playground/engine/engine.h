/* pclc as the playground sees it: a request in JSON goes in, and an answer comes out. protocol.ts
 * has the shapes of the answers, and service.ts makes the requests.
 *
 * This is portable C. In the browser wasi/ stands in for the operating system. Messages go to
 * standard error and a program has the standard streams, as always. */
#ifndef LAB_PLAYGROUND_ENGINE_ENGINE_H
#define LAB_PLAYGROUND_ENGINE_ENGINE_H

#include "driver/pipeline.h"
#include "ir/interpret/inspect.h"
#include "lab/lsp/positions.h"

/* A zeroed one is ready. It answers any number of questions, but runs only one program. */
typedef struct {
    Arena arena; /* for one request */
    const json_t *request;

    /* Of the program that runs. */
    Arena lasting;
    Compilation *compilation;
    Positions positions;
    Stepper stepper;           /* a plain run uses only its machine */
    VEC(const Quad *) listing; /* for each row its quadruple, or NULL */
    Map rows;                  /* from a quadruple to the number of its first row */
} Engine;

/* `ask` names what is wanted. NULL is JSON's null. */
json_t *engine_answer(Engine *engine, const json_t *request);

/* ---- engine.c: what the other files share ---- */

const char *request_string(const Engine *engine, const char *key);
int64_t request_integer(const Engine *engine, const char *key);

/* The request's `source`, compiled with these options. NULL after reporting an option that is wrong
 * or can have no effect here. */
Compilation *open_compilation(Engine *engine, const char *words, bool interprets);

json_t *refusal(Status status);
json_t *describe_position(const Engine *engine, Pos pos);

/* ---- running.c ---- */

json_t *answer_open(Engine *engine);
json_t *answer_run(Engine *engine);
json_t *answer_counts(Engine *engine);
json_t *answer_start(Engine *engine);
json_t *answer_listing(Engine *engine);
json_t *answer_breakpoints(Engine *engine);
json_t *answer_begin(Engine *engine);
json_t *answer_advance(Engine *engine);

/* ---- state.c ---- */

json_t *answer_sizes(Engine *engine);
json_t *answer_frames(Engine *engine);
json_t *answer_scopes(Engine *engine);
json_t *answer_elements(Engine *engine);
json_t *answer_value(Engine *engine);
json_t *answer_heap(Engine *engine);

#endif
