/* Pascal's declarations and types. Each is passed over whole with one message, so that the lines
 * after it are read as they were meant. What only follows from one, such as a use of a name from a
 * `type` section, is passed over in silence. */
#include "parser/repair.h"

static const char *const record_words[] = {"record", "class", "object", NULL};

/* The `;` that ends the declaration, or the `)` of a parameter list; or -1. A type also ends at an
 * initial value. */
static int find_end(Recovery *recovery, int index, bool is_type)
{
    for (int depth = 0;; index++) {
        TokenKind kind = kind_in_any_case(recovery, index);
        if (kind == TOKEN_END_OF_FILE || kind == TOKEN_BEGIN)
            return -1;
        depth +=
            bracket_step(kind) + is_any_word(recovery, index, record_words) - (kind == TOKEN_END);
        if (depth < 0 ||
            (depth == 0 && (kind == TOKEN_SEMICOLON || (is_type && kind == TOKEN_EQUAL))))
            return index;
    }
}

/* ---- Sections ---- */

/* A section is a word and items such as `n = 5;` and `n : integer = 5;`. */
static void impose_section(Recovery *recovery, int at, const char *message)
{
    int end = at + 1;
    while (end > 0 && kind_at(recovery, end) == TOKEN_NAME &&
           (kind_at(recovery, end + 1) == TOKEN_EQUAL ||
            kind_at(recovery, end + 1) == TOKEN_COLON ||
            kind_at(recovery, end + 1) == TOKEN_ASSIGN))
        end = find_end(recovery, end, false) + 1;
    if (end > at + 1)
        impose_foreign(recovery, message, (Repair){.at = at, .removed = end - at});
    impose_stop(recovery, at, ERROR_FOREIGN_CONSTRUCT, message);
}

static void impose_removal(Recovery *recovery, int at, const char *message)
{
    int end = find_end(recovery, at, false);
    if (end > 0)
        impose_foreign(recovery, message,
                       (Repair){.at = at, .removed = end + 1 - at, .edit = "", .is_certain = true});
}

static void report_late_forward(Recovery *recovery, const Repair *repair)
{
    Diagnostics *diagnostics = recovery->diagnostics;
    diagnose(diagnostics, ERROR_FOREIGN_CONSTRUCT, token_span(recovery, repair->at),
             "'forward' stands before the header: 'forward procedure p();'");
    diagnostic_edit(diagnostics, span_at(token_span(recovery, repair->related).begin, 0),
                    "forward ");
    diagnostic_edit(
        diagnostics,
        (Span){gap_before(recovery, repair->at).begin, token_span(recovery, repair->at + 1).end},
        "");
}

/* The header gets an empty block, so its definition will seem to be a second one. */
static void impose_late_forward(Recovery *recovery, int at)
{
    int header = at;
    while (header > 0 && kind_at(recovery, header) != TOKEN_PROCEDURE &&
           kind_at(recovery, header) != TOKEN_FUNCTION)
        header--;
    excuse_name(recovery, header + 1);
    impose_habit(recovery, (Repair){.at = at,
                                    .removed = 1,
                                    .inserted = {TOKEN_BEGIN, TOKEN_END},
                                    .report = report_late_forward,
                                    .related = header});
}

/* A declaration could begin at `at`. */
static void propose_for_section(Recovery *recovery, int at)
{
    static const char *const directives[] = {"overload", "inline",   "cdecl",
                                             "stdcall",  "register", NULL};
    bool is_alone = kind_at(recovery, at + 1) == TOKEN_SEMICOLON;
    if (is_word(recovery, at, "const")) {
        recovery->has_met_constants = true;
        impose_section(recovery, at,
                       "PCL has no 'const'; declare a variable with 'var' and assign to it, or "
                       "write the literal");
    } else if (is_word(recovery, at, "type")) {
        recovery->has_met_types = recovery->has_met_fields = recovery->has_met_constants = true;
        impose_section(recovery, at,
                       "PCL has no 'type' declarations; write the type out wherever it is used, "
                       "and keep a record's fields in variables or arrays of their own");
    } else if (is_word(recovery, at, "uses")) {
        impose_removal(recovery, at,
                       "PCL has no 'uses'; remove it, since the whole library is always there");
    } else if (is_alone && is_any_word(recovery, at, directives)) {
        impose_removal(recovery, at, "PCL has no directives after a header; remove this one");
    } else if (is_alone && kind_in_any_case(recovery, at) == TOKEN_FORWARD) {
        impose_late_forward(recovery, at);
    } else if (kind_at(recovery, at) == TOKEN_LABEL &&
               kind_at(recovery, recovery->error) == TOKEN_INTEGER_LITERAL) {
        recovery->has_met_number_labels = true;
        impose_foreign(recovery, "a label is a name, not a number; write 'label done;'",
                       (Repair){.at = at, .removed = find_end(recovery, at, false) + 1 - at});
    }
}

/* ---- Headers ---- */

static void propose_for_heading(Recovery *recovery)
{
    static const char *const sections[] = {"uses", "const", "type", NULL};
    TokenKind kind = kind_in_any_case(recovery, recovery->error);
    if (recovery->error == 0 && is_word(recovery, 0, "unit"))
        impose_stop(recovery, 0, ERROR_FOREIGN_CONSTRUCT,
                    "PCL has no units; a program is one file, which begins 'program NAME;'");
    if (recovery->error == 0 &&
        (kind == TOKEN_VAR || kind == TOKEN_LABEL || kind == TOKEN_PROCEDURE ||
         kind == TOKEN_FUNCTION || kind == TOKEN_BEGIN || is_any_word(recovery, 0, sections)))
        impose_habit(recovery,
                     worded(ERROR_SYNTAX, "expected the heading 'program NAME;' first",
                            (Repair){.inserted = {TOKEN_PROGRAM, TOKEN_NAME, TOKEN_SEMICOLON},
                                     .edit = "program main;\n"}));
    if (recovery->error == 2 && kind == TOKEN_LEFT_PAREN)
        impose_foreign(recovery, "expected ';' after the name, since a program has no parameters",
                       (Repair){.at = 2,
                                .removed = find_next(recovery, 2, TOKEN_RIGHT_PAREN) - 1,
                                .edit = "",
                                .is_certain = true});
}

static void propose_for_parameter_mode(Recovery *recovery, int at)
{
    if (is_word(recovery, at, "const"))
        impose_foreign(recovery, "PCL has no 'const' parameters; remove the word",
                       (Repair){.at = at, .removed = 1, .edit = "", .is_certain = true});
    if (is_word(recovery, at, "out"))
        impose_foreign(recovery, "PCL has no 'out' parameters; write 'var'",
                       (Repair){.at = at,
                                .removed = 1,
                                .inserted = {TOKEN_VAR},
                                .edit = "var",
                                .is_certain = true});
}

/* ---- Types ---- */

static void impose_string(Recovery *recovery, int at)
{
    const int64_t longest = 255;
    bool has_size = kind_at(recovery, at + 1) == TOKEN_LEFT_BRACKET;
    Repair repair = {.at = at, .removed = 1, .inserted = {TOKEN_CHAR}};
    int64_t length = has_size ? -1 : longest;
    if (has_size)
        repair.removed = find_next(recovery, at, TOKEN_RIGHT_BRACKET) + 1 - at;
    if (repair.removed == 4 && kind_at(recovery, at + 2) == TOKEN_INTEGER_LITERAL)
        length = token_at(recovery, at + 2)->value.integer;
    if (length >= 0 && length < INT32_MAX)
        repair.edit = arena_printf(&recovery->arena, "array [%d] of char", (int)length + 1);
    impose_foreign(recovery, "PCL has no type 'string'; write 'array [n] of char'", repair);
}

/* The type of PCL that has taken the place of the named one, or 0. */
static TokenKind basic_type_for(Recovery *recovery, int at)
{
    static const char *const integers[] = {"byte",    "shortint", "smallint", "word",
                                           "longint", "longword", "cardinal", "dword",
                                           "int64",   "qword",    "int32",    NULL};
    static const char *const reals[] = {"single", "double", "extended", NULL};
    if (is_any_word(recovery, at, integers))
        return TOKEN_INTEGER;
    return is_any_word(recovery, at, reals) ? TOKEN_REAL : 0;
}

/* What to say of a type that PCL has nothing like, or NULL. */
static const char *describe_foreign_type(Recovery *recovery, int at, int end)
{
    static const char *const files[] = {"file", "text", "textfile", NULL};
    if (is_any_word(recovery, at, record_words))
        return "PCL has no records; keep each field in a variable or an array of its own";
    if (is_word(recovery, at, "set"))
        return "PCL has no sets; use an array of boolean";
    if (is_any_word(recovery, at, files))
        return "PCL has no files; it reads standard input and writes standard output";
    if (kind_at(recovery, at) == TOKEN_LEFT_PAREN && kind_at(recovery, at + 2) == TOKEN_COMMA)
        return "PCL has no enumerations; use 'integer', and number the values";
    for (int i = at; i < end && kind_in_any_case(recovery, i) != TOKEN_ARRAY; i++)
        if (kind_at(recovery, i) == TOKEN_RANGE)
            return "PCL has no subrange types; write 'integer' or 'char'";
    return NULL;
}

/* The grammar wants a type at the refused token. */
static void propose_for_type(Recovery *recovery)
{
    static const char *const strings[] = {"string", "ansistring", "shortstring", NULL};
    int at = recovery->error, end = find_end(recovery, at, true);
    TokenKind basic = basic_type_for(recovery, at);
    const char *message = describe_foreign_type(recovery, at, end);
    if (is_word(recovery, at, "packed")) {
        impose_foreign(recovery, "PCL has no 'packed'; remove the word",
                       (Repair){.at = at, .removed = 1, .edit = "", .is_certain = true});
    } else if (is_any_word(recovery, at, strings)) {
        impose_string(recovery, at);
    } else if (basic) {
        impose_foreign(recovery,
                       arena_printf(&recovery->arena, "PCL has no type %s; write '%s'",
                                    quote_token(recovery, at), token_spelling(basic)),
                       (Repair){.at = at,
                                .removed = 1,
                                .inserted = {basic},
                                .edit = token_spelling(basic),
                                .is_certain = true});
    } else if (message || (recovery->has_met_types && kind_at(recovery, at) == TOKEN_NAME)) {
        recovery->has_met_fields |= is_any_word(recovery, at, record_words);
        impose_foreign(recovery, message,
                       (Repair){.at = at, .removed = end - at, .inserted = {TOKEN_INTEGER}});
    }
}

/* For `[1..10]` the size 11, which keeps every index valid; several are joined by "] of array [".
 * NULL if a bound is no literal. */
static const char *sizes_for_ranges(Recovery *recovery, int first, int close)
{
    const char *sizes = NULL;
    for (int at = first; at < close; at += 4) {
        int64_t last = token_at(recovery, at + 2)->value.integer;
        if (kind_at(recovery, at) != TOKEN_INTEGER_LITERAL ||
            kind_at(recovery, at + 1) != TOKEN_RANGE ||
            kind_at(recovery, at + 2) != TOKEN_INTEGER_LITERAL || last >= INT32_MAX ||
            (at + 3 != close && kind_at(recovery, at + 3) != TOKEN_COMMA))
            return NULL;
        sizes = arena_printf(&recovery->arena, "%s%s%d", sizes ? sizes : "",
                             sizes ? "] of array [" : "", (int)last + 1);
    }
    return sizes;
}

/* The error is within the brackets of an array type, which open at `bracket`. */
static void propose_for_array_size(Recovery *recovery, int bracket)
{
    int close = find_next(recovery, bracket, TOKEN_RIGHT_BRACKET);
    if (close <= bracket + 1)
        return;
    const char *message = NULL;
    for (int i = bracket + 1; i < close; i++) {
        if (kind_at(recovery, i) == TOKEN_RANGE)
            message = "an array has a size, not a range, and its indices start at 0; write "
                      "'array [10] of t' for 0 to 9";
        else if (kind_at(recovery, i) == TOKEN_COMMA && !message)
            message = ONE_SIZE_ONLY;
    }
    Repair repair = {.at = bracket + 1,
                     .removed = close - bracket - 1,
                     .inserted = {TOKEN_INTEGER_LITERAL},
                     .edit = sizes_for_ranges(recovery, bracket + 1, close)};
    if (message)
        impose_habit(recovery, worded(ERROR_ARRAY_SYNTAX, message, repair));
    else if (recovery->has_met_constants)
        impose_habit(recovery, repair);
    else
        propose_repair(recovery, worded(ERROR_ARRAY_SYNTAX,
                                        "an array's size must be an integer literal; for any "
                                        "other, use '^array of t' and 'new [n]'",
                                        repair));
}

void propose_pascal_declarations(Recovery *recovery, int start)
{
    int error = recovery->error;
    propose_for_heading(recovery);
    if (would_accept(recovery, start, TOKEN_PROCEDURE) &&
        kind_at(recovery, start + 1) != TOKEN_COLON && kind_at(recovery, start + 1) != TOKEN_COMMA)
        propose_for_section(recovery, start);
    if (error > start + 1 && kind_at(recovery, error) == TOKEN_NAME &&
        would_accept(recovery, error - 1, TOKEN_VAR))
        propose_for_parameter_mode(recovery, error - 1);
    if (would_accept(recovery, error, TOKEN_INTEGER))
        propose_for_type(recovery);
    for (int bracket = error - 2; bracket < error; bracket++)
        if (kind_at(recovery, bracket) == TOKEN_LEFT_BRACKET &&
            kind_at(recovery, bracket - 1) == TOKEN_ARRAY)
            propose_for_array_size(recovery, bracket);
}
