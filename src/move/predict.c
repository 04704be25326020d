/* Where a body will stop, plant, peak or land: in closed form for gait's own model, and by running
 * the host's for as long as it takes. */
#include "move/movement.h"

/* Seconds that a host's model is run for. A bound in steps would fail at high rates. */
static const double HORIZON = 60;

/* A host's body is at rest below this share of its first speed: friction alone never ends. */
static const double RESTING = 1e-5;

static gt_vec input_direction(const gt_moving *moving) {
    return gt_vec_unit(gt_level(&moving->model, moving->body.acceleration));
}

/* The seconds until a goal, with the body moved there; NAN if it is never reached. */
static double solve(const gt_moving *moving, gt_goal goal, gait_body *body) {
    const gait_movement *model = &moving->model;
    gt_vec velocity = gt_level(model, body->velocity), ahead = input_direction(moving);
    double push = gt_vec_dot(body->acceleration, ahead), along = gt_vec_dot(velocity, ahead);
    double rise = gt_vec_dot(body->velocity, model->up), seconds;
    switch (goal) {
    case GT_GOAL_STOP:
        seconds = gt_brake_seconds(gt_vec_length(velocity), 0, model->braking, model->friction);
        if (seconds == INFINITY && model->friction == 0) return NAN;
        gt_move_on_ground(model, body, seconds);
        return seconds;
    case GT_GOAL_START:
        seconds = gt_clamp(along, 0, model->max_speed) / push;
        body->position =
            gt_vec_sub(body->position, gt_vec_scale(ahead, push * seconds * seconds / 2));
        return -seconds;
    case GT_GOAL_PLANT:
        seconds = gt_brake_seconds(-along, 0, push, model->friction);
        gt_move_on_ground(model, body, seconds);
        return seconds;
    default:
        seconds = goal == GT_GOAL_LANDING ? gt_fall_seconds(moving)
                  : rise > 0              ? rise / model->gravity
                                          : 0;
        gt_move_in_air(model, body, seconds);
        return seconds;
    }
}

/* A measure of a body that is above zero until it reaches a goal. */
static double shortfall(const gt_moving *moving, gt_goal goal, const gait_body *body) {
    const gait_movement *model = &moving->model;
    gt_vec first = gt_level(model, moving->body.velocity), ahead = input_direction(moving);
    double rise = gt_vec_dot(body->velocity, model->up);
    switch (goal) {
    case GT_GOAL_STOP:
        return gt_vec_dot(body->velocity, gt_vec_unit(first)) - RESTING * gt_vec_length(first);
    case GT_GOAL_START:
        return (1 - RESTING) * gt_min(gt_vec_dot(first, ahead), model->max_speed) -
               gt_vec_dot(body->velocity, ahead);
    case GT_GOAL_PLANT:
        return -gt_vec_dot(body->velocity, ahead);
    case GT_GOAL_APEX:
        return rise;
    default:
        if (body->grounded) return 0;
        return rise > 0 ? rise : gt_vec_dot(body->position, model->up) - body->ground;
    }
}

/* As `solve`. The goal is at the end of a step, since that is where the host's body will be seen.
 */
static double simulate(const gt_moving *moving, gt_goal goal, gait_body *body) {
    const gait_movement *model = &moving->model;
    if (goal == GT_GOAL_START) body->velocity = (gt_vec){0, 0, 0};
    int steps = 0;
    for (; shortfall(moving, goal, body) > 0; steps++) {
        if (steps * model->step_seconds > HORIZON) return NAN;
        gait_body before = *body;
        model->step(model->context, body, model->step_seconds);
        if (goal != GT_GOAL_PLANT && goal != GT_GOAL_APEX) continue;
        /* The step in which it turns back may end either side of the one before. */
        gt_vec back = goal == GT_GOAL_APEX ? gt_vec_scale(model->up, -1) : input_direction(moving);
        if (gt_vec_dot(gt_vec_sub(body->position, before.position), back) <= 0) continue;
        *body = before;
        break;
    }
    if (goal != GT_GOAL_START) return steps * model->step_seconds;
    gt_vec here = moving->body.position;
    body->position = gt_vec_sub(here, gt_vec_sub(body->position, here));
    return -steps * model->step_seconds;
}

bool gt_predict(const gt_moving *moving, gt_goal goal, gait_forecast *forecast) {
    const gait_movement *model = &moving->model;
    gait_body body = moving->body;
    bool steered = goal == GT_GOAL_START || goal == GT_GOAL_PLANT;
    if (steered && gt_vec_length(input_direction(moving)) == 0) return false;
    if (goal == GT_GOAL_STOP) body.acceleration = (gt_vec){0, 0, 0};
    double seconds = model->step ? simulate(moving, goal, &body) : solve(moving, goal, &body);
    gt_vec way = gt_vec_sub(body.position, moving->body.position);
    double distance = goal >= GT_GOAL_APEX ? gt_vec_dot(way, model->up)
                                           : copysign(gt_vec_length(gt_level(model, way)), seconds);
    if (isnan(seconds) || !gt_vec_finite(body.position) || !isfinite(distance)) return false;
    if (goal == GT_GOAL_LANDING) {
        gait_forecast apex;
        if (!gt_predict(moving, GT_GOAL_APEX, &apex)) return false;
        distance = apex.distance + fabs(apex.distance - distance);
    }
    *forecast = (gait_forecast){body.position, distance, seconds};
    return true;
}

static gait_status predict(const gait_movement *movement, const gait_body *body, gt_goal goal,
                           gait_forecast *forecast, gait_error *error) {
    static const char *const NEVER[] = {
        "the body never stops: it has no braking and no friction",
        "the body has no start: it has no acceleration that gives it its speed",
        "the body never plants: it has no acceleration that turns it back",
        "the body never ceases to rise: it has no gravity",
        "the body never lands: nothing brings it down to its ground"};
    gt_moving moving;
    if (!forecast) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no place for the forecast");
    GT_TRY(gt_moving_read(movement, body, &moving, error));
    if (gt_predict(&moving, goal, forecast)) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_NOT_FOUND, "%s%s", NEVER[goal],
                   moving.model.step ? ", or too little for a minute of the host's model" : "");
}

gait_status gait_predict_stop(const gait_movement *movement, const gait_body *body,
                              gait_forecast *forecast, gait_error *error) {
    return predict(movement, body, GT_GOAL_STOP, forecast, error);
}

gait_status gait_predict_start(const gait_movement *movement, const gait_body *body,
                               gait_forecast *forecast, gait_error *error) {
    return predict(movement, body, GT_GOAL_START, forecast, error);
}

gait_status gait_predict_plant(const gait_movement *movement, const gait_body *body,
                               gait_forecast *forecast, gait_error *error) {
    return predict(movement, body, GT_GOAL_PLANT, forecast, error);
}

gait_status gait_predict_apex(const gait_movement *movement, const gait_body *body,
                              gait_forecast *forecast, gait_error *error) {
    return predict(movement, body, GT_GOAL_APEX, forecast, error);
}

gait_status gait_predict_landing(const gait_movement *movement, const gait_body *body,
                                 gait_forecast *forecast, gait_error *error) {
    return predict(movement, body, GT_GOAL_LANDING, forecast, error);
}
