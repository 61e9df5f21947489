/* Templates. They are PCL text, with marks that PCL does not use:
 *
 *     {a|b|c}       one of the alternatives
 *     $place        a hole, filled as holes.c says. A template is expanded for one kind of value
 *                   (integer, real, boolean or char), which its holes inherit
 *     $place.int    a hole of the given kind: .int, .real, .bool, .char, or .any at random
 *     $int          short for $expr.int, and likewise for the other kinds
 *     $for{text}    a hole with an argument, itself a template
 *     $x={text}     binds a letter to the expansion of the text, and writes nothing
 *     $x            what the letter is bound to; an unbound one becomes a fresh name
 *
 * Holes are filled from left to right. */
#include "lab/fuzz/generator/generator.h"

#include "support/map.h"

static const char *const kind_names[] = {"int", "real", "bool", "char"};

Kind choose_kind(Generator *g)
{
    static const Kind kinds[] = {KIND_INTEGER, KIND_INTEGER, KIND_INTEGER, KIND_INTEGER,
                                 KIND_INTEGER, KIND_INTEGER, KIND_REAL,    KIND_REAL,
                                 KIND_REAL,    KIND_BOOLEAN, KIND_CHAR};
    if (g->kernel)
        return choose_kernel_kind(g);
    Kind kind = RANDOM_ITEM(&g->random, kinds);
    return kind == KIND_REAL && !allows(g, FEATURE_REALS) ? KIND_INTEGER : kind;
}

/* A few names are ones that an assembler or a linker might take for its own. */
const char *fresh_name(Generator *g, const char *stem)
{
    static const char *const awkward[] = {"rax",  "main",   "exit",  "xmm0",
                                          "byte", "memset", "offset"};
    int number = ++g->name_count;
    if (number % 5 == 0 && number / 5 <= COUNT_OF(awkward) && chance(g, 10))
        return awkward[number / 5 - 1];
    return arena_printf(g->arena, "%s%d", stem, number);
}

/* ---- Choosing a rule ---- */

static bool applies(const Generator *g, const Rule *rule, Kind kind)
{
    if (!(rule->when & 1U << kind) || rule->when & (g->is_portable ? OURS : PORTABLE))
        return false;
    int trips = rule->when & SCANS ? 100 : rule->when & LOOPS ? 8 : 1;
    return affordable_trips(g) >= trips && allows_template(g, rule->text);
}

/* Programs that each overuse a few rules find more than programs that all use the same mixture.
 * A kernel is so small that it needs a stronger taste to have a rule twice. */
static int weight_of(const Generator *g, const Rule *rules, int index, Kind kind)
{
    static const int favours[2][4] = {{1, 3, 3, 9}, {1, 2, 5, 20}};
    if (!applies(g, &rules[index], kind))
        return 0;
    uint64_t liking = hash_mix(hash_mix(g->taste, strlen(rules->text)), (uint64_t)index);
    return rules[index].weight * favours[g->kernel != NULL][liking % COUNT_OF(*favours)];
}

/* Where no rule applies, the text is empty. */
const char *choose_rule(Generator *g, const Rule *rules, Kind kind)
{
    const char *chosen = "";
    int total = 0;
    for (int i = 0; rules[i].text; i++) {
        int weight = weight_of(g, rules, i, kind);
        total += weight;
        if (weight > 0 && between(g, 1, total) <= weight)
            chosen = rules[i].text;
    }
    return chosen;
}

/* ---- Reading a template ---- */

/* The `|` or `}` that ends the alternative which starts at `text`. */
static const char *end_of_alternative(const char *text)
{
    for (int depth = 0; depth > 0 || (*text != '|' && *text != '}'); text++) {
        if (!*text)
            internal_error("a template of the generator lacks a closing brace");
        depth += (*text == '{') - (*text == '}');
    }
    return text;
}

/* Steps over the braces at *cursor, and returns them with their contents. */
static const char *take_braces(Generator *g, const char **cursor)
{
    const char *start = *cursor, *end = start;
    do
        end = end_of_alternative(end + 1);
    while (*end == '|');
    *cursor = end + 1;
    return arena_string(g->arena, start, (size_t)(*cursor - start));
}

static const char *take_alternative(Generator *g, const char **cursor)
{
    const char *chosen = NULL, *end = *cursor;
    size_t length = 0;
    for (int count = 1; count == 1 || *end == '|'; count++) {
        const char *start = end + 1;
        end = end_of_alternative(start);
        if (between(g, 1, count) == 1) {
            chosen = start;
            length = (size_t)(end - start);
        }
    }
    *cursor = end + 1;
    return arena_string(g->arena, chosen, length);
}

static size_t name_length(const char *text)
{
    return strspn(text, "abcdefghijklmnopqrstuvwxyz_");
}

/* KIND_COUNT if the name is not that of a kind. */
static Kind kind_named(const char *name, size_t length)
{
    Kind kind = 0;
    while (kind < KIND_COUNT &&
           (strlen(kind_names[kind]) != length || strncmp(kind_names[kind], name, length) != 0))
        kind++;
    return kind;
}

static const char *take_letter(Generator *g, Hole hole, const char **cursor)
{
    char letter = *(*cursor)++;
    const char **bound = &hole.letters->of[letter - 'a'];
    if (strncmp(*cursor, "={", 2) == 0) {
        ++*cursor;
        *bound = expand_in(g, hole, take_braces(g, cursor));
        return "";
    }
    if (!*bound)
        *bound = fresh_name(g, (char[]){letter, '\0'});
    return *bound;
}

static const char *take_hole(Generator *g, Hole hole, const char **cursor)
{
    const char *name = ++*cursor;
    size_t length = name_length(name);
    if (length == 1)
        return take_letter(g, hole, cursor);
    *cursor += length;
    if (kind_named(name, length) != KIND_COUNT)
        return expand(g, kind_named(name, length), "$expr");
    if (**cursor == '.' && name_length(*cursor + 1) > 0) {
        const char *suffix = *cursor + 1;
        *cursor = suffix + name_length(suffix);
        Kind kind = kind_named(suffix, name_length(suffix));
        hole.kind = kind == KIND_COUNT ? choose_kind(g) : kind;
    }
    hole.argument = **cursor == '{' ? take_braces(g, cursor) : NULL;
    const HoleMeaning *meaning = hole_meaning(name, length);
    if (meaning->fill)
        return meaning->fill(g, hole);
    return expand(g, hole.kind, "%s", choose_rule(g, meaning->rules, hole.kind));
}

const char *expand_in(Generator *g, Hole hole, const char *text)
{
    Text out = {0};
    while (*text) {
        if (*text == '$')
            text_add(&out, take_hole(g, hole, &text));
        else if (*text == '{')
            text_add(&out, expand_in(g, hole, take_alternative(g, &text)));
        else
            text_add_char(&out, *text++);
    }
    const char *result = arena_string(g->arena, text_string(&out), out.length);
    text_free(&out);
    return result;
}

const char *expand(Generator *g, Kind kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = arena_vprintf(g->arena, format, args);
    va_end(args);
    Letters letters = {0};
    return expand_in(g, (Hole){.kind = kind, .letters = &letters}, text);
}
