/* What the baseline does each tick. */
#include "scalar.h"

#include <math.h>
#include <string.h>

static float dot(gait_quat a, gait_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static gait_quat unit(gait_quat q) {
    float by = 1 / sqrtf(dot(q, q));
    return (gait_quat){q.x * by, q.y * by, q.z * by, q.w * by};
}

static gait_quat sum_quats(gait_quat a, float s, gait_quat b, float t) {
    if (dot(a, b) < 0) t = -t;
    return (gait_quat){a.x * s + b.x * t, a.y * s + b.y * t, a.z * s + b.z * t, a.w * s + b.w * t};
}

static gait_vec3 sum_vectors(gait_vec3 a, float s, gait_vec3 b, float t) {
    return (gait_vec3){a.x * s + b.x * t, a.y * s + b.y * t, a.z * s + b.z * t};
}

/* a * s + b * t, not normalised. */
static inline gait_transform sum(const gait_transform *a, float s, const gait_transform *b,
                                 float t) {
    return (gait_transform){sum_vectors(a->translation, s, b->translation, t),
                            sum_quats(a->rotation, s, b->rotation, t),
                            sum_vectors(a->scale, s, b->scale, t)};
}

static void sample_track(const scalar_track *track, float time, gait_transform *to) {
    int key = 0;
    for (int left = track->count - 1; left > 1; left -= left / 2)
        key += track->times[key + left / 2] <= time ? left / 2 : 0;
    float fraction = (time - track->times[key]) / (track->times[key + 1] - track->times[key]);
    fraction = fraction >= 1                                                     ? 1
               : fraction > 0 && track->interpolation != GAIT_INTERPOLATION_STEP ? fraction
                                                                                 : 0;
    if (track->property == GAIT_PROPERTY_ROTATION) {
        const gait_quat *keys = (const gait_quat *)track->values + key;
        to->rotation = unit(sum_quats(keys[0], 1 - fraction, keys[1], fraction));
    } else {
        const gait_vec3 *keys = (const gait_vec3 *)track->values + key;
        *(track->property == GAIT_PROPERTY_SCALE ? &to->scale : &to->translation) =
            sum_vectors(keys[0], 1 - fraction, keys[1], fraction);
    }
}

void scalar_sample(const scalar_clip *clip, double time, gait_transform *pose) {
    memcpy(pose, clip->still, (size_t)clip->joint_count * sizeof *pose);
    for (int i = 0; i < clip->track_count; i++)
        sample_track(&clip->tracks[i], (float)time, &pose[clip->tracks[i].joint]);
}

void scalar_blend(scalar_rig *rig, const scalar_clip *const *clips, const double *times,
                  const double *weights, int count) {
    scalar_sample(clips[0], times[0], rig->pose);
    for (int i = 1; i < count; i++) {
        scalar_sample(clips[i], times[i], rig->layer);
        float kept = i == 1 ? (float)weights[0] : 1;
        for (int joint = 0; joint < rig->joint_count; joint++)
            rig->pose[joint] = sum(&rig->pose[joint], kept, &rig->layer[joint], (float)weights[i]);
    }
    for (int joint = 0; joint < rig->joint_count; joint++)
        rig->pose[joint].rotation = unit(rig->pose[joint].rotation);
}

void scalar_over(scalar_rig *rig, const scalar_clip *clip, double time, float weight,
                 const float *mask) {
    scalar_sample(clip, time, rig->layer);
    for (int joint = 0; joint < rig->joint_count; joint++) {
        float by = weight * mask[joint];
        if (by == 0) continue;
        rig->pose[joint] = sum(&rig->pose[joint], 1 - by, &rig->layer[joint], by);
        rig->pose[joint].rotation = unit(rig->pose[joint].rotation);
    }
}

void scalar_add(scalar_rig *rig, const scalar_clip *clip, double time, float weight) {
    scalar_sample(clip, time, rig->layer);
    for (int joint = 0; joint < rig->joint_count; joint++) {
        gait_transform *to = &rig->pose[joint];
        gait_transform *layer = &rig->layer[joint];
        gait_quat part = sum_quats((gait_quat){0, 0, 0, 1}, 1 - weight, layer->rotation, weight);
        to->rotation = unit(scalar_multiply(to->rotation, part));
        to->translation = sum_vectors(to->translation, 1, layer->translation, weight);
        to->scale = sum_vectors(to->scale, 1, layer->scale, weight);
    }
}

static gait_matrix matrix_of(const gait_transform *from) {
    gait_quat q = from->rotation;
    gait_vec3 s = from->scale;
    gait_vec3 t = from->translation;
    float xx = 2 * q.x * q.x;
    float yy = 2 * q.y * q.y;
    float zz = 2 * q.z * q.z;
    float xy = 2 * q.x * q.y;
    float xz = 2 * q.x * q.z;
    float yz = 2 * q.y * q.z;
    float wx = 2 * q.w * q.x;
    float wy = 2 * q.w * q.y;
    float wz = 2 * q.w * q.z;
    return (gait_matrix){{(1 - yy - zz) * s.x, (xy + wz) * s.x, (xz - wy) * s.x, 0, (xy - wz) * s.y,
                          (1 - xx - zz) * s.y, (yz + wx) * s.y, 0, (xz + wy) * s.z, (yz - wx) * s.z,
                          (1 - xx - yy) * s.z, 0, t.x, t.y, t.z, 1}};
}

static void place(const float *restrict parent, const float *restrict local, float *restrict to) {
    for (int column = 0; column < 16; column += 4)
        for (int row = 0; row < 4; row++)
            to[column + row] = parent[row] * local[column] + parent[4 + row] * local[column + 1] +
                               parent[8 + row] * local[column + 2];
    for (int row = 0; row < 4; row++)
        to[12 + row] += parent[12 + row];
}

void scalar_matrices(const scalar_rig *rig, gait_matrix *model) {
    for (int i = 0; i < rig->joint_count; i++) {
        int joint = rig->order[i];
        int parent = rig->parents[joint];
        gait_matrix local = matrix_of(&rig->pose[joint]);
        if (parent == GAIT_NONE)
            model[joint] = local;
        else
            place(model[parent].m, local.m, model[joint].m);
    }
}

gait_delta scalar_then(gait_delta first, gait_delta second) {
    double sine = sin(first.yaw);
    double cosine = cos(first.yaw);
    return (gait_delta){first.x + second.x * cosine + second.z * sine, first.y + second.y,
                        first.z + second.z * cosine - second.x * sine, first.yaw + second.yaw};
}

static gait_delta motion_at(const scalar_clip *clip, double time) {
    const double *times = clip->motion_times;
    int key = 0;
    for (int left = clip->motion_count - 1; left > 1; left -= left / 2)
        key += times[key + left / 2] <= time ? left / 2 : 0;
    double fraction = (time - times[key]) / (times[key + 1] - times[key]);
    gait_delta a = clip->motion_keys[key];
    gait_delta b = clip->motion_keys[key + 1];
    return (gait_delta){a.x + (b.x - a.x) * fraction, a.y + (b.y - a.y) * fraction,
                        a.z + (b.z - a.z) * fraction, a.yaw + (b.yaw - a.yaw) * fraction};
}

static gait_delta step(const scalar_clip *clip, double from, double to) {
    if (clip->motion_count < 2) return (gait_delta){0, 0, 0, 0};
    gait_delta a = motion_at(clip, from);
    gait_delta b = motion_at(clip, to);
    return scalar_then((gait_delta){0, 0, 0, -a.yaw},
                       (gait_delta){b.x - a.x, b.y - a.y, b.z - a.z, b.yaw});
}

gait_delta scalar_advance(const scalar_clip *clip, double *time, double dt) {
    double before = *time;
    *time += dt;
    if (*time < clip->to) return step(clip, before, *time);
    *time = clip->to > clip->from ? clip->from + fmod(*time - clip->from, clip->to - clip->from)
                                  : clip->from;
    return scalar_then(step(clip, before, clip->to), step(clip, clip->from, *time));
}
