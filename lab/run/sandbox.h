/* What a test may touch. Landlock confines its files and signals, and a seccomp filter its network.
 * Neither needs privileges, and no process can shed them. */
#ifndef LAB_RUN_SANDBOX_H
#define LAB_RUN_SANDBOX_H

#include "lab/run/call_filter.h"
#include "lab/run/environment.h"
#include "support/map.h"
#include "support/vec.h"

/* A shell's status for a command that it cannot run. No grader takes it for a rejection. */
enum {
    EXIT_CANNOT_RUN = 126
};

/* A zeroed one confines nothing. */
typedef struct {
    int landlock_version; /* 0 if files are not confined */
    bool filters_calls;
    CallFilter call_filter;
    bool bars_pclc;
    StringVec environment; /* NAME to pass on, or NAME=VALUE to set, as --env gives them */
    ToolchainParts toolchains;

    NameTable secrets;   /* resolved paths */
    NameTable ancestors; /* the folders above them */
    StringVec system;    /* what every test may read: no secret lies at or under these paths */
} Sandbox;

/* Turns on what the kernel offers. */
void sandbox_enable(Sandbox *sandbox);
bool sandbox_guards_signals(const Sandbox *sandbox);

/* Keeps a file or folder from tests, even where it lies inside a folder that they may read. */
void sandbox_hide(Sandbox *sandbox, Arena *arena, const char *path);

/* Keeps tests from using pclc, unless one of the paths in `allowed` is pclc or a copy of it. */
void sandbox_hide_pclc(Sandbox *sandbox, Arena *arena, StringVec allowed);

/* Whether this process descends from such a test. pclc then refuses to work, so that a copy of it
 * is of no use either. */
bool pclc_is_barred(void);

/* Lets every test read the system's tools, and the paths in `more`. Call it after hiding. */
void sandbox_share(Sandbox *sandbox, Arena *arena, StringVec more);

/* Confines this process, which may then also read the resolved paths in `readable` and write under
 * `writable`. Returns false with the reason in errno. */
bool sandbox_enter(const Sandbox *sandbox, StringVec readable, const char *writable);

#endif
