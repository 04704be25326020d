/* Steering: critically damped springs that take the velocity and the facing to the wish. */
#include "control/play/locomotion.h"

/* The yaw rate's limit is halved at this speed, in character heights a second. */
static const double HALF_TURN_RATE_SPEED = 1.5;
/* A character that stands turns at this fraction of the limit, so that its steps can keep up. */
static const double STANDING_TURN_FRACTION = 0.3;
/* A character slows for a sharp turn: to the first fraction of the wanted speed for a right angle,
 * and to the second for a reversal. */
static const double RIGHT_ANGLE_SPEED_FRACTION = 0.85;
static const double REVERSAL_SPEED_FRACTION = 0.15;

gt_vec gt_steering_target(const gait_controller *controller, const gt_wish *wish) {
    if (wish->strafes || wish->speed == 0) return wish->velocity;
    double alignment = gt_vec_dot(wish->velocity, controller->ahead) / wish->speed;
    double fraction = RIGHT_ANGLE_SPEED_FRACTION * (1 + alignment);
    return gt_vec_scale(controller->ahead,
                        wish->speed * gt_clamp(fraction, REVERSAL_SPEED_FRACTION, 1));
}

double gt_steering_speed_for_radius(const gait_controller *controller, double radius) {
    double half = HALF_TURN_RATE_SPEED * controller->skeleton->height;
    /* It solves speed = radius * turn_rate / (1 + speed / half). */
    return half / 2 * (sqrt(1 + 4 * controller->options.turn_rate * radius / half) - 1);
}

static double steer_yaw(const gait_controller *controller, gt_steering_state *steering,
                        const gt_wish *wish, double dt, double decay) {
    gt_vec midway = gt_vec_add(steering->velocity, gt_vec_scale(steering->acceleration, dt / 2));
    double speed = gt_vec_length(midway) / controller->skeleton->height;
    double limit = controller->options.turn_rate / (1 + speed / HALF_TURN_RATE_SPEED);
    limit *= gt_lerp(STANDING_TURN_FRACTION, 1, wish->footing);
    /* Far from the goal the spring aims at a nearer one, where its steady rate is the limit. That
     * eases into the limit, where a clamp would reach it with a jerk. */
    double frequency = GT_YAW_SPRING_RATIO * gt_spring_frequency(controller);
    double reach = 2 * limit / frequency;
    double halfway = steering->yaw_rate * dt / 2;
    double goal = gt_clamp(wish->yaw, halfway - reach, halfway + reach);
    double yaw = 0;
    gt_spring_step(&yaw, &steering->yaw_rate, goal, frequency, dt, decay * sqrt(decay));
    return yaw;
}

double gt_steering_step(const gait_controller *controller, gt_steering_state *steering,
                        const gt_wish *wish, double dt, double decay) {
    double frequency = gt_spring_frequency(controller);
    double yaw = steer_yaw(controller, steering, wish, dt, decay);
    /* Inputs are taken at the middle of the step, so that the path hardly depends on its length. */
    gt_wish midway = *wish;
    if (!wish->strafes && yaw != 0)
        midway.velocity = gt_vec_rotate_yaw(wish->velocity, gt_sin_cos(-yaw / 2));
    gt_vec target = gt_steering_target(controller, &midway);
    gt_vec *velocity = &steering->velocity;
    gt_vec *acceleration = &steering->acceleration;
    gt_spring_step(&velocity->x, &acceleration->x, target.x, frequency, dt, decay);
    gt_spring_step(&velocity->z, &acceleration->z, target.z, frequency, dt, decay);
    /* A strafe keeps its course as the body turns. Otherwise the velocity turns with the body. */
    if (wish->strafes && yaw != 0) {
        gt_sincos back = gt_sin_cos(-yaw);
        *velocity = gt_vec_rotate_yaw(*velocity, back);
        *acceleration = gt_vec_rotate_yaw(*acceleration, back);
    }
    /* Springs never quite arrive, and would sink into denormal numbers. */
    double negligible = 1e-6 * controller->skeleton->height;
    if (fabs(velocity->x - target.x) + fabs(velocity->z - target.z) < negligible &&
        fabs(acceleration->x) + fabs(acceleration->z) < negligible * frequency) {
        *velocity = target;
        *acceleration = (gt_vec){0, 0, 0};
    }
    if (fabs(steering->yaw_rate) < 1e-9) steering->yaw_rate = 0;
    return yaw;
}
