/* Implements the test helpers of world.h. */
#include "support/world.h"

static void blend_rotations(const float *a, const float *b, double fraction, double *out) {
    double dot = 0;
    for (int i = 0; i < 4; i++)
        dot += (double)a[i] * b[i];
    double angle = acos(fmin(fabs(dot), 1));
    double from = 1 - fraction;
    double to = fraction;
    if (angle > 1e-3) {
        from = sin(from * angle);
        to = sin(to * angle);
    }
    for (int i = 0; i < 4; i++)
        out[i] = from * a[i] + (dot < 0 ? -to : to) * b[i];
}

static void sample(const gait_track *track, double time, double *out) {
    size_t width = track->property == GAIT_PROPERTY_ROTATION ? 4 : 3;
    size_t key = 0;
    size_t last = track->count - 1;
    bool cubic = track->interpolation == GAIT_INTERPOLATION_CUBIC;
    size_t stride = cubic ? 3 * width : width;
    while (key < last && track->times[key + 1] <= time)
        key++;
    const float *a = track->values + key * stride + (cubic ? width : 0);
    const float *b = a + stride;
    for (size_t i = 0; i < width; i++)
        out[i] = a[i];
    if (key == last || time <= track->times[0] || track->interpolation == GAIT_INTERPOLATION_STEP)
        return;
    double span = (double)track->times[key + 1] - track->times[key];
    double s = (time - track->times[key]) / span;
    double s2 = s * s;
    double s3 = s2 * s;
    for (size_t i = 0; i < width; i++)
        out[i] = cubic ? (2 * s3 - 3 * s2 + 1) * a[i] + span * (s3 - 2 * s2 + s) * a[width + i] +
                             (3 * s2 - 2 * s3) * b[i] + span * (s3 - s2) * (b - width)[i]
                       : a[i] + s * (b[i] - a[i]);
    if (!cubic && width == 4) blend_rotations(a, b, s, out);
}

gait_transform world_local(const gait_scene *scene, int animation, int node, double time) {
    gait_transform local = *gait_scene_node_rest(scene, node);
    for (int property = 0; property < 3; property++) {
        gait_track track;
        gait_track_init(&track, sizeof track);
        if (!gait_scene_track(scene, animation, node, (gait_property)property, &track)) continue;
        double v[4] = {0};
        sample(&track, time, v);
        double size = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + v[3] * v[3]);
        gait_vec3 three = {(float)v[0], (float)v[1], (float)v[2]};
        if (property == GAIT_PROPERTY_TRANSLATION) local.translation = three;
        if (property == GAIT_PROPERTY_SCALE) local.scale = three;
        if (property == GAIT_PROPERTY_ROTATION)
            local.rotation = (gait_quat){(float)(v[0] / size), (float)(v[1] / size),
                                         (float)(v[2] / size), (float)(v[3] / size)};
    }
    return local;
}

gait_dvec3 world_point(const gait_scene *scene, int animation, int node, double time,
                       gait_dvec3 point) {
    for (; node != GAIT_NONE; node = gait_scene_node_parent(scene, node)) {
        gait_transform t = world_local(scene, animation, node, time);
        gait_quat q = t.rotation;
        gait_dvec3 p = {point.x * t.scale.x, point.y * t.scale.y, point.z * t.scale.z};
        gait_dvec3 c = {q.y * p.z - q.z * p.y + q.w * p.x, q.z * p.x - q.x * p.z + q.w * p.y,
                        q.x * p.y - q.y * p.x + q.w * p.z};
        point = (gait_dvec3){t.translation.x + p.x + 2 * (q.y * c.z - q.z * c.y),
                             t.translation.y + p.y + 2 * (q.z * c.x - q.x * c.z),
                             t.translation.z + p.z + 2 * (q.x * c.y - q.y * c.x)};
    }
    return point;
}

gait_dvec3 world_place(const gait_scene *scene, int animation, int node, double time) {
    return world_point(scene, animation, node, time, (gait_dvec3){0, 0, 0});
}

double world_gap(gait_dvec3 a, gait_dvec3 b) {
    return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

gait_dvec3 world_carry(gait_delta by, gait_dvec3 point) {
    return (gait_dvec3){by.x + point.x * cos(by.yaw) + point.z * sin(by.yaw), by.y + point.y,
                        by.z + point.z * cos(by.yaw) - point.x * sin(by.yaw)};
}

double world_worst_gap(const gait_scene *scene, int a, int b, const gait_motion *motion, int first,
                       double seconds) {
    enum { STEPS = 47 };
    const gait_dvec3 points[] = {{0, 0, 0}, {0.2, 0.1, 0.2}};
    double worst = 0;
    for (int step = 0; step <= STEPS; step++) {
        double time = seconds * step / STEPS;
        for (int node = first; node < gait_scene_node_count(scene); node++)
            for (int i = 0; i < 2; i++) {
                gait_dvec3 other = world_point(scene, b, node, time, points[i]);
                double gap = world_gap(world_point(scene, a, node, time, points[i]),
                                       world_carry(gait_motion_at(motion, time), other));
                if (!(gap <= worst)) worst = gap;
            }
    }
    return worst;
}
