/* The kinds of diagnostics, their stable codes, and the options that choose among warnings.
 * docs/diagnostics.md explains each code, and is what `pclc explain` prints from. */
#ifndef SUPPORT_DIAGNOSTICS_CODES_H
#define SUPPORT_DIAGNOSTICS_CODES_H

#include "support/text.h"

/* The value is the number that users see, as in E201 or W701. Never reuse one. */
typedef enum {
    ERROR_ENCODING = 101,
    ERROR_STRAY_CHARACTER = 102,
    ERROR_FOREIGN_LETTER = 103,
    ERROR_CURLY_QUOTES = 104,
    ERROR_UNCLOSED = 105,
    ERROR_FOREIGN_COMMENT = 106,
    ERROR_FOREIGN_OPERATOR = 107,
    ERROR_NUMBER = 108,
    ERROR_CHARACTER_LITERAL = 109,
    ERROR_ESCAPE = 110,

    ERROR_SYNTAX = 201,
    ERROR_MISSING_SEMICOLON = 202,
    ERROR_SEMICOLON_BEFORE_ELSE = 203,
    ERROR_ASSIGNMENT_SIGN = 204,
    ERROR_FOREIGN_CONSTRUCT = 205,
    ERROR_ARRAY_SYNTAX = 206,
    ERROR_MISSING_PARENTHESES = 207,
    ERROR_CHAINED_COMPARISON = 208,
    ERROR_MISSPELT_KEYWORD = 209,
    ERROR_UNBALANCED_BLOCK = 210,

    ERROR_UNDECLARED = 301,
    ERROR_REDECLARED = 302,
    ERROR_NEEDS_FORWARD = 303,
    ERROR_FORWARD = 304,
    ERROR_WRONG_KIND_OF_NAME = 305,
    ERROR_RESULT = 306,
    ERROR_LABEL = 307,

    ERROR_ARRAY_SIZE = 401,
    ERROR_ARRAY_BY_VALUE = 402,
    ERROR_TYPE_MISMATCH = 403,
    ERROR_OPERAND = 404,
    ERROR_CHAR_ORDER = 405,
    ERROR_POINTER_ARITHMETIC = 406,
    ERROR_REAL_QUOTIENT = 407,
    ERROR_ARGUMENT_COUNT = 408,
    ERROR_NOT_A_PLACE = 409,
    ERROR_KIND_OF_CALL = 410,
    ERROR_NEW_OR_DISPOSE = 411,

    ERROR_LIMIT = 501,
    ERROR_QUADRUPLES = 601, /* any flaw in a .imm file */

    WARNING_RESULT_UNSET = 701,
    WARNING_UNINITIALIZED = 702,
    WARNING_ARRAY_BOUNDS = 703,
    WARNING_DIVISION_BY_ZERO = 704,
    WARNING_STRING_WRITE = 705,
    WARNING_UNUSED_VARIABLE = 706,
    WARNING_UNUSED_LABEL = 707,
    WARNING_UNUSED_SUBPROGRAM = 708,
    WARNING_UNREACHABLE = 709,
    WARNING_EMPTY_BODY = 710,
    WARNING_MISLEADING_INDENTATION = 711,
    WARNING_DANGLING_ELSE = 712,
    WARNING_PARAMETER_SET = 713,
    WARNING_PROFILE = 714,

    FIRST_WARNING = WARNING_RESULT_UNSET,
    LAST_WARNING = WARNING_PROFILE,
} DiagnosticCode;

/* What stands before the number, as in E109 and W702. */
static inline char code_letter(DiagnosticCode code)
{
    return code >= FIRST_WARNING ? 'W' : 'E';
}

/* A bit for each warning that is switched by its name. */
typedef struct {
    unsigned on, off;
} WarningSwitches;

/* A zeroed one holds the defaults. */
typedef struct {
    bool silent, all, as_errors; /* -w, -Wall, -Werror */
    WarningSwitches shown;       /* -WNAME, -Wno-NAME */
    WarningSwitches fatal;       /* -Werror=NAME, -Wno-error=NAME */
} WarningSettings;

/* Takes -w, -Wall, -Wextra, -Werror, -Werror=NAME, -WNAME, or the -Wno- form of one. Returns false
 * for any other word. */
bool warning_option_take(WarningSettings *settings, const char *word);
bool warning_is_on(WarningSettings settings, DiagnosticCode code);
bool warning_is_error(WarningSettings settings, DiagnosticCode code);

/* The NAME of -WNAME. */
const char *warning_name(DiagnosticCode code);

/* Appends the explanation of "E201", "W701" or a warning's name, with a wrong and a mended
 * program. Returns false if there is no such code. */
bool explain_diagnostic(const char *code, Text *out);

#endif
