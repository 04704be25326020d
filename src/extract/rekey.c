#include "extract/rekey.h"

#include <float.h>
#include <string.h>

/* Going back to a source's keys must allow for the error of the way there. */
static const double RESTORING = 4;

static const gt_stored_keying *keying_of(const gt_stored_motion *stored, int node, int property) {
    for (int i = 0; stored && i < stored->keying_count; i++)
        if (stored->keyings[i].node == node && (int)stored->keyings[i].property == property)
            return &stored->keyings[i];
    return NULL;
}

static bool keyed_alike(const gt_track *old, const gt_track *track) {
    return old && old->interpolation == track->interpolation && old->count == track->count &&
           memcmp(old->times, track->times, (size_t)old->count * sizeof(float)) == 0;
}

static bool same_values(const gt_track *old, const gt_track *track) {
    for (int key = 0; key < track->count; key++)
        for (int i = 0; i < track->width; i++) {
            float a = gt_track_value(old, key)[i], b = gt_track_value(track, key)[i];
            /* A rotation comes back normalised, which quantised keys are not. */
            double slack = track->property == GAIT_PROPERTY_ROTATION ? GT_KEY_TOLERANCE : 0;
            if (fabsf(a - b) > slack + FLT_EPSILON * fabsf(a)) return false;
        }
    return true;
}

/* The tangents outside a cubic track's keys shape nothing, but a round trip should keep them. */
static void keep_outer_tangents(const gt_track *old, gt_track *track) {
    if (!old || old->interpolation != GAIT_INTERPOLATION_CUBIC ||
        track->interpolation != GAIT_INTERPOLATION_CUBIC)
        return;
    size_t size = (size_t)track->width * sizeof(float);
    memcpy(track->values, old->values, size);
    memcpy(gt_track_value(track, track->count - 1) + track->width,
           gt_track_value(old, old->count - 1) + old->width, size);
}

static gait_status note_keying(gt_stored_motion *record, const gt_track *old, const gt_track *track,
                               gait_error *error) {
    if (keyed_alike(old, track) || keying_of(record, track->node, track->property)) return GAIT_OK;
    gt_stored_keying keying = {track->node, (gait_property)track->property,
                               old ? old->interpolation : GAIT_INTERPOLATION_LINEAR,
                               old ? old->count : 0, NULL};
    keying.times =
        gt_arena_copy(&record->arena, old ? old->times : NULL, (size_t)keying.count, sizeof(float));
    record->keyings[record->keying_count++] = keying;
    return keying.times ? GAIT_OK : GT_NO_MEMORY(error);
}

static gait_status rekey_property(gt_rekeying *r, int node, gt_curve *curve, double tolerance,
                                  gait_error *error) {
    const gt_track *old = gt_animation_track(r->animation, node, curve->property);
    const gt_stored_keying *keying = keying_of(r->restore, node, curve->property);
    float ends[] = {(float)r->from, (float)r->to};
    gt_fit fit = {gt_curve_sample, curve, r->from, r->to,    r->kinks,
                  r->kink_count,   ends,  2,       tolerance};
    gt_track track = {.node = node, .property = curve->property};
    bool had_none = keying ? keying->count == 0 : !old;
    if (!had_none) {
        fit.times = keying ? keying->times : old->times;
        fit.count = keying ? keying->count : old->count;
        track.interpolation = keying ? keying->interpolation : old->interpolation;
    }
    GT_TRY(gt_track_fit(r->allocator, &fit, &track, error));
    keep_outer_tangents(old, &track);
    bool unchanged = keyed_alike(old, &track) && same_values(old, &track);
    bool needless = had_none && gt_track_is_at_rest(&track, &r->scene->nodes[node].rest, tolerance);
    if (unchanged || needless) gt_track_free(r->allocator, &track);
    if (needless ? !old : unchanged) return GAIT_OK;
    return gt_animation_append(r->allocator, &r->made, &track, error);
}

gait_status gt_rekey_node(gt_rekeying *rekeying, int node, gt_local_at *local_at, void *context,
                          double height, gait_error *error) {
    double tolerance = rekeying->restore ? RESTORING * GT_KEY_TOLERANCE : GT_KEY_TOLERANCE;
    gt_curve curve = {local_at, context, GAIT_PROPERTY_TRANSLATION};
    GT_TRY(rekey_property(rekeying, node, &curve, tolerance * height, error));
    curve.property = GAIT_PROPERTY_ROTATION;
    return rekey_property(rekeying, node, &curve, tolerance, error);
}

static gait_status make_room_to_record(gt_stored_motion *record, int more, gait_error *error) {
    gt_stored_keying *keyings =
        GT_ARENA_NEW(&record->arena, gt_stored_keying, record->keying_count + more);
    if (!keyings) return GT_NO_MEMORY(error);
    for (int i = 0; i < record->keying_count; i++)
        keyings[i] = record->keyings[i];
    record->keyings = keyings;
    return GAIT_OK;
}

gait_status gt_rekey_commit(gt_rekeying *r, gait_error *error) {
    if (r->record) GT_TRY(make_room_to_record(r->record, r->made.track_count, error));
    for (int i = 0; i < r->made.track_count; i++) {
        gt_track track = r->made.tracks[i];
        gt_track *old = gt_animation_track(r->animation, track.node, track.property);
        if (r->record) GT_TRY(note_keying(r->record, old, &track, error));
        r->made.tracks[i] = (gt_track){0};
        if (track.count == 0)
            gt_animation_drop(r->allocator, r->animation, old);
        else
            GT_TRY(gt_animation_put(r->allocator, r->animation, &track, error));
    }
    return GAIT_OK;
}

void gt_rekey_free(gt_rekeying *rekeying) {
    gt_animation_free(rekeying->allocator, &rekeying->made);
}
