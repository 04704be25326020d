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

typedef struct gt_m8 {
    gt_f8 left, right;
} gt_m8;

/* parent * local, where the last row of local is 0 0 0 1. */
GT_SIMD gt_m8 multiply(float *to, const float *parent, gt_v8 left, gt_v8 right) {
    gt_v8 axes = {gt_f8_load_twice(parent), gt_f8_load_twice(parent + 4),
                  gt_f8_load_twice(parent + 8)};
    gt_m8 product = {combine(axes, left),
                     gt_f8_add(combine(axes, right), gt_f8_load_high(parent + 8))};
    gt_f8_store(to, product.left);
    gt_f8_store(to + 8, product.right);
    return product;
}

/* A constant at each call, so that the compiler makes a loop for each. Packed matrices need no
 * multiplying to be found. */
typedef enum layout { ANY, PACKED, STREAMED } layout;

typedef struct target {
    const float *base;
    gt_output output;
} target;

GT_SIMD float *find(gt_matrices model, size_t offset, layout as) {
    return (void *)(model.bytes +
                    (as == ANY ? offset / sizeof(gait_matrix) * model.stride : offset));
}

GT_SIMD void place(const gt_slot *slot, target to, layout as, gt_v8 left, gt_v8 right) {
    size_t joint = slot->joint;
    const float *parent =
        slot->parent == GT_NO_SLOT ? to.base : find(to.output.model, slot->parent, as);
    if (as == PACKED) GT_PREFETCH(to.output.next + joint);
    gt_m8 product = multiply(find(to.output.model, joint, as), parent, left, right);
    if (as == STREAMED || (as == ANY && to.output.stream)) {
        gt_f8_stream((void *)(to.output.stream + joint), product.left);
        gt_f8_stream((void *)(to.output.stream + joint + sizeof(gait_matrix) / 2), product.right);
    }
}

/* Places the first `count` joints of one half of a group. A lane must be a constant. */
GT_SIMD void place_half(const gt_slot *slots, int count, target to, layout as,
                        const gt_half *half) {
    gt_v8 left = load_pair(half->pairs[0]), right = load_pair(half->pairs[1]);
    place(&slots[0], to, as, spread(left, 0), spread(right, 0));
    if (count > 1) place(&slots[1], to, as, spread(left, 1), spread(right, 1));
    if (count > 2) place(&slots[2], to, as, spread(left, 2), spread(right, 2));
    if (count > 3) place(&slots[3], to, as, spread(left, 3), spread(right, 3));
}

/* Meanwhile fetches as many matrices from `unfetched`, unless that is NULL. */
GT_SIMD void make_locals(const gt_group *groups, int count, gt_half *halves,
                         const char *unfetched) {
    for (int first = 0; first < count; first += GT_LANES, halves += 2) {
        for (size_t lane = 0; unfetched && first + GT_LANES <= count && lane < GT_LANES; lane++)
            GT_PREFETCH(unfetched + (first + lane) * sizeof(gait_matrix));
        pair_columns(groups++, halves);
    }
}

/* A joint waits for its parent, so the local matrices are made first, while nothing waits. */
GT_SIMD_ENTRY void matrices(const gait_pose *pose, const gait_matrix *base,
                            const gt_output *output) {
    enum { HALF = GT_LANES / 2, BATCH = 16 * GT_LANES };
    _Alignas(32) gt_half halves[BATCH / HALF];
    const gt_slot *slots = pose->skeleton->slots;
    const gt_group *group = pose->groups;
    target to = {base->m, *output};
    bool packed = output->model.stride == sizeof(gait_matrix);
    const char *unfetched =
        packed && !output->stream && output->next == output->model.bytes ? output->next : NULL;
    for (int joints = pose->written_joints; joints > 0; joints -= BATCH) {
        int left = gt_imin(joints, BATCH);
        make_locals(group, left, halves, unfetched);
        group += (left + GT_LANES - 1) / GT_LANES;
        if (unfetched) unfetched += (size_t)left * sizeof(gait_matrix);
        const gt_half *half = halves;
        for (; packed && !to.output.stream && left >= HALF; left -= HALF, slots += HALF)
            place_half(slots, HALF, to, PACKED, half++);
        for (; packed && left >= HALF; left -= HALF, slots += HALF)
            place_half(slots, HALF, to, STREAMED, half++);
        for (; left > 0; left -= HALF, slots += HALF)
            place_half(slots, left, to, ANY, half++);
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
