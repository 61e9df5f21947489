/* Arenas, vectors, bit sets, maps, names and texts. */
#include "support/bitset.h"
#include "support/map.h"
#include "support/text.h"
#include "support/vec.h"
#include "tests/unit/unit.h"

TEST(arena_memory_is_zero_also_after_a_reset)
{
    Arena arena = {0};
    memset(arena_alloc(&arena, 100), 0xff, 100);
    arena_reset(&arena);
    const char *bytes = arena_alloc(&arena, 100);
    for (int i = 0; i < 100; i++)
        ck_assert_int_eq(bytes[i], 0);
    arena_free(&arena);
}

TEST(pieces_of_every_size_are_zero_and_apart)
{
    Arena arena = {0};
    for (int round = 0; round < 3; round++) {
        for (size_t size = 0; size < 3000; size += 37) {
            char *piece = arena_alloc(&arena, size);
            ck_assert_ptr_nonnull(piece);
            ck_assert(size == 0 || (piece[0] == 0 && memcmp(piece, piece + 1, size - 1) == 0));
            memset(piece, 0xff, size);
        }
        arena_reset(&arena);
    }
    arena_free(&arena);
}

TEST(a_map_returns_what_a_key_had_before)
{
    Map map = {0};
    char cell;
    ck_assert_ptr_null(map_put(test_arena(), &map, 7, &cell));
    ck_assert_ptr_eq(map_put(test_arena(), &map, 7, NULL), &cell);
    ck_assert_ptr_null(map_put(test_arena(), &map, 7, &cell));
}

TEST(a_child_arena_may_be_freed_early_and_used_again)
{
    Arena owner = {0};
    Arena *first = arena_child(&owner), *second = arena_child(&owner);
    const char *kept = arena_printf(first, "kept");
    arena_printf(second, "dropped");
    arena_free(second);
    ck_assert_str_eq(arena_printf(second, "again"), "again");
    ck_assert_str_eq(kept, "kept");
    arena_free(&owner); /* the leak sanitizer checks that both children go too */
}

TEST(a_map_keeps_the_keys_behind_one_that_was_set_to_null)
{
    Map map = {0};
    char cells[1000];
    for (int i = 0; i < 1000; i++)
        map_put(test_arena(), &map, i, &cells[i]);
    for (int i = 0; i < 1000; i += 2)
        map_put(test_arena(), &map, i, NULL);
    for (int i = 0; i < 1000; i++)
        ck_assert_ptr_eq(map_get(&map, i), i % 2 ? &cells[i] : NULL);
}

TEST(a_vector_keeps_its_items_as_it_grows)
{
    IntVec numbers = {0};
    for (int i = 0; i < 100000; i++)
        VEC_PUSH(test_arena(), &numbers, 3 * i);
    ck_assert_int_eq(numbers.items[0], 0);
    ck_assert_int_eq(numbers.items[77777], 233331);
    int last = VEC_POP(&numbers);
    ck_assert_int_eq(last, 299997);
    ck_assert_int_eq(numbers.count, 99999);
}

TEST(a_bit_set_lists_its_members_across_words)
{
    Bitset set = bitset_new(test_arena(), 200), other = bitset_new(test_arena(), 200);
    bitset_add(set, 63);
    bitset_add(other, 64);
    bitset_add(other, 199);
    ck_assert(bitset_add_all(set, other));
    ck_assert(!bitset_add_all(set, other));
    bitset_remove(set, 64);
    ck_assert_int_eq(bitset_next(set, 0), 63);
    ck_assert_int_eq(bitset_next(set, 64), 199);
    ck_assert_int_eq(bitset_next(set, 200), -1);
}

TEST(a_map_finds_what_was_put_last)
{
    Map map = {0};
    char cells[1000];
    ck_assert_ptr_null(map_get(&map, 0));
    for (int i = 0; i < 1000; i++)
        map_put(test_arena(), &map, pair_key(i, 0), &cells[i]);
    map_put(test_arena(), &map, pair_key(5, 0), &cells[6]);
    ck_assert_ptr_eq(map_get(&map, 0), &cells[0]);
    ck_assert_ptr_eq(map_get(&map, pair_key(5, 0)), &cells[6]);
    ck_assert_ptr_null(map_get(&map, pair_key(0, 5)));
    ck_assert_int_eq(map.count, 1000);
}

TEST(unique_names_step_over_those_that_are_taken)
{
    NameTable table = {0};
    const char *wanted[] = {"a", "a.2", "a", "a.2", "a"};
    const char *given[] = {"a", "a.2", "a.3", "a.2.2", "a.4"};
    for (int i = 0; i < COUNT_OF(wanted); i++)
        ck_assert_str_eq(name_unique(test_arena(), &table, wanted[i]), given[i]);
}

TEST(a_text_formats_numbers_and_long_strings)
{
    Text text = {0};
    text_add_integer(&text, INT64_MIN);
    text_add_integer(&text, 0);
    ck_assert_str_eq(text.bytes, "-92233720368547758080");
    text_printf(&text, "%5000s|", "x");
    ck_assert_uint_eq(text.length, 5022);
    ck_assert_str_eq(text.bytes + 5020, "x|");
    text_free(&text);
}
