/* Steers a character along a timed route, and measures how well it keeps to it. */
#ifndef GT_CONTROL_FOLLOWER_H
#define GT_CONTROL_FOLLOWER_H

#include "control/route.h"

#include <gait/controller.h>

/* Degrees from the route's yaw that count as facing elsewhere. */
enum { GT_FOLLOWER_YAW_LIMIT = 30 };

typedef struct gt_follower {
    const gt_timed_route *route;
    const gait_controller *controller;
    gait_character *character; /* Of the controller's graph, with a mover in gait's own space. */
    double dt;                 /* Seconds in a frame. */
    /* The distance from the route, in character heights, and the time at which it was worst. */
    double error_sum, last_error, worst_error;
    double worst_time;
    /* How long the character has faced elsewhere than the route's yaw, and when it first did. */
    double misfacing_seconds, first_misfacing;
} gt_follower;

/* Puts the character on the route's first point, already moving as the route does there. `pose` is
 * working memory. */
gait_status gt_follower_start(gt_follower *follower, gait_pose *pose, gait_error *error);

/* Ticks the character from the frame before to this one. */
gait_status gt_follower_step(gt_follower *follower, int frame, gait_error *error);

/* Puts a character somewhere, with its front at a yaw from +Z. */
gait_status gt_controller_put(const gait_controller *controller, gait_character *character,
                              gait_delta where, gait_error *error);

#endif
