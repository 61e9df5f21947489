/* Names from the libraries of Pascal and C, and what PCL has in their place. */
#ifndef PARSER_FOREIGN_NAMES_H
#define PARSER_FOREIGN_NAMES_H

/* What to write instead of a routine, or of a constant, in any letter case; or NULL. */
const char *advice_on_routine(const char *name);
const char *advice_on_constant(const char *name);

#endif
