/* The slide of a scene's clip, as rig/slide.h defines it, in character heights per second.
 *
 * It reads only where the soles are in the traveling performance, never the footfalls or the fit
 * that found the travel. So one visible motion has one figure, however it is stored. */
#ifndef GT_FEET_SLIDE_H
#define GT_FEET_SLIDE_H

#include "feet/soles.h"
#include "rig/slide.h"

/* An animation as it is seen: added(t) * taken(t)^-1 * animation(t), in ground space. */
typedef struct gt_performance {
    const gait_scene *scene;
    const gt_animation *animation;
    const gt_affine *ground;          /* Maps the scene's space to one in which up is +Y. */
    const gait_motion *added, *taken; /* Each is absent if it is NULL or has no keys. */
    double from, to;
    double height; /* The character's height. */
} gt_performance;

/* The transform that moves the animation into the world at a time. */
gait_delta gt_performance_travel(const gt_performance *performance, double time);

/* A performance is measured in this many even steps, which is at least 2. */
int gt_performance_step_count(const gt_performance *performance);

/* The time at which a step starts. For the step after the last, it is the end. */
double gt_performance_time(const gt_performance *performance, int step);

/* What a patch does during one step. Lengths are in character heights. */
typedef struct gt_patch_step {
    float height;    /* The height of the point that stays lowest, at the higher end of the step. */
    float lowest;    /* The least height of any point, at either end of the step. */
    float clearance; /* `height` above the ground that the patch stands on around this time. */
    float speed; /* The speed along the ground, per second, of the stillest of the low points. */
} gt_patch_step;

typedef struct gt_sole_paths {
    const gt_sole_points *soles;
    gt_patch_step *steps; /* For each patch, all its steps. */
    int step_count;
} gt_sole_paths;

static inline gt_patch_step *gt_patch_steps(const gt_sole_paths *paths, int patch) {
    return paths->steps + (size_t)patch * (size_t)paths->step_count;
}

/* Follows the soles through a performance that is longer than an instant. */
gait_status gt_sole_paths_trace(const gt_performance *performance, const gt_sole_points *soles,
                                gt_arena *arena, gt_sole_paths *paths, gait_error *error);

/* The slide of `paths` in one step. Patches are on the ground where their clearance in
 * `contacts` is below `band`. `contacts` is `paths` itself, or the same soles in a clip to
 * compare with. */
gt_step_slide gt_slide_in_step(const gt_sole_paths *paths, const gt_sole_paths *contacts,
                               double band, int step);

/* The weighted mean over all steps; 0 if no foot is ever down. */
double gt_slide_mean(const gt_sole_paths *paths, const gt_sole_paths *contacts, double band);

/* Measures the slide of a clip's feet with the functions above. This is the figure that gait
 * reports. */
gait_status gt_slide_measure(const gt_performance *performance, const gt_footfalls *footfalls,
                             const gait_allocator *allocator, double *slide, gait_error *error);

#endif
