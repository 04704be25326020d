/* Inertialization of a pose. After a jump to another animation, the pose continues from the last
 * two poses that were shown, with their velocity, and decays into the new animation. */
#ifndef GT_ADJUST_POSE_INERTIA_H
#define GT_ADJUST_POSE_INERTIA_H

#include "adjust/inertia.h"
#include "pose/kernels.h"

/* The state starts as gt_pose_inertia_size bytes of zeros, and holds no pointers. */
typedef struct gt_pose_inertia {
    double shown_at[2];
    double jump;           /* The `began` of the last jump that was handled. */
    double began, seconds; /* When the offset began, and how long it takes to decay. */
    /* The number of animated groups in each pose that was shown; 0 for no pose. */
    int shown_groups[2];
    /* For each of those poses, how many of its last groups are known to be at rest, and how many to
     * have their translations and scales at rest. They need not be written again. */
    int resting_groups[2], resting_vector_groups[2];
    gt_extent offset_extent; /* The groups that the offset and its trend hold. */
    int has_offset;
    int latest; /* Which of the two poses was shown last. */
    /* Two floats for each curve follow: all that were shown last, and then all offsets. */
    gt_group_history groups[];
} gt_pose_inertia;

static inline size_t gt_pose_inertia_size(const gait_skeleton *skeleton) {
    return sizeof(gt_pose_inertia) + (size_t)skeleton->group_count * sizeof(gt_group_history) +
           2 * (size_t)skeleton->curve_count * sizeof(float);
}

/* The curves of the last pose that was shown. `skeleton` is the one that sized the memory. */
static inline float *gt_pose_inertia_curves(gt_pose_inertia *memory,
                                            const gait_skeleton *skeleton) {
    return (float *)(memory->groups + skeleton->group_count);
}

/* Prefetches the offset that the next pose will apply. */
void gt_pose_inertia_prefetch(const gt_pose_inertia *memory);

/* Sets a pose to the mix's pose plus what is left of the offset from the root's last jump, and
 * remembers it. `skeleton` is the one that sized the memory. */
void gt_pose_inertia_mix(gt_pose_inertia *memory, const gait_skeleton *skeleton,
                         const gt_inertia *root, const gt_played_mix *played, gait_pose *pose);

#endif
