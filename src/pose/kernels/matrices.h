/* The kernels that make matrices.
 *
 * Local matrices are made for eight joints at a time. Each is then multiplied by its
 * parent's model matrix, straight into the host's memory. */

/* The upper left of a matrix, in each lane. The indices are the column and the row. */
typedef struct gt_basis_lanes {
    gt_fv m[3][3];
} gt_basis_lanes;

/* Three rows of a matrix whose last row is 0 0 0 1. Each element fills its column's quarter. */
typedef struct gt_matrix_rows {
    gt_f16 x, y, z;
} gt_matrix_rows;

/* Converts the unit quaternion in each lane. */
GT_SIMD gt_basis_lanes lanes_rotation_basis(gt_fv x, gt_fv y, gt_fv z, gt_fv w) {
    gt_fv one = gt_fv_splat(1);
    gt_fv x2 = gt_fv_add(x, x);
    gt_fv y2 = gt_fv_add(y, y);
    gt_fv z2 = gt_fv_add(z, z);
    gt_fv xx = gt_fv_mul(x, x2);
    gt_fv yy = gt_fv_mul(y, y2);
    gt_fv zz = gt_fv_mul(z, z2);
    gt_fv xy = gt_fv_mul(x, y2);
    gt_fv xz = gt_fv_mul(x, z2);
    gt_fv yz = gt_fv_mul(y, z2);
    gt_fv wx = gt_fv_mul(w, x2);
    gt_fv wy = gt_fv_mul(w, y2);
    gt_fv wz = gt_fv_mul(w, z2);
    gt_fv not_xx = gt_fv_sub(one, xx);
    return (gt_basis_lanes){
        {{gt_fv_sub(gt_fv_sub(one, yy), zz), gt_fv_add(xy, wz), gt_fv_sub(xz, wy)},
         {gt_fv_sub(xy, wz), gt_fv_sub(not_xx, zz), gt_fv_add(yz, wx)},
         {gt_fv_add(xz, wy), gt_fv_sub(yz, wx), gt_fv_sub(not_xx, yy)}}};
}

GT_SIMD void lanes_scale_column(gt_basis_lanes *basis, int column, gt_fv by) {
    GT_UNROLLED
    for (int row = 0; row < 3; row++)
        basis->m[column][row] = gt_fv_mul(basis->m[column][row], by);
}

/* Writes the local matrices of a register's worth of a group's joints, from `lane` on. */
GT_SIMD void lanes_make_locals(const gt_group *group, int lane, gt_four_locals *locals) {
    gt_basis_lanes basis = lanes_rotation_basis(
        gt_fv_load(group->rotation[0] + lane), gt_fv_load(group->rotation[1] + lane),
        gt_fv_load(group->rotation[2] + lane), gt_fv_load(group->rotation[3] + lane));
    GT_UNROLLED
    for (int column = 0; column < 3; column++)
        lanes_scale_column(&basis, column, gt_fv_load(group->scale[column] + lane));
    ptrdiff_t step = sizeof *locals / sizeof(float);
    GT_UNROLLED
    for (int row = 0; row < 3; row++) {
        float *to = (float *)locals + (ptrdiff_t)16 * row;
        gt_fv_store_pairs(to, step, basis.m[0][row], basis.m[1][row]);
        gt_fv_store_pairs(to + 8, step, basis.m[2][row],
                          gt_fv_load(group->translation[row] + lane));
    }
}

GT_SIMD_ENTRY void kernel_locals(const gt_group *groups, int count, gt_four_locals *locals) {
    for (const gt_group *group = groups; group < groups + count; group++)
        for (int lane = 0; lane < GT_LANES; lane += GT_FV_LANES, locals += GT_FV_LANES / 4)
            lanes_make_locals(group, lane, locals);
}

/* Picks one of four joints' local matrices. */
GT_SIMD gt_matrix_rows lanes_pick_local(gt_matrix_rows four, int joint) {
    return (gt_matrix_rows){gt_f16_spread(four.x, joint), gt_f16_spread(four.y, joint),
                            gt_f16_spread(four.z, joint)};
}

GT_SIMD gt_matrix_rows lanes_load_rows(const gait_matrix *matrix) {
    gt_f16 columns = gt_f16_load(matrix->m);
    return (gt_matrix_rows){gt_f16_spread(columns, 0), gt_f16_spread(columns, 1),
                            gt_f16_spread(columns, 2)};
}

/* parent * local */
GT_SIMD gt_f16 lanes_multiply(const float *parent, gt_matrix_rows local) {
    gt_f16 x = gt_f16_mul(gt_f16_load_repeated(parent), local.x);
    gt_f16 y = gt_f16_mul(gt_f16_load_repeated(parent + 4), local.y);
    gt_f16 z = gt_f16_mul(gt_f16_load_repeated(parent + 8), local.z);
    gt_f16 origin = gt_f16_with_last(gt_f16_load(LAST_ROW_ZEROS), parent);
    return gt_f16_add(gt_f16_add(x, y), gt_f16_add(z, origin));
}

GT_SIMD float *lanes_matrix_at(gt_matrices matrices, int index) {
    return (void *)(matrices.bytes + (size_t)index * matrices.stride);
}

GT_SIMD float *lanes_model_matrix(gt_matrices model, size_t offset, matrix_layout layout) {
    return (void *)(model.bytes + (layout == MATRICES_STRIDED
                                       ? offset / sizeof(gait_matrix) * model.stride
                                       : offset));
}

GT_SIMD void lanes_write_joint(const gt_slot *slot, matrix_target to, matrix_layout layout,
                               gt_matrix_rows local) {
    size_t joint = slot->joint;
    const float *parent = layout == MATRICES_STRIDED && slot->parent == GT_NO_SLOT
                              ? to.base
                              : lanes_model_matrix(to.model, slot->parent, layout);
    gt_f16_store(lanes_model_matrix(to.model, joint, layout), lanes_multiply(parent, local));
}

/* Writes the model matrices of the first `count` of four joints. It is unrolled because each lane
 * index must be a constant. */
GT_SIMD void lanes_write_four(const gt_slot *slots, int count, matrix_target to,
                              matrix_layout layout, const gt_four_locals *locals) {
    const float *rows = (const float *)locals;
    gt_matrix_rows four = {gt_f16_load(rows), gt_f16_load(rows + 16), gt_f16_load(rows + 32)};
    lanes_write_joint(&slots[0], to, layout, lanes_pick_local(four, 0));
    if (count > 1) lanes_write_joint(&slots[1], to, layout, lanes_pick_local(four, 1));
    if (count > 2) lanes_write_joint(&slots[2], to, layout, lanes_pick_local(four, 2));
    if (count > 3) lanes_write_joint(&slots[3], to, layout, lanes_pick_local(four, 3));
}

/* Writes the model matrices of the joints from rank `first` to `end`. */
GT_SIMD_APART void lanes_write_joints(const gait_skeleton *skeleton, int first, int end,
                                      const matrix_target *target, const gt_four_locals *locals) {
    matrix_target to = *target;
    const gt_slot *slots = skeleton->slots + first;
    const char *upcoming = to.upcoming + (size_t)first * sizeof(gait_matrix);
    bool packed = to.model.stride == sizeof(gait_matrix);
    for (int rank = first; rank < end; rank += 4, slots += 4, locals++) {
        int run = packed ? gt_imin(skeleton->child_runs[rank], end - rank) / 4 : 0;
        for (const gt_four_locals *last = locals + run; locals < last; locals++, slots += 4) {
            GT_UNROLLED
            for (int i = 0; i < 4; i++, upcoming += sizeof(gait_matrix))
                gt_prefetch(upcoming);
            lanes_write_four(slots, 4, to, MATRICES_PACKED, locals);
        }
        rank += 4 * run;
        if (rank == end) break;
        lanes_write_four(slots, end - rank, to, MATRICES_STRIDED, locals);
    }
}

/* Each model matrix depends on its parent's, so the independent local matrices are made first. */
GT_SIMD_ENTRY void kernel_matrices(const gait_pose *pose, const gait_matrix *base,
                                   gt_matrices model, const void *upcoming) {
    const gait_skeleton *skeleton = pose->skeleton;
    matrix_target to = {base->m, model, upcoming};
    int written = pose->written_joints;
    int moved = gt_imin(pose->moved.groups, (written + GT_LANES - 1) / GT_LANES);
    for (int group = 0; group < moved; group += LOCAL_GROUPS) {
        _Alignas(32) gt_four_locals locals[2 * LOCAL_GROUPS];
        int count = gt_imin(moved - group, LOCAL_GROUPS);
        kernel_locals(pose->groups + group, count, locals);
        lanes_write_joints(skeleton, group * GT_LANES, gt_imin((group + count) * GT_LANES, written),
                           &to, locals);
    }
    if (moved * GT_LANES < written)
        lanes_write_joints(skeleton, moved * GT_LANES, written, &to,
                           skeleton->rest_locals + (ptrdiff_t)2 * moved);
}

GT_SIMD void lanes_write_skinning(const gait_pose *pose, gt_skin_run skin, gt_matrices model,
                                  gt_matrices out, bool as_3x4) {
    const gait_skeleton *skeleton = pose->skeleton;
    const int *joints = skeleton->skin_joints + skin.first;
    const gait_matrix *binds = skeleton->inverse_binds + skin.first;
    bool all = pose->written_joints == skeleton->joint_count;
    for (int i = 0; i < skin.count; i++) {
        if (!all && skeleton->joints[joints[i]].rank >= pose->written_joints) continue;
        gt_f16 product =
            lanes_multiply(lanes_matrix_at(model, joints[i]), lanes_load_rows(&binds[i]));
        if (as_3x4)
            gt_f16_store_rows(lanes_matrix_at(out, i), product);
        else
            gt_f16_store(lanes_matrix_at(out, i), product);
    }
}

GT_SIMD_ENTRY void kernel_skinning(const gait_pose *pose, gt_skin_run skin, gt_matrices model,
                                   gt_matrices out) {
    lanes_write_skinning(pose, skin, model, out, false);
}

GT_SIMD_ENTRY void kernel_skinning_3x4(const gait_pose *pose, const gt_skin_run *skin,
                                       gt_matrices model, gt_matrices out) {
    if (skin) {
        lanes_write_skinning(pose, *skin, model, out, true);
        return;
    }
    int count = pose->written_joints;
    if (count == pose->skeleton->joint_count) {
        for (int joint = 0; joint < count; joint++)
            gt_f16_store_rows(lanes_matrix_at(out, joint),
                              gt_f16_load(lanes_matrix_at(model, joint)));
        return;
    }
    const gt_link *end = pose->skeleton->links + count;
    for (const gt_link *link = pose->skeleton->links; link < end; link++)
        gt_f16_store_rows(lanes_matrix_at(out, link->joint),
                          gt_f16_load(lanes_matrix_at(model, link->joint)));
}
