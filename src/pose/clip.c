/* The compiled clip: its getters, and the validation of stored clips. */
#include "pose/clip.h"
#include "core/limits.h"
#include "pose/checks.h"
#include "pose/curves.h"

#include <gait/curve.h>

#include <string.h>

const gait_skeleton *gait_clip_skeleton(const gait_clip *clip) {
    return clip ? clip->skeleton : NULL;
}

const char *gait_clip_name(const gait_clip *clip) {
    return clip ? clip->names : NULL;
}

double gait_clip_from(const gait_clip *clip) {
    return clip ? clip->from : 0;
}

double gait_clip_to(const gait_clip *clip) {
    return clip ? clip->to : 0;
}

bool gait_clip_loops(const gait_clip *clip) {
    return clip && clip->loops;
}

bool gait_clip_additive(const gait_clip *clip) {
    return clip && clip->additive;
}

const gait_motion *gait_clip_motion(const gait_clip *clip) {
    return clip ? gt_clip_motion(clip) : NULL;
}

const gait_motion *gait_clip_path(const gait_clip *clip) {
    return clip ? &clip->path : NULL;
}

int gait_clip_root(const gait_clip *clip) {
    return clip ? clip->root : GAIT_NONE;
}

double gait_clip_max_error(const gait_clip *clip) {
    return clip ? clip->error : 0;
}

size_t gait_clip_size(const gait_clip *clip) {
    if (!clip) return 0;
    const gt_clip_keys *keys = &clip->keys;
    return (size_t)keys->value_count * sizeof *keys->values +
           (size_t)clip->skeleton->group_count * sizeof *keys->rotations +
           (size_t)keys->vector_count * sizeof *keys->vectors +
           (size_t)keys->loose_count * sizeof *keys->loose +
           (size_t)keys->loose_key_count * sizeof *keys->loose_keys +
           (size_t)clip->curve_count * sizeof *clip->curves +
           (size_t)clip->curve_key_count * sizeof *clip->curve_keys;
}

int gait_clip_marker_count(const gait_clip *clip) {
    return clip ? clip->marker_count : 0;
}

const char *gait_clip_marker(const gait_clip *clip, int marker, double *time) {
    bool exists = marker >= 0 && marker < gait_clip_marker_count(clip);
    if (time) *time = exists ? clip->markers[marker].time : 0;
    return exists ? clip->names + clip->markers[marker].name : NULL;
}

double gait_clip_marker_length(const gait_clip *clip, int marker) {
    return marker >= 0 && marker < gait_clip_marker_count(clip) ? clip->markers[marker].length : 0;
}

int gait_clip_footfall_count(const gait_clip *clip) {
    return clip ? clip->footfalls.count : 0;
}

int gait_clip_footfall(const gait_clip *clip, int footfall, double *plant, double *lift) {
    bool exists = footfall >= 0 && footfall < gait_clip_footfall_count(clip);
    const gt_footfall *fall = exists ? &clip->footfalls.falls[footfall] : NULL;
    if (plant) *plant = fall ? fall->plant : 0;
    if (lift) *lift = fall ? fall->lift : 0;
    return fall ? clip->footfalls.contacts[fall->contact].node : GAIT_NONE;
}

static int groups_up_to(int group, int group_count) {
    return group < group_count ? group + 1 : group_count;
}

gt_extent gt_keys_extent(const gt_clip_keys *keys, int group_count) {
    gt_extent extent = {group_count, 0};
    while (extent.groups > 0 && keys->rotations[extent.groups - 1].first == GAIT_NONE)
        extent.groups--;
    for (int i = 0; i < keys->vector_count; i++) {
        int end = groups_up_to(keys->vectors[i].group, group_count);
        extent = gt_extent_join(extent, (gt_extent){end, end});
    }
    for (int i = 0; i < keys->loose_count; i++) {
        int end = groups_up_to(keys->loose[i].rank / GT_LANES, group_count);
        bool is_rotation = keys->loose[i].property == GT_LOOSE_ROTATION;
        extent = gt_extent_join(extent, (gt_extent){end, is_rotation ? 0 : end});
    }
    return extent;
}

/* Validation of stored clips. It proves that every row that a kernel reads lies within `values`. */

static bool clip_frames_rise(const gait_clip *clip) {
    gt_frames frames = clip->keys.frames;
    if (frames.count == 2) return frames.second == clip->to && frames.last_but_one == clip->from;
    return clip->from <= frames.second && frames.second <= frames.last_but_one &&
           frames.last_but_one <= clip->to;
}

static gait_status check_clip_header(const gait_clip *clip, gait_error *error) {
    const gt_clip_keys *keys = &clip->keys;
    if (!(clip->from >= -GT_MAX_SECONDS && clip->from <= clip->to && clip->to <= GT_MAX_SECONDS))
        return GT_BAD_DATA(error, "a clip cannot run from %g to %g s", clip->from, clip->to);
    if (!gt_is_name(clip->names, clip->names_size, 0))
        return GT_BAD_DATA(error, "the clip's names have no end");
    if (clip->root != GAIT_NONE && !gt_skeleton_has(clip->skeleton, clip->root))
        return GT_BAD_DATA(error, "the clip's root is no joint");
    if (!(clip->error >= 0)) return GT_BAD_DATA(error, "the clip's error is no distance");
    if (keys->frames.count < 2 || keys->frames.count > GT_MAX_KEYS ||
        !gt_is_subrange(0, (int64_t)keys->frames.count * keys->frame_stride, keys->value_count))
        return GT_BAD_DATA(error, "the clip's frames are out of range");
    if (!clip_frames_rise(clip)) return GT_BAD_DATA(error, "the clip's frames are out of order");
    return GAIT_OK;
}

static bool clip_holds_rows(const gt_clip_keys *keys, int first, int stride, int width) {
    return gt_is_subrange(first, (keys->frames.count - 1LL) * stride + width, keys->value_count);
}

static gait_status check_clip_rotations(const gait_clip *clip, gait_error *error) {
    const gt_clip_keys *keys = &clip->keys;
    for (int i = 0; i < clip->skeleton->group_count; i++) {
        gt_rotation_keys group = keys->rotations[i];
        if (group.first == GAIT_NONE) continue;
        if ((group.stride != 0 && group.stride != keys->frame_stride) ||
            !clip_holds_rows(keys, group.first, group.stride, 4 * GT_LANES))
            return GT_BAD_DATA(error, "the rotations of group %d are out of range", i);
    }
    return GAIT_OK;
}

static bool vector_keys_are_valid(const gait_clip *clip, const gt_vector_keys *vector,
                                  int least_group) {
    for (int row = 0; row < 3; row++)
        if (!gt_floats_finite(vector->middle[row], GT_LANES) ||
            !gt_floats_finite(vector->unit[row], GT_LANES))
            return false;
    if (vector->group < least_group || vector->group >= clip->skeleton->group_count) return false;
    if (vector->width == 0) return vector->first == 0;
    return vector->width > 0 && vector->width <= GT_LANES &&
           clip_holds_rows(&clip->keys, vector->first, clip->keys.frame_stride,
                           2 * vector->width + GT_LANES);
}

static gait_status check_clip_vectors(const gait_clip *clip, gait_error *error) {
    const gt_vector_keys *vectors = clip->keys.vectors;
    for (int i = 0; i < clip->keys.vector_count; i++)
        if (!vector_keys_are_valid(clip, &vectors[i], i > 0 ? vectors[i - 1].group : 0))
            return GT_BAD_DATA(error, "vector keys %d are out of range, or not finite", i);
    return GAIT_OK;
}

/* Tracks must use consecutive runs of keys, so that no key is checked twice. */
static gait_status check_float_tracks(const gait_clip *clip, gait_error *error) {
    const gt_clip_keys *keys = &clip->keys;
    for (int i = 0, next = 0; i < keys->loose_count; i++) {
        gt_loose_track track = keys->loose[i];
        if (!gt_skeleton_has(clip->skeleton, track.rank) ||
            (unsigned)track.property > GT_LOOSE_SCALE || track.first != next || track.count < 1 ||
            !gt_is_subrange(track.first, track.count, keys->loose_key_count))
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

static gait_status check_clip_markers(const gait_clip *clip, gait_error *error) {
    double earliest = clip->from;
    for (int i = 0; i < clip->marker_count; i++) {
        gt_clip_marker marker = clip->markers[i];
        if (!(marker.time >= earliest && marker.time <= clip->to) ||
            !(marker.length >= 0 && marker.length <= GT_MAX_SECONDS) ||
            !gt_is_name(clip->names, clip->names_size, marker.name))
            return GT_BAD_DATA(error, "marker %d is out of range or order", i);
        earliest = marker.time;
    }
    return GAIT_OK;
}

static gait_status check_clip_footfalls(const gait_clip *clip, gait_error *error) {
    const gt_footfalls *footfalls = &clip->footfalls;
    for (int i = 0; i < footfalls->contact_count; i++)
        if (!gt_skeleton_has(clip->skeleton, footfalls->contacts[i].node) ||
            !gt_vec_finite(gt_vec_from(footfalls->contacts[i].point)))
            return GT_BAD_DATA(error, "contact %d is no point on a joint", i);
    double earliest = clip->from;
    for (int i = 0; i < footfalls->count; i++) {
        gt_footfall fall = footfalls->falls[i];
        if (!gt_is_subrange(fall.contact, 1, footfalls->contact_count) ||
            !(fall.plant >= earliest && fall.plant <= fall.lift && fall.lift <= clip->to))
            return GT_BAD_DATA(error, "footfall %d is out of range or order", i);
        earliest = fall.plant;
    }
    return GAIT_OK;
}

gait_status gt_clip_check(const gait_clip *clip, gait_error *error) {
    GT_TRY(check_clip_header(clip, error));
    GT_TRY(check_clip_rotations(clip, error));
    GT_TRY(check_clip_vectors(clip, error));
    GT_TRY(check_float_tracks(clip, error));
    GT_TRY(check_clip_markers(clip, error));
    GT_TRY(gt_clip_check_curves(clip, error));
    return check_clip_footfalls(clip, error);
}

gait_status gait_clip_find_marker(const gait_clip *clip, const char *name, gait_basis basis,
                                  double *time, gait_error *error) {
    if (!clip || !name || !time)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "no clip, no name, or no output pointer for the time");
    for (int i = 0; i < clip->marker_count; i++) {
        if (strcmp(clip->names + clip->markers[i].name, name) != 0) continue;
        *time = clip->markers[i].time;
        return GAIT_OK;
    }
    gait_status status =
        gait_motion_find_marker(&clip->path, name, basis, clip->skeleton->height, time, error);
    if (status != GAIT_OK) gt_error_within(error, "clip \"%s\"", clip->names);
    return status;
}

gait_status gait_curve_of_clip(const gait_clip *clip, const char *marker, gait_basis basis,
                               const gait_allocator *allocator, gait_curve **curve,
                               gait_error *error) {
    if (curve) *curve = NULL;
    if (!clip) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no clip");
    double time = clip->from;
    if (marker) GT_TRY(gait_clip_find_marker(clip, marker, basis, &time, error));
    return gait_curve_of_motion(&clip->path, time, basis, allocator, curve, error);
}
