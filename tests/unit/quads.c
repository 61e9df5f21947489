/* Compiling small texts for tests. */
#include "tests/unit/quads.h"

#include "driver/pipeline.h"

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static Compilation *compile(const char *option_string, const char *text)
{
    /* Kept, since the tests go on using the programs. */
    static VEC(Compilation *) compilations;

    bool is_pcl = starts_with(text, "program");
    if (!is_pcl && !starts_with(text, "; pclc-imm"))
        text = arena_printf(test_arena(), "; pclc-imm 1\n%s", text);
    Options options = {.opt.verifies = true, .remarks = true, .warnings.silent = true};
    ck_assert_int_eq(options_take_string(&options, test_arena(), option_string), STATUS_OK);
    Compilation *compilation =
        compilation_new(&options, is_pcl ? "test.pcl" : "test.imm", text, strlen(text));
    VEC_PUSH(test_arena(), &compilations, compilation);
    ck_assert_int_eq(compile_to_quads(compilation), STATUS_OK);
    return compilation;
}

const char *keep_text(Text *text)
{
    const char *copy = arena_string(test_arena(), text->bytes, text->length);
    text_free(text);
    return copy;
}

Program *test_program(const char *options, const char *text)
{
    return compile(options, text)->program;
}

Function *test_function(const Program *program, const char *name)
{
    for (int i = 0; i < program->functions.count; i++)
        if (strcmp(program->functions.items[i]->name, name) == 0)
            return program->functions.items[i];
    ck_abort_msg("there is no function %s", name);
    return NULL;
}

const char *test_emit_imm(const char *options, const char *text)
{
    Text stored = {0};
    ck_assert_int_eq(compile_to_text(compile(options, text), EMIT_IMM, &stored), STATUS_OK);
    return keep_text(&stored);
}

const char *optimize_with(const char *options, const char *text)
{
    Text quads = {0};
    for (const char *line = test_emit_imm(options, text); *line;) {
        size_t length = strcspn(line, "\n") + 1;
        if (*line != ';' && *line != '\n')
            text_add_bytes(&quads, line, length);
        line += length;
    }
    return keep_text(&quads);
}

const char *optimize(const char *passes, const char *text)
{
    return optimize_with(arena_printf(test_arena(), "--passes=%s", passes), text);
}

const char *remarks_of(const char *passes, const char *text)
{
    const Compilation *compilation =
        compile(arena_printf(test_arena(), "--passes=%s", passes), text);
    Text remarks = {0};
    for (int i = 0; i < compilation->journal.remarks.count; i++)
        print_remark(&remarks, compilation->name, &compilation->journal.remarks.items[i]);
    return keep_text(&remarks);
}

int occurrences(const char *text, const char *part)
{
    int count = 0;
    for (text = strstr(text, part); text; text = strstr(text + strlen(part), part))
        count++;
    return count;
}
