/* The tables of what the optimiser knows about integers: induction variables and ranges.
 *
 * Both analyses need SSA form. Versions keep their variable's name and quadruples their number,
 * so the tables still speak of the listing. */
#include "opt/print/tables.h"

#include "ir/cfg.h"
#include "ir/print.h"
#include "ir/ssa.h"
#include "opt/analysis/induction.h"
#include "opt/analysis/ranges.h"
#include "opt/edit/loop_form.h"

static void begin_row(Text *out, const Sheet *sheet, const Quad *quad)
{
    const ListedLine *line = listed_quad(sheet->listing, quad);
    text_printf(out, "%6d: %-32s ", line->number, line->text);
}

/* ---- Induction variables ---- */

/* Appends ` + 8*n`, or `8*n` to an empty sum. */
static void add_term(Text *sum, LinearTerm term)
{
    uint64_t size = term.factor < 0 ? -(uint64_t)term.factor : (uint64_t)term.factor;
    if (sum->length > 0)
        text_add(sum, term.factor < 0 ? " - " : " + ");
    else if (term.factor < 0)
        text_add_char(sum, '-');
    if (size != 1 || !term.value)
        text_printf(sum, "%llu%s", (unsigned long long)size, term.value ? "*" : "");
    if (term.value)
        dump_value(sum, NULL, term.value);
    if (term.times) {
        text_add_char(sum, '*');
        dump_value(sum, NULL, term.times);
    }
}

static void print_linear(Text *out, const Linear *form)
{
    Text sum = {0};
    if (form->base)
        dump_value(&sum, NULL, form->base);
    for (int i = 0; i < form->term_count; i++)
        add_term(&sum, form->terms[i]);
    if (form->constant != 0 || sum.length == 0)
        add_term(&sum, (LinearTerm){.factor = form->constant});
    text_add(out, sum.bytes);
    text_free(&sum);
}

static void print_if_induction(Text *out, const Sheet *sheet, Inductions *inductions, Quad *quad)
{
    bool is_basic = quad->op == OP_PHI && quad->block == inductions->loop->header;
    if (!quad->result || (quad->op == OP_PHI && !is_basic))
        return;
    const Affine *form = affine_of(inductions, quad->result);
    if (!form || affine_is_invariant(form))
        return;
    if (is_basic)
        text_printf(out, "%-41s", "        basic, as an iteration begins");
    else
        begin_row(out, sheet, quad);
    dump_value(out, NULL, quad->result);
    text_add(out, " starts at ");
    print_linear(out, &form->first);
    text_add(out, ", step ");
    print_linear(out, &form->step);
    text_add_char(out, '\n');
}

static void print_loop_inductions(Text *out, const Sheet *sheet, const Loop *loop)
{
    Inductions inductions = {.arena = sheet->arena, .loop = loop};
    text_printf(out, "\nLoop at %s", block_name(sheet, loop->header));
    ExitTest test;
    int64_t count;
    if (find_exit_test(&inductions, &test) && constant_repeat_count(&test, &count))
        text_printf(out, ": the test at %d stays in it %lld times",
                    listed_quad(sheet->listing, test.branch)->number, (long long)count);
    text_add_char(out, '\n');
    size_t length = out->length;
    for (int i = 0; i < loop->block_count; i++)
        for (Quad *quad = loop->blocks[i]->first; quad; quad = quad->next)
            print_if_induction(out, sheet, &inductions, quad);
    if (out->length == length)
        text_add(out, "        none\n");
}

void print_induction(Text *out, const Sheet *sheet)
{
    ssa_construct(sheet->function, sheet->arena);
    const LoopForest *forest = loops_normalize(sheet->function, sheet->arena);
    for (int i = 0; i < sheet->blocks.count; i++) {
        const Loop *loop = innermost_loop(forest, sheet->blocks.items[i]);
        if (loop && loop->header == sheet->blocks.items[i] && loop->height <= MAX_LOOP_HEIGHT)
            print_loop_inductions(out, sheet, loop);
    }
    if (forest->all.count == 0)
        text_add(out, "\nno loops\n");
}

/* ---- Ranges ---- */

static void print_range(Text *out, const Value *value, Range range)
{
    dump_value(out, NULL, value);
    if (range_is_empty(range))
        text_add(out, " is never set\n");
    else if (range.least == range.most)
        text_printf(out, " = %lld\n", (long long)range.least);
    else if (range_within(FULL_RANGE, range))
        text_add(out, " is any integer\n");
    else if (range.most == INT64_MAX)
        text_printf(out, " >= %lld\n", (long long)range.least);
    else if (range.least == INT64_MIN)
        text_printf(out, " <= %lld\n", (long long)range.most);
    else
        text_printf(out, " in [%lld, %lld]\n", (long long)range.least, (long long)range.most);
}

/* A row for each integer that is set, and for each that is checked. */
void print_ranges(Text *out, const Sheet *sheet)
{
    ssa_construct(sheet->function, sheet->arena);
    const Ranges *ranges = ranges_find(sheet->function, sheet->arena);
    text_add_char(out, '\n');
    for (const Block *block = sheet->function->entry; block; block = block->next) {
        for (const Quad *quad = block_body(block); quad; quad = quad->next) {
            Value *value = op_is(quad->op, OP_CHECKS) ? arg(quad, 0) : quad->result;
            if (!value || !is_variable(value) || value->type != TYPE_INTEGER)
                continue;
            begin_row(out, sheet, quad);
            print_range(out, value, range_at(ranges, value, quad->result ? quad->next : quad));
        }
    }
}
