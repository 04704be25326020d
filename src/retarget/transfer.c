/* Retargets one clip: chooses its frames, poses the character in each, and keys the result. */
#include "retarget/transfer.h"

#include "retarget/check.h"
#include "scene/fit.h"

#include <string.h>

/* Frames are the source's own keys, with more between those that are farther apart than this. */
static const double LONGEST_KEY_GAP = 1 / 29.0;
/* Legs that turn by more than this between two frames would take their feet through the floor. */
static const double LARGEST_LEG_STEP = 35 * GT_DEGREE;
/* A clip of hours with few keys gets no more frames than this added. */
static const double MAX_ADDED_FRAMES = 1 << 16;
/* Keys that stay this near one value, in radians or leg lengths, hold still. */
static const double STILL_KEYS = 1e-6;
/* A scale that stays within this fraction of its rest only holds a size. */
static const double STILL_SCALE = 1e-3;

/* Lists the frames from `from` to `to` through a track's keys. `times` may be NULL, to count them.
 */
static int list_frames(const gt_track *keys, double from, double to, double longest, float *times) {
    float last = (float)from;
    int count = 1;
    if (times) times[0] = last;
    for (int key = 0; key <= (keys ? keys->count : 0); key++) {
        double start = last;
        double end = keys && key < keys->count ? keys->times[key] : to;
        int steps = (int)ceil((end - start) / longest);
        for (int step = 1; step <= steps; step++) {
            float time = (float)gt_lerp(start, end, (double)step / steps);
            if (time <= last) continue;
            if (times) times[count] = time;
            last = time;
            count++;
        }
    }
    return count;
}

/* Between keys a detached foot or limb moves straight, and the bone before it in an arc. */
static bool has_detached_parts(const gt_rig *rig) {
    return rig->scene != rig->file ||
           (rig->anatomy.leg_count > 0 && rig->anatomy.legs[0].is_detached);
}

static gt_quat rotation_key(const gt_track *track, int key) {
    const float *value = gt_track_value(track, key);
    return (gt_quat){value[0], value[1], value[2], value[3]};
}

static bool has_fast_legs(const gt_rig *rig, const gt_animation *source) {
    for (const gt_track *track = source->tracks;
         track && track < source->tracks + source->track_count; track++) {
        if (track->node == GAIT_NONE || track->property != GAIT_PROPERTY_ROTATION) continue;
        gait_body_part part = rig->anatomy.parts[track->node];
        for (int key = 1; (part == GAIT_BODY_THIGH || part == GAIT_BODY_SHIN) && key < track->count;
             key++) {
            double seconds =
                gt_max((double)track->times[key] - track->times[key - 1], LONGEST_KEY_GAP);
            double angle = gt_quat_angle(rotation_key(track, key - 1), rotation_key(track, key));
            if (angle * LONGEST_KEY_GAP > LARGEST_LEG_STEP * seconds) return true;
        }
    }
    return false;
}

static gait_status choose_frames(const gt_pairing *pairing, const gt_animation *source,
                                 gt_arena *arena, gt_footing *footing, gait_error *error) {
    const gt_track *densest = NULL;
    for (const gt_track *track = source->tracks;
         track && track < source->tracks + source->track_count; track++)
        if (track->node != GAIT_NONE && (!densest || track->count > densest->count))
            densest = track;
    double from, to;
    gt_animation_range(source, &from, &to);
    double longest = LONGEST_KEY_GAP;
    if (has_detached_parts(&pairing->character)) longest /= 2;
    if (pairing->likeness == GT_LIKE_IN_LIMBS && has_fast_legs(&pairing->performer, source))
        longest /= 2;
    longest = gt_max(longest, (to - from) / MAX_ADDED_FRAMES);
    float *times = GT_ARENA_NEW(arena, float, list_frames(densest, from, to, longest, NULL));
    if (!times) return GT_NO_MEMORY(error);
    *footing =
        (gt_footing){.times = times, .count = list_frames(densest, from, to, longest, times)};
    return GAIT_OK;
}

static gait_status add_frame_track(const gt_footing *footing, const gait_allocator *allocator,
                                   int node, gait_property property, gt_animation *made,
                                   gait_error *error) {
    gt_track track = {.width = gt_property_width(property),
                      .node = node,
                      .property = property,
                      .origin = GAIT_NONE};
    GT_TRY(gt_track_alloc(allocator, &track, footing->count, error));
    memcpy(track.times, footing->times, (size_t)footing->count * sizeof *track.times);
    return gt_animation_append(allocator, made, &track, error);
}

static gait_status add_frame_tracks(const gt_footing *footing, const gt_retarget_frame *frame,
                                    const gait_allocator *allocator, gt_animation *made,
                                    gait_error *error) {
    const gt_rig *rig = &frame->pairing->character;
    for (int i = 0; i < frame->driven.count; i++) {
        int node = frame->driven.nodes[i];
        const gt_joint_binding *binding = &frame->pairing->bindings[node];
        bool slides = binding->placing == GT_PLACED_SLIDING &&
                      frame->poser.nodes[binding->sources[0]].varies[GAIT_PROPERTY_TRANSLATION];
        bool is_displaced =
            gt_vec_distance(rig->locals[node].translation,
                            gt_vec_from(rig->scene->nodes[node].rest.translation)) > 0;
        if (frame->is_pinned[node] || slides || is_displaced || gt_rig_is_rehung(rig, node))
            GT_TRY(
                add_frame_track(footing, allocator, node, GAIT_PROPERTY_TRANSLATION, made, error));
        GT_TRY(add_frame_track(footing, allocator, node, GAIT_PROPERTY_ROTATION, made, error));
    }
    return GAIT_OK;
}

static void key_frame(const gt_retarget_frame *frame, int index, gt_animation *made) {
    const gt_rig *rig = &frame->pairing->character;
    for (gt_track *track = made->tracks; track && track < made->tracks + made->track_count;
         track++) {
        gt_trs local = frame->locals[track->node];
        if (gt_rig_is_rehung(rig, track->node))
            local = gt_local_of(gt_parent_world(rig->file, frame->worlds, &rig->base, track->node),
                                &frame->worlds[track->node]);
        if (track->property == GAIT_PROPERTY_ROTATION) {
            gait_quat rotation = gt_quat_floats(gt_quat_unit(local.rotation));
            memcpy(gt_track_value(track, index), &rotation, sizeof rotation);
        } else {
            gait_vec3 translation = gt_vec_floats(local.translation);
            memcpy(gt_track_value(track, index), &translation, sizeof translation);
        }
    }
}

static gt_self_check key_frames(const gt_footing *footing, gt_retarget_frame *frame,
                                gt_animation *made) {
    gt_self_check check = {0};
    for (int i = 0; i < footing->count; i++) {
        gt_footing_pose(footing, frame, i);
        /* An arm that gives way to the floor is no error, so the check comes first. */
        gt_self_check_add(&check, footing, frame, i);
        gt_footing_clear_arms(footing, frame, i);
        key_frame(frame, i, made);
    }
    return check;
}

static bool track_holds_still(const gt_track *track, double tolerance) {
    for (int key = 1; key < track->count; key++)
        for (int i = 0; i < track->width; i++)
            if (!(fabsf(gt_track_value(track, key)[i] - track->values[i]) <= tolerance))
                return false;
    return true;
}

/* Cuts tracks that hold still down to their ends, and drops those that only repeat the rest. The
 * hips keep theirs, so the clip keeps its length. */
static gait_status tidy_frame_tracks(const gt_pairing *pairing, const gait_allocator *allocator,
                                     gt_animation *made, gait_error *error) {
    const gt_rig *rig = &pairing->character;
    int kept = 0;
    for (int i = 0; i < made->track_count; i++) {
        gt_track track = made->tracks[i];
        double tolerance = STILL_KEYS;
        if (track.property == GAIT_PROPERTY_ROTATION)
            gt_track_align_signs(&track);
        else
            tolerance *= gt_vec_length(
                gt_local_vector(gt_parent_world(rig->file, rig->worlds, &rig->base, track.node),
                                (gt_vec){0, pairing->leg_length, 0}));
        bool is_still = track_holds_still(&track, tolerance);
        if (is_still && track.count > 2) {
            track.times[1] = track.times[track.count - 1];
            track.count = 2;
        }
        if (is_still && track.node != rig->hips &&
            gt_track_is_at_rest(&track, &rig->file->nodes[track.node].rest, 10 * tolerance))
            gt_track_free(allocator, &track);
        else
            made->tracks[kept++] = track;
    }
    made->track_count = kept;
    for (int i = 0; i < kept; i++)
        GT_TRY(gt_track_check(&made->tracks[i], error));
    return GAIT_OK;
}

/* Where a stretch along one of the source's axes goes, as a fraction of the two rests. */
static gt_vec stretch_along(const gt_joint_binding *binding, gt_vec axis, gt_vec ours,
                            double theirs) {
    gt_vec v = gt_quat_unapply(binding->offsets[0], axis);
    return gt_vec_scale(gt_vec_times(gt_vec_times(v, v), ours), theirs != 0 ? 1 / theirs : 1);
}

/* Props, eyelids and the like grow and shrink as their sources do. The body keeps its size. */
static gait_status transfer_scale(const gt_retarget_frame *frame, const gait_allocator *allocator,
                                  int node, gt_animation *made, gait_error *error) {
    const gt_pairing *pairing = frame->pairing;
    const gt_joint_binding *binding = &pairing->bindings[node];
    if (binding->sources[0] == GAIT_NONE ||
        (pairing->likeness != GT_LIKE_BY_NAME &&
         (binding->placing == GT_PLACED_BY_PARENT ||
          gt_scene_is_in_subtree(pairing->character.scene, pairing->character.hips, node))))
        return GAIT_OK;
    const gt_track *keys = frame->poser.nodes[binding->sources[0]].tracks[GAIT_PROPERTY_SCALE];
    gait_vec3 theirs = pairing->performer.file->nodes[binding->sources[0]].rest.scale;
    if (!gt_track_leaves_rest(keys, theirs, STILL_SCALE * gt_vec_length(gt_vec_from(theirs))))
        return GAIT_OK;
    gt_vec ours = gt_vec_from(pairing->character.file->nodes[node].rest.scale);
    gt_affine stretch = {stretch_along(binding, (gt_vec){1, 0, 0}, ours, theirs.x),
                         stretch_along(binding, (gt_vec){0, 1, 0}, ours, theirs.y),
                         stretch_along(binding, (gt_vec){0, 0, 1}, ours, theirs.z),
                         {0, 0, 0}};
    gt_track track;
    GT_TRY(gt_track_copy(allocator, keys, &track, error));
    track.node = node;
    track.origin = GAIT_NONE;
    gt_track_transform(&track, &stretch);
    return gt_animation_append(allocator, made, &track, error);
}

gait_status gt_transfer_poses(const gt_pairing *pairing, const gt_animation *source,
                              gt_arena *arena, gt_animation *made, gait_retarget_report *report,
                              gait_error *error) {
    gt_retarget_frame frame;
    gt_footing footing;
    GT_TRY(gt_frame_init(&frame, pairing, source, arena, error));
    GT_TRY(choose_frames(pairing, source, arena, &footing, error));
    GT_TRY(gt_footing_plan(&footing, &frame, source, arena, error));
    made->is_moved_capture = frame.shift.x != 0 || frame.shift.z != 0;
    GT_TRY(add_frame_tracks(&footing, &frame, &arena->allocator, made, error));
    gt_self_check check = key_frames(&footing, &frame, made);
    if (gt_footing_smooth_evasions(&footing)) check = key_frames(&footing, &frame, made);
    GT_TRY(gt_self_check_judge(&check, &footing, pairing, report, error));
    GT_TRY(tidy_frame_tracks(pairing, &arena->allocator, made, error));
    for (int i = 0; i < frame.driven.count; i++)
        GT_TRY(transfer_scale(&frame, &arena->allocator, frame.driven.nodes[i], made, error));
    return GAIT_OK;
}
