/* Commands as people type them: splitting into words, and quoting. */
#ifndef SUPPORT_COMMAND_LINE_H
#define SUPPORT_COMMAND_LINE_H

#include "support/text.h"
#include "support/vec.h"

/* Splits a command as a user typed it ("gcc -O2 'my file.c'") at blanks, honouring quotes and
 * backslashes and expanding nothing. Returns false if a quote is not closed. */
bool command_split(Arena *arena, const char *line, StringVec *words);

/* Appends `word` so that a shell, or command_split, reads it back as one word. */
void command_quote(Text *text, const char *word);

#endif
