/* Computes the values of each kind of feature. Database rows and queries both use these functions,
 * so that they always agree. */
#ifndef GT_MATCH_FEATURES_H
#define GT_MATCH_FEATURES_H

#include "match/database.h"

/* Momentum is measured over this many seconds ahead. */
#define GT_MOMENTUM_SECONDS 0.05

static inline bool gt_is_trajectory(int kind) {
    return kind == GAIT_FEATURE_TRAJECTORY_2D || kind == GAIT_FEATURE_TRAJECTORY_3D;
}

static inline bool gt_is_momentum(int kind) {
    return kind >= GAIT_FEATURE_MOMENTUM_2D && kind <= GAIT_FEATURE_MOMENTUM_TURN;
}

static inline bool gt_is_bone(int kind) {
    return kind >= GAIT_FEATURE_BONE_LOCATION && kind <= GAIT_FEATURE_BONE_AXIS;
}

/* The number of values in a feature, or in each point of a trajectory. It is 1 for a custom
 * feature, whose real count is stored with it. */
static inline int gt_feature_width(int kind) {
    static const uint8_t widths[] = {4, 5, 1, 2, 3, 1, 3, 3, 6, 3, 1, 1, 1};
    return widths[kind];
}

/* Writes the values of one trajectory point, given the root motion from now to that point. */
void gt_point_values(int kind, gait_delta step, double *values);

/* Writes a momentum feature, given the root motion of the next GT_MOMENTUM_SECONDS. */
void gt_momentum_values(int kind, gait_delta step, double *values);

/* Writes a bone feature, given the joint's transform and velocity in model space. */
void gt_bone_values(const gt_feature *feature, const gt_affine *joint, gt_vec velocity,
                    double *values);

/* Normalises `count` values and writes them to a query, starting at column `first`. */
void gt_normalise_values(const gt_tables *tables, int first, int count, const double *values,
                         float *query);

#endif
