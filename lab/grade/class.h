/* Who is in the class: one submission for each thing that was handed in, whatever it is, and one
 * for each student on the roster who sent nothing. */
#ifndef LAB_GRADE_CLASS_H
#define LAB_GRADE_CLASS_H

#include "lab/grade/grading.h"

/* Puts the students of the request's shard, in the order of their names, in the place of the
 * grading's only submission. Everybody's work is hidden from the sandbox. A download of the whole
 * class is unpacked into the workspace. */
Status class_find(Grading *grading, Arena *arena);

/* The path without what Moodle puts before the name of a student's file, or NULL if that is not
 * there. */
const char *moodle_file_name(const char *path);

#endif
