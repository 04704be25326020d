/* When to hold each foot. Footfalls say when a foot is down and still, and so leave out the skids
 * that are the very thing to mend: those are held too, wherever no other foot bears the body. */
#include "bake/lock_job.h"

static const double SKID = 0.08;     /* heights: a foot that slides further is on its way */
static const double OVERLAP = 0.035; /* seconds: a frame, for which two feet share the body */
static const double LAGGING = 0.5;   /* of the body's speed: a slower foot is meant to stand */

static const double GLIDING = 0.9; /* of the same: a faster one does not step, but rides along */

static double middle_of(const gt_lock_job *job, int step) {
    return job->times[step] + gt_lock_seconds(job, step) / 2;
}

/* The step next to `k` in the direction `way`, over a loop's seam; or GAIT_NONE. */
static int neighbour(const gt_lock_job *job, int k, int way) {
    int count = job->count - 1;
    if (k + way >= 0 && k + way < count) return k + way;
    return job->analysis->summary.loops ? (k + way + count) % count : GAIT_NONE;
}

/* The slide of the stillest point of a foot. */
static gt_vec stillest(const gt_lock_job *job, int leg, int k) {
    const gt_point_step *points = gt_lock_steps(job, leg)[k].points;
    gt_vec least = gt_vec_from(points[0].slide);
    for (int i = 1; i < job->legs->legs[leg].point_count; i++)
        if (gt_vec_length(gt_vec_from(points[i].slide)) < gt_vec_length(least))
            least = gt_vec_from(points[i].slide);
    return least;
}

static double slide_of(const gt_lock_job *job, int leg, int k) {
    return gt_vec_length(stillest(job, leg, k));
}

/* How far the body goes in a step, on average. */
static double travel_in(const gt_lock_job *job, int k) {
    const gait_summary *summary = &job->analysis->summary;
    double unit = gt_vec_length(job->analysis->character.x);
    return unit * summary->path_length / summary->duration * gt_lock_seconds(job, k);
}

/* Whether a slide is the animator's: of feet that ride along with the body, or of a lunge or a spin
 * in a clip that goes nowhere. */
static bool is_meant(const gt_lock_job *job, int leg, int first, int end) {
    double slid = 0, travel = 0, strayed = 0, skid = SKID * job->skeleton.height;
    gt_vec way = {0, 0, 0};
    for (int k = first; k < end; k++) {
        way = gt_vec_add(way, stillest(job, leg, k));
        strayed = gt_max(strayed, gt_vec_length(way));
        slid += slide_of(job, leg, k), travel += travel_in(job, k);
    }
    if (job->analysis->summary.source == GAIT_SOURCE_NONE) return strayed > skid;
    return travel > skid && slid > GLIDING * travel;
}

/* Holds a footfall but for the ends at which its foot is off the ground, which may be a stair. */
static void hold_fall(const gt_lock_job *job, gt_foot_step *steps, int first, int end) {
    double ground = INFINITY, height = job->skeleton.height;
    for (int k = first; k < end; k++)
        ground = gt_min(ground, gt_max(steps[k].clearance, 0));
    while (first < end && steps[first].clearance > ground + GT_TOUCHING * height)
        first++;
    while (first < end && steps[end - 1].clearance > ground + GT_TOUCHING * height)
        end--;
    for (int k = first; k < end; k++) {
        steps[k].held = true;
        steps[k].bears = steps[k].clearance < ground + GT_BEARING * height;
    }
}

static void hold_footfalls(const gt_lock_job *job) {
    const gt_footfalls *footfalls = &job->analysis->footfalls;
    int first = 0, count = job->count - 1;
    for (int i = 0; i < footfalls->count; i++) {
        const gt_footfall *fall = &footfalls->falls[i];
        int leg = gait_legs_find(job->legs, footfalls->contacts[fall->contact].node);
        while (first < count && middle_of(job, first) < fall->plant)
            first++;
        int end = first;
        while (end < count && middle_of(job, end) <= fall->lift)
            end++;
        if (leg != GAIT_NONE && !is_meant(job, leg, first, end))
            hold_fall(job, gt_lock_steps(job, leg), first, end);
    }
}

static bool is_borne(const gt_lock_job *job, int k, int but_for) {
    for (int leg = 0; leg < job->legs->count; leg++)
        if (leg != but_for && gt_lock_steps(job, leg)[k].bears) return true;
    return false;
}

/* Where nothing else bears a travelling body, the stillest foot on the ground does. */
static void hold_bearer(const gt_lock_job *job, int k) {
    double least = LAGGING * travel_in(job, k);
    gt_foot_step *bearer = NULL;
    for (int leg = 0; leg < job->legs->count; leg++) {
        gt_foot_step *step = &gt_lock_steps(job, leg)[k];
        if (step->clearance < GT_BEARING * job->skeleton.height && slide_of(job, leg, k) < least)
            least = slide_of(job, leg, k), bearer = step;
    }
    if (bearer) bearer->held = bearer->bears = true;
}

static void hold_skid(const gt_lock_job *job, int leg, int k, int way) {
    gt_foot_step *steps = gt_lock_steps(job, leg);
    double slid = 0, shared = 0, height = job->skeleton.height;
    if (k == GAIT_NONE || is_borne(job, k, leg)) return;
    while (k != GAIT_NONE && !steps[k].bears && steps[k].clearance < GT_TOUCHING * height) {
        slid += slide_of(job, leg, k);
        shared += is_borne(job, k, leg) ? gt_lock_seconds(job, k) : 0;
        if (slid > SKID * height || shared > OVERLAP) return;
        steps[k].held = true;
        k = neighbour(job, k, way);
    }
}

void gt_lock_find_stays(const gt_lock_job *job) {
    hold_footfalls(job);
    if (job->analysis->summary.source == GAIT_SOURCE_NONE) return;
    for (int k = 0; k < job->count - 1; k++)
        if (!is_borne(job, k, GAIT_NONE)) hold_bearer(job, k);
    for (int leg = 0; leg < job->legs->count; leg++)
        for (int k = 0; k < job->count - 1; k++) {
            if (!gt_lock_steps(job, leg)[k].bears) continue;
            hold_skid(job, leg, neighbour(job, k, -1), -1);
            hold_skid(job, leg, neighbour(job, k, 1), 1);
        }
}
