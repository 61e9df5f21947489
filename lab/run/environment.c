/* What each toolchain needs. docs/sandbox.md has the same list for users. */
#include "lab/run/environment.h"

#include "lab/run/folders.h"
#include "lab/run/pool.h"
#include "support/os/file.h"

#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define JAVA_OPTIONS "JAVA_TOOL_OPTIONS"

enum {
    LARGEST_COPY = 4 << 20 /* every test pays for it; a larger file is linked, and only read */
};

/* Files of settings are left out on purpose: ~/.cargo/credentials.toml, ~/.m2/settings.xml,
 * ~/.cabal/config and ~/.stack/config.yaml may hold passwords. */
static const struct {
    const char *variable; /* with which the user may have moved the folder */
    const char *folder;   /* its usual place in the home folder, if it has one */
    const char *linked;   /* the parts that are needed, between spaces; NULL for all of it */
    const char *copied;
} toolchains[] = {
    {"RUSTUP_HOME", .folder = ".rustup"},
    {"CARGO_HOME", ".cargo", .linked = "bin env registry git"},
    {"OPAMROOT", .folder = ".opam"},
    {.variable = "OPAM_SWITCH_PREFIX"},
    {.folder = ".ghcup", .linked = "bin env ghc"},
    {.folder = ".ghc", .linked = "*-linux-*"},
    {"CABAL_DIR", ".cabal", .linked = "bin packages store"},
    {.folder = ".local/state/cabal", .linked = "store"},
    {.folder = ".cache/cabal", .linked = "packages"},
    {"STACK_ROOT", ".stack", "programs snapshots setup-exe-cache setup-exe-src pantry/hackage",
     "stack.sqlite3 pantry/pantry.sqlite3 pantry/global-hints-cache.yaml"},
    {.folder = ".m2", .linked = "repository wrapper"},
    {"SDKMAN_DIR", ".sdkman", .linked = "candidates"},
    {.variable = "JAVA_HOME"},
    {.variable = "MAVEN_HOME"},
    {"PYTHONUSERBASE", ".local", .linked = "lib"},
    {.folder = ".local/share/uv", .linked = "python"},
    {.variable = "VIRTUAL_ENV"},
    {.variable = "CONDA_PREFIX"},
    {.folder = ".tool-versions"},
};

static const char *const kept_variables[] = {"PATH",
                                             "LANG",
                                             "LC_*",
                                             "PCL*",
                                             "*LIBRARY_PATH",
                                             "*SAN_OPTIONS",
                                             "CPATH",
                                             "*_INCLUDE_PATH",
                                             "PKG_CONFIG_PATH",
                                             "LLVM_SYS_*_PREFIX",
                                             "RUSTUP_TOOLCHAIN",
                                             "OCAML*",
                                             "OPAM_SWITCH_PREFIX",
                                             "JAVA_HOME",
                                             "MAVEN_HOME",
                                             "CLASSPATH",
                                             "PYENV_VERSION",
                                             "VIRTUAL_ENV",
                                             "CONDA_PREFIX"};

/* ---- Finding the toolchains ---- */

static void add_parts(Arena *arena, ToolchainParts *parts, ToolchainPart whole,
                      const char *patterns)
{
    char *rest = arena_printf(arena, "%s", patterns);
    for (const char *pattern; (pattern = strsep(&rest, " "));) {
        glob_t found;
        if (glob(path_join(arena, whole.path, pattern), 0, NULL, &found) != 0)
            continue;
        for (size_t i = 0; i < found.gl_pathc; i++) {
            const char *name = found.gl_pathv[i] + strlen(whole.path);
            ToolchainPart part = {path_resolve(arena, found.gl_pathv[i]),
                                  arena_printf(arena, "%s%s", whole.in_home, name),
                                  whole.is_copied};
            if (part.path)
                VEC_PUSH(arena, parts, part);
        }
        globfree(&found);
    }
}

ToolchainParts toolchains_find(Arena *arena)
{
    ToolchainParts parts = {0};
    const char *home = getenv("HOME");
    for (int i = 0; i < COUNT_OF(toolchains); i++) {
        const char *folder = toolchains[i].folder;
        const char *path = toolchains[i].variable ? getenv(toolchains[i].variable) : NULL;
        if (!path && folder && home)
            path = path_join(arena, home, folder);
        ToolchainPart whole = {path ? path_resolve(arena, path) : NULL, .in_home = folder};
        if (!whole.path)
            continue;
        if (toolchains[i].linked)
            add_parts(arena, &parts, whole, toolchains[i].linked);
        else
            VEC_PUSH(arena, &parts, whole);
        whole.is_copied = true;
        if (toolchains[i].copied)
            add_parts(arena, &parts, whole, toolchains[i].copied);
    }
    return parts;
}

/* ---- The home folder ---- */

static void place_part(const char *home, ToolchainPart part, Arena *arena)
{
    char *place = arena_printf(arena, "%s/%s", home, part.in_home);
    for (char *slash = place + strlen(home); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(place, 0700);
        *slash = '/';
    }
    struct stat status;
    bool is_copied =
        part.is_copied && stat(part.path, &status) == 0 && status.st_size <= LARGEST_COPY;
    if (!(is_copied ? file_copy(part.path, place) : symlink(part.path, place) == 0))
        job_fail("make", place);
}

void toolchains_place(ToolchainParts parts, const char *home)
{
    Arena arena = {0};
    for (int i = 0; i < parts.count; i++)
        if (parts.items[i].in_home)
            place_part(home, parts.items[i], &arena);
    arena_free(&arena);
}

/* ---- Variables ---- */

static bool is_kept(const char *name, StringVec passed)
{
    for (int i = 0; i < COUNT_OF(kept_variables); i++)
        if (fnmatch(kept_variables[i], name, 0) == 0)
            return true;
    for (int i = 0; i < passed.count; i++)
        if (strcmp(passed.items[i], name) == 0)
            return true;
    return false;
}

static const char *name_of(Arena *arena, const char *assignment)
{
    return arena_string(arena, assignment, strcspn(assignment, "="));
}

/* Java heeds neither $HOME nor $TMPDIR. Options that come later win, so the user's go last. */
static void add_java_option(const char *property, const char *value)
{
    Text options = {0};
    const char *earlier = getenv(JAVA_OPTIONS);
    text_printf(&options, "-D%s=\"%s\" %s", property, value, earlier ? earlier : "");
    setenv(JAVA_OPTIONS, options.bytes, true);
    text_free(&options);
}

static void drop_private_variables(Arena *arena, StringVec passed)
{
    int count = 0;
    for (char **variable = environ; *variable; variable++)
        if (is_kept(name_of(arena, *variable), passed))
            environ[count++] = *variable;
    environ[count] = NULL;
}

void environment_enter(const char *folder, bool is_isolated, StringVec passed)
{
    Arena arena = {0};
    if (is_isolated) {
        drop_private_variables(&arena, passed);
        setenv("HOME", folder, false);
        setenv("CARGO_NET_OFFLINE", "true", false);
    }
    setenv("TMPDIR", folder, true);
    for (int i = 0; i < passed.count; i++) {
        const char *equals = strchr(passed.items[i], '=');
        if (equals)
            setenv(name_of(&arena, passed.items[i]), equals + 1, true);
    }
    add_java_option("java.io.tmpdir", folder);
    if (is_isolated)
        add_java_option("user.home", folder);
    arena_free(&arena);
}

void remove_java_notices(Text *messages)
{
    static const char notice[] = "Picked up " JAVA_OPTIONS ": ";
    if (!strstr(text_string(messages), notice))
        return;
    Text rest = {0};
    for (const char *line = messages->bytes, *end = line + messages->length; line < end;) {
        const char *line_end = memchr(line, '\n', (size_t)(end - line));
        const char *next = line_end ? line_end + 1 : end;
        if (strncmp(line, notice, strlen(notice)) != 0)
            text_add_bytes(&rest, line, (size_t)(next - line));
        line = next;
    }
    text_free(messages);
    *messages = rest;
}
