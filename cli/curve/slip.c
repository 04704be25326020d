#include "base/report.h"
#include "curve/curves.h"
#include "text/numbers.h"
#include "trace/trail.h"

#include <math.h>

/* In character heights: about 2 cm, from which a slip catches the eye. */
static const double VISIBLE_SLIP = 0.012;

static const double RATE = 60;     /* Hz */
static const double LONGEST = 600; /* seconds; no longer clip is played by distance */

static double slip_of(const footprint *print) {
    chart_point first = print->track[0], last = print->track[print->count - 1];
    return hypot(last.across - first.across, last.up - first.up);
}

void curve_tell_slip(const document *compiled) {
    static const option wrap = {.name = "wrap"};
    setting once = {&wrap, "once", .numbers = {GAIT_WRAP_ONCE}};
    playback playing;
    trail left = {0};
    bool played = playback_start(&playing, compiled, &(settings){&once, 1}) &&
                  playing.seconds <= LONGEST && trail_record(&left, &playing, RATE);
    playback_stop(&playing);
    const footprint *worst = NULL;
    for (int i = 0; played && i < left.print_count; i++)
        if (!worst || slip_of(&left.prints[i]) > slip_of(worst)) worst = &left.prints[i];
    if (!worst || slip_of(worst) < VISIBLE_SLIP * gait_skeleton_height(left.skeleton)) return;
    notice("%s: \"%s\" slips by %s while it is planted; matching keeps that unless feet are locked",
           clip_place(compiled->clips),
           gait_skeleton_joint_name(left.skeleton, left.feet[worst->foot].joints[0]),
           rounded(slip_of(worst), decimals_for(slip_of(worst))));
}
