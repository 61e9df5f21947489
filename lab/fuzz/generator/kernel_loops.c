/* The text of a kernel: its loops, the elements that their counters pick, and the holes that steer
 * how its statements are drawn. */
#include "lab/fuzz/generator/kernel.h"

#include "support/map.h"

enum {
    MAX_VALUE_DEPTH = 3,
    MAX_WORK_DEPTH = 3,
    SPARE_ROWS = 3, /* of a matrix whose row no counter picks */
};

/* ---- Indexes ---- */

/* The counter of the loop that lies `level` loops outside the innermost. Beyond the outermost, a
 * parameter stands in. */
static Counter counter_at(Generator *g, int level)
{
    Kernel *kernel = g->kernel;
    if (level < kernel->counters.count)
        return kernel->counters.items[kernel->counters.count - 1 - level];
    if (!kernel->row)
        kernel->row = add_parameter(g, "row", KIND_INTEGER,
                                    in_driver(g, KIND_INTEGER, "$dice mod %d", SPARE_ROWS));
    return (Counter){kernel->row, "0", "3", "3", .extent = SPARE_ROWS};
}

/* A parameter that takes any value within the reach. */
static const char *shift(Generator *g)
{
    Kernel *kernel = g->kernel;
    int reach = kernel->long_range.reach;
    if (!kernel->shift)
        kernel->shift =
            add_parameter(g, "d", KIND_INTEGER,
                          in_driver(g, KIND_INTEGER, "$dice mod %d - %d", 2 * reach + 1, reach));
    return kernel->shift;
}

static const char *near(Generator *g, Counter counter)
{
    if (counter.reach == 0 || chance(g, 60))
        return counter.name;
    if (chance(g, 25))
        return expand(g, KIND_INTEGER, "%s {+|-} %s", counter.name, shift(g));
    int distance = chance(g, 50) ? counter.reach : between(g, 1, counter.reach);
    return expand(g, KIND_INTEGER, "%s {+|-} %d", counter.name, distance);
}

static const char *index_by(Generator *g, Counter counter)
{
    if (!is_odd(g))
        return near(g, counter);
    Letters letters = {0};
    bind(&letters, 'i', counter.name);
    bind(&letters, 'f', counter.first);
    bind(&letters, 'e', counter.end);
    bind(&letters, 'n', arena_printf(g->arena, "%d", counter.extent));
    return expand_in(g, (Hole){.letters = &letters}, choose_rule(g, odd_index_rules, KIND_INTEGER));
}

/* ---- Elements ---- */

static const char *element(Generator *g, Shape shape, bool is_written, const char *index)
{
    const KernelArray *array = choose_kernel_array(g, shape, is_written);
    return arena_printf(g->arena, "%s[%s]", array->view.place, index);
}

/* Of a matrix, which may be flattened, or else of an array that both counters move along. */
static const char *cell(Generator *g, Kind kind, bool is_written, Counter row, Counter column)
{
    const char *across = index_by(g, column), *down = near(g, row);
    if (chance(g, 8))
        return element(g, (Shape){kind, .length = row.extent + column.extent - 1}, is_written,
                       arena_printf(g->arena, "%s + %s", down, across));
    if (hash_mix(g->taste, kind) % 3 == 0)
        return element(g, (Shape){kind, .length = row.extent * column.extent}, is_written,
                       arena_printf(g->arena, "(%s) * %s + %s", down, column.stride, across));
    Shape shape = {kind, row.extent, column.extent};
    const KernelArray *matrix = choose_kernel_array(g, shape, is_written);
    return arena_printf(g->arena, "%s[%s]", row_text(g, &matrix->view, down), across);
}

static const char *any_element(Generator *g, Kind kind, bool is_written)
{
    const Kernel *kernel = g->kernel;
    int outer_loops = kernel->counters.count - 1;
    Counter inner = counter_at(g, 0);
    if (inner.fence > 0 && chance(g, 60))
        return element(g, (Shape){kind, .length = inner.fence}, is_written, near(g, inner));
    if (chance(g, outer_loops > 0 ? 50 : kernel->is_lean ? 2 : 8)) {
        Counter outer = counter_at(g, between(g, 1, MAX(outer_loops, 1)));
        bool goes_down = chance(g, outer_loops == 0 || kernel->nest == NEST_LONG_INSIDE ? 10 : 45);
        return cell(g, kind, is_written, goes_down ? inner : outer, goes_down ? outer : inner);
    }
    if (outer_loops > 1 && chance(g, 30))
        return cell(g, kind, is_written, counter_at(g, 2), counter_at(g, 1));
    Counter counter = outer_loops > 0 && chance(g, 30) ? counter_at(g, 1) : inner;
    Shape shape = {kind, .length = kernel->long_range.extent};
    return element(g, shape, is_written, index_by(g, counter));
}

static bool has_arrays_of(const Generator *g, Kind kind)
{
    return g->kernel->palette & 1U << kind;
}

const char *fill_item(Generator *g, Hole hole)
{
    if (g->kernel->stored[hole.kind].count > 0 && chance(g, 20))
        return fill_stored(g, hole);
    if (has_arrays_of(g, hole.kind))
        return any_element(g, hole.kind, false);
    if (hole.kind == KIND_INTEGER && has_arrays_of(g, KIND_CHAR))
        return expand(g, KIND_CHAR, "ord($item)");
    if (hole.kind == KIND_BOOLEAN)
        return expand(g, choose_array_kind(g), "($item $relation $mark)");
    return expand(g, hole.kind,
                  hole.kind == KIND_INTEGER ? "{$position|$steady|$small}" : "$steady");
}

const char *fill_stored(Generator *g, Hole hole)
{
    const StringVec *stored = &g->kernel->stored[hole.kind];
    return stored->count > 0 ? stored->items[between(g, 0, stored->count - 1)] : fill_item(g, hole);
}

const char *fill_target(Generator *g, Hole hole)
{
    if (!has_arrays_of(g, hole.kind))
        return fill_assigned(g, hole);
    Kernel *kernel = g->kernel;
    const char *target = any_element(g, hole.kind, true);
    if (kernel->counters.count == kernel->depth && !kernel->may_touch_mortals &&
        !counter_at(g, 0).fence)
        VEC_PUSH(g->arena, &kernel->stored[hole.kind], target);
    return target;
}

const char *fill_along(Generator *g, Hole hole)
{
    Shape shape = {hole.kind, .length = g->kernel->long_range.extent};
    return element(g, shape, true, counter_at(g, 0).name);
}

const char *fill_column(Generator *g, Hole hole)
{
    return cell(g, hole.kind, true, counter_at(g, 0), counter_at(g, 1));
}

/* In the argument, $k is the index, $x the element there and $n the next index. In a single loop
 * it cannot outrun the counter. */
const char *fill_cursor(Generator *g, Hole hole)
{
    Kernel *kernel = g->kernel;
    const char *index = declare_private(g, "k", KIND_INTEGER);
    text_printf(&kernel->entry, "%s := 0; ", index);
    text_printf(&kernel->exit, "%s; ", expand(g, KIND_INTEGER, "$print{%s}", index));
    Shape shape = {hole.kind, .length = kernel->long_range.extent};
    bind(hole.letters, 'k', index);
    bind(hole.letters, 'x', element(g, shape, true, index));
    bind(hole.letters, 'n',
         kernel->depth == 1 && kernel->counters.count == 1
             ? arena_printf(g->arena, "%s + 1", index)
             : arena_printf(g->arena, "(%s + 1) mod %d", index, shape.length));
    return expand_in(g, hole, hole.argument);
}

const char *fill_position(Generator *g, Hole hole)
{
    (void)hole;
    return counter_at(g, g->kernel->counters.count > 1 && chance(g, 30)).name;
}

/* ---- Values and statements ---- */

const char *fill_value(Generator *g, Hole hole)
{
    int depth = g->kernel->value_depth++;
    bool is_atom = depth >= MAX_VALUE_DEPTH || chance(g, g->kernel->is_lean ? 90 : 50 + 20 * depth);
    const char *text = expand(g, hole.kind, is_atom ? "$atom" : "$formula");
    g->kernel->value_depth--;
    return text;
}

const char *fill_test(Generator *g, Hole hole)
{
    if (chance(g, g->kernel->carrying))
        return expand(g, choose_array_kind(g), "({$item|$item|$atom} $relation $carried)");
    if (g->kernel->is_lean && chance(g, 60))
        return expand(g, choose_array_kind(g), "($item $relation {$mark|$mark|$steady|$item})");
    return expand(g, hole.kind, "%s", choose_rule(g, test_rules, hole.kind));
}

const char *fill_carrying(Generator *g, Hole hole)
{
    Letters letters = {0};
    hole = (Hole){chance(g, 70) ? KIND_INTEGER : choose_array_kind(g), .letters = &letters};
    bind(&letters, 'x', fill_assigned(g, hole));
    bind(&letters, 'u', expand_in(g, hole, choose_rule(g, use_rules, hole.kind)));
    return expand_in(g, hole, choose_rule(g, carrying_rules, hole.kind));
}

/* Few operators fit in a lane of one byte, so a long body of those would seldom be vectorised. */
const char *fill_body(Generator *g, Hole hole)
{
    const Kernel *kernel = g->kernel;
    bool is_whole = kernel->is_lean && kernel->work_depth == 0 && kernel->nest == NEST_NONE;
    if (is_whole && chance(g, kernel->palette & NUMBER ? 25 : 60))
        return expand(g, hole.kind, "$carrying");
    bool is_long = is_whole && chance(g, kernel->palette & NUMBER ? 90 : 40);
    if (is_long)
        return expand(g, hole.kind,
                      "{$work|if $test then begin $assignment end}; {$work|$assignment|$target := "
                      "$atom}{|||; $work}");
    return expand(g, hole.kind,
                  kernel->is_lean ? "$work"
                                  : "$work{||||; $work|; $assignment.any|; $work; $work}");
}

const char *fill_work(Generator *g, Hole hole)
{
    (void)hole;
    int depth = g->kernel->work_depth++;
    bool is_simple =
        depth >= (g->kernel->is_lean ? 1 : MAX_WORK_DEPTH) || chance(g, 38 + 25 * depth);
    const char *text = expand(g, choose_kind(g), is_simple ? "$assignment" : "$branching");
    g->kernel->work_depth--;
    return text;
}

const char *fill_while_alive(Generator *g, Hole hole)
{
    Kernel *kernel = g->kernel;
    /* In risky code a counter may be negative. */
    const char *test = expand(g, KIND_INTEGER,
                              "$a={%s}{$a > 0|$a <> 0|$a > %s|($a > 0) and $test|"
                              "$test and ($a > 0)}",
                              life_sign(g), g->is_risky ? "abs($position)" : "$position");
    bool could_touch = kernel->may_touch_mortals;
    kernel->may_touch_mortals = true;
    const char *body = expand_in(g, hole, hole.argument);
    kernel->may_touch_mortals = could_touch;
    return arena_printf(g->arena, "if %s then begin %s end", test, body);
}

/* The test is all that keeps the elements inside their arrays. */
const char *fill_fenced(Generator *g, Hole hole)
{
    Kernel *kernel = g->kernel;
    int innermost = kernel->counters.count - 1;
    Counter counter = kernel->counters.items[innermost];
    int end = between(g, counter.reach + 1, counter.extent - counter.reach);
    const char *test =
        expand(g, KIND_INTEGER, "$t={(%s <$risk{=} %s)}{$t|$t and $test|$test and $t}",
               counter.name, unknown_text(g, end));
    kernel->counters.items[innermost].fence = end + counter.reach;
    const char *body = expand_in(g, hole, hole.argument);
    kernel->counters.items[innermost] = counter;
    return arena_printf(g->arena, "if %s then begin %s end", test, body);
}

/* A jump to the end of the iteration, of some enclosing loop, or of the kernel. */
const char *fill_exit(Generator *g, Hole hole)
{
    const Kernel *kernel = g->kernel;
    if (kernel->body != kernel->driver && chance(g, 15))
        return "return";
    if (!allows(g, FEATURE_GOTO))
        return expand(g, hole.kind, "$assignment");
    int innermost = kernel->exits.count - 2; /* each loop has its own end, and then its body's */
    const char **label =
        &kernel->exits.items[chance(g, 70) ? innermost : between(g, 0, innermost + 1)];
    if (!*label)
        *label = fill_label(g, hole);
    return arena_printf(g->arena, "goto %s", *label);
}

/* ---- Loops ---- */

static Counter short_range(Generator *g)
{
    Counter *range = &g->kernel->short_range;
    int most = range->extent - range->reach;
    if (!range->end && chance(g, 25))
        range->end = arena_printf(g->arena, "%d", most);
    if (!range->end)
        range->end = add_parameter(
            g, "w", KIND_INTEGER,
            in_driver(g, KIND_INTEGER, "%d - $dice mod {2|3|%d}", most, most - range->reach + 1));
    range->stride = range->end;
    return *range;
}

/* Ends the statement that the last of the exits belongs to. */
static const char *with_exit(Generator *g, const char *statement)
{
    const char *label = VEC_POP(&g->kernel->exits);
    return label ? arena_printf(g->arena, "%s; %s: ", statement, label) : statement;
}

/* A scalar that the body only reads is mostly given a new value for the next iteration. */
static const char *with_updates(Generator *g, const char *body)
{
    const Kernel *kernel = g->kernel;
    for (int i = 0, count = kernel->scalars.count; i < count; i++) {
        KernelScalar *scalar = kernel->scalars.items[i];
        if (scalar->is_mortal || chance(g, scalar->is_written ? 95 : 15))
            continue;
        scalar->is_written = true;
        const char *update =
            expand(g, scalar->kind, "%s := {$stored|$stored|$item|$value}", scalar->place);
        body = arena_printf(g->arena, "%s; %s", body, update);
    }
    return body;
}

/* Never under a test for a sign of life, which would no longer hold afterwards. */
static const char *with_disposals(Generator *g, const char *body)
{
    Kernel *kernel = g->kernel;
    if (kernel->disposals.length == 0 || kernel->may_touch_mortals)
        return body;
    const char *test = expand(g, choose_array_kind(g), "{($item = $mark)|$test}");
    const char *branch = arena_printf(g->arena, "if %s then begin %s%s := 0 end", test,
                                      kernel->disposals.bytes, life_sign(g));
    bool comes_first = chance(g, 50);
    return arena_printf(g->arena, "%s; %s", comes_first ? branch : body,
                        comes_first ? body : branch);
}

static const char *write_loop(Generator *g, Hole hole, Counter counter)
{
    Kernel *kernel = g->kernel;
    counter.name = declare_private(g, "i", KIND_INTEGER);
    if (chance(g, 50))
        text_printf(&kernel->exit, "%s; ", expand(g, KIND_INTEGER, "$print{%s}", counter.name));
    bool is_upward = chance(g, 75);
    const char *last = arena_printf(g->arena, "%s - 1", counter.end);
    Letters letters = {0};
    bind(&letters, 'i', counter.name);
    bind(&letters, 'f', is_upward ? counter.first : last);
    bind(&letters, 'l', is_upward ? last : counter.first);
    bind(&letters, 'e', is_upward ? counter.end : arena_printf(g->arena, "%s - 1", counter.first));
    bind(&letters, 'c', is_upward ? "<" : ">");
    bind(&letters, 's', is_upward ? "+" : "-");

    VEC_PUSH(g->arena, &kernel->counters, counter);
    VEC_PUSH(g->arena, &kernel->exits, NULL);
    VEC_PUSH(g->arena, &kernel->exits, NULL);
    bool is_plain = !is_odd(g) && chance(g, kernel->nest == NEST_NONE ? 85 : 97);
    const char *shape = choose_rule(g, is_plain ? plain_loop_rules : odd_loop_rules, hole.kind);
    const char *body = strstr(shape, "$b") ? expand_in(g, hole, hole.argument) : "";
    bind(&letters, 'b', with_exit(g, with_disposals(g, with_updates(g, body))));
    const char *loop = expand_in(g, (Hole){hole.kind, .letters = &letters}, shape);
    kernel->counters.count--;
    memset(kernel->stored, 0, sizeof kernel->stored);
    return with_exit(g, loop);
}

/* In a square nest, a bound may be the counter of the loop outside. */
static Counter range_of_next_loop(Generator *g)
{
    const Kernel *kernel = g->kernel;
    int level = kernel->counters.count;
    Counter range = kernel->long_range;
    if (kernel->nest == NEST_SQUARE && level > 0 && chance(g, 50)) {
        const char *bound = expand(g, KIND_INTEGER, "$i={%s}{$i|($i + 1)}", counter_at(g, 0).name);
        *(chance(g, 50) ? &range.first : &range.end) = bound;
    }
    int long_level = kernel->nest == NEST_LONG_INSIDE    ? kernel->depth - 1
                     : kernel->nest == NEST_LONG_OUTSIDE ? kernel->depth - 2
                                                         : level;
    return level == long_level ? range : short_range(g);
}

/* The next loop of the nest. Its argument is the body if it is the innermost. */
const char *fill_inner(Generator *g, Hole hole)
{
    const Kernel *kernel = g->kernel;
    if (kernel->counters.count + 1 < kernel->depth)
        hole.argument = arena_printf(g->arena, "{%s}", choose_rule(g, outer_body_rules, hole.kind));
    return write_loop(g, hole, range_of_next_loop(g));
}

const char *fill_brief(Generator *g, Hole hole)
{
    if (g->kernel->counters.count > 1)
        return expand_in(g, hole, hole.argument);
    return write_loop(g, hole, short_range(g));
}
