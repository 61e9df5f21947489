/* The shrinker edits text, and leaves it to the test to refuse what makes no sense. Each kind of
 * edit is tried at each place, the coarse kinds first, until none helps. Every edit makes the
 * program shorter, so that ends.
 *
 * An item is a line with all that hangs on it: a statement with its blocks, or a subprogram. */
#include "lab/fuzz/shrink.h"

#include "lab/fuzz/layout.h"
#include "support/map.h"
#include "support/os/process.h"

#include <ctype.h>

typedef struct {
    Arena *arena, scratch;
    const char *source;
    bool is_portable;
    ShrinkTest *test;
    void *data;
    double deadline;
    NameTable refused;
} Shrinker;

/* Tries edits at one place of the source, and says whether one was kept. */
typedef bool Edit(Shrinker *shrinker, const char *place);

static bool has_time(const Shrinker *shrinker)
{
    return clock_seconds() < shrinker->deadline && !interrupt_is_waiting();
}

/* ---- Lines and items ---- */

static const char *next_line(const char *line)
{
    const char *end = strchr(line, '\n');
    return end ? end + 1 : line + strlen(line);
}

static size_t indent_of(const char *line)
{
    return strspn(line, " ");
}

static bool line_starts_with(const char *line, const char *word)
{
    return starts_with_token(line + indent_of(line), word);
}

static bool continues_item(const char *line)
{
    return line_starts_with(line, "begin") || line_starts_with(line, "end");
}

static const char *end_of_block(const char *opening_line)
{
    const char *line = next_line(opening_line);
    while (*line && indent_of(line) > indent_of(opening_line))
        line = next_line(line);
    return line;
}

static const char *end_of_item(const char *item)
{
    const char *line = end_of_block(item);
    while (indent_of(line) == indent_of(item) && continues_item(line))
        line = end_of_block(line);
    return line;
}

static bool is_item(const char *line, size_t indent)
{
    return *line && indent_of(line) == indent && !continues_item(line);
}

static const char *copy_of(Shrinker *shrinker, const char *start, const char *end)
{
    return arena_string(&shrinker->scratch, start, (size_t)(end - start));
}

/* ---- Trying a candidate ---- */

/* A portable program reads no variable before it is set. So the line that first sets a name may go
 * only if the name goes too. */
static bool keeps_setups(Shrinker *shrinker, const char *candidate)
{
    for (const char *line = shrinker->source; (line = strstr(line, SETUP_MARK));) {
        const char *name = line + strlen(SETUP_MARK), *end = next_line(line);
        if (!strstr(candidate, copy_of(shrinker, line, end)) &&
            has_token(candidate, copy_of(shrinker, name, name + token_length(name))))
            return false;
        line = end;
    }
    return true;
}

static bool try_source(Shrinker *shrinker, const char *text)
{
    const char *candidate = lay_out(&shrinker->scratch, text);
    size_t length = strlen(candidate);
    if (length >= strlen(shrinker->source) || name_find(&shrinker->refused, candidate, length) ||
        !keeps_setups(shrinker, candidate))
        return false;
    if (!shrinker->test(shrinker->data, candidate)) {
        name_intern(shrinker->arena, &shrinker->refused, candidate, length);
        return false;
    }
    shrinker->source = arena_string(shrinker->arena, candidate, length);
    return true;
}

static bool try_replacing(Shrinker *shrinker, const char *start, const char *end, const char *text)
{
    int before = (int)(start - shrinker->source);
    return try_source(shrinker, arena_printf(&shrinker->scratch, "%.*s%s%s", before,
                                             shrinker->source, text, end));
}

/* ---- Edits of items ---- */

/* Deletes up to `count` items in a row. */
static bool delete_items(Shrinker *shrinker, const char *line, int count)
{
    const char *end = line;
    for (int i = 0; i < count && is_item(end, indent_of(line)); i++)
        end = end_of_item(end);
    return end != line && try_replacing(shrinker, line, end, "");
}

/* After one item has gone, its neighbours often can too. */
static bool delete_run_of_items(Shrinker *shrinker, const char *line)
{
    size_t offset = (size_t)(line - shrinker->source);
    int count = 1;
    while (delete_items(shrinker, shrinker->source + offset, count))
        count *= 2;
    return count > 1;
}

/* Replaces a statement by one of its blocks, or by what follows a `then` or an `else`. */
static bool unwrap_item(Shrinker *shrinker, const char *item)
{
    if (!line_starts_with(item, "if") && !line_starts_with(item, "while"))
        return false;
    const char *end = end_of_item(item);
    for (const char *line = item; line < end; line = end_of_block(line))
        if (try_replacing(shrinker, item, end,
                          copy_of(shrinker, next_line(line), end_of_block(line))))
            return true;
    for (const char *at = item; at < next_line(item); at += token_length(at)) {
        bool is_else = starts_with_token(at, "else");
        if (!is_else && !starts_with_token(at, "then"))
            continue;
        const char *rest = at + token_length(at) + 1;
        if (!starts_with_token(rest, "begin") && try_replacing(shrinker, item, rest, ""))
            return true;
        if (is_else && try_replacing(shrinker, at, end, ";"))
            return true;
    }
    return false;
}

/* The first name that the line declares, or NULL. */
static const char *declared_name(Shrinker *shrinker, const char *line)
{
    static const char *const keywords[] = {"var", "label", "procedure", "function"};
    for (int i = 0; i < COUNT_OF(keywords); i++) {
        if (line_starts_with(line, keywords[i])) {
            const char *name = line + indent_of(line) + strlen(keywords[i]) + 1;
            return copy_of(shrinker, name, name + token_length(name));
        }
    }
    return NULL;
}

/* Deletes a declaration with every statement that mentions its name. */
static bool delete_name(Shrinker *shrinker, const char *declaration)
{
    const char *name = declared_name(shrinker, declaration);
    if (!name)
        return false;
    Text rest = {0};
    for (const char *line = shrinker->source; *line;) {
        const char *text = copy_of(shrinker, line, next_line(line));
        bool goes = has_token(text, name) && !continues_item(line);
        if (!goes)
            text_add(&rest, text);
        line = goes ? end_of_item(line) : next_line(line);
    }
    bool is_kept = try_source(shrinker, text_string(&rest));
    text_free(&rest);
    return is_kept;
}

/* ---- Edits of expressions ---- */

static const char *after_brackets(const char *text)
{
    int depth = 0;
    do {
        if (token_length(text) == 1)
            depth += (*text == '(' || *text == '[') - (*text == ')' || *text == ']');
        text += token_length(text);
    } while (*text && depth > 0);
    return text;
}

/* The end of the name, literal or parenthesis at `text` with its indexes, arguments and `^`s; or
 * `text` itself if no operand starts there. */
static const char *end_of_operand(const char *text)
{
    static const char *const others[] = {"and",   "or",  "not",   "div",   "mod",    "if",  "then",
                                         "else",  "do",  "while", "begin", "end",    "var", "goto",
                                         "array", "new", "label", "of",    "dispose"};
    for (int i = 0; i < COUNT_OF(others); i++)
        if (starts_with_token(text, others[i]))
            return text;
    bool is_parenthesis = *text == '(' && token_length(text) == 1;
    if (!is_parenthesis && !isalnum((unsigned char)*text))
        return text;
    do
        text = after_brackets(text);
    while (*text == '(' || *text == '[' || *text == '^');
    return text;
}

/* Replaces an operand by something shorter. In a portable program that must be a literal, since
 * anything else might take a value past 32 bits. */
static bool simplify_operand(Shrinker *shrinker, const char *start)
{
    static const char *const literals[] = {"0", "1", "true", "false", "'a'"};
    const char *end = end_of_operand(start);
    if (end - start <= 1 || strncmp(end, " :", 2) == 0)
        return false;
    for (int i = 0; i < COUNT_OF(literals); i++)
        if (try_replacing(shrinker, start, end, literals[i]))
            return true;
    for (const char *at = start + token_length(start); at < end && !shrinker->is_portable;) {
        const char *inner_end = end_of_operand(at);
        if (inner_end > at && try_replacing(shrinker, start, end, copy_of(shrinker, at, inner_end)))
            return true;
        at = inner_end > at ? inner_end : at + token_length(at);
    }
    return false;
}

/* ---- Edits of parameters ---- */

/* The `,`, `;` or `)` that ends the parameter or argument at `text`. */
static const char *end_of_piece(const char *text)
{
    while (*text && !strchr(",;)", *text))
        text = after_brackets(text);
    return text;
}

/* Copies the list that opens at `list`, up to its `)`, without the piece of that index. */
static const char *copy_list_without(Text *out, const char *list, int index)
{
    text_add_char(out, '(');
    for (int i = 0; *list && *list != ')'; i++) {
        const char *end = end_of_piece(list + 1);
        const char *start = i == (index == 0) ? list + 1 + indent_of(list + 1) : list;
        if (i != index)
            text_add_bytes(out, start, (size_t)(end - start));
        list = end;
    }
    return list;
}

/* Deletes a parameter from its header and from every call. */
static bool delete_parameter(Shrinker *shrinker, const char *header)
{
    if (!line_starts_with(header, "procedure") && !line_starts_with(header, "function"))
        return false;
    const char *name = declared_name(shrinker, header), *piece = strchr(header, '(');
    bool is_kept = false;
    for (int index = 0; *piece != ')' && !is_kept; index++, piece = end_of_piece(piece + 1)) {
        Text rest = {0};
        for (const char *at = shrinker->source; *at;) {
            bool is_use = starts_with_token(at, name) && at[strlen(name)] == '(';
            text_add_bytes(&rest, at, token_length(at));
            at += token_length(at);
            if (is_use)
                at = copy_list_without(&rest, at, index);
        }
        is_kept = try_source(shrinker, text_string(&rest));
        text_free(&rest);
    }
    return is_kept;
}

/* ---- The search ---- */

static const char *next_token(const char *text)
{
    return text + token_length(text);
}

/* After an edit the same place is tried again, since something new now stands there. */
static bool edit_everywhere(Shrinker *shrinker, Edit *edit, const char *(*next)(const char *))
{
    const char *before = shrinker->source;
    size_t offset = (size_t)(next_line(before) - before);
    while (offset < strlen(shrinker->source) && has_time(shrinker)) {
        if (!edit(shrinker, shrinker->source + offset))
            offset = (size_t)(next(shrinker->source + offset) - shrinker->source);
        arena_reset(&shrinker->scratch);
    }
    return shrinker->source != before;
}

/* Going backwards deletes uses before what they use: the main block first, from its end. */
static bool delete_backwards(Shrinker *shrinker, size_t indent)
{
    const char *before = shrinker->source;
    int count = 8;
    for (size_t end = strlen(before); end > 0 && has_time(shrinker);) {
        const char *source = shrinker->source, *first = source + end;
        int found = 0;
        for (const char *at = first - 1; at > source && found < count; at--) {
            if (at[-1] != '\n' || indent_of(at) > indent)
                continue;
            if (found > 0 && indent_of(at) < indent)
                break;
            if (is_item(at, indent)) {
                first = at;
                found++;
            }
        }
        bool is_deleted = found > 0 && delete_items(shrinker, first, found);
        if (is_deleted || found <= 1)
            end = found > 0 ? (size_t)(first - source) : 0;
        count = is_deleted ? 2 * found : MAX(1, found / 2);
        arena_reset(&shrinker->scratch);
    }
    return shrinker->source != before;
}

static bool shrink_items(Shrinker *shrinker)
{
    bool has_changed = delete_backwards(shrinker, 2);
    has_changed |= edit_everywhere(shrinker, delete_name, next_line);
    has_changed |= edit_everywhere(shrinker, unwrap_item, next_line);
    has_changed |= edit_everywhere(shrinker, delete_run_of_items, next_line);
    return has_changed;
}

const char *shrink_program(Arena *arena, const char *source, bool is_portable, ShrinkTest *test,
                           void *data, double deadline)
{
    Shrinker shrinker = {arena, .source = source, .is_portable = is_portable, test, data, deadline};
    bool has_changed = true;
    while (has_changed) {
        has_changed = shrink_items(&shrinker);
        has_changed |= edit_everywhere(&shrinker, delete_parameter, next_line);
        has_changed |= edit_everywhere(&shrinker, simplify_operand, next_token);
    }
    arena_free(&shrinker.scratch);
    return shrinker.source;
}
