/* Applies a step's per-axis root modes, to the root delta and to the sampled pose.
 *
 * Let M be the extracted motion and P the root's whole path, so that the performance is M * pose.
 * Discarding holds some axes of P at their first frame, which leaves a path D and a performance D
 * P^-1 M * pose. The actor follows a curve F, so the pose keeps F^-1 of that performance. */
#include "pose/step.h"

static const gait_motion *step_root_path(const gt_step *step) {
    return step->clip ? &step->clip->path : step->motion;
}

/* Returns `a`, with the axes that are in this mode taken from `b`. */
static gait_delta replace_axes(const gt_step *step, gait_axis_mode mode, gait_delta a,
                               gait_delta b) {
    const uint8_t *axes = step->axes;
    return (gait_delta){
        axes[GAIT_AXIS_X] == mode ? b.x : a.x, axes[GAIT_AXIS_Y] == mode ? b.y : a.y,
        axes[GAIT_AXIS_Z] == mode ? b.z : a.z, axes[GAIT_AXIS_YAW] == mode ? b.yaw : a.yaw};
}

static bool step_has_mode(const gt_step *step, gait_axis_mode mode) {
    const uint8_t *axes = step->axes;
    return axes[GAIT_AXIS_X] == mode || axes[GAIT_AXIS_Y] == mode || axes[GAIT_AXIS_Z] == mode ||
           axes[GAIT_AXIS_YAW] == mode;
}

/* Returns F, the curve that the actor follows, from M and P at one time. */
static gait_delta forwarded_of(const gt_step *step, gait_delta motion, gait_delta path) {
    gait_delta extracted = replace_axes(step, GAIT_AXIS_EXTRACTED, GT_DELTA_ZERO, motion);
    return replace_axes(step, GAIT_AXIS_FORWARD, extracted, path);
}

/* A step with modes has a course only if it follows its path, and takes no height from M. */
static gait_delta forwarded_at(const gt_step *step, double time) {
    gait_delta path = gait_motion_at(step_root_path(step), time);
    if (gt_step_course(step)) return (gait_delta){path.x, 0, path.z, path.yaw};
    return forwarded_of(step, gait_motion_at(gt_step_motion(step), time), path);
}

/* A timeline samples a curve only at its own ends and at the two playheads, so four keys can stand
 * in for F. */
static gait_delta forwarded_delta(const gt_step *step, double from, double to) {
    const gt_timeline *timeline = &step->timeline;
    if (gt_step_stays_in_lap(step, from, to))
        return gait_delta_between(forwarded_at(step, from), forwarded_at(step, to));
    double a = gt_timeline_fold(timeline, from).time;
    double b = gt_timeline_fold(timeline, to).time;
    double wanted[] = {timeline->from, gt_min(a, b), gt_max(a, b), timeline->to};
    double times[4];
    gait_delta keys[4];
    int count = 0;
    for (int i = 0; i < GT_COUNT(wanted); i++) {
        if (count > 0 && wanted[i] <= times[count - 1]) continue;
        times[count] = wanted[i];
        keys[count++] = forwarded_at(step, wanted[i]);
    }
    gait_motion curve = gt_motion_view(times, keys, count);
    return gt_timeline_delta(timeline, &curve, from, to);
}

gait_delta gt_step_delta(const gt_step *step, double from, double to) {
    if (gt_step_has_modes(step)) return forwarded_delta(step, from, to);
    const gait_motion *motion = gt_step_motion(step);
    if (gt_step_stays_in_lap(step, from, to) && from != to)
        return gait_delta_between(gait_motion_at(motion, from), gait_motion_at(motion, to));
    return gt_timeline_delta(&step->timeline, motion, from, to);
}

void gt_step_unusual_twist(const gt_step *step, double from, double to, gt_twist *twist) {
    const gt_course *course = gt_step_course(step);
    const gt_timeline *timeline = &step->timeline;
    double wrapped = timeline->from + (to - timeline->to);
    bool passes_seam = timeline->wrap == GAIT_WRAP_LOOP && from >= timeline->from &&
                       from < timeline->to && to >= timeline->to && wrapped < from;
    if (!course || !passes_seam) {
        *twist = gt_twist_of(gt_step_delta(step, from, to));
        return;
    }
    *twist = GT_TWIST_ZERO;
    gt_course_add(course, from, timeline->to, 1, twist);
    gt_course_add(course, timeline->from, wrapped, 1, twist);
}

gait_delta gt_step_shift(const gt_step *step, double time, bool pin_root) {
    const gait_motion *path = &step->clip->path;
    gait_delta root = gait_motion_at(path, time);
    gait_delta motion = gait_motion_at(gt_step_motion(step), time);
    if (pin_root) return gait_delta_between(root, motion);
    gait_delta forwarded = forwarded_of(step, motion, root);
    if (!step_has_mode(step, GAIT_AXIS_DISCARD)) return gait_delta_between(forwarded, motion);
    gait_delta kept =
        replace_axes(step, GAIT_AXIS_DISCARD, root, gait_motion_at(path, step->clip->from));
    return gait_delta_then(gait_delta_between(forwarded, kept), gait_delta_between(root, motion));
}

/* Transforms all top-level joints, so that everything the actor would carry moves, such as IK feet
 * that are siblings of the hips. */
static void shift_top_joints(const gait_skeleton *skeleton, gait_delta shift, gt_quat yaw_rotation,
                             const gt_chunk *chunk, gt_group *groups) {
    const int *child_runs = skeleton->child_runs + (ptrdiff_t)chunk->first * GT_LANES;
    int count = gt_imin(chunk->count * GT_LANES, skeleton->joint_count - chunk->first * GT_LANES);
    for (int i = child_runs[0]; i < count; i += 1 + child_runs[i + 1]) {
        gait_transform top = gt_group_get(&groups[i / GT_LANES], i % GT_LANES);
        top.translation = gt_vec_floats(gt_delta_apply(shift, gt_vec_from(top.translation)));
        top.rotation = gt_quat_floats(gt_quat_mul(yaw_rotation, gt_quat_from(top.rotation)));
        gt_group_set(&groups[i / GT_LANES], i % GT_LANES, &top);
    }
}

/* Returns the local rotation that gives the root its rest orientation in model space. Its ancestors
 * may lie outside the chunk, so they are sampled again. */
static gt_quat root_rest_rotation(const gt_kernels *kernels, const gait_clip *clip, double time,
                                  gt_quat yaw_rotation) {
    const gt_joint *joints = clip->skeleton->joints;
    if (joints[clip->root].parent == GAIT_NONE) yaw_rotation = GT_QUAT_IDENTITY;
    gt_quat at_rest = gt_quat_from(joints[clip->root].rest.rotation);
    gt_quat above = GT_QUAT_IDENTITY;
    for (int up = joints[clip->root].parent; up != GAIT_NONE; up = joints[up].parent) {
        gt_group group;
        gt_sample_clip(kernels, clip, time, joints[up].rank / GT_LANES, 1, &group);
        gait_quat local = gt_group_get(&group, joints[up].rank % GT_LANES).rotation;
        above = gt_quat_mul(gt_quat_from(local), above);
        at_rest = gt_quat_mul(gt_quat_from(joints[up].rest.rotation), at_rest);
    }
    return gt_quat_unit(gt_quat_mul(gt_quat_inverse(gt_quat_mul(yaw_rotation, above)), at_rest));
}

void gt_apply_root_modes(const gt_kernels *kernels, const gt_step *step, double time, bool pin_root,
                         const gt_chunk *chunk, gt_group *groups) {
    const gait_clip *clip = step->clip;
    gait_delta shift = gt_step_shift(step, time, pin_root);
    gt_quat yaw_rotation = gt_quat_yaw(shift.yaw);
    shift_top_joints(clip->skeleton, shift, yaw_rotation, chunk, groups);
    if (clip->root == GAIT_NONE || !(pin_root || step->zero_root_rotation)) return;
    int lane = clip->skeleton->joints[clip->root].rank - chunk->first * GT_LANES;
    if (lane < 0 || lane >= chunk->count * GT_LANES) return;
    gait_transform root = gt_group_get(&groups[lane / GT_LANES], lane % GT_LANES);
    root.rotation = gt_quat_floats(root_rest_rotation(kernels, clip, time, yaw_rotation));
    gt_group_set(&groups[lane / GT_LANES], lane % GT_LANES, &root);
}
