/* Look-at. A gaze is a yaw about the body's up axis and then a pitch, so the head does not roll as
 * it would along the shortest arc. The joints of the chain share the turn, and the head then
 * corrects for how far they moved it. */
#include "adjust/look.h"

#include "adjust/aim.h"
#include "core/sized.h"
#include "rig/legs.h"

GT_NO_TAIL_PADDING(gait_look_options, base);

static const gait_look_options LOOK_DEFAULTS = {.forward = {0, 0, 1},
                                                .max_yaw = 75 * GT_DEGREE,
                                                .max_up = 45 * GT_DEGREE,
                                                .max_down = 50 * GT_DEGREE,
                                                .smoothing = 0.15,
                                                .head = GAIT_NONE,
                                                .base = GAIT_NONE};

enum { MAX_LOOK_CHAIN = 32 };

/* Past this yaw, or the limit if that is wider, the head gives the target up. */
static const double LOOK_GIVE_UP_YAW = 125 * GT_DEGREE;

/* Past this pitch, or the limit if that is steeper, a target's yaw counts less and less. Straight
 * overhead it has none, and the head would spin as the target passed there. */
static const double LOOK_OVERHEAD_PITCH = 60 * GT_DEGREE;

/* In character heights. A nearer target is inside the head, and has no steady direction. */
static const double LOOK_NEAREST = 0.05;

/* In seconds. Far above real use. */
static const double MAX_LOOK_SMOOTHING = 1000;

void gait_look_options_init(gait_look_options *options, size_t size) {
    gt_sized_init(options, size, &LOOK_DEFAULTS, sizeof LOOK_DEFAULTS);
}

/* In character heights. The bones of an arm or a foreleg add up to more than this. Those of ears,
 * jaws and helper joints do not. */
static const double LOOK_SHORTEST_LIMB = 0.35;

/* Whether a limb branches off from the parent of `joint`. Long ears and antlers end above the head,
 * and are no limbs. */
static bool has_limb_beside(const gait_skeleton *skeleton, int joint, int head) {
    int fork = gt_joint_parent(skeleton, joint);
    gt_affine rest = gt_aim_rest(skeleton, fork);
    double scale = gt_affine_size(&rest);
    /* Tips come last in rank order, so a limb shows soonest from the end. */
    for (int rank = skeleton->joint_count - 1; rank > skeleton->joints[fork].rank; rank--) {
        double length = 0;
        int each = skeleton->links[rank].joint;
        for (; each != fork && each != joint && each != GAIT_NONE;
             each = gt_joint_parent(skeleton, each)) {
            const gait_transform *local = &skeleton->joints[each].rest;
            length =
                length * fabsf(local->scale.y) + gt_vec_length(gt_vec_from(local->translation));
        }
        if (each != fork || length * scale <= LOOK_SHORTEST_LIMB * skeleton->height) continue;
        gt_vec tip = gt_aim_rest(skeleton, skeleton->links[rank].joint).origin;
        if (tip.y < gt_aim_rest(skeleton, head).origin.y) return true;
    }
    return false;
}

static int find_neck_base(const gait_skeleton *skeleton, int head) {
    int base = head;
    for (int count = 1; count < MAX_LOOK_CHAIN; count++) {
        int parent = gt_joint_parent(skeleton, base);
        if (parent == GAIT_NONE || gt_joint_parent(skeleton, parent) == GAIT_NONE ||
            has_limb_beside(skeleton, base, head))
            break;
        base = parent;
    }
    return base;
}

/* Lists the joints from the head to the base. Returns their number, or 0 if they are no chain. */
static int list_look_chain(const gait_skeleton *skeleton, const gait_look_options *options,
                           int *chain) {
    int joint = options->head;
    for (int count = 0; count < MAX_LOOK_CHAIN && joint != GAIT_NONE;) {
        chain[count++] = joint;
        if (joint == options->base) return count;
        joint = gt_joint_parent(skeleton, joint);
    }
    return 0;
}

gait_status gt_look_options_read(const gait_skeleton *skeleton, const gait_look_options *given,
                                 gait_look_options *options, gait_error *error) {
    *options = LOOK_DEFAULTS;
    GT_TRY(gt_sized_read(options, sizeof *options, given, "gait_look_options", error));
    if (options->head == GAIT_NONE) return GT_BAD_ARGUMENT(error, "a look-at needs a head joint");
    GT_TRY(gt_skeleton_check_joint(skeleton, options->head, error));
    GT_CHECK_FIELD(options, max_yaw, 0, GT_PI, error);
    GT_CHECK_FIELD(options, max_up, 0, GT_PI / 2, error);
    GT_CHECK_FIELD(options, max_down, 0, GT_PI / 2, error);
    GT_CHECK_FIELD(options, smoothing, 0, MAX_LOOK_SMOOTHING, error);
    if (!gt_vec_is_moderate(options->forward) ||
        !(gt_vec_length(gt_vec_horizontal(options->forward)) > 0))
        return GT_BAD_ARGUMENT(error, "the forward direction must be finite, and not vertical");
    if (options->base == GAIT_NONE) options->base = find_neck_base(skeleton, options->head);
    int chain[MAX_LOOK_CHAIN];
    if (list_look_chain(skeleton, options, chain) > 0) return GAIT_OK;
    return GT_BAD_ARGUMENT(error, "the base must be \"%s\" or one of its %d nearest ancestors",
                           gait_skeleton_joint_name(skeleton, options->head), MAX_LOOK_CHAIN - 1);
}

/* The orthonormal axes that angles and limits are measured in. They move with the base's parent. */
typedef struct look_frame {
    gt_vec left, up, forward;
} look_frame;

typedef struct look_angles {
    double yaw, pitch;
} look_angles;

static look_frame find_look_frame(const gait_pose *pose, const gait_look_options *options) {
    gt_affine body = gt_aim_from_rest(pose, gt_joint_parent(pose->skeleton, options->base));
    gt_vec up = gt_vec_unit(gt_affine_vector(&body, (gt_vec){0, 1, 0}));
    gt_vec forward = gt_affine_vector(&body, gt_vec_horizontal(options->forward));
    forward = gt_vec_unit(gt_aim_across(forward, up));
    return (look_frame){gt_vec_cross(up, forward), up, forward};
}

static look_angles look_angles_of(const look_frame *frame, gt_vec direction) {
    double left = gt_vec_dot(direction, frame->left);
    double ahead = gt_vec_dot(direction, frame->forward);
    return (look_angles){gt_atan2(left, ahead),
                         gt_atan2(gt_vec_dot(direction, frame->up), gt_hypot(left, ahead))};
}

static look_angles limit_look_angles(const gait_look_options *options, look_angles angles) {
    return (look_angles){gt_clamp(angles.yaw, -options->max_yaw, options->max_yaw),
                         gt_clamp(angles.pitch, -options->max_down, options->max_up)};
}

/* Returns the rotation that turns the frame's forward axis to these angles. */
static gt_quat look_rotation(const look_frame *frame, look_angles angles) {
    return gt_quat_mul(gt_quat_about(frame->up, angles.yaw),
                       gt_quat_about(frame->left, -angles.pitch));
}

/* Returns 1 for an angle up to `start`, and eases to 0 at `end`. */
static double look_falloff(double angle, double start, double end) {
    return angle <= start || start >= end ? 1 : gt_aim_smoothstep((end - angle) / (end - start));
}

gt_gaze gt_look_find_gaze(const gait_pose *pose, const gait_look_options *options, gt_vec target) {
    look_frame frame = find_look_frame(pose, options);
    gt_vec offset = gt_vec_sub(target, gt_pose_model(pose, options->head).origin);
    look_angles wanted = look_angles_of(&frame, offset);
    look_angles limited = limit_look_angles(options, wanted);
    double steepest = wanted.pitch > 0 ? options->max_up : options->max_down;
    double level =
        look_falloff(fabs(wanted.pitch), gt_max(steepest, LOOK_OVERHEAD_PITCH), GT_PI / 2);
    double in_view =
        look_falloff(fabs(wanted.yaw), gt_max(options->max_yaw, LOOK_GIVE_UP_YAW), GT_PI);
    /* The yaw must reach 0 before its sign changes, right behind. */
    limited.yaw *= level * in_view;
    double distance = gt_vec_length(offset);
    double outside = gt_aim_smoothstep(distance / (LOOK_NEAREST * pose->skeleton->height));
    return (gt_gaze){gt_quat_apply(look_rotation(&frame, limited), frame.forward), distance,
                     gt_lerp(1, in_view, level) * outside};
}

/* Returns the rotation that takes a gaze a fraction of the way from one pair of angles to
 * another. */
static gt_quat partial_look(const look_frame *frame, look_angles from, look_angles to,
                            double fraction) {
    look_angles part = {gt_lerp(from.yaw, to.yaw, fraction),
                        gt_lerp(from.pitch, to.pitch, fraction)};
    return gt_quat_mul(look_rotation(frame, part), gt_quat_inverse(look_rotation(frame, from)));
}

void gt_look_turn(gait_pose *pose, const gait_look_options *options, gt_gaze gaze, double weight) {
    weight *= gaze.attention;
    if (weight == 0) return;
    int chain[MAX_LOOK_CHAIN];
    int count = list_look_chain(pose->skeleton, options, chain);
    look_frame frame = find_look_frame(pose, options);
    gt_affine head = gt_aim_from_rest(pose, options->head);
    look_angles animated = look_angles_of(&frame, gt_affine_vector(&head, options->forward));
    look_angles goal = limit_look_angles(options, look_angles_of(&frame, gaze.direction));
    gt_vec target = gt_vec_add(gt_pose_model(pose, options->head).origin,
                               gt_vec_scale(gaze.direction, gaze.distance));
    gt_quat turned = GT_QUAT_IDENTITY;
    for (int i = 1; i <= count; i++) {
        if (i == count) {
            gt_vec offset = gt_vec_sub(target, gt_pose_model(pose, options->head).origin);
            look_angles exact = look_angles_of(&frame, offset);
            exact.yaw = goal.yaw + gt_wrap_angle(exact.yaw - goal.yaw);
            goal = limit_look_angles(options, exact);
        }
        /* Joint i takes i parts of the turn, so the joints up to it take a triangular number. */
        double fraction = (double)(i * (i + 1)) / (count * (count + 1));
        gt_quat total = partial_look(&frame, animated, goal, weight * fraction);
        gt_aim_rotate(pose, chain[count - i], gt_quat_mul(total, gt_quat_inverse(turned)));
        turned = total;
    }
}

gait_status gait_pose_look_at(gait_pose *pose, const gait_look_options *options, gait_dvec3 target,
                              double weight, gait_error *error) {
    if (!pose) return GT_BAD_ARGUMENT(error, "no pose");
    gait_look_options chosen;
    GT_TRY(gt_look_options_read(pose->skeleton, options, &chosen, error));
    GT_TRY(gt_aim_check(target, weight, error));
    gt_look_turn(pose, &chosen, gt_look_find_gaze(pose, &chosen, target), weight);
    return GAIT_OK;
}
