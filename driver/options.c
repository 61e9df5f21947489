/* Reading the options of a compilation. driver/help/pclc.txt lists them for users. */
#include "driver/options.h"

#include "driver/machine.h"
#include "runtime/host.h"
#include "support/command_line.h"
#include "support/os/system.h"
#include "support/spelling.h"

#include <errno.h>
#include <stdlib.h>

/* ---- Values ---- */

static const char *after_prefix(const char *word, const char *prefix)
{
    size_t length = strlen(prefix);
    return strncmp(word, prefix, length) == 0 ? word + length : NULL;
}

const char *option_value(const char *word, const char *name)
{
    const char *rest = after_prefix(word, name);
    return rest ? after_prefix(rest, "=") : NULL;
}

Status option_integer(const char *name, const char *value, int64_t least, int64_t most,
                      int64_t *number)
{
    char *end;
    errno = 0;
    long long parsed = strtoll(value, &end, 10);
    if (end == value || *end || errno || parsed < least || parsed > most)
        return usage_error("%s takes a whole number from %lld to %lld, not '%s'", name,
                           (long long)least, (long long)most, value);
    *number = parsed;
    return STATUS_OK;
}

Status option_choice(const char *name, const char *value, const char *choices, int *index)
{
    const char *choice = choices;
    for (int i = 0; *choice; i++) {
        size_t length = strcspn(choice, "|");
        if (length == strlen(value) && memcmp(choice, value, length) == 0) {
            *index = i;
            return STATUS_OK;
        }
        choice += length + (choice[length] == '|');
    }
    return usage_error("%s takes %s, not '%s'", name, choices, value);
}

bool wants_color(ColorChoice choice, int file)
{
    if (choice != COLOR_AUTO)
        return choice == COLOR_ALWAYS;
    const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return is_terminal(file) && !(no_color && *no_color) && terminal &&
           strcmp(terminal, "dumb") != 0;
}

/* The pass that was probably meant, or NULL. */
static const char *closest_pass(const char *name)
{
    Speller speller = {.typed = name};
    for (int i = 0; i < PASS_COUNT; i++)
        speller_offer(&speller, pass_table[i].name);
    return speller.best;
}

static Status find_pass(const char *name, PassId *pass)
{
    *pass = pass_find(name, strlen(name));
    if (*pass != PASS_COUNT)
        return STATUS_OK;
    const char *meant = closest_pass(name);
    return meant ? usage_error("unknown pass '%s'; did you mean '%s'?", name, meant)
                 : usage_error("unknown pass '%s'; 'pclc passes' lists them", name);
}

static Status find_quad_pass(const char *name, PassId *pass)
{
    Status status = find_pass(name, pass);
    if (status == STATUS_OK && pass_table[*pass].kind == IN_BACKEND)
        return usage_error("'%s' works on instructions, not quadruples; compare -f with and "
                           "without it",
                           pass_table[*pass].name);
    return status;
}

/* Takes the first name off a list such as "a,b,c". */
static const char *next_in_list(Arena *arena, const char **list)
{
    const char *name = *list;
    size_t length = strcspn(name, ",");
    *list += length + (name[length] == ',');
    return arena_string(arena, name, length);
}

/* ---- Options with a value ---- */

typedef struct {
    Options *options;
    Arena *arena;
    const char *name, *value;
} Setting;

static Status choose(Setting setting, const char *choices, int *index)
{
    return option_choice(setting.name, setting.value, choices, index);
}

static Status set_output(Setting setting)
{
    setting.options->output = setting.value;
    return *setting.value ? STATUS_OK : usage_error("-o needs the name of a file");
}

static Status set_language(Setting setting)
{
    int index = 0;
    Status status = choose(setting, "pcl|imm|asm", &index);
    setting.options->language = LANGUAGE_PCL + index;
    return status;
}

static void choose_emit(Options *options, Emit emit)
{
    options->emit = emit;
    options->names_output_after_input = false;
}

static Status set_emit(Setting setting)
{
    int index = 0;
    Status status = choose(setting, "tokens|ast|imm|asm|llvm|exe|runtime", &index);
    choose_emit(setting.options, EMIT_TOKENS + index);
    return status;
}

static Status set_backend(Setting setting)
{
    int index = 0;
    Status status = choose(setting, "x86|llvm", &index);
    setting.options->backend = BACKEND_X86 + index;
    return status;
}

static Status set_target(Setting setting)
{
    setting.options->has_target = true;
    if (target_find(setting.value, &setting.options->target))
        return STATUS_OK;
    return usage_error("%s takes x86_64|aarch64, or a triple of Linux such as aarch64-linux-gnu, "
                       "not '%s'",
                       setting.name, setting.value);
}

static Status set_notation(Setting setting)
{
    int index = 0;
    Status status = choose(setting, NOTATION_NAMES, &index);
    setting.options->notation = index;
    return status;
}

March native_march(void)
{
    if (host_target() != TARGET_X86_64)
        return MARCH_DISPATCH;
    int size = pcl_supported_vector_size();
    return size == LONG_VECTOR ? MARCH_V4 : size == SHORT_VECTOR ? MARCH_V3 : MARCH_X86_64;
}

static Status set_march(Setting setting)
{
    int index = 0;
    Status status = choose(setting, "native|x86-64|x86-64-v3|x86-64-v4|" ARM_MARCH, &index);
    const March sets[] = {native_march(), MARCH_X86_64, MARCH_V3, MARCH_V4, MARCH_DISPATCH};
    setting.options->opt.march = sets[index];
    setting.options->march_name = setting.value;
    return status;
}

static Status set_color(Setting setting)
{
    int index = 0;
    Status status = choose(setting, "auto|always|never", &index);
    setting.options->color = index;
    return status;
}

static Status set_diagnostics(Setting setting)
{
    int index = 0;
    Status status = choose(setting, "text|json", &index);
    setting.options->json_diagnostics = index == 1;
    return status;
}

/* NAME or NAME:early */
static Status find_step(Arena *arena, const char *word, Step *step)
{
    size_t length = strcspn(word, ":");
    const char *name = arena_string(arena, word, length);
    if (find_pass(name, &step->pass) != STATUS_OK)
        return STATUS_USAGE;
    step->is_early = word[length] == ':';
    if (step->is_early && !has_early_form(step->pass))
        return usage_error("unknown step '%s': '%s' has only one form", word, name);
    if (step->is_early && strcmp(word + length, EARLY_SUFFIX) != 0)
        return usage_error("unknown step '%s'; did you mean '%s" EARLY_SUFFIX "'?", word, name);
    return STATUS_OK;
}

static Status set_passes(Setting setting)
{
    OptOptions *opt = &setting.options->opt;
    opt->has_list = true;
    opt->list = (StepVec){0};
    for (const char *rest = setting.value; *rest;) {
        Step step;
        if (find_step(setting.arena, next_in_list(setting.arena, &rest), &step) != STATUS_OK)
            return STATUS_USAGE;
        VEC_PUSH(setting.arena, &opt->list, step);
    }
    return STATUS_OK;
}

static Status report_unknown_param(const char *name)
{
    Speller speller = {.typed = name};
    for (int i = 0; i < PARAM_COUNT; i++)
        speller_offer(&speller, param_table[i].name);
    return speller.best
               ? usage_error("unknown parameter '%s'; did you mean '%s'?", name, speller.best)
               : usage_error("unknown parameter '%s'; 'pclc passes --params' lists them", name);
}

static Status set_param(Setting setting)
{
    const char *equals = strchr(setting.value, '=');
    if (!equals)
        return usage_error("--param takes NAME=VALUE, not '%s'", setting.value);
    const char *name = arena_string(setting.arena, setting.value, equals - setting.value);
    ParamId id = param_find(name);
    if (id == PARAM_COUNT)
        return report_unknown_param(name);
    int64_t value = 0;
    Status status = option_integer(arena_printf(setting.arena, "--param %s", name), equals + 1,
                                   param_table[id].least, param_table[id].most, &value);
    setting.options->opt.params.is_set[id] = status == STATUS_OK;
    setting.options->opt.params.values[id] = (int)value;
    return status;
}

static Status set_print_after(Setting setting)
{
    bool *print_after = setting.options->opt.print_after;
    if (strcmp(setting.value, "all") == 0) {
        memset(print_after, true, sizeof setting.options->opt.print_after);
        return STATUS_OK;
    }
    const char *rest = setting.value;
    do {
        PassId pass;
        if (find_quad_pass(next_in_list(setting.arena, &rest), &pass) != STATUS_OK)
            return STATUS_USAGE;
        print_after[pass] = true;
    } while (*rest);
    return STATUS_OK;
}

static Status set_print(Setting setting)
{
    const char *rest = setting.value;
    do {
        int index = 0;
        setting.value = next_in_list(setting.arena, &rest);
        if (choose(setting, ANALYSIS_NAMES, &index) != STATUS_OK)
            return STATUS_USAGE;
        VEC_PUSH(setting.arena, &setting.options->analyses, (Analysis)index);
    } while (*rest);
    return STATUS_OK;
}

static Status set_stop_after(Setting setting)
{
    setting.options->opt.stops_early = true;
    return find_quad_pass(setting.value, &setting.options->opt.stop_after);
}

static Status set_max_changes(Setting setting)
{
    setting.options->is_limited = true;
    return option_integer(setting.name, setting.value, 0, INT64_MAX, &setting.options->max_changes);
}

static Status set_function(Setting setting)
{
    setting.options->opt.function = setting.value;
    return STATUS_OK;
}

static Status set_profile(Setting setting)
{
    Options *options = setting.options;
    bool is_use = strcmp(setting.name, "-fprofile-use") == 0;
    *(is_use ? &options->profile_use : &options->profile_generate) = setting.value;
    if (!*setting.value || strcmp(setting.value, "-") == 0)
        return usage_error("%s needs a file, as in %s=p.profile", setting.name, setting.name);
    return STATUS_OK;
}

static Status set_llvm_passes(Setting setting)
{
    setting.options->llvm_passes = setting.value;
    return STATUS_OK;
}

typedef struct {
    const char *name;
    Status (*set)(Setting setting);
} ValueOption;

static const ValueOption value_options[] = {
    {"-o", set_output},
    {"-x", set_language},
    {"--emit", set_emit},
    {"--notation", set_notation},
    {"--backend", set_backend},
    {"--target", set_target},
    {"-target", set_target},
    {"-march", set_march},
    {"--color", set_color},
    {"-fdiagnostics-color", set_color},
    {"--diagnostics", set_diagnostics},
    {"-fdiagnostics-format", set_diagnostics},
    {"--passes", set_passes},
    {"--param", set_param},
    {"--print", set_print},
    {"--print-after", set_print_after},
    {"--stop-after", set_stop_after},
    {"--max-changes", set_max_changes},
    {"--function", set_function},
    {"-fprofile-generate", set_profile},
    {"-fprofile-use", set_profile},
    {"--llvm-passes", set_llvm_passes},
};

/* The value in the word itself: `-oFILE`, `--emit=asm`. */
static const char *attached_value(const char *word, const char *name)
{
    return strlen(name) == 2 ? after_prefix(word, name) : option_value(word, name);
}

/* ---- Options without a value ---- */

static bool is_one_of(const char *word, const char *first, const char *second)
{
    return strcmp(word, first) == 0 || strcmp(word, second) == 0;
}

static bool take_level(Options *options, const char *word)
{
    const char *name = strcmp(word, "-O") == 0 ? "-O1" : strcmp(word, "-Oz") == 0 ? "-Os" : word;
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        if (strcmp(name, level_name(level)) == 0) {
            options->opt.level = level;
            return true;
        }
    }
    return false;
}

static bool take_output_kind(Options *options, const char *word)
{
    if (is_one_of(word, "-i", "-f")) {
        choose_emit(options, word[1] == 'i' ? EMIT_IMM : EMIT_ASM);
        options->reads_stdin_by_default = true;
    } else if (strcmp(word, "-S") == 0) {
        options->emit = EMIT_ASM;
        options->names_output_after_input = true;
    } else if (strcmp(word, "-fsyntax-only") == 0) {
        choose_emit(options, EMIT_NOTHING);
    } else {
        return false;
    }
    return true;
}

static bool take_flag(Options *options, const char *word)
{
    if (is_one_of(word, "-fchecks", "-fno-checks"))
        options->no_checks = word[2] == 'n';
    else if (strcmp(word, "--verify") == 0)
        options->opt.verifies = options->opt.keeps_assertions = true;
    else if (strcmp(word, "--verify=ir") == 0)
        options->opt.verifies = true;
    else if (is_one_of(word, "--remarks", "-fopt-info"))
        options->remarks = true;
    else if (strcmp(word, "--rounds") == 0)
        options->prints_rounds = true;
    else if (strcmp(word, "-ftime-report") == 0)
        options->time_report = true;
    else if (is_one_of(word, "-g", "-ggdb") || is_one_of(word, "-g1", "-g2") ||
             is_one_of(word, "-g3", "-g0"))
        options->debug_info = word[2] != '0';
    else if (is_one_of(word, "-fdiagnostics-color", "-fno-diagnostics-color"))
        options->color = word[2] == 'n' ? COLOR_NEVER : COLOR_ALWAYS;
    else if (strcmp(word, "-fverbose-asm") == 0)
        options->verbose_asm = true;
    else
        return false;
    return true;
}

static Status take_pass_switch(Options *options, const char *word)
{
    const char *off = after_prefix(word, "-fno-"), *name = off ? off : word + 2;
    PassId pass = pass_find(name, strlen(name));
    if (pass != PASS_COUNT) {
        options->opt.switches[pass] = off ? SWITCH_OFF : SWITCH_ON;
        return STATUS_OK;
    }
    const char *meant = closest_pass(name);
    return meant ? usage_error("unknown option '%s'; did you mean '%.*s%s'?", word,
                               (int)(name - word), word, meant)
                 : usage_error("unknown option '%s'; 'pclc passes' lists the names for -f", word);
}

static Status take_input(Options *options, const char *word)
{
    if (options->input)
        return usage_error("one input file at a time: got '%s' and '%s'", options->input, word);
    options->input = word;
    return STATUS_OK;
}

Status options_take(Options *options, Arena *arena, int count, const char *const *args, int *index)
{
    const char *word = args[(*index)++];
    if (word[0] != '-' || !word[1])
        return take_input(options, word);
    if (strcmp(word, "--") == 0 && *index < count)
        return take_input(options, args[(*index)++]);
    if (take_level(options, word) || take_output_kind(options, word) || take_flag(options, word) ||
        warning_option_take(&options->warnings, word))
        return STATUS_OK;
    for (int i = 0; i < COUNT_OF(value_options); i++) {
        const char *name = value_options[i].name, *value = attached_value(word, name);
        if (strcmp(word, name) == 0 && value_options[i].set == set_profile) {
            value = ""; /* gcc takes it bare, so the next word is likely to be the source */
        } else if (strcmp(word, name) == 0) {
            if (*index == count)
                return usage_error("%s needs a value", name);
            value = args[(*index)++];
        }
        if (value)
            return value_options[i].set((Setting){options, arena, name, value});
    }
    if (word[1] == 'f')
        return take_pass_switch(options, word);
    return usage_error("unknown option '%s'; see 'pclc --help'", word);
}

Status options_take_all(Options *options, Arena *arena, int count, const char *const *args)
{
    Status status = STATUS_OK;
    for (int index = 0; index < count && status == STATUS_OK;)
        status = options_take(options, arena, count, args, &index);
    return status;
}

Status options_take_string(Options *options, Arena *arena, const char *string)
{
    StringVec words = {0};
    if (!command_split(arena, string, &words))
        return usage_error("a quote is not closed in the options '%s'", string);
    return options_take_all(options, arena, words.count, words.items);
}
