/* Finds LLVM's shared library, and the functions of LLVM-C in it. */
#include "codegen/llvm/api.h"

#include <dlfcn.h>
#include <stdio.h>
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

static const struct {
    const char *symbol;
    size_t offset;
} functions[] = {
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

typedef struct {
    void *handle; /* NULL if it could not be loaded */
    bool is_new;  /* to this process */
} Library;

static Library open_library(const char *name)
{
    void *loaded = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    return (Library){loaded ? loaded : dlopen(name, RTLD_LAZY), !loaded};
}

static Library open_newest_library(void)
{
    Library library = {0};
    for (int version = NEWEST_VERSION; version >= OLDEST_VERSION && !library.handle; version--) {
        char name[32];
        snprintf(name, sizeof name, "libLLVM-%d.so", version);
        library = open_library(name);
    }
    return library;
}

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

Status llvm_load(LlvmApi *api)
{
    const char *name = getenv("PCLC_LLVM");
    bool is_named = name && *name;
    Library library = is_named ? open_library(name) : open_newest_library();
    if (!library.handle)
        return usage_error("--backend=llvm cannot load LLVM: %s; " ADVICE,
                           is_named ? dlerror() : "none was found");
    for (int i = 0; i < COUNT_OF(functions); i++) {
        void *address = dlsym(library.handle, functions[i].symbol);
        if (!address)
            return usage_error("--backend=llvm cannot use this library: %s; " ADVICE, dlerror());
        memcpy((char *)api + functions[i].offset, (const void *)&address, sizeof address);
    }
    if (library.is_new)
        initialize(api);
    return STATUS_OK;
}
