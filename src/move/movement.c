/* gait's own movement model. Velocity along the input and velocity across it each follow a line's
 * law, v' = -b - f v or v' = a, so a step of any length has a closed form. */
#include "move/movement.h"

#include "core/sized.h"

/* Above any speed, length or rate of a game, and safe to square and multiply. */
static const double LARGEST = 1e15;

/* Seconds. A prediction of a minute then takes at most 600,000 of the host's steps. */
static const double SHORTEST_STEP = 1e-4;

/* Below this, the series of exp and log are exact to a double, where their closed forms cancel. */
static const double SMALL = 1e-3;

GT_NO_TAIL_PADDING(gait_body, unused);
GT_NO_TAIL_PADDING(gait_movement, step_seconds);

static const gait_body BODY = {.size = sizeof BODY, .grounded = 1};
static const gait_movement MOVEMENT = {.size = sizeof MOVEMENT,
                                       .up = {0, 1, 0},
                                       .max_speed = 4,
                                       .braking = 8,
                                       .gravity = 9.81,
                                       .step_seconds = 1.0 / 60};

void gait_body_init(gait_body *body, size_t size) {
    gt_sized_init(body, size, &BODY, sizeof BODY);
}

void gait_movement_init(gait_movement *movement, size_t size) {
    gt_sized_init(movement, size, &MOVEMENT, sizeof MOVEMENT);
}

static gait_status check_amount(double value, double least, const char *what, gait_error *error) {
    if (value >= least && value <= LARGEST) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%s is %g; it must be from %g to %g", what, value,
                   least, LARGEST);
}

static gait_status check_vector(gt_vec v, const char *what, gait_error *error) {
    if (gt_vec_dot(v, v) <= LARGEST * LARGEST) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%s must be finite, and at most %g", what, LARGEST);
}

gait_status gt_moving_read(const gait_movement *movement, const gait_body *body, gt_moving *moving,
                           gait_error *error) {
    if (!body) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no body");
    *moving = (gt_moving){MOVEMENT, BODY};
    gait_movement *model = &moving->model;
    GT_TRY(gt_sized_read(model, sizeof *model, movement, "gait_movement", error));
    GT_TRY(gt_sized_read(&moving->body, sizeof BODY, body, "gait_body", error));
    moving->body.size = sizeof BODY;
    GT_TRY(check_amount(gt_vec_length(model->up), 1 / LARGEST, "the length of up", error));
    model->up = gt_vec_unit(model->up);
    GT_TRY(check_amount(model->max_speed, 0, "max_speed", error));
    GT_TRY(check_amount(model->braking, 0, "the braking", error));
    GT_TRY(check_amount(model->friction, 0, "the friction", error));
    GT_TRY(check_amount(model->gravity, 0, "gravity", error));
    GT_TRY(check_amount(model->step_seconds, SHORTEST_STEP, "step_seconds", error));
    GT_TRY(check_amount(moving->body.ground, -LARGEST, "the ground", error));
    GT_TRY(check_vector(moving->body.position, "the position", error));
    GT_TRY(check_vector(moving->body.velocity, "the velocity", error));
    GT_TRY(check_vector(moving->body.acceleration, "the acceleration", error));
    GT_TRY(check_vector(moving->body.facing, "the facing", error));
    return check_vector(moving->body.aim, "the aim", error);
}

double gt_brake_seconds(double speed, double least, double braking, double friction) {
    if (speed <= least) return 0;
    double last = braking + friction * least;
    if (last == 0) return INFINITY;
    double even = (speed - least) / last, x = friction * even;
    if (!isfinite(x)) return INFINITY;
    if (x >= SMALL) return gt_log(1 + x) / friction;
    return even * (1 - x * (1.0 / 2 - x * (1.0 / 3 - x * (1.0 / 4 - x / 5))));
}

/* (e^-x - 1 + x) / x^2, which is a half without friction. */
static double lag(double x) {
    if (x >= SMALL) return (gt_exp(-x) - 1 + x) / x / x;
    return 1.0 / 2 - x * (1.0 / 6 - x * (1.0 / 24 - x * (1.0 / 120 - x / 720)));
}

double gt_brake(double *speed, double least, double braking, double friction, double seconds) {
    double from = *speed, whole = gt_brake_seconds(from, least, braking, friction);
    double t = gt_min(seconds, whole), x = friction * t;
    if (t == INFINITY) {
        *speed = 0;
        return from / friction;
    }
    double late = lag(x), early = t * (1 - x * late);
    *speed = seconds >= whole ? least : gt_max(from - (braking + friction * from) * early, least);
    return from * early - braking * t * t * late + (least > 0 ? least * (seconds - t) : 0);
}

/* The speed along the input: it ceases to be negative, then rises or falls to the top speed. */
static double drive(const gait_movement *model, double *speed, double push, double dt) {
    double top = model->max_speed, distance = 0;
    if (*speed > top) return gt_brake(speed, top, model->braking, model->friction, dt);
    if (*speed < 0) {
        double back = -*speed, seconds = gt_brake_seconds(back, 0, push, model->friction);
        distance = -gt_brake(&back, 0, push, model->friction, dt);
        *speed = -back;
        if (seconds >= dt) return distance;
        dt -= seconds;
    }
    double from = *speed, rising = gt_min(dt, (top - from) / push);
    *speed = rising < dt ? top : gt_min(from + push * dt, top);
    return distance + (from + *speed) / 2 * rising + top * (dt - rising);
}

void gt_move_on_ground(const gait_movement *model, gait_body *body, double dt) {
    gt_vec input = gt_level(model, body->acceleration), ahead = gt_vec_unit(input);
    gt_vec velocity = gt_level(model, body->velocity);
    double push = gt_vec_length(input), speed = gt_vec_dot(velocity, ahead);
    gt_vec drift = gt_vec_sub(velocity, gt_vec_scale(ahead, speed)), aside = gt_vec_unit(drift);
    double drifting = gt_vec_length(drift);
    double on = push > 0 ? drive(model, &speed, push, dt) : 0;
    double off = gt_brake(&drifting, 0, gt_max(model->braking, push), model->friction, dt);
    body->position =
        gt_vec_add(body->position, gt_vec_add(gt_vec_scale(ahead, on), gt_vec_scale(aside, off)));
    body->velocity = gt_vec_add(gt_vec_scale(ahead, speed), gt_vec_scale(aside, drifting));
}

void gt_move_in_air(const gait_movement *model, gait_body *body, double dt) {
    gt_vec lost = gt_vec_scale(model->up, model->gravity * dt);
    gt_vec mean = gt_vec_sub(body->velocity, gt_vec_scale(lost, 0.5));
    body->position = gt_vec_add(body->position, gt_vec_scale(mean, dt));
    body->velocity = gt_vec_sub(body->velocity, lost);
}

double gt_fall_seconds(const gt_moving *moving) {
    const gait_movement *model = &moving->model;
    double above = gt_vec_dot(moving->body.position, model->up) - moving->body.ground;
    double rise = gt_vec_dot(moving->body.velocity, model->up);
    if (above <= 0 && rise <= 0) return 0;
    double squared = rise * rise + 2 * model->gravity * above;
    if (rise < 0) return 2 * above / (sqrt(squared) - rise);
    if (model->gravity == 0) return INFINITY;
    /* Below a ground that it cannot reach, it is put there as it begins to fall. */
    return (rise + sqrt(gt_max(squared, 0))) / model->gravity;
}

gait_status gait_movement_step(const gait_movement *movement, gait_body *body, double dt,
                               gait_error *error) {
    gt_moving moving;
    GT_TRY(gt_moving_read(movement, body, &moving, error));
    GT_TRY(check_amount(dt, 0, "dt", error));
    const gait_movement *model = &moving.model;
    gait_body *moved = &moving.body;
    if (!moved->grounded) {
        double flight = gt_fall_seconds(&moving);
        gt_move_in_air(model, moved, gt_min(flight, dt));
        moved->grounded = flight <= dt;
        dt -= flight;
        if (moved->grounded)
            moved->position = gt_vec_add(gt_level(model, moved->position),
                                         gt_vec_scale(model->up, moved->ground));
    }
    if (moved->grounded) gt_move_on_ground(model, moved, dt);
    gt_sized_write(body, moved, sizeof *moved);
    return GAIT_OK;
}
