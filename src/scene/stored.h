/* The root motion that gait_extract stores with an in-place animation. A glTF keeps it as the extra
 * `gaitRootMotion`, and baking reads it to put the travel back. */
#ifndef GT_SCENE_STORED_H
#define GT_SCENE_STORED_H

#include "motion/motion.h"

#include <gait/extract.h>

/* An ancestor of the root that carried part of the travel, and the motion taken from it. */
typedef struct gt_stored_level {
    int node;
    gait_delta *keys; /* One for each time of the stored motion. */
} gt_stored_level;

/* A track's key times and interpolation from before extraction resampled it, so that baking can
 * restore them. */
typedef struct gt_stored_keying {
    int node;
    gait_property property;
    gait_interpolation interpolation;
    int count; /* Zero if there was no track. */
    float *times;
} gt_stored_keying;

/* The keys are in scene space: each rotates by its yaw about `up`, and then translates. They pass
 * gt_motion_check. */
typedef struct gt_stored_motion {
    gt_arena arena; /* Holds this struct and everything that it points to. */
    gait_source source;
    gt_vec up; /* A unit vector. */
    gt_keys motion;
    int root; /* The node that the motion was taken from, or GAIT_NONE if unknown. */
    gt_stored_level *levels;
    gt_stored_keying *keyings;
    int level_count, keying_count;
} gt_stored_motion;

/* Creates a motion with `count` zeroed keys. Its source is GAIT_SOURCE_ROOT and up is +Y. It has no
 * root node, levels or keyings. */
gait_status gt_stored_create(const gait_allocator *allocator, int count, gt_stored_motion **stored,
                             gait_error *error);

gait_status gt_stored_copy(const gait_allocator *allocator, const gt_stored_motion *source,
                           gt_stored_motion **copy, gait_error *error);

void gt_stored_destroy(gt_stored_motion *stored);

#endif
