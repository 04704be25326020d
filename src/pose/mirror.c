#include "pose/mirror.h"

enum { WINDOW_GROUPS = 10 }; /* sampled at a time; partners may lie anywhere in the skeleton */

static gait_transform reflect(const gt_reflection *by, gait_transform local, bool additive) {
    gt_quat before = gt_quat_from(by->before), after = gt_quat_from(by->after);
    /* An additive rotation acts within the joint's own frame. */
    gt_quat outer = additive ? gt_quat_inverse(after) : before;
    gt_quat rotation = gt_quat_mul(gt_quat_mul(outer, gt_quat_from(local.rotation)), after);
    gt_vec offset = gt_quat_apply(before, gt_vec_from(local.translation));
    float scale[] = {local.scale.x, local.scale.y, local.scale.z};
    return (gait_transform){gt_vec_floats(gt_vec_scale(offset, -1)),
                            gt_quat_floats(rotation),
                            {scale[by->axes[0]], scale[by->axes[1]], scale[by->axes[2]]}};
}

void gt_sample_mirrored(const gt_kernels *kernels, const gait_clip *clip, double time, int first,
                        int count, gt_group *groups) {
    _Alignas(32) gt_group window[WINDOW_GROUPS];
    const gait_skeleton *skeleton = clip->skeleton;
    gt_sample sample = gt_sample_at(clip, time, 1);
    for (int start = 0; start < skeleton->group_count; start += WINDOW_GROUPS) {
        int length = gt_imin(WINDOW_GROUPS, skeleton->group_count - start);
        gt_chunk chunk = gt_chunk_of(skeleton, start, length, clip->additive);
        gt_sum_clips(kernels, &chunk, window, &sample, 1, 0, true);
        for (int lane = 0; lane < count * GT_LANES; lane++) {
            int rank = first * GT_LANES + lane;
            const gt_reflection *by = &clip->mirror->reflections[rank];
            int from = (by->source == GAIT_NONE ? rank : by->source) - start * GT_LANES;
            if (from < 0 || from >= length * GT_LANES) continue;
            gait_transform local = gt_group_get(&window[from / GT_LANES], from % GT_LANES);
            if (by->source != GAIT_NONE) local = reflect(by, local, clip->additive);
            gt_group_set(&groups[lane / GT_LANES], lane % GT_LANES, &local);
        }
    }
}
