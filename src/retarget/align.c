/* Finds the constant rotation between each joint of the character and the joint that it follows.
 *
 * Each joint has an alignment: the rotation that brings the performer's bone from its stance into
 * the character's. For the trunk, head and clavicles that is none, so the character keeps its own
 * posture. Limbs are brought into line in both direction and twist, whether they rest in a T, an A
 * or a splay. */
#include "retarget/pairing.h"

/* A limb shows its hinge if the sine of its bend is above these: in a stance, and on average in the
 * clips. */
static const double BENT_IN_STANCE = 0.35;
static const double BENT_IN_CLIPS = 0.15;
/* Where only names pair two rigs, bones within this angle differ in build, and not in pose. */
static const double SIMILAR_BONE_ANGLE = 25 * GT_DEGREE;
/* A shorter bone, in character heights, has no direction to speak of. */
static const double LONG_BONE = 0.06;
/* A thumb shows the palm's twist only roughly, so it overrules the arm's beyond this angle. */
static const double THUMB_DOUBT = 60 * GT_DEGREE;

/* A bone's direction, and a direction across it that fixes its twist. */
typedef struct bone_axes {
    gt_vec along, across;
} bone_axes;

static gt_vec perpendicular_part(gt_vec v, gt_vec unit) {
    return gt_vec_sub(v, gt_vec_scale(unit, gt_vec_dot(v, unit)));
}

static bone_axes swing_axes(bone_axes axes, gt_vec along) {
    return (bone_axes){gt_vec_unit(along), gt_quat_apply(gt_swing(axes.along, along), axes.across)};
}

static gt_quat rotation_between_axes(bone_axes from, bone_axes to) {
    gt_quat swing = gt_swing(from.along, to.along);
    gt_vec across = gt_quat_apply(swing, from.across);
    double twist = gt_atan2(gt_vec_dot(gt_vec_cross(across, to.across), to.along),
                            gt_vec_dot(across, to.across));
    return gt_quat_mul(gt_quat_about(to.along, twist), swing);
}

static gt_vec stance_span(const gt_rig *rig, const gt_body_limb *limb, int from, int to) {
    return gt_rig_limb_span(rig, rig->worlds, limb, from, gt_imin(to, limb->bone_count));
}

/* The axes of a limb's first bone, with `across` the direction that the limb bends in. With nothing
 * else to go by, the limb came by the shortest way from a T pose, where elbows bend forwards and
 * knees backwards. */
static bone_axes upper_bone_axes(const gt_rig *rig, int index, bool uses_clips) {
    const gt_body_limb *limb = &rig->anatomy.legs[index];
    gt_vec forward = gt_anatomy_forward(&rig->anatomy);
    bone_axes neutral = {gt_vec_scale(rig->anatomy.left, index % 2 ? -1 : 1), forward};
    if (index < rig->anatomy.leg_count)
        neutral = (bone_axes){{0, -1, 0}, gt_vec_scale(forward, -1)};
    bone_axes axes = swing_axes(neutral, stance_span(rig, limb, 0, 1));
    if (limb->bone_count < 2) return axes;
    gt_vec hinge = gt_quat_apply(rig->worlds[gt_limb_hinge_joint(rig, limb)].rotation,
                                 rig->shapes[index].hinge);
    if (!uses_clips || gt_vec_length(hinge) < BENT_IN_CLIPS) {
        hinge = gt_vec_cross(axes.along, gt_vec_unit(stance_span(rig, limb, 1, 2)));
        if (gt_vec_length(hinge) < BENT_IN_STANCE) return axes;
    }
    axes.across = gt_vec_unit(gt_vec_cross(hinge, axes.along));
    return axes;
}

static bone_axes lower_bone_axes(const gt_rig *rig, int index, bool uses_clips) {
    const gt_body_limb *limb = &rig->anatomy.legs[index];
    bone_axes upper = upper_bone_axes(rig, index, uses_clips);
    return limb->bone_count < 2 ? upper : swing_axes(upper, stance_span(rig, limb, 1, 2));
}

/* The axes of a hand, with `across` on the thumb's side. Without fingers, the hand continues the
 * forearm with its thumb on the inside of the elbow. */
static bone_axes hand_axes(const gt_rig *rig, int index) {
    const gt_body_limb *arm = &rig->anatomy.legs[index];
    bone_axes axes = lower_bone_axes(rig, index, false);
    if (arm->finger_count < 2) return axes;
    gt_vec wrist = gt_rig_position(rig, arm->end);
    gt_vec knuckles = {0, 0, 0};
    for (int i = 1; i < arm->finger_count; i++)
        knuckles = gt_vec_add(knuckles,
                              gt_vec_sub(gt_rig_position(rig, arm->fingers[i].joints[0]), wrist));
    if (gt_vec_length(knuckles) > 0) axes = swing_axes(axes, knuckles);
    const gt_run *thumb = &arm->fingers[0];
    gt_vec across = gt_vec_sub(gt_rig_position(rig, thumb->joints[thumb->count - 1]), wrist);
    bool has_knuckle_row = arm->finger_count > 3;
    if (has_knuckle_row)
        across = gt_vec_sub(gt_rig_position(rig, arm->fingers[1].joints[0]),
                            gt_rig_position(rig, arm->fingers[arm->finger_count - 1].joints[0]));
    across = gt_vec_unit(perpendicular_part(across, axes.along));
    if (gt_vec_length(across) > 0 &&
        (has_knuckle_row || gt_angle_between(across, axes.across) > THUMB_DOUBT))
        axes.across = across;
    return axes;
}

typedef struct aligner {
    gt_pairing *pairing;
    gt_quat *alignments; /* By the character's node. */
    bool *is_set;        /* By the character's node. The others take their parent's alignment. */
} aligner;

static void set_alignment(const aligner *work, int joint, gt_quat alignment) {
    if (joint == GAIT_NONE) return;
    work->alignments[joint] = alignment;
    work->is_set[joint] = true;
}

/* Adds to an alignment the swing that lays the source's bone to `child`'s source along ours. Bones
 * that are within `tolerance` already are left. */
static gt_quat swing_bone(const gt_pairing *pairing, gt_quat alignment, int joint, int child,
                          double tolerance) {
    const gt_rig *from = &pairing->performer;
    const gt_rig *to = &pairing->character;
    int source = pairing->bindings[joint].sources[0];
    int next = pairing->bindings[child].sources[0];
    if (source == GAIT_NONE || next == GAIT_NONE) return alignment;
    gt_vec theirs = gt_quat_apply(
        alignment, gt_vec_sub(gt_rig_position(from, next), gt_rig_position(from, source)));
    gt_vec ours = gt_vec_sub(gt_rig_position(to, child), gt_rig_position(to, joint));
    if (gt_angle_between(theirs, ours) < tolerance) return alignment;
    return gt_quat_mul(gt_swing(theirs, ours), alignment);
}

static void align_hand(const aligner *work, int index) {
    const gt_pairing *pairing = work->pairing;
    const gt_rig *to = &pairing->character;
    const gt_body_limb *arm = &to->anatomy.legs[index];
    gt_quat hand =
        rotation_between_axes(hand_axes(&pairing->performer, index), hand_axes(to, index));
    set_alignment(work, arm->end, hand);
    for (int i = 0; i < arm->finger_count; i++) {
        const gt_run *finger = &arm->fingers[i];
        set_alignment(work, gt_finger_base(to, arm, i), hand);
        set_alignment(work, finger->joints[0], hand);
        /* A thumb keeps its own set, as a shoulder does. */
        gt_quat alignment = hand;
        for (int j = 0; i > 0 && j + 1 < finger->count; j++) {
            alignment = swing_bone(pairing, alignment, finger->joints[j], finger->joints[j + 1], 0);
            set_alignment(work, finger->joints[j], alignment);
        }
    }
}

/* Both stances have flat feet, so only the direction of the toes differs. */
static void align_foot(const aligner *work, int index) {
    const gt_rig *rigs[] = {&work->pairing->performer, &work->pairing->character};
    double headings[2];
    for (int i = 0; i < 2; i++) {
        const gt_body_limb *leg = &rigs[i]->anatomy.legs[index];
        gt_vec ball = gt_quat_apply(rigs[i]->worlds[gt_limb_last_joint(leg)].rotation,
                                    rigs[i]->shapes[index].ball);
        bool points = leg->toe != GAIT_NONE &&
                      gt_vec_length(gt_vec_horizontal(ball)) > gt_vec_length(ball) / 3;
        headings[i] = gt_heading(points ? ball : gt_anatomy_forward(&rigs[i]->anatomy));
    }
    set_alignment(work, rigs[1]->anatomy.legs[index].end, gt_quat_yaw(headings[1] - headings[0]));
}

static void align_limb(const aligner *work, int index) {
    const gt_rig *from = &work->pairing->performer;
    const gt_rig *to = &work->pairing->character;
    const gt_body_limb *limb = &to->anatomy.legs[index];
    if (work->pairing->likeness == GT_LIKE_IN_BODY) {
        gt_quat alignment = GT_QUAT_IDENTITY;
        for (int bone = 0; bone < limb->bone_count; bone++) {
            gt_vec theirs = stance_span(from, &from->anatomy.legs[index], bone, bone + 1);
            gt_quat swing =
                gt_swing(gt_quat_apply(alignment, theirs), stance_span(to, limb, bone, bone + 1));
            alignment = gt_quat_mul(swing, alignment);
            set_alignment(work, limb->joints[bone], alignment);
        }
        return;
    }
    set_alignment(work, limb->joints[0],
                  rotation_between_axes(upper_bone_axes(from, index, true),
                                        upper_bone_axes(to, index, false)));
    if (limb->bone_count > 1)
        set_alignment(work, limb->joints[1],
                      rotation_between_axes(lower_bone_axes(from, index, true),
                                            lower_bone_axes(to, index, false)));
    if (index < to->anatomy.leg_count)
        align_foot(work, index);
    else if (limb->end != GAIT_NONE)
        align_hand(work, index);
}

/* Limbs are aimed between bodies that stand as people do. */
static bool can_aim(const gt_pairing *pairing, int index) {
    const gt_anatomy *theirs = &pairing->performer.anatomy;
    const gt_anatomy *ours = &pairing->character.anatomy;
    if (!pairing->is_paired[index]) return false;
    return pairing->likeness == GT_LIKE_IN_BODY ||
           (theirs->is_upright && ours->is_upright && theirs->legs[index].bone_count <= 2 &&
            ours->legs[index].bone_count <= 2);
}

/* By the character's node: its only bound child that is far enough to show a direction. */
static void find_only_bones(const gt_pairing *pairing, int *only_bones) {
    enum { SEVERAL_BONES = -2 };
    const gt_rig *rig = &pairing->character;
    for (int node = 0; node < rig->scene->node_count; node++)
        only_bones[node] = node == rig->hips ? SEVERAL_BONES : GAIT_NONE;
    for (int node = 0; node < rig->scene->node_count; node++) {
        int parent = rig->scene->nodes[node].parent;
        if (parent != GAIT_NONE && pairing->bindings[node].sources[0] != GAIT_NONE &&
            gt_vec_distance(gt_rig_position(rig, node), gt_rig_position(rig, parent)) >
                LONG_BONE * rig->body.height)
            only_bones[parent] = only_bones[parent] == GAIT_NONE ? node : SEVERAL_BONES;
    }
}

static void set_offsets(const aligner *work, const int *only_bones) {
    gt_pairing *pairing = work->pairing;
    const gt_rig *to = &pairing->character;
    for (int i = 0; i < to->scene->node_count; i++) {
        int node = to->scene->order[i];
        int parent = to->scene->nodes[node].parent;
        gt_joint_binding *binding = &pairing->bindings[node];
        gt_quat *alignment = &work->alignments[node];
        if (!work->is_set[node]) {
            *alignment = parent == GAIT_NONE ? GT_QUAT_IDENTITY : work->alignments[parent];
            if (only_bones[node] >= 0 && binding->placing != GT_PLACED_IN_WORLD)
                *alignment =
                    swing_bone(pairing, *alignment, node, only_bones[node], SIMILAR_BONE_ANGLE);
        }
        for (int j = 0; j < 2 && binding->sources[j] != GAIT_NONE; j++) {
            gt_quat aligned =
                gt_quat_mul(*alignment, pairing->performer.worlds[binding->sources[j]].rotation);
            binding->offsets[j] = gt_quat_mul(gt_quat_inverse(aligned), to->worlds[node].rotation);
        }
    }
}

/* A straight leg is as long as its bones, but a beast's stands folded. */
static double standing_leg_length(const gt_pairing *pairing, const gt_rig *rig) {
    double sum = 0;
    for (int i = 0; i < rig->anatomy.leg_count; i++) {
        const gt_body_limb *leg = &rig->anatomy.legs[i];
        sum += pairing->is_aimed[0] ? gt_rig_limb_length(rig, leg)
                                    : gt_vec_length(stance_span(rig, leg, 0, leg->bone_count));
    }
    return sum / rig->anatomy.leg_count;
}

static void measure_travel(gt_pairing *pairing) {
    const gt_rig *from = &pairing->performer;
    const gt_rig *to = &pairing->character;
    bool has_legs = from->anatomy.leg_count > 0 && to->anatomy.leg_count > 0;
    pairing->leg_length = has_legs ? standing_leg_length(pairing, to) : to->body.height / 2;
    double theirs = has_legs ? standing_leg_length(pairing, from) : from->body.height / 2;
    pairing->scale = theirs > 0 ? pairing->leg_length / theirs : 1;
    gt_vec source = gt_vec_scale(gt_rig_anchor(from, from->worlds), pairing->scale);
    gt_vec target = gt_rig_anchor(to, to->worlds);
    pairing->origin = gt_vec_sub(target, source);
    pairing->holds_captures = !from->body.skinned;
    if (pairing->likeness == GT_LIKE_IN_BODY) return;
    /* A zero pose that is far from the origin marks where one capture began. */
    bool is_far = gt_vec_length(gt_vec_horizontal(source)) > pairing->leg_length;
    if (is_far && from->file->mesh_count == 0) pairing->holds_captures = true;
    if (is_far && pairing->holds_captures)
        pairing->origin = (gt_vec){target.x, pairing->origin.y, target.z};
    if (pairing->likeness == GT_LIKE_BY_NAME) {
        if (!(source.y > pairing->leg_length / 2)) pairing->origin.y = 0;
        return;
    }
    /* Ankles do not scale with the legs, so heights are taken from them. */
    pairing->origin.y = to->shapes[0].ankle_height - pairing->scale * from->shapes[0].ankle_height;
    if (!pairing->is_aimed[0])
        pairing->origin.y +=
            pairing->scale * stance_span(from, from->anatomy.legs, 0, GT_MAX_LIMB_BONES).y -
            stance_span(to, to->anatomy.legs, 0, GT_MAX_LIMB_BONES).y;
}

gait_status gt_align_joints(gt_pairing *pairing, gt_arena *arena, gait_error *error) {
    const gt_rig *to = &pairing->character;
    int count = to->scene->node_count;
    aligner work = {pairing, GT_ARENA_NEW(arena, gt_quat, count), GT_ARENA_NEW(arena, bool, count)};
    int *only_bones = GT_ARENA_NEW(arena, int, count);
    if (!work.alignments || !work.is_set || !only_bones) return GT_NO_MEMORY(error);
    find_only_bones(pairing, only_bones);
    for (int node = 0; node < count && pairing->likeness != GT_LIKE_BY_NAME; node++)
        if (to->anatomy.parts[node]) only_bones[node] = GAIT_NONE;
    for (int i = 0; i < gt_limb_count(to); i++) {
        pairing->is_aimed[i] = can_aim(pairing, i);
        if (pairing->is_aimed[i]) align_limb(&work, i);
        /* A limb that the caller has paired in another way is aligned bone by bone. */
        const gt_body_limb *limb = &to->anatomy.legs[i];
        for (int bone = 0; !pairing->is_paired[i] && bone < limb->bone_count; bone++)
            only_bones[limb->joints[bone]] =
                bone + 1 < limb->bone_count ? limb->joints[bone + 1] : limb->end;
    }
    for (int i = 0; i < to->anatomy.arm_count; i++) {
        bone_axes arm = upper_bone_axes(to, to->anatomy.leg_count + i, false);
        pairing->elbows[i] = gt_quat_unapply(to->worlds[to->anatomy.arms[i].joints[0]].rotation,
                                             gt_vec_cross(arm.along, arm.across));
    }
    set_offsets(&work, only_bones);
    measure_travel(pairing);
    return GAIT_OK;
}
