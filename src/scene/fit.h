/* Keying a track so that it follows a function of time, between its keys too. */
#ifndef GT_SCENE_FIT_H
#define GT_SCENE_FIT_H

#include "scene/track.h"

typedef struct gt_fit {
    /* Writes the value of a node's property; a rotation has length 1. */
    void (*sample)(void *context, double time, double *value);
    void *context;
    double from, to;     /* outside which the function holds still */
    const double *kinks; /* rising: where it may bend or jump */
    int kink_count;
    const float *times; /* keys to have in any case; at least one, never falling */
    int count;
    double tolerance; /* a distance, or an angle */
} gt_fit;

/* Fills a track whose node, property and interpolation are set, adding keys only where the given
 * ones miss the tolerance. A STEP track becomes LINEAR if the function does not step. */
gait_status gt_track_fit(const gait_allocator *allocator, const gt_fit *fit, gt_track *track,
                         gait_error *error);

#endif
