/* Rows from the user's strings, and from the presets. */
#include "lab/bench/rows.h"

#include "lab/command/arguments.h"
#include "support/os/process.h"

/* pclc itself, even if a rebuild replaces its file in the middle of an experiment. */
static const char own_executable[] = "/proc/self/exe";

Status rows_add_config(Arena *arena, RowVec *rows, const char *options)
{
    if (options[strspn(options, " \t")] == '\0')
        return usage_error("--config needs a value, as in --config=-O2");
    if (check_trial_config(arena, options) != STATUS_OK)
        return STATUS_USAGE;

    Row row = {.name = options};
    VEC_PUSH(arena, &row.command, own_executable);
    command_split(arena, options, &row.command);
    VEC_PUSH(arena, rows, row);
    return STATUS_OK;
}

Status rows_add_peer(Arena *arena, RowVec *rows, const char *command)
{
    Row row = {.name = command, .is_peer = true};
    if (!command_split(arena, command, &row.command) || row.command.count == 0)
        return usage_error("--peer=%s is not a command; is a quote not closed?", command);
    VEC_PUSH(arena, rows, row);
    return STATUS_OK;
}

/* A preset's row is a configuration if it begins with an option, and else a peer. */
static Row *add_known(Arena *arena, RowVec *rows, const char *name)
{
    if ((name[0] == '-' ? rows_add_config : rows_add_peer)(arena, rows, name) != STATUS_OK)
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
    for (int i = 0; i < COUNT_OF(names); i++)
        add_known(arena, rows, names[i]);
}

static void add_ablations(Arena *arena, RowVec *rows)
{
    add_known(arena, rows, "-O3");
    for (PassId i = 0; i < PASS_COUNT; i++) {
        if (!pass_is_on(&(OptOptions){.level = LEVEL_3}, i))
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

const Preset presets[] = {
    {"levels", add_levels, "time,size", "-O0 to -O3"},
    {"flags", add_flags, "time,cycles,instructions,ipc,size",
     "14 rows: the levels, -O1 with one pass more, -O3 with one less"},
    {"ablation", add_ablations, "time,size", "-O3 without each pass in turn, ranked by its worth"},
    {"peers", add_peers, "time,size", "both back ends beside gcc and clang"},
    {0},
};
