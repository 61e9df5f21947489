/* The character of a kernel, and the driver that runs it. kernel.h has the outline. */
#include "lab/fuzz/generator/kernel.h"

enum {
    WORD_LANES = 8, /* of the longest vector */
    BYTE_LANES = 64,
    ITERATIONS = 16000, /* that all rounds together should take, roughly */
};

/* The rounds go through the trip counts, or keep the longest and move the edge value along. */
typedef struct {
    bool moves_edge;
    int longest;
    int dense, stride; /* every trip count up to `dense` is tried, and then every stride-th */
    int rounds;
} Schedule;

Kind choose_array_kind(Generator *g)
{
    Kind kind;
    do
        kind = (Kind)between(g, 0, KIND_COUNT - 1);
    while (!(g->kernel->palette & 1U << kind));
    return kind;
}

/* Integers and booleans serve as counts and flags beside arrays of any kind. */
Kind choose_kernel_kind(Generator *g)
{
    return chance(g, 70) ? choose_array_kind(g) : chance(g, 85) ? KIND_INTEGER : KIND_BOOLEAN;
}

static void choose_character(Generator *g, Kernel *kernel)
{
    static const unsigned palettes[] = {INT,         INT,        INT,        INT,    INT,  REAL,
                                        REAL,        CHAR,       CHAR,       CHAR,   CHAR, BOOL,
                                        CHAR | BOOL, INT | CHAR, INT | BOOL, NUMBER, ANY};
    static const int oddities[] = {0, 0, 0, 0, 0, 5, 10, 25};
    static const Nest nests[] = {NEST_LONG_INSIDE, NEST_LONG_OUTSIDE, NEST_SQUARE};
    kernel->palette = RANDOM_ITEM(&g->random, palettes);
    if (kernel->palette & REAL && !allows(g, FEATURE_REALS))
        kernel->palette = (kernel->palette & ~(unsigned)REAL) | INT;
    kernel->oddity = RANDOM_ITEM(&g->random, oddities);
    kernel->is_lean = kernel->oddity == 0 && chance(g, 80);
    kernel->carrying = chance(g, kernel->palette & NUMBER ? 45 : 15) ? 70 : 5;
    kernel->nest =
        chance(g, kernel->is_lean ? 90 : 40) ? NEST_NONE : RANDOM_ITEM(&g->random, nests);
    kernel->depth = kernel->nest == NEST_NONE ? 1 : chance(g, 80) ? 2 : 3;
    kernel->death = chance(g, 55)   ? DEATH_BEFORE_CALL
                    : chance(g, 40) ? DEATH_ON_ENTRY
                                    : DEATH_IN_LOOP;
    if (kernel->nest != NEST_NONE && chance(g, 70))
        kernel->palette = allows(g, FEATURE_REALS) && chance(g, 60) ? REAL : INT;
}

/* A vector loop starts only in a run of some length, which is greatest where it must take turns
 * with the scalar loop. So the longest run goes well beyond three vectors. */
static Schedule choose_schedule(Generator *g, const Kernel *kernel)
{
    bool has_words = kernel->palette & NUMBER;
    Schedule schedule = {.moves_edge = chance(g, 45), .dense = 3 * WORD_LANES, .stride = 1};
    int cost = 1; /* of an iteration of the long loop */
    if (kernel->nest == NEST_NONE) {
        schedule.longest = has_words && chance(g, 60) ? between(g, 90, 140) : between(g, 200, 290);
        if (!has_words)
            schedule.dense = 3 * BYTE_LANES;
    } else if (kernel->nest == NEST_SQUARE) {
        schedule.longest = kernel->depth == 2 ? between(g, 17, 36) : between(g, 9, 13);
        cost = kernel->depth == 2 ? schedule.longest : schedule.longest * schedule.longest;
    } else {
        schedule.longest = kernel->depth == 2 ? between(g, 30, 100) : between(g, 17, 36);
        cost = kernel->short_range.extent * (kernel->depth == 2 ? 1 : kernel->short_range.extent);
    }
    int affordable = MAX(ITERATIONS / (cost * schedule.longest), 5);
    if (schedule.moves_edge) {
        schedule.rounds = MIN(affordable, schedule.longest);
        return schedule;
    }
    if (kernel->nest != NEST_NONE)
        schedule.dense = MIN(affordable, schedule.longest / 2);
    int rest = schedule.longest - schedule.dense;
    schedule.stride = rest / MAX(affordable / 2, 4) | 1;
    schedule.rounds = schedule.dense + rest / schedule.stride + 1;
    schedule.longest -= rest % schedule.stride;
    return schedule;
}

/* The run touches one end of the arrays in every round, and both in the longest. In risky code the
 * last round may go too far. Returns the driver's expression for where the run starts. */
static const char *set_long_range(Generator *g, Schedule schedule, const char *trips)
{
    Kernel *kernel = g->kernel;
    Counter *range = &kernel->long_range;
    int top = range->reach + schedule.longest;
    range->extent = top + range->reach;
    range->end = range->stride = arena_printf(g->arena, "%d", top);
    if (schedule.moves_edge)
        text_printf(&kernel->before_call, "%s := %s; ", trips, unknown_text(g, schedule.longest));
    else
        text_add(&kernel->before_call,
                 in_driver(g, KIND_INTEGER,
                           "$t={%s}$d={%d}$t := $r; if $r > $d then $t := $d + ($r - $d) * %d; ",
                           trips, schedule.dense, schedule.stride));
    text_add(&kernel->before_call,
             in_driver(g, KIND_INTEGER, "$t={%s}$risk{if $r = %d then $t := $t + {1|$small}; }",
                       trips, schedule.rounds - 1));
    if (schedule.moves_edge && chance(g, 60))
        return range->first;
    if (chance(g, 75)) {
        const char *end = arena_printf(g->arena, "%s + %d", trips, range->reach);
        range->end = range->stride = add_parameter(g, "n", KIND_INTEGER, end);
        return range->first;
    }
    const char *first = arena_printf(g->arena, "%d - %s", top, trips);
    range->first = add_parameter(g, "from", KIND_INTEGER, first);
    if (chance(g, 70))
        range->end = add_parameter(g, "n", KIND_INTEGER, unknown_text(g, top));
    return first;
}

/* The ranges start as far inside the arrays as an index may be moved. */
static void set_reach(Generator *g, Kernel *kernel)
{
    static const int reaches[] = {0, 0, 1, 1, 2, 4, 9};
    int reach = kernel->nest == NEST_NONE && !kernel->is_lean ? RANDOM_ITEM(&g->random, reaches)
                                                              : chance(g, 30);
    kernel->long_range = (Counter){.first = arena_printf(g->arena, "%d", reach), .reach = reach};
    kernel->short_range = kernel->long_range;
    kernel->short_range.extent = between(g, 3, kernel->depth == 2 ? 9 : 5) + 2 * reach;
}

/* ---- The arrays in each round ---- */

/* Often a value that the kernel compares with. */
static const char *special_value(Generator *g, Kind kind)
{
    const StringVec *marks = &g->kernel->marks[kind];
    if (marks->count > 0 && chance(g, 75))
        return marks->items[between(g, 0, marks->count - 1)];
    return expand(g, kind, "$edge_value");
}

/* Most arrays also get a special value, at uneven distances. It is sparse in some rounds and dense
 * in others, so that a test for it is seldom true, or often, or many times running. */
static const char *kernel_filling_of(Generator *g, const Variable *array)
{
    const char *filling = filling_of(g, array, "$dice");
    if (array->shape.rows > 0 || chance(g, 30))
        return filling;
    const char *value = special_value(g, array->shape.kind);
    return in_driver(
        g, KIND_INTEGER,
        "%s; $i={$temp}$d={($dice mod 4)}$i := $dice mod 3; while $i < %d do begin %s[$i] := %s; "
        "$i := $i + 1 + ($i + $r) * ($i + 40503) div 8 mod ($d * $d * $d * $d + 2) end",
        filling, array->shape.length, array->place, value);
}

/* The value is taken out again afterwards, so that it stays as rare as it was. */
static void plant_edge(Generator *g, const Variable *array, const char *position, Text *restore)
{
    Kernel *kernel = g->kernel;
    Shape shape = array->shape;
    const char *values[2];
    for (int i = 0; i < COUNT_OF(values); i++)
        values[i] = special_value(g, shape.kind);
    const char *row = shape.rows ? in_driver(g, shape.kind, "$dice mod %d", shape.rows) : NULL;
    const char *element =
        arena_printf(g->arena, "%s[%s mod %d]", row ? row_text(g, array, row) : array->place,
                     position, shape.length);
    const char *saved = in_driver(g, shape.kind, "$temp");
    text_add(&kernel->before_call,
             in_driver(g, shape.kind,
                       "$x={%s}%s := $x; if $dice mod 3 = 0 then $x := %s else $x := %s; ", element,
                       saved, values[0], values[1]));
    text_printf(restore, "%s := %s; ", element, saved);
}

/* An array is filled anew only every few rounds. That costs less, and lets its values settle, as
 * those of a table of minima do. */
static void tend_arrays(Generator *g, const char *position)
{
    Kernel *kernel = g->kernel;
    const char *fillings = "";
    for (int i = 0; i < kernel->arrays.count; i++)
        fillings = arena_printf(g->arena, "%s%s; ", fillings,
                                kernel_filling_of(g, &kernel->arrays.items[i]->home));
    text_add(&kernel->before_call,
             in_driver(g, KIND_INTEGER, "if $r mod {2|3|4|7} = 0 then begin %s end; ", fillings));
    Text restore = {0};
    for (int i = 0; i < kernel->arrays.count; i++) {
        const KernelArray *array = kernel->arrays.items[i];
        if (array->is_written)
            text_printf(&kernel->after_call, "%s; ", showing_of(g, &array->home));
        if (chance(g, 65))
            plant_edge(g, &array->home, position, &restore);
    }
    text_add(&kernel->after_call, text_string(&restore));
    text_free(&restore);
}

/* ---- Putting it together ---- */

static const char *take_text(Generator *g, Text *text)
{
    const char *string = arena_string(g->arena, text_string(text), text->length);
    text_free(text);
    return string;
}

static Scope *open_scope(Generator *g)
{
    Scope *scope = NEW(g->arena, Scope);
    *scope = (Scope){.outer = g->scope, .depth = g->scope->depth + 1, .repeats = 1, .limit = 1};
    return g->scope = scope;
}

/* Makes a procedure of the current scope, and returns its call. */
static const char *close_scope(Generator *g, const char *stem, const char *statements,
                               const char *formals, const char *arguments)
{
    const char *name = fresh_name(g, stem), *block = finish_scope(g, statements);
    g->scope = g->scope->outer;
    text_printf(&g->scope->nested, "procedure %s(%s); %s; ", name, formals, block);
    return arena_printf(g->arena, "%s(%s)", name, arguments);
}

/* The loops, or a call of them. */
static const char *write_body(Generator *g, Kernel *kernel)
{
    const char *loops = expand(g, choose_array_kind(g), "$inner{$body}");
    if (chance(g, 10))
        loops = arena_printf(g->arena, "%s; %s", loops,
                             expand(g, choose_array_kind(g), "$inner{$body}"));
    const char *text = arena_printf(g->arena, "%s%s; %s", take_text(g, &kernel->entry), loops,
                                    take_text(g, &kernel->exit));
    if (kernel->body == kernel->driver)
        return text;
    return close_scope(g, "kernel", text, take_text(g, &kernel->formals),
                       take_text(g, &kernel->arguments));
}

static const char *write_driver(Generator *g, Kernel *kernel)
{
    kernel->round = declare_private(g, "round", KIND_INTEGER);
    kernel->dice = declare_private(g, "dice", KIND_INTEGER);
    text_add(&kernel->before_call,
             in_driver(g, KIND_INTEGER, "$d={%s}$d := ($d + $r + $small) * 48271 mod 2147483647; ",
                       kernel->dice));
    const char *trips = declare_private(g, "trips", KIND_INTEGER);
    const char *position = declare_private(g, "at", KIND_INTEGER);
    kernel->body = can_declare_subprogram(g) && chance(g, 85) ? open_scope(g) : g->scope;
    set_reach(g, kernel);
    Schedule schedule = choose_schedule(g, kernel);
    const char *first = set_long_range(g, schedule, trips);
    int start = between(g, 0, MAX(schedule.longest - schedule.rounds, 0));
    text_add(&kernel->before_call,
             schedule.moves_edge
                 ? in_driver(g, KIND_INTEGER, "%s := $r + %d; ", position, start)
                 : in_driver(g, KIND_INTEGER, "%s := abs(%s + $dice mod (%s + 1)); ", position,
                             first, trips));
    const char *call = write_body(g, kernel);
    tend_arrays(g, position);
    const char *round = kernel->round;
    return arena_printf(g->arena, "%s%s := 0; while %s < %s do begin %s%s; %s%s := %s + 1 end",
                        take_text(g, &kernel->setup), round, round,
                        unknown_text(g, schedule.rounds), take_text(g, &kernel->before_call), call,
                        take_text(g, &kernel->after_call), round, round);
}

/* Its variables are the program's own, or those of a procedure around it all. */
const char *write_kernel(Generator *g)
{
    Kernel kernel = {0};
    g->kernel = &kernel;
    uint64_t taste = g->taste;
    g->taste = random_next(&g->random);
    choose_character(g, &kernel);
    bool is_wrapped = can_declare_subprogram(g) && chance(g, 60);
    kernel.driver = is_wrapped ? open_scope(g) : g->scope;
    const char *text = write_driver(g, &kernel);
    text_free(&kernel.disposals);
    g->kernel = NULL;
    g->taste = taste;
    return is_wrapped ? close_scope(g, "drive", text, "", "") : text;
}
