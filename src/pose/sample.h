/* Samples clips into ranges of joint groups. */
#ifndef GT_POSE_SAMPLE_H
#define GT_POSE_SAMPLE_H

#include "pose/clip.h"
#include "pose/kernels.h"

/* The additive identity: a group that changes nothing. */
extern const gt_group gt_no_change;

/* Returns a chunk whose neutral pose is the rest pose or, for additive clips, the identity. */
static inline gt_chunk gt_chunk_of(const gait_skeleton *skeleton, int first, int count,
                                   bool additive) {
    if (additive) return (gt_chunk){first, count, count, &gt_no_change, 0};
    return (gt_chunk){first, count, count, skeleton->rest + first, 1};
}

/* `time` is within the clip's range. */
static inline gt_sample gt_sample_at(const gait_clip *clip, double time, double weight) {
    const gt_clip_keys *keys = &clip->keys;
    int64_t position =
        (int64_t)(gt_frames_position(&keys->frames, clip->from, time) * GT_FRAME_WEIGHT_ONE + 0.5);
    int frame = gt_imin((int)((uint64_t)position / GT_FRAME_WEIGHT_ONE), keys->frames.count - 2);
    int32_t next = (int32_t)(position - (int64_t)frame * GT_FRAME_WEIGHT_ONE);
    int32_t both = (int32_t)(weight * GT_FRAME_WEIGHT_ONE + 0.5);
    int32_t weighted_next =
        (int32_t)((uint32_t)(both * next + GT_FRAME_WEIGHT_ONE / 2) / GT_FRAME_WEIGHT_ONE);
    return (gt_sample){keys,
                       keys->rotations,
                       keys->values,
                       keys->values + (ptrdiff_t)frame * keys->frame_stride,
                       time,
                       next << 16 | (GT_FRAME_WEIGHT_ONE - next),
                       weighted_next << 16 | (both - weighted_next),
                       (float)weight};
}

/* Adds the samples' loose tracks to the sum of their quantised keys. */
void gt_sum_loose(const gt_chunk *chunk, gt_group *sum, const gt_sample *samples, int count);

/* As the kernel sum_clips, with the clips' loose tracks. */
static inline void gt_sum_clips(const gt_kernels *kernels, const gt_chunk *chunk, gt_group *sum,
                                const gt_sample *samples, int count, float neutral_weight,
                                bool normalise) {
    int loose = 0;
    for (int i = 0; i < count; i++)
        loose |= samples[i].keys->loose_count;
    kernels->sum_clips(chunk, sum, samples, count, neutral_weight, normalise && !loose);
    if (!loose) return;
    gt_sum_loose(chunk, sum, samples, count);
    if (normalise) kernels->normalise(sum, chunk->count);
}

/* Samples one clip into `groups`, at a time within its range. */
void gt_sample_clip(const gt_kernels *kernels, const gait_clip *clip, double time, int first,
                    int count, gt_group *groups);

/* Returns to rest what lies beyond an extent, and makes that the pose's. */
static inline void gt_pose_rest_beyond(gait_pose *pose, gt_extent moved) {
    if (pose->moved.groups > moved.groups || pose->moved.vector_groups > moved.vector_groups)
        gt_kernels_of(pose)->copy(pose->groups, pose->skeleton->rest, moved, pose->moved);
    pose->moved = moved;
}

#endif
