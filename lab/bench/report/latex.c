/* The report as a LaTeX document. One run of pdflatex sets it, and each table and figure
 * can be copied into another document by itself. */
#include "lab/bench/report/report.h"

#include "lab/bench/tables.h"
#include "lab/report/escape.h"

enum {
    UPRIGHT_COLUMNS = 8, /* more need the page turned on its side */
    UPRIGHT_LINES = 54,  /* of a table on one page */
    SIDEWAYS_LINES = 34,
    WAITING_FLOATS = 24 /* LaTeX can hold only so many for later pages */
};

static void add_paragraph(Text *out, const char *string)
{
    /* A command's list of sizes has no spaces, and may need to be broken at its commas. */
    Text escaped = {0};
    escape_latex(&escaped, string);
    for (const char *next = text_string(&escaped); *next; next++) {
        text_add_char(out, *next);
        if (next[0] == ',' && next[1] != ' ')
            text_add(out, "\\allowbreak{}");
    }
    text_add(out, "\n\n");
    text_free(&escaped);
}

/* A `footnote` of 0 is none. */
static void add_fields(Text *out, const StringVec *fields, int footnote)
{
    for (int i = 0; i < fields->count; i++) {
        text_add(out, i > 0 ? " & " : "");
        escape_latex(out, fields->items[i]);
        if (i == 0 && footnote > 0)
            text_printf(out, "\\,$^{%d}$", footnote);
    }
    text_add(out, " \\\\\n");
}

/* Remarks become footnotes of their table, and equal ones share a number. */
static int footnote_for(Arena *arena, StringVec *footnotes, const char *remark)
{
    if (remark[0] == '\0')
        return 0;
    for (int i = 0; i < footnotes->count; i++)
        if (strcmp(footnotes->items[i], remark) == 0)
            return i + 1;
    VEC_PUSH(arena, footnotes, remark);
    return footnotes->count;
}

/* Lines `first` to `end` of the table. */
static void add_table(Arena *arena, Text *out, const Table *table, int first, int end)
{
    text_add(out, "\\begin{table}[!htp]\n\\centering\\small\n\\caption{");
    escape_latex(out, table->title);
    text_add(out, first > 0 ? ", continued" : "");
    text_printf(out, "}\n\\smallskip\n\\begin{tabular}{l*{%d}{r}}\n\\hline\n",
                table->headings.count - 1);
    add_fields(out, &table->headings, 0);
    text_add(out, "\\hline\n");
    StringVec footnotes = {0};
    for (int i = first; i < end; i++) {
        const Line *line = &table->lines.items[i];
        add_fields(out, &line->fields, footnote_for(arena, &footnotes, line->remark));
    }
    text_add(out, "\\hline\n\\end{tabular}\n\n\\smallskip\\footnotesize\n");
    for (int i = 0; i < footnotes.count; i++) {
        text_printf(out, "%s$^{%d}$\\,", i > 0 ? "\\quad" : "", i + 1);
        escape_latex(out, footnotes.items[i]);
        text_add_char(out, '\n');
    }
    for (int i = 0; end == table->lines.count && i < table->notes.count; i++) {
        text_add_char(out, '\n');
        add_paragraph(out, table->notes.items[i]);
    }
    text_add(out, "\\end{table}\n\n");
}

static void add_figure(Text *out, const Figure *figure)
{
    text_add(out, "\\begin{figure}[!htp]\n\\centering\n");
    figure_to_pgfplots(out, figure);
    text_add(out, "\\caption{");
    escape_latex(out, figure->title);
    text_add(out, ". ");
    escape_latex(out, figure->note);
    text_add(out, "}\n\\end{figure}\n\n");
}

static void count_float(Text *out, int *floats)
{
    if (++*floats % WAITING_FLOATS == 0)
        text_add(out, "\\clearpage\n");
}

void report_latex(Arena *arena, const Results *results, Text *out)
{
    Tables tables = tables_of(arena, results);
    bool is_wide =
        tables.tables.count > 0 && tables.tables.items[0].headings.count > UPRIGHT_COLUMNS;
    text_printf(out,
                "\\documentclass{article}\n"
                "\\usepackage[a4paper,margin=15mm,includefoot%s]{geometry}\n"
                "\\usepackage{pgfplots}\n"
                "\\pgfplotsset{compat=1.14}\n"
                "\\setlength{\\parskip}{3pt}\n"
                "\\begin{document}\n"
                "\\raggedright\n"
                "\\section*{pclc bench}\n"
                "\\small\n",
                is_wide ? ",landscape" : "");
    for (int i = 0; i < tables.facts.count; i++) {
        text_printf(out, "\\textbf{%s:} ", tables.facts.items[i].name);
        add_paragraph(out, tables.facts.items[i].value);
    }
    for (int i = 0; i < tables.notes.count; i++)
        add_paragraph(out, tables.notes.items[i]);
    Figures figures = figures_of(arena, results);
    int floats = 0, page = is_wide ? SIDEWAYS_LINES : UPRIGHT_LINES;
    for (int i = 0; i < figures.count; i++) {
        add_figure(out, &figures.items[i]);
        count_float(out, &floats);
    }
    for (int i = 0; i < tables.tables.count; i++) {
        const Table *table = &tables.tables.items[i];
        for (int first = 0; first < MAX(table->lines.count, 1); first += page) {
            add_table(arena, out, table, first, MIN(first + page, table->lines.count));
            count_float(out, &floats);
        }
    }
    text_add(out, "\\end{document}\n");
}
