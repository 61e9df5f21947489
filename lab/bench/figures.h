/* The results as plots: points, axes and finished text, which SVG and LaTeX only have to draw. */
#ifndef LAB_BENCH_FIGURES_H
#define LAB_BENCH_FIGURES_H

#include "lab/bench/results.h"

typedef struct {
    double x;
    Estimate y;
    bool failed;  /* and so has no `y`: it is drawn as a cross at the top */
    bool is_best; /* of a sweep */
} Point;

/* A curve; or a bar, which has at most one point. */
typedef struct {
    const char *name;
    VEC(Point) points;  /* from left to right */
    const char *remark; /* after a bar: its value, or why it has none */
} Series;

typedef struct {
    const char *label;
    bool is_logarithmic;
    Samples ticks; /* the first and the last are its ends */
    StringVec tick_labels;
} Axis;

typedef struct {
    const char *title, *note; /* the note may be empty */
    bool has_bars;            /* they lie on their sides, so `y` runs across and `x` is unused */
    Axis x, y;
    VEC(Series) series;
} Figure;

typedef VEC(Figure) Figures;

/* The curves of a sweep, then each program's curves against size, and last one chart of bars. */
Figures figures_of(Arena *arena, const Results *results);

/* How curve number `index` looks. The first 14 differ in their markers alone, and 28 with dashes.
 */
typedef struct {
    const char *rgb;
    int colour;        /* its number, below COLOUR_COUNT */
    int corners, turn; /* a regular polygon, 0 corners for a circle; degrees from pointing up */
    bool is_hollow;
    int dash, gap; /* in line widths; 0 for a solid line */
} CurveStyle;

enum {
    COLOUR_COUNT = 7
};

CurveStyle curve_style(int index);

#endif
