/* Decides whether a file of clips has the character's own skeleton, so that its keys can be copied.
 *
 * Such a file seldom has a bind pose. Its rest is often the frame that was on screen at export, in
 * which any joint that the animator slides, as in a face or a stretchy spine, is out of place. So
 * it is enough that most bones agree, if the rest can be seen to be a pose. */
#include "retarget/pairing.h"

#include <string.h>

/* Bones of one skeleton agree to within this many character heights, as exporters round them. */
static const double SAME_BONE_TOLERANCE = 2e-4;
/* A joint slides if the clips move it by this fraction of its distance from its namesake. */
static const double LEAST_SLIDE = 0.25;
/* A pose stretches a bone of an arm or a leg that does not slide by at most this fraction, and
 * squashes the hips by at most the second. */
static const double MOST_LIMB_STRETCH = 0.01;
static const double MOST_HIPS_SQUASH = 0.15;

static bool same_rest_frame(const gt_trs *a, const gt_trs *b, double tolerance) {
    return gt_vec_distance(a->translation, b->translation) <= tolerance &&
           gt_quat_angle(a->rotation, b->rotation) <= SAME_BONE_TOLERANCE &&
           gt_vec_distance(a->scale, b->scale) <= SAME_BONE_TOLERANCE * gt_vec_length(a->scale);
}

/* The rest transform in the world of a node's parent. */
static gt_trs rest_above(const gait_scene *scene, int node) {
    gt_trs world = GT_WORLD_IDENTITY;
    for (node = scene->nodes[node].parent; node != GAIT_NONE; node = scene->nodes[node].parent) {
        gt_trs local = gt_trs_from(&scene->nodes[node].rest);
        world = gt_world_of(&local, &world);
    }
    return world;
}

static bool is_keyed_in_first_clip(const gait_scene *scene, int node, int property) {
    return scene->animation_count > 0 && gt_animation_track(&scene->animations[0], node, property);
}

static bool is_moved_in_first_clip(const gait_scene *scene, int node) {
    return is_keyed_in_first_clip(scene, node, GAIT_PROPERTY_TRANSLATION) ||
           is_keyed_in_first_clip(scene, node, GAIT_PROPERTY_ROTATION);
}

/* The farthest that the clips slide a joint from its rest, in its parent's space. */
static double farthest_slide(const gait_scene *scene, int node) {
    gt_vec rest = gt_vec_from(scene->nodes[node].rest.translation);
    double farthest = 0;
    for (int i = 0; i < gt_imin(scene->animation_count, GT_SURVEYED_CLIPS); i++) {
        const gt_track *track =
            gt_animation_track(&scene->animations[i], node, GAIT_PROPERTY_TRANSLATION);
        for (int key = 0; track && key < track->count; key++) {
            const float *value = gt_track_value(track, key);
            farthest =
                gt_max(farthest, gt_vec_distance((gt_vec){value[0], value[1], value[2]}, rest));
        }
    }
    return farthest;
}

bool gt_undoes_parent_scale(const gt_pairing *pairing, int node) {
    const gait_scene *scene = pairing->performer.file;
    int parent = scene->nodes[node].parent;
    if (pairing->namesakes[node] != GAIT_NONE || parent == GAIT_NONE ||
        pairing->namesakes[parent] == GAIT_NONE || scene->nodes[node].holds ||
        is_moved_in_first_clip(scene, node))
        return false;
    gt_trs own = gt_trs_from(&scene->nodes[node].rest);
    gait_vec3 above = scene->nodes[parent].rest.scale;
    bool scales = !same_rest_frame(&own, &GT_WORLD_IDENTITY, 0) ||
                  is_keyed_in_first_clip(scene, node, GAIT_PROPERTY_SCALE);
    own.scale = (gt_vec){own.scale.x * above.x, own.scale.y * above.y, own.scale.z * above.z};
    return scales && same_rest_frame(&own, &GT_WORLD_IDENTITY, 0);
}

/* Whether a joint hangs in the same frame as its namesake. */
static bool hangs_alike(const gt_pairing *pairing, int node) {
    const gt_rig *from = &pairing->performer;
    const gait_scene *to = pairing->character.scene;
    int parent = from->scene->nodes[node].parent;
    int namesake = pairing->namesakes[node];
    if (gt_rig_is_rehung(from, node) != gt_rig_is_rehung(&pairing->character, namesake))
        return false;
    if (parent != GAIT_NONE && gt_undoes_parent_scale(pairing, parent))
        parent = from->scene->nodes[parent].parent;
    if (parent != GAIT_NONE && pairing->namesakes[parent] != GAIT_NONE)
        return pairing->namesakes[parent] == to->nodes[namesake].parent;
    gt_trs theirs = rest_above(from->scene, node);
    gt_trs ours = rest_above(to, namesake);
    return same_rest_frame(&theirs, &ours, SAME_BONE_TOLERANCE * from->body.height);
}

/* How a joint's rest compares with its namesake's. */
typedef enum bone_match {
    BONE_PLACED,    /* The clips place it, as they do the hips, so it may rest anywhere. */
    BONE_SAME,      /* Its position and scale are the same. */
    BONE_SLIDING,   /* They are not, but the clips slide it. */
    BONE_DISPLACED, /* They are not, though a pose might explain that. */
    BONE_OTHER,     /* It is of another build, or scales the whole body otherwise. */
    BONE_MATCHES
} bone_match;

static bool ends_limb_bone(const gt_rig *rig, int joint) {
    int parent = rig->scene->nodes[joint].parent;
    if (parent == GAIT_NONE || rig->anatomy.leg_count == 0 || !rig->anatomy.parts[joint])
        return false;
    gait_body_part part = rig->anatomy.parts[parent];
    return part == GAIT_BODY_UPPER_ARM || part == GAIT_BODY_FOREARM || part == GAIT_BODY_THIGH ||
           part == GAIT_BODY_SHIN;
}

static bone_match match_bone(const gt_pairing *pairing, int node) {
    const gt_rig *from = &pairing->performer;
    const gt_rig *to = &pairing->character;
    gt_trs theirs = gt_trs_from(&from->scene->nodes[node].rest);
    gt_trs ours = gt_trs_from(&to->scene->nodes[pairing->namesakes[node]].rest);
    double rescaling = gt_vec_distance(theirs.scale, ours.scale) / gt_vec_length(theirs.scale);
    bool is_rescaled = rescaling > SAME_BONE_TOLERANCE;
    bool is_carried = gt_scene_is_in_subtree(from->scene, node, from->hips);
    if (node == from->hips && is_rescaled && rescaling < MOST_HIPS_SQUASH) return BONE_DISPLACED;
    if (is_rescaled && gt_scene_is_in_subtree(from->scene, from->hips, node)) return BONE_OTHER;
    if (node == from->hips || (!is_carried && from->anatomy.leg_count + to->anatomy.leg_count > 0))
        return is_rescaled ? BONE_DISPLACED : BONE_PLACED;
    gt_vec gap = gt_vec_sub(theirs.translation, ours.translation);
    int parent = from->scene->nodes[node].parent;
    if (gt_vec_length(is_carried ? gt_world_vector(&from->worlds[parent], gap) : gap) <=
        SAME_BONE_TOLERANCE * from->body.height)
        return is_rescaled ? BONE_DISPLACED : BONE_SAME;
    if (farthest_slide(from->file, node) > LEAST_SLIDE * gt_vec_length(gap)) return BONE_SLIDING;
    bool is_stretched = gt_vec_length(gap) > MOST_LIMB_STRETCH * gt_vec_length(ours.translation);
    return is_stretched && ends_limb_bone(to, pairing->namesakes[node]) ? BONE_OTHER
                                                                        : BONE_DISPLACED;
}

static bool is_same_skeleton(const gt_pairing *pairing) {
    const gt_rig *from = &pairing->performer;
    int counts[BONE_MATCHES] = {0};
    for (int node = 0; node < from->scene->node_count; node++) {
        bool is_above = gt_scene_is_in_subtree(from->scene, from->hips, node);
        if (pairing->namesakes[node] != GAIT_NONE) {
            if (!from->body.is_joint[node] && !is_above) continue;
            if (!hangs_alike(pairing, node)) return false;
            counts[match_bone(pairing, node)]++;
        } else if (gt_undoes_parent_scale(pairing, node)) {
            continue;
        } else if (is_above ? is_moved_in_first_clip(from->file, node)
                            : from->body.is_joint[node] &&
                                  (from->anatomy.leg_count == 0 || from->anatomy.parts[node])) {
            return false;
        }
    }
    int moved = counts[BONE_SLIDING] + counts[BONE_DISPLACED];
    bool is_posed = counts[BONE_SLIDING] > 0 || !from->is_designed;
    /* In a stretchy rig, many bones slide. */
    bool most_agree =
        counts[BONE_SAME] > counts[BONE_DISPLACED] && 2 * counts[BONE_SAME] > counts[BONE_SLIDING];
    return counts[BONE_OTHER] == 0 && (moved == 0 || (is_posed && most_agree));
}

/* The character's node that a root above the clips' joints stands for, or GAIT_NONE. Names pair
 * only joints, and a root that no mesh is skinned to is a joint only in the files that move it. */
static int unpaired_root(const gt_pairing *pairing, int child) {
    const gait_scene *from = pairing->performer.scene;
    const gait_scene *to = pairing->character.scene;
    int theirs = from->nodes[child].parent;
    int ours = to->nodes[pairing->namesakes[child]].parent;
    if (theirs == GAIT_NONE || ours == GAIT_NONE || pairing->namesakes[theirs] != GAIT_NONE ||
        gt_rig_has(&pairing->character, ours))
        return GAIT_NONE;
    return strcmp(from->nodes[theirs].name, to->nodes[ours].name) == 0 ? ours : GAIT_NONE;
}

bool gt_pair_same_skeleton(gt_pairing *pairing) {
    const gait_scene *from = pairing->performer.scene;
    int top = pairing->performer.hips;
    if (pairing->namesakes[top] == GAIT_NONE) return false;
    while (from->nodes[top].parent != GAIT_NONE &&
           pairing->namesakes[from->nodes[top].parent] != GAIT_NONE)
        top = from->nodes[top].parent;
    if (is_same_skeleton(pairing)) return true;
    int root = unpaired_root(pairing, top);
    if (root == GAIT_NONE) return false;
    int *namesake = &pairing->namesakes[from->nodes[top].parent];
    *namesake = root;
    if (!is_same_skeleton(pairing)) *namesake = GAIT_NONE;
    return *namesake != GAIT_NONE;
}
