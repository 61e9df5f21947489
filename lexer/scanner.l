/* The Flex scanner: a rule for each token of PCL, then rules for what people type by mistake.
 *
 * Flex rescans a token each time that it refills its buffer or meets a NUL inside it, which is
 * quadratic. So the whole source is one buffer, and no pattern matches a NUL among other bytes. */

%option reentrant prefix="pcl_" extra-type="Scanner *"
%option full 8bit never-interactive nodefault warn
%option nounistd noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%top{
#include "lexer/actions.h"
}

%{
#define YY_DECL static TokenKind scan(yyscan_t yyscanner)
#define YY_INPUT(buffer, count, size) ((count) = 0) /* there is nothing more to read */
#define YY_USER_ACTION begin_token(yyextra, yytext, yyleng);
#define YY_FATAL_ERROR(message) ((void)yy_fatal_error, internal_error("scanner: %s", message))

/* Takes each byte for a column. Rules that match more than ASCII call count_characters. */
static inline void begin_token(Scanner *scanner, const char *text, int length)
{
    scanner->token.text = text;
    scanner->token.length = length;
    scanner->token.span = span_at(scanner->pos, length);
    scanner->pos.column += length;
}

static Scanner *count_characters(Scanner *scanner)
{
    Token *token = &scanner->token;
    token->span = span_at(token->span.begin, character_count(token->text, token->length));
    scanner->pos = token->span.end;
    return scanner;
}

/* The token is a line end and the indentation after it. */
static void begin_line(Scanner *scanner)
{
    scanner->pos = (Pos){scanner->pos.line + 1, scanner->token.length};
}

/* The end of the file stands right after the last token, where something may be missing. */
static TokenKind end_of_file(Scanner *scanner, Pos last_end)
{
    scanner->token = (Token){.text = "", .span = {last_end, last_end}};
    return TOKEN_END_OF_FILE;
}

static TokenKind scan_name(Scanner *scanner)
{
    Token *token = &scanner->token;
    token->value.name = name_intern(scanner->arena, scanner->names, token->text, token->length);
    return TOKEN_NAME;
}
%}

%x COMMENT

LETTER          [A-Za-z]
NAME_PART       [A-Za-z0-9_]
DIGITS          [0-9]+
EXPONENT        [eE][+-]?{DIGITS}
ESCAPE          \\[^\r\n\0]

TAIL            [\x80-\xBF]
NON_ASCII       [\xC2-\xDF]{TAIL}|[\xE0-\xEF]{TAIL}{2}|[\xF0-\xF4]{TAIL}{3}
FOREIGN_LETTER  [\xCE-\xD1]{TAIL}|\xC3[\x80-\x96\x98-\xB6\xB8-\xBF]
CURLY_SINGLE    \xE2\x80[\x98\x99]
CURLY_DOUBLE    \xE2\x80[\x9C\x9D]
NOT_CURLY       [^\xE2\r\n\0'"]|\xE2[\x81-\xBF]|\xE2\x80[\x80-\x97\x9E-\xBF]

%%

[ \t\r]+        ;
\n[ \t]*        begin_line(yyextra);

"(*"            { yyextra->opener = yyextra->token.span.begin; BEGIN(COMMENT); }
<COMMENT>{
  "*)"          BEGIN(INITIAL);
  "(*)"         BEGIN(INITIAL);
  "(*"          { yyextra->inner_opener = yyextra->token.span.begin;
                  yyextra->outer_opener = yyextra->opener; }
  [^(*\n\0]+    count_characters(yyextra);
  [(*\0]        ;
  \n            begin_line(yyextra);
  <<EOF>>       return scan_unclosed_comment(yyextra);
}

"and"           return TOKEN_AND;
"array"         return TOKEN_ARRAY;
"begin"         return TOKEN_BEGIN;
"boolean"       return TOKEN_BOOLEAN;
"char"          return TOKEN_CHAR;
"dispose"       return TOKEN_DISPOSE;
"div"           return TOKEN_DIV;
"do"            return TOKEN_DO;
"else"          return TOKEN_ELSE;
"end"           return TOKEN_END;
"false"         return TOKEN_FALSE;
"forward"       return TOKEN_FORWARD;
"function"      return TOKEN_FUNCTION;
"goto"          return TOKEN_GOTO;
"if"            return TOKEN_IF;
"integer"       return TOKEN_INTEGER;
"label"         return TOKEN_LABEL;
"mod"           return TOKEN_MOD;
"new"           return TOKEN_NEW;
"nil"           return TOKEN_NIL;
"not"           return TOKEN_NOT;
"of"            return TOKEN_OF;
"or"            return TOKEN_OR;
"procedure"     return TOKEN_PROCEDURE;
"program"       return TOKEN_PROGRAM;
"real"          return TOKEN_REAL;
"result"        return TOKEN_RESULT;
"return"        return TOKEN_RETURN;
"then"          return TOKEN_THEN;
"true"          return TOKEN_TRUE;
"var"           return TOKEN_VAR;
"while"         return TOKEN_WHILE;

"="             return TOKEN_EQUAL;
"<>"            return TOKEN_UNEQUAL;
"<"             return TOKEN_LESS;
"<="            return TOKEN_LESS_EQUAL;
">"             return TOKEN_GREATER;
">="            return TOKEN_GREATER_EQUAL;
"+"             return TOKEN_PLUS;
"-"             return TOKEN_MINUS;
"*"             return TOKEN_STAR;
"/"             return TOKEN_SLASH;
"^"             return TOKEN_CARET;
"@"             return TOKEN_AT;
":="            return TOKEN_ASSIGN;
";"             return TOKEN_SEMICOLON;
"."             return TOKEN_DOT;
"("             return TOKEN_LEFT_PAREN;
")"             return TOKEN_RIGHT_PAREN;
":"             return TOKEN_COLON;
","             return TOKEN_COMMA;
"["             return TOKEN_LEFT_BRACKET;
"]"             return TOKEN_RIGHT_BRACKET;
".."            return TOKEN_RANGE;

{LETTER}{NAME_PART}*                return scan_name(yyextra);
{DIGITS}                            return scan_integer(yyextra);
{DIGITS}"."{DIGITS}{EXPONENT}?      return scan_real(yyextra);
'([^'\\\r\n\0]|{ESCAPE})*'?         return scan_char(count_characters(yyextra));
\"([^"\\\r\n\0]|{ESCAPE})*\"?       return scan_string(count_characters(yyextra));

    /* Mistakes. None of these can occur in a valid program. */

{DIGITS}".."                        { yyless(yyleng - 2);
                                      yyextra->token.length -= 2;
                                      return scan_integer(count_characters(yyextra)); }
{DIGITS}"."{EXPONENT}?              |
{DIGITS}{EXPONENT}                  |
"."{DIGITS}{EXPONENT}?              return scan_malformed_real(yyextra);

"'''"'?                             return scan_char(yyextra);
('[^'\\\r\n\0]*'){2,}               return scan_pascal_string(count_characters(yyextra));
"#"{DIGITS}|"$"[0-9A-Fa-f]+         return scan_pascal_number(yyextra);

{CURLY_SINGLE}({NOT_CURLY}|\")*({CURLY_SINGLE}|')               |
{CURLY_DOUBLE}({NOT_CURLY}|'|{CURLY_SINGLE})*({CURLY_DOUBLE}|\")  {
                                      return scan_curly_quotes(count_characters(yyextra)); }

({LETTER}|_|{FOREIGN_LETTER})({NAME_PART}|{FOREIGN_LETTER})*    {
                                      return scan_foreign_name(count_characters(yyextra)); }

"//"[^\r\n\0]*                      |
"{"[^{}\0]*"}"                      |
"/*"([^*\0]|"*"+[^*/\0])*"*"+"/"    return scan_foreign_comment(yyextra);

"=="|"!="|"=<"|"=>"|"><"|"&&"|"||"  |
"+="|"-="|"*="|"/="|"*)"|"/*"       |
{NON_ASCII}|.                       return scan_stray(count_characters(yyextra));

%%

void *pcl_alloc(size_t size, yyscan_t yyscanner __attribute__((unused)))
{
    return require_memory(malloc(size));
}

void *pcl_realloc(void *memory, size_t size, yyscan_t yyscanner __attribute__((unused)))
{
    return require_memory(realloc(memory, size));
}

void pcl_free(void *memory, yyscan_t yyscanner __attribute__((unused)))
{
    free(memory);
}

void scanner_open(Scanner *scanner, Arena *arena, NameTable *names, Diagnostics *diagnostics)
{
    *scanner = (Scanner){.arena = arena, .names = names, .diagnostics = diagnostics, .pos = {1, 1}};
    scanner->token.span = span_at(scanner->pos, 0);
    const Source *source = &diagnostics->source;
    size_t start = source_mark_size(source);
    size_t length = check_encoding(scanner) ? source->length - start : 0;

    /* Flex writes to its buffer, and wants two NULs at the end. */
    char *buffer = arena_alloc(arena, length + 2);
    if (length > 0)
        memcpy(buffer, source->bytes + start, length);
    pcl_lex_init_extra(scanner, &scanner->flex);
    pcl__scan_buffer(buffer, length + 2, scanner->flex);
}

void scanner_close(Scanner *scanner)
{
    pcl_lex_destroy(scanner->flex);
}

const Token *scanner_next(Scanner *scanner)
{
    Pos last_end = scanner->token.span.end;
    TokenKind kind = TOKEN_SKIPPED;
    while (kind == TOKEN_SKIPPED) {
        if (scanner->diagnostics->error_count > 0 && diagnostics_are_full(scanner->diagnostics))
            scanner_give_up(scanner);
        kind = scanner->gave_up ? TOKEN_END_OF_FILE : scan(scanner->flex);
    }
    scanner->token.kind = kind == TOKEN_END_OF_FILE ? end_of_file(scanner, last_end) : kind;
    return &scanner->token;
}
