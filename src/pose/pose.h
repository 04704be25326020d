/* The layout of a pose, and access to single joints for the code that adjusts poses. */
#ifndef GT_POSE_POSE_H
#define GT_POSE_POSE_H

#include "core/affine.h"
#include "pose/skeleton.h"

#define GT_TRANSFORM_IDENTITY ((gait_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})
#define GT_MATRIX_IDENTITY                                                                         \
    {                                                                                              \
        { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 }                                         \
    }

struct gait_pose {
    const gait_skeleton *skeleton;
    gt_group *groups;
    int animated_groups; /* Set by the level of detail. The other groups are at rest. */
    int written_joints;  /* How many joints get matrices. */
    gt_simd_level simd;
    /* Beyond this the pose has the bits of the rest pose, so it need not be written again, and its
     * local matrices are known. Whatever changes a joint must widen it. */
    gt_extent moved;
};

/* The bytes of a pose's groups. */
static inline size_t gt_pose_joints_size(const gait_skeleton *skeleton) {
    return (size_t)skeleton->group_count * sizeof(gt_group);
}

/* The bytes of a pose: its groups, and then a float for each curve. They hold no pointers, and need
 * only a float's alignment. */
static inline size_t gt_pose_size(const gait_skeleton *skeleton) {
    return gt_pose_joints_size(skeleton) + (size_t)skeleton->curve_count * sizeof(float);
}

static inline float *gt_pose_curves(const gait_pose *pose) {
    return (float *)(pose->groups + pose->skeleton->group_count);
}

/* Returns a full-detail pose over gt_pose_size bytes of the caller's memory, without initialising
 * them. */
static inline gait_pose gt_pose_view(const gait_skeleton *skeleton, void *groups) {
    return (gait_pose){skeleton,
                       groups,
                       skeleton->group_count,
                       skeleton->joint_count,
                       skeleton->simd,
                       {skeleton->group_count, skeleton->group_count}};
}

static inline gait_transform gt_group_get(const gt_group *group, int lane) {
    const float(*t)[GT_LANES] = group->translation;
    const float(*r)[GT_LANES] = group->rotation;
    const float(*s)[GT_LANES] = group->scale;
    return (gait_transform){{t[0][lane], t[1][lane], t[2][lane]},
                            {r[0][lane], r[1][lane], r[2][lane], r[3][lane]},
                            {s[0][lane], s[1][lane], s[2][lane]}};
}

static inline void gt_group_set(gt_group *group, int lane, const gait_transform *to) {
    float(*t)[GT_LANES] = group->translation;
    float(*r)[GT_LANES] = group->rotation;
    float(*s)[GT_LANES] = group->scale;
    t[0][lane] = to->translation.x;
    t[1][lane] = to->translation.y;
    t[2][lane] = to->translation.z;
    r[0][lane] = to->rotation.x;
    r[1][lane] = to->rotation.y;
    r[2][lane] = to->rotation.z;
    r[3][lane] = to->rotation.w;
    s[0][lane] = to->scale.x;
    s[1][lane] = to->scale.y;
    s[2][lane] = to->scale.z;
}

/* Returns a joint's local transform. Here and below, `joint` must be a valid index. */
static inline gait_transform gt_pose_get(const gait_pose *pose, int joint) {
    unsigned rank = (unsigned)pose->skeleton->joints[joint].rank;
    return gt_group_get(&pose->groups[rank / GT_LANES], (int)(rank % GT_LANES));
}

/* The rotation must have length 1. */
static inline void gt_pose_set(gait_pose *pose, int joint, const gait_transform *to) {
    unsigned rank = (unsigned)pose->skeleton->joints[joint].rank;
    int end = (int)(rank / GT_LANES) + 1;
    pose->moved = gt_extent_join(pose->moved, (gt_extent){end, end});
    gt_group_set(&pose->groups[rank / GT_LANES], (int)(rank % GT_LANES), to);
}

/* Returns one joint's model transform by walking its ancestors. GAIT_NONE gives the identity, so
 * any joint's parent is a valid argument. */
gt_affine gt_pose_model(const gait_pose *pose, int joint);

/* For tests and benchmarks: limits the pose to instructions no wider than `widest`, and returns
 * those that it will use. A new pose uses the widest that the processor has. */
gt_simd_level gt_pose_set_simd(gait_pose *pose, gt_simd_level widest);

/* Fails if the host's matrices, of `size` bytes each, are NULL or their stride is invalid. */
gait_status gt_check_matrices(const void *matrices, size_t size, size_t stride, gait_error *error);

#endif
