/* FBX's Euler angles: degrees about X, Y and Z, applied in one of six orders. */
#ifndef GT_IO_FBX_ANIMATION_EULER_H
#define GT_IO_FBX_ANIMATION_EULER_H

#include "core/rotation.h"

/* The values of RotationOrder. The first axis of a name is applied first. */
typedef enum gt_fbx_order {
    GT_FBX_XYZ,
    GT_FBX_XZY,
    GT_FBX_YZX,
    GT_FBX_YXZ,
    GT_FBX_ZXY,
    GT_FBX_ZYX,
    GT_FBX_ORDERS
} gt_fbx_order;

gt_quat gt_fbx_euler_to_quat(gt_vec degrees, gt_fbx_order order);

/* The middle angle of the result is within 90 degrees of zero. */
gt_vec gt_fbx_quat_to_euler(gt_quat rotation, gt_fbx_order order);

#endif
