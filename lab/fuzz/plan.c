/* Choosing configurations. More programs find more bugs than more configurations of one program
 * do, so by default each gets only a few, and the levels take turns. */
#include "lab/fuzz/plan.h"

#include "driver/machine.h"
#include "lab/fuzz/layout.h"
#include "lab/fuzz/random.h"

typedef struct {
    Arena *arena;
    const Plan *plan;
    Options common; /* the plan's, parsed */
    Random random;
    const Specimen *specimen;
    ConfigVec configs;
} Planner;

/* -O3 runs the most passes, so every program gets it. */
static const char *const other_levels[] = {"-O2", "-O0", "-O1", "-Os", "-O2", "-Og", "-Ofast"};

/* A real comes from a declaration, a division or a literal. */
static bool uses_reals(const char *source)
{
    const char *point = strchr(source, '.');
    return has_token(source, "real") || has_token(source, "/") || (point && point[1] != '\n');
}

static bool faults(const Specimen *specimen)
{
    return specimen->expected.process.code == STATUS_FAULT;
}

bool plan_admits(const Plan *plan, Config config, const Specimen *specimen)
{
    Arena arena = {0};
    Options options = {0};
    options_take_string(&options, &arena, config.compiler ? "" : config.options);
    arena_free(&arena);
    if (options.opt.level == LEVEL_FAST && uses_reals(specimen->source))
        return false;
    return !faults(specimen) || !(options.no_checks || plan->is_portable);
}

static void add(Planner *planner, Config config)
{
    const Plan *plan = planner->plan;
    config.options = arena_printf(planner->arena, "%s%s", config.options, plan->common);
    config.interprets |= plan->interprets;
    if (plan_admits(plan, config, planner->specimen))
        VEC_PUSH(planner->arena, &planner->configs, config);
}

/* Machine code gets only the instruction sets that this processor has. */
static const char *random_march(Planner *planner, bool interprets)
{
    static const char *const sets[] = {
        [MARCH_X86_64] = "x86-64", [MARCH_V3] = "x86-64-v3", [MARCH_V4] = "x86-64-v4"};
    int best = interprets ? MARCH_V4 : (int)native_march();
    int worst =
        best > MARCH_X86_64 && random_chance(&planner->random, 80) ? MARCH_V3 : MARCH_X86_64;
    return sets[random_between(&planner->random, worst, best)];
}

/* The ends of a range are where a pass meets cases that the defaults never give it. */
static void add_random_param(Planner *planner, Text *options)
{
    Random *random = &planner->random;
    const ParamInfo *param = &param_table[random_between(random, 0, PARAM_COUNT - 1)];
    int most = random_chance(random, 50) ? param->most : MIN(param->most, 2 * param->by_default);
    int value = random_between(random, param->least, MAX(param->least, most));
    if (random_chance(random, 40))
        value = random_chance(random, 50) ? param->least : param->most;
    text_printf(options, " --param=%s=%d", param->name, value);
}

/* Adds the configuration with some of the other options that change the code. Assertions catch a
 * check that was wrongly removed, but also stand in the way of other passes. */
static void add_with_extras(Planner *planner, Config config, int percent_verified)
{
    Random *random = &planner->random;
    bool interprets = config.interprets || planner->plan->interprets;
    Text options = {0};
    text_add(&options, config.options);
    if (random_chance(random, percent_verified))
        text_add(&options, random_chance(random, 50) ? " --verify" : " --verify=ir");
    if (!faults(planner->specimen) && random_chance(random, 15))
        text_add(&options, " -fno-checks");
    if (random_chance(random, 40) && (interprets || host_target() == TARGET_X86_64))
        text_printf(&options, " -march=%s", random_march(planner, interprets));
    /* A kernel has one call. In a real program it would have more, and so would know less. */
    if (random_chance(random, 30) && !strstr(config.options, "--passes"))
        text_add(&options,
                 random_chance(random, 50) ? " -fno-inline" : " -fno-inline -fno-ipa-prop");
    if (!interprets && random_chance(random, 10))
        text_add(&options, " -g");
    for (int count = random_chance(random, 30) ? random_between(random, 1, 8) : 0; count > 0;
         count--)
        add_random_param(planner, &options);
    config.options = arena_string(planner->arena, options.bytes, options.length);
    text_free(&options);
    add(planner, config);
}

static const char *random_pass(Planner *planner, bool may_be_of_x86)
{
    const Pass *pass;
    do
        pass = &pass_table[random_between(&planner->random, 0, PASS_COUNT - 1)];
    while (pass->kind == IN_BACKEND && !may_be_of_x86);
    return pass->name;
}

/* At -O3 with passes missing, the rest meet code that is usually gone before their turn. */
static const char *random_switches(Planner *planner, bool interprets)
{
    static const char *const levels[] = {"-O3", "-O3", "-O3", "-O3", "-O2", "-Os", "-O1", "-O0"};
    static const int percents_on[] = {0, 0, 0, 0, 40, 40, 90, 90};
    int level = random_between(&planner->random, 0, COUNT_OF(levels) - 1);
    const char *options = levels[level];
    bool uses_x86 = !interprets && !uses_llvm(&planner->common);
    for (int count = random_between(&planner->random, 1, 20); count > 0; count--) {
        const char *prefix = random_chance(&planner->random, percents_on[level]) ? "-f" : "-fno-";
        options = arena_printf(planner->arena, "%s %s%s", options, prefix,
                               random_pass(planner, uses_x86));
    }
    return options;
}

/* Most passes find little until the copies are gone and the globals promoted. Those that
 * have the most conditions to get right often come last. */
static const char *random_pass_list(Planner *planner)
{
    static const char *const openings[] = {"", "copy-prop,", "promote,copy-prop,const-prop,",
                                           "inline,promote,copy-prop,invert-loops,licm,"};
    static const char *const endings[] = {"", "", ",bce,version-loops,vectorize",
                                          ",licm,unroll-and-jam,vectorize"};
    static const char *const levels[] = {"-O0", "-O2", "-O3"};
    const char *list = RANDOM_ITEM(&planner->random, openings);
    for (int count = random_between(&planner->random, 1, 14); count > 0; count--)
        list = arena_printf(planner->arena, "%s%s%s", list, random_pass(planner, false),
                            count > 1 ? "," : "");
    const char *ending = RANDOM_ITEM(&planner->random, endings);
    return arena_printf(planner->arena, "%s --passes=%s%s", RANDOM_ITEM(&planner->random, levels),
                        list, ending);
}

/* The interpreter has no use for the options of a back end. */
static bool is_interpreted(const Planner *planner, bool by_choice)
{
    const Options *common = &planner->common;
    bool needs_back_end = common->backend == BACKEND_LLVM || common->has_target ||
                          common->debug_info || common->verbose_asm;
    return planner->plan->interprets || (by_choice && !needs_back_end);
}

static void add_random_sets(Planner *planner, uint64_t seed)
{
    bool interprets = is_interpreted(planner, seed % 2 == 0);
    add_with_extras(planner,
                    (Config){random_switches(planner, interprets), .interprets = interprets}, 40);
    interprets = is_interpreted(planner, seed % 2 == 1);
    add_with_extras(planner, (Config){random_pass_list(planner), .interprets = interprets}, 50);
}

static void add_round_trip(Planner *planner)
{
    static const char *const levels[] = {"-O0", "-O1", "-O2", "-O3"};
    const char *first = RANDOM_ITEM(&planner->random, levels);
    const char *second = RANDOM_ITEM(&planner->random, levels);
    bool interprets = is_interpreted(planner, random_chance(&planner->random, 70));
    add(planner, (Config){second, first, .interprets = interprets});
}

static void add_own_choice(Planner *planner, uint64_t seed)
{
    bool is_thorough = planner->plan->is_thorough;
    add_with_extras(planner, (Config){.options = "-O3"}, 20);
    int turn = (int)(seed % COUNT_OF(other_levels));
    for (int i = 0; i < COUNT_OF(other_levels); i++) {
        bool is_repeat = i > 0 && strcmp(other_levels[i], other_levels[0]) == 0;
        if (is_thorough ? !is_repeat : i == turn)
            add_with_extras(planner, (Config){.options = other_levels[i]}, 20);
    }
    add_random_sets(planner, seed);
    if (is_thorough || seed % 4 == 0)
        add_round_trip(planner);
}

ConfigVec plan_configs(Arena *arena, const Plan *plan, uint64_t seed, const Specimen *specimen)
{
    Planner planner = {arena, plan, .random = {~seed}, .specimen = specimen};
    options_take_string(&planner.common, arena, plan->common);
    if (plan->compiler) {
        Config config = {.compiler = plan->compiler, .is_lenient = plan->is_portable};
        VEC_PUSH(arena, &planner.configs, config);
    } else if (plan->configs.count == 0) {
        add_own_choice(&planner, seed);
    }
    for (int i = 0; i < plan->configs.count; i++)
        add(&planner, (Config){.options = plan->configs.items[i]});
    return planner.configs;
}
