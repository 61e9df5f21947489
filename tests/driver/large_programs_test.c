/* Shapes of program on which the work must stay linear. What is counted is code, not time. */
#include "tests/unit/quads.h"

TEST(a_chain_of_calls_is_not_copied_whole_into_each_link)
{
    enum {
        LINKS = 300
    };
    Text program = {0};
    text_add(&program, "program p; procedure q0(); begin writeInteger(7) end;\n");
    for (int i = 1; i < LINKS; i++)
        text_printf(&program, "procedure q%d(); begin q%d() end;\n", i, i - 1);
    text_add(&program, "begin ");
    for (int i = 0; i < LINKS; i++)
        text_printf(&program, "q%d(); ", i);
    text_add(&program, "end.");

    FunctionVec functions = test_program("--passes=inline", keep_text(&program))->functions;
    int blocks = 0;
    for (int i = 0; i < functions.count; i++)
        for (const Block *block = functions.items[i]->entry; block; block = block->next)
            blocks++;
    ck_assert_int_lt(blocks, 40 * LINKS);
}
