/* Analytic two-bone IK. The elbow bends until the hand is at the target's distance, the shoulder
 * swings the hand onto the target, and the arm then rolls about that line towards the pole. */
#include "adjust/arm.h"

#include "adjust/aim.h"
#include "core/sized.h"
#include "rig/legs.h"

GT_NO_TAIL_PADDING(gait_reach_options, keep_rotation);

static const gait_reach_options REACH_DEFAULTS = {
    .forward = {0, 0, 1}, .hand = GAIT_NONE, .elbow = GAIT_NONE, .shoulder = GAIT_NONE};

/* The cosine of the furthest that an elbow folds from straight: 160 degrees. */
static const double REACH_FOLDED_COSINE = -0.94;

/* Below this sine of its bend (14 degrees), an elbow's plane is partly noise or overextension, so
 * its hinge is taken more and more from the rest pose. */
static const double REACH_STRAIGHT_SINE = 0.25;

/* Within this sine of the line from shoulder to target (12 degrees), a pole fades out, because it
 * would spin the arm as it crossed that line. */
static const double REACH_POLE_SINE = 0.2;

/* How strongly a reach across the body pulls the elbow outwards. At this value, a target 45 degrees
 * across rolls a hanging elbow out by about 55 degrees, which clears the chest. */
static const double REACH_CLEARANCE = 3;

/* The tangent of the angle, outwards from straight ahead, of the middle of a shoulder's range: 30
 * degrees. */
static const double REACH_MIDDLE = 0.58;

void gait_reach_options_init(gait_reach_options *options, size_t size) {
    gt_sized_init(options, size, &REACH_DEFAULTS, sizeof REACH_DEFAULTS);
}

/* Defaults `*upper` to the parent of `lower`, and fails unless it is one of its ancestors. */
static gait_status choose_arm_joint(const gait_skeleton *skeleton, int lower, const char *role,
                                    int *upper, gait_error *error) {
    int parent = gt_joint_parent(skeleton, lower);
    if (*upper == GAIT_NONE) *upper = parent;
    if (gt_skeleton_has(skeleton, *upper) && gt_joint_under(skeleton, parent, *upper))
        return GAIT_OK;
    return GT_BAD_ARGUMENT(error, "the %s must be an ancestor of joint \"%s\"", role,
                           gait_skeleton_joint_name(skeleton, lower));
}

gait_status gt_arm_options_read(const gait_skeleton *skeleton, const gait_reach_options *given,
                                gait_reach_options *options, gait_error *error) {
    *options = REACH_DEFAULTS;
    GT_TRY(gt_sized_read(options, sizeof *options, given, "gait_reach_options", error));
    if (options->hand == GAIT_NONE) return GT_BAD_ARGUMENT(error, "a reach needs a hand joint");
    GT_TRY(gt_skeleton_check_joint(skeleton, options->hand, error));
    GT_TRY(choose_arm_joint(skeleton, options->hand, "elbow", &options->elbow, error));
    GT_TRY(choose_arm_joint(skeleton, options->elbow, "shoulder", &options->shoulder, error));
    if (gt_vec_is_moderate(options->pole) && gt_vec_is_moderate(options->forward)) return GAIT_OK;
    return GT_BAD_ARGUMENT(error, "the pole and the forward direction must be finite");
}

/* Returns the direction in which the forearm of a straight arm starts to fold. It is fixed to the
 * upper arm: as the rest pose bends, or else forwards. */
static gt_vec resting_fold(const gait_pose *pose, const gait_reach_options *options) {
    gt_vec elbow = gt_aim_rest(pose->skeleton, options->elbow).origin;
    gt_vec upper =
        gt_vec_unit(gt_vec_sub(elbow, gt_aim_rest(pose->skeleton, options->shoulder).origin));
    gt_vec lower =
        gt_vec_unit(gt_vec_sub(gt_aim_rest(pose->skeleton, options->hand).origin, elbow));
    gt_vec fold = gt_aim_across(lower, upper);
    if (gt_vec_length(fold) < REACH_STRAIGHT_SINE)
        fold = gt_aim_across(gt_vec_unit(options->forward), upper);
    if (gt_vec_length(fold) < REACH_STRAIGHT_SINE) fold = gt_aim_across((gt_vec){0, 1, 0}, upper);
    gt_affine carry = gt_aim_from_rest(pose, options->shoulder);
    return gt_vec_unit(gt_affine_vector(&carry, fold));
}

/* Returns the unit direction, perpendicular to the upper arm, in which the forearm folds. */
static gt_vec forearm_fold(const gait_pose *pose, const gait_reach_options *options, gt_vec upper,
                           gt_vec lower) {
    gt_vec fold = gt_aim_across(lower, upper);
    double doubt = REACH_STRAIGHT_SINE - gt_vec_length(fold);
    if (doubt > 0) fold = gt_vec_add(fold, gt_vec_scale(resting_fold(pose, options), 2 * doubt));
    return gt_vec_unit(gt_aim_across(fold, upper));
}

/* Returns the rotation about a unit axis that turns the direction `elbow` towards the pole. */
static gt_quat roll_to_pole(gt_vec axis, gt_vec elbow, gt_vec pole) {
    gt_vec wanted = gt_aim_across(gt_vec_unit(pole), axis);
    double trust = gt_aim_smoothstep(gt_vec_length(wanted) / REACH_POLE_SINE);
    if (trust == 0) return GT_QUAT_IDENTITY;
    double angle =
        gt_atan2(gt_vec_dot(gt_vec_cross(elbow, wanted), axis), gt_vec_dot(elbow, wanted));
    return gt_quat_about(axis, angle * trust);
}

/* Directions that are fixed to the joint that an arm hangs from. */
typedef struct trunk_axes {
    gt_vec forward;
    gt_vec out; /* Sideways, towards the arm. It is zero for a limb on the centre line. */
} trunk_axes;

static trunk_axes find_trunk_axes(const gait_pose *pose, const gait_reach_options *options) {
    const gait_skeleton *skeleton = pose->skeleton;
    int trunk = gt_joint_parent(skeleton, options->shoulder);
    gt_vec left = gt_vec_unit(gt_vec_cross((gt_vec){0, 1, 0}, options->forward));
    gt_vec offset = gt_vec_sub(gt_aim_rest(skeleton, options->shoulder).origin,
                               gt_aim_rest(skeleton, trunk).origin);
    gt_affine carry = gt_aim_from_rest(pose, trunk);
    return (trunk_axes){
        gt_vec_unit(gt_affine_vector(&carry, options->forward)),
        gt_vec_unit(gt_affine_vector(&carry, gt_vec_scale(left, gt_vec_dot(offset, left))))};
}

/* Returns the rotation between two directions of the arm, by way of the middle of a shoulder's
 * range. The shortest arc would spin a hanging arm as its target passed overhead. This does so only
 * opposite to that middle, behind the back, where no arm reaches. */
static gt_quat swing_through_front(trunk_axes trunk, gt_vec from, gt_vec to) {
    gt_vec middle = gt_vec_unit(gt_vec_add(trunk.forward, gt_vec_scale(trunk.out, REACH_MIDDLE)));
    if (gt_vec_length(middle) == 0) return gt_quat_between(from, to);
    return gt_quat_mul(gt_quat_between(middle, to), gt_quat_between(from, middle));
}

/* Returns a fraction of a rotation, which may be past half a turn. Slerp would take the short way,
 * and so flip from the front of the body to its back. */
static gt_quat part_of_swing(gt_quat swing, double fraction) {
    gt_vec axis = {swing.x, swing.y, swing.z};
    if (fraction == 1 || gt_vec_length(axis) == 0) return swing;
    return gt_quat_about(gt_vec_unit(axis), 2 * fraction * gt_atan2(gt_vec_length(axis), swing.w));
}

/* Returns the pole for an arm that has none: its elbow's own direction, pulled `out` as far as
 * `axis` crosses the body more than the `animated` direction to the hand does. */
static gt_vec clearing_pole(gt_vec out, gt_vec animated, gt_vec axis, gt_vec elbow) {
    double across = gt_max(gt_min(gt_vec_dot(animated, out), 0) - gt_vec_dot(axis, out), 0);
    return gt_vec_add(gt_vec_unit(elbow),
                      gt_vec_scale(gt_aim_across(out, axis), REACH_CLEARANCE * across));
}

void gt_arm_reach(gait_pose *pose, const gait_reach_options *options, gt_vec target,
                  double weight) {
    gt_vec shoulder = gt_pose_model(pose, options->shoulder).origin;
    gt_vec elbow = gt_pose_model(pose, options->elbow).origin;
    gt_vec hand = gt_pose_model(pose, options->hand).origin;
    double upper_length = gt_vec_distance(shoulder, elbow);
    double lower_length = gt_vec_distance(elbow, hand);
    if (weight == 0 || !(upper_length * lower_length > 0)) return;
    gt_vec upper = gt_vec_unit(gt_vec_sub(elbow, shoulder));
    gt_vec lower = gt_vec_unit(gt_vec_sub(hand, elbow));
    gt_vec fold = forearm_fold(pose, options, upper, lower);

    /* The law of cosines gives the bend, measured from a straight arm. */
    double distance = gt_vec_distance(shoulder, target);
    double cosine =
        (distance * distance - upper_length * upper_length - lower_length * lower_length) /
        (2 * upper_length * lower_length);
    cosine = gt_clamp(cosine, REACH_FOLDED_COSINE, 1);
    gt_vec bent =
        gt_vec_add(gt_vec_scale(upper, cosine), gt_vec_scale(fold, sqrt(1 - cosine * cosine)));
    gt_quat bend = gt_quat_between(lower, bent);

    gt_vec line = gt_vec_unit(
        gt_vec_add(gt_vec_scale(upper, upper_length), gt_vec_scale(bent, lower_length)));
    gt_vec axis = distance > 0 ? gt_vec_unit(gt_vec_sub(target, shoulder)) : line;
    trunk_axes trunk = find_trunk_axes(pose, options);
    gt_quat swing = swing_through_front(trunk, line, axis);
    /* Through the hinge, the elbow has a direction even when the arm is straight. */
    gt_vec elbow_side = gt_quat_apply(swing, gt_vec_cross(line, gt_vec_cross(upper, fold)));
    gt_vec pole = options->pole;
    if (gt_vec_length(pole) == 0)
        pole = clearing_pole(trunk.out, gt_vec_unit(gt_vec_sub(hand, shoulder)), axis, elbow_side);
    swing = gt_quat_mul(roll_to_pole(axis, elbow_side, pole), swing);

    bend = gt_quat_slerp(GT_QUAT_IDENTITY, bend, weight);
    swing = part_of_swing(swing, weight);
    gt_aim_rotate(pose, options->elbow, bend);
    gt_aim_rotate(pose, options->shoulder, swing);
    if (options->keep_rotation)
        gt_aim_rotate(pose, options->hand, gt_quat_inverse(gt_quat_mul(swing, bend)));
}

gait_status gait_pose_reach(gait_pose *pose, const gait_reach_options *options, gait_dvec3 target,
                            double weight, gait_error *error) {
    if (!pose) return GT_BAD_ARGUMENT(error, "no pose");
    gait_reach_options chosen;
    GT_TRY(gt_arm_options_read(pose->skeleton, options, &chosen, error));
    GT_TRY(gt_aim_check(target, weight, error));
    gt_arm_reach(pose, &chosen, target, weight);
    return GAIT_OK;
}
