/* Tests of the generator: its programs are sound, varied, and give every pass work. */
#include "lab/fuzz/finding.h"
#include "lab/fuzz/generator/generate.h"
#include "lab/fuzz/layout.h"
#include "tests/unit/cli.h"

#include <ctype.h>

static const char *program_of(int seed, bool is_portable)
{
    return generate_program(test_arena(), (uint64_t)seed, is_portable, 0);
}

/* Returns what the program printed on standard error. */
static const char *interpret_soundly(const char *source)
{
    Specimen specimen = generated_specimen(source, test_path("input"));
    Reference reference = specimen_interpret(&specimen);
    const char *message =
        arena_printf(test_arena(), "%s", text_string(&specimen.expected.process.err));
    ck_assert_msg(reference == REFERENCE_SOUND, "%.20s: %s", source, message);
    process_result_free(&specimen.expected.process);
    return message;
}

TEST(a_seed_always_gives_the_same_program)
{
    ck_assert_str_eq(program_of(7, false), program_of(7, false));
    ck_assert_str_ne(strchr(program_of(7, false), '\n'), strchr(program_of(8, false), '\n'));
}

TEST(programs_are_sound_and_some_end_in_each_fault)
{
    static const char *const faults[] = {"out of bounds", "nil",          "division by zero",
                                         "size",          "out of range", "input"};
    enum {
        PROGRAMS = 200
    };
    Text messages = {0};
    int faulting = 0;
    for (int seed = 0; seed < PROGRAMS; seed++) {
        const char *message = interpret_soundly(program_of(seed, false));
        text_add(&messages, message);
        faulting += *message != '\0';
    }
    for (int i = 0; i < COUNT_OF(faults); i++)
        assert_contains(messages.bytes, faults[i]);
    ck_assert_int_gt(faulting, PROGRAMS / 5);
    ck_assert_int_lt(faulting, PROGRAMS / 2);
    text_free(&messages);
}

TEST(portable_programs_never_fault_and_print_no_reals)
{
    for (int seed = 0; seed < 100; seed++) {
        ck_assert_str_eq(interpret_soundly(program_of(seed, true)), "");
        ck_assert(!has_token(program_of(seed, true), "writeReal"));
    }
}

/* ---- Leaving features out ---- */

static bool has_any_token(const char *source, const char *const *words)
{
    while (*words && !has_token(source, *words))
        words++;
    return *words;
}

static bool has_reals(const char *source)
{
    for (const char *at = source; *at; at += token_length(at))
        if (isdigit((unsigned char)*at) && memchr(at, '.', token_length(at)))
            return true;
    return has_any_token(source, (const char *[]){"real", "/", "readReal", "writeReal", "trunc",
                                                  "round", "fabs", "sqrt", "pi", NULL});
}

static bool has_pointers(const char *source)
{
    return has_any_token(source, (const char *[]){"^", "@", "nil", "new", "dispose", NULL});
}

static bool has_arrays(const char *source)
{
    for (const char *at = source; *at; at += token_length(at))
        if (*at == '"')
            return true;
    return has_any_token(source, (const char *[]){"array", "[", "readString", "writeString", NULL});
}

static bool has_goto(const char *source)
{
    return has_any_token(source, (const char *[]){"goto", "label", NULL});
}

/* The layout indents a subprogram of the main block by two. */
static bool has_nesting(const char *source)
{
    return strstr(source, "    procedure ") || strstr(source, "    function ");
}

static bool has_subprograms(const char *source)
{
    return has_any_token(source, (const char *[]){"procedure", "function", NULL});
}

static const struct {
    const char *name;
    bool (*is_in)(const char *source);
} features[] = {
    {"reals", has_reals}, {"pointers", has_pointers}, {"arrays", has_arrays},
    {"goto", has_goto},   {"nesting", has_nesting},   {"subprograms", has_subprograms},
};

TEST_ROWS(a_feature_that_is_left_out_is_absent, COUNT_OF(features))
{
    Features without = 0;
    ck_assert_int_eq(features_take(&without, features[row].name), STATUS_OK);
    bool is_usually_present = false;
    for (int seed = 0; seed < 120; seed++) {
        bool is_portable = seed % 3 == 0;
        const char *source = generate_program(test_arena(), (uint64_t)seed, is_portable, without);
        ck_assert_msg(!features[row].is_in(source), "seed %d has %s", seed, features[row].name);
        if (seed < 12)
            interpret_soundly(source);
        is_usually_present =
            is_usually_present || features[row].is_in(program_of(seed, is_portable));
    }
    ck_assert(is_usually_present);
}

TEST(any_set_of_features_can_be_left_out)
{
    for (Features without = 0; without < 1U << COUNT_OF(features); without++) {
        const char *source = generate_program(test_arena(), without, without % 3 == 0, without);
        for (int i = 0; i < COUNT_OF(features); i++)
            ck_assert(!(without & 1U << i) || !features[i].is_in(source));
        interpret_soundly(source);
    }
}

TEST(the_option_takes_a_list_and_can_be_repeated)
{
    const char *source = shell_output("pclc fuzz --without=goto,arrays --without=reals --print");
    ck_assert_str_eq(source, generate_program(test_arena(), 1, false,
                                              FEATURE_GOTO | FEATURE_ARRAYS | FEATURE_REALS));
}

/* ---- Work for the passes ---- */

/* Marks each pass that makes a change in the program with all of them on. */
static void note_passes_that_fire(const char *source, Level level, bool *has_fired)
{
    Options options = {.opt.level = level, .remarks = true};
    ck_assert_int_eq(options_take_string(&options, test_arena(), "-w --target=x86_64"), STATUS_OK);
    for (int pass = 0; pass < PASS_COUNT; pass++)
        options.opt.switches[pass] = SWITCH_ON;
    Compilation *compilation = compilation_new(&options, "p.pcl", source, strlen(source));
    ck_assert_int_eq(compile_to_assembly(compilation), STATUS_OK);
    for (int i = 0; i < compilation->journal.remarks.count; i++) {
        const Remark *remark = &compilation->journal.remarks.items[i];
        has_fired[pass_find(remark->pass, strlen(remark->pass))] |= !remark->missed;
    }
    compilation_free(compilation);
}

static PassId first_idle_pass(const bool *has_fired)
{
    PassId pass = PASS_RENAME + 1; /* SSA construction is not a choice, and makes no remark */
    while (pass < PASS_COUNT && has_fired[pass])
        pass++;
    return pass;
}

TEST(every_pass_fires)
{
    bool has_fired[PASS_COUNT + 1] = {0};
    for (int seed = 0; seed < 200 && first_idle_pass(has_fired) < PASS_COUNT; seed++)
        note_passes_that_fire(program_of(seed, false), LEVEL_3, has_fired);
    PassId idle = first_idle_pass(has_fired);
    ck_assert_msg(idle == PASS_COUNT, "%s never fires", pass_table[idle].name);
}

/* Whether the pass changed something in the lines from `first` to `last`. */
static bool changes_lines(const Compilation *compilation, const char *pass, int first, int last)
{
    for (int i = 0; i < compilation->journal.remarks.count; i++) {
        const Remark *remark = &compilation->journal.remarks.items[i];
        if (!remark->missed && strcmp(remark->pass, pass) == 0 && remark->pos.line >= first &&
            remark->pos.line <= last)
            return true;
    }
    return false;
}

static int line_of(const char *source, const char *at)
{
    int line = 1;
    for (; source < at; source++)
        line += *source == '\n';
    return line;
}

/* The last line of the subprogram whose header is at `header`. */
static const char *end_of_subprogram(const char *header)
{
    int indent = 0;
    while (header[-1 - indent] == ' ')
        indent++;
    return strstr(header, arena_printf(test_arena(), "\n%*send;", indent, "")) + 1;
}

/* A loop that no pass takes tests little. The shares are about half of those measured. */
TEST(the_loop_passes_take_a_good_share_of_the_kernels)
{
    static const struct {
        const char *pass;
        int least_percent;
    } shares[] = {{"vectorize", 30},
                  {"version-loops", 20},
                  {"if-convert", 12},
                  {"promote", 5},
                  {"unroll-and-jam", 2}};
    int kernels = 0, taken[COUNT_OF(shares)] = {0};
    for (int seed = 0; kernels < 200; seed++) {
        const char *source = program_of(seed, false);
        if (!strstr(source, "procedure kernel"))
            continue;
        Options options = {.remarks = true};
        ck_assert_int_eq(options_take_string(&options, test_arena(), "-O3 -w"), STATUS_OK);
        Compilation *compilation = compilation_new(&options, "p.pcl", source, strlen(source));
        ck_assert_int_eq(compile_to_quads(compilation), STATUS_OK);
        for (const char *at = source; (at = strstr(at + 1, "procedure kernel")); kernels++) {
            int first = line_of(source, at), last = line_of(source, end_of_subprogram(at));
            for (int i = 0; i < COUNT_OF(shares); i++)
                taken[i] += changes_lines(compilation, shares[i].pass, first, last);
        }
        compilation_free(compilation);
    }
    for (int i = 0; i < COUNT_OF(shares); i++)
        ck_assert_msg(100 * taken[i] >= shares[i].least_percent * kernels, "%s takes %d of %d",
                      shares[i].pass, taken[i], kernels);
}
