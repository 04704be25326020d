/* The heading is the twist about +Y that is left when the tilt since the first frame is taken out.
 * Near upside down the least wobble swings that twist right round, so there the body's spin about
 * +Y is added up instead, and mended to meet the twist once the body is upright again. */
#include "extract/heading.h"

/* The twist is trusted while cos^2(tilt / 2) is above this: up to a tilt of 120 degrees. */
static const double UPRIGHT = 0.25;

static double spin_between(gt_quat before, gt_quat after) {
    return gt_quat_twist(gt_quat_mul(after, gt_quat_inverse(before)));
}

/* Spreads a correction over the keys after `first`, up to `last`. */
static void mend(gt_keys *trace, int first, int last, double correction) {
    double span = trace->times[last] - trace->times[first];
    for (int i = first + 1; i <= last; i++)
        trace->keys[i].yaw += correction * (trace->times[i] - trace->times[first]) / span;
}

void gt_heading_follow(const gt_quat *rotations, gt_keys *trace) {
    gt_quat undo_first = gt_quat_inverse(rotations[0]);
    int trusted = 0;
    trace->keys[0].yaw = 0;
    for (int i = 1; i < trace->count; i++) {
        gt_quat since = gt_quat_mul(rotations[i], undo_first);
        bool upright = since.y * since.y + since.w * since.w >= UPRIGHT;
        double yaw = trace->keys[i - 1].yaw;
        if (!upright || trusted < i - 1) yaw += spin_between(rotations[i - 1], rotations[i]);
        trace->keys[i].yaw = yaw;
        if (!upright) continue;
        mend(trace, trusted, i, gt_wrap_angle(gt_quat_twist(since) - yaw));
        trusted = i;
    }
}
