/* Creating, copying and editing one animation. See animation.h. */
#include "scene/animation.h"

#include <string.h>

gait_status gt_animation_init(const gait_allocator *allocator, gt_animation *animation,
                              const char *name, gait_error *error) {
    *animation = (gt_animation){.name = gt_copy_text(allocator, name), .origin = GAIT_NONE};
    return animation->name ? GAIT_OK : GT_NO_MEMORY(error);
}

static void free_animation_footfalls(const gait_allocator *allocator,
                                     const gt_footfalls *footfalls) {
    gt_free(allocator, footfalls->contacts);
    gt_free(allocator, footfalls->falls);
}

void gt_animation_free(const gait_allocator *allocator, gt_animation *animation) {
    for (int i = 0; i < animation->track_count; i++)
        gt_track_free(allocator, &animation->tracks[i]);
    for (int i = 0; i < animation->marker_count; i++)
        gt_free(allocator, animation->markers[i].name);
    for (int i = 0; i < animation->curve_count; i++) {
        gt_free(allocator, animation->curves[i].name);
        gt_track_free(allocator, &animation->curves[i].track);
    }
    gt_free(allocator, animation->curves);
    gt_free(allocator, animation->name);
    gt_free(allocator, animation->tracks);
    gt_free(allocator, animation->markers);
    free_animation_footfalls(allocator, &animation->footfalls);
    gt_stored_destroy(animation->stored);
    *animation = (gt_animation){.origin = GAIT_NONE};
}

gait_status gt_animation_copy_annotations(const gait_allocator *allocator,
                                          const gt_animation *source, gt_animation *copy,
                                          gait_error *error) {
    for (int i = 0; i < source->marker_count; i++) {
        const gt_marker *marker = &source->markers[i];
        GT_TRY(gt_animation_add_marker(allocator, copy, marker->name, marker->time, error));
        copy->markers[copy->marker_count - 1].length = marker->length;
    }
    for (int i = 0; i < source->curve_count; i++) {
        const gt_named_curve *curve = &source->curves[i];
        GT_TRY(gt_animation_add_curve(allocator, copy, curve->name, &curve->track, error));
    }
    return GAIT_OK;
}

static gait_status copy_animation_contents(const gait_allocator *allocator,
                                           const gt_animation *source, gt_animation *copy,
                                           gait_error *error) {
    copy->looping = source->looping;
    copy->is_moved_capture = source->is_moved_capture;
    copy->origin = source->origin;
    for (int i = 0; i < source->track_count; i++) {
        gt_track track;
        GT_TRY(gt_track_copy(allocator, &source->tracks[i], &track, error));
        GT_TRY(gt_animation_append(allocator, copy, &track, error));
    }
    GT_TRY(gt_animation_copy_annotations(allocator, source, copy, error));
    if (source->stored) GT_TRY(gt_stored_copy(allocator, source->stored, &copy->stored, error));
    return gt_animation_set_footfalls(allocator, copy, &source->footfalls, error);
}

gait_status gt_animation_copy(const gait_allocator *allocator, const gt_animation *source,
                              const char *name, gt_animation *copy, gait_error *error) {
    GT_TRY(gt_animation_init(allocator, copy, name, error));
    gait_status status = copy_animation_contents(allocator, source, copy, error);
    if (status != GAIT_OK) gt_animation_free(allocator, copy);
    return status;
}

gt_track *gt_animation_track(const gt_animation *animation, int node, int property) {
    for (int i = 0; i < animation->track_count; i++) {
        gt_track *track = &animation->tracks[i];
        if (track->node == node && track->property == property) return track;
    }
    return NULL;
}

gait_status gt_animation_append(const gait_allocator *allocator, gt_animation *animation,
                                gt_track *track, gait_error *error) {
    gt_track *tracks = gt_grow(allocator, animation->tracks, &animation->track_capacity,
                               animation->track_count + 1, sizeof *tracks);
    if (!tracks) {
        gt_track_free(allocator, track);
        return GT_NO_MEMORY(error);
    }
    animation->tracks = tracks;
    tracks[animation->track_count++] = *track;
    return GAIT_OK;
}

gait_status gt_animation_put(const gait_allocator *allocator, gt_animation *animation,
                             gt_track *track, gait_error *error) {
    gt_track *old = gt_animation_track(animation, track->node, track->property);
    track->origin = old ? old->origin : GAIT_NONE;
    track->edited = true;
    if (!old) return gt_animation_append(allocator, animation, track, error);
    gt_track_free(allocator, old);
    *old = *track;
    return GAIT_OK;
}

void gt_animation_drop(const gait_allocator *allocator, gt_animation *animation, gt_track *track) {
    gt_track_free(allocator, track);
    animation->track_count--;
    size_t after = (size_t)(animation->tracks + animation->track_count - track);
    memmove(track, track + 1, after * sizeof *track);
}

gait_status gt_animation_add_marker(const gait_allocator *allocator, gt_animation *animation,
                                    const char *name, double time, gait_error *error) {
    gt_marker *markers = gt_grow(allocator, animation->markers, &animation->marker_capacity,
                                 animation->marker_count + 1, sizeof *markers);
    if (!markers) return GT_NO_MEMORY(error);
    animation->markers = markers;
    char *copy = gt_copy_text(allocator, name);
    if (!copy) return GT_NO_MEMORY(error);
    markers[animation->marker_count++] = (gt_marker){copy, time, 0};
    return GAIT_OK;
}

gait_status gt_animation_add_curve(const gait_allocator *allocator, gt_animation *animation,
                                   const char *name, const gt_track *track, gait_error *error) {
    gt_named_curve *curves = gt_grow(allocator, animation->curves, &animation->curve_capacity,
                                     animation->curve_count + 1, sizeof *curves);
    if (!curves) return GT_NO_MEMORY(error);
    animation->curves = curves;
    gt_named_curve *added = &curves[animation->curve_count];
    GT_TRY(gt_track_copy(allocator, track, &added->track, error));
    added->name = gt_copy_text(allocator, name);
    if (!added->name) {
        gt_track_free(allocator, &added->track);
        return GT_NO_MEMORY(error);
    }
    animation->curve_count++;
    return GAIT_OK;
}

gait_status gt_animation_set_footfalls(const gait_allocator *allocator, gt_animation *animation,
                                       const gt_footfalls *footfalls, gait_error *error) {
    gt_footfalls copy = {0};
    if (footfalls->contact_count > 0) {
        copy = *footfalls;
        copy.contacts =
            gt_copy(allocator, copy.contacts, (size_t)copy.contact_count, sizeof *copy.contacts);
        copy.falls = gt_copy(allocator, copy.falls, (size_t)copy.count, sizeof *copy.falls);
        if (!copy.contacts || !copy.falls) {
            free_animation_footfalls(allocator, &copy);
            return GT_NO_MEMORY(error);
        }
    }
    free_animation_footfalls(allocator, &animation->footfalls);
    animation->footfalls = copy;
    return GAIT_OK;
}

void gt_animation_range(const gt_animation *animation, double *from, double *to) {
    bool has_tracks = animation->track_count > 0;
    *from = 0;
    *to = 0;
    for (int i = 0; i < (has_tracks ? animation->track_count : animation->curve_count); i++) {
        const gt_track *track = has_tracks ? &animation->tracks[i] : &animation->curves[i].track;
        double last = track->times[track->count - 1];
        *from = i == 0 ? track->times[0] : gt_min(*from, track->times[0]);
        *to = i == 0 ? last : gt_max(*to, last);
    }
}

gait_status gt_animation_cut(const gait_allocator *allocator, gt_animation *animation, float from,
                             float to, gait_error *error) {
    for (int i = 0; i < animation->track_count; i++)
        GT_TRY(gt_track_cut(allocator, &animation->tracks[i], from, to, error));
    for (int i = 0; i < animation->curve_count; i++)
        GT_TRY(gt_track_cut(allocator, &animation->curves[i].track, from, to, error));
    int kept = 0;
    for (int i = 0; i < animation->marker_count; i++) {
        gt_marker marker = animation->markers[i];
        double end = marker.time + marker.length;
        if (marker.time < from && end > from) {
            marker.time = from;
            marker.length = end - from;
        }
        if (end > to && marker.time < to) marker.length = to - marker.time;
        if ((float)marker.time >= from && (float)marker.time <= to)
            animation->markers[kept++] = marker;
        else
            gt_free(allocator, marker.name);
    }
    animation->marker_count = kept;
    return GAIT_OK;
}

static void restart_track(gt_track *track, double start) {
    for (int key = 0; key < track->count; key++)
        track->times[key] = (float)(track->times[key] - start);
    track->edited = true;
}

void gt_animation_restart(gt_animation *animation, double start) {
    if (start == 0) return;
    for (int i = 0; i < animation->track_count; i++)
        restart_track(&animation->tracks[i], start);
    for (int i = 0; i < animation->curve_count; i++)
        restart_track(&animation->curves[i].track, start);
    for (int i = 0; i < animation->marker_count; i++)
        animation->markers[i].time -= start;
    /* The cast is safe: the animation owns them. */
    gt_footfall *falls = (gt_footfall *)animation->footfalls.falls;
    for (int i = 0; i < animation->footfalls.count; i++) {
        falls[i].plant -= start;
        falls[i].lift -= start;
    }
    if (!animation->stored) return;
    animation->stored->keying_count = 0;
    for (int i = 0; i < animation->stored->motion.count; i++)
        animation->stored->motion.times[i] -= start;
}

gait_status gt_animation_add_constant_track(const gait_allocator *allocator,
                                            gt_animation *animation, int node,
                                            gait_property property, const double *value,
                                            double from, double to, gait_error *error) {
    gt_track track = {.node = node,
                      .property = (int)property,
                      .width = gt_property_width((int)property),
                      .origin = GAIT_NONE};
    GT_TRY(gt_track_alloc(allocator, &track, to > from ? 2 : 1, error));
    for (int key = 0; key < track.count; key++) {
        track.times[key] = (float)(key == 0 ? from : to);
        for (int i = 0; i < track.width; i++)
            gt_track_value(&track, key)[i] = (float)value[i];
    }
    return gt_animation_append(allocator, animation, &track, error);
}

gait_status gt_animation_take_tracks(const gait_allocator *allocator, gt_animation *animation,
                                     gt_animation *from, gait_error *error) {
    for (int i = 0; i < from->track_count; i++) {
        gt_track track = from->tracks[i];
        from->tracks[i] = (gt_track){0};
        GT_TRY(gt_animation_put(allocator, animation, &track, error));
    }
    return GAIT_OK;
}
