/* A line `@include NAME` of page/page.html stands for that file, and `@data` for the data. All of
 * a user's text is in the data, which the scripts put on the page as text nodes. */
#include "lab/explore/page.h"

#include "lab/explore/pack.h"
#include "support/embedded.h"

#include <stdio.h>

enum {
    MAX_PLAIN_DATA = 3 << 20
};

static const char *page_file(const char *name, int length)
{
    char path[80];
    snprintf(path, sizeof path, "lab/explore/page/%.*s", length, name);
    const EmbeddedFile *file = embedded_find(path);
    if (!file)
        internal_error("%s is missing", path);
    return file->bytes;
}

/* The page's scripts are modules, which become one by losing their imports. So no two of them may
 * declare the same name. */
static void add_without_imports(Text *out, const char *file)
{
    static const char import[] = "\nimport ";
    for (const char *next; (next = strstr(file, import)); file = strchr(next, ';') + 1)
        text_add_bytes(out, file, (size_t)(next - file));
    text_add(out, file);
}

/* Without a `<`, nothing in a string can end the script element or open a comment in it. */
static int add_json(const char *bytes, size_t length, void *out)
{
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == '<')
            text_add(out, "\\u003c");
        else
            text_add_char(out, bytes[i]);
    }
    return 0;
}

static void add_data(Text *out, const json_t *data)
{
    Text plain = {0};
    json_dump_callback(data, add_json, &plain, JSON_COMPACT);
    if (plain.length <= MAX_PLAIN_DATA)
        text_add(out, text_string(&plain));
    else
        add_packed(out, &plain);
    text_free(&plain);
}

void write_page(Text *out, const json_t *data)
{
    static const char name[] = "page.html", include[] = "@include ", here[] = "@data\n";
    const int prefix = (int)strlen(include);
    for (const char *line = page_file(name, (int)strlen(name)); *line;) {
        int length = (int)strcspn(line, "\n");
        if (strncmp(line, include, (size_t)prefix) == 0)
            add_without_imports(out, page_file(line + prefix, length - prefix));
        else if (strncmp(line, here, strlen(here)) == 0)
            add_data(out, data);
        else
            text_printf(out, "%.*s\n", length, line);
        line += length + (line[length] == '\n');
    }
}
