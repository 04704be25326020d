/* Reads legs from a pose, through their own chains alone. */
#include "adjust/stance.h"

/* In heights: a foot rolls on to a point that is this much lower than the one it stands on. */
static const double ROLL = 0.001;

static inline gt_trs local_of(const gait_pose *pose, int joint) {
    gait_transform floats = gt_pose_get(pose, joint);
    return (gt_trs){gt_vec_from(floats.translation), gt_quat_from(floats.rotation),
                    gt_vec_from(floats.scale)};
}

static inline gt_vec point_from(const gt_trs *frame, gt_vec point) {
    return gt_vec_add(frame->translation,
                      gt_quat_apply(frame->rotation, gt_vec_times(frame->scale, point)));
}

static inline gt_trs frame_below(const gt_trs *parent, const gt_trs *local) {
    gt_vec axis = gt_mirrored(gt_quat_axis(local->rotation), parent->scale);
    return (gt_trs){point_from(parent, local->translation),
                    gt_quat_mul(parent->rotation, gt_quat_of(axis, local->rotation.w)),
                    gt_vec_times(parent->scale, local->scale)};
}

bool gt_stance_begin(gt_stance *stance, const gait_legs *legs, gait_pose *pose) {
    stance->legs = legs;
    stance->pose = pose;
    stance->read = 0;
    stance->pelvis = gt_pose_model(pose, legs->pelvis);
    return gt_affine_invert(&stance->pelvis, &stance->to_pelvis);
}

/* Returns the frame of the path's last joint. */
static gt_trs walk_down(const gt_leg *leg, const gait_pose *pose, gt_limb *limb) {
    gt_trs frame = {{0, 0, 0}, GT_QUAT_IDENTITY, {1, 1, 1}};
    for (int i = 0, bone = 0; i < leg->path_count; i++) {
        gt_trs local = local_of(pose, leg->path[i]);
        limb->parents[bone] = frame;
        frame = i ? frame_below(&frame, &local) : local;
        if (bone < leg->bone_count && leg->path[i] == leg->joints[bone])
            limb->places[bone++] = frame.translation;
    }
    return frame;
}

static void read_points(const gt_leg *leg, const gait_pose *pose, const gt_affine *foot,
                        gt_limb *limb) {
    for (int i = 0; i < leg->point_count; i++) {
        gt_vec place = leg->points[i].place;
        for (int joint = leg->points[i].joint; joint != leg->foot;
             joint = gt_joint_parent(pose->skeleton, joint)) {
            gt_trs local = local_of(pose, joint);
            bool at_origin = place.x == 0 && place.y == 0 && place.z == 0;
            place = at_origin ? local.translation : point_from(&local, place);
        }
        limb->points[i] = gt_affine_point(foot, place);
    }
    limb->side = gt_affine_vector(foot, leg->side);
}

gt_limb *gt_stance_read(gt_stance *stance, int index) {
    const gt_leg *leg = &stance->legs->legs[index];
    gt_limb *limb = &stance->limbs[index];
    gt_trs last = walk_down(leg, stance->pose, limb);
    gt_affine foot = gt_affine_compose(&last);
    foot = leg->kind == GT_LEG_DETACHED ? gt_pose_model(stance->pose, leg->foot)
                                        : gt_affine_mul(&stance->pelvis, &foot);
    read_points(leg, stance->pose, &foot, limb);
    gt_vec *places = limb->places;
    places[leg->bone_count] = leg->kind == GT_LEG_JOINED
                                  ? last.translation
                                  : gt_affine_point(&stance->to_pelvis, limb->points[0]);
    limb->length = 0;
    for (int i = 0; i < leg->bone_count; i++)
        limb->length += limb->bones[i] = gt_vec_distance(places[i], places[i + 1]);
    limb->span = gt_vec_distance(places[0], places[leg->bone_count]);
    limb->shift = (gt_vec){0, 0, 0};
    limb->turn = GT_QUAT_IDENTITY;
    limb->grip = 1;
    stance->read |= 1U << index;
    return limb;
}

int gt_leg_pivot(const gait_legs *legs, const gt_leg *leg, const gt_vec *points, int held) {
    double lowest = gt_limb_clearance(leg, points, held) - ROLL * legs->skeleton->height;
    for (int i = 0; i < leg->point_count; i++)
        if (gt_limb_clearance(leg, points, i) < lowest)
            lowest = gt_limb_clearance(leg, points, i), held = i;
    return held;
}
