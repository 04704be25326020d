/* The velocity and facing that a stick asks for, and the two models that approach them: springs,
 * and the movement model. */
#include "move/stick.h"

#include "move/movement.h"

/* A spring never quite stops. Below this it is stored as 0, because subnormal floats are slow. */
static const double NEGLIGIBLE_SPRING = 1e-20;

static gt_vec horizontal_to_actor(const gt_stick_course *course, gait_vec3 world) {
    return (gt_vec){gt_vec_dot(course->x_axis, gt_vec_from(world)), 0,
                    gt_vec_dot(course->z_axis, gt_vec_from(world))};
}

static gait_vec3 horizontal_to_world(const gt_stick_course *course, gt_vec local) {
    if (fabs(local.x) + fabs(local.z) < NEGLIGIBLE_SPRING) return (gait_vec3){0, 0, 0};
    return gt_vec_floats(
        gt_vec_add(gt_vec_scale(course->x_axis, local.x), gt_vec_scale(course->z_axis, local.z)));
}

static bool is_horizontal_zero(gt_vec vector) {
    return vector.x == 0 && vector.z == 0;
}

/* Returns the speed for the stick's length, and sets the course's responses. */
static double apply_input_profile(gt_stick_course *course) {
    const gait_trajectory *t = course->trajectory;
    float length = t->is_stick_held ? (float)gt_min(gt_vec_length(gt_vec_from(t->heading)), 1) : 0;
    course->move_response = t->move_response;
    course->turn_response = t->turn_response;
    for (int i = 0; i < t->profile_count; i++) {
        const gt_input_profile *profile = &t->profiles[i];
        if (length < profile->from || (length >= profile->to && profile->to < 1)) continue;
        course->move_response *= profile->move_response;
        course->turn_response *= profile->turn_response;
        return (double)t->speed * profile->speed;
    }
    return (double)t->speed * length;
}

void gt_stick_course_init(gt_stick_course *course, const gait_trajectory *trajectory,
                          const gait_mover *mover) {
    const gait_trajectory *t = trajectory;
    gt_quat q = mover->heading;
    double two = copysign(2, gt_mover_factor(mover)); /* Negative for a left-handed host. */
    course->trajectory = t;
    course->x_axis = gt_vec_scale(
        (gt_vec){0.5 - q.y * q.y - q.z * q.z, q.x * q.y + q.w * q.z, q.x * q.z - q.w * q.y}, two);
    course->z_axis = gt_vec_scale(
        (gt_vec){q.x * q.z + q.w * q.y, q.y * q.z - q.w * q.x, 0.5 - q.x * q.x - q.y * q.y}, two);
    gt_vec front = gt_front_to_model(t->front, (gt_vec){0, 0, 1});
    course->velocity = horizontal_to_actor(course, t->simulated.velocity);
    course->acceleration = horizontal_to_actor(course, t->simulated.acceleration);
    course->facing = horizontal_to_actor(course, t->simulated.facing);
    if (is_horizontal_zero(course->facing)) course->facing = front;

    double speed = apply_input_profile(course);
    gt_vec heading = horizontal_to_actor(course, t->heading);
    gt_vec direction = t->is_stick_held ? gt_vec_unit(heading) : (gt_vec){0, 0, 0};
    speed *= gt_lerp(1, t->speed_behind, (1 - gt_vec_dot(front, direction)) / 2);
    course->wanted_velocity = gt_vec_scale(direction, speed);
    gt_vec facing = horizontal_to_actor(course, t->strafe);
    if (is_horizontal_zero(facing)) facing = course->wanted_velocity;
    if (is_horizontal_zero(facing) && t->keep_facing) facing = heading;
    course->wanted_facing = is_horizontal_zero(facing) ? front : facing;
}

typedef struct stick_body {
    gt_vec position, velocity, acceleration;
} stick_body;

/* A critically damped spring, in closed form: an error g with a rate r becomes
 * (g + (r + k g) t) e^-kt. The position is its integral. */
static inline stick_body move_by_spring(const gt_stick_course *course, double t) {
    double k = course->move_response;
    double fade = gt_exp(-k * t);
    double gap_area = (1 - fade) / k;
    double slope_area = (gap_area - t * fade) / k;
    gt_vec wanted = course->wanted_velocity;
    gt_vec gap = gt_vec_sub(course->velocity, wanted);
    gt_vec slope = gt_vec_add(course->acceleration, gt_vec_scale(gap, k));
    gt_vec lag = gt_vec_add(gt_vec_scale(gap, gap_area), gt_vec_scale(slope, slope_area));
    gt_vec left = gt_vec_scale(gt_vec_add(gap, gt_vec_scale(slope, t)), fade);
    return (stick_body){
        gt_vec_horizontal(gt_vec_add(gt_vec_scale(wanted, t), lag)), gt_vec_add(wanted, left),
        gt_vec_scale(gt_vec_sub(course->acceleration, gt_vec_scale(slope, k * t)), fade)};
}

static stick_body move_by_model(const gt_stick_course *course, double seconds) {
    const gait_trajectory *t = course->trajectory;
    gait_movement model = {.up = {0, 1, 0},
                           .max_speed = gt_vec_length(course->wanted_velocity),
                           .braking = t->braking,
                           .friction = t->friction};
    gait_body moved = {.velocity = course->velocity,
                       .acceleration =
                           gt_vec_scale(gt_vec_unit(course->wanted_velocity), t->acceleration),
                       .grounded = 1};
    gt_move_on_ground(&model, &moved, seconds);
    return (stick_body){.position = moved.position, .velocity = moved.velocity};
}

static bool stick_has_springs(const gt_stick_course *course) {
    return course->trajectory->prediction == GAIT_PREDICTION_SPRINGS;
}

gt_vec gt_stick_offset(const gt_stick_course *course, double seconds) {
    return stick_has_springs(course) ? move_by_spring(course, seconds).position
                                     : move_by_model(course, seconds).position;
}

typedef struct stick_turn {
    double yaw, yaw_rate;
} stick_turn;

/* Returns how far the character turns, towards the wanted facing by the shorter way. */
static stick_turn turn_by_stick(const gt_stick_course *course, double t) {
    gt_vec from = course->facing;
    gt_vec to = course->wanted_facing;
    double gap = gt_atan2(from.x * to.z - from.z * to.x, from.x * to.x + from.z * to.z);
    if (!stick_has_springs(course)) {
        double most = course->trajectory->turn_rate * t;
        return (stick_turn){gt_clamp(-gap, -most, most), 0};
    }
    double k = course->turn_response;
    double fade = gt_exp(-k * t);
    double rate = course->trajectory->simulated.yaw_rate;
    double slope = rate + k * gap;
    return (stick_turn){(gap + slope * t) * fade - gap, (rate - k * slope * t) * fade};
}

double gt_stick_yaw(const gt_stick_course *course, double seconds) {
    return gt_trajectory_yaw(course->trajectory, course->facing, 0) +
           turn_by_stick(course, seconds).yaw;
}

gt_stick_simulation gt_stick_simulate(const gt_stick_course *course, double seconds) {
    stick_turn turn = turn_by_stick(course, seconds);
    stick_body body = stick_has_springs(course) ? move_by_spring(course, seconds)
                                                : move_by_model(course, seconds);
    gt_vec facing = gt_vec_rotate_yaw(gt_vec_unit(course->facing), gt_sin_cos(turn.yaw));
    return (gt_stick_simulation){
        horizontal_to_world(course, body.velocity), horizontal_to_world(course, body.acceleration),
        horizontal_to_world(course, facing),
        fabs(turn.yaw_rate) < NEGLIGIBLE_SPRING ? 0 : (float)turn.yaw_rate};
}
