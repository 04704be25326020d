#include "bake/lock/clip.h"

#include "core/limits.h"

/* Between keys, a leg's rotations carry its foot along an arc. At this many a second, that strays
 * by a millimetre or two in a run. A key a little later than that still counts. */
static const double KEYS_PER_SECOND = 60, LATE = 0.05;
static const double SAME_TIME =
    0.002; /* seconds: keys of different tracks that are nearer are one */

static void put_node(gt_lock_clip *clip, int node) {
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
        if (clip->poser.nodes[node].selected) put_node(clip, node);
}

gait_transform gt_lock_node(const gt_lock_clip *clip, int node) {
    gait_transform floats = gt_pose_get(&clip->pose, node);
    if (clip->scene->nodes[node].parent != GAIT_NONE) return floats;
    gt_trs local = gt_trs_from(&floats);
    local.translation = gt_quat_apply(gt_quat_inverse(clip->ground), local.translation);
    local.rotation = gt_quat_mul(gt_quat_inverse(clip->ground), local.rotation);
    return gt_trs_floats(&local);
}

/* From now on poses only the legs and what they hang from. */
static void select_legs(gt_lock_clip *clip) {
    int nodes[GAIT_MAX_LEGS * (GT_MAX_POINTS + 1)], count = 0;
    for (int i = 0; i < clip->legs->count; i++) {
        const gt_leg *leg = &clip->legs->legs[i];
        if (leg->path_count) nodes[count++] = leg->path[leg->path_count - 1];
        for (int point = 0; point < leg->point_count; point++)
            nodes[count++] = leg->points[point].joint;
    }
    gt_poser_select(&clip->poser, nodes, count);
}

/* A body that lies or sits may touch the ground with a thigh, which then looks like a foot with no
 * leg. But it is fixed to a bone that moves, and shifting it would pull the body apart. */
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
        gt_lock_seek(clip, gt_lerp(summary->from, summary->to, gt_poses_share(i)));
        gt_poses_add(&poses, &clip->pose);
    }
    GT_TRY(gt_legs_find(&poses, contacts.items, contacts.count, &options, &clip->scene->allocator,
                        &clip->legs, error));
    select_legs(clip);
    if (contacts.named || !has_false_foot(clip)) return GAIT_OK;
    gait_legs_destroy(clip->legs);
    clip->legs = NULL;
    return GAIT_OK;
}

/* The first key of a leg's tracks that is well after `time`, or the clip's end. */
static double next_key(const gt_lock_clip *clip, double time) {
    double end = clip->analysis->summary.to, next = end;
    for (int i = 0; i < clip->poser.active_count; i++) {
        const gt_posed_node *node = &clip->poser.nodes[clip->poser.active[i]];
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
static int list_times(const gt_lock_clip *clip, float *times) {
    double time = clip->analysis->summary.from;
    int count = 0;
    while (time < clip->analysis->summary.to && count <= GT_MAX_KEYS) {
        double next = next_key(clip, time);
        int parts = gt_imax(1, (int)ceil((next - time) * KEYS_PER_SECOND - LATE));
        for (int i = 0; times && i < parts; i++)
            times[count + i] = (float)gt_lerp(time, next, (double)i / parts);
        count += parts;
        time = next;
    }
    if (times) times[count] = (float)time;
    return count + 1;
}

gait_status gt_lock_choose_times(gt_lock_clip *clip, gait_error *error) {
    clip->count = list_times(clip, NULL);
    if (clip->count > GT_MAX_SAMPLES)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "locking the feet would take over %d keys a track",
                       GT_MAX_SAMPLES);
    clip->times = GT_ARENA_NEW(clip->arena, float, clip->count);
    if (!clip->times) return GT_NO_MEMORY(error);
    list_times(clip, clip->times);
    return GAIT_OK;
}
