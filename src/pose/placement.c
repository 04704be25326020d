#include "pose/placement.h"

/* Shifting the top joints carries along all that the actor would, such as feet beside the hips. */
static void shift_top_joints(const gait_skeleton *skeleton, gait_delta shift, gt_quat turn,
                             const gt_chunk *chunk, gt_group *groups) {
    const gt_link *links = skeleton->links + (ptrdiff_t)chunk->first * GT_LANES;
    int count = gt_imin(chunk->count * GT_LANES, skeleton->joint_count - chunk->first * GT_LANES);
    for (int i = 0; i < count; i++) {
        if (links[i].parent != GAIT_NONE) continue;
        gait_transform top = gt_group_get(&groups[i / GT_LANES], i % GT_LANES);
        top.translation = gt_vec_floats(gt_delta_apply(shift, gt_vec_from(top.translation)));
        top.rotation = gt_quat_floats(gt_quat_mul(turn, gt_quat_from(top.rotation)));
        gt_group_set(&groups[i / GT_LANES], i % GT_LANES, &top);
    }
}

/* The local rotation that leaves the root, in the character's space, as it is at rest. Its parents
 * may lie outside the chunk, so they are sampled afresh. */
static gt_quat unturned_root(const gt_kernels *kernels, const gait_clip *clip, double time,
                             gt_quat turn) {
    const gt_joint *joints = clip->skeleton->joints;
    if (joints[clip->root].parent == GAIT_NONE) turn = GT_QUAT_IDENTITY;
    gt_quat at_rest = gt_quat_from(joints[clip->root].rest.rotation), above = GT_QUAT_IDENTITY;
    for (int up = joints[clip->root].parent; up != GAIT_NONE; up = joints[up].parent) {
        gt_group group;
        gt_sample_clip(kernels, clip, time, joints[up].rank / GT_LANES, 1, &group);
        gait_quat local = gt_group_get(&group, joints[up].rank % GT_LANES).rotation;
        above = gt_quat_mul(gt_quat_from(local), above);
        at_rest = gt_quat_mul(gt_quat_from(joints[up].rest.rotation), at_rest);
    }
    return gt_quat_unit(gt_quat_mul(gt_quat_inverse(gt_quat_mul(turn, above)), at_rest));
}

void gt_place_root(const gt_kernels *kernels, const gt_step *step, double time, bool pin_root,
                   const gt_chunk *chunk, gt_group *groups) {
    const gait_clip *clip = step->clip;
    gait_delta shift = gt_step_shift(step, time, pin_root);
    gt_quat turn = gt_quat_yaw(shift.yaw);
    shift_top_joints(clip->skeleton, shift, turn, chunk, groups);
    if (clip->root == GAIT_NONE || !(pin_root || step->zero_root_rotation)) return;
    int lane = clip->skeleton->joints[clip->root].rank - chunk->first * GT_LANES;
    if (lane < 0 || lane >= chunk->count * GT_LANES) return;
    gait_transform root = gt_group_get(&groups[lane / GT_LANES], lane % GT_LANES);
    root.rotation = gt_quat_floats(unturned_root(kernels, clip, time, turn));
    gt_group_set(&groups[lane / GT_LANES], lane % GT_LANES, &root);
}
