/* Evaluates and advances a trajectory: its history, and its future from a path or waypoints.
 * stick.c predicts from a stick, and trajectory_set.c holds the options and inputs. */
#include "core/limits.h"
#include "move/forecast.h"

#include <string.h>

/* Path following. Progress comes from the actor's position and not from time, so the goal cannot
 * run away from an actor that is blocked. */

/* In seconds of travel: how far ahead to look for the next segment, and how near a point counts as
 * reached. */
static const double PATH_LOOK_AHEAD = 1;
static const double PATH_ARRIVAL = 0.1;
/* An actor that has passed the end rests this near to it. To go back, it would only circle. */
static const double PATH_RESTING = 0.12;

static gt_vec path_point(const gt_forecast *forecast, int point) {
    gt_vec at = forecast->path[gt_imin(point, forecast->trajectory->ahead_count - 1)];
    return gt_mover_from_world(forecast->mover, gt_vec_sub(at, forecast->mover->position));
}

/* Returns the point of a segment that is horizontally nearest to the actor. */
static gt_vec nearest_on_segment(const gt_forecast *forecast, int segment) {
    gt_vec from = path_point(forecast, segment);
    gt_vec to = path_point(forecast, segment + 1);
    gt_vec along = gt_vec_horizontal(gt_vec_sub(to, from));
    double squared = gt_vec_dot(along, along);
    return gt_vec_lerp(from, to,
                       squared > 0 ? gt_clamp(-gt_vec_dot(from, along) / squared, 0, 1) : 1);
}

static void advance_along_path(gait_trajectory *trajectory, const gt_forecast *forecast) {
    gt_vec at = nearest_on_segment(forecast, trajectory->segment);
    double least = gt_hypot(at.x, at.z);
    double distance = 0;
    for (int segment = trajectory->segment + 1; segment + 1 < trajectory->ahead_count; segment++) {
        gt_vec corner = path_point(forecast, segment);
        gt_vec near = nearest_on_segment(forecast, segment);
        distance += gt_vec_distance(at, corner);
        at = corner;
        if (distance > PATH_LOOK_AHEAD * trajectory->speed) break;
        /* Where a path doubles back, only the distance through the corner tells the two directions
         * apart. */
        bool passed =
            distance + gt_vec_distance(corner, near) <= PATH_LOOK_AHEAD * trajectory->speed &&
            gt_hypot(near.x, near.z) < least;
        if (passed || distance <= PATH_ARRIVAL * trajectory->speed) {
            trajectory->segment = (uint8_t)segment;
            least = gt_hypot(near.x, near.z);
        }
    }
}

static gait_delta predict_along_path(const gt_forecast *forecast, double seconds) {
    const gait_trajectory *trajectory = forecast->trajectory;
    double strafe = gt_trajectory_yaw(
        trajectory, gt_direction_to_actor(forecast->mover, gt_vec_from(trajectory->strafe)), NAN);
    gt_vec at = nearest_on_segment(forecast, trajectory->segment);
    double left = trajectory->speed * seconds;
    double yaw = 0;
    gt_vec end = path_point(forecast, trajectory->ahead_count - 1);
    bool has_passed =
        trajectory->ahead_count > 1 && trajectory->segment + 2 >= trajectory->ahead_count &&
        gt_vec_dot(
            end, gt_vec_horizontal(gt_vec_sub(end, path_point(forecast, trajectory->segment)))) < 0;
    if (has_passed && gt_hypot(end.x, end.z) < PATH_RESTING * trajectory->speed)
        return gt_delta_make((gt_vec){0, 0, 0}, isnan(strafe) ? 0 : strafe);
    /* An actor that is far from the path heads for it first. */
    double away = gt_hypot(at.x, at.z) - PATH_ARRIVAL * trajectory->speed;
    if (away > 0) {
        yaw = gt_trajectory_yaw(trajectory, at, 0);
        if (left < away) at = gt_vec_scale(at, left / gt_hypot(at.x, at.z));
        left -= away;
    }
    for (int point = trajectory->segment + 1; point < trajectory->ahead_count && left >= 0;
         point++) {
        gt_vec along = gt_vec_sub(path_point(forecast, point), at);
        double length = gt_vec_length(along);
        if (length == 0) continue;
        yaw = gt_trajectory_yaw(trajectory, along, yaw);
        at = gt_vec_add(at, gt_vec_scale(along, gt_min(left / length, 1)));
        left -= length;
    }
    return gt_delta_make(at, isnan(strafe) ? yaw : strafe);
}

/* The seconds between points of the history, so that they reach back 1.5 s. It is a little under
 * 0.1, because a trail's times are rounded. */
static const double TRAJECTORY_HISTORY_STEP = 0.0999;

/* The window, in seconds, over which a path or waypoints give the velocity that a stick would take
 * over. */
static const double HANDOVER_WINDOW = 0.1;

/* A world position and facing, at a time from now. */
typedef struct trajectory_sample {
    gt_trail_point point;
    gt_vec facing;
} trajectory_sample;

static trajectory_sample actor_sample(const gait_trajectory *t, const gait_mover *mover) {
    gt_vec facing = gt_direction_to_world(mover, gt_front_to_model(t->front, (gt_vec){0, 0, 1}));
    return (trajectory_sample){{0, mover->position}, facing};
}

/* Interpolates between two samples at a time that is clamped to theirs, relative to the actor. */
static gait_delta interpolate_samples(const gt_forecast *forecast, trajectory_sample a,
                                      trajectory_sample b, double time) {
    const gait_mover *mover = forecast->mover;
    double apart = b.point.time - a.point.time;
    double fraction = apart > 0 ? gt_clamp((time - a.point.time) / apart, 0, 1) : 1;
    gt_vec at =
        gt_vec_sub(gt_vec_lerp(a.point.position, b.point.position, fraction), mover->position);
    double from =
        gt_trajectory_yaw(forecast->trajectory, gt_direction_to_actor(mover, a.facing), 0);
    double to = gt_trajectory_yaw(forecast->trajectory, gt_direction_to_actor(mover, b.facing), 0);
    return gt_delta_make(gt_mover_from_world(mover, at),
                         from + gt_wrap_angle(to - from) * fraction);
}

/* Finds the first point of a trail that is not before `time`, or else its last. Sets `later` to
 * that, and `earlier` to the one before. Returns false if there is none before. */
static bool find_in_trail(gt_trail_point point, const gt_trail_link *links, int count, double time,
                          trajectory_sample *earlier, trajectory_sample *later) {
    int index = count - 1;
    for (; index > 0; index--) {
        earlier->point = gt_trail_before(point, &links[index]);
        if (earlier->point.time < time) break;
        point = earlier->point;
    }
    *later = (trajectory_sample){point, gt_trail_facing(&links[index])};
    if (index > 0) earlier->facing = gt_trail_facing(&links[index - 1]);
    return index > 0;
}

static gait_delta trajectory_history_at(const gt_forecast *forecast, double time) {
    const gait_trajectory *t = forecast->trajectory;
    if (t->behind_count == 0) return GT_DELTA_ZERO;
    trajectory_sample earlier, later;
    bool has_earlier =
        find_in_trail(t->last_behind, t->behind, t->behind_count, time, &earlier, &later);
    if (later.point.time < time)
        return interpolate_samples(forecast, later, actor_sample(t, forecast->mover), time);
    return interpolate_samples(forecast, has_earlier ? earlier : later, later, time);
}

static gait_delta waypoints_at(const gt_forecast *forecast, double time) {
    const gait_trajectory *t = forecast->trajectory;
    trajectory_sample earlier, later;
    if (!find_in_trail(t->last_ahead, t->ahead, t->ahead_count, time, &earlier, &later)) {
        if (time < 0 && time < later.point.time) return trajectory_history_at(forecast, time);
        earlier = actor_sample(t, forecast->mover);
    }
    return interpolate_samples(forecast, earlier, later, time);
}

void gt_forecast_init(gt_forecast *forecast, const gait_trajectory *trajectory,
                      const gait_mover *mover) {
    forecast->trajectory = trajectory;
    forecast->mover = mover;
    if (trajectory->steering == GT_STEER_BY_STICK)
        gt_stick_course_init(&forecast->stick, trajectory, mover);
    if (trajectory->steering != GT_STEER_BY_PATH) return;
    gt_trail_point point = trajectory->last_ahead;
    for (int i = trajectory->ahead_count - 1; i >= trajectory->segment; i--) {
        forecast->path[i] = point.position;
        point = gt_trail_before(point, &trajectory->ahead[i]);
    }
}

gait_delta gt_forecast_at(const gt_forecast *forecast, double seconds) {
    gt_steering steering = forecast->trajectory->steering;
    if (steering == GT_STEER_BY_WAYPOINTS) return waypoints_at(forecast, seconds);
    if (seconds < 0) return trajectory_history_at(forecast, seconds);
    if (steering == GT_STEER_BY_PATH) return predict_along_path(forecast, seconds);
    return gt_delta_make(gt_stick_offset(&forecast->stick, seconds),
                         gt_stick_yaw(&forecast->stick, seconds));
}

gt_vec gt_forecast_offset(const gt_forecast *forecast, double seconds) {
    if (forecast->trajectory->steering == GT_STEER_BY_STICK && seconds >= 0)
        return gt_stick_offset(&forecast->stick, seconds);
    return gt_delta_offset(gt_forecast_at(forecast, seconds));
}

gait_delta gait_trajectory_at(const gait_trajectory *trajectory, const gait_mover *mover,
                              double seconds) {
    if (!trajectory || !mover || isnan(seconds)) return GT_DELTA_ZERO;
    gt_forecast forecast;
    gt_forecast_init(&forecast, trajectory, mover);
    return gt_forecast_at(&forecast, gt_clamp(seconds, -GT_MAX_SECONDS, GT_MAX_SECONDS));
}

static void record_actor(gait_trajectory *t, const gait_mover *mover) {
    if (t->behind_count > 0 && t->last_behind.time > -TRAJECTORY_HISTORY_STEP) return;
    trajectory_sample now = actor_sample(t, mover);
    if (t->behind_count == 0) t->last_behind = now.point;
    if (t->behind_count == GT_HISTORY)
        memmove(t->behind, t->behind + 1, --t->behind_count * sizeof *t->behind);
    t->behind[t->behind_count++] = gt_trail_extend(&t->last_behind, now.point, now.facing);
}

void gt_trajectory_advance(gait_trajectory *trajectory, const gait_mover *mover, double dt) {
    gait_trajectory *t = trajectory;
    gt_forecast forecast;
    record_actor(t, mover);
    gt_forecast_init(&forecast, t, mover);
    if (t->steering == GT_STEER_BY_PATH) advance_along_path(t, &forecast);
    if (t->steering == GT_STEER_BY_STICK) {
        t->simulated = gt_stick_simulate(&forecast.stick, dt);
    } else {
        gt_vec offset = gt_vec_sub(gt_forecast_offset(&forecast, HANDOVER_WINDOW),
                                   gt_forecast_offset(&forecast, 0));
        gt_vec velocity = gt_direction_to_world(mover, gt_vec_scale(offset, 1 / HANDOVER_WINDOW));
        t->simulated = (gt_stick_simulation){.velocity = gt_vec_floats(velocity)};
    }
    if (t->steering == GT_STEER_BY_WAYPOINTS) t->last_ahead.time -= dt;
    t->last_behind.time -= dt;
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
