/* The shape of the tree, and the limits on nesting. */
#include "parser/parser.h"
#include "tests/unit/cli.h"
#include "tests/unit/front.h"
#include "tests/unit/quads.h"

static const char *outline_of(const char *program)
{
    Diagnostics diagnostics = {.source = {"p.pcl", program, strlen(program)}};
    const SyntaxTree *tree = parse_program(test_arena(), &diagnostics);
    ck_assert_int_eq(diagnostics.error_count, 0);
    Text text = {0};
    print_ast(&text, tree);
    return keep_text(&text);
}

/* The expression's outline on one line, each node after its depth: "0 address 1 name x ". */
static const char *shape_of(const char *expr)
{
    const char *outline =
        outline_of(arena_printf(test_arena(), "program p; begin f(%s) end.", expr));
    Text shape = {0};
    const char *line = strchr(strstr(outline, "call f"), '\n') + 1;
    for (; *line; line = strchr(line, '\n') + 1) {
        int indent = (int)strspn(line, " ");
        text_printf(&shape, "%d %.*s", indent / 2 - 3, (int)(strchr(line, '<') - line) - indent,
                    line + indent);
    }
    return keep_text(&shape);
}

static const struct {
    const char *expr, *shape;
} shapes[] = {
    {"a - b + c", "0 chain 1 name a 1 - name b 1 + name c "},
    {"a + b * c", "0 chain 1 name a 1 + chain 2 name b 2 * name c "},
    {"(a - b) - c", "0 chain 1 chain 2 name a 2 - name b 1 - name c "},
    {"not a and b", "0 chain 1 prefix not 2 name a 1 and name b "},
    {"-p^", "0 prefix - 1 dereference 2 name p "},
    {"@a[i]", "0 address 1 index 2 name a 2 name i "},
    {"@x^", "0 dereference 1 address 2 name x "},
    {"@p^[i]", "0 index 1 dereference 2 address 3 name p 1 name i "},
    {"@g()^", "0 address 1 dereference 2 call g "},
    {"\"a\\0\\n\"[0.1]", "0 index 1 string \"a\\0\\n\" 1 real 0.1 "},
};

TEST_ROWS(operators_bind_as_the_language_says, COUNT_OF(shapes))
{
    ck_assert_str_eq(shape_of(shapes[row].expr), shapes[row].shape);
}

TEST(the_outline_shows_declarations_and_statements)
{
    ck_assert_str_eq(outline_of("program p;\nvar a, b : ^array [2] of real;\n"
                                "forward function f(var x : char) : boolean;\n"
                                "begin\nif true then else l: new [1] a\nend."),
                     "program p <1:9>\n"
                     "  var a, b : ^array [2] of real <2:5>\n"
                     "  forward function f : boolean <3:18>\n"
                     "    parameter var x : char <3:24>\n"
                     "  block <4:1>\n"
                     "    if <5:1>\n"
                     "      true <5:4>\n"
                     "      empty\n"
                     "      label l <5:19>\n"
                     "        new [] <5:22>\n"
                     "          integer 1 <5:27>\n"
                     "          name a <5:30>\n");
}

/* A program is its start, the opening and the closing around the core, and its finish. */
typedef struct {
    const char *start, *opening, *core, *closing, *finish;
} Nest;

static const Nest nests[] = {
    {"begin writeInteger(", "(", "1", ")", ") end."},
    {"begin writeInteger(", "-(1 + ", "1", ")", ") end."},
    {"begin writeInteger(", "abs(", "1", ")", ") end."},
    {"begin writeBoolean(", "not ", "true", "", ") end."},
    {"begin ", "begin ", "", " end", " end."},
    {"begin ", "if true then begin ", "", " end", " end."},
    {"begin ", "if false then else ", "", "", " end."},
    {"begin ", "while false do ", "", "", " end."},
    {"var x : ", "^", "real", "", "; begin end."},
    {"", "procedure q(); ", "", "begin end; ", "begin end."},
};

static Outcome compile_nest(const Nest *nest, int depth)
{
    Text text = {0};
    text_printf(&text, "program p; %s", nest->start);
    for (int i = 0; i < depth; i++)
        text_add(&text, nest->opening);
    text_add(&text, nest->core);
    for (int i = 0; i < depth; i++)
        text_add(&text, nest->closing);
    text_add(&text, nest->finish);
    write_test_file("p.pcl", keep_text(&text));
    return shell("pclc -i p.pcl >/dev/null");
}

TEST_ROWS(nesting_is_refused_only_past_the_limit, COUNT_OF(nests))
{
    ck_assert_int_eq(compile_nest(&nests[row], 9999).status, 0);
    Outcome refusal = compile_nest(&nests[row], 10001);
    ck_assert_int_eq(refusal.status, 1);
    assert_contains(refusal.err, "limit of 10,000");
    ck_assert_int_eq(occurrences(refusal.err, "error:"), 1);
}

TEST(nesting_that_would_fill_the_parsers_stack_names_the_limit_too)
{
    assert_contains(compile_nest(&nests[0], 400000).err, "limit of 10,000");
}

TEST(a_chain_does_not_nest)
{
    static const Nest sum = {"begin writeInteger(", "1 + ", "1", "", ") end."};
    static const Nest conjunction = {"begin writeBoolean(", "true and ", "true", "", ") end."};
    ck_assert_int_eq(compile_nest(&sum, 100000).status, 0);
    ck_assert_int_eq(compile_nest(&conjunction, 20000).status, 0);
}
