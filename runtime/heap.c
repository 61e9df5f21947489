/* `new` and `dispose`.
 *
 * A `dispose` knows its object's size, so a small object needs no header: it returns to the free
 * list of its size class. Without a free one, `new` cuts the next piece from a chunk of fresh
 * pages, which are zero already. Middling objects come from the C library, which reuses their
 * memory across sizes, and huge ones have pages of their own. */
#include "runtime/host.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORD = 8,
    MAX_SMALL = 512,
    CACHE_LINE = 64,
    FIRST_CHUNK = 256 << 10,
    LARGEST_CHUNK = 16 << 20,
    MIN_HUGE = 32 << 20
};

typedef struct FreeObject {
    struct FreeObject *next;
} FreeObject;

static struct {
    char *fresh;
    size_t fresh_size, chunk_size;
    FreeObject *free_lists[MAX_SMALL / WORD + 1]; /* by size in words */
} heap;

static size_t words_in(size_t size)
{
    return (size + WORD - 1) / WORD;
}

static void *cut_fresh(size_t size)
{
    void *object = heap.fresh;
    heap.fresh += size;
    heap.fresh_size -= size;
    return object;
}

__attribute__((noinline)) static void *new_in_next_chunk(size_t size, PclPos pos)
{
    if (heap.chunk_size < LARGEST_CHUNK)
        heap.chunk_size = heap.chunk_size ? 4 * heap.chunk_size : FIRST_CHUNK;
    heap.fresh = pcl_new_pages(heap.chunk_size);
    if (!heap.fresh)
        pcl_fail(pos, "out of memory");
    heap.fresh_size = heap.chunk_size;
    pcl_prefer_large_pages(heap.fresh, heap.chunk_size);
    return cut_fresh(size);
}

static void *new_small(size_t words, PclPos pos)
{
    FreeObject *object = heap.free_lists[words];
    size_t size = words * WORD;
    if (!object)
        return size <= heap.fresh_size ? cut_fresh(size) : new_in_next_chunk(size, pos);
    heap.free_lists[words] = object->next;
    if (words > 4)
        return memset(object, 0, size);
    /* These four cover up to four words, with no branch on their number. */
    size_t zeroed[] = {0, (words - 1) / 2, words / 2, words - 1};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        memset((char *)object + zeroed[i] * WORD, 0, WORD);
    return object;
}

/* Starts on a cache line, for vector loops. The byte before it says how far it was moved. */
static void *new_middling(size_t size)
{
    char *block;
    do
        block = calloc(size + CACHE_LINE, 1);
    while (!block && pcl_release_memory());
    if (!block)
        return NULL;
    int padding = CACHE_LINE - (uintptr_t)block % CACHE_LINE;
    block[padding - 1] = (char)padding;
    return block + padding;
}

__attribute__((noinline)) static void *new_large(int64_t count, int64_t element_size, PclPos pos)
{
    int64_t size;
    void *object = NULL;
    if (!__builtin_mul_overflow(count, element_size, &size) && size >= 0)
        object = size < MIN_HUGE ? new_middling(size) : pcl_new_pages(size);
    if (!object)
        pcl_fail(pos, "out of memory for %lld elements of %lld bytes", (long long)count,
                 (long long)element_size);
    pcl_prefer_large_pages(object, size);
    return object;
}

static bool is_small(int64_t size)
{
    return size > 0 && size <= MAX_SMALL;
}

void *pcl_new(int64_t count, int64_t element_size, PclPos pos)
{
    int64_t size;
    if (__builtin_mul_overflow(count, element_size, &size) || !is_small(size))
        return new_large(count, element_size, pos);
    return new_small(words_in(size), pos);
}

void pcl_dispose(void *memory, int64_t count, int64_t element_size)
{
    int64_t size = count * element_size;
    if (is_small(size)) {
        FreeObject *object = memory;
        object->next = heap.free_lists[words_in(size)];
        heap.free_lists[words_in(size)] = object;
    } else if (size < MIN_HUGE) {
        char *object = memory;
        free(object - object[-1]);
    } else {
        pcl_free_pages(memory, size);
    }
}
