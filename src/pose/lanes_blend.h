/* The kernels that sample and blend. kernels.h says what each does. */
#ifndef GT_POSE_LANES_BLEND_H
#define GT_POSE_LANES_BLEND_H

#include "pose/lanes_rotation.h"

/* Written out, as compilers turn a loop or a memcpy into narrower moves that the wide loads which
 * follow would have to wait for. */
GT_SIMD void copy_rows(float (*to)[GT_LANES], const float (*from)[GT_LANES]) {
    gt_f8_store(to[0], gt_f8_load(from[0]));
    gt_f8_store(to[1], gt_f8_load(from[1]));
    gt_f8_store(to[2], gt_f8_load(from[2]));
}

GT_SIMD void add_to_row(float *row, gt_f8 difference, gt_f8 weight) {
    gt_f8_store(row, gt_f8_add_product(gt_f8_load(row), difference, weight));
}

GT_SIMD gt_q8 tween_rotations(const gt_sample *sample, const gt_rotation_keys *keys) {
    const int16_t *a = sample->values + keys->first + sample->frame * keys->stride;
    const int16_t *b = a + keys->stride;
    gt_q8 q;
    gt_f8_tween_two(a, b, sample->shares, &q.x, &q.y);
    gt_f8_tween_two(a + 16, b + 16, sample->shares, &q.z, &q.w);
    return q;
}

/* Clips that leave the group neutral share one term, the last. */
GT_SIMD gt_q8 sum_rotations(ptrdiff_t group, const gt_group *neutral, const gt_sample *sample,
                            const gt_sample *end, float neutral_weight, bool last) {
    for (; sample < end && sample->rotations[group].first == GAIT_NONE; sample++)
        neutral_weight += sample->weight;
    if (sample == end)
        return last ? gt_q8_load(neutral)
                    : gt_q8_scale(gt_q8_load(neutral), gt_f8_splat(neutral_weight));
    gt_q8 sum = gt_q8_scale(tween_rotations(sample, &sample->rotations[group]),
                            gt_f8_splat(sample->key_weight));
    for (sample++; sample < end; sample++) {
        const gt_rotation_keys *keys = &sample->rotations[group];
        if (keys->first == GAIT_NONE)
            neutral_weight += sample->weight;
        else
            sum = gt_q8_gather(sum, tween_rotations(sample, keys), gt_f8_splat(sample->key_weight));
    }
    if (neutral_weight > 0)
        sum = gt_q8_gather(sum, gt_q8_load(neutral), gt_f8_splat(neutral_weight));
    return last ? gt_q8_unit(sum) : sum;
}

/* What the loop needs is read first: the compiler must assume that a vector store changes anything.
 */
GT_SIMD void sum_vectors(gt_chunk chunk, gt_group *sum, const gt_sample *sample) {
    const gt_vector_keys *keys = sample->keys->vectors, *end = keys + sample->keys->vector_count;
    ptrdiff_t stride = sample->keys->frame_stride;
    const int16_t *frame = sample->values + sample->frame * stride;
    int32_t shares = sample->shares;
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
                                          gt_f8_tween(a, a + stride, shares));
            add_to_row(rows[row], value, weight);
        }
    }
}

GT_SIMD_ENTRY void normalise(gt_group *groups, int count) {
    for (int i = 0; i < count; i++)
        gt_q8_store(&groups[i], gt_q8_unit(gt_q8_load(&groups[i])));
}

GT_SIMD void start_group(gt_group *sum, gt_q8 rotation, const gt_group *neutral) {
    gt_q8_store(sum, rotation);
    copy_rows(sum->translation, neutral->translation);
    copy_rows(sum->scale, neutral->scale);
}

GT_SIMD_ENTRY void sum_clips(const gt_chunk *given, gt_group *sum, const gt_sample *samples,
                             int count, float neutral_weight, bool last) {
    gt_chunk chunk = *given;
    const gt_group *neutral = chunk.neutral;
    const gt_sample *end = samples + count;
    int turned = last ? chunk.first : INT32_MAX, i = 0;
    for (const gt_sample *sample = samples; sample < end; sample++)
        turned = gt_imax(turned, sample->keys->turned_groups);
    for (turned = gt_imin(turned - chunk.first, chunk.count); i < turned;
         i++, neutral += chunk.neutral_step)
        start_group(&sum[i],
                    sum_rotations(chunk.first + i, neutral, samples, end, neutral_weight, last),
                    neutral);
    for (; i < chunk.count; i++, neutral += chunk.neutral_step)
        start_group(&sum[i], gt_q8_load(neutral), neutral);
    for (const gt_sample *sample = samples; sample < end; sample++)
        sum_vectors(chunk, sum, sample);
}

/* Adds weight * (pose - from) to translations and scales. */
GT_SIMD void add_differences(gt_group *sum, const gt_group *pose, const gt_group *from,
                             gt_f8 weight) {
    for (int row = 0; row < 3; row++) {
        add_to_row(
            sum->translation[row],
            gt_f8_sub(gt_f8_load(pose->translation[row]), gt_f8_load(from->translation[row])),
            weight);
        add_to_row(sum->scale[row],
                   gt_f8_sub(gt_f8_load(pose->scale[row]), gt_f8_load(from->scale[row])), weight);
    }
}

GT_SIMD_ENTRY void sum_pose(const gt_chunk *chunk, gt_group *sum, const gt_group *pose,
                            float weight) {
    const gt_group *neutral = chunk->neutral;
    gt_f8 by = gt_f8_splat(weight);
    for (int i = 0; i < chunk->count; i++, neutral += chunk->neutral_step) {
        gt_q8_store(&sum[i], gt_q8_gather(gt_q8_load(&sum[i]), gt_q8_load(&pose[i]), by));
        add_differences(&sum[i], &pose[i], neutral, by);
    }
}

GT_SIMD gt_f8 masked(float weight, const float *mask, int group) {
    gt_f8 all = gt_f8_splat(weight);
    return mask ? gt_f8_mul(all, gt_f8_load(mask + (ptrdiff_t)group * GT_LANES)) : all;
}

GT_SIMD_ENTRY void over(gt_group *groups, const gt_group *layer, int count, float weight,
                        const float *mask) {
    for (int i = 0; i < count; i++) {
        gt_f8 by = masked(weight, mask, i);
        gt_q8 below = gt_q8_scale(gt_q8_load(&groups[i]), gt_f8_sub(gt_f8_splat(1), by));
        gt_q8_store(&groups[i], gt_q8_unit(gt_q8_gather(below, gt_q8_load(&layer[i]), by)));
        add_differences(&groups[i], &layer[i], &groups[i], by);
    }
}

GT_SIMD_ENTRY void add(gt_group *groups, const gt_group *layer, int count, float weight,
                       const float *mask) {
    for (int i = 0; i < count; i++) {
        gt_f8 by = masked(weight, mask, i);
        gt_q8 whole = gt_q8_load(&layer[i]);
        gt_q8 part = gt_q8_scale(whole, gt_f8_flip(by, whole.w));
        part.w = gt_f8_add(part.w, gt_f8_sub(gt_f8_splat(1), by));
        gt_q8_store(&groups[i], gt_q8_unit(gt_q8_mul(gt_q8_load(&groups[i]), part)));
        for (int row = 0; row < 3; row++) {
            add_to_row(groups[i].translation[row], gt_f8_load(layer[i].translation[row]), by);
            add_to_row(groups[i].scale[row], gt_f8_load(layer[i].scale[row]), by);
        }
    }
}

#endif
