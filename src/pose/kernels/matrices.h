/* The kernels that make matrices.
 *
 * Local matrices are made for eight joints at a time. Each is then multiplied by its
 * parent's model matrix, straight into the host's memory. */

typedef struct gt_vector_lanes {
    gt_f8 x, y, z;
} gt_vector_lanes;

/* Three rows of a matrix whose last row is 0 0 0 1. Each element fills its column's quarter. */
typedef struct gt_matrix_rows {
    gt_f16 x, y, z;
} gt_matrix_rows;

GT_SIMD gt_vector_lanes lanes_scaled_column(gt_f8 x, gt_f8 y, gt_f8 z, gt_f8 by) {
    return (gt_vector_lanes){gt_f8_mul(x, by), gt_f8_mul(y, by), gt_f8_mul(z, by)};
}

/* Writes the local matrices of a group. */
GT_SIMD void lanes_make_locals(const gt_group *group, four_local_matrices *locals) {
    gt_f8 x = gt_f8_load(group->rotation[0]);
    gt_f8 y = gt_f8_load(group->rotation[1]);
    gt_f8 z = gt_f8_load(group->rotation[2]);
    gt_f8 w = gt_f8_load(group->rotation[3]);
    gt_f8 one = gt_f8_splat(1);
    gt_f8 x2 = gt_f8_add(x, x);
    gt_f8 y2 = gt_f8_add(y, y);
    gt_f8 z2 = gt_f8_add(z, z);
    gt_f8 xx = gt_f8_mul(x, x2);
    gt_f8 yy = gt_f8_mul(y, y2);
    gt_f8 zz = gt_f8_mul(z, z2);
    gt_f8 xy = gt_f8_mul(x, y2);
    gt_f8 xz = gt_f8_mul(x, z2);
    gt_f8 yz = gt_f8_mul(y, z2);
    gt_f8 wx = gt_f8_mul(w, x2);
    gt_f8 wy = gt_f8_mul(w, y2);
    gt_f8 wz = gt_f8_mul(w, z2);
    gt_f8 not_xx = gt_f8_sub(one, xx);
    gt_vector_lanes first =
        lanes_scaled_column(gt_f8_sub(gt_f8_sub(one, yy), zz), gt_f8_add(xy, wz), gt_f8_sub(xz, wy),
                            gt_f8_load(group->scale[0]));
    gt_vector_lanes second = lanes_scaled_column(gt_f8_sub(xy, wz), gt_f8_sub(not_xx, zz),
                                                 gt_f8_add(yz, wx), gt_f8_load(group->scale[1]));
    gt_vector_lanes third = lanes_scaled_column(gt_f8_add(xz, wy), gt_f8_sub(yz, wx),
                                                gt_f8_sub(not_xx, yy), gt_f8_load(group->scale[2]));
    gt_vector_lanes origin = {gt_f8_load(group->translation[0]), gt_f8_load(group->translation[1]),
                              gt_f8_load(group->translation[2])};
    gt_f16_transpose(first.x, second.x, third.x, origin.x, locals[0].rows[0], locals[1].rows[0]);
    gt_f16_transpose(first.y, second.y, third.y, origin.y, locals[0].rows[1], locals[1].rows[1]);
    gt_f16_transpose(first.z, second.z, third.z, origin.z, locals[0].rows[2], locals[1].rows[2]);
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
    return gt_f16_add(gt_f16_add(x, y), gt_f16_add_last(z, parent));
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
                              matrix_layout layout, const four_local_matrices *locals) {
    gt_matrix_rows four = {gt_f16_load(locals->rows[0]), gt_f16_load(locals->rows[1]),
                           gt_f16_load(locals->rows[2])};
    lanes_write_joint(&slots[0], to, layout, lanes_pick_local(four, 0));
    if (count > 1) lanes_write_joint(&slots[1], to, layout, lanes_pick_local(four, 1));
    if (count > 2) lanes_write_joint(&slots[2], to, layout, lanes_pick_local(four, 2));
    if (count > 3) lanes_write_joint(&slots[3], to, layout, lanes_pick_local(four, 3));
}

GT_SIMD void lanes_stream_line(gt_transfer *transfer) {
    const float *from = (const void *)(transfer->from + transfer->done);
    float *to = (void *)(transfer->to + transfer->done);
    gt_f8_stream(to, gt_f8_load(from));
    gt_f8_stream(to + 8, gt_f8_load(from + 8));
    transfer->done += GT_CACHE_LINE;
}

GT_SIMD_ENTRY void kernel_stream(gt_transfer *transfer, size_t bytes) {
    gt_transfer own = *transfer;
    for (size_t end = own.size - own.done < bytes ? own.size : own.done + bytes; own.done < end;)
        lanes_stream_line(&own);
    transfer->done = own.done;
}

/* Does a little of a transfer, between two small pieces of arithmetic. */
GT_SIMD void lanes_advance_transfer(gt_transfer *transfer) {
    if (transfer->done >= transfer->size) return;
    if (transfer->from) {
        lanes_stream_line(transfer);
        if (transfer->done < transfer->size) lanes_stream_line(transfer);
        return;
    }
    for (int line = 0; line < 4; line++)
        gt_prefetch(transfer->to + transfer->done + (size_t)line * GT_CACHE_LINE);
    transfer->done += (size_t)4 * GT_CACHE_LINE;
}

/* Writes the model matrices of `count` joints from rank `first`. Each depends on its parent's, so
 * the independent local matrices are made first. */
GT_SIMD void lanes_write_batch(const gait_pose *pose, int first, int count, matrix_target to,
                               gt_transfer *transfer) {
    _Alignas(32) four_local_matrices batch[BATCHED_JOINTS / 4];
    const gt_group *group = pose->groups + first / GT_LANES;
    for (four_local_matrices *made = batch; made < batch + (count + 3) / 4; made += 2) {
        lanes_advance_transfer(transfer);
        lanes_make_locals(group++, made);
    }
    const gt_slot *slots = pose->skeleton->slots + first;
    const int *runs = pose->skeleton->child_runs + first;
    bool packed = to.model.stride == sizeof(gait_matrix);
    const four_local_matrices *locals = batch;
    for (int done = 0; done < count;) {
        int run = packed ? gt_imin(runs[done], count - done) / 4 : 0;
        const four_local_matrices *end = locals + run;
        for (; locals < end; locals++, slots += 4) {
            lanes_advance_transfer(transfer);
            lanes_write_four(slots, 4, to, MATRICES_PACKED, locals);
        }
        done += 4 * run;
        if (done == count) break;
        lanes_advance_transfer(transfer);
        lanes_write_four(slots, count - done, to, MATRICES_STRIDED, locals++);
        slots += 4;
        done += 4;
    }
}

GT_SIMD_ENTRY void kernel_matrices(const gait_pose *pose, const gait_matrix *base,
                                   gt_matrices model, gt_transfer *transfer) {
    matrix_target to = {base->m, model};
    gt_transfer own = *transfer;
    for (int first = 0; first < pose->written_joints; first += BATCHED_JOINTS)
        lanes_write_batch(pose, first, gt_imin(pose->written_joints - first, BATCHED_JOINTS), to,
                          &own);
    transfer->done = own.done;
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
