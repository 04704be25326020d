/* What playing a clip relies on. Every row that a kernel would read is shown to lie in `values`. */
#include "core/limits.h"
#include "pose/checks.h"
#include "pose/clip.h"

static bool frames_rise(const gait_clip *clip) {
    gt_frames frames = clip->keys.frames;
    if (frames.count == 2) return frames.second == clip->to && frames.last_but_one == clip->from;
    return clip->from <= frames.second && frames.second <= frames.last_but_one &&
           frames.last_but_one <= clip->to;
}

static gait_status check_head(const gait_clip *clip, gait_error *error) {
    const gt_clip_keys *keys = &clip->keys;
    if (!(clip->from >= -GT_MAX_SECONDS && clip->from <= clip->to && clip->to <= GT_MAX_SECONDS))
        return GT_BAD_DATA(error, "a clip cannot run from %g to %g s", clip->from, clip->to);
    if (!gt_is_name(clip->names, clip->names_size, 0))
        return GT_BAD_DATA(error, "the clip's names have no end");
    if (clip->root != GAIT_NONE && !gt_skeleton_has(clip->skeleton, clip->root))
        return GT_BAD_DATA(error, "the clip's root is no joint");
    if (!(clip->error >= 0)) return GT_BAD_DATA(error, "the clip's error is no distance");
    if (keys->frames.count < 2 || keys->frames.count > GT_MAX_KEYS ||
        !gt_is_run(0, (int64_t)keys->frames.count * keys->frame_stride, keys->value_count))
        return GT_BAD_DATA(error, "the clip's frames are out of range");
    if (!frames_rise(clip)) return GT_BAD_DATA(error, "the clip's frames are out of order");
    return GAIT_OK;
}

static bool holds(const gt_clip_keys *keys, int first, int stride, int width) {
    return gt_is_run(first, (keys->frames.count - 1LL) * stride + width, keys->value_count);
}

static gait_status check_rotations(const gait_clip *clip, gait_error *error) {
    const gt_clip_keys *keys = &clip->keys;
    for (int i = 0; i < clip->skeleton->group_count; i++) {
        gt_rotation_keys group = keys->rotations[i];
        if (group.first == GAIT_NONE) continue;
        if ((group.stride != 0 && group.stride != keys->frame_stride) ||
            !holds(keys, group.first, group.stride, 4 * GT_LANES))
            return GT_BAD_DATA(error, "the rotations of group %d are out of range", i);
    }
    return GAIT_OK;
}

static bool is_sound(const gait_clip *clip, const gt_vector_keys *vector, int least_group) {
    for (int row = 0; row < 3; row++)
        if (!gt_floats_finite(vector->middle[row], GT_LANES) ||
            !gt_floats_finite(vector->unit[row], GT_LANES))
            return false;
    if (vector->group < least_group || vector->group >= clip->skeleton->group_count) return false;
    if (vector->width == 0) return vector->first == 0;
    return vector->width > 0 && vector->width <= GT_LANES &&
           holds(&clip->keys, vector->first, clip->keys.frame_stride, 2 * vector->width + GT_LANES);
}

static gait_status check_vectors(const gait_clip *clip, gait_error *error) {
    const gt_vector_keys *vectors = clip->keys.vectors;
    for (int i = 0; i < clip->keys.vector_count; i++)
        if (!is_sound(clip, &vectors[i], i > 0 ? vectors[i - 1].group : 0))
            return GT_BAD_DATA(error, "vector keys %d are out of range, or not finite", i);
    return GAIT_OK;
}

/* Tracks take their keys in turn, so no key is checked twice. */
static gait_status check_loose(const gait_clip *clip, gait_error *error) {
    const gt_clip_keys *keys = &clip->keys;
    for (int i = 0, next = 0; i < keys->loose_count; i++) {
        gt_loose_track track = keys->loose[i];
        if (!gt_skeleton_has(clip->skeleton, track.rank) ||
            (unsigned)track.property > GT_LOOSE_SCALE || track.first != next || track.count < 1 ||
            !gt_is_run(track.first, track.count, keys->loose_key_count))
            return GT_BAD_DATA(error, "loose track %d is out of range", i);
        const gt_loose_key *key = keys->loose_keys + track.first;
        for (int k = 0; k < track.count; k++)
            if (!isfinite(key[k].time) || !gt_floats_finite(key[k].value, 4) ||
                (k > 0 && key[k].time < key[k - 1].time))
                return GT_BAD_DATA(error, "key %d of loose track %d is not finite, or out of order",
                                   k, i);
        next += track.count;
    }
    return GAIT_OK;
}

static gait_status check_markers(const gait_clip *clip, gait_error *error) {
    double earliest = clip->from;
    for (int i = 0; i < clip->marker_count; i++) {
        gt_clip_marker marker = clip->markers[i];
        if (!(marker.time >= earliest && marker.time <= clip->to) ||
            !gt_is_name(clip->names, clip->names_size, marker.name))
            return GT_BAD_DATA(error, "marker %d is out of range or order", i);
        earliest = marker.time;
    }
    return GAIT_OK;
}

static gait_status check_footfalls(const gait_clip *clip, gait_error *error) {
    const gt_footfalls *footfalls = &clip->footfalls;
    for (int i = 0; i < footfalls->contact_count; i++)
        if (!gt_skeleton_has(clip->skeleton, footfalls->contacts[i].node) ||
            !gt_vec_finite(gt_vec_from(footfalls->contacts[i].point)))
            return GT_BAD_DATA(error, "contact %d is no point on a joint", i);
    double earliest = clip->from;
    for (int i = 0; i < footfalls->count; i++) {
        gt_footfall fall = footfalls->falls[i];
        if (!gt_is_run(fall.contact, 1, footfalls->contact_count) ||
            !(fall.plant >= earliest && fall.plant <= fall.lift && fall.lift <= clip->to))
            return GT_BAD_DATA(error, "footfall %d is out of range or order", i);
        earliest = fall.plant;
    }
    return GAIT_OK;
}

gait_status gt_clip_check(const gait_clip *clip, gait_error *error) {
    GT_TRY(check_head(clip, error));
    GT_TRY(check_rotations(clip, error));
    GT_TRY(check_vectors(clip, error));
    GT_TRY(check_loose(clip, error));
    GT_TRY(check_markers(clip, error));
    return check_footfalls(clip, error);
}
