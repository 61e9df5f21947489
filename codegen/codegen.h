/* What the driver asks of a back end. Either takes each function in SSA form or out of it, and
 * may split its edges. */
#ifndef CODEGEN_CODEGEN_H
#define CODEGEN_CODEGEN_H

#include "codegen/trace.h"
#include "ir/journal.h"
#include "support/text.h"
#include "target/march.h"
#include "target/target.h"

typedef struct {
    /* The passes that lie in the x86 back end. */
    bool regalloc; /* without it, variables live in the frame */
    bool sibling_calls, leaf, peephole, guess_branch_probability;
    bool align_functions, align_loops, toplevel_reorder, zero_initialized_in_bss;

    Target target; /* the x86 back end has only its own */
    March march;
    bool prefer_size;
    bool debug_info;    /* -g */
    bool names_callers; /* after a run-time error */
    bool verify;        /* check the instructions and the register allocation */
    bool verbose_asm;   /* source lines and quadruples as comments */
    const char *source; /* for those comments; NULL if the input was not PCL */
    size_t source_length;

    int llvm_level;          /* 0 to 3 */
    const char *llvm_passes; /* NULL is LLVM's own pipeline for the level */

    Journal *journal;
    const CodegenTrace *trace; /* or NULL */
} CodegenOptions;

/* Assembly for GNU as, to be linked with the runtime at fixed addresses (cc -no-pie). */
void x86_emit_assembly(Program *program, const CodegenOptions *options, Text *out);

/* LLVM IR as text. This needs no LLVM. */
void llvm_emit_ir(Program *program, const CodegenOptions *options, Text *out);

/* Assembly as above, made by LLVM. Reports its own failures, such as a missing LLVM. */
Status llvm_emit_assembly(Program *program, const CodegenOptions *options, Text *out);

#endif
