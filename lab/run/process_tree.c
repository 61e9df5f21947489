/* Finding descendants in /proc. Not every kernel lists a process's children there, so we read the
 * parent of every process and turn that around. */
#include "lab/run/process_tree.h"

#include "support/map.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Of /proc/PID/stat, as proc(5) numbers them. */
enum {
    FIELD_NAME = 2,
    FIELD_STATE = 3,
    FIELD_PARENT = 4,
    FIELD_FIRST_TIME = 14, /* user and system time, its own and its finished children's */
    FIELD_LAST_TIME = 17,
    FIELD_THREADS = 20,
    FIELD_RESIDENT_PAGES = 24
};

typedef struct Process {
    int id, parent, threads;
    int64_t pages, ticks;
    bool is_busy;
    struct Process *sibling;
} Process;

void process_tree_adopt_orphans(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

/* `folder` is /proc for a process, or /proc/PID/task for one of its threads. */
static bool read_process(DIR *folder, const char *id, Process *process)
{
    char line[1024];
    snprintf(line, sizeof line, "%s/stat", id);
    int file = openat(dirfd(folder), line, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t length = read(file, line, sizeof line - 1);
    close(file);
    line[MAX(length, 0)] = '\0';
    const char *next = strrchr(line, ')'); /* the name ends here, and may itself hold spaces */
    for (int field = FIELD_NAME + 1; next && (next = strchr(next + 1, ' ')); field++) {
        if (field == FIELD_STATE)
            process->is_busy = next[1] == 'R' || next[1] == 'D';
        if (field >= FIELD_FIRST_TIME && field <= FIELD_LAST_TIME)
            process->ticks += strtol(next, NULL, 10);
        if (field == FIELD_PARENT)
            process->parent = (int)strtol(next, NULL, 10);
        if (field == FIELD_THREADS)
            process->threads = (int)strtol(next, NULL, 10);
        if (field == FIELD_RESIDENT_PAGES)
            process->pages = strtol(next, NULL, 10);
    }
    process->id = (int)strtol(id, NULL, 10);
    return process->parent > 0;
}

/* From a process's id to the list of its children. */
static Map read_tree(Arena *arena)
{
    Map children = {0};
    DIR *folder = opendir("/proc");
    if (!folder)
        return children;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        Process *process = NEW(arena, Process);
        if (isdigit((unsigned char)entry->d_name[0]) &&
            read_process(folder, entry->d_name, process)) {
            process->sibling = map_get(&children, (uint64_t)process->parent);
            map_put(arena, &children, (uint64_t)process->parent, process);
        }
    }
    closedir(folder);
    return children;
}

/* The state of a process is that of its first thread, which in Java and in pclc only waits. */
static bool is_busy(const Process *process, Arena *arena)
{
    if (process->is_busy || process->threads <= 1)
        return process->is_busy;
    DIR *folder = opendir(arena_printf(arena, "/proc/%d/task", process->id));
    if (!folder)
        return false;
    Process thread = {0};
    for (const struct dirent *entry; !thread.is_busy && (entry = readdir(folder));)
        if (isdigit((unsigned char)entry->d_name[0]))
            read_process(folder, entry->d_name, &thread);
    closedir(folder);
    return thread.is_busy;
}

TreeUsage process_tree_usage(void)
{
    Arena arena = {0};
    Map children = read_tree(&arena);
    TreeUsage usage = {0};
    IntVec parents = {0};
    VEC_PUSH(&arena, &parents, getpid());
    while (parents.count > 0) {
        const Process *child = map_get(&children, (uint64_t)VEC_POP(&parents));
        for (; child; child = child->sibling) {
            usage.processes++;
            usage.bytes += child->pages * sysconf(_SC_PAGESIZE);
            usage.cpu_seconds += (double)child->ticks / (double)sysconf(_SC_CLK_TCK);
            usage.is_busy = usage.is_busy || is_busy(child, &arena);
            VEC_PUSH(&arena, &parents, child->id);
        }
    }
    arena_free(&arena);
    return usage;
}

IntVec process_tree_children(Arena *arena)
{
    IntVec ids = {0};
    if (waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT | __WALL) != 0)
        return ids;
    Map children = read_tree(arena);
    for (const Process *child = map_get(&children, (uint64_t)getpid()); child;
         child = child->sibling)
        VEC_PUSH(arena, &ids, child->id);
    return ids;
}

static bool is_among(IntVec ids, int id)
{
    for (int i = 0; i < ids.count; i++)
        if (ids.items[i] == id)
            return true;
    return false;
}

/* The tree is ended from the top, a generation in each round: we adopt the children of those that
 * we kill. A grandchild is never killed by its id, which could by then belong to an unrelated
 * process. A child's id is safe until we wait for it. */
void process_tree_end(IntVec spared)
{
    Arena arena = {0};
    for (bool found_any = true; found_any; arena_reset(&arena)) {
        IntVec children = process_tree_children(&arena), ended = {0};
        for (int i = 0; i < children.count; i++) {
            int child = children.items[i];
            if (is_among(spared, child))
                continue;
            int group = getpgid(child);
            if (getsid(child) != getsid(0) && group > 1) /* a group that is surely not ours */
                kill(-group, SIGKILL);
            if (kill(child, SIGKILL) == 0)
                VEC_PUSH(&arena, &ended, child);
        }
        for (int i = 0; i < ended.count; i++)
            waitpid(ended.items[i], NULL, __WALL);
        found_any = ended.count > 0;
    }
    arena_free(&arena);
}
