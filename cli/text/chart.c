#include "text/chart.h"

#include "base/memory.h"
#include "text/escape.h"
#include "text/numbers.h"

#include <math.h>

/* In pixels. */
enum {
    WIDTH = 960,
    HEIGHT = 720,
    LEFT = 72,
    TOP = 72,
    RIGHT = 760, /* the legend is beyond it */
    BOTTOM = 660,
    GRID_GAP = 56, /* the least: room for a number */
    LEGEND_GAP = 20
};

/* Pixels. A line leaves out shorter steps, so that a long one is no larger than it looks. */
static const double FINEST = 0.5;

/* Of the font's size: the mean of a wide sans-serif. */
static const double LETTER_WIDTH = 0.6;

/* Of each axis, left free at either end. */
static const double PADDING = 0.04;

const char *chart_colour(int index) {
    /* Okabe and Ito's, which stay apart for the colour-blind, with grey for their yellow. */
    static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                          "#e69f00", "#56b4e9", "#888888", "#000000"};
    return colours[index % COUNT_OF(colours)];
}

static void widen(chart_axis *axis, double value, bool is_first) {
    axis->low = is_first ? value : fmin(axis->low, value);
    axis->high = is_first ? value : fmax(axis->high, value);
}

void chart_include(chart *plot, const chart_point *points, int count) {
    for (int i = 0; i < count; i++) {
        widen(&plot->across, points[i].across, !plot->has_points);
        widen(&plot->up, points[i].up, !plot->has_points);
        plot->has_points = true;
    }
}

static double units_per_pixel(const chart_axis *axis, double margin) {
    double span = (axis->high - axis->low + 2 * margin) * (1 + 2 * PADDING);
    return (span > 0 ? span : 1) / axis->pixels;
}

static void set_scale(chart_axis *axis, double scale) {
    double middle = (axis->low + axis->high) / 2;
    axis->low = middle - scale * axis->pixels / 2;
    axis->high = middle + scale * axis->pixels / 2;
}

static void fit_axes(chart *plot) {
    plot->across.pixels = RIGHT - LEFT;
    plot->up.pixels = BOTTOM - TOP;
    double across = units_per_pixel(&plot->across, plot->margin);
    double up = units_per_pixel(&plot->up, plot->margin);
    set_scale(&plot->across, plot->is_map ? fmax(across, up) : across);
    set_scale(&plot->up, plot->is_map ? fmax(across, up) : up);
}

static double along(const chart_axis *axis, double value) {
    double share = (value - axis->low) / (axis->high - axis->low);
    return (axis->reversed ? 1 - share : share) * axis->pixels;
}

chart_point chart_place(const chart *plot, chart_point point) {
    return (chart_point){LEFT + along(&plot->across, point.across),
                         BOTTOM - along(&plot->up, point.up)};
}

/* 1, 2 or 5 times a power of ten. */
static double grid_step(const chart_axis *axis) {
    double least = (axis->high - axis->low) * GRID_GAP / axis->pixels;
    double power = pow(10, floor(log10(least)));
    return power * (least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static void put_text(const chart *plot, double x, double y, const char *style, const char *text) {
    fprintf(plot->stream, "<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n", x, y, style,
            for_markup(text));
}

static void put_grid(const chart *plot, const chart_axis *axis) {
    double step = grid_step(axis), first = ceil(axis->low / step);
    for (int i = 0; i <= WIDTH / GRID_GAP && (first + i) * step <= axis->high; i++) {
        double value = (first + i) * step;
        chart_point at = chart_place(plot, (chart_point){value, value});
        fprintf(plot->stream, "<path stroke=\"%s\" ", value == 0 ? "#b8c0c8" : "#e6e9ed");
        if (axis == &plot->across) {
            fprintf(plot->stream, "d=\"M%.1f %dV%d\"/>\n", at.across, TOP, BOTTOM);
            put_text(plot, at.across, BOTTOM + 18, "text-anchor=\"middle\"", precise(value).text);
        } else {
            fprintf(plot->stream, "d=\"M%d %.1fH%d\"/>\n", LEFT, at.up, RIGHT);
            put_text(plot, LEFT - 8, at.up + 4, "text-anchor=\"end\"", precise(value).text);
        }
    }
}

/* Text that starts at `x`, and is made smaller if it would leave the picture. */
static void put_label(const chart *plot, double x, double y, double size, const char *text) {
    double fitting = (WIDTH - x) / (LETTER_WIDTH * fmax(1, text_width(for_terminal(text))));
    put_text(plot, x, y, format("font-size=\"%.3g\"", fmin(size, fitting)), text);
}

void chart_begin(chart *plot, FILE *stream) {
    plot->stream = stream;
    fit_axes(plot);
    fprintf(stream,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" width=\"%d\" "
            "height=\"%d\" font-family=\"sans-serif\" font-size=\"12\" fill=\"" CHART_INK "\">\n"
            "<title>%s</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
            WIDTH, HEIGHT, WIDTH, HEIGHT, for_markup(plot->title));
    put_label(plot, LEFT, 32, 20, plot->title);
    if (plot->subtitle) put_label(plot, LEFT, 54, 13, plot->subtitle);
    put_grid(plot, &plot->across);
    put_grid(plot, &plot->up);
    fprintf(stream, "<path d=\"M%d %dH%dV%dH%dz\" fill=\"none\" stroke=\"#b8c0c8\"/>\n", LEFT, TOP,
            RIGHT, BOTTOM, LEFT);
    put_text(plot, (LEFT + RIGHT) / 2.0, BOTTOM + 42, "text-anchor=\"middle\"", plot->across.label);
    put_text(plot, -(TOP + BOTTOM) / 2.0, 20, "text-anchor=\"middle\" transform=\"rotate(-90)\"",
             plot->up.label);
}

void chart_line(const chart *plot, const chart_point *points, int count, const char *colour,
                double width) {
    fprintf(plot->stream,
            "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"%g\" stroke-linejoin=\"round\" "
            "stroke-linecap=\"round\" points=\"",
            colour, width);
    chart_point last = {0};
    for (int i = 0; i < count; i++) {
        chart_point at = chart_place(plot, points[i]);
        bool is_end = i == 0 || i == count - 1;
        if (!is_end && hypot(at.across - last.across, at.up - last.up) < FINEST) continue;
        fprintf(plot->stream, "%s%.1f,%.1f", i ? " " : "", at.across, at.up);
        last = at;
    }
    fputs("\"/>\n", plot->stream);
}

static void put_dot(const chart *plot, chart_point at, const char *colour, const char *label) {
    fprintf(plot->stream, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"4\" fill=\"%s\"/>\n", at.across,
            at.up, colour);
    if (label) put_label(plot, at.across + 10, at.up + 4, 12, label);
}

void chart_dot(const chart *plot, chart_point point, const char *colour, const char *label) {
    put_dot(plot, chart_place(plot, point), colour, label);
}

void chart_legend(chart *plot, const char *colour, const char *label) {
    put_dot(plot, (chart_point){RIGHT + 18, TOP + 8 + LEGEND_GAP * plot->legend_count++}, colour,
            label);
}

void chart_end(const chart *plot) {
    fputs("</svg>\n", plot->stream);
}
