/* The manual page and bash completion. scripts/check-packages tries the packages themselves. */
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
