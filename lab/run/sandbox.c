/* Confining files with Landlock.
 *
 * Landlock can only allow, and allows a folder with all that is under it. So a folder that holds a
 * secret is taken apart, and each of its other entries is allowed by itself. */
#include "lab/run/sandbox.h"

#include "lab/run/folders.h"
#include "support/os/file.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* These are missing from the oldest kernel headers that pclc builds with. */
enum {
    ACCESS_TRUNCATE = 1 << 14,
    SCOPE_SOCKETS_AND_SIGNALS = 3,
    VERSION_WITH_SCOPES = 6
};

typedef struct {
    uint64_t files, network, scopes;
} HandledRights;

enum {
    READ_FILE = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE,
    READ_ALL = READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    FILE_RIGHTS = READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | ACCESS_TRUNCATE,
    MAKE_DEVICE = LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK
};

enum {
    MOST_NEIGHBOURS = 100
};

static const char own_executable[] = "/proc/self/exe";

void sandbox_enable(Sandbox *sandbox)
{
    long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    sandbox->landlock_version = (int)MAX(version, 0);
    sandbox->filters_calls = version > 0 && call_filter_make(&sandbox->call_filter);
}

bool sandbox_guards_signals(const Sandbox *sandbox)
{
    return sandbox->landlock_version >= VERSION_WITH_SCOPES;
}

/* ---- Choosing the paths ---- */

/* As path_resolve, but also for a file that is yet to be written. */
static const char *resolve_place(Arena *arena, const char *path)
{
    const char *resolved = path_resolve(arena, path), *base = path_base(path);
    if (resolved)
        return resolved;
    const char *folder =
        path_resolve(arena, arena_printf(arena, "%.*s.", (int)(base - path), path));
    return folder ? path_join(arena, folder, base) : NULL;
}

void sandbox_hide(Sandbox *sandbox, Arena *arena, const char *path)
{
    const char *resolved = path ? resolve_place(arena, path) : NULL;
    if (!resolved)
        return;
    name_intern(arena, &sandbox->secrets, resolved, strlen(resolved));
    for (const char *slash = resolved; slash; slash = strchr(slash + 1, '/'))
        name_intern(arena, &sandbox->ancestors, resolved, (size_t)MAX(slash - resolved, 1));
}

static bool is_this_pclc(const char *path)
{
    Text own = {0}, other = {0};
    bool is_same = is_file(path) && file_read(own_executable, SIZE_MAX, &own) &&
                   file_read(path, own.length, &other) && text_equal(&own, &other);
    text_free(&own);
    text_free(&other);
    return is_same;
}

/* Hiding a file takes a rule for each of its neighbours, in every test: in /usr/bin, five times
 * what a test costs otherwise. This pclc refuses to work anyway, so there it stays in view. An
 * older one would not refuse. */
static void hide_one_pclc(Sandbox *sandbox, Arena *arena, const char *path)
{
    const char *resolved = path_resolve(arena, path);
    if (!resolved || !is_file(resolved))
        return;
    StringVec neighbours = {0};
    folder_list(arena, path_parent(arena, resolved), &neighbours);
    if (neighbours.count <= MOST_NEIGHBOURS || !is_this_pclc(path))
        sandbox_hide(sandbox, arena, path);
}

void sandbox_hide_pclc(Sandbox *sandbox, Arena *arena, StringVec allowed)
{
    for (int i = 0; i < allowed.count; i++) {
        const char *path = allowed.items[i];
        if (is_this_pclc(path) || (is_file(path) && strcmp(path_base(path), "pclc") == 0))
            return;
    }
    sandbox->bars_pclc = true;
    hide_one_pclc(sandbox, arena, own_executable);
    StringVec folders = search_path(arena);
    for (int i = 0; i < folders.count; i++)
        hide_one_pclc(sandbox, arena, path_join(arena, folders.items[i], "pclc"));
}

/* The mark of a barred process is a hard limit of 0 on file locks. Every child inherits it, only
 * root can raise it, and it does no harm, since Linux has ignored this limit since 2.4.25. */
bool pclc_is_barred(void)
{
    struct rlimit locks;
    return getrlimit(RLIMIT_LOCKS, &locks) == 0 && locks.rlim_max == 0;
}

/* Adds the parts of a resolved path that hold no secret. Names that start with a dot are left out
 * too, since a `.git` beside a suite has the suite in it. So are symbolic links: Landlock judges
 * one by the file that it leads to. */
static void add_open_parts(Sandbox *sandbox, Arena *arena, const char *path)
{
    if (!name_find(&sandbox->ancestors, path, strlen(path))) {
        VEC_PUSH(arena, &sandbox->system, path);
        return;
    }
    StringVec names = {0};
    folder_list(arena, path, &names);
    for (int i = 0; i < names.count; i++) {
        const char *inner = path_join(arena, path, names.items[i]);
        if (!name_find(&sandbox->secrets, inner, strlen(inner)) && !is_link(inner))
            add_open_parts(sandbox, arena, inner);
    }
}

static bool is_shared(const Sandbox *sandbox, const char *path)
{
    for (int i = 0; i < sandbox->system.count; i++) {
        const char *shared = sandbox->system.items[i];
        size_t length = strlen(shared);
        if (strncmp(path, shared, length) == 0 && (path[length] == '/' || !path[length]))
            return true;
    }
    return false;
}

static void share(Sandbox *sandbox, Arena *arena, const char *path)
{
    const char *resolved = path_resolve(arena, path);
    if (resolved && !name_find(&sandbox->secrets, resolved, strlen(resolved)) &&
        !is_shared(sandbox, resolved))
        add_open_parts(sandbox, arena, resolved);
}

/* A toolchain in PREFIX/bin keeps the rest of itself in PREFIX, and so does a version manager
 * with its PREFIX/shims. */
static void share_tools(Sandbox *sandbox, Arena *arena, const char *folder)
{
    static const char *const parts[] = {"../lib", "../lib64", "../libexec", "../include",
                                        "../pyvenv.cfg"};
    share(sandbox, arena, folder);
    if (strcmp(path_base(folder), "shims") == 0)
        share(sandbox, arena, path_join(arena, folder, ".."));
    for (int i = 0; i < COUNT_OF(parts) && strcmp(path_base(folder), "bin") == 0; i++)
        share(sandbox, arena, path_join(arena, folder, parts[i]));
}

void sandbox_share(Sandbox *sandbox, Arena *arena, StringVec more)
{
    static const char *const keys[] = {"/etc/shadow",   "/etc/shadow-", "/etc/gshadow",
                                       "/etc/gshadow-", "/etc/ssh",     "/etc/ssl/private"};
    static const char *const system[] = {
        "/usr",           "/bin",         "/sbin",
        "/lib",           "/lib32",       "/lib64",
        "/etc",           "/opt",         "/nix/store",
        "/snap",          "/proc",        "/sys/devices/system",
        "/dev/random",    "/dev/urandom", own_executable,
        "/sys/fs/cgroup", "/var/lib/ghc", "/home/linuxbrew/.linuxbrew"};
    for (int i = 0; i < COUNT_OF(keys); i++)
        if (access(keys[i], R_OK) == 0)
            sandbox_hide(sandbox, arena, keys[i]);
    /* A compiler may read the files beside it. If it lies in the home folder, treat that as one
     * that holds a secret, so that ~/.ssh and its like are left out. */
    const char *home = getenv("HOME") ? path_resolve(arena, getenv("HOME")) : NULL;
    if (home)
        name_intern(arena, &sandbox->ancestors, home, strlen(home));

    for (int i = 0; i < COUNT_OF(system); i++)
        share(sandbox, arena, system[i]);
    if (sandbox->landlock_version > 0)
        sandbox->toolchains = toolchains_find(arena);
    for (int i = 0; i < sandbox->toolchains.count; i++)
        share(sandbox, arena, sandbox->toolchains.items[i].path);
    StringVec tools = search_path(arena);
    for (int i = 0; i < tools.count; i++)
        share_tools(sandbox, arena, tools.items[i]);
    for (int i = 0; i < more.count; i++)
        share_tools(sandbox, arena, more.items[i]);
}

/* ---- Entering ---- */

/* Landlock 1 knows thirteen rights. Version 2 adds moving a file to another folder, and 3
 * truncating. */
static uint64_t known_rights(const Sandbox *sandbox)
{
    return (UINT64_C(1) << (12 + MIN(sandbox->landlock_version, 3))) - 1;
}

/* A path that cannot be opened stays forbidden. */
static void allow(int ruleset, const char *path, uint64_t rights)
{
    struct landlock_path_beneath_attr rule = {.parent_fd = open(path, O_PATH | O_CLOEXEC)};
    struct stat status;
    if (rule.parent_fd < 0)
        return;
    fstat(rule.parent_fd, &status);
    rule.allowed_access = S_ISDIR(status.st_mode) ? rights : rights & FILE_RIGHTS;
    syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

/* `readable` holds the test's own files, such as its student's folder. They are allowed though they
 * are hidden from all other tests; only secrets further down stay hidden. */
static void allow_reading(int ruleset, const Sandbox *sandbox, StringVec readable)
{
    Arena arena = {0};
    Sandbox own = {.secrets = sandbox->secrets, .ancestors = sandbox->ancestors};
    for (int i = 0; i < readable.count; i++) {
        add_open_parts(&own, &arena, readable.items[i]);
        /* Python, for one, lists a script's folder to find the modules beside it. */
        allow(ruleset, readable.items[i], LANDLOCK_ACCESS_FS_READ_DIR);
    }
    for (int i = 0; i < own.system.count; i++)
        allow(ruleset, own.system.items[i], READ_ALL);
    for (int i = 0; i < sandbox->system.count; i++)
        allow(ruleset, sandbox->system.items[i], READ_ALL);
    arena_free(&arena);
}

static bool confine_files(const Sandbox *sandbox, StringVec readable, const char *writable)
{
    HandledRights handled = {.files = known_rights(sandbox)};
    if (sandbox_guards_signals(sandbox))
        handled.scopes = SCOPE_SOCKETS_AND_SIGNALS;
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (ruleset < 0)
        return false;
    allow_reading(ruleset, sandbox, readable);
    allow(ruleset, writable, handled.files & ~(uint64_t)MAKE_DEVICE);
    allow(ruleset, "/dev/null", handled.files);
    allow(ruleset, "/dev/zero", handled.files);
    return syscall(SYS_landlock_restrict_self, ruleset, 0) == 0 && close(ruleset) == 0;
}

/* Where root grades, a test loses all its privileges but one: it may ignore the permissions of
 * files, as it must to read a submission that another user owns. Landlock still limits which files.
 */
static bool drop_capabilities(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct held[2] = {0};
    if (syscall(SYS_capget, &header, held) != 0)
        return false;
    uint32_t kept = held[0].effective & 1U << CAP_DAC_OVERRIDE;
    struct __user_cap_data_struct wanted[2] = {{.effective = kept, .permitted = kept}};
    return syscall(SYS_capset, &header, wanted) == 0;
}

bool sandbox_enter(const Sandbox *sandbox, StringVec readable, const char *writable)
{
    if (sandbox->bars_pclc)
        setrlimit(RLIMIT_LOCKS, &(struct rlimit){0, 0});
    if (sandbox->landlock_version == 0)
        return true;
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           confine_files(sandbox, readable, writable) && drop_capabilities() &&
           (!sandbox->filters_calls || call_filter_install(&sandbox->call_filter));
}
