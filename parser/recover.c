/* The loop of error recovery: run the grammar to an error, choose a repair, report, go on. */
#include "parser/recover.h"

#include "parser/repair.h"

#include <stdlib.h>

enum {
    HORIZON = 3000,     /* a repair that parses so many further tokens is as good as any */
    LEAST_PROGRESS = 4, /* and one that parses fewer than these is none */
    /* Silent repairs do not fill the diagnostics, so the work needs a bound of its own. A habit
     * costs 1, since it needs no search. */
    REPAIR_BUDGET = 1000,
    COST_OF_SEARCH = 10,
};

/* ---- The tokens ---- */

static void reserve_entries(Recovery *recovery, int extra)
{
    if (recovery->count + extra <= recovery->capacity)
        return;
    recovery->capacity = recovery->count + recovery->count / 2 + extra + 256;
    recovery->entries =
        require_memory(realloc(recovery->entries, sizeof(Entry) * recovery->capacity));
}

const Token *token_at(Recovery *recovery, int index)
{
    Scanner *scanner = &recovery->scanner;
    while (recovery->count <= index) {
        int previous_line = scanner->token.span.begin.line;
        const Token *token = scanner_next(scanner);
        reserve_entries(recovery, 1);
        recovery->entries[recovery->count++] =
            (Entry){.token = *token, .is_unclear = scanner->unclear_line >= previous_line};
    }
    return &recovery->entries[index].token;
}

bool starts_line(Recovery *recovery, int index)
{
    return index == 0 ||
           token_span(recovery, index - 1).end.line < token_span(recovery, index).begin.line;
}

const char *quote_token(Recovery *recovery, int index)
{
    const Token *token = token_at(recovery, index);
    if (token->kind == TOKEN_END_OF_FILE || token->length > 40)
        return token_spelling(token->kind);
    bool has_quotes = token->kind == TOKEN_CHAR_LITERAL || token->kind == TOKEN_STRING_LITERAL;
    return arena_printf(&recovery->arena, has_quotes ? "%.*s" : "'%.*s'", token->length,
                        token->text);
}

Span gap_before(Recovery *recovery, int index)
{
    return span_at(index > 0 ? token_span(recovery, index - 1).end : token_span(recovery, 0).begin,
                   0);
}

/* ---- Trying repairs ---- */

static int inserted_count(const Repair *repair)
{
    int count = 0;
    while (count < COUNT_OF(repair->inserted) && repair->inserted[count])
        count++;
    return count;
}

bool would_accept(Recovery *recovery, int index, TokenKind kind)
{
    return grammar_step(&recovery->trials, recovery->entries[index].before, kind) != NULL;
}

static int find_reach(Recovery *recovery, const Repair *repair)
{
    arena_reset(&recovery->trials);
    const ParseState *state = recovery->entries[repair->at].before;
    for (int i = 0; state && i < inserted_count(repair); i++)
        state = grammar_step(&recovery->trials, state, repair->inserted[i]);
    if (!state)
        return 0;
    for (int i = repair->at + repair->removed; i < recovery->error + HORIZON; i++) {
        TokenKind kind = kind_at(recovery, i);
        state = grammar_step(&recovery->trials, state, kind);
        if (kind == TOKEN_END_OF_FILE && (state || recovery->scanner.gave_up))
            break;
        if (!state)
            return i;
    }
    return INT_MAX;
}

/* The next line may well have a mistake of its own, so reaching it is enough. */
static bool gets_far_enough(Recovery *recovery, const Repair *repair)
{
    int end = MAX(recovery->error, repair->at + repair->removed);
    if (repair->reach >= end + (repair->is_certain ? 1 : LEAST_PROGRESS))
        return true;
    return repair->reach > end + 1 &&
           token_span(recovery, repair->reach).begin.line > token_span(recovery, end).begin.line;
}

static bool is_worth_trying(Recovery *recovery, const Repair *repair)
{
    if (has_chosen(recovery) || repair->at < recovery->settled || repair->removed < 0)
        return false;
    if (repair->removed == 0)
        return repair->inserted[0] != 0;
    return kind_at(recovery, repair->at + repair->removed - 1) != TOKEN_END_OF_FILE;
}

void propose_repair(Recovery *recovery, Repair repair)
{
    if (!is_worth_trying(recovery, &repair))
        return;
    repair.reach = find_reach(recovery, &repair);
    if (repair.reach > recovery->best.reach && gets_far_enough(recovery, &repair))
        recovery->best = repair;
}

void impose_repair(Recovery *recovery, Repair repair)
{
    if (has_chosen(recovery))
        return;
    recovery->best = repair;
    recovery->best.reach = INT_MAX;
}

void impose_habit(Recovery *recovery, Repair repair)
{
    repair.is_habit = true;
    if (is_worth_trying(recovery, &repair) &&
        (repair.inserted[0] == 0 || find_reach(recovery, &repair) > 0 || recovery->error == 0))
        impose_repair(recovery, repair);
}

void propose_habit(Recovery *recovery, Repair repair)
{
    if (!is_worth_trying(recovery, &repair))
        return;
    int reach = find_reach(recovery, &repair);
    for (int i = repair.at + repair.removed; i <= MIN(reach, recovery->error + HORIZON); i++) {
        TokenKind kind = kind_in_any_case(recovery, i);
        /* A word in the wrong case, or `until`, is refused although it is in the right place. */
        bool is_passed = i < reach || kind != kind_at(recovery, i) || recovery->entries[i].is_until;
        if (is_passed && (kind == TOKEN_THEN || kind == TOKEN_DO || ends_statement(recovery, i))) {
            impose_habit(recovery, repair);
            return;
        }
    }
    propose_repair(recovery, repair);
}

static void apply_repair(Recovery *recovery, const Repair *repair)
{
    int count = inserted_count(repair), rest = repair->at + repair->removed;
    token_at(recovery, rest);
    reserve_entries(recovery, count);
    bool is_case = is_word(recovery, repair->at, "case");
    Entry *entries = recovery->entries, first = entries[repair->at];
    first.is_case = is_case;
    first.is_until = false;
    memmove(&entries[repair->at + count], &entries[rest], sizeof(Entry) * (recovery->count - rest));
    recovery->count += count - repair->removed;
    for (int i = 0; i < count; i++) {
        const char *text = token_spelling(repair->inserted[i]);
        entries[repair->at + i] = first;
        entries[repair->at + i].token = (Token){.kind = repair->inserted[i],
                                                .length = (int)strlen(text),
                                                .text = text,
                                                .span = first.token.span,
                                                .value.integer = repair->inserted[i] == TOKEN_TRUE};
    }
    entries[repair->at].before = first.before;
    recovery->settled = repair->at + count;
    recovery->searched = MIN(recovery->searched, repair->at);
}

/* ---- Stand-ins ---- */

static void add_to_set(Recovery *recovery, Map *set, uint64_t key)
{
    map_put(recovery->tree->arena, set, key, recovery->tree);
}

void excuse_name(Recovery *recovery, int index)
{
    if (*word_at(recovery, index))
        add_to_set(recovery, &recovery->tree->stand_ins.names,
                   pointer_key(token_at(recovery, index)->value.name));
}

static void doubt_line(Recovery *recovery, int index)
{
    add_to_set(recovery, &recovery->tree->stand_ins.lines, token_span(recovery, index).begin.line);
}

/* For a habit's repair that keeps the program's shape but not its meaning. */
static void note_stand_in(Recovery *recovery, const Repair *repair)
{
    bool is_type = would_accept(recovery, repair->at, TOKEN_INTEGER);
    bool may_declare = is_type || would_accept(recovery, repair->at, TOKEN_PROCEDURE);
    Pos pos = token_span(recovery, repair->at).begin;
    if (is_type)
        add_to_set(recovery, &recovery->tree->stand_ins.types, pair_key(pos.line, pos.column));
    doubt_line(recovery, repair->at);
    for (int i = repair->at; may_declare && i < repair->at + repair->removed; i++)
        excuse_name(recovery, i);
}

/* An inserted name gets a spelling that no program can declare. */
static const Token *repaired_tokens(Recovery *recovery)
{
    SyntaxTree *tree = recovery->tree;
    Name *no_name = name_intern(tree->arena, &tree->names, "?", 1);
    add_to_set(recovery, &tree->stand_ins.names, pointer_key(no_name));
    Token *tokens = NEW_ARRAY(tree->arena, Token, recovery->count);
    for (int i = 0; i < recovery->count; i++) {
        tokens[i] = recovery->entries[i].token;
        if (tokens[i].kind == TOKEN_NAME && !tokens[i].value.name)
            tokens[i].value.name = no_name;
        /* The token after an unclear one is marked too, and may be on the next line. */
        if (i > 0 && recovery->entries[i - 1].is_unclear && recovery->entries[i].is_unclear)
            doubt_line(recovery, i - 1);
    }
    return tokens;
}

/* ---- The loop ---- */

/* Runs the grammar from a token whose state is known. Returns false at the end of the file. */
static bool find_error(Recovery *recovery, int start)
{
    const ParseState *state = recovery->entries[start].before;
    for (int i = start;; i++) {
        TokenKind kind = kind_at(recovery, i);
        recovery->entries[i].before = state;
        recovery->error = i;
        state = grammar_step(&recovery->arena, state, kind);
        if (kind == TOKEN_END_OF_FILE)
            return !state && !recovery->scanner.gave_up;
        if (!state)
            return true;
        if (state->height > HIGHEST_PARSE_STACK) {
            recovery->has_lost_meaning = true;
            return false;
        }
    }
}

static bool moves_block_bounds(Recovery *recovery, const Repair *repair)
{
    TokenKind removed = repair->removed > 0 ? kind_at(recovery, repair->at) : TOKEN_END_OF_FILE;
    return repair->inserted[0] == TOKEN_BEGIN || repair->inserted[0] == TOKEN_END ||
           removed == TOKEN_BEGIN || removed == TOKEN_END;
}

/* Whether the error is more likely an echo of an earlier one than a mistake of its own. */
static bool is_echo(Recovery *recovery, const Repair *repair)
{
    if (repair->is_habit)
        return false;
    int line = token_span(recovery, recovery->error).begin.line;
    for (int i = recovery->error; i < recovery->count; i++) {
        if (recovery->entries[i].is_unclear)
            return true;
        if (token_span(recovery, i).begin.line != line || kind_at(recovery, i) == TOKEN_END_OF_FILE)
            break;
    }
    if (!recovery->has_guessed || repair->is_certain)
        return false;
    return line == recovery->last_error_line ||
           (!repair->code && (repair->is_last || moves_block_bounds(recovery, repair)));
}

/* Returns the token at which to go on, or -1. */
static int repair_error(Recovery *recovery)
{
    recovery->best = (Repair){0};
    propose_habit_repairs(recovery);
    if (recovery->entries[recovery->error].is_unclear && !has_chosen(recovery))
        propose_skipping(recovery);
    if (!has_chosen(recovery))
        propose_block_repairs(recovery);
    if (recovery->best.reach == 0)
        impose_misplacement(recovery);
    propose_token_repairs(recovery);
    if (recovery->best.reach == 0)
        propose_skipping(recovery);
    if (recovery->best.reach == 0)
        impose_giving_up(recovery);

    Repair repair = recovery->best;
    bool is_silent = is_echo(recovery, &repair);
    if (!is_silent && repair.report)
        repair.report(recovery, &repair);
    recovery->last_error_line = token_span(recovery, recovery->error).begin.line;
    recovery->has_guessed |= !repair.is_certain;
    recovery->has_lost_meaning |= !repair.is_certain && !repair.is_habit;
    if (repair.is_habit && !repair.is_certain)
        note_stand_in(recovery, &repair);
    if (repair.is_last || (is_silent && moves_block_bounds(recovery, &repair)))
        return -1;
    apply_repair(recovery, &repair);
    return repair.at;
}

const Token *recover_tokens(SyntaxTree *tree, Diagnostics *diagnostics)
{
    Recovery recovery = {.diagnostics = diagnostics, .tree = tree};
    scanner_open(&recovery.scanner, tree->arena, &tree->names, diagnostics);
    token_at(&recovery, 0);
    recovery.entries[0].before = grammar_start(&recovery.arena);
    int start = 0, budget = REPAIR_BUDGET;
    while (start >= 0 && find_error(&recovery, start)) {
        start = budget > 0 ? repair_error(&recovery) : -1;
        budget -= recovery.best.is_habit ? 1 : COST_OF_SEARCH;
    }

    const Scanner *scanner = &recovery.scanner;
    bool is_understood = start >= 0 && !recovery.has_lost_meaning && !scanner->gave_up &&
                         scanner->unclear_count == scanner->stand_in_count;
    const Token *tokens = is_understood ? repaired_tokens(&recovery) : NULL;
    scanner_close(&recovery.scanner);
    free(recovery.entries);
    arena_free(&recovery.arena);
    arena_free(&recovery.trials);
    return tokens;
}
