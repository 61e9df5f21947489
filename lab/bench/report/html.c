/* The report as one web page, which needs no script and no other file. */
#include "lab/bench/report/report.h"

#include "lab/bench/tables.h"
#include "lab/report/escape.h"
#include "support/embedded.h"

/* `tag` may go on with attributes. */
static void add_element(Text *out, const char *tag, const char *content)
{
    text_printf(out, "<%s>", tag);
    escape_xml(out, content, strlen(content));
    text_printf(out, "</%.*s>", (int)strcspn(tag, " "), tag);
}

/* With its whisker, on a scale that ends at `longest`. */
static void add_bar(Text *out, Estimate bar, double longest)
{
    double scale = 99 / longest, low = scale * bar.low, high = scale * bar.high;
    text_printf(out,
                "<svg height=\"14\" aria-hidden=\"true\"><rect width=\"%.2f%%\" height=\"14\"/>",
                scale * bar.value);
    if (low < high) {
        text_printf(out, "<line x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"7\" y2=\"7\"/>", low, high);
        for (int side = 0; side < 2; side++)
            text_printf(out, "<line x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"3\" y2=\"11\"/>",
                        side ? high : low, side ? high : low);
    }
    text_add(out, "</svg>");
}

static void add_line(Text *out, const Table *table, const Line *line)
{
    text_add(out, line->failed ? "<tr class=\"failed\">" : "<tr>");
    for (int i = 0; i < line->fields.count; i++)
        add_element(out, "td", line->fields.items[i]);
    text_add(out, table->longest_bar > 0 ? "<td class=\"bar\">" : "<td>");
    if (line->bar.value > 0)
        add_bar(out, line->bar, table->longest_bar);
    text_add(out, "</td>");
    add_element(out, *line->remark ? "td class=\"remark\"" : "td", line->remark);
    text_add(out, "</tr>\n");
}

static void add_table(Text *out, const Table *table)
{
    text_add(out, "<section>");
    add_element(out, "h2", table->title);
    text_add(out, "\n<div class=\"scroll\"><table>\n<thead><tr>");
    for (int i = 0; i < table->headings.count; i++)
        add_element(out, "th", table->headings.items[i]);
    text_add(out, "<th></th><th></th></tr></thead>\n");
    for (int i = 0; i < table->lines.count; i++)
        add_line(out, table, &table->lines.items[i]);
    text_add(out, "</table></div>\n");
    for (int i = 0; i < table->notes.count; i++)
        add_element(out, "p", table->notes.items[i]);
    text_add(out, "</section>\n");
}

void report_html(Arena *arena, const Results *results, Text *out)
{
    Tables tables = tables_of(arena, results);
    text_printf(out,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<title>pclc bench</title>\n<style>\n%s</style>\n</head>\n<body>\n"
                "<h1>pclc bench</h1>\n<dl>",
                embedded_find("lab/bench/report/report.css")->bytes);
    for (int i = 0; i < tables.facts.count; i++) {
        add_element(out, "dt", tables.facts.items[i].name);
        add_element(out, "dd", tables.facts.items[i].value);
    }
    text_add(out, "</dl>\n");
    for (int i = 0; i < tables.notes.count; i++)
        add_element(out, "p", tables.notes.items[i]);
    /* A page is read from the top, so here the overview comes first. */
    for (int i = results->trials.count; i < tables.tables.count; i++)
        add_table(out, &tables.tables.items[i]);
    Figures figures = figures_of(arena, results);
    for (int i = 0; i < figures.count; i++)
        if (!figures.items[i].has_bars) /* those stand in the tables */
            figure_to_svg(out, &figures.items[i]);
    for (int i = 0; i < results->trials.count; i++)
        add_table(out, &tables.tables.items[i]);
    text_add(out, "</body>\n</html>\n");
}
