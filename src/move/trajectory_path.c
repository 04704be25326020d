/* Following a line of points. Progress is where the actor is, not a time, so it cannot run away
 * from an actor that is held up. */
#include "move/trajectory.h"

/* Seconds of travel within which the next leg is looked for, and the end counts as reached. */
static const double LOOK_AHEAD = 1, ARRIVED = 0.1;

static gt_vec point_of(const gait_trajectory *t, const gait_mover *mover, int point) {
    gt_vec at = t->ahead[gt_imin(point, t->ahead_count - 1)].position;
    return gt_mover_from_world(mover, gt_vec_sub(at, mover->position));
}

/* The point of a leg that is nearest to the actor, along the ground. */
static gt_vec nearest_on(const gait_trajectory *t, const gait_mover *mover, int leg) {
    gt_vec from = point_of(t, mover, leg), to = point_of(t, mover, leg + 1);
    gt_vec along = gt_vec_flat(gt_vec_sub(to, from));
    double squared = gt_vec_dot(along, along);
    return gt_vec_lerp(from, to,
                       squared > 0 ? gt_clamp(-gt_vec_dot(from, along) / squared, 0, 1) : 1);
}

void gt_path_follow(gait_trajectory *trajectory, const gait_mover *mover) {
    gt_vec at = nearest_on(trajectory, mover, trajectory->leg);
    double least = gt_hypot(at.x, at.z), way = 0;
    for (int leg = trajectory->leg + 1; leg + 1 < trajectory->ahead_count; leg++) {
        gt_vec corner = point_of(trajectory, mover, leg), near = nearest_on(trajectory, mover, leg);
        way += gt_vec_distance(at, corner), at = corner;
        if (way > LOOK_AHEAD * trajectory->speed) break;
        /* Where a path doubles back, only the corner tells the way out from the way home. */
        bool passed = way + gt_vec_distance(corner, near) <= LOOK_AHEAD * trajectory->speed &&
                      gt_hypot(near.x, near.z) < least;
        if (passed || way <= ARRIVED * trajectory->speed)
            trajectory->leg = leg, least = gt_hypot(near.x, near.z);
    }
}

gait_delta gt_path_predict(const gait_trajectory *trajectory, const gait_mover *mover,
                           double seconds) {
    double strafe =
        gt_trajectory_yaw(trajectory, gt_trajectory_inward(mover, trajectory->strafe), NAN);
    gt_vec at = nearest_on(trajectory, mover, trajectory->leg);
    double left = trajectory->speed * seconds, yaw = 0;
    /* From afar, the way to the path comes first. */
    double away = gt_hypot(at.x, at.z) - ARRIVED * trajectory->speed;
    if (away > 0) {
        yaw = gt_trajectory_yaw(trajectory, at, 0);
        if (left < away) at = gt_vec_scale(at, left / gt_hypot(at.x, at.z));
        left -= away;
    }
    for (int point = trajectory->leg + 1; point < trajectory->ahead_count && left >= 0; point++) {
        gt_vec along = gt_vec_sub(point_of(trajectory, mover, point), at);
        double length = gt_vec_length(along);
        if (length == 0) continue;
        yaw = gt_trajectory_yaw(trajectory, along, yaw);
        at = gt_vec_add(at, gt_vec_scale(along, gt_min(left / length, 1)));
        left -= length;
    }
    return gt_delta_make(at, isnan(strafe) ? yaw : strafe);
}
