/* Pascal's statements and operators, and the routines of its library.
 *
 * A construct gets one message, at its first word, and is read on as the nearest thing that PCL
 * has: `for ... do` as a `while`, `repeat` and `case` as a `begin`. Its later parts, such as
 * `until` and the labels of a `case`, are then repaired in silence. */
#include "parser/foreign_names.h"
#include "parser/repair.h"

enum {
    LONGEST_REPEAT = 3000 /* in tokens */
};

/* ---- Loops ---- */

/* Both `for ... do` and `with ... do` govern one statement. */
static void impose_up_to_do(Recovery *recovery, int at, const char *message)
{
    int last = find_next(recovery, at, TOKEN_DO);
    if (kind_at(recovery, at + 1) == TOKEN_NAME || kind_at(recovery, at + 1) == TOKEN_VAR)
        impose_foreign(recovery, message,
                       (Repair){.at = at,
                                .removed = last + 1 - at,
                                .inserted = {TOKEN_WHILE, TOKEN_TRUE, TOKEN_DO}});
    impose_stop(recovery, at, ERROR_FOREIGN_CONSTRUCT, message);
}

/* `until (x > 0)` could pass for a call, so the word becomes a token that no rule takes. */
static void impose_repeat(Recovery *recovery, int at)
{
    for (int i = at + 1, open = 1; open > 0 && i < at + LONGEST_REPEAT; i++) {
        open += is_word(recovery, i, "repeat") - is_word(recovery, i, "until");
        if (open == 0) {
            recovery->entries[i].token.kind = TOKEN_RANGE;
            recovery->entries[i].is_until = true;
        }
    }
    impose_foreign(recovery,
                   "PCL has no 'repeat ... until' loop; write 'while not done do begin ... end'",
                   (Repair){.at = at, .removed = 1, .inserted = {TOKEN_BEGIN}});
}

static void impose_until(Recovery *recovery, int at)
{
    impose_habit(recovery, (Repair){.at = at,
                                    .removed = leave_expression(recovery, at + 1, 1) - at,
                                    .inserted = {TOKEN_END}});
}

/* ---- case ---- */

static void impose_case(Recovery *recovery, int at)
{
    const char *message = "PCL has no 'case'; write 'if ... then ... else if ...'";
    recovery->has_met_case = true;
    impose_foreign(recovery, message,
                   (Repair){.at = at,
                            .removed = find_next(recovery, at, TOKEN_OF) + 1 - at,
                            .inserted = {TOKEN_BEGIN}});
    impose_stop(recovery, at, ERROR_FOREIGN_CONSTRUCT, message);
}

/* Whether the innermost open `begin` stands for a `case`. It has kept that word's entry. */
static bool is_in_case(Recovery *recovery, int index)
{
    for (int depth = 0; recovery->has_met_case && --index > 0;) {
        TokenKind kind = kind_at(recovery, index);
        depth += (kind == TOKEN_END) - (kind == TOKEN_BEGIN);
        if (depth < 0)
            return recovery->entries[index].is_case;
    }
    return false;
}

/* The `:` of labels such as `1, 5..9:`, or -1. */
static int find_end_of_labels(Recovery *recovery, int index)
{
    for (;; index++) {
        TokenKind kind = kind_at(recovery, index);
        bool is_constant = (kind >= TOKEN_NAME && kind <= TOKEN_STRING_LITERAL) ||
                           kind == TOKEN_TRUE || kind == TOKEN_FALSE || kind == TOKEN_MINUS;
        if (!is_constant && kind != TOKEN_COMMA && kind != TOKEN_RANGE)
            return kind == TOKEN_COLON ? index : -1;
    }
}

static void propose_for_labels(Recovery *recovery, int start)
{
    int error = recovery->error, colon = find_end_of_labels(recovery, start);
    bool is_numbered = recovery->has_met_number_labels;
    if (colon > start && (is_numbered || is_in_case(recovery, start)) &&
        kind_in_any_case(recovery, start) != TOKEN_ELSE)
        impose_habit(recovery, (Repair){.at = start, .removed = colon + 1 - start});
    if (is_numbered && kind_at(recovery, error - 1) == TOKEN_GOTO)
        impose_habit(recovery, (Repair){.at = error, .removed = 1, .inserted = {TOKEN_NAME}});
}

/* ---- Statements by their first word ---- */

/* A routine of Pascal's that is called without parentheses, or a word that leaves a loop. */
static void propose_for_lone_word(Recovery *recovery, int at)
{
    Repair repair = {.at = at, .removed = 1};
    const char *advice = advice_on_routine(word_at(recovery, at));
    if (is_word(recovery, at, "break") || is_word(recovery, at, "continue")) {
        impose_foreign(recovery, "PCL has no 'break' or 'continue'; write 'goto' and a label",
                       repair);
    } else if (is_word(recovery, at, "exit")) {
        repair.edit = "return";
        impose_foreign(recovery, "PCL has no 'exit'; write 'return'", repair);
    } else if (is_word(recovery, at, "writeln")) {
        repair.edit = "writeString(\"\\n\")";
        impose_foreign(recovery, "PCL has no 'writeln'; write writeString(\"\\n\")", repair);
    } else if (advice) {
        impose_foreign(recovery,
                       arena_printf(&recovery->arena, "%s is not in PCL's library; %s",
                                    quote_token(recovery, at), advice),
                       repair);
    }
}

static void propose_for_first_word(Recovery *recovery, int at)
{
    if (is_word(recovery, at, "for")) {
        impose_up_to_do(recovery, at,
                        "PCL has no 'for' loop; write 'i := 1; while i <= n do begin ...; "
                        "i := i + 1 end'");
    } else if (is_word(recovery, at, "with")) {
        recovery->has_met_fields = true;
        impose_up_to_do(recovery, at, "PCL has no 'with', since it has no records");
    } else if (is_word(recovery, at, "repeat")) {
        impose_repeat(recovery, at);
    } else if (is_word(recovery, at, "case")) {
        impose_case(recovery, at);
    } else if (is_word(recovery, at, "try")) {
        recovery->has_met_try = true;
        impose_foreign(recovery, "PCL has no exceptions; a run-time error ends the program",
                       (Repair){.at = at, .removed = 1, .inserted = {TOKEN_BEGIN}});
    } else if (ends_statement(recovery, at + 1)) {
        propose_for_lone_word(recovery, at);
    }
}

/* Words that part the statements of a `case` or a `try`, as a `;` would. */
static void propose_for_parting_word(Recovery *recovery, int at)
{
    bool is_default =
        is_word(recovery, at, "otherwise") ||
        (kind_in_any_case(recovery, at) == TOKEN_ELSE && !would_accept(recovery, at, TOKEN_ELSE));
    bool is_handler = is_word(recovery, at, "except") || is_word(recovery, at, "finally");
    if ((is_default && is_in_case(recovery, at)) || (is_handler && recovery->has_met_try))
        impose_habit(recovery, (Repair){.at = at, .removed = 1, .inserted = {TOKEN_SEMICOLON}});
}

/* ---- Within expressions: the refused token follows an operand ---- */

static void propose_for_operator(Recovery *recovery)
{
    static const char *const bit_operators[] = {"shl", "shr", "xor", NULL};
    int at = recovery->error;
    TokenKind kind = kind_at(recovery, at), next = kind_at(recovery, at + 1);
    if (is_any_word(recovery, at, bit_operators))
        impose_habit(recovery, worded(ERROR_FOREIGN_OPERATOR,
                                      is_word(recovery, at, "xor")
                                          ? "PCL has no 'xor'; for booleans write '<>'"
                                          : "PCL has no shifts; use '*' or 'div' with a power of 2",
                                      (Repair){.at = at, .removed = 1, .inserted = {TOKEN_STAR}}));
    if (is_word(recovery, at, "in"))
        impose_foreign(
            recovery, "PCL has no sets and no 'in'; write '(x = 1) or (x = 2)'",
            (Repair){.at = at,
                     .removed = next == TOKEN_LEFT_BRACKET
                                    ? find_next(recovery, at, TOKEN_RIGHT_BRACKET) + 1 - at
                                    : 2});
    if (kind == TOKEN_COLON && would_accept(recovery, at, TOKEN_COMMA) && next != TOKEN_EQUAL)
        impose_foreign(recovery, "PCL has no field widths such as 'x:4:1'; remove them",
                       (Repair){.at = at,
                                .removed = leave_expression(recovery, at, 1) - at,
                                .edit = "",
                                .is_certain = true});
}

/* Free Pascal's `x ** 2`: the second star is refused. */
static void propose_for_power(Recovery *recovery)
{
    int at = recovery->error;
    if (kind_at(recovery, at) == TOKEN_STAR && kind_at(recovery, at - 1) == TOKEN_STAR &&
        would_accept(recovery, at, TOKEN_NIL))
        impose_habit(recovery, worded(ERROR_FOREIGN_OPERATOR, "PCL has no powers; write 'x * x'",
                                      (Repair){.at = at, .removed = 1}));
}

static bool is_text(TokenKind kind)
{
    return kind == TOKEN_CHAR_LITERAL || kind == TOKEN_STRING_LITERAL;
}

/* The pieces of `'one'#10'two'` are one string, about which the scanner has spoken. */
static void propose_for_joined_text(Recovery *recovery)
{
    int at = recovery->error;
    if (recovery->entries[at].is_unclear && is_text(kind_at(recovery, at)) &&
        is_text(kind_at(recovery, at - 1)))
        impose_habit(recovery, (Repair){.at = at, .removed = 1});
}

static void propose_for_field(Recovery *recovery)
{
    int at = recovery->error;
    if (kind_at(recovery, at) != TOKEN_DOT || kind_at(recovery, at + 1) != TOKEN_NAME ||
        pos_is_before(token_span(recovery, at).end, token_span(recovery, at + 1).begin))
        return;
    impose_foreign(recovery,
                   recovery->has_met_fields
                       ? NULL
                       : "PCL has no records; keep each field in a variable or an array of its own",
                   (Repair){.at = at, .removed = 2});
    recovery->has_met_fields = true;
}

void propose_pascal_statements(Recovery *recovery, int start)
{
    int error = recovery->error;
    TokenKind next = kind_at(recovery, start + 1);
    bool is_statement = would_accept(recovery, start, TOKEN_IF);
    /* Pascal's words are free to be names. */
    bool is_name = next == TOKEN_ASSIGN || next == TOKEN_COLON || next == TOKEN_LEFT_BRACKET ||
                   declared_as(recovery, start);
    if (is_statement && !is_name) {
        propose_for_parting_word(recovery, start);
        if (!has_chosen(recovery))
            propose_for_first_word(recovery, start);
    }
    if (recovery->entries[error].is_until)
        impose_until(recovery, error);
    propose_for_parting_word(recovery, error);
    if (is_statement)
        propose_for_labels(recovery, start);
    if (would_accept(recovery, error, TOKEN_STAR))
        propose_for_operator(recovery);
    propose_for_power(recovery);
    propose_for_joined_text(recovery);
    if (!has_chosen(recovery) && would_accept(recovery, error, TOKEN_CARET))
        propose_for_field(recovery);
}
