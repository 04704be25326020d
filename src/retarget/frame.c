/* Poses the character for one frame. See frame.h. */
#include "retarget/frame.h"

/* The character's trunk may lean this much more or less than the performer's, as its own posture.
 */
static const double POSTURE_ALLOWANCE = 5 * GT_DEGREE;
/* From the ankle to the ball, in leg lengths, for a performer that shows no longer foot. */
static const double USUAL_FOOT_LENGTH = 0.18;
/* A foot with no toe joint follows a tilt of this much in full, and less of a smaller one. */
static const double RIGID_FOOT_TILT = 80 * GT_DEGREE;
/* A joint within this many radians of its rest needs no keys to stand. */
static const double RESTING_JOINT_ANGLE = 1e-4;

static bool has_source(const gt_retarget_frame *frame, int joint) {
    return frame->pairing->bindings[joint].sources[0] != GAIT_NONE;
}

static bool is_driven(const gt_retarget_frame *frame, int node) {
    const gt_rig *rig = &frame->pairing->character;
    gt_trs rest = gt_trs_from(&rig->scene->nodes[node].rest);
    return has_source(frame, node) || frame->is_pinned[node] || gt_rig_is_rehung(rig, node) ||
           frame->pairing->bindings[node].twist.fraction > 0 ||
           gt_quat_angle(rest.rotation, rig->locals[node].rotation) > RESTING_JOINT_ANGLE ||
           gt_vec_distance(rest.translation, rig->locals[node].translation) > 0;
}

/* Lists the marked nodes, after marking all their ancestors if asked to. */
static gait_status list_marked_nodes(const gait_scene *scene, bool *marks, bool with_ancestors,
                                     gt_arena *arena, gt_node_list *list, gait_error *error) {
    *list = (gt_node_list){GT_ARENA_NEW(arena, int, scene->node_count), 0};
    if (!list->nodes) return GT_NO_MEMORY(error);
    for (int i = scene->node_count - 1; with_ancestors && i >= 0; i--) {
        int parent = scene->nodes[scene->order[i]].parent;
        if (parent != GAIT_NONE) marks[parent] |= marks[scene->order[i]];
    }
    for (int i = 0; i < scene->node_count; i++)
        if (marks[scene->order[i]]) list->nodes[list->count++] = scene->order[i];
    return GAIT_OK;
}

static gait_status list_frame_nodes(gt_retarget_frame *frame, gt_arena *arena, gait_error *error) {
    const gt_rig *rig = &frame->pairing->character;
    bool *core = GT_ARENA_NEW(arena, bool, rig->scene->node_count);
    bool *driven = GT_ARENA_NEW(arena, bool, rig->scene->node_count);
    if (!core || !driven) return GT_NO_MEMORY(error);
    core[rig->hips] = true;
    frame->is_pinned[rig->hips] = true;
    for (int i = 0; i < gt_limb_count(rig); i++) {
        const gt_body_limb *limb = &rig->anatomy.legs[i];
        core[limb->joints[i < rig->anatomy.leg_count ? limb->bone_count - 1 : 0]] = true;
        if (limb->is_detached) frame->is_pinned[limb->end] = true;
    }
    for (int node = 0; node < rig->scene->node_count; node++) {
        const gt_joint_binding *binding = &frame->pairing->bindings[node];
        frame->is_pinned[node] |=
            binding->placing == GT_PLACED_RIDING ||
            (binding->placing == GT_PLACED_IN_WORLD && has_source(frame, node) &&
             frame->poser.nodes[binding->sources[0]].moves);
        frame->positions[node] = gt_rig_position(rig, node);
        driven[node] = is_driven(frame, node);
    }
    GT_TRY(list_marked_nodes(rig->scene, driven, false, arena, &frame->driven, error));
    GT_TRY(list_marked_nodes(rig->scene, core, true, arena, &frame->core, error));
    for (int i = 0; i < frame->core.count; i++)
        driven[frame->core.nodes[i]] = true;
    /* A rehung joint is keyed under its parent in the file, so that is posed too. */
    for (int node = 0; node < rig->scene->node_count; node++)
        if (gt_rig_is_rehung(rig, node) && rig->file->nodes[node].parent != GAIT_NONE)
            driven[rig->file->nodes[node].parent] = true;
    return list_marked_nodes(rig->scene, driven, true, arena, &frame->all, error);
}

static void pose_source_node(gt_retarget_frame *frame, int node) {
    const gt_rig *rig = &frame->pairing->performer;
    frame->sources[node] = gt_world_of(gt_parent_world(rig->file, frame->sources, &rig->base, node),
                                       &frame->poser.nodes[node].local);
}

gait_status gt_frame_init(gt_retarget_frame *frame, const gt_pairing *pairing,
                          const gt_animation *source, gt_arena *arena, gait_error *error) {
    const gait_scene *from = pairing->performer.file;
    const gt_rig *to = &pairing->character;
    size_t count = (size_t)to->scene->node_count;
    *frame = (gt_retarget_frame){.pairing = pairing,
                                 .sources = GT_ARENA_NEW(arena, gt_trs, from->node_count),
                                 .rotations = GT_ARENA_NEW(arena, gt_quat, count),
                                 .positions = GT_ARENA_NEW(arena, gt_vec, count),
                                 .is_pinned = GT_ARENA_NEW(arena, bool, count),
                                 .locals = gt_arena_copy(arena, to->locals, count, sizeof(gt_trs)),
                                 .worlds = gt_arena_copy(arena, to->worlds, count, sizeof(gt_trs))};
    if (!frame->sources || !frame->rotations || !frame->positions || !frame->is_pinned ||
        !frame->locals || !frame->worlds)
        return GT_NO_MEMORY(error);
    GT_TRY(gt_poser_init(&frame->poser, arena, from, source, NULL, error));
    for (int i = 0; i < from->node_count; i++)
        pose_source_node(frame, from->order[i]);
    return list_frame_nodes(frame, arena, error);
}

/* How far a source has slid from its rest, in the character's world. Keys that never change only
 * hold a bone length. */
static gt_vec source_slide(const gt_retarget_frame *frame, int source) {
    const gait_scene *scene = frame->pairing->performer.scene;
    const gt_posed_node *posed = &frame->poser.nodes[source];
    gt_vec translation = posed->local.translation;
    if (gt_rig_is_rehung(&frame->pairing->performer, source))
        translation = gt_local_point(&frame->sources[scene->nodes[source].parent],
                                     frame->sources[source].translation);
    else if (!posed->varies[GAIT_PROPERTY_TRANSLATION])
        return (gt_vec){0, 0, 0};
    gt_vec slide = gt_vec_sub(translation, gt_vec_from(scene->nodes[source].rest.translation));
    return gt_vec_scale(gt_world_vector(&frame->sources[scene->nodes[source].parent], slide),
                        frame->pairing->scale);
}

/* How far a joint has turned in the world from its stance. */
static gt_quat turn_from_stance(const gt_retarget_frame *frame, int joint) {
    return gt_quat_mul(gt_frame_rotation(frame, joint),
                       gt_quat_inverse(frame->pairing->character.worlds[joint].rotation));
}

/* The world rotation of a joint that takes a fraction of a twist. */
static gt_quat twisted_rotation(const gt_retarget_frame *frame, int joint) {
    const gt_bone_twist *twist = &frame->pairing->bindings[joint].twist;
    gt_quat carried = turn_from_stance(frame, twist->bone);
    gt_quat against = gt_quat_mul(gt_quat_inverse(carried), turn_from_stance(frame, twist->toward));
    double sine = gt_vec_dot((gt_vec){against.x, against.y, against.z}, twist->axis);
    double angle = 2 * gt_atan2(against.w < 0 ? -sine : sine, fabs(against.w));
    /* Half a turn could be either way round, and a bone that points backwards has no twist to speak
     * of. The twist fades near both, and does not flip. */
    angle *= 1 - gt_ramp(fabs(angle), 140 * GT_DEGREE, 180 * GT_DEGREE);
    angle *= gt_ramp(gt_hypot(sine, against.w), 0, 0.4);
    return gt_quat_mul(gt_quat_mul(carried, gt_quat_about(twist->axis, twist->fraction * angle)),
                       frame->pairing->character.worlds[joint].rotation);
}

static void solve_frame_nodes(gt_retarget_frame *frame, const gt_node_list *list) {
    const gt_rig *rig = &frame->pairing->character;
    for (int i = 0; i < list->count; i++) {
        int node = list->nodes[i];
        const gt_joint_binding *binding = &frame->pairing->bindings[node];
        const gt_trs *parent = gt_parent_world(rig->scene, frame->worlds, &rig->base, node);
        gt_trs *local = &frame->locals[node];
        if (binding->twist.fraction > 0)
            local->rotation = gt_local_rotation(parent, twisted_rotation(frame, node));
        else if (has_source(frame, node) || binding->placing == GT_PLACED_RIDING)
            local->rotation = gt_local_rotation(parent, frame->rotations[node]);
        if (frame->is_pinned[node])
            local->translation = gt_local_point(parent, frame->positions[node]);
        else if (binding->placing == GT_PLACED_SLIDING)
            local->translation =
                gt_vec_add(rig->locals[node].translation,
                           gt_local_vector(parent, source_slide(frame, binding->sources[0])));
        frame->worlds[node] = gt_world_of(parent, local);
    }
}

static void turn_joint(gt_retarget_frame *frame, int joint, gt_quat turn) {
    frame->rotations[joint] = gt_quat_mul(turn, frame->rotations[joint]);
}

static void follow_sources(gt_retarget_frame *frame) {
    const gt_pairing *pairing = frame->pairing;
    for (int i = 0; i < frame->driven.count; i++) {
        int joint = frame->driven.nodes[i];
        const gt_joint_binding *binding = &pairing->bindings[joint];
        if (binding->placing == GT_PLACED_RIDING) frame->rotations[joint] = GT_QUAT_IDENTITY;
        if (!has_source(frame, joint)) continue;
        const gt_trs *source = &frame->sources[binding->sources[0]];
        gt_quat rotation = gt_quat_mul(source->rotation, binding->offsets[0]);
        if (binding->blend > 0)
            rotation = gt_quat_slerp(
                rotation,
                gt_quat_mul(frame->sources[binding->sources[1]].rotation, binding->offsets[1]),
                binding->blend);
        frame->rotations[joint] = rotation;
        if (binding->placing != GT_PLACED_IN_WORLD) continue;
        gt_vec moved = gt_vec_sub(source->translation,
                                  gt_rig_position(&pairing->performer, binding->sources[0]));
        frame->positions[joint] = gt_vec_add(
            gt_rig_position(&pairing->character, joint),
            gt_vec_add(gt_vec_scale(moved, pairing->scale), gt_vec_horizontal(frame->shift)));
    }
}

/* Points a limb's bones along the performer's. A constant offset does not do that where the
 * performer's joints slide, or where one limb has fewer bones. */
static void aim_limb_bones(gt_retarget_frame *frame, int index) {
    const gt_rig *from = &frame->pairing->performer;
    const gt_rig *to = &frame->pairing->character;
    const gt_body_limb *theirs = &from->anatomy.legs[index];
    const gt_body_limb *ours = &to->anatomy.legs[index];
    bool is_alike = ours->bone_count == theirs->bone_count;
    for (int bone = 0; bone < ours->bone_count; bone++) {
        int joint = ours->joints[bone];
        gt_vec axis = gt_quat_unapply(to->worlds[joint].rotation,
                                      gt_rig_limb_span(to, to->worlds, ours, bone, bone + 1));
        gt_vec wanted = gt_rig_limb_span(from, frame->sources, theirs, is_alike ? bone : 0,
                                         is_alike ? bone + 1 : theirs->bone_count);
        turn_joint(frame, joint, gt_swing(gt_quat_apply(frame->rotations[joint], axis), wanted));
    }
}

/* Turns the spine as a whole. The head and limbs keep their directions. */
static void turn_spine(gt_retarget_frame *frame, gt_vec axis, double angle) {
    const gt_anatomy *anatomy = &frame->pairing->character.anatomy;
    gt_quat turn = gt_quat_about(gt_vec_unit(axis), angle);
    if (anatomy->spine.count == 0 || !anatomy->is_upright) turn_joint(frame, anatomy->hips, turn);
    for (int i = 0; i < anatomy->spine.count; i++)
        turn_joint(frame, anatomy->spine.joints[i], turn);
    solve_frame_nodes(frame, &frame->core);
}

/* Keeps the line from the hips to the shoulders near the performer's, so the body is in balance. */
static void lean_trunk(gt_retarget_frame *frame) {
    const gt_anatomy *theirs = &frame->pairing->performer.anatomy;
    const gt_anatomy *ours = &frame->pairing->character.anatomy;
    gt_vec wanted = gt_vec_sub(gt_pair_middle(frame->sources, theirs->arms),
                               gt_pair_middle(frame->sources, theirs->legs));
    /* The spine turns about its base and not about the hips, so one step leaves an error. */
    for (int step = 0; step < 2; step++) {
        gt_vec shoulders = gt_pair_middle(frame->worlds, ours->arms);
        gt_vec trunk = gt_vec_sub(shoulders, gt_pair_middle(frame->worlds, ours->legs));
        if (step == 0) {
            double gap = gt_angle_between(wanted, trunk);
            double kept = POSTURE_ALLOWANCE / gt_hypot(gap, POSTURE_ALLOWANCE);
            wanted = gt_vec_lerp(gt_vec_unit(wanted), gt_vec_unit(trunk), kept);
        }
        int base = ours->spine.count > 0 ? ours->spine.joints[0] : ours->hips;
        double lever = gt_max(gt_vec_length(trunk) / 2,
                              gt_vec_distance(shoulders, frame->worlds[base].translation));
        if (!(lever > 0)) return;
        turn_spine(frame, gt_vec_cross(trunk, wanted),
                   gt_angle_between(trunk, wanted) * gt_vec_length(trunk) / lever);
    }
}

/* Scales a joint's tilt from flat by a factor, and keeps its heading. */
static void scale_tilt(gt_retarget_frame *frame, int joint, double factor) {
    const gt_rig *rig = &frame->pairing->character;
    gt_vec up =
        gt_quat_apply(frame->rotations[joint], gt_quat_unapply(rig->worlds[joint].rotation, GT_UP));
    /* A foot that is nearly upside down is not rolling on the ground. */
    double fraction = (1 - factor) * gt_ramp(up.y, -0.6, 0.3);
    turn_joint(frame, joint, gt_quat_slerp(GT_QUAT_IDENTITY, gt_swing(up, GT_UP), fraction));
}

/* A foot that is large for its leg rolls less, or it would throw the ankle about. */
static void limit_foot_roll(gt_retarget_frame *frame, int index) {
    const gt_pairing *pairing = frame->pairing;
    const gt_body_limb *leg = &pairing->character.anatomy.legs[index];
    if (leg->end == GAIT_NONE) return;
    double theirs = gt_max(pairing->scale * gt_vec_length(pairing->performer.shapes[index].ball),
                           USUAL_FOOT_LENGTH * pairing->leg_length);
    double ours = gt_vec_length(pairing->character.shapes[index].ball);
    /* One that cannot bend at the ball would stand on its very tip. It also stays flat for longer.
     */
    bool is_rigid = !gt_has_toe_joint(&pairing->character, leg);
    double kept = ours > theirs ? theirs / ours : 1;
    if (is_rigid) {
        gt_vec up = gt_quat_apply(turn_from_stance(frame, leg->end), GT_UP);
        kept =
            gt_min(theirs / 2 / ours, 1) * gt_ramp(gt_angle_between(up, GT_UP), 0, RIGID_FOOT_TILT);
    }
    if (!(kept < 1)) return;
    const gt_body_limb *source = &pairing->performer.anatomy.legs[index];
    gt_vec shin = gt_rig_limb_span(&pairing->performer, frame->sources, source, source->bone_count,
                                   source->bone_count - 1);
    double factor = gt_lerp(1, kept, gt_ramp(gt_vec_unit(shin).y, 0, 0.6));
    scale_tilt(frame, leg->end, factor);
    if (leg->toe != GAIT_NONE) scale_tilt(frame, leg->toe, factor);
}

/* Hips that are wide for their legs sway less, or they would pump the knees. */
static void limit_hip_sway(gt_retarget_frame *frame) {
    const gt_pairing *pairing = frame->pairing;
    const gt_rig *rig = &pairing->character;
    const gt_body_limb *legs = pairing->performer.anatomy.legs;
    gt_vec across = gt_vec_sub(frame->sources[legs[0].joints[0]].translation,
                               frame->sources[legs[1].joints[0]].translation);
    double theirs = pairing->scale * gt_vec_length(across);
    gt_vec standing = gt_vec_sub(gt_rig_position(rig, rig->anatomy.legs[0].joints[0]),
                                 gt_rig_position(rig, rig->anatomy.legs[1].joints[0]));
    double ours = gt_vec_length(standing);
    if (ours <= theirs) return;
    /* A body that lies on its side is not swaying. */
    double fraction = (1 - theirs / ours) * (1 - gt_ramp(fabs(gt_vec_unit(across).y), 0.25, 0.8));
    gt_quat turn =
        gt_quat_slerp(GT_QUAT_IDENTITY, gt_swing(across, gt_vec_horizontal(across)), fraction);
    /* It is the line between the hip joints that is matched. A performer's pelvis may stand askew
     * to it, which wide hips would show as a limp. */
    gt_vec posed = gt_quat_apply(turn_from_stance(frame, rig->anatomy.pelvis), standing);
    if (pairing->bindings[rig->anatomy.pelvis].sources[0] == pairing->performer.anatomy.pelvis)
        turn = gt_quat_mul(turn, gt_swing(posed, across));
    for (int joint = rig->anatomy.pelvis; joint != rig->scene->nodes[rig->hips].parent;
         joint = rig->scene->nodes[joint].parent)
        turn_joint(frame, joint, turn);
}

/* In a pose of a beast, the line from its hind hips to its front ones. */
static gt_vec trunk_of_beast(const gt_anatomy *anatomy, const gt_trs *worlds) {
    return gt_vec_sub(gt_pair_middle(worlds, &anatomy->legs[anatomy->leg_count - 2]),
                      gt_pair_middle(worlds, anatomy->legs));
}

/* Swings a beast's trunk as far from its stance as the performer's, however their spines share the
 * bend, and then raises its front. */
static void pitch_trunk(gt_retarget_frame *frame, double front_lift) {
    const gt_rig *from = &frame->pairing->performer;
    const gt_rig *to = &frame->pairing->character;
    gt_quat carried = turn_from_stance(frame, to->anatomy.pelvis);
    gt_quat swing = gt_swing(gt_quat_apply(carried, trunk_of_beast(&from->anatomy, from->worlds)),
                             trunk_of_beast(&from->anatomy, frame->sources));
    gt_vec wanted =
        gt_quat_apply(gt_quat_mul(swing, carried), trunk_of_beast(&to->anatomy, to->worlds));
    gt_vec trunk = trunk_of_beast(&to->anatomy, frame->worlds);
    turn_spine(frame, gt_vec_cross(trunk, wanted), gt_angle_between(trunk, wanted));
    turn_spine(frame, gt_vec_cross(wanted, GT_UP), gt_atan2(front_lift, gt_vec_length(trunk)));
}

/* A leg that keeps its own posture swings and shortens, from end to end, as the performer's does.
 * Copied rotations alone do not do that where the two legs bend in other places. */
static void match_leg_span(gt_retarget_frame *frame, int index) {
    const gt_rig *from = &frame->pairing->performer;
    const gt_rig *to = &frame->pairing->character;
    const gt_body_limb *theirs = &from->anatomy.legs[index];
    const gt_body_limb *ours = &to->anatomy.legs[index];
    gt_vec standing = gt_rig_limb_span(from, from->worlds, theirs, 0, theirs->bone_count);
    gt_vec posed = gt_rig_limb_span(from, frame->sources, theirs, 0, theirs->bone_count);
    if (!(gt_vec_length(standing) > 0)) return;
    /* The stances are turned with the hips, so that only the leg's own swing is left. */
    gt_quat carried = turn_from_stance(frame, to->anatomy.pelvis);
    gt_vec span =
        gt_quat_apply(gt_quat_mul(gt_swing(gt_quat_apply(carried, standing), posed), carried),
                      gt_rig_limb_span(to, to->worlds, ours, 0, ours->bone_count));
    span = gt_vec_scale(span, gt_vec_length(posed) / gt_vec_length(standing));
    gt_frame_reach(frame, ours, gt_rig_standing_hinge(to, ours),
                   gt_vec_add(frame->worlds[ours->joints[0]].translation, span));
}

void gt_frame_follow(gt_retarget_frame *frame, double time, gt_body_offset offset) {
    const gt_pairing *pairing = frame->pairing;
    const gt_rig *rig = &pairing->character;
    gt_poser_seek(&frame->poser, time);
    for (int i = 0; i < frame->poser.active_count; i++)
        pose_source_node(frame, frame->poser.active[i]);
    follow_sources(frame);
    bool adapts = pairing->likeness == GT_LIKE_IN_LIMBS;
    for (int i = 0; adapts && i < gt_limb_count(rig); i++)
        if (pairing->is_aimed[i]) aim_limb_bones(frame, i);
    for (int i = 0; adapts && i < rig->anatomy.leg_count; i++)
        if (pairing->is_aimed[i]) limit_foot_roll(frame, i);
    if (adapts && pairing->is_aimed[0]) limit_hip_sway(frame);
    solve_frame_nodes(frame, &frame->core);
    if (adapts && rig->anatomy.arm_count > 0 && pairing->is_aimed[rig->anatomy.leg_count])
        lean_trunk(frame);
    if (adapts && rig->anatomy.leg_count > 2) pitch_trunk(frame, offset.lifts[1] - offset.lifts[0]);
    for (int i = 0; adapts && i < rig->anatomy.leg_count; i++)
        if (pairing->is_paired[i] && !pairing->is_aimed[i]) match_leg_span(frame, i);

    gt_vec anchor =
        gt_vec_scale(gt_rig_anchor(&pairing->performer, frame->sources), pairing->scale);
    anchor = gt_vec_add(anchor, gt_vec_add(pairing->origin, frame->shift));
    anchor = gt_vec_add(anchor, offset.sway);
    anchor.y += offset.lifts[0];
    frame->positions[rig->hips] = gt_vec_add(frame->positions[rig->hips],
                                             gt_vec_sub(anchor, gt_rig_anchor(rig, frame->worlds)));
    solve_frame_nodes(frame, &frame->core);
}

void gt_frame_raise(gt_retarget_frame *frame, double height) {
    frame->positions[frame->pairing->character.hips].y += height;
    solve_frame_nodes(frame, &frame->core);
}

void gt_frame_leg_halves(const gt_retarget_frame *frame, const gt_body_limb *leg,
                         gt_vec halves[2]) {
    gt_vec ankle = gt_rig_bone_end(&frame->pairing->character, frame->worlds, leg);
    gt_vec knee =
        leg->bone_count > 1 ? frame->worlds[leg->joints[gt_leg_knee(leg)]].translation : ankle;
    halves[0] = gt_vec_sub(knee, frame->worlds[leg->joints[0]].translation);
    halves[1] = gt_vec_sub(ankle, knee);
}

/* Limits the distance from hip to ankle. A leg takes half of the slack that it has left as asked,
 * and approaches the rest asymptotically, because a knee near straight turns fast for little reach.
 */
static double soften_reach(double wanted, double current, double longest) {
    double half_slack = (longest - current) / 2;
    double beyond = wanted - current - half_slack;
    if (beyond <= 0) return wanted;
    return half_slack > 0 ? longest - half_slack * gt_exp(-beyond / half_slack) : current;
}

/* The rotation about a unit hinge that makes a leg `distance` long: two-bone IK. */
static gt_quat knee_rotation(const gt_vec halves[2], gt_vec hinge, double distance) {
    double lengthwise = gt_vec_dot(halves[0], hinge) * gt_vec_dot(halves[1], hinge);
    double cosine = gt_vec_dot(halves[0], halves[1]) - lengthwise;
    double sine = gt_vec_dot(gt_vec_cross(halves[0], halves[1]), hinge);
    double radius = gt_hypot(cosine, sine);
    if (!(radius > 0)) return GT_QUAT_IDENTITY;
    double squares = gt_vec_dot(halves[0], halves[0]) + gt_vec_dot(halves[1], halves[1]);
    double longest = sqrt(squares + 2 * (lengthwise + radius));
    distance = soften_reach(distance, gt_vec_length(gt_vec_add(halves[0], halves[1])), longest);
    double bend = gt_acos(((distance * distance - squares) / 2 - lengthwise) / radius);
    return gt_quat_about(hinge, bend - gt_atan2(sine, cosine));
}

void gt_frame_reach(gt_retarget_frame *frame, const gt_body_limb *leg, gt_vec hinge, gt_vec goal) {
    int knee = gt_leg_knee(leg);
    gt_vec halves[2];
    gt_frame_leg_halves(frame, leg, halves);
    gt_vec wanted = gt_vec_sub(goal, frame->worlds[leg->joints[0]].translation);
    gt_quat bend =
        knee_rotation(halves, gt_quat_apply(frame->rotations[leg->joints[knee - 1]], hinge),
                      gt_vec_length(wanted));
    gt_quat swing = gt_swing(gt_vec_add(halves[0], gt_quat_apply(bend, halves[1])), wanted);
    for (int bone = 0; bone < leg->bone_count; bone++)
        turn_joint(frame, leg->joints[bone], bone < knee ? swing : gt_quat_mul(swing, bend));
}

/* Keeps a joint where it rests relative to another. */
static void carry_joint(gt_retarget_frame *frame, int joint, int mount) {
    const gt_rig *rig = &frame->pairing->character;
    gt_quat turn = turn_from_stance(frame, mount);
    gt_vec offset = gt_vec_sub(gt_rig_position(rig, joint), gt_rig_position(rig, mount));
    frame->rotations[joint] = gt_quat_mul(turn, rig->worlds[joint].rotation);
    frame->positions[joint] =
        gt_vec_add(frame->worlds[mount].translation, gt_quat_apply(turn, offset));
}

void gt_frame_finish(gt_retarget_frame *frame) {
    const gt_pairing *pairing = frame->pairing;
    const gt_rig *rig = &pairing->character;
    if (rig->anatomy.leg_count > 0 && rig->anatomy.legs[0].is_detached)
        solve_frame_nodes(frame, &frame->core);
    for (int i = 0; i < rig->anatomy.leg_count; i++) {
        const gt_body_limb *leg = &rig->anatomy.legs[i];
        if (leg->is_detached) frame->positions[leg->end] = gt_rig_bone_end(rig, frame->worlds, leg);
    }
    solve_frame_nodes(frame, &frame->all);
    bool has_riders = false;
    for (int i = 0; i < frame->driven.count; i++) {
        const gt_joint_binding *binding = &pairing->bindings[frame->driven.nodes[i]];
        if (binding->placing != GT_PLACED_RIDING) continue;
        carry_joint(frame, frame->driven.nodes[i], binding->mount);
        has_riders = true;
    }
    if (has_riders) solve_frame_nodes(frame, &frame->all);
}
