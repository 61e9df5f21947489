/* Figures for LaTeX. Each picture needs only the package pgfplots, and holds its data in the units
 * of its axes, so that it can be copied into another document and changed there. */
#include "lab/bench/report/report.h"

#include "lab/report/escape.h"

#include <math.h>

enum {
    BAR_POINTS = 13,         /* the height of a bar, with the space below it */
    TALLEST_POINTS = 620,    /* what a page has room for */
    LEGEND_CHARACTERS = 100, /* across a page */
    SAMPLE_CHARACTERS = 10
};

static void add_braced(Text *out, const char *before, const char *string, const char *after)
{
    text_printf(out, "%s{", before);
    escape_latex(out, string);
    text_printf(out, "}%s", after);
}

/* `name` is x or y. */
static void add_axis(Text *out, char name, const Axis *axis)
{
    text_printf(out, "  %cmode=%s, %cmin=%.9g, %cmax=%.9g, %cmajorgrids,\n  %ctick={", name,
                axis->is_logarithmic ? "log" : "normal", name, axis->ticks.items[0], name,
                VEC_LAST(&axis->ticks), name, name);
    for (int i = 0; i < axis->ticks.count; i++)
        text_printf(out, "%s%.9g", i > 0 ? "," : "", axis->ticks.items[i]);
    text_printf(out, "}, %cticklabels={", name);
    for (int i = 0; i < axis->ticks.count; i++)
        add_braced(out, i > 0 ? "," : "", axis->tick_labels.items[i], "");
    text_printf(out, "},\n  %clabel=", name);
    add_braced(out, "", axis->label, ",\n");
}

static size_t longest_name(const Figure *figure)
{
    size_t longest = 0;
    for (int i = 0; i < figure->series.count; i++)
        longest = MAX(longest, strlen(figure->series.items[i].name));
    return longest;
}

static void add_bars(Text *out, const Figure *figure)
{
    int count = MAX(figure->series.count, 1);
    double pitch = fmin(BAR_POINTS, (double)TALLEST_POINTS / count);
    add_axis(out, 'x', &figure->y);
    text_printf(out,
                "  width=%.2f\\linewidth, height=%.0fpt, y dir=reverse, ymin=0.4, ymax=%d.6,\n"
                "  ytick={1,...,%d}, ytick style={draw=none}, axis lines*=left, yticklabels={",
                fmax(0.8 - 0.009 * (double)longest_name(figure), 0.25), pitch * count, count,
                count);
    for (int i = 0; i < figure->series.count; i++)
        add_braced(out, i > 0 ? "," : "", figure->series.items[i].name, "");
    text_printf(out, "}]\n\\addplot[xbar, bar width=%.1fpt, draw=none, fill=blue!35] coordinates {",
                0.7 * pitch);
    for (int i = 0; i < figure->series.count; i++) {
        const Series *bar = &figure->series.items[i];
        text_printf(out, " (%.6g,%d)", bar->points.count ? bar->points.items[0].y.value : 0, i + 1);
    }
    text_add(out, "};\n");
    for (int i = 0; i < figure->series.count; i++) {
        const Series *bar = &figure->series.items[i];
        Estimate value = bar->points.count > 0 ? bar->points.items[0].y : exactly(0);
        if (value.low < value.high)
            text_printf(out, "\\addplot[mark=|] coordinates {(%.6g,%d) (%.6g,%d)};\n", value.low,
                        i + 1, value.high, i + 1);
        text_printf(out, "\\node[right] at (axis cs:%.6g,%d) ", fmax(value.value, value.high),
                    i + 1);
        add_braced(out, "", bar->remark, ";\n");
    }
}

/* The options for a curve and for its sample in the legend. */
static void add_style(Text *out, CurveStyle style)
{
    const char *mark = style.corners == 0   ? "*"
                       : style.corners == 3 ? "triangle*"
                       : style.turn         ? "square*"
                                            : "diamond*";
    text_printf(out, "bench%d, semithick, mark=%s, mark size=%.1fpt,\n  ", style.colour, mark,
                style.corners == 0 || strcmp(mark, "square*") == 0 ? 1.9 : 2.7);
    text_printf(out, "mark options={solid, rotate=%d%s}", style.corners == 3 ? style.turn : 0,
                style.is_hollow ? ", fill=white" : "");
    if (style.dash)
        text_printf(out, ", dash pattern=on %.1fpt off %.1fpt", 0.8 * style.dash, 0.8 * style.gap);
}

static void add_curve(Text *out, const Figure *figure, int index)
{
    const Series *curve = &figure->series.items[index];
    CurveStyle style = curve_style(index);
    Text line = {0};
    for (int i = 0; i < curve->points.count; i++) {
        Point point = curve->points.items[i];
        if (!point.failed)
            text_printf(&line, " (%.9g,%.6g)", point.x, point.y.value);
        if (point.y.low < point.y.high)
            text_printf(out,
                        "\\addplot[forget plot, bench%d] coordinates {(%.9g,%.6g) (%.9g,%.6g)};\n",
                        style.colour, point.x, point.y.low, point.x, point.y.high);
        if (point.failed || point.is_best)
            text_printf(
                out,
                "\\addplot[forget plot, bench%d, thick, mark=%s, mark size=5pt] coordinates "
                "{(%.9g,%.6g)};\n",
                style.colour, point.failed ? "x" : "o", point.x,
                point.failed ? VEC_LAST(&figure->y.ticks) : point.y.value);
    }
    if (line.length > 0) {
        text_add(out, "\\addplot[forget plot, ");
        add_style(out, style);
        text_printf(out, "]\n  coordinates {%s};\n", line.bytes);
    }
    text_free(&line);
    text_add(out, "\\addlegendimage{");
    add_style(out, style);
    add_braced(out, "}\n\\addlegendentry", curve->name, "\n");
}

static void add_curves(Text *out, const Figure *figure)
{
    add_axis(out, 'x', &figure->x);
    add_axis(out, 'y', &figure->y);
    text_printf(out,
                "  width=0.8\\linewidth, height=65mm, legend columns=%d, legend cell align=left,\n"
                "  legend style={at={(0.5,-0.17)}, anchor=north, draw=none, column sep=4pt}]\n",
                (int)MAX(LEGEND_CHARACTERS / (longest_name(figure) + SAMPLE_CHARACTERS), 1));
    for (int i = 0; i < figure->series.count; i++)
        add_curve(out, figure, i);
}

void figure_to_pgfplots(Text *out, const Figure *figure)
{
    text_add(out, "\\begin{tikzpicture}[font=\\footnotesize]\n");
    for (int i = 0; !figure->has_bars && i < MIN(figure->series.count, COLOUR_COUNT); i++)
        text_printf(out, "\\definecolor{bench%d}{HTML}{%s}\n", i, curve_style(i).rgb);
    text_add(out, "\\begin{axis}[scale only axis, scaled ticks=false, clip=false, "
                  "grid style={black!15},\n");
    (figure->has_bars ? add_bars : add_curves)(out, figure);
    text_add(out, "\\end{axis}\n\\end{tikzpicture}\n");
}
