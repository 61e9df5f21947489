/* Walking the folders of suites, and reading their weights. */
#include "lab/grade/suite.h"

#include "lab/grade/interface.h"
#include "lab/run/folders.h"
#include "support/os/file.h"
#include "support/source.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum {
    FIRST_LINE_LIMIT = 4096,
    WEIGHTS_LIMIT = 16 << 20
};

typedef struct {
    const Request *request;
    Arena *arena;
    TestVec *tests;
    NameTable names;
    NameTable open_folders; /* `meaning` marks those being walked, against cycles of links */
    NameTable files;        /* see enter_files */
    size_t suite_length;
    Status status;
} Walk;

static TestKind kind_under(const char *folder_name, TestKind outer)
{
    if (strcasecmp(folder_name, "invalid") == 0 ||
        strcasecmp(folder_name, "programs-erroneous") == 0)
        return TEST_INVALID;
    return strcasecmp(folder_name, "faulting") == 0 && outer != TEST_INVALID ? TEST_FAULTING
                                                                             : outer;
}

static bool is_marked_ours(const char *source)
{
    Text text = {0};
    if (source && file_read(source, FIRST_LINE_LIMIT, &text))
        text.bytes[strcspn(text.bytes, "\n")] = '\0';
    bool is_ours = strstr(text_string(&text), "(ours)");
    text_free(&text);
    return is_ours;
}

static const char *without_extension(Arena *arena, const char *path)
{
    return arena_string(arena, path, (size_t)(path_extension(path) - path));
}

/* ---- Files, whatever the case of their letters ---- */

static Name *spellings_of(Walk *walk, const char *path)
{
    char *key = arena_printf(walk->arena, "%s", path);
    for (char *letter = key + (path_base(path) - path); *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    Name *name = name_intern(walk->arena, &walk->files, key, strlen(key));
    if (!name->meaning)
        name->meaning = NEW(walk->arena, StringVec);
    return name;
}

/* Under each path with its last part in lower case, the table lists the files that are spelled so
 * in any case. */
static void enter_files(Walk *walk, const char *folder, StringVec names)
{
    for (int i = 0; i < names.count; i++) {
        const char *path = path_join(walk->arena, folder, names.items[i]);
        StringVec *paths = spellings_of(walk, path)->meaning;
        if (paths->count == 0 || strcmp(path, VEC_LAST(paths)) > 0) /* else it has been entered */
            VEC_PUSH(walk->arena, paths, path);
    }
}

/* The case of the stem matters only where it tells two tests apart. NULL if there is no file. */
static const char *find_file(Walk *walk, const char *stem, const char *extension)
{
    Arena *arena = walk->arena;
    const StringVec *paths =
        spellings_of(walk, arena_printf(arena, "%s%s", stem, extension))->meaning;
    const char *kind = walk->request->programs ? ".result" : ".pcl";
    const StringVec *tests = spellings_of(walk, arena_printf(arena, "%s%s", stem, kind))->meaning;
    const char *found = NULL;
    for (int i = 0; i < paths->count; i++) {
        if (tests->count > 1 && strncmp(paths->items[i], stem, strlen(stem)) != 0)
            continue;
        if (found && walk->status == STATUS_OK)
            walk->status = usage_error("'%s' and '%s' belong to one test; remove one of them",
                                       found, paths->items[i]);
        found = paths->items[i];
    }
    return found;
}

/* The file beside a test, or NULL. */
static const char *companion(Walk *walk, const char *stem, const char *extension)
{
    const char *path = find_file(walk, stem, extension);
    if (path && is_link(path) && !is_file(path))
        fprintf(stderr, "pclc: warning: '%s' leads to no file, and counts as missing\n", path);
    return path && is_file(path) ? path : NULL;
}

/* ---- Tests ---- */

/* A test is found by its program. A case is found by its result, or by its input if --update is
 * about to write the result. */
static bool stands_for_test(Walk *walk, const char *path, TestKind kind)
{
    const char *extension = path_extension(path);
    if (!walk->request->programs)
        return strcasecmp(extension, ".pcl") == 0;
    if (kind == TEST_INVALID || strcasecmp(extension, ".input") != 0)
        return kind != TEST_INVALID && strcasecmp(extension, ".result") == 0;
    const char *result = find_file(walk, without_extension(walk->arena, path), ".result");
    if (result && is_file(result))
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
    test.suite_length = walk->suite_length;
    test.source = walk->request->programs ? NULL : path;
    test.is_ours = is_marked_ours(test.source);
    if (kind != TEST_INVALID) {
        test.input = companion(walk, test.stem, ".input");
        test.result = companion(walk, test.stem, ".result");
    }
    VEC_PUSH(walk->arena, walk->tests, test);
}

/* The interface's tests are always added, so that a weights.txt that names them is right without
 * --interface too. */
static void add_interface(Walk *walk, const char *suite)
{
    for (int demand = 0; demand < DEMAND_COUNT; demand++) {
        const char *name = path_join(walk->arena, "interface", demand_name(demand));
        Test test = {name_unique(walk->arena, &walk->names, name),
                     path_join(walk->arena, suite, name), .kind = TEST_INTERFACE, .demand = demand,
                     .weight = 1};
        VEC_PUSH(walk->arena, walk->tests, test);
    }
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
    enter_files(walk, path, entries);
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

static Status read_weights(Walk *walk, const char *suite, Test *tests, int count)
{
    Arena *arena = walk->arena;
    const char *path = find_file(walk, path_join(arena, suite, "weights"), ".txt");
    if (!path)
        return STATUS_OK;
    Text text = {0};
    Status status = STATUS_OK;
    if (file_read(path, WEIGHTS_LIMIT, &text))
        status = apply_weights(arena, suite, (Source){path, text.bytes, text.length}, tests, count);
    else
        status = usage_error("cannot read '%s': %s", path, strerror(errno));
    text_free(&text);
    return status;
}

/* ---- Suites ---- */

static void add_lone_test(Walk *walk, const char *path, const char *resolved)
{
    Arena *arena = walk->arena;
    const char *folder = arena_string(arena, path, (size_t)(path_base(path) - path));
    StringVec names = {0};
    folder_list(arena, *folder ? folder : ".", &names);
    enter_files(walk, folder, names);
    walk->suite_length = strlen(path);
    add_test(walk, path, path, kind_under(path_base(path_parent(arena, resolved)), TEST_VALID));
}

static Status add_suite(Walk *walk, const char *suite, bool is_last)
{
    const char *resolved = path_resolve(walk->arena, suite);
    if (!resolved)
        return usage_error("cannot read '%s': %s", suite, strerror(errno));
    int first = walk->tests->count;
    const char *name = walk->request->suites.count == 1 ? "" : suite;
    walk->suite_length = strlen(path_join(walk->arena, name, "")) - (*name != '\0');
    if (!is_folder(suite))
        add_lone_test(walk, suite, resolved);
    else if (add_folder(walk, suite, name, kind_under(path_base(resolved), TEST_VALID)))
        return STATUS_USAGE;
    if (walk->tests->count == first)
        return usage_error("'%s' holds no test, which is %s", suite,
                           walk->request->programs ? "a CASE.result" : "a NAME.pcl");
    if (is_last)
        add_interface(walk, suite);
    Status status =
        read_weights(walk, suite, walk->tests->items + first, walk->tests->count - first);
    return status == STATUS_OK ? walk->status : status;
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

/* ---- Leaving tests out ---- */

/* The pattern may begin and end at any folder of the name, and may give the extension. */
static bool is_matched(Arena *arena, const char *pattern, const Test *test)
{
    size_t length = strlen(pattern);
    pattern = arena_string(arena, pattern, length - (length > 1 && pattern[length - 1] == '/'));
    if (strcasecmp(path_extension(pattern), ".pcl") == 0)
        pattern = without_extension(arena, pattern);
    for (const char *tail = test->name; *tail; tail += *tail == '/') {
        if (fnmatch(pattern, tail, FNM_LEADING_DIR) == 0)
            return true;
        tail += strcspn(tail, "/");
    }
    return fnmatch(pattern, test->stem, 0) == 0;
}

static bool is_wanted(const Request *request, const Test *test)
{
    if (test->kind == TEST_INTERFACE)
        return request->interface &&
               (!demand_needs_folder(test->demand) || request->compilers || request->compiler_dir);
    return !request->portable || !(test->is_ours || test->kind == TEST_FAULTING);
}

static Status leave_out(const Request *request, Arena *arena, TestVec *tests)
{
    bool *is_used = NEW_ARRAY(arena, bool, request->excluded.count);
    int count = 0;
    for (int i = 0; i < tests->count; i++) {
        bool is_kept = is_wanted(request, &tests->items[i]);
        for (int k = 0; k < request->excluded.count; k++) {
            if (is_matched(arena, request->excluded.items[k], &tests->items[i])) {
                is_used[k] = true;
                is_kept = false;
            }
        }
        if (is_kept)
            tests->items[count++] = tests->items[i];
    }
    tests->count = count;
    for (int k = 0; k < request->excluded.count; k++)
        if (!is_used[k])
            return usage_error("--exclude=%s matches no test", request->excluded.items[k]);
    return count > 0 ? STATUS_OK
                     : usage_error("%s leaves no test",
                                   request->excluded.count ? "--exclude" : "--portable");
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
        status = add_suite(&walk, request->suites.items[i], i + 1 == request->suites.count);
    return status == STATUS_OK ? leave_out(request, arena, tests) : status;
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
