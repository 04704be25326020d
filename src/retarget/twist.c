/* Finds the joints that lie along a limb's bones, and how much of a twist each takes. Without them
 * turning, the skin would be wrung at the shoulder, wrist, hip and ankle. */
#include "retarget/pairing.h"

/* A twist joint lies this near its bone, in lengths of that bone. */
static const double ON_BONE = 0.1;

/* One of the two bones of a limb, in the stance. */
typedef struct limb_bone {
    int joint;
    int next; /* The joint at its far end, or GAIT_NONE. */
    gt_vec start, span;
} limb_bone;

static limb_bone bone_of_limb(const gt_rig *rig, const gt_body_limb *limb, int index) {
    return (limb_bone){limb->joints[index],
                       index + 1 < limb->bone_count ? limb->joints[index + 1] : limb->end,
                       gt_rig_position(rig, limb->joints[index]),
                       gt_rig_limb_span(rig, rig->worlds, limb, index, index + 1)};
}

static double fraction_along(const gt_rig *rig, const limb_bone *bone, int joint) {
    gt_vec offset = gt_vec_sub(gt_rig_position(rig, joint), bone->start);
    return gt_clamp(gt_vec_dot(offset, bone->span) / gt_vec_dot(bone->span, bone->span), 0, 1);
}

/* The child of a joint that leads on to the bone's far end, or GAIT_NONE if it is a side branch. */
static int next_in_bone(const gt_rig *rig, const limb_bone *bone, int joint) {
    int node = bone->next;
    while (node != GAIT_NONE && node != bone->joint && rig->scene->nodes[node].parent != joint)
        node = rig->scene->nodes[node].parent;
    return node == bone->joint ? GAIT_NONE : node;
}

static bool lies_along(const gt_rig *rig, const limb_bone *bone, int joint) {
    if (rig->anatomy.parts[joint] || rig->scene->nodes[joint].holds ||
        !(gt_vec_length(bone->span) > 0))
        return false;
    int above = joint;
    while (above != GAIT_NONE && !rig->anatomy.parts[above])
        above = rig->scene->nodes[above].parent;
    if (above != bone->joint) return false;
    gt_vec nearest =
        gt_vec_add(bone->start, gt_vec_scale(bone->span, fraction_along(rig, bone, joint)));
    return next_in_bone(rig, bone, joint) != GAIT_NONE ||
           gt_vec_distance(gt_rig_position(rig, joint), nearest) <=
               ON_BONE * gt_vec_length(bone->span);
}

bool gt_is_twist_joint(const gt_rig *rig, int joint) {
    for (int i = 0; i < gt_limb_count(rig); i++)
        for (int index = 0; index < rig->anatomy.legs[i].bone_count; index++) {
            limb_bone bone = bone_of_limb(rig, &rig->anatomy.legs[i], index);
            if (lies_along(rig, &bone, joint)) return true;
        }
    return false;
}

/* A lower bone's joints turn with the hand or foot, the more the nearer they are to it. An upper
 * bone's are held back by the trunk likewise. */
static gt_bone_twist twist_of_joint(const gt_rig *rig, const limb_bone *bone, bool is_upper,
                                    int joint) {
    gt_bone_twist twist = {.bone = bone->joint,
                           .toward = is_upper ? rig->scene->nodes[bone->joint].parent : bone->next,
                           .fraction = fraction_along(rig, bone, joint),
                           .axis = gt_vec_unit(bone->span)};
    int next = next_in_bone(rig, bone, joint);
    if (next != GAIT_NONE) {
        /* It turns about the line to the next joint, so that stays where it is. */
        gt_vec line = gt_vec_sub(gt_rig_position(rig, next), gt_rig_position(rig, joint));
        if (gt_vec_length(line) > 1e-3 * gt_vec_length(bone->span)) twist.axis = gt_vec_unit(line);
        if (is_upper) twist.fraction = (twist.fraction + fraction_along(rig, bone, next)) / 2;
    }
    if (is_upper) twist.fraction = 1 - twist.fraction;
    return twist;
}

static void bind_twists_of_bone(gt_pairing *pairing, const limb_bone *bone, bool is_upper) {
    const gt_rig *rig = &pairing->character;
    int toward = is_upper ? rig->scene->nodes[bone->joint].parent : bone->next;
    if (toward == GAIT_NONE || !gt_is_bound(pairing, bone->joint) ||
        (!is_upper && !gt_is_bound(pairing, toward)))
        return;
    for (int i = 0; i < rig->body.joint_count; i++) {
        int joint = rig->body.joints[i];
        gt_joint_binding *binding = &pairing->bindings[joint];
        if (gt_is_bound(pairing, joint) || binding->placing == GT_PLACED_RIDING ||
            !lies_along(rig, bone, joint))
            continue;
        binding->twist = twist_of_joint(rig, bone, is_upper, joint);
        /* Where the bone itself is cut in pieces, its first piece is held back most. */
        if (is_upper && next_in_bone(rig, bone, bone->joint) == joint &&
            pairing->likeness == GT_LIKE_IN_LIMBS)
            pairing->bindings[bone->joint].twist = twist_of_joint(rig, bone, true, bone->joint);
    }
}

void gt_bind_twist_joints(gt_pairing *pairing) {
    const gt_rig *rig = &pairing->character;
    for (int i = 0; i < gt_limb_count(rig); i++) {
        const gt_body_limb *limb = &rig->anatomy.legs[i];
        for (int index = 0; limb->bone_count == 2 && index < 2; index++) {
            limb_bone bone = bone_of_limb(rig, limb, index);
            if (index == 0 || gt_has_hand_joint(rig, limb))
                bind_twists_of_bone(pairing, &bone, index == 0);
        }
    }
}
