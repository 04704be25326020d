/* The data of a clip whose feet are being locked, and the stages that fill it in (lock.c runs
 * them). A step is the interval from one key to the next. A shift is the horizontal offset that
 * cancels a foot's slide. Positions are in ground space, and include the travel. */
#ifndef GT_BAKE_LOCK_STAGES_H
#define GT_BAKE_LOCK_STAGES_H

#include "adjust/stance.h"
#include "extract/analysis.h"
#include "feet/slide.h"

/* A contact point bears weight below this clearance, in character heights. */
#define GT_BEARING_CLEARANCE 0.01
/* It appears to touch the ground below this one. */
#define GT_TOUCHING_CLEARANCE 0.02

/* The movement of one contact point during a step. */
typedef struct gt_point_step {
    gait_vec3 slide; /* Its horizontal displacement. */
    float height;    /* The higher of its two heights. */
} gt_point_step;

/* The costs that a foot's shifts are planned with, besides that of sliding. */
typedef enum gt_shift_cost {
    GT_COST_SHIFT,
    GT_COST_VELOCITY,
    GT_COST_ACCELERATION,
    /* The acceleration of the shifted foot, its own movement included. */
    GT_COST_FOOT_ACCELERATION,
    GT_COST_COUNT
} gt_shift_cost;

/* The movement of one foot during a step, and its correction at the step's start. */
typedef struct gt_foot_step {
    gt_point_step points[GT_MAX_POINTS];
    gt_vec shift;                /* The correction, with gt_lock_lap_yaw removed. */
    double eased[GT_COST_COUNT]; /* The factor by which easing has raised each cost. */
    double slip;       /* The slide that the shifts leave, in character heights per second. */
    float grip;        /* How much the foot's slide matters, from 0 to 1. */
    float clearance;   /* The least height of any contact point above its own floor. */
    int pivot;         /* The contact point to lock. */
    bool bears_weight; /* Whether the foot is planted and on the ground. */
    bool locked;       /* Whether the foot is locked. */
} gt_foot_step;

/* Flags for the artifacts that locking caused in a leg around one key. */
typedef enum gt_artifact {
    GT_ARTIFACT_FOOT_POPS = 1,
    GT_ARTIFACT_KNEE_POPS = 2,
    GT_ARTIFACT_HIP_POPS = 4,
    GT_ARTIFACT_TOO_FAR = 8, /* The shift is so large that the foot sinks or floats. */
    GT_ARTIFACT_BODY_SINKS = 16,
    GT_ARTIFACT_SLIDES = 32
} gt_artifact;

typedef struct gt_lock_clip {
    const gait_scene *scene;
    const gait_analysis *analysis;
    gt_performance performance; /* The original animation, with its travel. */
    gt_arena *arena;
    gait_skeleton skeleton;
    gait_legs *legs;
    gt_quat ground; /* Rotates the scene's space into ground space. */
    gt_poser poser;
    gait_pose pose;
    float *times;                  /* The times of the output keys. */
    int count;                     /* The number of output keys. */
    gt_foot_step *steps;           /* `count` steps for each leg. */
    double lengths[GAIT_MAX_LEGS]; /* Each leg's length, or 0 for a foot without a leg. */
    /* Each contact point's height when it is planted. */
    double floors[GAIT_MAX_LEGS][GT_MAX_POINTS];
    int pelvis_widenings;  /* How often the pelvis's drop has been spread over more time. */
    int pelvis_shrinkings; /* How often it has been made shallower. */
} gt_lock_clip;

static inline gt_foot_step *gt_lock_steps(const gt_lock_clip *clip, int leg) {
    return clip->steps + (size_t)leg * (size_t)clip->count;
}

static inline double gt_lock_seconds(const gt_lock_clip *clip, int step) {
    return (double)clip->times[step + 1] - clip->times[step];
}

/* Returns how much of a loop's total yaw has passed at a key. Shifts are stored in a frame that
 * rotates by this, so that they match across the loop's seam. */
static inline double gt_lock_lap_yaw(const gt_lock_clip *clip, int key) {
    const gait_summary *summary = &clip->analysis->summary;
    if (!summary->loops) return 0;
    return summary->cycle_rotation * (clip->times[key] - summary->from) / summary->duration;
}

/* Samples the animation into `pose`, in ground space. */
void gt_lock_seek(gt_lock_clip *clip, double time);

/* Returns a joint's local transform from `pose`, converted back to the scene's space. */
gait_transform gt_lock_node(const gt_lock_clip *clip, int node);

/* Finds the legs, and leaves `legs` NULL if there are none. */
gait_status gt_lock_find_legs(gt_lock_clip *clip, const gait_legs_options *given,
                              gait_error *error);

/* Sets `times` and `count`. */
gait_status gt_lock_choose_times(gt_lock_clip *clip, gait_error *error);

/* Filters for arrays that have one value for each key. They wrap around a loop. */

/* Writes the weighted mean of the values within `radius` seconds of each key. */
void gt_lock_smooth(const gt_lock_clip *clip, const double *values, double radius,
                    double *smoothed);

/* Raises `values` to a smooth bump that is `peak` at a key, and 0 from `radius` seconds away. */
void gt_lock_bump(const gt_lock_clip *clip, int key, double peak, double radius, double *values);

/* The stages, in the order in which they run. */

/* Sets `floors`, `lengths`, and each step's points and clearance (contacts.c). */
gait_status gt_lock_find_steps(gt_lock_clip *clip, gait_error *error);

/* Sets each step's `locked`, `bears_weight` and `grip` (contacts.c). */
void gt_lock_find_contacts(const gt_lock_clip *clip);

/* Sets each step's `pivot` (contacts.c). */
gait_status gt_lock_choose_pivots(gt_lock_clip *clip, gait_error *error);

/* Sets each step's `shift` (shifts.c). */
gait_status gt_lock_plan_shifts(const gt_lock_clip *clip, int leg, gt_arena *scratch,
                                gait_error *error);

/* Adds the changed tracks to `made`. It adds none if no foot needs a shift (bend.c). */
gait_status gt_lock_bend(gt_lock_clip *clip, gt_arena *scratch, gt_animation *made,
                         gait_error *error);

/* Raises a leg's costs around the keys that have gt_artifact flags in `artifacts` (shifts.c). */
gait_status gt_lock_ease(const gt_lock_clip *clip, int leg, const uint8_t *artifacts,
                         gt_arena *scratch, gait_error *error);

#endif
