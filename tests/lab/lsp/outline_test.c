/* The outline and the sweep, held against the compiler on real programs, whole and broken. */
#include "lab/lsp/names.h"
#include "sema/sema.h"
#include "tests/unit/cli.h"

#include <glob.h>

static Source read_source(const char *path)
{
    const char *text = read_whole_file(path);
    return (Source){path, text, strlen(text)};
}

static glob_t find_programs(void)
{
    glob_t found;
    ck_assert_int_eq(glob("examples/passes/*.pcl", 0, NULL, &found), 0);
    ck_assert_int_eq(glob("tests/programs/*.pcl", GLOB_APPEND, NULL, &found), 0);
    return found;
}

/* ---- Each name of the compiler's tree has the declaration that the sweep finds ---- */

static void compare_name(const Names *names, Pos pos, const Symbol *expected)
{
    const Symbol *found = names->bindings[name_at(names, pos)].symbol;
    if (!found || found->pos.line != expected->pos.line ||
        found->pos.column != expected->pos.column)
        ck_abort_msg("%s, %d:%d", names->program->name->text, pos.line, pos.column);
}

static void compare_expr(const Names *names, const Expr *expr)
{
    const Operand *list = NULL;
    if (expr->kind == EXPR_NAME || expr->kind == EXPR_CALL) {
        compare_name(names, expr->pos, expr->symbol);
        list = expr->arguments;
    } else if (expr->kind == EXPR_CHAIN) {
        compare_expr(names, expr->operand);
        list = expr->rest;
    } else if (expr->kind == EXPR_INDEX) {
        compare_expr(names, expr->operand);
        compare_expr(names, expr->index);
    }
    for (; list; list = list->next)
        compare_expr(names, list->expr);
}

static void compare_stmts(const Names *names, const Stmt *stmt)
{
    for (; stmt; stmt = stmt->next) {
        if (stmt->kind == STMT_ASSIGN)
            compare_expr(names, stmt->place);
        if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_CALL)
            compare_expr(names, stmt->value);
        if (stmt->kind == STMT_BLOCK || stmt->kind == STMT_IF || stmt->kind == STMT_WHILE) {
            compare_stmts(names, stmt->body);
            compare_stmts(names, stmt->otherwise);
        }
    }
}

TEST(names_mean_what_sema_says)
{
    glob_t programs = find_programs();
    for (size_t i = 0; i < programs.gl_pathc; i++) {
        Diagnostics diagnostics = {.source = read_source(programs.gl_pathv[i])};
        Arena arena = {0};
        SyntaxTree *tree = parse_program(&arena, &diagnostics);
        ck_assert(tree && check_program(tree, &diagnostics));
        const Names *names = names_find(diagnostics.source, &arena);
        ck_assert_msg(names->is_certain, "%s", programs.gl_pathv[i]);
        for (int j = 0; j < tree->routines.count; j++)
            if (!tree->routines.items[j]->is_library)
                compare_stmts(names, tree->routines.items[j]->definition->block);
        diagnostics_free(&diagnostics);
        arena_free(&arena);
    }
    globfree(&programs);
}

/* ---- Any text has an outline ---- */

TEST(any_tokens_after_a_declaration_leave_it_standing)
{
    uint64_t random = 1;
    for (int round = 0; round < 2000; round++) {
        Text text = {0};
        text_add(&text, "program p; var kept : integer; label l;");
        for (int i = 0; i < round % 40; i++) {
            random = hash_mix(random, i + 1);
            TokenKind kind = random % (TOKEN_COUNT + 20);
            const char *word = kind >= TOKEN_COUNT    ? (kind % 3 ? "x" : "\nbegin")
                               : token_is_fixed(kind) ? token_spelling(kind)
                                                      : "1";
            text_printf(&text, " %s", word);
        }
        text_add(&text, " + kept");
        Arena arena = {0};
        const Names *names = names_find((Source){"", text.bytes, text.length}, &arena);
        if (!names->bindings[names->tokens.count - 2].symbol)
            ck_abort_msg("%s", text.bytes);
        arena_free(&arena);
        text_free(&text);
    }
}

TEST(nesting_past_the_limit_gives_an_empty_outline)
{
    Text text = {0};
    for (int i = 0; i < 10100; i++)
        text_add(&text, "procedure q();\n");
    const Names *names = names_find((Source){"", text.bytes, text.length}, test_arena());
    ck_assert(!names->is_certain);
    ck_assert_int_eq(names->program->routine->scope.count, 0);
    text_free(&text);
}
