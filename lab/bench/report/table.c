/* The report for a terminal: aligned columns, with bars. */
#include "lab/bench/report/report.h"

#include "lab/bench/tables.h"
#include "lab/report/escape.h"
#include "support/source.h"

#include <math.h>

enum {
    BAR_COLUMNS = 24,
    PAGE_COLUMNS = 100
};

static int width_of(const char *string)
{
    return character_count(string, strlen(string));
}

static void add_spaces(Text *out, int count)
{
    text_printf(out, "%*s", count, "");
}

/* Returns how many columns it took. */
static int add_bar(Text *out, double share)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    int columns = 0;
    for (int left = (int)ceil(share * BAR_COLUMNS * 8); left > 0; left -= 8, columns++)
        text_add(out, eighths[MIN(left, 8)]);
    return columns;
}

static void add_fields(Text *out, const StringVec *fields, const int *widths)
{
    for (int i = 0; i < fields->count; i++) {
        int padding = widths[i] - width_of(fields->items[i]);
        add_spaces(out, i == 0 ? 2 : 2 + padding);
        escape_terminal(out, fields->items[i]);
        add_spaces(out, i == 0 ? padding : 0);
    }
}

static void add_line(Text *out, const Table *table, const Line *line, const int *widths)
{
    add_fields(out, &line->fields, widths);
    int padding = 0;
    if (line->bar.value > 0) {
        add_spaces(out, 2);
        padding = BAR_COLUMNS - add_bar(out, fmin(line->bar.value / table->longest_bar, 1));
    }
    if (line->remark[0] != '\0') {
        add_spaces(out, padding + 2);
        escape_terminal(out, line->remark);
    }
    text_add_char(out, '\n');
}

/* Breaks the paragraph into lines, at spaces. */
static void add_paragraph(Text *out, const char *paragraph, int indent)
{
    Text words = {0};
    escape_terminal(&words, paragraph);
    add_spaces(out, indent);
    int column = indent;
    char *rest = words.bytes;
    for (const char *word; (word = strsep(&rest, " "));) {
        if (column > indent) {
            bool fits = column + 1 + width_of(word) <= PAGE_COLUMNS;
            text_add_char(out, fits ? ' ' : '\n');
            add_spaces(out, fits ? 0 : indent);
            column = fits ? column + 1 : indent;
        }
        text_add(out, word);
        column += width_of(word);
    }
    text_add_char(out, '\n');
    text_free(&words);
}

static void add_table(Arena *arena, Text *out, const Table *table)
{
    int *widths = NEW_ARRAY(arena, int, table->headings.count);
    for (int column = 0; column < table->headings.count; column++) {
        widths[column] = MAX(width_of(table->headings.items[column]), 5);
        for (int i = 0; i < table->lines.count; i++) {
            int width = width_of(table->lines.items[i].fields.items[column]);
            widths[column] = MAX(widths[column], width);
        }
    }
    text_add_char(out, '\n');
    add_paragraph(out, table->title, 0);
    add_fields(out, &table->headings, widths);
    text_add_char(out, '\n');
    for (int i = 0; i < table->lines.count; i++)
        add_line(out, table, &table->lines.items[i], widths);
    for (int i = 0; i < table->notes.count; i++)
        add_paragraph(out, table->notes.items[i], 2);
}

void report_table(Arena *arena, const Results *results, Text *out)
{
    Tables tables = tables_of(arena, results);
    for (int i = 0; i < tables.facts.count; i++) {
        text_printf(out, "%-10s", tables.facts.items[i].name);
        escape_terminal(out, tables.facts.items[i].value);
        text_add_char(out, '\n');
    }
    for (int i = 0; i < tables.tables.count; i++)
        add_table(arena, out, &tables.tables.items[i]);
    text_add_char(out, '\n');
    for (int i = 0; i < tables.notes.count; i++)
        add_paragraph(out, tables.notes.items[i], 0);
}
