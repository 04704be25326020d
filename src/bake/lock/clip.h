/* An animation whose feet are being locked: its legs, the times at which they get keys, and what
 * the stages have found out about each foot. Positions are in ground space, with the travel. */
#ifndef GT_BAKE_LOCK_CLIP_H
#define GT_BAKE_LOCK_CLIP_H

#include "adjust/stance.h"
#include "extract/analysis.h"
#include "feet/slide.h"

/* In heights above where a point stands: it bears weight below the first, and looks to touch the
 * ground below the second. */
#define GT_BEARING 0.01
#define GT_TOUCHING 0.02

/* What a point of a foot does from one key to the next. */
typedef struct gt_point_step {
    gait_vec3 slide; /* along the ground */
    float height;    /* at the higher of the two times */
} gt_point_step;

/* The same of a foot, and what to do about it at the first of the two times. */
typedef struct gt_foot_step {
    gt_point_step points[GT_MAX_POINTS];
    gt_vec shift;    /* that holds it; turned back by gt_lock_lap_yaw */
    float clearance; /* of its lowest point, above where that point stands */
    int pivot;       /* the point to hold */
    bool bears;      /* it is planted, and on the ground */
    bool held;
} gt_foot_step;

/* What locking did to a leg around one key. These are bits. */
typedef enum gt_harm {
    GT_HARM_ABRUPT = 1, /* its shift changes too suddenly */
    GT_HARM_FAR = 2     /* its shift is too large */
} gt_harm;

typedef struct gt_lock_clip {
    const gait_scene *scene;
    const gait_analysis *analysis;
    gt_performance performance; /* unlocked */
    gt_arena *arena;
    gait_skeleton skeleton;
    gait_legs *legs;
    gt_quat ground; /* from the scene's space */
    gt_poser poser;
    gait_pose pose;
    float *times;
    int count;
    gt_foot_step *steps;           /* for each leg, `count` */
    double lengths[GAIT_MAX_LEGS]; /* of each leg's bones; 0 for a foot that has no leg */
    double floors[GAIT_MAX_LEGS][GT_MAX_POINTS]; /* the height at which each point stands */
} gt_lock_clip;

static inline gt_foot_step *gt_lock_steps(const gt_lock_clip *clip, int leg) {
    return clip->steps + (size_t)leg * (size_t)clip->count;
}

static inline double gt_lock_seconds(const gt_lock_clip *clip, int step) {
    return (double)clip->times[step + 1] - clip->times[step];
}

/* The part of a loop's yaw that has passed at a key. Shifts are kept in a frame that turns by this,
 * so that they meet across the seam. */
static inline double gt_lock_lap_yaw(const gt_lock_clip *clip, int key) {
    const gait_summary *summary = &clip->analysis->summary;
    if (!summary->loops) return 0;
    return summary->cycle_rotation * (clip->times[key] - summary->from) / summary->duration;
}

/* Sets `pose` to the animation's, in ground space. */
void gt_lock_seek(gt_lock_clip *clip, double time);

/* A joint of `pose`, as the scene would have it. */
gait_transform gt_lock_node(const gt_lock_clip *clip, int node);

/* Finds the legs, and leaves `legs` NULL if there are none. */
gait_status gt_lock_find_legs(gt_lock_clip *clip, const gait_legs_options *given,
                              gait_error *error);

/* Sets `times` and `count`. */
gait_status gt_lock_choose_times(gt_lock_clip *clip, gait_error *error);

#endif
