/* A motion-matched character that follows a route, one frame at a time. */
#ifndef GT_CONTROL_FOLLOWER_H
#define GT_CONTROL_FOLLOWER_H

#include "control/route.h"

#include <gait/character.h>
#include <gait/database.h>
#include <gait/legs.h>

enum {
    GT_FOLLOWER_SECTORS = 36,  /* Directions of travel, from straight ahead round to the left. */
    GT_FOLLOWER_YAW_LIMIT = 30 /* Degrees from the route's yaw that count as facing elsewhere. */
};

typedef struct gt_follower {
    const gt_timed_route *route;
    gait_graph *graph;
    gait_character *character;
    double dt;       /* Seconds in a frame. */
    double height;   /* The character's height. */
    double front;    /* The yaw that the character faces in its own model space. */
    gait_dvec3 pull; /* The velocity that is added to draw the actor onto the route. */
    /* If the route has a yaw: the clips' top speed in each direction, and in any. */
    double sector_speeds[GT_FOLLOWER_SECTORS];
    double top_speed;
    /* The distance from the route, in character heights, and the time at which it was worst. */
    double error_sum, last_error, worst_error;
    double worst_time;
    /* How long the character has faced elsewhere than the route's yaw, and when it first did. */
    double misfacing_seconds, first_misfacing;
} gt_follower;

/* With `legs`, strides are warped and feet are locked. Stop the follower even after a failure. */
gait_status gt_follower_start(gt_follower *follower, const gt_timed_route *route, double dt,
                              const gait_skeleton *skeleton, const gait_database *database,
                              const gait_legs *legs, const gait_allocator *allocator,
                              gait_error *error);

/* Advances to a frame, counted from 0, and gives its pose and the actor's position and yaw. */
gait_status gt_follower_step(gt_follower *follower, int frame, gait_pose *pose, gait_delta *actor,
                             gait_error *error);

void gt_follower_stop(gt_follower *follower);

#endif
