/* The times at which legs get keys, and how the feet slide between them. */
#include "bake/lock_job.h"
#include "core/limits.h"

/* Between keys, a leg's rotations carry its foot along an arc. At this many a second, that strays
 * by a millimetre or two in a run. A key a little later than that still counts. */
static const double KEYS_PER_SECOND = 60, LATE = 0.05;
static const double SAME_TIME =
    0.002; /* seconds: keys of different tracks that are nearer are one */

/* The first key of a leg's tracks that is well after `time`, or the clip's end. */
static double next_key(const gt_lock_job *job, double time) {
    double end = job->analysis->summary.to, next = end;
    for (int i = 0; i < job->poser.active_count; i++) {
        const gt_posed_node *node = &job->poser.nodes[job->poser.active[i]];
        for (int property = 0; property < GT_PROPERTIES; property++) {
            const gt_track *track = node->tracks[property];
            if (!node->varies[property]) continue;
            int key = gt_track_find(track, time + SAME_TIME, 0);
            key += track->times[key] <= time + SAME_TIME;
            if (key < track->count) next = gt_min(next, track->times[key]);
        }
    }
    return next < end - SAME_TIME ? next : end;
}

/* Writes the times if there is room for them, and counts them. The source's keys are among them, so
 * that what is not corrected stays as it was. */
static int list_times(const gt_lock_job *job, float *times) {
    double time = job->analysis->summary.from;
    int count = 0;
    while (time < job->analysis->summary.to && count <= GT_MAX_KEYS) {
        double next = next_key(job, time);
        int parts = gt_imax(1, (int)ceil((next - time) * KEYS_PER_SECOND - LATE));
        for (int i = 0; times && i < parts; i++)
            times[count + i] = (float)gt_lerp(time, next, (double)i / parts);
        count += parts;
        time = next;
    }
    if (times) times[count] = (float)time;
    return count + 1;
}

gait_status gt_lock_make_grid(gt_lock_job *job, gait_error *error) {
    job->count = list_times(job, NULL);
    if (job->count > GT_MAX_SAMPLES)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "locking the feet would take over %d keys a track",
                       GT_MAX_SAMPLES);
    job->times = GT_ARENA_NEW(job->arena, float, job->count);
    if (!job->times) return GT_NO_MEMORY(error);
    list_times(job, job->times);
    return GAIT_OK;
}

static double middle_of(const gt_lock_job *job, int step) {
    return ((double)job->times[step] + job->times[step + 1]) / 2;
}

static void mark_footfalls(const gt_lock_job *job) {
    const gt_footfalls *footfalls = &job->analysis->footfalls;
    int first = 0, steps = job->count - 1;
    for (int i = 0; i < footfalls->count; i++) {
        const gt_footfall *fall = &footfalls->falls[i];
        int leg = gait_legs_find(job->legs, footfalls->contacts[fall->contact].node);
        while (first < steps && middle_of(job, first) < fall->plant)
            first++;
        for (int k = first; leg != GAIT_NONE && k < steps && middle_of(job, k) <= fall->lift; k++)
            gt_lock_steps(job, leg)[k].planted = true;
    }
}

/* One foot, as it was at the last time. */
typedef struct watched {
    gt_vec points[GT_MAX_POINTS];
    int pivot;
} watched;

static gt_vec slide_to(const gait_legs *legs, const gt_leg *leg, const gt_limb *limb,
                       gait_delta world, watched *foot) {
    gt_vec before[GT_MAX_POINTS] = {{0}}, between[GT_MAX_POINTS] = {{0}};
    for (int i = 0; i < leg->point_count; i++) {
        before[i] = foot->points[i];
        foot->points[i] = gt_delta_apply(world, limb->points[i]);
        between[i] = gt_vec_lerp(before[i], foot->points[i], 0.5);
    }
    foot->pivot = gt_leg_pivot(legs, leg, between, foot->pivot);
    return gt_vec_flat(gt_vec_sub(foot->points[foot->pivot], before[foot->pivot]));
}

gait_status gt_lock_watch(gt_lock_job *job, gait_error *error) {
    const gait_legs *legs = job->legs;
    job->steps = GT_ARENA_NEW(job->arena, gt_foot_step, (size_t)legs->count * (size_t)job->count);
    if (!job->steps) return GT_NO_MEMORY(error);
    mark_footfalls(job);
    watched feet[GAIT_MAX_LEGS] = {0};
    bool seen = false; /* at the last time */
    for (int k = 0; k < job->count; k++) {
        gt_stance stance;
        gt_lock_seek(job, job->times[k]);
        gait_delta world = gt_lock_world(job, job->times[k]);
        bool visible = gt_stance_begin(&stance, legs, &job->pose);
        for (int i = 0; visible && i < legs->count; i++) {
            gt_vec slide =
                slide_to(legs, &legs->legs[i], gt_stance_read(&stance, i), world, &feet[i]);
            if (seen) gt_lock_steps(job, i)[k - 1].slide = slide;
        }
        seen = visible;
    }
    return GAIT_OK;
}
