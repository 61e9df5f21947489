/* Figures as SVG. Each carries its colours as attributes, which every viewer and converter knows,
 * and classes by which the style of the HTML report changes them for a dark page. */
#include "lab/bench/report/report.h"

#include "lab/report/escape.h"
#include "support/source.h"

#include <math.h>

enum {
    LEAST_WIDTH = 760,
    LETTER_WIDTH = 7, /* a little more than the average, since the font is the viewer's */
    LINE_HEIGHT = 20,
    MARGIN = 16,
    TOP = 62,
    CURVES_LEFT = 76,
    CURVES_HEIGHT = 300,
    AXIS_HEIGHT = 52, /* the ticks and the label below a plot */
    SAMPLE_WIDTH = 56 /* of a line in the legend, with the space after it */
};

#define INK "class=\"ink\" fill=\"#1c2128\""
#define LEFT_INK INK " text-anchor=\"start\""
#define RIGHT_INK INK " text-anchor=\"end\""

/* The size of the picture, and the box in it that the axes span. */
typedef struct {
    int width, height;
    int left, right, bottom;
    int legend_columns, legend_pitch;
} Frame;

static int width_of(const char *string)
{
    return LETTER_WIDTH * character_count(string, strlen(string));
}

static Frame frame_of(const Figure *figure)
{
    int count = figure->series.count, names = 0, remarks = 0;
    for (int i = 0; i < count; i++) {
        names = MAX(names, width_of(figure->series.items[i].name));
        remarks = figure->has_bars ? MAX(remarks, width_of(figure->series.items[i].remark)) : 0;
    }
    int heading = MAX(width_of(figure->title) * 4 / 3, width_of(figure->note)) + 2 * MARGIN;
    Frame frame = {.width = MAX(MAX(LEAST_WIDTH, heading), names + remarks + LEAST_WIDTH / 2)};
    frame.left = figure->has_bars ? names + 2 * MARGIN : CURVES_LEFT;
    frame.right = frame.width - 2 * MARGIN - remarks;
    frame.bottom = TOP + (figure->has_bars ? count * LINE_HEIGHT : CURVES_HEIGHT);
    frame.legend_pitch = SAMPLE_WIDTH + names + MARGIN;
    frame.legend_columns = MAX((frame.width - MARGIN) / frame.legend_pitch, 1);
    int legend_lines =
        figure->has_bars ? 0 : (count + frame.legend_columns - 1) / frame.legend_columns;
    frame.height = frame.bottom + AXIS_HEIGHT + legend_lines * LINE_HEIGHT + MARGIN / 2;
    return frame;
}

/* Where the value lies, if the axis runs from `from` to `to`. */
static double position(const Axis *axis, double value, double from, double to)
{
    double low = axis->ticks.items[0], high = VEC_LAST(&axis->ticks);
    double share = axis->is_logarithmic ? log(value / low) / log(high / low) : value / high;
    return from + share * (to - from);
}

static double across(const Frame *frame, const Axis *axis, double value)
{
    return position(axis, value, frame->left, frame->right);
}

static double upward(const Frame *frame, const Axis *axis, double value)
{
    return position(axis, value, frame->bottom, TOP);
}

static void add_text(Text *out, double x, double y, const char *attributes, const char *string)
{
    text_printf(out, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, attributes);
    escape_xml(out, string, strlen(string));
    text_add(out, "</text>\n");
}

#define GRID "<path class=\"grid\" stroke=\"#d8dee4\" "

static void add_axis_across(Text *out, const Frame *frame, const Axis *axis)
{
    for (int i = 0; i < axis->ticks.count; i++) {
        double x = across(frame, axis, axis->ticks.items[i]);
        text_printf(out, GRID "d=\"M%.1f %dV%d\"/>", x, TOP, frame->bottom);
        add_text(out, x, frame->bottom + 18, INK, axis->tick_labels.items[i]);
    }
    add_text(out, (frame->left + frame->right) / 2.0, frame->bottom + 38, INK, axis->label);
}

static void add_axis_upward(Text *out, const Frame *frame, const Axis *axis)
{
    for (int i = 0; i < axis->ticks.count; i++) {
        double y = upward(frame, axis, axis->ticks.items[i]);
        text_printf(out, GRID "d=\"M%d %.1fH%d\"/>", frame->left, y, frame->right);
        add_text(out, frame->left - 8, y + 4, RIGHT_INK, axis->tick_labels.items[i]);
    }
    add_text(out, -(TOP + frame->bottom) / 2.0, MARGIN, INK " transform=\"rotate(-90)\"",
             axis->label);
}

static void add_bar(Text *out, const Frame *frame, const Axis *axis, const Series *bar, double y)
{
    Estimate value = bar->points.count > 0 ? bar->points.items[0].y : exactly(0);
    double end = across(frame, axis, value.value);
    add_text(out, frame->left - 8, y + 4, RIGHT_INK, bar->name);
    text_printf(out,
                "<rect fill=\"#7db3e8\" x=\"%d\" y=\"%.1f\" width=\"%.1f\" "
                "height=\"14\"/>",
                frame->left, y - 7, end - frame->left);
    if (value.low < value.high) {
        end = across(frame, axis, value.high);
        text_printf(out, "<path stroke=\"#1c2128\" d=\"M%.1f %.1fv8m0 -4H%.1fm0 -4v8\"/>",
                    across(frame, axis, value.low), y - 4, end);
    }
    add_text(out, end + 6, y + 4, LEFT_INK, bar->remark);
}

static void add_marker(Text *out, CurveStyle style, double x, double y)
{
    const char *fill = style.is_hollow ? "class=\"paper\" fill=\"#fff\"" : "fill=\"currentColor\"";
    if (style.corners == 0) {
        text_printf(out, "<circle %s cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\"/>", fill, x, y);
        return;
    }
    text_printf(out, "<polygon %s points=\"", fill);
    for (int i = 0; i < style.corners; i++) {
        double angle = (style.turn + 360.0 * i / style.corners) * M_PI / 180;
        text_printf(out, "%.1f,%.1f ", x - 4.8 * sin(angle), y - 4.8 * cos(angle));
    }
    text_add(out, "\"/>");
}

/* Leaves its attribute `points` open. */
static void open_line(Text *out, CurveStyle style)
{
    text_add(out, "<polyline ");
    if (style.dash)
        text_printf(out, "stroke-dasharray=\"%.1f %.1f\" ", 1.5 * style.dash, 1.5 * style.gap);
    text_add(out, "points=\"");
}

static void add_point(Text *out, const Frame *frame, const Figure *figure, CurveStyle style,
                      Point point)
{
    double x = across(frame, &figure->x, point.x);
    if (point.failed) {
        text_printf(out, "<path stroke-width=\"2.5\" d=\"M%.1f %dl10 10m0 -10l-10 10\"/>", x - 5,
                    TOP - 5);
        return;
    }
    double y = upward(frame, &figure->y, point.y.value);
    if (point.y.low < point.y.high)
        text_printf(out, "<path stroke-width=\"1\" d=\"M%.1f %.1fV%.1f\"/>", x,
                    upward(frame, &figure->y, point.y.low),
                    upward(frame, &figure->y, point.y.high));
    add_marker(out, style, x, y);
    if (point.is_best)
        text_printf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"9\"/>", x, y);
}

/* With its entry in the legend. */
static void add_curve(Text *out, const Frame *frame, const Figure *figure, int index)
{
    const Series *curve = &figure->series.items[index];
    CurveStyle style = curve_style(index);
    text_printf(out,
                "<g class=\"curve colour%d\" color=\"#%s\" stroke=\"currentColor\" fill=\"none\" "
                "stroke-width=\"1.5\">",
                style.colour, style.rgb);
    open_line(out, style);
    for (int i = 0; i < curve->points.count; i++)
        if (!curve->points.items[i].failed)
            text_printf(out, "%.1f,%.1f ", across(frame, &figure->x, curve->points.items[i].x),
                        upward(frame, &figure->y, curve->points.items[i].y.value));
    text_add(out, "\"/>");
    for (int i = 0; i < curve->points.count; i++)
        add_point(out, frame, figure, style, curve->points.items[i]);

    int x = MARGIN + index % frame->legend_columns * frame->legend_pitch;
    int y = frame->bottom + AXIS_HEIGHT + MARGIN / 2 + index / frame->legend_columns * LINE_HEIGHT;
    open_line(out, style);
    text_printf(out, "%d,%d %d,%d\"/>", x, y, x + SAMPLE_WIDTH - 8, y);
    add_marker(out, style, x + (SAMPLE_WIDTH - 8) / 2.0, y);
    add_text(out, x + SAMPLE_WIDTH, y + 4, LEFT_INK " stroke=\"none\"", curve->name);
    text_add(out, "</g>\n");
}

static void open_picture(Text *out, int width, int height)
{
    text_printf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"plot\" role=\"img\" width=\"%d\" "
        "height=\"%d\" viewBox=\"0 0 %d %d\" font-family=\"Helvetica, Arial, sans-serif\" "
        "font-size=\"12\" text-anchor=\"middle\">\n",
        width, height, width, height);
}

void figure_to_svg(Text *out, const Figure *figure)
{
    Frame frame = frame_of(figure);
    open_picture(out, frame.width, frame.height);
    text_add(out, "<title>");
    escape_xml(out, figure->title, strlen(figure->title));
    text_add(out, "</title>\n<style>.curve:hover polyline { stroke-width: 3.5 }</style>\n"
                  "<rect class=\"paper\" fill=\"#fff\" width=\"100%\" height=\"100%\"/>\n");
    add_text(out, MARGIN, 24, LEFT_INK " font-size=\"15\" font-weight=\"bold\"", figure->title);
    add_text(out, MARGIN, 43, LEFT_INK, figure->note);
    add_axis_across(out, &frame, figure->has_bars ? &figure->y : &figure->x);
    if (!figure->has_bars)
        add_axis_upward(out, &frame, &figure->y);
    for (int i = 0; i < figure->series.count; i++) {
        if (figure->has_bars)
            add_bar(out, &frame, &figure->y, &figure->series.items[i],
                    TOP + (i + 0.5) * LINE_HEIGHT);
        else
            add_curve(out, &frame, figure, i);
    }
    text_add(out, "</svg>\n");
}

void report_svg(Arena *arena, const Results *results, Text *out)
{
    Figures figures = figures_of(arena, results);
    Text stack = {0};
    int width = 0, height = 0;
    for (int i = 0; i < figures.count; i++) {
        text_printf(&stack, "<g transform=\"translate(0 %d)\">", height);
        figure_to_svg(&stack, &figures.items[i]);
        text_add(&stack, "</g>\n");
        Frame frame = frame_of(&figures.items[i]);
        width = MAX(width, frame.width);
        height += frame.height;
    }
    open_picture(out, width, height);
    text_printf(out, "%s</svg>\n", text_string(&stack));
    text_free(&stack);
}
