/* The times at which legs get keys, and how the feet slide between them. */
#include "bake/lock_job.h"
#include "core/limits.h"
#include "core/sort.h"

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

/* A point stands at the height that it is below for this share of a clip: its very lowest may be a
 * glitch. */
static const double FLOOR_SHARE = 0.05;

/* Sets the step that leads from `points` to the limb's, unless that is NULL, and updates them. */
static void watch_foot(const gt_leg *leg, const gt_limb *limb, gait_delta world, gt_vec *points,
                       gt_foot_step *step) {
    for (int i = 0; i < leg->point_count; i++) {
        gt_vec now = gt_delta_apply(world, gt_quad_vec(limb->points[i]));
        if (step)
            step->points[i] =
                (gt_point_step){gt_vec_floats(gt_vec_flat(gt_vec_sub(now, points[i]))),
                                (float)gt_max(now.y, points[i].y)};
        points[i] = now;
    }
}

static gait_status find_floors(gt_lock_job *job, int leg, gt_keyed *order, gait_error *error) {
    gt_foot_step *steps = gt_lock_steps(job, leg);
    int count = job->count - 1;
    for (int i = 0; i < job->legs->legs[leg].point_count; i++) {
        for (int k = 0; k < count; k++)
            order[k] = (gt_keyed){steps[k].points[i].height, k};
        if (!gt_sort(&job->arena->allocator, order, count)) return GT_NO_MEMORY(error);
        double floor = steps[order[(int)(FLOOR_SHARE * count)].index].points[i].height;
        job->floors[leg][i] = floor;
        for (int k = 0; k < count; k++) {
            float clearance = (float)(steps[k].points[i].height - floor);
            if (i == 0 || clearance < steps[k].clearance) steps[k].clearance = clearance;
        }
    }
    return GAIT_OK;
}

gait_status gt_lock_watch(gt_lock_job *job, gait_error *error) {
    const gait_legs *legs = job->legs;
    job->steps = GT_ARENA_NEW(job->arena, gt_foot_step, legs->count * job->count);
    gt_keyed *order = GT_ARENA_NEW(job->arena, gt_keyed, job->count);
    if (!job->steps || !order) return GT_NO_MEMORY(error);
    gt_vec points[GAIT_MAX_LEGS][GT_MAX_POINTS] = {0};
    bool seen = false; /* at the last time */
    for (int k = 0; k < job->count; k++) {
        gt_stance stance;
        gt_lock_seek(job, job->times[k]);
        gait_delta world = gt_lock_world(job, job->times[k]);
        bool visible = gt_stance_begin(&stance, legs, &job->pose);
        for (int i = 0; visible && i < legs->count; i++)
            watch_foot(&legs->legs[i], gt_stance_read(&stance, i), world, points[i],
                       seen ? &gt_lock_steps(job, i)[k - 1] : NULL);
        seen = visible;
    }
    for (int i = 0; i < legs->count; i++)
        GT_TRY(find_floors(job, i, order, error));
    return GAIT_OK;
}
