/* The values of each kind of feature. Rows and queries both get theirs here, so they agree. */
#ifndef GT_MATCH_FEATURES_H
#define GT_MATCH_FEATURES_H

#include "match/database.h"

/* Seconds ahead over which momentum is measured. */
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

/* The values of a feature, or of each point of a trajectory. A custom feature has any number of 1.
 */
static inline int gt_feature_width(int kind) {
    static const uint8_t widths[] = {4, 5, 1, 2, 3, 1, 3, 3, 6, 3, 1, 1, 1};
    return widths[kind];
}

/* Of a point of a trajectory, from the step that leads there. */
void gt_point_values(int kind, gait_delta step, double *values);

/* From the step that the next GT_MOMENTUM_SECONDS bring. */
void gt_momentum_values(int kind, gait_delta step, double *values);

/* From a joint's model transform, and its velocity in the same frame. */
void gt_bone_values(const gt_feature *feature, const gt_affine *joint, gt_vec velocity,
                    double *values);

/* Weighs `count` values into a query, from column `first` on. */
void gt_weigh_values(const gt_tables *tables, int first, int count, const double *values,
                     float *query);

#endif
