/* Writing all that a grading gives out: its reports, each student's feedback, and the summary. */
#ifndef LAB_GRADE_WRITER_H
#define LAB_GRADE_WRITER_H

#include "lab/grade/report.h"
#include "lab/grade/summary.h"
#include "support/os/output.h"

typedef struct {
    const Grading *grading;
    Arena arena;
    Outputs outputs;
    IntVec files; /* one for each report of the request */
    Totals totals;
    int finished; /* sheets without an unfinished test */
    Summary summary;
} Writer;

/* Close the writer whether this fails or not. */
Status writer_open(Writer *writer, const Grading *grading);

/* Adds the next submission's sheet. */
Status writer_add(Writer *writer);

/* Puts the reports in their places if they `are_whole`, and otherwise leaves the old ones. */
Status writer_close(Writer *writer, bool are_whole);

/* Gradescope scores an autograder that it has stopped by the file that it finds. This writes the
 * results so far to that file, and does nothing for other reports. */
Status write_checkpoint(const Grading *grading);

#endif
