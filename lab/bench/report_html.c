/* The report as one web page, which needs no script and no other file. */
#include "lab/bench/report.h"

#include "lab/bench/plot.h"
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

static void add_line(Text *out, const Table *table, const Line *line)
{
    text_add(out, line->failed ? "<tr class=\"failed\">" : "<tr>");
    for (int i = 0; i < line->fields.count; i++)
        add_element(out, "td", line->fields.items[i]);
    text_add(out, "<td class=\"bar\">");
    if (line->bar.median > 0)
        plot_bar(out, line->bar, table->longest_bar);
    text_add(out, "</td>");
    add_element(out, "td class=\"remark\"", line->remark);
    text_add(out, "</tr>\n");
}

static void add_table(Text *out, const Table *table)
{
    add_element(out, "h2", table->title);
    text_add(out, "\n<div class=\"scroll\"><table>\n<tr>");
    for (int i = 0; i < table->headings.count; i++)
        add_element(out, "th", table->headings.items[i]);
    text_add(out, "<th></th><th></th></tr>\n");
    for (int i = 0; i < table->lines.count; i++)
        add_line(out, table, &table->lines.items[i]);
    text_add(out, "</table></div>\n");
    if (table->note)
        add_element(out, "p", table->note);
}

/* How many trials, from `first` on, run one program at some size. */
static int count_sizes(const Results *results, int first)
{
    const Trial *trials = results->trials.items;
    int end = first;
    while (end < results->trials.count && trials[end].size > 0 &&
           strcmp(trials[end].program, trials[first].program) == 0)
        end++;
    return end - first;
}

static void add_plots(Arena *arena, Text *out, const Results *results)
{
    const char *metric = metric_table[leading_metric(results)].name;
    for (int first = 0, count; first < results->trials.count; first += MAX(count, 1)) {
        const Trial *trials = &results->trials.items[first];
        count = count_sizes(results, first);
        if (count < 2)
            continue;
        add_element(out, "h2", arena_printf(arena, "%s: %s against size", trials->program, metric));
        plot_against_size(arena, out, results, trials, count);
    }
}

void report_html(Arena *arena, const Results *results, Text *out)
{
    Tables tables = tables_of(arena, results);
    text_printf(out,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<title>pclc bench</title>\n<style>\n%s</style>\n</head>\n<body>\n"
                "<h1>pclc bench</h1>\n<dl>",
                embedded_find("lab/bench/report.css")->bytes);
    for (int i = 0; i < tables.facts.count; i++) {
        add_element(out, "dt", tables.facts.items[i].name);
        add_element(out, "dd", tables.facts.items[i].value);
    }
    text_add(out, "</dl>\n");
    for (int i = 0; i < tables.notes.count; i++)
        add_element(out, "p", tables.notes.items[i]);
    /* A page is read from the top, so here the overview comes first. */
    if (tables.has_summary)
        add_table(out, &VEC_LAST(&tables.tables));
    add_plots(arena, out, results);
    for (int i = 0; i < results->trials.count; i++)
        add_table(out, &tables.tables.items[i]);
    text_add(out, "</body>\n</html>\n");
}
