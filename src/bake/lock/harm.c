#include "bake/lock/harm.h"

/* A joint jolts if it accelerates this many times as sharply as it ever does, unlocked, within a
 * second. A foot gets more room than a knee, since one that stops skidding must land more crisply.
 * Less than GENTLE, in heights a second squared, cannot be seen. */
static const double KNEE_JOLT = 1.33;
static const double FOOT_JOLT = 1.4;
static const double GENTLE = 1;
enum { JOLT_STEPS = 30 };

/* A smooth joint of a foot is judged by the sharpest of the feet and shins instead, which is what
 * the eye goes by, up to this many times its own. */
static const double LANDING = 1.5;

/* In heights: joints that stay further above the soles swing over them, and stand on nothing. */
static const double HIGHEST_ANKLE = 0.12;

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

static gait_status trace_joints(const gt_harm_check *check, const gt_performance *performance,
                                gt_arena *arena, float *accelerations, gait_error *error) {
    gt_poser poser;
    GT_TRY(gt_poser_init(&poser, arena, performance->scene, performance->animation,
                         performance->ground, error));
    gt_poser_select(&poser, check->joints, check->joint_count);
    gt_vec *positions = GT_ARENA_NEW(arena, gt_vec, check->joint_count);
    gt_vec *moves = GT_ARENA_NEW(arena, gt_vec, check->joint_count);
    if (!positions || !moves) return GT_NO_MEMORY(error);
    double seconds = (performance->to - performance->from) / check->step_count;
    double unit = seconds * seconds * performance->height;
    for (int step = 0; step <= check->step_count; step++) {
        double time = gt_performance_time(performance, step);
        gt_affine travel = gt_delta_affine(gt_performance_travel(performance, time));
        gt_poser_seek(&poser, time);
        for (int i = 0; i < check->joint_count; i++) {
            gt_vec position = gt_affine_point(&travel, gt_poser_position(&poser, check->joints[i]));
            gt_vec move = gt_vec_sub(position, positions[i]);
            float *own = accelerations + (size_t)i * (size_t)check->step_count;
            if (step > 1) own[step - 1] = (float)(gt_vec_distance(move, moves[i]) / unit);
            positions[i] = position;
            moves[i] = move;
        }
    }
    return GAIT_OK;
}

static gait_status look_at(const gt_harm_check *check, const gt_animation *animation,
                           gt_arena *arena, gt_appearance *seen, gait_error *error) {
    gt_performance performance = check->clip->performance;
    performance.animation = animation;
    for (int i = 0; i < GT_WATCH_COUNT; i++)
        GT_TRY(gt_sole_paths_trace(&performance, &check->points[i], arena, &seen->paths[i], error));
    seen->accelerations =
        GT_ARENA_NEW(arena, float, (size_t)check->joint_count *(size_t)check->step_count);
    if (!seen->accelerations) return GT_NO_MEMORY(error);
    return trace_joints(check, &performance, arena, seen->accelerations, error);
}

/* The leg that a node moves with, or GAIT_NONE. */
static int leg_of(const gt_lock_clip *clip, int node) {
    for (int i = 0; i < clip->legs->count; i++) {
        const gt_leg *leg = &clip->legs->legs[i];
        if (clip->markers[i] != GAIT_NONE && gt_scene_is_under(clip->scene, node, clip->markers[i]))
            return i;
        if (gt_scene_is_under(clip->scene, node, leg->foot) ||
            (leg->bone_count && gt_scene_is_under(clip->scene, node, leg->joints[0])))
            return i;
    }
    return GAIT_NONE;
}

/* The analysis's feet, and those of named legs that it did not find. Returns their number. */
static int list_feet(const gt_harm_check *check, int *feet) {
    const gt_lock_clip *clip = check->clip;
    const gt_footfalls *footfalls = &clip->analysis->footfalls;
    bool listed[GAIT_MAX_LEGS] = {0};
    int count = 0;
    for (; count < footfalls->contact_count; count++) {
        feet[count] = footfalls->contacts[count].node;
        int leg = check->legs[feet[count]];
        if (leg != GAIT_NONE) listed[leg] = true;
    }
    for (int leg = 0; leg < clip->legs->count; leg++)
        if (!listed[leg]) feet[count++] = clip->legs->legs[leg].foot;
    return count;
}

static bool carries_legs(const gt_lock_clip *clip, int node) {
    int pelvis = clip->legs->pelvis;
    return node == GAIT_NONE ||
           (pelvis != GAIT_NONE && gt_scene_is_under(clip->scene, pelvis, node));
}

/* The nodes that branch off from the pelvis or from a node above it. Returns their number. */
static int list_branches(const gt_lock_clip *clip, int *branches) {
    const gait_skeleton *skeleton = &clip->skeleton;
    int count = 0;
    for (int node = 0; node < clip->scene->node_count; node++) {
        if (carries_legs(clip, node) || !carries_legs(clip, clip->scene->nodes[node].parent))
            continue;
        bool has_joints = skeleton->skin_joint_count == 0;
        for (int i = 0; i < skeleton->skin_joint_count && !has_joints; i++)
            has_joints = gt_scene_is_under(clip->scene, skeleton->skin_joints[i], node);
        if (has_joints) branches[count++] = node;
    }
    return count;
}

static gait_status watch(gt_harm_check *check, gt_watched watched, const int *tops, int count,
                         gt_sole_source source, gait_error *error) {
    const gt_lock_clip *clip = check->clip;
    return gt_sole_points_find(clip->scene, clip->performance.ground, tops, count, source,
                               clip->arena, &check->points[watched], error);
}

static gait_status find_points(gt_harm_check *check, gait_error *error) {
    const gt_lock_clip *clip = check->clip;
    const int *pelvis = &clip->legs->pelvis;
    int most = clip->scene->node_count + clip->analysis->footfalls.contact_count + GAIT_MAX_LEGS;
    int *tops = GT_ARENA_NEW(clip->arena, int, most);
    if (!tops) return GT_NO_MEMORY(error);
    int count = list_feet(check, tops);
    GT_TRY(watch(check, GT_WATCH_SOLES, tops, count, GT_SOLES_FROM_MESH, error));
    GT_TRY(watch(check, GT_WATCH_FOOT_JOINTS, tops, count, GT_SOLES_FROM_JOINTS, error));
    count = list_branches(clip, tops);
    GT_TRY(watch(check, GT_WATCH_ALL_JOINTS, tops, count, GT_SOLES_FROM_JOINTS, error));
    return watch(check, GT_WATCH_BODY, pelvis, *pelvis != GAIT_NONE, GT_SOLES_FROM_MESH, error);
}

static double lowest_of(const gt_sole_paths *paths) {
    double lowest = INFINITY;
    for (int patch = 0; patch < paths->soles->patch_count; patch++)
        for (int step = 0; step < paths->step_count; step++)
            lowest = gt_min(lowest, gt_patch_steps(paths, patch)[step].lowest);
    return lowest;
}

/* Whether a node is a joint that a foot stands on, or one of the two above that. */
static bool is_near_ground(const gt_harm_check *check, int node) {
    const gt_node *nodes = check->clip->scene->nodes;
    const gt_sole_points *joints = &check->points[GT_WATCH_FOOT_JOINTS];
    for (int patch = 0; patch < joints->patch_count; patch++) {
        int joint = joints->patches[patch].node;
        for (int up = 0; up < 2 && joint != node && joint != GAIT_NONE; up++)
            joint = nodes[joint].parent;
        const gt_patch_step *steps =
            gt_patch_steps(&check->unlocked.paths[GT_WATCH_FOOT_JOINTS], patch);
        for (int step = 0; joint == node && step < check->step_count; step++)
            if (steps[step].clearance < GT_CONTACT_BAND) return true;
    }
    return false;
}

static gait_status find_sharpest(gt_harm_check *check, gait_error *error) {
    check->sharpest = GT_ARENA_NEW(check->clip->arena, float, check->step_count);
    if (!check->sharpest) return GT_NO_MEMORY(error);
    for (int i = 0; i < check->joint_count; i++) {
        if (!is_near_ground(check, check->joints[i])) continue;
        const float *own = check->unlocked.accelerations + (size_t)i * (size_t)check->step_count;
        for (int step = 0; step < check->step_count; step++)
            check->sharpest[step] = gt_fmax(check->sharpest[step], own[step]);
    }
    return GAIT_OK;
}

gait_status gt_harm_check_init(gt_harm_check *check, const gt_lock_clip *clip, gait_error *error) {
    int node_count = clip->scene->node_count;
    int step_count = gt_performance_step_count(&clip->performance);
    *check = (gt_harm_check){.clip = clip,
                             .joints = GT_ARENA_NEW(clip->arena, int, node_count),
                             .legs = GT_ARENA_NEW(clip->arena, int, node_count),
                             .step_count = step_count,
                             .keys = GT_ARENA_NEW(clip->arena, int, step_count)};
    if (!check->joints || !check->legs || !check->keys) return GT_NO_MEMORY(error);
    for (int node = 0; node < node_count; node++) {
        check->legs[node] = leg_of(clip, node);
        if (check->legs[node] != GAIT_NONE) check->joints[check->joint_count++] = node;
    }
    for (int step = 0, key = 0; step < step_count; step++) {
        double time = gt_performance_time(&clip->performance, step);
        while (key + 1 < clip->count && clip->times[key] + gt_lock_seconds(clip, key) / 2 < time)
            key++;
        check->keys[step] = key;
    }
    GT_TRY(find_points(check, error));
    GT_TRY(look_at(check, clip->performance.animation, clip->arena, &check->unlocked, error));
    const gt_sole_paths *paths = check->unlocked.paths;
    if (lowest_of(&paths[GT_WATCH_FOOT_JOINTS]) > lowest_of(&paths[GT_WATCH_SOLES]) + HIGHEST_ANKLE)
        check->points[GT_WATCH_FOOT_JOINTS] = (gt_sole_points){.floor = INFINITY};
    return find_sharpest(check, error);
}

/* Blames the leg of a node. Any other node moves with the pelvis, which all legs pull on. */
static void blame(const gt_harm_check *check, int node, int step, gt_harm kind, gt_harms *harm) {
    const gt_lock_clip *clip = check->clip;
    for (int leg = 0; leg < clip->legs->count; leg++)
        if (check->legs[node] == leg || check->legs[node] == GAIT_NONE)
            harm->keys[(size_t)leg * (size_t)clip->count + (size_t)check->keys[step]] |=
                (uint8_t)kind;
    harm->found = true;
}

static double sharpest_near(const float *accelerations, int count, int step) {
    double sharpest = 0;
    for (int i = gt_imax(step - JOLT_STEPS, 0); i < gt_imin(step + JOLT_STEPS, count); i++)
        sharpest = gt_max(sharpest, accelerations[i]);
    return sharpest;
}

static bool is_hip_or_knee(const gt_harm_check *check, int node) {
    const gt_leg *leg = &check->clip->legs->legs[check->legs[node]];
    for (int i = 0; i < leg->bone_count; i++)
        if (leg->joints[i] == node) return true;
    return false;
}

static void find_jolts(const gt_harm_check *check, const gt_appearance *locked, gt_harms *harm) {
    int count = check->step_count;
    for (int i = 0; i < check->joint_count; i++) {
        const float *before = check->unlocked.accelerations + (size_t)i * (size_t)count;
        const float *after = locked->accelerations + (size_t)i * (size_t)count;
        double limit = is_hip_or_knee(check, check->joints[i]) ? KNEE_JOLT : FOOT_JOLT;
        for (int step = 0; step < count; step++) {
            if (after[step] <= gt_max(GENTLE, limit * before[step])) continue;
            double usual = sharpest_near(before, count, step);
            if (after[step] <= limit * usual) continue;
            usual = gt_min(LANDING * usual, sharpest_near(check->sharpest, count, step));
            if (!is_hip_or_knee(check, check->joints[i]) && after[step] <= limit * usual) continue;
            blame(check, check->joints[i], step, GT_HARM_ABRUPT, harm);
        }
    }
}

static void find_height_changes(const gt_harm_check *check, const gt_appearance *locked,
                                gt_watched watched, gt_harms *harm) {
    const gt_sole_points *points = &check->points[watched];
    for (int patch = 0; patch < points->patch_count; patch++) {
        const gt_patch_step *before = gt_patch_steps(&check->unlocked.paths[watched], patch);
        const gt_patch_step *after = gt_patch_steps(&locked->paths[watched], patch);
        bool is_foot = watched == GT_WATCH_SOLES;
        int node = points->patches[patch].node;
        for (int step = 0; step < check->step_count; step++) {
            double clearance = before[step].clearance - (before[step].height - before[step].lowest);
            double rise = after[step].lowest - before[step].lowest;
            bool sinks = !(-rise <= SINK + SPARE_CLEARANCE * gt_max(clearance, 0));
            bool floats = is_foot && before[step].clearance < GT_BEARING &&
                          rise + gt_min(clearance, 0) > FLOAT;
            if (sinks || floats) blame(check, node, step, GT_HARM_FAR, harm);
        }
    }
}

/* If the clip as a whole slides more, blames each step in which it does. */
static void find_added_slide(const gt_harm_check *check, const gt_sole_paths *before,
                             const gt_sole_paths *after, const gt_sole_paths *contacts, double band,
                             gt_harms *harm) {
    double slip = contacts == after ? REPORTED_SLIP : SLIP;
    if (gt_slide_mean(after, contacts, band) <= gt_slide_mean(before, before, band) + slip) return;
    for (int step = 0; step < check->step_count; step++) {
        gt_step_slide was = gt_slide_in_step(before, before, band, step);
        gt_step_slide is = gt_slide_in_step(after, contacts, band, step);
        int node = was.node != GAIT_NONE ? was.node : is.node;
        if (is.weight * is.speed > was.weight * was.speed + slip)
            blame(check, node, step, GT_HARM_FAR, harm);
    }
    harm->found = true;
}

static bool is_futile(const gt_harm_check *check, const gt_sole_paths *after) {
    const gait_legs *legs = check->clip->legs;
    for (int i = 0; i < legs->count; i++)
        if (legs->legs[i].bone_count != 1) return false;
    const gt_sole_paths *before = &check->unlocked.paths[GT_WATCH_SOLES];
    return gt_slide_mean(after, after, GT_CONTACT_BAND) >
           WORTHWHILE * gt_slide_mean(before, before, GT_CONTACT_BAND);
}

gait_status gt_harm_find(const gt_harm_check *check, const gt_animation *locked, gt_arena *scratch,
                         gt_harms *harm, gait_error *error) {
    size_t all = (size_t)check->clip->legs->count * (size_t)check->clip->count;
    *harm = (gt_harms){.keys = GT_ARENA_NEW(scratch, uint8_t, all)};
    if (!harm->keys) return GT_NO_MEMORY(error);
    gt_appearance seen;
    GT_TRY(look_at(check, locked, scratch, &seen, error));
    find_jolts(check, &seen, harm);
    for (gt_watched watched = GT_WATCH_SOLES; watched < GT_WATCH_COUNT; watched++) {
        if (watched != GT_WATCH_ALL_JOINTS) find_height_changes(check, &seen, watched, harm);
        const gt_sole_paths *before = &check->unlocked.paths[watched];
        for (int i = 0; watched != GT_WATCH_BODY && i < GT_COUNT(BANDS); i++)
            find_added_slide(check, before, &seen.paths[watched], before, BANDS[i], harm);
    }
    /* The reported figure goes by the locked clip's own contacts. */
    const gt_sole_paths *soles = &seen.paths[GT_WATCH_SOLES];
    find_added_slide(check, &check->unlocked.paths[GT_WATCH_SOLES], soles, soles, GT_CONTACT_BAND,
                     harm);
    harm->is_futile = !harm->found && is_futile(check, soles);
    return GAIT_OK;
}
