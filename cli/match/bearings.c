#include "match/bearings.h"

#include "text/numbers.h"

#include <math.h>

static const double SECTOR = 360 * DEGREE / BEARINGS;

/* Seconds over which travel is measured: longer than a sway or a side step. */
static const double STRETCH = 0.75;

/* A sector serves if it has this share of the wanted speed, which warping about makes up. */
static const double ENOUGH = 0.5;

/* The node tacks between two directions that are no farther apart, such as ahead and sideways. */
static const double WIDEST_GAP = 105 * DEGREE;

bearings bearings_of(const gait_database *database) {
    bearings found = {{0}, 0};
    const gait_clip *clip;
    double time;
    bool mirrored;
    double front = gait_database_facing(database);
    for (int pose = 0; (clip = gait_database_pose(database, pose, &time, &mirrored)); pose++) {
        double end = time + STRETCH;
        if (!gait_clip_loops(clip)) end = fmin(end, gait_clip_to(clip));
        gait_delta step = gait_motion_delta(gait_clip_motion(clip), time, end);
        /* The chord of a curve lies half its turn aside. */
        double angle = (atan2(step.x, step.z) - step.yaw / 2 - front) * (mirrored ? -1 : 1);
        long sector = lround(remainder(angle, 360 * DEGREE) / SECTOR) + BEARINGS;
        double speed = hypot(step.x, step.z) / STRETCH, *top = &found.speeds[sector % BEARINGS];
        *top = fmax(*top, speed), found.fastest = fmax(found.fastest, speed);
    }
    return found;
}

double bearings_turn(const bearings *of, double angle, double speed) {
    double left = INFINITY, right = INFINITY; /* the angles to the nearest sectors that serve */
    for (int i = 0; i < BEARINGS; i++) {
        if (of->speeds[i] < ENOUGH * fmin(speed, of->fastest)) continue;
        double apart = remainder(i * SECTOR - angle, 360 * DEGREE);
        if (apart < 0) apart += 360 * DEGREE;
        left = fmin(left, apart), right = fmin(right, 360 * DEGREE - apart);
    }
    if (left + right <= WIDEST_GAP) return 0;
    /* Half a sector's bias settles a tie, as between forwards and backwards, one way for good. */
    return left < right + copysign(SECTOR / 2, -sin(angle)) ? -left : right;
}
