/* The tokens are fed to the grammar's recogniser. Where it refuses one, tokens are made up that
 * finish the current declaration, until it takes that one. If it never does, the token is dropped.
 * This is Röhrich's recovery by continuations.
 *
 *     var n : procedure p(x : real begin x := end.
 *     =>   program _; var n : ?; procedure p(x : real); begin end; begin end. */
#include "lab/lsp/outline.h"

#include "parser/grammar.h"

#include <limits.h>

typedef struct {
    SyntaxTree *tree;
    Arena *arena;
    const Token *source;
    VEC(Token) tokens;
    const ParseState *state;   /* after `tokens` */
    int surplus;               /* the source's `end`s less its `begin`s, as far as unexplained */
    int measured, indentation; /* that of the last of so many tokens */
    bool has_guessed;
} Outline;

static bool accepts(const Outline *outline, TokenKind kind)
{
    return grammar_step(outline->arena, outline->state, kind) != NULL;
}

static void add_token(Outline *outline, Token token)
{
    outline->state = grammar_step(outline->arena, outline->state, token.kind);
    VEC_PUSH(outline->arena, &outline->tokens, token);
}

/* It stands where the token before it does. */
static void make_up(Outline *outline, TokenKind kind)
{
    Token token = {.kind = kind, .text = "", .span = span_at((Pos){1, 1}, 0)};
    if (outline->tokens.count > 0)
        token.span = VEC_LAST(&outline->tokens).span;
    if (kind == TOKEN_NAME)
        token.value.name = name_intern(outline->tree->arena, &outline->tree->names, "", 0);
    add_token(outline, token);
}

static void make_up_all(Outline *outline, const TokenKind *kinds)
{
    for (; *kinds; kinds++)
        make_up(outline, *kinds);
}

static bool starts_line(const Outline *outline, int index)
{
    const Token *source = outline->source;
    return index == 0 || source[index - 1].span.end.line < source[index].span.begin.line;
}

/* ---- Declarations ---- */

/* Makes up one more piece of the current declaration. Returns false if that is complete. */
static bool continue_declaration(Outline *outline)
{
    /* Those that close something come first, so every declaration comes to an end. */
    static const TokenKind choices[] = {
        TOKEN_RIGHT_PAREN, TOKEN_RIGHT_BRACKET,   TOKEN_SEMICOLON, TOKEN_COLON,
        TOKEN_OF,          TOKEN_INTEGER_LITERAL, TOKEN_NAME,      TOKEN_LEFT_PAREN,
        TOKEN_PROGRAM,     TOKEN_PROCEDURE,
    };
    /* The literal is 0, and sema makes that size the unknown type. */
    static const TokenKind wrong_type[] = {
        TOKEN_ARRAY, TOKEN_LEFT_BRACKET, TOKEN_INTEGER_LITERAL, TOKEN_RIGHT_BRACKET,
        TOKEN_OF,    TOKEN_CHAR,         TOKEN_END_OF_FILE};
    if (accepts(outline, TOKEN_ARRAY)) {
        make_up_all(outline, wrong_type);
        return true;
    }
    if (accepts(outline, TOKEN_BEGIN))
        return false;
    for (int i = 0; i < COUNT_OF(choices); i++) {
        if (accepts(outline, choices[i])) {
            make_up(outline, choices[i]);
            return true;
        }
    }
    return false;
}

/* Continues the declaration until the grammar takes `kind`. If it never does, nothing changes. */
static bool make_way_for(Outline *outline, TokenKind kind)
{
    const ParseState *state = outline->state;
    int count = outline->tokens.count;
    while (!accepts(outline, kind)) {
        outline->has_guessed = true;
        if (!continue_declaration(outline)) {
            outline->state = state;
            outline->tokens.count = count;
            return false;
        }
    }
    return true;
}

/* A name in the wrong place is mostly a half-typed keyword or type. It is taken for the start of a
 * new declaration only at the start of a line. */
static void take_declaration_token(Outline *outline, int index)
{
    const Token *token = &outline->source[index];
    if (token->kind == TOKEN_NAME && !starts_line(outline, index) && !accepts(outline, TOKEN_NAME))
        outline->has_guessed = true;
    else if (make_way_for(outline, token->kind))
        add_token(outline, *token);
}

/* ---- Blocks ---- */

static bool starts_declaration(TokenKind kind)
{
    return kind == TOKEN_PROCEDURE || kind == TOKEN_FUNCTION || kind == TOKEN_FORWARD ||
           kind == TOKEN_VAR || kind == TOKEN_LABEL;
}

/* Of the token's line. The tokens are asked about in their order, so none is looked at twice. */
static int indentation_at(Outline *outline, int index)
{
    for (; outline->measured <= index; outline->measured++)
        if (starts_line(outline, outline->measured))
            outline->indentation = outline->source[outline->measured].span.begin.column;
    return outline->indentation;
}

/* Whether the token looks like what follows a block of that indentation. */
static bool is_outside_block(const Outline *outline, int index, int indentation)
{
    const Token *token = &outline->source[index];
    if (token->kind != TOKEN_BEGIN)
        return starts_declaration(token->kind);
    TokenKind before = token[-1].kind;
    return starts_line(outline, index) && token->span.begin.column <= indentation &&
           before != TOKEN_THEN && before != TOKEN_ELSE && before != TOKEN_DO;
}

/* The block's `end`, or if that is missing the first token after the block. Indentation is believed
 * only while the numbers of `begin` and `end` differ. */
static int find_block_end(Outline *outline, int begin)
{
    int depth = 1, indentation = indentation_at(outline, begin);
    for (int i = begin + 1;; i++) {
        const Token *token = &outline->source[i];
        if (token->kind == TOKEN_END_OF_FILE)
            return i;
        if (outline->surplus < 0 && is_outside_block(outline, i, indentation)) {
            outline->surplus += depth;
            outline->has_guessed = true;
            return i;
        }
        outline->has_guessed |= starts_declaration(token->kind);
        depth += (token->kind == TOKEN_BEGIN) - (token->kind == TOKEN_END);
        if (depth > 0)
            continue;
        if (outline->surplus <= 0 || !starts_line(outline, i) ||
            token->span.begin.column <= indentation)
            return i;
        outline->surplus--;
        outline->has_guessed = true;
        depth = 1;
    }
}

static bool is_before_main_block(const Outline *outline)
{
    const ParseState *state = grammar_step(outline->arena, outline->state, TOKEN_BEGIN);
    state = grammar_step(outline->arena, state, TOKEN_END);
    return grammar_step(outline->arena, state, TOKEN_DOT) != NULL;
}

static bool ends_source(const Token *token)
{
    while (token->kind == TOKEN_DOT || token->kind == TOKEN_SEMICOLON)
        token++;
    return token->kind == TOKEN_END_OF_FILE;
}

/* The `end` of a block that lasts up to the token. */
static Token end_before(const Token *token)
{
    Pos pos = token->kind == TOKEN_END_OF_FILE ? (Pos){INT_MAX, 1} : token->span.begin;
    pos.column -= (int)strlen("end");
    return (Token){.kind = TOKEN_END, .span = span_at(pos, (int)strlen("end"))};
}

/* Adds `begin end` for the block that starts at the index, and returns the index after it. */
static int take_block(Outline *outline, int begin)
{
    static const TokenKind header[] = {TOKEN_PROCEDURE,   TOKEN_NAME,      TOKEN_LEFT_PAREN,
                                       TOKEN_RIGHT_PAREN, TOKEN_SEMICOLON, TOKEN_END_OF_FILE};
    const Token *source = outline->source;
    int end = find_block_end(outline, begin);
    int next = end + (source[end].kind == TOKEN_END);
    make_way_for(outline, TOKEN_BEGIN);
    /* The main block would end the program, and all that follows would be lost. */
    if (is_before_main_block(outline) && !ends_source(&source[next])) {
        make_up_all(outline, header);
        outline->has_guessed = true;
    }
    add_token(outline, source[begin]);
    add_token(outline, next > end ? source[end] : end_before(&source[end]));
    return next;
}

/* ---- The whole ---- */

static void finish_program(Outline *outline, const Token *end_of_file)
{
    while (!accepts(outline, TOKEN_END_OF_FILE)) {
        if (accepts(outline, TOKEN_DOT)) {
            make_up(outline, TOKEN_DOT);
            continue;
        }
        outline->has_guessed = true;
        if (!continue_declaration(outline)) {
            make_up(outline, TOKEN_BEGIN);
            add_token(outline, end_before(end_of_file));
        }
    }
    add_token(outline, *end_of_file);
}

static bool parse_completed(SyntaxTree *tree, const Token *tokens, bool *has_guessed)
{
    Arena arena = {0};
    Outline outline = {tree, &arena, tokens, .state = grammar_start(&arena)};
    int count = 0;
    for (; tokens[count].kind != TOKEN_END_OF_FILE; count++)
        outline.surplus += (tokens[count].kind == TOKEN_END) - (tokens[count].kind == TOKEN_BEGIN);
    for (int i = 0; i < count;) {
        if (tokens[i].kind == TOKEN_BEGIN)
            i = take_block(&outline, i);
        else
            take_declaration_token(&outline, i++);
    }
    finish_program(&outline, &tokens[count]);

    Diagnostics unheard = {0};
    Parser parser = {.tree = tree, .diagnostics = &unheard, .tokens = outline.tokens.items};
    bool is_parsed = parse_tokens(&parser);
    *has_guessed = outline.has_guessed;
    diagnostics_free(&unheard);
    arena_free(&arena);
    return is_parsed;
}

bool parse_outline(SyntaxTree *tree, const Token *tokens)
{
    bool has_guessed;
    /* Past the limit on nesting, the outline is that of an empty file. */
    if (!parse_completed(tree, tokens, &has_guessed))
        parse_completed(tree, &(Token){.kind = TOKEN_END_OF_FILE}, &has_guessed);
    return !has_guessed;
}
