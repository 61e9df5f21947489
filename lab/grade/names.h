/* People's names, as archives, folders and spreadsheets spell them. */
#ifndef LAB_GRADE_NAMES_H
#define LAB_GRADE_NAMES_H

#include "support/arena.h"

/* The text itself if it is UTF-8. Otherwise it is taken to come from a Greek Windows, whose zip
 * files use code page 737 and whose spreadsheets use 1253. */
const char *name_in_utf8(Arena *arena, const char *text);

/* What two spellings of one name have in common: its words in sorted order, in lower case, and
 * without Greek accents. */
const char *name_key(Arena *arena, const char *name);

#endif
