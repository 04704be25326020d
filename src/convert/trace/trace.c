/* The job trace: the actor's path as rows of CSV, or as a map with footprints. */
#include "convert/trace/playback.h"
#include "io/files.h"

#include "core/scalar.h"

#include <math.h>
#include <string.h>

/* Hz. It is also the lowest rate that catches every footfall. */
static const double DEFAULT_RATE = 60;
static const double MOST_ROWS = 1e8;  /* Some gigabytes of CSV. */
static const double MOST_DRAWN = 1e6; /* Ticks: over four hours at 60 Hz. */

#define HEADER "time,x,y,z,yaw\n"

static bool is_within(gait_job *job, const gt_playback *playback, double rate, double most) {
    if (playback->seconds * rate <= most) return true;
    return GT_JOB_FAIL(
        job, "%g s at %g Hz is more than the limit of %.0f ticks; lower `seconds` or `rate`",
        playback->seconds, rate, most);
}

/* In pixels. */
static const double SMALLEST_FOOT = 5;
static const double ARROW_LENGTH = 14;
static const double ARROW_GAP = 70;

/* Shapes that are 1 long and point up the page. */
static const char SHAPES[] =
    "<defs>\n"
    "<path id=\"print\" d=\"M0-.5C.17-.5.21-.3.2-.15S.13.1.14.3.08.5 0 .5-.15.5-.14.3-.19 0-.2-.15"
    "-.17-.5 0-.5z\"/>\n"
    "<path id=\"facing\" d=\"M0-.7.4.4 0 .15-.4.4z\"/>\n"
    "</defs>\n";

static double pixels_between(const gt_chart *map, gt_chart_point a, gt_chart_point b) {
    a = gt_chart_to_pixels(map, a);
    b = gt_chart_to_pixels(map, b);
    return gt_hypot(b.x - a.x, b.y - a.y);
}

/* Seen from above, a positive yaw is anticlockwise. */
static void put_shape(gait_job *job, const gt_chart *map, const char *shape, gt_chart_point where,
                      double yaw, double pixels, const char *colour, double opacity) {
    gt_chart_point at = gt_chart_to_pixels(map, where);
    gt_job_print(job,
                 "<use href=\"#%s\" transform=\"translate(%s %s) rotate(%s) scale(%s)\" "
                 "fill=\"%s\" opacity=\"%s\"/>\n",
                 shape, gt_chart_number(at.x).text, gt_chart_number(at.y).text,
                 gt_chart_number(-yaw / GT_DEGREE).text, gt_chart_number(pixels).text, colour,
                 gt_precise(opacity).text);
}

static void draw_prints(gait_job *job, gt_chart *map, const gt_trail *trail) {
    gt_chart_point toe = {0, FOOT_LENGTH * gait_skeleton_height(trail->skeleton)};
    double pixels = fmax(SMALLEST_FOOT, pixels_between(map, (gt_chart_point){0}, toe));
    for (int i = 0; i < trail->print_count; i++) {
        const footprint *each = &trail->prints[i];
        put_shape(job, map, "print", each->track[each->tick_count / 2], each->yaw, pixels,
                  gt_chart_colour(each->foot), 0.35);
        gt_chart_line(job, map, each->track, each->tick_count, gt_chart_colour(each->foot), 2.5);
    }
    for (int i = 0; i < trail->foot_count; i++) {
        int joint = trail->feet[i].joints[0];
        gt_chart_legend(
            job, map, gt_chart_colour(i),
            gt_name_or_number(job, gait_skeleton_joint_name(trail->skeleton, joint), joint));
    }
}

static void draw_path(gait_job *job, const gt_chart *map, const gt_trail *trail) {
    int last = trail->count - 1;
    gt_chart_line(job, map, trail->path, trail->count, CHART_INK, 1.5);
    double since_arrow = 0;
    for (int i = 1; i <= last; i++) {
        since_arrow += pixels_between(map, trail->path[i - 1], trail->path[i]);
        bool is_clear = pixels_between(map, trail->path[i], trail->path[last]) > 2 * ARROW_LENGTH;
        if (i < last && (since_arrow < ARROW_GAP || !is_clear)) continue;
        put_shape(job, map, "facing", trail->path[i], trail->yaws[i], ARROW_LENGTH, CHART_INK, 1);
        since_arrow = 0;
    }
    gt_chart_dot(job, map, trail->path[0], CHART_INK, "start");
}

static const char *title_of(gait_job *job, const gt_playback *playback) {
    const gt_job_clip *first = playback->layers[0].clip;
    if (playback->graph.character) return playback->graph.title;
    const char *title = gt_job_format(job, "%s:", gt_path_name(first->file));
    if (playback->count == 1 &&
        strcmp(gt_job_clip_title(first), gt_file_stem(job, first->file)) == 0)
        return gt_path_name(first->file);
    for (int i = 0; i < playback->count; i++) {
        const layer *each = &playback->layers[i];
        title = gt_job_format(
            job, "%s %s%s", title, i ? "+ " : "",
            gt_name_or_number(job, gt_job_clip_title(each->clip), each->clip->animation));
        if (each->weight != 1) title = gt_job_format(job, "%s \xC3\x97 %g", title, each->weight);
    }
    return title;
}

static const char *subtitle_of(gait_job *job, const gt_trail *trail, const gt_playback *playback) {
    double length = 0;
    for (int i = 1; i < trail->count; i++)
        length += gt_hypot(trail->path[i].x - trail->path[i - 1].x,
                           trail->path[i].y - trail->path[i - 1].y);
    return gt_job_format(
        job, "A path of %s in %s s, turning %s\xC2\xB0. Arrows show the actor's +Z.%s",
        gt_rounded(job, length, gt_decimals_for(gait_skeleton_height(trail->skeleton))),
        gt_rounded(job, playback->seconds, 2), gt_rounded(job, playback->actor.yaw / GT_DEGREE, 0),
        trail->print_count ? " A line in a print is the foot sliding." : "");
}

static void draw_trail(gait_job *job, const gt_trail *trail, const gt_playback *playback) {
    /* From above, with +Z up the page, +X is to the left. */
    gt_chart map = {.title = title_of(job, playback),
                    .subtitle = subtitle_of(job, trail, playback),
                    .x = {.label = "x", .reversed = true},
                    .y = {.label = "z"},
                    .is_map = true,
                    .margin = FOOT_LENGTH * gait_skeleton_height(trail->skeleton)};
    gt_chart_include(&map, trail->path, trail->count);
    for (int i = 0; i < trail->print_count; i++)
        gt_chart_include(&map, trail->prints[i].track, trail->prints[i].tick_count);
    gt_chart_begin(job, &map);
    gt_job_puts(job, SHAPES);
    gt_chart_legend(job, &map, CHART_INK, "the actor");
    draw_prints(job, &map, trail);
    draw_path(job, &map, trail);
    gt_chart_end(job);
}

static bool print_path(gait_job *job, gt_playback *playback, double rate) {
    if (!is_within(job, playback, rate, MOST_ROWS)) return false;
    gt_job_puts(job, HEADER);
    long ticks = gt_playback_ticks(playback, rate);
    for (long tick = 0; tick <= ticks && gt_job_is_ok(job); tick++) {
        if (!gt_job_progress(job, "trace", (int)tick, (int)ticks)) return false;
        if (tick > 0 && !gt_playback_advance(job, playback, tick, rate)) return false;
        gait_delta at = playback->actor;
        const double row[] = {playback->time, at.x, at.y, at.z, at.yaw};
        gt_write_csv_row(job, row, GT_COUNT(row));
    }
    return true;
}

static bool draw_map(gait_job *job, gt_playback *playback, double rate) {
    gt_trail trail;
    if (!is_within(job, playback, rate, MOST_DRAWN) ||
        !gt_trail_record(job, &trail, playback, rate))
        return false;
    draw_trail(job, &trail, playback);
    return true;
}

/* In rising order of how likely a clip is to be the one that the user wants. */
static const char *const kinds[] = {"clip", "clip that travels,", "cycle that travels,"};

static int kind_of(const gt_job_clip *clip) {
    if (clip->summary.source == GAIT_SOURCE_NONE) return 0;
    return clip->summary.loops ? 2 : 1;
}

static int likeliest_clip(const gt_document *document) {
    int chosen = 0;
    for (int i = 1; i < document->count; i++)
        if (kind_of(&document->clips[i]) > kind_of(&document->clips[chosen])) chosen = i;
    return chosen;
}

static int default_clip(gait_job *job, const gt_document *document) {
    int chosen = likeliest_clip(document);
    const gt_job_clip *best = &document->clips[chosen];
    if (document->count > 1)
        GT_NOTICE(job, "%s is the first %s of %d; `clip` chooses another",
                  gt_job_clip_location(job, best), kinds[kind_of(best)], document->count);
    return chosen;
}

static void keep_only_clip(gt_document *document, int index) {
    for (int i = 0; i < document->count; i++)
        if (i != index) gait_analysis_destroy(document->clips[i].analysis);
    document->clips[0] = document->clips[index];
    document->count = 1;
}

static bool trace_graph(gait_job *job, gt_document *document, bool draws, double rate) {
    gt_playback playback;
    const gt_job_clip *feet_from = &document->clips[likeliest_clip(document)];
    bool succeeded = gt_playback_start_graph(job, &playback, document, feet_from) &&
                     gt_document_describe(job, document) &&
                     (draws ? draw_map(job, &playback, fmax(rate, DEFAULT_RATE))
                            : print_path(job, &playback, rate));
    gt_playback_stop(&playback);
    return succeeded;
}

bool gt_run_trace(gait_job *job, gt_document *document) {
    bool draws = gt_file_is(gt_setting_text(&job->options, "output"), ".svg");
    if (document->count == 0) {
        if (draws) return GT_JOB_FAIL(job, "%s: there is no clip to draw", document->path);
        GT_NOTICE(job, "%s: there is no clip to play", document->path);
        gt_job_puts(job, HEADER "0,0,0,0,0\n");
        return gt_document_describe(job, document);
    }
    double rate = gt_setting_number(&job->options, "rate", DEFAULT_RATE);
    if (gt_job_plays_graph(job)) return trace_graph(job, document, draws, rate);
    if (!gt_setting_find(&job->options, "clip"))
        keep_only_clip(document, default_clip(job, document));
    if (!gt_document_compile(job, document) || !gt_document_describe(job, document)) return false;
    if (document->count == 1 && !gait_clip_motion(document->clips->compiled))
        GT_NOTICE(job, "%s goes nowhere: %s", gt_job_clip_location(job, document->clips),
                  document->clips->summary.reason);
    gt_playback playback;
    bool succeeded = gt_playback_start(job, &playback, document, &job->options) &&
                     (draws ? draw_map(job, &playback, fmax(rate, DEFAULT_RATE))
                            : print_path(job, &playback, rate));
    gt_playback_stop(&playback);
    return succeeded;
}
