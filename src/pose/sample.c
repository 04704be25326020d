/* Samples one clip into joint groups, and handles what the kernels do not: float tracks. */
#include "pose/sample.h"
#include "pose/mirror.h"

#include <string.h>

const gt_group gt_no_change = {.rotation[3] = {1, 1, 1, 1, 1, 1, 1, 1}};

/* A rotation's value is not normalised. */
static void sample_float_track(const gt_loose_key *keys, int count, double time, float *value) {
    const gt_loose_key *a = keys;
    for (int left = count; left > 1; left -= left / 2)
        a += a[left / 2].time <= time ? left / 2 : 0;
    memcpy(value, a->value, sizeof a->value);
    if (a + 1 == keys + count || time <= a->time) return;
    float fraction = (float)((time - a->time) / ((double)a[1].time - a->time));
    for (int i = 0; i < 4; i++)
        value[i] += (a[1].value[i] - value[i]) * fraction;
}

static void sum_float_track(const gt_sample *sample, const gt_loose_track *track, gt_group *sum) {
    float value[4];
    float weight = sample->weight;
    int lane = track->rank % GT_LANES;
    int width = 3;
    sample_float_track(sample->keys->loose_keys + track->first, track->count, sample->time, value);
    float(*rows)[GT_LANES] = track->property == GT_LOOSE_SCALE ? sum->scale : sum->translation;
    if (track->property == GT_LOOSE_ROTATION) {
        rows = sum->rotation;
        width = 4;
        float dot = 0;
        for (int i = 0; i < width; i++)
            dot += rows[i][lane] * value[i];
        if (dot < 0) weight = -weight;
    }
    for (int i = 0; i < width; i++)
        rows[i][lane] += value[i] * weight;
}

void gt_sum_loose(const gt_chunk *chunk, gt_group *sum, const gt_sample *samples, int count) {
    for (const gt_sample *sample = samples; sample < samples + count; sample++)
        for (int i = 0; i < sample->keys->loose_count; i++) {
            const gt_loose_track *track = &sample->keys->loose[i];
            int group = track->rank / GT_LANES - chunk->first;
            if (group >= 0 && group < chunk->count) sum_float_track(sample, track, &sum[group]);
        }
}

void gt_sample_clip(const gt_kernels *kernels, const gait_clip *clip, double time, int first,
                    int count, gt_group *groups) {
    if (clip->mirror) {
        gt_sample_mirrored(kernels, clip, time, first, count, groups);
        return;
    }
    gt_chunk chunk = gt_chunk_of(clip->skeleton, first, count, clip->additive);
    gt_sample sample = gt_sample_at(clip, time, 1);
    gt_sum_clips(kernels, &chunk, groups, &sample, 1, 0, true);
}
