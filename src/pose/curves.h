/* Curves: the named numbers that a pose holds beside its joints.
 *
 * Skeletons with the same joints share clips and poses even if their curves differ, as a
 * character's pack and a pack of body animations do. Curves are then matched by name. */
#ifndef GT_POSE_CURVES_H
#define GT_POSE_CURVES_H

#include "pose/mix.h"

/* Validates a skeleton's stored curves, whatever they hold, and sets its curve signature. */
gait_status gt_skeleton_finish_curves(gait_skeleton *skeleton, gait_error *error);

gait_status gt_skeleton_check_curve(const gait_skeleton *skeleton, int curve, gait_error *error);

/* Validates a clip's stored curves, whatever they hold. */
gait_status gt_clip_check_curves(const gait_clip *clip, gait_error *error);

static inline bool gt_skeleton_same_curves(const gait_skeleton *a, const gait_skeleton *b) {
    return a->curve_signature == b->curve_signature && a->curve_count == b->curve_count;
}

/* Returns the index of the curve with this name, or GAIT_NONE. */
int gt_skeleton_curve_named(const gait_skeleton *skeleton, const char *name);

/* Returns the index in `to` of a curve of `from`, or GAIT_NONE. */
static inline int gt_curve_index_in(const gait_skeleton *to, const gait_skeleton *from, int curve) {
    if (gt_skeleton_same_curves(to, from)) return curve;
    return gt_skeleton_curve_named(to, from->curve_names + from->curves[curve].name);
}

/* Each of these sets all of a pose's curves, and leaves its joints alone. */
void gt_mix_curves(const gait_mix *mix, gait_pose *pose);
void gt_pose_sample_curves(gait_pose *pose, const gait_clip *clip, double time);
void gt_pose_copy_curves(gait_pose *pose, const gait_pose *source);

#endif
