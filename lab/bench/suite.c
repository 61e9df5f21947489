/* Reads the suite's list of sizes, and makes its inputs. examples/bench/sizes.txt describes both.
 */
#include "lab/bench/suite.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

const EmbeddedFile *suite_file(Arena *arena, const char *program, const char *extension)
{
    return embedded_find(arena_printf(arena, "examples/bench/%s%s", program, extension));
}

static const char *take_word(char **line)
{
    const char *word = strsep(line, " ");
    if (!*line)
        internal_error("a line of examples/bench/sizes.txt ends early, at '%s'", word);
    *line += strspn(*line, " ");
    return word;
}

Suite suite_read(Arena *arena)
{
    Suite suite = {0};
    const EmbeddedFile *file = suite_file(arena, "sizes", ".txt");
    char *rest = arena_string(arena, file->bytes, file->length);
    const char *heading = "[]";
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (line[0] == '[')
            heading = line;
        if (!isalpha((unsigned char)line[0]))
            continue;
        SuiteSize size = {.program = take_word(&line), .sets = heading};
        size.name = take_word(&line);
        size.size = strtoll(take_word(&line), NULL, 10);
        size.last_line = line;
        VEC_PUSH(arena, &suite, size);
    }
    return suite;
}

static bool is_in_set(const SuiteSize *size, const char *set)
{
    for (const char *word = size->sets + 1; *word;) {
        size_t length = strcspn(word, " ]");
        if (length == strlen(set) && strncmp(word, set, length) == 0)
            return true;
        word += length + 1;
    }
    return false;
}

bool suite_add_set(Arena *arena, const Suite *suite, const char *set, StringVec *programs)
{
    int before = programs->count;
    for (int i = 0; i < suite->count; i++)
        if (strcmp(suite->items[i].name, "full") == 0 && is_in_set(&suite->items[i], set))
            VEC_PUSH(arena, programs, suite->items[i].program);
    return programs->count > before;
}

void suite_add_input(Arena *arena, const char *program, int64_t size, Text *out)
{
    text_printf(out, "%" PRId64 "\n", size);
    const EmbeddedFile *sample = suite_file(arena, program, ".input");
    bool reads_numbers = strcspn(sample->bytes, "\n") + 1 < sample->length;
    for (int64_t i = 0, seed = 1; reads_numbers && i < size; i++) {
        seed = seed * 48271 % 2147483647;
        text_add_integer(out, seed % 2000001 - 1000000);
        text_add_char(out, '\n');
    }
}

/* The first sentence of the comment that opens the program. */
static void add_description(Text *out, const char *source)
{
    for (const char *next = source + strlen("(* "); *next != '.'; next++)
        if (!isspace((unsigned char)next[0]) || !isspace((unsigned char)next[1]))
            text_add_bytes(out, next, 1);
}

void suite_describe(Arena *arena, Text *out)
{
    Suite suite = suite_read(arena);
    for (int i = 0; i < suite.count; i++) {
        SuiteSize size = suite.items[i];
        if (strcmp(size.name, "full") != 0)
            continue;
        text_printf(out, "%-12s %-17s n = %-8" PRId64 " ", size.program, size.sets, size.size);
        add_description(out, suite_file(arena, size.program, ".pcl")->bytes);
        text_add_char(out, '\n');
    }
}
