/* Repairs for known mistakes, in keywords and punctuation. Each comes with a message that says how
 * PCL writes it. Pascal's own constructs have files of their own. */
#include "parser/repair.h"

#include "support/spelling.h"

static bool accepts(Recovery *recovery, TokenKind kind)
{
    return would_accept(recovery, recovery->error, kind);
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

/* ---- Keywords ---- */

/* Pascal takes `Begin` and `END`. Such a word passes for a name, so the error may come after it. */
static void impose_lower_case(Recovery *recovery, int start)
{
    for (int at = start; at <= recovery->error && !has_chosen(recovery); at++) {
        TokenKind kind = kind_in_any_case(recovery, at), next = kind_at(recovery, at + 1);
        if (kind == kind_at(recovery, at) || next == TOKEN_ASSIGN || next == TOKEN_COLON ||
            next == TOKEN_COMMA || declared_as(recovery, at) ||
            (kind == TOKEN_FORWARD && next == TOKEN_SEMICOLON))
            continue;
        const char *keyword = token_spelling(kind);
        impose_habit(recovery,
                     worded(ERROR_MISSPELT_KEYWORD,
                            arena_printf(&recovery->arena,
                                         "%s is not a keyword; case matters, so write '%s'",
                                         quote_token(recovery, at), keyword),
                            (Repair){.at = at,
                                     .removed = 1,
                                     .inserted = {kind},
                                     .edit = keyword,
                                     .is_certain = true}));
    }
}

static void propose_else_if(Recovery *recovery, int at)
{
    if (is_any_word(recovery, at, (const char *[]){"elif", "elsif", "elseif", NULL}))
        propose_habit(recovery, worded(ERROR_FOREIGN_CONSTRUCT, "write 'else if', in two words",
                                       (Repair){.at = at,
                                                .removed = 1,
                                                .inserted = {TOKEN_ELSE, TOKEN_IF},
                                                .edit = "else if"}));
}

/* The keyword that the name was probably meant to be, or 0. */
static TokenKind meant_keyword(Recovery *recovery, int at)
{
    static const struct {
        const char *word;
        TokenKind kind;
    } types[] = {{"int", TOKEN_INTEGER}, {"bool", TOKEN_BOOLEAN}, {"float", TOKEN_REAL}};
    for (int i = 0; i < COUNT_OF(types); i++)
        if (is_word(recovery, at, types[i].word))
            return types[i].kind;

    Speller speller = {.typed = word_at(recovery, at)};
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
    const char *message = arena_printf(&recovery->arena, "%s is not a keyword; did you mean '%s'?",
                                       quote_token(recovery, at), keyword);
    propose_repair(recovery,
                   worded(ERROR_MISSPELT_KEYWORD, message,
                          (Repair){.at = at, .removed = 1, .inserted = {kind}, .edit = keyword}));
}

static bool is_subprogram(Recovery *recovery, int at)
{
    TokenKind keyword = declared_as(recovery, at);
    return keyword == TOKEN_PROCEDURE || keyword == TOKEN_FUNCTION;
}

/* A misplaced word passes for a name, so the error may come some tokens after it. */
static void propose_for_words(Recovery *recovery)
{
    int first = MAX(recovery->error - 12, recovery->settled);
    for (int at = recovery->error; at >= first; at--) {
        if (*word_at(recovery, at) && !is_subprogram(recovery, at)) {
            propose_else_if(recovery, at);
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
        depth += bracket_step(kind);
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
    /* After C's '&&', which has had its error, this would be an echo. */
    (recovery->entries[error].is_unclear ? propose_repair : propose_habit)(recovery, repair);
}

static void propose_for_brackets(Recovery *recovery)
{
    int error = recovery->error;
    if (kind_at(recovery, error) == TOKEN_LEFT_BRACKET && accepts(recovery, TOKEN_OF))
        propose_repair(recovery, worded(ERROR_ARRAY_SYNTAX, ONE_SIZE_ONLY,
                                        (Repair){.at = error,
                                                 .inserted = {TOKEN_OF, TOKEN_ARRAY},
                                                 .edit = " of array "}));
    if (kind_at(recovery, error) == TOKEN_COMMA)
        propose_habit(recovery,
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
    const char *name = word_at(recovery, error - 1);
    if (!*name || !(is_header || (ends_statement(recovery, error) &&
                                  would_accept(recovery, error - 1, TOKEN_IF))))
        return;
    const char *message = arena_printf(
        &recovery->arena, "a %s needs parentheses even if they are empty; write '%s()'",
        is_header ? "header" : "call", name);
    Repair repair = worded(
        ERROR_MISSING_PARENTHESES, message,
        (Repair){.at = error, .inserted = {TOKEN_LEFT_PAREN, TOKEN_RIGHT_PAREN}, .edit = "()"});
    bool is_function = before_name == TOKEN_FUNCTION && kind_at(recovery, error) == TOKEN_COLON &&
                       kind_at(recovery, error + 2) != TOKEN_RIGHT_PAREN;
    repair.is_certain = is_header || is_subprogram(recovery, error - 1);
    if (is_function)
        impose_habit(recovery, repair);
    if (repair.is_certain)
        propose_habit(recovery, repair);
    else
        propose_repair(recovery, repair);
}

static void propose_sign(Recovery *recovery, TokenKind meant, const char *message)
{
    propose_habit(recovery, worded(ERROR_ASSIGNMENT_SIGN, message,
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
        propose_habit(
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

/* The `;` can go only if it ends an `if` that has no `else` yet. */
static void propose_for_else(Recovery *recovery, int at)
{
    if (kind_in_any_case(recovery, at) == TOKEN_ELSE &&
        kind_at(recovery, at - 1) == TOKEN_SEMICOLON && !declared_as(recovery, at) &&
        would_accept(recovery, at - 1, TOKEN_ELSE))
        impose_habit(recovery,
                     worded(ERROR_SEMICOLON_BEFORE_ELSE,
                            "a ';' before 'else' ends the 'if'; remove it",
                            (Repair){.at = at - 1, .removed = 1, .edit = "", .is_certain = true}));
}

/* Only a plain name is repeated in an edit, since an index might have an effect. */
static void propose_for_increment(Recovery *recovery)
{
    int error = recovery->error;
    Repair repair = {.at = error, .removed = 2, .inserted = {TOKEN_ASSIGN, TOKEN_NAME}};
    if (*word_at(recovery, error - 1) && would_accept(recovery, error - 1, TOKEN_IF))
        repair.edit = arena_printf(&recovery->arena, " := %s %s 1", word_at(recovery, error - 1),
                                   token_spelling(kind_at(recovery, error)));
    propose_habit(recovery,
                  worded(ERROR_FOREIGN_OPERATOR,
                         "PCL has no '++' or '--'; write 'n := n + 1' or 'n := n - 1'", repair));
}

static void propose_for_statements(Recovery *recovery)
{
    int error = recovery->error;
    TokenKind kind = kind_at(recovery, error), previous = kind_at(recovery, error - 1);
    if ((kind == TOKEN_PLUS || kind == TOKEN_MINUS) && kind_at(recovery, error + 1) == kind)
        propose_for_increment(recovery);
    if (kind == TOKEN_COMMA && kind_at(recovery, error - 3) == TOKEN_NEW &&
        kind_at(recovery, error - 2) == TOKEN_LEFT_PAREN)
        impose_stop(recovery, error, ERROR_FOREIGN_CONSTRUCT,
                    "the number of elements stands before the pointer; write 'new [n] p'");
    if (previous == TOKEN_RETURN && !starts_line(recovery, error))
        propose_habit(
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
    int start = find_item_start(recovery);
    if (!accepts(recovery, TOKEN_END_OF_FILE))
        impose_lower_case(recovery, start);
    if (!has_chosen(recovery))
        propose_pascal_declarations(recovery, start);
    if (!has_chosen(recovery))
        propose_pascal_statements(recovery, start);
    propose_for_else(recovery, start);
    propose_for_file(recovery);
    propose_for_words(recovery);
    propose_for_brackets(recovery);
    propose_parentheses(recovery);
    propose_for_signs(recovery);
    propose_for_operators(recovery);
    propose_for_statements(recovery);
}

/* One declaration is passed over. Where more follow, a `begin` may rather be out of place. */
static void impose_for_late_variable(Recovery *recovery)
{
    const char *message = "a declaration cannot stand among statements; move it before the 'begin'";
    int at = recovery->error, end = find_next(recovery, at, TOKEN_SEMICOLON);
    TokenKind next = kind_at(recovery, end + 1), second = kind_at(recovery, end + 2);
    if (end > at && token_span(recovery, end).begin.line == token_span(recovery, at).begin.line &&
        next != TOKEN_BEGIN && next != TOKEN_PROCEDURE && next != TOKEN_FUNCTION &&
        second != TOKEN_COLON && second != TOKEN_COMMA) {
        for (int i = at; i < end; i++)
            excuse_name(recovery, i);
        impose_foreign(recovery, message, (Repair){.at = at, .removed = end - at});
    }
    impose_stop(recovery, at, ERROR_FOREIGN_CONSTRUCT, message);
}

void impose_misplacement(Recovery *recovery)
{
    int error = recovery->error;
    TokenKind kind = kind_at(recovery, error);
    if (kind == TOKEN_VAR && accepts(recovery, TOKEN_IF))
        impose_for_late_variable(recovery);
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
