#include "bake/lock/watcher.h"

/* In heights: joints that stay further above the soles swing over them, and stand on nothing. */
static const double HIGHEST_ANKLE = 0.12;

/* A position, or a quaternion with its `w`, and how it changed in the last step. */
typedef struct tracker {
    gt_vec value, change;
    double w, w_change;
} tracker;

/* Takes the next sample, and returns the length of the second difference. */
static double track(tracker *last, gt_vec value, double w) {
    tracker now = {value, gt_vec_sub(value, last->value), w, w - last->w};
    double length =
        gt_hypot(gt_vec_distance(now.change, last->change), now.w_change - last->w_change);
    *last = now;
    return length;
}

static gait_status trace_joints(const gt_watcher *watcher, const gt_performance *performance,
                                gt_arena *arena, const gt_appearance *seen, gait_error *error) {
    gt_poser poser;
    GT_TRY(gt_poser_init(&poser, arena, performance->scene, performance->animation,
                         performance->ground, error));
    gt_poser_select(&poser, watcher->joints, watcher->joint_count);
    tracker *positions = GT_ARENA_NEW(arena, tracker, watcher->joint_count);
    tracker *rotations = GT_ARENA_NEW(arena, tracker, watcher->joint_count);
    if (!positions || !rotations) return GT_NO_MEMORY(error);
    double seconds = (performance->to - performance->from) / watcher->step_count;
    double unit = seconds * seconds;
    for (int step = 0; step <= watcher->step_count; step++) {
        double time = gt_performance_time(performance, step);
        gt_affine travel = gt_delta_affine(gt_performance_travel(performance, time));
        gt_poser_seek(&poser, time);
        for (int i = 0; i < watcher->joint_count; i++) {
            gt_vec position =
                gt_affine_point(&travel, gt_poser_position(&poser, watcher->joints[i]));
            gt_quat rotation = poser.nodes[watcher->joints[i]].local.rotation;
            gt_vec axis = {rotation.x, rotation.y, rotation.z};
            bool flips = rotation.w * rotations[i].w + gt_vec_dot(axis, rotations[i].value) < 0;
            double sign = flips ? -1 : 1;
            double jolt = track(&positions[i], position, 0) / performance->height;
            double kink = 2 * track(&rotations[i], gt_vec_scale(axis, sign), sign * rotation.w);
            if (step < 2) continue;
            size_t at = (size_t)i * (size_t)watcher->step_count + (size_t)step - 1;
            seen->accelerations[at] = (float)(jolt / unit);
            seen->kinks[at] = (float)(kink / unit);
        }
    }
    return GAIT_OK;
}

gait_status gt_watcher_look(const gt_watcher *watcher, const gt_animation *animation,
                            gt_arena *arena, gt_appearance *seen, gait_error *error) {
    gt_performance performance = watcher->clip->performance;
    performance.animation = animation;
    for (int i = 0; i < GT_WATCH_COUNT; i++)
        GT_TRY(
            gt_sole_paths_trace(&performance, &watcher->points[i], arena, &seen->paths[i], error));
    size_t all = (size_t)watcher->joint_count * (size_t)watcher->step_count;
    seen->accelerations = GT_ARENA_NEW(arena, float, all);
    seen->kinks = GT_ARENA_NEW(arena, float, all);
    if (!seen->accelerations || !seen->kinks) return GT_NO_MEMORY(error);
    return trace_joints(watcher, &performance, arena, seen, error);
}

/* The leg that a node moves with, or GAIT_NONE. */
static int leg_of(const gt_lock_clip *clip, int node) {
    for (int i = 0; i < clip->legs->count; i++) {
        const gt_leg *leg = &clip->legs->legs[i];
        if (gt_scene_is_under(clip->scene, node, leg->foot) ||
            (leg->bone_count && gt_scene_is_under(clip->scene, node, leg->joints[0])))
            return i;
    }
    return GAIT_NONE;
}

/* The analysis's feet, and those of named legs that it did not find. Returns their number. */
static int list_feet(const gt_watcher *watcher, int *feet) {
    const gt_lock_clip *clip = watcher->clip;
    const gt_footfalls *footfalls = &clip->analysis->footfalls;
    bool listed[GAIT_MAX_LEGS] = {0};
    int count = 0;
    for (; count < footfalls->contact_count; count++) {
        feet[count] = footfalls->contacts[count].node;
        int leg = watcher->legs[feet[count]];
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

static gait_status watch(gt_watcher *watcher, gt_watched watched, const int *tops, int count,
                         gt_sole_source source, gait_error *error) {
    const gt_lock_clip *clip = watcher->clip;
    return gt_sole_points_find(clip->scene, clip->performance.ground, tops, count, source,
                               clip->arena, &watcher->points[watched], error);
}

static gait_status find_points(gt_watcher *watcher, gait_error *error) {
    const gt_lock_clip *clip = watcher->clip;
    const int *pelvis = &clip->legs->pelvis;
    int most = clip->scene->node_count + clip->analysis->footfalls.contact_count + GAIT_MAX_LEGS;
    int *tops = GT_ARENA_NEW(clip->arena, int, most);
    if (!tops) return GT_NO_MEMORY(error);
    int count = list_feet(watcher, tops);
    GT_TRY(watch(watcher, GT_WATCH_SOLES, tops, count, GT_SOLES_FROM_MESH, error));
    GT_TRY(watch(watcher, GT_WATCH_FOOT_JOINTS, tops, count, GT_SOLES_FROM_JOINTS, error));
    count = list_branches(clip, tops);
    GT_TRY(watch(watcher, GT_WATCH_ALL_JOINTS, tops, count, GT_SOLES_FROM_JOINTS, error));
    return watch(watcher, GT_WATCH_BODY, pelvis, *pelvis != GAIT_NONE, GT_SOLES_FROM_MESH, error);
}

static double lowest_of(const gt_sole_paths *paths) {
    double lowest = INFINITY;
    for (int patch = 0; patch < paths->soles->patch_count; patch++)
        for (int step = 0; step < paths->step_count; step++)
            lowest = gt_min(lowest, gt_patch_steps(paths, patch)[step].lowest);
    return lowest;
}

/* Whether a node is a joint that a foot stands on, or one of the two above that. */
static bool is_near_ground(const gt_watcher *watcher, int node) {
    const gt_scene_node *nodes = watcher->clip->scene->nodes;
    const gt_sole_points *joints = &watcher->points[GT_WATCH_FOOT_JOINTS];
    for (int patch = 0; patch < joints->patch_count; patch++) {
        int joint = joints->patches[patch].node;
        for (int up = 0; up < 2 && joint != node && joint != GAIT_NONE; up++)
            joint = nodes[joint].parent;
        const gt_patch_step *steps =
            gt_patch_steps(&watcher->unlocked.paths[GT_WATCH_FOOT_JOINTS], patch);
        for (int step = 0; joint == node && step < watcher->step_count; step++)
            if (steps[step].clearance < GT_CONTACT_BAND) return true;
    }
    return false;
}

static gait_status find_sharpest(gt_watcher *watcher, gait_error *error) {
    watcher->sharpest = GT_ARENA_NEW(watcher->clip->arena, float, watcher->step_count);
    if (!watcher->sharpest) return GT_NO_MEMORY(error);
    for (int i = 0; i < watcher->joint_count; i++) {
        if (!is_near_ground(watcher, watcher->joints[i])) continue;
        const float *own =
            watcher->unlocked.accelerations + (size_t)i * (size_t)watcher->step_count;
        for (int step = 0; step < watcher->step_count; step++)
            watcher->sharpest[step] = gt_fmax(watcher->sharpest[step], own[step]);
    }
    return GAIT_OK;
}

gait_status gt_watcher_init(gt_watcher *watcher, const gt_lock_clip *clip, gait_error *error) {
    int node_count = clip->scene->node_count;
    int step_count = gt_performance_step_count(&clip->performance);
    *watcher = (gt_watcher){.clip = clip,
                            .joints = GT_ARENA_NEW(clip->arena, int, node_count),
                            .legs = GT_ARENA_NEW(clip->arena, int, node_count),
                            .step_count = step_count,
                            .keys = GT_ARENA_NEW(clip->arena, int, step_count)};
    if (!watcher->joints || !watcher->legs || !watcher->keys) return GT_NO_MEMORY(error);
    for (int node = 0; node < node_count; node++) {
        watcher->legs[node] = leg_of(clip, node);
        if (watcher->legs[node] != GAIT_NONE) watcher->joints[watcher->joint_count++] = node;
    }
    for (int step = 0, key = 0; step < step_count; step++) {
        double time = gt_performance_time(&clip->performance, step);
        while (key + 1 < clip->count && clip->times[key] + gt_lock_seconds(clip, key) / 2 < time)
            key++;
        watcher->keys[step] = key;
    }
    GT_TRY(find_points(watcher, error));
    GT_TRY(gt_watcher_look(watcher, clip->performance.animation, clip->arena, &watcher->unlocked,
                           error));
    const gt_sole_paths *paths = watcher->unlocked.paths;
    if (lowest_of(&paths[GT_WATCH_FOOT_JOINTS]) > lowest_of(&paths[GT_WATCH_SOLES]) + HIGHEST_ANKLE)
        watcher->points[GT_WATCH_FOOT_JOINTS] = (gt_sole_points){.floor = INFINITY};
    return find_sharpest(watcher, error);
}
