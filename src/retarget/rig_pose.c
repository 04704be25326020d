/* Poses a described rig, and measures its limbs in a pose. See stance.h. */
#include "retarget/stance.h"

/* A leg that leans farther than this from straight down is not under its body. */
static const double SPRAWLING_LEG = 30 * GT_DEGREE;

void gt_rig_update(gt_rig *rig) {
    for (int i = 0; i < rig->scene->node_count; i++) {
        int node = rig->scene->order[i];
        rig->worlds[node] = gt_world_of(gt_parent_world(rig->scene, rig->worlds, &rig->base, node),
                                        &rig->locals[node]);
    }
}

void gt_rig_rest(gt_rig *rig) {
    for (int node = 0; node < rig->scene->node_count; node++)
        rig->locals[node] = gt_trs_from(&rig->scene->nodes[node].rest);
    gt_rig_update(rig);
}

bool gt_has_hand_joint(const gt_rig *rig, const gt_body_limb *arm) {
    for (int i = 0; i < arm->finger_count; i++)
        if (!gt_scene_is_in_subtree(rig->scene, arm->fingers[i].joints[0], arm->end)) return false;
    return true;
}

int gt_finger_base(const gt_rig *rig, const gt_body_limb *arm, int finger) {
    int base = rig->scene->nodes[arm->fingers[finger].joints[0]].parent;
    return base == rig->scene->nodes[arm->end].parent ? GAIT_NONE : base;
}

gt_vec gt_rig_bone_end(const gt_rig *rig, const gt_trs *worlds, const gt_body_limb *limb) {
    const gt_trs *bone = &worlds[limb->joints[limb->bone_count - 1]];
    return gt_vec_add(bone->translation,
                      gt_quat_apply(bone->rotation, gt_rig_shape(rig, limb)->end));
}

gt_vec gt_rig_limb_point(const gt_rig *rig, const gt_trs *worlds, const gt_body_limb *limb,
                         int index) {
    if (index < limb->bone_count) return worlds[limb->joints[index]].translation;
    return limb->end != GAIT_NONE ? worlds[limb->end].translation
                                  : gt_rig_bone_end(rig, worlds, limb);
}

gt_vec gt_rig_limb_span(const gt_rig *rig, const gt_trs *worlds, const gt_body_limb *limb, int from,
                        int to) {
    return gt_vec_sub(gt_rig_limb_point(rig, worlds, limb, to),
                      gt_rig_limb_point(rig, worlds, limb, from));
}

double gt_rig_limb_length(const gt_rig *rig, const gt_body_limb *limb) {
    double length = 0;
    for (int bone = 0; bone < limb->bone_count; bone++)
        length += gt_vec_length(gt_rig_limb_span(rig, rig->worlds, limb, bone, bone + 1));
    return length;
}

gt_vec gt_rig_standing_hinge(const gt_rig *rig, const gt_body_limb *leg) {
    int knee = gt_leg_knee(leg);
    gt_vec upper = gt_rig_limb_span(rig, rig->worlds, leg, 0, knee);
    gt_vec lower = gt_rig_limb_span(rig, rig->worlds, leg, knee, leg->bone_count);
    gt_vec hinge = gt_vec_cross(upper, lower);
    /* A leg under the body folds fore and aft, even if it is bowed. A spider's sprawls. */
    if (gt_angle_between(gt_vec_add(upper, lower), (gt_vec){0, -1, 0}) < SPRAWLING_LEG ||
        !(gt_vec_length(hinge) > 0))
        hinge = gt_vec_scale(rig->anatomy.left, gt_vec_dot(hinge, rig->anatomy.left) < 0 ? -1 : 1);
    /* A person's leg stands too straight to show it. */
    if (rig->anatomy.is_upright && leg->bone_count <= 2) hinge = rig->anatomy.left;
    return gt_quat_unapply(rig->worlds[leg->joints[knee - 1]].rotation, gt_vec_unit(hinge));
}

double gt_rig_heading(const gt_rig *rig, const gt_trs *worlds) {
    const gt_body_limb *legs = rig->anatomy.legs;
    gt_vec left =
        gt_vec_sub(worlds[legs[0].joints[0]].translation, worlds[legs[1].joints[0]].translation);
    /* Legs that start at one point part at the knees. */
    if (!(gt_vec_length(left) > 1e-3 * gt_rig_limb_length(rig, legs)))
        left = gt_vec_sub(gt_rig_limb_point(rig, worlds, &legs[0], 1),
                          gt_rig_limb_point(rig, worlds, &legs[1], 1));
    return gt_heading(gt_vec_cross(left, GT_UP));
}
