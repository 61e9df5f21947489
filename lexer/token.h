/* The tokens of PCL. */
#ifndef LEXER_TOKEN_H
#define LEXER_TOKEN_H

#include "support/map.h"
#include "support/source.h"

/* parser/grammar.y declares its tokens in this order. */
typedef enum {
    TOKEN_END_OF_FILE,

    TOKEN_NAME,
    TOKEN_INTEGER_LITERAL,
    TOKEN_REAL_LITERAL,
    TOKEN_CHAR_LITERAL,
    TOKEN_STRING_LITERAL,

    TOKEN_AND,
    TOKEN_ARRAY,
    TOKEN_BEGIN,
    TOKEN_BOOLEAN,
    TOKEN_CHAR,
    TOKEN_DISPOSE,
    TOKEN_DIV,
    TOKEN_DO,
    TOKEN_ELSE,
    TOKEN_END,
    TOKEN_FALSE,
    TOKEN_FORWARD,
    TOKEN_FUNCTION,
    TOKEN_GOTO,
    TOKEN_IF,
    TOKEN_INTEGER,
    TOKEN_LABEL,
    TOKEN_MOD,
    TOKEN_NEW,
    TOKEN_NIL,
    TOKEN_NOT,
    TOKEN_OF,
    TOKEN_OR,
    TOKEN_PROCEDURE,
    TOKEN_PROGRAM,
    TOKEN_REAL,
    TOKEN_RESULT,
    TOKEN_RETURN,
    TOKEN_THEN,
    TOKEN_TRUE,
    TOKEN_VAR,
    TOKEN_WHILE,

    TOKEN_EQUAL,
    TOKEN_UNEQUAL,
    TOKEN_LESS,
    TOKEN_LESS_EQUAL,
    TOKEN_GREATER,
    TOKEN_GREATER_EQUAL,
    TOKEN_PLUS,
    TOKEN_MINUS,
    TOKEN_STAR,
    TOKEN_SLASH,
    TOKEN_CARET,
    TOKEN_AT,
    TOKEN_ASSIGN,
    TOKEN_SEMICOLON,
    TOKEN_DOT,
    TOKEN_LEFT_PAREN,
    TOKEN_RIGHT_PAREN,
    TOKEN_COLON,
    TOKEN_COMMA,
    TOKEN_LEFT_BRACKET,
    TOKEN_RIGHT_BRACKET,

    /* Pascal's "..": no rule takes it, but the parser has a message for it. */
    TOKEN_RANGE,
    TOKEN_COUNT,
} TokenKind;

typedef struct {
    int size; /* the final NUL included */
    char bytes[];
} StringLiteral;

typedef union {
    Name *name;
    int64_t integer; /* also a character's code */
    double real;
    const StringLiteral *string;
} TokenValue;

typedef struct {
    TokenKind kind;
    int length; /* of `text`, in bytes */
    const char *text;
    Span span;
    TokenValue value;
} Token;

/* A keyword's or an operator's text; for the others, words such as "a name". */
const char *token_spelling(TokenKind kind);

static inline bool token_is_keyword(TokenKind kind)
{
    return kind >= TOKEN_AND && kind <= TOKEN_WHILE;
}

/* Whether all tokens of the kind are spelt alike. */
static inline bool token_is_fixed(TokenKind kind)
{
    return kind >= TOKEN_AND;
}

static inline bool token_is_comparison(TokenKind kind)
{
    return kind >= TOKEN_EQUAL && kind <= TOKEN_GREATER_EQUAL;
}

#endif
