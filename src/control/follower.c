/* Follows a timed route by pure pursuit: the wish is the velocity that would reach the route's
 * position a moment from now. */
#include "control/follower.h"

#include "control/play/locomotion.h"

/* The route is pursued this many of the controller's responses ahead. That is about twice the
 * steering's lag, which cancels the lag on a curve. */
static const double PURSUIT_RESPONSES = 1.25;
/* The fastest wish, as a multiple of the run's speed. Beyond it the legs would only flail. */
static const double FOLLOWER_TOP_GAIN = 1.7;
/* The seconds that the character runs up to the start of the route. */
static const double FOLLOWER_RUN_UP = 2;
/* Where the route stands, a character within this many heights of it is not worth moving. */
static const double FOLLOWER_NEAR_ENOUGH = 0.08;

gait_status gt_controller_put(const gait_controller *controller, gait_character *character,
                              gait_delta where, gait_error *error) {
    gait_place transform = {gt_delta_offset(where),
                            gt_quat_doubles(gt_quat_yaw(where.yaw - controller->cast.front))};
    return gait_mover_set_place(gait_character_mover(character), transform, error);
}

static gt_vec route_position(const gt_follower *follower, double time) {
    return gt_delta_offset(gt_route_sample(follower->route, time));
}

static gait_status pursue_route(const gt_follower *follower, double now, gait_error *error) {
    const gait_controller *controller = follower->controller;
    double ahead = PURSUIT_RESPONSES * controller->options.response;
    double near = FOLLOWER_NEAR_ENOUGH * controller->skeleton->height;
    gt_vec goal = route_position(follower, now + ahead);
    gt_vec offset = gt_vec_horizontal(gt_vec_sub(goal, follower->character->state->mover.position));
    double distance = gt_vec_length(offset);
    double speed =
        gt_min(distance / ahead, FOLLOWER_TOP_GAIN * gait_controller_run_speed(controller));
    bool stands = gt_vec_distance(goal, route_position(follower, now + 2 * ahead)) < near / 100;
    if (stands && distance < near) speed = 0;
    gt_sincos yaw = gt_sin_cos(gt_route_sample(follower->route, now + ahead / 2).yaw);
    gt_vec facing = {yaw.sin, 0, yaw.cos};
    GT_TRY(gait_character_steer(follower->character, gt_vec_scale(gt_vec_unit(offset), speed),
                                follower->route->has_yaw ? &facing : NULL, error));
    return gait_character_tick(follower->character, follower->dt, NULL, error);
}

/* The route's yaw, or else the direction in which it first moves. */
static double first_route_yaw(const gt_timed_route *route) {
    const gt_route_point *first = route->points;
    for (int i = 1; !route->has_yaw && i < route->count; i++)
        if (first[i].x != first->x || first[i].z != first->z)
            return gt_atan2(first[i].x - first->x, first[i].z - first->z);
    return first->yaw;
}

gait_status gt_follower_start(gt_follower *follower, gait_pose *pose, gait_error *error) {
    /* A route of a few milliseconds has frames as short, which the run-up need not have. */
    gt_follower run_up = *follower;
    run_up.dt = 1.0 / 60;
    int frames = (int)round(FOLLOWER_RUN_UP / run_up.dt);
    gait_delta start = gt_route_sample(follower->route, -FOLLOWER_RUN_UP);
    start.yaw = first_route_yaw(follower->route);
    GT_TRY(gt_controller_put(follower->controller, follower->character, start, error));
    for (int frame = -frames; frame < 0; frame++) {
        GT_TRY(pursue_route(&run_up, frame * run_up.dt, error));
        GT_TRY(gait_character_pose(follower->character, pose, error));
    }
    follower->character->state->mover.position = route_position(follower, 0);
    return GAIT_OK;
}

gait_status gt_follower_step(gt_follower *follower, int frame, gait_error *error) {
    double now = frame * follower->dt;
    GT_TRY(pursue_route(follower, now - follower->dt, error));
    const gait_mover *mover = &follower->character->state->mover;
    gait_delta here = gt_route_sample(follower->route, now);
    follower->last_error = gt_hypot(here.x - mover->position.x, here.z - mover->position.z) /
                           follower->controller->skeleton->height;
    follower->error_sum += follower->last_error;
    if (follower->last_error > follower->worst_error) {
        follower->worst_error = follower->last_error;
        follower->worst_time = now;
    }
    gt_vec facing = gt_mover_to_world(mover, follower->controller->ahead);
    double apart = gt_wrap_angle(here.yaw - gt_atan2(facing.x, facing.z));
    if (follower->route->has_yaw && fabs(apart) > GT_FOLLOWER_YAW_LIMIT * GT_DEGREE) {
        if (follower->misfacing_seconds == 0) follower->first_misfacing = now;
        follower->misfacing_seconds += follower->dt;
    }
    return GAIT_OK;
}
