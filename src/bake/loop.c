/* Makes loops: finds the best cycle in a longer animation, and closes a cycle so that its last pose
 * equals its first.
 *
 * Closing spreads each track's gap linearly over the cycle. That changes the track's velocity by a
 * constant, so it adds no acceleration anywhere. */
#include "extract/analysis.h"
#include "extract/carry.h"
#include "scene/animation.h"

#include <gait/bake.h>

#include <string.h>

static double key_fraction(const gt_track *track, int key) {
    return ((double)track->times[key] - track->times[0]) /
           ((double)track->times[track->count - 1] - track->times[0]);
}

static gt_quat quat_of_key_value(const float *v) {
    return (gt_quat){v[0], v[1], v[2], v[3]};
}

static void close_rotation_track(gt_track *track) {
    gt_quat first = gt_quat_unit(quat_of_key_value(gt_track_value(track, 0)));
    gt_quat last = gt_quat_unit(quat_of_key_value(gt_track_value(track, track->count - 1)));
    gt_quat gap = gt_quat_mul(first, gt_quat_inverse(last));
    size_t stride = (size_t)gt_track_stride(track);
    for (int key = 0; key < track->count; key++) {
        gt_track one = *track;
        one.values += (size_t)key * stride;
        one.count = 1;
        gt_track_rotate(&one, gt_quat_slerp(GT_QUAT_IDENTITY, gap, key_fraction(track, key)),
                        GT_QUAT_IDENTITY);
    }
}

static void close_linear_track(gt_track *track) {
    double span = (double)track->times[track->count - 1] - track->times[0];
    for (int i = 0; i < track->width; i++) {
        double gap =
            (double)gt_track_value(track, 0)[i] - gt_track_value(track, track->count - 1)[i];
        for (int key = 0; key < track->count; key++) {
            float *value = gt_track_value(track, key) + i;
            *value = (float)(*value + gap * key_fraction(track, key));
            if (track->interpolation != GAIT_INTERPOLATION_CUBIC) continue;
            value[-track->width] += (float)(gap / span);
            value[track->width] += (float)(gap / span);
        }
    }
}

static bool track_has_gap(const gt_track *track) {
    return track->times[track->count - 1] > track->times[0] &&
           memcmp(gt_track_value(track, 0), gt_track_value(track, track->count - 1),
                  (size_t)track->width * sizeof(float)) != 0;
}

/* STEP tracks are left alone: they jump at every key, so a jump at the seam is correct. */
static void close_tracks(gt_animation *animation) {
    for (int i = 0; i < animation->track_count; i++) {
        gt_track *track = &animation->tracks[i];
        if (track->interpolation == GAIT_INTERPOLATION_STEP || !track_has_gap(track)) continue;
        if (track->property == GAIT_PROPERTY_ROTATION)
            close_rotation_track(track);
        else
            close_linear_track(track);
        track->edited = true;
    }
}

/* Appends a copy of each track's first key at `time`, for a loop that only lacks its last frame. */
static gait_status repeat_first_keys(const gait_allocator *allocator, gt_animation *animation,
                                     double time, gait_error *error) {
    for (int i = 0; i < animation->track_count; i++) {
        gt_track *track = &animation->tracks[i];
        gt_track longer = *track;
        size_t count = (size_t)track->count;
        size_t stride = (size_t)gt_track_stride(track);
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

/* Finding a cycle. Each sample starts a candidate, which ends at the first return to a similar
 * pose. The best candidate has the smallest gap relative to how much the body moves at its ends.
 * That keeps standing still, which repeats perfectly, from winning. */

enum {
    CYCLE_SAMPLE_RATE = 60, /* Samples per second. */
    MIN_CYCLE_SAMPLES =
        CYCLE_SAMPLE_RATE / 5, /* The shortest cycle, in samples: a small dog's gallop. */
    MAX_CYCLE_SAMPLES = 4 * CYCLE_SAMPLE_RATE, /* The longest: a giant's walk. */
    MAX_CYCLE_JOINTS = 24, /* Comparing more joints adds cost but no information. */
    CYCLE_VELOCITY_SAMPLES =
        CYCLE_SAMPLE_RATE / 15 /* The samples over which a joint's velocity is measured. */
};

/* A pose has returned once its distance from the first pose is below this fraction of the largest
 * so far. */
static const double RETURN_FRACTION = 0.4;

/* Gaps below this many character heights are invisible, and all count as equal. */
static const double INVISIBLE_GAP = 0.002;

/* A candidate is rejected if its gap exceeds this fraction of its movement. */
static const double MAX_GAP_FRACTION = 0.5;

typedef struct cycle_samples {
    /* For each sample, each joint's position and velocity relative to the hips. */
    float *features;
    int count, width;
    double from, step, height;
} cycle_samples;

static double sample_distance(const cycle_samples *samples, int a, int b) {
    const float *p = samples->features + (size_t)a * (size_t)samples->width;
    const float *q = samples->features + (size_t)b * (size_t)samples->width;
    double sum = 0;
    for (int i = 0; i < samples->width; i++)
        sum += (double)(p[i] - q[i]) * (p[i] - q[i]);
    return sqrt(6 * sum / samples->width) / samples->height;
}

/* Picks joints evenly from those that move. Picking those that move most would give mainly fingers,
 * which all move alike. */
static int choose_cycle_joints(const gt_body *body, const gt_poser *poser, int *joints) {
    int moving = 0;
    int count = 0;
    for (int i = 0; i < body->joint_count; i++)
        moving += poser->nodes[body->joints[i]].moves;
    for (int i = 0, seen = 0; i < body->joint_count; i++)
        if (poser->nodes[body->joints[i]].moves &&
            (long)seen++ * MAX_CYCLE_JOINTS >= (long)count * moving)
            joints[count++] = body->joints[i];
    return count;
}

static void measure_cycle_features(const gait_analysis *analysis, gt_poser *poser,
                                   const int *joints, int count, double time, double ahead,
                                   float *features) {
    const gait_motion *taken = analysis->taken.count > 0 ? &analysis->taken : NULL;
    gt_sincos undo = gt_sin_cos(-gait_motion_at(taken, time).yaw);
    gt_vec positions[MAX_CYCLE_JOINTS];
    gt_poser_seek(poser, time);
    gt_vec center = gt_vec_horizontal(gt_poser_position(poser, joints[0]));
    for (int i = 0; i < count; i++)
        positions[i] = gt_poser_position(poser, joints[i]);
    gt_poser_seek(poser, time + ahead);
    for (int i = 0; i < count; i++, features += 6) {
        gait_vec3 p = gt_vec_floats(gt_vec_rotate_yaw(gt_vec_sub(positions[i], center), undo));
        gait_vec3 v = gt_vec_floats(
            gt_vec_rotate_yaw(gt_vec_sub(gt_poser_position(poser, joints[i]), positions[i]), undo));
        features[0] = p.x;
        features[1] = p.y;
        features[2] = p.z;
        features[3] = v.x;
        features[4] = v.y;
        features[5] = v.z;
    }
}

static gait_status read_cycle_samples(const gait_scene *scene, const gait_analysis *analysis,
                                      gt_arena *arena, cycle_samples *samples, gait_error *error) {
    const gait_summary *summary = &analysis->summary;
    gt_poser poser;
    gt_body body;
    GT_TRY(gt_poser_init(&poser, arena, scene, &scene->animations[summary->animation],
                         &analysis->ground, error));
    GT_TRY(gt_body_find(scene, &poser, GAIT_NONE, &analysis->ground, arena, &body, error));
    int joints[MAX_CYCLE_JOINTS];
    int count = choose_cycle_joints(&body, &poser, joints);
    int steps = gt_imax((int)round(summary->duration * CYCLE_SAMPLE_RATE), 1);
    *samples = (cycle_samples){NULL,
                               count > 0 ? gt_imax(steps + 1 - CYCLE_VELOCITY_SAMPLES, 0) : 0,
                               6 * count,
                               summary->from,
                               summary->duration / steps,
                               analysis->height};
    samples->features =
        gt_arena_alloc(arena, (size_t)samples->count, (size_t)samples->width * sizeof(float));
    if (!samples->features) return GT_NO_MEMORY(error);
    gt_poser_select(&poser, joints, count);
    for (int i = 0; i < samples->count; i++)
        measure_cycle_features(analysis, &poser, joints, count, samples->from + i * samples->step,
                               CYCLE_VELOCITY_SAMPLES * samples->step,
                               samples->features + (size_t)i * (size_t)samples->width);
    return GAIT_OK;
}

/* Returns the sample at which the pose of `first` recurs, or GAIT_NONE. */
static int first_return(const cycle_samples *samples, int first) {
    double farthest = 0;
    double before = 0;
    for (int i = first + 1; i < gt_imin(samples->count, first + MAX_CYCLE_SAMPLES + 2); i++) {
        double gap = sample_distance(samples, first, i);
        if (i - first > MIN_CYCLE_SAMPLES && gap >= before && before < RETURN_FRACTION * farthest)
            return i - 1;
        farthest = gt_max(farthest, gap);
        before = gap;
    }
    return GAIT_NONE;
}

static double cycle_score(const cycle_samples *samples, int first, int last) {
    int quarter = (last - first) / 4;
    double movement = gt_min(sample_distance(samples, first, first + quarter),
                             sample_distance(samples, last - quarter, last));
    return movement > 0 ? gt_max(sample_distance(samples, first, last), INVISIBLE_GAP) / movement
                        : INFINITY;
}

static gait_status find_best_cycle(const cycle_samples *samples, double *from, double *to,
                                   gait_error *error) {
    double best = MAX_GAP_FRACTION;
    for (int first = 0; first < samples->count; first++) {
        int last = first_return(samples, first);
        if (last == GAIT_NONE || cycle_score(samples, first, last) >= best) continue;
        best = cycle_score(samples, first, last);
        *from = samples->from + first * samples->step;
        *to = samples->from + last * samples->step;
    }
    if (best < MAX_GAP_FRACTION) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_NOT_FOUND, "no movement repeats within %d s",
                   MAX_CYCLE_SAMPLES / CYCLE_SAMPLE_RATE);
}

gait_status gait_scene_find_cycle(const gait_scene *scene, const gait_analysis *analysis,
                                  double *from, double *to, gait_error *error) {
    GT_TRY(gt_analysis_check(scene, analysis, error));
    if (!from || !to)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a pointer for the cycle's times is NULL");
    gt_arena arena = gt_arena_make(&scene->allocator);
    cycle_samples samples = {0};
    gait_status status = analysis->is_sparse
                             ? GAIT_OK
                             : read_cycle_samples(scene, analysis, &arena, &samples, error);
    if (status == GAIT_OK) status = find_best_cycle(&samples, from, to, error);
    gt_arena_free(&arena);
    return status;
}
