/* The tables of what the optimiser knows about integers: induction variables, dependences and
 * ranges.
 *
 * These analyses need SSA form. Versions keep their variable's name and quadruples their number,
 * so the tables still speak of the listing. */
#include "opt/print/listing.h"

#include "ir/cfg.h"
#include "ir/print.h"
#include "opt/analysis/dependence.h"
#include "opt/edit/loop_form.h"

static void begin_row(Text *out, const Sheet *sheet, const Quad *quad)
{
    const ListedLine *line = listed_quad(sheet->listing, quad);
    text_printf(out, "%6s: %-32s ", line->label, line->text);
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
    if (!quad->result || !quad->result->name || (quad->op == OP_PHI && !is_basic))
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
        text_printf(out, ": the test at %s stays in it %lld times", label_of(sheet, test.branch),
                    (long long)count);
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
    const LoopForest *forest = loops_normalize(sheet->function, sheet->arena);
    for (int i = 0; i < sheet->blocks.count; i++) {
        const Loop *loop = innermost_loop(forest, sheet->blocks.items[i]);
        if (loop && loop->header == sheet->blocks.items[i] && loop->height <= MAX_LOOP_HEIGHT)
            print_loop_inductions(out, sheet, loop);
    }
    if (forest->all.count == 0)
        text_add(out, "\nno loops\n");
}

/* ---- Dependences ---- */

/* The table grows with the square of this. */
enum {
    MAX_LISTED_REFERENCES = 64
};

/* The directions that one level can have, given those of the others. */
static const char *directions_at(const ReferencePair *pair, DirectionVector vector, int level)
{
    static const char *const names[] = {"*", "<", "=", "<=", ">", "<>", ">=", "*"};
    if (vector.at[level] != DIRECTION_ANY)
        return vector.at[level] == DIRECTION_LESS ? "<" : "=";
    int possible = 0;
    for (int bit = 0; bit < 3; bit++) {
        vector.at[level] = DIRECTION_LESS + bit;
        possible |= may_depend(pair, vector) << bit;
    }
    return names[possible];
}

static void print_vectors(Text *out, const ReferencePair *pair, DirectionVector vector)
{
    Text distances = {0};
    bool is_known = true;
    for (int level = 0; level < common_depth(pair); level++) {
        const char *before = level == 0 ? "(" : ", ";
        const char *directions = directions_at(pair, vector, level);
        int64_t distance = 0;
        is_known &= strcmp(directions, "=") == 0 || dependence_distance(pair, level, &distance);
        text_printf(out, "%s%s", before, directions);
        text_printf(&distances, "%s%lld", before, (long long)distance);
    }
    text_add_char(out, ')');
    if (is_known)
        text_printf(out, ", distance %s)", distances.bytes);
    text_add_char(out, '\n');
    text_free(&distances);
}

/* A row for each loop that may carry a dependence, and one for a dependence within an iteration,
 * which needs the source to stand first. */
static void print_pair(Text *out, const Sheet *sheet, Dependences *nest, QuadVec references,
                       int from, int to)
{
    const Quad *source = references.items[from], *sink = references.items[to];
    const ReferencePair *pair = reference_pair(nest, source, sink);
    const char *first = label_of(sheet, source), *second = label_of(sheet, sink);
    const char *proof = independence_proof(pair);
    const char *kind = source->op == OP_LOAD ? "anti" : sink->op == OP_LOAD ? "flow" : "output";
    if (proof && from < to)
        text_printf(out, "  none    %s, %s: by %s\n", first, second, proof);
    DirectionVector vector = {0};
    for (int level = 0; level < common_depth(pair) + (from < to); level++) {
        if (level > 0)
            vector.at[level - 1] = DIRECTION_EQUAL;
        if (level < common_depth(pair))
            vector.at[level] = DIRECTION_LESS;
        if (!may_depend(pair, vector))
            continue;
        text_printf(out, "  %-7s %s -> %s: direction ", kind, first, second);
        print_vectors(out, pair, vector);
    }
}

static void print_nest(Text *out, const Sheet *sheet, Dependences *nest)
{
    const Loop *loop = nest->outermost->loop;
    QuadVec references = {0};
    for (int i = 0; i < loop->block_count; i++)
        for (Quad *quad = loop->blocks[i]->first; quad; quad = quad->next)
            if (quad->op == OP_LOAD || quad->op == OP_STORE)
                VEC_PUSH(sheet->arena, &references, quad);
    text_printf(out, "\nNest at %s: %d reference%s\n", block_name(sheet, loop->header),
                references.count, references.count == 1 ? "" : "s");
    if (references.count > MAX_LISTED_REFERENCES) {
        text_printf(out, "  more than %d are not listed\n", MAX_LISTED_REFERENCES);
        return;
    }
    for (int i = 0; i < references.count; i++) {
        const ListedLine *line = listed_quad(sheet->listing, references.items[i]);
        text_printf(out, "%6s: %-32s line %d\n", line->label, line->text, line->source_line);
    }
    for (int from = 0; from < references.count; from++)
        for (int to = 0; to < references.count; to++)
            if (references.items[from]->op == OP_STORE || references.items[to]->op == OP_STORE)
                print_pair(out, sheet, nest, references, from, to);
}

/* Of a nest that is too deep, the inner parts are shown. */
void print_dependences(Text *out, const Sheet *sheet)
{
    const LoopForest *forest = loops_normalize(sheet->function, sheet->arena);
    const Aliases *aliases = aliases_find(sheet->modref, sheet->function, sheet->arena);
    const Ranges *ranges = ranges_find(sheet->function, sheet->arena);
    for (int i = 0; i < sheet->blocks.count; i++) {
        const Loop *loop = innermost_loop(forest, sheet->blocks.items[i]);
        if (!loop || loop->header != sheet->blocks.items[i] || loop->height >= MAX_NEST_DEPTH ||
            (loop->parent && loop->parent->height < MAX_NEST_DEPTH))
            continue;
        Inductions inductions = {.arena = sheet->arena, .loop = loop};
        print_nest(out, sheet, &(Dependences){&inductions, aliases, .ranges = ranges});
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
    const Ranges *ranges = ranges_find(sheet->function, sheet->arena);
    text_add_char(out, '\n');
    for (const Block *block = sheet->function->entry; block; block = block->next) {
        for (const Quad *quad = block_body(block); quad; quad = quad->next) {
            Value *value = op_is(quad->op, OP_CHECKS) ? arg(quad, 0) : quad->result;
            if (!value || !is_variable(value) || !value->name || value->type != TYPE_INTEGER)
                continue;
            begin_row(out, sheet, quad);
            print_range(out, value, range_at(ranges, value, quad->result ? quad->next : quad));
        }
    }
}
