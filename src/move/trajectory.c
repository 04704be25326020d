/* A trajectory through time: its history, and which future counts. */
#include "move/trajectory.h"

#include "core/limits.h"

/* Seconds between remembered places, so that they reach back 1.5 s. */
static const double HISTORY_STEP = 0.05;

/* Seconds over which a path or waypoints give the velocity that a stick takes over from. */
static const double HANDOVER = 0.1;

static gt_stop stop_of(const gait_trajectory *t, const gait_mover *mover, double time) {
    gt_vec facing = gt_trajectory_outward(mover, gt_front_to_model(t->front, (gt_vec){0, 0, 1}));
    return (gt_stop){.time = time, .position = mover->position, .facing = gt_vec_floats(facing)};
}

/* The place at a time, which is clamped to those of two stops. */
static gait_delta between(const gait_trajectory *t, const gait_mover *mover, const gt_stop *a,
                          const gt_stop *b, double time) {
    double share = b->time > a->time ? gt_clamp((time - a->time) / (b->time - a->time), 0, 1) : 1;
    gt_vec at = gt_vec_sub(gt_vec_lerp(a->position, b->position, share), mover->position);
    double from = gt_trajectory_yaw(t, gt_trajectory_inward(mover, gt_vec_from(a->facing)), 0);
    double to = gt_trajectory_yaw(t, gt_trajectory_inward(mover, gt_vec_from(b->facing)), 0);
    return gt_delta_make(gt_mover_from_world(mover, at), from + gt_wrap_angle(to - from) * share);
}

static gait_delta recall(const gait_trajectory *t, const gait_mover *mover, double time) {
    gt_stop now = stop_of(t, mover, t->clock);
    const gt_stop *later = &now, *earlier = &now;
    for (int i = 0; i < t->behind_count && earlier->time > time; i++)
        later = earlier, earlier = &t->behind[(t->newest - i + GT_HISTORY) % GT_HISTORY];
    return between(t, mover, earlier, later, time);
}

static gait_delta follow_waypoints(const gait_trajectory *t, const gait_mover *mover, double time) {
    int next = 0;
    while (next + 1 < t->ahead_count && t->ahead[next].time < time)
        next++;
    gt_stop now = stop_of(t, mover, t->clock);
    return between(t, mover, next > 0 ? &t->ahead[next - 1] : &now, &t->ahead[next], time);
}

gait_delta gait_trajectory_at(const gait_trajectory *trajectory, const gait_mover *mover,
                              double seconds) {
    if (!trajectory || !mover || isnan(seconds)) return GT_DELTA_ZERO;
    seconds = gt_clamp(seconds, -GT_MAX_SECONDS, GT_MAX_SECONDS);
    double time = trajectory->clock + seconds;
    if (trajectory->wish == GT_WISH_WAYPOINTS &&
        (seconds >= 0 || trajectory->ahead[0].time <= time))
        return follow_waypoints(trajectory, mover, time);
    if (seconds < 0) return recall(trajectory, mover, time);
    if (trajectory->wish == GT_WISH_PATH) return gt_path_predict(trajectory, mover, seconds);
    return gt_stick_predict(trajectory, mover, seconds, NULL);
}

void gt_trajectory_advance(gait_trajectory *trajectory, const gait_mover *mover, double dt) {
    gait_trajectory *t = trajectory;
    if (t->behind_count == 0 || t->clock - t->behind[t->newest].time >= HISTORY_STEP * (1 - 1e-9)) {
        t->newest = (t->newest + 1) % GT_HISTORY;
        t->behind[t->newest] = stop_of(t, mover, t->clock);
        t->behind_count = gt_imin(t->behind_count + 1, GT_HISTORY);
    }
    if (t->wish == GT_WISH_PATH) gt_path_follow(t, mover);
    if (t->wish == GT_WISH_STICK) {
        gt_stick_predict(t, mover, dt, &t->drift);
    } else {
        gt_vec way = gt_vec_sub(gt_delta_offset(gait_trajectory_at(t, mover, HANDOVER)),
                                gt_delta_offset(gait_trajectory_at(t, mover, 0)));
        t->drift =
            (gt_drift){.velocity = gt_trajectory_outward(mover, gt_vec_scale(way, 1 / HANDOVER))};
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
