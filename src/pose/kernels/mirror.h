/* The kernels that reflect a group of joints. */

/* An additive rotation acts within the joint's own frame. */
GT_SIMD_ENTRY void kernel_reflect_rotations(gt_group *group, const gt_group_reflection *by,
                                            bool additive) {
    gt_q8 after = gt_q8_load_rows(by->after);
    gt_q8 before = additive ? gt_q8_inverse(after) : gt_q8_load_rows(by->before);
    gt_q8_store(group, gt_q8_mul(gt_q8_mul(before, gt_q8_load(group)), after));
}

/* Rotates each translation v by `before`, as q v q*. */
GT_SIMD_ENTRY void kernel_reflect_translations(gt_group *group, const gt_group_reflection *by) {
    float(*rows)[GT_LANES] = group->translation;
    gt_q8 before = gt_q8_load_rows(by->before);
    gt_q8 vector = {gt_f8_load(rows[0]), gt_f8_load(rows[1]), gt_f8_load(rows[2]), gt_f8_splat(0)};
    vector = gt_q8_mul(gt_q8_mul(before, vector), gt_q8_inverse(before));
    vector = gt_q8_scale(vector, gt_f8_load(by->sign));
    gt_f8_store(rows[0], vector.x);
    gt_f8_store(rows[1], vector.y);
    gt_f8_store(rows[2], vector.z);
}
