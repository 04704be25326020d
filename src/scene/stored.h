/* What gait_extract leaves beside an in-place animation, and a file keeps as `gaitRootMotion`. */
#ifndef GT_SCENE_STORED_H
#define GT_SCENE_STORED_H

#include "motion/motion.h"

#include <gait/extract.h>

/* A node above the root that carried part of the travel, and what was taken from it. */
typedef struct gt_stored_level {
    int node;
    gait_delta *keys; /* at the motion's times */
} gt_stored_level;

/* How a track was keyed before extraction had to key it otherwise, so that baking can go back. */
typedef struct gt_stored_keying {
    int node;
    gait_property property;
    gait_interpolation interpolation;
    int count; /* 0: there was no track */
    float *times;
} gt_stored_keying;

/* Keys are in the scene's space: each turns by its yaw about `up`, then translates. They pass
 * gt_motion_check. */
typedef struct gt_stored_motion {
    gt_arena arena; /* holds this struct and all that it points to */
    gait_source source;
    gt_vec up; /* of length 1 */
    gt_keys motion;
    int root; /* the node that the motion was taken from, or GAIT_NONE if that is not known */
    gt_stored_level *levels;
    gt_stored_keying *keyings;
    int level_count, keying_count;
} gt_stored_motion;

/* A motion from the root with `count` zero keys, +Y up, and no root, levels or keyings. */
gait_status gt_stored_create(const gait_allocator *allocator, int count, gt_stored_motion **stored,
                             gait_error *error);

gait_status gt_stored_copy(const gait_allocator *allocator, const gt_stored_motion *source,
                           gt_stored_motion **copy, gait_error *error);

void gt_stored_destroy(gt_stored_motion *stored);

#endif
