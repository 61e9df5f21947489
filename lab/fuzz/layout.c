/* Breaks a program into lines and indents them. */
#include "lab/fuzz/layout.h"

#include <ctype.h>

typedef struct {
    Text out, line;
    int indent;
    int open_parentheses;
} Layout;

static size_t quoted_length(const char *text)
{
    size_t length = 1;
    while (text[length] && text[length] != text[0])
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return text[length] ? length + 1 : length;
}

size_t token_length(const char *text)
{
    if (*text == '\'' || *text == '"')
        return quoted_length(text);
    const char *close = strncmp(text, "(*", 2) == 0 ? strstr(text, "*)") : NULL;
    if (close)
        return (size_t)(close - text) + 2;
    size_t length = 0;
    bool is_number = isdigit((unsigned char)*text);
    while (isalnum((unsigned char)text[length]) || text[length] == '_' ||
           (is_number && (text[length] == '.' || (text[length] == '-' && text[length - 1] == 'e'))))
        length++;
    return length == 0 && *text ? 1 : length;
}

bool starts_with_token(const char *text, const char *word)
{
    return strncmp(text, word, strlen(word)) == 0 && token_length(text) == strlen(word);
}

bool has_token(const char *text, const char *word)
{
    while (*text && !starts_with_token(text, word))
        text += token_length(text);
    return *text;
}

/* Writes the pending line, if there is one, with `ending` after it. */
static void end_line(Layout *layout, const char *ending)
{
    Text *line = &layout->line;
    while (line->length > 0 && line->bytes[line->length - 1] == ' ')
        line->bytes[--line->length] = '\0';
    if (line->length == 0)
        return;
    text_printf(&layout->out, "%*s%s%s\n", 2 * MAX(layout->indent, 0), "", line->bytes, ending);
    if (starts_with_token(line->bytes, "program") || starts_with_token(line->bytes, "procedure") ||
        starts_with_token(line->bytes, "function"))
        layout->indent++;
    line->length = 0;
}

static void add_token(Layout *layout, const char *token, size_t length)
{
    Text *line = &layout->line;
    if (isspace((unsigned char)*token)) {
        if (line->length > 0 && line->bytes[line->length - 1] != ' ')
            text_add_char(line, ' ');
    } else if (*token == ';' && layout->open_parentheses == 0) {
        end_line(layout, ";");
    } else if (starts_with_token(token, "begin")) {
        layout->indent -= line->length == 0;
        text_add(line, "begin");
        end_line(layout, "");
        layout->indent++;
    } else if (starts_with_token(token, "end")) {
        end_line(layout, ";");
        layout->indent--;
        text_add(line, "end");
    } else {
        if (length == 1)
            layout->open_parentheses += (*token == '(') - (*token == ')');
        text_add_bytes(line, token, length);
    }
}

const char *lay_out(Arena *arena, const char *source)
{
    Layout layout = {0};
    for (size_t length; *source; source += length) {
        if (strncmp(source, SETUP_MARK, strlen(SETUP_MARK)) == 0) {
            length = strcspn(source, "\n");
            text_add_bytes(&layout.line, source, length);
            end_line(&layout, "");
        } else {
            length = token_length(source);
            add_token(&layout, source, length);
        }
    }
    end_line(&layout, "");
    const char *text = arena_string(arena, text_string(&layout.out), layout.out.length);
    text_free(&layout.out);
    text_free(&layout.line);
    return text;
}

void program_input(const char *source, Text *input)
{
    static const char opening[] = "(* input: ", closing[] = " *)";
    while ((source = strstr(source, opening))) {
        const char *end = strstr(source, closing);
        source += strlen(opening);
        text_add_bytes(input, source, end > source ? (size_t)(end - source) : 0);
        text_add_char(input, '\n');
    }
}
