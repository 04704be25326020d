/* The points that a foot stands on, and how they lie when it is flat. */
#include "rig/legs.h"

static const double APART = 0.01;    /* heights: a point nearer to another adds nothing */
static const double FURTHEST = 0.25; /* heights from the ankle: beyond are poles and controls */

static const double HEEL = 0.3; /* of the way to the ball: how far behind the ankle a heel is */

static gt_vec place_of(const gt_poses *poses, int pose, const gt_foot_point *point) {
    return gt_affine_point(gt_poses_model(poses, pose, point->joint), point->place);
}

static void sort_by(int *order, int count, const double *values) {
    for (int i = 1; i < count; i++)
        for (int j = i; j > 0 && values[order[j]] < values[order[j - 1]]; j--) {
            int swapped = order[j];
            order[j] = order[j - 1], order[j - 1] = swapped;
        }
}

/* A foot is on the ground in the third of the poses in which its ankle is lowest. It lands and
 * leaves pitched opposite ways, so it is flat in the middle one of those. */
static int flat_pose(const gt_poses *poses, int foot, const gt_foot_point *toe) {
    int order[GT_MAX_POSES] = {0}, low = (poses->count + 2) / 3;
    double values[GT_MAX_POSES] = {0};
    for (int i = 0; i < poses->count; i++)
        order[i] = i, values[i] = gt_poses_model(poses, i, foot)->origin.y;
    sort_by(order, poses->count, values);
    for (int i = 0; i < poses->count; i++)
        values[i] -= place_of(poses, i, toe).y;
    sort_by(order, low, values);
    return order[low / 2];
}

/* How far a point is from the nearest that the foot has already. */
static double novelty(const gt_poses *poses, const gt_leg *leg, const gt_foot_point *point) {
    double least = INFINITY;
    for (int i = 0; i < leg->point_count; i++)
        least = gt_min(
            least, gt_vec_distance(place_of(poses, 0, &leg->points[i]), place_of(poses, 0, point)));
    return least;
}

/* Adds the joint that spreads the points the most, so that five toes do not crowd out a heel. */
static bool add_joint(const gt_poses *poses, gt_leg *leg) {
    const gait_skeleton *skeleton = poses->skeleton;
    double most = APART * skeleton->height;
    int best = GAIT_NONE;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        double apart = novelty(poses, leg, &(gt_foot_point){.joint = joint});
        if (apart > most && apart < FURTHEST * skeleton->height &&
            gt_joint_under(skeleton, joint, leg->foot))
            most = apart, best = joint;
    }
    if (best != GAIT_NONE) leg->points[leg->point_count++] = (gt_foot_point){.joint = best};
    return best != GAIT_NONE;
}

static void find_points(const gt_poses *poses, const gt_chain *chain, gt_leg *leg) {
    gt_foot_point sole = {.place = gt_vec_from(chain->contact.point), .joint = chain->contact.node};
    leg->points[0] = chain->kind == GT_LEG_FOOTLESS ? sole : (gt_foot_point){.joint = chain->foot};
    leg->point_count = 1;
    if (chain->kind == GT_LEG_FOOTLESS) return;
    while (leg->point_count < GT_MAX_POINTS && add_joint(poses, leg)) {
    }
    if (leg->point_count == 1 && novelty(poses, leg, &sole) > APART * poses->skeleton->height)
        leg->points[leg->point_count++] = sole;
}

/* The second point is the furthest from the ankle: the ball, or a tip that hangs from it. */
static int find_ball(const gait_skeleton *skeleton, const gt_leg *leg) {
    if (leg->point_count == 1) return 0;
    for (int i = 2; i < leg->point_count; i++)
        if (gt_joint_under(skeleton, leg->points[1].joint, leg->points[i].joint)) return i;
    return 1;
}

/* Most rigs have no heel, yet a foot lands on it, and its ankle rightly rolls on from there. */
static void guess_heel(const gt_poses *poses, int flat, const gt_affine *to_foot, gt_leg *leg) {
    gt_vec ankle = place_of(poses, flat, &leg->points[0]);
    gt_vec heel = gt_vec_sub(ankle, gt_vec_scale(leg->ahead, HEEL));
    for (int i = 1; i < leg->point_count; i++) {
        gt_vec point = place_of(poses, flat, &leg->points[i]);
        if (gt_vec_dot(gt_vec_sub(point, ankle), leg->ahead) < 0) return;
        heel.y = gt_min(heel.y, point.y);
    }
    if (leg->point_count > 1 && leg->point_count < GT_MAX_POINTS)
        leg->points[leg->point_count++] =
            (gt_foot_point){gt_affine_point(to_foot, heel), .joint = leg->foot};
}

void gt_leg_measure_foot(const gt_poses *poses, const gt_chain *chain, gt_leg *leg) {
    find_points(poses, chain, leg);
    leg->ball = find_ball(poses->skeleton, leg);
    int flat = flat_pose(poses, leg->foot, &leg->points[leg->ball]);
    gt_vec ankle = place_of(poses, flat, &leg->points[0]);
    leg->ahead = gt_vec_flat(gt_vec_sub(place_of(poses, flat, &leg->points[leg->ball]), ankle));
    gt_affine to_foot = GT_AFFINE_IDENTITY;
    bool has_length = gt_affine_invert(gt_poses_model(poses, flat, leg->foot), &to_foot) &&
                      gt_vec_length(leg->ahead) > APART * poses->skeleton->height;
    if (has_length) guess_heel(poses, flat, &to_foot, leg);
    gt_vec side = has_length ? (gt_vec){leg->ahead.z, 0, -leg->ahead.x} : (gt_vec){1, 0, 0};
    leg->side = gt_vec_unit(gt_affine_vector(&to_foot, side));
    for (int i = 0; i < leg->point_count; i++) {
        gt_foot_point *point = &leg->points[i];
        point->level = (float)(place_of(poses, flat, point).y - ankle.y);
        point->is_joint = gt_vec_dot(point->place, point->place) == 0;
    }
}
