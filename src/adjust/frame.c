/* The operations of frame.h that walk up the hierarchy. */
#include "adjust/frame.h"

gt_axes gt_joint_axes(const gait_pose *pose, int joint) {
    gt_frame frame = joint == GAIT_NONE ? GT_FRAME_IDENTITY : gt_frame_get(pose, joint);
    gt_axes axes = gt_frame_axes(&frame);
    while (joint != GAIT_NONE && pose->skeleton->joints[joint].parent != GAIT_NONE) {
        joint = pose->skeleton->joints[joint].parent;
        frame = gt_frame_get(pose, joint);
        gt_axes above = gt_frame_axes(&frame);
        axes = gt_axes_mul(&above, &axes);
    }
    return axes;
}

bool gt_joint_space_of(const gait_pose *pose, int joint, gt_joint_space *space) {
    space->out = gt_joint_axes(pose, joint);
    float determinant = gt_axes_invert(&space->out, &space->in);
    space->size = copysignf(gt_float4_length(space->out.y), determinant);
    return determinant != 0;
}

void gt_joint_move(gait_pose *pose, int joint, gt_float4 shift, gt_float4 rotation) {
    gt_joint_space parent;
    if (!gt_joint_space_of(pose, pose->skeleton->joints[joint].parent, &parent)) return;
    gt_joint_shift(pose, joint, gt_axes_vector(&parent.in, shift));
    gt_joint_rotate(pose, joint, gt_rotation_into(&parent, rotation));
}
