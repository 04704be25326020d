/* The kernels that make matrices, and the table of all kernels. kernels.c includes this after
 * blend.h, once for each width.
 *
 * Local matrices are made eight at a time. Each is then multiplied by its parent's model matrix,
 * two columns at a time, straight into the host's memory. */

typedef struct gt_v8 {
    gt_f8 x, y, z;
} gt_v8;

GT_SIMD gt_v8 lanes_scaled_column(gt_f8 x, gt_f8 y, gt_f8 z, const float *scale) {
    gt_f8 by = gt_f8_load(scale);
    return (gt_v8){gt_f8_mul(x, by), gt_f8_mul(y, by), gt_f8_mul(z, by)};
}

GT_SIMD void lanes_local_columns(const gt_group *group, gt_v8 columns[4]) {
    gt_q8 q = gt_q8_load(group);
    gt_f8 one = gt_f8_splat(1);
    gt_f8 x2 = gt_f8_add(q.x, q.x);
    gt_f8 y2 = gt_f8_add(q.y, q.y);
    gt_f8 z2 = gt_f8_add(q.z, q.z);
    gt_f8 xx = gt_f8_mul(q.x, x2);
    gt_f8 yy = gt_f8_mul(q.y, y2);
    gt_f8 zz = gt_f8_mul(q.z, z2);
    gt_f8 xy = gt_f8_mul(q.x, y2);
    gt_f8 xz = gt_f8_mul(q.x, z2);
    gt_f8 yz = gt_f8_mul(q.y, z2);
    gt_f8 wx = gt_f8_mul(q.w, x2);
    gt_f8 wy = gt_f8_mul(q.w, y2);
    gt_f8 wz = gt_f8_mul(q.w, z2);
    gt_f8 not_xx = gt_f8_sub(one, xx);
    columns[0] = lanes_scaled_column(gt_f8_sub(gt_f8_sub(one, yy), zz), gt_f8_add(xy, wz),
                                     gt_f8_sub(xz, wy), group->scale[0]);
    columns[1] = lanes_scaled_column(gt_f8_sub(xy, wz), gt_f8_sub(not_xx, zz), gt_f8_add(yz, wx),
                                     group->scale[1]);
    columns[2] = lanes_scaled_column(gt_f8_add(xz, wy), gt_f8_sub(yz, wx), gt_f8_sub(not_xx, yy),
                                     group->scale[2]);
    columns[3] = (gt_v8){gt_f8_load(group->translation[0]), gt_f8_load(group->translation[1]),
                         gt_f8_load(group->translation[2])};
}

/* Two columns of four joints: one column in each half. */
GT_SIMD gt_v8 lanes_pair_up(gt_v8 a, gt_v8 b, bool high) {
    if (high) return (gt_v8){gt_f8_highs(a.x, b.x), gt_f8_highs(a.y, b.y), gt_f8_highs(a.z, b.z)};
    return (gt_v8){gt_f8_lows(a.x, b.x), gt_f8_lows(a.y, b.y), gt_f8_lows(a.z, b.z)};
}

GT_SIMD gt_v8 lanes_broadcast(gt_v8 pair, int lane) {
    return (gt_v8){gt_f8_spread(pair.x, lane), gt_f8_spread(pair.y, lane),
                   gt_f8_spread(pair.z, lane)};
}

GT_SIMD gt_v8 lanes_broadcast_columns(const float *two) {
    gt_f8 pair = gt_f8_load(two);
    return (gt_v8){gt_f8_spread(pair, 0), gt_f8_spread(pair, 1), gt_f8_spread(pair, 2)};
}

GT_SIMD gt_v8 lanes_load_pair(const float (*rows)[GT_LANES]) {
    return (gt_v8){gt_f8_load(rows[0]), gt_f8_load(rows[1]), gt_f8_load(rows[2])};
}

GT_SIMD void lanes_store_pair(float (*rows)[GT_LANES], gt_v8 pair) {
    gt_f8_store(rows[0], pair.x);
    gt_f8_store(rows[1], pair.y);
    gt_f8_store(rows[2], pair.z);
}

GT_SIMD void lanes_pair_columns(const gt_group *group, half_group_matrices *halves) {
    gt_v8 columns[4];
    lanes_local_columns(group, columns);
    lanes_store_pair(halves[0].pairs[0], lanes_pair_up(columns[0], columns[1], false));
    lanes_store_pair(halves[1].pairs[0], lanes_pair_up(columns[0], columns[1], true));
    lanes_store_pair(halves[0].pairs[1], lanes_pair_up(columns[2], columns[3], false));
    lanes_store_pair(halves[1].pairs[1], lanes_pair_up(columns[2], columns[3], true));
}

GT_SIMD float *lanes_matrix_at(gt_matrices matrices, int index) {
    return (void *)(matrices.bytes + (size_t)index * matrices.stride);
}

GT_SIMD gt_f8 lanes_combine(gt_v8 axes, gt_v8 by) {
    return gt_f8_add_product(gt_f8_add_product(gt_f8_mul(axes.x, by.x), axes.y, by.y), axes.z,
                             by.z);
}

typedef struct gt_m8 {
    gt_f8 left, right;
} gt_m8;

/* parent * local, where the last row of local is 0 0 0 1. */
GT_SIMD gt_m8 lanes_multiply(float *to, const float *parent, gt_v8 left, gt_v8 right) {
    gt_v8 axes = {gt_f8_load_twice(parent), gt_f8_load_twice(parent + 4),
                  gt_f8_load_twice(parent + 8)};
    gt_m8 product = {lanes_combine(axes, left),
                     gt_f8_add(lanes_combine(axes, right), gt_f8_load_high(parent + 8))};
    gt_f8_store(to, product.left);
    gt_f8_store(to + 8, product.right);
    return product;
}

GT_SIMD float *lanes_model_matrix(gt_matrices model, size_t offset, matrix_layout layout) {
    return (void *)(model.bytes + (layout == MATRICES_STRIDED
                                       ? offset / sizeof(gait_matrix) * model.stride
                                       : offset));
}

GT_SIMD void lanes_write_joint(const gt_slot *slot, matrix_target to, matrix_layout layout,
                               gt_v8 left, gt_v8 right) {
    size_t joint = slot->joint;
    const float *parent = slot->parent == GT_NO_SLOT
                              ? to.base
                              : lanes_model_matrix(to.output.model, slot->parent, layout);
    if (layout == MATRICES_PACKED) GT_PREFETCH(to.output.next + joint);
    gt_m8 product =
        lanes_multiply(lanes_model_matrix(to.output.model, joint, layout), parent, left, right);
    if (layout == MATRICES_STREAMED || (layout == MATRICES_STRIDED && to.output.stream)) {
        gt_f8_stream((void *)(to.output.stream + joint), product.left);
        gt_f8_stream((void *)(to.output.stream + joint + sizeof(gait_matrix) / 2), product.right);
    }
}

/* Writes the model matrices of the first `count` joints of half a group. It is unrolled because
 * each lane index must be a constant. */
GT_SIMD void lanes_write_half(const gt_slot *slots, int count, matrix_target to,
                              matrix_layout layout, const half_group_matrices *half) {
    gt_v8 left = lanes_load_pair(half->pairs[0]);
    gt_v8 right = lanes_load_pair(half->pairs[1]);
    lanes_write_joint(&slots[0], to, layout, lanes_broadcast(left, 0), lanes_broadcast(right, 0));
    if (count > 1)
        lanes_write_joint(&slots[1], to, layout, lanes_broadcast(left, 1),
                          lanes_broadcast(right, 1));
    if (count > 2)
        lanes_write_joint(&slots[2], to, layout, lanes_broadcast(left, 2),
                          lanes_broadcast(right, 2));
    if (count > 3)
        lanes_write_joint(&slots[3], to, layout, lanes_broadcast(left, 3),
                          lanes_broadcast(right, 3));
}

/* Computes local matrices, and meanwhile prefetches as many from `unfetched`, unless that is
 * NULL. */
GT_SIMD void lanes_make_locals(const gt_group *groups, int count, half_group_matrices *halves,
                               const char *unfetched) {
    for (int first = 0; first < count; first += GT_LANES, halves += 2) {
        for (size_t lane = 0; unfetched && first + GT_LANES <= count && lane < GT_LANES; lane++)
            GT_PREFETCH(unfetched + (first + lane) * sizeof(gait_matrix));
        lanes_pair_columns(groups++, halves);
    }
}

/* Each model matrix depends on its parent's, so the independent local matrices are computed
 * first. */
GT_SIMD_ENTRY void kernel_matrices(const gait_pose *pose, const gait_matrix *base,
                                   const gt_output *output) {
    enum { HALF = GT_LANES / 2, BATCH = 16 * GT_LANES };
    _Alignas(32) half_group_matrices halves[BATCH / HALF];
    const gt_slot *slots = pose->skeleton->slots;
    const gt_group *group = pose->groups;
    matrix_target to = {base->m, *output};
    bool packed = output->model.stride == sizeof(gait_matrix);
    const char *unfetched =
        packed && !output->stream && output->next == output->model.bytes ? output->next : NULL;
    for (int joints = pose->written_joints; joints > 0; joints -= BATCH) {
        int left = gt_imin(joints, BATCH);
        lanes_make_locals(group, left, halves, unfetched);
        group += (left + GT_LANES - 1) / GT_LANES;
        if (unfetched) unfetched += (size_t)left * sizeof(gait_matrix);
        const half_group_matrices *half = halves;
        for (; packed && !to.output.stream && left >= HALF; left -= HALF, slots += HALF)
            lanes_write_half(slots, HALF, to, MATRICES_PACKED, half++);
        for (; packed && left >= HALF; left -= HALF, slots += HALF)
            lanes_write_half(slots, HALF, to, MATRICES_STREAMED, half++);
        for (; left > 0; left -= HALF, slots += HALF)
            lanes_write_half(slots, left, to, MATRICES_STRIDED, half++);
    }
}

GT_SIMD_ENTRY void kernel_skinning(const gait_pose *pose, gt_skin_run skin, gt_matrices model,
                                   gt_matrices out) {
    const gait_skeleton *skeleton = pose->skeleton;
    const int *joints = skeleton->skin_joints + skin.first;
    const gait_matrix *binds = skeleton->inverse_binds + skin.first;
    bool all = pose->written_joints == skeleton->joint_count;
    for (int i = 0; i < skin.count; i++)
        if (all || skeleton->joints[joints[i]].rank < pose->written_joints)
            lanes_multiply(lanes_matrix_at(out, i), lanes_matrix_at(model, joints[i]),
                           lanes_broadcast_columns(binds[i].m),
                           lanes_broadcast_columns(binds[i].m + 8));
}

static const gt_kernels POSE_KERNELS = {kernel_sum_clips, kernel_sum_pose, kernel_normalise,
                                        kernel_over,      kernel_add,      kernel_matrices,
                                        kernel_skinning};
