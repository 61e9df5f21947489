/* Helpers for the tests of the front end. */
#include "tests/unit/front.h"

#include "sema/sema.h"

Diagnostics diagnose_source(const char *bytes, size_t length, DiagnosticSettings settings)
{
    Arena arena = {0};
    Diagnostics diagnostics = {.source = {"p.pcl", bytes, length}, .settings = settings};
    SyntaxTree *tree = parse_program(&arena, &diagnostics);
    bool is_accepted = tree && check_program(tree, &diagnostics);
    ck_assert_msg(is_accepted == (diagnostics.error_count == 0), "rejected in silence:\n%.2000s",
                  bytes);
    arena_free(&arena);
    return diagnostics;
}

static Diagnostics diagnose_with(const char *options, const char *program)
{
    DiagnosticSettings settings = {0};
    char *words = arena_printf(test_arena(), "%s", options);
    for (const char *word = strtok(words, " "); word; word = strtok(NULL, " "))
        ck_assert_msg(warning_option_take(&settings.warnings, word), "no option %s", word);
    return diagnose_source(program, strlen(program), settings);
}

const char *diagnostics_of(const char *options, const char *program)
{
    Diagnostics diagnostics = diagnose_with(options, program);
    Text text = {0};
    diagnostics_render(&diagnostics, &text);
    diagnostics_free(&diagnostics);
    return keep_text(&text);
}

const char *with_statements(const char *statements)
{
    return arena_printf(
        test_arena(),
        "program test; var i, j : integer; r : real; b : boolean; c : char;\n"
        "a : array [5] of integer; m : array [2] of array [2] of real; p : ^integer;\n"
        "q : ^array of integer; function f(n : integer) : integer; begin result := n end;\n"
        "procedure g(); begin end; procedure set(var n : integer); begin n := 1 end;\n"
        "begin i := 1; j := 2; r := 3; b := true; c := 'c'; new p; new [3] q;\n"
        "%s\nend.\n",
        statements);
}

const char *find_position(SourceLines lines, Pos pos)
{
    SourceLine line = lines.items[pos.line - 1];
    const char *at = line.bytes;
    for (int column = 1; column < pos.column; column++)
        at += character_size(at, line.bytes + line.length);
    return at;
}

static const char *apply_edits(const Source *source, const Diagnostic *diagnostic)
{
    SourceLines lines = source_lines(source, test_arena());
    Text text = {0};
    const char *copied = source->bytes;
    for (int i = 0; i < diagnostic->edits.count; i++) {
        Annotation edit = diagnostic->edits.items[i];
        text_add_bytes(&text, copied, find_position(lines, edit.span.begin) - copied);
        text_add(&text, edit.text);
        copied = find_position(lines, edit.span.end);
    }
    text_add(&text, copied);
    return keep_text(&text);
}

void assert_diagnosed(const Mistake *mistake, const char *options)
{
    bool is_whole = strstr(mistake->text, "program") != NULL;
    const char *program = is_whole ? mistake->text : with_statements(mistake->text);
    const char *rendered = diagnostics_of(options, program);
    Diagnostics diagnostics = diagnose_with(options, program);
    const char *start = arena_printf(test_arena(), "p.pcl:%s: ", mistake->at);
    ck_assert_msg(diagnostics.list.count == 1 && diagnostics.list.items[0].code == mistake->code &&
                      strncmp(rendered, start, strlen(start)) == 0 &&
                      strstr(rendered, mistake->part),
                  "%s\nshould get only %d at %s with \"%s\", but gets:\n%s", mistake->text,
                  mistake->code, mistake->at, mistake->part, rendered);
    if (mistake->edits_mend)
        ck_assert_str_eq(
            diagnostics_of("-w", apply_edits(&diagnostics.source, &diagnostics.list.items[0])), "");
    diagnostics_free(&diagnostics);
}
