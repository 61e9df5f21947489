/* Quadruples or assembly, cut into one section for each subprogram and one for the rest. */
#ifndef LAB_DIFF_SECTIONS_H
#define LAB_DIFF_SECTIONS_H

#include "support/map.h"
#include "support/text.h"
#include "support/vec.h"

#define DATA_SECTION "(outside subprograms)"

typedef struct {
    const char *name;
    StringVec lines; /* a label has a line of its own; comments and numbers are gone */
    int size;        /* in quadruples or instructions */
} Section;

typedef struct {
    Arena *arena;
    VEC(Section *) list;
    NameTable by_name;
} Sections;

/* A jump's target becomes a label, `.L12`, so that no line holds its own number. */
Sections split_quadruples(Arena *arena, const Text *listing);

/* A fragment is one section, whose lines keep their labels. */
Sections split_fragment(Arena *arena, const Text *listing);

/* `main_name` is the name of the main program. */
Sections split_assembly(Arena *arena, const Text *assembly, const char *main_name);

/* An empty one if there is none of that name. */
const Section *section_named(const Sections *sections, const char *name);

#endif
