/* What a stick asks for, and the two ways of getting there. All is in the actor's frame. */
#include "move/movement.h"
#include "move/trajectory.h"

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
    double forwards = gt_front_from_model(t->front, way).z;
    to.velocity = gt_vec_scale(way, speed * gt_lerp(1, t->speed_behind, (1 - forwards) / 2));
    double kept =
        t->keep_facing ? gt_trajectory_yaw(t, gt_trajectory_inward(mover, t->heading), 0) : 0;
    to.yaw = gt_trajectory_yaw(t, gt_trajectory_inward(mover, t->strafe),
                               gt_trajectory_yaw(t, to.velocity, kept));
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

static void run_movement(const gait_trajectory *t, body *b, const goal *to, double seconds) {
    gait_movement model = {.up = {0, 1, 0},
                           .max_speed = gt_vec_length(to->velocity),
                           .braking = t->braking,
                           .friction = t->friction};
    gait_body moved = {.velocity = b->velocity,
                       .acceleration = gt_vec_scale(gt_vec_unit(to->velocity), t->acceleration),
                       .grounded = 1};
    gt_move_on_ground(&model, &moved, seconds);
    double most = t->turn_rate * seconds;
    *b = (body){.position = moved.position,
                .velocity = moved.velocity,
                .yaw = b->yaw + gt_clamp(to->yaw - b->yaw, -most, most)};
}

gait_delta gt_stick_predict(const gait_trajectory *trajectory, const gait_mover *mover,
                            double seconds, gt_drift *after) {
    const gt_drift *drift = &trajectory->drift;
    goal to = goal_of(trajectory, mover);
    body b = {.velocity = gt_vec_flat(gt_trajectory_inward(mover, drift->velocity)),
              .acceleration = gt_vec_flat(gt_trajectory_inward(mover, drift->acceleration)),
              .yaw = gt_trajectory_yaw(trajectory, gt_trajectory_inward(mover, drift->facing), 0),
              .turning = drift->turning};
    to.yaw = b.yaw + gt_wrap_angle(to.yaw - b.yaw);
    if (trajectory->prediction == GAIT_PREDICTION_SPRINGS)
        run_springs(&b, &to, seconds);
    else
        run_movement(trajectory, &b, &to, seconds);
    if (after) {
        gt_vec front = gt_front_to_model(trajectory->front, (gt_vec){0, 0, 1});
        gt_vec facing = gt_vec_turn(front, gt_sin_cos(b.yaw));
        *after = (gt_drift){gt_trajectory_outward(mover, b.velocity),
                            gt_trajectory_outward(mover, b.acceleration),
                            gt_trajectory_outward(mover, facing), b.turning};
    }
    return gt_delta_make(b.position, b.yaw);
}
