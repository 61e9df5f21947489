/* `new` and `dispose`. */
#include "runtime/runtime.h"
#include "tests/unit/unit.h"

static bool is_filled_with(const char *bytes, int64_t size, char byte)
{
    return bytes[0] == byte && memcmp(bytes, bytes + 1, size - 1) == 0;
}

TEST(objects_of_every_small_size_are_zero_and_apart_also_when_reused)
{
    enum {
        SIZES = 1100
    };
    char *objects[SIZES];
    for (int round = 0; round < 3; round++) {
        for (int size = 1; size < SIZES; size++) {
            objects[size] = pcl_new(size, 1, 0);
            ck_assert(is_filled_with(objects[size], size, 0) && (uintptr_t)objects[size] % 8 == 0);
            memset(objects[size], size % 100 + 1, size);
        }
        for (int size = 1; size < SIZES; size++) {
            ck_assert(is_filled_with(objects[size], size, (char)(size % 100 + 1)));
            pcl_dispose(objects[size], 1, size);
        }
    }
}

TEST(a_small_object_has_no_header_and_its_memory_is_reused)
{
    char *first = pcl_new(2, 8, 0), *second = pcl_new(2, 8, 0);
    ck_assert_ptr_eq(second, first + 16);
    pcl_dispose(first, 2, 8);
    ck_assert_ptr_eq(pcl_new(1, 16, 0), first);
}

TEST(large_objects_are_zero_and_start_on_a_cache_line)
{
    for (int64_t size = 1 << 10; size <= 1 << 26; size *= 4) {
        char *object = pcl_new(size / 8, 8, 0);
        ck_assert((uintptr_t)object % 64 == 0 && object[0] == 0 && object[size - 1] == 0);
        object[0] = object[size - 1] = 1;
        pcl_dispose(object, size / 8, 8);
    }
}
