/* Parsing a program. A correct one is scanned and parsed once, as a stream. After a syntax error
 * or an unclear token the source is read again by the recovery, whose repaired tokens may still
 * make a tree. */
#include "parser/grammar.h"
#include "parser/recover.h"

SyntaxTree *parse_program(Arena *arena, Diagnostics *diagnostics)
{
    SyntaxTree *tree = NEW(arena, SyntaxTree);
    tree->arena = arena;
    Scanner scanner;
    scanner_open(&scanner, arena, &tree->names, diagnostics);
    Parser parser = {.tree = tree, .diagnostics = diagnostics, .scanner = &scanner};
    bool is_parsed = parse_tokens(&parser);
    scanner_close(&scanner);
    if (parser.is_too_deep)
        return NULL;
    if (is_parsed && !scanner.unclear_line && !scanner.gave_up)
        return tree;

    diagnostics_free(diagnostics); /* the scanner is about to say it all again */
    const Token *repaired = recover_tokens(tree, diagnostics);
    parser = (Parser){.tree = tree, .diagnostics = diagnostics, .tokens = repaired};
    return repaired && parse_tokens(&parser) ? tree : NULL;
}
