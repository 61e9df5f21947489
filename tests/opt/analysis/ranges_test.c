/* What range analysis promises to the passes. Its reasoning is tested through bce. */
#include "opt/analysis/ranges.h"
#include "tests/unit/quads.h"

static Quad *find_check(const char *statements)
{
    const char *source = arena_printf(test_arena(),
                                      "program p; var k : integer; t : array [9] of integer;\n"
                                      "begin k := readInteger(); %s end.",
                                      statements);
    for (Block *block = test_program("--passes=rename", source)->main->entry;; block = block->next)
        for (Quad *quad = block->first; quad; quad = quad->next)
            if (quad->op == OP_CHECK_BOUNDS)
                return quad;
}

TEST(a_check_that_has_moved_leaves_the_facts_of_its_old_place_behind)
{
    Quad *check = find_check("if k > 5 then t[k] := 1");
    Block *entry = check->block->function->entry;
    const Ranges *ranges = ranges_find(entry->function, test_arena());
    ck_assert_int_eq(range_at(ranges, arg(check, 0), check).least, 6);
    quad_insert(check, entry, entry->last);
    ck_assert_int_eq(range_at(ranges, arg(check, 0), check).least, INT64_MIN);
}

TEST(a_range_is_not_empty_even_in_code_that_cannot_run)
{
    Quad *check = find_check("if k > 5 then if k < 5 then t[k] := 1");
    const Ranges *ranges = ranges_find(check->block->function, test_arena());
    ck_assert(!range_is_empty(range_at(ranges, arg(check, 0), check)));
}
