/* The modes of a step's axes. With M the extracted motion and P the root's whole path, the
 * performance is M * pose. Discarding holds parts of P at their first frame, which leaves a path D
 * and a performance D P^-1 M * pose. The actor takes a curve F, so the pose keeps F^-1 of that. */
#include "pose/playing.h"

static const gait_motion *path_of(const gt_step *step) {
    return step->clip ? &step->clip->path : step->motion;
}

/* `a`, with the axes that are in this mode taken from `b`. */
static gait_delta pick(const gt_step *step, gait_axis_mode mode, gait_delta a, gait_delta b) {
    const uint8_t *axes = step->axes;
    return (gait_delta){
        axes[GAIT_AXIS_X] == mode ? b.x : a.x, axes[GAIT_AXIS_Y] == mode ? b.y : a.y,
        axes[GAIT_AXIS_Z] == mode ? b.z : a.z, axes[GAIT_AXIS_YAW] == mode ? b.yaw : a.yaw};
}

/* F(time) */
static gait_delta forwarded(const gt_step *step, double time) {
    gait_delta extracted =
        pick(step, GAIT_AXIS_EXTRACTED, GT_DELTA_ZERO, gait_motion_at(gt_step_motion(step), time));
    return pick(step, GAIT_AXIS_FORWARD, extracted, gait_motion_at(path_of(step), time));
}

/* A timeline reads a curve only at its own ends and at the two playheads, so four keys stand for F.
 */
static gait_delta forwarded_delta(const gt_step *step, double from, double to) {
    const gt_timeline *timeline = &step->timeline;
    double a = gt_timeline_fold(timeline, from).time, b = gt_timeline_fold(timeline, to).time;
    double wanted[] = {timeline->from, gt_min(a, b), gt_max(a, b), timeline->to}, times[4];
    gait_delta keys[4];
    int count = 0;
    for (int i = 0; i < GT_COUNT(wanted); i++) {
        if (count > 0 && wanted[i] <= times[count - 1]) continue;
        times[count] = wanted[i];
        keys[count++] = forwarded(step, wanted[i]);
    }
    gait_motion curve = gt_motion_view(times, keys, count);
    return gt_timeline_delta(timeline, &curve, from, to);
}

gait_delta gt_step_delta(const gt_step *step, double from, double to) {
    if (gt_step_has_modes(step)) return forwarded_delta(step, from, to);
    return gt_timeline_delta(&step->timeline, gt_step_motion(step), from, to);
}

gait_delta gt_step_shift(const gt_step *step, double time, bool pin_root) {
    const gait_motion *path = &step->clip->path;
    gait_delta root = gait_motion_at(path, time);
    gait_delta onto_root = gait_delta_between(root, gait_motion_at(gt_step_motion(step), time));
    if (pin_root) return onto_root;
    gait_delta kept = pick(step, GAIT_AXIS_DISCARD, root, gait_motion_at(path, step->clip->from));
    return gait_delta_then(gait_delta_between(forwarded(step, time), kept), onto_root);
}
