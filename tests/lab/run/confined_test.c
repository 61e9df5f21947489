/* Confined runs, and what is said of how they ended. Each test is a process of its own, as a job
 * is. */
#include "lab/run/confined.h"

#include "lab/run/ending.h"
#include "lab/run/folders.h"
#include "tests/lab/grade/mocks.h"
#include "tests/unit/quads.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct {
    Ending ending;
    const char *words, *out;
} Told;

/* Runs the command as a compiler, in a copy of the folder `student`. */
static Told run_in(Sandbox sandbox, Command command)
{
    Arena *arena = test_arena();
    shell_output("mkdir -p student");
    sandbox_share(&sandbox, arena, (StringVec){0});
    Confinement confinement = confinement_open(&sandbox, path_resolve(arena, test_path(".")), "run",
                                               (Limits){.seconds = 20});
    confinement_admit(&confinement,
                      &(Compiler){.folder = path_resolve(arena, test_path("student"))}, false);
    Run run = confined_run_compiler(&confinement, command);
    Told told = {ending_of(&run), ending_describe(arena, &run), keep_text(&run.process.out)};
    process_result_free(&run.process);
    confinement_close(&confinement);
    return told;
}

static Told run_script(Sandbox sandbox, const char *script)
{
    return run_in(sandbox, (Command){.argv = (const char *[]){"sh", "-c", script, NULL}});
}

#define CRASH(signal) "sh -c 'kill -" signal " $$'"

static const struct {
    const char *script;
    Ending ending;
    const char *words;
} endings[] = {
    {"exit 3", ENDING_EXITED, "exited with status 3"},
    {"kill -SEGV $$", ENDING_CRASHED, "crashed: Segmentation fault (signal 11)"},
    {"exit 139", ENDING_CRASHED, "status 139 reports a signal"},
    {"./nothing", ENDING_NOT_RUN, "a command could not be run"},
    {CRASH("SEGV") " || exit 1", ENDING_CRASHED, "(signal 11) in a process that it started"},
    {"exec >/dev/null 2>&1; " CRASH("ABRT") "; exit 1", ENDING_CRASHED, "Aborted"},
    {"(" CRASH("FPE") " | cat; true); exit 2", ENDING_CRASHED, "(signal 8)"},
    {"echo '==1==ERROR: AddressSanitizer: SEGV' >&2; exit 1", ENDING_CRASHED, "AddressSanitizer"},
    /* None of these is a crash. */
    {CRASH("SEGV") "; exit 0", ENDING_EXITED, "status 0"},
    {"echo 'Segmentation fault' >&2; exit 1", ENDING_EXITED, "status 1"},
    {"yes | head -n 1; exit 1", ENDING_EXITED, "status 1"},
    {"sleep 60 & kill $!; wait; exit 1", ENDING_EXITED, "status 1"},
    {"sh -c 'trap \"exit 0\" SEGV; kill -SEGV $$'; exit 1", ENDING_EXITED, "status 1"},
};

TEST_ROWS(each_way_to_end_is_told_apart, COUNT_OF(endings))
{
    Told told = run_script(kernel_offers(), endings[row].script);
    assert_contains(told.words, endings[row].words);
    ck_assert_int_eq(told.ending, endings[row].ending);
}

TEST(a_crash_behind_a_script_earns_no_rejection)
{
    put_suite();
    Outcome run =
        grade_mock("grep -q bad p.pcl && { " CRASH("SEGV") " || exit 1; }\n" GOOD, "--format=csv");
    assert_contains(run.out, "invalid/bad,crash,");
}

static const struct {
    const char *script;
    const char *argv[4];
    bool is_blamed;
} scripts[] = {
    {"#!/bin/sh\r\nexit 0\r\n", {"./driver"}, true},
    {"#!/usr/bin/env sh\r\nexit 0\r\n", {"./driver"}, true},
    {"#!/bin/sh -e\r\nexit 0\r\n", {"./driver"}, true},
    {"#!/bin/sh\r\nif true; then\r\n:\r\nfi\r\n", {"sh", "driver"}, true},
    {"#!/bin/sh\r\nexit 0\r\n", {"sh", "-c", "./driver || exit 1"}, true},
    {"#!/usr/bin/env sh\r\nexit 0\r\n", {"sh", "-c", "./driver || exit 1"}, true},
    {"#!/bin/sh\r\nexit 0\r\n", {"make", "-sf", "rules"}, true},
    {"#!/nowhere\nexit 0\r\n", {"./driver"}, false},
    {"#!/bin/sh\r\nexit 0\r\n", {"sh", "-c", "./other"}, false},
};

TEST_ROWS(windows_line_ends_are_named_where_they_are_the_cause, COUNT_OF(scripts))
{
    put_file("student/driver", scripts[row].script);
    put_file("student/rules", "all:\n\t./driver\n");
    Told told = run_in(kernel_offers(), (Command){.argv = scripts[row].argv});
    ck_assert_msg((strstr(told.words, "line ends (CR LF)") != NULL) == scripts[row].is_blamed, "%s",
                  told.words);
}

/* A newer kernel behaves as the first Landlock did, if it is asked for no more than that knew. */
TEST(the_first_landlock_is_named_where_it_forbids_a_move)
{
    Sandbox sandbox = kernel_offers();
    skip_unless(sandbox.landlock_version > 1, "Landlock");
    const char *script = "mkdir deps && touch lib && LC_ALL=C ln lib deps/lib";
    ck_assert_str_eq(run_script(sandbox, script).words, "exited with status 0");
    sandbox.landlock_version = 1;
    Told told = run_script(sandbox, script);
    assert_contains(told.words, "before Linux 5.19");
    assert_contains(told.words, "--no-sandbox");
}

TEST(variables_are_passed_by_name_or_with_a_value)
{
    setenv("NAMED", "1", true);
    setenv("TOKEN", "2", true);
    Sandbox sandbox = kernel_offers();
    const char *passed[] = {"NAMED", "GIVEN=a b=c", "ABSENT", "JAVA_TOOL_OPTIONS=-Xss9m"};
    for (int i = 0; i < COUNT_OF(passed); i++)
        VEC_PUSH(test_arena(), &sandbox.environment, passed[i]);
    const char *script = "echo \"$NAMED,$TOKEN,$GIVEN,${ABSENT-none},${JAVA_TOOL_OPTIONS##* }\"";
    if (sandbox.landlock_version > 0)
        ck_assert_str_eq(run_script(sandbox, script).out, "1,,a b=c,none,-Xss9m\n");
    sandbox.landlock_version = 0;
    ck_assert_str_eq(run_script(sandbox, script).out, "1,2,a b=c,none,-Xss9m\n");
}

/* fchmodat2, by its number: the C library and libseccomp may both be too old to know it. */
static int lock_out_owner(void *path)
{
    syscall(452, AT_FDCWD, path, 0, 0);
    return 0;
}

TEST(a_new_system_call_cannot_lock_the_owner_out)
{
    skip_unless(kernel_offers().filters_calls, "seccomp");
    put_file("mine", "");
    run_in(kernel_offers(),
           (Command){.in_child = lock_out_owner, .data = (void *)test_path("mine")});
    ck_assert_str_eq(shell_output("stat -c %%A mine | cut -c 2-3"), "rw\n");
}

#ifdef __x86_64__
/* The call `socket` of a 32-bit program. It exits with the error's number, or 0. */
static int open_socket_in_32_bits(void *unused)
{
    (void)unused;
    int result = 359;
    __asm__ volatile("int $0x80" : "+a"(result) : "b"(2), "c"(1), "d"(0) : "memory");
    return result < 0 ? -result : 0;
}

TEST(a_32_bit_program_is_filtered_too)
{
    Command command = {.in_child = open_socket_in_32_bits};
    skip_unless(kernel_offers().filters_calls, "seccomp");
    skip_unless(strcmp(run_in((Sandbox){0}, command).words, "exited with status 0") == 0, "32-bit");
    ck_assert_str_eq(run_in(kernel_offers(), command).words,
                     arena_printf(test_arena(), "exited with status %d", EACCES));
}
#endif

/* ---- pclc out of reach ---- */

static const char *const ways_to_pclc[] = {
    "pclc",
    "\"$here/elsewhere/copy\"",
    "\"$here/elsewhere/link\"",
    "./shipped",
    "env -i LSAN_OPTIONS=detect_leaks=0 ./shipped",
};

TEST_ROWS(a_submission_can_use_pclc_only_if_it_is_allowed, COUNT_OF(ways_to_pclc))
{
    put_suite();
    put_script("class/a/pclc",
               arena_printf(test_arena(),
                            "here='%s'\n%s -fsyntax-only \"$1\" || exit\n" MAKES("echo 42"),
                            test_path("."), ways_to_pclc[row]));
    shell_output("mkdir elsewhere && cp \"$(command -v pclc)\" elsewhere/copy && ln elsewhere/copy "
                 "class/a/shipped && "
                 "ln -s \"$(command -v pclc)\" elsewhere/link");
    const char *command = "--compilers=class --allow=elsewhere suite";
    assert_contains(grade(command).out, "0 passed, 2 failed");
    assert_contains(grade(arena_printf(test_arena(), "%s --no-sandbox", command)).out,
                    "0 passed, 2 failed");
    assert_contains(
        grade(arena_printf(test_arena(), "%s --allow=\"$(command -v pclc)\"", command)).out,
        "2 passed, 0 failed");
}

TEST(another_pclc_on_the_path_is_hidden)
{
    skip_unless(kernel_offers().landlock_version, "Landlock");
    put_suite();
    put_script("old/pclc", GOOD);
    put_script("class/a/pclc", arena_printf(test_arena(), "'%s' \"$1\"", test_path("old/pclc")));
    const char *command = "PATH=\"$PATH:$PWD/old\" pclc grade --compilers=class suite";
    assert_contains(shell("%s", command).out, "0 passed, 2 failed");
    assert_contains(shell("%s --allow=old/pclc", command).out, "2 passed, 0 failed");
}

TEST(the_name_pclc_means_the_students_own)
{
    put_suite();
    put_script("class/a/pclc", GOOD);
    assert_contains(grade("--compilers=class --compiler=pclc suite").out, "2 passed, 0 failed");
}

/* ---- Verdicts that rest on the engine ---- */

TEST(an_expected_output_saved_on_windows_passes)
{
    put_suite();
    put_file("suite/say.result", "42\r\n");
    assert_contains(grade_mock(GOOD, "").out, "2 passed, 0 failed");
    assert_contains(grade("suite").out, "2 passed, 0 failed");
}

/* This `cc` spoils an executable that holds several programs, and links a single one rightly. */
TEST(a_failure_in_a_shared_executable_is_not_tried_again)
{
    put_file("suite/sum.pcl",
             "program p; var x : integer; begin x := 40; writeInteger(x + 2) end.");
    put_file("suite/sum.result", "42");
    put_script("tools/cc",
               arena_printf(test_arena(),
                            "for last; do :; done\n"
                            "case \"$*\" in */1.s*) ;; *) PATH='%s' exec cc \"$@\";; esac\n"
                            "printf '#!/bin/sh\\nprintf 41' >\"$last\"; chmod +x \"$last\"",
                            getenv("PATH")));
    const char *command = "PATH=\"$PWD/tools:$PATH\" pclc grade --no-sandbox --config=-O0 suite";
    assert_contains(shell("%s", command).out, "1 passed, 0 failed");
    assert_contains(shell("%s --config=-O2", command).out, "0 passed, 2 failed");
}
