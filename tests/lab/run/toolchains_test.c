/* Students' compilers are built and run in the sandbox, with toolchains that no option names. */
#include "tests/lab/grade/mocks.h"

#include <stdlib.h>

/* Each build makes a program that prints 42, which the driver script then runs. */
static const struct {
    const char *tool, *build, *run;
    struct {
        const char *name, *text;
    } files[3];
} projects[] = {
    {"g++",
     "make",
     "./main",
     {{"Makefile", "main:\n"},
      {"main.cpp", "#include <cstdio>\nint main() { std::puts(\"42\"); }\n"}}},
    {"dune",
     "dune build",
     "_build/default/main.exe",
     {{"dune-project", "(lang dune 2.0)\n"},
      {"dune", "(executable (name main))\n"},
      {"main.ml", "let () = print_int 42\n"}}},
    {"cargo",
     "cargo build",
     "target/debug/answer",
     {{"Cargo.toml", "[package]\nname = \"answer\"\nversion = \"1.0.0\"\nedition = \"2018\"\n"},
      {"src/lib.rs", "pub const ANSWER: i32 = 42;\n"},
      {"src/main.rs", "fn main() { print!(\"{}\", answer::ANSWER) }\n"}}},
    {"ghc", "ghc Main.hs", "./Main", {{"Main.hs", "main = print 42\n"}}},
    {"javac",
     "javac Main.java",
     "java Main",
     {{"Main.java", "class Main { public static void main(String[] args) throws Exception {\n"
                    "  java.io.File.createTempFile(\"pcl\", \".s\");\n"
                    "  System.out.print(42); } }\n"}}},
    {"python3",
     "python3 -m py_compile answer.py",
     "python3 main.py",
     {{"answer.py", "ANSWER = 42\n"},
      {"main.py", "import answer, tempfile\ntempfile.mkstemp()\nprint(answer.ANSWER)\n"}}},
};

TEST_ROWS(a_real_build_works_with_no_option, COUNT_OF(projects))
{
    skip_unless(kernel_offers().landlock_version > 1, "Landlock");
    skip_without_program(projects[row].tool);
    put_suite();
    for (int i = 0; i < COUNT_OF(projects[row].files) && projects[row].files[i].name; i++)
        put_file(arena_printf(test_arena(), "class/a/%s", projects[row].files[i].name),
                 projects[row].files[i].text);
    put_script("class/a/pclc",
               arena_printf(test_arena(), "[ \"$(%s)\" = 42 ] || exit 1\n" MAKES("echo 42"),
                            projects[row].run));
    Outcome run = grade(arena_printf(test_arena(), "--compilers=class --build='%s' suite/say.pcl",
                                     projects[row].build));
    assert_contains(run.out, "1 passed, 0 failed");
}

static const struct {
    const char *file;
    bool is_shared;
} home_files[] = {
    {".rustup/toolchains/stable/bin/rustc", true},
    {".cargo/registry/cache/crate", true},
    {".opam/default/lib/menhirLib/META", true},
    {".ghcup/ghc/9.4/lib/settings", true},
    {".stack/programs/x86_64-linux/ghc", true},
    {".stack/pantry/pantry.sqlite3", true},
    {".m2/repository/org/antlr/antlr.jar", true},
    {".local/lib/python3/site-packages/ply.py", true},
    {".cargo/credentials.toml", false},
    {".m2/settings.xml", false},
    {".stack/config.yaml", false},
    {".stack/upload/credentials.json", false},
    {".cabal/config", false},
    {".ghc/ghci_history", false},
    {".local/share/keyrings/login", false},
    {".ssh/id_ed25519", false},
};

/* Each file is tried through the test's own home folder, and by its real path. */
TEST(the_home_folder_gives_its_toolchains_to_read_and_nothing_else)
{
    skip_unless(kernel_offers().landlock_version, "Landlock");
    put_suite();
    const char *script = "", *home = test_path("my home");
    for (int i = 0; i < COUNT_OF(home_files); i++) {
        const char *file = home_files[i].file;
        put_file(arena_printf(test_arena(), "my home/%s", file), "");
        script =
            arena_printf(test_arena(),
                         "%sfor home in \"$HOME\" '%s'; do\n"
                         "  %s cat \"$home/%s\" 2>/dev/null || { echo %s >&2; exit 1; }\n"
                         "done\n(echo x >>'%s/%s') 2>/dev/null && exit 1\n",
                         script, home, home_files[i].is_shared ? "" : "!", file, file, home, file);
    }
    put_script("tools/mock", arena_printf(test_arena(),
                                          "%secho x >>~/.stack/pantry/pantry.sqlite3 &&\n"
                                          "touch ~/.cargo/.package-cache || exit 1\n" GOOD,
                                          script));
    Outcome run = shell("env -i HOME='%s' PATH=\"$PATH\" TMPDIR=\"$TMPDIR\" "
                        "pclc grade --compiler=tools/mock suite",
                        home);
    assert_contains(run.out, "2 passed, 0 failed");
    ck_assert_str_eq(shell_output("cat 'my home/.stack/pantry/pantry.sqlite3'"), "");
}

TEST(a_toolchain_is_found_where_a_variable_has_moved_it)
{
    skip_unless(kernel_offers().landlock_version, "Landlock");
    put_suite();
    put_file("far/rust/settings.toml", "");
    put_script("tools/mock",
               "cat \"${RUSTUP_HOME:-$HOME/.rustup}/settings.toml\" || exit 1\n" GOOD);
    setenv("RUSTUP_HOME", test_path("far/rust"), true);
    assert_contains(grade("--compiler=tools/mock suite").out, "2 passed, 0 failed");
}

TEST(the_notice_of_java_is_no_message_of_the_compiler)
{
    put_suite();
    Outcome run = grade_mock("echo \"Picked up JAVA_TOOL_OPTIONS: $JAVA_TOOL_OPTIONS\" >&2\n"
                             "echo 'syntax error'; exit 1",
                             "");
    assert_contains(run.out, "syntax error");
    assert_lacks(run.out, "Picked up");
}
