#include "bake/lock/harm.h"

/* A joint jolts if it accelerates this many times as sharply as it ever does, unlocked, within a
 * second. A foot gets more room than a knee, since one that stops skidding must land more crisply.
 * Less than GENTLE, in heights a second squared, cannot be seen. */
static const double KNEE_JOLT = 1.33;
static const double FOOT_JOLT = 1.4;
static const double GENTLE = 1;
static const double GENTLE_KINK = 200; /* the same of a knee's angle, in radians a second squared */
enum { JOLT_STEPS = 30 };

/* A smooth joint of a foot is judged by the sharpest of the feet and shins instead, which is what
 * the eye goes by, up to this many times its own. */
static const double LANDING = 1.5;

/* In heights: how much lower anything may get, and how much higher a sole that was on the ground.
 * What is in the air may also lose this fraction of its clearance. */
static const double SINK = 0.01;
static const double FLOAT = 0.015;
static const double SPARE_CLEARANCE = 0.5;

/* In heights a second: the slide that may be added, by any measure and by the reported one. */
static const double SLIP = 0.003;
static const double REPORTED_SLIP = 0.0005;

/* A leg with no knee pays for its lock in height, so it must leave at most this much of the slide.
 */
static const double WORTHWHILE = 0.8;

/* Slide is compared under a strict and a loose idea of contact, so that it is not just moved into
 * the moments of landing and lifting. */
static const double BANDS[] = {GT_CONTACT_BAND, 1.5 * GT_CONTACT_BAND};

/* Blames the leg of a node. Any other node moves with the pelvis, which all legs pull on. */
static void blame(const gt_watcher *watcher, int node, int step, gt_harm kind, gt_harms *harm) {
    const gt_lock_clip *clip = watcher->clip;
    for (int leg = 0; leg < clip->legs->count; leg++)
        if (watcher->legs[node] == leg || watcher->legs[node] == GAIT_NONE)
            harm->keys[(size_t)leg * (size_t)clip->count + (size_t)watcher->keys[step]] |=
                (uint8_t)kind;
    harm->found = true;
}

static double sharpest_near(const float *accelerations, int count, int step) {
    double sharpest = 0;
    for (int i = gt_imax(step - JOLT_STEPS, 0); i < gt_imin(step + JOLT_STEPS, count); i++)
        sharpest = gt_max(sharpest, accelerations[i]);
    return sharpest;
}

static bool is_hip_or_knee(const gt_watcher *watcher, int node) {
    const gt_leg *leg = &watcher->clip->legs->legs[watcher->legs[node]];
    for (int i = 0; i < leg->bone_count; i++)
        if (leg->joints[i] == node) return true;
    return false;
}

static void find_jolts(const gt_watcher *watcher, const gt_appearance *locked, gt_harms *harm) {
    int count = watcher->step_count;
    for (int i = 0; i < watcher->joint_count; i++) {
        const float *before = watcher->unlocked.accelerations + (size_t)i * (size_t)count;
        const float *after = locked->accelerations + (size_t)i * (size_t)count;
        double limit = is_hip_or_knee(watcher, watcher->joints[i]) ? KNEE_JOLT : FOOT_JOLT;
        for (int step = 0; step < count; step++) {
            if (after[step] <= gt_max(GENTLE, limit * before[step])) continue;
            double usual = sharpest_near(before, count, step);
            if (after[step] <= limit * usual) continue;
            usual = gt_min(LANDING * usual, sharpest_near(watcher->sharpest, count, step));
            if (!is_hip_or_knee(watcher, watcher->joints[i]) && after[step] <= limit * usual)
                continue;
            blame(watcher, watcher->joints[i], step, GT_HARM_ABRUPT, harm);
        }
    }
}

static void find_kinks(const gt_watcher *watcher, const gt_appearance *locked, gt_harms *harm) {
    int count = watcher->step_count;
    for (int i = 0; i < watcher->joint_count; i++) {
        int node = watcher->joints[i];
        if (!is_hip_or_knee(watcher, node) ||
            node == watcher->clip->legs->legs[watcher->legs[node]].joints[0])
            continue;
        const float *before = watcher->unlocked.kinks + (size_t)i * (size_t)count;
        const float *after = locked->kinks + (size_t)i * (size_t)count;
        for (int step = 0; step < count; step++)
            if (after[step] > GENTLE_KINK &&
                after[step] > KNEE_JOLT * sharpest_near(before, count, step))
                blame(watcher, node, step, GT_HARM_ABRUPT, harm);
    }
}

static void find_height_changes(const gt_watcher *watcher, const gt_appearance *locked,
                                gt_watched watched, gt_harms *harm) {
    const gt_sole_points *points = &watcher->points[watched];
    for (int patch = 0; patch < points->patch_count; patch++) {
        const gt_patch_step *before = gt_patch_steps(&watcher->unlocked.paths[watched], patch);
        const gt_patch_step *after = gt_patch_steps(&locked->paths[watched], patch);
        bool is_foot = watched == GT_WATCH_SOLES;
        int node = points->patches[patch].node;
        for (int step = 0; step < watcher->step_count; step++) {
            double clearance = before[step].clearance - (before[step].height - before[step].lowest);
            double rise = after[step].lowest - before[step].lowest;
            bool sinks = !(-rise <= SINK + SPARE_CLEARANCE * gt_max(clearance, 0));
            bool floats = is_foot && before[step].clearance < GT_BEARING &&
                          rise + gt_min(clearance, 0) > FLOAT;
            if (sinks || floats) blame(watcher, node, step, GT_HARM_FAR, harm);
        }
    }
}

/* If the clip as a whole slides more, blames each step in which it does. */
static void find_added_slide(const gt_watcher *watcher, const gt_sole_paths *before,
                             const gt_sole_paths *after, const gt_sole_paths *contacts, double band,
                             gt_harms *harm) {
    double slip = contacts == after ? REPORTED_SLIP : SLIP;
    if (gt_slide_mean(after, contacts, band) <= gt_slide_mean(before, before, band) + slip) return;
    for (int step = 0; step < watcher->step_count; step++) {
        gt_step_slide was = gt_slide_in_step(before, before, band, step);
        gt_step_slide is = gt_slide_in_step(after, contacts, band, step);
        int node = was.node != GAIT_NONE ? was.node : is.node;
        if (is.weight * is.speed > was.weight * was.speed + slip)
            blame(watcher, node, step, GT_HARM_FAR, harm);
    }
    harm->found = true;
}

static bool is_futile(const gt_watcher *watcher, const gt_sole_paths *after) {
    const gait_legs *legs = watcher->clip->legs;
    for (int i = 0; i < legs->count; i++)
        if (legs->legs[i].bone_count != 1) return false;
    const gt_sole_paths *before = &watcher->unlocked.paths[GT_WATCH_SOLES];
    return gt_slide_mean(after, after, GT_CONTACT_BAND) >
           WORTHWHILE * gt_slide_mean(before, before, GT_CONTACT_BAND);
}

gait_status gt_harm_find(const gt_watcher *watcher, const gt_animation *locked, gt_arena *scratch,
                         gt_harms *harm, gait_error *error) {
    size_t all = (size_t)watcher->clip->legs->count * (size_t)watcher->clip->count;
    *harm = (gt_harms){.keys = GT_ARENA_NEW(scratch, uint8_t, all)};
    if (!harm->keys) return GT_NO_MEMORY(error);
    gt_appearance seen;
    GT_TRY(gt_watcher_look(watcher, locked, scratch, &seen, error));
    find_jolts(watcher, &seen, harm);
    find_kinks(watcher, &seen, harm);
    for (gt_watched watched = GT_WATCH_SOLES; watched < GT_WATCH_COUNT; watched++) {
        if (watched != GT_WATCH_ALL_JOINTS) find_height_changes(watcher, &seen, watched, harm);
        const gt_sole_paths *before = &watcher->unlocked.paths[watched];
        for (int i = 0; watched != GT_WATCH_BODY && i < GT_COUNT(BANDS); i++)
            find_added_slide(watcher, before, &seen.paths[watched], before, BANDS[i], harm);
    }
    /* The reported figure goes by the locked clip's own contacts. */
    const gt_sole_paths *soles = &seen.paths[GT_WATCH_SOLES];
    find_added_slide(watcher, &watcher->unlocked.paths[GT_WATCH_SOLES], soles, soles,
                     GT_CONTACT_BAND, harm);
    harm->is_futile = !harm->found && is_futile(watcher, soles);
    return GAIT_OK;
}
