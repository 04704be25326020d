/* The one definition of foot slide. In each step of time, it is the speed along the ground of the
 * stillest foot point that touches the ground, so a foot that only rolls does not slide. A figure
 * is the mean of that over the steps that have such a point.
 *
 * Three callers supply the points: feet/slide.c for a scene's clip, adjust/slide_meter.c for a
 * playing character, and convert/trace for the footprints of a map. */
#ifndef GT_RIG_SLIDE_H
#define GT_RIG_SLIDE_H

#include "core/scalar.h"

#include <gait/base.h>

/* The frame rate at which a viewer judges contact. A faster one would count the last instant of
 * each landing as a slide. */
#define GT_SLIDE_STEPS_PER_SECOND 30.0

/* The clearance, in character heights, up to which a sole looks to be on the ground. */
#define GT_CONTACT_BAND 0.015

typedef struct gt_step_slide {
    double speed;  /* The speed of the stillest point that is on the ground. */
    double weight; /* From 0 in flight to 1 where some point is firmly planted. */
    int node;      /* The caller's number for the stillest point, or GAIT_NONE. */
} gt_step_slide;

#define GT_NO_STEP_SLIDE ((gt_step_slide){0, 0, GAIT_NONE})

/* Takes one more point into account. It is on the ground if its `clearance`, at the higher end of
 * the step, is below `band`. */
static inline void gt_step_slide_add(gt_step_slide *slide, int node, double speed, double clearance,
                                     double band) {
    if (!(clearance < band) || !isfinite(speed)) return;
    /* The weight fades over the upper half of the band, so rounding cannot flip a step. */
    slide->weight = gt_max(slide->weight, gt_min(2 * (1 - clearance / band), 1));
    if (slide->node != GAIT_NONE && speed >= slide->speed) return;
    slide->speed = speed;
    slide->node = node;
}

/* The weighted mean of some steps. It starts as zeros. */
typedef struct gt_slide_average {
    double sum, weights;
} gt_slide_average;

/* Adds a step, after scaling the weights of the earlier ones by `kept`. */
static inline void gt_slide_average_add(gt_slide_average *average, gt_step_slide step,
                                        double kept) {
    average->sum = kept * average->sum + step.weight * step.speed;
    average->weights = kept * average->weights + step.weight;
}

/* 0 if no foot was ever down. */
static inline double gt_slide_average_value(const gt_slide_average *average) {
    return average->weights > 0 ? average->sum / average->weights : 0;
}

#endif
