/* What a test may touch. Landlock confines its files and signals, and a seccomp filter its network.
 * Neither needs privileges, and no process can shed them. */
#ifndef LAB_RUN_SANDBOX_H
#define LAB_RUN_SANDBOX_H

#include "support/map.h"
#include "support/vec.h"

/* A zeroed one confines nothing. */
typedef struct {
    int landlock_version; /* 0 if files are not confined */
    bool filters_calls;

    NameTable secrets; /* resolved paths */
    NameTable holders; /* the folders above them */
    StringVec system;  /* what every test may read: no secret lies at or under these paths */
} Sandbox;

/* Turns on what the kernel offers. */
void sandbox_enable(Sandbox *sandbox);
bool sandbox_guards_signals(const Sandbox *sandbox);

/* Keeps a file or folder from tests, even where it lies inside a folder that they may read. */
void sandbox_hide(Sandbox *sandbox, Arena *arena, const char *path);

/* Lets every test read the system's tools, and the paths in `more`. Call it after hiding. */
void sandbox_share(Sandbox *sandbox, Arena *arena, StringVec more);

/* Confines this process, which may then also read the resolved paths in `readable` and write under
 * `writable`. Returns false with the reason in errno. */
bool sandbox_enter(const Sandbox *sandbox, StringVec readable, const char *writable);

#endif
