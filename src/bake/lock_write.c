/* Bends the legs at each time, and keys the joints that this changed. */
#include "bake/lock_job.h"
#include "scene/edit.h"

#include <string.h>

static const double DIP = 0.12; /* seconds before and after its deepest in which a pelvis moves */
/* In heights: a clip whose feet need less than a tenth of a millimetre is left as it is. */
static const double STILL = 5e-5;

static bool read_stance(gt_lock_job *job, int k, gt_stance *stance) {
    gt_lock_seek(job, job->times[k]);
    if (!gt_stance_begin(stance, job->legs, &job->pose)) return false;
    gt_sincos back = gt_sin_cos(-gt_lock_world(job, job->times[k]).yaw);
    for (int i = 0; i < job->legs->count; i++) {
        const gt_foot_step *step = &gt_lock_steps(job, i)[k];
        gt_limb *limb = gt_stance_read(stance, i);
        limb->shift = gt_quad_from(gt_vec_turn(step->shift, back));
        limb->grip = step->held || (k > 0 && step[-1].held);
    }
    return true;
}

/* Lays a smooth dip around the time `deepest`, in the direction `way`, and over a loop's seam. */
static void dip(const gt_lock_job *job, int deepest, int way, double depth, double *drops) {
    int last = job->count - 1, k = deepest;
    double t = 0;
    for (int steps = 0; t < DIP && steps <= 2 * last; steps++) {
        double left = 1 - t * t / (DIP * DIP);
        drops[k] = gt_max(drops[k], depth * left * left);
        bool at_end = k == (way > 0 ? last : 0);
        if (at_end && !job->analysis->summary.loops) return;
        if (!at_end) t += fabs((double)job->times[k + way] - job->times[k]);
        k = at_end ? last - k : k + way;
    }
}

/* Returns whether the pelvis sinks at all. */
static bool plan_drops(gt_lock_job *job, double *drops) {
    bool any = false;
    for (int k = 0; k < job->count; k++) {
        gt_stance stance;
        double depth = read_stance(job, k, &stance) ? gt_stance_aim(&stance, 0) : 0;
        if (depth < STILL * job->skeleton.height) continue;
        dip(job, k, 1, depth, drops);
        dip(job, k, -1, depth, drops);
        any = true;
    }
    return any;
}

static bool needs_shifts(const gt_lock_job *job) {
    for (int leg = 0; leg < job->legs->count; leg++)
        for (int k = 0; k < job->count; k++)
            if (gt_vec_length(gt_lock_steps(job, leg)[k].shift) > STILL * job->skeleton.height)
                return true;
    return false;
}

static gait_status add_track(const gt_lock_job *job, int node, gait_property property,
                             gt_animation *made, gait_error *error) {
    const gait_allocator *allocator = &job->scene->allocator;
    gt_track track = {.node = node,
                      .property = (int)property,
                      .width = gt_property_width((int)property),
                      .origin = GAIT_NONE,
                      .edited = true};
    GT_TRY(gt_track_alloc(allocator, &track, job->count, error));
    memcpy(track.times, job->times, (size_t)job->count * sizeof *track.times);
    return gt_animation_append(allocator, made, &track, error);
}

static gait_status add_tracks(const gt_lock_job *job, bool drops, gt_animation *made,
                              gait_error *error) {
    if (drops) GT_TRY(add_track(job, job->legs->pelvis, GAIT_PROPERTY_TRANSLATION, made, error));
    for (int i = 0; i < job->legs->count; i++) {
        const gt_leg *leg = &job->legs->legs[i];
        for (int bone = 0; bone < leg->bone_count; bone++)
            GT_TRY(add_track(job, leg->joints[bone], GAIT_PROPERTY_ROTATION, made, error));
        if (leg->kind == GT_LEG_FOOTLESS) continue;
        GT_TRY(add_track(job, leg->foot,
                         leg->kind == GT_LEG_JOINED ? GAIT_PROPERTY_ROTATION
                                                    : GAIT_PROPERTY_TRANSLATION,
                         made, error));
    }
    return GAIT_OK;
}

static void put_key(const gt_lock_job *job, const gt_track *track, int k) {
    gait_transform local = gt_lock_node(job, track->node);
    float *value = gt_track_value(track, k);
    if (track->property == GAIT_PROPERTY_TRANSLATION) {
        memcpy(value, &local.translation, sizeof local.translation);
        return;
    }
    gt_quat rotation = gt_quat_from(local.rotation);
    if (k)
        rotation = gt_quat_beside(rotation, (gt_quat){value[-4], value[-3], value[-2], value[-1]});
    local.rotation = gt_quat_floats(rotation);
    memcpy(value, &local.rotation, sizeof local.rotation);
}

static gait_status key_tracks(gt_lock_job *job, gt_animation *made, gait_error *error) {
    double *drops = GT_ARENA_NEW(job->arena, double, job->count);
    if (!drops) return GT_NO_MEMORY(error);
    GT_TRY(add_tracks(job, plan_drops(job, drops), made, error));
    for (int k = 0; k < job->count; k++) {
        gt_stance stance;
        if (read_stance(job, k, &stance)) {
            gt_stance_aim(&stance, 0);
            gt_stance_solve(&stance, (float)drops[k]);
        }
        for (int i = 0; i < made->track_count; i++)
            put_key(job, &made->tracks[i], k);
    }
    return gt_animation_take_tracks(&job->scene->allocator, job->animation, made, error);
}

gait_status gt_lock_write(gt_lock_job *job, gait_error *error) {
    if (!needs_shifts(job)) return GAIT_OK;
    gt_animation made = {0};
    gait_status status = key_tracks(job, &made, error);
    gt_animation_free(&job->scene->allocator, &made);
    return status;
}
