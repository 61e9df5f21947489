/* Counted loops of many shapes, jumps out of statements, and tangles of gotos. */
#include "lab/fuzz/generator/generator.h"

/* Counter $i starts at $f and is stepped by $s. $l is the last value that it may take and $e the
 * first that it may not. $c is `<` in an upward loop, and $d the opposite. $b is the body. */
static const char *const plain_shapes[] = {
    "$i := $f; while $i $c $e do begin $b; $i := $i $s end",
    "$i := $f; while $i $c= $l do begin $b; $i := $i $s end",
};
static const char *const odd_shapes[] = {
    "$i := $f; while {$e $d $i|$l $d= $i|not ($i $d $l)} do begin $b; $i := $i $s end",
    "$i := $f; while ($i $c $e) and ($bool or $bool) do begin $b; $i := $i $s end",
    "$x={$label}$i := $f; while true do begin if $i $d $l then goto $x; $b; $i := $i $s end; $x: ",
    "$x={$label}$i := $f; $x: ; if $i $c $e then begin $b; $i := $i $s; goto $x end",
    "$t={$temp.int}$t := $e; $i := $f; while $i $c $t do begin $b; $i := $i $s end",
    "$i := $f; while $i $c $e do begin $b; if $bool then $i := $i $s else $i := $i $s $s end",
};
/* These are right only if the body is to run at least once. */
static const char *const eager_shapes[] = {
    "$x={$label}$i := $f; $x: ; $b; $i := $i $s; if {$i $c $e|$i $c= $l} then goto $x",
    "$x={$label}$i := $f; if $bool then goto $x; while $i $c $e do begin $stmt; $x: ; $b; "
    "$i := $i $s end",
};
/* And this only if the counter also meets $e exactly. It may wrap around on its way. */
static const char exact_shape[] = "$i := $f; while $i <> $e do begin $b; $i := $i $s end";

typedef struct {
    Term first, end;  /* the counter takes values from `first` up to, but without, `end` */
    int step;         /* negative if it starts from the top */
    const char *bias; /* added to all its values, or NULL */
    const char *shape;
} Loop;

static const char *take_counter(Generator *g)
{
    if (g->scope->spare.count > 0 && chance(g, 70))
        return VEC_POP(&g->scope->spare);
    const char *name = declare_private(g, "i", KIND_INTEGER);
    add_variable(g, (Variable){.name = name, .place = name, .role = ROLE_COUNTER});
    return name;
}

/* The values that the counter has in the body, without the bias. */
static Term range_of(Loop loop)
{
    Term range = {.low = loop.first.low, .high = MAX(loop.first.low, loop.end.high - 1)};
    int unreached = (range.high - range.low) % loop.step;
    bool steps_evenly = !strstr(loop.shape, "$s $s");
    if (steps_evenly && loop.step > 0 && loop.first.low == loop.first.high)
        range.high -= unreached;
    if (steps_evenly && loop.step < 0 && loop.end.low == loop.end.high)
        range.low += unreached;
    return range;
}

static const char *repeated(Generator *g, Hole hole, const char *text, int trips)
{
    int repeats = g->scope->repeats;
    g->scope->repeats *= trips;
    g->scope->cost += g->scope->repeats;
    const char *body = expand_in(g, hole, text);
    g->scope->repeats = repeats;
    return body;
}

static const char *biased(Generator *g, Loop loop, Term term, int offset)
{
    const char *text = shifted_term(g, term, offset).text;
    return loop.bias ? arena_printf(g->arena, "(%s + %s)", text, loop.bias) : text;
}

static const char *write_loop(Generator *g, Hole hole, Loop loop)
{
    const char *counter = take_counter(g);
    Term range = range_of(loop);
    range.text = loop.bias ? arena_printf(g->arena, "(%s - %s)", counter, loop.bias) : counter;
    VEC_PUSH(g->arena, &g->scope->counters, range);
    int trips = range.high - range.low + 1;
    Letters letters = {0};
    bind(&letters, 'b', repeated(g, hole, hole.argument, trips));
    g->scope->counters.count--;

    bool is_upward = loop.step > 0;
    bind(&letters, 'i', counter);
    bind(&letters, 'f', is_upward ? biased(g, loop, loop.first, 0) : biased(g, loop, loop.end, -1));
    bind(&letters, 'l', is_upward ? biased(g, loop, loop.end, -1) : biased(g, loop, loop.first, 0));
    bind(&letters, 'e', is_upward ? biased(g, loop, loop.end, 0) : biased(g, loop, loop.first, -1));
    bind(&letters, 'c', is_upward ? "<" : ">");
    bind(&letters, 'd', is_upward ? ">" : "<");
    bind(
        &letters, 's',
        arena_printf(g->arena, "%c %d", is_upward ? '+' : '-', is_upward ? loop.step : -loop.step));
    const char *text = repeated(g, (Hole){.letters = &letters}, loop.shape, trips);
    VEC_PUSH(g->arena, &g->scope->spare, counter);
    return text;
}

/* Nests are triangular where a bound is an outer counter. */
static Loop choose_bounds(Generator *g, int percent_triangular)
{
    static const int firsts[] = {0, 0, 0, 0, 0, 0, 1, 1, 2, -1, -3};
    static const int margins[] = {0, 0, 0, 0, 1, 1, 2};
    int trips = affordable_trips(g);
    int end = choose_length(g, 1);
    for (int attempt = 0; attempt < 3 && end > trips; attempt++)
        end = choose_length(g, 1);
    end = end > trips ? g->lengths.items[SHORT_LENGTH] : end - RANDOM_ITEM(&g->random, margins);
    end = MIN(end, trips + 1);

    Loop loop = {.step = chance(g, 75) ? 1 : -1};
    loop.first = exact_term(g, RANDOM_ITEM(&g->random, firsts));
    loop.end = exact_term(g, end);
    loop.shape = RANDOM_ITEM(&g->random, plain_shapes);
    Term outer = simple_term(g);
    if (chance(g, percent_triangular) && outer.low >= -3 && outer.high <= trips) {
        Term *bound = chance(g, 50) && outer.low < outer.high ? &loop.first : &loop.end;
        *bound = shifted_term(g, outer, between(g, 0, 1));
    }
    return loop;
}

/* A bias that takes the counter as near to a limit of the integers as it can safely go. */
static const char *bias_to_limit(Generator *g, Loop loop)
{
    int reach = strstr(loop.shape, "$s $s") ? 2 * loop.step : loop.step;
    int slack = between(g, 0, 1) - (loop.shape == exact_shape ? between(g, 0, 5) : 0);
    int64_t top = MAX(MAX(loop.first.high, loop.end.high - 1 + MAX(reach, 1)), 0) + slack;
    int64_t bottom = MIN(MIN(loop.end.low - 1, loop.first.low + MIN(reach, -1)), 0) - slack;
    if (chance(g, 20))
        return chance(g, 50) ? "2147483645" : "4294967293";
    if (loop.step > 0)
        return arena_printf(g->arena, "(9223372036854775807 - %lld)", (long long)top);
    return arena_printf(g->arena, "(-9223372036854775807 - 1 - %lld)", (long long)bottom);
}

static const char *allowed_shape(const Generator *g, const char *shape)
{
    return allows_template(g, shape) ? shape : plain_shapes[0];
}

const char *fill_for(Generator *g, Hole hole)
{
    Loop loop = choose_bounds(g, 35);
    if (chance(g, 25))
        loop.step *= between(g, 2, 5);
    bool runs_once = loop.first.high < loop.end.low;
    if (chance(g, 25))
        loop.shape = allowed_shape(g, RANDOM_ITEM(&g->random, odd_shapes));
    else if (runs_once && chance(g, 15))
        loop.shape = allowed_shape(g, RANDOM_ITEM(&g->random, eager_shapes));
    else if (runs_once && loop.step * loop.step == 1 && chance(g, 12))
        loop.shape = exact_shape;
    if (!g->is_portable && chance(g, 10))
        loop.bias = bias_to_limit(g, loop);
    return write_loop(g, hole, loop);
}

const char *fill_sweep(Generator *g, Hole hole)
{
    return write_loop(g, hole, choose_bounds(g, 15));
}

const char *fill_few(Generator *g, Hole hole)
{
    int count = between(g, 1, MIN(affordable_trips(g), 8));
    Loop loop = {.first = {"0", 0, 0}, .end = {arena_printf(g->arena, "%d", count), count, count}};
    loop.step = chance(g, 75) ? 1 : -1;
    loop.shape = plain_shapes[loop.step < 0];
    return write_loop(g, hole, loop);
}

const char *fill_repeated(Generator *g, Hole hole)
{
    return repeated(g, hole, hole.argument, 8);
}

/* Around a loop this gives `break`, and inside one `continue`. */
const char *fill_escapable(Generator *g, Hole hole)
{
    const char *label = fill_label(g, hole);
    VEC_PUSH(g->arena, &g->scope->exits, label);
    const char *body = expand_in(g, hole, hole.argument);
    g->scope->exits.count--;
    return arena_printf(g->arena, "%s; %s: ", body, label);
}

const char *fill_leave(Generator *g, Hole hole)
{
    const StringVec *exits = &g->scope->exits;
    if (exits->count > 0 && (g->scope == g->main || chance(g, 85)))
        return arena_printf(g->arena, "goto %s", exits->items[between(g, 0, exits->count - 1)]);
    return g->scope == g->main ? expand(g, hole.kind, "$var := $leaf") : "return";
}

/* Jumps among a few labels at random, mostly an irreducible graph. Each jump back uses up some of
 * a small allowance. */
const char *fill_tangle(Generator *g, Hole hole)
{
    const char *labels[5];
    int count = between(g, 2, COUNT_OF(labels));
    for (int i = 0; i < count; i++)
        labels[i] = fill_label(g, hole);
    const char *jumps = declare_private(g, "t", KIND_INTEGER);
    const char *text = expand(g, hole.kind, "%s := 0; if $bool then goto %s", jumps,
                              labels[between(g, 1, count - 1)]);
    for (int i = 0; i < count; i++) {
        int target = between(g, 0, count - 1);
        const char *body = repeated(g, hole, "$stmt", 8);
        const char *jump =
            target > i ? "if $bool then" : "$t := $t + 1; if ($t < $small){| and $bool} then";
        text = expand(g, hole.kind, "$t={%s}%s; %s: ; %s; %s goto %s", jumps, text, labels[i], body,
                      jump, labels[target]);
    }
    return text;
}

/* More live values than there are registers, which a loop mixes and passes round. */
const char *fill_crowd(Generator *g, Hole hole)
{
    const char *names[22];
    int count = between(g, 5, COUNT_OF(names));
    const char *before = "", *body = "", *after = "1";
    for (int i = 0; i < count; i++) {
        names[i] = declare_private(g, "t", hole.kind);
        before = expand(g, hole.kind, "%s%s := $operand {+|-|*} $small; ", before, names[i]);
        after = arena_printf(g->arena, "(%s * 3 + %s)", after, names[i]);
    }
    for (int i = 0; i < count; i++) {
        const char *other = names[between(g, 0, count - 1)];
        body = expand(g, hole.kind, "%s%s := %s{|| {+|-} %s| {+|-|*} %s}; ", body, names[i],
                      names[(i + 1) % count], other, other);
        if (chance(g, 12))
            body = expand(g, hole.kind, "%s$repeated{$stmt}; ", body);
    }
    const char *loop = "$i={$temp.int}$i := 0; while $i < abs($input.int mod 8) + 1 do begin";
    return expand(g, hole.kind, "%s%s %s$i := $i + 1 end; $print{%s}", before, loop, body, after);
}
