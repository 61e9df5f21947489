/* Tests of the choice of builds. */
#include "driver/effect.h"
#include "lab/fuzz/plan.h"
#include "tests/unit/cli.h"
#include "tests/unit/unit.h"

enum {
    SEEDS = 200
};

/* The options of every build of many seeds. Each must be one that pclc accepts, since a finding
 * prints it as a command. */
static const char *all_options(Plan plan, Status status_of_program)
{
    Specimen specimen = {.source = "program p; begin end.\n"};
    specimen.expected.process.code = (int)status_of_program;
    Text all = {0};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        ConfigVec configs = plan_configs(test_arena(), &plan, seed, &specimen);
        for (const Config *config = configs.items; config < configs.items + configs.count;
             config++) {
            Options options = {0};
            ck_assert_int_eq(options_take_string(&options, test_arena(), config->options),
                             STATUS_OK);
            ck_assert_msg(check_options_take_effect(&options, LANGUAGE_PCL, config->interprets) ==
                              STATUS_OK,
                          "%s", config->options);
            ck_assert(config->interprets || options.opt.march <= native_march());
            text_printf(&all, "%s \n", config->options);
        }
    }
    const char *text = arena_string(test_arena(), all.bytes, all.length);
    text_free(&all);
    return text;
}

TEST(builds_draw_from_every_option_that_changes_the_code)
{
    skip_without_x86();
    static const char *const wanted[] = {"-O0",
                                         "-O1",
                                         "-O2",
                                         "-O3",
                                         "-Os",
                                         "-Og",
                                         "-Ofast",
                                         " -g ",
                                         "-fno-checks",
                                         "-fno-licm",
                                         "-fno-regalloc",
                                         "--passes=",
                                         "--verify",
                                         "--param=",
                                         "-march=x86-64 ",
                                         "-march=x86-64-v3",
                                         "-march=x86-64-v4"};
    const char *options = all_options((Plan){.common = ""}, STATUS_OK);
    for (int i = 0; i < COUNT_OF(wanted); i++)
        assert_contains(options, wanted[i]);
}

TEST(a_program_that_faults_keeps_its_checks)
{
    assert_lacks(all_options((Plan){.common = ""}, STATUS_FAULT), "-fno-checks");
}

TEST(the_x86_back_end_is_switched_only_where_it_runs)
{
    assert_lacks(all_options((Plan){.common = "", .interprets = true}, STATUS_OK), "regalloc");
    assert_lacks(all_options((Plan){.common = " --backend=llvm"}, STATUS_OK), "regalloc");
}
