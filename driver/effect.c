/* Which options can take effect in which call. */
#include "driver/effect.h"
#include "driver/machine.h"

#include <string.h>

static bool prints_after_a_pass(const OptOptions *opt)
{
    return memchr(opt->print_after, true, sizeof opt->print_after) != NULL;
}

bool reports_on_passes(const Options *options)
{
    return options->remarks || options->opt.verifies || prints_after_a_pass(&options->opt);
}

/* ---- The passes ---- */

/* The first of the options that steer or watch the passes, or NULL. */
static const char *option_for_passes(const Options *options)
{
    const OptOptions *opt = &options->opt;
    return options->remarks           ? "--remarks"
           : prints_after_a_pass(opt) ? "--print-after"
           : opt->stops_early         ? "--stop-after"
           : options->is_limited      ? "--max-changes"
                                      : NULL;
}

/* A pass that these options name must be among the steps that run. */
static Status check_named_passes(const OptOptions *opt)
{
    Arena arena = {0};
    StepVec steps = choose_steps(opt, &arena);
    bool runs[PASS_COUNT] = {0};
    for (int i = 0; i < steps.count; i++)
        runs[steps.items[i].pass] = true;
    arena_free(&arena);
    bool prints_all = !memchr(opt->print_after, false, sizeof opt->print_after);

    for (PassId pass = 0; pass < PASS_COUNT; pass++) {
        const char *name = pass_table[pass].name;
        bool stops = opt->stops_early && opt->stop_after == pass;
        if (!runs[pass] && (stops || (opt->print_after[pass] && !prints_all)))
            return usage_error("%s=%s has no effect, since these options do not run that pass; "
                               "'pclc passes --schedule' shows what they run",
                               stops ? "--stop-after" : "--print-after", name);
        if (opt->has_list && opt->switches[pass] == SWITCH_ON && pass_table[pass].run &&
            !runs[pass] && !opt->stops_early)
            return usage_error("-f%s has no effect beside --passes; add '%s' to the list", name,
                               name);
    }
    return STATUS_OK;
}

/* ---- Reports ---- */

static bool prints_data_flow(const Options *options)
{
    for (int i = 0; i < options->analyses.count; i++) {
        Analysis analysis = options->analyses.items[i];
        if (analysis == ANALYSIS_REACHING_DEFS || analysis == ANALYSIS_AVAILABLE_EXPRS ||
            analysis == ANALYSIS_LIVENESS)
            return true;
    }
    return false;
}

static Status check_reports(const Options *options)
{
    if (options->prints_rounds && !prints_data_flow(options))
        return usage_error("--rounds needs --print=reaching-defs, available-exprs or liveness");
    if (options->opt.function && !options->remarks && options->analyses.count == 0 &&
        !prints_after_a_pass(&options->opt))
        return usage_error("--function narrows a report, so it needs --remarks, --print or "
                           "--print-after");
    return STATUS_OK;
}

bool asks_for_output(const Options *options)
{
    return options->output || options->emit != EMIT_COURSE || options->remarks ||
           options->analyses.count > 0 || options->prints_rounds || options->time_report ||
           options->opt.function || prints_after_a_pass(&options->opt);
}

/* ---- The back ends ---- */

/* The name of a pass of the x86 back end that -fNAME or -fno-NAME switches, or NULL. */
static const char *switched_x86_pass(const OptOptions *opt)
{
    for (PassId pass = 0; pass < PASS_COUNT; pass++)
        if (pass_table[pass].kind == IN_BACKEND && opt->switches[pass] != SWITCH_AS_LEVEL)
            return pass_table[pass].name;
    return NULL;
}

static Status check_back_end(const Options *options, Language language, bool interprets)
{
    Emit emit = options->emit;
    bool is_llvm = uses_llvm(options);
    bool makes_assembly = !interprets && language != LANGUAGE_ASM &&
                          (emit == EMIT_COURSE || emit == EMIT_ASM || emit == EMIT_EXE);
    const char *idle = options->backend == BACKEND_LLVM ? "--backend=llvm"
                       : options->has_target            ? "--target"
                       : options->debug_info            ? "-g"
                                                        : NULL;
    if (interprets && idle)
        return usage_error("%s has no effect with --interpret, which makes no machine code", idle);
    if (check_machine(options, makes_assembly || emit == EMIT_LLVM) != STATUS_OK)
        return STATUS_USAGE;
    const char *advice =
        makes_assembly && target_of(options) != TARGET_X86_64 ? "; it is for --target=x86_64" : "";
    if (options->llvm_passes && !is_llvm)
        return usage_error("--llvm-passes needs --backend=llvm");
    if (options->llvm_passes && !makes_assembly)
        return usage_error("--llvm-passes has no effect, since this call does not run LLVM");
    if (options->verbose_asm && (!makes_assembly || is_llvm))
        return usage_error(
            "-fverbose-asm has no effect, since this call does not use the x86 back end%s", advice);
    const char *x86_pass = switched_x86_pass(&options->opt);
    if (x86_pass && (interprets || emit == EMIT_LLVM || (is_llvm && makes_assembly)))
        return usage_error("'%s' is a pass of the x86 back end, which this call does not use%s",
                           x86_pass, advice);
    return STATUS_OK;
}

Status check_options_take_effect(const Options *options, Language language, bool interprets)
{
    Emit emit = options->emit;
    if (emit == EMIT_NOTHING && options->output && strcmp(options->output, "/dev/null") != 0)
        return usage_error("-fsyntax-only writes nothing, so it takes no -o");

    bool has_no_program = language == LANGUAGE_ASM || emit == EMIT_RUNTIME;
    const char *idle = has_no_program && options->analyses.count > 0 ? "--print" : NULL;
    if (has_no_program && (options->profile_generate || options->profile_use))
        idle = options->profile_use ? "-fprofile-use" : "-fprofile-generate";
    bool only_checks =
        emit == EMIT_NOTHING && !reports_on_passes(options) && options->analyses.count == 0;
    if (!idle && (has_no_program || only_checks || emit == EMIT_TOKENS || emit == EMIT_AST))
        idle = option_for_passes(options);
    if (idle)
        return usage_error("%s has no effect, since this call makes no quadruples", idle);

    if (check_reports(options) != STATUS_OK || check_named_passes(&options->opt) != STATUS_OK)
        return STATUS_USAGE;
    return check_back_end(options, language, interprets);
}
