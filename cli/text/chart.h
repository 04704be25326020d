/* A plot in SVG, with a title, a grid, axes and a legend:
 *
 *     chart plot = {.title = name, .across.label = "time", .up.label = "distance"};
 *     chart_include(&plot, points, count);
 *     chart_begin(&plot, stream);
 *     chart_line(&plot, points, count, chart_colour(0), 2);
 *     chart_end(&plot);
 *
 * It takes any text, and escapes it. */
#ifndef CLI_TEXT_CHART_H
#define CLI_TEXT_CHART_H

#include <stdbool.h>
#include <stdio.h>

typedef struct chart_point {
    double across, up;
} chart_point;

typedef struct chart_axis {
    const char *label;
    bool reversed;
    double low, high, pixels; /* the chart's to set */
} chart_axis;

typedef struct chart {
    const char *title, *subtitle; /* the second may be NULL */
    chart_axis across, up;
    bool is_map;   /* both axes have one scale */
    double margin; /* of a map: room around the points, in their units */
    /* The chart's to set: */
    FILE *stream;
    bool has_points;
    int legend_count;
} chart;

#define CHART_INK "#1f2933"

/* Of a series; they repeat after eight. */
const char *chart_colour(int index);

/* Widens the axes to hold these points. */
void chart_include(chart *plot, const chart_point *points, int count);

void chart_begin(chart *plot, FILE *stream);

/* Where a point is in the picture, in pixels from its top left corner. */
chart_point chart_place(const chart *plot, chart_point point);

/* `width` is in pixels. */
void chart_line(const chart *plot, const chart_point *points, int count, const char *colour,
                double width);

/* A dot, with a label beside it unless that is NULL. */
void chart_dot(const chart *plot, chart_point point, const char *colour, const char *label);

void chart_legend(chart *plot, const char *colour, const char *label);

void chart_end(const chart *plot);

#endif
