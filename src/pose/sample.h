/* Sampling clips into runs of groups. */
#ifndef GT_POSE_SAMPLE_H
#define GT_POSE_SAMPLE_H

#include "pose/clip.h"
#include "pose/kernels.h"

/* Groups whose neutral is the rest pose or, for additive clips, no change at all. */
gt_chunk gt_chunk_of(const gait_skeleton *skeleton, int first, int count, bool additive);

/* `time` is within the clip's range. */
static inline gt_sample gt_sample_at(const gait_clip *clip, double time, double weight) {
    double position = (time - clip->from) * clip->keys.frames_per_second;
    int frame = gt_imin((int)position, clip->keys.frame_count - 2);
    int32_t next = gt_imin((int)((position - frame) * GT_SHARE_ONE + 0.5), GT_SHARE_ONE);
    return (gt_sample){&clip->keys, time, frame, next << 16 | (GT_SHARE_ONE - next), (float)weight};
}

/* As the kernel sum_clips, with the clips' loose tracks. */
void gt_sum_clips(const gt_kernels *kernels, const gt_chunk *chunk, gt_group *sum,
                  const gt_sample *samples, int count, float neutral_weight, bool normalise);

/* Sets groups to one clip's, at a time within its range. */
void gt_sample_clip(const gt_kernels *kernels, const gait_clip *clip, double time, int first,
                    int count, gt_group *groups);

/* The value of a loose track: four numbers, of which a rotation's are not normalised. */
void gt_loose_sample(const gt_loose_key *keys, int count, double time, float *value);

#endif
