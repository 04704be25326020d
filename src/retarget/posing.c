/* Poses each frame as footing has planned it, and keeps the body above the floor. See footing.h. */
#include "retarget/footing.h"

#include "retarget/clearance.h"

/* These are time constants in seconds: how long an evasion takes to fade. */
static const double LIFT_FADE = 0.06;
static const double WRIST_FADE = 0.05;

/* These are in leg lengths. */

/* As the body is raised, a foot stays down in full below the first height, and not at all above the
 * second. */
static const double FOOT_DOWN = 0.05;
static const double FOOT_UP = 0.4;
/* A foot stays down for this much of a lift, and rises with the rest. */
static const double LEG_GIVE = 0.3;

/* Bends toes up that would go through the floor, as they do when the performer's foot is rigid. */
static void lift_toes(gt_retarget_frame *frame, int index, const gt_foot_sample *foot) {
    const gt_rig *rig = &frame->pairing->character;
    const gt_body_limb *leg = &rig->anatomy.legs[index];
    if (leg->toe == GAIT_NONE) return;
    const gt_trs *toe = &rig->worlds[leg->toe];
    gt_vec flat = leg->toe_tip != GAIT_NONE
                      ? gt_vec_sub(gt_rig_position(rig, leg->toe_tip), toe->translation)
                      : gt_world_vector(toe, rig->tips[leg->toe]);
    gt_vec posed = gt_quat_apply(frame->rotations[leg->toe], gt_quat_unapply(toe->rotation, flat));
    double clearance = foot->goal.y + foot->ball.y - rig->shapes[index].ball_height;
    double lowest = flat.y - gt_max(clearance, 0);
    if (posed.y >= lowest) return;
    /* Toes that hang straight down go on in the direction that the foot points in. */
    gt_vec side = gt_quat_apply(frame->rotations[leg->toe],
                                gt_quat_unapply(toe->rotation, gt_vec_cross(GT_UP, flat)));
    gt_vec raised = gt_vec_scale(gt_vec_unit(gt_vec_cross(side, GT_UP)),
                                 sqrt(gt_max(gt_vec_dot(flat, flat) - lowest * lowest, 0)));
    raised.y = lowest;
    if (gt_vec_dot(raised, posed) > 0)
        frame->rotations[leg->toe] =
            gt_quat_mul(gt_swing(posed, raised), frame->rotations[leg->toe]);
}

/* Bends the legs to their goals, once the body has been raised by `lift` in all. */
static void reach_goals(const gt_footing *footing, gt_retarget_frame *frame, int index,
                        double lift) {
    double leg_length = frame->pairing->leg_length;
    for (int leg = 0; leg < footing->leg_count; leg++) {
        const gt_foot_sample *foot = &gt_footing_leg(footing, leg)[index];
        if (!frame->pairing->is_paired[leg]) continue;
        double stays = gt_min(lift, LEG_GIVE * leg_length) *
                       (1 - gt_ramp(foot->sole / leg_length, FOOT_DOWN, FOOT_UP));
        gt_frame_reach(frame, &frame->pairing->character.anatomy.legs[leg], footing->hinges[leg],
                       gt_vec_add(foot->goal, gt_vec_scale(GT_UP, lift - stays)));
    }
}

static void raise_body(const gt_footing *footing, gt_retarget_frame *frame, int index,
                       double height, double total) {
    gt_frame_raise(frame, height);
    reach_goals(footing, frame, index, total);
    gt_frame_finish(frame);
}

/* Raises the body until it is clear of the floor, and returns by how much. */
static double find_lift(const gt_footing *footing, gt_retarget_frame *frame, int index) {
    /* A knee whose foot stays on the floor rises less than the hips do. */
    enum { RAISING_STEPS = 3 };
    double lift = 0;
    for (int step = 0; step < RAISING_STEPS; step++) {
        double height = gt_body_clearance(frame, footing->evasions[index].floor, step == 0);
        if (height == 0) break;
        lift += height;
        raise_body(footing, frame, index, height, lift);
    }
    return lift;
}

static void keep_above_floor(const gt_footing *footing, gt_retarget_frame *frame, int index) {
    const gt_rig *rig = &frame->pairing->character;
    gt_evasion *evasion = &footing->evasions[index];
    /* A clip that descends or hangs has its floor no higher than its feet. */
    double lowest_sole = 0;
    for (int leg = 0; leg < footing->leg_count; leg++)
        lowest_sole = gt_min(lowest_sole, gt_footing_leg(footing, leg)[index].sole);
    evasion->floor = gt_clearance_floor(frame, lowest_sole);
    gt_clear_head(frame, evasion->floor);
    if (!footing->has_smooth_evasions)
        evasion->lift = find_lift(footing, frame, index);
    else if (evasion->lift > 0)
        raise_body(footing, frame, index, evasion->lift, evasion->lift);
    gt_clear_tail(frame, evasion->floor);
    double rocking = gt_stump_clearance(frame, lowest_sole);
    if (rocking > 0) {
        gt_frame_raise(frame, rocking);
        gt_frame_finish(frame);
    }
    for (int leg = 0; leg < footing->leg_count; leg++) {
        gt_foot_sample *foot = &gt_footing_leg(footing, leg)[index];
        double ankle = gt_rig_bone_end(rig, frame->worlds, &rig->anatomy.legs[leg]).y;
        foot->rise = gt_clamp(ankle - foot->goal.y, 0, evasion->lift + rocking);
    }
}

void gt_footing_pose(const gt_footing *footing, gt_retarget_frame *frame, int index) {
    gt_body_offset offset = {0};
    if (footing->leg_count > 0)
        offset = (gt_body_offset){footing->sways[index],
                                  {footing->lifts[0][index], footing->lifts[1][index]}};
    gt_frame_follow(frame, footing->times[index], offset);
    reach_goals(footing, frame, index, 0);
    for (int leg = 0; leg < footing->leg_count; leg++)
        if (frame->pairing->is_paired[leg])
            lift_toes(frame, leg, &gt_footing_leg(footing, leg)[index]);
    gt_frame_finish(frame);
    if (footing->leg_count > 0) keep_above_floor(footing, frame, index);
}

void gt_footing_clear_arms(const gt_footing *footing, gt_retarget_frame *frame, int index) {
    const gt_anatomy *anatomy = &frame->pairing->character.anatomy;
    for (int side = 0; footing->leg_count > 0 && side < anatomy->arm_count; side++) {
        gt_evasion *evasion = &footing->evasions[index];
        if (!frame->pairing->is_paired[anatomy->leg_count + side]) continue;
        gt_clear_elbow(frame, side, evasion->floor);
        gt_vec *hand = &evasion->hands[side];
        if (footing->has_smooth_evasions) {
            gt_turn_hand(frame, side,
                         (gt_quat){hand->x, hand->y, hand->z,
                                   sqrt(gt_max(1 - gt_vec_dot(*hand, *hand), 0))});
        } else {
            gt_quat turn = gt_clear_fingers(frame, side, evasion->floor);
            *hand = (gt_vec){turn.x, turn.y, turn.z};
        }
        gt_clear_wrist(frame, side, evasion->floor);
        /* Bending the elbow may have lowered it again. */
        gt_clear_elbow(frame, side, evasion->floor);
    }
}

/* Fits a smooth curve that lies over the lifts. Each pass raises it where the last cut through,
 * and smooths less. */
static void smooth_lifts(const gt_footing *footing) {
    enum { ENVELOPE_PASSES = 4 };
    for (int pass = 0; pass < ENVELOPE_PASSES; pass++) {
        for (int i = 0; i < footing->count; i++) {
            double needed = footing->evasions[i].lift;
            double fitted = pass > 0 ? footing->terms[i].value.y : 0;
            footing->terms[i] = (gt_smooth_term){.value = {0, gt_max(needed, fitted), 0}};
            gt_footing_weigh(footing, i, 1 + pass * pass, LIFT_FADE);
        }
        gt_footing_fit(footing);
    }
    for (int i = 0; i < footing->count; i++)
        footing->evasions[i].lift = gt_max(footing->terms[i].value.y, 0);
}

static void smooth_hand(const gt_footing *footing, int side) {
    for (int i = 0; i < footing->count; i++) {
        footing->terms[i] = (gt_smooth_term){.value = footing->evasions[i].hands[side]};
        gt_footing_weigh(footing, i, 1, WRIST_FADE);
    }
    gt_footing_fit(footing);
    for (int i = 0; i < footing->count; i++)
        footing->evasions[i].hands[side] = footing->terms[i].value;
}

bool gt_footing_smooth_evasions(gt_footing *footing) {
    bool evades = false;
    for (int i = 0; footing->leg_count > 0 && i < footing->count; i++) {
        const gt_evasion *evasion = &footing->evasions[i];
        evades |=
            evasion->lift + gt_vec_length(evasion->hands[0]) + gt_vec_length(evasion->hands[1]) > 0;
    }
    if (!evades) return false;
    smooth_lifts(footing);
    for (int side = 0; side < 2; side++)
        smooth_hand(footing, side);
    footing->has_smooth_evasions = true;
    return true;
}
