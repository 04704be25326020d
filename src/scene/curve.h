/* A node's transform as a function of time, for gt_track_fit to key. */
#ifndef GT_SCENE_CURVE_H
#define GT_SCENE_CURVE_H

#include "scene/fit.h"

/* How closely new keys follow their curve, in character heights or radians: a twentieth of a
 * millimetre on a human. */
#define GT_KEY_TOLERANCE 2.5e-5

/* A node's transform at a time, relative to its parent. */
typedef gt_trs gt_local_at(void *context, double time);

typedef struct gt_curve {
    gt_local_at *local_at;
    void *context;
    int property; /* translation or rotation */
} gt_curve;

/* The `sample` of a gt_fit whose context is a gt_curve. */
void gt_curve_sample(void *curve, double time, double *value);

/* Whether a fitted translation or rotation track only repeats the rest transform. */
bool gt_track_is_at_rest(const gt_track *track, const gait_transform *rest, double tolerance);

/* Whether a translation or scale track, which may be NULL, has a key beyond `limit` of its rest. */
bool gt_track_strays(const gt_track *track, gait_vec3 rest, double limit);

#endif
