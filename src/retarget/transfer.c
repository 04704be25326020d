/* Limbs take over their keys one by one. The hips, and what is above or beside them, follow the
 * performer in the world, since the two rigs may hold them in quite different ways. So does the
 * rotation of a limb that hangs from a joint which only one rig has. */
#include "retarget/transfer.h"

#include "retarget/follow.h"
#include "scene/animation.h"

/* Keys that stay this near their rest, in character heights or as a share, only hold a length. */
static const double STILL_LIMB_FRACTION = 1e-3;

typedef struct clip_transfer {
    const gt_pairing *pairing;
    const gait_allocator *allocator;
    gt_poser performer;
    gt_poser character; /* of the keys made so far; only the chain above one joint is up to date */
    gt_animation *made;
    /* By the character's node and property: 1 + the index of its track in `made`, or 0. */
    int (*track_numbers)[GT_PROPERTIES];
    int numbered_tracks;
    double from, to;
    int node;          /* the performer's */
    bool keeps_length; /* it follows in its rotation alone */
} clip_transfer;

static gait_status adopt_source_track(clip_transfer *t, gait_property property, gt_track **copy,
                                      gait_error *error) {
    gt_track track;
    GT_TRY(
        gt_track_copy(t->allocator, t->performer.nodes[t->node].tracks[property], &track, error));
    track.node = t->pairing->partners[t->node];
    track.origin = GAIT_NONE;
    GT_TRY(gt_animation_append(t->allocator, t->made, &track, error));
    *copy = &t->made->tracks[t->made->track_count - 1];
    return GAIT_OK;
}

static const gait_transform *our_rest(const clip_transfer *t) {
    return &t->pairing->character.scene->nodes[t->pairing->partners[t->node]].rest;
}

static gait_status transfer_limb_rotation(clip_transfer *t, gait_error *error) {
    const gt_posed_node *posed = &t->performer.nodes[t->node];
    gt_quat before = gt_quat_inverse(t->pairing->axes[t->performer.scene->nodes[t->node].parent]);
    gt_quat after = t->pairing->axes[t->node];
    if (posed->tracks[GAIT_PROPERTY_ROTATION]) {
        gt_track *track;
        GT_TRY(adopt_source_track(t, GAIT_PROPERTY_ROTATION, &track, error));
        gt_track_rotate(track, before, after);
        return GAIT_OK;
    }
    gt_quat q = gt_quat_mul(before, gt_quat_mul(posed->local.rotation, after));
    if (gt_quat_angle(q, gt_trs_from(our_rest(t)).rotation) < STILL_LIMB_FRACTION) return GAIT_OK;
    return gt_animation_add_constant_track(t->allocator, t->made, t->pairing->partners[t->node],
                                           GAIT_PROPERTY_ROTATION, (double[]){q.x, q.y, q.z, q.w},
                                           t->from, t->to, error);
}

/* A limb that slides about its rest does the same about the character's. */
static gait_status transfer_limb_translation(clip_transfer *t, gait_error *error) {
    const gt_pairing *pairing = t->pairing;
    const gt_scene_node *node = &t->performer.scene->nodes[t->node];
    const gt_posed_node *posed = &t->performer.nodes[t->node];
    double theirs =
        gt_affine_size(gt_poser_parent_world(&pairing->performer.body.standing, t->node));
    double ours = gt_affine_size(
        gt_poser_parent_world(&pairing->character.body.standing, pairing->partners[t->node]));
    if (!posed->varies[GAIT_PROPERTY_TRANSLATION] || !(theirs > 0 && ours > 0) ||
        !gt_track_leaves_rest(posed->tracks[GAIT_PROPERTY_TRANSLATION], node->rest.translation,
                              STILL_LIMB_FRACTION * pairing->performer.body.height / theirs))
        return GAIT_OK;
    double size = gt_affine_size(&pairing->place) * theirs / ours;
    gt_affine m = gt_affine_compose(
        &(gt_trs){{0, 0, 0}, gt_quat_inverse(pairing->axes[node->parent]), {size, size, size}});
    m.origin = gt_vec_sub(gt_vec_from(our_rest(t)->translation),
                          gt_affine_vector(&m, gt_vec_from(node->rest.translation)));
    gt_track *track;
    GT_TRY(adopt_source_track(t, GAIT_PROPERTY_TRANSLATION, &track, error));
    gt_track_transform(track, &m);
    return GAIT_OK;
}

/* Where a stretch along one of the performer's axes goes, as a share of the two rests. */
static gt_vec stretch_along(const clip_transfer *t, gt_vec axis, double their_rest) {
    gt_vec v = gt_quat_apply(gt_quat_inverse(t->pairing->axes[t->node]), axis);
    gait_vec3 ours = our_rest(t)->scale;
    return gt_vec_scale((gt_vec){v.x * v.x * ours.x, v.y * v.y * ours.y, v.z * v.z * ours.z},
                        their_rest != 0 ? 1 / their_rest : 1);
}

static gait_status transfer_limb_scale(clip_transfer *t, gait_error *error) {
    gait_vec3 rest = t->performer.scene->nodes[t->node].rest.scale;
    if (!gt_track_leaves_rest(t->performer.nodes[t->node].tracks[GAIT_PROPERTY_SCALE], rest,
                              STILL_LIMB_FRACTION * gt_vec_length(gt_vec_from(rest))))
        return GAIT_OK;
    gt_affine m = {stretch_along(t, (gt_vec){1, 0, 0}, rest.x),
                   stretch_along(t, (gt_vec){0, 1, 0}, rest.y),
                   stretch_along(t, (gt_vec){0, 0, 1}, rest.z),
                   {0, 0, 0}};
    gt_track *track;
    GT_TRY(adopt_source_track(t, GAIT_PROPERTY_SCALE, &track, error));
    gt_track_transform(track, &m);
    return GAIT_OK;
}

/* Has a poser pose only a node (or GAIT_NONE) and those above it. Unlike gt_poser_select, this
 * takes no longer for a rig with many other joints. */
static void select_chain(gt_poser *poser, int node) {
    const gt_scene_node *nodes = poser->scene->nodes;
    poser->active_count = 0;
    for (int up = node; up != GAIT_NONE; up = nodes[up].parent)
        poser->active_count++;
    int slot = poser->active_count;
    for (int up = node; up != GAIT_NONE; up = nodes[up].parent)
        poser->active[--slot] = up;
}

/* Gives the character's joints above `partner` the tracks that have been made for them. */
static void pose_parents(clip_transfer *t, int partner) {
    for (; t->numbered_tracks < t->made->track_count; t->numbered_tracks++) {
        const gt_track *track = &t->made->tracks[t->numbered_tracks];
        t->track_numbers[track->node][track->property] = t->numbered_tracks + 1;
    }
    select_chain(&t->character, t->character.scene->nodes[partner].parent);
    for (int i = 0; i < t->character.active_count; i++) {
        int node = t->character.active[i];
        for (int property = 0; property < GT_PROPERTIES; property++) {
            int number = t->track_numbers[node][property];
            t->character.nodes[node].tracks[property] =
                number ? &t->made->tracks[number - 1] : NULL;
            t->character.nodes[node].varies[property] = number != 0;
        }
    }
    gt_poser_seek(&t->character, -INFINITY);
}

static gt_trs transferred_transform(void *context, double time) {
    clip_transfer *t = context;
    const gt_pairing *pairing = t->pairing;
    gt_poser_seek(&t->performer, time);
    gt_poser_seek(&t->character, time);
    const gt_affine *parent = gt_poser_parent_world(&t->character, pairing->partners[t->node]);
    gt_affine undo = GT_AFFINE_IDENTITY;
    gt_affine_invert(parent, &undo);
    gt_vec place = gt_affine_point(&pairing->place, gt_poser_position(&t->performer, t->node));
    if (t->node != pairing->hips) place.y -= pairing->place.origin.y; /* a root stays grounded */
    gt_quat world =
        gt_quat_mul(pairing->facing,
                    gt_quat_mul(gt_world_rotation(&t->performer, t->node), pairing->axes[t->node]));
    return (gt_trs){.translation = t->keeps_length ? gt_vec_from(our_rest(t)->translation)
                                                   : gt_affine_point(&undo, place),
                    .rotation = gt_quat_mul(gt_quat_inverse(gt_affine_rotation(parent)), world)};
}

static gait_status follow_source_node(clip_transfer *t, gait_error *error) {
    const gt_rig *character = &t->pairing->character;
    int partner = t->pairing->partners[t->node];
    gt_animation keyed = {0};
    pose_parents(t, partner);
    select_chain(&t->performer, t->node);
    double size = gt_affine_size(gt_poser_parent_world(&t->character, partner));
    gt_following following = {transferred_transform,
                              t,
                              &t->performer,
                              t->node,
                              partner,
                              our_rest(t),
                              t->from,
                              t->to,
                              character->body.height / (size > 0 ? size : 1)};
    gait_status status = gt_follow(&following, t->allocator, &keyed, error);
    /* No other joint has this partner, so there is no earlier track to look for and replace. */
    for (int i = 0; i < keyed.track_count && status == GAIT_OK; i++) {
        gt_track track = keyed.tracks[i];
        keyed.tracks[i] = (gt_track){0};
        status = gt_animation_append(t->allocator, t->made, &track, error);
    }
    gt_animation_free(t->allocator, &keyed);
    return status;
}

static bool is_in_trunk(const clip_transfer *t) {
    const gt_pairing *pairing = t->pairing;
    if (pairing->partners[t->node] == GAIT_NONE || gt_is_limb(pairing, t->node)) return false;
    return t->node == pairing->hips || t->performer.nodes[t->node].moves;
}

static gait_status transfer_motion(const clip_transfer *t, const gt_stored_motion *source,
                                   gait_error *error) {
    GT_TRY(gt_stored_copy(t->allocator, source, &t->made->stored, error));
    gt_stored_motion *stored = t->made->stored;
    stored->level_count = stored->keying_count = 0;
    stored->up = gt_quat_apply(t->pairing->facing, stored->up);
    if (stored->root != GAIT_NONE) stored->root = t->pairing->partners[stored->root];
    for (int i = 0; i < stored->motion.count; i++) {
        gait_delta *key = &stored->motion.keys[i];
        *key = gt_delta_make(gt_affine_vector(&t->pairing->place, gt_delta_offset(*key)), key->yaw);
    }
    return GAIT_OK;
}

gait_status gt_transfer(const gt_pairing *pairing, const gt_animation *source, gt_arena *arena,
                        gt_animation *made, gait_error *error) {
    const gait_scene *scene = pairing->performer.scene;
    clip_transfer t = {.pairing = pairing, .allocator = &arena->allocator, .made = made};
    GT_TRY(gt_poser_init(&t.performer, arena, scene, source, NULL, error));
    GT_TRY(gt_poser_init(&t.character, arena, pairing->character.scene, NULL, NULL, error));
    t.track_numbers = gt_arena_alloc(arena, (size_t)pairing->character.scene->node_count,
                                     sizeof *t.track_numbers);
    if (!t.track_numbers) return GT_NO_MEMORY(error);
    gt_animation_range(source, &t.from, &t.to);
    for (int i = 0; i < scene->node_count; i++) {
        t.node = scene->order[i];
        bool is_limb = gt_is_limb(pairing, t.node);
        t.keeps_length = is_limb && !gt_has_paired_parent(pairing, t.node);
        if (t.keeps_length || is_in_trunk(&t)) {
            GT_TRY(follow_source_node(&t, error));
            GT_TRY(transfer_limb_scale(&t, error));
        } else if (is_limb) {
            GT_TRY(transfer_limb_translation(&t, error));
            GT_TRY(transfer_limb_rotation(&t, error));
            GT_TRY(transfer_limb_scale(&t, error));
        }
    }
    made->looping = source->looping;
    GT_TRY(gt_animation_copy_annotations(t.allocator, source, made, error));
    return source->stored ? transfer_motion(&t, source->stored, error) : GAIT_OK;
}
