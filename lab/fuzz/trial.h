/* A trial builds a program in some way and runs it. verdict.h compares what it did with what the
 * interpreter does at -O0.
 *
 * Every stage runs in a child process under limits, so a crash or a hang of the compiler is an
 * outcome like any other. */
#ifndef LAB_FUZZ_TRIAL_H
#define LAB_FUZZ_TRIAL_H

#include "driver/pipeline.h"
#include "lab/run/compiler.h"
#include "lab/run/ending.h"

/* A program under test, with its input and its right behaviour. */
typedef struct {
    const char *name; /* as run-time errors give it */
    const char *source;
    size_t length;
    Language language;
    const char *input_path; /* NULL is an empty input */
    double time_limit;      /* in seconds, for each stage */
    Run expected;           /* set by specimen_interpret; the owner frees it */
} Specimen;

/* One way to build and run a program. */
typedef struct {
    const char *options;
    /* Unless NULL: first store the quadruples with these options, and go on from that text. */
    const char *stored_with;
    bool interprets;

    /* Unless NULL: another compiler, which is used instead of all the above. */
    const Compiler *compiler;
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

    Stage stage;     /* the last that was reached */
    Run run;         /* of that stage; the owner frees it */
    const char *cpu; /* the value of PCL_CPU in that run, or NULL */
    int member;      /* its number in the executable that it shares with others */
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

/* `folder` is for temporary files. Trials that are run together share one call of the linker.
 * Another compiler may be tried only in a job of a pool, whose folder lies in the campaign's. */
void trials_run(const char *folder, Trial *trials, int count);

/* Builds the simplest programs. If none of them works, the set-up is at fault and not the compiler:
 * this reports the cause, and returns STATUS_USAGE. */
Status check_tools(const char *folder, Config config);

/* Reports a trial of another compiler as a mistake in the set-up. */
Status report_set_up_mistake(const Trial *trial, const char *headline);

/* ---- For other work on a specimen ---- */

/* Of each stage. */
Limits specimen_limits(const Specimen *specimen);

/* The specimen, ready to be compiled by `config`; or NULL after a report. */
Compilation *child_compilation(const Specimen *specimen, Config config, Arena *arena);

#endif
