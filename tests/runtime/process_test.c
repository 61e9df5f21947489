/* How a compiled program gets on with its streams, its limits and signals. */
#include "tests/unit/cli.h"

static void build(const char *source)
{
    write_test_file("p.pcl", source);
    shell_output("pclc p.pcl");
}

static const char adder[] = "program p; var n, sum : integer;\n"
                            "begin\n"
                            "  n := readInteger();\n"
                            "  while n > 0 do begin sum := sum + readInteger(); n := n - 1 end;\n"
                            "  writeInteger(sum)\n"
                            "end.";

static const char counter[] = "program p; var i : integer;\n"
                              "begin while true do begin\n"
                              "  i := i + 1; writeInteger(i); writeString(\"\\n\")\n"
                              "end end.";

TEST(numbers_may_straddle_the_input_buffer_or_exceed_it)
{
    build(adder);
    ck_assert_str_eq(shell_output("(echo 100000; seq 100000) | ./a.out"), "5000050000");
    ck_assert_str_eq(shell_output("printf '2%%200000s%%0200000d 3' '' 4 | ./a.out"), "7");
}

TEST(a_closed_input_has_ended)
{
    build(adder);
    Outcome run = shell("./a.out <&-");
    ck_assert_int_eq(run.status, 3);
    ck_assert_str_eq(run.err,
                     "p.pcl:3:8: runtime error: expected an integer, but the input has ended\n");
}

TEST(wrong_input_is_quoted_without_its_control_bytes)
{
    build(adder);
    assert_contains(shell("printf '\\033[2Jx y' | ./a.out").err, "holds \"?[2Jx\"");
}

TEST(long_output_arrives_whole_and_ends_when_its_reader_does)
{
    build(counter);
    shell_output("seq 100000 >expected; ./a.out | head -n 100000 | cmp - expected");
}

TEST(an_output_that_cannot_be_written_is_an_error)
{
    build(counter);
    const char *commands[] = {"./a.out >/dev/full", "./a.out >&-"};
    for (int i = 0; i < COUNT_OF(commands); i++) {
        Outcome run = shell("%s", commands[i]);
        ck_assert_int_eq(run.status, 3);
        assert_contains(run.err, "p.pcl: runtime error: cannot write the output");
    }
}

/* Were the prompt held back, or a second line awaited, the two sides would wait for ever. */
TEST(a_prompt_comes_before_the_wait_and_one_line_answers_it)
{
    build("program p; begin\n"
          "  writeString(\"n?\\n\"); writeInteger(2 * readInteger()); writeChar('\\n');\n"
          "  writeChar(readChar())\n"
          "end.");
    ck_assert_str_eq(shell_output("mkfifo in out; ./a.out <in >out & exec 3>in 4<out; "
                                  "read -r prompt <&4; echo 21 >&3; read -r answer <&4; "
                                  "echo x >&3; wait; echo \"$prompt $answer\""),
                     "n? 42\n");
}

/* The first `read` returns once the program has started, and `sleep` lets it reach its loop. */
TEST(a_program_that_is_stopped_still_shows_its_output)
{
    build("program p; var c : char; begin\n"
          "  writeChar('\\n'); c := readChar(); writeString(\"so far\"); while true do\n"
          "end.");
    ck_assert_str_eq(shell_output("mkfifo out; ./a.out >out & exec 4<out; read -r line <&4; "
                                  "sleep 1; kill $!; cat <&4"),
                     "so far");
}

TEST(the_stack_does_not_depend_on_the_shells_limit)
{
    build("program p;\n"
          "function depth(n : integer) : integer;\n"
          "begin if n <> 0 then result := depth(n - 1) + 1 end;\n"
          "begin writeChar('>'); writeInteger(depth(readInteger())) end.");
    ck_assert_str_eq(shell_output("ulimit -s 256; echo 1000000 | ./a.out"), ">1000000");
    ck_assert_str_eq(shell_output("ulimit -v 100000; echo 1000 | ./a.out"), ">1000");
    Outcome run = shell("echo -1 | ./a.out");
    ck_assert_int_eq(run.status, 3);
    ck_assert_str_eq(run.out, ">");
    ck_assert_str_eq(run.err, "p.pcl: runtime error: stack overflow\n");
}

TEST(many_small_objects_run_out_of_memory_at_their_new)
{
    build("program p; var q : ^array [50] of integer; begin while true do\nnew q end.");
    Outcome run = shell("ulimit -v 300000; ./a.out");
    ck_assert_int_eq(run.status, 3);
    ck_assert_str_eq(run.err, "p.pcl:2:1: runtime error: out of memory\n");
}
