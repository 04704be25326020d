#include "clips/loop.h"

#include "base/report.h"
#include "text/numbers.h"

#include <gait/bake.h>

#include <math.h>

/* A last pose further than this from the first, in character heights, is another pose: half a
 * stride. Closing it would bend the whole clip. */
static const double WIDEST_SEAM = 0.25;

static bool analyze_again(gait_scene *scene, clip *of, gait_looping looping) {
    gait_error error;
    gait_analysis_destroy(of->analysis);
    of->analysis = NULL;
    gait_status status = gait_scene_set_looping(scene, of->animation, looping, &error);
    if (status == GAIT_OK)
        status = gait_analyze(scene, of->animation, &of->options, NULL, &of->analysis, &error);
    gait_analysis_summary(of->analysis, &of->summary);
    return clip_check(of, status, &error);
}

static bool close_loop(gait_scene *scene, clip *of) {
    gait_error error;
    int closed = GAIT_NONE;
    gait_status status = gait_bake_loop(scene, of->analysis, NULL, &closed, &error);
    of->is_draft = status == GAIT_OK && setting_on(&of->settings, "keep-source");
    of->source = of->animation;
    if (of->is_draft)
        of->animation = closed;
    else if (status == GAIT_OK)
        status = gait_scene_replace_animation(scene, of->animation, closed, &error);
    of->options.from = -INFINITY;
    of->options.to = INFINITY;
    return clip_check(of, status, &error) && analyze_again(scene, of, GAIT_LOOPING_YES);
}

static bool find_loop(gait_scene *scene, clip *of) {
    gait_error error;
    double from, to;
    gait_status status = gait_scene_find_cycle(scene, of->analysis, &from, &to, &error);
    if (status == GAIT_ERROR_NOT_FOUND) {
        if (!analyze_again(scene, of, GAIT_LOOPING_AUTO)) return false;
        if (of->summary.loops) return close_loop(scene, of); /* it is one cycle already */
        notice("%s: %s, so it is left as it is", clip_place(of), error.message);
        return true;
    }
    if (!clip_check(of, status, &error)) return false;
    notice("%s: its best cycle is from %s to %s s", clip_place(of), rounded(from, 3),
           rounded(to, 3));
    of->options.from = from;
    of->options.to = to;
    return analyze_again(scene, of, GAIT_LOOPING_YES) && close_loop(scene, of);
}

bool clip_make_loop(gait_scene *scene, clip *of) {
    if (setting_equals(&of->settings, "loop", "find")) return find_loop(scene, of);
    if (!setting_equals(&of->settings, "loop", "close")) return true;
    if (of->summary.seam <= WIDEST_SEAM) return close_loop(scene, of);
    notice("%s: it ends %s heights from its first pose, too far to close; --loop=find looks for a "
           "cycle inside it",
           clip_place(of), rounded(of->summary.seam, 2));
    return analyze_again(scene, of, GAIT_LOOPING_AUTO);
}
