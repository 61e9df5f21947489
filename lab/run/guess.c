/* A guess is made only where a person would make the same one at a glance. Where two files could
 * be the compiler, the answer names both and chooses neither. */
#include "lab/run/guess.h"

#include "lab/run/folders.h"
#include "support/os/file.h"

#include <ctype.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <unistd.h>

enum {
    SCRIPT_LIMIT = 64 << 10,
    DEEPEST_COMPILER = 5,
    MOST_COMPARED = 32
};

/* The patterns are separated by blanks. */
static bool is_named(const char *path, const char *patterns)
{
    for (; *patterns; patterns += *patterns == ' ') {
        char pattern[32] = {0};
        size_t length = strcspn(patterns, " ");
        memcpy(pattern, patterns, MIN(length, sizeof pattern - 1));
        if (fnmatch(pattern, path_base(path), FNM_CASEFOLD) == 0)
            return true;
        patterns += length;
    }
    return false;
}

StringVec project_search(Arena *arena, const char *top, int depth, PathTest *test, const void *data)
{
    static const char aside[] = "test tests testing examples programs* doc docs report "
                                "node_modules venv deps incremental CMakeFiles";
    StringVec found = {0}, folders = {0};
    VEC_PUSH(arena, &folders, top);
    for (; depth > 0 && found.count == 0; depth--) {
        StringVec deeper = {0};
        for (int i = 0; i < folders.count; i++) {
            StringVec names = {0};
            folder_list(arena, folders.items[i], &names);
            for (int k = 0; k < names.count; k++) {
                const char *path = path_join(arena, folders.items[i], names.items[k]);
                if (is_folder(path) &&
                    (is_link(path) || (names.count > 1 && is_named(path, aside))))
                    continue;
                if (test(arena, path, data))
                    VEC_PUSH(arena, &found, path);
                else if (is_folder(path))
                    VEC_PUSH(arena, &deeper, path);
            }
        }
        folders = deeper;
    }
    return found;
}

/* ---- Builds ---- */

/* A Makefile comes first, since it usually calls the other tool and then puts the compiler in its
 * place. No command may need the network. */
static const struct {
    const char *tool, *file, *command;
} builds[] = {
    {"make", "Makefile", "make"},
    {"make", "makefile", "make"},
    {"make", "GNUmakefile", "make"},
    {"dune", "dune-project", "dune build --root ."},
    {"cargo", "Cargo.toml", "cargo build --release --offline"},
    {"stack", "stack.yaml",
     "stack --system-ghc --no-install-ghc --allow-different-user --local-bin-path=bin install"},
    {"mvn", "pom.xml", "mvn --offline --batch-mode -DskipTests package"},
    {"cmake", "CMakeLists.txt", "cmake -S . -B build && cmake --build build"},
};

const char *guess_build(Arena *arena, const char *folder)
{
    for (int i = 0; i < COUNT_OF(builds); i++)
        if (is_file(path_join(arena, folder, builds[i].file)))
            return builds[i].command;
    return NULL;
}

bool build_lacks_its_file(Arena *arena, const char *folder, const char *command)
{
    const char *tool = arena_string(arena, command, strcspn(command, " "));
    bool is_known = false;
    for (int i = 0; i < COUNT_OF(builds); i++) {
        if (strcmp(tool, builds[i].tool) != 0)
            continue;
        if (is_file(path_join(arena, folder, builds[i].file)))
            return false;
        is_known = true;
    }
    return is_known;
}

/* ---- What could be a compiler ---- */

static bool begins_with(const char *path, const char *magic)
{
    char start[8] = {0};
    int file = is_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    bool is_read = read(file, start, sizeof start - 1) > 0;
    close(file);
    return is_read && strncmp(start, magic, strlen(magic)) == 0;
}

static bool is_binary(const char *path)
{
    return begins_with(path, "\177ELF") && !is_named(path, "*.o *.so *.so.* *.cmxs *_o a.out");
}

bool looks_runnable(const char *path)
{
    return begins_with(path, "#!") || is_binary(path);
}

static bool has_likely_name(const char *path)
{
    return is_named(path, "*pcl* *compile* main main.* do do.* run run.* driver driver.*");
}

static bool has_another_job(const char *path)
{
    return is_named(path, "test* *[-_.]test* *tests* build* make* configure* install* setup* "
                          "clean* format* lint* check* bench* gradlew mvnw original-* *.pcl");
}

/* The program that runs a file which cannot run by itself, or NULL. */
static const char *runner_of(const char *path)
{
    if (looks_runnable(path))
        return NULL;
    if (is_named(path, "*.jar"))
        return "java";
    if (is_named(path, "*.py"))
        return "python3";
    return is_named(path, "*.sh") ? "sh" : NULL;
}

typedef enum {
    KIND_NAMED_PCLC,
    KIND_RUNNABLE,
    KIND_NEEDS_RUNNER,
    KIND_BUILT,
    KIND_ANY_EXECUTABLE
} Kind;

static bool is_of_kind(Arena *arena, const char *path, const void *kind)
{
    (void)arena;
    if (!is_file(path))
        return false;
    switch (*(const Kind *)kind) {
    case KIND_NAMED_PCLC:
        return strcmp(path_base(path), "pclc") == 0;
    case KIND_RUNNABLE:
        return !has_another_job(path) && looks_runnable(path);
    case KIND_NEEDS_RUNNER:
        return !has_another_job(path) && runner_of(path) && has_likely_name(path);
    case KIND_BUILT:
        return !has_another_job(path) &&
               (is_binary(path) || fnmatch("*/target/*.jar", path, 0) == 0);
    default:
        return is_executable(path) && strcmp(path_base(path), "a.out") != 0;
    }
}

/* The first row that finds something decides. */
static const struct {
    Kind kind;
    int depth;
} searches[] = {
    {KIND_NAMED_PCLC, 1},
    {KIND_RUNNABLE, 1},
    {KIND_NEEDS_RUNNER, 1},
    {KIND_NAMED_PCLC, DEEPEST_COMPILER},
    {KIND_BUILT, DEEPEST_COMPILER},
    {KIND_RUNNABLE, DEEPEST_COMPILER},
    {KIND_NEEDS_RUNNER, DEEPEST_COMPILER},
    {KIND_ANY_EXECUTABLE, 1},
};

bool holds_compiler(Arena *arena, const char *folder)
{
    const char *bin = path_join(arena, folder, "bin");
    for (int i = 0; searches[i].depth == 1; i++)
        if (project_search(arena, folder, 1, is_of_kind, &searches[i].kind).count > 0 ||
            project_search(arena, bin, 1, is_of_kind, &searches[i].kind).count > 0)
            return true;
    return false;
}

/* ---- Choosing among several ---- */

static bool script_calls(const char *script, const char *program)
{
    Text text = {0};
    if (!is_binary(script))
        file_read(script, SCRIPT_LIMIT, &text);
    const char *name = strrchr(program, '/'), *found = text_string(&text);
    bool calls = false;
    while (!calls && (found = strstr(found, name))) {
        found += strlen(name);
        calls = !isalnum((unsigned char)*found) && *found != '.' && *found != '_' && *found != '-';
    }
    text_free(&text);
    return calls;
}

/* A script that goes on to run ./a.out is for trying the compiler, and is not the compiler. */
static bool runs_its_product(const char *script)
{
    Text text = {0};
    if (!is_binary(script))
        file_read(script, SCRIPT_LIMIT, &text);
    bool runs = false;
    for (const char *found = text_string(&text); !runs && (found = strstr(found, "./a.out"));
         found++) {
        const char *before = found;
        while (before > text.bytes && isblank((unsigned char)before[-1]))
            before--;
        runs = before == text.bytes || strchr("\n;&|", before[-1]);
    }
    text_free(&text);
    return runs;
}

static StringVec without_trial_scripts(Arena *arena, StringVec found)
{
    StringVec others = {0};
    for (int i = 0; i < found.count; i++)
        if (!runs_its_product(found.items[i]))
            VEC_PUSH(arena, &others, found.items[i]);
    return others.count > 0 ? others : found;
}

/* A driver script is the compiler, and the program that it calls is only its first stage. */
static StringVec narrow_down(Arena *arena, StringVec found)
{
    StringVec uncalled = {0}, likely = {0};
    for (int i = 0; i < found.count; i++) {
        bool is_called = false;
        for (int k = 0; k < found.count && found.count <= MOST_COMPARED; k++)
            is_called |= k != i && script_calls(found.items[k], found.items[i]);
        if (!is_called)
            VEC_PUSH(arena, &uncalled, found.items[i]);
        if (!is_called && has_likely_name(found.items[i]))
            VEC_PUSH(arena, &likely, found.items[i]);
    }
    if (likely.count > 0)
        return likely;
    return uncalled.count > 0 ? uncalled : found;
}

const char *guess_compiler(Arena *arena, const char *folder, StringVec *command)
{
    StringVec found = {0};
    for (int i = 0; i < COUNT_OF(searches) && found.count == 0; i++)
        found = project_search(arena, folder, searches[i].depth, is_of_kind, &searches[i].kind);
    if (found.count == 0)
        return "the folder has no 'pclc' and no other executable";
    found = narrow_down(arena, without_trial_scripts(arena, found));
    size_t skipped = strlen(path_join(arena, folder, ""));
    if (found.count > 1)
        return arena_printf(arena,
                            "the compiler is ambiguous among several executables: '%s', '%s'%s; "
                            "--compiler or the roster can name one",
                            found.items[0] + skipped, found.items[1] + skipped,
                            found.count > 2 ? " and more" : "");
    const char *runner = runner_of(found.items[0]);
    if (runner)
        VEC_PUSH(arena, command, runner);
    if (runner && strcmp(runner, "java") == 0)
        VEC_PUSH(arena, command, "-jar");
    VEC_PUSH(arena, command, path_join(arena, ".", found.items[0] + skipped));
    return NULL;
}
