/* What a pass is given, and how it announces its changes.
 *
 * A pass is a function of a PassContext. It finds its function in SSA form and leaves it so,
 * except that it may cut blocks off: the pass manager removes them. Analyses are computed on
 * demand in the scratch arena, so a pass has nothing to keep up to date for the next. */
#ifndef OPT_PASS_H
#define OPT_PASS_H

#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/journal.h"
#include "opt/params.h"
#include "target/march.h"

typedef enum {
    LEVEL_0,
    LEVEL_G,
    LEVEL_1,
    LEVEL_S,
    LEVEL_2,
    LEVEL_3,
    LEVEL_FAST,
    LEVEL_COUNT
} Level;

/* Defined in opt/analysis/modref.h. */
typedef struct ModRef ModRef;

typedef struct {
    const char *pass;
    Program *program;
    Function *function; /* a pass over the whole program sets it as it goes, for its remarks */
    Arena *arena;       /* scratch memory, emptied after the pass */
    /* What each function reads and writes, as of the last pass over the whole program. */
    const ModRef *modref;
    Level level; /* LEVEL_S: prefer small code. LEVEL_FAST: reals may be reassociated */
    March march;
    const ParamSettings *params; /* read them with `threshold` */
    /* The step is NAME:early. Loop passes are still to come, so the pass holds back what would hide
     * a counter, a quotient or an array element from them. */
    bool is_early;
    bool keeps_assertions;
    Journal *journal;
} PassContext;

/* The value of a row of opt/params.def in this compilation. */
static inline int threshold(const PassContext *context, ParamId id)
{
    const ParamSettings *params = context->params;
    return params && params->is_set[id] ? params->values[id] : param_table[id].by_default;
}

/* Asks leave for one change, with a remark for the user on `quad` as it stands now. If the answer
 * is yes, make the change; if no, the code must stay correct without it. */
bool may_change(PassContext *context, const Quad *quad, const char *format, ...) PRINTF_LIKE(3, 4);

/* The same for a change to a whole loop or function. */
bool may_change_at(PassContext *context, Pos pos, const char *format, ...) PRINTF_LIKE(3, 4);

/* Tells the user why `quad` was left alone. */
void note_missed(PassContext *context, const Quad *quad, const char *format, ...) PRINTF_LIKE(3, 4);

/* Removes an open check that cannot fail, for the reason given, if may_change agrees. Under
 * --verify the check stays as an assertion. */
bool remove_check(PassContext *context, Quad *check, const char *reason);

/* The same without asking, as part of a change that is allowed already. */
void drop_check(const PassContext *context, Quad *check);

#endif
