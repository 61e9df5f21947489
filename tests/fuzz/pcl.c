/* The fuzz target for PCL: scanner, parser, error recovery, sema, warnings and lowering. */
#include "ir/lower/lower.h"
#include "sema/sema.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    Diagnostics diagnostics = {.source = {"p.pcl", (const char *)bytes, length},
                               .settings.warnings.all = true};
    Arena tree_arena = {0}, ir_arena = {0};
    Program *program = NULL;
    SyntaxTree *tree = parse_program(&tree_arena, &diagnostics);
    if (tree) {
        Text outline = {0};
        print_ast(&outline, tree);
        text_free(&outline);
        if (check_program(tree, &diagnostics))
            program = lower_program(tree, &ir_arena, "p.pcl", true);
    }
    arena_free(&tree_arena); /* first, so that the sanitizer sees whatever still points into it */
    examine_outcome(program, &diagnostics);
    arena_free(&ir_arena);
    return 0;
}
