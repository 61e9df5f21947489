/* Repairs for known mistakes, most of them habits from Pascal and C. Each comes with a message
 * that says how PCL writes it. */
#include "parser/repair.h"

#include "support/spelling.h"

enum {
    LONGEST_CONSTRUCT = 200 /* in tokens */
};

/* ---- Helpers ---- */

static bool is_word(Recovery *recovery, int index, const char *word)
{
    return kind_at(recovery, index) == TOKEN_NAME &&
           equal_ignoring_case(token_at(recovery, index)->value.name->text, word);
}

static bool accepts(Recovery *recovery, TokenKind kind)
{
    return would_accept(recovery, recovery->error, kind);
}

static bool opens_bracket(TokenKind kind)
{
    return kind == TOKEN_LEFT_PAREN || kind == TOKEN_LEFT_BRACKET;
}

static bool closes_bracket(TokenKind kind)
{
    return kind == TOKEN_RIGHT_PAREN || kind == TOKEN_RIGHT_BRACKET;
}

static bool ends_statement(TokenKind kind)
{
    return kind == TOKEN_SEMICOLON || kind == TOKEN_END || kind == TOKEN_ELSE;
}

static bool bounds_expression(TokenKind kind)
{
    return ends_statement(kind) || kind == TOKEN_THEN || kind == TOKEN_DO || kind == TOKEN_IF ||
           kind == TOKEN_WHILE || kind == TOKEN_BEGIN || kind == TOKEN_ASSIGN ||
           kind == TOKEN_END_OF_FILE;
}

/* The first token outside the expression around `index`, going by `step`: 1 or -1. */
static int leave_expression(Recovery *recovery, int index, int step)
{
    for (int depth = 0; !bounds_expression(kind_at(recovery, index)); index += step) {
        TokenKind kind = kind_at(recovery, index);
        depth += step * (opens_bracket(kind) - closes_bracket(kind));
        if (depth < 0 || (depth == 0 && kind == TOKEN_COMMA))
            break;
    }
    return index;
}

/* The first token of the kind from `index` on, or -1 if there is none nearby. */
static int find_next(Recovery *recovery, int index, TokenKind kind)
{
    for (int i = index; i < index + LONGEST_CONSTRUCT; i++)
        if (kind_at(recovery, i) == kind)
            return i;
    return -1;
}

/* Reports the repair's message at its first token. */
static void report_message(Recovery *recovery, const Repair *repair)
{
    Span span = repair->removed > 0 || repair->is_last ? token_span(recovery, repair->at)
                                                       : gap_before(recovery, repair->at);
    diagnose(recovery->diagnostics, repair->code, span, "%s", repair->message);
    if (!repair->edit)
        return;
    if (repair->removed > 0)
        span.end = token_span(recovery, repair->at + repair->removed - 1).end;
    diagnostic_edit(recovery->diagnostics, span, repair->edit);
}

static Repair worded(DiagnosticCode code, const char *message, Repair repair)
{
    repair.code = code;
    repair.message = message;
    repair.report = report_message;
    return repair;
}

static void impose_stop(Recovery *recovery, int at, DiagnosticCode code, const char *message)
{
    impose_repair(recovery, worded(code, message, (Repair){.at = at, .is_last = true}));
}

/* ---- The file as a whole ---- */

static void report_open_comment(Recovery *recovery, const Repair *repair __attribute__((unused)))
{
    diagnose(recovery->diagnostics, ERROR_UNCLOSED, span_at(recovery->scanner.outer_opener, 2),
             "this comment is not closed before the next one; end it with '*)'");
    diagnostic_note(recovery->diagnostics, span_at(recovery->scanner.inner_opener, 2),
                    "it goes on through this comment");
}

/* A comment that holds a "(*" on a later line has probably swallowed what the grammar misses. */
static void propose_for_comment(Recovery *recovery)
{
    Pos outer = recovery->scanner.outer_opener, inner = recovery->scanner.inner_opener;
    Pos near = token_span(recovery, MAX(recovery->error - 4, 0)).begin;
    if (outer.line < inner.line && (recovery->error < 4 || pos_is_before(near, inner)) &&
        pos_is_before(inner, token_span(recovery, recovery->error).begin))
        impose_repair(recovery, (Repair){.report = report_open_comment, .is_last = true});
}

static void propose_for_file(Recovery *recovery)
{
    int error = recovery->error;
    if (error == 0 && kind_at(recovery, 0) == TOKEN_END_OF_FILE)
        impose_stop(recovery, 0, ERROR_SYNTAX,
                    "the file holds no program; the shortest is 'program p; begin end.'");
    else if (error == 0)
        propose_repair(recovery,
                       worded(ERROR_SYNTAX, "expected the heading 'program NAME;' first",
                              (Repair){.inserted = {TOKEN_PROGRAM, TOKEN_NAME, TOKEN_SEMICOLON}}));
    else if (accepts(recovery, TOKEN_END_OF_FILE))
        impose_stop(recovery, error, ERROR_SYNTAX,
                    "only comments may follow the final '.'; remove this");
}

/* ---- Other languages' words ---- */

static void impose_for_loop(Recovery *recovery, int at)
{
    int last = find_next(recovery, at, TOKEN_DO);
    impose_repair(recovery,
                  worded(ERROR_FOREIGN_CONSTRUCT,
                         "PCL has no 'for' loop; write 'i := 1; while i <= n do begin ...; "
                         "i := i + 1 end'",
                         (Repair){.at = at,
                                  .removed = last + 1 - at,
                                  .inserted = {TOKEN_WHILE, TOKEN_TRUE, TOKEN_DO},
                                  .is_last = last < recovery->error ||
                                             kind_at(recovery, at + 1) != TOKEN_NAME}));
}

static void impose_repeat_loop(Recovery *recovery, int at)
{
    recovery->open_repeats++;
    impose_repair(recovery,
                  worded(ERROR_FOREIGN_CONSTRUCT,
                         "PCL has no 'repeat ... until' loop; write 'while not done do begin ... "
                         "end'",
                         (Repair){.at = at, .removed = 1, .inserted = {TOKEN_BEGIN}}));
}

/* Says nothing, since its `repeat` has had the error. */
static void impose_until(Recovery *recovery, int at)
{
    recovery->open_repeats--;
    impose_repair(recovery, (Repair){.at = at,
                                     .removed = leave_expression(recovery, at, 1) - at,
                                     .inserted = {TOKEN_END},
                                     .code = ERROR_FOREIGN_CONSTRUCT});
}

static void impose_constants(Recovery *recovery, int at)
{
    recovery->has_met_constants = true;
    int end = at + 1;
    while (kind_at(recovery, end) == TOKEN_NAME && kind_at(recovery, end + 1) == TOKEN_EQUAL)
        end = leave_expression(recovery, end, 1) + 1;
    impose_repair(recovery,
                  worded(ERROR_FOREIGN_CONSTRUCT,
                         "PCL has no 'const'; declare a variable with 'var' and assign "
                         "to it, or write the literal",
                         (Repair){.at = at,
                                  .removed = end - at,
                                  .is_last = kind_at(recovery, end - 1) != TOKEN_SEMICOLON}));
}

static void propose_for_word(Recovery *recovery, int at)
{
    bool starts_statement = would_accept(recovery, at, TOKEN_IF);
    bool starts_item = would_accept(recovery, at, TOKEN_BEGIN);
    TokenKind next = kind_at(recovery, at + 1);
    if (next == TOKEN_ASSIGN || next == TOKEN_COLON || next == TOKEN_LEFT_BRACKET)
        return; /* these words are free to be names */
    if (starts_statement && is_word(recovery, at, "for"))
        impose_for_loop(recovery, at);
    else if (starts_statement && is_word(recovery, at, "repeat"))
        impose_repeat_loop(recovery, at);
    else if (recovery->open_repeats > 0 && is_word(recovery, at, "until"))
        impose_until(recovery, at);
    else if (starts_item && is_word(recovery, at, "const"))
        impose_constants(recovery, at);
    else if (starts_statement && is_word(recovery, at, "case"))
        impose_stop(recovery, at, ERROR_FOREIGN_CONSTRUCT,
                    "PCL has no 'case'; write 'if ... then ... else if ...'");
    else if (starts_item && is_word(recovery, at, "uses"))
        impose_stop(recovery, at, ERROR_FOREIGN_CONSTRUCT,
                    "PCL has no 'uses'; remove it, since the whole library is always there");
    else if (starts_item && is_word(recovery, at, "type"))
        impose_stop(recovery, at, ERROR_FOREIGN_CONSTRUCT,
                    "PCL has no 'type' declarations; write the type out wherever it is used");
    else if (starts_statement &&
             (is_word(recovery, at, "break") || is_word(recovery, at, "continue")))
        propose_repair(recovery,
                       worded(ERROR_FOREIGN_CONSTRUCT,
                              "PCL has no 'break' or 'continue'; write 'goto' and a label",
                              (Repair){.at = at, .removed = 1}));
    else if (starts_statement && ends_statement(next) &&
             (is_word(recovery, at, "exit") || is_word(recovery, at, "halt")))
        propose_repair(recovery, worded(ERROR_FOREIGN_CONSTRUCT,
                                        "PCL has no 'exit' or 'halt'; write 'return'",
                                        (Repair){.at = at, .removed = 1, .edit = "return"}));
    else if (starts_statement && ends_statement(next) && is_word(recovery, at, "writeln"))
        propose_repair(recovery,
                       worded(ERROR_FOREIGN_CONSTRUCT,
                              "PCL has no 'writeln'; write writeString(\"\\n\")",
                              (Repair){.at = at, .removed = 1, .edit = "writeString(\"\\n\")"}));
    else if (is_word(recovery, at, "elif") || is_word(recovery, at, "elseif"))
        propose_repair(recovery, worded(ERROR_FOREIGN_CONSTRUCT, "write 'else if', in two words",
                                        (Repair){.at = at,
                                                 .removed = 1,
                                                 .inserted = {TOKEN_ELSE, TOKEN_IF},
                                                 .edit = "else if"}));
    else if (would_accept(recovery, at, TOKEN_INTEGER) && is_word(recovery, at, "string"))
        propose_repair(recovery,
                       worded(ERROR_FOREIGN_CONSTRUCT,
                              "PCL has no type 'string'; write 'array [n] of char'",
                              (Repair){.at = at, .removed = 1, .inserted = {TOKEN_CHAR}}));
}

/* The keyword that the name was probably meant to be, or 0. */
static TokenKind meant_keyword(Recovery *recovery, int at)
{
    static const struct {
        const char *word;
        TokenKind kind;
    } types[] = {{"int", TOKEN_INTEGER},
                 {"longint", TOKEN_INTEGER},
                 {"bool", TOKEN_BOOLEAN},
                 {"float", TOKEN_REAL},
                 {"double", TOKEN_REAL}};
    for (int i = 0; i < COUNT_OF(types); i++)
        if (is_word(recovery, at, types[i].word))
            return types[i].kind;

    Speller speller = {.typed = token_at(recovery, at)->value.name->text};
    TokenKind meant = 0;
    for (TokenKind kind = 0; kind < TOKEN_COUNT; kind++) {
        if (token_is_keyword(kind) && would_accept(recovery, at, kind))
            speller_offer(&speller, token_spelling(kind));
        if (speller.best == token_spelling(kind))
            meant = kind;
    }
    return meant;
}

static void propose_keyword(Recovery *recovery, int at)
{
    TokenKind kind = meant_keyword(recovery, at);
    if (!kind)
        return;
    const char *keyword = token_spelling(kind);
    bool is_only_case = is_word(recovery, at, keyword);
    const char *message = arena_printf(
        &recovery->arena, "%s is not a keyword; %s '%s'%s", quote_token(recovery, at),
        is_only_case ? "case matters, so write" : "did you mean", keyword, is_only_case ? "" : "?");
    propose_repair(recovery, worded(ERROR_MISSPELT_KEYWORD, message,
                                    (Repair){.at = at,
                                             .removed = 1,
                                             .inserted = {kind},
                                             .edit = keyword,
                                             .is_certain = is_only_case}));
}

/* A misplaced word passes for a name, so the error may come some tokens after it. */
static void propose_for_words(Recovery *recovery)
{
    int first = MAX(recovery->error - 12, recovery->settled);
    for (int at = recovery->error; at >= first; at--) {
        if (kind_at(recovery, at) == TOKEN_NAME) {
            propose_for_word(recovery, at);
            propose_keyword(recovery, at);
        }
        if (at < recovery->error && would_accept(recovery, at, TOKEN_BEGIN))
            break;
    }
}

/* ---- Punctuation ---- */

/* Puts parentheses around each comparison that stands between `and`s and `or`s. */
static void report_bare_comparisons(Recovery *recovery, const Repair *repair)
{
    Diagnostics *diagnostics = recovery->diagnostics;
    diagnose(diagnostics, repair->code, token_span(recovery, repair->at), "%s", repair->message);
    int end = repair->at + repair->removed, first = repair->related, depth = 0;
    bool compares = false;
    for (int i = first; i <= end; i++) {
        TokenKind kind = kind_at(recovery, i);
        if (i == end || (depth == 0 && (kind == TOKEN_AND || kind == TOKEN_OR))) {
            if (compares) {
                diagnostic_edit(diagnostics, span_at(token_span(recovery, first).begin, 0), "(");
                diagnostic_edit(diagnostics, gap_before(recovery, i), ")");
            }
            first = i + 1;
            compares = false;
        }
        depth += opens_bracket(kind) - closes_bracket(kind);
        compares |= depth == 0 && token_is_comparison(kind);
    }
}

static void propose_for_comparisons(Recovery *recovery)
{
    int error = recovery->error, first = leave_expression(recovery, error, -1) + 1;
    bool has_connective = false;
    for (int i = first; i < error; i++)
        has_connective |= kind_at(recovery, i) == TOKEN_AND || kind_at(recovery, i) == TOKEN_OR;
    Repair repair =
        worded(ERROR_CHAINED_COMPARISON, "comparisons do not chain; write '(a < b) and (b < c)'",
               (Repair){.at = error,
                        .removed = leave_expression(recovery, error, 1) - error,
                        .related = first});
    if (has_connective) {
        repair.message = "'and' and 'or' bind tighter than a comparison, so each comparison needs "
                         "parentheses: '(a < b) and (c < d)'";
        repair.report = report_bare_comparisons;
    }
    propose_repair(recovery, repair);
}

static const char one_size_only[] = "an array has one size; write 'array [n] of array [m] of t'";

/* The error is within the brackets of an array type, which open at `bracket`. */
static void propose_for_array_size(Recovery *recovery, int bracket)
{
    int close = find_next(recovery, bracket, TOKEN_RIGHT_BRACKET);
    const char *message = NULL;
    for (int i = bracket + 1; i < close; i++) {
        if (kind_at(recovery, i) == TOKEN_RANGE)
            message = "an array has a size, not a range, and its indices start at 0; write "
                      "'array [10] of t' for 0 to 9";
        else if (kind_at(recovery, i) == TOKEN_COMMA && !message)
            message = one_size_only;
    }
    /* A size that names a constant has had its error at the `const`. */
    if (close > bracket + 1 && !message && recovery->has_met_constants)
        impose_repair(recovery, (Repair){.at = bracket + 1,
                                         .removed = close - bracket - 1,
                                         .inserted = {TOKEN_INTEGER_LITERAL}});
    else if (close > bracket + 1)
        propose_repair(recovery, worded(ERROR_ARRAY_SYNTAX,
                                        message ? message
                                                : "an array's size must be an integer literal; for "
                                                  "any other, use '^array of t' and 'new [n]'",
                                        (Repair){.at = bracket + 1,
                                                 .removed = close - bracket - 1,
                                                 .inserted = {TOKEN_INTEGER_LITERAL}}));
}

static void propose_for_brackets(Recovery *recovery)
{
    int error = recovery->error;
    if (kind_at(recovery, error) == TOKEN_LEFT_BRACKET && accepts(recovery, TOKEN_OF))
        propose_repair(recovery, worded(ERROR_ARRAY_SYNTAX, one_size_only,
                                        (Repair){.at = error,
                                                 .inserted = {TOKEN_OF, TOKEN_ARRAY},
                                                 .edit = " of array "}));
    for (int bracket = error - 2; bracket < error; bracket++)
        if (kind_at(recovery, bracket) == TOKEN_LEFT_BRACKET &&
            kind_at(recovery, bracket - 1) == TOKEN_ARRAY)
            propose_for_array_size(recovery, bracket);
    if (kind_at(recovery, error) == TOKEN_COMMA)
        propose_repair(recovery,
                       worded(ERROR_ARRAY_SYNTAX,
                              "each index has brackets of its own; write 'a[i][j]'",
                              (Repair){.at = error,
                                       .removed = 1,
                                       .inserted = {TOKEN_RIGHT_BRACKET, TOKEN_LEFT_BRACKET},
                                       .edit = "][",
                                       .is_certain = true}));
}

static void propose_parentheses(Recovery *recovery)
{
    int error = recovery->error;
    TokenKind before_name = kind_at(recovery, error - 2);
    bool is_header = before_name == TOKEN_PROCEDURE || before_name == TOKEN_FUNCTION;
    if (kind_at(recovery, error - 1) != TOKEN_NAME ||
        !(is_header || (ends_statement(kind_at(recovery, error)) &&
                        would_accept(recovery, error - 1, TOKEN_IF))))
        return;
    const char *message = arena_printf(
        &recovery->arena, "a %s needs parentheses even if they are empty; write '%s()'",
        is_header ? "header" : "call", token_at(recovery, error - 1)->value.name->text);
    propose_repair(recovery, worded(ERROR_MISSING_PARENTHESES, message,
                                    (Repair){.at = error,
                                             .inserted = {TOKEN_LEFT_PAREN, TOKEN_RIGHT_PAREN},
                                             .edit = "()"}));
}

static void propose_sign(Recovery *recovery, TokenKind meant, const char *message)
{
    propose_repair(recovery, worded(ERROR_ASSIGNMENT_SIGN, message,
                                    (Repair){.at = recovery->error,
                                             .removed = 1,
                                             .inserted = {meant},
                                             .edit = token_spelling(meant),
                                             .is_certain = true}));
}

static void propose_for_signs(Recovery *recovery)
{
    int error = recovery->error;
    TokenKind kind = kind_at(recovery, error), previous = kind_at(recovery, error - 1);
    if (kind == TOKEN_EQUAL && previous == TOKEN_COLON)
        propose_repair(
            recovery,
            worded(
                ERROR_ASSIGNMENT_SIGN, "write ':=' without a space",
                (Repair){.at = error - 1, .removed = 2, .inserted = {TOKEN_ASSIGN}, .edit = ":="}));
    if (kind == TOKEN_EQUAL)
        propose_sign(recovery, TOKEN_ASSIGN, "'=' compares; to assign, write ':='");
    /* In `x := y := 1` it is rather a ';' that is missing. */
    if (kind == TOKEN_ASSIGN && !accepts(recovery, TOKEN_SEMICOLON))
        propose_sign(recovery, TOKEN_EQUAL, "':=' assigns; to compare, write '='");
    if (token_is_comparison(kind) && accepts(recovery, TOKEN_STAR))
        propose_for_comparisons(recovery);

    bool follows_type = previous == TOKEN_INTEGER || previous == TOKEN_REAL ||
                        previous == TOKEN_BOOLEAN || previous == TOKEN_CHAR;
    if ((kind == TOKEN_EQUAL || kind == TOKEN_ASSIGN) && follows_type)
        propose_repair(
            recovery,
            worded(ERROR_FOREIGN_CONSTRUCT,
                   "a declaration has no initial value; assign one in the block",
                   (Repair){.at = error,
                            .removed = leave_expression(recovery, error + 1, 1) - error}));
}

/* C's `*p`, and `x ^ 2` for a power. */
static void propose_for_operators(Recovery *recovery)
{
    int error = recovery->error;
    TokenKind kind = kind_at(recovery, error), previous = kind_at(recovery, error - 1);
    bool is_attached =
        !pos_is_before(token_span(recovery, error).end, token_span(recovery, error + 1).begin);
    if (kind == TOKEN_STAR && is_attached && kind_at(recovery, error + 1) == TOKEN_NAME &&
        previous != TOKEN_STAR && accepts(recovery, TOKEN_NIL))
        propose_repair(recovery, worded(ERROR_FOREIGN_OPERATOR,
                                        "'*' only multiplies; to follow a pointer, write 'p^'",
                                        (Repair){.at = error, .removed = 1}));
    if (kind == TOKEN_INTEGER_LITERAL && previous == TOKEN_CARET && accepts(recovery, TOKEN_STAR))
        propose_repair(recovery,
                       worded(ERROR_FOREIGN_OPERATOR,
                              "'^' follows a pointer, and PCL has no powers; write 'x * x'",
                              (Repair){.at = error - 1, .removed = 1, .inserted = {TOKEN_STAR}}));
}

static void propose_for_statements(Recovery *recovery)
{
    int error = recovery->error;
    TokenKind kind = kind_at(recovery, error), previous = kind_at(recovery, error - 1);
    if (kind == TOKEN_ELSE && previous == TOKEN_SEMICOLON)
        propose_repair(
            recovery,
            worded(ERROR_SEMICOLON_BEFORE_ELSE, "a ';' before 'else' ends the 'if'; remove it",
                   (Repair){.at = error - 1, .removed = 1, .edit = "", .is_certain = true}));
    if (kind == TOKEN_SEMICOLON && previous == TOKEN_FORWARD)
        impose_stop(recovery, error - 1, ERROR_FOREIGN_CONSTRUCT,
                    "'forward' stands before the header: 'forward procedure p();'");
    if ((kind == TOKEN_PLUS || kind == TOKEN_MINUS) && kind_at(recovery, error + 1) == kind)
        propose_repair(
            recovery,
            worded(ERROR_FOREIGN_OPERATOR,
                   "PCL has no '++' or '--'; write 'n := n + 1' or 'n := n - 1'",
                   (Repair){.at = error, .removed = 2, .inserted = {TOKEN_ASSIGN, TOKEN_NAME}}));
    if (kind == TOKEN_COMMA && kind_at(recovery, error - 3) == TOKEN_NEW &&
        kind_at(recovery, error - 2) == TOKEN_LEFT_PAREN)
        impose_stop(recovery, error, ERROR_FOREIGN_CONSTRUCT,
                    "the number of elements stands before the pointer; write 'new [n] p'");
    if (previous == TOKEN_RETURN && !starts_line(recovery, error))
        propose_repair(
            recovery,
            worded(
                ERROR_FOREIGN_CONSTRUCT, "'return' takes no value; write 'result := ...; return'",
                (Repair){.at = error - 1, .removed = 1, .inserted = {TOKEN_RESULT, TOKEN_ASSIGN}}));
    /* The grammar could go on with a '^', which makes a place of any value. */
    if (accepts(recovery, TOKEN_CARET) && !accepts(recovery, TOKEN_LEFT_BRACKET) &&
        (!accepts(recovery, TOKEN_STAR) || kind == TOKEN_LEFT_BRACKET))
        propose_repair(recovery,
                       worded(ERROR_NOT_A_PLACE,
                              "a variable is needed before this point, not a value; store "
                              "the value in one, or follow a pointer with '^'",
                              (Repair){.at = error, .inserted = {TOKEN_CARET}}));
}

void propose_habit_repairs(Recovery *recovery)
{
    propose_for_comment(recovery);
    propose_for_file(recovery);
    propose_for_words(recovery);
    propose_for_brackets(recovery);
    propose_parentheses(recovery);
    propose_for_signs(recovery);
    propose_for_operators(recovery);
    propose_for_statements(recovery);
}

void impose_misplacement(Recovery *recovery)
{
    int error = recovery->error;
    TokenKind kind = kind_at(recovery, error);
    if (kind == TOKEN_VAR && accepts(recovery, TOKEN_IF))
        impose_stop(recovery, error, ERROR_FOREIGN_CONSTRUCT,
                    "a declaration cannot stand among statements; move it before the 'begin'");
    if (kind == TOKEN_DO && accepts(recovery, TOKEN_IF) &&
        kind_at(recovery, error - 1) != TOKEN_DO && find_next(recovery, error, TOKEN_WHILE) >= 0)
        impose_stop(recovery, error, ERROR_FOREIGN_CONSTRUCT,
                    "PCL has no 'do ... while' loop; write 'while not done do begin ... end'");
    if (kind == TOKEN_ELSE && accepts(recovery, TOKEN_END))
        impose_repair(recovery,
                      worded(ERROR_UNBALANCED_BLOCK,
                             "this 'else' has no 'if'; several statements after 'then' need "
                             "'begin' and 'end' around them",
                             (Repair){.at = error, .removed = 1, .inserted = {TOKEN_SEMICOLON}}));
}
