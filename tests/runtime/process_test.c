/* How a compiled program gets on with its streams and its limits. */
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

static const char *const ways[] = {"./a.out", "pclc run --interpret p.pcl"};

static const struct {
    const char *input, *message;
} wrong_inputs[] = {
    {"printf 'πέντε 5'", "holds \"πέντε\"\n"},
    {"printf '\\317'; sleep 0.1; printf '\\200'", "holds \"π\"\n"},
    {"printf 'xπππππππππππππππππππππππππππππππππππππππππππ'",
     "holds \"xπππππππππππππππππππππππππππππππππππππππ\"\n"},
    {"printf '\\302\\233x'", "holds \"?x\"\n"},
    {"printf '\\360\\335\\355\\364\\345\\n'", "holds a word that is not UTF-8\n"},
    {"printf '\\377\\3765\\0'", "is saved as UTF-16; save it as UTF-8\n"},
    {"printf '\\357\\273\\277'", "the input has ended\n"},
};

TEST_ROWS(wrong_input_is_quoted_as_typed_or_its_encoding_is_named, COUNT_OF(wrong_inputs))
{
    write_test_file("p.pcl", adder);
    Outcome run = shell("(%s) | pclc run --interpret p.pcl", wrong_inputs[row].input);
    ck_assert_int_eq(run.status, 3);
    assert_contains(run.err, wrong_inputs[row].message);
}

static const struct {
    const char *statement, *output;
} readers[] = {
    {"writeInteger(readInteger())", "1"},      {"writeReal(readReal())", "1.0"},
    {"writeBoolean(readBoolean())", "true"},   {"writeChar(readChar())", "1"},
    {"readString(9, s); writeString(s)", "1"},
};

TEST_ROWS(every_reader_drops_a_byte_order_mark, COUNT_OF(readers))
{
    build(arena_printf(test_arena(), "program p; var s : array [9] of char; begin %s end.",
                       readers[row].statement));
    for (int i = 0; i < COUNT_OF(ways); i++)
        ck_assert_str_eq(shell_output("printf '\\357\\273\\2771\\r\\n' | %s", ways[i]),
                         readers[row].output);
}

TEST(only_a_whole_mark_at_the_very_start_is_dropped)
{
    build("program p; var s : array [9] of char; begin readString(9, s); writeString(s) end.");
    ck_assert_str_eq(shell_output("(printf '\\357'; sleep 0.1; printf '\\273\\277a') | ./a.out"),
                     "a");
    ck_assert_str_eq(shell_output("printf '\\357\\273a' | ./a.out"), "\357\273a");
    ck_assert_str_eq(shell_output("printf '\\357\\273\\277\\357\\273\\277' | ./a.out"),
                     "\357\273\277");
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

/* Under this limit the whole stack fits, but not together with the heap. */
TEST(the_stack_gives_way_to_the_heap_in_a_capped_address_space)
{
    build("program p; var a : ^array of char;\n"
          "function depth(n : integer) : integer;\n"
          "begin if n <> 0 then result := depth(n - 1) + 1 end;\n"
          "begin new [readInteger()] a; writeInteger(depth(readInteger())) end.");
    ck_assert_str_eq(shell_output("ulimit -v 300000; echo 1 3000000 | ./a.out"), "3000000");
    ck_assert_str_eq(shell_output("ulimit -v 300000; echo 250000000 100000 | ./a.out"), "100000");
    assert_contains(shell("ulimit -v 300000; echo 250000000 -1 | ./a.out").err, "stack overflow");
    assert_contains(shell("ulimit -v 300000; echo 350000000 1 | ./a.out").err, "out of memory");
}

TEST(many_small_objects_run_out_of_memory_at_their_new)
{
    build("program p; var q : ^array [50] of integer; begin while true do\nnew q end.");
    Outcome run = shell("ulimit -v 300000; ./a.out");
    ck_assert_int_eq(run.status, 3);
    ck_assert_str_eq(run.err, "p.pcl:2:1: runtime error: out of memory\n");
}
