/* Leaving features of the language out. A rule is not chosen if its text spells such a feature,
 * so a new rule needs no mark. A hole that would use one falls back on something plainer. */
#include "lab/fuzz/generator/generator.h"

typedef struct {
    Features feature;
    const char *name;
    const char *signs[5]; /* a template with one of these in its text needs the feature */
} FeatureRow;

static const FeatureRow rows[] = {
    {FEATURE_REALS, "reals", {"real"}},
    {FEATURE_POINTERS, "pointers", {"^", "@", "$repoint", "$while_alive"}},
    {FEATURE_ARRAYS, "arrays", {"[", "\"", "array", "$sized"}},
    {FEATURE_GOTO, "goto", {"$label", "$tangle", "$escapable"}},
    {FEATURE_NESTING, "nesting", {"); procedure "}},
    {FEATURE_SUBPROGRAMS, "subprograms", {"procedure ", "function "}},
};

bool can_declare_subprogram(const Generator *g)
{
    return allows(g, FEATURE_SUBPROGRAMS) && (g->scope == g->main || allows(g, FEATURE_NESTING));
}

bool allows_template(const Generator *g, const char *text)
{
    Features without = g->without | (can_declare_subprogram(g) ? 0 : FEATURE_SUBPROGRAMS);
    for (const FeatureRow *row = rows; row < rows + COUNT_OF(rows); row++)
        for (const char *const *sign = row->signs; without & row->feature && *sign; sign++)
            if (strstr(text, *sign))
                return false;
    return true;
}

static Features feature_named(const char *name, size_t length)
{
    for (int i = 0; i < COUNT_OF(rows); i++)
        if (strncmp(rows[i].name, name, length) == 0 && !rows[i].name[length])
            return rows[i].feature;
    return 0;
}

Status features_take(Features *features, const char *list)
{
    do {
        size_t length = strcspn(list, ",");
        Features feature = feature_named(list, length);
        if (!feature)
            return usage_error("--without takes reals, pointers, arrays, goto, nesting or "
                               "subprograms, with commas between them, and not '%.*s'",
                               (int)length, list);
        *features |= feature;
        list += length;
    } while (*list++);
    return STATUS_OK;
}

void add_without_option(Text *command, Features without)
{
    const char *separator = " --without=";
    for (int i = 0; i < COUNT_OF(rows); i++) {
        if (without & rows[i].feature) {
            text_printf(command, "%s%s", separator, rows[i].name);
            separator = ",";
        }
    }
}
