/* Cutting pclc's output into sections. It reads the text, so it serves both back ends. */
#include "lab/diff/sections.h"

#include "support/source.h"

#include <ctype.h>
#include <stdlib.h>

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static StringVec lines_of(Arena *arena, const Text *text)
{
    SourceLines spans = source_lines(&(Source){"", text_string(text), text->length}, arena);
    StringVec lines = {0};
    for (int i = 0; i < spans.count; i++)
        VEC_PUSH(arena, &lines, arena_string(arena, spans.items[i].bytes, spans.items[i].length));
    return lines;
}

/* The name ends at a comma. */
static Section *open_section(Sections *sections, const char *name)
{
    Name *entry = name_intern(sections->arena, &sections->by_name, name, strcspn(name, ","));
    Section *section = entry->meaning = NEW(sections->arena, Section);
    section->name = entry->text;
    VEC_PUSH(sections->arena, &sections->list, section);
    return section;
}

const Section *section_named(const Sections *sections, const char *name)
{
    static const Section empty = {.name = ""};
    const Name *entry = name_find(&sections->by_name, name, strlen(name));
    return entry ? entry->meaning : &empty;
}

/* ---- Quadruples ---- */

/* The last field, if that is a number: no result is one, so it is a jump's target. */
static const char *jump_target(const char *line)
{
    const char *blank = strrchr(line, ' ');
    return isdigit((unsigned char)*line) && isdigit((unsigned char)blank[1]) ? blank + 1 : NULL;
}

static void add_quadruple(Arena *arena, Section *section, const char *line, const bool *is_target)
{
    char *rest;
    long number = strtol(line, &rest, 10);
    const char *quad = rest + strlen(": "), *target = jump_target(line);
    if (is_target[number])
        VEC_PUSH(arena, &section->lines, arena_printf(arena, ".L%ld:", number));
    VEC_PUSH(arena, &section->lines,
             target ? arena_printf(arena, "    %.*s.L%s", (int)(target - quad), quad, target)
                    : arena_printf(arena, "    %s", quad));
    section->size++;
}

Sections split_quadruples(Arena *arena, const Text *listing)
{
    Sections sections = {.arena = arena};
    StringVec lines = lines_of(arena, listing);
    bool *is_target = NEW_ARRAY(arena, bool, lines.count + 1);
    for (int i = 0; i < lines.count; i++)
        if (jump_target(lines.items[i]))
            is_target[strtol(jump_target(lines.items[i]), NULL, 10)] = true;

    Section *data = open_section(&sections, DATA_SECTION), *section = data;
    for (int i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *quad = line + strspn(line, "0123456789");
        if (starts_with(quad, ": unit, "))
            section = open_section(&sections, quad + strlen(": unit, "));
        if (quad > line)
            add_quadruple(arena, section, line, is_target);
        else if (starts_with(line, "; global ") || starts_with(line, "; string "))
            VEC_PUSH(arena, &data->lines, line);
    }
    return sections;
}

Sections split_fragment(Arena *arena, const Text *listing)
{
    Sections sections = {.arena = arena};
    open_section(&sections, DATA_SECTION);
    Section *section = open_section(&sections, "fragment");
    section->lines = lines_of(arena, listing);
    section->size = section->lines.count;
    return sections;
}

/* ---- Assembly ---- */

/* Either back end puts a prefix and a dot before a user's name. `pcl_main` is the main program
 * itself, unless that has come already. */
static const char *opened_function(const Sections *sections, const char *line,
                                   const char *main_name)
{
    if (!starts_with(line, "\t.type\t") || !strstr(line, "@function"))
        return NULL;
    const char *symbol = line + strlen("\t.type\t"), *dot = strchr(symbol, '.');
    if (starts_with(symbol, "pcl_main,") && !*section_named(sections, main_name)->name)
        return main_name;
    return dot ? dot + 1 : NULL;
}

static void add_assembly_line(Arena *arena, Section *section, const char *line)
{
    int label = (int)strcspn(line, "\t");
    if (label > 0 && line[label - 1] == ':')
        VEC_PUSH(arena, &section->lines, arena_string(arena, line, (size_t)label));
    const char *op = line + label + (line[label] == '\t');
    if (!*op || *op == '#' || starts_with(op, ".loc") || starts_with(op, ".cfi"))
        return;
    int length = (int)strcspn(op, "\t");
    VEC_PUSH(arena, &section->lines,
             op[length] ? arena_printf(arena, "    %-7.*s %s", length, op, op + length + 1)
                        : arena_printf(arena, "    %s", op));
    section->size += *op != '.';
}

Sections split_assembly(Arena *arena, const Text *assembly, const char *main_name)
{
    Sections sections = {.arena = arena};
    StringVec lines = lines_of(arena, assembly);
    Section *data = open_section(&sections, DATA_SECTION), *section = data;
    for (int i = 0; i < lines.count; i++) {
        const char *line = lines.items[i], *name = opened_function(&sections, line, main_name);
        if (name)
            section = open_section(&sections, name);
        else if (starts_with(line, "\t.size\t"))
            section = data;
        else
            add_assembly_line(arena, section, line);
    }
    return sections;
}
