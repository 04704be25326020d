/* Detects the artifacts of foot locking. It measures the paths and accelerations of the original
 * clip once, and compares each locked version with them. */
#include "bake/lock/artifacts.h"

/* Foot joints that stay more than this many character heights above the soles swing over them, and
 * are not treated as contacts. */
static const double MAX_CONTACT_JOINT_HEIGHT = 0.12;

/* The last sample of a position or quaternion, and its change from the sample before. */
typedef struct difference_tracker {
    gt_vec value, change;
    double w, w_change;
} difference_tracker;

/* Takes the next sample, and returns the length of the second difference. */
static double second_difference_of(difference_tracker *last, gt_vec value, double w) {
    difference_tracker now = {value, gt_vec_sub(value, last->value), w, w - last->w};
    double length =
        gt_hypot(gt_vec_distance(now.change, last->change), now.w_change - last->w_change);
    *last = now;
    return length;
}

static gait_status measure_joint_accelerations(const gt_lock_monitor *monitor,
                                               const gt_performance *performance, gt_arena *arena,
                                               const gt_appearance *seen, gait_error *error) {
    gt_poser poser;
    GT_TRY(gt_poser_init(&poser, arena, performance->scene, performance->animation,
                         performance->ground, error));
    gt_poser_select(&poser, monitor->joints, monitor->joint_count);
    difference_tracker *positions = GT_ARENA_NEW(arena, difference_tracker, monitor->joint_count);
    difference_tracker *rotations = GT_ARENA_NEW(arena, difference_tracker, monitor->joint_count);
    if (!positions || !rotations) return GT_NO_MEMORY(error);
    double seconds = (performance->to - performance->from) / monitor->step_count;
    double unit = seconds * seconds;
    for (int step = 0; step <= monitor->step_count; step++) {
        double time = gt_performance_time(performance, step);
        gt_affine travel = gt_delta_affine(gt_performance_travel(performance, time));
        gt_poser_seek(&poser, time);
        for (int i = 0; i < monitor->joint_count; i++) {
            gt_vec position =
                gt_affine_point(&travel, gt_poser_position(&poser, monitor->joints[i]));
            gt_quat rotation = poser.nodes[monitor->joints[i]].local.rotation;
            gt_vec axis = {rotation.x, rotation.y, rotation.z};
            bool flips = rotation.w * rotations[i].w + gt_vec_dot(axis, rotations[i].value) < 0;
            double sign = flips ? -1 : 1;
            double linear = second_difference_of(&positions[i], position, 0) / performance->height;
            double angular = 2 * second_difference_of(&rotations[i], gt_vec_scale(axis, sign),
                                                      sign * rotation.w);
            if (step < 2) continue;
            size_t at = (size_t)i * (size_t)monitor->step_count + (size_t)step - 1;
            seen->accelerations[at] = (float)(linear / unit);
            seen->angular_accelerations[at] = (float)(angular / unit);
        }
    }
    return GAIT_OK;
}

/* Measures one version of the clip, played with the original's travel. */
static gait_status measure_appearance(const gt_lock_monitor *monitor, const gt_animation *animation,
                                      gt_arena *arena, gt_appearance *seen, gait_error *error) {
    gt_performance performance = monitor->clip->performance;
    performance.animation = animation;
    for (int i = 0; i < GT_POINT_SET_COUNT; i++)
        GT_TRY(
            gt_sole_paths_trace(&performance, &monitor->points[i], arena, &seen->paths[i], error));
    size_t all = (size_t)monitor->joint_count * (size_t)monitor->step_count;
    seen->accelerations = GT_ARENA_NEW(arena, float, all);
    seen->angular_accelerations = GT_ARENA_NEW(arena, float, all);
    if (!seen->accelerations || !seen->angular_accelerations) return GT_NO_MEMORY(error);
    return measure_joint_accelerations(monitor, &performance, arena, seen, error);
}

/* Returns the leg that a node moves with, or GAIT_NONE. */
static int leg_of_scene_node(const gt_lock_clip *clip, int node) {
    for (int i = 0; i < clip->legs->count; i++) {
        const gt_leg *leg = &clip->legs->legs[i];
        if (gt_scene_is_in_subtree(clip->scene, node, leg->foot) || node == leg->ik_target ||
            (leg->bone_count && gt_scene_is_in_subtree(clip->scene, node, leg->joints[0])))
            return i;
    }
    return GAIT_NONE;
}

/* Lists the feet that the analysis found, and those of any other named legs. Returns their
 * number. */
static int list_monitored_feet(const gt_lock_monitor *monitor, int *feet) {
    const gt_lock_clip *clip = monitor->clip;
    const gt_footfalls *footfalls = &clip->analysis->footfalls;
    bool listed[GAIT_MAX_LEGS] = {0};
    int count = 0;
    for (; count < footfalls->contact_count; count++) {
        feet[count] = footfalls->contacts[count].node;
        int leg = monitor->legs[feet[count]];
        if (leg != GAIT_NONE) listed[leg] = true;
    }
    for (int leg = 0; leg < clip->legs->count; leg++)
        if (!listed[leg]) feet[count++] = clip->legs->legs[leg].foot;
    return count;
}

static bool carries_legs(const gt_lock_clip *clip, int node) {
    int pelvis = clip->legs->pelvis;
    return node == GAIT_NONE ||
           (pelvis != GAIT_NONE && gt_scene_is_in_subtree(clip->scene, pelvis, node));
}

/* Lists the nodes that branch off the pelvis or one of its ancestors. Returns their number. */
static int list_pelvis_branches(const gt_lock_clip *clip, int *branches) {
    const gait_skeleton *skeleton = &clip->skeleton;
    int count = 0;
    for (int node = 0; node < clip->scene->node_count; node++) {
        if (carries_legs(clip, node) || !carries_legs(clip, clip->scene->nodes[node].parent))
            continue;
        bool has_joints = skeleton->skin_joint_count == 0;
        for (int i = 0; i < skeleton->skin_joint_count && !has_joints; i++)
            has_joints = gt_scene_is_in_subtree(clip->scene, skeleton->skin_joints[i], node);
        if (has_joints) branches[count++] = node;
    }
    return count;
}

static gait_status find_point_set(gt_lock_monitor *monitor, gt_point_set set, const int *tops,
                                  int count, gt_sole_source source, gait_error *error) {
    const gt_lock_clip *clip = monitor->clip;
    return gt_sole_points_find(clip->scene, clip->performance.ground, tops, count, source,
                               clip->arena, &monitor->points[set], error);
}

static gait_status find_point_sets(gt_lock_monitor *monitor, gait_error *error) {
    const gt_lock_clip *clip = monitor->clip;
    const int *trunk = &clip->legs->trunk;
    int most = clip->scene->node_count + clip->analysis->footfalls.contact_count + GAIT_MAX_LEGS;
    int *tops = GT_ARENA_NEW(clip->arena, int, most);
    if (!tops) return GT_NO_MEMORY(error);
    int count = list_monitored_feet(monitor, tops);
    GT_TRY(find_point_set(monitor, GT_POINTS_SOLES, tops, count, GT_SOLES_FROM_MESH, error));
    GT_TRY(
        find_point_set(monitor, GT_POINTS_FOOT_JOINTS, tops, count, GT_SOLES_FROM_JOINTS, error));
    count = list_pelvis_branches(clip, tops);
    GT_TRY(find_point_set(monitor, GT_POINTS_ALL_JOINTS, tops, count, GT_SOLES_FROM_JOINTS, error));
    return find_point_set(monitor, GT_POINTS_BODY, trunk, *trunk != GAIT_NONE, GT_SOLES_FROM_MESH,
                          error);
}

static double lowest_path_height(const gt_sole_paths *paths) {
    double lowest = INFINITY;
    for (int patch = 0; patch < paths->soles->patch_count; patch++)
        for (int step = 0; step < paths->step_count; step++)
            lowest = gt_min(lowest, gt_patch_steps(paths, patch)[step].lowest);
    return lowest;
}

/* Returns whether a node is a foot joint that touches the ground, or the parent or grandparent of
 * one. */
static bool is_landing_joint(const gt_lock_monitor *monitor, int node) {
    const gt_scene_node *nodes = monitor->clip->scene->nodes;
    const gt_sole_points *joints = &monitor->points[GT_POINTS_FOOT_JOINTS];
    for (int patch = 0; patch < joints->patch_count; patch++) {
        int joint = joints->patches[patch].node;
        for (int up = 0; up < 2 && joint != node && joint != GAIT_NONE; up++)
            joint = nodes[joint].parent;
        const gt_patch_step *steps =
            gt_patch_steps(&monitor->unlocked.paths[GT_POINTS_FOOT_JOINTS], patch);
        for (int step = 0; joint == node && step < monitor->step_count; step++)
            if (steps[step].clearance < GT_CONTACT_BAND) return true;
    }
    return false;
}

static gait_status find_landing_peaks(gt_lock_monitor *monitor, gait_error *error) {
    monitor->peak_accelerations = GT_ARENA_NEW(monitor->clip->arena, float, monitor->step_count);
    if (!monitor->peak_accelerations) return GT_NO_MEMORY(error);
    for (int i = 0; i < monitor->joint_count; i++) {
        if (!is_landing_joint(monitor, monitor->joints[i])) continue;
        const float *own =
            monitor->unlocked.accelerations + (size_t)i * (size_t)monitor->step_count;
        for (int step = 0; step < monitor->step_count; step++)
            monitor->peak_accelerations[step] =
                gt_fmax(monitor->peak_accelerations[step], own[step]);
    }
    return GAIT_OK;
}

gait_status gt_lock_monitor_init(gt_lock_monitor *monitor, const gt_lock_clip *clip,
                                 gait_error *error) {
    int node_count = clip->scene->node_count;
    int step_count = gt_performance_step_count(&clip->performance);
    *monitor = (gt_lock_monitor){.clip = clip,
                                 .joints = GT_ARENA_NEW(clip->arena, int, node_count),
                                 .legs = GT_ARENA_NEW(clip->arena, int, node_count),
                                 .step_count = step_count,
                                 .keys = GT_ARENA_NEW(clip->arena, int, step_count)};
    if (!monitor->joints || !monitor->legs || !monitor->keys) return GT_NO_MEMORY(error);
    for (int node = 0; node < node_count; node++) {
        monitor->legs[node] = leg_of_scene_node(clip, node);
        if (monitor->legs[node] != GAIT_NONE) monitor->joints[monitor->joint_count++] = node;
    }
    for (int step = 0, key = 0; step < step_count; step++) {
        double time = gt_performance_time(&clip->performance, step);
        while (key + 1 < clip->count && clip->times[key] + gt_lock_seconds(clip, key) / 2 < time)
            key++;
        monitor->keys[step] = key;
    }
    GT_TRY(find_point_sets(monitor, error));
    GT_TRY(measure_appearance(monitor, clip->performance.animation, clip->arena, &monitor->unlocked,
                              error));
    const gt_sole_paths *paths = monitor->unlocked.paths;
    if (lowest_path_height(&paths[GT_POINTS_FOOT_JOINTS]) >
        lowest_path_height(&paths[GT_POINTS_SOLES]) + MAX_CONTACT_JOINT_HEIGHT)
        monitor->points[GT_POINTS_FOOT_JOINTS] = (gt_sole_points){.floor = INFINITY};
    return find_landing_peaks(monitor, error);
}

/* Comparing a locked version with the original. */

/* A joint pops if its acceleration exceeds the original's peak in the surrounding second by this
 * ratio. Feet are allowed more than knees, because a foot that no longer skids must land more
 * sharply. Acceleration below VISIBLE_ACCELERATION, in character heights per second squared, cannot
 * be seen. */
static const double MAX_KNEE_POP_RATIO = 1.33;
static const double MAX_FOOT_POP_RATIO = 1.35;
static const double VISIBLE_ACCELERATION = 1;
/* The same threshold for a knee's angle, in radians per second squared. */
static const double VISIBLE_ANGULAR_ACCELERATION = 200;
enum { POP_WINDOW_STEPS = 30 };

/* A viewer judges a landing by the largest acceleration of any foot or shin. So a foot joint may
 * accelerate as much as that peak, but no more than this multiple of its own original peak. */
static const double MAX_LANDING_RATIO = 1.5;
/* The same multiple for a knee, which lands with its shin. */
static const double MAX_KNEE_LANDING_RATIO = 1.2;
/* A joint that barely accelerates in the original may still reach this acceleration, in character
 * heights per second squared, if another foot lands that sharply. */
static const double GENTLE_LANDING = 2;

/* How far locking may lower any point, in character heights. */
static const double MAX_ADDED_SINK = 0.01;
/* How far it may raise a sole that is on the ground, in character heights. */
static const double MAX_ADDED_FLOAT = 0.015;
/* A point in the air may also be lowered by this fraction of its clearance. */
static const double SPARE_CLEARANCE = 0.5;

/* The slide that locking may add to any set of points, in character heights per second. */
static const double MAX_ADDED_SLIDE = 0.003;
/* The stricter limit for the slide that gait reports, which is that of the soles. */
static const double MAX_ADDED_REPORTED_SLIDE = 0.0005;

/* A leg without a knee can only lock by changing the foot's height, so its lock is kept only if at
 * most this fraction of the slide remains. */
static const double MAX_KNEELESS_SLIDE_LEFT = 0.8;

/* Slide is compared with both a strict and a loose contact threshold, so that it cannot simply move
 * into the moments of landing and lifting. */
static const double COMPARED_CONTACT_BANDS[] = {GT_CONTACT_BAND, 1.5 * GT_CONTACT_BAND};

/* Records an artifact against a node's leg. A node outside the legs moves with the pelvis, so it
 * counts against all legs. */
static void flag_artifact(const gt_lock_monitor *monitor, int node, int step, gt_artifact kind,
                          gt_artifacts *artifacts) {
    const gt_lock_clip *clip = monitor->clip;
    for (int leg = 0; leg < clip->legs->count; leg++)
        if (monitor->legs[node] == leg || monitor->legs[node] == GAIT_NONE)
            artifacts->keys[(size_t)leg * (size_t)clip->count + (size_t)monitor->keys[step]] |=
                (uint8_t)kind;
    artifacts->found = true;
}

static double peak_near_step(const float *accelerations, int count, int step) {
    double peak = 0;
    for (int i = gt_imax(step - POP_WINDOW_STEPS, 0); i < gt_imin(step + POP_WINDOW_STEPS, count);
         i++)
        peak = gt_max(peak, accelerations[i]);
    return peak;
}

static bool is_hip_or_knee(const gt_lock_monitor *monitor, int node) {
    const gt_leg *leg = &monitor->clip->legs->legs[monitor->legs[node]];
    for (int i = 0; i < leg->bone_count; i++)
        if (leg->joints[i] == node) return true;
    return false;
}

static gt_artifact pop_kind(const gt_lock_monitor *monitor, int node) {
    if (!is_hip_or_knee(monitor, node)) return GT_ARTIFACT_FOOT_POPS;
    bool is_hip = node == monitor->clip->legs->legs[monitor->legs[node]].joints[0];
    return is_hip ? GT_ARTIFACT_HIP_POPS : GT_ARTIFACT_KNEE_POPS;
}

static void find_position_pops(const gt_lock_monitor *monitor, const gt_appearance *locked,
                               gt_artifacts *artifacts) {
    int count = monitor->step_count;
    for (int i = 0; i < monitor->joint_count; i++) {
        const float *before = monitor->unlocked.accelerations + (size_t)i * (size_t)count;
        const float *after = locked->accelerations + (size_t)i * (size_t)count;
        double limit =
            is_hip_or_knee(monitor, monitor->joints[i]) ? MAX_KNEE_POP_RATIO : MAX_FOOT_POP_RATIO;
        for (int step = 0; step < count; step++) {
            if (after[step] <= gt_max(VISIBLE_ACCELERATION, limit * before[step])) continue;
            double usual = peak_near_step(before, count, step);
            if (after[step] <= limit * usual) continue;
            gt_artifact kind = pop_kind(monitor, monitor->joints[i]);
            double most =
                kind == GT_ARTIFACT_FOOT_POPS ? MAX_LANDING_RATIO : MAX_KNEE_LANDING_RATIO;
            usual = gt_min(gt_max(most * usual, GENTLE_LANDING),
                           peak_near_step(monitor->peak_accelerations, count, step));
            bool lands = kind != GT_ARTIFACT_HIP_POPS &&
                         monitor->joints[i] !=
                             monitor->clip->legs->legs[monitor->legs[monitor->joints[i]]].ik_target;
            if (lands && after[step] <= limit * usual) continue;
            flag_artifact(monitor, monitor->joints[i], step, kind, artifacts);
        }
    }
}

static void find_rotation_pops(const gt_lock_monitor *monitor, const gt_appearance *locked,
                               gt_artifacts *artifacts) {
    int count = monitor->step_count;
    for (int i = 0; i < monitor->joint_count; i++) {
        int node = monitor->joints[i];
        if (pop_kind(monitor, node) != GT_ARTIFACT_KNEE_POPS) continue;
        const float *before = monitor->unlocked.angular_accelerations + (size_t)i * (size_t)count;
        const float *after = locked->angular_accelerations + (size_t)i * (size_t)count;
        for (int step = 0; step < count; step++)
            if (after[step] > VISIBLE_ANGULAR_ACCELERATION &&
                after[step] > MAX_KNEE_POP_RATIO * peak_near_step(before, count, step))
                flag_artifact(monitor, node, step, GT_ARTIFACT_KNEE_POPS, artifacts);
    }
}

static void find_height_changes(const gt_lock_monitor *monitor, const gt_appearance *locked,
                                gt_point_set set, gt_artifacts *artifacts) {
    const gt_sole_points *points = &monitor->points[set];
    for (int patch = 0; patch < points->patch_count; patch++) {
        const gt_patch_step *before = gt_patch_steps(&monitor->unlocked.paths[set], patch);
        const gt_patch_step *after = gt_patch_steps(&locked->paths[set], patch);
        gt_artifact kind = set == GT_POINTS_BODY ? GT_ARTIFACT_BODY_SINKS : GT_ARTIFACT_TOO_FAR;
        bool is_foot = set == GT_POINTS_SOLES;
        int node = points->patches[patch].node;
        for (int step = 0; step < monitor->step_count; step++) {
            double clearance = before[step].clearance - (before[step].height - before[step].lowest);
            double rise = after[step].lowest - before[step].lowest;
            bool sinks = !(-rise <= MAX_ADDED_SINK + SPARE_CLEARANCE * gt_max(clearance, 0));
            bool floats = is_foot && before[step].clearance < GT_BEARING_CLEARANCE &&
                          rise + gt_min(clearance, 0) > MAX_ADDED_FLOAT;
            if (sinks || floats) flag_artifact(monitor, node, step, kind, artifacts);
        }
    }
}

/* If the clip's mean slide has grown, flags each step that slides more than before. */
static void find_added_slide(const gt_lock_monitor *monitor, const gt_sole_paths *before,
                             const gt_sole_paths *after, const gt_sole_paths *contacts, double band,
                             gt_artifacts *artifacts) {
    double slip = contacts == after ? MAX_ADDED_REPORTED_SLIDE : MAX_ADDED_SLIDE;
    if (gt_slide_mean(after, contacts, band) <= gt_slide_mean(before, before, band) + slip) return;
    for (int step = 0; step < monitor->step_count; step++) {
        gt_step_slide was = gt_slide_in_step(before, before, band, step);
        gt_step_slide is = gt_slide_in_step(after, contacts, band, step);
        int node = was.node != GAIT_NONE ? was.node : is.node;
        if (is.weight * is.speed > was.weight * was.speed + slip)
            flag_artifact(monitor, node, step, GT_ARTIFACT_SLIDES, artifacts);
    }
    artifacts->found = true;
}

static bool gains_too_little(const gt_lock_monitor *monitor, const gt_sole_paths *after) {
    const gait_legs *legs = monitor->clip->legs;
    for (int i = 0; i < legs->count; i++)
        if (legs->legs[i].bone_count != 1) return false;
    const gt_sole_paths *before = &monitor->unlocked.paths[GT_POINTS_SOLES];
    return gt_slide_mean(after, after, GT_CONTACT_BAND) >
           MAX_KNEELESS_SLIDE_LEFT * gt_slide_mean(before, before, GT_CONTACT_BAND);
}

gait_status gt_artifacts_find(const gt_lock_monitor *monitor, const gt_animation *locked,
                              gt_arena *scratch, gt_artifacts *artifacts, gait_error *error) {
    size_t all = (size_t)monitor->clip->legs->count * (size_t)monitor->clip->count;
    *artifacts = (gt_artifacts){.keys = GT_ARENA_NEW(scratch, uint8_t, all)};
    if (!artifacts->keys) return GT_NO_MEMORY(error);
    gt_appearance seen;
    GT_TRY(measure_appearance(monitor, locked, scratch, &seen, error));
    find_position_pops(monitor, &seen, artifacts);
    find_rotation_pops(monitor, &seen, artifacts);
    for (gt_point_set set = GT_POINTS_SOLES; set < GT_POINT_SET_COUNT; set++) {
        if (set != GT_POINTS_ALL_JOINTS) find_height_changes(monitor, &seen, set, artifacts);
        const gt_sole_paths *before = &monitor->unlocked.paths[set];
        for (int i = 0; set != GT_POINTS_BODY && i < GT_COUNT(COMPARED_CONTACT_BANDS); i++)
            find_added_slide(monitor, before, &seen.paths[set], before, COMPARED_CONTACT_BANDS[i],
                             artifacts);
    }
    /* The reported slide uses the locked clip's own contacts, so check that too. */
    const gt_sole_paths *soles = &seen.paths[GT_POINTS_SOLES];
    find_added_slide(monitor, &monitor->unlocked.paths[GT_POINTS_SOLES], soles, soles,
                     GT_CONTACT_BAND, artifacts);
    artifacts->is_futile = !artifacts->found && gains_too_little(monitor, soles);
    return GAIT_OK;
}
