/* Keeps a character's flesh above the floor. See clearance.h. */
#include "retarget/clearance.h"

#include "retarget/hull.h"

/* A correction starts when a part is this many leg lengths above the floor. */
static const double CLEARANCE_MARGIN = 0.04;
/* A performer that goes this many leg lengths under the floor is not lying on it. */
static const double SUNK_BODY = 0.1;
/* How far a spine and a beast's neck bend to raise the head, and an upper arm or a tail swings. */
static const double MAX_SPINE_BEND = 25 * GT_DEGREE;
static const double MAX_NECK_BEND = 70 * GT_DEGREE;
static const double MAX_LIMB_SWING = 100 * GT_DEGREE;
/* An elbow whose sine is much below this bends about its usual axis. */
static const double STRAIGHT_ELBOW = 0.1;

/* A hand that hangs down starts to bend when its wrist is this many of its lengths above the floor,
 * and is level one length lower. Bending only as the fingers touch would start with a jerk, and
 * fingers have a thickness. */
static const double HAND_BENDING_HEIGHT = 1.35;
/* A bone swings up in the direction that it points in already, plus this much of a direction that
 * is given for one that hangs straight down. */
static const double SWING_BIAS = 0.5;

/* Some of a character's hulls, and a trial swing that moves them. */
typedef struct hull_query {
    int regions;
    int limb; /* GAIT_NONE for those of any limb, or none. */
    double floor, margin;
    /* The hulls of the joint `pivot`, or all if `is_rigid`, turn about it by `swing`. The others
     * only rise by `rise`. */
    int pivot;
    bool is_rigid;
    gt_quat swing;
    double rise;
} hull_query;

static hull_query query_hulls(const gt_retarget_frame *frame, int regions, int limb, double floor) {
    return (hull_query){.regions = regions,
                        .limb = limb,
                        .floor = floor,
                        .margin = CLEARANCE_MARGIN * frame->pairing->leg_length,
                        .pivot = GAIT_NONE,
                        .swing = GT_QUAT_IDENTITY};
}

static gt_vec span_between(const gt_retarget_frame *frame, int from, int to) {
    return gt_vec_sub(frame->worlds[to].translation, frame->worlds[from].translation);
}

/* How far the hulls are under the floor. Anything higher than the margin counts as at the margin.
 */
static double depth_of_hulls(const gt_retarget_frame *frame, const hull_query *query) {
    const gt_pairing *pairing = frame->pairing;
    double depth = -query->margin;
    for (const gt_hull *hull = pairing->hulls; hull && hull < pairing->hulls + pairing->hull_count;
         hull++) {
        if (!(hull->region & query->regions) ||
            (query->limb != GAIT_NONE && hull->limb != query->limb))
            continue;
        const gt_trs *world = &frame->worlds[hull->joint];
        bool is_swung = query->is_rigid || hull->joint == query->pivot;
        /* The stance needs no correction, however low the body is built. Its arms may hang anyhow.
         */
        double floor = query->floor;
        if (hull->limb < pairing->character.anatomy.leg_count)
            floor += gt_min(hull->standing - query->margin, 0);
        double height = world->translation.y + (is_swung ? 0 : query->rise) - floor;
        if (query->is_rigid) {
            gt_vec offset = span_between(frame, query->pivot, hull->joint);
            height += gt_quat_apply(query->swing, offset).y - offset.y;
        }
        if (hull->radius - height <= depth) continue;
        gt_quat rotation = is_swung ? gt_quat_mul(query->swing, world->rotation) : world->rotation;
        depth = gt_max(depth, gt_hull_drop(hull, rotation) - height);
    }
    return depth;
}

/* How far to raise the hulls: their depth, with the corner at zero rounded over the margin. */
static double gradual_depth(const gt_retarget_frame *frame, const hull_query *query) {
    double depth = depth_of_hulls(frame, query);
    if (depth >= query->margin) return depth;
    return (depth + query->margin) * (depth + query->margin) / (4 * query->margin);
}

/* The rotation by an angle that raises a bone. Where its direction and `bias` cancel, the rotation
 * fades and does not flip. */
static gt_quat upward_swing(gt_vec bone, gt_vec bias, double angle) {
    gt_vec axis =
        gt_vec_cross(gt_vec_add(gt_vec_unit(bone), gt_vec_scale(bias, SWING_BIAS)), GT_UP);
    return gt_quat_about(gt_vec_unit(axis),
                         angle * gt_ramp(gt_vec_length(axis), 0, SWING_BIAS / 2));
}

/* The swing of a bone that lifts the hulls at its end out of the floor. The exact angle would jump
 * where a hanging bone first touches, so this takes a fixed number of short steps towards it. */
static gt_quat clearing_swing(const gt_retarget_frame *frame, hull_query query, gt_vec bone,
                              gt_vec bias, double limit) {
    enum { SWING_STEPS = 12 };
    double length = gt_vec_length(bone);
    double depth = depth_of_hulls(frame, &query);
    double wanted = depth - gradual_depth(frame, &query);
    double angle = 0;
    for (int step = 0; step < SWING_STEPS && depth > wanted && length > 0; step++) {
        angle = gt_min(angle + (depth - wanted) / length, limit);
        query.swing = upward_swing(bone, bias, angle);
        query.rise = gt_quat_apply(query.swing, bone).y - bone.y;
        depth = depth_of_hulls(frame, &query);
    }
    return query.swing;
}

static bool is_rotation(gt_quat swing) {
    return swing.w < 1;
}

double gt_clearance_floor(const gt_retarget_frame *frame, double floor) {
    const gt_pairing *pairing = frame->pairing;
    const gt_rig *rig = &pairing->performer;
    double lowest = frame->sources[rig->anatomy.head != GAIT_NONE ? rig->anatomy.head : rig->hips]
                        .translation.y;
    for (int i = 0; i < gt_limb_count(rig); i++) {
        const gt_body_limb *limb = &rig->anatomy.legs[i];
        for (int point = 0; point < limb->bone_count + (i >= rig->anatomy.leg_count); point++)
            lowest = gt_min(lowest, gt_rig_limb_point(rig, frame->sources, limb, point).y);
    }
    double sunk = gt_max(floor - (pairing->scale * lowest + frame->shift.y), 0);
    return floor - sunk * sunk / (SUNK_BODY * pairing->leg_length);
}

double gt_sole_clearance(const gt_retarget_frame *frame, int leg) {
    const gt_pairing *pairing = frame->pairing;
    const gt_rig *rig = &pairing->character;
    /* A person's toes bend up instead. */
    int regions = GT_REGION_ANKLE | GT_REGION_FOOT | (pairing->is_aimed[leg] ? 0 : GT_REGION_TOE);
    double clearance = -INFINITY;
    for (const gt_hull *hull = pairing->hulls; hull && hull < pairing->hulls + pairing->hull_count;
         hull++) {
        if (hull->limb != leg || !(hull->region & regions)) continue;
        double drop = gt_hull_drop(hull, frame->rotations[hull->joint]) + gt_min(hull->standing, 0);
        if (hull->region == GT_REGION_ANKLE)
            drop += gt_quat_apply(frame->rotations[hull->joint], rig->shapes[leg].end).y;
        if (hull->region == GT_REGION_TOE)
            drop -= gt_quat_apply(gt_frame_rotation(frame, rig->anatomy.legs[leg].end),
                                  rig->shapes[leg].ball)
                        .y;
        clearance = gt_max(clearance, drop);
    }
    return clearance;
}

void gt_clear_head(gt_retarget_frame *frame, double floor) {
    const gt_anatomy *anatomy = &frame->pairing->character.anatomy;
    if (anatomy->head == GAIT_NONE) return;
    bool bends_spine = anatomy->is_upright && anatomy->spine.count > 0;
    const gt_run *run = bends_spine ? &anatomy->spine : &anatomy->neck;
    gt_vec bone =
        span_between(frame, run->joints[0], bends_spine ? anatomy->neck.joints[0] : anatomy->head);
    gt_vec bias = {0, 0, 0};
    /* A body that is upside down stands on its head, and rises as a whole. */
    double limit = MAX_SPINE_BEND * gt_ramp(gt_vec_unit(bone).y, -0.9, -0.2);
    if (!anatomy->is_upright) {
        bias = gt_vec_unit(span_between(frame, anatomy->pelvis, run->joints[0]));
        limit = MAX_NECK_BEND;
    }
    gt_quat swing = clearing_swing(frame, query_hulls(frame, GT_REGION_HEAD, GAIT_NONE, floor),
                                   bone, bias, limit);
    if (!is_rotation(swing)) return;
    for (int i = 0; i < run->count && run->joints[i] != anatomy->head; i++)
        frame->rotations[run->joints[i]] = gt_quat_mul(swing, frame->rotations[run->joints[i]]);
    gt_frame_finish(frame);
}

void gt_clear_tail(gt_retarget_frame *frame, double floor) {
    const gt_anatomy *anatomy = &frame->pairing->character.anatomy;
    const gt_run *tail = &anatomy->tail;
    if (tail->count == 0 || !gt_is_bound(frame->pairing, tail->joints[0])) return;
    hull_query query = query_hulls(frame, GT_REGION_TAIL, GAIT_NONE, floor);
    query.pivot = tail->joints[0];
    query.is_rigid = true;
    gt_vec bone = span_between(frame, query.pivot, tail->joints[tail->count - 1]);
    gt_vec left = span_between(frame, anatomy->legs[1].joints[0], anatomy->legs[0].joints[0]);
    gt_quat swing =
        clearing_swing(frame, query, bone, gt_vec_unit(gt_vec_cross(GT_UP, left)), MAX_LIMB_SWING);
    if (!is_rotation(swing)) return;
    for (int i = 0; i < tail->count; i++)
        frame->rotations[tail->joints[i]] = gt_quat_mul(swing, frame->rotations[tail->joints[i]]);
    gt_frame_finish(frame);
}

double gt_body_clearance(const gt_retarget_frame *frame, double floor, bool is_gradual) {
    int head = frame->pairing->character.anatomy.is_upright ? GT_REGION_HEAD : 0;
    hull_query query =
        query_hulls(frame, GT_REGION_TRUNK | GT_REGION_KNEE | head, GAIT_NONE, floor);
    return is_gradual ? gradual_depth(frame, &query) : gt_max(depth_of_hulls(frame, &query), 0);
}

double gt_stump_clearance(const gt_retarget_frame *frame, double floor) {
    hull_query query = query_hulls(frame, GT_REGION_STUMP, GAIT_NONE, floor);
    query.margin = 0;
    return depth_of_hulls(frame, &query);
}

/* From the wrist to the end of what a joint moves. Joints that nothing drives are not posed, so the
 * lowest driven one above carries it. */
static gt_vec fingertip_offset(const gt_retarget_frame *frame, const gt_body_limb *arm, int joint) {
    const gt_rig *rig = &frame->pairing->character;
    gt_vec beyond =
        gt_vec_length(rig->tips[joint]) > 0 ? rig->tips[joint] : gt_vec_scale(rig->bulks[joint], 2);
    gt_vec tip =
        gt_vec_add(gt_rig_position(rig, joint), gt_world_vector(&rig->worlds[joint], beyond));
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

/* Some rigs have several joints at the wrist, and no hand. */
void gt_turn_hand(gt_retarget_frame *frame, int side, gt_quat turn) {
    const gt_rig *rig = &frame->pairing->character;
    const gt_body_limb *arm = &rig->anatomy.arms[side];
    if (!is_rotation(turn)) return;
    for (int i = 0; i < frame->driven.count; i++) {
        int joint = frame->driven.nodes[i];
        bool is_in_hand = gt_scene_is_in_subtree(rig->scene, joint, arm->end);
        for (int j = 0; j < arm->finger_count && !is_in_hand; j++)
            is_in_hand = joint == gt_finger_base(rig, arm, j) ||
                         gt_scene_is_in_subtree(rig->scene, joint, arm->fingers[j].joints[0]);
        if (is_in_hand) frame->rotations[joint] = gt_quat_mul(turn, frame->rotations[joint]);
    }
    gt_frame_finish(frame);
}

static gt_vec outward_of_arm(const gt_retarget_frame *frame, int side) {
    const gt_body_limb *arms = frame->pairing->character.anatomy.arms;
    return gt_vec_unit(span_between(frame, arms[1 - side].joints[0], arms[side].joints[0]));
}

void gt_clear_elbow(gt_retarget_frame *frame, int side, double floor) {
    const gt_rig *rig = &frame->pairing->character;
    const gt_body_limb *arm = &rig->anatomy.arms[side];
    hull_query query = query_hulls(frame, GT_REGION_ELBOW, rig->anatomy.leg_count + side, floor);
    query.pivot = arm->joints[0];
    gt_quat swing = clearing_swing(frame, query, gt_rig_limb_span(rig, frame->worlds, arm, 0, 1),
                                   outward_of_arm(frame, side), MAX_LIMB_SWING);
    if (!is_rotation(swing)) return;
    frame->rotations[query.pivot] = gt_quat_mul(swing, frame->rotations[query.pivot]);
    gt_frame_finish(frame);
}

/* The bend that a hand takes by the height of its wrist alone. */
static gt_quat early_wrist_bend(const gt_retarget_frame *frame, int side, double height) {
    hand_spread hand = spread_of_hand(frame, &frame->pairing->character.anatomy.arms[side]);
    if (!(hand.length > 0)) return GT_QUAT_IDENTITY;
    double wanted = GT_PI / 2 * gt_min(HAND_BENDING_HEIGHT - height / hand.length, 1);
    return upward_swing(hand.middle, outward_of_arm(frame, side),
                        gt_max(wanted - hand.steepest, 0));
}

/* The further bend that a hand needs for its thickness. */
static gt_quat late_wrist_bend(const gt_retarget_frame *frame, int side, double floor) {
    const gt_anatomy *anatomy = &frame->pairing->character.anatomy;
    hull_query query = query_hulls(frame, GT_REGION_HAND, anatomy->leg_count + side, floor);
    if (gradual_depth(frame, &query) == 0) return GT_QUAT_IDENTITY;
    query.pivot = anatomy->arms[side].end;
    query.is_rigid = true;
    hand_spread hand = spread_of_hand(frame, &anatomy->arms[side]);
    gt_vec bone = gt_vec_scale(gt_vec_unit(hand.middle), hand.length);
    double limit = gt_max(gt_angle_between(bone, GT_UP) - GT_PI / 2, 0);
    return clearing_swing(frame, query, bone, outward_of_arm(frame, side), limit);
}

gt_quat gt_clear_fingers(gt_retarget_frame *frame, int side, double floor) {
    const gt_rig *rig = &frame->pairing->character;
    int wrist = rig->anatomy.arms[side].end;
    if (wrist == GAIT_NONE || !gt_is_bound(frame->pairing, wrist)) return GT_QUAT_IDENTITY;
    double height = frame->worlds[wrist].translation.y - floor;
    if (height > rig->body.height / 2) return GT_QUAT_IDENTITY;
    gt_quat early = early_wrist_bend(frame, side, height);
    gt_turn_hand(frame, side, early);
    gt_quat late = late_wrist_bend(frame, side, floor);
    gt_turn_hand(frame, side, late);
    return gt_quat_same_hemisphere(gt_quat_mul(late, early), GT_QUAT_IDENTITY);
}

void gt_clear_wrist(gt_retarget_frame *frame, int side, double floor) {
    const gt_rig *rig = &frame->pairing->character;
    const gt_body_limb *arm = &rig->anatomy.arms[side];
    hull_query query =
        query_hulls(frame, GT_REGION_WRIST | GT_REGION_HAND, rig->anatomy.leg_count + side, floor);
    /* The wrist has had the margin to itself, so the elbow starts only as the hand touches. */
    query.margin /= 4;
    query.floor -= query.margin;
    double depth = gradual_depth(frame, &query);
    if (depth == 0 || arm->bone_count < 2) return;
    gt_vec halves[2];
    gt_frame_leg_halves(frame, arm, halves);
    gt_vec bent = gt_quat_unapply(frame->rotations[arm->joints[0]],
                                  gt_vec_cross(gt_vec_unit(halves[0]), gt_vec_unit(halves[1])));
    gt_vec usual = frame->pairing->elbows[side];
    /* An elbow that is bent backwards a little still gives in the usual direction. */
    gt_vec hinge =
        gt_vec_add(bent, gt_vec_scale(usual, STRAIGHT_ELBOW + gt_max(-gt_vec_dot(bent, usual), 0)));
    gt_vec goal = gt_vec_add(gt_rig_bone_end(rig, frame->worlds, arm), gt_vec_scale(GT_UP, depth));
    /* A hand that rises far also moves outwards, or it would pass through its own shoulder. */
    double aside = depth * gt_ramp(depth / gt_rig_limb_length(rig, arm), 0.1, 0.6);
    goal = gt_vec_add(goal, gt_vec_scale(gt_vec_horizontal(outward_of_arm(frame, side)), aside));
    gt_frame_reach(frame, arm, gt_vec_unit(hinge), goal);
    gt_frame_finish(frame);
}
