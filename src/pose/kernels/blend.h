/* The kernels that blend whole poses and apply layers, eight joints at a time. */

/* Adds weight * (pose - from) to translations and scales. */
GT_SIMD void lanes_add_differences(gt_group *sum, const gt_group *pose, const gt_group *from,
                                   gt_f8 weight) {
    for (int row = 0; row < 3; row++) {
        lanes_add_to_row(
            sum->translation[row],
            gt_f8_sub(gt_f8_load(pose->translation[row]), gt_f8_load(from->translation[row])),
            weight);
        lanes_add_to_row(sum->scale[row],
                         gt_f8_sub(gt_f8_load(pose->scale[row]), gt_f8_load(from->scale[row])),
                         weight);
    }
}

GT_SIMD_ENTRY void kernel_sum_pose(const gt_chunk *chunk, gt_group *sum, const gt_group *pose,
                                   float weight) {
    const gt_group *neutral = chunk->neutral;
    gt_f8 by = gt_f8_splat(weight);
    for (int i = 0; i < chunk->count; i++, neutral += chunk->neutral_step) {
        gt_q8_store(&sum[i], gt_q8_gather(gt_q8_load(&sum[i]), gt_q8_load(&pose[i]), by));
        lanes_add_differences(&sum[i], &pose[i], neutral, by);
    }
}

GT_SIMD gt_f8 lanes_masked_weight(float weight, const float *mask, int group) {
    gt_f8 all = gt_f8_splat(weight);
    return mask ? gt_f8_mul(all, gt_f8_load(mask + (ptrdiff_t)group * GT_LANES)) : all;
}

GT_SIMD_ENTRY void kernel_over(gt_group *groups, const gt_group *layer, int count, float weight,
                               const float *mask) {
    for (int i = 0; i < count; i++) {
        gt_f8 by = lanes_masked_weight(weight, mask, i);
        gt_q8 below = gt_q8_scale(gt_q8_load(&groups[i]), gt_f8_sub(gt_f8_splat(1), by));
        gt_q8_store(&groups[i], gt_q8_unit(gt_q8_gather(below, gt_q8_load(&layer[i]), by)));
        lanes_add_differences(&groups[i], &layer[i], &groups[i], by);
    }
}

GT_SIMD_ENTRY void kernel_add(gt_group *groups, const gt_group *layer, int count, float weight,
                              const float *mask) {
    for (int i = 0; i < count; i++) {
        gt_f8 by = lanes_masked_weight(weight, mask, i);
        gt_q8 whole = gt_q8_load(&layer[i]);
        gt_q8 part = gt_q8_scale(whole, gt_f8_flip(by, whole.w));
        part.w = gt_f8_add(part.w, gt_f8_sub(gt_f8_splat(1), by));
        gt_q8_store(&groups[i], gt_q8_unit(gt_q8_mul(gt_q8_load(&groups[i]), part)));
        for (int row = 0; row < 3; row++) {
            lanes_add_to_row(groups[i].translation[row], gt_f8_load(layer[i].translation[row]), by);
            lanes_add_to_row(groups[i].scale[row], gt_f8_load(layer[i].scale[row]), by);
        }
    }
}
