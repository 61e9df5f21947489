/* A client for tests. It writes all its messages first, then runs the server on them:
 *
 *     json_t *hover = ask("program p; var |n : integer; begin end.", "hover", "");
 *
 * A `|` in a text is the cursor. JSON is written with ' in place of ". */
#ifndef TESTS_LAB_LSP_CLIENT_H
#define TESTS_LAB_LSP_CLIENT_H

#include "support/os/file.h"
#include "support/utf8.h"
#include "tests/unit/cli.h"

#include <jansson.h>
#include <stdlib.h>

#define DOCUMENT "'textDocument':{'uri':'file:///p.pcl'}"
#define EVERYTHING "'range':{'start':{'line':0,'character':0},'end':{'line':9999,'character':0}}"

static inline char *in_double_quotes(char *json)
{
    for (char *at = strchr(json, '\''); at; at = strchr(at, '\''))
        *at = '"';
    return json;
}

#define JSON(...) in_double_quotes(arena_printf(test_arena(), __VA_ARGS__))

static inline void add_body(Text *script, const char *body)
{
    text_printf(script, "Content-Length: %zu\r\n\r\n%s", strlen(body), body);
}

/* Takes over the JSON. The text lasts as long as the test. */
static inline const char *dump(json_t *json)
{
    char *text = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY | JSON_SORT_KEYS);
    ck_assert_ptr_nonnull(text);
    const char *copy = arena_string(test_arena(), text, strlen(text));
    free(text);
    json_decref(json);
    return copy;
}

#define SHOW(json) dump(json_incref(json))

static inline void add_request(Text *script, const char *method, const char *params)
{
    add_body(script, JSON("{'id':1,'method':'textDocument/%s','params':{" DOCUMENT ",%s}}", method,
                          params));
}

static inline void add_open(Text *script, const char *text)
{
    add_body(script,
             dump(json_pack("{ss s{s{ss ss si}}}", "method", "textDocument/didOpen", "params",
                            "textDocument", "uri", "file:///p.pcl", "text", text, "version", 1)));
}

static inline void add_edit(Text *script, int line, int start, int end_line, int end,
                            const char *text)
{
    add_body(script, dump(json_pack("{ss s{s{ss} s[{s{s{sisi} s{sisi}} ss}]}}", "method",
                                    "textDocument/didChange", "params", "textDocument", "uri",
                                    "file:///p.pcl", "contentChanges", "range", "start", "line",
                                    line, "character", start, "end", "line", end_line, "character",
                                    end, "text", text)));
}

static inline Text start_script(const char *capabilities)
{
    Text script = {0};
    add_body(&script, JSON("{'id':0,'method':'initialize','params':{'capabilities':{'textDocument':"
                           "{%s}}}}",
                           capabilities));
    return script;
}

/* Ends the script, writes it to the test's file `script`, and frees it. */
static inline void save_script(Text *script)
{
    add_body(script, JSON("{'id':2,'method':'shutdown'}"));
    add_body(script, JSON("{'method':'exit'}"));
    ck_assert(file_write(test_path("script"), script->bytes, script->length));
    text_free(script);
}

/* What the server says between its answers to `initialize` and `shutdown`. It lasts until the next
 * call. */
static inline json_t *run_script(Text *script, const char *options)
{
    static json_t *messages;
    json_decref(messages);
    messages = json_array();
    save_script(script);
    Outcome outcome = shell("pclc lsp %s <script", options);
    ck_assert_msg(outcome.status == 0 && !*outcome.err, "%d: %.999s", outcome.status, outcome.err);
    for (const char *at = outcome.out; *at;) {
        ck_assert(strncmp(at, "Content-Length: ", 16) == 0);
        char *body;
        size_t length = strtoul(at + 16, &body, 10);
        ck_assert(strncmp(body, "\r\n\r\n", 4) == 0);
        ck_assert_int_eq(json_array_append_new(messages, json_loadb(body + 4, length, 0, NULL)), 0);
        at = body + 4 + length;
    }
    json_array_remove(messages, 0);
    json_array_remove(messages, json_array_size(messages) - 1);
    return messages;
}

/* Follows a path such as "0.range.start". */
static inline json_t *part(json_t *json, const char *path)
{
    while (*path) {
        size_t length = strcspn(path, ".");
        json = json_is_array(json) ? json_array_get(json, strtoul(path, NULL, 10))
                                   : json_object_getn(json, path, length);
        path += length + (path[length] == '.');
    }
    return json;
}

static inline const char *string_at(json_t *json, const char *path)
{
    const char *string = json_string_value(part(json, path));
    return string ? string : "(none)";
}

static inline int number_at(json_t *json, const char *path)
{
    ck_assert_msg(json_is_integer(part(json, path)), "no %s in %.999s", path, SHOW(json));
    return (int)json_integer_value(part(json, path));
}

/* The strings at that path in each of the items, with a `;` after each. */
static inline const char *list_of(json_t *items, const char *path)
{
    const char *list = "";
    for (size_t i = 0; i < json_array_size(items); i++)
        list = arena_printf(test_arena(), "%s%s;", list, string_at(json_array_get(items, i), path));
    return list;
}

static inline const char *without_cursor(const char *text)
{
    const char *cursor = strchr(text, '|');
    return cursor ? arena_printf(test_arena(), "%.*s%s", (int)(cursor - text), text, cursor + 1)
                  : text;
}

/* Steps over one character as the protocol counts. */
static inline const char *advance(const char *at, int *line, int *character)
{
    int size = character_size(at, at + strlen(at));
    bool ends_line = *at == '\n' || (*at == '\r' && at[1] != '\n');
    *line += ends_line;
    *character = ends_line ? 0 : *character + (size == 4 ? 2 : 1);
    return at + size;
}

/* The whole answer to a request at the cursor. `more` is further parameters, after a comma. */
static inline json_t *ask_as(const char *capabilities, const char *text, const char *method,
                             const char *more)
{
    int line = 0, character = 0;
    for (const char *at = text; *at && *at != '|';)
        at = advance(at, &line, &character);
    const char *place = JSON("{'line':%d,'character':%d}", line, character);
    Text script = start_script(capabilities);
    add_open(&script, without_cursor(text));
    add_request(&script, method,
                JSON("'position':%s,'range':{'start':%s,'end':%s}%s", place, place, place, more));
    return part(run_script(&script, ""), "1");
}

static inline json_t *ask(const char *text, const char *method, const char *more)
{
    json_t *answer = ask_as("", text, method, more);
    ck_assert_msg(part(answer, "result"), "%s", SHOW(answer));
    return part(answer, "result");
}

static inline bool is_at(json_t *item, const char *end, int line, int character)
{
    json_t *position = part(part(item, "range"), end);
    return number_at(position, "line") == line && number_at(position, "character") == character;
}

/* The text with each item's range replaced by its `newText` or, if it has none, put in < and >. */
static inline const char *marked(const char *text, json_t *items)
{
    Text out = {0};
    int line = 0, character = 0;
    bool is_replaced = false;
    for (const char *at = without_cursor(text);;) {
        for (size_t i = 0; i < json_array_size(items); i++) {
            json_t *item = json_array_get(items, i);
            const char *new = json_string_value(part(item, "newText"));
            if (is_at(item, "start", line, character)) {
                text_add(&out, new ? new : "<");
                is_replaced = new != NULL;
            }
            if (is_at(item, "end", line, character)) {
                text_add(&out, new ? "" : ">");
                is_replaced = false;
            }
        }
        if (!*at)
            break;
        const char *next = advance(at, &line, &character);
        text_add_bytes(&out, at, is_replaced ? 0 : next - at);
        at = next;
    }
    const char *result = arena_string(test_arena(), out.bytes, out.length);
    text_free(&out);
    return result;
}

static inline json_t *edits_of(json_t *workspace_edit)
{
    return json_object_get(part(workspace_edit, "changes"), "file:///p.pcl");
}

#endif
