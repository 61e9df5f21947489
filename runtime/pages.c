/* Whole pages of memory from the system. */
#include "runtime/host.h"

#include <sys/mman.h>

enum {
    LARGE_PAGE = 2 << 20,
    VAST = 256 << 20
};

void *pcl_new_pages(int64_t size)
{
    void *pages;
    do
        pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    while (pages == MAP_FAILED && pcl_release_memory());
    return pages == MAP_FAILED ? NULL : pages;
}

void pcl_free_pages(void *pages, int64_t size)
{
    munmap(pages, size);
}

/* A large page takes one fault where small ones take 512. A vast object is likely to be used only
 * here and there, and then they would waste much memory. */
void pcl_prefer_large_pages(char *start, size_t size)
{
    size_t skipped = -(uintptr_t)start % LARGE_PAGE;
    if (size >= skipped + LARGE_PAGE && size <= VAST)
        madvise(start + skipped, (size - skipped) / LARGE_PAGE * LARGE_PAGE, MADV_HUGEPAGE);
}
