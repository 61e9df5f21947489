/* Whether a program may run its vector loops. */
#include "runtime/host.h"

#include <cpuid.h>
#include <stdlib.h>
#include <string.h>

static bool has_lzcnt(void)
{
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(0x80000001, &eax, &ebx, &ecx, &edx) && ecx & bit_LZCNT;
}

bool pcl_cpu_has_vectors(void)
{
    /* AVX2 counts as supported only if the operating system saves the wide registers. */
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") && has_lzcnt();
}

/* A value that is not understood caps the choice at the level that is safe everywhere. */
bool pcl_cpu_allows_vectors(void)
{
    const char *cap = getenv("PCL_CPU");
    return !cap || !*cap || strcmp(cap, "x86-64-v3") == 0 || strcmp(cap, "x86-64-v4") == 0;
}
