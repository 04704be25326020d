/* Finds what each leg is related to: the leg beside it, and an IK target that it follows. */
#include "rig/legs.h"

/* An IK target stays within this many character heights of its leg's sole, on average. It may
 * leave a leg that cannot reach it, as in a leap. */
static const double MAX_IK_TARGET_DISTANCE = 0.1;
/* That of a leg with a foot is on its ankle. */
static const double MAX_ANKLE_TARGET_DISTANCE = 0.02;
/* A joint that moves less than this in its parent's space, in character heights, is fixed to it. */
static const double FIXED_JOINT_WANDER = 1e-5;

/* A foot is tied to a bone if it wanders from it by this fraction of what it does from its parent.
 */
static const double TIED_WANDER_FRACTION = 0.05;

static bool is_apart_from_legs(const gait_legs *legs, int joint) {
    const gait_skeleton *skeleton = legs->skeleton;
    for (const gt_leg *leg = legs->legs; leg < legs->legs + legs->count; leg++) {
        int top = leg->bone_count ? leg->joints[0] : leg->foot;
        if (gt_joint_under(skeleton, joint, top) || gt_joint_under(skeleton, joint, leg->foot) ||
            gt_joint_under(skeleton, top, joint) || gt_joint_under(skeleton, leg->foot, joint))
            return false;
    }
    return true;
}

static bool joint_translates(const gt_poses *poses, int joint) {
    int parent = gt_joint_parent(poses->skeleton, joint);
    return parent == GAIT_NONE ||
           gt_poses_wander(poses, joint, parent) > FIXED_JOINT_WANDER * poses->skeleton->height;
}

/* A leg may have been animated by an IK target, which is exported beside it. Returns the joint that
 * follows the leg's end most closely, or GAIT_NONE. */
static int find_ik_target(const gait_legs *legs, const gt_poses *poses, const gt_leg *leg) {
    if (leg->kind == GT_LEG_DETACHED) return GAIT_NONE;
    int target = GAIT_NONE;
    double least =
        (leg->kind == GT_LEG_JOINED ? MAX_ANKLE_TARGET_DISTANCE : MAX_IK_TARGET_DISTANCE) *
        legs->skeleton->height;
    for (int joint = 0; joint < legs->skeleton->joint_count; joint++) {
        gt_contact sole = {leg->foot, gt_vec_floats(leg->points[0].position)};
        double distance = gt_poses_distance(poses, joint, sole);
        if (!(distance < least) || !is_apart_from_legs(legs, joint) ||
            !joint_translates(poses, joint))
            continue;
        least = distance;
        target = joint;
    }
    return target;
}

/* Whether a foot that has no leg stays at one place in the space of some other bone that moves. */
static bool foot_is_tied(const gait_legs *legs, const gt_poses *poses, const gt_leg *leg) {
    const gait_skeleton *skeleton = legs->skeleton;
    int parent = gt_joint_parent(skeleton, leg->foot);
    if (leg->bone_count || parent == GAIT_NONE) return false;
    double most = TIED_WANDER_FRACTION * gt_poses_wander(poses, leg->foot, parent);
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        if (is_apart_from_legs(legs, joint) && gt_poses_wander(poses, leg->foot, joint) < most &&
            gt_poses_distance(poses, joint, (gt_contact){.node = leg->foot}) >
                MAX_ANKLE_TARGET_DISTANCE * skeleton->height)
            return true;
    return false;
}

static int find_neighbor_leg(const gait_legs *legs, int index) {
    int nearest = GAIT_NONE;
    double least = INFINITY;
    for (int other = 0; other < legs->count; other++) {
        double distance = gt_vec_distance(legs->legs[index].home, legs->legs[other].home);
        if (other == index || !(distance < least)) continue;
        least = distance;
        nearest = other;
    }
    return nearest;
}

/* Feet sprawl if they are this many character heights from the point between them, on average. */
static const double LEAST_SPRAWL = 0.75;

static double measure_sprawl(const gait_legs *legs) {
    gt_vec center = {0, 0, 0};
    for (int i = 0; i < legs->count; i++)
        center = gt_vec_add(center, gt_vec_scale(legs->legs[i].footing, 1.0 / legs->count));
    double radius = 0;
    for (int i = 0; i < legs->count; i++)
        radius += gt_vec_distance(legs->legs[i].footing, center) / legs->count;
    return radius > LEAST_SPRAWL * legs->skeleton->height ? radius : 0;
}

void gt_legs_link(gait_legs *legs, const gt_poses *poses) {
    legs->sprawl = measure_sprawl(legs);
    /* An upright leg swings about its hip, but a sprawled one never comes under it. */
    for (gt_leg *leg = legs->legs; leg < legs->legs + legs->count; leg++)
        leg->middle = gt_vec_add(legs->sprawl > 0 ? leg->footing : leg->home, leg->ahead);
    for (int joint = 0; joint < legs->skeleton->joint_count; joint++)
        if (gt_joint_parent(legs->skeleton, joint) == GAIT_NONE) legs->last_root = joint;
    for (int i = 0; i < legs->count; i++) {
        gt_leg *leg = &legs->legs[i];
        leg->neighbor = find_neighbor_leg(legs, i);
        leg->is_tied = foot_is_tied(legs, poses, leg);
        leg->ik_target = find_ik_target(legs, poses, leg);
        /* A joint that two legs follow can move with only one of them. */
        for (int other = 0; other < i; other++)
            if (legs->legs[other].ik_target == leg->ik_target) leg->ik_target = GAIT_NONE;
    }
}
