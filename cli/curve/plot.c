#include "base/memory.h"
#include "curve/curves.h"
#include "text/chart.h"
#include "text/numbers.h"

#include <math.h>

enum { DISTANCE, SPEED, SERIES };

/* The share of the axis by which the marker's name stands clear of the curve. */
static const double LABEL_RISE = 0.02;

/* By gait_basis. */
static const char *const MEASURES[] = {"distance", "turn (degrees)", "height"};

/* How fast the root goes in the curve's own measure, so that both lines share an axis. */
static double rate_at(const curve_view *view, double time) {
    gait_delta velocity = gait_motion_velocity(gait_clip_path(view->clip->compiled), time);
    gait_basis basis = gait_curve_basis(view->curve);
    if (basis == GAIT_BASIS_POSITION) return hypot(velocity.x, velocity.z);
    return basis == GAIT_BASIS_ROTATION ? velocity.yaw : velocity.y;
}

void curve_draw(const curve_view *view, FILE *stream) {
    gait_basis basis = gait_curve_basis(view->curve);
    double unit = basis == GAIT_BASIS_ROTATION ? DEGREE : 1;
    chart_point *lines[SERIES] = {allocate((size_t)view->count, sizeof(chart_point)),
                                  allocate((size_t)view->count, sizeof(chart_point))};
    for (int i = 0; i < view->count; i++) {
        double time = view->times[i];
        lines[DISTANCE][i] =
            (chart_point){time, view->sign * gait_curve_distance(view->curve, time) / unit};
        lines[SPEED][i] = (chart_point){time, rate_at(view, time) / unit};
    }
    chart_point marker = {gait_curve_marker(view->curve), 0};
    chart plot = {.title = clip_title(view->clip),
                  .subtitle = format("The %s to the marker at %s s.", MEASURES[basis],
                                     rounded(marker.across, 3)),
                  .across.label = "time (s)",
                  .up.label = MEASURES[basis]};
    int series = view->rates ? SERIES : 1;
    for (int i = 0; i < series; i++)
        chart_include(&plot, lines[i], view->count);
    chart_begin(&plot, stream);
    for (int i = series - 1; i >= 0; i--)
        chart_line(&plot, lines[i], view->count, chart_colour(i), i == DISTANCE ? 2.5 : 1.5);
    for (int i = 0; view->rates && i < series; i++)
        chart_legend(&plot, chart_colour(i), i == DISTANCE ? "to the marker" : "speed");
    chart_dot(&plot, marker, CHART_INK, NULL);
    marker.up = view->sign * LABEL_RISE * (plot.up.high - plot.up.low);
    chart_dot(&plot, marker, "none", view->marker);
    chart_end(&plot);
}
