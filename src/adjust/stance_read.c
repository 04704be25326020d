/* Reads legs from a pose, through their own chains alone. */
#include "adjust/stance.h"

bool gt_stance_begin(gt_stance *stance, const gait_legs *legs, gait_pose *pose) {
    stance->legs = legs;
    stance->pose = pose;
    stance->read = 0;
    return gt_mount_of(pose, legs->pelvis, &stance->pelvis);
}

static inline gt_frame frame_below(const gt_frame *parent, const gt_frame *local) {
    return (gt_frame){gt_frame_point(parent, local->origin),
                      gt_turn_mul(parent->turn, gt_mirrored(local->turn, parent->scale)),
                      gt_quad_mul(parent->scale, local->scale)};
}

/* Returns the frame of the path's last joint. */
static gt_frame walk_down(const gt_leg *leg, const gait_pose *pose, gt_limb *limb) {
    gt_frame frame = GT_FRAME_IDENTITY;
    for (int i = 0, bone = 0; i < leg->path_count; i++) {
        gt_frame local = gt_frame_get(pose, leg->path[i]);
        limb->parents[bone] = frame;
        frame = i ? frame_below(&frame, &local) : local;
        if (bone < leg->bone_count && leg->path[i] == leg->joints[bone])
            limb->places[bone++] = frame.origin;
    }
    return frame;
}

static gt_quad point_in_foot(const gt_leg *leg, const gait_pose *pose, const gt_foot_point *point) {
    int joint = point->joint;
    bool is_joint = point->is_joint && joint != leg->foot;
    gt_quad place = is_joint ? gt_frame_get(pose, joint).origin : gt_quad_from(point->place);
    if (is_joint) joint = gt_joint_parent(pose->skeleton, joint);
    for (; joint != leg->foot; joint = gt_joint_parent(pose->skeleton, joint)) {
        gt_frame local = gt_frame_get(pose, joint);
        place = gt_frame_point(&local, place);
    }
    return place;
}

gt_limb *gt_stance_read(gt_stance *stance, int index) {
    const gt_leg *leg = &stance->legs->legs[index];
    gt_limb *limb = &stance->limbs[index];
    gt_frame last = walk_down(leg, stance->pose, limb);
    gt_axes foot = gt_frame_axes(&last);
    foot = leg->kind == GT_LEG_DETACHED ? gt_joint_axes(stance->pose, leg->foot)
                                        : gt_axes_mul(&stance->pelvis.out, &foot);
    limb->points[0] = foot.origin;
    for (int i = leg->points[0].is_joint; i < leg->point_count; i++)
        limb->points[i] = gt_axes_point(&foot, point_in_foot(leg, stance->pose, &leg->points[i]));
    limb->side = gt_axes_vector(&foot, gt_quad_from(leg->side));
    gt_quad *places = limb->places;
    places[leg->bone_count] = leg->kind == GT_LEG_JOINED
                                  ? last.origin
                                  : gt_axes_point(&stance->pelvis.in, limb->points[0]);
    float length = 0;
    for (int i = 0; i < leg->bone_count; i++) {
        limb->bones[i] = gt_quad_distance(places[i], places[i + 1]);
        length += limb->bones[i];
    }
    limb->length = length;
    limb->span = gt_quad_distance(places[0], places[leg->bone_count]);
    limb->shift = GT_QUAD_ZERO;
    limb->turn = GT_NO_TURN;
    limb->grip = 1;
    stance->read |= 1U << index;
    return limb;
}
