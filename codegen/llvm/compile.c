/* --backend=llvm: hands our LLVM IR to LLVM-C, which checks it, optimises it and makes assembly.
 *
 * LLVM reads the very text that --emit=llvm prints, so what a user studies is what runs. */
#include "codegen/codegen.h"

#include "codegen/llvm/api.h"
#include "codegen/llvm/writer.h"

#include <stdlib.h>

static void blame_pclc(const char *reason)
{
    internal_error("LLVM gave up: %s", reason);
}

static void blame_users_passes(const char *reason)
{
    _Exit(usage_error("--llvm-passes: %s", reason));
}

/* LLVM cannot return from such an error, so the handler ends pclc. */
static void on_fatal_error(const LlvmApi *api, void (*handler)(const char *reason))
{
    api->ResetFatalErrorHandler();
    api->InstallFatalErrorHandler(handler);
}

static LlvmMachine *create_machine(const LlvmApi *api, const CodegenOptions *options)
{
    const char *triple = llvm_triple(options->target);
    const char *cpu = options->target == TARGET_X86_64 ? "x86-64" : "generic";
    LlvmTarget *target;
    char *message;
    if (api->GetTargetFromTriple(triple, &target, &message))
        internal_error("LLVM lacks our target: %s", message);
    return api->CreateTargetMachine(target, triple, cpu, "", options->llvm_level, LLVM_RELOC_STATIC,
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

/* Returns LLVM's complaint about the pipeline, or NULL once it has run. */
static const char *run_passes(const LlvmApi *api, LlvmModule *module, LlvmMachine *machine,
                              const char *passes, Arena *arena)
{
    LlvmTuning *tuning = api->CreatePassBuilderOptions();
    api->PassBuilderOptionsSetSLPVectorization(tuning, true); /* as clang does */
    LlvmError *error = api->RunPasses(module, passes, machine, tuning);
    api->DisposePassBuilderOptions(tuning);
    if (!error)
        return NULL;
    char *message = api->GetErrorMessage(error);
    const char *complaint = arena_string(arena, message, strlen(message));
    api->DisposeErrorMessage(message);
    return complaint;
}

/* From LLVM 18 on, a plain `instcombine` is meant for LLVM's own tests: it gives up if a second
 * run would change more. Earlier versions refuse the parameter that turns this off. */
static const char *with_lenient_instcombine(const char *passes, Arena *arena)
{
    const char *amended = "";
    while (*passes) {
        int length = (int)strcspn(passes, ",()"), step = length + (passes[length] != '\0');
        bool is_plain = strcmp(arena_string(arena, passes, length), "instcombine") == 0;
        amended = arena_printf(arena, "%s%.*s%s%.1s", amended, length, passes,
                               is_plain ? "<no-verify-fixpoint>" : "", passes + length);
        passes += step;
    }
    return amended;
}

static Status run_users_passes(const LlvmApi *api, LlvmModule *module, LlvmMachine *machine,
                               const char *passes, Arena *arena)
{
    on_fatal_error(api, blame_users_passes);
    const char *complaint =
        run_passes(api, module, machine, with_lenient_instcombine(passes, arena), arena);
    if (complaint)
        complaint = run_passes(api, module, machine, passes, arena);
    on_fatal_error(api, blame_pclc);
    return complaint ? usage_error("--llvm-passes=%s: %s", passes, complaint) : STATUS_OK;
}

static Status optimize(const LlvmApi *api, LlvmModule *module, LlvmMachine *machine,
                       const CodegenOptions *options)
{
    Arena arena = {0};
    Status status = STATUS_OK;
    if (!options->llvm_passes) {
        const char *passes = arena_printf(&arena, "default<O%d>", options->llvm_level);
        const char *complaint = run_passes(api, module, machine, passes, &arena);
        if (complaint)
            blame_pclc(complaint);
    } else if (*options->llvm_passes) {
        status = run_users_passes(api, module, machine, options->llvm_passes, &arena);
    }
    arena_free(&arena);
    return status;
}

/* For AArch64, LLVM 14 and 19 make `if x < 0.0 then x else 0.0` one `fmin`, which is wrong for
 * -0.0. They do so only if the value compared is the very one that is chosen. So once the optimiser
 * has finished, each comparison of reals gets a `freeze` of its variable, which costs no
 * instruction. */
static void keep_signs_of_zero(const LlvmApi *api, LlvmContext *context, LlvmModule *module)
{
    LlvmBuilder *builder = api->CreateBuilderInContext(context);
    for (LlvmValue *f = api->GetFirstFunction(module); f; f = api->GetNextFunction(f))
        for (LlvmBlock *b = api->GetFirstBasicBlock(f); b; b = api->GetNextBasicBlock(b))
            for (LlvmValue *i = api->GetFirstInstruction(b); i; i = api->GetNextInstruction(i)) {
                if (!api->IsAFCmpInst(i))
                    continue;
                unsigned variable = api->IsAConstant(api->GetOperand(i, 0)) ? 1 : 0;
                api->PositionBuilderBefore(builder, i);
                api->SetOperand(i, variable,
                                api->BuildFreeze(builder, api->GetOperand(i, variable), ""));
            }
    api->DisposeBuilder(builder);
}

static bool starts_with(const char *line, const char *prefix)
{
    return strncmp(line, prefix, strlen(prefix)) == 0;
}

/* What follows the string that opens at `quote`. */
static const char *after_string(const char *quote)
{
    const char *next = quote + 1;
    while (*next != '"')
        next += *next == '\\' ? 2 : 1;
    return next + 1;
}

/* LLVM writes for its own assembler. Three things need another spelling for GNU as:
 *
 * - The memory of a gather or a scatter has the size of a vector, as in `ymmword ptr`. GNU as wants
 *   that of an element, and does without.
 * - `.file 1 "folder" "name"` may name no folder before DWARF 5. It is that of the unit anyway.
 * - From LLVM 23 on, a function is aligned by `.prefalign`, which GNU as 2.40 does not know. */
static void add_for_gnu_as(Text *out, const char *line)
{
    static const char size[] = "mmword ptr ", file[] = "\t.file\t1 ";
    bool is_scattered = starts_with(line, "\tvgather") || starts_with(line, "\tvpgather") ||
                        starts_with(line, "\tvscatter") || starts_with(line, "\tvpscatter");
    const char *found = is_scattered ? strstr(line, size) : NULL;
    const char *name = starts_with(line, file) ? after_string(line + strlen(file)) : "";
    if (found)
        text_printf(out, "%.*s%s", (int)(found - 1 - line), line, found + strlen(size));
    else if (starts_with(name, " \""))
        text_printf(out, "%s%s", file, name + 1);
    else
        text_add(out, starts_with(line, "\t.prefalign") ? "\t.p2align\t4\n" : line);
}

static void emit_assembly(const LlvmApi *api, LlvmModule *module, LlvmMachine *machine, Text *out)
{
    LlvmBuffer *buffer;
    char *message;
    if (api->TargetMachineEmitToMemoryBuffer(machine, module, LLVM_ASSEMBLY_FILE, &message,
                                             &buffer))
        internal_error("LLVM cannot make assembly: %s", message);
    const char *line = api->GetBufferStart(buffer), *end = line + api->GetBufferSize(buffer);
    Arena arena = {0};
    for (const char *next; line < end; line = next) {
        next = memchr(line, '\n', (size_t)(end - line));
        next = next ? next + 1 : end;
        add_for_gnu_as(out, arena_string(&arena, line, (size_t)(next - line)));
    }
    arena_free(&arena);
    api->DisposeMemoryBuffer(buffer);
}

Status llvm_emit_assembly(Program *program, const CodegenOptions *options, Text *out)
{
    LlvmApi api;
    Status status = llvm_load(&api, options->target);
    if (status != STATUS_OK)
        return status;
    on_fatal_error(&api, blame_pclc);

    Text ir = {0};
    llvm_emit_ir(program, options, &ir);
    LlvmContext *context = api.ContextCreate();
    LlvmModule *module = parse_module(&api, context, &ir);
    text_free(&ir);

    LlvmMachine *machine = create_machine(&api, options);
    set_layout(&api, module, machine);
    status = optimize(&api, module, machine, options);
    if (options->target == TARGET_AARCH64)
        keep_signs_of_zero(&api, context, module);
    if (status == STATUS_OK)
        emit_assembly(&api, module, machine, out);
    api.ContextDispose(context);
    api.DisposeTargetMachine(machine);
    return status;
}
