/* Locking the feet of one animation. It is posed on a grid of times: once to see how the feet
 * slide, and again to bend the legs. The world is the travelling performance, in ground space. */
#ifndef GT_BAKE_LOCK_JOB_H
#define GT_BAKE_LOCK_JOB_H

#include "adjust/stance.h"
#include "extract/analysis.h"

/* In heights above where a point stands: it bears weight below the first, and looks to touch the
 * ground below the second. */
#define GT_BEARING 0.01
#define GT_TOUCHING 0.02

/* What a point of a foot does from one time of the grid to the next. */
typedef struct gt_point_step {
    gait_vec3 slide; /* along the ground */
    float height;    /* at the higher of the two times */
} gt_point_step;

/* The same of a foot, and what to do about it at the first of the two times. */
typedef struct gt_foot_step {
    gt_point_step points[GT_MAX_POINTS];
    gt_vec shift;    /* that holds it */
    float clearance; /* of its lowest point, above where that point stands */
    int pivot;       /* the point to hold */
    bool bears;      /* it is planted, and on the ground */
    bool held;
} gt_foot_step;

typedef struct gt_lock_job {
    const gait_scene *scene;
    const gait_analysis *analysis;
    gt_animation *animation;
    gt_arena *arena;
    gait_skeleton skeleton;
    gait_legs *legs;
    gt_quat ground; /* from the scene's space */
    gt_poser poser;
    gait_pose pose;
    float *times;
    int count;
    gt_foot_step *steps;                         /* for each leg, `count` */
    double floors[GAIT_MAX_LEGS][GT_MAX_POINTS]; /* the height at which each point stands */
} gt_lock_job;

static inline gt_foot_step *gt_lock_steps(const gt_lock_job *job, int leg) {
    return job->steps + (size_t)leg * (size_t)job->count;
}

static inline double gt_lock_seconds(const gt_lock_job *job, int step) {
    return (double)job->times[step + 1] - job->times[step];
}

/* Sets `pose` to the animation's, in ground space. */
void gt_lock_seek(gt_lock_job *job, double time);

/* A joint of `pose`, as the scene would have it. */
gait_transform gt_lock_node(const gt_lock_job *job, int node);

/* What takes the animation to the world at a time. */
gait_delta gt_lock_world(const gt_lock_job *job, double time);

/* The steps, in their order. The first leaves `legs` NULL if there are none. */
gait_status gt_lock_find_legs(gt_lock_job *job, const gait_legs_options *given, gait_error *error);
gait_status gt_lock_make_grid(gt_lock_job *job, gait_error *error);
gait_status gt_lock_watch(gt_lock_job *job, gait_error *error);
void gt_lock_find_stays(const gt_lock_job *job);
gait_status gt_lock_choose_pivots(gt_lock_job *job, gait_error *error);
gait_status gt_lock_plan(gt_lock_job *job, int leg, gait_error *error);
gait_status gt_lock_write(gt_lock_job *job, gait_error *error);

#endif
