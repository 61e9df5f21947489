/* The layout of the fuzzer's programs, on which the shrinker relies.
 *
 * Each declaration and simple statement is one line that ends in `;`. A `begin` ends its line, an
 * `end` starts one, and what lies between them is indented, as are a subprogram's locals.
 *
 * Two comments have a meaning. `(* input: TEXT *)` is one line of the program's input, so that the
 * input shrinks with the program. `(* sets NAME *)` starts a line that gives NAME its first value;
 * such a line is never broken. */
#ifndef LAB_FUZZ_LAYOUT_H
#define LAB_FUZZ_LAYOUT_H

#include "support/text.h"
#include "support/vec.h"

#define SETUP_MARK "(* sets "

/* Lays out a program in which `begin` opens only a body or the block of an `if` or `while`. */
const char *lay_out(Arena *arena, const char *source);

void program_input(const char *source, Text *input);

/* The length of the name, literal, comment or single other character that `text` starts with. */
size_t token_length(const char *text);

/* Whether `text` starts with the whole token `word`. */
bool starts_with_token(const char *text, const char *word);

bool has_token(const char *text, const char *word);

#endif
