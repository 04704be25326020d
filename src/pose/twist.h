/* A twist is the logarithm of a delta: the constant velocity and yaw rate, in the character's
 * frame, that produce it in unit time. Twists can be weighted and summed, whereas blending deltas
 * that rotate would drift. */
#ifndef GT_POSE_TWIST_H
#define GT_POSE_TWIST_H

#include "motion/delta.h"

typedef struct gt_twist {
    double x, y, z, yaw;
} gt_twist;

#define GT_TWIST_ZERO ((gt_twist){0, 0, 0, 0})

/* Up to this half-angle, in radians, the short series below are exact to double precision. */
#define GT_TWIST_SMALL 0.02

/* Returns the twist of a delta. Near a full turn the endpoints do not determine the speed, so
 * beyond half a turn the chord is used as the velocity. Callers should split such steps. */
static inline gt_twist gt_twist_of(gait_delta delta) {
    double half = delta.yaw / 2;
    double squared = half * half;
    double along;
    if (fabs(half) <= GT_TWIST_SMALL) {
        along = 1 - squared * (1.0 / 3 + squared * (1.0 / 45 + squared * (2.0 / 945)));
    } else if (fabs(half) <= GT_PI / 2) {
        gt_sincos half_yaw = gt_sin_cos(half);
        along = half * half_yaw.cos / half_yaw.sin;
    } else {
        return (gt_twist){delta.x, delta.y, delta.z, delta.yaw};
    }
    return (gt_twist){delta.x * along - delta.z * half, delta.y, delta.z * along + delta.x * half,
                      delta.yaw};
}

static inline gait_delta gt_twist_delta(gt_twist twist) {
    double yaw = twist.yaw;
    double squared = yaw * yaw;
    double along;
    double aside;
    if (fabs(yaw) <= 2 * GT_TWIST_SMALL) {
        along = 1 - squared * (1.0 / 6 - squared * (1.0 / 120 - squared * (1.0 / 5040)));
        aside =
            yaw * (0.5 - squared * (1.0 / 24 - squared * (1.0 / 720 - squared * (1.0 / 40320))));
    } else {
        gt_sincos half = gt_sin_cos(yaw / 2);
        double chord = 2 * half.sin / yaw;
        along = chord * half.cos;
        aside = chord * half.sin;
    }
    return (gait_delta){twist.x * along + twist.z * aside, twist.y,
                        twist.z * along - twist.x * aside, yaw};
}

static inline gt_twist gt_twist_scale(gt_twist twist, double by) {
    return (gt_twist){twist.x * by, twist.y * by, twist.z * by, twist.yaw * by};
}

/* sum + weight * term */
static inline gt_twist gt_twist_add(gt_twist sum, gt_twist term, double weight) {
    return (gt_twist){sum.x + term.x * weight, sum.y + term.y * weight, sum.z + term.z * weight,
                      sum.yaw + term.yaw * weight};
}

#endif
