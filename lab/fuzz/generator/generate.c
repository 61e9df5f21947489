/* The main block of a random program: it reads a few sizes, runs statements and prints what they
 * changed, and in a share of the programs then goes on to statements that may fault. In half of the
 * programs the statements are the drivers of kernels. */
#include "lab/fuzz/generator/generate.h"

#include "lab/fuzz/generator/generator.h"
#include "lab/fuzz/layout.h"

enum {
    MAX_REPEATS = 1500, /* of any one statement, roughly */
    LONG_PROGRAM = 120, /* in statements; a few programs must reach the passes' size limits */
    PERCENT_KERNELS = 50,
    PERCENT_RISKY = 45,
};

static Term add_size(Generator *g, const char *name, int value)
{
    Term size = {name, value, value};
    text_printf(&g->main->declarations, "var %s : integer; ", name);
    add_setup(g, name,
              chance(g, 80)
                  ? arena_printf(g->arena, "(* input: %d *) %s := readInteger()", value, name)
                  : arena_printf(g->arena, "%s := %d", name, value));
    VEC_PUSH(g->arena, &g->main->sizes, size);
    VEC_PUSH(g->arena, &g->lengths, value);
    return size;
}

/* `n` leaves every remainder after up to four vectors of 64 chars. A matrix is `m` by `w`. */
static void add_sizes(Generator *g)
{
    static const int longest[] = {12, 40, 40, 80, 270};
    Term n = add_size(g, "n", between(g, 1, RANDOM_ITEM(&g->random, longest)));
    Term m = add_size(g, "m", between(g, 1, 9));
    Term w = add_size(g, "w", between(g, 2, 36));
    int area = m.low * w.low;
    VEC_PUSH(g->arena, &g->main->sizes, ((Term){"(m * w)", area, area}));
    VEC_PUSH(g->arena, &g->lengths, n.low);
    VEC_PUSH(g->arena, &g->lengths, n.low + between(g, 0, 2));
}

static const char *add_step(Generator *g, const char *before, const char *step)
{
    const char *text = expand(g, choose_kind(g), "%s", step);
    return arena_printf(g->arena, "%s%s; %s", before, text, chance(g, 70) ? report(g, false) : "");
}

static const char *add_kernels(Generator *g, const char *text, int count)
{
    for (int i = 0; i < count; i++)
        text = arena_printf(g->arena, "%s%s; ", text, write_kernel(g));
    return text;
}

static const char *write_statements(Generator *g, int kernels)
{
    const char *text = "";
    while (g->fuel > 0)
        text = add_step(g, text, !g->is_portable && chance(g, 3) ? "$reading" : "$stmt");
    text = add_kernels(g, text, kernels);
    text = arena_printf(g->arena, "%s%s", text, report(g, true));
    if (g->is_portable || !chance(g, PERCENT_RISKY))
        return text;
    g->is_risky = true;
    text = add_kernels(g, text, kernels > 0);
    g->fuel = kernels > 0 ? 0 : 10;
    while (g->fuel > 0)
        text = add_step(g, text, chance(g, 10) ? "$fault" : "$stmt");
    return chance(g, 50) ? add_step(g, text, "$fault") : text;
}

const char *generate_program(Arena *arena, uint64_t seed, bool is_portable, Features without)
{
    Scope main_scope = {.repeats = 1, .limit = MAX_REPEATS};
    Generator g = {.arena = arena,
                   .random = {seed},
                   .is_portable = is_portable,
                   .without = without,
                   .scope = &main_scope,
                   .main = &main_scope};
    g.random.state = random_next(&g.random);
    g.taste = random_next(&g.random);
    g.without |= chance(&g, 45) ? FEATURE_REALS : 0;
    bool has_kernels = !is_portable && allows(&g, FEATURE_ARRAYS) && chance(&g, PERCENT_KERNELS);
    int kernels = has_kernels ? between(&g, 5, 9) : 0;
    g.fuel = has_kernels ? 0 : chance(&g, 3) ? LONG_PROGRAM : between(&g, 12, 45);
    add_sizes(&g);
    const char *block = finish_scope(&g, write_statements(&g, kernels));
    return lay_out(arena,
                   arena_printf(arena, "program seed%llu; %s.", (unsigned long long)seed, block));
}
