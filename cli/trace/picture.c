/* A trail as a map. */
#include "trace/trail.h"

#include "base/memory.h"
#include "clips/findings.h"
#include "files/paths.h"
#include "text/numbers.h"

#include <math.h>
#include <string.h>

/* In pixels. */
static const double SMALLEST_FOOT = 5, ARROW_LENGTH = 14, ARROW_GAP = 70;

/* Shapes that are 1 long and point up the page. */
static const char SHAPES[] =
    "<defs>\n"
    "<path id=\"print\" d=\"M0-.5C.17-.5.21-.3.2-.15S.13.1.14.3.08.5 0 .5-.15.5-.14.3-.19 0-.2-.15"
    "-.17-.5 0-.5z\"/>\n"
    "<path id=\"facing\" d=\"M0-.7.4.4 0 .15-.4.4z\"/>\n"
    "</defs>\n";

static double pixels_between(const chart *map, chart_point a, chart_point b) {
    a = chart_place(map, a);
    b = chart_place(map, b);
    return hypot(b.across - a.across, b.up - a.up);
}

/* Seen from above, a positive yaw is anticlockwise. */
static void put_shape(const chart *map, const char *shape, chart_point where, double yaw,
                      double pixels, const char *colour, double opacity) {
    chart_point at = chart_place(map, where);
    fprintf(map->stream,
            "<use href=\"#%s\" transform=\"translate(%.1f %.1f) rotate(%s) scale(%.1f)\" "
            "fill=\"%s\" opacity=\"%g\"/>\n",
            shape, at.across, at.up, rounded(-yaw / DEGREE, 1), pixels, colour, opacity);
}

static void draw_prints(chart *map, const trail *left) {
    chart_point toe = {0, FOOT_LENGTH * gait_skeleton_height(left->skeleton)};
    double pixels = fmax(SMALLEST_FOOT, pixels_between(map, (chart_point){0}, toe));
    for (int i = 0; i < left->print_count; i++) {
        const footprint *each = &left->prints[i];
        put_shape(map, "print", each->track[each->count / 2], each->yaw, pixels,
                  chart_colour(each->foot), 0.35);
        chart_line(map, each->track, each->count, chart_colour(each->foot), 2.5);
    }
    for (int i = 0; i < left->foot_count; i++) {
        int joint = left->feet[i].joints[0];
        chart_legend(map, chart_colour(i),
                     node_label(gait_skeleton_joint_name(left->skeleton, joint), joint));
    }
}

static void draw_path(const chart *map, const trail *left) {
    int last = left->count - 1;
    chart_line(map, left->path, left->count, CHART_INK, 1.5);
    double since_arrow = 0;
    for (int i = 1; i <= last; i++) {
        since_arrow += pixels_between(map, left->path[i - 1], left->path[i]);
        bool is_clear = pixels_between(map, left->path[i], left->path[last]) > 2 * ARROW_LENGTH;
        if (i < last && (since_arrow < ARROW_GAP || !is_clear)) continue;
        put_shape(map, "facing", left->path[i], left->yaws[i], ARROW_LENGTH, CHART_INK, 1);
        since_arrow = 0;
    }
    chart_dot(map, left->path[0], CHART_INK, "start");
}

static const char *title_of(const playback *played) {
    const clip *first = played->layers[0].clip;
    const char *title = format("%s:", path_name(first->file));
    if (played->count == 1 && strcmp(clip_title(first), path_stem(first->file)) == 0)
        return path_name(first->file);
    for (int i = 0; i < played->count; i++) {
        const layer *each = &played->layers[i];
        title = format("%s %s%s", title, i ? "+ " : "",
                       node_label(clip_title(each->clip), each->clip->animation));
        if (each->weight != 1) title = format("%s \xC3\x97 %g", title, each->weight);
    }
    return title;
}

static const char *subtitle_of(const trail *left, const playback *played) {
    double length = 0;
    for (int i = 1; i < left->count; i++)
        length += hypot(left->path[i].across - left->path[i - 1].across,
                        left->path[i].up - left->path[i - 1].up);
    return format("A path of %s in %s s, turning %s\xC2\xB0. Arrows show the actor's +Z.%s",
                  rounded(length, decimals_for(gait_skeleton_height(left->skeleton))),
                  rounded(played->seconds, 2), rounded(played->actor.yaw / DEGREE, 0),
                  left->print_count ? " A line in a print is the foot sliding." : "");
}

void trail_draw(const trail *left, const playback *played, FILE *stream) {
    /* From above, with +Z up the page, +X is to the left. */
    chart map = {.title = title_of(played),
                 .subtitle = subtitle_of(left, played),
                 .across = {.label = "x", .reversed = true},
                 .up = {.label = "z"},
                 .is_map = true,
                 .margin = FOOT_LENGTH * gait_skeleton_height(left->skeleton)};
    chart_include(&map, left->path, left->count);
    for (int i = 0; i < left->print_count; i++)
        chart_include(&map, left->prints[i].track, left->prints[i].count);
    chart_begin(&map, stream);
    fputs(SHAPES, stream);
    chart_legend(&map, CHART_INK, "the actor");
    draw_prints(&map, left);
    draw_path(&map, left);
    chart_end(&map);
}
