/* `pclc explain`: a diagnostic, or a pass at work on its example.
 *
 * The example is examples/passes/NAME.pcl, whose first line names the level to compile it at. What
 * is shown comes from running the real pass. */
#include "driver/commands.h"
#include "driver/difference.h"
#include "driver/machine.h"
#include "driver/pipeline.h"
#include "ir/print.h"
#include "support/embedded.h"
#include "support/os/output.h"

typedef struct {
    const EmbeddedFile *file;
    Notation notation;
} Example;

/* Follows the passes, and keeps the run of one of them that changed the most. */
typedef struct {
    PassId pass;
    Compilation *compilation;
    Map dumps; /* from a function to its latest dump */
    int remarks_seen;
    const char *before, *after;
    int first_remark, remark_count;
} Watcher;

static const char *dump_of(Arena *arena, const Function *function)
{
    Text dump = {0};
    dump_function(&dump, function);
    const char *copy = arena_string(arena, dump.bytes, dump.length);
    text_free(&dump);
    return copy;
}

static void watch(void *data, PassId pass, const Function *function, bool changed)
{
    Watcher *watcher = data;
    Arena *arena = &watcher->compilation->arena;
    const char *before = map_get(&watcher->dumps, pointer_key(function));
    const char *after = dump_of(arena, function);
    map_put(arena, &watcher->dumps, pointer_key(function), (void *)after);

    int remarks = watcher->compilation->journal.remarks.count;
    int fresh = remarks - watcher->remarks_seen;
    bool differs = changed && before && strcmp(before, after) != 0;
    if (pass == watcher->pass && differs && (!watcher->after || fresh > watcher->remark_count)) {
        watcher->before = before;
        watcher->after = after;
        watcher->first_remark = watcher->remarks_seen;
        watcher->remark_count = fresh;
    }
    /* A function that the pass has made is shown behind the one that it has changed. */
    if (pass == watcher->pass && !before && watcher->after)
        watcher->after = arena_printf(arena, "%s%s", watcher->after, after);
    /* A pass over the whole program makes all its remarks before the first function is shown. */
    if (pass_table[pass].kind != ON_PROGRAM || function == function->program->main)
        watcher->remarks_seen = remarks;
}

static Compilation *open_example(const Example *example, PassId pass, PassSwitch state)
{
    const EmbeddedFile *file = example->file;
    Options options = {.notation = example->notation, .remarks = true, .warnings.silent = true};
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        const char *name = strstr(file->bytes, level_name(level));
        if (name && name < strchr(file->bytes, ':'))
            options.opt.level = level;
    }
    options.opt.switches[pass] = state;
    prefer_own_back_end(&options);
    return compilation_new(&options, file->path, file->bytes, file->length);
}

static void show_remarks(Text *out, const Compilation *compilation, PassId pass, int first,
                         int count)
{
    text_add(out, "\nWhat the pass says (--remarks):\n\n");
    for (int i = first; i < first + count; i++)
        if (strcmp(compilation->journal.remarks.items[i].pass, pass_table[pass].name) == 0)
            print_remark(out, compilation->name, &compilation->journal.remarks.items[i]);
}

static void show_change(Text *out, const char *before, const char *after)
{
    text_add(out, "\nWhat the pass removes (-) and adds (+):\n\n");
    print_marked_lines(out, before, after);
}

static void show_quad_pass(Text *out, const Example *example, PassId pass)
{
    Watcher watcher = {pass, .compilation = open_example(example, pass, SWITCH_ON)};
    watcher.compilation->options.opt.observer = (PassObserver){watch, &watcher};
    compile_to_quads(watcher.compilation);
    if (watcher.after) {
        show_change(out, watcher.before, watcher.after);
        show_remarks(out, watcher.compilation, pass, watcher.first_remark, watcher.remark_count);
    }
    compilation_free(watcher.compilation);
}

/* For `rename`, before which no pass runs. */
static void show_renaming(Text *out, const Example *example)
{
    Compilation *compilation = open_example(example, PASS_RENAME, SWITCH_AS_LEVEL);
    compilation->options.opt = (OptOptions){.switches[PASS_RENAME] = SWITCH_ON};
    compile_to_lowered_quads(compilation);
    const Function *function = compilation->program->functions.items[0];
    const char *before = dump_of(&compilation->arena, function);
    compile_to_quads(compilation);
    show_change(out, before, dump_of(&compilation->arena, function));
    compilation_free(compilation);
}

static void show_backend_pass(Text *out, const Example *example, PassId pass)
{
    Compilation *without = open_example(example, pass, SWITCH_OFF);
    Compilation *with = open_example(example, pass, SWITCH_ON);
    compile_to_assembly(without);
    compile_to_assembly(with);
    show_change(out, without->assembly.bytes, with->assembly.bytes);
    show_remarks(out, with, pass, 0, with->journal.remarks.count);
    compilation_free(without);
    compilation_free(with);
}

static void explain_pass(Text *out, PassId pass, Notation notation)
{
    Text path = {0};
    text_printf(&path, "examples/passes/%s.pcl", pass_table[pass].name);
    const Example *example = &(Example){embedded_find(path.bytes), notation};
    if (!example->file)
        internal_error("%s is missing", path.bytes);
    text_printf(out, "%s: %s.\n\n%s", pass_table[pass].name, pass_table[pass].summary,
                example->file->bytes);
    if (pass == PASS_RENAME)
        show_renaming(out, example);
    else if (pass_table[pass].kind == IN_BACKEND)
        show_backend_pass(out, example, pass);
    else
        show_quad_pass(out, example, pass);
    text_free(&path);
}

Status explain_main(int count, const char *const *args)
{
    if (wants_help(count, args))
        return print_help("explain");
    const char *subject = "";
    int subjects = 0, notation = NOTATION_PCLC;
    for (int i = 0; i < count; i++) {
        const char *word = args[i], *value = option_value(word, "--notation");
        if (strcmp(word, "--notation") == 0 && i + 1 < count)
            value = args[++i];
        if (!value) {
            subject = word;
            subjects++;
        } else if (option_choice("--notation", value, NOTATION_NAMES, &notation) != STATUS_OK) {
            return STATUS_USAGE;
        }
    }
    if (subjects != 1)
        return usage_error("explain what? Give one pass or one code, as in 'pclc explain licm'");
    Text out = {0};
    PassId pass = pass_find(subject, strlen(subject));
    if (pass != PASS_COUNT)
        explain_pass(&out, pass, (Notation)notation);
    else if (!explain_diagnostic(subject, &out))
        return usage_error("'%s' is neither a pass nor the code of a diagnostic; 'pclc passes' "
                           "lists the passes",
                           subject);
    Status status = output_write("-", &out);
    text_free(&out);
    return status;
}
