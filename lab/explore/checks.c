/* Following the checks through the passes.
 *
 * An access is known by the position of its `[`, which its check keeps, and so does every copy that
 * inlining or a pass on loops makes. After each pass we look at which copies have come and gone. A
 * copy is known by its address, and the remarks on that quadruple give the reason for its fate. */
#include "lab/explore/checks.h"

#include "ir/inlined.h"
#include "opt/analysis/loops.h"

/* How the remarks of bce and remove_check begin. */
#define CHECK_KEPT "check kept"
#define CHECK_REMOVED "check removed"

enum {
    MAX_NAMED_CALLS = 6,
    MAX_LOOK_BACK = 64 /* among an access's copies, for the model of a new one */
};

/* From the best to the worst, apart from the last two. */
typedef enum {
    FATE_REMOVED,
    FATE_MOVED,
    FATE_KEPT,
    FATE_SPARE,   /* kept, in code that only stands by for a faster copy */
    FATE_REPLACED /* by copies of itself, which tell the story */
} Fate;

static const char *const fate_names[] = {"removed", "moved", "kept", "spare"};

typedef struct Access Access;

typedef struct {
    Access *access;
    const Quad *quad; /* NULL for code that was made without the check */
    const Function *function;
    int inlined_at;
    const char *maker; /* a pass, or NULL for the original */
    int born, seen;    /* by the clock */
    bool is_gone;
    Fate fate;
    const char *pass, *reason; /* for the fate so far, or NULL */
} Copy;

typedef VEC(Copy *) CopyVec;

struct Access {
    Pos pos;
    CopyVec copies;
    int last_birth, last_cover; /* by the clock */
};

struct Accesses {
    Compilation *compilation;
    Arena *arena;
    Opcode op; /* of their checks */
    VEC(Access *) list;
    Map by_position;
    Map copies;  /* by quadruple */
    Map present; /* by function, a CopyVec of what it held when it was last seen */
    int clock;   /* counts the runs of a pass on a function */
    int remarks_seen, loops_seen;
    PassObserver next_observer;
};

/* These passes put faster code in front of a loop, and test beforehand that its checks would pass.
 * The loop stays, for the other iterations. */
static const char *const covering_passes[PASS_COUNT] = {
    [PASS_VECTORIZE] = "a test ahead of the vector iterations covers it",
    [PASS_LOOP_IDIOM] = "a test before the call that does the loop's work covers it",
    [PASS_UNROLL_AND_JAM] = "a test ahead of the jammed iterations covers it",
    [PASS_INTERCHANGE_LOOPS] = "a test ahead of the interchanged loops covers it",
};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static void decide(Copy *copy, Fate fate, const char *pass, const char *reason)
{
    copy->fate = fate;
    copy->pass = pass;
    copy->reason = reason;
}

/* ---- Copies that come ---- */

static Access *access_of(const Accesses *accesses, const Quad *quad)
{
    if (quad->op != accesses->op)
        return NULL;
    return map_get(&accesses->by_position, pair_key(quad->pos.line, quad->pos.column));
}

/* No pass says what it has copied. The best guess is the latest older copy in the same function
 * that came through the same calls, and is no spare. */
static const Copy *find_model(const Copy *copy)
{
    CopyVec copies = copy->access->copies;
    const Copy *best = NULL;
    int best_rank = 0;
    for (int i = copies.count - 1; i >= MAX(copies.count - MAX_LOOK_BACK, 0); i--) {
        const Copy *other = copies.items[i];
        bool is_here = other->function == copy->function;
        int rank = 8 * (is_here && other->inlined_at == copy->inlined_at) + 4 * is_here +
                   2 * (other->reason != NULL) + (other->fate != FATE_SPARE);
        if (!other->is_gone && other->born < copy->born && rank > best_rank) {
            best = other;
            best_rank = rank;
        }
    }
    return best;
}

static Copy *add_copy(Accesses *accesses, Copy fields)
{
    Copy *copy = NEW(accesses->arena, Copy);
    *copy = fields;
    copy->born = accesses->clock;
    VEC_PUSH(accesses->arena, &copy->access->copies, copy);
    return copy;
}

/* NULL unless it is the check of an access. A new copy shares the fate of its model so far. */
static Copy *copy_for(Accesses *accesses, const Quad *quad, const Function *function,
                      const char *pass)
{
    Access *access = access_of(accesses, quad);
    Copy *copy = access ? map_get(&accesses->copies, pointer_key(quad)) : NULL;
    if (copy || !access)
        return copy;
    copy = add_copy(accesses,
                    (Copy){access, quad, function, quad->inlined_at, pass, .fate = FATE_KEPT});
    map_put(accesses->arena, &accesses->copies, pointer_key(quad), copy);
    access->last_birth = accesses->clock;
    const Copy *model = find_model(copy);
    if (model)
        decide(copy, model->fate, model->pass, model->reason);
    return copy;
}

/* Returns the copies that the function held before. */
static CopyVec find_present(Accesses *accesses, const Function *function, const char *pass)
{
    CopyVec *present = map_get(&accesses->present, pointer_key(function));
    if (!present) {
        present = NEW(accesses->arena, CopyVec);
        map_put(accesses->arena, &accesses->present, pointer_key(function), present);
    }
    CopyVec before = *present;
    *present = (CopyVec){0};
    for (const Block *block = function->entry; block; block = block->next) {
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            Copy *copy = quad_is_open_check(quad) ? copy_for(accesses, quad, function, pass) : NULL;
            if (!copy)
                continue;
            copy->function = function;
            copy->inlined_at = quad->inlined_at;
            copy->seen = accesses->clock;
            VEC_PUSH(accesses->arena, present, copy);
        }
    }
    return before;
}

/* ---- What happens to them ---- */

static void note_remark(Copy *copy, const Remark *remark)
{
    bool is_licm = strcmp(remark->pass, pass_table[PASS_LICM].name) == 0;
    bool is_guard = strcmp(remark->pass, pass_table[PASS_VERSION_LOOPS].name) == 0;
    if (starts_with(remark->message, CHECK_REMOVED)) {
        decide(copy, is_guard ? FATE_MOVED : FATE_REMOVED, remark->pass, remark->message);
        copy->is_gone = true;
    } else if (copy->fate == FATE_KEPT && is_licm && !remark->missed) {
        decide(copy, FATE_MOVED, remark->pass, remark->message);
    } else if (copy->fate == FATE_KEPT && starts_with(remark->message, CHECK_KEPT)) {
        decide(copy, FATE_KEPT, remark->pass, remark->message);
    }
}

static void note_remarks(Accesses *accesses, const Function *function)
{
    const Journal *journal = &accesses->compilation->journal;
    for (; accesses->remarks_seen < journal->remarks.count; accesses->remarks_seen++) {
        const Remark *remark = &journal->remarks.items[accesses->remarks_seen];
        Copy *copy =
            remark->subject ? copy_for(accesses, remark->subject, function, remark->pass) : NULL;
        if (copy)
            note_remark(copy, remark);
    }
}

/* A copy that has gone without a remark. If it is still in a block, that may be one that inlining
 * has moved to a function that is yet to be looked at. */
static void note_loss(const Accesses *accesses, Copy *copy, PassId pass)
{
    const Block *block = copy->quad->block;
    if (block && block->function != copy->function)
        return;
    copy->is_gone = true;
    const char *name = pass_table[pass].name;
    if (copy->access->last_birth == accesses->clock || copy->fate == FATE_SPARE)
        decide(copy, FATE_REPLACED, NULL, NULL);
    else if (pass == PASS_UNIFY_CODE || pass == PASS_IF_CONVERT)
        decide(copy, FATE_REMOVED, name, "the same check of another path serves for both");
    else
        decide(copy, FATE_REMOVED, name, "the code around it was removed");
}

static void stand_by(Copy *copy, PassId pass)
{
    decide(copy, FATE_SPARE, pass_table[pass].name,
           "it is made only in the iterations that the faster code leaves over");
}

static bool is_in_any(const Loop *loop, const Map *headers)
{
    for (; loop && loop->height <= MAX_LOOP_HEIGHT; loop = loop->parent)
        if (map_get(headers, pointer_key(loop->header)))
            return true;
    return false;
}

/* After one of `covering_passes`. The copies that it makes itself are of a loop that stands by. */
static void note_covers(Accesses *accesses, const Function *function, PassId pass)
{
    Arena scratch = {0};
    Map headers = {0};
    BlockVec rewritten = accesses->compilation->journal.rewritten_loops;
    for (int i = accesses->loops_seen; i < rewritten.count; i++)
        map_put(&scratch, &headers, pointer_key(rewritten.items[i]), rewritten.items[i]);
    const LoopForest *forest = loops_find(function, &scratch);
    CopyVec present = *(CopyVec *)map_get(&accesses->present, pointer_key(function));
    for (int i = 0; i < present.count; i++) {
        Copy *copy = present.items[i];
        if (copy->born == accesses->clock ||
            !is_in_any(innermost_loop(forest, copy->quad->block), &headers))
            continue;
        const char *name = pass_table[pass].name;
        add_copy(accesses, (Copy){copy->access, NULL, function, copy->inlined_at, name,
                                  .is_gone = true, FATE_MOVED, name, covering_passes[pass]});
        copy->access->last_cover = accesses->clock;
        stand_by(copy, pass);
    }
    for (int i = 0; i < present.count; i++)
        if (present.items[i]->born == accesses->clock &&
            present.items[i]->access->last_cover == accesses->clock)
            stand_by(present.items[i], pass);
    arena_free(&scratch);
}

static bool is_in_cold_loop(const Loop *loop)
{
    for (; loop && loop->height <= MAX_LOOP_HEIGHT; loop = loop->parent)
        if (loop->header->is_cold)
            return true;
    return false;
}

/* After version-loops, whose old loop runs only if the test before it fails. */
static void note_fallbacks(Accesses *accesses, const Function *function)
{
    Arena scratch = {0};
    const LoopForest *forest = loops_find(function, &scratch);
    CopyVec present = *(CopyVec *)map_get(&accesses->present, pointer_key(function));
    for (int i = 0; i < present.count; i++)
        if (present.items[i]->born == accesses->clock &&
            is_in_cold_loop(innermost_loop(forest, present.items[i]->quad->block)))
            decide(present.items[i], FATE_SPARE, pass_table[PASS_VERSION_LOOPS].name,
                   "it is made only if the test before the loop fails");
    arena_free(&scratch);
}

static void note_changes(Accesses *accesses, PassId pass, const Function *function)
{
    CopyVec before = find_present(accesses, function, pass_table[pass].name);
    note_remarks(accesses, function);
    for (int i = 0; i < before.count; i++) {
        Copy *copy = before.items[i];
        if (copy->function == function && copy->seen != accesses->clock && !copy->is_gone)
            note_loss(accesses, copy, pass);
    }
    if (covering_passes[pass])
        note_covers(accesses, function, pass);
    if (pass == PASS_VERSION_LOOPS)
        note_fallbacks(accesses, function);
}

static void after_pass(void *data, PassId pass, const Function *function, bool changed)
{
    Accesses *accesses = data;
    accesses->clock++;
    if (changed || pass == PASS_RENAME)
        note_changes(accesses, pass, function);
    else
        note_remarks(accesses, function);
    accesses->loops_seen = accesses->compilation->journal.rewritten_loops.count;
    if (accesses->next_observer.after_pass)
        accesses->next_observer.after_pass(accesses->next_observer.data, pass, function, changed);
}

static void add_accesses(Accesses *accesses, const Function *function)
{
    for (const Block *block = function->entry; block; block = block->next) {
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            if (quad->op != accesses->op || access_of(accesses, quad))
                continue;
            Access *access = NEW(accesses->arena, Access);
            access->pos = quad->pos;
            VEC_PUSH(accesses->arena, &accesses->list, access);
            map_put(accesses->arena, &accesses->by_position,
                    pair_key(quad->pos.line, quad->pos.column), access);
        }
    }
    find_present(accesses, function, NULL);
}

Accesses *follow_accesses(Compilation *compilation, Opcode op)
{
    OptOptions *options = &compilation->options.opt;
    Accesses *accesses = NEW(&compilation->arena, Accesses);
    *accesses =
        (Accesses){compilation, &compilation->arena, op, .next_observer = options->observer};
    FunctionVec functions = compilation->program->functions;
    for (int i = 0; i < functions.count; i++)
        if (function_is_selected(options, functions.items[i]->name))
            add_accesses(accesses, functions.items[i]);
    if (accesses->list.count > 0)
        options->observer = (PassObserver){after_pass, accesses};
    return accesses;
}

/* ---- The report ---- */

/* The innermost call comes first. */
static void name_calls(Text *out, const Program *program, int number, int *room)
{
    for (; number && *room >= 0; number = inlined_call(program, number)->outer) {
        const InlinedCall *call = inlined_call(program, number);
        name_calls(out, program, call->inner, room);
        if (*room > 0)
            text_printf(out, "%s %d:%d", *room == MAX_NAMED_CALLS ? ", inlined at" : " and",
                        call->pos.line, call->pos.column);
        else if (*room == 0)
            text_add(out, " and more");
        --*room;
    }
}

static const char *origin_of(const Accesses *accesses, const Copy *copy)
{
    Text text = {0};
    text_printf(&text, "in %s", copy->function->name);
    int room = MAX_NAMED_CALLS;
    name_calls(&text, accesses->compilation->program, copy->inlined_at, &room);
    if (copy->maker && strcmp(copy->maker, pass_table[PASS_INLINE].name) != 0)
        text_printf(&text, ", made by %s", copy->maker);
    const char *origin = arena_string(accesses->arena, text.bytes, text.length);
    text_free(&text);
    return origin;
}

/* Copies of which the same is to be said, such as those of an unrolled loop, share an entry.
 * `entries` has those of `list`, by all that they say. */
static void list_copy(const Accesses *accesses, json_t *list, json_t *entries, const Copy *copy)
{
    const char *pass = copy->pass ? copy->pass : pass_table[PASS_BCE].name, *reason = copy->reason;
    if (!reason)
        reason = pass_is_on(&accesses->compilation->options.opt, PASS_BCE)
                     ? "this pass did not run on it"
                     : "this pass is off; -O2 has it";
    const char *origin = origin_of(accesses, copy), *fate = fate_names[copy->fate];
    const char *key = arena_printf(accesses->arena, "%s %s %s %s", origin, fate, pass, reason);
    json_t *entry = json_object_get(entries, key);
    if (!entry) {
        entry = json_pack("{sssssssssi}", "origin", origin, "fate", fate, "pass", pass, "reason",
                          reason, "count", 0);
        json_object_set(entries, key, entry);
        json_array_append_new(list, entry);
    }
    json_int_t count = json_integer_value(json_object_get(entry, "count"));
    json_object_set_new(entry, "count", json_integer(count + 1));
}

/* A function that was inlined everywhere is no longer there to be seen. */
static bool is_worth_telling(const Accesses *accesses, const Copy *copy)
{
    return copy->fate != FATE_REPLACED && (copy->is_gone || copy->seen == accesses->clock);
}

/* The fate of an access is the worst among its copies. */
static json_t *describe_check(const Accesses *accesses, const Access *access)
{
    json_t *copies = json_array(), *entries = json_object();
    int worst = -1;
    for (int i = 0; i < access->copies.count; i++) {
        const Copy *copy = access->copies.items[i];
        if (!is_worth_telling(accesses, copy))
            continue;
        list_copy(accesses, copies, entries, copy);
        worst = MAX(worst, (int)(copy->fate == FATE_SPARE ? FATE_MOVED : copy->fate));
    }
    if (worst < 0) {
        Copy original = *access->copies.items[0];
        decide(&original, FATE_REMOVED, "", "the code around it was removed");
        list_copy(accesses, copies, entries, &original);
    }
    json_decref(entries);
    return json_pack("{sisissso}", "line", access->pos.line, "column", access->pos.column, "fate",
                     fate_names[MAX(worst, FATE_REMOVED)], "copies", copies);
}

json_t *describe_checks(Accesses *accesses)
{
    FunctionVec functions = accesses->compilation->program->functions;
    accesses->clock++;
    for (int i = 0; i < functions.count; i++)
        find_present(accesses, functions.items[i], NULL);
    json_t *checks = json_array();
    for (int i = 0; i < accesses->list.count; i++)
        json_array_append_new(checks, describe_check(accesses, accesses->list.items[i]));
    return checks;
}
