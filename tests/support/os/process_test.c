/* Child processes, and commands as people type them. */
#include "support/os/process.h"
#include "tests/unit/unit.h"

#include <errno.h>

static const struct {
    const char *script;
    ProcessEnd end;
    int code;
} endings[] = {
    {"exit 7", PROCESS_EXITED, 7},
    {"kill -TERM $$", PROCESS_SIGNALLED, SIGTERM},
    {"sleep 60 & exit 0", PROCESS_EXITED, 0},
    {"yes", PROCESS_FLOODED, SIGKILL},
};

TEST_ROWS(each_ending_is_told_apart, COUNT_OF(endings))
{
    Command command = {.argv = (const char *[]){"sh", "-c", endings[row].script, NULL},
                       .output_limit = 1000};
    ProcessResult result = process_run(&command);
    ck_assert_int_eq(result.end, endings[row].end);
    ck_assert_int_eq(result.code, endings[row].code);
    process_result_free(&result);
}

static bool is_third_time(void *count)
{
    return ++*(int *)count == 3;
}

TEST(a_child_is_ended_when_its_watcher_says_so)
{
    int count = 0;
    ProcessResult result = process_run(&(Command){
        .argv = (const char *[]){"sleep", "60", NULL}, .must_stop = is_third_time, .data = &count});
    ck_assert_int_eq(result.end, PROCESS_INTERRUPTED);
    ck_assert_int_eq(count, 3);
    process_result_free(&result);
}

TEST(a_child_that_hangs_is_ended)
{
    Command command = {.argv = (const char *[]){"sleep", "60", NULL}, .timeout = 0.05};
    ck_assert_int_eq(process_run(&command).end, PROCESS_TIMED_OUT);
}

TEST(an_interrupted_child_gets_time_to_clean_up)
{
    interrupts_hold();
    const char *script = "trap 'echo tidied; exit' TERM; kill -TERM $PPID; while :; do :; done";
    ProcessResult result =
        process_run(&(Command){.argv = (const char *[]){"sh", "-c", script, NULL}});
    ck_assert_int_eq(result.end, PROCESS_INTERRUPTED);
    ck_assert_str_eq(text_string(&result.out), "tidied\n");
    process_result_free(&result);
}

TEST(both_streams_are_collected_whole)
{
    const char *script = "head -c 300000 /dev/zero; head -c 200000 /dev/zero >&2";
    ProcessResult result =
        process_run(&(Command){.argv = (const char *[]){"sh", "-c", script, NULL}});
    ck_assert_uint_eq(result.out.length, 300000);
    ck_assert_uint_eq(result.err.length, 200000);
    process_result_free(&result);
}

TEST(a_missing_program_is_not_an_exit_status)
{
    ProcessResult result = process_run(&(Command){.argv = (const char *[]){"no such tool", NULL}});
    ck_assert_int_eq(result.end, PROCESS_NOT_STARTED);
    ck_assert_int_eq(result.code, ENOENT);
}

TEST(quoted_words_split_back_into_themselves)
{
    const char *words[] = {"-O2", "my file.pcl", "it's", "", "$(x) \"y\" \\z", "αβ"};
    Text line = {0};
    for (int i = 0; i < COUNT_OF(words); i++) {
        command_quote(&line, words[i]);
        text_add_char(&line, ' ');
    }
    StringVec split = {0};
    ck_assert(command_split(test_arena(), line.bytes, &split));
    ck_assert_int_eq(split.count, COUNT_OF(words));
    for (int i = 0; i < split.count; i++)
        ck_assert_str_eq(split.items[i], words[i]);
    ck_assert(!command_split(test_arena(), "gcc 'open", &split));
    text_free(&line);
}
