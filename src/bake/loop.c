/* Closing a cycle. Each track's gap is spread evenly over the cycle, which changes its speed by a
 * constant, and so adds no jerk anywhere. */
#include "extract/carry.h"
#include "scene/edit.h"

#include <gait/bake.h>

#include <string.h>

static double share_at(const gt_track *track, int key) {
    return ((double)track->times[key] - track->times[0]) /
           ((double)track->times[track->count - 1] - track->times[0]);
}

static gt_quat quat_of(const float *v) {
    return (gt_quat){v[0], v[1], v[2], v[3]};
}

static void close_rotation(gt_track *track) {
    gt_quat first = gt_quat_unit(quat_of(gt_track_value(track, 0)));
    gt_quat last = gt_quat_unit(quat_of(gt_track_value(track, track->count - 1)));
    gt_quat gap = gt_quat_mul(first, gt_quat_inverse(last));
    size_t stride = (size_t)gt_track_stride(track);
    for (int key = 0; key < track->count; key++) {
        gt_track one = *track;
        one.values += (size_t)key * stride;
        one.count = 1;
        gt_track_turn(&one, gt_quat_slerp(GT_QUAT_IDENTITY, gap, share_at(track, key)),
                      GT_QUAT_IDENTITY);
    }
}

static void close_numbers(gt_track *track) {
    double span = (double)track->times[track->count - 1] - track->times[0];
    for (int i = 0; i < track->width; i++) {
        double gap =
            (double)gt_track_value(track, 0)[i] - gt_track_value(track, track->count - 1)[i];
        for (int key = 0; key < track->count; key++) {
            float *value = gt_track_value(track, key) + i;
            *value = (float)(*value + gap * share_at(track, key));
            if (track->interpolation != GAIT_INTERPOLATION_CUBIC) continue;
            value[-track->width] += (float)(gap / span);
            value[track->width] += (float)(gap / span);
        }
    }
}

static bool is_open(const gt_track *track) {
    return track->times[track->count - 1] > track->times[0] &&
           memcmp(gt_track_value(track, 0), gt_track_value(track, track->count - 1),
                  (size_t)track->width * sizeof(float)) != 0;
}

/* A STEP track jumps at every key, so one more jump at the seam is as it should be. */
static void close_tracks(gt_animation *animation) {
    for (int i = 0; i < animation->track_count; i++) {
        gt_track *track = &animation->tracks[i];
        if (track->interpolation == GAIT_INTERPOLATION_STEP || !is_open(track)) continue;
        if (track->property == GAIT_PROPERTY_ROTATION)
            close_rotation(track);
        else
            close_numbers(track);
        track->edited = true;
    }
}

/* Ends every track with its first key again. */
static gait_status repeat_first_keys(const gait_allocator *allocator, gt_animation *animation,
                                     double time, gait_error *error) {
    for (int i = 0; i < animation->track_count; i++) {
        gt_track *track = &animation->tracks[i], longer = *track;
        size_t count = (size_t)track->count, stride = (size_t)gt_track_stride(track);
        GT_TRY(gt_track_alloc(allocator, &longer, track->count + 1, error));
        memcpy(longer.times, track->times, count * sizeof(float));
        memcpy(longer.values, track->values, count * stride * sizeof(float));
        longer.times[count] = (float)time;
        memcpy(longer.values + count * stride, track->values, stride * sizeof(float));
        longer.edited = true;
        gt_track_free(allocator, track);
        *track = longer;
    }
    return GAIT_OK;
}

static gait_status close_loop(const gait_scene *scene, const gait_analysis *analysis,
                              gt_animation *copy, gait_error *error) {
    const gait_allocator *allocator = &scene->allocator;
    const gait_summary *summary = &analysis->summary;
    copy->looping = GAIT_LOOPING_YES;
    GT_TRY(gt_animation_set_footfalls(allocator, copy, &(gt_footfalls){0}, error));
    if (analysis->missing_frame > 0 && !analysis->is_cut && !summary->stored &&
        analysis->taken.count == 0)
        return repeat_first_keys(allocator, copy, summary->to + analysis->missing_frame, error);
    if (summary->stored) {
        close_tracks(copy);
    } else {
        gt_carry out = {.remove = &analysis->taken, .remove_levels = true};
        gt_carry back = {.add = &analysis->taken, .add_levels = true};
        GT_TRY(gt_carry_apply(scene, analysis, &out, allocator, copy, error));
        close_tracks(copy);
        GT_TRY(gt_carry_apply(scene, analysis, &back, allocator, copy, error));
    }
    return GAIT_OK;
}

gait_status gait_bake_loop(gait_scene *scene, const gait_analysis *analysis, const char *name,
                           int *closed, gait_error *error) {
    GT_TRY(gt_analysis_check(scene, analysis, error));
    gt_animation copy;
    GT_TRY(gt_analysis_copy(scene, analysis, &scene->allocator, name, " (loop)", &copy, error));
    gait_status status =
        analysis->summary.stored ? gt_make_in_place(scene, analysis, &copy, error) : GAIT_OK;
    if (status == GAIT_OK) status = close_loop(scene, analysis, &copy, error);
    if (status == GAIT_OK) gt_animation_restart(&copy, analysis->summary.from);
    if (status == GAIT_OK) return gt_scene_adopt(scene, &copy, closed, error);
    gt_animation_free(&scene->allocator, &copy);
    return status;
}
