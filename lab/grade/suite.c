/* Walking the folders of suites, and reading their weights. */
#include "lab/grade/suite.h"

#include "lab/run/folders.h"
#include "support/os/file.h"
#include "support/source.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FIRST_LINE_LIMIT = 4096,
    WEIGHTS_LIMIT = 16 << 20
};

typedef struct {
    const Request *request;
    Arena *arena;
    TestVec *tests;
    NameTable names;
    NameTable open_folders; /* those with a meaning; a link back to one would never end */
} Walk;

static TestKind kind_under(const char *folder_name, TestKind outer)
{
    if (strcmp(folder_name, "invalid") == 0 || strcmp(folder_name, "programs-erroneous") == 0)
        return TEST_INVALID;
    return strcmp(folder_name, "faulting") == 0 && outer != TEST_INVALID ? TEST_FAULTING : outer;
}

static bool rests_on_our_choice(const Test *test)
{
    Text text = {0};
    if (test->source && file_read(test->source, FIRST_LINE_LIMIT, &text))
        text.bytes[strcspn(text.bytes, "\n")] = '\0';
    bool is_ours = test->kind == TEST_FAULTING || strstr(text_string(&text), "(ours)");
    text_free(&text);
    return is_ours;
}

/* The file beside a test, or NULL. */
static const char *companion(const Walk *walk, const char *stem, const char *extension)
{
    const char *path = arena_printf(walk->arena, "%s%s", stem, extension);
    if (is_file(path))
        return path;
    if (is_link(path))
        fprintf(stderr, "pclc: warning: '%s' leads to no file, and counts as missing\n", path);
    return NULL;
}

static const char *without_extension(Arena *arena, const char *path)
{
    return arena_string(arena, path, (size_t)(path_extension(path) - path));
}

/* A test is found by its program. A case is found by its result, or by its input if --update is
 * about to write the result. */
static bool stands_for_test(const Walk *walk, const char *path, TestKind kind)
{
    const char *extension = path_extension(path);
    if (!walk->request->programs)
        return strcasecmp(extension, ".pcl") == 0;
    if (kind == TEST_INVALID || strcmp(extension, ".input") != 0)
        return kind != TEST_INVALID && strcmp(extension, ".result") == 0;
    if (is_file(arena_printf(walk->arena, "%s.result", without_extension(walk->arena, path))))
        return false;
    if (!walk->request->update)
        fprintf(stderr, "pclc: warning: '%s' has no .result, and is left out\n", path);
    return walk->request->update;
}

static void add_test(Walk *walk, const char *path, const char *name, TestKind kind)
{
    if (!stands_for_test(walk, path, kind))
        return;
    if (!is_file(path)) {
        fprintf(stderr, "pclc: warning: '%s' leads to no file, and is left out\n", path);
        return;
    }
    Test test = {.stem = without_extension(walk->arena, path), .kind = kind, .weight = 1};
    test.name = name_unique(walk->arena, &walk->names, without_extension(walk->arena, name));
    test.source = walk->request->programs ? NULL : path;
    if (kind != TEST_INVALID) {
        test.input = companion(walk, test.stem, ".input");
        test.result = companion(walk, test.stem, ".result");
    }
    VEC_PUSH(walk->arena, walk->tests, test);
}

static Status add_folder(Walk *walk, const char *path, const char *name, TestKind kind)
{
    Arena *arena = walk->arena;
    StringVec entries = {0};
    const char *resolved = path_resolve(arena, path);
    if (!resolved || !folder_list(arena, path, &entries))
        return usage_error("cannot read '%s': %s", path, strerror(errno));
    Name *folder = name_intern(arena, &walk->open_folders, resolved, strlen(resolved));
    if (folder->meaning)
        return STATUS_OK;
    folder->meaning = folder;
    Status status = STATUS_OK;
    for (int i = 0; i < entries.count && status == STATUS_OK; i++) {
        const char *entry = entries.items[i], *inner = path_join(arena, path, entry);
        if (is_folder(inner))
            status =
                add_folder(walk, inner, path_join(arena, name, entry), kind_under(entry, kind));
        else
            add_test(walk, inner, path_join(arena, name, entry), kind);
    }
    folder->meaning = NULL;
    return status;
}

/* ---- Weights ---- */

/* Gives the weight to the tests at or under `prefix`, unless a longer one has reached them. */
static bool spread_weight(Test *tests, size_t *claims, int count, const char *prefix, double weight)
{
    size_t length = strlen(prefix);
    bool is_used = false;
    for (int i = 0; i < count; i++) {
        const char *stem = tests[i].stem;
        if (strncmp(stem, prefix, length) != 0 ||
            (stem[length] != '\0' && stem[length] != '/' && prefix[length - 1] != '/'))
            continue;
        is_used = true;
        if (length >= claims[i]) {
            claims[i] = length;
            tests[i].weight = weight;
        }
    }
    return is_used;
}

/* Cuts the number off the end of `line`, which leaves the path. */
static bool split_weight(char *line, double *weight)
{
    char *number = line + strlen(line), *end;
    while (number > line && strchr(" \t", number[-1]))
        *--number = '\0';
    while (number > line && !strchr(" \t", number[-1]))
        number--;
    *weight = strtod(number, &end);
    bool is_sound = number > line && end > number && !*end && *weight >= 0 && *weight <= 1e9;
    while (number > line && strchr(" \t", number[-1]))
        *--number = '\0';
    return is_sound;
}

static Status apply_weights(Arena *arena, const char *suite, Source file, Test *tests, int count)
{
    size_t *claims = NEW_ARRAY(arena, size_t, count);
    SourceLines lines = source_lines(&file, arena);
    for (int i = 0; i < lines.count; i++) {
        char *line = arena_string(arena, lines.items[i].bytes, lines.items[i].length);
        line[strcspn(line, "#")] = '\0';
        line += strspn(line, " \t");
        double weight;
        if (!*line)
            continue;
        if (!split_weight(line, &weight))
            return usage_error("%s:%d: expected a test or a folder, and then its points", file.name,
                               i + 1);
        const char *inner = strncmp(line, "./", 2) == 0 ? line + 2 : line;
        const char *prefix = path_join(arena, suite, strcmp(inner, ".") == 0 ? "" : inner);
        if (strcasecmp(path_extension(prefix), ".pcl") == 0)
            prefix = without_extension(arena, prefix);
        if (!spread_weight(tests, claims, count, prefix, weight))
            return usage_error("%s:%d: '%s' names no test", file.name, i + 1, line);
    }
    return STATUS_OK;
}

static Status read_weights(Arena *arena, const char *suite, Test *tests, int count)
{
    const char *path = path_join(arena, suite, "weights.txt");
    Text text = {0};
    Status status = STATUS_OK;
    if (file_read(path, WEIGHTS_LIMIT, &text))
        status = apply_weights(arena, suite, (Source){path, text.bytes, text.length}, tests, count);
    else if (errno != ENOENT && errno != ENOTDIR)
        status = usage_error("cannot read '%s': %s", path, strerror(errno));
    text_free(&text);
    return status;
}

/* ---- Suites ---- */

static Status add_suite(Walk *walk, const char *suite)
{
    Arena *arena = walk->arena;
    const char *resolved = path_resolve(arena, suite);
    if (!resolved)
        return usage_error("cannot read '%s': %s", suite, strerror(errno));
    int first = walk->tests->count;
    bool is_alone = walk->request->suites.count == 1;
    Status status = STATUS_OK;
    if (is_folder(suite))
        status = add_folder(walk, suite, is_alone ? "" : suite,
                            kind_under(path_base(resolved), TEST_VALID));
    else
        add_test(walk, suite, suite,
                 kind_under(path_base(path_parent(arena, resolved)), TEST_VALID));
    if (status != STATUS_OK)
        return status;
    if (walk->tests->count == first)
        return usage_error("'%s' holds no test, which is %s", suite,
                           walk->request->programs ? "a CASE.result" : "a NAME.pcl");
    return read_weights(arena, suite, walk->tests->items + first, walk->tests->count - first);
}

/* Where `make install` puts it, or else in the source tree that pclc was built in. */
static const char *find_conformance_suite(Arena *arena)
{
    static const char *const places[] = {"../share/pclc/conformance", "tests/conformance",
                                         "../tests/conformance", "../../tests/conformance"};
    const char *self = path_resolve(arena, "/proc/self/exe");
    for (int i = 0; self && i < COUNT_OF(places); i++) {
        const char *suite = path_join(arena, path_parent(arena, self), places[i]);
        if (is_folder(suite))
            return path_resolve(arena, suite);
    }
    return NULL;
}

static Status keep_portable(TestVec *tests)
{
    int count = 0;
    for (int i = 0; i < tests->count; i++)
        if (!rests_on_our_choice(&tests->items[i]))
            tests->items[count++] = tests->items[i];
    tests->count = count;
    return count > 0 ? STATUS_OK : usage_error("--portable leaves no test");
}

Status suites_find(Request *request, Arena *arena, TestVec *tests)
{
    if (request->suites.count == 0) {
        const char *suite = find_conformance_suite(arena);
        if (!suite)
            return usage_error("the conformance suite is not installed beside pclc; name a suite");
        VEC_PUSH(arena, &request->suites, suite);
    }
    Walk walk = {.request = request, .arena = arena, .tests = tests};
    Status status = STATUS_OK;
    for (int i = 0; i < request->suites.count && status == STATUS_OK; i++)
        status = add_suite(&walk, request->suites.items[i]);
    return status == STATUS_OK && request->portable ? keep_portable(tests) : status;
}

Mark mark_find(Arena *arena, const Text *source, TestKind kind)
{
    const char *opening = kind == TEST_INVALID ? "(* error: " : "(* runtime error: ";
    const char *bytes = text_string(source), *end = bytes + source->length;
    const char *start = memmem(bytes, source->length, opening, strlen(opening));
    if (kind == TEST_VALID || !start)
        return (Mark){0};
    const char *text = start + strlen(opening);
    const char *closing = memmem(text, (size_t)(end - text), " *)", 3);
    if (!closing)
        return (Mark){0};
    Mark mark = {1, arena_string(arena, text, (size_t)(closing - text)), (size_t)(start - bytes),
                 (size_t)(closing + 3 - bytes)};
    for (const char *next = bytes; next < start; next++)
        mark.line += *next == '\n';
    return mark;
}
