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

GT_SIMD gt_q8 tween_rotations(const gt_sample *sample, gt_rotation_keys keys) {
    const int16_t *a = sample->keys->values + keys.first + (ptrdiff_t)sample->frame * keys.stride;
    const int16_t *b = a + keys.stride;
    int32_t shares = sample->shares;
    return (gt_q8){gt_f8_tween(a, b, shares), gt_f8_tween(a + 8, b + 8, shares),
                   gt_f8_tween(a + 16, b + 16, shares), gt_f8_tween(a + 24, b + 24, shares)};
}

/* Clips that leave the group neutral share one term, the last. */
GT_SIMD gt_q8 sum_rotations(int group, const gt_group *neutral, const gt_sample *samples, int count,
                            float neutral_weight) {
    gt_f8 zero = gt_f8_splat(0);
    gt_q8 sum = {zero, zero, zero, zero};
    bool started = false;
    for (const gt_sample *sample = samples; sample < samples + count; sample++) {
        gt_rotation_keys keys = sample->keys->rotations[group];
        if (keys.first == GAIT_NONE) {
            neutral_weight += sample->weight;
            continue;
        }
        gt_q8 q = tween_rotations(sample, keys);
        gt_f8 weight = gt_f8_splat(sample->weight * (1.0F / (GT_KEY_ONE * GT_SHARE_ONE)));
        sum = started ? gt_q8_gather(sum, q, weight) : gt_q8_scale(q, weight);
        started = true;
    }
    if (neutral_weight == 0) return sum;
    return gt_q8_gather(sum, gt_q8_load(neutral), gt_f8_splat(neutral_weight));
}

GT_SIMD void sum_vectors(const gt_chunk *chunk, gt_group *sum, const gt_sample *sample) {
    const gt_clip_keys *clip = sample->keys;
    const int16_t *frame = clip->values + (ptrdiff_t)sample->frame * clip->frame_stride;
    gt_f8 weight = gt_f8_splat(sample->weight);
    for (int i = 0; i < clip->vector_count; i++) {
        const gt_vector_keys *keys = &clip->vectors[i];
        int group = keys->group - chunk->first;
        if (group < 0) continue;
        if (group >= chunk->count) break;
        float(*rows)[GT_LANES] = keys->is_scale ? sum[group].scale : sum[group].translation;
        const int16_t *a = frame + keys->first;
        for (int row = 0; row < 3; row++, a += keys->width) {
            gt_f8 value = gt_f8_load(keys->middle[row]);
            if (keys->width > 0)
                value = gt_f8_add_product(value, gt_f8_load(keys->unit[row]),
                                          gt_f8_tween(a, a + clip->frame_stride, sample->shares));
            add_to_row(rows[row], value, weight);
        }
    }
}

GT_SIMD_ENTRY void normalise(gt_group *groups, int count) {
    for (int i = 0; i < count; i++)
        gt_q8_store(&groups[i], gt_q8_unit(gt_q8_load(&groups[i])));
}

GT_SIMD_ENTRY void sum_clips(const gt_chunk *chunk, gt_group *sum, const gt_sample *samples,
                             int count, float neutral_weight, bool last) {
    const gt_group *neutral = chunk->neutral;
    for (int i = 0; i < chunk->count; i++, neutral += chunk->neutral_step) {
        gt_q8_store(&sum[i],
                    sum_rotations(chunk->first + i, neutral, samples, count, neutral_weight));
        copy_rows(sum[i].translation, neutral->translation);
        copy_rows(sum[i].scale, neutral->scale);
    }
    for (int i = 0; i < count; i++)
        sum_vectors(chunk, sum, &samples[i]);
    if (last) normalise(sum, chunk->count);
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
