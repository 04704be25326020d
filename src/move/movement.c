/* gait's own movement model, and predictions from it. The velocity along the input and the velocity
 * across it each obey a linear differential equation, v' = -b - f v or v' = a, so a step of any
 * length has a closed form. */
#include "move/movement.h"
#include "core/checks.h"
#include "core/sized.h"

/* Above any speed, length or rate in a game, and safe to square and multiply. */
static const double MAX_MOVEMENT_VALUE = 1e15;

/* In seconds. A one-minute prediction then takes at most 600,000 host steps. */
static const double MIN_HOST_STEP = 1e-4;

/* Below this, the series for exp and log are exact to double precision, while their closed forms
 * suffer cancellation. */
static const double FRICTION_SERIES_LIMIT = 1e-3;

GT_NO_TAIL_PADDING(gait_body, unused);
GT_NO_TAIL_PADDING(gait_movement, step_seconds);

static const gait_body BODY_DEFAULTS = {.size = sizeof BODY_DEFAULTS, .grounded = 1};
static const gait_movement MOVEMENT_DEFAULTS = {.size = sizeof MOVEMENT_DEFAULTS,
                                                .up = {0, 1, 0},
                                                .max_speed = 4,
                                                .braking = 8,
                                                .gravity = 9.81,
                                                .step_seconds = 1.0 / 60};

void gait_body_init(gait_body *body, size_t size) {
    gt_sized_init(body, size, &BODY_DEFAULTS, sizeof BODY_DEFAULTS);
}

void gait_movement_init(gait_movement *movement, size_t size) {
    gt_sized_init(movement, size, &MOVEMENT_DEFAULTS, sizeof MOVEMENT_DEFAULTS);
}

static gait_status check_movement_value(double value, double least, const char *what,
                                        gait_error *error) {
    return gt_check_within(value, least, MAX_MOVEMENT_VALUE, what, error);
}

static gait_status check_body_vector(gt_vec v, const char *what, gait_error *error) {
    if (gt_vec_dot(v, v) <= MAX_MOVEMENT_VALUE * MAX_MOVEMENT_VALUE) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%s must be finite, and at most %g", what,
                   MAX_MOVEMENT_VALUE);
}

gait_status gt_moving_read(const gait_movement *movement, const gait_body *body, gt_moving *moving,
                           gait_error *error) {
    if (!body) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no body");
    *moving = (gt_moving){MOVEMENT_DEFAULTS, BODY_DEFAULTS};
    gait_movement *model = &moving->model;
    GT_TRY(gt_sized_read(model, sizeof *model, movement, "gait_movement", error));
    GT_TRY(gt_sized_read(&moving->body, sizeof BODY_DEFAULTS, body, "gait_body", error));
    moving->body.size = sizeof BODY_DEFAULTS;
    GT_TRY(check_movement_value(gt_vec_length(model->up), 1 / MAX_MOVEMENT_VALUE,
                                "the length of up", error));
    model->up = gt_vec_unit(model->up);
    GT_TRY(check_movement_value(model->max_speed, 0, "max_speed", error));
    GT_TRY(check_movement_value(model->braking, 0, "the braking", error));
    GT_TRY(check_movement_value(model->friction, 0, "the friction", error));
    GT_TRY(check_movement_value(model->gravity, 0, "gravity", error));
    GT_TRY(check_movement_value(model->step_seconds, MIN_HOST_STEP, "step_seconds", error));
    GT_TRY(check_movement_value(moving->body.ground, -MAX_MOVEMENT_VALUE, "the ground", error));
    GT_TRY(check_body_vector(moving->body.position, "the position", error));
    GT_TRY(check_body_vector(moving->body.velocity, "the velocity", error));
    GT_TRY(check_body_vector(moving->body.acceleration, "the acceleration", error));
    GT_TRY(check_body_vector(moving->body.facing, "the facing", error));
    return check_body_vector(moving->body.aim, "the aim", error);
}

/* Returns the seconds that friction and constant braking take to reduce a speed to `least`, or
 * INFINITY if they never do. */
static double brake_seconds(double speed, double least, double braking, double friction) {
    if (speed <= least) return 0;
    double last = braking + friction * least;
    if (last == 0) return INFINITY;
    double even = (speed - least) / last;
    double x = friction * even;
    if (!isfinite(x)) return INFINITY;
    if (x >= FRICTION_SERIES_LIMIT) return gt_log(1 + x) / friction;
    return even * (1 - x * (1.0 / 2 - x * (1.0 / 3 - x * (1.0 / 4 - x / 5))));
}

/* (e^-x - 1 + x) / x^2, which is a half without friction. */
static double friction_lag(double x) {
    if (x >= FRICTION_SERIES_LIMIT) return (gt_exp(-x) - 1 + x) / x / x;
    return 1.0 / 2 - x * (1.0 / 6 - x * (1.0 / 24 - x * (1.0 / 120 - x / 720)));
}

/* Brakes for `seconds`, which may be INFINITY if `least` is 0, and holds `least` once it is
 * reached. Returns the distance. */
static double apply_brakes(double *speed, double least, double braking, double friction,
                           double seconds) {
    double from = *speed;
    double whole = brake_seconds(from, least, braking, friction);
    double t = gt_min(seconds, whole);
    double x = friction * t;
    if (t == INFINITY) {
        *speed = 0;
        return from / friction;
    }
    double late = friction_lag(x);
    double early = t * (1 - x * late);
    *speed = seconds >= whole ? least : gt_max(from - (braking + friction * from) * early, least);
    return from * early - braking * t * t * late + (least > 0 ? least * (seconds - t) : 0);
}

/* Advances the speed along the input: it first brakes if negative, then rises or falls to the top
 * speed. Returns the distance covered. */
static double accelerate_along_input(const gait_movement *model, double *speed, double acceleration,
                                     double dt) {
    double top = model->max_speed;
    double distance = 0;
    if (*speed > top) return apply_brakes(speed, top, model->braking, model->friction, dt);
    if (*speed < 0) {
        double back = -*speed;
        double seconds = brake_seconds(back, 0, acceleration, model->friction);
        distance = -apply_brakes(&back, 0, acceleration, model->friction, dt);
        *speed = -back;
        if (seconds >= dt) return distance;
        dt -= seconds;
    }
    double from = *speed;
    double rising = gt_min(dt, (top - from) / acceleration);
    *speed = rising < dt ? top : gt_min(from + acceleration * dt, top);
    return distance + (from + *speed) / 2 * rising + top * (dt - rising);
}

void gt_move_on_ground(const gait_movement *model, gait_body *body, double dt) {
    gt_vec input = gt_horizontal(model, body->acceleration);
    gt_vec ahead = gt_vec_unit(input);
    gt_vec velocity = gt_horizontal(model, body->velocity);
    double acceleration = gt_vec_length(input);
    double speed = gt_vec_dot(velocity, ahead);
    gt_vec drift = gt_vec_sub(velocity, gt_vec_scale(ahead, speed));
    gt_vec aside = gt_vec_unit(drift);
    double drifting = gt_vec_length(drift);
    double on = acceleration > 0 ? accelerate_along_input(model, &speed, acceleration, dt) : 0;
    double off =
        apply_brakes(&drifting, 0, gt_max(model->braking, acceleration), model->friction, dt);
    body->position =
        gt_vec_add(body->position, gt_vec_add(gt_vec_scale(ahead, on), gt_vec_scale(aside, off)));
    body->velocity = gt_vec_add(gt_vec_scale(ahead, speed), gt_vec_scale(aside, drifting));
}

static void move_in_air(const gait_movement *model, gait_body *body, double dt) {
    gt_vec lost = gt_vec_scale(model->up, model->gravity * dt);
    gt_vec mean = gt_vec_sub(body->velocity, gt_vec_scale(lost, 0.5));
    body->position = gt_vec_add(body->position, gt_vec_scale(mean, dt));
    body->velocity = gt_vec_sub(body->velocity, lost);
}

/* The seconds until a body in the air comes down to its ground; INFINITY if it never does. */
static double fall_seconds(const gt_moving *moving) {
    const gait_movement *model = &moving->model;
    double above = gt_vec_dot(moving->body.position, model->up) - moving->body.ground;
    double rise = gt_vec_dot(moving->body.velocity, model->up);
    if (above <= 0 && rise <= 0) return 0;
    double squared = rise * rise + 2 * model->gravity * above;
    if (rise < 0) return 2 * above / (sqrt(squared) - rise);
    if (model->gravity == 0) return INFINITY;
    /* A body that cannot rise to its ground height is put there at its apex. */
    return (rise + sqrt(gt_max(squared, 0))) / model->gravity;
}

gait_status gait_movement_step(const gait_movement *movement, gait_body *body, double dt,
                               gait_error *error) {
    gt_moving moving;
    GT_TRY(gt_moving_read(movement, body, &moving, error));
    GT_TRY(check_movement_value(dt, 0, "dt", error));
    const gait_movement *model = &moving.model;
    gait_body *moved = &moving.body;
    if (!moved->grounded) {
        double flight = fall_seconds(&moving);
        move_in_air(model, moved, gt_min(flight, dt));
        moved->grounded = flight <= dt;
        dt -= flight;
        if (moved->grounded)
            moved->position = gt_vec_add(gt_horizontal(model, moved->position),
                                         gt_vec_scale(model->up, moved->ground));
    }
    if (moved->grounded) gt_move_on_ground(model, moved, dt);
    gt_sized_write(body, moved, sizeof *moved);
    return GAIT_OK;
}

/* Predictions of where a body will stop, plant, peak or land. They are closed forms for gait's own
 * model, and simulations for the host's. */

/* The most seconds that a host's model is simulated for. A limit in steps would fail at high
 * rates. */
static const double PREDICTION_HORIZON = 60;

/* A simulated body is at rest below this fraction of its initial speed, since friction alone never
 * reaches zero. */
static const double RESTING_SPEED_FRACTION = 1e-5;

static gt_vec input_direction(const gt_moving *moving) {
    return gt_vec_unit(gt_horizontal(&moving->model, moving->body.acceleration));
}

/* Moves the body to a goal and returns the seconds until then, or NAN if it is never reached. */
static double predict_in_closed_form(const gt_moving *moving, gt_goal goal, gait_body *body) {
    const gait_movement *model = &moving->model;
    gt_vec velocity = gt_horizontal(model, body->velocity);
    gt_vec ahead = input_direction(moving);
    double acceleration = gt_vec_dot(body->acceleration, ahead);
    double along = gt_vec_dot(velocity, ahead);
    double rise = gt_vec_dot(body->velocity, model->up);
    double seconds;
    switch (goal) {
    case GT_GOAL_STOP:
        seconds = brake_seconds(gt_vec_length(velocity), 0, model->braking, model->friction);
        if (seconds == INFINITY && model->friction == 0) return NAN;
        gt_move_on_ground(model, body, seconds);
        return seconds;
    case GT_GOAL_START:
        seconds = gt_clamp(along, 0, model->max_speed) / acceleration;
        body->position =
            gt_vec_sub(body->position, gt_vec_scale(ahead, acceleration * seconds * seconds / 2));
        return -seconds;
    case GT_GOAL_PLANT:
        seconds = brake_seconds(-along, 0, acceleration, model->friction);
        gt_move_on_ground(model, body, seconds);
        return seconds;
    default:
        seconds = goal == GT_GOAL_LANDING ? fall_seconds(moving)
                  : rise > 0              ? rise / model->gravity
                                          : 0;
        move_in_air(model, body, seconds);
        return seconds;
    }
}

/* Returns a quantity that is positive until the body reaches the goal. */
static double goal_shortfall(const gt_moving *moving, gt_goal goal, const gait_body *body) {
    const gait_movement *model = &moving->model;
    gt_vec first = gt_horizontal(model, moving->body.velocity);
    gt_vec ahead = input_direction(moving);
    double rise = gt_vec_dot(body->velocity, model->up);
    switch (goal) {
    case GT_GOAL_STOP:
        return gt_vec_dot(body->velocity, gt_vec_unit(first)) -
               RESTING_SPEED_FRACTION * gt_vec_length(first);
    case GT_GOAL_START:
        return (1 - RESTING_SPEED_FRACTION) * gt_min(gt_vec_dot(first, ahead), model->max_speed) -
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

/* Does the same by stepping the host's model. The goal falls at the end of a step, since only those
 * states are ever seen. */
static double predict_by_simulation(const gt_moving *moving, gt_goal goal, gait_body *body) {
    const gait_movement *model = &moving->model;
    if (goal == GT_GOAL_START) body->velocity = (gt_vec){0, 0, 0};
    int steps = 0;
    for (; goal_shortfall(moving, goal, body) > 0; steps++) {
        if (steps * model->step_seconds > PREDICTION_HORIZON) return NAN;
        gait_body before = *body;
        model->step(model->context, body, model->step_seconds);
        if (goal != GT_GOAL_PLANT && goal != GT_GOAL_APEX) continue;
        /* The extreme is either this state or the previous one. */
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
    double seconds = model->step ? predict_by_simulation(moving, goal, &body)
                                 : predict_in_closed_form(moving, goal, &body);
    gt_vec offset = gt_vec_sub(body.position, moving->body.position);
    double distance = goal >= GT_GOAL_APEX
                          ? gt_vec_dot(offset, model->up)
                          : copysign(gt_vec_length(gt_horizontal(model, offset)), seconds);
    if (isnan(seconds) || !gt_vec_finite(body.position) || !isfinite(distance)) return false;
    if (goal == GT_GOAL_LANDING) {
        gait_forecast apex;
        if (!gt_predict(moving, GT_GOAL_APEX, &apex)) return false;
        distance = apex.distance + fabs(apex.distance - distance);
    }
    *forecast = (gait_forecast){body.position, distance, seconds};
    return true;
}

static gait_status predict_or_fail(const gait_movement *movement, const gait_body *body,
                                   gt_goal goal, gait_forecast *forecast, gait_error *error) {
    static const char *const NEVER[] = {
        "the body never stops: it has no braking and no friction",
        "the body has no start: it has no acceleration that gives it its speed",
        "the body never plants: it has no acceleration that turns it back",
        "the body never ceases to rise: it has no gravity",
        "the body never lands: nothing brings it down to its ground"};
    gt_moving moving;
    if (!forecast) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no output pointer for the forecast");
    GT_TRY(gt_moving_read(movement, body, &moving, error));
    if (gt_predict(&moving, goal, forecast)) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_NOT_FOUND, "%s%s", NEVER[goal],
                   moving.model.step ? ", or too little for a minute of the host's model" : "");
}

gait_status gait_predict_stop(const gait_movement *movement, const gait_body *body,
                              gait_forecast *forecast, gait_error *error) {
    return predict_or_fail(movement, body, GT_GOAL_STOP, forecast, error);
}

gait_status gait_predict_start(const gait_movement *movement, const gait_body *body,
                               gait_forecast *forecast, gait_error *error) {
    return predict_or_fail(movement, body, GT_GOAL_START, forecast, error);
}

gait_status gait_predict_plant(const gait_movement *movement, const gait_body *body,
                               gait_forecast *forecast, gait_error *error) {
    return predict_or_fail(movement, body, GT_GOAL_PLANT, forecast, error);
}

gait_status gait_predict_apex(const gait_movement *movement, const gait_body *body,
                              gait_forecast *forecast, gait_error *error) {
    return predict_or_fail(movement, body, GT_GOAL_APEX, forecast, error);
}

gait_status gait_predict_landing(const gait_movement *movement, const gait_body *body,
                                 gait_forecast *forecast, gait_error *error) {
    return predict_or_fail(movement, body, GT_GOAL_LANDING, forecast, error);
}
