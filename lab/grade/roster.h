/* --roster: who is expected, and what differs for whom. */
#ifndef LAB_GRADE_ROSTER_H
#define LAB_GRADE_ROSTER_H

#include "support/vec.h"

/* Only the name is never NULL. */
typedef struct {
    const char *name, *id, *build, *compiler, *executable;
    const char *key; /* name_key of the name */
    int line;
} Student;

typedef struct {
    VEC(Student) students;
    bool has_ids;
} Roster;

/* Reads a CSV file as spreadsheets save it. */
Status roster_read(Roster *roster, Arena *arena, const char *path);

#endif
