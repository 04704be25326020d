/* What a stick asks for, and the two ways of getting there. All is in the actor's frame. */
#include "match/trajectory.h"

/* Seconds in a step of the movement model, and the most steps that a long prediction takes. */
static const double MOVEMENT_STEP = 1.0 / 60;
enum { MOST_STEPS = 256 };

typedef struct goal {
    gt_vec velocity;
    double yaw;
    double move_response, turn_response;
} goal;

typedef struct body {
    gt_vec position, velocity, acceleration;
    double yaw, turning;
} body;

static goal goal_of(const gait_trajectory *t, const gait_mover *mover) {
    gt_vec stick = gt_vec_flat(gt_trajectory_inward(mover, t->stick));
    double length = gt_min(gt_vec_length(t->stick), 1), speed = t->speed * length;
    goal to = {.move_response = t->move_response, .turn_response = t->turn_response};
    for (int i = 0; i < t->profile_count; i++) {
        const gait_input_profile *profile = &t->profiles[i];
        if (length < profile->from || (length >= profile->to && profile->to < 1)) continue;
        speed = t->speed * profile->speed;
        to.move_response *= profile->move_response, to.turn_response *= profile->turn_response;
        break;
    }
    gt_vec way = gt_vec_unit(stick);
    to.velocity = gt_vec_scale(way, speed * gt_lerp(1, t->speed_behind, (1 - way.z) / 2));
    double kept =
        t->keep_facing ? gt_trajectory_yaw(gt_trajectory_inward(mover, t->heading), 0) : 0;
    to.yaw = gt_trajectory_yaw(gt_trajectory_inward(mover, t->strafe),
                               gt_trajectory_yaw(to.velocity, kept));
    return to;
}

/* A critically damped spring in closed form: a gap g that changes at r is (g + (r + k g) t) e^-kt.
 * Returns the gap's integral. */
static double spring(double *value, double *rate, double target, double k, double t) {
    double gap = *value - target, slope = *rate + k * gap, fade = gt_exp(-k * t);
    *value = target + (gap + slope * t) * fade;
    *rate = (*rate - k * slope * t) * fade;
    return target * t + (gap + slope / k) * (1 - fade) / k - slope * t * fade / k;
}

static void run_springs(body *b, const goal *to, double t) {
    double k = to->move_response;
    b->position.x = spring(&b->velocity.x, &b->acceleration.x, to->velocity.x, k, t);
    b->position.z = spring(&b->velocity.z, &b->acceleration.z, to->velocity.z, k, t);
    spring(&b->yaw, &b->turning, to->yaw, to->turn_response, t);
}

/* Friction and a steady braking, in closed form, down to the speed `least`. Returns the distance.
 */
static double brake(const gait_trajectory *t, double *speed, double least, double seconds) {
    double from = *speed, f = t->friction, b = t->braking;
    if (f == 0) {
        double taken = gt_min(seconds, (from - least) / b);
        *speed = gt_max(from - b * taken, least);
        return (from + *speed) / 2 * taken + least * (seconds - taken);
    }
    double taken = gt_min(seconds, gt_log((from + b / f) / (least + b / f)) / f);
    *speed = taken < seconds ? least : gt_max((from + b / f) * gt_exp(-f * taken) - b / f, least);
    return (from - *speed - b * taken) / f + least * (seconds - taken);
}

/* Friction bends the velocity towards the stick, and acceleration adds to it up to the speed. */
static void accelerate(const gait_trajectory *t, body *b, gt_vec wanted, double dt) {
    gt_vec way = gt_vec_unit(wanted), before = b->velocity;
    double speed = gt_vec_length(before), limit = gt_vec_length(wanted);
    gt_vec v = gt_vec_lerp(before, gt_vec_scale(way, speed), 1 - gt_exp(-t->friction * dt));
    v = gt_vec_add(v, gt_vec_scale(way, t->acceleration * dt));
    if (speed > limit) brake(t, &speed, limit, dt);
    limit = gt_max(limit, speed);
    b->velocity = gt_vec_length(v) > limit ? gt_vec_scale(gt_vec_unit(v), limit) : v;
    b->position = gt_vec_add(b->position, gt_vec_scale(gt_vec_add(before, b->velocity), dt / 2));
}

static void run_movement(const gait_trajectory *t, body *b, const goal *to, double seconds) {
    double most = t->turn_rate * seconds;
    b->yaw += gt_clamp(to->yaw - b->yaw, -most, most);
    b->acceleration = (gt_vec){0, 0, 0}, b->turning = 0;
    if (gt_vec_length(to->velocity) == 0) {
        gt_vec way = gt_vec_unit(b->velocity);
        double speed = gt_vec_length(b->velocity);
        b->position = gt_vec_scale(way, brake(t, &speed, 0, seconds));
        b->velocity = gt_vec_scale(way, speed);
        return;
    }
    int steps = (int)gt_min(ceil(seconds / MOVEMENT_STEP), MOST_STEPS);
    for (int i = 0; i < steps; i++)
        accelerate(t, b, to->velocity, seconds / steps);
}

gait_delta gt_stick_predict(const gait_trajectory *trajectory, const gait_mover *mover,
                            double seconds, gt_drift *after) {
    const gt_drift *drift = &trajectory->drift;
    goal to = goal_of(trajectory, mover);
    body b = {.velocity = gt_vec_flat(gt_trajectory_inward(mover, drift->velocity)),
              .acceleration = gt_vec_flat(gt_trajectory_inward(mover, drift->acceleration)),
              .yaw = gt_trajectory_yaw(gt_trajectory_inward(mover, drift->facing), 0),
              .turning = drift->turning};
    to.yaw = b.yaw + gt_wrap_angle(to.yaw - b.yaw);
    if (trajectory->prediction == GAIT_PREDICTION_SPRINGS)
        run_springs(&b, &to, seconds);
    else
        run_movement(trajectory, &b, &to, seconds);
    if (after) {
        gt_vec facing = gt_vec_turn((gt_vec){0, 0, 1}, gt_sin_cos(b.yaw));
        *after = (gt_drift){gt_trajectory_outward(mover, b.velocity),
                            gt_trajectory_outward(mover, b.acceleration),
                            gt_trajectory_outward(mover, facing), b.turning};
    }
    return gt_delta_make(b.position, b.yaw);
}
