/* Dependence analysis against brute force: random small nests are run here, and every two
 * iterations that touch one element must have been foreseen. */
#include "ir/arithmetic.h"
#include "lab/fuzz/random.h"
#include "opt/analysis/dependence.h"
#include "tests/opt/fixture.h"

enum {
    DEPTH = 3,
    SYMBOL = DEPTH, /* the variables are the counters, `n`, and 1 */
    ONE,
    VARIABLES,
    ROWS = 200,
    COLUMNS = 8,
    MOST_ITERATIONS = 9, /* a run ends there, which leaves what it has done so far true */
    VECTORS = 27,
    NESTS_PER_ROW = 250
};

static const char *const names[] = {"i", "j", "k", "n", "1"};

typedef struct {
    int64_t factors[VARIABLES];
} Formula;

typedef struct {
    Formula first, limit;
    Relation relation;
    int step;
} Counter;

/* t[row][column], in the innermost `depth` loops. */
typedef struct {
    int depth;
    Formula row, column;
} Element;

/* What a subscript outside its dimension does. */
typedef enum {
    STOPS_THE_PROGRAM,
    IS_SKIPPED,
    REACHES_ANOTHER_ROW
} Straying;

typedef struct {
    Straying straying;
    Counter counters[DEPTH];
    Element elements[2]; /* the first is stored, and the second loaded */
} SmallNest;

/* ---- Drawing and writing nests ---- */

static Formula any_bound(Random *random, int level, int constant)
{
    Formula bound = {.factors[ONE] = constant + random_between(random, -1, 1)};
    bound.factors[SYMBOL] = random_chance(random, 25);
    if (level > 0 && random_chance(random, 50))
        bound.factors[random_between(random, 0, level - 1)] = random_chance(random, 80) ? 1 : -1;
    return bound;
}

static Formula any_subscript(Random *random, int depth, int constant, bool wraps)
{
    static const int64_t factors[] = {0, 0, 0, 0, 1, 1, 1, -1, 2, 3};
    Formula subscript = {.factors[ONE] = constant + random_between(random, 0, 2)};
    for (int i = 0; i < depth; i++)
        subscript.factors[i] =
            wraps && random_chance(random, 15) ? INT64_C(1) << 62 : RANDOM_ITEM(random, factors);
    subscript.factors[SYMBOL] = random_chance(random, 15) ? -1 : 0;
    return subscript;
}

static SmallNest any_nest(Random *random, Straying straying)
{
    static const Relation relations[2][3] = {{REL_LT, REL_LE, REL_NE}, {REL_GT, REL_GE, REL_NE}};
    SmallNest nest = {.straying = straying};
    for (int level = 0; level < DEPTH; level++) {
        Counter *counter = &nest.counters[level];
        bool is_downward = random_chance(random, 25);
        counter->first = any_bound(random, level, is_downward ? 3 : 1);
        counter->limit = any_bound(random, level, is_downward ? 0 : 2);
        counter->relation = RANDOM_ITEM(random, relations[is_downward]);
        counter->step = (is_downward ? -1 : 1) * (random_chance(random, 85) ? 1 : 2);
    }
    for (Element *element = nest.elements; element < nest.elements + 2; element++) {
        element->depth = random_between(random, 1, DEPTH);
        element->row = any_subscript(random, element->depth, ROWS / 2, straying == IS_SKIPPED);
        element->column = any_subscript(random, element->depth, 0, straying == IS_SKIPPED);
    }
    if (nest.elements[0].depth <= nest.elements[1].depth && random_chance(random, 50)) {
        nest.elements[1].row = nest.elements[0].row;
        nest.elements[1].row.factors[ONE] += random_between(random, -2, 2);
    }
    return nest;
}

static const char *spelled(Formula formula)
{
    Text text = {0};
    text_add(&text, "0");
    for (int i = 0; i < VARIABLES; i++)
        if (formula.factors[i] != 0)
            text_printf(&text, " + (%lld) * %s", (long long)formula.factors[i], names[i]);
    return keep_text(&text);
}

static const char *source_of(const SmallNest *nest)
{
    static const char *const signs[] = {
        [REL_LT] = "<", [REL_LE] = "<=", [REL_GT] = ">", [REL_GE] = ">=", [REL_NE] = "<>"};
    Text text = {0};
    text_printf(&text,
                "program p; var t : array [%d] of array [%d] of integer;\n"
                "procedure f(n : integer); var i, j, k, r, c, s : integer; begin\n",
                ROWS, COLUMNS);
    for (int level = 0; level < DEPTH; level++) {
        const Counter *counter = &nest->counters[level];
        text_printf(&text, "%s := %s; while %s %s %s do begin\n", names[level],
                    spelled(counter->first), names[level], signs[counter->relation],
                    spelled(counter->limit));
        for (int side = 0; side < 2; side++) {
            const Element *element = &nest->elements[side];
            if (element->depth != level + 1)
                continue;
            text_printf(&text, "r := %s; c := %s; ", spelled(element->row),
                        spelled(element->column));
            if (nest->straying == IS_SKIPPED)
                text_printf(&text, "if (r >= 0) and (r < %d) and (c >= 0) and (c < %d) then ", ROWS,
                            COLUMNS);
            text_add(&text, side == 0 ? "t[r][c] := 1;\n" : "s := s + t[r][c];\n");
        }
    }
    for (int level = DEPTH - 1; level >= 0; level--)
        text_printf(&text, "%s := %s + (%d) end;\n", names[level], names[level],
                    nest->counters[level].step);
    text_add(&text, "writeInteger(s) end; begin f(readInteger()) end.\n");
    return keep_text(&text);
}

/* ---- Running them ---- */

typedef struct {
    int64_t place;
    int iterations[DEPTH];
} Touch;

typedef struct {
    const SmallNest *nest;
    int64_t values[VARIABLES];
    Touch now;
    VEC(Touch) touches[2];
} Trace;

static int64_t value_of(const Trace *trace, Formula formula)
{
    int64_t sum = 0;
    for (int i = 0; i < VARIABLES; i++)
        sum = wrapping_add(sum, wrapping_mul(formula.factors[i], trace->values[i]));
    return sum;
}

/* These two return whether the program goes on. */
static bool touch(Trace *trace, int side)
{
    const Element *element = &trace->nest->elements[side];
    uint64_t row = (uint64_t)value_of(trace, element->row);
    uint64_t column = (uint64_t)value_of(trace, element->column);
    if ((row >= ROWS || column >= COLUMNS) && trace->nest->straying != REACHES_ANOTHER_ROW)
        return trace->nest->straying == IS_SKIPPED;
    trace->now.place = (int64_t)(row * COLUMNS + column);
    if ((uint64_t)trace->now.place >= (uint64_t)ROWS * COLUMNS)
        return false;
    VEC_PUSH(test_arena(), &trace->touches[side], trace->now);
    return true;
}

static bool run_loop(Trace *trace, int level)
{
    const Counter *counter = &trace->nest->counters[level];
    int64_t *value = &trace->values[level];
    Scalar limit = {value_of(trace, counter->limit)};
    *value = value_of(trace, counter->first);
    for (int i = 0; relation_holds(counter->relation, TYPE_INTEGER, (Scalar){*value}, limit); i++) {
        trace->now.iterations[level] = i;
        for (int side = 0; side < 2; side++)
            if (trace->nest->elements[side].depth == level + 1 && !touch(trace, side))
                return false;
        if (i == MOST_ITERATIONS || (level + 1 < DEPTH && !run_loop(trace, level + 1)))
            return false;
        *value = wrapping_add(*value, counter->step);
    }
    return true;
}

/* ---- Comparing ---- */

static DirectionVector vector_numbered(int number)
{
    return (DirectionVector){{DIRECTION_LESS + number % 3, DIRECTION_LESS + number / 3 % 3,
                              DIRECTION_LESS + number / 9}};
}

/* Returns the number of the direction vector. */
static int check_meeting(const ReferencePair *pair, const Touch *first, const Touch *second,
                         const char *source)
{
    int number = 0;
    for (int level = common_depth(pair) - 1; level >= 0; level--) {
        int64_t actual = second->iterations[level] - first->iterations[level], claimed;
        number = 3 * number + (actual <= 0) + (actual < 0);
        if (dependence_distance(pair, level, &claimed) && claimed != actual)
            ck_abort_msg("a wrong distance at level %d of\n%s", level, source);
    }
    return number;
}

static void find_directions(const SmallNest *nest, const ReferencePair *pair, const char *source,
                            bool *occurs)
{
    static const int64_t symbols[] = {0, 1, 2, 3, 5, -2, INT64_MAX, INT64_MAX - 3, INT64_MIN + 1};
    for (int i = 0; i < COUNT_OF(symbols); i++) {
        Trace trace = {nest, .values = {[SYMBOL] = symbols[i], [ONE] = 1}};
        run_loop(&trace, 0);
        for (int a = 0; a < trace.touches[0].count; a++)
            for (int b = 0; b < trace.touches[1].count; b++) {
                const Touch *x = &trace.touches[0].items[a], *y = &trace.touches[1].items[b];
                if (x->place == y->place)
                    occurs[check_meeting(pair, x, y, source)] = true;
            }
    }
}

static const Quad *only_quad(const Function *function, Opcode op)
{
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            if (quad->op == op)
                return quad;
    return NULL;
}

static const ReferencePair *analysed(const char *options, const char *source, bool has_ranges)
{
    Arena *arena = test_arena();
    Program *program = test_program(options, source);
    Function *function = test_function(program, "f");
    LoopVec loops = loops_of(function);
    Inductions *inductions = NEW(arena, Inductions);
    *inductions = (Inductions){.arena = arena, .loop = VEC_LAST(&loops)};
    Dependences *nest = NEW(arena, Dependences);
    *nest = (Dependences){inductions, aliases_find(modref_compute(program, arena), function, arena),
                          .ranges = has_ranges ? ranges_find(function, arena) : NULL};
    return reference_pair(nest, only_quad(function, OP_STORE), only_quad(function, OP_LOAD));
}

TEST_ROWS(every_dependence_that_occurs_is_foreseen_and_many_others_are_ruled_out, 6)
{
    Random random = {(uint64_t)row};
    Straying straying = row % 3;
    const char *options = arena_printf(test_arena(), "%s --passes=copy-prop%s",
                                       straying == STOPS_THE_PROGRAM ? "" : "-fno-checks",
                                       row < 3 ? "" : ",invert-loops,copy-prop");
    int absent = 0, ruled_out = 0;
    for (int trial = 0; trial < NESTS_PER_ROW; trial++) {
        SmallNest nest = any_nest(&random, straying);
        const char *source = source_of(&nest);
        const ReferencePair *pair = analysed(options, source, trial % 4 > 0);
        bool occurs[VECTORS] = {0};
        find_directions(&nest, pair, source, occurs);
        for (int number = 0; number < (int[]){1, 3, 9, VECTORS}[common_depth(pair)]; number++) {
            bool is_foreseen = may_depend(pair, vector_numbered(number));
            if (occurs[number] && (!is_foreseen || independence_proof(pair)))
                ck_abort_msg("direction vector %d is missed in\n%s", number, source);
            absent += !occurs[number];
            ruled_out += !is_foreseen;
        }
    }
    ck_assert_int_gt(ruled_out, absent / 6);
}

/* ---- Each test by itself ---- */

static const struct {
    const char *body, *proof;
} proofs[] = {
    {"g[i] := h[i]", "alias analysis"},
    {"a[n] := a[n + 1]", "the ZIV test"},
    {"a[2 * i] := a[2 * j + 1]", "the GCD test"},
    {"a[i] := a[i + 10]", "the SIV test"},
    {"a[i] := a[10]", "the SIV test"},
    {"a[i] := a[19 - i]", "the SIV test"},
    {"a[i + j] := a[i + j + 19]", "Banerjee's test"},
    {"a[i - j] := a[0]", "Banerjee's test"}, /* only because j < i */
    {"a[i] := a[i + 9]", NULL},
    {"a[i] := b[i + 10]", NULL},
    {"a[i * i] := a[0]", NULL},
    /* In iteration 4, the subscript has wrapped around to 0. */
    {"if i mod 4 = 0 then a[4611686018427387904 * (i + 4)] := a[0]", NULL},
};

TEST_ROWS(independence_is_proved_by_the_simplest_test_that_can, COUNT_OF(proofs))
{
    const char *source =
        in_procedure(arena_printf(test_arena(),
                                  "i := 0; while i < 10 do begin j := 0; while j < i do begin %s; "
                                  "j := j + 1 end; i := i + 1 end",
                                  proofs[row].body));
    ck_assert_pstr_eq(independence_proof(analysed("--passes=copy-prop", source, false)),
                      proofs[row].proof);
}
