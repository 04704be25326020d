/* The curves of skeletons, clips and poses: their validation and their public accessors. */
#include "pose/curves.h"

#include "core/checks.h"
#include "core/limits.h"
#include "core/names.h"
#include "pose/checks.h"
#include "pose/mirror.h"

static bool stored_curve_is_valid(const gait_skeleton *skeleton, gt_skeleton_curve curve) {
    bool is_morph = gt_skeleton_has(skeleton, curve.joint) && curve.target >= 0;
    return gt_is_name(skeleton->curve_names, skeleton->curve_names_size, curve.name) &&
           (is_morph || (curve.joint == GAIT_NONE && curve.target == GAIT_NONE)) &&
           fabsf(curve.rest) <= GT_MAX_CURVE_VALUE;
}

gait_status gt_skeleton_finish_curves(gait_skeleton *skeleton, gait_error *error) {
    if (skeleton->curve_count > GT_MAX_CURVES)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "%d curves; the limit is %d", skeleton->curve_count,
                       GT_MAX_CURVES);
    /* Names follow each other in the curves' order, so their bytes identify the numbering. */
    size_t next = 0;
    for (int i = 0; i < skeleton->curve_count; i++) {
        gt_skeleton_curve curve = skeleton->curves[i];
        if (!stored_curve_is_valid(skeleton, curve) || (size_t)curve.name != next)
            return GT_BAD_DATA(error, "curve %d has a name, joint or value out of range", i);
        next += strlen(skeleton->curve_names + next) + 1;
    }
    skeleton->curve_signature = gt_name_hash(skeleton->curve_names, next);
    return GAIT_OK;
}

gait_status gt_skeleton_check_curve(const gait_skeleton *skeleton, int curve, gait_error *error) {
    if (gt_is_index(curve, skeleton->curve_count)) return GAIT_OK;
    return GT_BAD_ARGUMENT(error, "there is no curve %d; the skeleton has %d", curve,
                           skeleton->curve_count);
}

/* Curves must use consecutive runs of keys, so that no key is checked twice. */
gait_status gt_clip_check_curves(const gait_clip *clip, gait_error *error) {
    for (int i = 0, next = 0; i < clip->curve_count; i++) {
        gt_clip_curve curve = clip->curves[i];
        if (!gt_is_index(curve.curve, clip->skeleton->curve_count) ||
            (i > 0 && curve.curve <= clip->curves[i - 1].curve) || curve.first != next ||
            curve.count < 1 || !gt_is_subrange(curve.first, curve.count, clip->curve_key_count))
            return GT_BAD_DATA(error, "curve %d is out of range or order", i);
        const gt_curve_key *keys = clip->curve_keys + curve.first;
        for (int k = 0; k < curve.count; k++)
            if (!isfinite(keys[k].time) || !(fabsf(keys[k].value) <= GT_MAX_CURVE_VALUE) ||
                (k > 0 && keys[k].time < keys[k - 1].time))
                return GT_BAD_DATA(error, "key %d of curve %d is out of range or order", k, i);
        next += curve.count;
    }
    return GAIT_OK;
}

int gt_skeleton_curve_named(const gait_skeleton *skeleton, const char *name) {
    for (int i = 0; i < skeleton->curve_count; i++)
        if (strcmp(skeleton->curve_names + skeleton->curves[i].name, name) == 0) return i;
    return GAIT_NONE;
}

int gait_skeleton_curve_count(const gait_skeleton *skeleton) {
    return skeleton ? skeleton->curve_count : 0;
}

const char *gait_skeleton_curve_name(const gait_skeleton *skeleton, int curve) {
    if (!gt_is_index(curve, gait_skeleton_curve_count(skeleton))) return NULL;
    return skeleton->curve_names + skeleton->curves[curve].name;
}

int gait_skeleton_curve_morph(const gait_skeleton *skeleton, int curve, int *target) {
    bool exists = gt_is_index(curve, gait_skeleton_curve_count(skeleton));
    if (target) *target = exists ? skeleton->curves[curve].target : GAIT_NONE;
    return exists ? skeleton->curves[curve].joint : GAIT_NONE;
}

static const char *skeleton_curve_label(const void *skeleton, int curve) {
    return gait_skeleton_curve_name(skeleton, curve);
}

gait_status gait_skeleton_find_curve(const gait_skeleton *skeleton, const char *name, int *curve,
                                     gait_error *error) {
    gt_names names = {"curve", skeleton, skeleton_curve_label, gait_skeleton_curve_count(skeleton)};
    return gt_names_find(&names, name, curve, error);
}

int gait_clip_curve_count(const gait_clip *clip) {
    return clip ? clip->curve_count : 0;
}

int gait_clip_curve(const gait_clip *clip, int index) {
    if (!gt_is_index(index, gait_clip_curve_count(clip))) return GAIT_NONE;
    int curve = clip->curves[index].curve;
    if (!clip->mirror) return curve;
    /* The mirror may have been made for another pack's skeleton. */
    const gait_skeleton *mirrored = clip->mirror->skeleton;
    int own = gt_curve_index_in(mirrored, clip->skeleton, curve);
    if (own == GAIT_NONE) return curve;
    int twin = gt_curve_index_in(clip->skeleton, mirrored, clip->mirror->curve_partners[own]);
    return twin == GAIT_NONE ? curve : twin;
}

double gait_pose_curve(const gait_pose *pose, int curve) {
    return pose && gt_is_index(curve, pose->skeleton->curve_count) ? gt_pose_curves(pose)[curve]
                                                                   : 0;
}

gait_status gait_pose_set_curve(gait_pose *pose, int curve, double value, gait_error *error) {
    if (!pose) return GT_BAD_ARGUMENT(error, "no pose");
    GT_TRY(gt_skeleton_check_curve(pose->skeleton, curve, error));
    GT_TRY(
        gt_check_within(value, -GT_MAX_CURVE_VALUE, GT_MAX_CURVE_VALUE, "a curve's value", error));
    gt_pose_curves(pose)[curve] = (float)value;
    return GAIT_OK;
}
