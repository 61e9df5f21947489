/* What the command line of `grade` asks for. driver/help/grade.txt explains each option. */
#ifndef LAB_GRADE_REQUEST_H
#define LAB_GRADE_REQUEST_H

#include "lab/run/compare.h"
#include "support/vec.h"

typedef enum {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_CSV,
    FORMAT_JUNIT,
    FORMAT_GRADESCOPE
} Format;

typedef struct {
    StringVec suites;
    const char *compiler, *compiler_dir, *compilers, *build, *programs;
    StringVec configs; /* of pclc; there is at least one, unless another compiler is graded */

    Comparison comparison;
    bool portable, compile_only, update;

    double timeout;
    int64_t memory; /* in bytes */
    StringVec allowed, denied;
    bool no_sandbox;

    Format format;
    const char *output; /* "-" is standard output */
    const char *details, *visibility;

    int64_t jobs;
    int shard, shard_count; /* the first shard is 0 */
} Request;

Status grade_request_read(Request *request, Arena *arena, int count, const char *const *args);

static inline bool grades_class(const Request *request)
{
    return request->compilers || request->programs;
}

static inline bool uses_pclc(const Request *request)
{
    return !request->compiler && !request->compilers && !request->compiler_dir;
}

static inline bool is_in_shard(const Request *request, int index)
{
    return index % request->shard_count == request->shard;
}

#endif
