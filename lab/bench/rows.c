/* Rows from the user's strings, and from the presets. */
#include "lab/bench/rows.h"

#include "lab/command/arguments.h"
#include "support/os/process.h"
#include "target/target.h"

#include <stdlib.h>

/* What precedes the first `=` is a label, unless that `=` belongs to an option, as in `gcc
 * -march=native`, or to `env`. A configuration begins with an option, so its label may hold any. */
static RowTitle split_label(Arena *arena, RowKind kind, const char *value)
{
    const char *start = value + strspn(value, " \t"), *equals = strchr(start, '=');
    const char *label = equals ? arena_string(arena, start, equals - start) : "";
    bool is_command = kind != ROW_PCLC && (strstr(label, " -") || strncmp(label, "env ", 4) == 0);
    if (!*label || *label == '-' || is_command)
        return (RowTitle){.name = value, .command = value};
    return (RowTitle){.name = label, .command = equals + 1};
}

static Status add_row(Arena *arena, RowVec *rows, Row row)
{
    const char *command = row.title.command;
    StringVec *words = &row.compiler.command;
    if (row.kind == ROW_PCLC) {
        if (command[strspn(command, " \t")] == '\0')
            return usage_error("--config needs a value, as in --config=-O2");
        if (check_trial_config(arena, command) != STATUS_OK)
            return STATUS_USAGE;
        VEC_PUSH(arena, words, OWN_EXECUTABLE);
        command_split(arena, command, words);
    } else if (row.kind == ROW_COMPILER) {
        if (compiler_set_command(&row.compiler, arena, command, false) != STATUS_OK)
            return STATUS_USAGE;
    } else if (!command_split(arena, command, words) || words->count == 0) {
        return usage_error("--peer=%s is not a command; is a quote not closed?", command);
    }
    for (int i = 0; i < rows->count; i++)
        if (strcmp(rows->items[i].title.name, row.title.name) == 0 &&
            strcmp(rows->items[i].title.command, command) != 0)
            return usage_error("two rows have the label '%s'", row.title.name);
    VEC_PUSH(arena, rows, row);
    return STATUS_OK;
}

Status rows_add(Arena *arena, RowVec *rows, RowKind kind, const char *value)
{
    return add_row(arena, rows, (Row){kind, .title = split_label(arena, kind, value)});
}

Status rows_add_swept(Arena *arena, RowVec *rows, const Row *config, const char *parameter,
                      const char *value)
{
    const char *setting = arena_printf(arena, "%s=%s", parameter, value);
    Text command = {0};
    text_printf(&command, "%s --param ", config->title.command);
    command_quote(&command, setting);
    RowTitle title = {.command = arena_string(arena, command.bytes, command.length),
                      .curve = config->title.name,
                      .parameter = parameter,
                      .value = (int)strtol(value, NULL, 10)};
    text_free(&command);
    bool has_label = config->title.name != config->title.command;
    title.name = has_label ? arena_printf(arena, "%s, %s", title.curve, setting) : title.command;
    return add_row(arena, rows, (Row){ROW_PCLC, .title = title});
}

/* A preset's row is a configuration if it begins with an option, and else a peer. */
static Row *add_known(Arena *arena, RowVec *rows, const char *name)
{
    if (rows_add(arena, rows, name[0] == '-' ? ROW_PCLC : ROW_PEER, name) != STATUS_OK)
        internal_error("a preset has the row '%s'", name);
    return &VEC_LAST(rows);
}

static void add_levels(Arena *arena, RowVec *rows)
{
    for (int level = 0; level <= 3; level++)
        add_known(arena, rows, arena_printf(arena, "-O%d", level));
}

static void add_flags(Arena *arena, RowVec *rows)
{
    static const char *const names[] = {
        "-O0",
        "-O1",
        "-O1 -falign-functions",
        "-O1 -fgcse",
        "-O1 -fpeel-loops",
        "-O1 -fpeephole2",
        "-O2",
        "-O3",
        "-O3 -fno-gcse",
        "-O3 -fno-guess-branch-probability",
        "-O3 -fno-inline",
        "-O3 -fno-peephole2",
        "-O3 -fno-toplevel-reorder",
        "-O3 -fno-zero-initialized-in-bss",
    };
    /* Some switch a pass of the x86 back end, which other machines must do without. */
    for (int i = 0; i < COUNT_OF(names); i++)
        add_known(arena, rows, names[i])->is_optional =
            host_target() != TARGET_X86_64 && strstr(names[i], " -f");
}

static void add_ablations(Arena *arena, RowVec *rows)
{
    add_known(arena, rows, "-O3");
    for (PassId i = 0; i < PASS_COUNT; i++) {
        bool is_unused = pass_table[i].kind == IN_BACKEND && host_target() != TARGET_X86_64;
        if (is_unused || !pass_is_on(&(OptOptions){.level = LEVEL_3}, i))
            continue;
        const char *name = arena_printf(arena, "-O3 -fno-%s", pass_table[i].name);
        add_known(arena, rows, name)->is_ablation = true;
    }
}

static void add_peers(Arena *arena, RowVec *rows)
{
    static const char *const names[] = {
        "gcc -O2", "gcc -O3 -march=native", "clang -O2", "-O2", "-O3", "--backend=llvm -O3",
    };
    for (int i = 0; i < COUNT_OF(names); i++)
        add_known(arena, rows, names[i])->is_optional = strncmp(names[i], "-O", 2) != 0;
}

static void add_profile(Arena *arena, RowVec *rows)
{
    add_known(arena, rows, "-O3");
    Row *trained = add_known(arena, rows, "-O3");
    trained->title.name = trained->title.command = "-O3 -fprofile-use";
    trained->is_trained = true;
}

const Preset presets[] = {
    {"levels", add_levels, "time,size", "-O0 to -O3"},
    {"flags", add_flags, "time,cycles,instructions,ipc,size",
     "14 rows: the levels, -O1 with one pass more, -O3 with one less"},
    {"ablation", add_ablations, "time,size", "-O3 without each pass in turn, ranked by its worth"},
    {"peers", add_peers, "time,size", "both back ends beside gcc and clang"},
    {"profile", add_profile, "time,size", "-O3 without and with a profile; see --train"},
    {0},
};
