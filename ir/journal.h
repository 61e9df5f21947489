/* The journal of a compilation's transformations.
 *
 * Before each change a pass asks the journal, which counts the change, keeps a remark for
 * --remarks, and lets `pclc bisect` refuse every change after the first so many. */
#ifndef IR_JOURNAL_H
#define IR_JOURNAL_H

#include "ir/ir.h"
#include "support/text.h"

typedef struct {
    const char *pass;
    const char *function;
    Pos pos;
    const char *quad; /* as it was before the change, or NULL */
    const char *message;
    bool missed;         /* says why nothing was done */
    const Quad *subject; /* that quadruple, for an observer of passes to know it by */
} Remark;

typedef struct {
    Arena *arena;
    bool keeps_remarks;
    bool is_limited;
    int64_t limit;
    int64_t change_count;
    VEC(Remark) remarks;
    BlockVec rewritten_loops; /* their headers, kept like the remarks */
    Remark first_refused;     /* kept like the remarks; its pass is NULL if there was none */
} Journal;

/* Who is speaking, and of what. `quad` is NULL for a remark on a whole function, loop or
 * instruction; otherwise it gives the position. */
typedef struct {
    const char *pass;
    const Function *function;
    const Quad *quad;
    Pos pos;
} Subject;

/* Says whether the change may be made; if so, it must be. The message is formatted only when
 * remarks are kept. */
bool journal_allows(Journal *journal, Subject subject, const char *format, va_list args)
    PRINTF_LIKE(3, 0);
void journal_missed(Journal *journal, Subject subject, const char *format, va_list args)
    PRINTF_LIKE(3, 0);

/* A pass has reshaped the loop with this header. */
void journal_rewrote(Journal *journal, Block *header);

/* One line: `p.pcl:3:9: remark: moved out of the loop: -, n, 2, $4 [licm]`. */
void print_remark(Text *out, const char *source_name, const Remark *remark);

#endif
