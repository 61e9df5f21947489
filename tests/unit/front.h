/* Testing the front end on program texts, in the test's own process. The file is called p.pcl. */
#ifndef TESTS_UNIT_FRONT_H
#define TESTS_UNIT_FRONT_H

#include "support/diagnostics.h"
#include "tests/unit/quads.h"

/* The diagnostics of parsing and checking, for the caller to free. */
Diagnostics diagnose_source(const char *bytes, size_t length, DiagnosticSettings settings);

/* The same rendered, after warning options such as "-Wall -Werror". */
const char *diagnostics_of(const char *options, const char *program);

/* A program whose line 6 is `statements`. It has the variables i, j : integer; r : real;
 * b : boolean; c : char; a : array [5] of integer; m, a matrix; p : ^integer; q : ^array of
 * integer; and `function f(n : integer) : integer`, `procedure g()` and `procedure set(var n :
 * integer)`. */
const char *with_statements(const char *statements);

/* The byte of the source at a position. */
const char *find_position(SourceLines lines, Pos pos);

/* A mistake, and the only diagnostic that it must get. */
typedef struct {
    const char *text; /* a program, or else statements for with_statements */
    const char *at;   /* "LINE:COLUMN" */
    const char *part; /* of the message or of a note */
    DiagnosticCode code;
    bool edits_mend; /* the suggested edits make the program correct */
} Mistake;

void assert_diagnosed(const Mistake *mistake, const char *options);

#endif
