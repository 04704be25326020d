/* How the joints of one rig, the performer, stand for those of another, the character. */
#ifndef GT_RETARGET_PAIRING_H
#define GT_RETARGET_PAIRING_H

#include "feet/body.h"

typedef struct gt_rig {
    const gait_scene *scene;
    gt_body body;
} gt_rig;

typedef struct gt_pairing {
    gt_rig performer, character;
    int *partners; /* by the performer's node: the character's, or GAIT_NONE */
    int hips;      /* the performer's node that the limbs hang from; it has a partner */
    /* By the performer's node: its partner's rotation in the world is facing * its own * this. */
    gt_quat *axes;
    gt_quat facing;
    gt_affine place; /* takes a point of the performance to the character's */
} gt_pairing;

/* Sets `partners` and `hips`. Fails, listing the joints, if the skeletons do not fit. `missing`
 * gets the names of small joints, such as fingers, that the character does without. */
gait_status gt_pair_joints(gt_pairing *pairing, gt_arena *arena, char *missing, size_t size,
                           gait_error *error);

/* Sets `axes`, `facing` and `place`, from the two standing poses. */
gait_status gt_pair_builds(gt_pairing *pairing, gt_arena *arena, gait_error *error);

/* Sets `partners` by name alone. */
gait_status gt_pair_names(gt_pairing *pairing, gt_arena *arena, gait_error *error);

/* Whether a node of the performer has a partner, and hangs from the hips. */
static inline bool gt_is_limb(const gt_pairing *pairing, int node) {
    return pairing->partners[node] != GAIT_NONE && node != pairing->hips &&
           gt_scene_is_in_subtree(pairing->performer.scene, node, pairing->hips);
}

/* Whether a limb's parent and its partner's are partners too, with no other joint in between. */
static inline bool gt_has_paired_parent(const gt_pairing *pairing, int limb) {
    int parent = pairing->partners[pairing->performer.scene->nodes[limb].parent];
    return parent != GAIT_NONE &&
           parent == pairing->character.scene->nodes[pairing->partners[limb]].parent;
}

/* The nodes that may have a partner: the joints, and the ends of bones that no skin lists. */
static inline bool gt_rig_has(const gt_rig *rig, int node) {
    return rig->body.is_joint[node] ||
           (rig->body.top != GAIT_NONE && gt_scene_is_in_subtree(rig->scene, node, rig->body.top));
}

static inline gt_vec gt_rig_position(const gt_rig *rig, int node) {
    return gt_poser_position(&rig->body.standing, node);
}

#endif
