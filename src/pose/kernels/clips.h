/* The kernel that samples and blends clips, eight joints at a time. */

GT_SIMD void lanes_add_to_row(float *row, gt_f8 difference, gt_f8 weight) {
    gt_f8_store(row, gt_f8_add_product(gt_f8_load(row), difference, weight));
}

/* A weighted sum of rotation keys, in which a component of 1 is KEY_SUM_ONE. */
typedef struct gt_key_sum {
    gt_i8 x, y, z, w;
} gt_key_sum;

/* Interpolates between two frames of a group's keys, which must exist. */
GT_SIMD gt_key_sum lanes_tween_rotations(const gt_sample *sample, ptrdiff_t group,
                                         int32_t weights) {
    ptrdiff_t stride = sample->rotations[group].stride;
    const int16_t *a = (stride ? sample->frame : sample->values) + sample->rotations[group].first;
    gt_key_sum sum;
    gt_i8_tween_two(a, a + stride, weights, &sum.x, &sum.y);
    gt_i8_tween_two(a + 16, a + stride + 16, weights, &sum.z, &sum.w);
    return sum;
}

GT_SIMD gt_q8 lanes_key_sum_floats(gt_key_sum sum) {
    return (gt_q8){gt_i8_floats(sum.x), gt_i8_floats(sum.y), gt_i8_floats(sum.z),
                   gt_i8_floats(sum.w)};
}

GT_SIMD bool lanes_group_is_keyed(const gt_sample *sample, ptrdiff_t group) {
    return sample->rotations[group].first >= 0;
}

/* Blends a group's rotations in integers, as if all were in one hemisphere. Returns false if a
 * clip has no keys for them. */
GT_SIMD bool lanes_sum_keys(const gt_sample *samples, int count, ptrdiff_t group, gt_q8 *result) {
    if (GT_RARELY(!lanes_group_is_keyed(samples, group))) return false;
    gt_key_sum sum = lanes_tween_rotations(samples, group, samples->blend_weights);
    GT_UNROLLED
    for (int i = 1; i < count; i++) {
        const gt_sample *sample = &samples[i];
        if (GT_RARELY(!lanes_group_is_keyed(sample, group))) return false;
        gt_key_sum term = lanes_tween_rotations(sample, group, sample->blend_weights);
        sum = (gt_key_sum){gt_i8_add(sum.x, term.x), gt_i8_add(sum.y, term.y),
                           gt_i8_add(sum.z, term.z), gt_i8_add(sum.w, term.w)};
    }
    *result = lanes_key_sum_floats(sum);
    return true;
}

/* Blends any group's rotations in floats, putting each term in the hemisphere of the sum. */
GT_SIMD gt_q8 lanes_gather_rotations(const gt_sample *samples, int count, ptrdiff_t group,
                                     const gt_group *neutral) {
    gt_f8 zero = gt_f8_splat(0);
    gt_q8 sum = {zero, zero, zero, zero};
    for (const gt_sample *sample = samples; sample < samples + count; sample++) {
        bool is_keyed = lanes_group_is_keyed(sample, group);
        gt_q8 term =
            is_keyed
                ? lanes_key_sum_floats(lanes_tween_rotations(sample, group, sample->key_weights))
                : gt_q8_load(neutral);
        gt_f8 weight = gt_f8_splat(is_keyed ? sample->weight * (1 / KEY_SUM_ONE) : sample->weight);
        sum = sample == samples ? gt_q8_scale(term, weight) : gt_q8_gather(sum, term, weight);
    }
    return sum;
}

GT_SIMD bool lanes_group_is_neutral(const gt_sample *samples, int count, ptrdiff_t group) {
    for (int i = 0; i < count; i++)
        if (lanes_group_is_keyed(&samples[i], group)) return false;
    return true;
}

/* The general case of one group's rotations. */
GT_SIMD_APART void lanes_sum_any_rotations(const clip_sum *job, ptrdiff_t group, gt_group *result) {
    const gt_chunk *chunk = job->chunk;
    const gt_group *neutral = chunk->neutral + (size_t)(group - chunk->first) * chunk->neutral_step;
    if (job->last && lanes_group_is_neutral(job->samples, job->count, group)) {
        lanes_copy_rotations(result, neutral);
        return;
    }
    gt_q8 sum = lanes_gather_rotations(job->samples, job->count, group, neutral);
    if (job->neutral_weight > 0)
        sum = gt_q8_gather(sum, gt_q8_load(neutral), gt_f8_splat(job->neutral_weight));
    gt_q8_store(result, job->last ? gt_q8_unit(sum) : sum);
}

/* Blends rotations from clips alone, from `group` on, for as long as the quick sum in integers is
 * right. It nearly always is, and its length shows whether. Returns the group where it stopped. */
GT_SIMD ptrdiff_t lanes_sum_aligned(const gt_sample *restrict samples, int count, ptrdiff_t group,
                                    ptrdiff_t end, gt_group *restrict sum) {
    gt_f8 least = gt_f8_splat(least_aligned_square(samples, count));
    for (; group < end; group++, sum++) {
        gt_q8 q;
        if (!lanes_sum_keys(samples, count, group, &q)) break;
        gt_f8 squared = gt_q8_dot(q, q);
        if (GT_RARELY(count > 1 && gt_f8_any_less(squared, least))) break;
        gt_q8_store(sum, gt_q8_divide(q, gt_f8_length(squared)));
    }
    return group;
}

/* The usual counts are constants, so that the samples stay in registers. */
GT_SIMD_APART ptrdiff_t lanes_sum_quickly(const gt_sample *restrict samples, int count,
                                          ptrdiff_t group, ptrdiff_t end, gt_group *restrict sum) {
    if (count == 1) return lanes_sum_aligned(samples, 1, group, end, sum);
    if (count == 2) return lanes_sum_aligned(samples, 2, group, end, sum);
    if (count == 3) return lanes_sum_aligned(samples, 3, group, end, sum);
    return lanes_sum_aligned(samples, count, group, end, sum);
}

/* Loads what the loop needs first, because the compiler must assume that a vector store aliases
 * anything. */
GT_SIMD void lanes_sum_vectors(gt_chunk chunk, gt_group *sum, const gt_sample *sample) {
    const gt_vector_keys *keys = sample->keys->vectors;
    const gt_vector_keys *end = keys + sample->keys->vector_count;
    ptrdiff_t stride = sample->keys->frame_stride;
    const int16_t *frame = sample->frame;
    int32_t weights = sample->key_weights;
    gt_f8 weight = gt_f8_splat(sample->weight);
    for (; keys < end; keys++) {
        unsigned group = (unsigned)(keys->group - chunk.first);
        if (group >= (unsigned)chunk.vector_count) continue;
        float(*rows)[GT_LANES] = keys->is_scale ? sum[group].scale : sum[group].translation;
        const int16_t *a = frame + keys->first;
        ptrdiff_t width = keys->width;
        GT_UNROLLED
        for (int row = 0; row < 3; row++, a += width) {
            gt_f8 value = gt_f8_load(keys->middle[row]);
            if (width > 0)
                value = gt_f8_add_product(value, gt_f8_load(keys->unit[row]),
                                          gt_i8_floats(gt_i8_tween(a, a + stride, weights)));
            lanes_add_to_row(rows[row], value, weight);
        }
    }
}

GT_SIMD_ENTRY void kernel_normalise(gt_group *groups, int count) {
    for (int i = 0; i < count; i++)
        gt_q8_store(&groups[i], gt_q8_unit(gt_q8_load(&groups[i])));
}

GT_SIMD_ENTRY void kernel_sum_clips(const gt_chunk *given, gt_group *sum, const gt_sample *samples,
                                    int count, float neutral_weight, bool last) {
    bool clips_alone = last && neutral_weight == 0 && count > 0;
    ptrdiff_t first = given->first;
    ptrdiff_t end = first + given->count;
    for (ptrdiff_t group = first; group < end; group++) {
        if (clips_alone)
            group = lanes_sum_quickly(samples, count, group, end, sum + (group - first));
        if (group < end)
            lanes_sum_any_rotations(&(clip_sum){given, samples, count, neutral_weight, last}, group,
                                    sum + (group - first));
    }
    gt_chunk chunk = *given;
    for (int i = 0; i < chunk.vector_count; i++)
        lanes_copy_vectors(&sum[i], chunk.neutral + i * chunk.neutral_step);
    for (const gt_sample *sample = samples; sample < samples + count; sample++)
        lanes_sum_vectors(chunk, sum, sample);
}
