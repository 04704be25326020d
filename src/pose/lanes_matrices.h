/* The kernels that make matrices. Each local one is multiplied by its parent's, two columns at a
 * time, straight into the host's memory. */
#ifndef GT_POSE_LANES_MATRICES_H
#define GT_POSE_LANES_MATRICES_H

#include "pose/lanes_local.h"

GT_SIMD float *matrix_at(gt_matrices matrices, int index) {
    return (void *)(matrices.bytes + (size_t)index * matrices.stride);
}

GT_SIMD gt_f8 combine(gt_v8 axes, gt_v8 by) {
    return gt_f8_add_product(gt_f8_add_product(gt_f8_mul(axes.x, by.x), axes.y, by.y), axes.z,
                             by.z);
}

/* parent * local, where the last row of local is 0 0 0 1. */
GT_SIMD void multiply(float *to, const float *parent, gt_v8 left, gt_v8 right) {
    gt_v8 axes = {gt_f8_load_twice(parent), gt_f8_load_twice(parent + 4),
                  gt_f8_load_twice(parent + 8)};
    gt_f8 origin = gt_f8_load_high(parent + 8);
    gt_f8_store(to, combine(axes, left));
    gt_f8_store(to + 8, gt_f8_add(combine(axes, right), origin));
}

/* Where a pose's matrices go. */
typedef struct target {
    const float *base;
    char *bytes;
    size_t stride;
    const char *next;
} target;

/* Packed matrices need no multiplying to be found. */
GT_SIMD float *find(target to, size_t offset, bool packed) {
    return (void *)(to.bytes + (packed ? offset : offset / sizeof(gait_matrix) * to.stride));
}

GT_SIMD void place(const gt_slot *slot, target to, bool packed, gt_v8 left, gt_v8 right) {
    const float *parent = slot->parent == GT_NO_SLOT ? to.base : find(to, slot->parent, packed);
    if (packed) GT_PREFETCH(to.next + slot->joint);
    multiply(find(to, slot->joint, packed), parent, left, right);
}

/* Places the first `count` joints of one half of a group. A lane must be a constant. */
GT_SIMD void place_half(const gt_slot *slots, int count, target to, bool packed,
                        const gt_half *half) {
    gt_v8 left = load_pair(half->pairs[0]), right = load_pair(half->pairs[1]);
    place(&slots[0], to, packed, spread(left, 0), spread(right, 0));
    if (count > 1) place(&slots[1], to, packed, spread(left, 1), spread(right, 1));
    if (count > 2) place(&slots[2], to, packed, spread(left, 2), spread(right, 2));
    if (count > 3) place(&slots[3], to, packed, spread(left, 3), spread(right, 3));
}

/* A joint waits for its parent, so the local matrices are made first, while nothing waits. The
 * compiler makes one loop for whole halves of packed matrices, and one for any. */
GT_SIMD_ENTRY void matrices(const gait_pose *pose, const gait_matrix *base, gt_matrices model,
                            const char *next) {
    enum { HALF = GT_LANES / 2, BATCH = 16 * GT_LANES };
    _Alignas(32) gt_half halves[BATCH / HALF];
    const gt_slot *slots = pose->skeleton->slots;
    const gt_group *group = pose->groups;
    target to = {base->m, model.bytes, model.stride, next};
    for (int joints = pose->written_joints; joints > 0; joints -= BATCH) {
        int left = gt_imin(joints, BATCH);
        for (int i = 0; i * HALF < left; i += 2)
            pair_columns(group++, &halves[i]);
        const gt_half *half = halves;
        for (; left >= HALF && model.stride == sizeof(gait_matrix); left -= HALF, slots += HALF)
            place_half(slots, HALF, to, true, half++);
        for (; left > 0; left -= HALF, slots += HALF)
            place_half(slots, left, to, false, half++);
    }
}

GT_SIMD_ENTRY void skinning(const gait_pose *pose, gt_skin_run skin, gt_matrices model,
                            gt_matrices out) {
    const gait_skeleton *skeleton = pose->skeleton;
    const int *joints = skeleton->skin_joints + skin.first;
    const gait_matrix *binds = skeleton->inverse_binds + skin.first;
    bool all = pose->written_joints == skeleton->joint_count;
    for (int i = 0; i < skin.count; i++)
        if (all || skeleton->joints[joints[i]].rank < pose->written_joints)
            multiply(matrix_at(out, i), matrix_at(model, joints[i]), spread_columns(binds[i].m),
                     spread_columns(binds[i].m + 8));
}

#endif
