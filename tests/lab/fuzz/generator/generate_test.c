/* Tests of the generator: its programs are sound, varied, and give every pass work. */
#include "lab/fuzz/finding.h"
#include "lab/fuzz/generator/generate.h"
#include "lab/fuzz/layout.h"
#include "tests/unit/cli.h"

static const char *program_of(int seed, bool is_portable)
{
    return generate_program(test_arena(), (uint64_t)seed, is_portable, 0);
}

/* Returns what the program printed on standard error. */
static const char *interpret_soundly(int seed, bool is_portable)
{
    Specimen specimen = generated_specimen(program_of(seed, is_portable), test_path("input"));
    Reference reference = specimen_interpret(&specimen);
    const char *message =
        arena_printf(test_arena(), "%s", text_string(&specimen.expected.process.err));
    ck_assert_msg(reference == REFERENCE_SOUND, "seed %d: %s", seed, message);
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
        PROGRAMS = 300
    };
    Text messages = {0};
    int faulting = 0;
    for (int seed = 0; seed < PROGRAMS; seed++) {
        const char *message = interpret_soundly(seed, false);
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
        ck_assert_str_eq(interpret_soundly(seed, true), "");
        ck_assert(!has_token(program_of(seed, true), "writeReal"));
    }
}

/* Marks each pass that makes a change in the program with all of them on. */
static void note_passes_that_fire(const char *source, Level level, bool *has_fired)
{
    Options options = {.opt.level = level, .remarks = true};
    ck_assert_int_eq(options_take_string(&options, test_arena(), "-w"), STATUS_OK);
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
