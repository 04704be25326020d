/* Measures a leg whose chain is known: the points of its foot, and the joints that bend. */
#include "rig/legs.h"

/* Finding the points that a foot stands on, and how they lie when it is flat. */

/* A point nearer than this to another, in character heights, adds nothing. */
static const double MIN_POINT_SPACING = 0.01;
/* Joints farther than this from the foot, in character heights, are poles and controls. */
static const double MAX_POINT_DISTANCE = 0.25;

/* How far a heel is behind the ankle, as a fraction of the distance from ankle to ball. */
static const double HEEL_FRACTION = 0.3;

static gt_vec posed_foot_point(const gt_poses *poses, int pose, const gt_foot_point *point) {
    return gt_affine_point(gt_poses_model(poses, pose, point->joint), point->position);
}

static void sort_poses_by(int *order, int count, const double *values) {
    for (int i = 1; i < count; i++)
        for (int j = i; j > 0 && values[order[j]] < values[order[j - 1]]; j--) {
            int swapped = order[j];
            order[j] = order[j - 1];
            order[j - 1] = swapped;
        }
}

/* Finds a pose in which the foot is flat. It is on the ground in the third of the poses in which
 * its ankle is lowest. It lands and leaves with opposite pitch, so it is flat in the median of
 * those. */
static int flat_pose(const gt_poses *poses, const gt_foot_point *ankle, const gt_foot_point *toe) {
    int order[GT_MAX_POSES] = {0};
    int low = (poses->count + 2) / 3;
    double values[GT_MAX_POSES] = {0};
    for (int i = 0; i < poses->count; i++) {
        order[i] = i;
        values[i] = posed_foot_point(poses, i, ankle).y;
    }
    sort_poses_by(order, poses->count, values);
    for (int i = 0; i < poses->count; i++)
        values[i] -= posed_foot_point(poses, i, toe).y;
    sort_poses_by(order, low, values);
    return order[low / 2];
}

/* The distance from a point to the nearest one that the foot has already. */
static double distance_to_points(const gt_poses *poses, const gt_leg *leg,
                                 const gt_foot_point *point) {
    double least = INFINITY;
    for (int i = 0; i < leg->point_count; i++)
        least = gt_min(least, gt_vec_distance(posed_foot_point(poses, 0, &leg->points[i]),
                                              posed_foot_point(poses, 0, point)));
    return least;
}

/* The cosine of half of 1 degree. A joint that never rotates by more only marks the foot's end. */
static const double STIFF_JOINT_COSINE = 0.99996;

static gt_quat rotation_under(const gt_poses *poses, int pose, int top, int joint) {
    gt_quat above = gt_affine_rotation(gt_poses_model(poses, pose, top));
    return gt_quat_mul(gt_quat_inverse(above),
                       gt_affine_rotation(gt_poses_model(poses, pose, joint)));
}

static bool is_stiff_under(const gt_poses *poses, int top, int joint) {
    gt_quat first = rotation_under(poses, 0, top, joint);
    for (int pose = 1; pose < poses->count; pose++)
        if (fabs(gt_quat_dot(first, rotation_under(poses, pose, top, joint))) < STIFF_JOINT_COSINE)
            return false;
    return true;
}

/* Some exporters add a leaf bone to every tip, each time that a file passes through them. Past the
 * ball and the tip, a joint that hangs from a mere end marker is outside the foot. */
static bool is_past_foot_end(const gt_poses *poses, const gt_leg *leg, int joint) {
    if (joint == leg->foot) return false;
    int parent = gt_joint_parent(poses->skeleton, joint);
    if (parent == leg->foot) return false;
    int above = gt_joint_parent(poses->skeleton, parent);
    return above != leg->foot && is_stiff_under(poses, above, parent);
}

/* Adds the joint that is farthest from the points so far (farthest-point sampling), so that five
 * toes do not crowd out a heel. */
static bool add_farthest_joint(const gt_poses *poses, gt_leg *leg) {
    const gait_skeleton *skeleton = poses->skeleton;
    double most = MIN_POINT_SPACING * skeleton->height;
    int best = GAIT_NONE;
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        double apart = distance_to_points(poses, leg, &(gt_foot_point){.joint = joint});
        if (apart > most && apart < MAX_POINT_DISTANCE * skeleton->height &&
            gt_joint_under(skeleton, joint, leg->foot) && !is_past_foot_end(poses, leg, joint)) {
            most = apart;
            best = joint;
        }
    }
    if (best != GAIT_NONE) leg->points[leg->point_count++] = (gt_foot_point){.joint = best};
    return best != GAIT_NONE;
}

static void find_foot_points(const gt_poses *poses, const gt_chain *chain, gt_leg *leg) {
    gt_foot_point sole = {.position = gt_vec_from(chain->contact.point),
                          .joint = chain->contact.node};
    leg->points[0] = chain->kind == GT_LEG_FOOTLESS ? sole : (gt_foot_point){.joint = chain->foot};
    leg->point_count = 1;
    if (chain->kind == GT_LEG_FOOTLESS) return;
    while (leg->point_count < GT_MAX_POINTS && add_farthest_joint(poses, leg)) {
    }
    if (leg->point_count == 1 &&
        distance_to_points(poses, leg, &sole) > MIN_POINT_SPACING * poses->skeleton->height)
        leg->points[leg->point_count++] = sole;
}

/* The second point is the farthest from the ankle. It is the ball of the foot, or a toe tip that
 * hangs from the ball. */
static int find_ball(const gait_skeleton *skeleton, const gt_leg *leg) {
    if (leg->point_count == 1) return 0;
    for (int i = 2; i < leg->point_count; i++)
        if (gt_joint_under(skeleton, leg->points[1].joint, leg->points[i].joint)) return i;
    return 1;
}

/* Most rigs have no heel joint. A foot still lands on its heel, and its ankle should roll on
 * from there, so one is estimated. */
static void guess_heel(const gt_poses *poses, int flat, const gt_affine *to_foot, gt_leg *leg) {
    gt_vec ankle = posed_foot_point(poses, flat, &leg->points[0]);
    gt_vec heel = gt_vec_sub(ankle, gt_vec_scale(leg->ahead, HEEL_FRACTION));
    for (int i = 1; i < leg->point_count; i++) {
        gt_vec point = posed_foot_point(poses, flat, &leg->points[i]);
        if (gt_vec_dot(gt_vec_sub(point, ankle), leg->ahead) < 0) return;
        heel.y = gt_min(heel.y, point.y);
    }
    if (leg->point_count > 1 && leg->point_count < GT_MAX_POINTS)
        leg->points[leg->point_count++] =
            (gt_foot_point){gt_affine_point(to_foot, heel), .joint = leg->foot, .is_guess = true};
}

/* A point that a clip takes lower than in a flat foot by more than this, in character heights, is
 * in the ground. */
static const double MAX_FLOOR_DIP = 0.008;

/* Finds the ends of a flat foot, and the joint that it bends at. */
static void find_foot_ends(const gt_poses *poses, int flat, gt_leg *leg) {
    double along[GT_MAX_POINTS];
    for (int i = 0; i < leg->point_count; i++) {
        along[i] = gt_vec_dot(posed_foot_point(poses, flat, &leg->points[i]), leg->ahead);
        if (along[i] < along[leg->heel]) leg->heel = i;
        if (along[i] > along[leg->tip]) leg->tip = i;
    }
    const gt_foot_point *ball = &leg->points[leg->ball];
    bool bends = ball->is_joint && gt_joint_parent(poses->skeleton, ball->joint) == leg->foot &&
                 gt_vec_length(leg->ahead) > MIN_POINT_SPACING * poses->skeleton->height;
    bool mirrored = gt_affine_determinant(gt_poses_model(poses, flat, leg->foot)) < 0;
    leg->ball_height = (float)posed_foot_point(poses, flat, ball).y;
    for (int i = 0; i < leg->point_count; i++) {
        double level = posed_foot_point(poses, flat, &leg->points[i]).y;
        double lowest = level;
        for (int pose = 0; pose < poses->count; pose++)
            lowest = gt_min(lowest, posed_foot_point(poses, pose, &leg->points[i]).y);
        leg->points[i].floor =
            (float)gt_max(lowest, level - MAX_FLOOR_DIP * poses->skeleton->height);
    }
    leg->is_stiff = leg->ball == leg->tip && is_stiff_under(poses, leg->foot, ball->joint);
    leg->toe = bends ? ball->joint : GAIT_NONE;
    leg->toe_axis = gt_vec_scale(leg->side, mirrored ? 1 : -1);
}

/* Sets a leg's points, ball and side. */
static void measure_foot_points(const gt_poses *poses, const gt_chain *chain, gt_leg *leg) {
    find_foot_points(poses, chain, leg);
    leg->ball = find_ball(poses->skeleton, leg);
    int flat = flat_pose(poses, &leg->points[0], &leg->points[leg->ball]);
    gt_vec ankle = posed_foot_point(poses, flat, &leg->points[0]);
    leg->ahead = gt_vec_horizontal(
        gt_vec_sub(posed_foot_point(poses, flat, &leg->points[leg->ball]), ankle));
    gt_affine to_foot = GT_AFFINE_IDENTITY;
    bool has_length = gt_affine_invert(gt_poses_model(poses, flat, leg->foot), &to_foot) &&
                      gt_vec_length(leg->ahead) > MIN_POINT_SPACING * poses->skeleton->height;
    if (has_length) guess_heel(poses, flat, &to_foot, leg);
    gt_vec side = has_length ? (gt_vec){leg->ahead.z, 0, -leg->ahead.x} : (gt_vec){1, 0, 0};
    leg->side = gt_vec_unit(gt_affine_vector(&to_foot, side));
    for (int i = 0; i < leg->point_count; i++) {
        gt_foot_point *point = &leg->points[i];
        point->level = (float)(posed_foot_point(poses, flat, point).y - ankle.y);
        point->is_joint = gt_vec_dot(point->position, point->position) == 0;
    }
    find_foot_ends(poses, flat, leg);
}

/* Finding which joints of a leg bend, and about which axes. */

/* The sine of 2 degrees. A joint that never bends more than this is a twist joint, and no knee. */
static const double STRAIGHT_JOINT_SINE = 0.035;
/* A joint nearer to the leg's end than this fraction of its length only marks that end. */
static const double END_MARKER_FRACTION = 0.05;

static gt_vec chain_end(const gt_poses *poses, int pose, const gt_chain *chain) {
    const gt_affine *foot = gt_poses_model(poses, pose, chain->foot);
    if (chain->kind != GT_LEG_FOOTLESS) return foot->origin;
    return gt_affine_point(foot, gt_vec_from(chain->contact.point));
}

static gt_vec posed_joint(const gt_poses *poses, int pose, int joint) {
    return gt_poses_model(poses, pose, joint)->origin;
}

/* The axis of the bend at `joint`, times the sine of its angle. The bend is between the joint's
 * parent and the joint `below` it. */
static gt_vec joint_bend(const gt_poses *poses, int pose, const gt_chain *chain, int joint,
                         int below) {
    gt_vec from = posed_joint(poses, pose, gt_joint_parent(poses->skeleton, joint));
    gt_vec at = posed_joint(poses, pose, joint);
    gt_vec to =
        below == GAIT_NONE ? chain_end(poses, pose, chain) : posed_joint(poses, pose, below);
    return gt_vec_cross(gt_vec_unit(gt_vec_sub(at, from)), gt_vec_unit(gt_vec_sub(to, at)));
}

/* Converts an axis of rotation from the character's space to that of a joint's parent. */
static gt_vec axis_in_parent(const gt_poses *poses, int pose, int joint, gt_vec axis) {
    const gt_affine *m = gt_poses_model(poses, pose, gt_joint_parent(poses->skeleton, joint));
    gt_vec local = {gt_vec_dot(gt_vec_unit(m->x), axis), gt_vec_dot(gt_vec_unit(m->y), axis),
                    gt_vec_dot(gt_vec_unit(m->z), axis)};
    return gt_vec_scale(local, gt_affine_determinant(m) < 0 ? -1 : 1);
}

/* The mean axis of a joint's bend, or zero if it never bends. */
static gt_vec mean_bend_axis(const gt_poses *poses, const gt_chain *chain, int joint, int below) {
    gt_vec sum = {0, 0, 0};
    double most = 0;
    for (int i = 0; i < poses->count; i++) {
        gt_vec bend = joint_bend(poses, i, chain, joint, below);
        most = gt_max(most, gt_vec_length(bend));
        sum = gt_vec_add(sum, axis_in_parent(poses, i, joint, bend));
    }
    return most > STRAIGHT_JOINT_SINE ? gt_vec_unit(sum) : (gt_vec){0, 0, 0};
}

static double leg_fraction_below(const gt_poses *poses, const gt_chain *chain, int joint) {
    gt_vec end = chain_end(poses, 0, chain);
    return gt_vec_distance(posed_joint(poses, 0, joint), end) /
           gt_vec_distance(posed_joint(poses, 0, chain->hip), end);
}

/* A leg that is straight in every pose bends in its middle, with the knee over the toes. */
static void guess_knee(const gt_poses *poses, const gt_chain *chain, gt_leg *leg) {
    double least = 0.5 - END_MARKER_FRACTION;
    for (int joint = chain->last; joint != chain->hip;
         joint = gt_joint_parent(poses->skeleton, joint)) {
        double off_middle = fabs(leg_fraction_below(poses, chain, joint) - 0.5);
        if (!(off_middle < least)) continue;
        least = off_middle;
        gt_vec side = gt_affine_vector(gt_poses_model(poses, 0, chain->foot), leg->side);
        leg->joints[1] = joint;
        leg->axes[1] = gt_vec_unit(axis_in_parent(poses, 0, joint, side));
        leg->bone_count = 2;
    }
}

static void find_knees(const gt_poses *poses, const gt_chain *chain, gt_leg *leg) {
    int first = 0;
    int end = leg->path_count - (chain->kind == GT_LEG_JOINED);
    while (leg->path[first] != chain->hip)
        first++;
    leg->joints[leg->bone_count++] = chain->hip;
    for (int i = first + 1; i < end && leg->bone_count < GT_MAX_BONES; i++) {
        if (!(leg_fraction_below(poses, chain, leg->path[i]) > END_MARKER_FRACTION)) continue;
        gt_vec axis =
            mean_bend_axis(poses, chain, leg->path[i], i + 1 < end ? leg->path[i + 1] : GAIT_NONE);
        if (gt_vec_dot(axis, axis) == 0) continue;
        leg->axes[leg->bone_count] = axis;
        leg->joints[leg->bone_count++] = leg->path[i];
    }
    if (leg->bone_count == 1) guess_knee(poses, chain, leg);
}

gait_status gt_leg_measure(const gt_poses *poses, const gt_chain *chain, int pelvis,
                           gt_arena *arena, gt_leg *leg, gait_error *error) {
    *leg = (gt_leg){.kind = chain->kind, .foot = chain->foot, .contact = chain->contact.node};
    measure_foot_points(poses, chain, leg);
    int top = chain->hip == GAIT_NONE ? chain->foot : chain->hip;
    for (int i = 0; i < poses->count; i++) {
        leg->home =
            gt_vec_add(leg->home, gt_vec_scale(posed_joint(poses, i, top), 1.0 / poses->count));
        leg->footing =
            gt_vec_add(leg->footing,
                       gt_vec_scale(posed_foot_point(poses, i, leg->points), 1.0 / poses->count));
    }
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
