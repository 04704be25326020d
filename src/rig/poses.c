/* The sampled poses that legs are found from, and measures of how joints move in them. */
#include "rig/legs.h"

enum { MAX_POSED_JOINTS = 1 << 18 }; /* That is 25 MB. A huge skeleton is sampled in fewer poses. */

gait_status gt_poses_init(gt_poses *poses, const gait_skeleton *skeleton, gt_arena *arena,
                          gait_error *error) {
    int joints = skeleton->joint_count;
    int capacity = gt_imin(GT_MAX_POSES, MAX_POSED_JOINTS / joints);
    *poses = (gt_poses){.skeleton = skeleton,
                        .models = GT_ARENA_NEW(arena, gt_affine, capacity * joints),
                        .capacity = capacity,
                        .sizes = GT_ARENA_NEW(arena, int, joints)};
    if (!poses->models || !poses->sizes) return GT_NO_MEMORY(error);
    for (int rank = joints - 1; rank >= 0; rank--) {
        gt_link link = skeleton->links[rank];
        poses->sizes[link.joint]++;
        if (link.parent != GAIT_NONE) poses->sizes[link.parent] += poses->sizes[link.joint];
    }
    return GAIT_OK;
}

void gt_poses_add(gt_poses *poses, const gait_pose *pose) {
    const gait_skeleton *skeleton = poses->skeleton;
    gt_affine *models = poses->models + (size_t)poses->count++ * (size_t)skeleton->joint_count;
    for (int rank = 0; rank < skeleton->joint_count; rank++) {
        gt_link link = skeleton->links[rank];
        gait_transform floats = gt_pose_get(pose, link.joint);
        gt_trs parts = gt_trs_from(&floats);
        gt_affine local = gt_affine_compose(&parts);
        models[link.joint] =
            link.parent == GAIT_NONE ? local : gt_affine_mul(&models[link.parent], &local);
    }
}

double gt_poses_distance(const gt_poses *poses, int joint, gt_contact to) {
    double sum = 0;
    for (int i = 0; i < poses->count; i++) {
        gt_vec point = gt_affine_point(gt_poses_model(poses, i, to.node), gt_vec_from(to.point));
        sum += gt_vec_distance(gt_poses_model(poses, i, joint)->origin, point);
    }
    return sum / poses->count;
}

bool gt_poses_mean_position(const gt_poses *poses, int joint, int frame, gt_contact *mean) {
    gt_vec sum = {0, 0, 0};
    for (int i = 0; i < poses->count; i++) {
        gt_affine inverse;
        if (!gt_affine_invert(gt_poses_model(poses, i, frame), &inverse)) return false;
        gt_vec position = gt_affine_point(&inverse, gt_poses_model(poses, i, joint)->origin);
        sum = gt_vec_add(sum, gt_vec_scale(position, 1.0 / poses->count));
    }
    *mean = (gt_contact){frame, gt_vec_floats(sum)};
    return true;
}

double gt_poses_wander(const gt_poses *poses, int joint, int frame) {
    gt_contact mean;
    if (!gt_poses_mean_position(poses, joint, frame, &mean)) return INFINITY;
    return gt_poses_distance(poses, joint, mean);
}

bool gt_joint_under(const gait_skeleton *skeleton, int joint, int top) {
    while (joint != top && joint != GAIT_NONE)
        joint = gt_joint_parent(skeleton, joint);
    return joint == top;
}
