/* What every stage of foot locking needs: posing the clip, finding its legs, choosing its key
 * times, and filtering values over those times. */
#include "bake/lock/stages.h"
#include "core/limits.h"
#include "rig/votes.h"

/* Keys per second. Between keys, interpolated leg rotations move the foot along an arc; at this
 * rate it strays by a millimetre or two in a run. */
static const double LOCK_KEY_RATE = 60;
/* An interval of the source is split only if it is too long by more than this fraction. */
static const double LOCK_KEY_SLACK = 0.05;
/* Keys closer than this many seconds count as one. */
static const double SAME_LEG_KEY_SECONDS = 0.002;

static void copy_node_to_pose(gt_lock_clip *clip, int node) {
    gt_trs local = clip->poser.nodes[node].local;
    if (clip->scene->nodes[node].parent == GAIT_NONE) {
        local.translation = gt_quat_apply(clip->ground, local.translation);
        local.rotation = gt_quat_mul(clip->ground, local.rotation);
    }
    gait_transform floats = gt_trs_floats(&local);
    gt_pose_set(&clip->pose, node, &floats);
}

void gt_lock_seek(gt_lock_clip *clip, double time) {
    gt_poser_seek(&clip->poser, time);
    for (int node = 0; node < clip->scene->node_count; node++)
        if (clip->poser.nodes[node].selected) copy_node_to_pose(clip, node);
}

gait_transform gt_lock_node(const gt_lock_clip *clip, int node) {
    gait_transform floats = gt_pose_get(&clip->pose, node);
    if (clip->scene->nodes[node].parent != GAIT_NONE) return floats;
    gt_trs local = gt_trs_from(&floats);
    local.translation = gt_quat_apply(gt_quat_inverse(clip->ground), local.translation);
    local.rotation = gt_quat_mul(gt_quat_inverse(clip->ground), local.rotation);
    return gt_trs_floats(&local);
}

/* Restricts posing to the legs and their ancestors. */
static void select_leg_nodes(gt_lock_clip *clip) {
    int nodes[GAIT_MAX_LEGS * (GT_MAX_POINTS + 2)];
    int count = 0;
    for (int i = 0; i < clip->legs->count; i++) {
        const gt_leg *leg = &clip->legs->legs[i];
        if (leg->path_count) nodes[count++] = leg->path[leg->path_count - 1];
        if (leg->ik_target != GAIT_NONE) nodes[count++] = leg->ik_target;
        for (int point = 0; point < leg->point_count; point++)
            nodes[count++] = leg->points[point].joint;
    }
    gt_poser_select(&clip->poser, nodes, count);
}

/* A body that lies or sits may touch the ground with a thigh, which then looks like a foot without
 * a leg. Such a joint is fixed to a moving bone, and shifting it would pull the body apart. */
static bool has_false_foot(const gt_lock_clip *clip) {
    for (int i = 0; i < clip->legs->count; i++) {
        const gt_leg *leg = &clip->legs->legs[i];
        int parent = clip->scene->nodes[leg->foot].parent;
        if (leg->kind == GT_LEG_DETACHED && parent != GAIT_NONE &&
            clip->poser.nodes[parent].moves &&
            !clip->poser.nodes[leg->foot].varies[GAIT_PROPERTY_TRANSLATION])
            return true;
    }
    return false;
}

gait_status gt_lock_find_legs(gt_lock_clip *clip, const gait_legs_options *given,
                              gait_error *error) {
    const gait_summary *summary = &clip->analysis->summary;
    gait_legs_options options;
    GT_TRY(gt_legs_options_read(&clip->skeleton, given, &options, error));
    gt_contacts contacts = gt_contacts_named(&options);
    gt_contacts_add(&contacts, &clip->analysis->footfalls);
    if (!contacts.count || summary->to <= summary->from) return GAIT_OK;
    void *groups =
        gt_arena_copy(clip->arena, clip->skeleton.rest, 1, gt_pose_size(&clip->skeleton));
    if (!groups) return GT_NO_MEMORY(error);
    clip->pose = gt_pose_view(&clip->skeleton, groups);
    GT_TRY(gt_poser_init(&clip->poser, clip->arena, clip->scene, clip->performance.animation, NULL,
                         error));
    gt_poses poses;
    GT_TRY(gt_poses_init(&poses, &clip->skeleton, clip->arena, error));
    for (int i = 0; i < poses.capacity; i++) {
        gt_lock_seek(clip, gt_lerp(summary->from, summary->to, gt_poses_fraction(i)));
        gt_poses_add(&poses, &clip->pose);
    }
    GT_TRY(gt_legs_find(&poses, contacts.items, contacts.count, &options, &clip->scene->allocator,
                        &clip->legs, error));
    select_leg_nodes(clip);
    if (contacts.named || !has_false_foot(clip)) return GAIT_OK;
    gait_legs_destroy(clip->legs);
    clip->legs = NULL;
    return GAIT_OK;
}

/* Returns the time of the next key of any leg track after `time`, or the clip's end. */
static double next_leg_key_time(const gt_lock_clip *clip, double time) {
    double end = clip->analysis->summary.to;
    double next = end;
    for (int i = 0; i < clip->poser.active_count; i++) {
        const gt_posed_node *node = &clip->poser.nodes[clip->poser.active[i]];
        for (int property = 0; property < GT_PROPERTIES; property++) {
            const gt_track *track = node->tracks[property];
            if (!node->varies[property]) continue;
            int key = gt_track_find(track, time + SAME_LEG_KEY_SECONDS, 0);
            key += track->times[key] <= time + SAME_LEG_KEY_SECONDS;
            if (key < track->count) next = gt_min(next, track->times[key]);
        }
    }
    return next < end - SAME_LEG_KEY_SECONDS ? next : end;
}

/* Returns the number of key times, and writes them unless `times` is NULL. They include the
 * source's key times, so that uncorrected movement stays exactly as it was. */
static int list_lock_times(const gt_lock_clip *clip, float *times) {
    double time = clip->analysis->summary.from;
    int count = 0;
    while (time < clip->analysis->summary.to && count <= GT_MAX_KEYS) {
        double next = next_leg_key_time(clip, time);
        int parts = gt_imax(1, (int)ceil((next - time) * LOCK_KEY_RATE - LOCK_KEY_SLACK));
        for (int i = 0; times && i < parts; i++)
            times[count + i] = (float)gt_lerp(time, next, (double)i / parts);
        count += parts;
        time = next;
    }
    if (times) times[count] = (float)time;
    return count + 1;
}

gait_status gt_lock_choose_times(gt_lock_clip *clip, gait_error *error) {
    clip->count = list_lock_times(clip, NULL);
    if (clip->count > GT_MAX_SAMPLES)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "locking the feet would take over %d keys a track",
                       GT_MAX_SAMPLES);
    clip->times = GT_ARENA_NEW(clip->arena, float, clip->count);
    if (!clip->times) return GT_NO_MEMORY(error);
    list_lock_times(clip, clip->times);
    return GAIT_OK;
}

/* Filters over the keys. */

/* A position in a walk along the keys. */
typedef struct lock_key_cursor {
    int key;
    int moves;      /* The number of moves so far. */
    double seconds; /* The time from the starting key. */
} lock_key_cursor;

/* Moves to the next key (1) or the previous one (-1). Returns false at the end of the clip, or
 * after a whole lap of a loop. */
static bool move_key_cursor(const gt_lock_clip *clip, lock_key_cursor *at, int direction) {
    int last = clip->count - 1;
    if (at->key == (direction > 0 ? last : 0)) {
        if (!clip->analysis->summary.loops) return false;
        at->key = last - at->key;
    }
    at->seconds += gt_lock_seconds(clip, direction > 0 ? at->key : at->key - 1);
    at->key += direction;
    return ++at->moves <= last;
}

/* The biweight kernel: 1 at 0, and falling smoothly to 0 at the radius. */
static double biweight_kernel(double seconds, double radius) {
    double left = 1 - seconds * seconds / (radius * radius);
    return left * left;
}

/* Returns a key's weight in time: half of the step on each side of it. */
static double lock_key_weight(const gt_lock_clip *clip, int key) {
    lock_key_cursor before = {.key = key};
    lock_key_cursor after = {.key = key};
    move_key_cursor(clip, &before, -1);
    move_key_cursor(clip, &after, 1);
    return (before.seconds + after.seconds) / 2;
}

void gt_lock_smooth(const gt_lock_clip *clip, const double *values, double radius,
                    double *smoothed) {
    for (int k = 0; k < clip->count; k++) {
        double weights = lock_key_weight(clip, k);
        double sum = weights * values[k];
        for (int direction = -1; direction <= 1; direction += 2)
            for (lock_key_cursor at = {.key = k};
                 move_key_cursor(clip, &at, direction) && at.seconds < radius;) {
                double weight = biweight_kernel(at.seconds, radius) * lock_key_weight(clip, at.key);
                sum += weight * values[at.key];
                weights += weight;
            }
        smoothed[k] = weights > 0 ? sum / weights : values[k];
    }
}

void gt_lock_bump(const gt_lock_clip *clip, int key, double peak, double radius, double *values) {
    values[key] = gt_max(values[key], peak);
    for (int direction = -1; direction <= 1; direction += 2)
        for (lock_key_cursor at = {.key = key};
             move_key_cursor(clip, &at, direction) && at.seconds < radius;)
            values[at.key] = gt_max(values[at.key], peak * biweight_kernel(at.seconds, radius));
    if (!clip->analysis->summary.loops) return;
    values[0] = gt_max(values[0], values[clip->count - 1]);
    values[clip->count - 1] = values[0];
}
