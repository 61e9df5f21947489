/* Block frequencies against their definition: on random graphs they agree with the counts of a
 * random walk, and on small programs with numbers worked by hand. */
#include "ir/cfg.h"
#include "opt/analysis/frequency.h"
#include "tests/unit/graphs.h"
#include "tests/unit/quads.h"

#include <math.h>
#include <stdlib.h>

enum {
    GRAPHS = 600,
    CALLS = 40,
    MAX_STEPS = 2000 /* of one call; a graph that takes more may never end */
};

static bool is_near(double found, double expected)
{
    return fabs(found - expected) <= 1e-3 * expected;
}

/* ---- Random graphs ---- */

typedef struct {
    float runs, taken[2];
    float entries; /* of the loop that it is the header of */
} Counts;

/* Counts by block id for CALLS calls in which each branch tosses a coin; NULL if one did not end.
 */
static Counts *walk(const Function *function, const LoopForest *forest, unsigned seed)
{
    Counts *counts = NEW_ARRAY(test_arena(), Counts, function->block_count);
    for (int call = 0; call < CALLS; call++) {
        const Block *block = function->entry;
        for (int steps = 0; block->succs.count > 0; steps++) {
            if (steps == MAX_STEPS)
                return NULL;
            int index = rand_r(&seed) / 256 % block->succs.count;
            const Block *next = successor(block, index);
            const Loop *loop = loop_headed_by(forest, next);
            counts[block->id].runs++;
            counts[block->id].taken[index]++;
            counts[next->id].entries += (float)(loop && !loop_contains(loop, block));
            block = next;
        }
        counts[block->id].runs++;
    }
    return counts;
}

/* The contract leaves out cycles with two ways in, and blocks that hardly ever run. */
static bool is_exact_for(const LoopForest *forest, const Counts *counts)
{
    for (int i = 0; i < forest->order.count; i++) {
        const Block *block = forest->order.items[i];
        if (counts[block->id].runs == 0)
            return false;
        for (int j = 0; j < block->succs.count; j++)
            if (forest->place[successor(block, j)->id] <= i &&
                !dominates(forest->dominators, successor(block, j), block))
                return false;
    }
    return true;
}

static void feed_profile(Frequencies *frequencies, const Function *function, const Counts *counts)
{
    for (const Block *block = function->entry; block; block = block->next) {
        const Counts *own = &counts[block->id];
        BlockEstimate *estimate = estimate_of(frequencies, block);
        estimate->iterations = own->entries > 0 ? own->runs / own->entries : 1;
        for (int i = 0; i < block->succs.count; i++)
            estimate->probabilities[i] = own->taken[i] / own->runs;
    }
    frequencies_propagate(frequencies);
}

TEST(true_probabilities_and_iterations_give_the_true_frequencies)
{
    int wrong = 0, loops_seen = 0;
    for (unsigned seed = 0; seed < GRAPHS; seed++) {
        const Function *function = random_graph(seed);
        const LoopForest *forest = loops_find(function, test_arena());
        const Counts *counts = walk(function, forest, seed);
        if (!counts || !is_exact_for(forest, counts))
            continue;
        loops_seen += forest->all.count;
        Frequencies frequencies = frequencies_find(forest, GUESSED_ODDS, test_arena());
        feed_profile(&frequencies, function, counts);
        for (const Block *block = function->entry; block; block = block->next)
            wrong += !is_near(block_frequency(&frequencies, block), counts[block->id].runs / CALLS);
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert_int_gt(loops_seen, GRAPHS / 10);
}

static bool is_within_bounds(const Frequencies *frequencies, const Block *block)
{
    const BlockEstimate *estimate = estimate_of(frequencies, block);
    const Loop *around = innermost_loop(frequencies->forest, block);
    if (around && around->header == block)
        around = around->parent;
    double share = estimate->frequency / estimate->iterations /
                   (around ? block_frequency(frequencies, around->header) : 1);
    double total = block->succs.count == 0;
    for (int i = 0; i < block->succs.count; i++)
        total += estimate->probabilities[i];
    return is_near(total, 1) && share > 0.999 * LEAST_SHARE && share < 1.001;
}

TEST(guesses_keep_their_bounds_on_any_graph)
{
    int wrong = 0;
    for (unsigned seed = 0; seed < GRAPHS; seed++) {
        const Function *function = random_graph(seed);
        Frequencies frequencies =
            frequencies_find(loops_find(function, test_arena()), GUESSED_ODDS, test_arena());
        for (const Block *block = function->entry; block; block = block->next)
            wrong += !is_within_bounds(&frequencies, block);
    }
    ck_assert_int_eq(wrong, 0);
}

TEST(one_iteration_is_the_whole_divided_by_the_runs_of_the_header)
{
    int wrong = 0;
    for (unsigned seed = 0; seed < GRAPHS; seed++) {
        const LoopForest *forest = loops_find(random_graph(seed), test_arena());
        Frequencies whole = frequencies_find(forest, GUESSED_ODDS, test_arena());
        for (int i = 0; i < forest->all.count; i++) {
            const Loop *loop = forest->all.items[i];
            Frequencies own = frequencies_in_loop(loop, GUESSED_ODDS, test_arena());
            for (int j = 0; j < loop->block_count; j++)
                wrong += !is_near(block_frequency(&own, loop->blocks[j]) *
                                      block_frequency(&whole, loop->header),
                                  block_frequency(&whole, loop->blocks[j]));
        }
    }
    ck_assert_int_eq(wrong, 0);
}

/* ---- The heuristics ---- */

/* The block of the only multiplication in `body`. */
static Block *marked_block(const char *body)
{
    const char *format = "program p; procedure f(a, b : integer; c : boolean; p : ^real);"
                         "begin %s end; begin end.";
    const Program *program =
        test_program("--passes=rename", arena_printf(test_arena(), format, body));
    for (Block *block = test_function(program, "f")->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            if (quad->op == OP_MUL)
                return block;
    internal_error("no multiplication in %s", body);
}

static float frequency_of(const Block *block, BranchOdds odds)
{
    Frequencies frequencies =
        frequencies_find(loops_find(block->function, test_arena()), odds, test_arena());
    return block_frequency(&frequencies, block);
}

static const struct {
    const char *body;
    double even, guessed;
} cases[] = {
    {"if a < b then a := a * b", 0.5, 0.5},
    {"if c then a := a * b", 0.5, 0.5},
    {"if a = b then a := a * b", 0.5, 1 / 3.0},
    {"if p <> nil then a := a * b", 0.5, 2 / 3.0},
    {"if a < 0 then a := a * b", 0.5, 1 / 3.0},
    {"if a < b then writeInteger(a * b)", 0.5, 0.2},
    {"if (a < b) or c then a := a * b", 0.75, 0.75},
    {"if a = b then b := 0; a := a * b", 1, 1},
    {"while a < b do a := a * b", 7, 7},
    {"while c do while a < b do a := a * b", 49, 49},
    {"if a = b then while c do a := a * b", 7 / 2.0, 7 * 5 / 6.0},
    {"while a < b do begin if c then return; b := 0 end; a := a * b", 1, 1},
};

TEST_ROWS(each_heuristic_gives_its_odds, COUNT_OF(cases))
{
    const Block *block = marked_block(cases[row].body);
    ck_assert_double_eq_tol(frequency_of(block, EVEN_ODDS), cases[row].even, 1e-4);
    ck_assert_double_eq_tol(frequency_of(block, GUESSED_ODDS), cases[row].guessed, 1e-4);
}

TEST(the_hints_of_passes_come_before_guesses)
{
    Block *block = marked_block("if a <> b then a := a * b");
    block->is_cold = true;
    ck_assert_double_eq_tol(frequency_of(block, GUESSED_ODDS), 0.01, 1e-4);
    block->preds.items[0]->percent = 30;
    ck_assert_double_eq_tol(frequency_of(block, EVEN_ODDS), 0.3, 1e-4);
}

TEST(a_loop_may_be_hot_until_it_or_one_around_it_is_marked_cold)
{
    const Block *block = marked_block("while c do while a < b do a := a * b");
    const LoopForest *forest = loops_find(block->function, test_arena());
    ck_assert(block_may_be_hot(forest, block));
    ck_assert(!block_may_be_hot(forest, block->function->entry));
    innermost_loop(forest, block)->parent->header->is_cold = true;
    ck_assert(!block_may_be_hot(forest, block));
}

TEST(a_deep_nest_stays_finite)
{
    const char *body = "a := a * b";
    for (int depth = 0; depth < 60; depth++)
        body = arena_printf(test_arena(), "while c do %s", body);
    ck_assert(isfinite(frequency_of(marked_block(body), GUESSED_ODDS)));
}
