/* A check keeps the position of its `[` through every pass, and so do its copies and the remarks
 * on it. Its fate follows from the copies that are left, and the reasons are the remarks. */
#include "lab/explore/checks.h"

#include "opt/analysis/loops.h"

/* How the remarks of remove_check begin. */
#define CHECK_REMOVED "check removed"

enum {
    MAX_REASONS = 6
};

struct Access {
    Pos pos;
    int hot_copies, cold_copies; /* a cold one is in a loop that runs only if a guard fails */
    bool was_hoisted, is_guarded;
    VEC(const Remark *) changes;
    const Remark *refusal; /* the last reason for keeping it */
};

static Access *access_at(const Accesses *accesses, Pos pos)
{
    return map_get(&accesses->by_position, pair_key(pos.line, pos.column));
}

static void add_accesses(Accesses *accesses, Arena *arena, const Function *function)
{
    for (const Block *block = function->entry; block; block = block->next) {
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            if (quad->op != accesses->op || access_at(accesses, quad->pos))
                continue;
            Access *access = NEW(arena, Access);
            access->pos = quad->pos;
            VEC_PUSH(arena, &accesses->list, access);
            map_put(arena, &accesses->by_position, pair_key(quad->pos.line, quad->pos.column),
                    access);
        }
    }
}

Accesses find_accesses(Compilation *compilation, Opcode op)
{
    Accesses accesses = {.op = op};
    FunctionVec functions = compilation->program->functions;
    for (int i = 0; i < functions.count; i++)
        if (function_is_selected(&compilation->options.opt, functions.items[i]->name))
            add_accesses(&accesses, &compilation->arena, functions.items[i]);
    return accesses;
}

static bool is_in_cold_loop(const Loop *loop)
{
    for (; loop && loop->height <= MAX_LOOP_HEIGHT; loop = loop->parent)
        if (loop->header->is_cold)
            return true;
    return false;
}

static void count_copies(const Accesses *accesses, const Function *function)
{
    Arena scratch = {0};
    const LoopForest *forest = loops_find(function, &scratch);
    for (const Block *block = function->entry; block; block = block->next) {
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            Access *access = access_at(accesses, quad->pos);
            if (!access || quad->op != accesses->op || !quad_is_open_check(quad))
                continue;
            if (is_in_cold_loop(innermost_loop(forest, block)))
                access->cold_copies++;
            else
                access->hot_copies++;
        }
    }
    arena_free(&scratch);
}

static void note_remark(const Accesses *accesses, Arena *arena, const Remark *remark)
{
    const char *spelling = op_table[accesses->op].spelling;
    Access *access = access_at(accesses, remark->pos);
    if (!access || !remark->quad || strncmp(remark->quad, spelling, strlen(spelling)) != 0)
        return;
    if (remark->missed) {
        access->refusal = remark;
        return;
    }
    bool hoists = strcmp(remark->pass, pass_table[PASS_LICM].name) == 0;
    access->was_hoisted |= hoists;
    access->is_guarded |= strcmp(remark->pass, pass_table[PASS_VERSION_LOOPS].name) == 0;
    bool is_news = hoists || strncmp(remark->message, CHECK_REMOVED, strlen(CHECK_REMOVED)) == 0;
    for (int i = 0; i < access->changes.count; i++)
        is_news &= strcmp(access->changes.items[i]->message, remark->message) != 0;
    if (is_news && access->changes.count < MAX_REASONS)
        VEC_PUSH(arena, &access->changes, remark);
}

static const char *fate_of(const Access *access)
{
    if (access->is_guarded && access->hot_copies == 0)
        return "moved";
    if (access->hot_copies + access->cold_copies == 0)
        return "removed";
    return access->was_hoisted ? "moved" : "kept";
}

static void add_reason(json_t *reasons, const char *pass, const char *message)
{
    json_array_append_new(reasons, json_pack("[ss]", pass, message));
}

static json_t *describe_check(const Access *access, const OptOptions *options)
{
    const char *fate = fate_of(access);
    json_t *reasons = json_array();
    if (strcmp(fate, "kept") == 0 && access->refusal)
        add_reason(reasons, access->refusal->pass, access->refusal->message);
    else if (strcmp(fate, "kept") == 0 && !pass_is_on(options, PASS_BCE))
        add_reason(reasons, pass_table[PASS_BCE].name, "this pass is off; -O2 has it");
    for (int i = 0; i < access->changes.count; i++)
        add_reason(reasons, access->changes.items[i]->pass, access->changes.items[i]->message);
    if (strcmp(fate, "removed") == 0 && access->changes.count == 0)
        add_reason(reasons, "", "the code around it was removed");
    return json_pack("{sisisssiso}", "line", access->pos.line, "column", access->pos.column, "fate",
                     fate, "copies", access->hot_copies + access->cold_copies, "reasons", reasons);
}

json_t *describe_checks(const Accesses *accesses, Compilation *compilation)
{
    FunctionVec functions = compilation->program->functions;
    for (int i = 0; i < functions.count; i++)
        count_copies(accesses, functions.items[i]);
    for (int i = 0; i < compilation->journal.remarks.count; i++)
        note_remark(accesses, &compilation->arena, &compilation->journal.remarks.items[i]);
    json_t *checks = json_array();
    for (int i = 0; i < accesses->list.count; i++)
        json_array_append_new(checks,
                              describe_check(accesses->list.items[i], &compilation->options.opt));
    return checks;
}
