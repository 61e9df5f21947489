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
    const char *path; /* "-" is standard output */
    Format format;
} Destination;

typedef struct {
    StringVec suites, excluded;
    const char *compiler, *compiler_dir, *compilers, *build, *programs, *roster;
    StringVec configs; /* of pclc; there is at least one, unless another compiler is graded */

    Comparison comparison;
    bool portable, compile_only, interface, update, dry_run;

    double timeout;
    int64_t memory; /* in bytes */
    StringVec allowed, denied, environment;
    bool no_sandbox;

    VEC(Destination) reports; /* at least one */
    const char *details, *visibility, *results;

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
