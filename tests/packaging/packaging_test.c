/* The manual page and bash completion. scripts/package-test tries the packages themselves. */
#include "tests/unit/cli.h"

TEST(the_manual_page_has_a_section_for_each_command)
{
    const char *page = shell_output("\"$ROOT\"/packaging/man-page pclc");
    assert_contains(page, ".SH PCLC RUN\n.nf\nusage: pclc run");
    assert_contains(page, ".SH PCLC GRADE\n");
    assert_contains(page, "\\-fsyntax\\-only");
}

static const struct {
    const char *line, *completions;
} completions[] = {
    {"pclc ben", "bench\n"},
    {"pclc -fno-lic", "-fno-licm\n"},
    {"pclc --backend=l", "llvm\n"},
    {"pclc --target=", "x86_64\naarch64\n"},
    {"pclc --passes=dce,lic", "dce,licm\n"},
    {"pclc run --inter", "--interpret\n"},
    {"pclc explain bc", "bce\n"},
    {"pclc -O2 my", "my program.pcl\n"},
};

TEST_ROWS(bash_completes_commands_options_passes_and_files, COUNT_OF(completions))
{
    write_test_file("my program.pcl", "");
    write_test_file("try", ". \"$ROOT\"/packaging/completion.bash\n"
                           "COMP_LINE=$1 COMP_POINT=${#1}\n"
                           "read -ra COMP_WORDS <<<\"$1\"\n"
                           "COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
                           "_pclc pclc\n"
                           "printf '%s\\n' \"${COMPREPLY[@]}\"\n");
    ck_assert_str_eq(shell_output("bash try '%s'", completions[row].line),
                     completions[row].completions);
}

static const struct {
    const char *settings, *path;
} places[] = {
    {"", "'/usr/local/bin/pclc'"},
    {"PREFIX=/a", "'/a/bin/pclc'"},
    {"prefix=/a", "'/a/share/man/man1/pclc.1'"},
    {"'prefix=/a b' DESTDIR=/c", "'/c/a b/share/doc/pclc/docs'"},
    {"prefix=/a bindir=/b", "'/b/pclc'"},
    {"'prefix=~/a' HOME=/h", "'/h/a/bin/pclc'"},
};

/* `uninstall` names the same places as `install`, and needs no build. */
TEST_ROWS(make_takes_the_usual_names_of_folders, COUNT_OF(places))
{
    assert_contains(
        shell_output("env -u MAKEFLAGS -u PREFIX -u DESTDIR make -n -C \"$ROOT\" uninstall %s",
                     places[row].settings),
        places[row].path);
}
