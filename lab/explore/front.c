/* Tokens and tree are what --emit=tokens and --emit=ast print, a string for each line. */
#include "lab/explore/front.h"

#include "lab/report/escape.h"
#include "lexer/print.h"
#include "parser/parser.h"
#include "support/bitset.h"

#include <stdlib.h>

enum {
    MAX_WHOLE_SOURCE = 128 << 10, /* in bytes */
    MAX_LINE_LENGTH = 1000,
    MAX_OUTLINE_LINES = 40000
};

/* Only the lines of a very large source, and of a very deep tree, are ever cut. */
static json_t *describe_line(SourceLine line, bool is_whole)
{
    if (is_whole || line.length <= MAX_LINE_LENGTH)
        return escape_json(line.bytes, line.length);
    Text start = {0};
    text_printf(&start, "%.*s…", MAX_LINE_LENGTH, line.bytes);
    json_t *json = escape_json(start.bytes, start.length);
    text_free(&start);
    return json;
}

static Bitset choose_lines(Arena *arena, const Source *source, int line_count, IntVec needed)
{
    Bitset shown = bitset_new(arena, line_count + 1);
    for (int line = 1; line <= line_count && source->length <= MAX_WHOLE_SOURCE; line++)
        bitset_add(shown, line);
    for (int i = 0; i < needed.count; i++)
        if (needed.items[i] <= line_count)
            bitset_add(shown, needed.items[i]);
    return shown;
}

/* A token's line begins with its position, and a node's ends with it: `<3:5>`. A node without one
 * goes with the node before it. */
static json_t *describe_outline(Arena *arena, Text *outline, Bitset shown, bool is_tree,
                                bool is_small)
{
    SourceLines lines = source_lines(&(Source){"", text_string(outline), outline->length}, arena);
    json_t *described = json_array();
    long line = 0;
    for (int i = 0; i < lines.count && json_array_size(described) < MAX_OUTLINE_LINES; i++) {
        SourceLine text = lines.items[i];
        const char *opener = is_tree ? memrchr(text.bytes, '<', text.length) : NULL;
        if (opener || !is_tree)
            line = strtol(opener ? opener + 1 : text.bytes, NULL, 10);
        if (text.length > 0 && line > 0 && line / 64 < shown.word_count &&
            bitset_has(shown, (int)line))
            json_array_append_new(
                described,
                describe_line(text, is_small && strspn(text.bytes, " ") < MAX_LINE_LENGTH));
    }
    text_free(outline);
    return described;
}

void describe_source(json_t *page, const Compilation *compilation, IntVec needed)
{
    Arena arena = {0};
    Diagnostics diagnostics = {.source = {compilation->name, text_string(&compilation->source),
                                          compilation->source.length}};
    SourceLines lines = source_lines(&diagnostics.source, &arena);
    Bitset shown = choose_lines(&arena, &diagnostics.source, lines.count, needed);
    bool is_small = compilation->source.length <= MAX_WHOLE_SOURCE;
    json_t *source = json_array();
    for (int line = 1; line <= lines.count; line++)
        if (bitset_has(shown, line))
            json_array_append_new(
                source, json_pack("[io]", line, describe_line(lines.items[line - 1], is_small)));
    json_object_set_new(page, "source", source);

    Text outline = {0};
    print_tokens(&outline, &diagnostics);
    json_object_set_new(page, "tokens", describe_outline(&arena, &outline, shown, false, is_small));
    print_ast(&outline, parse_program(&arena, &diagnostics));
    json_object_set_new(page, "tree", describe_outline(&arena, &outline, shown, true, is_small));
    diagnostics_free(&diagnostics);
    arena_free(&arena);
}
