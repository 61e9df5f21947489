/* libseccomp compiles the filter from the names of system calls, so nothing here depends on the
 * processor. The kernel translates the filter again for every test, so it is kept short: it lists
 * what is refused, and allows the rest. */
#include "lab/run/call_filter.h"

#include "support/os/library.h"

#include <errno.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    API_WITH_FILTERS = 2, /* a level of seccomp_api_get */

    /* Since Linux 5.1, a new call gets the same number on every processor, from this range. */
    FIRST_COMMON_NUMBER = 424,
    LAST_COMMON_NUMBER = 1023
};

static const struct {
    const char *name;
    int error;
} refused_calls[] = {
    {"socket", EACCES},        {"io_uring_setup", ENOSYS}, /* the calls on its ring would pass no
                                                              filter */
    {"truncate", EACCES}, /* Landlock guards it only since Linux 6.2 */
    {"truncate64", EACCES},    {"setxattr", EOPNOTSUPP},   {"lsetxattr", EOPNOTSUPP},
    {"fsetxattr", EOPNOTSUPP}, {"setxattrat", EOPNOTSUPP},
};

/* With the index of the argument that holds the mode. */
static const struct {
    const char *name;
    unsigned argument;
} mode_calls[] = {{"chmod", 1}, {"fchmod", 1}, {"fchmodat", 2}, {"fchmodat2", 2}};

/* A student's compiler may well make 32-bit programs, whose calls have other numbers. */
static const struct {
    uint32_t wide, narrow;
} narrow_architectures[] = {{SCMP_ARCH_X86_64, SCMP_ARCH_X86}, {SCMP_ARCH_AARCH64, SCMP_ARCH_ARM}};

/* clang-format off */
#define SECCOMP_FUNCTIONS(X)                                                                \
    X(seccomp_api_get) X(seccomp_init) X(seccomp_release) X(seccomp_arch_native) \
    X(seccomp_arch_add) X(seccomp_syscall_resolve_num_arch) X(seccomp_syscall_resolve_name) \
    X(seccomp_rule_add_array) X(seccomp_export_bpf)
/* clang-format on */
#define AS_POINTER(name) LIBRARY_POINTER(name);
#define AS_ROW(name) LIBRARY_FUNCTION(Builder, name),

typedef struct {
    scmp_filter_ctx rules;
    bool has_failed;
    SECCOMP_FUNCTIONS(AS_POINTER)
} Builder;

static const LibraryFunction functions[] = {SECCOMP_FUNCTIONS(AS_ROW)};

/* Makes the call do nothing and give `error`, if the condition holds or there is none. */
static void refuse(Builder *builder, const char *name, int error,
                   const struct scmp_arg_cmp *condition)
{
    int call = builder->seccomp_syscall_resolve_name(name);
    if (call != __NR_SCMP_ERROR) /* otherwise refuse_newer_calls sees to it */
        builder->has_failed |=
            builder->seccomp_rule_add_array(builder->rules, SCMP_ACT_ERRNO(error), call,
                                            condition ? 1 : 0, condition) != 0;
}

/* A filter cannot see paths, so it cannot tell the test's own files from the user's. A change of
 * mode therefore works only if it leaves the owner every right and sets no id bit, as `chmod +x
 * a.out` does. Any other does nothing, but seems to succeed, since builds would fail on an error.
 */
static void refuse_harmful_modes(Builder *builder, const char *name, unsigned argument)
{
    static const uint64_t bits[] = {S_ISUID, S_ISGID, S_IRUSR, S_IWUSR, S_IXUSR};
    for (int i = 0; i < COUNT_OF(bits); i++)
        refuse(builder, name, 0,
               &SCMP_CMP(argument, SCMP_CMP_MASKED_EQ, bits[i], bits[i] & ~(uint64_t)S_IRWXU));
}

static void add_rules(Builder *builder)
{
    for (int i = 0; i < COUNT_OF(narrow_architectures); i++)
        if (narrow_architectures[i].wide == builder->seccomp_arch_native())
            builder->seccomp_arch_add(builder->rules, narrow_architectures[i].narrow);
    for (int i = 0; i < COUNT_OF(refused_calls); i++)
        refuse(builder, refused_calls[i].name, refused_calls[i].error, NULL);
    for (int i = 0; i < COUNT_OF(mode_calls); i++)
        refuse_harmful_modes(builder, mode_calls[i].name, mode_calls[i].argument);
    /* A process may change only its own limits, for which it gives the id 0. */
    refuse(builder, "prlimit64", EPERM, &SCMP_A0(SCMP_CMP_NE, 0, 0));
}

/* The library can write no rule for a call that is newer than itself, as fchmodat2 and setxattrat
 * may be. So the filter starts by failing all such calls, as an older kernel would. */
static void refuse_newer_calls(const Builder *builder, CallFilter *filter)
{
    int unknown = FIRST_COMMON_NUMBER;
    for (char *name; (name = builder->seccomp_syscall_resolve_num_arch(SCMP_ARCH_NATIVE, unknown));
         unknown++)
        free(name);
    struct sock_filter start[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, (uint32_t)unknown, 0, 2),
        BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, LAST_COMMON_NUMBER, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SCMP_ACT_ERRNO(ENOSYS)),
    };
    memcpy(filter->code, start, sizeof start);
    filter->length = COUNT_OF(start);
}

static bool append_rules(const Builder *builder, CallFilter *filter)
{
    int file = memfd_create("filter", MFD_CLOEXEC);
    if (file < 0)
        return false;
    bool is_compiled = builder->seccomp_export_bpf(builder->rules, file) == 0;
    size_t room = sizeof filter->code - filter->length * sizeof *filter->code;
    ssize_t size = pread(file, filter->code + filter->length, room, 0);
    close(file);
    filter->length += (unsigned short)((size_t)size / sizeof *filter->code);
    return is_compiled && size > 0;
}

bool call_filter_make(CallFilter *filter)
{
    Builder builder = {0};
    if (library_load("libseccomp.so.2", functions, COUNT_OF(functions), &builder) != NULL ||
        builder.seccomp_api_get() < API_WITH_FILTERS)
        return false;
    builder.rules = require_memory(builder.seccomp_init(SCMP_ACT_ALLOW));
    add_rules(&builder);
    refuse_newer_calls(&builder, filter);
    bool is_made = !builder.has_failed && append_rules(&builder, filter);
    builder.seccomp_release(builder.rules);
    return is_made;
}

bool call_filter_install(const CallFilter *filter)
{
    struct sock_fprog program = {filter->length, (struct sock_filter *)filter->code};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}
