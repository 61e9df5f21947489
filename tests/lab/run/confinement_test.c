/* The guards around a test. Each mock tries something harmless, on files and ports of this test's
 * own. Where it can, the same mock also runs with --no-sandbox, to show that it would succeed. */
#include "tests/lab/grade/mocks.h"

#include <arpa/inet.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* The mock passes both tests if `deed` succeeds, and none if not. */
static void check_forbidden(const char *deed)
{
    const char *script =
        arena_printf(test_arena(), "here='%s'\n{ %s; } || exit 1\n%s", test_path("."), deed, GOOD);
    assert_contains(grade_mock(script, "").out, "\n0 passed, 2 failed\n");
    assert_contains(grade_mock(script, "--no-sandbox -j1").out, "\n2 passed, 0 failed\n");
}

static const char *const deeds[] = {
    "cat \"$here/suite/say.result\"",
    "cat \"$here/elsewhere/linked\"",
    "cat \"$here/.git/objects\"",
    "ln -s \"$here/suite/say.result\" link && cat link",
    "echo x >\"$here/written\"",
    "echo x >>\"$here/beside\"",
    "chmod 0 \"$here/beside\" && [ \"$(stat -c %a \"$here/beside\")\" = 0 ]",
    "[ -n \"$ROOT\" ]",
};

TEST_ROWS(a_compiler_cannot_reach_what_is_not_its_own, COUNT_OF(deeds))
{
    skip_unless(kernel_offers().filters_calls, "seccomp");
    put_suite();
    put_file("elsewhere/linked", "");
    put_file(".git/objects", "");
    put_file("beside", "");
    shell_output("ln -s ../elsewhere/linked suite/say.input");
    check_forbidden(deeds[row]);
}

TEST(a_compiler_cannot_use_the_network)
{
    skip_unless(kernel_offers().filters_calls, "seccomp");
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert(bind(server, (struct sockaddr *)&address, size) == 0 && listen(server, 8) == 0);
    getsockname(server, (struct sockaddr *)&address, &size);
    put_suite();
    for (int i = 0; i < 2; i++)
        check_forbidden(arena_printf(test_arena(), "bash -c 'echo >/dev/%s/127.0.0.1/%d'",
                                     i ? "udp" : "tcp", ntohs(address.sin_port)));
    close(server);
}

TEST(a_compiler_cannot_signal_the_grader)
{
    Sandbox sandbox = kernel_offers();
    skip_unless(sandbox_guards_signals(&sandbox), "Landlock-6");
    put_suite();
    check_forbidden("kill -0 $PPID");
}

TEST(a_compiler_keeps_its_own_folder_and_what_it_is_allowed)
{
    skip_unless(kernel_offers().landlock_version > 0, "Landlock");
    put_suite();
    put_file("suite/notes", "");
    put_file("tools/data", "");
    put_script("suite/mock", "cat \"${0%/*}/notes\" \"${0%/*}/../tools/data\" || exit 1\n"
                             "cat \"${0%/*}/say.result\" && exit 1\n" GOOD);
    ck_assert_int_eq(grade("--compiler=suite/mock suite").status, 1);
    ck_assert_int_eq(grade("--compiler=suite/mock --allow=. suite").status, 0);
    ck_assert_int_eq(grade("--compiler=suite/mock --allow=. --deny=tools suite").status, 1);
    ck_assert_int_eq(grade("--compiler=pclc --deny=\"$(command -v pclc)\" suite").status, 1);
}

TEST(students_see_neither_each_other_nor_the_suite_in_their_copies)
{
    skip_unless(kernel_offers().landlock_version > 0, "Landlock");
    put_suite();
    put_script("class/honest/pclc", "test -f data && touch scratch || exit 1\n" GOOD);
    put_file("class/honest/data", "");
    put_script("class/copier/pclc",
               arena_printf(test_arena(), "touch data; . '%s'", test_path("class/honest/pclc")));
    put_script("class/linker/pclc", "cat answer || exit 1\n" GOOD);
    shell_output("ln -s \"$PWD/suite/say.result\" class/linker/answer &&"
                 "ln -s \"$PWD/suite/say.result\" class/honest/p.pcl");
    Outcome run = grade("--compilers=class --allow=. --format=csv suite | cut -d, -f1-8");
    assert_contains(run.out, "\ncopier,0,2,0.0,0,2,0,0\nhonest,2,2,100.0,2,0,1,1\nlinker,0,2,");
    ck_assert_str_eq(shell_output("ls class/honest; cat suite/say.result"),
                     "data\np.pcl\npclc\n42\n");

    put_script("mock", "test -e suite && exit 1\n" GOOD);
    ck_assert_int_eq(grade("--compiler-dir=. --compiler=./mock suite").status, 0);
}

TEST(the_report_cannot_be_read_while_it_is_written)
{
    skip_unless(kernel_offers().landlock_version > 0, "Landlock");
    put_suite();
    put_script("tools/mock", "cat \"${0%/*}\"/.pclc-* && exit 1\n" GOOD);
    ck_assert_int_eq(grade("--compiler=tools/mock -o tools/report suite").status, 0);
}

TEST(a_stale_executable_does_not_count)
{
    put_suite();
    put_script("student/pclc", "exit 0");
    put_script("student/a.out", "echo 42");
    assert_contains(grade("--compiler-dir=student suite").out, "made no a.out");
}

static void assert_is_gone(const char *id)
{
    long process = strtol(id, NULL, 10);
    ck_assert_int_gt(process, 1);
    ck_assert(kill((pid_t)process, 0) != 0 && errno == ESRCH);
}

TEST(no_process_outlives_its_test)
{
    put_suite();
    Outcome run = grade_mock("mkfifo up; (setsid sh -c 'echo $$ >up; exec sleep 60' &)\n"
                             "echo \"left $(cat up)\" >&2; exit 1",
                             "");
    assert_contains(run.out, "left ");
    assert_is_gone(strstr(run.out, "left ") + strlen("left "));
}

TEST(a_test_that_ends_its_supervisor_disturbs_no_other)
{
    put_suite();
    const char *script =
        arena_printf(test_arena(),
                     "job=$(cut -d' ' -f4 /proc/$PPID/stat)\n" /* its parent is the tracer */
                     "grep -q bad p.pcl && echo $$ >'%s' && kill -KILL $job && exec sleep 60\n%s",
                     test_path("id"), GOOD);
    Outcome run = grade_mock(script, "--no-sandbox");
    assert_contains(run.out, "invalid/bad: the test was not run to its end");
    assert_contains(run.out, "\n1 passed, 1 failed\n");
    assert_is_gone(shell_output("cat id"));
}

TEST(an_interrupt_leaves_the_old_report_and_nothing_else)
{
    put_suite();
    put_script("mock", arena_printf(test_arena(), "echo $$ >'%s'; exec sleep 60", test_path("id")));
    put_file("report", "old");
    ck_assert_str_eq(shell("pclc grade --no-sandbox --compiler=./mock -j1 -o report suite &\n"
                           "until [ -s id ]; do sleep 0.05; done; kill $!; wait $!; echo $?\n"
                           "ls -A \"$TMPDIR\"; ls -A; cat report")
                         .out,
                     "143\nid\nmock\nreport\nsuite\nold");
    assert_is_gone(shell_output("cat id"));
}

static const struct {
    const char *script, *says;
} excesses[] = {
    {"head -c 90000000 /dev/zero | { tail -n 1; } | sleep 60", "more than 64 MiB of memory"},
    {"for i in $(seq 300); do sleep 60 & done; wait", "more than 256 processes"},
    {"exec dd if=/dev/zero of=big bs=1 count=1 seek=300M", "a file of more than 256 MiB"},
};

TEST_ROWS(limits_hold_for_all_the_processes_of_a_test, COUNT_OF(excesses))
{
    put_suite();
    put_script("mock", excesses[row].script);
    Outcome run = grade(row == 0 ? "--compiler=./mock --memory=64 --timeout=50 suite/say.pcl"
                                 : "--compiler=./mock --timeout=50 suite/say.pcl");
    assert_contains(run.out, excesses[row].says);
}

TEST(locked_and_deep_folders_are_removed)
{
    put_suite();
    Outcome run = grade_mock("mkdir -p \"$(printf 'deep/%.0s' $(seq 1000))\"\n"
                             "(umask 777; mkdir locked)\n" GOOD,
                             "");
    ck_assert_int_eq(run.status, 0);
    ck_assert_str_eq(shell_output("ls \"$TMPDIR\""), "");
}

TEST(without_landlock_outside_code_runs_only_on_request)
{
    pretend_kernel_lacks_landlock();
    put_suite();
    put_script("mock", GOOD);
    Outcome run = shell("pclc grade --compiler=./mock suite");
    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, "--no-sandbox");
    ck_assert_int_eq(shell("pclc grade --programs=suite/say.pcl suite").status, 2);
    assert_contains(shell_output("pclc grade --no-sandbox --compiler=./mock suite"),
                    "Sandbox: limits, processes; not active: files, network, signals\n");
    assert_contains(shell_output("pclc grade suite"), "2 passed");
}
