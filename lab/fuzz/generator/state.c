/* Filling arrays at the start, and making variables reach the output. A wrong value that is never
 * printed is a bug that the fuzzer misses. */
#include "lab/fuzz/generator/generator.h"

#include "lab/fuzz/layout.h"

/* Steps the pseudo-random seed $s. */
static const Rule seed_rules[] = {
    {1, ANY | OURS, "$s * 6364136223846793005 + 1"},
    {1, ANY | PORTABLE, "abs($s * 75 + 74) mod 65537"},
    {0},
};

/* An element of a filled array, from the pseudo-random integer $v, which lies below $r. */
static const Rule element_rules[] = {
    {1, INT, "$v - $r div 4"},
    {1, REAL | OURS, "($v - $r div 4) / {2|3|7}"},
    {1, REAL | PORTABLE, "($v - $r div 4) / 2"},
    {1, BOOL, "$v < $r div {2|8} + 1"},
    {1, CHAR | OURS, "chr($v mod 256)"},
    {1, CHAR | PORTABLE, "chr($v mod 128)"},
    {0},
};

/* Folds the value $e into the checksum $h. */
static const Rule checksum_rules[] = {
    {1, INT | OURS, "$h := $h * 31 + $e"},
    {1, REAL | OURS,
     "if fabs($e) < 1.0e3 then $h := $h * 31 + trunc($e * 1.0e15) "
     "else if fabs($e) < 1.0e18 then $h := $h * 31 + trunc($e) else $h := $h * 33; "
     "if 1 / $e < 0 then $h := $h + 1"},
    {1, BOOL | OURS, "if $e then $h := $h * 31 + 1 else $h := $h * 31"},
    {1, CHAR | OURS, "$h := $h * 31 + ord($e)"},
    {1, INT | PORTABLE, "$h := abs($h * 31 + $e) mod 10007"},
    {1, REAL | PORTABLE, "$h := abs($h * 31 + trunc($e * 2)) mod 10007"},
    {1, BOOL | PORTABLE, "$h := abs($h * 31) mod 10007; if $e then $h := $h + 1"},
    {1, CHAR | PORTABLE, "$h := abs($h * 31 + ord($e)) mod 10007"},
    {0},
};

static const char *filler_body(Generator *g, Kind kind)
{
    const char *next_seed = choose_rule(g, seed_rules, kind);
    return arena_printf(g->arena,
                        "$i := 0; while $i < $n do begin $s := %s; $v := abs($s div 8) mod $r; "
                        "$a[$i] := %s; $i := $i + 1 end",
                        next_seed, choose_rule(g, element_rules, kind));
}

static const char *printer_body(Generator *g, Kind kind)
{
    return arena_printf(g->arena,
                        "$e={$a[$i]}$h := 0; $i := 0; while $i < $n do begin %s; $i := $i + 1 end; "
                        "writeInteger($h); writeChar('\\n')",
                        choose_rule(g, checksum_rules, kind));
}

/* Declares a procedure before all other subprograms, and returns its name. `rest` is the template
 * of what follows that name. */
static const char *declare_helper(Generator *g, Kind kind, const char *stem, const char *rest)
{
    const char *name = expand(g, kind, "%s_$type", stem);
    const char *text = expand(g, kind, "procedure %s%s; ", name, rest);
    if (g->is_portable)
        text_printf(&g->main->declarations, SETUP_MARK "%s *) %s\n", name, text);
    else
        text_add(&g->main->declarations, text);
    return name;
}

const char *row_text(Generator *g, const Variable *matrix, const char *row)
{
    return arena_printf(g->arena, "%s[%s]%s", matrix->place, row, matrix->has_heap_rows ? "^" : "");
}

/* Expands `work` for the array, or for each row $j of the matrix. $a has $n elements. */
static const char *for_each_row(Generator *g, const Variable *array, const char *work)
{
    Shape shape = array->shape;
    if (!shape.rows)
        return expand(g, shape.kind, "$j={0}$a={%s}$n={%d}%s", array->place, shape.length, work);
    return expand(
        g, shape.kind,
        "$j={$temp.int}$a={%s}$n={%d}$j := 0; while $j < %d do begin %s; $j := $j + 1 end",
        row_text(g, array, "$j"), shape.length, shape.rows, work);
}

const char *filling_of(Generator *g, const Variable *array, const char *seed)
{
    Kind kind = array->shape.kind;
    const char *range = g->is_portable ? "{4|100|10000}" : "{1|4|4|100|100|1000|$number}";
    if (!allows(g, FEATURE_SUBPROGRAMS))
        return for_each_row(g, array,
                            arena_printf(g->arena,
                                         "$i={$temp.int}$v={$temp.int}$s={$temp.int}$r={%s}"
                                         "$s := %s + $j; %s",
                                         range, seed, filler_body(g, kind)));
    if (!g->fillers[kind])
        g->fillers[kind] = declare_helper(
            g, kind, "fill",
            arena_printf(g->arena,
                         "(var $a : array of $type; $n, $s, $r : integer); var $i, $v : integer; "
                         "begin %s end",
                         filler_body(g, kind)));
    return for_each_row(
        g, array, arena_printf(g->arena, "%s($a, $n, %s + $j, %s)", g->fillers[kind], seed, range));
}

const char *showing_of(Generator *g, const Variable *array)
{
    Kind kind = array->shape.kind;
    if (!allows(g, FEATURE_SUBPROGRAMS))
        return for_each_row(
            g, array,
            arena_printf(g->arena, "$i={$temp.int}$h={$temp.int}%s", printer_body(g, kind)));
    if (!g->printers[kind])
        g->printers[kind] = declare_helper(
            g, kind, "show",
            arena_printf(
                g->arena,
                "(var $a : array of $type; $n : integer); var $i, $h : integer; begin %s end",
                printer_body(g, kind)));
    return for_each_row(g, array, arena_printf(g->arena, "%s($a, $n)", g->printers[kind]));
}

const char *fill_print(Generator *g, Hole hole)
{
    const char *value = expand_in(g, hole, hole.argument);
    return expand(g, hole.kind, "$v={%s}%s", value, choose_rule(g, print_rules, hole.kind));
}

/* A subprogram that prints cannot be moved or dropped, so many fold their values into an integer
 * of the main block instead. */
static const char *report_variable(Generator *g, const Variable *variable, bool prints)
{
    Kind kind = variable->shape.kind;
    if (variable->shape.length > 0)
        return showing_of(g, variable);
    if (prints)
        return expand(g, kind, "$print{%s}", variable->place);
    const Variable *sum = choose_variable(g, (Wish){.is_written = true, .scope = g->main});
    return expand(g, kind, "$h={%s}$e={%s}%s", sum->place, variable->place,
                  choose_rule(g, checksum_rules, kind));
}

static bool deserves_report(Generator *g, const Variable *variable, bool is_last)
{
    if (variable->role == ROLE_COUNTER)
        return chance(g, 15);
    if (is_last)
        return variable->is_touched || variable->is_shared;
    int percent = g->is_risky || g->scope != g->main ? 80 : variable->shape.length > 0 ? 15 : 50;
    return variable->is_touched && element_count(variable->shape) <= g->scope->limit &&
           chance(g, percent);
}

const char *report(Generator *g, bool is_last)
{
    const char *text = "";
    bool prints = g->scope == g->main || chance(g, 40);
    int count = g->scope->variables.count;
    for (int i = 0; i < count; i++) {
        Variable *variable = g->scope->variables.items[i];
        if (!deserves_report(g, variable, is_last))
            continue;
        text = arena_printf(g->arena, "%s%s; ", text, report_variable(g, variable, prints));
        g->scope->cost += element_count(variable->shape);
        variable->is_touched = false;
    }
    return text;
}
