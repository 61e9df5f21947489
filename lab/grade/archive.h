/* Unpacking what students send. Nothing is ever written outside the folder that is named.
 *
 * Call these in a job's process (lab/run/pool.h): they load libarchive, which is large, and change
 * the locale and the working folder. */
#ifndef LAB_GRADE_ARCHIVE_H
#define LAB_GRADE_ARCHIVE_H

#include "support/vec.h"

/* The length of the suffix that makes this the name of an archive, such as ".tar.gz", or 0. */
size_t archive_suffix_length(const char *path);

/* One for all the archives of a submission, so that nested ones share its limits. */
typedef struct {
    Arena *arena;
    /* The download of a whole class has larger limits. One student's bad entry must not cost the
     * others their marks, so it is left out, and its name and the reason are added to `refused`. */
    bool is_class;
    StringVec refused;
    int64_t bytes, entries; /* so far */
} Unpacking;

/* Makes the folder and fills it. Returns NULL, or the end of a sentence about the archive, such as
 * "is broken: ...". */
const char *archive_unpack(Unpacking *unpacking, const char *path, const char *folder);

/* Whether the name of the archive's first entry holds that text. */
bool archive_begins_with(const char *path, const char *text);

#endif
