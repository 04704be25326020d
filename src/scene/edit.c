#include "scene/edit.h"

static size_t value_count(const gt_track *track) {
    return (size_t)track->count * (track->interpolation == GAIT_INTERPOLATION_CUBIC ? 3 : 1);
}

void gt_track_transform(gt_track *track, const gt_affine *m) {
    for (size_t i = 0; i < value_count(track); i++) {
        float *v = track->values + 3 * i;
        bool is_tangent = track->interpolation == GAIT_INTERPOLATION_CUBIC && i % 3 != 1;
        gt_vec old = {v[0], v[1], v[2]};
        gait_vec3 p =
            gt_vec_floats(is_tangent ? gt_affine_vector(m, old) : gt_affine_point(m, old));
        v[0] = p.x, v[1] = p.y, v[2] = p.z;
    }
    track->edited = true;
}

void gt_track_turn(gt_track *track, gt_quat before, gt_quat after) {
    for (size_t i = 0; i < value_count(track); i++) {
        float *v = track->values + 4 * i;
        gt_quat old = {v[0], v[1], v[2], v[3]};
        gait_quat q = gt_quat_floats(gt_quat_mul(before, gt_quat_mul(old, after)));
        v[0] = q.x, v[1] = q.y, v[2] = q.z, v[3] = q.w;
    }
    track->edited = true;
}

void gt_track_align_signs(gt_track *track) {
    for (int key = 1; track->interpolation != GAIT_INTERPOLATION_CUBIC && key < track->count;
         key++) {
        float *v = gt_track_value(track, key), *before = v - 4;
        if (v[0] * before[0] + v[1] * before[1] + v[2] * before[2] + v[3] * before[3] >= 0)
            continue;
        for (int i = 0; i < 4; i++)
            v[i] = -v[i];
    }
}

void gt_animation_restart(gt_animation *animation, double start) {
    if (start == 0) return;
    for (int i = 0; i < animation->track_count; i++) {
        gt_track *track = &animation->tracks[i];
        for (int key = 0; key < track->count; key++)
            track->times[key] = (float)(track->times[key] - start);
        track->edited = true;
    }
    for (int i = 0; i < animation->marker_count; i++)
        animation->markers[i].time -= start;
    gt_footfall *falls = (gt_footfall *)animation->footfalls.falls; /* the animation owns them */
    for (int i = 0; i < animation->footfalls.count; i++) {
        falls[i].plant -= start;
        falls[i].lift -= start;
    }
    if (!animation->stored) return;
    animation->stored->keying_count = 0;
    for (int i = 0; i < animation->stored->motion.count; i++)
        animation->stored->motion.times[i] -= start;
}

gait_status gt_animation_hold(const gait_allocator *allocator, gt_animation *animation, int node,
                              gait_property property, const double *value, double from, double to,
                              gait_error *error) {
    gt_track track = {.node = node,
                      .property = (int)property,
                      .width = gt_property_width((int)property),
                      .origin = GAIT_NONE};
    GT_TRY(gt_track_alloc(allocator, &track, to > from ? 2 : 1, error));
    for (int key = 0; key < track.count; key++) {
        track.times[key] = (float)(key == 0 ? from : to);
        for (int i = 0; i < track.width; i++)
            gt_track_value(&track, key)[i] = (float)value[i];
    }
    return gt_animation_append(allocator, animation, &track, error);
}

gait_status gt_animation_take_tracks(const gait_allocator *allocator, gt_animation *animation,
                                     gt_animation *from, gait_error *error) {
    for (int i = 0; i < from->track_count; i++) {
        gt_track track = from->tracks[i];
        from->tracks[i] = (gt_track){0};
        GT_TRY(gt_animation_put(allocator, animation, &track, error));
    }
    return GAIT_OK;
}
