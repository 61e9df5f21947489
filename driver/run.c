/* `pclc run`: compiles a program and becomes it, or interprets it. */
#include "driver/commands.h"
#include "driver/effect.h"
#include "driver/fix.h"
#include "driver/machine.h"
#include "driver/pipeline.h"
#include "ir/interpret/interpret.h"
#include "support/os/process.h"

#include <errno.h>

static Status run_natively(Compilation *compilation)
{
    Text executable = {0};
    Status status = compile_to_text(compilation, EMIT_EXE, &executable);
    if (status == STATUS_OK) {
        compilation_report(compilation);
        process_become(compilation->name, &executable);
        status = usage_error("cannot start the program: %s", strerror(errno));
    }
    text_free(&executable);
    return status;
}

static Status run_interpreted(Compilation *compilation, bool print_stats)
{
    Status status = compile_to_interpret(compilation);
    if (status != STATUS_OK)
        return status;
    compilation_report(compilation);
    return interpret(compilation->program, print_stats);
}

static Status run(const Options *options, bool interprets, bool print_stats, bool fixes)
{
    if (!options->input)
        return usage_error("no input file; see 'pclc run --help'");
    if (options->output || options->emit != EMIT_COURSE)
        return usage_error("'pclc run' writes no output, so it takes no -o, -i, -f, -S or --emit");
    if (print_stats && !interprets)
        return usage_error("--stats needs --interpret");
    Compilation *compilation = compilation_open(options);
    if (!compilation)
        return STATUS_USAGE;
    Status status =
        check_options_take_effect(options, compilation_language(compilation), interprets);
    if (status == STATUS_OK && !interprets)
        status = check_runs_here(options);
    if (status == STATUS_OK)
        status = require_whole_program(compilation);
    if (status == STATUS_OK && fixes)
        status = fix_source(compilation);
    if (status == STATUS_OK)
        status = interprets ? run_interpreted(compilation, print_stats) : run_natively(compilation);
    compilation_free(compilation);
    return status;
}

Status run_main(int count, const char *const *args)
{
    if (wants_help(count, args))
        return print_help("run");
    Arena arena = {0};
    Options options = {0};
    bool interprets = false, print_stats = false, fixes = false;
    Status status = STATUS_OK;
    for (int index = 0; index < count && status == STATUS_OK;) {
        bool *flag = strcmp(args[index], "--interpret") == 0 ? &interprets
                     : strcmp(args[index], "--stats") == 0   ? &print_stats
                     : strcmp(args[index], "--fix") == 0     ? &fixes
                                                             : NULL;
        if (flag) {
            *flag = true;
            index++;
        } else {
            status = options_take(&options, &arena, count, args, &index);
        }
    }
    if (status == STATUS_OK)
        status = run(&options, interprets, print_stats, fixes);
    arena_free(&arena);
    return status;
}
