/* Compaction moves a function's code and changes nothing else. */
#include "ir/compact.h"
#include "ir/verify.h"
#include "tests/unit/quads.h"

/* With a parameter, phis, and a block that is its own successor. */
static const char looping[] = "; function f(n: integer): integer\n"
                              "1: unit, f, -, -\n"
                              "2: +, sum, n, sum\n"
                              "3: -, n, 1, n\n"
                              "4: >, n, 0, 2\n"
                              "5: *, sum, sum, $$\n"
                              "6: endu, f, -, -\n"
                              "7: unit, p, -, -\n"
                              "8: endu, p, -, -\n";

/* Each quadruple, followed by the readers of its result in the order of the use list. */
static const char *quads_and_readers(const Function *function)
{
    Text text = {0};
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next) {
            text_printf(&text, "\n%d %d:", quad->op, quad->result ? quad->result->id : -1);
            for (const Use *use = quad->result ? quad->result->uses : NULL; use; use = use->next)
                text_printf(&text, " %d.%d", use->quad->op, (int)(use - use->quad->args));
        }
    return keep_text(&text);
}

TEST(compaction_keeps_the_code_and_the_order_of_uses)
{
    Function *function = test_function(test_program("--passes=rename", looping), "f");
    const char *before = quads_and_readers(function);
    for (int round = 0; round < 2; round++) {
        const Quad *first = function->entry->first;
        function_compact(function);
        ck_assert_ptr_ne(function->entry->first, first);
        ck_assert_ptr_null(verify_function(function, test_arena()).message);
        ck_assert_str_eq(quads_and_readers(function), before);
    }
}

TEST(a_function_that_is_compacted_between_passes_stays_sound)
{
    Text program = {0};
    text_add(&program, "program p; procedure q(a : integer); var b : ^integer; begin new b;\n");
    for (int i = 0; i < LARGE_FUNCTION / 4; i++)
        text_printf(&program, "if a > %d then a := a * (2 + 3) - b^;\n", i);
    text_add(&program, "writeInteger(a) end; begin q(readInteger()) end.");
    const Program *optimized =
        test_program("--passes=copy-prop,const-prop,load-elim,dce", keep_text(&program));

    const Function *function = test_function(optimized, "q");
    ck_assert_ptr_ne(function->arena, optimized->arena);
    int products = 0;
    for (const Block *block = function->entry; block; block = block->next)
        for (const Quad *quad = block->first; quad; quad = quad->next)
            products += quad->op == OP_MUL && is_integer(arg(quad, 1), 5);
    ck_assert_int_eq(products, LARGE_FUNCTION / 4);
}
