/* What the rules of lexer/scanner.l call. Each function works on the scanner's current token,
 * whose text and span are set, and returns the kind that the parser is to see. */
#ifndef LEXER_ACTIONS_H
#define LEXER_ACTIONS_H

#include "lexer/scanner.h"

/* No token: scan on. */
#define TOKEN_SKIPPED TOKEN_COUNT

/* ---- literals.c ---- */

TokenKind scan_integer(Scanner *scanner);
TokenKind scan_real(Scanner *scanner);
TokenKind scan_malformed_real(Scanner *scanner);
TokenKind scan_char(Scanner *scanner);
TokenKind scan_string(Scanner *scanner);
TokenKind scan_pascal_string(Scanner *scanner);
TokenKind scan_pascal_number(Scanner *scanner);
TokenKind scan_curly_quotes(Scanner *scanner);

/* ---- mistakes.c ---- */

/* Reports a file that is not text in UTF-8 or a one-byte encoding. */
bool check_encoding(Scanner *scanner);

TokenKind scan_foreign_name(Scanner *scanner);
TokenKind scan_foreign_comment(Scanner *scanner);
TokenKind scan_stray(Scanner *scanner);
TokenKind scan_unclosed_comment(Scanner *scanner);

/* Ends the scan early: what follows cannot be made sense of. */
TokenKind scanner_give_up(Scanner *scanner);

/* Marks the current line as unclear. Returns whether it was so already, in which case another
 * error would most likely be an echo of the first. */
bool scanner_mark_unclear(Scanner *scanner);

/* The same for a token whose purpose is plain, although what stands in for it may not fit. */
bool scanner_mark_stand_in(Scanner *scanner);

#endif
