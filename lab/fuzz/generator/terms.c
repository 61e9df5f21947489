/* Integers of known range, and the indexes made of them.
 *
 * An index is chosen first and an array to hold it second. The index is then shifted, often until
 * it touches an end of the array; in risky code, until it passes the end by one. Those are the
 * cases that tell a right range analysis from a nearly right one. */
#include "lab/fuzz/generator/generator.h"

#include <stdlib.h>

int choose_length(Generator *g, int least)
{
    int best = least, count = 0;
    for (int i = 0; i < g->lengths.count; i++)
        if (g->lengths.items[i] >= least && between(g, 0, count++) == 0)
            best = g->lengths.items[i];
    return least > 8 && chance(g, 40) ? least : best;
}

static const char *plus(Generator *g, const char *text, int offset)
{
    if (offset == 0)
        return text;
    return arena_printf(g->arena, "(%s %c %d)", text, offset < 0 ? '-' : '+', abs(offset));
}

/* Spells the value by a size that is near it, as people write `n - 1`, or as a literal. */
Term exact_term(Generator *g, int value)
{
    bool is_symbolic = chance(g, value > 2 ? 85 : 8);
    for (const Scope *scope = g->scope; scope && is_symbolic; scope = scope->outer) {
        for (int i = 0; i < scope->sizes.count; i++) {
            Term size = scope->sizes.items[i];
            if (size.low == size.high && abs(value - size.low) <= 2)
                return (Term){plus(g, size.text, value - size.low), value, value};
        }
    }
    return (Term){arena_printf(g->arena, value < 0 ? "(%d)" : "%d", value), value, value};
}

const char *unknown_text(Generator *g, int value)
{
    Term size = g->main->sizes.items[SHORT_LENGTH];
    return chance(g, 75) ? plus(g, size.text, value - size.low)
                         : arena_printf(g->arena, "%d", value);
}

Term shifted_term(Generator *g, Term term, int offset)
{
    if (term.low == term.high && offset != 0)
        return exact_term(g, term.low + offset);
    const char *text = plus(g, term.text, offset);
    if (abs(offset) > 2)
        text = arena_printf(g->arena, "(%s %c %s)", term.text, offset < 0 ? '-' : '+',
                            exact_term(g, abs(offset)).text);
    return (Term){text, term.low + offset, term.high + offset};
}

static int width(Term term)
{
    return term.high - term.low + 1;
}

/* The counter of the loop that lies `level` loops outside the innermost. */
static Term counter_at(Generator *g, int level)
{
    const TermVec *counters = &g->scope->counters;
    if (level < counters->count)
        return counters->items[counters->count - 1 - level];
    return exact_term(g, between(g, 0, 3));
}

Term simple_term(Generator *g)
{
    const Scope *scope = g->scope;
    if (scope->counters.count > 0 && chance(g, 85))
        return counter_at(g, chance(g, 50) ? 0 : between(g, 0, scope->counters.count - 1));
    if (scope->sizes.count > 0 && chance(g, 40))
        return scope->sizes.items[between(g, 0, scope->sizes.count - 1)];
    return exact_term(g, between(g, 0, 5));
}

/* ---- Arithmetic on terms ---- */

static Term combined(Generator *g, Term left, const char *operator, Term right, int low, int high)
{
    return (Term){arena_printf(g->arena, "(%s %s %s)", left.text, operator, right.text), low, high};
}

static Term sum(Generator *g, Term left, Term right)
{
    return combined(g, left, "+", right, left.low + right.low, left.high + right.high);
}

static Term difference(Generator *g, Term left, Term right)
{
    return combined(g, left, "-", right, left.low - right.high, left.high - right.low);
}

static Term scaled(Generator *g, Term term, int factor)
{
    int a = term.low * factor, b = term.high * factor;
    return combined(g, term, "*", exact_term(g, factor), MIN(a, b), MAX(a, b));
}

static Term reversed(Generator *g, Term term)
{
    return difference(g, exact_term(g, term.high), term);
}

static Term flattened(Generator *g, Term row, Term column)
{
    return sum(g, scaled(g, row, MAX(1, column.high + 1)), column);
}

/* The course leaves open how a negative number is divided. */
static Term dividend(Generator *g, Term term)
{
    if (!g->is_portable)
        return term;
    return (Term){arena_printf(g->arena, "abs(%s)", term.text), 0, MAX(-term.low, term.high)};
}

static Term quotient(Generator *g, Term term, int divisor)
{
    term = dividend(g, term);
    return combined(g, term, "div", exact_term(g, divisor), term.low / divisor,
                    term.high / divisor);
}

static Term remainder_of(Generator *g, Term term, int divisor)
{
    term = dividend(g, term);
    return combined(g, term, "mod", exact_term(g, divisor), MAX(MIN(term.low, 0), 1 - divisor),
                    MIN(MAX(term.high, 0), divisor - 1));
}

/* Any integer at all, brought below `count`. */
static Term tamed(Generator *g, int count)
{
    const char *form =
        g->is_portable ? "(abs($leaf) mod $n)" : "{abs($leaf mod $n)|(($leaf mod $n + $n) mod $n)}";
    const char *modulus = exact_term(g, count).text;
    return (Term){expand(g, KIND_INTEGER, "$n={%s}%s", modulus, form), 0, count - 1};
}

static Term any_term(Generator *g)
{
    Term term = simple_term(g);
    switch (between(g, 0, 19)) {
    case 0:
        return sum(g, term, simple_term(g));
    case 1:
        return difference(g, term, simple_term(g));
    case 2:
        return scaled(g, term, chance(g, 80) ? between(g, 2, 4) : -between(g, 1, 3));
    case 3:
        return reversed(g, term);
    case 4:
        return flattened(g, simple_term(g), term);
    case 5:
        term = shifted_term(g, term, between(g, -3, 1));
        return quotient(g, term, between(g, 2, 4));
    case 6:
        term = shifted_term(g, term, between(g, -3, 1));
        return remainder_of(g, term, between(g, 2, 8));
    case 7:
        return tamed(g, choose_length(g, 1));
    case 8:
        term = (Term){expand(g, KIND_INTEGER, "$operand"), -PORTABLE_LIMIT, PORTABLE_LIMIT};
        return remainder_of(g, term, between(g, 2, 8));
    case 9:
        return chance(g, 30) ? (Term){expand(g, KIND_CHAR, "ord($operand)"), 0, 255} : term;
    default:
        return term;
    }
}

static Term narrow_term(Generator *g, int count)
{
    for (int attempt = 0; attempt < 4; attempt++) {
        Term term = any_term(g);
        if (width(term) <= count && MAX(-term.low, term.high) <= 2 * MAX_LENGTH)
            return term;
    }
    return exact_term(g, 0);
}

/* ---- Fitting a term between two bounds ---- */

static const char *fitted(Generator *g, Term term, int low, int high)
{
    int least = low - term.low, most = high - term.high;
    int wanted = chance(g, 60) ? 0 : between(g, -2, 2);
    int offset = MAX(least, MIN(most, wanted));
    if (chance(g, 15))
        offset = chance(g, 50) ? least : most;
    return shifted_term(g, term, offset).text;
}

static const char *fitted_index(Generator *g, Term term, int length)
{
    if (!g->is_risky || chance(g, 80))
        return fitted(g, term, 0, length - 1);
    return shifted_term(g, term, chance(g, 30) ? -1 - term.low : length - term.high).text;
}

const char *text_between(Generator *g, int low, int high)
{
    if (low == high || chance(g, 40))
        return exact_term(g, between(g, low, high)).text;
    return fitted(g, narrow_term(g, high - low + 1), low, high);
}

const char *steady_index(Generator *g, int length)
{
    Term outer = counter_at(g, 1);
    return fitted(g, width(outer) <= length ? outer : exact_term(g, 0), 0, length - 1);
}

static const char *element_at(Generator *g, Kind kind, Term index)
{
    if (!allows(g, FEATURE_ARRAYS))
        return expand(g, kind, "$var");
    if (width(index) > MAX_LENGTH)
        index = tamed(g, choose_length(g, 1));
    /* Most often the array has room for the index as it stands. */
    bool is_natural = index.low >= 0 && index.high < MAX_LENGTH && chance(g, 80);
    Shape shape = {kind, .length = is_natural ? index.high + 1 : width(index)};
    const char *array = choose_array(g, (Wish){shape, .is_written = true});
    return arena_printf(g->arena, "%s[%s]", array, fitted_index(g, index, g->latest.length));
}

/* ---- Holes ---- */

const char *fill_term(Generator *g, Hole hole)
{
    (void)hole;
    return narrow_term(g, MAX_LENGTH).text;
}

const char *fill_counter(Generator *g, Hole hole)
{
    (void)hole;
    return counter_at(g, 0).text;
}

const char *fill_edge(Generator *g, Hole hole)
{
    Term term = narrow_term(g, MAX_LENGTH);
    int edge = chance(g, 50) ? term.low : term.high;
    const char *bound = exact_term(g, edge + between(g, -1, 1)).text;
    return expand(g, hole.kind, "$t={%s}$b={%s}({$t $relation.int $b|$b $relation.int $t})",
                  term.text, bound);
}

const char *fill_never(Generator *g, Hole hole)
{
    Term term = chance(g, 50) ? simple_term(g) : g->main->sizes.items[between(g, 0, 2)];
    return expand(g, hole.kind, "$t={%s}({$t > %d|$t < %d|$t = %d})", term.text, term.high,
                  term.low, term.high + 1);
}

const char *fill_element(Generator *g, Hole hole)
{
    return element_at(g, hole.kind, narrow_term(g, MAX_LENGTH));
}

const char *fill_index(Generator *g, Hole hole)
{
    (void)hole;
    Shape array = g->latest;
    const char *index =
        chance(g, 50) ? tamed(g, array.length).text : text_between(g, 0, array.length - 1);
    g->latest = array; /* the index may have used another */
    return index;
}

const char *fill_lane(Generator *g, Hole hole)
{
    Term counter = counter_at(g, 0);
    if (chance(g, 4))
        counter = reversed(g, counter);
    else if (chance(g, 12))
        counter = shifted_term(g, counter, between(g, -9, 9));
    return element_at(g, hole.kind, counter);
}

static Term counter_named(Generator *g, char digit)
{
    return counter_at(g, digit - '0');
}

const char *fill_flat_cell(Generator *g, Hole hole)
{
    Term index = counter_named(g, hole.argument[1]);
    if (hole.argument[2] != '}')
        index = flattened(g, index, counter_named(g, hole.argument[2]));
    return element_at(g, hole.kind, index);
}

const char *fill_cell(Generator *g, Hole hole)
{
    Term row = counter_named(g, hole.argument[1]);
    Term column = counter_named(g, hole.argument[2]);
    Shape shape = {hole.kind, MAX(width(row), row.high + 1), MAX(width(column), column.high + 1)};
    if (shape.rows * shape.length > 2 * MAX_LENGTH || !allows(g, FEATURE_ARRAYS))
        return element_at(g, hole.kind, column);
    shape.rows += chance(g, 20);
    shape.length += chance(g, 20);
    const Variable *matrix = choose_variable(g, (Wish){shape, .is_written = true});
    const char *first = fitted_index(g, row, matrix->shape.rows);
    return arena_printf(g->arena, "%s[%s][%s]", matrix->place, first,
                        fitted_index(g, column, matrix->shape.length));
}

/* The value often lies just inside or just outside the range that the test admits. */
const char *fill_guarded(Generator *g, Hole hole)
{
    int length = choose_length(g, 1);
    const char *name = declare_private(g, "t", KIND_INTEGER);
    const char *test = expand(g, KIND_INTEGER,
                              "$t={%s}$n={%s}$t := {$expr|$term|$n + $z={(abs($input) mod 3)}$z - "
                              "2|abs($input) mod 3 - 1}; "
                              "if {($t >= 0)|($t > -1)|(0 <= $t)|not ($t < 0)} and "
                              "{($t < $n)|($t <= $n - 1)|($n > $t)|not ($t >= $n)}",
                              name, exact_term(g, length).text);
    VEC_PUSH(g->arena, &g->scope->counters, ((Term){name, 0, length - 1}));
    const char *body = expand_in(g, hole, hole.argument);
    g->scope->counters.count--;
    return arena_printf(g->arena, "%s then begin %s end", test, body);
}
