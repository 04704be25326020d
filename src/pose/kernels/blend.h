/* The kernels that sample and blend, eight joints at a time. kernels.c includes this once for each
 * width, and pose/kernels.h says what each kernel does. */
#include "core/simd.h"

typedef struct gt_q8 {
    gt_f8 x, y, z, w;
} gt_q8;

GT_SIMD gt_q8 gt_q8_load(const gt_group *group) {
    const float(*rows)[GT_LANES] = group->rotation;
    return (gt_q8){gt_f8_load(rows[0]), gt_f8_load(rows[1]), gt_f8_load(rows[2]),
                   gt_f8_load(rows[3])};
}

GT_SIMD void gt_q8_store(gt_group *group, gt_q8 q) {
    gt_f8_store(group->rotation[0], q.x);
    gt_f8_store(group->rotation[1], q.y);
    gt_f8_store(group->rotation[2], q.z);
    gt_f8_store(group->rotation[3], q.w);
}

GT_SIMD gt_f8 gt_q8_dot(gt_q8 a, gt_q8 b) {
    return gt_f8_add(gt_f8_add_product(gt_f8_mul(a.x, b.x), a.y, b.y),
                     gt_f8_add_product(gt_f8_mul(a.z, b.z), a.w, b.w));
}

GT_SIMD gt_q8 gt_q8_scale(gt_q8 q, gt_f8 by) {
    return (gt_q8){gt_f8_mul(q.x, by), gt_f8_mul(q.y, by), gt_f8_mul(q.z, by), gt_f8_mul(q.w, by)};
}

/* Adds a weighted quaternion to a sum, negated if necessary to be in the same hemisphere. */
GT_SIMD gt_q8 gt_q8_gather(gt_q8 sum, gt_q8 q, gt_f8 weight) {
    gt_f8 by = gt_f8_flip(weight, gt_q8_dot(sum, q));
    return (gt_q8){gt_f8_add_product(sum.x, q.x, by), gt_f8_add_product(sum.y, q.y, by),
                   gt_f8_add_product(sum.z, q.z, by), gt_f8_add_product(sum.w, q.w, by)};
}

/* Normalises. A zero, which only corrupt keys can give, remains zero instead of becoming NaN. */
GT_SIMD gt_q8 gt_q8_unit(gt_q8 q) {
    gt_f8 length = gt_f8_sqrt(gt_f8_add(gt_q8_dot(q, q), gt_f8_splat(1e-30F)));
    return gt_q8_scale(q, gt_f8_div(gt_f8_splat(1), length));
}

/* a * b - c * d */
GT_SIMD gt_f8 gt_f8_cross(gt_f8 a, gt_f8 b, gt_f8 c, gt_f8 d) {
    return gt_f8_sub(gt_f8_mul(a, b), gt_f8_mul(c, d));
}

/* Rotates by `b`, then by `a`. */
GT_SIMD gt_q8 gt_q8_mul(gt_q8 a, gt_q8 b) {
    gt_f8 x = gt_f8_add_product(gt_f8_cross(a.y, b.z, a.z, b.y), a.w, b.x);
    gt_f8 y = gt_f8_add_product(gt_f8_cross(a.z, b.x, a.x, b.z), a.w, b.y);
    gt_f8 z = gt_f8_add_product(gt_f8_cross(a.x, b.y, a.y, b.x), a.w, b.z);
    gt_f8 w = gt_f8_sub(gt_f8_cross(a.w, b.w, a.x, b.x),
                        gt_f8_add_product(gt_f8_mul(a.y, b.y), a.z, b.z));
    return (gt_q8){gt_f8_add_product(x, a.x, b.w), gt_f8_add_product(y, a.y, b.w),
                   gt_f8_add_product(z, a.z, b.w), w};
}

/* Unrolled by hand. Compilers turn a loop or a memcpy into narrower stores, which would stall the
 * wide loads that follow. */
GT_SIMD void lanes_copy_rows(float (*to)[GT_LANES], const float (*from)[GT_LANES]) {
    gt_f8_store(to[0], gt_f8_load(from[0]));
    gt_f8_store(to[1], gt_f8_load(from[1]));
    gt_f8_store(to[2], gt_f8_load(from[2]));
}

GT_SIMD void lanes_add_to_row(float *row, gt_f8 difference, gt_f8 weight) {
    gt_f8_store(row, gt_f8_add_product(gt_f8_load(row), difference, weight));
}

GT_SIMD gt_q8 lanes_lerp_rotations(const gt_sample *sample, const gt_rotation_keys *keys) {
    const int16_t *a = sample->values + keys->first + sample->frame * keys->stride;
    const int16_t *b = a + keys->stride;
    gt_q8 q;
    gt_f8_tween_two(a, b, sample->key_weights, &q.x, &q.y);
    gt_f8_tween_two(a + 16, b + 16, sample->key_weights, &q.z, &q.w);
    return q;
}

/* Clips that leave the group neutral are merged into one term, which is added last. */
GT_SIMD gt_q8 lanes_sum_rotations(ptrdiff_t group, const gt_group *neutral, const gt_sample *sample,
                                  const gt_sample *end, float neutral_weight, bool last) {
    for (; sample < end && sample->rotations[group].first == GAIT_NONE; sample++)
        neutral_weight += sample->weight;
    if (sample == end)
        return last ? gt_q8_load(neutral)
                    : gt_q8_scale(gt_q8_load(neutral), gt_f8_splat(neutral_weight));
    gt_q8 sum = gt_q8_scale(lanes_lerp_rotations(sample, &sample->rotations[group]),
                            gt_f8_splat(sample->key_weight));
    for (sample++; sample < end; sample++) {
        const gt_rotation_keys *keys = &sample->rotations[group];
        if (keys->first == GAIT_NONE)
            neutral_weight += sample->weight;
        else
            sum = gt_q8_gather(sum, lanes_lerp_rotations(sample, keys),
                               gt_f8_splat(sample->key_weight));
    }
    if (neutral_weight > 0)
        sum = gt_q8_gather(sum, gt_q8_load(neutral), gt_f8_splat(neutral_weight));
    return last ? gt_q8_unit(sum) : sum;
}

/* Loads what the loop needs first, because the compiler must assume that a vector store aliases
 * anything. */
GT_SIMD void lanes_sum_vectors(gt_chunk chunk, gt_group *sum, const gt_sample *sample) {
    const gt_vector_keys *keys = sample->keys->vectors;
    const gt_vector_keys *end = keys + sample->keys->vector_count;
    ptrdiff_t stride = sample->keys->frame_stride;
    const int16_t *frame = sample->values + sample->frame * stride;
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

GT_SIMD void lanes_start_group(gt_group *sum, gt_q8 rotation, const gt_group *neutral) {
    gt_q8_store(sum, rotation);
    lanes_copy_rows(sum->translation, neutral->translation);
    lanes_copy_rows(sum->scale, neutral->scale);
}

GT_SIMD_ENTRY void kernel_sum_clips(const gt_chunk *given, gt_group *sum, const gt_sample *samples,
                                    int count, float neutral_weight, bool last) {
    gt_chunk chunk = *given;
    const gt_group *neutral = chunk.neutral;
    const gt_sample *end = samples + count;
    int rotated = last ? chunk.first : INT32_MAX;
    int i = 0;
    for (const gt_sample *sample = samples; sample < end; sample++)
        rotated = gt_imax(rotated, sample->keys->rotated_groups);
    for (rotated = gt_imin(rotated - chunk.first, chunk.count); i < rotated;
         i++, neutral += chunk.neutral_step)
        lanes_start_group(
            &sum[i],
            lanes_sum_rotations(chunk.first + i, neutral, samples, end, neutral_weight, last),
            neutral);
    for (; i < chunk.count; i++, neutral += chunk.neutral_step)
        lanes_start_group(&sum[i], gt_q8_load(neutral), neutral);
    for (const gt_sample *sample = samples; sample < end; sample++)
        lanes_sum_vectors(chunk, sum, sample);
}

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
