/* Writes a plot as SVG to a job's output, with a title, a grid, axes and a legend. Call
 * gt_chart_include for all points, then gt_chart_begin, the drawing calls, and gt_chart_end. All
 * text is escaped. */
#ifndef GT_CONVERT_TRACE_CHART_H
#define GT_CONVERT_TRACE_CHART_H

#include "convert/text.h"

typedef struct gt_chart_point {
    double x, y;
} gt_chart_point;

typedef struct gt_chart_axis {
    const char *label;
    bool reversed;
    double low, high, pixels; /* The chart sets these. */
} gt_chart_axis;

typedef struct gt_chart {
    const char *title, *subtitle; /* The subtitle may be NULL. */
    gt_chart_axis x, y;
    bool is_map;   /* Both axes have the same scale. */
    double margin; /* Room around a map's points, in their units. */
    /* The chart sets the rest. */
    bool has_points;
    int legend_count;
} gt_chart;

#define CHART_INK "#1f2933"

/* The colour of a data series. Colours repeat after eight. */
const char *gt_chart_colour(int index);

/* Widens the axes to hold these points. */
void gt_chart_include(gt_chart *plot, const gt_chart_point *points, int count);

void gt_chart_begin(gait_job *job, gt_chart *plot);

/* Where a point is in the picture, in pixels from its top left corner. */
gt_chart_point gt_chart_to_pixels(const gt_chart *plot, gt_chart_point point);

/* `width` is in pixels. */
void gt_chart_line(gait_job *job, const gt_chart *plot, const gt_chart_point *points, int count,
                   const char *colour, double width);

/* A dot, with a label beside it unless that is NULL. */
void gt_chart_dot(gait_job *job, const gt_chart *plot, gt_chart_point point, const char *colour,
                  const char *label);

void gt_chart_legend(gait_job *job, gt_chart *plot, const char *colour, const char *label);

void gt_chart_end(gait_job *job);

/* A number for an SVG attribute, to a tenth. Unlike printf's, it has a point in any locale. */
gt_number_text gt_chart_number(double value);

#endif
