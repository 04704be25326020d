/* The job curve: a clip's distance to a marker, as rows of CSV or as a plot. */
#include "convert/trace/playback.h"

#include "core/scalar.h"

#include <gait/curve.h>

#include <math.h>
#include <string.h>

/* The curve to show, and how to show it. */
typedef struct curve_view {
    const gt_job_clip *clip;
    const gait_curve *curve;
    const char *marker;  /* The marker's name. */
    double sign;         /* -1 for a curve that rises */
    bool rates;          /* Whether to add the speed, the velocity and the yaw rate. */
    const double *times; /* The time of each row. */
    int count;
} curve_view;

static const double MOST_ROWS = 1e7;

/* In the order of the choices of the option `basis`. */
static const gait_basis bases[] = {GAIT_BASIS_POSITION, GAIT_BASIS_ROTATION, GAIT_BASIS_HEIGHT};

static void print_rows(gait_job *job, const curve_view *view) {
    gt_job_puts(job, view->rates ? "time,distance,speed,vx,vy,vz,turn\n" : "time,distance\n");
    for (int i = 0; i < view->count && gt_job_is_ok(job); i++) {
        double time = view->times[i];
        double distance = view->sign * gait_curve_distance(view->curve, time);
        gait_delta v = gait_motion_velocity(gait_clip_path(view->clip->compiled), time);
        const double row[] = {time, distance, gt_hypot(v.x, v.z), v.x, v.y, v.z, v.yaw};
        gt_write_csv_row(job, row, view->rates ? GT_COUNT(row) : 2);
    }
}

/* A row at each key of the curve, or at a rate. A clip that moves nothing has one key. */
static bool choose_rows(gait_job *job, curve_view *view, const gt_setting *rate) {
    double from = gait_clip_from(view->clip->compiled);
    double to = gait_clip_to(view->clip->compiled);
    view->count = gait_curve_keys(view->curve, &view->times, NULL);
    if (!rate && (view->count > 1 || to == from)) return true;
    double step = rate ? 1 / rate->numbers[0] : to - from;
    double steps = ceil((to - from) / step - GT_TIME_SLACK);
    if (steps > MOST_ROWS)
        return GT_JOB_FAIL(job, "%s: that is more than %.0f rows; lower `rate`",
                           gt_job_clip_location(job, view->clip), MOST_ROWS);
    view->count = (int)steps + 1;
    double *times = gt_job_allocate(job, (size_t)view->count, sizeof *times);
    if (!times) return false;
    for (int i = 0; i < view->count; i++)
        times[i] = i < steps ? from + i * step : to;
    view->times = times;
    return true;
}

enum { DISTANCE, SPEED, SERIES };

/* The gap between the curve and the marker's label, as a fraction of the axis. */
static const double LABEL_RISE = 0.02;

/* By gait_basis. */
static const char *const MEASURES[] = {"distance", "turn (degrees)", "height"};

/* How fast the root goes in the curve's own measure, so that both lines share an axis. */
static double rate_at(const curve_view *view, double time) {
    gait_delta velocity = gait_motion_velocity(gait_clip_path(view->clip->compiled), time);
    gait_basis basis = gait_curve_basis(view->curve);
    if (basis == GAIT_BASIS_POSITION) return gt_hypot(velocity.x, velocity.z);
    return basis == GAIT_BASIS_ROTATION ? velocity.yaw : velocity.y;
}

static void draw_curve(gait_job *job, const curve_view *view) {
    gait_basis basis = gait_curve_basis(view->curve);
    double unit = basis == GAIT_BASIS_ROTATION ? GT_DEGREE : 1;
    gt_chart_point *lines[SERIES] = {
        gt_job_allocate(job, (size_t)view->count, sizeof(gt_chart_point)),
        gt_job_allocate(job, (size_t)view->count, sizeof(gt_chart_point))};
    if (!lines[DISTANCE] || !lines[SPEED]) return;
    for (int i = 0; i < view->count; i++) {
        double time = view->times[i];
        lines[DISTANCE][i] =
            (gt_chart_point){time, view->sign * gait_curve_distance(view->curve, time) / unit};
        lines[SPEED][i] = (gt_chart_point){time, rate_at(view, time) / unit};
    }
    gt_chart_point marker = {gait_curve_marker(view->curve), 0};
    gt_chart plot = {.title = gt_job_clip_title(view->clip),
                     .subtitle = gt_job_format(job, "The %s to the marker at %s s.",
                                               MEASURES[basis], gt_rounded(job, marker.x, 3)),
                     .x.label = "time (s)",
                     .y.label = MEASURES[basis]};
    int series = view->rates ? SERIES : 1;
    for (int i = 0; i < series; i++)
        gt_chart_include(&plot, lines[i], view->count);
    gt_chart_begin(job, &plot);
    for (int i = series - 1; i >= 0; i--)
        gt_chart_line(job, &plot, lines[i], view->count, gt_chart_colour(i),
                      i == DISTANCE ? 2.5 : 1.5);
    for (int i = 0; view->rates && i < series; i++)
        gt_chart_legend(job, &plot, gt_chart_colour(i), i == DISTANCE ? "to the marker" : "speed");
    gt_chart_dot(job, &plot, marker, CHART_INK, NULL);
    marker.y = view->sign * LABEL_RISE * (plot.y.high - plot.y.low);
    gt_chart_dot(job, &plot, marker, "none", view->marker);
    gt_chart_end(job);
}

/* In character heights: about 2 cm, from which a slip catches the eye. */
static const double VISIBLE_SLIP = 0.012;

static const double RATE = 60; /* Hz */
/* Seconds. A longer clip is not checked for slip, as nobody plays one by distance. */
static const double LONGEST = 600;

static double slip_of(const footprint *print) {
    gt_chart_point first = print->track[0];
    gt_chart_point last = print->track[print->tick_count - 1];
    return gt_hypot(last.x - first.x, last.y - first.y);
}

static void report_slip(gait_job *job, const gt_document *document) {
    static const gait_option wrap = {.name = "wrap"};
    gt_setting once = {&wrap, "once", .numbers = {GAIT_WRAP_ONCE}};
    gt_playback playback;
    gt_trail trail = {0};
    bool played = gt_playback_start(job, &playback, document, &(gt_settings){&once, 1}) &&
                  playback.seconds <= LONGEST && gt_trail_record(job, &trail, &playback, RATE);
    gt_playback_stop(&playback);
    const footprint *worst = NULL;
    for (int i = 0; played && i < trail.print_count; i++)
        if (!worst || slip_of(&trail.prints[i]) > slip_of(worst)) worst = &trail.prints[i];
    if (!worst || slip_of(worst) < VISIBLE_SLIP * gait_skeleton_height(trail.skeleton)) return;
    GT_NOTICE(
        job,
        "%s: \"%s\" slips by %s while it is planted; matching keeps that unless feet are locked",
        gt_job_clip_location(job, document->clips),
        gait_skeleton_joint_name(trail.skeleton, trail.feet[worst->foot].joints[0]),
        gt_rounded(job, slip_of(worst), gt_decimals_for(slip_of(worst))));
}

static bool measure(gait_job *job, const gt_job_clip *clip, const gt_settings *settings,
                    gait_curve **curve) {
    const char *marker = gt_setting_text(settings, "marker");
    gait_basis basis = strcmp(marker, "apex") == 0 ? GAIT_BASIS_HEIGHT : GAIT_BASIS_POSITION;
    if (gt_setting_find(settings, "basis"))
        basis = bases[(int)gt_setting_number(settings, "basis", 0)];
    double time;
    double from = gait_clip_from(clip->compiled);
    double to = gait_clip_to(clip->compiled);
    gait_error error;
    if (!gt_number_parse(marker, strlen(marker), &time) &&
        gait_clip_find_marker(clip->compiled, marker, basis, &time, &error) != GAIT_OK)
        return GT_JOB_FAIL(job, "%s: %s. `marker` also takes a time", clip->file, error.message);
    if (time < from - GT_TIME_SLACK || time > to + GT_TIME_SLACK)
        return GT_JOB_FAIL(job, "%s: `marker` %s is outside its %g to %g s",
                           gt_job_clip_location(job, clip), marker, from, to);
    gait_status status = gait_curve_of_motion(gait_clip_path(clip->compiled), time, basis,
                                              &job->arena.allocator, curve, &error);
    return gt_job_clip_check(job, clip, status, &error);
}

bool gt_run_curve(gait_job *job, gt_document *document) {
    const gt_settings *settings = &job->options;
    if (document->count == 0)
        return GT_JOB_FAIL(job, "%s: there is no clip to play", document->path);
    if (document->count > 1)
        return GT_JOB_FAIL(job,
                           "%s: a curve is of one clip, and there are %d; choose one with `clip`",
                           document->path, document->count);
    if (!gt_document_compile(job, document) || !gt_document_describe(job, document)) return false;
    curve_view view = {.clip = document->clips,
                       .marker = gt_setting_text(settings, "marker"),
                       .sign = gt_setting_on(settings, "negate") ? -1 : 1,
                       .rates = gt_setting_on(settings, "rates")};
    gait_curve *measured = NULL;
    if (gt_setting_find(settings, "basis") ||
        gait_pack_find_curve(document->pack, view.clip->compiled, view.marker, &view.curve, NULL)) {
        if (!measure(job, view.clip, settings, &measured)) return false;
        view.curve = measured;
    }
    if (gait_curve_distance(view.curve, -INFINITY) == gait_curve_distance(view.curve, INFINITY))
        GT_NOTICE(job, "%s: the curve is flat, so the clip would play by time",
                  gt_job_clip_location(job, view.clip));
    else if (gait_curve_basis(view.curve) == GAIT_BASIS_POSITION)
        report_slip(job, document);
    bool succeeded = choose_rows(job, &view, gt_setting_find(settings, "rate"));
    if (succeeded && gt_file_is(gt_setting_text(settings, "output"), ".svg"))
        draw_curve(job, &view);
    else if (succeeded)
        print_rows(job, &view);
    gait_curve_destroy(measured);
    return succeeded;
}
