/* Single joints of a pose, in quads. */
#ifndef GT_ADJUST_FRAME_H
#define GT_ADJUST_FRAME_H

#include "adjust/quad.h"
#include "pose/pose.h"

/* Scales, turns, then moves. */
typedef struct gt_frame {
    gt_quad origin, turn, scale;
} gt_frame;

#define GT_FRAME_IDENTITY ((gt_frame){GT_QUAD_ZERO, GT_NO_TURN, GT_QUAD(1, 1, 1, 1)})

/* A joint relative to its parent. */
static inline gt_frame gt_frame_get(const gait_pose *pose, int joint) {
    gait_transform t = gt_pose_get(pose, joint);
    return (gt_frame){GT_QUAD(t.translation.x, t.translation.y, t.translation.z, 0),
                      GT_QUAD(t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w),
                      GT_QUAD(t.scale.x, t.scale.y, t.scale.z, 1)};
}

static inline gt_quad gt_frame_point(const gt_frame *frame, gt_quad point) {
    return gt_quad_add(frame->origin, gt_turn_apply(frame->turn, gt_quad_mul(frame->scale, point)));
}

static inline gt_axes gt_frame_axes(const gt_frame *frame) {
    gt_quad q = frame->turn, s = frame->scale;
    gt_quad x = gt_turn_apply(q, GT_QUAD(1, 0, 0, 0)), y = gt_turn_apply(q, GT_QUAD(0, 1, 0, 0));
    return (gt_axes){gt_quad_mul(x, GT_SPLAT(s, 0)), gt_quad_mul(y, GT_SPLAT(s, 1)),
                     gt_quad_mul(gt_quad_cross(x, y), GT_SPLAT(s, 2)), frame->origin};
}

/* Applies `b`, then `a`. */
static inline gt_axes gt_axes_mul(const gt_axes *a, const gt_axes *b) {
    return (gt_axes){gt_axes_vector(a, b->x), gt_axes_vector(a, b->y), gt_axes_vector(a, b->z),
                     gt_axes_point(a, b->origin)};
}

/* A turn, or its axis, as it is seen on the other side of a scale, which may mirror. */
static inline gt_quad gt_mirrored(gt_quad turn, gt_quad scale) {
    if (gt_fmin(gt_fmin(GT_X(scale), GT_Y(scale)), GT_Z(scale)) > 0) return turn;
    float x = copysignf(1, GT_X(scale)), y = copysignf(1, GT_Y(scale)),
          z = copysignf(1, GT_Z(scale));
    return gt_quad_mul(turn, GT_QUAD(y * z, x * z, x * y, 1));
}

/* Turns a joint in its parent's space. The turn need not have length 1. */
static inline void gt_joint_turn(gait_pose *pose, int joint, gt_quad turn) {
    gait_transform local = gt_pose_get(pose, joint);
    turn = gt_turn_unit(gt_turn_mul(turn, gt_frame_get(pose, joint).turn));
    local.rotation = (gait_quat){GT_X(turn), GT_Y(turn), GT_Z(turn), GT_W(turn)};
    gt_pose_set(pose, joint, &local);
}

/* Moves a joint in its parent's space. */
static inline void gt_joint_shift(gait_pose *pose, int joint, gt_quad shift) {
    gait_transform local = gt_pose_get(pose, joint);
    gt_quad place = gt_quad_add(gt_frame_get(pose, joint).origin, shift);
    local.translation = (gait_vec3){GT_X(place), GT_Y(place), GT_Z(place)};
    gt_pose_set(pose, joint, &local);
}

/* A joint's space, and the way back from the character's. */
typedef struct gt_mount {
    gt_axes out, in;
    float size; /* its scale; negative if it mirrors */
} gt_mount;

/* As gt_pose_model. */
gt_axes gt_joint_axes(const gait_pose *pose, int joint);

/* False if the joint is scaled to nothing. */
bool gt_mount_of(const gait_pose *pose, int joint, gt_mount *mount);

/* A turn of the character's space, as it is in the mount's. */
static inline gt_quad gt_mount_turn(const gt_mount *mount, gt_quad turn) {
    return gt_turn_of(gt_quad_scale(gt_axes_vector(&mount->in, turn), mount->size), GT_W(turn));
}

/* Moves and turns a joint about its origin, by amounts in the character's space. */
void gt_joint_move(gait_pose *pose, int joint, gt_quad shift, gt_quad turn);

#endif
