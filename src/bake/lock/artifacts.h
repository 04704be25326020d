/* Detects where foot locking has made a clip look worse, so that lock.c can ease the lock there.
 * Steps here are those of the slide measurement, not the clip's keys. */
#ifndef GT_BAKE_LOCK_ARTIFACTS_H
#define GT_BAKE_LOCK_ARTIFACTS_H

#include "bake/lock/stages.h"

/* The sets of points whose paths are compared. */
typedef enum gt_point_set {
    GT_POINTS_SOLES,       /* The points that the reported slide uses. */
    GT_POINTS_FOOT_JOINTS, /* The foot joints, which an engine's own IK and effects use. */
    GT_POINTS_ALL_JOINTS,  /* Every joint, as the lowest may be a shin or an IK target. */
    GT_POINTS_BODY,        /* The whole mesh, because a tail or belly sinks with the pelvis. */
    GT_POINT_SET_COUNT
} gt_point_set;

/* The measurements of one version of the clip. */
typedef struct gt_appearance {
    gt_sole_paths paths[GT_POINT_SET_COUNT];
    /* For each leg joint and step, in character heights per second squared. */
    float *accelerations;
    float *
        angular_accelerations; /* The same for its local rotation, in radians per second squared. */
} gt_appearance;

/* What to measure in each version, and the measurements of the original. */
typedef struct gt_lock_monitor {
    const gt_lock_clip *clip;
    gt_sole_points points[GT_POINT_SET_COUNT];
    int *legs;   /* For each node, the leg that it moves with, or GAIT_NONE. */
    int *joints; /* Every node that belongs to a leg. */
    int joint_count, step_count;
    int *keys; /* For each step, the clip's key nearest to its start. */
    gt_appearance unlocked;
    float *peak_accelerations; /* For each step, the largest acceleration of a foot or shin. */
} gt_lock_monitor;

/* Measures the original clip. The struct must not be moved afterwards. */
gait_status gt_lock_monitor_init(gt_lock_monitor *monitor, const gt_lock_clip *clip,
                                 gait_error *error);

/* The artifacts of one locked version. */
typedef struct gt_artifacts {
    bool found;
    bool is_futile; /* The lock gains too little to keep, and easing it would gain even less. */
    uint8_t *keys;  /* For each leg, the gt_artifact flags of each key. */
} gt_artifacts;

/* Finds where a locked version is worse than the original: joints that pop, points that sink or
 * float, and added slide. */
gait_status gt_artifacts_find(const gt_lock_monitor *monitor, const gt_animation *locked,
                              gt_arena *scratch, gt_artifacts *artifacts, gait_error *error);

#endif
