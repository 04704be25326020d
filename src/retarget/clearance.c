/* Keeps hands and footless legs above the floor. See clearance.h. */
#include "retarget/clearance.h"

/* A hand that hangs down starts to bend when its wrist is this many of its lengths above the floor,
 * and is level one length lower. Bending only as the fingers touch would start with a jerk, and
 * fingers have a thickness. */
static const double HAND_BENDING_HEIGHT = 1.35;
/* A hand bends the way that it points already, plus this much of the way out from the body. */
static const double HAND_OUTWARD_BIAS = 0.5;

static double lowest_corner(const gt_rig *rig, const gt_trs *worlds, int joint) {
    double lowest = INFINITY;
    for (int i = 0; i < GT_SKIN_CORNERS; i++)
        lowest = gt_min(lowest, gt_world_vector(&worlds[joint], rig->corners[joint].points[i]).y);
    return worlds[joint].translation.y + lowest;
}

double gt_clear_footless_legs(gt_retarget_frame *frame, double floor) {
    const gt_rig *rig = &frame->pairing->character;
    double depth = 0;
    for (int i = 0; i < rig->anatomy.leg_count; i++) {
        const gt_body_limb *leg = &rig->anatomy.legs[i];
        if (leg->end != GAIT_NONE) continue;
        int bone = gt_limb_last_joint(leg);
        double standing = gt_min(lowest_corner(rig, rig->worlds, bone), 0);
        depth = gt_max(depth, floor + standing - lowest_corner(rig, frame->worlds, bone));
    }
    if (depth > 0) {
        frame->positions[rig->hips].y += depth;
        gt_frame_finish(frame);
    }
    return depth;
}

/* From the wrist to the end of what a joint moves. Joints that nothing drives are not posed, so the
 * lowest driven one above carries it. */
static gt_vec fingertip_offset(const gt_retarget_frame *frame, const gt_body_limb *arm, int joint) {
    const gt_rig *rig = &frame->pairing->character;
    gt_vec tip = gt_vec_add(gt_rig_position(rig, joint),
                            gt_world_vector(&rig->worlds[joint], rig->tips[joint]));
    while (frame->pairing->bindings[joint].sources[0] == GAIT_NONE && joint != arm->joints[0])
        joint = rig->scene->nodes[joint].parent;
    gt_vec posed = gt_world_vector(&frame->worlds[joint], gt_local_point(&rig->worlds[joint], tip));
    return gt_vec_sub(gt_vec_add(frame->worlds[joint].translation, posed),
                      frame->worlds[arm->end].translation);
}

/* A hand's fingertips as seen from its wrist. */
typedef struct hand_spread {
    gt_vec middle;   /* Their sum. */
    double length;   /* The distance to the farthest. */
    double steepest; /* The least angle of any from straight down. */
} hand_spread;

static hand_spread spread_of_hand(const gt_retarget_frame *frame, const gt_body_limb *arm) {
    hand_spread spread = {.steepest = INFINITY};
    for (int i = 0; i < gt_imax(arm->finger_count, 1); i++) {
        const gt_run *finger = &arm->fingers[i];
        int last = arm->finger_count > 0 ? finger->joints[finger->count - 1] : arm->end;
        gt_vec tip = fingertip_offset(frame, arm, last);
        spread.middle = gt_vec_add(spread.middle, tip);
        spread.length = gt_max(spread.length, gt_vec_length(tip));
        spread.steepest = gt_min(spread.steepest, gt_angle_between(tip, (gt_vec){0, -1, 0}));
    }
    return spread;
}

/* Turns all that hangs from the wrist. Some rigs have several joints there, and no hand. */
static void turn_hand(gt_retarget_frame *frame, const gt_body_limb *arm, gt_quat turn) {
    const gt_rig *rig = &frame->pairing->character;
    for (int i = 0; i < frame->driven.count; i++) {
        int joint = frame->driven.nodes[i];
        bool is_in_hand = gt_scene_is_in_subtree(rig->scene, joint, arm->end);
        for (int j = 0; j < arm->finger_count && !is_in_hand; j++)
            is_in_hand = gt_scene_is_in_subtree(
                rig->scene, joint, rig->scene->nodes[arm->fingers[j].joints[0]].parent);
        if (is_in_hand && joint != arm->joints[arm->bone_count - 1])
            frame->rotations[joint] = gt_quat_mul(turn, frame->rotations[joint]);
    }
}

/* Returns whether the hand had to bend. */
static bool bend_wrist(gt_retarget_frame *frame, int side, double floor) {
    const gt_body_limb *arms = frame->pairing->character.anatomy.arms;
    const gt_body_limb *arm = &arms[side];
    if (arm->end == GAIT_NONE || frame->pairing->bindings[arm->end].sources[0] == GAIT_NONE)
        return false;
    double height = frame->worlds[arm->end].translation.y - floor;
    if (height > frame->pairing->character.body.height / 2) return false;
    hand_spread hand = spread_of_hand(frame, arm);
    if (!(hand.length > 0)) return false;
    double wanted = 90 * GT_DEGREE * gt_min(HAND_BENDING_HEIGHT - height / hand.length, 1);
    double missing = wanted - hand.steepest;
    if (missing <= 0) return false;
    gt_vec outward = gt_vec_unit(gt_vec_sub(frame->worlds[arm->joints[0]].translation,
                                            frame->worlds[arms[1 - side].joints[0]].translation));
    gt_vec way = gt_vec_add(gt_vec_unit(hand.middle), gt_vec_scale(outward, HAND_OUTWARD_BIAS));
    gt_vec axis = gt_vec_cross(way, GT_UP);
    /* Where the two cancel, the bend fades and does not flip. */
    missing *= gt_ramp(gt_vec_length(axis), 0, HAND_OUTWARD_BIAS / 2);
    turn_hand(frame, arm, gt_quat_about(gt_vec_unit(axis), missing));
    return true;
}

void gt_clear_hands(gt_retarget_frame *frame, double floor) {
    bool is_bent = false;
    for (int side = 0; side < frame->pairing->character.anatomy.arm_count; side++)
        is_bent |= bend_wrist(frame, side, floor);
    if (is_bent) gt_frame_finish(frame);
}
