/* The start of a compiled program: gives it a stack of its own, so that `ulimit -s` does not
 * matter. Where the address space is capped, as by `ulimit -v`, the stack takes what it can get,
 * and gives way when the heap needs the room. */
#include "runtime/callers.h"
#include "runtime/host.h"

#include <stddef.h>
#include <sys/mman.h>
#include <ucontext.h>

enum {
    RELEASE_UNIT = 256 << 10 /* a whole number of pages */
};

/* The linker puts the variables that start as zero between these two; see end(3). */
extern char edata, end;

uint8_t pcl_vector_size;

/* The inaccessible region just below the stack. */
static char *guard;
static char *stack_top;

static bool is_in_guard(const void *address)
{
    return (uintptr_t)address - (uintptr_t)guard < PCL_GUARD_SIZE;
}

/* Pages cost nothing until they are touched. */
static stack_t new_stack(void)
{
    for (size_t size = PCL_STACK_SIZE; size >= PCL_GUARD_SIZE; size /= 2) {
        guard = mmap(NULL, PCL_GUARD_SIZE + size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
        if (guard != MAP_FAILED && mprotect(guard, PCL_GUARD_SIZE, PROT_NONE) == 0)
            return (stack_t){.ss_sp = guard + PCL_GUARD_SIZE, .ss_size = size};
    }
    pcl_fail(0, "out of memory for the stack");
}

/* Gives back a quarter of the stack that is not in use now, by moving the guard up. */
static bool shrink_stack(void)
{
    size_t unused = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)guard - PCL_GUARD_SIZE;
    size_t released = unused / 4 / RELEASE_UNIT * RELEASE_UNIT;
    if (released == 0 || mprotect(guard + released, PCL_GUARD_SIZE, PROT_NONE) != 0)
        return false;
    munmap(guard, released);
    guard += released;
    return true;
}

int64_t pcl_check_stack(int64_t size)
{
    if ((char *)__builtin_frame_address(0) - (guard + PCL_GUARD_SIZE) < size)
        *(volatile char *)guard = 0; /* reported like any other overflow */
    return size;
}

static void find_callers(void *data __attribute__((unused)), PclPos pos)
{
    if (stack_top)
        pcl_add_callers_on_stack(guard + PCL_GUARD_SIZE, stack_top, pos);
}

int main(void)
{
    pcl_start((PclHost){.source_name = pcl_source_name,
                        .find_callers = find_callers,
                        .is_stack_overflow = is_in_guard,
                        .release_memory = shrink_stack});
    int allowed = pcl_allowed_vector_size(), supported = pcl_supported_vector_size();
    pcl_vector_size = (uint8_t)(allowed < supported ? allowed : supported);
    pcl_prefer_large_pages(&edata, (uintptr_t)&end - (uintptr_t)&edata);

    ucontext_t start, program;
    getcontext(&program);
    program.uc_stack = new_stack();
    stack_top = (char *)program.uc_stack.ss_sp + program.uc_stack.ss_size;
    program.uc_link = &start;
    makecontext(&program, pcl_main, 0);
    swapcontext(&start, &program);

    stack_top = NULL;
    pcl_flush();
    pcl_profile_save();
    return 0;
}
