/* The part of LLVM-C that pclc uses, loaded when it is asked for.
 *
 * Linking with LLVM would slow every start of pclc, and make LLVM a requirement. So the functions
 * are declared here, as they stand in llvm-c/ from LLVM 14 on, each without its prefix `LLVM`. */
#ifndef CODEGEN_LLVM_API_H
#define CODEGEN_LLVM_API_H

#include "support/base.h"
#include "target/target.h"

typedef struct LlvmBlock LlvmBlock;
typedef struct LlvmBuffer LlvmBuffer;
typedef struct LlvmBuilder LlvmBuilder;
typedef struct LlvmContext LlvmContext;
typedef struct LlvmError LlvmError;
typedef struct LlvmLayout LlvmLayout;
typedef struct LlvmMachine LlvmMachine;
typedef struct LlvmModule LlvmModule;
typedef struct LlvmTarget LlvmTarget;
typedef struct LlvmTuning LlvmTuning;
typedef struct LlvmValue LlvmValue;

enum {
    LLVM_RETURN_STATUS_ACTION = 2,
    LLVM_RELOC_STATIC = 1,
    LLVM_CODE_MODEL_DEFAULT = 0,
    LLVM_ASSEMBLY_FILE = 0
};

/* A function that returns an int returns 0 for success. */
typedef struct {
    /* These four have the target's name in the middle, as in LLVMInitializeX86TargetInfo. */
    void (*InitializeTargetInfo)(void);
    void (*InitializeTarget)(void);
    void (*InitializeTargetMC)(void);
    void (*InitializeAsmPrinter)(void);
    void (*ParseCommandLineOptions)(int count, const char *const *args, const char *overview);
    void (*InstallFatalErrorHandler)(void (*handler)(const char *reason));
    void (*ResetFatalErrorHandler)(void);

    LlvmContext *(*ContextCreate)(void);
    void (*ContextDispose)(LlvmContext *); /* and its modules */
    LlvmBuffer *(*CreateMemoryBufferWithMemoryRange)(const char *bytes, size_t length,
                                                     const char *name, int ends_in_nul);
    const char *(*GetBufferStart)(LlvmBuffer *);
    size_t (*GetBufferSize)(LlvmBuffer *);
    void (*DisposeMemoryBuffer)(LlvmBuffer *);
    void (*DisposeMessage)(char *);
    char *(*GetErrorMessage)(LlvmError *); /* disposes of the error */
    void (*DisposeErrorMessage)(char *);

    /* Disposes of the buffer. */
    int (*ParseIRInContext)(LlvmContext *, LlvmBuffer *, LlvmModule **, char **message);
    int (*VerifyModule)(LlvmModule *, int action, char **message);

    int (*GetTargetFromTriple)(const char *triple, LlvmTarget **, char **message);
    LlvmMachine *(*CreateTargetMachine)(LlvmTarget *, const char *triple, const char *cpu,
                                        const char *features, int level, int relocation,
                                        int code_model);
    void (*DisposeTargetMachine)(LlvmMachine *);
    LlvmLayout *(*CreateTargetDataLayout)(LlvmMachine *);
    void (*SetModuleDataLayout)(LlvmModule *, LlvmLayout *);
    void (*DisposeTargetData)(LlvmLayout *);
    int (*TargetMachineEmitToMemoryBuffer)(LlvmMachine *, LlvmModule *, int file_type,
                                           char **message, LlvmBuffer **);

    LlvmTuning *(*CreatePassBuilderOptions)(void);
    void (*PassBuilderOptionsSetSLPVectorization)(LlvmTuning *, int is_on);
    void (*DisposePassBuilderOptions)(LlvmTuning *);
    LlvmError *(*RunPasses)(LlvmModule *, const char *passes, LlvmMachine *, LlvmTuning *);

    LlvmValue *(*GetFirstFunction)(LlvmModule *);
    LlvmValue *(*GetNextFunction)(LlvmValue *);
    LlvmBlock *(*GetFirstBasicBlock)(LlvmValue *);
    LlvmBlock *(*GetNextBasicBlock)(LlvmBlock *);
    LlvmValue *(*GetFirstInstruction)(LlvmBlock *);
    LlvmValue *(*GetNextInstruction)(LlvmValue *);
    LlvmValue *(*IsAFCmpInst)(LlvmValue *); /* the value itself, or NULL */
    LlvmValue *(*IsAConstant)(LlvmValue *);
    LlvmValue *(*GetOperand)(LlvmValue *, unsigned index);
    void (*SetOperand)(LlvmValue *, unsigned index, LlvmValue *operand);
    LlvmBuilder *(*CreateBuilderInContext)(LlvmContext *);
    void (*PositionBuilderBefore)(LlvmBuilder *, LlvmValue *instruction);
    LlvmValue *(*BuildFreeze)(LlvmBuilder *, LlvmValue *, const char *name);
    void (*DisposeBuilder)(LlvmBuilder *);
} LlvmApi;

/* Loads the library that $PCLC_LLVM names, or else the newest one installed, and makes it ready for
 * the target. Reports why it cannot. The library then stays for the life of the process. */
Status llvm_load(LlvmApi *api, Target target);

#endif
