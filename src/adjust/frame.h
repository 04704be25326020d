/* Reads and changes single joints of a pose, in float4 math. The leg solver is built on these. */
#ifndef GT_ADJUST_FRAME_H
#define GT_ADJUST_FRAME_H

#include "adjust/float4.h"
#include "pose/pose.h"

/* A transform that scales, then rotates, then translates. */
typedef struct gt_frame {
    gt_float4 origin, rotation, scale;
} gt_frame;

#define GT_FRAME_IDENTITY ((gt_frame){GT_FLOAT4_ZERO, GT_QUAT4_IDENTITY, GT_FLOAT4(1, 1, 1, 1)})

/* A joint's transform relative to its parent. */
static inline gt_frame gt_frame_get(const gait_pose *pose, int joint) {
    gait_transform t = gt_pose_get(pose, joint);
    return (gt_frame){GT_FLOAT4(t.translation.x, t.translation.y, t.translation.z, 0),
                      GT_FLOAT4(t.rotation.x, t.rotation.y, t.rotation.z, t.rotation.w),
                      GT_FLOAT4(t.scale.x, t.scale.y, t.scale.z, 1)};
}

static inline gt_float4 gt_frame_point(const gt_frame *frame, gt_float4 point) {
    return gt_float4_add(frame->origin,
                         gt_quat4_apply(frame->rotation, gt_float4_mul(frame->scale, point)));
}

static inline gt_axes gt_frame_axes(const gt_frame *frame) {
    gt_float4 q = frame->rotation;
    gt_float4 s = frame->scale;
    gt_float4 x = gt_quat4_apply(q, GT_FLOAT4(1, 0, 0, 0));
    gt_float4 y = gt_quat4_apply(q, GT_FLOAT4(0, 1, 0, 0));
    return (gt_axes){gt_float4_mul(x, GT_SPLAT(s, 0)), gt_float4_mul(y, GT_SPLAT(s, 1)),
                     gt_float4_mul(gt_float4_cross(x, y), GT_SPLAT(s, 2)), frame->origin};
}

/* Applies `b`, then `a`. */
static inline gt_axes gt_axes_mul(const gt_axes *a, const gt_axes *b) {
    return (gt_axes){gt_axes_vector(a, b->x), gt_axes_vector(a, b->y), gt_axes_vector(a, b->z),
                     gt_axes_point(a, b->origin)};
}

/* A rotation, or its axis, as it appears on the other side of a scale that may mirror. */
static inline gt_float4 gt_mirrored(gt_float4 rotation, gt_float4 scale) {
    if (gt_fmin(gt_fmin(GT_X(scale), GT_Y(scale)), GT_Z(scale)) > 0) return rotation;
    float x = copysignf(1, GT_X(scale));
    float y = copysignf(1, GT_Y(scale));
    float z = copysignf(1, GT_Z(scale));
    return gt_float4_mul(rotation, GT_FLOAT4(y * z, x * z, x * y, 1));
}

/* Rotates a joint in its parent's space. The quaternion need not be normalized. */
static inline void gt_joint_rotate(gait_pose *pose, int joint, gt_float4 rotation) {
    unsigned rank = (unsigned)pose->skeleton->joints[joint].rank;
    unsigned lane = rank % GT_LANES;
    float(*rows)[GT_LANES] = pose->groups[rank / GT_LANES].rotation;
    pose->moved.groups = gt_imax(pose->moved.groups, (int)(rank / GT_LANES) + 1);
    gt_float4 local = GT_FLOAT4(rows[0][lane], rows[1][lane], rows[2][lane], rows[3][lane]);
    local = gt_quat4_unit(gt_quat4_mul(rotation, local));
    rows[0][lane] = GT_X(local);
    rows[1][lane] = GT_Y(local);
    rows[2][lane] = GT_Z(local);
    rows[3][lane] = GT_W(local);
}

/* Moves a joint in its parent's space. */
static inline void gt_joint_shift(gait_pose *pose, int joint, gt_float4 shift) {
    gait_transform local = gt_pose_get(pose, joint);
    gt_float4 position = gt_float4_add(gt_frame_get(pose, joint).origin, shift);
    local.translation = (gait_vec3){GT_X(position), GT_Y(position), GT_Z(position)};
    gt_pose_set(pose, joint, &local);
}

/* The maps from a joint's space to the character's (`out`), and back (`in`). */
typedef struct gt_joint_space {
    gt_axes out, in;
    float size; /* The joint's scale, which is negative if it mirrors. */
} gt_joint_space;

/* A joint's transform in the character's space, as gt_pose_model gives it. */
gt_axes gt_joint_axes(const gait_pose *pose, int joint);

/* Returns false if the joint is scaled to nothing. */
bool gt_joint_space_of(const gait_pose *pose, int joint, gt_joint_space *space);

/* Converts a rotation from the character's space to the joint's. */
static inline gt_float4 gt_rotation_into(const gt_joint_space *space, gt_float4 rotation) {
    return gt_quat4_make(gt_float4_scale(gt_axes_vector(&space->in, rotation), space->size),
                         GT_W(rotation));
}

/* Moves a joint and rotates it about its origin, by amounts in the character's space. */
void gt_joint_move(gait_pose *pose, int joint, gt_float4 shift, gt_float4 rotation);

#endif
