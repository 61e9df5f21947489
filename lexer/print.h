/* The output of --emit=tokens. */
#ifndef LEXER_PRINT_H
#define LEXER_PRINT_H

#include "support/diagnostics.h"

/* A line for each token of the diagnostics' source: its position, its class and its text. */
void print_tokens(Text *out, Diagnostics *diagnostics);

#endif
