/* The lines that follow a run-time error, and name its callers.
 *
 * A recursion may be millions of calls deep, through several places in any order. So only the
 * innermost calls are listed as they come. After those, a call from a place that is listed already
 * is counted there. */
#include "runtime/callers.h"

#include <stdio.h>

enum {
    LISTED_IN_ORDER = 8,
    MOST_LISTED = 64
};

typedef struct {
    PclPos pos;
    const char *name;
    int name_length;
    unsigned long long repeats;
} Caller;

static Caller callers[MOST_LISTED];
static int caller_count;
static unsigned long long omitted; /* before the last that is listed, which is the outermost */

void pcl_add_caller(PclPos pos, const char *name, int name_length)
{
    int oldest = caller_count < LISTED_IN_ORDER ? caller_count - 1 : 0;
    for (int i = caller_count - 1; i >= oldest && i >= 0; i--) {
        if (callers[i].pos == pos && callers[i].name == name) {
            callers[i].repeats++;
            return;
        }
    }
    if (caller_count == MOST_LISTED)
        omitted += 1 + callers[--caller_count].repeats;
    callers[caller_count++] = (Caller){pos, name, name_length, 0};
}

static void print_caller(const char *source_name, const Caller *caller, const char *ending)
{
    fprintf(stderr, "%s:%u:%u: note: called from '%.*s'%s\n", source_name,
            (unsigned)(caller->pos >> 32), (unsigned)caller->pos, caller->name_length, caller->name,
            ending);
}

void pcl_print_callers(const char *source_name)
{
    for (int i = 0; i < caller_count; i++) {
        const Caller *caller = &callers[i];
        if (omitted > 0 && i == caller_count - 1)
            fprintf(stderr, "%s: note: called from %llu more, which are not listed\n", source_name,
                    omitted);
        print_caller(source_name, caller, "");
        if (caller->repeats == 0)
            continue;
        char ending[48];
        snprintf(ending, sizeof ending, " %llu more time%s", caller->repeats,
                 caller->repeats == 1 ? "" : "s");
        print_caller(source_name, caller, ending);
    }
}
