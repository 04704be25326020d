/* Samples one clip into joint groups, and handles what the kernels do not: float tracks and
 * mirroring. */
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

enum { MIRROR_WINDOW_GROUPS = 10 }; /* Groups sampled at a time. A partner may be in any of them. */

static gait_transform reflect_local_transform(const gt_reflection *by, gait_transform local,
                                              bool additive) {
    gt_quat before = gt_quat_from(by->before);
    gt_quat after = gt_quat_from(by->after);
    /* An additive rotation acts within the joint's own frame. */
    gt_quat outer = additive ? gt_quat_inverse(after) : before;
    gt_quat rotation = gt_quat_mul(gt_quat_mul(outer, gt_quat_from(local.rotation)), after);
    gt_vec offset = gt_quat_apply(before, gt_vec_from(local.translation));
    float scale[] = {local.scale.x, local.scale.y, local.scale.z};
    return (gait_transform){gt_vec_floats(gt_vec_scale(offset, -1)),
                            gt_quat_floats(rotation),
                            {scale[by->axes[0]], scale[by->axes[1]], scale[by->axes[2]]}};
}

void gt_sample_mirrored(const gt_kernels *kernels, const gait_clip *clip, double time, int first,
                        int count, gt_group *groups) {
    _Alignas(32) gt_group window[MIRROR_WINDOW_GROUPS];
    const gait_skeleton *skeleton = clip->skeleton;
    gt_sample sample = gt_sample_at(clip, time, 1);
    for (int start = 0; start < skeleton->group_count; start += MIRROR_WINDOW_GROUPS) {
        int length = gt_imin(MIRROR_WINDOW_GROUPS, skeleton->group_count - start);
        gt_chunk chunk = gt_chunk_of(skeleton, start, length, clip->additive);
        gt_sum_clips(kernels, &chunk, window, &sample, 1, 0, true);
        for (int lane = 0; lane < count * GT_LANES; lane++) {
            int rank = first * GT_LANES + lane;
            const gt_reflection *by = &clip->mirror->reflections[rank];
            int from = (by->source == GAIT_NONE ? rank : by->source) - start * GT_LANES;
            if (from < 0 || from >= length * GT_LANES) continue;
            gait_transform local = gt_group_get(&window[from / GT_LANES], from % GT_LANES);
            if (by->source != GAIT_NONE) local = reflect_local_transform(by, local, clip->additive);
            gt_group_set(&groups[lane / GT_LANES], lane % GT_LANES, &local);
        }
    }
}
