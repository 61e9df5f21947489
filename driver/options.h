/* The options of one compilation, and how they are read from the command line. */
#ifndef DRIVER_OPTIONS_H
#define DRIVER_OPTIONS_H

#include "opt/manager.h"
#include "opt/print/print.h"
#include "support/diagnostics.h"
#include "target/target.h"

#define NOTATION_NAMES "pclc|course"
#define ARM_MARCH "armv8-a" /* what every AArch64 processor has */

typedef enum {
    LANGUAGE_BY_NAME,
    LANGUAGE_PCL,
    LANGUAGE_IMM,
    LANGUAGE_ASM
} Language;
typedef enum {
    BACKEND_BY_TARGET,
    BACKEND_X86,
    BACKEND_LLVM
} Backend;
typedef enum {
    COLOR_AUTO,
    COLOR_ALWAYS,
    COLOR_NEVER
} ColorChoice;

typedef enum {
    EMIT_COURSE, /* p.imm, p.asm and a.out */
    EMIT_NOTHING,
    EMIT_TOKENS,
    EMIT_AST,
    EMIT_IMM,
    EMIT_ASM,
    EMIT_LLVM,
    EMIT_EXE,
    EMIT_RUNTIME,
} Emit;

/* A zeroed one holds the defaults. Its strings point into the arguments. */
typedef struct {
    const char *input, *output;
    Language language;
    Emit emit;
    bool reads_stdin_by_default;   /* -i, -f */
    bool names_output_after_input; /* -S */

    bool no_checks;
    OptOptions opt;
    const char *profile_generate, *profile_use; /* files */
    Notation notation;

    /* What was asked for. driver/machine.h says what follows from it. */
    Backend backend;
    const char *march_name;
    Target target;
    bool has_target;

    bool verbose_asm, debug_info;
    const char *llvm_passes;

    VEC(Analysis) analyses; /* --print */
    bool remarks, time_report;
    bool prints_rounds;
    bool is_limited; /* --max-changes */
    int64_t max_changes;
    ColorChoice color;
    bool json_diagnostics;
    WarningSettings warnings;
} Options;

/* Takes the option or file name at args[*index], with its argument if it has one, and steps past
 * them. Reports what is wrong with it. Subcommands hand over the words that they do not know. */
Status options_take(Options *options, Arena *arena, int count, const char *const *args, int *index);

/* Takes the options in a string such as "-O2 -fno-inline". */
Status options_take_string(Options *options, Arena *arena, const char *string);

/* Takes every argument. */
Status options_take_all(Options *options, Arena *arena, int count, const char *const *args);

/* Whether what goes to the file descriptor should be coloured. */
bool wants_color(ColorChoice choice, int file);

/* If `word` is `name=VALUE`, the value; else NULL. */
const char *option_value(const char *word, const char *name);

/* Reads the value of option `name` as a whole number within bounds, or reports that it is none. */
Status option_integer(const char *name, const char *value, int64_t least, int64_t most,
                      int64_t *number);

/* Finds the value of option `name` among `choices`, such as "auto|always|never", and gives its
 * index. Reports a value that is not there. */
Status option_choice(const char *name, const char *value, const char *choices, int *index);

/* The best instruction set of this processor, which is what -march=native means. AArch64 has only
 * one, and so keeps the default. */
March native_march(void);

#endif
