/* The command line: which files a call writes, and how it fails. */
#include "target/target.h"
#include "tests/unit/cli.h"
#include "tests/unit/quads.h"

#include <signal.h>

static const char hello[] = "program p; begin writeString(\"hi\\n\") end.\n";

/* Every file in the test's folder and in $TMPDIR, in order. */
static const char *files(void)
{
    return shell_output("find . \"$TMPDIR\" -mindepth 1 ! -type d | LC_ALL=C sort | tr '\\n' ' '");
}

static const struct {
    const char *command, *files;
} writes[] = {
    {"pclc d/p.pcl", "./a.out ./d/p.asm ./d/p.imm ./d/p.pcl "},
    {"pclc -o x d/p.pcl", "./d/p.asm ./d/p.imm ./d/p.pcl ./x "},
    {"pclc --emit=exe d/p.pcl", "./a.out ./d/p.pcl "},
    {"pclc - <d/p.pcl", "./a.out ./d/p.pcl "},
    {"pclc -S d/p.pcl", "./d/p.pcl ./p.s "},
    {"pclc -fsyntax-only d/p.pcl", "./d/p.pcl "},
    {"pclc --emit=imm d/p.pcl -o q.imm && pclc q.imm", "./a.out ./d/p.pcl ./q.asm ./q.imm "},
    {"pclc -f <d/p.pcl >q.asm && pclc q.asm", "./a.out ./d/p.pcl ./q.asm "},
    {"pclc run d/p.pcl >/dev/null", "./d/p.pcl "},
    {"pclc --emit=exe -o /dev/null d/p.pcl", "./d/p.pcl "},
};

TEST_ROWS(a_call_writes_its_outputs_and_nothing_else, COUNT_OF(writes))
{
    shell_output("mkdir d");
    write_test_file("d/p.pcl", hello);
    Outcome run = shell("%s", writes[row].command);
    ck_assert_int_eq(run.status, 0);
    ck_assert_str_eq(run.out, "");
    ck_assert_str_eq(run.err, "");
    ck_assert_str_eq(files(), writes[row].files);
    if (strstr(writes[row].files, "a.out"))
        ck_assert_str_eq(shell_output("./a.out"), "hi\n");
}

static const struct {
    const char *command;
    int status;
    const char *message;
} failures[] = {
    {"pclc", 2, "no input file"},
    {"pclc missing.pcl", 2, "cannot read 'missing.pcl'"},
    {"pclc .", 2, "cannot read '.'"},
    {"pclc p.pcl q.pcl", 2, "one input file"},
    {"pclc --wrong p.pcl", 2, "unknown option '--wrong'"},
    {"pclc -O7 p.pcl", 2, "unknown option '-O7'"},
    {"pclc -fno-such p.pcl", 2, "unknown option '-fno-such'"},
    {"pclc --passes=dce,such p.pcl", 2, "unknown pass 'such'"},
    {"pclc --passes=dce,lcim p.pcl", 2, "did you mean 'licm'?"},
    {"pclc -fno-inlin p.pcl", 2, "did you mean '-fno-inline'?"},
    {"pclc -i p.pcl | pclc run -", 1, "add the option '-x imm'"},
    {"pclc --emit=obj p.pcl", 2, "--emit takes"},
    {"pclc --remarks --function=such p.pcl", 2, "no subprogram named 'such'"},
    {"pclc -fsyntax-only --print=blocks --function=such p.pcl", 2, "no subprogram named 'such'"},
    {"pclc --function=p p.pcl", 2, "--function narrows a report"},
    {"pclc --rounds --print=blocks p.pcl", 2, "--rounds needs"},
    {"pclc -fsyntax-only -o x p.pcl", 2, "takes no -o"},
    {"pclc --emit=ast --remarks p.pcl", 2, "--remarks has no effect"},
    {"pclc --emit=tokens --max-changes=1 p.pcl", 2, "--max-changes has no effect"},
    {"pclc -O2 -fsyntax-only --stop-after=dce p.pcl", 2, "--stop-after has no effect"},
    {"pclc passes --schedule -O2 --remarks", 2, "compiles nothing"},
    {"pclc explore --rounds p.pcl", 2, "shows a single compilation"},
    {"pclc --print=blocks p.asm", 2, "--print has no effect"},
    {"pclc --emit=runtime -o x.o --print-after=all", 2, "--print-after has no effect"},
    {"pclc --emit=runtime -o x.o p.pcl", 2, "takes no input file"},
    {"pclc --print-after=licm p.pcl", 2, "--print-after=licm has no effect"},
    {"pclc -O1 --stop-after=vectorize p.pcl", 2, "--stop-after=vectorize has no effect"},
    {"pclc --passes=dce -flicm p.pcl", 2, "-flicm has no effect"},
    {"pclc -i --target=x86_64 --llvm-passes=gvn p.pcl", 2, "needs --backend=llvm"},
    {"pclc --backend=llvm --emit=llvm --llvm-passes=gvn p.pcl", 2, "does not run LLVM"},
    {"pclc -i -fverbose-asm p.pcl", 2, "-fverbose-asm has no effect"},
    {"pclc --backend=llvm -fverbose-asm p.pcl", 2, "-fverbose-asm has no effect"},
    {"pclc --backend=llvm -fno-regalloc p.pcl", 2, "a pass of the x86 back end"},
    {"pclc run --interpret --backend=llvm p.pcl", 2, "no effect with --interpret"},
    {"pclc run --interpret -g p.pcl", 2, "no effect with --interpret"},
    {"pclc p.pcl -o", 2, "-o needs a value"},
    {"pclc p.pcl -o nowhere/x", 2, "cannot write 'nowhere/x'"},
    {"pclc p.pcl -o .", 2, "cannot write '.'"},
    {"pclc p.pcl -o ./p.pcl", 2, "would replace the input"},
    {"pclc -x pcl p.imm", 2, "would replace the input"},
    {"pclc p.pcl -o p.asm", 2, "two outputs"},
    {"pclc p.pcl -o ./p.asm", 2, "two outputs"},
    {"pclc p.pcl -o q.pcl", 2, "would be named like a PCL source"},
    {"pclc -i p.pcl -o Q.PCL", 2, "would be named like a PCL source"},
    {"pclc --emit=runtime -o p.pcl", 2, "would replace a PCL source"},
    {"pclc explore p.pcl -o q.pcl", 2, "would be named like a PCL source"},
    {"pclc diff --config=-O0 --config=-O1 p.pcl -o q.pcl", 2, "would be named like a PCL source"},
    {"pclc p.pcl -o p.input", 2, "would be named like a program's input"},
    {"pclc p.pcl -o p.Result", 2, "like a program's expected output"},
    {"pclc --emit=exe p.pcl -o p.imm", 2, "replace a file of quadruples"},
    {"pclc -S p.pcl -o p.imm", 2, "replace a file of quadruples"},
    {"pclc -i p.pcl -o p.asm", 2, "a file of assembly"},
    {"pclc p.pcl -o q.s", 2, "a file of assembly"},
    {"pclc -i p.pcl >/dev/full", 2, "cannot write"},
    {"pclc -i p.asm", 2, "past the stage"},
    {"PATH=$(dirname \"$(command -v pclc)\") pclc p.pcl", 2, "cannot run 'cc'"},
    {"TMPDIR=nowhere pclc p.pcl", 2, "temporary folder"},
    {"pclc run --stats p.pcl", 2, "--stats needs --interpret"},
    {"pclc explain such", 2, "neither a pass nor"},
    {"pclc - </dev/null", 1, "error:"},
    {"head -c 20 p.pcl | pclc -", 1, "error:"},
    {"head -c 4096 /bin/sh | pclc -", 1, "error:"},
    {"pclc /dev/zero", 1, "limit of 32 MiB"},
    {"pclc p.asm", 1, "p.asm:1: Error"},
};

TEST_ROWS(a_failure_is_one_message_and_spares_earlier_outputs, COUNT_OF(failures))
{
    write_test_file("p.pcl", hello);
    shell_output("for f in a.out p.asm p.imm; do echo old >$f; done");
    Outcome run = shell("%s", failures[row].command);
    ck_assert_int_eq(run.status, failures[row].status);
    assert_contains(run.err, failures[row].message);
    ck_assert_int_eq(occurrences(run.err, "error:"), 1);
    ck_assert_str_eq(files(), "./a.out ./p.asm ./p.imm ./p.pcl ");
    ck_assert_str_eq(shell_output("cat a.out p.asm p.imm"), "old\nold\nold\n");
}

static const struct {
    const char *ours, *gccs;
} spellings[] = {
    {"-g", "-g3"},
    {"-g", "-ggdb"},
    {"", "-g -g0"},
    {"--color=always", "-fdiagnostics-color"},
    {"--color=always", "-fdiagnostics-color=always"},
    {"--color=never", "--color=always -fno-diagnostics-color"},
};

TEST_ROWS(an_option_may_be_spelt_as_in_gcc, COUNT_OF(spellings))
{
    write_test_file("p.pcl", "program p; begin writeInteger(1 div 0) end.");
    ck_assert_str_eq(shell_output("pclc -f %s p.pcl 2>&1", spellings[row].gccs),
                     shell_output("pclc -f %s p.pcl 2>&1", spellings[row].ours));
}

static const char *const modes[] = {"-fsyntax-only p.pcl",
                                    "-fsyntax-only -o /dev/null p.pcl",
                                    "--emit=tokens p.pcl",
                                    "--emit=ast p.pcl",
                                    "-i p.pcl",
                                    "--emit=runtime -o r.o",
                                    "p.s"};

TEST_ROWS(one_set_of_flags_serves_every_call_of_a_makefile, COUNT_OF(modes))
{
    write_test_file("p.pcl", hello);
    shell_output("pclc -S p.pcl && pclc -O2 -g -Wall -fno-inline -fno-regalloc -march=x86-64 %s",
                 modes[row]);
}

TEST(reports_on_the_passes_need_no_output)
{
    const char *call = "pclc -O2 --remarks --print-after=licm \"$ROOT\"/examples/passes/licm.pcl";
    const char *reports = shell("%s -fsyntax-only", call).err;
    assert_contains(reports, "; after licm");
    assert_contains(reports, "remark");
    ck_assert_str_eq(reports, shell("%s -i", call).err);
    ck_assert_str_eq(files(), "");
}

static const struct {
    const char *save, *message;
} encodings[] = {
    {"iconv -t UTF-16", "p.pcl:1:1: error: this file is saved as UTF-16; save it as UTF-8 [E"},
    {"iconv -t UTF-16BE", "p.pcl:1:1: error: this file is saved as UTF-16; save it as UTF-8 [E"},
    {"iconv -t ISO-8859-7", "    1 | ... *) program p; var ...\n      |                       ^\n"},
    {"iconv -t CP1253", "this file is not saved as UTF-8"},
};

TEST_ROWS(a_source_in_another_encoding_prints_no_garbage, COUNT_OF(encodings))
{
    write_test_file("utf8", "(* σχόλιο *) program p; var πέντε : integer;\nbegin \"λάθος\" end.");
    Outcome run = shell("%s -f UTF-8 utf8 >p.pcl && pclc p.pcl", encodings[row].save);
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, encodings[row].message);
    for (const char *byte = run.err; *byte; byte++)
        ck_assert_msg(*byte == '\n' || (*byte >= ' ' && *byte <= '~'), "garbage in:\n%s", run.err);
}

static const char *const links[] = {
    "ln -s b.pcl x; pclc p.pcl -o x",          "ln -s b.pcl a.out; pclc p.pcl",
    "ln -s b.pcl p.asm; pclc p.pcl",           "ln -s b.pcl p.s; pclc -S p.pcl",
    "ln -s . d; pclc p.pcl -o d/b.pcl",        "ln p.pcl x; pclc p.pcl -o x",
    "touch x; ln -s x p.imm; pclc p.pcl -o x",
};

TEST_ROWS(no_link_leads_an_output_onto_a_source_or_another_output, COUNT_OF(links))
{
    write_test_file("p.pcl", hello);
    write_test_file("b.pcl", hello);
    ck_assert_int_eq(shell("%s", links[row]).status, 2);
    ck_assert_str_eq(shell_output("cmp p.pcl b.pcl && cat b.pcl"), hello);
}

TEST(a_stream_that_is_named_as_the_output_keeps_what_it_holds)
{
    write_test_file("p.pcl", hello);
    const char *log = shell_output("echo old >log; pclc -i p.pcl -o /dev/stdout >>log && "
                                   "pclc -f p.pcl -o /dev/fd/3 3>>log && cat log");
    assert_contains(log, "old\n; pclc-imm 1");
    assert_contains(log, "pcl_main");
}

TEST(an_input_may_have_a_name_in_capitals_and_a_byte_order_mark)
{
    write_test_file("p.pcl", hello);
    ck_assert_str_eq(
        shell_output("printf '\\357\\273\\277' | tee Q.IMM >Q.ASM; pclc -i p.pcl >>Q.IMM; "
                     "pclc -f p.pcl >>Q.ASM; pclc run Q.IMM && pclc run Q.ASM"),
        "hi\nhi\n");
}

TEST(an_interrupt_leaves_nothing_behind)
{
    write_test_file("p.pcl", hello);
    write_test_file("cc", "#!/bin/sh\ntouch \"$TMPDIR/scrap\"; kill -TERM $PPID; sleep 60\n");
    Outcome run = shell("chmod +x cc; PATH=$PWD:$PATH; exec pclc p.pcl");
    ck_assert_int_eq(run.status, 128 + SIGTERM);
    ck_assert_str_eq(files(), "./cc ./p.pcl ");
}

TEST(awkward_file_names_stay_text)
{
    const char *name = "it's \"α β\" $(x) %s\\.pcl";
    write_test_file(name, "program p; var x : integer; begin writeInteger(1 div x) end.");
    Outcome run = shell("pclc -w %s -- *.pcl && ./a.out",
                        host_target() == TARGET_X86_64 ? "-fverbose-asm" : "");
    ck_assert_int_eq(run.status, 3);
    assert_contains(run.err, arena_printf(test_arena(), "%s:1:50: runtime error: ", name));
    ck_assert_str_eq(shell("pclc run -- *.imm").err, run.err);
}

TEST(the_same_call_gives_the_same_bytes_also_side_by_side)
{
    shell_output("cp \"$ROOT\"/examples/bench/quicksort.pcl p.pcl; "
                 "pclc -O3 p.pcl -o one & pclc -O3 p.pcl -o two && wait $! && cmp one two");
}

TEST(the_binary_works_alone_and_its_runtime_links_by_hand)
{
    write_test_file("p.pcl", hello);
    ck_assert_str_eq(shell_output("cp \"$(command -v pclc)\" alone && ./alone -S p.pcl && "
                                  "./alone --emit=runtime -o rt.o && cc -no-pie p.s rt.o -lm && "
                                  "./a.out"),
                     "hi\n");
}

static const char *const commands[] = {"",      "run",  "passes", "explain",
                                       "bench", "fuzz", "bisect", "grade"};

TEST_ROWS(every_command_has_help_and_a_version, COUNT_OF(commands))
{
    assert_contains(shell_output("pclc %s --help", commands[row]),
                    arena_printf(test_arena(), "sage: pclc %s", commands[row]));
    ck_assert_str_eq(shell_output("pclc %s --version", commands[row]), "pclc " PCLC_VERSION "\n");
}
