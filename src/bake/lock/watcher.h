/* Records how the unlocked clip and each locked version of it look, so that they can be compared.
 */
#ifndef GT_BAKE_LOCK_WATCHER_H
#define GT_BAKE_LOCK_WATCHER_H

#include "bake/lock/clip.h"

/* The sets of points that are watched. */
typedef enum gt_watched {
    GT_WATCH_SOLES,       /* those of the reported slide */
    GT_WATCH_FOOT_JOINTS, /* an engine's own IK and effects go by these */
    GT_WATCH_ALL_JOINTS,  /* the lowest of which may be shins, or IK targets beside the legs */
    GT_WATCH_BODY,        /* all of it, since a tail or a belly sinks with the pelvis */
    GT_WATCH_COUNT
} gt_watched;

/* How one version of the clip looks. */
typedef struct gt_appearance {
    gt_sole_paths paths[GT_WATCH_COUNT];
    float *accelerations; /* for each leg joint, at the start of each step; heights a second² */
    float *kinks;         /* the same of its rotation in its parent; radians a second² */
} gt_appearance;

typedef struct gt_watcher {
    const gt_lock_clip *clip;
    gt_sole_points points[GT_WATCH_COUNT];
    int *legs;   /* by node: the leg that it moves with, or GAIT_NONE */
    int *joints; /* every node that has a leg */
    int joint_count, step_count;
    int *keys; /* by step: the clip's key nearest to its start */
    gt_appearance unlocked;
    float *sharpest; /* by step: the most that a foot, or a bone just above one, accelerates */
} gt_watcher;

/* Looks at the unlocked clip. The watcher must not be moved afterwards. */
gait_status gt_watcher_init(gt_watcher *watcher, const gt_lock_clip *clip, gait_error *error);

/* Looks at another version of the clip, under the same travel. */
gait_status gt_watcher_look(const gt_watcher *watcher, const gt_animation *animation,
                            gt_arena *arena, gt_appearance *seen, gait_error *error);

#endif
