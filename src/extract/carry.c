/* Applies a motion to an animation: works out the new local transform of each carrier, and fits
 * tracks to it. */
#include "extract/carry.h"

#include "scene/fit.h"

#include <float.h>
#include <string.h>

/* Rekeying gives nodes new translation and rotation tracks, with key times as close to the old
 * ones as possible. The old tracks stay in the animation, where they are still posed, until all
 * the new ones are made. */

typedef struct rekey_job {
    const gait_scene *scene;
    const gait_allocator *allocator;
    gt_animation *animation;
    double from, to;
    const double *kinks; /* The ascending times at which the new curves may bend or jump. */
    int kink_count;
    const gt_stored_motion *restore; /* As in gt_carry. */
    gt_stored_motion *record;        /* As in gt_carry. */
    /* The new tracks. One with no keys means that the old track is to be dropped. */
    gt_animation made;
} rekey_job;

/* Restoring a source's keys multiplies the tolerance by this, to allow for the error that
 * extracting them added. */
static const double RESTORE_TOLERANCE_FACTOR = 4;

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

static bool same_key_values(const gt_track *old, const gt_track *track) {
    for (int key = 0; key < track->count; key++)
        for (int i = 0; i < track->width; i++) {
            float a = gt_track_value(old, key)[i];
            float b = gt_track_value(track, key)[i];
            /* A rotation comes back normalized, which quantized keys are not. */
            double slack = track->property == GAIT_PROPERTY_ROTATION ? GT_FIT_TOLERANCE : 0;
            if (fabsf(a - b) > slack + FLT_EPSILON * fabsf(a)) return false;
        }
    return true;
}

/* The tangents before a cubic track's first key and after its last have no effect, but a round
 * trip should keep them. */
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

static gait_status rekey_property(rekey_job *r, int node, gt_curve *curve, double tolerance,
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
    bool unchanged = keyed_alike(old, &track) && same_key_values(old, &track);
    bool needless = had_none && gt_track_is_at_rest(&track, &r->scene->nodes[node].rest, tolerance);
    if (unchanged || needless) gt_track_free(r->allocator, &track);
    if (needless ? !old : unchanged) return GAIT_OK;
    return gt_animation_append(r->allocator, &r->made, &track, error);
}

/* Makes the new tracks of one node. `height` is the character's, in the units of the node's
 * parent. */
static gait_status rekey_node(rekey_job *rekeying, int node, gt_local_at *local_at, void *context,
                              double height, gait_error *error) {
    double tolerance =
        rekeying->restore ? RESTORE_TOLERANCE_FACTOR * GT_FIT_TOLERANCE : GT_FIT_TOLERANCE;
    gt_curve curve = {local_at, context, GAIT_PROPERTY_TRANSLATION};
    GT_TRY(rekey_property(rekeying, node, &curve, tolerance * height, error));
    curve.property = GAIT_PROPERTY_ROTATION;
    return rekey_property(rekeying, node, &curve, tolerance, error);
}

static gait_status reserve_keyings(gt_stored_motion *record, int more, gait_error *error) {
    gt_stored_keying *keyings =
        GT_ARENA_NEW(&record->arena, gt_stored_keying, record->keying_count + more);
    if (!keyings) return GT_NO_MEMORY(error);
    for (int i = 0; i < record->keying_count; i++)
        keyings[i] = record->keyings[i];
    record->keyings = keyings;
    return GAIT_OK;
}

/* Moves the new tracks into the animation. */
static gait_status commit_rekeying(rekey_job *r, gait_error *error) {
    if (r->record) GT_TRY(reserve_keyings(r->record, r->made.track_count, error));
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

static void free_rekeying(rekey_job *rekeying) {
    gt_animation_free(rekeying->allocator, &rekeying->made);
}

/* Nodes that get the same correction form a group. Groups from 0 are the analysis's levels, and
 * the one after them is the body. This group gets no correction. */
enum { UNMOVED_GROUP = -1 };

typedef struct node_carrier {
    const gait_analysis *analysis;
    const gt_carry *carry;
    gt_poser poser;
    int *groups; /* By node: its group. */
    int node;    /* The node whose keys are being rewritten. */
} node_carrier;

static const gait_motion *motion_or_null(const gait_motion *motion) {
    return motion && motion->count > 0 ? motion : NULL;
}

static gait_delta group_correction(const node_carrier *m, int group, double time) {
    const gt_carry *carry = m->carry;
    if (group == UNMOVED_GROUP) return GT_DELTA_ZERO;
    if (group < m->analysis->level_count) {
        gait_delta level = gait_motion_at(&m->analysis->levels[group].motion, time);
        return carry->add_levels ? level : gt_delta_inverse(level);
    }
    gait_delta added =
        gait_delta_then(carry->before, gait_motion_at(motion_or_null(carry->add), time));
    return gait_delta_then(added,
                           gt_delta_inverse(gait_motion_at(motion_or_null(carry->remove), time)));
}

static int parent_group(const node_carrier *m, int node) {
    int parent = m->poser.scene->nodes[node].parent;
    return parent == GAIT_NONE ? UNMOVED_GROUP : m->groups[parent];
}

/* Returns the node's local transform after its own correction, less its parent's, has been
 * applied in the parent's space. The rotation is built from the unwrapped yaw, so that
 * quaternion keys keep their signs and can be restored exactly. */
static gt_trs corrected_local(void *context, double time) {
    node_carrier *m = context;
    gt_poser_seek(&m->poser, time);
    gt_trs local = m->poser.nodes[m->node].local;
    const gt_affine *parent = gt_poser_parent_world(&m->poser, m->node);
    gt_affine undo;
    if (!gt_affine_invert(parent, &undo)) return local;
    gait_delta delta = gait_delta_between(group_correction(m, parent_group(m, m->node), time),
                                          group_correction(m, m->groups[m->node], time));
    gt_vec position = gt_poser_position(&m->poser, m->node);
    gt_vec moved = gt_vec_sub(gt_delta_apply(delta, position), position);
    local.translation = gt_vec_add(local.translation, gt_affine_vector(&undo, moved));
    gt_vec up = gt_vec_unit(undo.y);
    double yaw = gt_affine_determinant(parent) < 0 ? -delta.yaw : delta.yaw;
    if (yaw != 0) local.rotation = gt_quat_mul(gt_quat_about(up, yaw), local.rotation);
    return local;
}

static void assign_groups(node_carrier *m) {
    const gait_scene *scene = m->poser.scene;
    const gait_analysis *analysis = m->analysis;
    int body = analysis->level_count;
    for (int node = 0; node < scene->node_count; node++)
        m->groups[node] = UNMOVED_GROUP;
    for (int i = 0; (m->carry->add_levels || m->carry->remove_levels) && i < body; i++)
        m->groups[analysis->levels[i].node] = i;
    for (int i = 0; i < analysis->carrier_count; i++)
        m->groups[analysis->carriers[i]] = body;
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        if (m->groups[node] == UNMOVED_GROUP || parent_group(m, node) == body)
            m->groups[node] = parent_group(m, node);
    }
}

static gait_status move_nodes(node_carrier *m, rekey_job *rekeying, gait_error *error) {
    for (m->node = 0; m->node < m->poser.scene->node_count; m->node++) {
        if (m->groups[m->node] == parent_group(m, m->node)) continue;
        gt_poser_select(&m->poser, &m->node, 1);
        gt_poser_seek(&m->poser, rekeying->from);
        double scale = gt_affine_size(gt_poser_parent_world(&m->poser, m->node));
        double height = m->analysis->height / (scale > 0 ? scale : 1);
        GT_TRY(rekey_node(rekeying, m->node, corrected_local, m, height, error));
    }
    return commit_rekeying(rekeying, error);
}

static gait_status carry_nodes(node_carrier *m, const gait_scene *scene, rekey_job *rekeying,
                               gt_arena *arena, gait_error *error) {
    GT_TRY(
        gt_poser_init(&m->poser, arena, scene, rekeying->animation, &m->analysis->ground, error));
    m->groups = GT_ARENA_NEW(arena, int, scene->node_count);
    if (!m->groups) return GT_NO_MEMORY(error);
    assign_groups(m);
    return move_nodes(m, rekeying, error);
}

gait_status gt_carry_apply(const gait_scene *scene, const gait_analysis *analysis,
                           const gt_carry *carry, const gait_allocator *allocator,
                           gt_animation *animation, gait_error *error) {
    gait_delta before = carry->before;
    if (!motion_or_null(carry->add) && !motion_or_null(carry->remove) && before.x == 0 &&
        before.y == 0 && before.z == 0 && before.yaw == 0)
        return GAIT_OK;
    gt_arena arena = gt_arena_make(allocator);
    node_carrier m = {.analysis = analysis, .carry = carry};
    const gait_motion *kinks = analysis->motion.count > 0 ? &analysis->motion : &analysis->path;
    rekey_job rekeying = {.scene = scene,
                          .allocator = allocator,
                          .animation = animation,
                          .from = analysis->summary.from,
                          .to = analysis->summary.to,
                          .kinks = kinks->times,
                          .kink_count = kinks->count,
                          .restore = carry->restore,
                          .record = carry->record};
    gait_status status = carry_nodes(&m, scene, &rekeying, &arena, error);
    free_rekeying(&rekeying);
    gt_arena_free(&arena);
    return status;
}
