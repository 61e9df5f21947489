/* A pass remarks on each copy of a check or a loop, and a later pass may overrule it. So a check's
 * hint follows from what is left in the end, and each line says each thing once:
 *
 *     b[i] := a[k] + a[j]      a[k], a[j]: check kept: the index may be negative */
#include "lab/lsp/hints.h"

#include "lab/explore/checks.h"
#include "lab/report/escape.h"

enum {
    LONGEST_SUBJECT = 24, /* in characters */
    MOST_SUBJECTS = 4,
    MOST_HINTS = 8, /* on a line */
};

/* Only bce says why a check of its kind stays. For the others there is one reason. */
static const struct {
    Opcode op;
    const char *reason;
} check_kinds[] = {
    {OP_CHECK_BOUNDS, "the index is not known to be within the bounds"},
    {OP_CHECK_NIL, "the pointer may be nil"},
    {OP_CHECK_DIVISOR, "the divisor may be zero"},
    {OP_CHECK_SIZE, "the size may not be positive"},
    {OP_CHECK_CHAR, "the code may not be that of a character"},
    {OP_CHECK_INTEGER, "the real may not fit an integer"},
};

typedef struct {
    const char *message;
    StringVec subjects;
} Hint;

typedef struct {
    const Remark *loop; /* the vectoriser's last success, or else its first refusal */
    VEC(Hint) checks;
} LineHints;

typedef struct {
    Document *document;
    Arena *arena;
    LineHints *lines; /* by the editor's numbers */
} Margin;

/* ---- Quoting the source ---- */

static int nesting_change(TokenKind kind)
{
    return (kind == TOKEN_LEFT_BRACKET || kind == TOKEN_LEFT_PAREN) -
           (kind == TOKEN_RIGHT_BRACKET || kind == TOKEN_RIGHT_PAREN);
}

/* For a `[` or a `^`, the place up to and with it, such as `a[i]^`. Otherwise just the token. */
static const char *subject_at(const Margin *margin, Pos pos)
{
    const Names *names = document_names(margin->document);
    const Token *first = &names->tokens.items[token_before(names, pos) + 1], *last = first;
    const char *token = arena_string(margin->arena, first->text, first->length);
    if (first->kind != TOKEN_LEFT_BRACKET && first->kind != TOKEN_CARET)
        return token;
    for (int depth = nesting_change(last->kind); depth > 0 && last - first < LONGEST_SUBJECT;)
        depth += nesting_change((++last)->kind);
    for (int depth = 0; last - first < LONGEST_SUBJECT;) {
        depth -= nesting_change((--first)->kind);
        bool goes_on = first->kind == TOKEN_CARET || first->kind == TOKEN_LEFT_BRACKET ||
                       (first->kind == TOKEN_LEFT_PAREN && first[-1].kind == TOKEN_NAME);
        if (depth == 0 && !goes_on)
            break;
    }
    if (first->span.begin.line != last->span.end.line ||
        last->span.end.column - first->span.begin.column > LONGEST_SUBJECT)
        return arena_printf(margin->arena, "%s in column %d", token, pos.column);
    return arena_string(margin->arena, first->text, last->text + last->length - first->text);
}

/* ---- Collecting ---- */

static void add_check_hint(Margin *margin, Pos pos, const char *message)
{
    LineHints *line = &margin->lines[editor_line(&margin->document->positions, pos)];
    int index = 0;
    while (index < line->checks.count && strcmp(line->checks.items[index].message, message) != 0)
        index++;
    if (index == MOST_HINTS)
        return;
    if (index == line->checks.count)
        VEC_PUSH(margin->arena, &line->checks, (Hint){.message = message});
    StringVec *subjects = &line->checks.items[index].subjects;
    if (subjects->count > MOST_SUBJECTS)
        return;
    const char *subject = subjects->count == MOST_SUBJECTS ? "..." : subject_at(margin, pos);
    for (int i = 0; i < subjects->count; i++)
        if (strcmp(subjects->items[i], subject) == 0)
            return;
    VEC_PUSH(margin->arena, subjects, subject);
}

static const char *why_kept(Arena *arena, const json_t *copies, const char *usual_reason)
{
    for (size_t i = 0; i < json_array_size(copies); i++) {
        const char *reason =
            json_string_value(json_object_get(json_array_get(copies, i), "reason"));
        if (strncmp(reason, "check kept", strlen("check kept")) == 0)
            return arena_string(arena, reason, strlen(reason));
    }
    return arena_printf(arena, "check kept: %s", usual_reason);
}

static void add_checks(Margin *margin, json_t *checks, const char *usual_reason)
{
    for (size_t i = 0; i < json_array_size(checks); i++) {
        Pos pos;
        const char *fate;
        json_t *copies;
        json_unpack(json_array_get(checks, i), "{si si ss so}", "line", &pos.line, "column",
                    &pos.column, "fate", &fate, "copies", &copies);
        if (strcmp(fate, "kept") == 0)
            add_check_hint(margin, pos, why_kept(margin->arena, copies, usual_reason));
        else if (strcmp(fate, "moved") == 0)
            add_check_hint(margin, pos, "check moved before the loop");
    }
    json_decref(checks);
}

static void add_loops(Margin *margin, const Journal *journal)
{
    for (int i = 0; i < journal->remarks.count; i++) {
        const Remark *remark = &journal->remarks.items[i];
        LineHints *line = &margin->lines[editor_line(&margin->document->positions, remark->pos)];
        if (strcmp(remark->pass, pass_table[PASS_VECTORIZE].name) == 0 &&
            strstr(remark->message, "vectorised") && (!line->loop || !remark->missed))
            line->loop = remark;
    }
}

/* ---- Writing ---- */

static void write_hint(const Margin *margin, int line, const Hint *hint, json_t *hints)
{
    Text label = {0};
    for (int i = 0; i < hint->subjects.count; i++)
        text_printf(&label, "%s%s", hint->subjects.items[i],
                    i + 1 < hint->subjects.count ? ", " : ": ");
    text_add(&label, hint->message);
    const Positions *positions = &margin->document->positions;
    json_t *position = position_json(positions, end_of_editor_line(positions, line).pos);
    json_array_append_new(hints,
                          json_pack("{so so sb}", "position", position, "label",
                                    escape_json(label.bytes, label.length), "paddingLeft", true));
    text_free(&label);
}

static void collect_hints(Margin *margin, Compilation *compilation)
{
    Accesses *accesses[COUNT_OF(check_kinds)];
    for (int i = 0; i < COUNT_OF(check_kinds); i++)
        accesses[i] = follow_accesses(compilation, check_kinds[i].op);
    compile_to_quads(compilation);
    for (int i = 0; i < COUNT_OF(check_kinds); i++)
        add_checks(margin, describe_checks(accesses[i]), check_kinds[i].reason);
    add_loops(margin, &compilation->journal);
}

json_t *find_hints(Document *document, const Options *options)
{
    Options quiet = *options;
    quiet.remarks = true;
    quiet.language = LANGUAGE_PCL;
    quiet.warnings = (WarningSettings){.silent = true};
    Compilation *compilation =
        compilation_new(&quiet, "", text_string(&document->text), document->text.length);
    int line_count = VEC_LAST(&document->positions.milestones).protocol.line + 1;
    Margin margin = {document, &compilation->arena,
                     NEW_ARRAY(&compilation->arena, LineHints, line_count)};
    if (compile_to_lowered_quads(compilation) == STATUS_OK)
        collect_hints(&margin, compilation);

    json_t *hints = json_array();
    for (int number = 0; number < line_count; number++) {
        const LineHints *line = &margin.lines[number];
        for (int i = 0; i < line->checks.count; i++)
            write_hint(&margin, number, &line->checks.items[i], hints);
        if (line->loop)
            write_hint(&margin, number, &(Hint){.message = line->loop->message}, hints);
    }
    compilation_free(compilation);
    return hints;
}
