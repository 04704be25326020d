/* The kernel that samples and blends clips, eight joints at a time. */

GT_SIMD void lanes_add_to_row(float *row, gt_f8 difference, gt_f8 weight) {
    gt_f8_store(row, gt_f8_add_product(gt_f8_load(row), difference, weight));
}

GT_SIMD void lanes_sum_term(gt_q8 *sum, gt_q8 term, float weight, bool starts) {
    gt_f8 by = gt_f8_splat(weight);
    *sum = starts ? gt_q8_scale(term, by) : gt_q8_gather(*sum, term, by);
}

/* Adds one clip's rotations to the sums of a chunk's groups, or starts the sums with them. */
GT_SIMD void lanes_sum_rotations(gt_chunk chunk, gt_q8 *sums, const gt_sample *sample,
                                 bool starts) {
    const gt_rotation_keys *keys = sample->keys->rotations + chunk.first;
    const int16_t *values = sample->keys->values;
    ptrdiff_t frame = sample->frame;
    int32_t key_weights = sample->key_weights;
    float key_weight = sample->key_weight;
    for (gt_q8 *sum = sums; sum < sums + chunk.count; sum++, keys++) {
        if (GT_RARELY(keys->first == GAIT_NONE)) {
            const gt_group *neutral = chunk.neutral + (sum - sums) * chunk.neutral_step;
            lanes_sum_term(sum, gt_q8_load(neutral), sample->weight, starts);
            continue;
        }
        const int16_t *a = values + keys->first + frame * keys->stride;
        lanes_sum_term(sum, gt_q8_tween(a, a + keys->stride, key_weights), key_weight, starts);
    }
}

GT_SIMD bool lanes_group_is_neutral(int group, const gt_sample *sample, const gt_sample *end) {
    while (sample < end && sample->keys->rotations[group].first == GAIT_NONE)
        sample++;
    return sample == end;
}

/* Loads what the loop needs first, because the compiler must assume that a vector store aliases
 * anything. */
GT_SIMD void lanes_sum_vectors(gt_chunk chunk, gt_group *sum, const gt_sample *sample) {
    const gt_vector_keys *keys = sample->keys->vectors;
    const gt_vector_keys *end = keys + sample->keys->vector_count;
    ptrdiff_t stride = sample->keys->frame_stride;
    const int16_t *frame = sample->keys->values + stride * sample->frame;
    int32_t weights = sample->key_weights;
    gt_f8 weight = gt_f8_splat(sample->weight);
    for (; keys < end; keys++) {
        unsigned group = (unsigned)(keys->group - chunk.first);
        if (group >= (unsigned)chunk.count) continue;
        float(*rows)[GT_LANES] = keys->is_scale ? sum[group].scale : sum[group].translation;
        const int16_t *a = frame + keys->first;
        ptrdiff_t width = keys->width;
        for (int row = 0; row < 3; row++, a += width) {
            gt_f8 value = gt_f8_load(keys->middle[row]);
            if (width > 0)
                value = gt_f8_add_product(value, gt_f8_load(keys->unit[row]),
                                          gt_f8_tween(a, a + stride, weights));
            lanes_add_to_row(rows[row], value, weight);
        }
    }
}

GT_SIMD_ENTRY void kernel_normalise(gt_group *groups, int count) {
    for (int i = 0; i < count; i++)
        gt_q8_store(&groups[i], gt_q8_unit(gt_q8_load(&groups[i])));
}

/* Sums the rotations of up to SUMMED_GROUPS groups, and starts their vectors as neutral. It takes
 * one clip at a time through all the groups, so that no step waits for the one before it. */
GT_SIMD void lanes_sum_groups(gt_chunk chunk, gt_group *sum, const gt_sample *samples,
                              const gt_sample *end, float neutral_weight, bool last) {
    gt_q8 sums[SUMMED_GROUPS];
    lanes_sum_rotations(chunk, sums, samples, true);
    for (const gt_sample *sample = samples + 1; sample < end; sample++)
        lanes_sum_rotations(chunk, sums, sample, false);
    for (ptrdiff_t i = 0; neutral_weight > 0 && i < chunk.count; i++)
        lanes_sum_term(&sums[i], gt_q8_load(chunk.neutral + i * chunk.neutral_step), neutral_weight,
                       false);
    const gt_rotation_keys *first_keys = samples->keys->rotations + chunk.first;
    const gt_group *neutral = chunk.neutral;
    for (ptrdiff_t i = 0; i < chunk.count; i++, neutral += chunk.neutral_step) {
        if (GT_RARELY(!last))
            gt_q8_store(&sum[i], sums[i]);
        else if (GT_RARELY(first_keys[i].first == GAIT_NONE) &&
                 lanes_group_is_neutral(chunk.first + (int)i, samples, end))
            gt_q8_store(&sum[i], gt_q8_load(neutral));
        else
            gt_q8_store(&sum[i], gt_q8_unit(sums[i]));
        lanes_copy_vectors(&sum[i], neutral);
    }
}

GT_SIMD_ENTRY void kernel_sum_clips(const gt_chunk *given, gt_group *sum, const gt_sample *samples,
                                    int count, float neutral_weight, bool last) {
    gt_chunk chunk = *given;
    const gt_sample *end = samples + count;
    /* From this group on, no clip has rotations. */
    int rotated = last || count == 0 ? chunk.first : INT32_MAX;
    for (const gt_sample *sample = samples; sample < end; sample++)
        rotated = gt_imax(rotated, sample->keys->rotated_groups);
    rotated = gt_imin(rotated - chunk.first, chunk.count);
    for (int i = 0; i < rotated; i += SUMMED_GROUPS) {
        gt_chunk part = {chunk.first + i, gt_imin(rotated - i, SUMMED_GROUPS),
                         chunk.neutral + i * chunk.neutral_step, chunk.neutral_step};
        lanes_sum_groups(part, sum + i, samples, end, neutral_weight, last);
    }
    for (int i = rotated; i < chunk.count; i++) {
        const gt_group *neutral = chunk.neutral + i * chunk.neutral_step;
        lanes_copy_rotations(&sum[i], neutral);
        lanes_copy_vectors(&sum[i], neutral);
        if (!last)
            gt_q8_store(&sum[i], gt_q8_scale(gt_q8_load(neutral), gt_f8_splat(neutral_weight)));
    }
    for (const gt_sample *sample = samples; sample < end; sample++)
        lanes_sum_vectors(chunk, sum, sample);
}
