/* editors/vim in the real Neovim and Vim, loaded as docs/editors.md says. */
#include "lexer/token.h"
#include "tests/unit/cli.h"

#define LOAD "-n -i NONE -u NORC --cmd 'let &runtimepath .= \",\" . $ROOT . \"/editors/vim\"'"

TEST_ROWS(neovim_mends_finds_renames_and_shows_remarks, 2)
{
    skip_without_program("nvim");
    write_test_file("p.pcl", "program p;\n"
                             "var a : array [999] of integer; (* μετρητές *) i, count : integer;\n"
                             "begin\n"
                             "  (* αρχή 😀 *) cont := readInteger(); i := 0;\n"
                             "  while i < 999 do begin a[i] := i; i := i + 1 end;\n"
                             "  writeInteger(a[count])\n"
                             "end.\n");
    if (row == 1)
        shell_output("sed -i -e 's/$/\\r/' -e '1s/^/\\xEF\\xBB\\xBF/' p.pcl");
    const char *out =
        shell_output("env -i PATH=\"$PATH\" ROOT=\"$ROOT\" HOME=\"$TMPDIR\" nvim "
                     "--headless " LOAD " p.pcl "
                     "-c 'lua dofile(vim.env.ROOT .. \"/tests/editors/neovim.lua\")'");
    ck_assert_str_eq(out, "done");
    ck_assert_str_eq(shell_output("echo 7 | pclc run --interpret p.pcl"), "7");
}

static const char *run_vim(const char *commands)
{
    write_test_file("commands", commands);
    shell("vim -N -es " LOAD
          " --cmd 'filetype plugin on | syntax on' ./*.pcl -S commands -c 'qa!'");
    return shell_output("cat found");
}

TEST(vim_lists_the_errors_of_a_file_of_any_name)
{
    skip_without_program("vim");
    write_test_file("-a $(touch made) 'b\" ;.pcl", "program p;\nbegin\n  x := 1\nend.\n");
    const char *found =
        run_vim("silent make\n"
                "call writefile([&filetype, string(map(getqflist(), "
                "'[v:val.bufnr, v:val.lnum, v:val.col, v:val.type]'))], 'found')\n");
    ck_assert_str_eq(found, "pcl\n[[1, 3, 3, 'e']]\n");
    ck_assert_int_ne(shell("test -e made").status, 0);
}

TEST(vim_colours_each_keyword_and_nothing_in_comments)
{
    skip_without_program("vim");
    Text text = {0}, expected = {0};
    for (TokenKind kind = 0; kind < TOKEN_COUNT; kind++) {
        if (token_is_keyword(kind)) {
            text_printf(&text, "%s\n", token_spelling(kind));
            text_add(&expected, "word\n");
        }
    }
    text_add(&text, "Begin\n(*) \" *) x\n\"a\\\" (*\" x\n1.5e-3\n(*\nif\n*)\n");
    text_add(&expected, "\n\n\npclNumber\npclComment\npclComment\npclComment\n");
    write_test_file("p.pcl", text.bytes);
    const char *found = run_vim(
        "let groups = map(range(1, line('$')), "
        "{_, n -> synIDattr(synID(n, col([n, '$']) - 1, 1), 'name')})\n"
        "call writefile(map(groups, {_, g -> g =~ 'Sta\\|Key\\|Ope\\|Typ\\|Con' ? 'word' : g}), "
        "'found')\n");
    ck_assert_str_eq(found, expected.bytes);
    text_free(&text);
    text_free(&expected);
}
