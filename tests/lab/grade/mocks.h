/* A small suite and mock compilers, for the tests of `pclc grade`. */
#ifndef TESTS_LAB_GRADE_MOCKS_H
#define TESTS_LAB_GRADE_MOCKS_H

#include "lab/run/sandbox.h"
#include "tests/unit/cli.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

/* Parts of a mock's script. */
#define REJECTS_BAD "grep -q bad \"$1\" && exit 1\n"
#define MAKES(program) "cat >a.out <<'END'\n#!/bin/sh\n" program "\nEND\nchmod +x a.out\n"
#define GOOD REJECTS_BAD MAKES("echo 42")

static inline Sandbox kernel_offers(void)
{
    Sandbox sandbox = {0};
    sandbox_enable(&sandbox);
    return sandbox;
}

/* For this test's process and its children. */
static inline void pretend_kernel_lacks_landlock(void)
{
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_landlock_create_ruleset, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(code), code});
}

static inline void put_file(const char *path, const char *contents)
{
    shell_output("mkdir -p \"$(dirname '%s')\"", path);
    write_test_file(path, contents);
}

static inline void put_script(const char *path, const char *body)
{
    put_file(path, arena_printf(test_arena(), "#!/bin/sh\n%s\n", body));
    shell_output("chmod +x '%s'", path);
}

/* Two tests: suite/say, which prints 42, and suite/invalid/bad. */
static inline void put_suite(void)
{
    put_file("suite/say.pcl", "program say; begin writeString(\"42\\n\") end.\n");
    put_file("suite/say.result", "42\n");
    put_file("suite/invalid/bad.pcl", "program p; begin bad end.\n");
}

static inline Outcome grade(const char *arguments)
{
    return shell("pclc grade %s %s", kernel_offers().landlock_version ? "" : "--no-sandbox",
                 arguments);
}

/* The lines "student,score" of a class's gradebook, without its header. */
static inline const char *scores(const char *arguments)
{
    return grade(arena_printf(test_arena(), "%s --format=csv | sed 1d | cut -d, -f1,2", arguments))
        .out;
}

/* A project whose `make` makes the good mock. */
#define MAKEFILE "pclc: source\n\t{ echo '#!/bin/sh'; cat source; } >$@ && chmod +x $@\n"

static inline void put_project(const char *folder)
{
    put_file(arena_printf(test_arena(), "%s/source", folder), GOOD);
    put_file(arena_printf(test_arena(), "%s/Makefile", folder), MAKEFILE);
}

/* Grades the script on the suite. */
static inline Outcome grade_mock(const char *body, const char *options)
{
    put_script("mock", body);
    return grade(arena_printf(test_arena(), "--compiler=./mock suite %s", options));
}

#endif
