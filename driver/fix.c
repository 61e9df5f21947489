/* --fix. One error may hide another, so the source is checked and edited in rounds, in memory. The
 * file changes only if a round finds no error. */
#include "driver/fix.h"

#include "sema/sema.h"
#include "support/os/file.h"
#include "support/os/output.h"

#include <stdio.h>

/* Edits can undo each other, so the rounds are limited, and so are the bytes that they read. */
enum {
    MOST_ROUNDS = 500,
    MOST_BYTES_CHECKED = 256 << 20
};

/* ---- Editing a text ---- */

/* Copies a source from its start to its end, and replaces stretches on the way. */
typedef struct {
    const char *next, *end;
    Pos pos; /* of `next` */
    const char *line_end;
    Text out;
} Editor;

static Editor editor_new(const Source *source)
{
    const char *line_feed = memchr(source->bytes, '\n', source->length);
    bool has_return = line_feed && line_feed > source->bytes && line_feed[-1] == '\r';
    size_t mark = source_mark_size(source);
    Editor editor = {source->bytes + mark,
                     source->bytes + source->length,
                     {1, 1},
                     .line_end = has_return ? "\r\n" : "\n"};
    text_add_bytes(&editor.out, source->bytes, mark);
    return editor;
}

static void move_to(Editor *editor, Pos pos)
{
    while (editor->next < editor->end && pos_is_before(editor->pos, pos)) {
        editor->pos = *editor->next == '\n' ? (Pos){editor->pos.line + 1, 1}
                                            : (Pos){editor->pos.line, editor->pos.column + 1};
        editor->next += character_size(editor->next, editor->end);
    }
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

/* An edit such as " div " brings spaces in case the source has none there. */
static void replace(Editor *editor, Annotation edit)
{
    const char *kept = editor->next;
    move_to(editor, edit.span.begin);
    text_add_bytes(&editor->out, kept, (size_t)(editor->next - kept));
    move_to(editor, edit.span.end);

    Text *out = &editor->out;
    for (const char *at = edit.text; *at; at++) {
        bool follows_blank =
            at == edit.text && out->length > 0 && is_blank(out->bytes[out->length - 1]);
        bool precedes_blank = !at[1] && editor->next < editor->end && is_blank(*editor->next);
        if (*at == '\n')
            text_add(out, editor->line_end);
        else if (*at != ' ' || !(follows_blank || precedes_blank))
            text_add_char(out, *at);
    }
}

/* ---- A round ---- */

static Diagnostics check_source(const Compilation *compilation, const Text *text)
{
    Diagnostics diagnostics = {.source = {compilation->name, text_string(text), text->length},
                               .settings.warnings = compilation->options.warnings};
    Arena arena = {0};
    SyntaxTree *tree = parse_program(&arena, &diagnostics);
    if (tree)
        check_program(tree, &diagnostics);
    arena_free(&arena);
    return diagnostics;
}

/* The error whose edits begin first after `pos`, or NULL. One whose edits touch those of another
 * waits for the next round. */
static const Diagnostic *next_mendable(const Diagnostics *diagnostics, Pos pos)
{
    const Diagnostic *first = NULL;
    for (int i = 0; i < diagnostics->list.count; i++) {
        const Diagnostic *each = &diagnostics->list.items[i];
        if (each->edits.count > 0 && pos_is_before(pos, each->edits.items[0].span.begin) &&
            (!first ||
             pos_is_before(each->edits.items[0].span.begin, first->edits.items[0].span.begin)))
            first = each;
    }
    return first;
}

static void log_error(Text *log, const char *name, const char *what, const Diagnostic *error)
{
    text_printf(log, "%s:%d:%d: note: %s: ", name, error->span.begin.line, error->span.begin.column,
                what);
    add_visible_text(log, error->message);
    text_add_char(log, '\n');
}

/* Returns whether there were any. */
static bool apply_edits(const Diagnostics *diagnostics, Text *text, Text *log)
{
    const Diagnostic *error = next_mendable(diagnostics, (Pos){0});
    if (!error)
        return false;
    Editor editor = editor_new(&diagnostics->source);
    for (; error; error = next_mendable(diagnostics, VEC_LAST(&error->edits).span.end)) {
        for (int i = 0; i < error->edits.count; i++)
            replace(&editor, error->edits.items[i]);
        log_error(log, diagnostics->source.name, "mended", error);
    }
    text_add_bytes(&editor.out, editor.next, (size_t)(editor.end - editor.next));
    text_free(text);
    *text = editor.out;
    return true;
}

static const Diagnostic *first_error(const Diagnostics *diagnostics)
{
    const Diagnostic *each = diagnostics->list.items;
    while (!each->is_error)
        each++;
    return each;
}

/* Returns whether the text is correct now. The log has the mends, or else what stands in the way.
 */
static bool mend(const Compilation *compilation, Text *text, Text *log)
{
    for (size_t round = 1;; round++) {
        Diagnostics diagnostics = check_source(compilation, text);
        bool is_correct = diagnostics.error_count == 0;
        bool goes_on = !is_correct && round < MOST_ROUNDS &&
                       round * text->length < MOST_BYTES_CHECKED &&
                       apply_edits(&diagnostics, text, log);
        if (!is_correct && !goes_on) {
            text_free(log);
            log_error(log, compilation->name, "--fix changes nothing, since it cannot mend this",
                      first_error(&diagnostics));
        }
        diagnostics_free(&diagnostics);
        if (!goes_on)
            return is_correct;
    }
}

/* ---- The file ---- */

Status fix_source(Compilation *compilation)
{
    const Options *options = &compilation->options;
    if (strcmp(options->input, "-") == 0 || !is_regular_file(options->input))
        return usage_error("--fix changes a file in place, and '%s' is none", compilation->name);
    if (compilation_language(compilation) != LANGUAGE_PCL)
        return usage_error("--fix mends only PCL, and '%s' is not that", compilation->name);
    const char *backup = arena_printf(&compilation->arena, "%s.orig", options->input);
    if (options->output && strcmp(path_destination(&compilation->arena, options->output),
                                  path_destination(&compilation->arena, backup)) == 0)
        return usage_error("--fix keeps the old text as '%s'; choose another output", backup);
    if (compilation->source.length > (size_t)MAX_SOURCE_MIB << 20)
        return STATUS_OK; /* only its start has been read */

    Text text = {0}, log = {0};
    text_add_bytes(&text, text_string(&compilation->source), compilation->source.length);
    Status status = STATUS_OK;
    if (mend(compilation, &text, &log) && !text_equal(&text, &compilation->source)) {
        status = output_revise(options->input, &text, backup, &compilation->source);
        text_printf(&log, "%s: note: the old text is kept as '%s'\n", compilation->name, backup);
        text_free(&compilation->source);
        text_add_bytes(&compilation->source, text.bytes, text.length);
    }
    if (status == STATUS_OK && !options->json_diagnostics)
        fputs(text_string(&log), stderr);
    text_free(&text);
    text_free(&log);
    return status;
}
