/* Myers's algorithm, against the definition of a longest common subsequence. */
#include "driver/difference.h"

#include "tests/unit/unit.h"

#include <stdlib.h>

enum {
    LONGEST = 12
};

static IntVec random_sequence(unsigned *seed)
{
    IntVec sequence = {0};
    for (int length = rand_r(seed) % (LONGEST + 1); length > 0; length--)
        VEC_PUSH(test_arena(), &sequence, rand_r(seed) % 3);
    return sequence;
}

static int longest_common(IntVec a, IntVec b)
{
    int table[LONGEST + 1][LONGEST + 1] = {{0}};
    for (int x = 0; x < a.count; x++)
        for (int y = 0; y < b.count; y++)
            table[x + 1][y + 1] =
                a.items[x] == b.items[y] ? table[x][y] + 1 : MAX(table[x][y + 1], table[x + 1][y]);
    return table[a.count][b.count];
}

/* The number of items in common, or -1 if it does not hold each item once and in order. */
static int count_common(Alignment alignment, IntVec a, IntVec b)
{
    int x = 0, y = 0, common = 0;
    for (int i = 0; i < alignment.count; i++) {
        Pairing pairing = alignment.items[i];
        if ((pairing.before >= 0 && pairing.before != x++) ||
            (pairing.after >= 0 && pairing.after != y++) || x > a.count || y > b.count)
            return -1;
        common += is_common(pairing) && a.items[pairing.before] == b.items[pairing.after];
    }
    return x == a.count && y == b.count && alignment.count == x + y - common ? common : -1;
}

TEST(an_alignment_keeps_a_longest_common_subsequence)
{
    unsigned seed = 1;
    for (int trial = 0; trial < 3000; trial++) {
        IntVec a = random_sequence(&seed), b = random_sequence(&seed);
        ck_assert_int_eq(count_common(align_sequences(test_arena(), a, b), a, b),
                         longest_common(a, b));
    }
}

TEST(sequences_too_far_apart_still_keep_their_ends)
{
    IntVec a = {0}, b = {0};
    for (int i = 0; i <= 5000; i++) {
        VEC_PUSH(test_arena(), &a, i);
        VEC_PUSH(test_arena(), &b, i % 5000 == 0 ? i : -i);
    }
    ck_assert_int_eq(count_common(align_sequences(test_arena(), a, b), a, b), 2);
}

TEST(marked_lines_show_both_texts)
{
    Text out = {0};
    print_marked_lines(&out, "a\nb\nc\n", "a\nx\nc\nd\n");
    ck_assert_str_eq(out.bytes, "  a\n- b\n+ x\n  c\n+ d\n");
    text_free(&out);
}
