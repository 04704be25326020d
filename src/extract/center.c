#include "extract/center.h"

/* In character heights: a clip that starts this far from its rig's place was captured there. */
static const double ELSEWHERE = 0.25;
/* A capture that travels may also start this near, since authored cycles and starts begin nearer.
 */
static const double ELSEWHERE_TRAVELLING = 0.15;
/* A body that sits or lies was put there on purpose, unless it is this many body sizes away. */
static const double ELSEWHERE_SEATED = 1;
/* Hips stand if they are at least this fraction of their rest height above the feet. */
static const double STANDING = 0.8;

/* Likewise: some rigs start a leg with a joint that is nearer than this to the hips. */
static const double SOCKET_OFFSET = 0.02;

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
/* A performer's body is looser than a keyed one, and leads into a turn. */
static const double SQUARE_CAPTURED = 25 * GT_DEGREE;

/* How far an angle is from the nearest of `parts` even directions. */
static double off_nearest(double angle, int parts) {
    return gt_wrap_angle(parts * angle) / parts;
}

static double yaw_of(gt_vec direction) {
    return gt_atan2(direction.x, direction.z);
}

static bool is_under_contact(const gt_subject *subject, const gt_start *start, int node) {
    for (int i = 0; i < start->contact_count; i++)
        if (gt_scene_is_under(subject->scene, node, start->contacts[i].node)) return true;
    return false;
}

/* The direction in which the feet of `start` point in a pose, or zero if that is unclear. */
static gt_vec toes_direction(const gt_subject *subject, const gt_start *start,
                             const gt_poser *pose) {
    gt_toe_sum sum = {0};
    for (int i = 0; i < subject->joint_count; i++) {
        int joint = subject->joints[i];
        int parent = subject->scene->nodes[joint].parent;
        if (parent != GAIT_NONE && is_under_contact(subject, start, parent))
            gt_toe_sum_add(
                &sum, gt_vec_sub(gt_poser_position(pose, joint), gt_poser_position(pose, parent)));
    }
    return gt_toe_sum_direction(&sum, subject->height);
}

/* The zero pose of some capture files is no body at all, and faces nowhere. */
static bool rests_on_its_feet(const gt_subject *subject, const gt_start *start) {
    const gt_body *body = &subject->body;
    for (int i = 0; i < start->contact_count; i++)
        if (gt_poser_position(&body->standing, start->contacts[i].node).y >
            gt_poser_position(&body->standing, subject->hips).y)
            return false;
    return body->stands_at_rest;
}

/* The way the standing rig faces: where its toes point, else its hips' +Z, else the scene's. */
static double rig_facing(const gt_subject *subject) {
    double yaw;
    if (gt_figure_facing(&subject->body.figure, &yaw)) return yaw;
    const gt_affine *hips = &subject->body.standing.nodes[subject->hips].world;
    return gt_vec_unit(hips->y).y > gt_sin_cos(SQUARE).cos ? yaw_of(hips->z) : 0;
}

/* How far the in-place pose is turned from the standing one. The head counts as much as the hips,
 * because in a strafe it alone looks ahead. */
static double turn_from_standing(const gt_subject *subject, gt_poser *poser,
                                 const gait_motion *taken) {
    int parts[] = {subject->hips, subject->body.figure.head};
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

/* The highest joint of a foot's leg that is clear of the node where the two legs fork. */
static int hip_socket(const gt_subject *subject, int foot, int other_foot) {
    const gt_poser *standing = &subject->body.standing;
    int fork = foot, socket = foot;
    while (fork != GAIT_NONE && !gt_scene_is_under(subject->scene, other_foot, fork))
        fork = subject->scene->nodes[fork].parent;
    for (int node = foot; fork != GAIT_NONE && node != fork;
         node = subject->scene->nodes[node].parent)
        if (gt_vec_distance(gt_poser_position(standing, node), gt_poser_position(standing, fork)) >
            SOCKET_OFFSET * subject->height)
            socket = node;
    return socket;
}

/* How a biped's in-place pose faces in its first stride: square to the line between its hip
 * sockets, on the side to which its toes point. That needs no rest pose. Without toes it is
 * `fallback`. */
static double facing_of_legs(const gt_subject *subject, gt_poser *poser, const gt_start *start,
                             double fallback) {
    int feet[] = {start->contacts[0].node, start->contacts[1].node};
    int sockets[] = {hip_socket(subject, feet[0], feet[1]), hip_socket(subject, feet[1], feet[0])};
    double span = gt_min(FIRST_STRIDE, subject->to - subject->from);
    gt_vec toes = {0, 0, 0}, across = {0, 0, 0};
    gt_poser_select(poser, NULL, 0);
    for (int sample = 0; sample < FACING_SAMPLES; sample++) {
        double time = subject->from + span * (sample + 0.5) / FACING_SAMPLES;
        gt_poser_seek(poser, time);
        gt_sincos undo = gt_sin_cos(-gait_motion_at(start->taken, time).yaw);
        gt_vec apart =
            gt_vec_sub(gt_poser_position(poser, sockets[0]), gt_poser_position(poser, sockets[1]));
        toes = gt_vec_add(toes, gt_vec_turn(toes_direction(subject, start, poser), undo));
        across = gt_vec_add(across, gt_vec_turn(apart, undo));
    }
    gt_vec ahead = {-across.z, 0, across.x};
    double agreement = gt_vec_dot(ahead, toes);
    return agreement == 0 ? fallback : yaw_of(gt_vec_scale(ahead, agreement));
}

/* The least facing that is worth taking away. */
static double least_facing(const gt_subject *subject, const gt_start *start, bool straight) {
    bool asked = gt_is_on(subject->options.center);
    if (straight && fabs(off_nearest(yaw_of(start->offset), asked ? 4 : 8)) < LAID_OUT)
        return STANCE;
    if (asked || (straight && start->from_root)) return subject->options.min_turn;
    return start->from_root ? STANCE : BACKWARDS;
}

static double flat_distance(gt_vec a, gt_vec b) {
    return gt_vec_length(gt_vec_flat(gt_vec_sub(a, b)));
}

/* Where the rig's hips belong. A rest pose that was copied from a capture's first frame is no guide
 * to that, and is known by hips that are far from their root bone or armature. */
static gt_vec home_of(const gt_subject *subject) {
    const gt_body *body = &subject->body;
    gt_vec hips = gt_poser_position(&body->standing, subject->hips);
    gt_vec armature = gt_body_is_raised(body, body->top)
                          ? gt_poser_parent_world(&body->standing, body->top)->origin
                          : gt_poser_position(&body->standing, body->top);
    bool is_skeleton = subject->joint_count > 1 && gt_body_is_raised(body, subject->hips);
    return is_skeleton && flat_distance(hips, armature) > body->size / 2 ? armature : hips;
}

/* How far the hips are above the lowest joint that hangs from them. */
static double leg_height(const gt_subject *subject, const gt_poser *pose) {
    double hips = gt_poser_position(pose, subject->hips).y, lowest = hips;
    for (int i = 0; i < subject->joint_count; i++)
        if (gt_scene_is_under(subject->scene, subject->joints[i], subject->hips))
            lowest = gt_min(lowest, gt_poser_position(pose, subject->joints[i]).y);
    return hips - lowest;
}

bool gt_starts_elsewhere(const gt_subject *subject, gt_poser *poser, bool travels) {
    const gt_body *body = &subject->body;
    gt_poser_select(poser, subject->joints, subject->joint_count);
    gt_poser_seek(poser, subject->from);
    gt_vec hips = gt_poser_position(poser, subject->hips);
    double distance =
        gt_min(flat_distance(hips, home_of(subject)), gt_vec_length(gt_vec_flat(hips)));
    if (distance > ELSEWHERE_SEATED * body->size) return true;

    bool stands = leg_height(subject, poser) >= STANDING * leg_height(subject, &body->standing);
    double least = travels && !subject->loops ? ELSEWHERE_TRAVELLING : ELSEWHERE;
    return (stands || (travels && subject->loops)) && distance > least * body->size;
}

gait_delta gt_center_find(const gt_subject *subject, gt_poser *poser, const gt_start *start) {
    bool asked = gt_is_on(subject->options.center);
    gt_vec origin = gt_vec_flat(subject->character.origin), place = gt_vec_flat(start->pivot);
    bool captured = start->is_captured;
    bool straight = !start->turns && gt_vec_length(gt_vec_flat(start->offset)) > 0;

    bool rests = rests_on_its_feet(subject, start);
    double rig = rig_facing(subject), ahead = 0;
    if (!asked && (rests || !captured)) ahead = rig;
    if (asked && fabs(gt_vec_unit(subject->character.z).y) < 0.5)
        ahead = yaw_of(subject->character.z);
    double facing = rig + turn_from_standing(subject, poser, start->taken);
    if (start->contact_count == 2 && (captured || !rests))
        facing = facing_of_legs(subject, poser, start, facing);
    gt_vec travel = straight ? start->offset : start->first_steps;
    double off_square = off_nearest(yaw_of(travel) - facing, 4);
    if ((straight || (captured && gt_vec_length(travel) > 0)) &&
        fabs(off_square) < (captured ? SQUARE_CAPTURED : SQUARE))
        facing += off_square;
    double yaw = gt_wrap_angle(facing - ahead);
    if (!asked && subject->joint_count == 1) yaw = 0; /* A lone bone's axes may point anywhere. */
    if (!captured && fabs(yaw) < least_facing(subject, start, straight)) yaw = 0;

    if (!asked && !captured && !start->from_root && !start->turns && yaw == 0) return GT_DELTA_ZERO;
    if (asked) place = gt_vec_sub(place, gt_vec_turn(origin, gt_sin_cos(yaw)));
    return gt_delta_make(place, yaw);
}
