/* --backend=llvm: hands our LLVM IR to LLVM-C, which checks it, optimises it and makes assembly.
 *
 * LLVM reads the very text that --emit=llvm prints, so what a user studies is what runs. */
#include "codegen/codegen.h"

#include "codegen/llvm/api.h"
#include "codegen/llvm/writer.h"

static LlvmMachine *create_machine(const LlvmApi *api, int level)
{
    LlvmTarget *target;
    char *message;
    if (api->GetTargetFromTriple(LLVM_TRIPLE, &target, &message))
        internal_error("LLVM lacks our target: %s", message);
    return api->CreateTargetMachine(target, LLVM_TRIPLE, "x86-64", "", level, LLVM_RELOC_STATIC,
                                    LLVM_CODE_MODEL_DEFAULT);
}

static LlvmModule *parse_module(const LlvmApi *api, LlvmContext *context, const Text *ir)
{
    LlvmBuffer *buffer = api->CreateMemoryBufferWithMemoryRange(ir->bytes, ir->length, "pcl", true);
    LlvmModule *module;
    char *message;
    if (api->ParseIRInContext(context, buffer, &module, &message) ||
        api->VerifyModule(module, LLVM_RETURN_STATUS_ACTION, &message))
        internal_error("LLVM rejects our IR: %s", message);
    api->DisposeMessage(message);
    return module;
}

/* The text leaves the layout out, because each version of LLVM spells it differently. */
static void set_layout(const LlvmApi *api, LlvmModule *module, LlvmMachine *machine)
{
    LlvmLayout *layout = api->CreateTargetDataLayout(machine);
    api->SetModuleDataLayout(module, layout);
    api->DisposeTargetData(layout);
}

static Status optimize(const LlvmApi *api, LlvmModule *module, LlvmMachine *machine,
                       const CodegenOptions *options)
{
    static const char *const pipelines[] = {"default<O0>", "default<O1>", "default<O2>",
                                            "default<O3>"};
    const char *passes =
        options->llvm_passes ? options->llvm_passes : pipelines[options->llvm_level];
    if (!*passes)
        return STATUS_OK;
    LlvmTuning *tuning = api->CreatePassBuilderOptions();
    api->PassBuilderOptionsSetSLPVectorization(tuning, true); /* as clang does */
    LlvmError *error = api->RunPasses(module, passes, machine, tuning);
    api->DisposePassBuilderOptions(tuning);
    if (!error)
        return STATUS_OK;
    char *message = api->GetErrorMessage(error);
    Status status = usage_error("--llvm-passes=%s: %s", passes, message);
    api->DisposeErrorMessage(message);
    return status;
}

static void emit_assembly(const LlvmApi *api, LlvmModule *module, LlvmMachine *machine, Text *out)
{
    LlvmBuffer *buffer;
    char *message;
    if (api->TargetMachineEmitToMemoryBuffer(machine, module, LLVM_ASSEMBLY_FILE, &message,
                                             &buffer))
        internal_error("LLVM cannot make assembly: %s", message);
    text_add_bytes(out, api->GetBufferStart(buffer), api->GetBufferSize(buffer));
    api->DisposeMemoryBuffer(buffer);
}

Status llvm_emit_assembly(Program *program, const CodegenOptions *options, Text *out)
{
    LlvmApi api;
    Status status = llvm_load(&api);
    if (status != STATUS_OK)
        return status;

    Text ir = {0};
    llvm_emit_ir(program, options, &ir);
    LlvmContext *context = api.ContextCreate();
    LlvmModule *module = parse_module(&api, context, &ir);
    text_free(&ir);

    LlvmMachine *machine = create_machine(&api, options->llvm_level);
    set_layout(&api, module, machine);
    status = optimize(&api, module, machine, options);
    if (status == STATUS_OK)
        emit_assembly(&api, module, machine, out);
    api.ContextDispose(context);
    api.DisposeTargetMachine(machine);
    return status;
}
