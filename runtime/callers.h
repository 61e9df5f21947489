/* The callers of a run-time error. A host finds them, and the library folds and prints them. */
#ifndef RUNTIME_CALLERS_H
#define RUNTIME_CALLERS_H

#include "runtime/runtime.h"

#include <stddef.h>

/* ---- callers.c ---- */

/* Adds the next call, from the innermost outwards. The name must last. */
void pcl_add_caller(PclPos pos, const char *name, int name_length);

/* A line for each, on standard error. */
void pcl_print_callers(const char *source_name);

/* ---- call_sites.c: for compiled programs ---- */

/* A list of calls: those of `inner`, its own unless `caller` is null, and those of `outer`. */
typedef struct PclCall {
    PclPos pos;
    const char *caller;
    const struct PclCall *inner, *outer;
} PclCall;

/* A call instruction. A back end may put these in the section `pcl_call_sites`, in any order. If it
 * calls the library, its `callee` is the position at which that would report an error. */
typedef struct {
    uintptr_t returns_to;       /* 0 for a sibling call, which is a jump */
    uintptr_t function, callee; /* the addresses of their code */
    uint64_t frame_size;        /* the bytes between this return address and the function's own */
    PclCall call;
} PclCallSite;

/* A back end that cannot make that table keeps a list instead, with a link for each call that is
 * under way. `pcl_calls` is the innermost. */
typedef struct PclCallLink {
    const struct PclCallLink *outer;
    const PclCall *call;
} PclCallLink;

extern const PclCallLink *pcl_calls;

/* Adds the calls that are under way on the stack between the two addresses, at an error at `pos`.
 */
void pcl_add_callers_on_stack(const char *bottom, const char *top, PclPos pos);

#endif
