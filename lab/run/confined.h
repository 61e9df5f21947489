/* Confined runs: commands that run in a fresh folder, inside the sandbox and under limits.
 * These functions are for a job's process (pool.h), which they end if the disk fails them. */
#ifndef LAB_RUN_CONFINED_H
#define LAB_RUN_CONFINED_H

#include "lab/run/compiler.h"
#include "lab/run/limits.h"
#include "lab/run/sandbox.h"

/* The name under which every compiler sees every program, since a test's own may give it away. */
#define SOURCE_NAME "p.pcl"

/* The folders and rules that some runs share, such as a compiler and then the program it made. */
typedef struct {
    const Sandbox *sandbox;
    Limits limits;
    Arena arena;
    const char *top;         /* which the commands may read */
    const char *writable;    /* within that: their $HOME and $TMPDIR */
    const char *work;        /* within that: where they start */
    StringVec readable;      /* resolved paths that they may read besides the system's */
    bool is_trusted;         /* the commands need only the limits, and not the sandbox */
    bool cleans_input;       /* they get their input as clean_saved_text leaves it */
    bool outlasts_interrupt; /* an interrupt ends only the run, and not the job */
} Confinement;

/* Makes the folder `name` in the resolved folder `parent`. Closing removes it. */
Confinement confinement_open(const Sandbox *sandbox, const char *parent, const char *name,
                             Limits limits);
void confinement_close(Confinement *confinement);

/* Gives commands the toolchains and the files that the compiler needs, and copies its folder into
 * the working folder. Call it once, before any command runs. */
void confinement_admit(Confinement *confinement, const Compiler *compiler, bool links_large_files);

/* Runs the command's `argv` or `in_child` on a copy of its `input_path`. No process is left
 * afterwards. An interrupt ends the job. */
Run confined_run(Confinement *confinement, Command command);

/* The same for somebody else's compiler, where it also notices a crash behind a script. */
Run confined_run_compiler(Confinement *confinement, Command command);

/* Compiles the course's way: removes `a.out`, writes the source, and runs `COMMAND p.pcl`. */
Run confined_compile(Confinement *confinement, const Compiler *compiler, const Text *source);

/* Removes whatever a submission has put under this name in the working folder, which may be a link
 * to anywhere. Returns the path. */
const char *confinement_clear(Confinement *confinement, const char *name);

#endif
