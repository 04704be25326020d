/* The kernels of inertialization. */

GT_SIMD void lanes_subtract_rows(float *difference, const float *a, const float *b) {
    gt_f8_store(difference, gt_f8_sub(gt_f8_load(a), gt_f8_load(b)));
}

GT_SIMD_ENTRY void kernel_remember(gt_group_history *history, int shown, const gt_group *groups,
                                   gt_extent extent) {
    for (int i = 0; i < extent.groups; i++)
        lanes_copy_rotations(&history[i].shown[shown], &groups[i]);
    for (int i = 0; i < extent.vector_groups; i++)
        lanes_copy_vectors(&history[i].shown[shown], &groups[i]);
}

GT_SIMD_ENTRY void kernel_find_offset(gt_group_history *history, int shown, const gt_group *groups,
                                      gt_extent extent, bool as_trend) {
    for (int i = 0; i < extent.groups; i++, history++) {
        const gt_group *from = &groups[i];
        const gt_group *to = &history->shown[shown];
        gt_group *offset = as_trend ? &history->trend : &history->offset;
        gt_q8 rotation = gt_q8_mul(gt_q8_load(to), gt_q8_inverse(gt_q8_load(from)));
        gt_q8_store(offset, gt_q8_scale(rotation, gt_f8_flip(gt_f8_splat(1), rotation.w)));
        for (int row = 0; row < 3 && i < extent.vector_groups; row++) {
            lanes_subtract_rows(offset->translation[row], to->translation[row],
                                from->translation[row]);
            lanes_subtract_rows(offset->scale[row], to->scale[row], from->scale[row]);
        }
    }
}

GT_SIMD_ENTRY void kernel_find_trend(gt_group_history *history, gt_extent extent, float times,
                                     float limit) {
    gt_f8 by = gt_f8_splat(times);
    for (int i = 0; i < extent.groups; i++) {
        const gt_group *offset = &history[i].offset;
        gt_group *earlier = &history[i].trend;
        gt_q8 change = gt_q8_gather(gt_q8_load(offset), gt_q8_load(earlier), gt_f8_splat(-1));
        change = gt_q8_scale(change, by);
        float cuts[GT_LANES];
        gt_f8_store(cuts, gt_f8_div(gt_f8_splat(limit), gt_q8_length(change)));
        for (int lane = 0; lane < GT_LANES; lane++)
            cuts[lane] = cuts[lane] < 1 ? cuts[lane] : 1;
        gt_q8_store(earlier, gt_q8_scale(change, gt_f8_load(cuts)));
        for (int row = 0; row < 3 && i < extent.vector_groups; row++) {
            float *trend = earlier->translation[row];
            gt_f8 moved = gt_f8_sub(gt_f8_load(offset->translation[row]), gt_f8_load(trend));
            gt_f8_store(trend, gt_f8_mul(moved, by));
        }
    }
}

GT_SIMD_ENTRY void kernel_apply_offset(gt_group *groups, gt_extent extent,
                                       const gt_group_history *history, float fraction,
                                       float trend_fraction) {
    gt_f8 by = gt_f8_splat(fraction);
    gt_f8 trend_by = gt_f8_splat(trend_fraction);
    for (int i = 0; i < extent.groups; i++) {
        gt_q8 part = gt_q8_add_product(gt_q8_scale(gt_q8_load(&history[i].offset), by),
                                       gt_q8_load(&history[i].trend), trend_by);
        part.w = gt_f8_add(part.w, gt_f8_splat(1 - fraction));
        gt_q8_store(&groups[i], gt_q8_unit(gt_q8_mul(part, gt_q8_load(&groups[i]))));
    }
    for (int i = 0; i < extent.vector_groups; i++)
        for (int row = 0; row < 3; row++) {
            lanes_add_to_row(groups[i].translation[row],
                             gt_f8_load(history[i].offset.translation[row]), by);
            lanes_add_to_row(groups[i].translation[row],
                             gt_f8_load(history[i].trend.translation[row]), trend_by);
            lanes_add_to_row(groups[i].scale[row], gt_f8_load(history[i].offset.scale[row]), by);
        }
}
