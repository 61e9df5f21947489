/* Confined runs: commands that run in a fresh folder, inside the sandbox and under limits.
 * These functions are for a job's process (pool.h), which they end if the disk fails them. */
#ifndef LAB_RUN_CONFINED_H
#define LAB_RUN_CONFINED_H

#include "lab/run/compiler.h"
#include "lab/run/limits.h"
#include "lab/run/sandbox.h"

/* The folders and rules that some runs share, such as a compiler and then the program it made. */
typedef struct {
    const Sandbox *sandbox;
    Limits limits;
    Arena arena;
    const char *top;      /* which the commands may read */
    const char *writable; /* within that: their $HOME and $TMPDIR */
    const char *work;     /* within that: where they start */
    StringVec readable;   /* resolved paths that they may read besides the system's */
    bool is_trusted;      /* the commands are pclc's own work, which needs only the limits */
} Confinement;

/* Makes the folder `name` in the resolved folder `parent`. Closing removes it. */
Confinement confinement_open(const Sandbox *sandbox, const char *parent, const char *name,
                             Limits limits);
void confinement_close(Confinement *confinement);

/* Lets commands read what the compiler needs, and copies its folder into the working folder. */
void confinement_admit(Confinement *confinement, const Compiler *compiler, bool links_large_files);

/* Runs the command's `argv` or `in_child` on a copy of its `input_path`. No process is left
 * afterwards. An interrupt ends the job. */
Run confined_run(Confinement *confinement, Command command);

#endif
