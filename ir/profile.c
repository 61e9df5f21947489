/* Instrumenting a program, and reading its counts back.
 *
 *     if i < n goto B1 else B2     =>     $1 := i < n;  profile.count(7, $1);
 *                                         if i < n goto B1 else B2
 *
 * To the passes that call is output, which they neither drop nor reorder. So the counts are the
 * same at every level, and right at the moment of a run-time error. */
#include "ir/profile.h"

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/library.h"
#include "runtime/profile.h"

#include <inttypes.h>
#include <stdlib.h>

/* ---- Telling whether a subprogram has changed ---- */

/* Without the suffix that makes it unique, which depends on the rest of the program. */
static uint64_t mix_name(uint64_t hash, const char *name)
{
    for (; name && *name && *name != '.'; name++)
        hash = hash_mix(hash, (unsigned char)*name);
    return hash_mix(hash, 1);
}

static uint64_t mix_value(uint64_t hash, const Value *value)
{
    if (is_constant(value))
        return hash_mix(hash, (uint64_t)value->constant.integer);
    return mix_name(hash, is_variable(value) ? value->name : value->object->name);
}

/* Positions do not count, so comments and layout may change. Nor does what options decide. */
static uint64_t checksum_of(const Function *function)
{
    uint64_t hash = 0;
    for (const Block *block = function->entry; block; block = block->next) {
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            hash = hash_mix(hash, (uint64_t)quad->op << 16 | quad->type << 8 | quad->relation);
            hash = mix_name(hash, quad->result ? quad->result->name : NULL);
            hash = mix_name(hash, quad->op == OP_CALL ? quad->callee->name : NULL);
            for (int i = 0; i < input_count(quad); i++)
                hash = mix_value(hash, arg(quad, i));
        }
        for (int i = 0; i < block->succs.count; i++)
            hash = hash_mix(hash, successor(block, i)->id);
    }
    return hash;
}

/* ---- Instrumenting ---- */

typedef struct {
    Text text; /* the file's name, a NUL, and a profile in which every count is 0 */
    int count; /* of its lines */
} CountingPlan;

static void emit_count(CountingPlan *plan, Builder builder, uint64_t checksum, int number,
                       Value *holds)
{
    Program *program = builder_program(&builder);
    text_printf(&plan->text, "%s %" PRIx64 " %d %d:%d 0 0 0\n", builder.block->function->name,
                checksum, number, builder.pos.line, builder.pos.column);
    Value *args[] = {constant_integer(program, plan->count++), holds};
    emit_call(&builder, program->library.items[LIB_PROFILE_COUNT], args);
}

static void instrument_function(CountingPlan *plan, const Function *function)
{
    uint64_t checksum = checksum_of(function);
    Builder start = builder_at_start(function->entry);
    start.pos = function->pos;
    emit_count(plan, start, checksum, 0, constant_boolean(function->program, true));
    int number = 1;
    for (const Block *block = function->entry; block; block = block->next) {
        Quad *branch = block->last;
        if (branch->op != OP_BRANCH)
            continue;
        Builder builder = builder_before(branch);
        Value *holds = emit_compare(&builder, branch->relation, arg(branch, 0), arg(branch, 1));
        emit_count(plan, builder, checksum, number++, holds);
    }
}

bool profile_instrument(Program *program, const char *path)
{
    Function *begin = program->library.items[LIB_PROFILE_BEGIN];
    for (const Block *block = program->main->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            if (quad->op == OP_CALL && quad->callee == begin)
                return false;
    CountingPlan plan = {0};
    text_add_bytes(&plan.text, path, strlen(path) + 1);
    for (int i = 0; i < program->functions.count; i++)
        instrument_function(&plan, program->functions.items[i]);

    int64_t size = (int64_t)plan.text.length + 1;
    const char *bytes = arena_string(program->arena, plan.text.bytes, plan.text.length);
    Builder builder = builder_at_start(program->main->entry);
    Value *args[] = {string_new(program, "profile", bytes, size)->address,
                     constant_integer(program, size)};
    emit_call(&builder, begin, args);
    text_free(&plan.text);
    return true;
}

/* ---- Annotating ---- */

/* `entry` is the first of the function's counters. Returns false if any is missing. */
static bool annotate_function(const Function *function, const PclCounter *entry,
                              const PclCounter *end)
{
    unsigned branches = 0;
    for (const Block *block = function->entry; block; block = block->next)
        branches += block->last->op == OP_BRANCH;
    /* Keys are sorted and distinct, so if the last is in its place, then all are. */
    if (end - entry <= (ptrdiff_t)branches || entry[branches].number != branches ||
        entry[branches].checksum != entry->checksum ||
        strcmp(entry[branches].unit, entry->unit) != 0)
        return false;
    const PclCounter *counter = entry;
    for (const Block *block = function->entry; block; block = block->next) {
        if (block->last->op != OP_BRANCH)
            continue;
        counter++;
        for (int i = 0; i < 2; i++)
            block->succs.items[i]->counts =
                (EdgeCounts){(float)counter->taken[i], (float)counter->misses};
    }
    return true;
}

/* `first` is the first counter under the function's name, or NULL. Returns why none fit, or NULL.
 */
static const char *find_counts(const Function *function, const PclCounter *first,
                               const PclCounter *end)
{
    if (!first)
        return "it is not in";
    uint64_t checksum = checksum_of(function);
    for (const PclCounter *at = first; at < end && strcmp(at->unit, function->name) == 0; at++)
        if (at->checksum == checksum)
            return annotate_function(function, at, end) ? NULL : "some of them are missing from";
    return "it has changed since the runs in";
}

void profile_annotate(Program *program, Text *text, const char *path, Diagnostics *diagnostics)
{
    if (!pcl_is_profile(text_string(text))) {
        diagnose(diagnostics, WARNING_PROFILE, (Span){0},
                 "no counts are used: '%s' does not begin with '" PROFILE_HEADER "'", path);
        return;
    }
    PclProfile profile = {0};
    pcl_profile_parse(&profile, text->bytes, text->length);
    PclCounter *counters = require_memory(profile.counters);
    pcl_profile_merge(&profile);
    Arena arena = {0};
    NameTable units = {0};
    for (size_t i = profile.count; i-- > 0;)
        name_intern(&arena, &units, counters[i].unit, strlen(counters[i].unit))->meaning =
            &counters[i];

    for (int i = 0; i < program->functions.count; i++) {
        const Function *function = program->functions.items[i];
        const Name *name = name_find(&units, function->name, strlen(function->name));
        const char *reason =
            find_counts(function, name ? name->meaning : NULL, counters + profile.count);
        if (reason)
            diagnose(diagnostics, WARNING_PROFILE, span_at(function->pos, 0),
                     "'%s' gets no counts: %s '%s'", function->name, reason, path);
    }
    arena_free(&arena);
    free(counters);
}
