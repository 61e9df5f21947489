/* --target and PCLC_CC. tests/codegen/llvm/aarch64_test.c runs the programs. */
#include "driver/machine.h"
#include "tests/unit/cli.h"

/* $HOST is this machine's processor, and $OTHER the one that it is not. */
static Outcome call(const char *command)
{
    write_test_file("p.pcl", "program p; begin writeInteger(7) end.");
    Target other = host_target() == TARGET_X86_64 ? TARGET_AARCH64 : TARGET_X86_64;
    return shell("HOST=%s OTHER=%s; %s", target_name(host_target()), target_name(other), command);
}

static void write_script(const char *name, const char *commands)
{
    write_test_file(name, arena_printf(test_arena(), "#!/bin/sh\n%s\n", commands));
    shell_output("chmod +x '%s'", name);
}

/* TARGET_COUNT is a refusal. */
static const struct {
    const char *name;
    Target target;
} spellings[] = {
    {"x86_64", TARGET_X86_64},
    {"x86-64", TARGET_X86_64},
    {"amd64", TARGET_X86_64},
    {"x86_64-pc-linux-gnu", TARGET_X86_64},
    {"aarch64", TARGET_AARCH64},
    {"arm64", TARGET_AARCH64},
    {"aarch64-linux-gnu", TARGET_AARCH64},
    {"aarch64-redhat-linux", TARGET_AARCH64},
    {"", TARGET_COUNT},
    {"arm", TARGET_COUNT},
    {"aarch64_be-linux-gnu", TARGET_COUNT},
    {"arm64-apple-darwin", TARGET_COUNT},
    {"aarch64-linux-android", TARGET_COUNT},
    {"x86_64-linux-gnux32", TARGET_COUNT},
};

TEST_ROWS(a_target_has_its_usual_spellings, COUNT_OF(spellings))
{
    Target target = TARGET_COUNT;
    bool is_found = target_find(spellings[row].name, &target);
    ck_assert_int_eq(is_found, spellings[row].target != TARGET_COUNT);
    ck_assert_int_eq(target, spellings[row].target);
}

static const struct {
    const char *command, *output;
} choices[] = {
    {"pclc --emit=llvm p.pcl | grep -o \"triple = .$HOST-\"", "triple"},
    {"pclc --target=x86_64 -target arm64 -march=armv8-a --emit=llvm p.pcl", "\"aarch64-"},
    {"pclc --target aarch64 --target=x86_64 -f p.pcl", "fn.p:"},
    {"pclc --backend=x86 -f p.pcl", "fn.p:"},
    {"pclc explain regalloc", "rax"},
    {"pclc diff --emit=asm --config=-O0 --config=-O2 p.pcl", "rbp"},
    {"pclc run --interpret -O3 -march=x86-64-v3 p.pcl", "7"},
};

TEST_ROWS(the_options_choose_the_same_back_end_on_every_host, COUNT_OF(choices))
{
    assert_contains(call(choices[row].command).out, choices[row].output);
}

TEST(the_quadruples_are_the_same_for_both_targets)
{
    shell_output("for t in x86_64 aarch64; do pclc --target=$t -O3 -i "
                 "\"$ROOT\"/examples/passes/vectorize.pcl >$t; done; cmp x86_64 aarch64");
}

static const struct {
    const char *command, *message;
} refusals[] = {
    {"pclc --target=riscv64 p.pcl", "--target takes x86_64|aarch64"},
    {"pclc --target=aarch64 --backend=x86 p.pcl", "--backend=x86 cannot compile for aarch64"},
    {"pclc -march=x86-64-v3 --target=aarch64 -i p.pcl", "-march=x86-64-v3 is for --target=x86_64"},
    {"pclc --target=x86_64 -march=armv8-a p.pcl", "-march=armv8-a is for --target=aarch64"},
    {"pclc --target=$OTHER -march=native p.pcl", "-march=native is for"},
    {"pclc --target=aarch64 -fno-regalloc p.pcl", "it is for --target=x86_64"},
    {"pclc --target=aarch64 -fverbose-asm p.pcl", "it is for --target=x86_64"},
    {"PCLC_LLVM=/nowhere pclc --target=aarch64 p.pcl", "apt install libllvm"},
    {"pclc run --interpret --target=$HOST p.pcl", "--target has no effect"},
    {"pclc run --target=$OTHER p.pcl", "cannot run a program for"},
    {"pclc bench --config=--target=$OTHER p.pcl", "cannot run a program for"},
    {"pclc grade --config=--target=$OTHER p.pcl", "cannot run a program for"},
    {"pclc fuzz --target=$OTHER", "cannot run a program for"},
    {"PCLC_CC='no-such-cc -v' pclc p.pcl", "cannot run 'no-such-cc'"},
    {"PCLC_CC='cc \"' pclc p.pcl", "a quote is not closed in PCLC_CC"},
    {"PCLC_CC=cc pclc --target=$OTHER --emit=runtime -o r.o", "names 'cc', which compiles for"},
    {"P=$(command -v pclc); PATH=/nowhere \"$P\" --target=$OTHER --emit=runtime -o r.o",
     "-linux-gnu libc6-dev-"},
};

TEST_ROWS(what_cannot_work_is_refused_and_leaves_no_file, COUNT_OF(refusals))
{
    Outcome run = call(refusals[row].command);
    assert_contains(run.err, refusals[row].message);
    ck_assert_int_eq(run.status, STATUS_USAGE);
    ck_assert_str_eq(shell_output("ls . \"$TMPDIR\" | grep -v :"), "p.pcl\n\n");
}

TEST(pclc_cc_is_a_command_with_arguments)
{
    write_script("my cc", "echo \"$1\" >>\"$LOG\"; shift; exec cc \"$@\"");
    Outcome run = call("LOG=$PWD/log PCLC_CC=\"'./my cc' 'a b'\" pclc run p.pcl && sort -u log");
    ck_assert_str_eq(run.out, "7a b\n");
    ck_assert_str_eq(call("PCLC_CC= pclc run p.pcl").out, "7");
}

TEST(a_cc_for_another_processor_is_named_as_such)
{
    write_script("rv", "echo riscv64-linux-gnu");
    assert_contains(call("PCLC_CC=./rv pclc p.pcl").err, "which compiles for riscv64");
}
