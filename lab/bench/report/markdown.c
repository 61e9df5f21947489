/* The report in Markdown, with GitHub's tables. */
#include "lab/bench/report/report.h"

#include "lab/bench/tables.h"
#include "lab/report/escape.h"

static void add_between(Text *out, const char *before, const char *string, const char *after)
{
    text_add(out, before);
    escape_markdown(out, string);
    text_add(out, after);
}

static void add_line(Text *out, const StringVec *fields, const char *remark)
{
    for (int i = 0; i < fields->count; i++)
        add_between(out, "| ", fields->items[i], " ");
    add_between(out, "| ", remark, " |\n");
}

static void add_table(Text *out, const Table *table)
{
    add_between(out, "\n## ", table->title, "\n\n");
    add_line(out, &table->headings, "");
    for (int i = 0; i < table->headings.count; i++)
        text_add(out, i == 0 ? "| --- " : "| ---: ");
    text_add(out, "| --- |\n");
    for (int i = 0; i < table->lines.count; i++)
        add_line(out, &table->lines.items[i].fields, table->lines.items[i].remark);
    for (int i = 0; i < table->notes.count; i++)
        add_between(out, "\n", table->notes.items[i], "\n");
}

void report_markdown(Arena *arena, const Results *results, Text *out)
{
    Tables tables = tables_of(arena, results);
    text_add(out, "# pclc bench\n\n");
    for (int i = 0; i < tables.facts.count; i++) {
        text_printf(out, "- **%s:**", tables.facts.items[i].name);
        add_between(out, " ", tables.facts.items[i].value, "\n");
    }
    for (int i = 0; i < tables.notes.count; i++)
        add_between(out, "\n", tables.notes.items[i], "\n");
    for (int i = 0; i < tables.tables.count; i++)
        add_table(out, &tables.tables.items[i]);
}
