/* The grammar of PCL. It has no conflicts and no `error` rules: parser/recover.c explains syntax
 * errors and repairs them. */

%require "3.7"
%expect 0
%define api.pure full
%define api.prefix {grammar_}
%define api.token.prefix {T_}
%define api.token.raw
%define api.value.type union
%define api.location.type {Span}
%locations
%param {Parser *parser}

%code requires {
#include "parser/grammar.h"
}

%code {
#define YYMAXDEPTH HIGHEST_PARSE_STACK
#define YYLLOC_DEFAULT(span, parts, count) \
    ((span) = (Span){(count) ? (parts)[1].begin : (parts)[0].end, (parts)[count].end})

#define LEAF(kind, value, span) build_leaf(parser, kind, value, span)
#define BINARY(left, op, span, right) build_binary(parser, left, op, (span).begin, right)
#define STMT(span, ...) build_stmt(parser, span, &(Stmt){.kind = __VA_ARGS__})
#define DECL(...) build_decl(parser, &(Decl){.kind = __VA_ARGS__})

static int grammar_lex(GRAMMAR_STYPE *value, Span *span, Parser *parser);
static void grammar_error(const Span *span, Parser *parser, const char *message);
}

/* In the order of TokenKind. */
%token END_OF_FILE 0
%token <TokenValue> NAME INTEGER_LITERAL REAL_LITERAL CHAR_LITERAL STRING_LITERAL
%token AND "and" ARRAY "array" BEGIN "begin" BOOLEAN "boolean" CHAR "char" DISPOSE "dispose"
%token DIV "div" DO "do" ELSE "else" END "end" FALSE "false" FORWARD "forward"
%token FUNCTION "function" GOTO "goto" IF "if" INTEGER "integer" LABEL "label" MOD "mod" NEW "new"
%token NIL "nil" NOT "not" OF "of" OR "or" PROCEDURE "procedure" PROGRAM "program" REAL "real"
%token RESULT "result" RETURN "return" THEN "then" TRUE "true" VAR "var" WHILE "while"
%token EQUAL "=" UNEQUAL "<>" LESS "<" LESS_EQUAL "<=" GREATER ">" GREATER_EQUAL ">="
%token PLUS "+" MINUS "-" STAR "*" SLASH "/" CARET "^" AT "@" ASSIGN ":=" SEMICOLON ";" DOT "."
%token LEFT_PAREN "(" RIGHT_PAREN ")" COLON ":" COMMA "," LEFT_BRACKET "[" RIGHT_BRACKET "]"
%token RANGE ".."

/* An `else` belongs to the nearest `if`. */
%precedence "then"
%precedence "else"

%nonassoc "=" "<>" "<" "<=" ">" ">="
%left "+" "-" "or"
%left "*" "/" "div" "mod" "and"
%precedence "not"

%nterm <Subprogram *> header
%nterm <DeclList> locals local variable_groups variable_group parameters formals formal
%nterm <IdentifierList> names
%nterm <Identifier *> name
%nterm <TypeSyntax *> type
%nterm <StmtList> statements
%nterm <Stmt *> block statement
%nterm <OperandList> arguments
%nterm <Expr *> expr value atom call place tight_place loose_place

%%

program
  : "program" name ";" locals block "."
      { Subprogram *header = build_header(parser, $name, NULL, NULL);
        parser->tree->main = add_body(parser, header, $locals.first, $block, @block.end); }
  ;

/* ---- Declarations ---- */

locals
  : %empty                          { $$ = (DeclList){0}; }
  | locals local                    { $$ = join_decls($1, $2); }
  ;

local
  : "var" variable_groups           { $$ = $2; }
  | "label" names ";"               { $$ = DECL(DECL_LABELS, .names = $2.first); }
  | "forward" header ";"            { $$ = DECL(DECL_SUBPROGRAM, .subprogram = $2); }
  | header ";" locals block ";"     { add_body(parser, $header, $locals.first, $block, @block.end);
                                      $$ = DECL(DECL_SUBPROGRAM, .subprogram = $header); }
  ;

variable_groups
  : variable_group ";"                  { $$ = $1; }
  | variable_groups variable_group ";"  { $$ = join_decls($1, $2); }
  ;

variable_group
  : names ":" type                  { $$ = DECL(DECL_VARIABLES, .names = $1.first, .type = $3); }
  ;

header
  : "procedure" name parameters             { $$ = build_header(parser, $2, $3.first, NULL); }
  | "function" name parameters ":" type     { $$ = build_header(parser, $2, $3.first, $5); }
  ;

parameters
  : "(" ")"                         { $$ = (DeclList){0}; }
  | "(" formals ")"                 { $$ = $2; }
  ;

formals
  : formal
  | formals ";" formal              { $$ = join_decls($1, $3); }
  ;

formal
  : variable_group
  | "var" variable_group            { $$ = $2; $$.first->by_reference = true; }
  ;

names
  : name                            { $$ = (IdentifierList){$1, $1}; }
  | names "," name                  { $$ = add_identifier($1, $3); }
  ;

name
  : NAME                            { $$ = build_identifier(parser, $1.name, @1.begin); }
  ;

type
  : "integer"                       { $$ = build_type(parser, TOKEN_INTEGER, -1, NULL, @$); }
  | "real"                          { $$ = build_type(parser, TOKEN_REAL, -1, NULL, @$); }
  | "boolean"                       { $$ = build_type(parser, TOKEN_BOOLEAN, -1, NULL, @$); }
  | "char"                          { $$ = build_type(parser, TOKEN_CHAR, -1, NULL, @$); }
  | "^" type                        { $$ = build_type(parser, TOKEN_CARET, -1, $2, @$); }
  | "array" "of" type               { $$ = build_type(parser, TOKEN_ARRAY, -1, $3, @$); }
  | "array" "[" INTEGER_LITERAL "]" "of" type
                                    { $$ = build_type(parser, TOKEN_ARRAY, $3.integer, $6, @$); }
  ;

/* ---- Statements ---- */

block
  : "begin" statements "end"        { $$ = STMT(@$, STMT_BLOCK, .body = $2.first); }
  ;

statements
  : statement                       { $$ = add_stmt((StmtList){0}, $1); }
  | statements ";" statement        { $$ = add_stmt($1, $3); }
  ;

statement
  : %empty                          { $$ = NULL; }
  | block
  | place ":=" expr                 { $$ = STMT(@$, STMT_ASSIGN, .place = $1, .value = $3); }
  | call                            { $$ = STMT(@$, STMT_CALL, .value = $1); }
  | "if" expr "then" statement
      { $$ = STMT(@$, STMT_IF, .value = $2, .body = $4, .keyword = @3.begin); }
  | "if" expr "then" statement "else" statement
      { $$ = STMT(@$, STMT_IF, .value = $2, .body = $4, .otherwise = $6, .has_else = true,
                  .keyword = @5.begin); }
  | "while" expr "do" statement
      { $$ = STMT(@$, STMT_WHILE, .value = $2, .body = $4, .keyword = @3.begin); }
  | name ":" statement              { $$ = STMT(@$, STMT_LABELED, .label = $1, .body = $3); }
  | "goto" name                     { $$ = STMT(@$, STMT_GOTO, .label = $2); }
  | "return"                        { $$ = STMT(@$, STMT_RETURN); }
  | "new" place                     { $$ = STMT(@$, STMT_NEW, .place = $2); }
  | "new" "[" expr "]" place
      { $$ = STMT(@$, STMT_NEW, .has_brackets = true, .value = $3, .place = $5); }
  | "dispose" place                 { $$ = STMT(@$, STMT_DISPOSE, .place = $2); }
  | "dispose" "[" "]" place
      { $$ = STMT(@$, STMT_DISPOSE, .has_brackets = true, .place = $4); }
  ;

/* ---- Expressions ---- */

expr
  : place
  | value
  ;

/* `@` binds tighter than `^`, so its operand is a tight place: one that has no `^` after another
 * place. Thus @p^ is (@p)^, while @f(x)^ has the one reading @(f(x)^). */
place
  : tight_place
  | loose_place
  ;

tight_place
  : NAME                            { $$ = LEAF(EXPR_NAME, $1, @$); }
  | "result"                        { $$ = LEAF(EXPR_RESULT, (TokenValue){0}, @$); }
  | STRING_LITERAL                  { $$ = LEAF(EXPR_STRING, $1, @$); }
  | "(" place ")"                   { $$ = build_parenthesized(parser, $2, @$); }
  | atom "^"                        { $$ = build_postfix(parser, $1, @2.begin, NULL, @$); }
  | tight_place "[" expr "]"        { $$ = build_postfix(parser, $1, @2.begin, $3, @$); }
  ;

loose_place
  : place "^"                       { $$ = build_postfix(parser, $1, @2.begin, NULL, @$); }
  | loose_place "[" expr "]"        { $$ = build_postfix(parser, $1, @2.begin, $3, @$); }
  ;

atom
  : INTEGER_LITERAL                 { $$ = LEAF(EXPR_INTEGER, $1, @$); }
  | REAL_LITERAL                    { $$ = LEAF(EXPR_REAL, $1, @$); }
  | CHAR_LITERAL                    { $$ = LEAF(EXPR_CHAR, $1, @$); }
  | "true"                          { $$ = LEAF(EXPR_BOOLEAN, (TokenValue){.integer = 1}, @$); }
  | "false"                         { $$ = LEAF(EXPR_BOOLEAN, (TokenValue){.integer = 0}, @$); }
  | "nil"                           { $$ = LEAF(EXPR_NIL, (TokenValue){.integer = 0}, @$); }
  | call
  | "(" value ")"                   { $$ = build_parenthesized(parser, $2, @$); }
  | "@" tight_place                 { $$ = build_prefix(parser, TOKEN_AT, $2, @$); }
  ;

/* An expression that is not a place. */
value
  : atom
  | "not" expr                      { $$ = build_prefix(parser, TOKEN_NOT, $2, @$); }
  | "+" expr %prec "not"            { $$ = build_prefix(parser, TOKEN_PLUS, $2, @$); }
  | "-" expr %prec "not"            { $$ = build_prefix(parser, TOKEN_MINUS, $2, @$); }
  | expr "*" expr                   { $$ = BINARY($1, TOKEN_STAR, @2, $3); }
  | expr "/" expr                   { $$ = BINARY($1, TOKEN_SLASH, @2, $3); }
  | expr "div" expr                 { $$ = BINARY($1, TOKEN_DIV, @2, $3); }
  | expr "mod" expr                 { $$ = BINARY($1, TOKEN_MOD, @2, $3); }
  | expr "and" expr                 { $$ = BINARY($1, TOKEN_AND, @2, $3); }
  | expr "+" expr                   { $$ = BINARY($1, TOKEN_PLUS, @2, $3); }
  | expr "-" expr                   { $$ = BINARY($1, TOKEN_MINUS, @2, $3); }
  | expr "or" expr                  { $$ = BINARY($1, TOKEN_OR, @2, $3); }
  | expr "=" expr                   { $$ = BINARY($1, TOKEN_EQUAL, @2, $3); }
  | expr "<>" expr                  { $$ = BINARY($1, TOKEN_UNEQUAL, @2, $3); }
  | expr "<" expr                   { $$ = BINARY($1, TOKEN_LESS, @2, $3); }
  | expr "<=" expr                  { $$ = BINARY($1, TOKEN_LESS_EQUAL, @2, $3); }
  | expr ">" expr                   { $$ = BINARY($1, TOKEN_GREATER, @2, $3); }
  | expr ">=" expr                  { $$ = BINARY($1, TOKEN_GREATER_EQUAL, @2, $3); }
  ;

call
  : NAME "(" ")"                    { $$ = build_call(parser, $1.name, NULL, @$); }
  | NAME "(" arguments ")"          { $$ = build_call(parser, $1.name, $3.first, @$); }
  ;

arguments
  : expr                            { $$ = add_argument(parser, (OperandList){0}, $1); }
  | arguments "," expr              { $$ = add_argument(parser, $1, $3); }
  ;

%%

/* Bison numbers two tokens of its own between the end of the file and ours. */
static int symbol_of(TokenKind kind)
{
    _Static_assert(T_RANGE - T_NAME == TOKEN_RANGE - TOKEN_NAME, "the token lists agree");
    return kind == TOKEN_END_OF_FILE ? T_END_OF_FILE : (int)kind - TOKEN_NAME + T_NAME;
}

static int grammar_lex(GRAMMAR_STYPE *value, Span *span, Parser *parser)
{
    if (parser->is_too_deep)
        return T_GRAMMAR_UNDEF;
    const Token *token = parser->scanner ? scanner_next(parser->scanner) : parser->tokens++;
    value->T_NAME = token->value;
    *span = token->span;
    return symbol_of(token->kind);
}

static void grammar_error(const Span *span, Parser *parser, const char *message)
{
    if (strcmp(message, "memory exhausted") == 0)
        report_too_deep(parser, *span, "this construct");
}

bool parse_tokens(Parser *parser)
{
    return grammar_parse(parser) == 0 && !parser->is_too_deep;
}

/* ---- The recogniser: the loop of any LR parser, on the tables that Bison made above ---- */

static const ParseState *push_state(Arena *arena, const ParseState *below, int number)
{
    ParseState *state = NEW(arena, ParseState);
    *state = (ParseState){below, number, below ? below->height + 1 : 1};
    return state;
}

const ParseState *grammar_start(Arena *arena)
{
    return push_state(arena, NULL, 0);
}

/* A state to shift to, or a rule to reduce by, negated, or 0 for an error. */
static int find_action(int state, int symbol)
{
    int index = yypact[state] + symbol;
    if (yypact_value_is_default(yypact[state]) || index < 0 || index > YYLAST ||
        yycheck[index] != symbol)
        return -yydefact[state];
    return yytable_value_is_error(yytable[index]) ? 0 : yytable[index];
}

static int find_goto(int state, int rule)
{
    int nonterminal = yyr1[rule] - YYNTOKENS, index = yypgoto[nonterminal] + state;
    bool is_listed = index >= 0 && index <= YYLAST && yycheck[index] == state;
    return is_listed ? yytable[index] : yydefgoto[nonterminal];
}

const ParseState *grammar_step(Arena *arena, const ParseState *state, TokenKind kind)
{
    ParseState top = *state; /* most reductions replace just this, and so allocate nothing */
    int action;
    while ((action = find_action(top.number, symbol_of(kind))) < 0) {
        int length = yyr2[-action];
        const ParseState *below = length > 0 ? top.below : push_state(arena, top.below, top.number);
        for (int i = 1; i < length; i++)
            below = below->below;
        top = (ParseState){below, find_goto(below->number, -action), below->height + 1};
        state = NULL;
    }
    if (action == 0)
        return NULL;
    return push_state(arena, state ? state : push_state(arena, top.below, top.number), action);
}
