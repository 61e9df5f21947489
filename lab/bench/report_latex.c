/* The report as a LaTeX document. It uses only packages that every installation has, and each table
 * can be copied into another document by itself. */
#include "lab/bench/report.h"

#include "lab/bench/tables.h"
#include "lab/report/escape.h"

enum {
    UPRIGHT_COLUMNS = 8 /* more need the page turned on its side */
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

static void add_fields(Text *out, const StringVec *fields)
{
    for (int i = 0; i < fields->count; i++) {
        text_add(out, i > 0 ? " & " : "");
        escape_latex(out, fields->items[i]);
    }
    text_add(out, " \\\\*\n");
}

static void add_line(Text *out, const Line *line)
{
    add_fields(out, &line->fields);
    if (line->remark[0] == '\0')
        return;
    text_printf(out, "\\multicolumn{%d}{p{10cm}}{\\quad\\footnotesize\\itshape ",
                line->fields.count);
    escape_latex(out, line->remark);
    text_add(out, "} \\\\*\n");
}

static void add_table(Text *out, const Table *table)
{
    text_printf(out, "\\begin{longtable}{l*{%d}{r}}\n\\caption{", table->headings.count - 1);
    escape_latex(out, table->title);
    text_add(out, "} \\\\*\n\\hline\n");
    add_fields(out, &table->headings);
    text_add(out, "\\hline\n\\endhead\n");
    for (int i = 0; i < table->lines.count; i++)
        add_line(out, &table->lines.items[i]);
    text_add(out, "\\hline\n\\end{longtable}\n\n");
    if (table->note)
        add_paragraph(out, table->note);
}

void report_latex(Arena *arena, const Results *results, Text *out)
{
    Tables tables = tables_of(arena, results);
    bool is_wide =
        tables.tables.count > 0 && tables.tables.items[0].headings.count > UPRIGHT_COLUMNS;
    text_printf(out,
                "\\documentclass{article}\n"
                "\\usepackage[a4paper,margin=15mm,includefoot%s]{geometry}\n"
                "\\usepackage{longtable}\n"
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
    for (int i = 0; i < tables.tables.count; i++)
        add_table(out, &tables.tables.items[i]);
    text_add(out, "\\end{document}\n");
}
