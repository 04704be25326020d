/* What carries over to the character without posing it: keys of the very same skeleton, and a
 * clip's markers, footfalls and root motion. */
#include "retarget/transfer.h"

#include <string.h>

/* A joint with no keys rests as the performer does, which the character may not. */
static gait_status key_source_rest(const gt_pairing *pairing, const gt_animation *source, int node,
                                   gait_property property, const double range[2],
                                   gt_animation *made, gait_error *error) {
    const gait_scene *scene = pairing->character.file;
    int joint = pairing->namesakes[node];
    gt_trs theirs = gt_trs_from(&pairing->performer.file->nodes[node].rest);
    gt_trs ours = gt_trs_from(&scene->nodes[joint].rest);
    const double rounding = 1e-5;
    bool differs = gt_vec_distance(theirs.translation, ours.translation) >
                   10 * rounding * gt_vec_length(theirs.translation);
    double value[] = {theirs.translation.x, theirs.translation.y, theirs.translation.z, 0};
    if (property == GAIT_PROPERTY_ROTATION) {
        differs = gt_quat_angle(theirs.rotation, ours.rotation) > rounding;
        memcpy(value, &theirs.rotation, sizeof value);
    }
    if (property == GAIT_PROPERTY_SCALE) {
        differs =
            gt_vec_distance(theirs.scale, ours.scale) > 100 * rounding * gt_vec_length(ours.scale);
        memcpy(value, &theirs.scale, sizeof theirs.scale);
    }
    if (!differs || source->track_count == 0) return GAIT_OK;
    return gt_animation_add_constant_track(&scene->allocator, made, joint, property, value,
                                           range[0], range[1], error);
}

gait_status gt_transfer_keys(const gt_pairing *pairing, const gt_animation *source, gt_arena *arena,
                             gt_animation *made, gait_error *error) {
    const gait_scene *scene = pairing->performer.file;
    gt_poser poser;
    GT_TRY(gt_poser_init(&poser, arena, scene, source, NULL, error));
    double range[2];
    gt_animation_range(source, &range[0], &range[1]);
    bool *is_compensated = GT_ARENA_NEW(arena, bool, scene->node_count);
    if (!is_compensated) return GT_NO_MEMORY(error);
    for (int node = 0; node < scene->node_count; node++)
        if (gt_undoes_parent_scale(pairing, node)) is_compensated[scene->nodes[node].parent] = true;
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        if (pairing->namesakes[node] == GAIT_NONE) continue;
        for (gait_property property = 0; (int)property < GT_PROPERTIES; property++) {
            if (property == GAIT_PROPERTY_SCALE && is_compensated[node]) continue;
            if (!poser.nodes[node].tracks[property]) {
                GT_TRY(key_source_rest(pairing, source, node, property, range, made, error));
                continue;
            }
            gt_track track;
            GT_TRY(gt_track_copy(&arena->allocator, poser.nodes[node].tracks[property], &track,
                                 error));
            track.node = pairing->namesakes[node];
            track.origin = GAIT_NONE;
            GT_TRY(gt_animation_append(&arena->allocator, made, &track, error));
        }
    }
    return GAIT_OK;
}

/* The character's highest joint that follows a node of the performer, or else its hips. */
static int follower_of(const gt_pairing *pairing, int source) {
    const gait_scene *scene = pairing->character.scene;
    for (int i = 0; i < scene->node_count; i++)
        if (pairing->bindings[scene->order[i]].sources[0] == source) return scene->order[i];
    return pairing->character.hips;
}

static gait_status transfer_stored_motion(const gt_pairing *pairing, const gt_stored_motion *source,
                                          gt_animation *made, gait_error *error) {
    GT_TRY(gt_stored_copy(&pairing->character.scene->allocator, source, &made->stored, error));
    gt_stored_motion *stored = made->stored;
    gt_quat facing = pairing->performer.base.rotation;
    stored->level_count = 0;
    stored->keying_count = 0;
    stored->up = gt_quat_apply(facing, stored->up);
    if (stored->root != GAIT_NONE) stored->root = follower_of(pairing, stored->root);
    for (int i = 0; i < stored->motion.count; i++) {
        gait_delta *key = &stored->motion.keys[i];
        gt_vec offset = gt_vec_scale(gt_quat_apply(facing, gt_delta_offset(*key)), pairing->scale);
        *key = gt_delta_make(offset, key->yaw);
    }
    return GAIT_OK;
}

/* The character's foot on the leg that a contact of the performer belongs to. */
static gt_contact transfer_contact(const gt_pairing *pairing, gt_contact contact) {
    const gt_rig *from = &pairing->performer;
    const gt_rig *to = &pairing->character;
    if (pairing->likeness == GT_LIKE_EXACTLY && pairing->namesakes[contact.node] != GAIT_NONE)
        return (gt_contact){pairing->namesakes[contact.node], contact.point};
    for (int i = 0; i < to->anatomy.leg_count; i++) {
        const gt_body_limb *theirs = &from->anatomy.legs[i];
        const gt_body_limb *ours = &to->anatomy.legs[i];
        if (!pairing->is_paired[i] ||
            !(gt_scene_is_in_subtree(from->scene, contact.node, theirs->root) ||
              gt_scene_is_in_subtree(from->scene, contact.node, gt_limb_last_joint(theirs))))
            continue;
        if (ours->toe != GAIT_NONE && contact.node != theirs->end)
            return (gt_contact){.node = ours->toe};
        int foot = gt_limb_last_joint(ours);
        gt_vec ankle = gt_rig_limb_point(to, to->worlds, ours, ours->bone_count);
        return (gt_contact){foot, gt_vec_floats(gt_local_point(&to->worlds[foot], ankle))};
    }
    return (gt_contact){.node = follower_of(pairing, contact.node)};
}

gait_status gt_transfer_events(const gt_pairing *pairing, const gt_animation *source,
                               gt_arena *arena, gt_animation *made, gait_error *error) {
    const gait_allocator *allocator = &arena->allocator;
    made->looping = source->looping;
    GT_TRY(gt_animation_copy_annotations(allocator, source, made, error));
    if (source->stored) GT_TRY(transfer_stored_motion(pairing, source->stored, made, error));
    gt_footfalls footfalls = source->footfalls;
    if (footfalls.contact_count == 0) return GAIT_OK;
    gt_contact *contacts = GT_ARENA_NEW(arena, gt_contact, footfalls.contact_count);
    if (!contacts) return GT_NO_MEMORY(error);
    for (int i = 0; i < footfalls.contact_count; i++)
        contacts[i] = transfer_contact(pairing, footfalls.contacts[i]);
    footfalls.contacts = contacts;
    return gt_animation_set_footfalls(allocator, made, &footfalls, error);
}
