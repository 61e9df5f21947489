/* For each format, a rule that writes one character. */
#include "lab/report/escape.h"

#include "support/source.h"

typedef struct {
    uint32_t code;
    const char *bytes; /* its encoding, which is that of U+FFFD for a stray byte */
    size_t length;
} Character;

static const Character replacement = {0xfffd, "\xef\xbf\xbd", 3};

/* Takes one character from *next, which lies before `end`. */
static Character take_character(const char **next, const char *end)
{
    const char *start = *next;
    int length = character_size(start, end);
    *next += length;
    uint32_t code = (unsigned char)*start;
    if (length == 1)
        return code < 0x80 ? (Character){code, start, 1} : replacement;
    code &= 0x7fU >> length;
    for (int i = 1; i < length; i++)
        code = code << 6 | (start[i] & 0x3f);
    return (Character){code, start, (size_t)length};
}

typedef void Rule(Text *out, Character character);

static void escape(Text *out, const char *bytes, size_t length, Rule *rule)
{
    for (const char *end = bytes + length; bytes < end;)
        rule(out, take_character(&bytes, end));
}

static bool is_one_of(Character character, const char *set)
{
    return character.code > 0 && character.code < 0x80 && strchr(set, (int)character.code);
}

static bool is_control(Character character)
{
    return character.code < 0x20 || (character.code >= 0x7f && character.code < 0xa0);
}

static void add_as_it_is(Text *out, Character character)
{
    text_add_bytes(out, character.bytes, character.length);
}

static void add_on_one_line(Text *out, Character character)
{
    if (is_one_of(character, "\t\r\n"))
        text_add_char(out, ' ');
    else
        add_as_it_is(out, is_control(character) ? replacement : character);
}

static void add_xml(Text *out, Character character)
{
    bool is_illegal = character.code == 0xfffe || character.code == 0xffff ||
                      (is_control(character) && !is_one_of(character, "\t\r\n"));
    if (is_one_of(character, "<>&\"'\r"))
        text_printf(out, "&#%u;", character.code);
    else
        add_as_it_is(out, is_illegal ? replacement : character);
}

static void add_csv(Text *out, Character character)
{
    if (character.code == '"')
        text_add_char(out, '"');
    add_on_one_line(out, character);
}

static void add_markdown(Text *out, Character character)
{
    if (is_one_of(character, "\\`*_[]<>|&~#$"))
        text_add_char(out, '\\');
    add_on_one_line(out, character);
}

/* Plain LaTeX has Greek letters only in formulas. NULL for any other character. */
static const char *greek_formula(uint32_t code)
{
    /* clang-format off */
    static const char *const letters[] = {
        /* U+0386 */ "{'}A", NULL, "{'}E", "{'}H", "{'}I", NULL, "{'}O", NULL, "{'}Y", "{'}\\Omega",
        /* U+0390 */ "\\ddot\\iota", "A", "B", "\\Gamma", "\\Delta", "E", "Z", "H",
        /* U+0398 */ "\\Theta", "I", "K", "\\Lambda", "M", "N", "\\Xi", "O",
        /* U+03A0 */ "\\Pi", "P", NULL, "\\Sigma", "T", "Y", "\\Phi", "X",
        /* U+03A8 */ "\\Psi", "\\Omega", "\\ddot I", "\\ddot Y",
        /* U+03AC */ "\\acute\\alpha", "\\acute\\varepsilon", "\\acute\\eta", "\\acute\\iota",
        /* U+03B0 */ "\\ddot\\upsilon", "\\alpha", "\\beta", "\\gamma",
        /* U+03B4 */ "\\delta", "\\varepsilon", "\\zeta", "\\eta",
        /* U+03B8 */ "\\theta", "\\iota", "\\kappa", "\\lambda", "\\mu", "\\nu", "\\xi", "o",
        /* U+03C0 */ "\\pi", "\\rho", "\\varsigma", "\\sigma", "\\tau", "\\upsilon", "\\varphi",
        /* U+03C7 */ "\\chi", "\\psi", "\\omega", "\\ddot\\iota", "\\ddot\\upsilon",
        /* U+03CC */ "\\acute o", "\\acute\\upsilon", "\\acute\\omega",
    };
    /* clang-format on */
    return code >= 0x386 && code < 0x386 + COUNT_OF(letters) ? letters[code - 0x386] : NULL;
}

static const char *latex_symbol(uint32_t code)
{
    static const char *const symbols[0x100] = {
        ['\\'] = "$\\backslash$",
        ['{'] = "$\\{$",
        ['}'] = "$\\}$",
        ['<'] = "$<$",
        ['>'] = "$>$",
        ['|'] = "$|$",
        ['~'] = "$\\sim$",
        ['^'] = "\\^{}",
        ['$'] = "{\\char36}",
        ['#'] = "\\#",
        ['%'] = "\\%",
        ['&'] = "\\&",
        ['"'] = "\\texttt{\"}",
        ['_'] = "\\_",
        [0xb1] = "$\\pm$",
    };
    return code < COUNT_OF(symbols) ? symbols[code] : NULL;
}

/* The accented letters of Latin-1, without eth and thorn, which LaTeX's default font lacks. */
static bool is_western_letter(uint32_t code)
{
    uint32_t small = code | 0x20;
    return code >= 0xc0 && code <= 0xff && small != 0xf0 && small != 0xf7 && small != 0xfe;
}

static void add_latex(Text *out, Character character)
{
    uint32_t code = character.code;
    if (latex_symbol(code))
        text_add(out, latex_symbol(code));
    else if (greek_formula(code))
        text_printf(out, "$\\mathrm{%s}$", greek_formula(code));
    else if (is_one_of(character, "[]*`")) /* or a \\ before it would take it as an argument */
        text_printf(out, "{%c}", (int)code);
    else if (code == '-') /* or two would become a dash */
        text_add(out, "-{}");
    else if (is_one_of(character, "\t\r\n") || (code >= ' ' && code < 0x7f) ||
             is_western_letter(code))
        add_on_one_line(out, character);
    else
        text_printf(out, "{[U+%04X]}", code);
}

void escape_utf8(Text *out, const char *bytes, size_t length)
{
    escape(out, bytes, length, add_as_it_is);
}

json_t *escape_json(const char *bytes, size_t length)
{
    Text valid = {0};
    escape_utf8(&valid, bytes, length);
    json_t *string = require_memory(json_stringn(text_string(&valid), valid.length));
    text_free(&valid);
    return string;
}

void escape_xml(Text *out, const char *bytes, size_t length)
{
    escape(out, bytes, length, add_xml);
}

void escape_csv(Text *out, const char *string)
{
    char first = string[strspn(string, " \t\r\n")];
    bool needs_quotes = strpbrk(string, ",;\"") != NULL;
    if (needs_quotes)
        text_add_char(out, '"');
    if (first != '\0' && strchr("=+-@", first))
        text_add_char(out, '\'');
    escape(out, string, strlen(string), add_csv);
    if (needs_quotes)
        text_add_char(out, '"');
}

void escape_terminal(Text *out, const char *string)
{
    escape(out, string, strlen(string), add_on_one_line);
}

void escape_markdown(Text *out, const char *string)
{
    escape(out, string, strlen(string), add_markdown);
}

void escape_latex(Text *out, const char *string)
{
    escape(out, string, strlen(string), add_latex);
}
