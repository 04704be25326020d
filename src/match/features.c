/* Computes the values of each kind of feature. See features.h. */
#include "match/features.h"

static double *write_feature_vector(double *values, gt_vec vector, bool with_height) {
    *values++ = vector.x;
    if (with_height) *values++ = vector.y;
    *values++ = vector.z;
    return values;
}

void gt_point_values(int kind, gait_delta step, double *values) {
    gt_sincos facing = gt_sin_cos(step.yaw);
    values =
        write_feature_vector(values, gt_delta_offset(step), kind == GAIT_FEATURE_TRAJECTORY_3D);
    values[0] = facing.sin;
    values[1] = facing.cos;
}

void gt_momentum_values(int kind, gait_delta step, double *values) {
    gt_vec velocity = gt_vec_scale(gt_delta_offset(step), 1 / GT_MOMENTUM_SECONDS);
    if (kind == GAIT_FEATURE_MOMENTUM_TURN)
        *values = step.yaw / GT_MOMENTUM_SECONDS;
    else
        write_feature_vector(values, velocity, kind == GAIT_FEATURE_MOMENTUM_3D);
}

void gt_bone_values(const gt_feature *feature, const gt_affine *joint, gt_vec velocity,
                    double *values) {
    gt_vec axes[] = {joint->x, joint->y, joint->z};
    double position[] = {joint->origin.x, joint->origin.y, joint->origin.z};
    switch (feature->kind) {
    case GAIT_FEATURE_BONE_LOCATION:
        write_feature_vector(values, joint->origin, true);
        break;
    case GAIT_FEATURE_BONE_VELOCITY:
        write_feature_vector(values, velocity, true);
        break;
    case GAIT_FEATURE_BONE_LOCATION_VELOCITY:
        write_feature_vector(write_feature_vector(values, joint->origin, true), velocity, true);
        break;
    case GAIT_FEATURE_BONE_FACING:
        write_feature_vector(values, gt_vec_unit(axes[feature->axis]), true);
        break;
    default:
        *values = position[feature->kind == GAIT_FEATURE_BONE_HEIGHT ? GAIT_AXIS_Y : feature->axis];
    }
}

void gt_normalise_values(const gt_tables *tables, int first, int count, const double *values,
                         float *query) {
    for (int i = 0; i < count; i++) {
        gt_column column = tables->columns[first + i];
        /* A NaN becomes the lower limit. */
        query[first + i] = (float)gt_clamp((values[i] - column.mean) * column.scale,
                                           -GT_MAX_QUERY_VALUE, GT_MAX_QUERY_VALUE);
    }
}
