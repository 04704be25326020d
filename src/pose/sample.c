#include "pose/sample.h"

#include "pose/mirror.h"

#include <string.h>

gt_chunk gt_chunk_of(const gait_skeleton *skeleton, int first, int count, bool additive) {
    static const gt_group no_change = {.rotation[3] = {1, 1, 1, 1, 1, 1, 1, 1}};
    if (additive) return (gt_chunk){first, count, &no_change, 0};
    return (gt_chunk){first, count, skeleton->rest + first, 1};
}

void gt_loose_sample(const gt_loose_key *keys, int count, double time, float *value) {
    const gt_loose_key *a = keys;
    for (int left = count; left > 1; left -= left / 2)
        if (a[left / 2].time <= time) a += left / 2;
    memcpy(value, a->value, sizeof a->value);
    if (a + 1 == keys + count || time <= a->time) return;
    float share = (float)((time - a->time) / ((double)a[1].time - a->time));
    for (int i = 0; i < 4; i++)
        value[i] += (a[1].value[i] - value[i]) * share;
}

static void sum_loose_track(const gt_sample *sample, const gt_loose_track *track, gt_group *sum) {
    float value[4], weight = sample->weight;
    int lane = track->rank % GT_LANES, width = 3;
    gt_loose_sample(sample->keys->loose_keys + track->first, track->count, sample->time, value);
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

static void sum_loose(const gt_chunk *chunk, gt_group *sum, const gt_sample *sample) {
    for (int i = 0; i < sample->keys->loose_count; i++) {
        const gt_loose_track *track = &sample->keys->loose[i];
        int group = track->rank / GT_LANES - chunk->first;
        if (group >= 0 && group < chunk->count) sum_loose_track(sample, track, &sum[group]);
    }
}

void gt_sum_clips(const gt_kernels *kernels, const gt_chunk *chunk, gt_group *sum,
                  const gt_sample *samples, int count, float neutral_weight, bool normalise) {
    bool loose = false;
    for (int i = 0; i < count; i++)
        loose |= samples[i].keys->loose_count > 0;
    kernels->sum_clips(chunk, sum, samples, count, neutral_weight, normalise && !loose);
    if (!loose) return;
    for (int i = 0; i < count; i++)
        sum_loose(chunk, sum, &samples[i]);
    if (normalise) kernels->normalise(sum, chunk->count);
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
