/* Evaluates and advances a trajectory: its history, and its future from a stick, a path or
 * waypoints. trajectory_set.c holds its options and inputs. */
#include "move/trajectory.h"
#include "core/limits.h"
#include "move/movement.h"

/* Stick input: the velocity and yaw that it asks for, and the two models that approach them.
 * Everything is in the actor's frame. */

typedef struct stick_goal {
    gt_vec velocity;
    double yaw;
    double move_response, turn_response;
} stick_goal;

typedef struct simulated_body {
    gt_vec position, velocity, acceleration;
    double yaw, yaw_rate;
} simulated_body;

/* The actor's axes in the world. Converting several vectors with them costs less than with its
 * quaternion. */
typedef struct actor_axes {
    gt_vec x, z;
} actor_axes;

static actor_axes actor_axes_of(const gait_mover *mover) {
    double handedness = copysign(1, gt_mover_factor(mover));
    return (actor_axes){gt_quat_apply(mover->heading, (gt_vec){handedness, 0, 0}),
                        gt_quat_apply(mover->heading, (gt_vec){0, 0, handedness})};
}

/* These convert the horizontal part of a direction, as gt_direction_to_actor and _to_world do. */
static gt_vec horizontal_to_actor(const actor_axes *axes, gt_vec vector) {
    return (gt_vec){gt_vec_dot(axes->x, vector), 0, gt_vec_dot(axes->z, vector)};
}

static gt_vec horizontal_to_world(const actor_axes *axes, gt_vec vector) {
    return gt_vec_add(gt_vec_scale(axes->x, vector.x), gt_vec_scale(axes->z, vector.z));
}

static bool is_horizontal_zero(gt_vec vector) {
    return vector.x == 0 && vector.z == 0;
}

static stick_goal stick_goal_of(const gait_trajectory *t, const actor_axes *axes) {
    gt_vec stick = horizontal_to_actor(axes, t->stick);
    double length = gt_min(gt_vec_length(t->stick), 1);
    double speed = t->speed * length;
    stick_goal to = {.move_response = t->move_response, .turn_response = t->turn_response};
    for (int i = 0; i < t->profile_count; i++) {
        const gait_input_profile *profile = &t->profiles[i];
        if (length < profile->from || (length >= profile->to && profile->to < 1)) continue;
        speed = t->speed * profile->speed;
        to.move_response *= profile->move_response;
        to.turn_response *= profile->turn_response;
        break;
    }
    gt_vec direction = gt_vec_unit(stick);
    double forwards = gt_front_from_model(t->front, direction).z;
    to.velocity = gt_vec_scale(direction, speed * gt_lerp(1, t->speed_behind, (1 - forwards) / 2));
    gt_vec facing = horizontal_to_actor(axes, t->strafe);
    if (is_horizontal_zero(facing)) facing = to.velocity;
    if (is_horizontal_zero(facing) && t->keep_facing)
        facing = horizontal_to_actor(axes, t->heading);
    to.yaw = gt_trajectory_yaw(t, facing, 0);
    return to;
}

/* Advances a critically damped spring in closed form: an error g with rate r becomes (g + (r + k g)
 * t) e^-kt. `fade` is that exponential. Returns the integral of the value. */
static double step_damped_spring(double *value, double *rate, double target, double k, double t,
                                 double fade) {
    double gap = *value - target;
    double slope = *rate + k * gap;
    *value = target + (gap + slope * t) * fade;
    *rate = (*rate - k * slope * t) * fade;
    return target * t + (gap + slope / k) * (1 - fade) / k - slope * t * fade / k;
}

static void simulate_springs(simulated_body *b, const stick_goal *to, double t) {
    double k = to->move_response;
    double fade = gt_exp(-k * t);
    b->position.x =
        step_damped_spring(&b->velocity.x, &b->acceleration.x, to->velocity.x, k, t, fade);
    b->position.z =
        step_damped_spring(&b->velocity.z, &b->acceleration.z, to->velocity.z, k, t, fade);
    k = to->turn_response;
    step_damped_spring(&b->yaw, &b->yaw_rate, to->yaw, k, t, gt_exp(-k * t));
}

static void simulate_movement(const gait_trajectory *t, simulated_body *b, const stick_goal *to,
                              double seconds) {
    gait_movement model = {.up = {0, 1, 0},
                           .max_speed = gt_vec_length(to->velocity),
                           .braking = t->braking,
                           .friction = t->friction};
    gait_body moved = {.velocity = b->velocity,
                       .acceleration = gt_vec_scale(gt_vec_unit(to->velocity), t->acceleration),
                       .grounded = 1};
    gt_move_on_ground(&model, &moved, seconds);
    double most = t->turn_rate * seconds;
    *b = (simulated_body){.position = moved.position,
                          .velocity = moved.velocity,
                          .yaw = b->yaw + gt_clamp(to->yaw - b->yaw, -most, most)};
}

/* Returns where the stick takes the actor in `seconds`. Sets `after`, which may be NULL, to the
 * simulated state at that time. */
static gait_delta predict_from_stick(const gait_trajectory *trajectory, const gait_mover *mover,
                                     double seconds, gt_stick_simulation *after) {
    const gt_stick_simulation *simulated = &trajectory->simulated;
    actor_axes axes = actor_axes_of(mover);
    stick_goal to = stick_goal_of(trajectory, &axes);
    simulated_body b = {
        .velocity = horizontal_to_actor(&axes, simulated->velocity),
        .acceleration = horizontal_to_actor(&axes, simulated->acceleration),
        .yaw = gt_trajectory_yaw(trajectory, horizontal_to_actor(&axes, simulated->facing), 0),
        .yaw_rate = simulated->yaw_rate};
    to.yaw = b.yaw + gt_wrap_angle(to.yaw - b.yaw);
    if (trajectory->prediction == GAIT_PREDICTION_SPRINGS)
        simulate_springs(&b, &to, seconds);
    else
        simulate_movement(trajectory, &b, &to, seconds);
    if (after) {
        gt_vec front = gt_front_to_model(trajectory->front, (gt_vec){0, 0, 1});
        gt_vec facing = gt_vec_rotate_yaw(front, gt_sin_cos(b.yaw));
        *after = (gt_stick_simulation){horizontal_to_world(&axes, b.velocity),
                                       horizontal_to_world(&axes, b.acceleration),
                                       horizontal_to_world(&axes, facing), b.yaw_rate};
    }
    return gt_delta_make(b.position, b.yaw);
}

/* Path following. Progress comes from the actor's position and not from time, so the goal cannot
 * run away from an actor that is blocked. */

/* In seconds of travel: how far ahead to look for the next segment, and how near a point counts as
 * reached. */
static const double PATH_LOOK_AHEAD = 1;
static const double PATH_ARRIVAL = 0.1;

static gt_vec path_point(const gait_trajectory *t, const gait_mover *mover, int point) {
    gt_vec at = gt_samples_ahead(t)[gt_imin(point, t->ahead_count - 1)].position;
    return gt_mover_from_world(mover, gt_vec_sub(at, mover->position));
}

/* Returns the point of a segment that is horizontally nearest to the actor. */
static gt_vec nearest_on_segment(const gait_trajectory *t, const gait_mover *mover, int segment) {
    gt_vec from = path_point(t, mover, segment);
    gt_vec to = path_point(t, mover, segment + 1);
    gt_vec along = gt_vec_horizontal(gt_vec_sub(to, from));
    double squared = gt_vec_dot(along, along);
    return gt_vec_lerp(from, to,
                       squared > 0 ? gt_clamp(-gt_vec_dot(from, along) / squared, 0, 1) : 1);
}

static void advance_along_path(gait_trajectory *trajectory, const gait_mover *mover) {
    gt_vec at = nearest_on_segment(trajectory, mover, trajectory->segment);
    double least = gt_hypot(at.x, at.z);
    double distance = 0;
    for (int segment = trajectory->segment + 1; segment + 1 < trajectory->ahead_count; segment++) {
        gt_vec corner = path_point(trajectory, mover, segment);
        gt_vec near = nearest_on_segment(trajectory, mover, segment);
        distance += gt_vec_distance(at, corner);
        at = corner;
        if (distance > PATH_LOOK_AHEAD * trajectory->speed) break;
        /* Where a path doubles back, only the distance through the corner tells the two directions
         * apart. */
        bool passed =
            distance + gt_vec_distance(corner, near) <= PATH_LOOK_AHEAD * trajectory->speed &&
            gt_hypot(near.x, near.z) < least;
        if (passed || distance <= PATH_ARRIVAL * trajectory->speed) {
            trajectory->segment = segment;
            least = gt_hypot(near.x, near.z);
        }
    }
}

static gait_delta predict_along_path(const gait_trajectory *trajectory, const gait_mover *mover,
                                     double seconds) {
    double strafe =
        gt_trajectory_yaw(trajectory, gt_direction_to_actor(mover, trajectory->strafe), NAN);
    gt_vec at = nearest_on_segment(trajectory, mover, trajectory->segment);
    double left = trajectory->speed * seconds;
    double yaw = 0;
    /* An actor that is far from the path heads for it first. */
    double away = gt_hypot(at.x, at.z) - PATH_ARRIVAL * trajectory->speed;
    if (away > 0) {
        yaw = gt_trajectory_yaw(trajectory, at, 0);
        if (left < away) at = gt_vec_scale(at, left / gt_hypot(at.x, at.z));
        left -= away;
    }
    for (int point = trajectory->segment + 1; point < trajectory->ahead_count && left >= 0;
         point++) {
        gt_vec along = gt_vec_sub(path_point(trajectory, mover, point), at);
        double length = gt_vec_length(along);
        if (length == 0) continue;
        yaw = gt_trajectory_yaw(trajectory, along, yaw);
        at = gt_vec_add(at, gt_vec_scale(along, gt_min(left / length, 1)));
        left -= length;
    }
    return gt_delta_make(at, isnan(strafe) ? yaw : strafe);
}

/* The seconds between history samples, so that they reach back 1.5 s. */
static const double TRAJECTORY_HISTORY_STEP = 0.05;

/* The window, in seconds, over which a path or waypoints give the velocity that a stick would take
 * over. */
static const double HANDOVER_WINDOW = 0.1;

static gt_trajectory_sample actor_sample(const gait_trajectory *t, const gait_mover *mover,
                                         double time) {
    gt_vec facing = gt_direction_to_world(mover, gt_front_to_model(t->front, (gt_vec){0, 0, 1}));
    return (gt_trajectory_sample){
        .time = time, .position = mover->position, .facing = gt_vec_floats(facing)};
}

/* Interpolates between two samples at a time that is clamped to theirs, relative to the actor. */
static gait_delta interpolate_samples(const gait_trajectory *t, const gait_mover *mover,
                                      const gt_trajectory_sample *a, const gt_trajectory_sample *b,
                                      double time) {
    double fraction =
        b->time > a->time ? gt_clamp((time - a->time) / (b->time - a->time), 0, 1) : 1;
    gt_vec at = gt_vec_sub(gt_vec_lerp(a->position, b->position, fraction), mover->position);
    double from = gt_trajectory_yaw(t, gt_direction_to_actor(mover, gt_vec_from(a->facing)), 0);
    double to = gt_trajectory_yaw(t, gt_direction_to_actor(mover, gt_vec_from(b->facing)), 0);
    return gt_delta_make(gt_mover_from_world(mover, at),
                         from + gt_wrap_angle(to - from) * fraction);
}

static gait_delta trajectory_history_at(const gait_trajectory *t, const gait_mover *mover,
                                        double time) {
    gt_trajectory_sample now = actor_sample(t, mover, t->clock);
    const gt_trajectory_sample *later = &now;
    const gt_trajectory_sample *earlier = &now;
    for (int i = 0; i < t->behind_count && earlier->time > time; i++) {
        later = earlier;
        earlier = gt_past_sample(t, i);
    }
    return interpolate_samples(t, mover, earlier, later, time);
}

static gait_delta waypoints_at(const gait_trajectory *t, const gait_mover *mover, double time) {
    int next = 0;
    while (next + 1 < t->ahead_count && gt_samples_ahead(t)[next].time < time)
        next++;
    gt_trajectory_sample now = actor_sample(t, mover, t->clock);
    return interpolate_samples(t, mover, next > 0 ? &gt_samples_ahead(t)[next - 1] : &now,
                               &gt_samples_ahead(t)[next], time);
}

gait_delta gait_trajectory_at(const gait_trajectory *trajectory, const gait_mover *mover,
                              double seconds) {
    if (!trajectory || !mover || isnan(seconds)) return GT_DELTA_ZERO;
    seconds = gt_clamp(seconds, -GT_MAX_SECONDS, GT_MAX_SECONDS);
    double time = trajectory->clock + seconds;
    if (trajectory->steering == GT_STEER_BY_WAYPOINTS &&
        (seconds >= 0 || gt_samples_ahead(trajectory)[0].time <= time))
        return waypoints_at(trajectory, mover, time);
    if (seconds < 0) return trajectory_history_at(trajectory, mover, time);
    if (trajectory->steering == GT_STEER_BY_PATH)
        return predict_along_path(trajectory, mover, seconds);
    return predict_from_stick(trajectory, mover, seconds, NULL);
}

gt_trajectory_room gt_trajectory_stick_room(double past_seconds) {
    if (!(past_seconds > 0)) return (gt_trajectory_room){0, 0};
    double samples = ceil(past_seconds / TRAJECTORY_HISTORY_STEP) + 2;
    return (gt_trajectory_room){0, (int)gt_min(samples, GT_HISTORY)};
}

static void record_actor(gait_trajectory *t, const gait_mover *mover) {
    if (t->behind_count > 0 &&
        t->clock - gt_past_sample(t, 0)->time < TRAJECTORY_HISTORY_STEP * (1 - 1e-9))
        return;
    t->newest = (t->newest + 1) % t->room.behind;
    gt_samples_behind(t)[t->newest] = actor_sample(t, mover, t->clock);
    t->behind_count = gt_imin(t->behind_count + 1, t->room.behind);
}

void gt_trajectory_advance(gait_trajectory *trajectory, const gait_mover *mover, double dt) {
    gait_trajectory *t = trajectory;
    if (t->room.behind > 0) record_actor(t, mover);
    if (t->steering == GT_STEER_BY_PATH) advance_along_path(t, mover);
    if (t->steering == GT_STEER_BY_STICK) {
        predict_from_stick(t, mover, dt, &t->simulated);
    } else {
        gt_vec offset = gt_vec_sub(gt_delta_offset(gait_trajectory_at(t, mover, HANDOVER_WINDOW)),
                                   gt_delta_offset(gait_trajectory_at(t, mover, 0)));
        t->simulated = (gt_stick_simulation){
            .velocity = gt_direction_to_world(mover, gt_vec_scale(offset, 1 / HANDOVER_WINDOW))};
    }
    t->clock += dt;
}

gait_status gait_trajectory_advance(gait_trajectory *trajectory, const gait_mover *mover, double dt,
                                    gait_error *error) {
    if (!trajectory || !mover)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no trajectory, or no mover");
    if (!(dt >= 0 && dt <= GT_MAX_SECONDS))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "dt must be from 0 to a day, not %g s", dt);
    gt_trajectory_advance(trajectory, mover, dt);
    return GAIT_OK;
}
