/* The compiler as a library: one Compilation takes a source through the stages below. Each stage
 * runs the earlier ones that have not run yet, and reports its own errors on standard error.
 *
 *     Compilation *compilation = compilation_new(&options, "p.pcl", bytes, length);
 *     Status status = compile_to_text(compilation, EMIT_ASM, &assembly);
 *     compilation_free(compilation);
 */
#ifndef DRIVER_PIPELINE_H
#define DRIVER_PIPELINE_H

#include "codegen/trace.h"
#include "driver/options.h"

/* Quadruples and assembly are much longer than their source, and must read back. */
enum {
    MAX_SOURCE_MIB = 32,
    MAX_PROFILE_MIB = 256,
    MAX_GENERATED_MIB = 1024
};

typedef struct {
    Arena arena;
    Options options;
    const char *name;
    Text source;
    Program *program; /* after compile_to_lowered_quads */
    bool is_optimized;
    Text assembly;      /* after compile_to_assembly */
    CodegenTrace trace; /* which fills this in, if it has been given its `functions` */
    Journal journal;
    Timings timings;
} Compilation;

/* Copies the options and the source. */
Compilation *compilation_new(const Options *options, const char *name, const char *source,
                             size_t length);

/* The same for options->input. Returns NULL after reporting a file that cannot be read. */
Compilation *compilation_open(const Options *options);
void compilation_free(Compilation *compilation);

/* Prints the reports that the options ask for at the end: analyses, remarks and times. That can
 * fail only if the compilation itself has stopped short of the quadruples. */
Status compilation_report(const Compilation *compilation);

/* What the input is, by -x or else by its name. */
Language compilation_language(const Compilation *compilation);

/* Whether it is a bare piece of a program, as ir/fragment.h describes. */
bool compilation_is_fragment(const Compilation *compilation);

/* Reports a fragment, for which there can be no machine code and no run. */
Status require_whole_program(Compilation *compilation);

/* Appends what --emit writes, an executable's bytes included. */
Status compile_to_text(Compilation *compilation, Emit emit, Text *out);

/* The quadruples before any pass. */
Status compile_to_lowered_quads(Compilation *compilation);

/* Optimised quadruples, in SSA form if any pass needed it. */
Status compile_to_quads(Compilation *compilation);

/* The same out of SSA form, as -i prints them. Make the assembly first, if both are wanted. */
Status compile_to_stored_quads(Compilation *compilation);

/* The stored form, so that the counts are those of what -i prints; but not under --stop-after. */
Status compile_to_interpret(Compilation *compilation);

Status compile_to_assembly(Compilation *compilation);

#endif
