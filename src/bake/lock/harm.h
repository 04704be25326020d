/* Compares a locked clip with the unlocked one, and finds where each leg is worse. */
#ifndef GT_BAKE_LOCK_HARM_H
#define GT_BAKE_LOCK_HARM_H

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
} gt_appearance;

typedef struct gt_harm_check {
    const gt_lock_clip *clip;
    gt_sole_points points[GT_WATCH_COUNT];
    int *legs;   /* by node: the leg that it moves with, or GAIT_NONE */
    int *joints; /* every node that has a leg */
    int joint_count, step_count;
    int *keys; /* by step: the clip's key nearest to its start */
    gt_appearance unlocked;
    float *sharpest; /* by step: the most that a foot, or a bone just above one, accelerates */
} gt_harm_check;

/* Looks at the unlocked clip. The check must not be moved afterwards. */
gait_status gt_harm_check_init(gt_harm_check *check, const gt_lock_clip *clip, gait_error *error);

typedef struct gt_harms {
    bool found;
    bool is_futile; /* it gains too little to be kept, and easing it would gain less */
    uint8_t *keys;  /* for each leg, a gt_harm for each of the clip's keys */
} gt_harms;

/* Looks for joints that jolt, for what sinks into the ground or floats, and for added slide. */
gait_status gt_harm_find(const gt_harm_check *check, const gt_animation *locked, gt_arena *scratch,
                         gt_harms *harm, gait_error *error);

#endif
