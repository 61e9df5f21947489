/* Trials: building a program in some way, running it, and comparing what it does with what the
 * interpreter does at -O0.
 *
 * Every stage runs in a child process under a limit of processor time, so a crash or a hang of
 * the compiler is an outcome like any other, and a busy machine changes none. */
#ifndef LAB_FUZZ_TRIAL_H
#define LAB_FUZZ_TRIAL_H

#include "driver/pipeline.h"
#include "support/os/process.h"

typedef struct {
    const char *name; /* as run-time errors give it */
    const char *source;
    size_t length;
    Language language;
    const char *input_path; /* NULL is an empty input */
    double time_limit;      /* in seconds of processor time, for each stage */
    ProcessResult expected; /* set by specimen_interpret; the owner frees it */
} Specimen;

/* One way to build and run a program. */
typedef struct {
    const char *options;
    /* Unless NULL: first store the quadruples with these options, and go on from that text. */
    const char *stored_with;
    bool interprets;

    /* Unless NULL: another compiler's command, which is used instead of all the above. */
    const char *compiler;
    bool is_lenient; /* spacing and the exit status do not count */
} Config;

typedef enum {
    STAGE_COMPILE,
    STAGE_LINK,
    STAGE_RUN /* for the interpreter, this includes compiling */
} Stage;

typedef struct {
    const Specimen *specimen;
    Config config;

    Stage stage;          /* the last that was reached */
    ProcessResult result; /* of that stage; the owner frees it */
    const char *cpu;      /* the value of PCL_CPU in that run, or NULL */
    int member;           /* its number in the executable that it shares with others */
} Trial;

typedef enum {
    REFERENCE_SOUND,
    REFERENCE_UNDEFINED,
    REFERENCE_EXHAUSTED, /* it ran out of time, stack or memory, which proves nothing */
    REFERENCE_REJECTED,
    REFERENCE_BROKEN, /* pclc failed */
} Reference;

/* Runs the specimen in the interpreter at -O0, and says whether that can serve for comparison. */
Reference specimen_interpret(Specimen *specimen);

/* `folder` is for temporary files. Trials that are run together share one call of the linker. */
void trials_run(const char *folder, Trial *trials, int count);

/* Builds an empty program, to report a missing tool as that and not as a finding. */
Status check_tools(const char *folder, Config config);

/* ---- For work of a child's own ---- */

/* Starts the clock of the specimen's time limit. */
void child_limit_time(const Specimen *specimen);

/* The specimen, ready to be compiled by `config`; or NULL after a report. */
Compilation *child_compilation(const Specimen *specimen, Config config, Arena *arena);

#endif
