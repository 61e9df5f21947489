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

enum {
    OLDEST_VERSION = 14,
    NEWEST_VERSION = 30 /* to look for */
};

static const LibraryFunction functions[] = {
    FUNCTION(InitializeX86TargetInfo),
    FUNCTION(InitializeX86Target),
    FUNCTION(InitializeX86TargetMC),
    FUNCTION(InitializeX86AsmPrinter),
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
};

/* LLVM lets an option be set only once. */
static void initialize(const LlvmApi *api)
{
    static const char *const args[] = {"pclc", "-x86-asm-syntax=intel"};
    api->InitializeX86TargetInfo();
    api->InitializeX86Target();
    api->InitializeX86TargetMC();
    api->InitializeX86AsmPrinter();
    api->ParseCommandLineOptions(COUNT_OF(args), args, "");
}

/* Returns NULL, or else what went wrong. */
static const char *load(LlvmApi *api, const char *name)
{
    bool is_new = !library_is_loaded(name);
    const char *problem = library_load(name, functions, COUNT_OF(functions), api);
    if (!problem && is_new)
        initialize(api);
    return problem;
}

/* One that is there but does not load, as for want of memory, says more than those that are not. */
static const char *load_newest(LlvmApi *api, Arena *arena)
{
    const char *telling = NULL;
    for (int version = NEWEST_VERSION; version >= OLDEST_VERSION; version--) {
        const char *problem = load(api, arena_printf(arena, "libLLVM-%d.so", version));
        if (!problem)
            return NULL;
        if (!telling && !strstr(problem, strerror(ENOENT)))
            telling = arena_printf(arena, "%s", problem);
    }
    return telling ? telling : "none was found";
}

Status llvm_load(LlvmApi *api)
{
    Arena arena = {0};
    const char *name = getenv("PCLC_LLVM");
    const char *problem = name && *name ? load(api, name) : load_newest(api, &arena);
    Status status =
        problem ? usage_error("--backend=llvm cannot load LLVM: %s; " ADVICE, problem) : STATUS_OK;
    arena_free(&arena);
    return status;
}
