/* The filter is a program for the kernel's BPF machine, made from one table. A student's compiler
 * may well make 32-bit programs, whose system calls have other numbers. */
#include "lab/run/call_filter.h"

#include <errno.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MODE_BITS = S_ISUID | S_ISGID | S_IRWXU,
    X32_BIT = 0x40000000,
    NO_CALL = X32_BIT - 1,
    MAX_INSTRUCTIONS = 256
};

/* The call does nothing and gives `error`, unless there is a mask and `argument & mask` is
 * `allowed`. */
typedef struct {
    uint32_t number, number_32;
    int error;
    int argument;
    uint32_t mask, allowed;
} CallRule;

/* A filter cannot see paths. So a change of mode that would lock the owner out seems to succeed
 * and does nothing, while `chmod +x a.out` works. */
static const CallRule rules[] = {
    {SYS_socket, 359, .error = EACCES},
    {NO_CALL, 102, .error = EACCES}, /* socketcall */
    {425, 425, .error = ENOSYS},     /* io_uring_setup, which makes calls behind our back */
    {SYS_truncate, 92, .error = EACCES},
    {NO_CALL, 193, .error = EACCES}, /* truncate64 */
    {SYS_chmod, 15, 0, 1, MODE_BITS, S_IRWXU},
    {SYS_fchmod, 94, 0, 1, MODE_BITS, S_IRWXU},
    {SYS_fchmodat, 306, 0, 2, MODE_BITS, S_IRWXU},
    {452, 452, 0, 2, MODE_BITS, S_IRWXU}, /* fchmodat2 */
    {SYS_setxattr, 226, .error = EOPNOTSUPP},
    {SYS_lsetxattr, 227, .error = EOPNOTSUPP},
    {SYS_fsetxattr, 228, .error = EOPNOTSUPP},
    {463, 463, .error = EOPNOTSUPP},               /* setxattrat */
    {SYS_prlimit64, 340, EPERM, 0, UINT32_MAX, 0}, /* only its own limits */
};

typedef struct {
    struct sock_filter code[MAX_INSTRUCTIONS];
    unsigned short length;
} Filter;

static void add(Filter *filter, uint16_t operation, uint32_t operand)
{
    filter->code[filter->length++] = (struct sock_filter){.code = operation, .k = operand};
}

/* Skips the next `count` instructions unless the accumulator holds `value`. */
static void add_if_equal(Filter *filter, uint32_t value, int count)
{
    add(filter, BPF_JMP | BPF_JEQ | BPF_K, value);
    filter->code[filter->length - 1].jf = (uint8_t)count;
}

static void add_masked_load(Filter *filter, size_t offset, uint32_t mask)
{
    add(filter, BPF_LD | BPF_W | BPF_ABS, (uint32_t)offset);
    add(filter, BPF_ALU | BPF_AND | BPF_K, mask);
}

static void add_rules(Filter *filter, bool is_32_bit)
{
    add_masked_load(filter, offsetof(struct seccomp_data, nr), ~(uint32_t)X32_BIT);
    for (const CallRule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        add_if_equal(filter, is_32_bit ? rule->number_32 : rule->number, rule->mask ? 5 : 1);
        if (rule->mask) {
            size_t offset = offsetof(struct seccomp_data, args) + sizeof(uint64_t) * rule->argument;
            add_masked_load(filter, offset, rule->mask);
            add_if_equal(filter, rule->allowed, 1);
            add(filter, BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
        }
        add(filter, BPF_RET | BPF_K, SECCOMP_RET_ERRNO | (uint32_t)rule->error);
    }
    add(filter, BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
}

bool call_filter_is_available(void)
{
    return syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &(uint32_t){SECCOMP_RET_ERRNO}) == 0;
}

bool call_filter_install(void)
{
    Filter filter = {0};
    add(&filter, BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch));
    add_if_equal(&filter, AUDIT_ARCH_X86_64, 0);
    int start = filter.length;
    add_rules(&filter, false);
    filter.code[start - 1].jf = (uint8_t)(filter.length - start);
    add_rules(&filter, true);
    struct sock_fprog program = {filter.length, filter.code};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}
