/* Users' text stays text in every format. */
#include "lab/report/escape.h"

#include "tests/unit/quads.h"

#define BAD "\xef\xbf\xbd"

static void utf8(Text *out, const char *string)
{
    escape_utf8(out, string, strlen(string));
}

static void xml(Text *out, const char *string)
{
    escape_xml(out, string, strlen(string));
}

static const struct {
    void (*escape)(Text *out, const char *string);
    const char *text, *escaped;
} cases[] = {
    {utf8, "aβ€😀\n", "aβ€😀\n"},
    {utf8, "a\xff!", "a" BAD "!"},
    {utf8, "\xc0\xaf", BAD BAD},         /* overlong */
    {utf8, "\xed\xa0\x80", BAD BAD BAD}, /* a surrogate */
    {utf8, "\xe2\x82", BAD BAD},         /* cut short */
    {xml, "<a href=\"x\">&'", "&#60;a href=&#34;x&#34;&#62;&#38;&#39;"},
    {xml, "a\033\t\r\n\xef\xbf\xbf", "a" BAD "\t&#13;\n" BAD},
    {escape_csv, "", ""},
    {escape_csv, "δοκιμή 1", "δοκιμή 1"},
    {escape_csv, "a,\"b\"", "\"a,\"\"b\"\"\""},
    {escape_csv, "=1+1", "'=1+1"},
    {escape_csv, "\t@SUM(1;2)", "\"' @SUM(1;2)\""},
    {escape_csv, "-2", "'-2"},
    {escape_csv, "a\n=b", "a =b"},
    {escape_terminal, "a\033[2J\nb", "a" BAD "[2J b"},
    {escape_markdown, "a|b_c <i> [x](y)\n# z", "a\\|b\\_c \\<i\\> \\[x\\](y) \\# z"},
    {escape_latex, "a_b & 5% #1", "a\\_b \\& 5\\% \\#1"},
    {escape_latex, "\\input{x}", "$\\backslash$input$\\{$x$\\}$"},
    {escape_latex, "[--x^^41", "{[}-{}-{}x\\^{}\\^{}41"},
    {escape_latex, "ΩαώΆ",
     "$\\mathrm{\\Omega}$$\\mathrm{\\alpha}$$\\mathrm{\\acute\\omega}$$\\mathrm{{'}A}$"},
    {escape_latex, "éþ中\xff", "é{[U+00FE]}{[U+4E2D]}{[U+FFFD]}"},
};

TEST_ROWS(text_is_escaped, COUNT_OF(cases))
{
    Text out = {0};
    cases[row].escape(&out, cases[row].text);
    const char *escaped = keep_text(&out);
    ck_assert_str_eq(escaped, cases[row].escaped);
}

TEST(any_bytes_make_a_json_string)
{
    json_t *string = escape_json("a\0\x80", 3);
    ck_assert_int_eq(json_string_length(string), 5);
    ck_assert_mem_eq(json_string_value(string), "a\0" BAD, 5);
    json_decref(string);
}
