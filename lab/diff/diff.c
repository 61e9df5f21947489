/* `pclc diff`: the listings subprogram by subprogram, then their sizes, then the passes. */
#include "lab/diff/diff.h"

#include "lab/diff/compare.h"
#include "lab/diff/configurations.h"
#include "lab/diff/sections.h"
#include "lab/report/escape.h"
#include "support/os/output.h"

#include <unistd.h>

typedef struct {
    const Configurations *configurations;
    bool shows_assembly, uses_color;
    Sections sides[2];
    int sizes[2];
    bool differs, differs_in_registers;
    Text out;
} Report;

/* ---- The code ---- */

static void print_sizes(Report *report, int before, int after)
{
    text_printf(&report->out, "%d -> %d %s (%+d)\n", before, after,
                report->shows_assembly ? "instructions" : "quadruples", after - before);
}

static bool differ_in_registers(const Section *before, const Section *after)
{
    Text lines = {0};
    print_comparison(&lines, before->lines, after->lines, (ComparisonStyle){0});
    bool differ = lines.length > 0;
    text_free(&lines);
    return differ;
}

static void compare_section(Report *report, const char *name)
{
    if (!function_is_selected(&report->configurations->common.opt, name))
        return;
    const Section *before = section_named(&report->sides[0], name);
    const Section *after = section_named(&report->sides[1], name);
    report->sizes[0] += before->size;
    report->sizes[1] += after->size;
    Text lines = {0};
    print_comparison(&lines, before->lines, after->lines,
                     (ComparisonStyle){report->uses_color, report->shows_assembly});
    if (lines.length == 0) {
        if (report->shows_assembly && !report->differs && !report->differs_in_registers)
            report->differs_in_registers = differ_in_registers(before, after);
        return;
    }
    report->differs = true;
    text_printf(&report->out, "\n@@ %s", name);
    if (strcmp(name, DATA_SECTION) == 0) {
        text_add_char(&report->out, '\n');
    } else {
        text_add(&report->out, ": ");
        print_sizes(report, before->size, after->size);
    }
    text_add(&report->out, lines.bytes);
    text_free(&lines);
}

static void compare_sections(Report *report)
{
    const Sections *before = &report->sides[0], *after = &report->sides[1];
    for (int i = 0; i < before->list.count; i++)
        compare_section(report, before->list.items[i]->name);
    for (int i = 0; i < after->list.count; i++)
        if (!*section_named(before, after->list.items[i]->name)->name)
            compare_section(report, after->list.items[i]->name);
    if (!report->differs)
        text_printf(&report->out, "\nThe code is the same%s.",
                    report->differs_in_registers ? ", except for the choice of registers" : "");
    text_add(&report->out, "\nSize: ");
    print_sizes(report, report->sizes[0], report->sizes[1]);
}

/* ---- The remarks ---- */

typedef struct {
    int count;
    uint64_t places; /* a hash of where the changes were, in whatever order */
} Tally;

static void tally_changes(const Compilation *compilation, Tally tallies[PASS_COUNT])
{
    for (int i = 0; i < compilation->journal.remarks.count; i++) {
        const Remark *remark = &compilation->journal.remarks.items[i];
        PassId pass = pass_find(remark->pass, strlen(remark->pass));
        if (remark->missed || pass == PASS_COUNT ||
            !function_is_selected(&compilation->options.opt, remark->function))
            continue;
        tallies[pass].count++;
        tallies[pass].places += hash_mix(1, pair_key(remark->pos.line, remark->pos.column));
    }
}

static void compare_remarks(Report *report)
{
    Tally tallies[2][PASS_COUNT] = {{{0}}};
    for (int side = 0; side < 2; side++)
        tally_changes(report->configurations->compilations[side], tallies[side]);
    const char *heading = "\nPasses whose remarks differ, with their numbers of changes:\n";
    for (PassId pass = 0; pass < PASS_COUNT; pass++) {
        Tally before = tallies[0][pass], after = tallies[1][pass];
        if (before.count == after.count && before.places == after.places)
            continue;
        text_printf(&report->out, "%s  %-26s %5d -> %d%s\n", heading, pass_table[pass].name,
                    before.count, after.count, before.count == after.count ? ", elsewhere" : "");
        heading = "";
    }
}

/* ---- The command ---- */

static Status compile_side(Report *report, Arena *arena, int side)
{
    Compilation *compilation = report->configurations->compilations[side];
    Text code = {0};
    Status status =
        compile_to_text(compilation, report->shows_assembly ? EMIT_ASM : EMIT_IMM, &code);
    if (status == STATUS_OK && report->shows_assembly)
        report->sides[side] = split_assembly(arena, &code, compilation->program->main->name);
    else if (status == STATUS_OK && compilation->program->fragment)
        report->sides[side] = split_fragment(arena, &code);
    else if (status == STATUS_OK)
        report->sides[side] = split_quadruples(arena, &code);
    text_free(&code);
    text_add(&report->out, side == 0 ? "--- " : "+++ ");
    escape_terminal(&report->out, report->configurations->names[side]);
    text_add_char(&report->out, '\n');
    return status;
}

static Status diff(const Configurations *configurations, Arena *arena)
{
    const Options *options = &configurations->common;
    if (configurations->count != 2)
        return usage_error("'pclc diff' needs two configurations, as in --config=-O1 --config=-O2");
    if (options->emit != EMIT_COURSE && options->emit != EMIT_IMM && options->emit != EMIT_ASM)
        return usage_error("'pclc diff' compares --emit=imm or --emit=asm");
    Report report = {configurations, .shows_assembly = options->emit == EMIT_ASM,
                     .uses_color = options->output ? options->color == COLOR_ALWAYS
                                                   : wants_color(options->color, STDOUT_FILENO)};
    Status status = compile_side(&report, arena, 0);
    if (status == STATUS_OK)
        status = compile_side(&report, arena, 1);
    if (status == STATUS_OK) {
        compare_sections(&report);
        compare_remarks(&report);
        status = output_write(options->output ? options->output : "-", &report.out);
    }
    text_free(&report.out);
    return status;
}

Status diff_main(int count, const char *const *args)
{
    return run_on_configurations("diff", diff, count, args);
}
