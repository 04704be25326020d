#include "extract/center.h"

/* In character heights: a clip that starts this far from its rig's place was captured there. */
static const double ELSEWHERE = 0.25;

/* Likewise: joints this near the floor make up feet, which are at least this long together. */
static const double ANKLE = 0.12, FEET_LENGTH = 0.04;

/* Facing is averaged over the first stride, in seconds, from this many poses. */
static const double FIRST_STRIDE = 1;
enum { FACING_SAMPLES = 8 };

/* Travel this near an axis or a diagonal was laid out by hand. */
static const double LAID_OUT = 2 * GT_DEGREE;

/* An authored strafe or fighting stance may face this far from straight ahead, */
static const double STANCE = 60 * GT_DEGREE;
/* and a clip on the spot anywhere short of backwards. */
static const double BACKWARDS = 135 * GT_DEGREE;

/* Travel within this angle of straight ahead, back or sideways shows the facing better than the
 * swaying body does. */
static const double SQUARE = 10 * GT_DEGREE;

/* How far an angle is from the nearest of `parts` even directions. */
static double off_nearest(double angle, int parts) {
    return gt_wrap_angle(parts * angle) / parts;
}

static double yaw_of(gt_vec direction) {
    return gt_atan2(direction.x, direction.z);
}

static bool is_in_foot(const gt_subject *subject, int node) {
    const gt_body *body = &subject->body;
    return node != GAIT_NONE && body->is_joint[node] &&
           gt_poser_position(&body->standing, node).y < body->floor + ANKLE * body->height &&
           !gt_scene_is_under(subject->scene, body->hips, node);
}

/* The way the standing rig faces: where its toes point, else its hips' +Z, else the scene's. */
static double rig_facing(const gt_subject *subject) {
    const gt_poser *standing = &subject->body.standing;
    gt_vec toes = {0, 0, 0};
    double lengths = 0;
    for (int i = 0; i < subject->joint_count; i++) {
        int joint = subject->joints[i], parent = subject->scene->nodes[joint].parent;
        if (!is_in_foot(subject, joint) || !is_in_foot(subject, parent)) continue;
        gt_vec bone =
            gt_vec_sub(gt_poser_position(standing, joint), gt_poser_position(standing, parent));
        toes = gt_vec_add(toes, gt_vec_flat(bone));
        lengths += gt_vec_length(gt_vec_flat(bone));
    }
    if (gt_vec_length(toes) > gt_max(FEET_LENGTH * subject->height, lengths / 3))
        return yaw_of(toes) - off_nearest(yaw_of(toes), 4);
    const gt_affine *hips = &standing->nodes[subject->hips].world;
    return gt_vec_unit(hips->y).y > gt_sin_cos(SQUARE).cos ? yaw_of(hips->z) : 0;
}

/* How far the in-place pose is turned from the standing one. The head counts as much as the hips,
 * because in a strafe it alone looks ahead. */
static double turn_from_standing(const gt_subject *subject, gt_poser *poser,
                                 const gait_motion *taken) {
    int parts[] = {subject->hips, subject->body.head};
    double span = gt_min(FIRST_STRIDE, subject->to - subject->from);
    gt_vec sum = {0, 0, 0};
    gt_poser_select(poser, parts, GT_COUNT(parts));
    for (int sample = 0; sample < FACING_SAMPLES; sample++) {
        double time = subject->from + span * (sample + 0.5) / FACING_SAMPLES;
        gt_poser_seek(poser, time);
        for (int i = 0; i < GT_COUNT(parts); i++) {
            gt_quat stood = gt_affine_rotation(&subject->body.standing.nodes[parts[i]].world);
            gt_quat q = gt_quat_mul(gt_affine_rotation(&poser->nodes[parts[i]].world),
                                    gt_quat_inverse(stood));
            /* The twist as a vector, which shrinks to nothing as the part turns upside down. */
            gt_vec ahead = {2 * q.y * q.w, 0, q.w * q.w - q.y * q.y};
            sum = gt_vec_add(sum, gt_vec_turn(ahead, gt_sin_cos(-gait_motion_at(taken, time).yaw)));
        }
    }
    return yaw_of(sum);
}

/* The least facing that is worth taking away. */
static double least_facing(const gt_subject *subject, const gt_start *start, bool straight) {
    bool asked = subject->options.center;
    if (straight && fabs(off_nearest(yaw_of(start->offset), asked ? 4 : 8)) < LAID_OUT)
        return STANCE;
    if (asked || (straight && start->from_root)) return subject->options.min_turn;
    return start->from_root ? STANCE : BACKWARDS;
}

gait_delta gt_center_find(const gt_subject *subject, gt_poser *poser, const gt_start *start) {
    bool asked = subject->options.center;
    gt_vec origin = gt_vec_flat(subject->character.origin), place = gt_vec_flat(start->pivot);
    gt_vec home = gt_vec_flat(gt_poser_position(&subject->body.standing, subject->hips));
    bool captured = gt_vec_distance(place, home) > ELSEWHERE * subject->height &&
                    gt_vec_length(place) > ELSEWHERE * subject->height;
    bool straight = !start->turns && gt_vec_length(gt_vec_flat(start->offset)) > 0;

    double rig = rig_facing(subject), ahead = 0;
    if (asked && fabs(gt_vec_unit(subject->character.z).y) < 0.5)
        ahead = yaw_of(subject->character.z);
    double facing = rig + turn_from_standing(subject, poser, start->taken);
    double off_square = off_nearest(yaw_of(start->offset) - facing, 4);
    if (straight && fabs(off_square) < SQUARE) facing += off_square;
    double yaw = gt_wrap_angle(facing - (asked ? ahead : rig));
    if (!captured && fabs(yaw) < least_facing(subject, start, straight)) yaw = 0;

    if (!asked && !captured && !start->from_root && !start->turns && yaw == 0) return GT_DELTA_ZERO;
    if (asked) place = gt_vec_sub(place, gt_vec_turn(origin, gt_sin_cos(yaw)));
    return gt_delta_make(place, yaw);
}
