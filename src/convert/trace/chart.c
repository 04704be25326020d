/* Lays out a plot, and writes it as SVG. */
#include "convert/trace/chart.h"

#include "convert/text.h"
#include "core/scalar.h"

#include <math.h>

/* In pixels. */
enum {
    WIDTH = 960,
    HEIGHT = 720,
    LEFT = 72,
    TOP = 72,
    RIGHT = 760, /* The legend is to the right of this. */
    BOTTOM = 660,
    GRID_GAP = 56, /* The smallest gap that has room for a number. */
    LEGEND_GAP = 20
};

/* A line skips steps of fewer pixels, which keeps the file small. */
static const double FINEST = 0.5;

/* The mean width of a letter in a wide sans-serif font, as a fraction of its size. */
static const double LETTER_WIDTH = 0.6;

/* The fraction of each axis that is left free at either end. */
static const double PADDING = 0.04;

const char *gt_chart_colour(int index) {
    /* The Okabe-Ito palette, which colour-blind readers can tell apart, with grey in place of its
     * yellow. */
    static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                          "#e69f00", "#56b4e9", "#888888", "#000000"};
    return colours[index % GT_COUNT(colours)];
}

static void widen(gt_chart_axis *axis, double value, bool is_first) {
    axis->low = is_first ? value : fmin(axis->low, value);
    axis->high = is_first ? value : fmax(axis->high, value);
}

void gt_chart_include(gt_chart *plot, const gt_chart_point *points, int count) {
    for (int i = 0; i < count; i++) {
        widen(&plot->x, points[i].x, !plot->has_points);
        widen(&plot->y, points[i].y, !plot->has_points);
        plot->has_points = true;
    }
}

static double units_per_pixel(const gt_chart_axis *axis, double margin) {
    double span = (axis->high - axis->low + 2 * margin) * (1 + 2 * PADDING);
    return (span > 0 ? span : 1) / axis->pixels;
}

static void set_scale(gt_chart_axis *axis, double scale) {
    double middle = (axis->low + axis->high) / 2;
    axis->low = middle - scale * axis->pixels / 2;
    axis->high = middle + scale * axis->pixels / 2;
}

static void fit_axes(gt_chart *plot) {
    plot->x.pixels = RIGHT - LEFT;
    plot->y.pixels = BOTTOM - TOP;
    double x = units_per_pixel(&plot->x, plot->margin);
    double y = units_per_pixel(&plot->y, plot->margin);
    set_scale(&plot->x, plot->is_map ? fmax(x, y) : x);
    set_scale(&plot->y, plot->is_map ? fmax(x, y) : y);
}

static double along(const gt_chart_axis *axis, double value) {
    double fraction = (value - axis->low) / (axis->high - axis->low);
    return (axis->reversed ? 1 - fraction : fraction) * axis->pixels;
}

gt_chart_point gt_chart_to_pixels(const gt_chart *plot, gt_chart_point point) {
    return (gt_chart_point){LEFT + along(&plot->x, point.x), BOTTOM - along(&plot->y, point.y)};
}

/* 1, 2 or 5 times a power of ten. */
static double grid_step(const gt_chart_axis *axis) {
    double least = (axis->high - axis->low) * GRID_GAP / axis->pixels;
    double power = pow(10, floor(log10(least)));
    return power * (least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

gt_number_text gt_chart_number(double value) {
    return gt_precise(round(10 * value) / 10);
}

static void put_text(gait_job *job, double x, double y, const char *style, const char *text) {
    gt_job_print(job, "<text x=\"%s\" y=\"%s\" %s>%s</text>\n", gt_chart_number(x).text,
                 gt_chart_number(y).text, style, gt_escape(job, text, GT_MEDIUM_MARKUP));
}

static void put_grid(gait_job *job, const gt_chart *plot, const gt_chart_axis *axis) {
    double step = grid_step(axis);
    double first = ceil(axis->low / step);
    for (int i = 0; i <= WIDTH / GRID_GAP && (first + i) * step <= axis->high; i++) {
        double value = (first + i) * step;
        gt_chart_point at = gt_chart_to_pixels(plot, (gt_chart_point){value, value});
        gt_job_print(job, "<path stroke=\"%s\" ", value == 0 ? "#b8c0c8" : "#e6e9ed");
        if (axis == &plot->x) {
            gt_job_print(job, "d=\"M%s %dV%d\"/>\n", gt_chart_number(at.x).text, TOP, BOTTOM);
            put_text(job, at.x, BOTTOM + 18, "text-anchor=\"middle\"", gt_precise(value).text);
        } else {
            gt_job_print(job, "d=\"M%d %sH%d\"/>\n", LEFT, gt_chart_number(at.y).text, RIGHT);
            put_text(job, LEFT - 8, at.y + 4, "text-anchor=\"end\"", gt_precise(value).text);
        }
    }
}

/* Text that starts at `x`, and is made smaller if it would leave the picture. */
static void put_label(gait_job *job, double x, double y, double size, const char *text) {
    double fitting =
        (WIDTH - x) /
        (LETTER_WIDTH * fmax(1, gait_text_width(gt_escape(job, text, GT_MEDIUM_TERMINAL))));
    gt_number_text font_size = gt_chart_number(fmin(size, fitting));
    put_text(job, x, y, gt_job_format(job, "font-size=\"%s\"", font_size.text), text);
}

void gt_chart_begin(gait_job *job, gt_chart *plot) {
    fit_axes(plot);
    gt_job_print(job,
                 "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %d\" width=\"%d\" "
                 "height=\"%d\" font-family=\"sans-serif\" font-size=\"12\" fill=\"" CHART_INK
                 "\">\n"
                 "<title>%s</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
                 WIDTH, HEIGHT, WIDTH, HEIGHT, gt_escape(job, plot->title, GT_MEDIUM_MARKUP));
    put_label(job, LEFT, 32, 20, plot->title);
    if (plot->subtitle) put_label(job, LEFT, 54, 13, plot->subtitle);
    put_grid(job, plot, &plot->x);
    put_grid(job, plot, &plot->y);
    gt_job_print(job, "<path d=\"M%d %dH%dV%dH%dz\" fill=\"none\" stroke=\"#b8c0c8\"/>\n", LEFT,
                 TOP, RIGHT, BOTTOM, LEFT);
    put_text(job, (LEFT + RIGHT) / 2.0, BOTTOM + 42, "text-anchor=\"middle\"", plot->x.label);
    put_text(job, -(TOP + BOTTOM) / 2.0, 20, "text-anchor=\"middle\" transform=\"rotate(-90)\"",
             plot->y.label);
}

void gt_chart_line(gait_job *job, const gt_chart *plot, const gt_chart_point *points, int count,
                   const char *colour, double width) {
    gt_job_print(
        job,
        "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"%s\" stroke-linejoin=\"round\" "
        "stroke-linecap=\"round\" points=\"",
        colour, gt_chart_number(width).text);
    gt_chart_point last = {0};
    for (int i = 0; i < count; i++) {
        gt_chart_point at = gt_chart_to_pixels(plot, points[i]);
        bool is_end = i == 0 || i == count - 1;
        if (!is_end && gt_hypot(at.x - last.x, at.y - last.y) < FINEST) continue;
        gt_job_print(job, "%s%s,%s", i ? " " : "", gt_chart_number(at.x).text,
                     gt_chart_number(at.y).text);
        last = at;
    }
    gt_job_puts(job, "\"/>\n");
}

static void put_dot(gait_job *job, gt_chart_point at, const char *colour, const char *label) {
    gt_job_print(job, "<circle cx=\"%s\" cy=\"%s\" r=\"4\" fill=\"%s\"/>\n",
                 gt_chart_number(at.x).text, gt_chart_number(at.y).text, colour);
    if (label) put_label(job, at.x + 10, at.y + 4, 12, label);
}

void gt_chart_dot(gait_job *job, const gt_chart *plot, gt_chart_point point, const char *colour,
                  const char *label) {
    put_dot(job, gt_chart_to_pixels(plot, point), colour, label);
}

void gt_chart_legend(gait_job *job, gt_chart *plot, const char *colour, const char *label) {
    put_dot(job, (gt_chart_point){RIGHT + 18, TOP + 8 + LEGEND_GAP * plot->legend_count++}, colour,
            label);
}

void gt_chart_end(gait_job *job) {
    gt_job_puts(job, "</svg>\n");
}
