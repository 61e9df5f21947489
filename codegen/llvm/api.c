/* Finds LLVM's shared library, and the functions of LLVM-C in it. */
#include "codegen/llvm/api.h"

#include "support/arena.h"
#include "support/os/library.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define ADVICE "install LLVM 14 or later (apt install libllvm19), or name its library in PCLC_LLVM"
#define FUNCTION(name)                        \
    {                                         \
        "LLVM" #name, offsetof(LlvmApi, name) \
    }
#define INITIALIZER(target, part)                                           \
    {                                                                       \
        "LLVMInitialize" #target #part, offsetof(LlvmApi, Initialize##part) \
    }

enum {
    OLDEST_VERSION = 14,
    NEWEST_VERSION = 30 /* to look for */
};

static const LibraryFunction functions[] = {
    FUNCTION(ParseCommandLineOptions),
    FUNCTION(InstallFatalErrorHandler),
    FUNCTION(ResetFatalErrorHandler),
    FUNCTION(ContextCreate),
    FUNCTION(ContextDispose),
    FUNCTION(CreateMemoryBufferWithMemoryRange),
    FUNCTION(GetBufferStart),
    FUNCTION(GetBufferSize),
    FUNCTION(DisposeMemoryBuffer),
    FUNCTION(DisposeMessage),
    FUNCTION(GetErrorMessage),
    FUNCTION(DisposeErrorMessage),
    FUNCTION(ParseIRInContext),
    FUNCTION(VerifyModule),
    FUNCTION(GetTargetFromTriple),
    FUNCTION(CreateTargetMachine),
    FUNCTION(DisposeTargetMachine),
    FUNCTION(CreateTargetDataLayout),
    FUNCTION(SetModuleDataLayout),
    FUNCTION(DisposeTargetData),
    FUNCTION(TargetMachineEmitToMemoryBuffer),
    FUNCTION(CreatePassBuilderOptions),
    FUNCTION(PassBuilderOptionsSetSLPVectorization),
    FUNCTION(DisposePassBuilderOptions),
    FUNCTION(RunPasses),
    FUNCTION(GetFirstFunction),
    FUNCTION(GetNextFunction),
    FUNCTION(GetFirstBasicBlock),
    FUNCTION(GetNextBasicBlock),
    FUNCTION(GetFirstInstruction),
    FUNCTION(GetNextInstruction),
    FUNCTION(IsAFCmpInst),
    FUNCTION(IsAConstant),
    FUNCTION(GetOperand),
    FUNCTION(SetOperand),
    FUNCTION(CreateBuilderInContext),
    FUNCTION(PositionBuilderBefore),
    FUNCTION(BuildFreeze),
    FUNCTION(DisposeBuilder),
};

/* A build of LLVM may leave targets out, so only the one at hand is asked for. */
static const LibraryFunction initializers[TARGET_COUNT][4] = {
    [TARGET_X86_64] = {INITIALIZER(X86, TargetInfo), INITIALIZER(X86, Target),
                       INITIALIZER(X86, TargetMC), INITIALIZER(X86, AsmPrinter)},
    [TARGET_AARCH64] = {INITIALIZER(AArch64, TargetInfo), INITIALIZER(AArch64, Target),
                        INITIALIZER(AArch64, TargetMC), INITIALIZER(AArch64, AsmPrinter)},
};

/* LLVM lets an option be set only once, and knows this one only if it has the x86 target. */
static void ask_for_intel_syntax(LlvmApi api, const char *name)
{
    static const char *const args[] = {"pclc", "-x86-asm-syntax=intel"};
    if (!library_load(name, initializers[TARGET_X86_64], COUNT_OF(initializers[0]), &api))
        api.ParseCommandLineOptions(COUNT_OF(args), args, "");
}

/* Returns NULL, or else what went wrong. A target may be initialised any number of times. */
static const char *load(LlvmApi *api, const char *name, Target target)
{
    bool is_new = !library_is_loaded(name);
    const char *problem = library_load(name, functions, COUNT_OF(functions), api);
    if (problem)
        return problem;
    if (is_new)
        ask_for_intel_syntax(*api, name);
    problem = library_load(name, initializers[target], COUNT_OF(initializers[0]), api);
    if (problem)
        return problem;
    api->InitializeTargetInfo();
    api->InitializeTarget();
    api->InitializeTargetMC();
    api->InitializeAsmPrinter();
    return NULL;
}

/* One that is there but does not load, as for want of memory, says more than those that are not. */
static const char *load_newest(LlvmApi *api, Target target, Arena *arena)
{
    const char *telling = NULL;
    for (int version = NEWEST_VERSION; version >= OLDEST_VERSION; version--) {
        const char *problem = load(api, arena_printf(arena, "libLLVM-%d.so", version), target);
        if (!problem)
            return NULL;
        if (!telling && !strstr(problem, strerror(ENOENT)))
            telling = arena_printf(arena, "%s", problem);
    }
    return telling ? telling : "none was found";
}

Status llvm_load(LlvmApi *api, Target target)
{
    Arena arena = {0};
    const char *name = getenv("PCLC_LLVM");
    const char *problem =
        name && *name ? load(api, name, target) : load_newest(api, target, &arena);
    const char *user = target == TARGET_X86_64 ? "--backend=llvm" : "the back end for aarch64";
    Status status =
        problem ? usage_error("%s cannot load LLVM: %s; " ADVICE, user, problem) : STATUS_OK;
    arena_free(&arena);
    return status;
}
