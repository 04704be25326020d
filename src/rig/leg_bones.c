/* Which joints of a leg bend, and which way. */
#include "rig/legs.h"

/* The sine of 2 degrees: a joint that never bends more only twists, as half of a split bone. */
static const double STRAIGHT = 0.035;
static const double NO_BONE = 0.05; /* of a leg's length: a joint nearer its end is just that end */

static gt_vec end_of(const gt_poses *poses, int pose, const gt_chain *chain) {
    const gt_affine *foot = gt_poses_model(poses, pose, chain->foot);
    if (chain->kind != GT_LEG_FOOTLESS) return foot->origin;
    return gt_affine_point(foot, gt_vec_from(chain->contact.point));
}

static gt_vec place_of(const gt_poses *poses, int pose, int joint) {
    return gt_poses_model(poses, pose, joint)->origin;
}

/* The axis of the bend at `joint`, times its sine, between its parent and the joint `below` it. */
static gt_vec bend_of(const gt_poses *poses, int pose, const gt_chain *chain, int joint,
                      int below) {
    gt_vec from = place_of(poses, pose, gt_joint_parent(poses->skeleton, joint));
    gt_vec at = place_of(poses, pose, joint);
    gt_vec to = below == GAIT_NONE ? end_of(poses, pose, chain) : place_of(poses, pose, below);
    return gt_vec_cross(gt_vec_unit(gt_vec_sub(at, from)), gt_vec_unit(gt_vec_sub(to, at)));
}

/* An axis of rotation, from the character's space to that of a joint's parent. */
static gt_vec to_parent(const gt_poses *poses, int pose, int joint, gt_vec axis) {
    const gt_affine *m = gt_poses_model(poses, pose, gt_joint_parent(poses->skeleton, joint));
    gt_vec local = {gt_vec_dot(gt_vec_unit(m->x), axis), gt_vec_dot(gt_vec_unit(m->y), axis),
                    gt_vec_dot(gt_vec_unit(m->z), axis)};
    return gt_vec_scale(local, gt_affine_determinant(m) < 0 ? -1 : 1);
}

/* The mean axis of a joint's bend; zero if it never bends. */
static gt_vec axis_of(const gt_poses *poses, const gt_chain *chain, int joint, int below) {
    gt_vec sum = {0, 0, 0};
    double most = 0;
    for (int i = 0; i < poses->count; i++) {
        gt_vec bend = bend_of(poses, i, chain, joint, below);
        most = gt_max(most, gt_vec_length(bend));
        sum = gt_vec_add(sum, to_parent(poses, i, joint, bend));
    }
    return most > STRAIGHT ? gt_vec_unit(sum) : (gt_vec){0, 0, 0};
}

static double share_below(const gt_poses *poses, const gt_chain *chain, int joint) {
    gt_vec end = end_of(poses, 0, chain);
    return gt_vec_distance(place_of(poses, 0, joint), end) /
           gt_vec_distance(place_of(poses, 0, chain->hip), end);
}

/* A leg that is straight in every pose bends in its middle, with the knee over the toes. */
static void guess_knee(const gt_poses *poses, const gt_chain *chain, gt_leg *leg) {
    double least = 0.5 - NO_BONE;
    for (int joint = chain->last; joint != chain->hip;
         joint = gt_joint_parent(poses->skeleton, joint)) {
        double off_middle = fabs(share_below(poses, chain, joint) - 0.5);
        if (!(off_middle < least)) continue;
        least = off_middle;
        gt_vec side = gt_affine_vector(gt_poses_model(poses, 0, chain->foot), leg->side);
        leg->joints[1] = joint;
        leg->axes[1] = gt_vec_unit(to_parent(poses, 0, joint, side));
        leg->bone_count = 2;
    }
}

static void find_knees(const gt_poses *poses, const gt_chain *chain, gt_leg *leg) {
    int first = 0, end = leg->path_count - (chain->kind == GT_LEG_JOINED);
    while (leg->path[first] != chain->hip)
        first++;
    leg->joints[leg->bone_count++] = chain->hip;
    for (int i = first + 1; i < end && leg->bone_count < GT_MAX_BONES; i++) {
        if (!(share_below(poses, chain, leg->path[i]) > NO_BONE)) continue;
        gt_vec axis =
            axis_of(poses, chain, leg->path[i], i + 1 < end ? leg->path[i + 1] : GAIT_NONE);
        if (gt_vec_dot(axis, axis) == 0) continue;
        leg->axes[leg->bone_count] = axis;
        leg->joints[leg->bone_count++] = leg->path[i];
    }
    if (leg->bone_count == 1) guess_knee(poses, chain, leg);
}

gait_status gt_leg_measure(const gt_poses *poses, const gt_chain *chain, int pelvis,
                           gt_arena *arena, gt_leg *leg, gait_error *error) {
    *leg = (gt_leg){.kind = chain->kind, .foot = chain->foot};
    gt_leg_measure_foot(poses, chain, leg);
    int top = chain->hip == GAIT_NONE ? chain->foot : chain->hip;
    for (int i = 0; i < poses->count; i++)
        leg->home =
            gt_vec_add(leg->home, gt_vec_scale(place_of(poses, i, top), 1.0 / poses->count));
    if (chain->hip == GAIT_NONE) return GAIT_OK;
    int end = chain->kind == GT_LEG_JOINED ? chain->foot : chain->last;
    for (int joint = end; joint != pelvis; joint = gt_joint_parent(poses->skeleton, joint))
        leg->path_count++;
    int *path = GT_ARENA_NEW(arena, int, leg->path_count);
    if (!path) return GT_NO_MEMORY(error);
    for (int i = leg->path_count - 1; i >= 0; i--, end = gt_joint_parent(poses->skeleton, end))
        path[i] = end;
    leg->path = path;
    find_knees(poses, chain, leg);
    return GAIT_OK;
}
