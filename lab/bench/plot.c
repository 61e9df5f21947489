/* Draws bars and curves, and chooses axes with round numbers on them. */
#include "lab/bench/plot.h"

#include "lab/report/escape.h"

#include <math.h>
#include <stdlib.h>

enum {
    WIDTH = 760,
    HEIGHT = 380,
    LEFT = 72,
    RIGHT = WIDTH - 28,
    TOP = 14,
    BOTTOM = HEIGHT - 48,
    COLOURS = 7, /* as many as report.css has; further curves differ in their dashes */
    DASHES = 3,
    LOGARITHMIC_FROM = 100 /* the ratio of an axis's ends */
};

void plot_bar(Text *out, Estimate bar, double longest)
{
    double end = 99 * bar.median / longest;
    double low = fmax(end * (1 - bar.margin), 0), high = end * (1 + bar.margin);
    text_printf(
        out, "<svg height=\"14\" aria-hidden=\"true\"><rect width=\"%.2f%%\" height=\"14\"/>", end);
    if (bar.margin > 0) {
        text_printf(out, "<line x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"7\" y2=\"7\"/>", low, high);
        for (int side = 0; side < 2; side++)
            text_printf(out, "<line x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"3\" y2=\"11\"/>",
                        side ? high : low, side ? high : low);
    }
    text_add(out, "</svg>");
}

/* A linear axis runs from 0, with a tick at each `step`. A logarithmic one has a `step` of 0, and a
 * tick at each power of ten. */
typedef struct {
    double low, high, step;
    double from, to; /* where its ends lie in the picture */
} Axis;

static Axis axis_for(double least, double most, double from, double to)
{
    if (most >= LOGARITHMIC_FROM * least)
        return (Axis){pow(10, floor(log10(least))), pow(10, ceil(log10(most))), 0, from, to};
    double power = pow(10, floor(log10(most)));
    double step = power * (most > 5 * power ? 2 : most > 2.5 * power ? 1 : 0.5);
    return (Axis){0, ceil(most / step) * step, step, from, to};
}

static double position(const Axis *axis, double value)
{
    value = fmin(fmax(value, axis->low), axis->high);
    double share =
        axis->step > 0 ? value / axis->high : log(value / axis->low) / log(axis->high / axis->low);
    return axis->from + share * (axis->to - axis->from);
}

static Samples ticks_of(Arena *arena, const Axis *axis)
{
    Samples ticks = {0};
    long last = lround(axis->step > 0 ? axis->high / axis->step : log10(axis->high / axis->low));
    for (int i = 0; i <= last; i++)
        VEC_PUSH(arena, &ticks, axis->step > 0 ? i * axis->step : axis->low * pow(10, i));
    return ticks;
}

static const char *tick_label(Arena *arena, double value)
{
    if (value >= 1e9)
        return arena_printf(arena, "%gG", value / 1e9);
    return value >= 1e6 ? arena_printf(arena, "%gM", value / 1e6)
                        : arena_printf(arena, "%g", value);
}

static void add_axes(Arena *arena, Text *out, const Axis *x, const Axis *y, const char *heading)
{
    Samples ticks = ticks_of(arena, x);
    for (int i = 0; i < ticks.count; i++) {
        double at = position(x, ticks.items[i]);
        text_printf(out, "<path class=\"grid\" d=\"M%.1f %dV%d\"/>", at, TOP, BOTTOM);
        text_printf(out, "<text x=\"%.1f\" y=\"%d\">%s</text>\n", at, BOTTOM + 18,
                    tick_label(arena, ticks.items[i]));
    }
    ticks = ticks_of(arena, y);
    for (int i = 0; i < ticks.count; i++) {
        double at = position(y, ticks.items[i]);
        text_printf(out, "<path class=\"grid\" d=\"M%d %.1fH%d\"/>", LEFT, at, RIGHT);
        text_printf(out, "<text class=\"end\" x=\"%d\" y=\"%.1f\">%s</text>\n", LEFT - 8, at + 4,
                    tick_label(arena, ticks.items[i]));
    }
    text_printf(out, "<text x=\"%d\" y=\"%d\">size%s</text>\n", (LEFT + RIGHT) / 2, HEIGHT - 6,
                x->step > 0 ? "" : ", logarithmic");
    text_printf(out, "<text transform=\"translate(14 %d) rotate(-90)\">%s%s</text>\n",
                (TOP + BOTTOM) / 2, heading, y->step > 0 ? "" : ", logarithmic");
}

typedef struct {
    double size, value, half_width;
} Point;

typedef VEC(Point) Curve;

static int compare_sizes(const void *a, const void *b)
{
    const Point *first = a, *second = b;
    return (first->size > second->size) - (first->size < second->size);
}

static Curve curve_of(Arena *arena, Metric metric, const Trial *trials, int count, int row)
{
    Curve curve = {0};
    for (int i = 0; i < count; i++) {
        const Samples *samples = &trials[i].cells[row].samples[metric];
        if (samples->count == 0)
            continue;
        Estimate estimate = estimate_of(samples);
        double value = estimate.median * metric_table[metric].scale;
        double half_width = samples->count > 1 ? value * estimate.margin : 0;
        VEC_PUSH(arena, &curve, ((Point){(double)trials[i].size, value, half_width}));
    }
    if (curve.count > 0)
        qsort(curve.items, (size_t)curve.count, sizeof(Point), compare_sizes);
    return curve;
}

static void open_style(Text *out, int row)
{
    text_printf(out, "<g class=\"curve colour%d dash%d\">", row % COLOURS, row / COLOURS % DASHES);
}

static void add_curve(Text *out, const Curve *curve, const Axis *x, const Axis *y, const char *name)
{
    text_add(out, "<title>");
    escape_xml(out, name, strlen(name));
    text_add(out, "</title><polyline points=\"");
    for (int i = 0; i < curve->count; i++)
        text_printf(out, "%.1f,%.1f ", position(x, curve->items[i].size),
                    position(y, curve->items[i].value));
    text_add(out, "\"/>");
    for (int i = 0; i < curve->count; i++) {
        Point point = curve->items[i];
        double across = position(x, point.size);
        text_printf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"2.5\"/><path d=\"M%.1f %.1fV%.1f\"/>",
                    across, position(y, point.value), across,
                    position(y, point.value - point.half_width),
                    position(y, point.value + point.half_width));
    }
}

static void add_legend(Text *out, const Results *results, const Curve *curves)
{
    text_add(out, "<ul class=\"legend\">\n");
    for (int row = 0; row < results->rows.count; row++) {
        if (curves[row].count == 0)
            continue;
        text_add(out, "<li><svg width=\"30\" height=\"10\" aria-hidden=\"true\">");
        open_style(out, row);
        text_add(out, "<polyline points=\"0,5 30,5\"/></g></svg> ");
        escape_xml(out, results->rows.items[row], strlen(results->rows.items[row]));
        text_add(out, "</li>\n");
    }
    text_add(out, "</ul>\n");
}

void plot_against_size(Arena *arena, Text *out, const Results *results, const Trial *trials,
                       int count)
{
    Metric metric = leading_metric(results);
    Curve *curves = NEW_ARRAY(arena, Curve, results->rows.count);
    Point least = {INFINITY, INFINITY, 0}, most = {0};
    for (int row = 0; row < results->rows.count; row++) {
        curves[row] = curve_of(arena, metric, trials, count, row);
        for (int i = 0; i < curves[row].count; i++) {
            Point point = curves[row].items[i];
            least.size = fmin(least.size, point.size);
            least.value = point.value > 0 ? fmin(least.value, point.value) : least.value;
            most = (Point){fmax(most.size, point.size), fmax(most.value, point.value), 0};
        }
    }
    if (most.value == 0)
        return;
    Axis x = axis_for(least.size, most.size, LEFT, RIGHT);
    Axis y = axis_for(least.value, most.value, BOTTOM, TOP);
    text_printf(out, "<svg class=\"plot\" viewBox=\"0 0 %d %d\" role=\"img\" ", WIDTH, HEIGHT);
    text_printf(out, "aria-label=\"%s against size\">\n", metric_table[metric].name);
    add_axes(arena, out, &x, &y, metric_table[metric].heading);
    for (int row = 0; row < results->rows.count; row++) {
        open_style(out, row);
        add_curve(out, &curves[row], &x, &y, results->rows.items[row]);
        text_add(out, "</g>\n");
    }
    text_add(out, "</svg>\n");
    add_legend(out, results, curves);
}
