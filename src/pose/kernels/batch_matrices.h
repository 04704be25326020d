/* The kernel that makes a batch's matrices, with one pose in each lane: see pose/batch.h. It does
 * the float operations of matrices.h, in the same order. */

/* A local matrix in each lane. */
typedef struct gt_affine_lanes {
    gt_basis_lanes basis;
    gt_fv origin[3];
} gt_affine_lanes;

/* The same matrix in every lane. Its columns are `step` floats apart. */
GT_SIMD gt_affine_lanes lanes_splat_affine(const float *columns, ptrdiff_t step) {
    gt_affine_lanes local;
    GT_UNROLLED
    for (int row = 0; row < 3; row++) {
        GT_UNROLLED
        for (int column = 0; column < 3; column++)
            local.basis.m[column][row] = gt_fv_splat(columns[column * step + row]);
        local.origin[row] = gt_fv_splat(columns[3 * step + row]);
    }
    return local;
}

/* Sets `product` to parent * local. It may be the parent itself. */
GT_SIMD void lanes_multiply_batch(const gt_batch_matrix *parent, const gt_affine_lanes *local,
                                  gt_batch_matrix *product) {
    GT_UNROLLED
    for (int row = 0; row < 3; row++) {
        gt_fv x = gt_fv_load(parent->m[0][row]);
        gt_fv y = gt_fv_load(parent->m[1][row]);
        gt_fv z = gt_fv_load(parent->m[2][row]);
        GT_UNROLLED
        for (int column = 0; column < 4; column++) {
            const gt_fv *by = column < 3 ? local->basis.m[column] : local->origin;
            gt_fv first = gt_fv_add(gt_fv_mul(x, by[0]), gt_fv_mul(y, by[1]));
            gt_fv last = gt_fv_mul(z, by[2]);
            if (column == 3) last = gt_fv_add(last, gt_fv_load(parent->m[3][row]));
            gt_fv_store(product->m[column][row], gt_fv_add(first, last));
        }
    }
}

/* Returns two columns, from `column` on, for each of the four poses from `lane` on. */
GT_SIMD void lanes_two_columns(const gt_batch_matrix *matrix, ptrdiff_t column, int lane,
                               gt_f8 *poses) {
    GT_UNROLLED
    for (int row = 0; row < 3; row++)
        poses[row] =
            gt_f8_load_halves(matrix->m[column][row] + lane, matrix->m[column + 1][row] + lane);
    poses[3] = gt_f8_load(LAST_ROW + 4 * column);
    gt_f8_transpose(poses);
}

GT_SIMD void lanes_store_4x4(const gt_batch_matrix *matrix, batch_target to, bool streams) {
    GT_UNROLLED
    for (int lane = 0; lane < GT_FV_LANES; lane += 4) {
        gt_f8 left[4], right[4];
        lanes_two_columns(matrix, 0, lane, left);
        lanes_two_columns(matrix, 2, lane, right);
        GT_UNROLLED
        for (int i = 0; i < 4; i++) {
            float *output = (void *)(to.outputs[lane + i] + to.offset);
            if (streams) {
                gt_f8_stream(output, left[i]);
                gt_f8_stream(output + 8, right[i]);
            } else {
                gt_prefetch((char *)output + to.ahead);
                gt_f16_store(output, (gt_f16){left[i], right[i]});
            }
        }
    }
}

GT_SIMD void lanes_store_3x4(const gt_batch_matrix *matrix, batch_target to) {
    gt_fv last[4];
    GT_UNROLLED
    for (int column = 0; column < 4; column++)
        last[column] = gt_fv_load(matrix->m[column][2]);
    gt_fv_transpose(last);
    GT_UNROLLED
    for (int lane = 0; lane < GT_FV_LANES; lane += 4) {
        gt_f8 first_two[4];
        GT_UNROLLED
        for (int column = 0; column < 4; column++)
            first_two[column] =
                gt_f8_load_halves(matrix->m[column][0] + lane, matrix->m[column][1] + lane);
        gt_f8_transpose(first_two);
        GT_UNROLLED
        for (int i = 0; i < 4; i++) {
            float *output = (void *)(to.outputs[lane + i] + to.offset);
            gt_prefetch((char *)output + to.ahead);
            gt_f8_store(output, first_two[i]);
            gt_fv_store_quad(output + 8, last[i], lane / 4);
        }
    }
}

/* Writes the matrix at an index of each pose's output. */
GT_SIMD void lanes_store_batch(const gt_batch *batch, char *const *outputs, int index,
                               const gt_batch_matrix *matrix) {
    batch_target to = {outputs, (size_t)index * batch->stride, batch->ahead};
    if (batch->format == GT_MATRIX_4X4)
        lanes_store_4x4(matrix, to, false);
    else if (batch->format == GT_MATRIX_3X4)
        lanes_store_3x4(matrix, to);
    else
        lanes_store_4x4(matrix, to, true);
}

GT_SIMD_APART void lanes_skin_joint(const gt_batch *batch, char *const *outputs,
                                    const gt_batch_joint *joint) {
    const gait_matrix *binds = batch->poses[0].skeleton->inverse_binds + batch->skin->first;
    for (int i = joint->output; i != GAIT_NONE; i = batch->next_outputs[i]) {
        _Alignas(32) gt_batch_matrix skinning;
        gt_affine_lanes bind = lanes_splat_affine(binds[i].m, 4);
        lanes_multiply_batch(joint->model, &bind, &skinning);
        lanes_store_batch(batch, outputs, i, &skinning);
    }
}

/* Loads four floats from each source. `four[i]` gets the i-th, with a source in each lane. */
GT_SIMD void lanes_gather_four(const char *const *sources, size_t offset, gt_fv *four) {
    GT_UNROLLED
    for (int i = 0; i < 4; i++)
        four[i] = gt_fv_gather(sources + i, offset);
    gt_fv_transpose(four);
}

/* A joint's transform in each lane, as the rows of a gt_group. */
typedef struct gt_transform_lanes {
    gt_fv rows[GROUP_ROWS];
} gt_transform_lanes;

/* Gathers the first rows of four joints' transforms, from `rank` on. */
GT_SIMD_APART void lanes_gather_joints(const char *const *restrict poses, size_t rank,
                                       int row_count, gt_transform_lanes *restrict joints) {
    size_t offset = rank / GT_LANES * sizeof(gt_group) + rank % GT_LANES * sizeof(float);
    for (int row = 0; row < row_count; row++, offset += sizeof(float[GT_LANES])) {
        gt_fv four[4];
        lanes_gather_four(poses, offset, four);
        GT_UNROLLED
        for (int i = 0; i < 4; i++)
            joints[i].rows[row] = four[i];
    }
}

/* Sets a joint's model matrix from its transform, or from its rotation and its rest vectors. */
GT_SIMD void lanes_move_joint(const gt_batch_joint *joint, const gt_fv *rows, bool has_vectors) {
    gt_affine_lanes local;
    local.basis = lanes_rotation_basis(rows[0], rows[1], rows[2], rows[3]);
    GT_UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        if (has_vectors)
            lanes_scale_column(&local.basis, axis, rows[FIRST_SCALE_ROW + axis]);
        else if (GT_RARELY(joint->is_scaled))
            lanes_scale_column(&local.basis, axis, gt_fv_splat(joint->rest_scale[axis]));
        local.origin[axis] =
            has_vectors ? rows[FIRST_TRANSLATION_ROW + axis] : gt_fv_splat(joint->rest[3][axis]);
    }
    lanes_multiply_batch(joint->parent, &local, joint->model);
}

GT_SIMD void lanes_load_bases(const gait_matrix *bases, gt_batch_matrix *to) {
    const char *sources[GT_FV_LANES];
    for (int i = 0; i < GT_FV_LANES; i++)
        sources[i] = (const char *)&bases[i];
    for (int column = 0; column < 4; column++) {
        gt_fv rows[4];
        lanes_gather_four(sources, column * sizeof(float[4]), rows);
        GT_UNROLLED
        for (int row = 0; row < 3; row++)
            gt_fv_store(to->m[column][row], rows[row]);
    }
}

/* Writes the matrices of a register's worth of poses, from `first` on. */
GT_SIMD void lanes_write_poses(const gt_batch *batch, int first) {
    const char *poses[GT_FV_LANES];
    gt_extent moved = {0, 0};
    for (int i = 0; i < GT_FV_LANES; i++) {
        poses[i] = (const char *)batch->poses[first + i].groups;
        moved = gt_extent_join(moved, batch->poses[first + i].moved);
    }
    lanes_load_bases(batch->bases + first, batch->base);
    size_t written = (size_t)batch->poses[0].written_joints;
    size_t rotated = (size_t)moved.groups * GT_LANES;
    size_t with_vectors = (size_t)moved.vector_groups * GT_LANES;
    const gt_batch_joint *joint = batch->joints;
    gt_transform_lanes four[4];
    for (size_t rank = 0; rank < written; rank++, joint++) {
        if (rank >= rotated) {
            gt_affine_lanes rest = lanes_splat_affine((const float *)joint->rest, 3);
            lanes_multiply_batch(joint->parent, &rest, joint->model);
        } else if (rank >= with_vectors) {
            if (rank % 4 == 0) lanes_gather_joints(poses, rank, FIRST_TRANSLATION_ROW, four);
            lanes_move_joint(joint, four[rank % 4].rows, false);
        } else {
            if (rank % 4 == 0) lanes_gather_joints(poses, rank, GROUP_ROWS, four);
            lanes_move_joint(joint, four[rank % 4].rows, true);
        }
        if (batch->skin)
            lanes_skin_joint(batch, batch->outputs + first, joint);
        else
            lanes_store_batch(batch, batch->outputs + first, joint->output, joint->model);
    }
}

GT_SIMD_ENTRY void kernel_batch_matrices(const gt_batch *batch) {
    for (int first = 0; first < GT_BATCH_POSES; first += GT_FV_LANES)
        lanes_write_poses(batch, first);
}
