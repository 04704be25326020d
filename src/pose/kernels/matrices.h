/* The kernels that make matrices. all.h includes this once for each width.
 *
 * Local matrices are made for eight or sixteen joints at a time. Each is then multiplied by its
 * parent's model matrix, straight into the host's memory. */

typedef struct gt_vector_lanes {
    gt_wide x, y, z;
} gt_vector_lanes;

/* Three rows of a matrix whose last row is 0 0 0 1. Each element fills its column's quarter. */
typedef struct gt_matrix_rows {
    gt_f16 x, y, z;
} gt_matrix_rows;

GT_SIMD gt_vector_lanes lanes_scaled_column(gt_wide x, gt_wide y, gt_wide z, gt_wide by) {
    return (gt_vector_lanes){gt_wide_mul(x, by), gt_wide_mul(y, by), gt_wide_mul(z, by)};
}

/* Writes the local matrices of group `a`, and of `b` too if gt_wide has room for both. */
GT_SIMD void lanes_make_locals(const gt_group *a, const gt_group *b, four_local_matrices *locals) {
    gt_wide x = gt_wide_load_eights(a->rotation[0], b->rotation[0]);
    gt_wide y = gt_wide_load_eights(a->rotation[1], b->rotation[1]);
    gt_wide z = gt_wide_load_eights(a->rotation[2], b->rotation[2]);
    gt_wide w = gt_wide_load_eights(a->rotation[3], b->rotation[3]);
    gt_wide one = gt_wide_splat(1);
    gt_wide x2 = gt_wide_add(x, x);
    gt_wide y2 = gt_wide_add(y, y);
    gt_wide z2 = gt_wide_add(z, z);
    gt_wide xx = gt_wide_mul(x, x2);
    gt_wide yy = gt_wide_mul(y, y2);
    gt_wide zz = gt_wide_mul(z, z2);
    gt_wide xy = gt_wide_mul(x, y2);
    gt_wide xz = gt_wide_mul(x, z2);
    gt_wide yz = gt_wide_mul(y, z2);
    gt_wide wx = gt_wide_mul(w, x2);
    gt_wide wy = gt_wide_mul(w, y2);
    gt_wide wz = gt_wide_mul(w, z2);
    gt_wide not_xx = gt_wide_sub(one, xx);
    gt_vector_lanes first =
        lanes_scaled_column(gt_wide_sub(gt_wide_sub(one, yy), zz), gt_wide_add(xy, wz),
                            gt_wide_sub(xz, wy), gt_wide_load_eights(a->scale[0], b->scale[0]));
    gt_vector_lanes second =
        lanes_scaled_column(gt_wide_sub(xy, wz), gt_wide_sub(not_xx, zz), gt_wide_add(yz, wx),
                            gt_wide_load_eights(a->scale[1], b->scale[1]));
    gt_vector_lanes third =
        lanes_scaled_column(gt_wide_add(xz, wy), gt_wide_sub(yz, wx), gt_wide_sub(not_xx, yy),
                            gt_wide_load_eights(a->scale[2], b->scale[2]));
    gt_vector_lanes origin = {gt_wide_load_eights(a->translation[0], b->translation[0]),
                              gt_wide_load_eights(a->translation[1], b->translation[1]),
                              gt_wide_load_eights(a->translation[2], b->translation[2])};
    ptrdiff_t stride = sizeof *locals / sizeof(float);
    float *to = (float *)locals;
    gt_wide_transpose(first.x, second.x, third.x, origin.x, to, stride);
    gt_wide_transpose(first.y, second.y, third.y, origin.y, to + 16, stride);
    gt_wide_transpose(first.z, second.z, third.z, origin.z, to + 32, stride);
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
    return gt_f16_add_last(gt_f16_add(gt_f16_add(x, y), z), parent);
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
                              : lanes_model_matrix(to.output.model, slot->parent, layout);
    gt_f16 product = lanes_multiply(parent, local);
    gt_f16_store(lanes_model_matrix(to.output.model, joint, layout), product);
    if (layout == MATRICES_STREAMED || (layout == MATRICES_STRIDED && to.output.stream))
        gt_f16_stream((void *)(to.output.stream + joint), product);
}

/* Writes the model matrices of the first `count` of four joints. It is unrolled because each lane
 * index must be a constant. */
GT_SIMD void lanes_write_four(const gt_slot *slots, int count, matrix_target to,
                              matrix_layout layout, const four_local_matrices *locals) {
    gt_matrix_rows four = {gt_f16_load(locals->rows[0]), gt_f16_load(locals->rows[1]),
                           gt_f16_load(locals->rows[2])};
    lanes_write_joint(&slots[0], to, layout, lanes_pick_local(four, 0));
    if (count > 1) lanes_write_joint(&slots[1], to, layout, lanes_pick_local(four, 1));
    if (count > 2) lanes_write_joint(&slots[2], to, layout, lanes_pick_local(four, 2));
    if (count > 3) lanes_write_joint(&slots[3], to, layout, lanes_pick_local(four, 3));
}

GT_SIMD void lanes_prefetch_four(const char *matrices) {
    GT_PREFETCH_FAR(matrices);
    GT_PREFETCH_FAR(matrices + sizeof(gait_matrix));
    GT_PREFETCH_FAR(matrices + 2 * sizeof(gait_matrix));
    GT_PREFETCH_FAR(matrices + 3 * sizeof(gait_matrix));
}

/* Writes the model matrices of a run of joints that all have parents, four at a time. */
GT_SIMD void lanes_write_run(const gt_slot *slots, int count, matrix_target to,
                             const four_local_matrices *locals) {
    const gt_slot *end = slots + count;
    if (to.output.stream) {
        for (; slots < end; slots += 4)
            lanes_write_four(slots, 4, to, MATRICES_STREAMED, locals++);
        return;
    }
    for (const char *next = to.output.next; slots < end; slots += 4) {
        lanes_prefetch_four(next);
        next += 4 * sizeof(gait_matrix);
        lanes_write_four(slots, 4, to, MATRICES_PACKED, locals++);
    }
}

/* Writes the model matrices of `count` joints from rank `first`. Each depends on its parent's, so
 * the independent local matrices are made first. */
GT_SIMD void lanes_write_batch(const gait_pose *pose, int first, int count, matrix_target to) {
    _Alignas(64) four_local_matrices locals[BATCHED_JOINTS / 4];
    const gt_group *group = pose->groups + first / GT_LANES;
    const gt_group *last = group + (count - 1) / GT_LANES;
    for (four_local_matrices *made = locals; group <= last; made += GT_WIDE_LANES / 4) {
        lanes_make_locals(group, group < last ? group + 1 : group, made);
        group += GT_WIDE_LANES / GT_LANES;
    }
    const gt_slot *slots = pose->skeleton->slots + first;
    const int *runs = pose->skeleton->child_runs + first;
    bool packed = to.output.model.stride == sizeof(gait_matrix);
    for (int done = 0; done < count;) {
        int run = packed ? gt_imin(runs[done], count - done) & ~3 : 0;
        const four_local_matrices *own = locals + (unsigned)done / 4;
        if (run > 0) {
            lanes_write_run(slots + done, run, to, own);
        } else {
            run = 4;
            lanes_prefetch_four(to.output.next);
            lanes_write_four(slots + done, count - done, to, MATRICES_STRIDED, own);
        }
        done += run;
        to.output.next += (size_t)run * sizeof(gait_matrix);
    }
}

GT_SIMD_ENTRY void kernel_matrices(const gait_pose *pose, const gait_matrix *base,
                                   const gt_output *output) {
    matrix_target to = {base->m, *output};
    for (int first = 0; first < pose->written_joints; first += BATCHED_JOINTS) {
        lanes_write_batch(pose, first, gt_imin(pose->written_joints - first, BATCHED_JOINTS), to);
        to.output.next += BATCHED_JOINTS * sizeof(gait_matrix);
    }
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
    const gt_link *end = pose->skeleton->links + pose->written_joints;
    for (const gt_link *link = pose->skeleton->links; link < end; link++)
        gt_f16_store_rows(lanes_matrix_at(out, link->joint),
                          gt_f16_load(lanes_matrix_at(model, link->joint)));
}
