/* The processors that pclc compiles for, as --target chooses them. The system is always Linux.
 *
 * The quadruples are the same for both, so only the back ends and the linker need to ask. */
#ifndef TARGET_TARGET_H
#define TARGET_TARGET_H

typedef enum {
    TARGET_X86_64,
    TARGET_AARCH64,
    TARGET_COUNT
} Target;

/* The one that pclc itself runs on. A pclc that runs on neither, as in a browser, takes x86-64. */
static inline Target host_target(void)
{
#ifdef __aarch64__
    return TARGET_AARCH64;
#else
    return TARGET_X86_64;
#endif
}

/* As `uname -m` and --target spell it. */
static inline const char *target_name(Target target)
{
    return target == TARGET_AARCH64 ? "aarch64" : "x86_64";
}

#endif
