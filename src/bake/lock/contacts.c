/* When to hold each foot. Footfalls say when a foot is down and still, and so leave out the skids
 * that are the very thing to mend: those are held too, wherever no other foot bears the body. */
#include "bake/lock/stages.h"

static const double SKID = 0.08;     /* heights: a foot that slides further is swinging */
static const double OVERLAP = 0.035; /* seconds: a frame, for which two feet share the body */
static const double LAGGING = 0.5;   /* of the body's speed: a slower foot is meant to stand */

static const double GLIDING = 0.9; /* of the same: a faster one does not step, but rides along */

static double middle_of(const gt_lock_clip *clip, int step) {
    return clip->times[step] + gt_lock_seconds(clip, step) / 2;
}

/* The step next to `k` in a direction, over a loop's seam; or GAIT_NONE. */
static int neighbour(const gt_lock_clip *clip, int k, int direction) {
    int count = clip->count - 1;
    if (k + direction >= 0 && k + direction < count) return k + direction;
    return clip->analysis->summary.loops ? (k + direction + count) % count : GAIT_NONE;
}

/* The slide of the stillest point of a foot. */
static gt_vec stillest(const gt_lock_clip *clip, int leg, int k) {
    const gt_point_step *points = gt_lock_steps(clip, leg)[k].points;
    gt_vec least = gt_vec_from(points[0].slide);
    for (int i = 1; i < clip->legs->legs[leg].point_count; i++)
        if (gt_vec_length(gt_vec_from(points[i].slide)) < gt_vec_length(least))
            least = gt_vec_from(points[i].slide);
    return least;
}

static double slide_of(const gt_lock_clip *clip, int leg, int k) {
    return gt_vec_length(stillest(clip, leg, k));
}

/* How far the body goes in a step, on average. */
static double travel_in(const gt_lock_clip *clip, int k) {
    const gait_summary *summary = &clip->analysis->summary;
    double unit = gt_vec_length(clip->analysis->character.x);
    return unit * summary->path_length / summary->duration * gt_lock_seconds(clip, k);
}

/* Whether a slide is the animator's: of feet that ride along with the body, or of a lunge or a spin
 * in a clip that goes nowhere. */
static bool is_meant(const gt_lock_clip *clip, int leg, int first, int end) {
    double slid = 0, travel = 0, strayed = 0, skid = SKID * clip->skeleton.height;
    gt_vec offset = {0, 0, 0};
    for (int k = first; k < end; k++) {
        offset = gt_vec_add(offset, stillest(clip, leg, k));
        strayed = gt_max(strayed, gt_vec_length(offset));
        slid += slide_of(clip, leg, k);
        travel += travel_in(clip, k);
    }
    if (clip->analysis->summary.source == GAIT_SOURCE_NONE) return strayed > skid;
    return travel > skid && slid > GLIDING * travel;
}

/* Holds a footfall but for the ends at which its foot is off the ground, which may be a stair. */
static void hold_fall(const gt_lock_clip *clip, gt_foot_step *steps, int first, int end) {
    double ground = INFINITY, height = clip->skeleton.height;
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

static void hold_footfalls(const gt_lock_clip *clip) {
    const gt_footfalls *footfalls = &clip->analysis->footfalls;
    int first = 0, count = clip->count - 1;
    for (int i = 0; i < footfalls->count; i++) {
        const gt_footfall *fall = &footfalls->falls[i];
        int leg = gait_legs_find(clip->legs, footfalls->contacts[fall->contact].node);
        while (first < count && middle_of(clip, first) < fall->plant)
            first++;
        int end = first;
        while (end < count && middle_of(clip, end) <= fall->lift)
            end++;
        if (leg != GAIT_NONE && !is_meant(clip, leg, first, end))
            hold_fall(clip, gt_lock_steps(clip, leg), first, end);
    }
}

static bool is_borne(const gt_lock_clip *clip, int k, int but_for) {
    for (int leg = 0; leg < clip->legs->count; leg++)
        if (leg != but_for && gt_lock_steps(clip, leg)[k].bears) return true;
    return false;
}

/* Where nothing else bears a travelling body, the stillest foot on the ground does. */
static void hold_bearer(const gt_lock_clip *clip, int k) {
    double least = LAGGING * travel_in(clip, k);
    gt_foot_step *bearer = NULL;
    for (int leg = 0; leg < clip->legs->count; leg++) {
        gt_foot_step *step = &gt_lock_steps(clip, leg)[k];
        if (step->clearance < GT_BEARING * clip->skeleton.height &&
            slide_of(clip, leg, k) < least) {
            least = slide_of(clip, leg, k);
            bearer = step;
        }
    }
    if (!bearer) return;
    bearer->held = true;
    bearer->bears = true;
}

static void hold_skid(const gt_lock_clip *clip, int leg, int k, int direction) {
    gt_foot_step *steps = gt_lock_steps(clip, leg);
    double slid = 0, shared = 0, height = clip->skeleton.height;
    if (k == GAIT_NONE || is_borne(clip, k, leg)) return;
    while (k != GAIT_NONE && !steps[k].bears && steps[k].clearance < GT_TOUCHING * height) {
        slid += slide_of(clip, leg, k);
        shared += is_borne(clip, k, leg) ? gt_lock_seconds(clip, k) : 0;
        if (slid > SKID * height || shared > OVERLAP) return;
        steps[k].held = true;
        k = neighbour(clip, k, direction);
    }
}

static void hold_skids(const gt_lock_clip *clip) {
    for (int k = 0; k < clip->count - 1; k++)
        if (!is_borne(clip, k, GAIT_NONE)) hold_bearer(clip, k);
    for (int leg = 0; leg < clip->legs->count; leg++)
        for (int k = 0; k < clip->count - 1; k++) {
            if (!gt_lock_steps(clip, leg)[k].bears) continue;
            hold_skid(clip, leg, neighbour(clip, k, -1), -1);
            hold_skid(clip, leg, neighbour(clip, k, 1), 1);
        }
}

void gt_lock_find_contacts(const gt_lock_clip *clip) {
    hold_footfalls(clip);
    if (clip->analysis->summary.source != GAIT_SOURCE_NONE) hold_skids(clip);
}
