/* Decides which joint of the performer each joint of the character follows: by their parts of the
 * body, then by name for the joints that are no part, and last as the caller says. */
#include "retarget/pairing.h"

/* Joints this near each other, in leg lengths, are at one point. */
static const double COINCIDENT_JOINTS = 0.02;
/* A copy of a bone has its axes to within this angle. */
static const double COPIED_AXES = 1 * GT_DEGREE;
/* In lengths of its arm. */
static const double SHORTEST_CLAVICLE = 0.1;

static void bind_joint(gt_pairing *pairing, int joint, int source) {
    if (joint != GAIT_NONE)
        pairing->bindings[joint] = (gt_joint_binding){.sources = {source, GAIT_NONE}};
}

/* Spreads one run's bend over another, so that their ends match. `base` carries `theirs`. */
static void bind_run(gt_pairing *pairing, const gt_run *ours, const gt_run *theirs, int base) {
    for (int i = 0; i < ours->count; i++) {
        int steps = (i + 1) * theirs->count;
        int before = steps / ours->count;
        int first = before == 0 ? base : theirs->joints[before - 1];
        double blend = (double)(steps % ours->count) / ours->count;
        bind_joint(pairing, ours->joints[i], first);
        if (blend == 0) continue;
        /* The nearer source comes first. */
        gt_joint_binding *binding = &pairing->bindings[ours->joints[i]];
        binding->sources[blend > 0.5] = first;
        binding->sources[blend <= 0.5] = theirs->joints[before];
        binding->blend = gt_min(blend, 1 - blend);
    }
}

/* The performer's bone that lies as far along its limb as the middle of the character's. */
static int bone_alongside(const gt_pairing *pairing, const gt_body_limb *ours,
                          const gt_body_limb *theirs, int bone) {
    const gt_rig *to = &pairing->character;
    const gt_rig *from = &pairing->performer;
    if (ours->bone_count == theirs->bone_count) return bone;
    if (bone == 0) return 0;
    double along = 0;
    for (int i = 0; i <= bone; i++)
        along +=
            gt_vec_length(gt_rig_limb_span(to, to->worlds, ours, i, i + 1)) / (1 + (i == bone));
    along *= gt_rig_limb_length(from, theirs) / gt_rig_limb_length(to, ours);
    int found = 0;
    for (; found + 1 < theirs->bone_count; found++) {
        along -= gt_vec_length(gt_rig_limb_span(from, from->worlds, theirs, found, found + 1));
        if (along < 0) break;
    }
    return found;
}

static void bind_fingers(gt_pairing *pairing, const gt_body_limb *ours,
                         const gt_body_limb *theirs) {
    /* A capture's one or two finger joints hold noise, which a whole hand should not copy. */
    if (theirs->finger_count < 3 && theirs->finger_count != ours->finger_count) return;
    for (int i = 0; i < ours->finger_count; i++) {
        int like = gt_imin(i, theirs->finger_count - 1);
        const gt_run *finger = &ours->fingers[i];
        for (int j = 0; j < gt_imin(finger->count, theirs->fingers[like].count); j++)
            bind_joint(pairing, finger->joints[j], theirs->fingers[like].joints[j]);
    }
}

/* The joint that a limb hangs from, if that is not in the trunk: a clavicle or a hip bone. */
static int limb_girdle(const gt_rig *rig, const gt_body_limb *limb) {
    return limb->root == limb->joints[0] ? GAIT_NONE : rig->scene->nodes[limb->joints[0]].parent;
}

/* A very short clavicle is a ball joint that swings the whole arm, as no real one does. */
static bool has_ball_shoulder(const gt_rig *rig, const gt_body_limb *arm) {
    int clavicle = limb_girdle(rig, arm);
    return clavicle != GAIT_NONE &&
           gt_vec_distance(gt_rig_position(rig, clavicle), gt_rig_position(rig, arm->joints[0])) <
               SHORTEST_CLAVICLE * gt_rig_limb_length(rig, arm);
}

static void bind_hand(gt_pairing *pairing, const gt_body_limb *ours, const gt_body_limb *theirs) {
    const gt_rig *to = &pairing->character;
    int hand = gt_has_hand_joint(&pairing->performer, theirs)
                   ? gt_limb_last_joint(theirs)
                   : theirs->joints[theirs->bone_count - 1];
    bind_joint(pairing, ours->end, hand);
    for (int i = 0; !gt_has_hand_joint(to, ours) && i < ours->finger_count; i++) {
        int base = gt_finger_base(to, ours, i);
        bind_joint(pairing, base != GAIT_NONE ? base : ours->fingers[i].joints[0], hand);
    }
    bind_fingers(pairing, ours, theirs);
}

/* On the same body, the pieces that a bone is cut into pair one by one, if they are as many. */
static void bind_bone_pieces(gt_pairing *pairing, const gt_body_limb *ours,
                             const gt_body_limb *theirs, int bone) {
    const gt_scene_node *to = pairing->character.scene->nodes;
    const gt_scene_node *from = pairing->performer.scene->nodes;
    bool is_last = bone + 1 == ours->bone_count;
    if (is_last && (ours->end == GAIT_NONE || theirs->end == GAIT_NONE || ours->is_detached ||
                    theirs->is_detached))
        return;
    int our_end = is_last ? ours->end : ours->joints[bone + 1];
    int their_end = is_last ? theirs->end : theirs->joints[bone + 1];
    int surplus = 0;
    for (int joint = our_end; joint != ours->joints[bone]; joint = to[joint].parent)
        surplus++;
    for (int source = their_end; source != theirs->joints[bone]; source = from[source].parent)
        surplus--;
    int source = from[their_end].parent;
    for (int joint = to[our_end].parent; surplus == 0 && joint != ours->joints[bone];
         joint = to[joint].parent) {
        bind_joint(pairing, joint, source);
        source = from[source].parent;
    }
}

static void bind_limb(gt_pairing *pairing, int index) {
    const gt_body_limb *ours = &pairing->character.anatomy.legs[index];
    const gt_body_limb *theirs = &pairing->performer.anatomy.legs[index];
    bool is_leg = index < pairing->character.anatomy.leg_count;
    pairing->is_paired[index] = true;
    bool moves_girdle = is_leg ? !pairing->character.anatomy.is_upright
                               : !has_ball_shoulder(&pairing->performer, theirs);
    if (moves_girdle || pairing->likeness == GT_LIKE_IN_BODY)
        bind_joint(pairing, limb_girdle(&pairing->character, ours),
                   limb_girdle(&pairing->performer, theirs));
    for (int bone = 0; bone < ours->bone_count; bone++)
        bind_joint(pairing, ours->joints[bone],
                   theirs->joints[bone_alongside(pairing, ours, theirs, bone)]);
    if (pairing->likeness == GT_LIKE_IN_LIMBS)
        bind_joint(pairing, ours->joints[0], gt_limb_hinge_joint(&pairing->performer, theirs));
    for (int bone = 0; pairing->likeness == GT_LIKE_IN_BODY && bone < ours->bone_count; bone++)
        bind_bone_pieces(pairing, ours, theirs, bone);
    if (!is_leg) {
        bind_hand(pairing, ours, theirs);
        return;
    }
    bind_joint(pairing, ours->end, gt_limb_last_joint(theirs));
    bind_joint(pairing, ours->toe,
               theirs->toe != GAIT_NONE ? theirs->toe : gt_limb_last_joint(theirs));
}

/* The joint on the ground that carries the hips, or GAIT_NONE. */
static int root_bone_of(const gt_rig *rig) {
    int top = rig->body.top;
    return top != rig->hips && gt_scene_is_in_subtree(rig->scene, rig->hips, top) ? top : GAIT_NONE;
}

static void bind_anatomy(gt_pairing *pairing) {
    const gt_anatomy *ours = &pairing->character.anatomy;
    const gt_anatomy *theirs = &pairing->performer.anatomy;
    const gt_run *spine = &theirs->spine;
    const gait_scene *scene = pairing->character.scene;
    for (int joint = ours->hips; joint != scene->nodes[pairing->character.hips].parent;
         joint = scene->nodes[joint].parent)
        bind_joint(pairing, joint, theirs->pelvis);
    if (theirs->tail.count > 0) bind_run(pairing, &ours->tail, &theirs->tail, theirs->pelvis);
    bind_run(pairing, &ours->spine, spine, theirs->pelvis);
    bind_run(pairing, &ours->neck, &theirs->neck,
             spine->count > 0 ? spine->joints[spine->count - 1] : theirs->pelvis);
    bind_joint(pairing, ours->pelvis, theirs->pelvis);
    int limbs = gt_imin(gt_limb_count(&pairing->character), gt_limb_count(&pairing->performer));
    for (int i = 0; i < limbs; i++)
        bind_limb(pairing, i);
    int root = root_bone_of(&pairing->character);
    if (root == GAIT_NONE) return;
    bind_joint(pairing, root, root_bone_of(&pairing->performer));
    pairing->bindings[root].placing = GT_PLACED_IN_WORLD;
}

/* On the same body, joints that an animator has moved, such as shrugged shoulders, move alike. */
static void let_parts_slide(gt_pairing *pairing) {
    const gt_rig *from = &pairing->performer;
    const gt_rig *to = &pairing->character;
    for (int joint = 0; joint < to->scene->node_count; joint++) {
        gt_joint_binding *binding = &pairing->bindings[joint];
        if (gt_is_bound(pairing, joint) && to->anatomy.parts[joint] > GAIT_BODY_HIPS &&
            gt_scene_is_in_subtree(from->scene, binding->sources[0], from->hips) &&
            binding->sources[0] != from->anatomy.pelvis && binding->sources[0] != from->hips)
            binding->placing = GT_PLACED_SLIDING;
    }
}

static void bind_extra_joint(gt_pairing *pairing, int joint, int source) {
    const gt_rig *to = &pairing->character;
    bind_joint(pairing, joint, source);
    if (joint == to->hips || source == GAIT_NONE) return;
    if (!gt_scene_is_in_subtree(to->scene, joint, to->hips))
        pairing->bindings[joint].placing = GT_PLACED_IN_WORLD;
    else if (pairing->performer.scene->nodes[source].parent != GAIT_NONE)
        pairing->bindings[joint].placing = GT_PLACED_SLIDING;
}

/* Pairs hair, eyes, props and the like. Rigs of different makes share names such as "root" that
 * mean different things, so a joint must hang from a pair as well. */
static gait_status bind_namesakes(gt_pairing *pairing, gt_arena *arena, gait_error *error) {
    const gt_rig *from = &pairing->performer;
    const gt_rig *to = &pairing->character;
    bool by_name_alone =
        pairing->likeness != GT_LIKE_IN_LIMBS && pairing->likeness != GT_LIKE_IN_BODY;
    bool *carries_part = GT_ARENA_NEW(arena, bool, to->scene->node_count);
    if (!carries_part) return GT_NO_MEMORY(error);
    for (int i = to->scene->node_count - 1; i >= 0; i--) {
        int node = to->scene->order[i];
        carries_part[node] |= gt_is_bound(pairing, node);
        if (to->scene->nodes[node].parent != GAIT_NONE)
            carries_part[to->scene->nodes[node].parent] |= carries_part[node];
    }
    for (int node = 0; node < from->scene->node_count; node++) {
        int joint = pairing->namesakes[node];
        if (joint == GAIT_NONE || carries_part[joint]) continue;
        /* Limbs of another build are corrected, and their twist joints must go with them. */
        if (pairing->likeness == GT_LIKE_IN_LIMBS && gt_is_twist_joint(to, joint)) continue;
        int parent = from->scene->nodes[node].parent;
        int above = parent == GAIT_NONE ? GAIT_NONE : pairing->namesakes[parent];
        bool hangs_alike = above == GAIT_NONE ? !gt_scene_is_in_subtree(to->scene, joint, to->hips)
                                              : above == to->scene->nodes[joint].parent;
        if (by_name_alone || (hangs_alike && *from->scene->nodes[node].name))
            bind_extra_joint(pairing, joint, node);
    }
    return GAIT_OK;
}

/* Whether a joint is no part of the body, and neither hangs from it nor carries `mount`. */
static bool is_beside_body(const gt_rig *rig, int joint, int mount) {
    return !rig->anatomy.parts[joint] && !gt_scene_is_in_subtree(rig->scene, joint, rig->hips) &&
           !gt_scene_is_in_subtree(rig->scene, joint, mount) &&
           !gt_scene_is_in_subtree(rig->scene, mount, joint);
}

/* Mounts on a joint those beside the body that rest at it, and are turned from it by at most
 * `max_angle`. */
static void mount_riders(gt_pairing *pairing, int mount, double max_angle) {
    const gt_rig *rig = &pairing->character;
    double near = COINCIDENT_JOINTS * gt_rig_limb_length(rig, rig->anatomy.legs);
    for (int i = 0; i < rig->body.joint_count; i++) {
        int joint = rig->body.joints[i];
        if (gt_vec_distance(gt_rig_position(rig, joint), gt_rig_position(rig, mount)) < near &&
            gt_quat_angle(rig->worlds[joint].rotation, rig->worlds[mount].rotation) <= max_angle &&
            is_beside_body(rig, joint, mount))
            pairing->bindings[joint] = (gt_joint_binding){
                .sources = {GAIT_NONE, GAIT_NONE}, .placing = GT_PLACED_RIDING, .mount = mount};
    }
}

/* Keeps the IK controls that games read, and shins that end in a joint of their own, with the hands
 * and feet that they rest on. A control rig's copies of the body's bones stay with those. */
static void bind_riders(gt_pairing *pairing) {
    const gt_rig *rig = &pairing->character;
    for (int node = 0; node < rig->scene->node_count; node++)
        if (rig->anatomy.parts[node] && rig->figure.nodes[node].moves_mesh)
            mount_riders(pairing, node, COPIED_AXES);
    for (int i = 0; i < gt_limb_count(rig); i++)
        if (rig->anatomy.legs[i].end != GAIT_NONE)
            mount_riders(pairing, rig->anatomy.legs[i].end, INFINITY);
}

static void bind_given(gt_pairing *pairing, gait_joint_pair pair) {
    if (pairing->bindings[pair.joint].sources[0] == pair.source) return;
    const gt_rig *rig = &pairing->character;
    bool is_part = rig->anatomy.leg_count > 0 && rig->anatomy.parts[pair.joint];
    if (is_part)
        bind_joint(pairing, pair.joint, pair.source);
    else
        bind_extra_joint(pairing, pair.joint, pair.source);
    for (int i = 0; i < gt_limb_count(rig); i++)
        for (int bone = 0; bone < rig->anatomy.legs[i].bone_count; bone++)
            if (rig->anatomy.legs[i].joints[bone] == pair.joint) pairing->is_paired[i] = false;
}

gait_status gt_pair_joints(gt_pairing *pairing, const gait_joint_pair *given, int given_count,
                           gt_arena *arena, gait_error *error) {
    int count = pairing->character.scene->node_count;
    pairing->bindings = GT_ARENA_NEW(arena, gt_joint_binding, count);
    if (!pairing->bindings) return GT_NO_MEMORY(error);
    for (int joint = 0; joint < count; joint++)
        bind_joint(pairing, joint, GAIT_NONE);
    bool by_limbs = pairing->likeness == GT_LIKE_IN_LIMBS || pairing->likeness == GT_LIKE_IN_BODY;
    if (by_limbs) bind_anatomy(pairing);
    if (pairing->likeness == GT_LIKE_IN_BODY) let_parts_slide(pairing);
    GT_TRY(bind_namesakes(pairing, arena, error));
    if (by_limbs) bind_riders(pairing);
    for (int i = 0; i < given_count; i++)
        bind_given(pairing, given[i]);
    if (by_limbs) gt_bind_twist_joints(pairing);
    return GAIT_OK;
}
