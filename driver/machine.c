/* The target and the back end of a call. */
#include "driver/machine.h"

#include <string.h>

/* Whether what follows the processor in a triple, such as "-unknown-linux-gnu", is Linux with the
 * usual convention of calls. */
static bool is_our_system(const char *rest)
{
    const char *system = strstr(rest, "-linux");
    if (!system)
        return !*rest;
    return strcmp(system, "-linux") == 0 || strcmp(system, "-linux-gnu") == 0;
}

bool target_find(const char *name, Target *target)
{
    static const struct {
        const char *spelling;
        Target target;
    } processors[] = {{"x86_64", TARGET_X86_64},
                      {"x86-64", TARGET_X86_64},
                      {"amd64", TARGET_X86_64},
                      {"aarch64", TARGET_AARCH64},
                      {"arm64", TARGET_AARCH64}};
    for (int i = 0; i < COUNT_OF(processors); i++) {
        size_t length = strlen(processors[i].spelling);
        if (strncmp(name, processors[i].spelling, length) == 0 &&
            (!name[length] || name[length] == '-') && is_our_system(name + length)) {
            *target = processors[i].target;
            return true;
        }
    }
    return false;
}

Target target_of(const Options *options)
{
    if (options->has_target)
        return options->target;
    return options->backend == BACKEND_X86 ? TARGET_X86_64 : host_target();
}

bool uses_llvm(const Options *options)
{
    return options->backend == BACKEND_LLVM || target_of(options) != TARGET_X86_64;
}

void prefer_own_back_end(Options *options)
{
    bool asks_for_arm = options->march_name && strcmp(options->march_name, ARM_MARCH) == 0;
    if (options->backend == BACKEND_BY_TARGET && !options->has_target && !asks_for_arm)
        options->backend = BACKEND_X86;
}

/* The processor to which a value of -march belongs. */
static Target target_of_march(const char *name)
{
    if (strcmp(name, "native") == 0)
        return host_target();
    return strcmp(name, ARM_MARCH) == 0 ? TARGET_AARCH64 : TARGET_X86_64;
}

/* An -march also shapes the quadruples, and these can be printed and interpreted on any host. */
Status check_machine(const Options *options, bool makes_machine_code)
{
    Target target = target_of(options);
    const char *march = options->march_name;
    if (options->backend == BACKEND_X86 && target != TARGET_X86_64)
        return usage_error("--backend=x86 cannot compile for %s; only LLVM can",
                           target_name(target));
    if (march && target_of_march(march) != target && (options->has_target || makes_machine_code))
        return usage_error("-march=%s is for --target=%s, and this call compiles for %s", march,
                           target_name(target_of_march(march)), target_name(target));
    return STATUS_OK;
}

Status check_runs_here(const Options *options)
{
    const char *name = target_name(target_of(options));
    if (target_of(options) == host_target())
        return STATUS_OK;
    return usage_error("this machine is %s, and cannot run a program for %s; compile it with "
                       "'pclc --target=%s', and run it there or under qemu-%s",
                       target_name(host_target()), name, name, name);
}
