/* The stages of a compilation, in their order. */
#include "driver/pipeline.h"

#include "codegen/codegen.h"
#include "driver/effect.h"
#include "driver/link.h"
#include "driver/machine.h"
#include "driver/symbols.h"
#include "ir/course/course.h"
#include "ir/lower/lower.h"
#include "ir/notation.h"
#include "ir/print.h"
#include "ir/profile.h"
#include "ir/read.h"
#include "ir/ssa.h"
#include "lexer/print.h"
#include "parser/parser.h"
#include "sema/sema.h"
#include "support/os/file.h"
#include "support/os/system.h"
#include "support/os/workspace.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

Compilation *compilation_new(const Options *options, const char *name, const char *source,
                             size_t length)
{
    Compilation *compilation = require_memory(calloc(1, sizeof *compilation));
    compilation->options = *options;
    compilation->name = arena_string(&compilation->arena, name, strlen(name));
    text_add_bytes(&compilation->source, source, length);
    compilation->journal = (Journal){.arena = &compilation->arena,
                                     .keeps_remarks = options->remarks,
                                     .is_limited = options->is_limited,
                                     .limit = options->max_changes};
    if (options->time_report)
        timings_start(&compilation->timings);
    return compilation;
}

Language compilation_language(const Compilation *compilation)
{
    if (compilation->options.language != LANGUAGE_BY_NAME)
        return compilation->options.language;
    if (has_extension(compilation->name, ".asm") || has_extension(compilation->name, ".s"))
        return LANGUAGE_ASM;
    return has_extension(compilation->name, ".imm") ? LANGUAGE_IMM : LANGUAGE_PCL;
}

bool compilation_is_fragment(const Compilation *compilation)
{
    Source source = {compilation->name, text_string(&compilation->source),
                     compilation->source.length};
    return compilation_language(compilation) == LANGUAGE_IMM && is_fragment_text(&source);
}

static size_t size_limit(const Compilation *compilation)
{
    bool is_source = compilation_language(compilation) == LANGUAGE_PCL;
    return (size_t)(is_source ? MAX_SOURCE_MIB : MAX_GENERATED_MIB) << 20;
}

Compilation *compilation_open(const Options *options)
{
    const char *path = options->input;
    Compilation *compilation =
        compilation_new(options, strcmp(path, "-") ? path : "<stdin>", "", 0);
    if (file_read(path, size_limit(compilation), &compilation->source))
        return compilation;
    usage_error("cannot read '%s': %s", compilation->name, strerror(errno));
    compilation_free(compilation);
    return NULL;
}

void compilation_free(Compilation *compilation)
{
    if (!compilation)
        return;
    text_free(&compilation->source);
    text_free(&compilation->assembly);
    arena_free(&compilation->arena);
    free(compilation);
}

/* ---- The front end ---- */

/* Its error count is 1 already if the input is too large to be looked at. */
static Diagnostics open_diagnostics(const Compilation *compilation)
{
    const Options *options = &compilation->options;
    Diagnostics diagnostics = {
        .source = {compilation->name, text_string(&compilation->source),
                   compilation->source.length},
        .settings = {wants_color(options->color, STANDARD_ERROR), options->json_diagnostics,
                     options->warnings},
    };
    if (compilation->source.length > size_limit(compilation)) {
        diagnostics.source.length = 0;
        diagnose(&diagnostics, ERROR_LIMIT, (Span){0},
                 "the file is larger than the limit of %zu MiB", size_limit(compilation) >> 20);
    }
    return diagnostics;
}

static void print_to_stderr(Text *text)
{
    fwrite(text_string(text), 1, text->length, stderr);
    text_free(text);
}

static Status close_diagnostics(Diagnostics *diagnostics)
{
    Text text = {0};
    diagnostics_render(diagnostics, &text);
    print_to_stderr(&text);
    Status status = diagnostics->error_count > 0 ? STATUS_REJECTED : STATUS_OK;
    diagnostics_free(diagnostics);
    return status;
}

/* No PCL program begins with a number, or with one in brackets. */
static bool begins_with_label(const Source *source)
{
    const char *text = source->bytes + source_mark_size(source);
    text += strspn(text, " \t\r\n(");
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && text[digits] && strchr(":.)", text[digits]);
}

/* Takes PCL as far as `emit` needs: to tokens, to a tree, or to the compilation's quadruples. */
static void translate_pcl(Compilation *compilation, Diagnostics *diagnostics, Emit emit, Text *out)
{
    if (emit == EMIT_TOKENS) {
        print_tokens(out, diagnostics);
        return;
    }
    if (strncmp(diagnostics->source.bytes, IMM_HEADER, strlen(IMM_HEADER)) == 0) {
        diagnose(diagnostics, ERROR_SYNTAX, span_at((Pos){1, 1}, (int)strlen(IMM_HEADER)),
                 "these are stored quadruples, not PCL; add the option '-x imm'");
        return;
    }
    if (begins_with_label(&diagnostics->source)) {
        diagnose(diagnostics, ERROR_SYNTAX, span_at((Pos){1, 1}, 1),
                 "these look like quadruples, not PCL; add the option '-x imm'");
        return;
    }
    Arena tree_arena = {0};
    SyntaxTree *tree = parse_program(&tree_arena, diagnostics);
    timings_charge(&compilation->timings, "scan and parse");
    if (tree && emit == EMIT_AST) {
        print_ast(out, tree);
    } else if (tree) {
        bool is_valid = check_program(tree, diagnostics);
        timings_charge(&compilation->timings, "semantic analysis");
        if (is_valid && diagnostics->error_count == 0 && emit != EMIT_NOTHING)
            compilation->program =
                lower_program(tree, &compilation->arena, compilation->name,
                              needs_lengths(&compilation->options.opt, &tree_arena));
    }
    arena_free(&tree_arena);
    timings_charge(&compilation->timings, "lowering");
}

/* This is part of the front end, since its warnings belong among the others. */
static Status apply_profile_options(Compilation *compilation, Diagnostics *diagnostics)
{
    const char *use = compilation->options.profile_use;
    const char *generate = compilation->options.profile_generate;
    Text profile = {0};
    Status status = STATUS_OK;
    if (use && !file_read(use, (size_t)MAX_PROFILE_MIB << 20, &profile))
        status = usage_error("cannot read the profile '%s': %s", use, strerror(errno));
    else if (use)
        profile_annotate(compilation->program, &profile, use, diagnostics);
    text_free(&profile);
    if (generate &&
        !profile_instrument(compilation->program, path_destination(&compilation->arena, generate)))
        status = usage_error("'%s' counts its branches already", compilation->name);
    return status;
}

static Status run_front_end(Compilation *compilation, Emit emit, Text *out)
{
    Language language = compilation_language(compilation);
    bool needs_pcl = emit == EMIT_TOKENS || emit == EMIT_AST;
    if (language == LANGUAGE_ASM || (language == LANGUAGE_IMM && needs_pcl))
        return usage_error("'%s' holds %s, which is past the stage asked for", compilation->name,
                           language == LANGUAGE_ASM ? "assembly" : "quadruples");
    Diagnostics diagnostics = open_diagnostics(compilation);
    if (diagnostics.error_count == 0 && language == LANGUAGE_PCL) {
        translate_pcl(compilation, &diagnostics, emit, out);
    } else if (diagnostics.error_count == 0) {
        compilation->program = read_program(&compilation->arena, &diagnostics);
        timings_charge(&compilation->timings, "read quadruples");
    }
    Status status =
        compilation->program ? apply_profile_options(compilation, &diagnostics) : STATUS_OK;
    if (close_diagnostics(&diagnostics) != STATUS_OK && status == STATUS_OK)
        status = STATUS_REJECTED;
    if (status != STATUS_OK)
        compilation->program = NULL;
    return status;
}

/* ---- Quadruples ---- */

static void strip_checks(const Function *function)
{
    for (Block *block = function->entry; block; block = block->next)
        for (Quad *quad = block->first; quad; quad = quad->next)
            if (op_is(quad->op, OP_CHECKS)) {
                quad_remove(quad);
                /* A fragment can no longer be shown as it was written. */
                function->program->may_be_optimised |= function->program->fragment != NULL;
            }
}

static Status check_function_name(const Compilation *compilation)
{
    const OptOptions *opt = &compilation->options.opt;
    FunctionVec functions = compilation->program->functions;
    for (int i = 0; i < functions.count; i++)
        if (function_is_selected(opt, functions.items[i]->name))
            return STATUS_OK;
    return usage_error("'%s' has no subprogram named '%s'", compilation->name, opt->function);
}

Status compile_to_lowered_quads(Compilation *compilation)
{
    if (compilation->program)
        return STATUS_OK;
    Status status = run_front_end(compilation, EMIT_IMM, NULL);
    if (!compilation->program)
        return status;
    status = check_function_name(compilation);
    if (status != STATUS_OK)
        return status;

    const Options *options = &compilation->options;
    Program *program = compilation->program;
    if (!program->fragment)
        program->notation = options->notation;
    for (int i = 0; i < program->functions.count; i++) {
        if (options->no_checks)
            strip_checks(program->functions.items[i]);
        if (options->opt.verifies)
            verify_or_abort(program->functions.items[i], "lowering");
    }
    return STATUS_OK;
}

Status compile_to_quads(Compilation *compilation)
{
    Status status = compile_to_lowered_quads(compilation);
    if (status != STATUS_OK || compilation->is_optimized)
        return status;
    optimize_program(compilation->program, &compilation->options.opt, &compilation->journal,
                     &compilation->timings);
    compilation->is_optimized = true;
    return STATUS_OK;
}

Status require_whole_program(Compilation *compilation)
{
    if (!compilation_is_fragment(compilation))
        return STATUS_OK;
    Status status = compile_to_lowered_quads(compilation);
    if (status != STATUS_OK)
        return status;
    Diagnostics diagnostics = open_diagnostics(compilation);
    diagnose(&diagnostics, ERROR_QUADRUPLES, span_at(compilation->program->main->pos, 1),
             "this is a fragment, which cannot run: ask for -i, --passes or --print. A whole "
             "program begins with '" IMM_HEADER IMM_VERSION "'");
    return close_diagnostics(&diagnostics);
}

Status compile_to_stored_quads(Compilation *compilation)
{
    Status status = compile_to_quads(compilation);
    if (status != STATUS_OK)
        return status;
    Arena scratch = {0};
    FunctionVec functions = compilation->program->functions;
    for (int i = 0; i < functions.count; i++) {
        ssa_destruct(functions.items[i], &scratch);
        arena_reset(&scratch);
        if (compilation->options.opt.verifies)
            verify_or_abort(functions.items[i], "leaving SSA form");
    }
    arena_free(&scratch);
    timings_charge(&compilation->timings, "leave SSA form");
    return STATUS_OK;
}

Status compile_to_interpret(Compilation *compilation)
{
    return compilation->options.opt.stops_early ? compile_to_quads(compilation)
                                                : compile_to_stored_quads(compilation);
}

/* ---- The back ends ---- */

/* With LLVM it takes instructions at each call (codegen/llvm/callers.c). Those must neither slow
 * optimised code, nor stand unasked in IR that is meant to be read or optimised in another way. */
static bool names_callers(const Options *options)
{
    Level level = options->opt.level;
    if (!uses_llvm(options) && options->emit != EMIT_LLVM)
        return options->debug_info || level == LEVEL_0;
    if (options->debug_info)
        return level == LEVEL_0 || level == LEVEL_G;
    return level == LEVEL_0 && options->emit != EMIT_LLVM && !options->llvm_passes;
}

static CodegenOptions codegen_options(Compilation *compilation)
{
    static const int llvm_levels[LEVEL_COUNT] = {[LEVEL_G] = 1, [LEVEL_1] = 1, [LEVEL_S] = 2,
                                                 [LEVEL_2] = 2, [LEVEL_3] = 3, [LEVEL_FAST] = 3};
    const Options *options = &compilation->options;
    const OptOptions *opt = &options->opt;
    bool has_source = compilation_language(compilation) == LANGUAGE_PCL;
    return (CodegenOptions){
        .regalloc = pass_is_on(opt, PASS_REGALLOC),
        .sibling_calls = pass_is_on(opt, PASS_OPTIMIZE_SIBLING_CALLS),
        .leaf = pass_is_on(opt, PASS_LEAF),
        .peephole = pass_is_on(opt, PASS_PEEPHOLE2),
        .guess_branch_probability = pass_is_on(opt, PASS_GUESS_BRANCH_PROBABILITY),
        .align_functions = pass_is_on(opt, PASS_ALIGN_FUNCTIONS),
        .align_loops = pass_is_on(opt, PASS_ALIGN_LOOPS),
        .toplevel_reorder = pass_is_on(opt, PASS_TOPLEVEL_REORDER),
        .zero_initialized_in_bss = pass_is_on(opt, PASS_ZERO_INITIALIZED_IN_BSS),
        .target = target_of(options),
        .march = opt->march,
        .debug_info = options->debug_info,
        .names_callers = names_callers(options),
        .prefer_size = opt->level == LEVEL_S,
        .verify = opt->verifies,
        .verbose_asm = options->verbose_asm,
        .source = has_source ? compilation->source.bytes : NULL,
        .source_length = compilation->source.length,
        .llvm_level = llvm_levels[opt->level],
        .llvm_passes = options->llvm_passes,
        .journal = &compilation->journal,
        .trace = compilation->trace.functions ? &compilation->trace : NULL,
    };
}

Status compile_to_assembly(Compilation *compilation)
{
    if (compilation->assembly.bytes)
        return STATUS_OK;
    if (compilation->options.llvm_passes && !uses_llvm(&compilation->options))
        return usage_error("--llvm-passes needs --backend=llvm");
    Status status = check_machine(&compilation->options, true);
    if (status == STATUS_OK)
        status = require_whole_program(compilation);
    if (status == STATUS_OK)
        status = compile_to_quads(compilation);
    if (status != STATUS_OK)
        return status;
    CodegenOptions options = codegen_options(compilation);
    if (uses_llvm(&compilation->options))
        status = llvm_emit_assembly(compilation->program, &options, &compilation->assembly);
    else
        x86_emit_assembly(compilation->program, &options, &compilation->assembly);
    timings_charge(&compilation->timings, "code generation");
    return status;
}

/* `user_file` names assembly that pclc was given, and is NULL for its own. */
static Status link_to_bytes(Target target, const Text *assembly, const char *user_file,
                            Text *contents)
{
    Workspace workspace;
    Status status = workspace_open(&workspace);
    if (status == STATUS_OK) {
        const char *path = workspace_path(&workspace, "a.out");
        status = link_executable(target, assembly, 1, user_file, path);
        if (status == STATUS_OK && !file_read(path, SIZE_MAX, contents))
            status = usage_error("'cc' made no executable: %s", strerror(errno));
    }
    workspace_close(&workspace);
    return status;
}

static Status compile_to_executable(Compilation *compilation, Text *contents)
{
    Target target = target_of(&compilation->options);
    Status status;
    if (compilation_language(compilation) != LANGUAGE_ASM) {
        status = compile_to_assembly(compilation);
        if (status == STATUS_OK)
            status = link_to_bytes(target, &compilation->assembly, NULL, contents);
    } else if (compilation->source.length > size_limit(compilation)) {
        status = usage_error("'%s' is larger than %d MiB", compilation->name, MAX_GENERATED_MIB);
    } else {
        status = link_to_bytes(target, &compilation->source, compilation->name, contents);
    }
    timings_charge(&compilation->timings, "assemble and link");
    return status;
}

Status compile_to_text(Compilation *compilation, Emit emit, Text *out)
{
    Status status;
    if (emit == EMIT_IMM) {
        status = compile_to_stored_quads(compilation);
        if (status == STATUS_OK && compilation->program->notation == NOTATION_COURSE)
            print_course(out, compilation->program);
        else if (status == STATUS_OK)
            print_program(out, compilation->program);
        timings_charge(&compilation->timings, "print quadruples");
    } else if (emit == EMIT_ASM) {
        status = compile_to_assembly(compilation);
        text_add_bytes(out, text_string(&compilation->assembly), compilation->assembly.length);
    } else if (emit == EMIT_EXE) {
        status = compile_to_executable(compilation, out);
    } else if (emit == EMIT_LLVM) {
        CodegenOptions options = codegen_options(compilation);
        status = require_whole_program(compilation);
        if (status == STATUS_OK)
            status = compile_to_quads(compilation);
        if (status == STATUS_OK)
            llvm_emit_ir(compilation->program, &options, out);
    } else if (emit == EMIT_NOTHING && reports_on_passes(&compilation->options)) {
        status = compile_to_quads(compilation);
    } else {
        status = run_front_end(compilation, emit, out);
    }
    return status;
}

/* ---- Reports ---- */

/* A back end may have changed the quadruples, so the tables come from a second, silent run. */
static Status print_analyses(Text *out, const Compilation *compilation)
{
    Options options = compilation->options;
    options.warnings.silent = true;
    options.json_diagnostics = false;
    memset(options.opt.print_after, false, sizeof options.opt.print_after);
    Source source = {compilation->name, text_string(&compilation->source),
                     compilation->source.length};
    Compilation *again = compilation_new(&options, source.name, source.bytes, source.length);
    Status status = compile_to_stored_quads(again);
    for (int i = 0; status == STATUS_OK && i < options.analyses.count; i++) {
        Analysis analysis = options.analyses.items[i];
        if (i > 0 && again->program->notation == NOTATION_COURSE) { /* a table has used it up */
            compilation_free(again);
            again = compilation_new(&options, source.name, source.bytes, source.length);
            compile_to_stored_quads(again);
        }
        if (analysis != ANALYSIS_SYMBOLS)
            print_analysis(out, again->program, analysis, &options.opt, options.prints_rounds);
        else if (compilation_language(compilation) == LANGUAGE_PCL)
            print_symbols(out, source, &options.opt);
        else
            text_add(out, "Stored quadruples have no symbol table.\n");
    }
    compilation_free(again);
    return status;
}

Status compilation_report(const Compilation *compilation)
{
    Text report = {0};
    Status status =
        compilation->options.analyses.count > 0 ? print_analyses(&report, compilation) : STATUS_OK;
    for (int i = 0; i < compilation->journal.remarks.count; i++) {
        const Remark *remark = &compilation->journal.remarks.items[i];
        if (function_is_selected(&compilation->options.opt, remark->function))
            print_remark(&report, compilation->program->source_name, remark);
    }
    if (compilation->options.time_report)
        timings_print(&compilation->timings, &report);
    print_to_stderr(&report);
    return status;
}
