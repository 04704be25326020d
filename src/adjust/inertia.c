/* Adds the decaying velocity offset of the last jump to a mix's root motion. See inertia.h. */
#include "adjust/inertia.h"

#include "pose/twist.h"

/* The seconds over which a velocity is measured. Over a whole tick it would depend on the tick
 * rate. Over a much shorter time, it would depend on which side of a key the jump fell. */
static const double VELOCITY_SECONDS = 1.0 / 240;

/* The integral of gt_inertia_curve. Using it keeps the path independent of the tick rate. */
static double curve_area(double fraction) {
    fraction = gt_min(fraction, 1);
    return fraction * (1 + fraction * fraction * (fraction / 2 - 1));
}

static gt_twist load_twist(const float parts[4]) {
    return (gt_twist){parts[0], parts[1], parts[2], parts[3]};
}

static void store_twist(float parts[4], gt_twist twist) {
    parts[0] = (float)twist.x;
    parts[1] = (float)twist.y;
    parts[2] = (float)twist.z;
    parts[3] = (float)twist.yaw;
}

/* The root's velocity over the first or the last moment of a mix, forwards in time. */
static gt_twist mix_root_velocity(const gt_played_mix *played, bool end, bool reverse) {
    double seconds = gt_min(VELOCITY_SECONDS, played->seconds);
    double fraction = seconds / played->seconds;
    gt_twist twist = gt_mix_twist(played->mix, end ? 1 - fraction : 0, end ? 1 : fraction);
    return gt_twist_scale(twist, (reverse ? -1 : 1) / seconds);
}

gait_delta gt_inertia_root(gt_inertia *inertia, const gt_played_mix *played, bool reverse) {
    if (inertia->is_requested) {
        /* A character that has not yet moved has no velocity to blend from. */
        inertia->seconds = inertia->has_velocity ? inertia->requested : 0;
        inertia->began = played->now - played->seconds;
        inertia->lacks_offset = true;
        inertia->is_requested = false;
    }
    if (played->seconds < GT_MIN_MEASURABLE_SECONDS) return gait_mix_root(played->mix);
    if (inertia->lacks_offset)
        store_twist(inertia->offset, gt_twist_add(load_twist(inertia->velocity),
                                                  mix_root_velocity(played, false, reverse), -1));
    gt_twist velocity = mix_root_velocity(played, true, reverse);
    gt_twist offset = load_twist(inertia->offset);
    double whole = inertia->seconds;
    double end = played->now - inertia->began;
    double start = gt_max(end - played->seconds, 0);
    gait_delta delta;
    if (start < whole) {
        double area = (curve_area(end / whole) - curve_area(start / whole)) * whole;
        delta = gt_twist_delta(
            gt_twist_add(gt_mix_root_twist(played->mix), offset, reverse ? -area : area));
        velocity = gt_twist_add(velocity, offset, gt_inertia_curve(gt_min(end / whole, 1)));
    } else {
        delta = gait_mix_root(played->mix);
    }
    store_twist(inertia->velocity, velocity);
    inertia->has_velocity = true;
    inertia->lacks_offset = false;
    return delta;
}
