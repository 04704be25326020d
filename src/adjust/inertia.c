#include "adjust/inertia.h"

#include "pose/twist.h"

/* The integral of gt_inertia_curve, so that the path does not depend on the rate of ticks. */
static double curve_area(double share) {
    share = gt_min(share, 1);
    return share * (1 + share * share * (share / 2 - 1));
}

static gt_twist load(const float parts[4]) {
    return (gt_twist){parts[0], parts[1], parts[2], parts[3]};
}

static void store(float parts[4], gt_twist twist) {
    parts[0] = (float)twist.x, parts[1] = (float)twist.y;
    parts[2] = (float)twist.z, parts[3] = (float)twist.yaw;
}

gait_delta gt_inertia_step(gt_inertia *inertia, gait_delta delta, double now, double dt) {
    if (inertia->is_asked) {
        /* A character that has not yet moved has nothing to jump from. */
        inertia->seconds = inertia->has_velocity ? inertia->asked : 0;
        inertia->began = now;
        inertia->lacks_offset = true;
        inertia->is_asked = false;
    }
    if (fabs(dt) < GT_MEASURABLE) return delta;
    gt_twist twist = gt_twist_of(delta);
    if (inertia->lacks_offset)
        store(inertia->offset, gt_twist_add(load(inertia->velocity), twist, -1 / dt));
    double since = now - inertia->began, whole = inertia->seconds;
    if (since < whole) {
        double area = curve_area((since + fabs(dt)) / whole) - curve_area(since / whole);
        twist = gt_twist_add(twist, load(inertia->offset), copysign(area * whole, dt));
        delta = gt_twist_delta(twist);
    }
    store(inertia->velocity, gt_twist_scale(twist, 1 / dt));
    inertia->has_velocity = true;
    inertia->lacks_offset = false;
    return delta;
}
