/* Commands as people type them: splitting into words, and quoting. */
#include "support/command_line.h"

#include <ctype.h>

/* Copies one word without its quotes. Returns where it ends, or NULL if a quote stays open. */
static const char *take_word(const char *next, char *word)
{
    char quote = 0;
    for (; *next && (quote || !isspace((unsigned char)*next)); next++) {
        if (quote ? *next == quote : *next == '\'' || *next == '"')
            quote = quote ? '\0' : *next;
        else if (*next == '\\' && quote != '\'' && next[1])
            *word++ = *++next;
        else
            *word++ = *next;
    }
    return quote ? NULL : next;
}

bool command_split(Arena *arena, const char *line, StringVec *words)
{
    char *word = arena_alloc(arena, strlen(line) + 1);
    while (line) {
        while (isspace((unsigned char)*line))
            line++;
        if (!*line)
            return true;
        line = take_word(line, word);
        VEC_PUSH(arena, words, word);
        word += strlen(word) + 1;
    }
    return false;
}

void command_quote(Text *text, const char *word)
{
    const char *next = word;
    while (isalnum((unsigned char)*next) || (*next && strchr("_-+=/.,:@%", *next)))
        next++;
    if (!*next && next != word) {
        text_add(text, word);
        return;
    }
    text_add_char(text, '\'');
    for (next = word; *next; next++) {
        if (*next == '\'')
            text_add(text, "'\\'");
        text_add_char(text, *next);
    }
    text_add_char(text, '\'');
}
