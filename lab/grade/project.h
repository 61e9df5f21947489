/* Finding the work in what a student sent: through archives within archives, to the folder of the
 * compiler's project or to the PCL program. */
#ifndef LAB_GRADE_PROJECT_H
#define LAB_GRADE_PROJECT_H

#include "lab/grade/grading.h"

typedef struct {
    const char *problem; /* unless NULL, the rest is not set */
    const char *program; /* with --programs */
    const char *folder;  /* with a compiler: what must be copied, */
    const char *root;    /* and the project's place in it, or NULL for its top */
    const char *choices; /* what was chosen or mended, in words, or NULL */
} Project;

/* For a job's process. Archives are unpacked under `stage`, a path that is free. */
Project project_find(const Grading *grading, const Submission *submission, Arena *arena,
                     const char *stage);

/* Besides NAME.pcl: editors add .txt, and some students think of Pascal. */
bool has_program_name(const char *path);

/* The command that builds the project in that folder, or NULL. It is the roster's, or that of
 * --build if it suits the project, or else a guess. */
const char *project_build(const Request *request, const Submission *submission, Arena *arena,
                          const char *root);

#endif
