/* Curve fitting: builds a keyframe track that stays within a tolerance of a function of time,
 * between its keys too. Extraction and baking use it to write the nodes that they change. */
#ifndef GT_SCENE_FIT_H
#define GT_SCENE_FIT_H

#include "scene/track.h"

typedef struct gt_fit {
    /* Evaluates the function: three numbers, or a unit quaternion for a rotation. */
    void (*sample)(void *context, double time, double *value);
    void *context;
    double from, to;     /* In seconds. The function is constant outside this range. */
    const double *kinks; /* Increasing times at which the function may have a corner or a jump. */
    int kink_count;
    /* Times that always get a key. There is at least one, and they never decrease. */
    const float *times;
    int count;
    double tolerance; /* The largest error: a distance, or an angle in radians. */
} gt_fit;

/* Fills a track whose node, property and interpolation are already set. Keys are added only where
 * the required ones would miss the tolerance. A STEP track becomes LINEAR if the function is not a
 * step function. */
gait_status gt_track_fit(const gait_allocator *allocator, const gt_fit *fit, gt_track *track,
                         gait_error *error);

/* The largest error of fitted keys, in character heights or radians: a twentieth of a millimetre on
 * a human. */
#define GT_FIT_TOLERANCE 2.5e-5

/* Returns a node's transform at a time, relative to its parent. */
typedef gt_trs gt_local_at(void *context, double time);

/* One property of a node's transform, as a function of time to fit. */
typedef struct gt_curve {
    gt_local_at *local_at;
    void *context;
    int property; /* GAIT_PROPERTY_TRANSLATION or GAIT_PROPERTY_ROTATION. */
} gt_curve;

/* The function to use as the `sample` of a gt_fit whose context is a gt_curve. */
void gt_curve_sample(void *curve, double time, double *value);

/* Whether a fitted translation or rotation track only repeats the rest transform. */
bool gt_track_is_at_rest(const gt_track *track, const gait_transform *rest, double tolerance);

/* Whether any key of a translation or scale track is further than `limit` from the rest value. The
 * track may be NULL. */
bool gt_track_leaves_rest(const gt_track *track, gait_vec3 rest, double limit);

#endif
