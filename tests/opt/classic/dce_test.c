/* Dead-code elimination. */
#include "tests/opt/cases.h"

static const Case removed[] = {
    {"i := a * b", "*, ", 0}, {"while a > 0 do begin i := i * b + 1; a := a - 1 end", "*, ", 0},
    {"i := t[a]", "[$", 0},   {"i := a div b", "div, ", 0},
    {"new r", "new", 0},
};

static const Case kept[] = {
    {"i := t[a]", "check-bounds", 1},         {"i := a div b", "check-divisor", 1},
    {"i := readInteger()", "readInteger", 1}, {"while a <> 0 do a := a - 2", "-, a, 2", 1},
    {"t[a] := b * c", "*, b, c", 1},
};

TEST_ROWS(unused_results_go, COUNT_OF(removed))
{
    assert_case("dce", removed[row]);
}

TEST_ROWS(effects_and_loops_stay, COUNT_OF(kept))
{
    assert_case("dce", kept[row]);
}

TEST(an_unused_slot_leaves_the_frame)
{
    Program *program = test_program("--passes=dce", "; procedure main()\n"
                                                    "; slot idle: 80 bytes\n"
                                                    "; slot busy: 8 bytes\n"
                                                    "1: unit, main, -, -\n"
                                                    "2: :=, [@idle], -, $1\n"
                                                    "3: :=, 1, -, [@busy]\n"
                                                    "4: endu, main, -, -\n");
    ck_assert_int_eq(program->main->slots.count, 1);
    ck_assert_str_eq(program->main->slots.items[0]->name, "busy");
}
