/* Filling arrays at the start, and making variables reach the output. A wrong value that is never
 * printed is a bug that the fuzzer misses. */
#include "lab/fuzz/generator/generator.h"

/* Element $i of a filled array, from the pseudo-random integer $v, which lies below $r. */
static const char *const filled_values[KIND_COUNT] = {
    "$v - $r div 4",
    "($v - $r div 4) / {2|3|7}",
    "$v < $r div 8 + 1",
    "chr($v mod 256)",
};
static const char *const portable_filled_values[KIND_COUNT] = {
    "$v - $r div 4",
    "($v - $r div 4) / 2",
    "$v < $r div 8 + 1",
    "chr($v mod 128)",
};

/* Folds the element $e into the checksum $h. */
static const char *const checksum_steps[KIND_COUNT] = {
    "$h := $h * 31 + $e",
    "if fabs($e) < 1.0e3 then $h := $h * 31 + trunc($e * 1.0e15) "
    "else if fabs($e) < 1.0e18 then $h := $h * 31 + trunc($e) else $h := $h * 33",
    "if $e then $h := $h * 31 + 1 else $h := $h * 31",
    "$h := $h * 31 + ord($e)",
};
static const char *const portable_checksum_steps[KIND_COUNT] = {
    "$h := abs($h * 31 + $e) mod 10007",
    "$h := abs($h * 31 + trunc($e * 2)) mod 10007",
    "if $e then $h := abs($h * 31 + 1) mod 10007 else $h := abs($h * 31) mod 10007",
    "$h := abs($h * 31 + ord($e)) mod 10007",
};

/* Declares a procedure, named $f in its template, before all other subprograms. */
static const char *declare_helper(Generator *g, Kind kind, const char *stem, const char *text)
{
    const char *name = expand(g, kind, "%s_$type", stem);
    const char *helper = expand(g, kind, "$f={%s}%s", name, text);
    if (g->is_portable)
        text_printf(&g->main->declarations, "(* sets %s *) %s\n", name, helper);
    else
        text_add(&g->main->declarations, helper);
    return name;
}

static const char *filler(Generator *g, Kind kind)
{
    if (!g->fillers[kind]) {
        const char *text = arena_printf(
            g->arena,
            "procedure $f(var $a : array of $type; $n, $s, $r : integer); var $i, $v : integer; "
            "begin $i := 0; while $i < $n do begin $s := %s; $v := abs($s div 8) mod $r; "
            "$a[$i] := %s; $i := $i + 1 end end; ",
            g->is_portable ? "abs($s * 75 + 74) mod 65537" : "$s * 6364136223846793005 + 1",
            (g->is_portable ? portable_filled_values : filled_values)[kind]);
        g->fillers[kind] = declare_helper(g, kind, "fill", text);
    }
    return g->fillers[kind];
}

static const char *printer(Generator *g, Kind kind)
{
    if (!g->printers[kind]) {
        const char *text = arena_printf(
            g->arena,
            "procedure $f(var $a : array of $type; $n : integer); var $i, $h : integer; "
            "begin $e={$a[$i]}$h := 0; $i := 0; while $i < $n do begin %s; $i := $i + 1 end; "
            "writeInteger($h); writeChar('\\n') end; ",
            (g->is_portable ? portable_checksum_steps : checksum_steps)[kind]);
        g->printers[kind] = declare_helper(g, kind, "show", text);
    }
    return g->printers[kind];
}

/* Calls a helper on the array, or on each row of the matrix. In `more`, $i is the row. */
static const char *call_on_rows(Generator *g, const Variable *array, const char *helper,
                                const char *more)
{
    Shape shape = array->shape;
    if (!shape.rows)
        return expand(g, shape.kind, "$i={0}%s(%s, %d%s)", helper, array->place, shape.length,
                      more);
    return expand(
        g, shape.kind,
        "$i={$temp.int}$i := 0; while $i < %d do begin %s(%s[$i], %d%s); $i := $i + 1 end",
        shape.rows, helper, array->place, shape.length, more);
}

const char *filling_of(Generator *g, const Variable *array)
{
    const char *seed_and_range = g->is_portable ? ", $number + $i, {4|100|10000}"
                                                : ", $number + $i, {4|100|100|1000|$number}";
    return call_on_rows(g, array, filler(g, array->shape.kind), seed_and_range);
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
        return call_on_rows(g, variable, printer(g, kind), "");
    if (prints)
        return expand(g, kind, "$print{%s}", variable->place);
    const Variable *sum = choose_variable(g, (Wish){.is_written = true, .scope = g->main});
    return expand(g, kind, "$h={%s}$e={%s}%s", sum->place, variable->place,
                  (g->is_portable ? portable_checksum_steps : checksum_steps)[kind]);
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
