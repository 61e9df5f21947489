/* The warnings' names and options, and the explanations of codes. */
#include "support/diagnostics_codes.h"

#include "support/embedded.h"

#include <ctype.h>
#include <stdio.h>

typedef struct {
    const char *name;
    bool needs_all; /* off without -Wall */
} WarningInfo;

static const WarningInfo warnings[LAST_WARNING - FIRST_WARNING + 1] = {
    [WARNING_RESULT_UNSET - FIRST_WARNING] = {"result-unset", false},
    [WARNING_UNINITIALIZED - FIRST_WARNING] = {"uninitialized", false},
    [WARNING_ARRAY_BOUNDS - FIRST_WARNING] = {"array-bounds", false},
    [WARNING_DIVISION_BY_ZERO - FIRST_WARNING] = {"div-by-zero", false},
    [WARNING_STRING_WRITE - FIRST_WARNING] = {"write-strings", false},
    [WARNING_UNUSED_VARIABLE - FIRST_WARNING] = {"unused-variable", true},
    [WARNING_UNUSED_LABEL - FIRST_WARNING] = {"unused-label", true},
    [WARNING_UNUSED_SUBPROGRAM - FIRST_WARNING] = {"unused-function", true},
    [WARNING_UNREACHABLE - FIRST_WARNING] = {"unreachable-code", true},
    [WARNING_EMPTY_BODY - FIRST_WARNING] = {"empty-body", true},
    [WARNING_MISLEADING_INDENTATION - FIRST_WARNING] = {"misleading-indentation", true},
    [WARNING_DANGLING_ELSE - FIRST_WARNING] = {"dangling-else", true},
    [WARNING_PARAMETER_SET - FIRST_WARNING] = {"unused-but-set-parameter", true},
    [WARNING_PROFILE - FIRST_WARNING] = {"coverage-mismatch", false},
};

const char *warning_name(DiagnosticCode code)
{
    return warnings[code - FIRST_WARNING].name;
}

/* The index in `warnings`, or -1. */
static int find_warning(const char *name)
{
    for (int i = 0; i < COUNT_OF(warnings); i++)
        if (strcmp(warnings[i].name, name) == 0)
            return i;
    return -1;
}

static bool switch_warning(WarningSwitches *switches, const char *name, bool is_on)
{
    int index = find_warning(name);
    if (index < 0)
        return false;
    unsigned bit = 1U << index;
    switches->on = is_on ? switches->on | bit : switches->on & ~bit;
    switches->off = is_on ? switches->off & ~bit : switches->off | bit;
    return true;
}

bool warning_option_take(WarningSettings *settings, const char *word)
{
    if (strcmp(word, "-w") == 0) {
        settings->silent = true;
        return true;
    }
    if (strncmp(word, "-W", 2) != 0)
        return false;
    bool is_on = strncmp(word, "-Wno-", 5) != 0;
    const char *name = word + (is_on ? 2 : 5);
    if (strcmp(name, "all") == 0 || strcmp(name, "extra") == 0)
        settings->all = is_on;
    else if (strcmp(name, "error") == 0)
        settings->as_errors = is_on;
    else if (strncmp(name, "error=", 6) == 0)
        return switch_warning(&settings->fatal, name + 6, is_on) &&
               (!is_on || switch_warning(&settings->shown, name + 6, true));
    else
        return switch_warning(&settings->shown, name, is_on);
    return true;
}

static bool is_switched_on(WarningSwitches switches, DiagnosticCode code, bool by_default)
{
    unsigned bit = 1U << (code - FIRST_WARNING);
    return (switches.on & bit) || (by_default && !(switches.off & bit));
}

bool warning_is_on(WarningSettings settings, DiagnosticCode code)
{
    bool by_default = settings.all || !warnings[code - FIRST_WARNING].needs_all;
    return !settings.silent && is_switched_on(settings.shown, code, by_default);
}

bool warning_is_error(WarningSettings settings, DiagnosticCode code)
{
    return is_switched_on(settings.fatal, code, settings.as_errors);
}

/* An explanation is a section of the manual: "### E201: ..." up to the next heading. */
bool explain_diagnostic(const char *code, Text *out)
{
    char heading[32];
    int warning = find_warning(strncmp(code, "-W", 2) == 0 ? code + 2 : code);
    if (warning >= 0)
        snprintf(heading, sizeof heading, "\n### W%d:", FIRST_WARNING + warning);
    else if (strlen(code) == strlen("E201"))
        snprintf(heading, sizeof heading, "\n### %c%s:", toupper((unsigned char)code[0]), code + 1);
    else
        return false;

    const char *section = strstr(embedded_find("docs/diagnostics.md")->bytes, heading);
    if (!section)
        return false;
    section += strlen("\n### ");
    const char *end = strstr(section, "\n#");
    text_add_bytes(out, section, end ? (size_t)(end - section) : strlen(section));
    return true;
}
