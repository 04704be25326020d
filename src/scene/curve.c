#include "scene/curve.h"

#include <string.h>

void gt_curve_sample(void *curve, double time, double *value) {
    const gt_curve *own = curve;
    gt_trs local = own->local_at(own->context, time);
    gt_quat q = local.rotation;
    gt_vec p = local.translation;
    if (own->property == GAIT_PROPERTY_ROTATION)
        memcpy(value, (double[]){q.x, q.y, q.z, q.w}, 4 * sizeof *value);
    else
        memcpy(value, (double[]){p.x, p.y, p.z}, 3 * sizeof *value);
}

bool gt_track_is_at_rest(const gt_track *track, const gait_transform *rest, double tolerance) {
    gt_trs still = gt_trs_from(rest);
    for (int key = 0; key < track->count; key++) {
        const float *v = gt_track_value(track, key);
        double off = track->property == GAIT_PROPERTY_ROTATION
                         ? gt_quat_angle(still.rotation, (gt_quat){v[0], v[1], v[2], v[3]})
                         : gt_vec_distance(still.translation, (gt_vec){v[0], v[1], v[2]});
        if (off > 2 * tolerance) return false;
    }
    return true;
}

bool gt_track_strays(const gt_track *track, gait_vec3 rest, double limit) {
    for (int key = 0; track && key < track->count; key++) {
        const float *v = gt_track_value(track, key);
        if (gt_vec_distance((gt_vec){v[0], v[1], v[2]}, gt_vec_from(rest)) > limit) return true;
    }
    return false;
}
