/* Splits each line into its PCL and its C, and indents both. */
#include "lab/bench/compile/writer.h"

#include "support/arena.h"
#include "support/map.h"

enum {
    DEEPEST_INDENT = 8 /* or a deep nest would consist of spaces */
};

static void add_line(Text *out, int depth, const char *line)
{
    if (line[0] != '\0')
        text_printf(out, "%*s%s\n", 2 * MIN(depth, DEEPEST_INDENT), "", line);
}

static void add_lines(Writer *writer, const char *pcl, const char *c)
{
    add_line(&writer->pcl, writer->depth, pcl);
    add_line(&writer->c, writer->depth, c);
}

static void add_split(Writer *writer, const char *format, va_list args)
{
    Arena arena = {0};
    Text pcl = {0}, c = {0};
    bool is_pcl = true, is_c = true;
    for (const char *next = arena_vprintf(&arena, format, args); *next; next++) {
        if (strchr("{|}", *next)) {
            is_pcl = *next != '|';
            is_c = *next != '{';
            continue;
        }
        text_add_bytes(&pcl, next, is_pcl);
        text_add_bytes(&c, next, is_c);
    }
    add_lines(writer, text_string(&pcl), text_string(&c));
    text_free(&pcl);
    text_free(&c);
    arena_free(&arena);
}

void write_line(Writer *writer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_split(writer, format, args);
    va_end(args);
}

void open_block(Writer *writer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_split(writer, format, args);
    va_end(args);
    add_lines(writer, "begin", "{");
    writer->depth++;
}

void close_block(Writer *writer)
{
    writer->depth--;
    add_lines(writer, "end;", "}");
}

void open_else(Writer *writer)
{
    writer->depth--;
    add_lines(writer, "end else begin", "} else {");
    writer->depth++;
}

void close_before_else(Writer *writer)
{
    writer->depth--;
    add_lines(writer, "end else", "} else");
}

void close_program(Writer *writer)
{
    writer->depth--;
    add_lines(writer, "end.", "}");
}

int random_below(Writer *writer, int limit)
{
    writer->random_state = hash_mix(writer->random_state + 1, 0);
    return (int)(writer->random_state % (uint64_t)limit);
}
