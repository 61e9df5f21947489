/* Which of its vector loops a program may run. */
#include "runtime/host.h"

#include <stdlib.h>
#include <string.h>

enum {
    AVX2_SIZE = 32,
    AVX512_SIZE = 64
};

#ifdef __x86_64__
#include <cpuid.h>

static bool has_lzcnt(void)
{
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(0x80000001, &eax, &ebx, &ecx, &edx) && ecx & bit_LZCNT;
}

/* An extension counts as supported only if the operating system saves its registers. */
int pcl_supported_vector_size(void)
{
    bool has_v3 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                  __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") && has_lzcnt();
    bool has_v4 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                  __builtin_cpu_supports("avx512vl");
    return !has_v3 ? 0 : has_v4 ? AVX512_SIZE : AVX2_SIZE;
}
#else
int pcl_supported_vector_size(void)
{
    return 0;
}
#endif

/* A value that is not understood caps the choice at the level that is safe everywhere. */
int pcl_allowed_vector_size(void)
{
    const char *cap = getenv("PCL_CPU");
    if (!cap || !*cap || strcmp(cap, "x86-64-v4") == 0)
        return AVX512_SIZE;
    return strcmp(cap, "x86-64-v3") == 0 ? AVX2_SIZE : 0;
}
