/* A matched character that follows a route, frame by frame. */
#ifndef CLI_MATCH_DRIVER_H
#define CLI_MATCH_DRIVER_H

#include "clips/document.h"
#include "match/bearings.h"
#include "match/route.h"

#include <gait/gait.h>

/* Degrees from the route's yaw at which a character faces another way. */
enum { ASKEW = 30 };

typedef struct driver {
    const route *route;
    gait_legs *legs; /* NULL if the clips stand on none */
    gait_graph *graph;
    gait_character *character;
    bearings travels; /* of the clips, if the route has a yaw */
    double dt, height;
    double front;    /* the yaw that the character faces at in its own model space */
    gait_dvec3 pull; /* the velocity at which the actor is being drawn onto the route */
    double stray_sum, last_stray, worst_stray; /* from the route; in character heights */
    double worst_time;
    double askew_seconds, first_askew; /* of facing far from the route's yaw */
} driver;

/* Stop it even after a failure. The pack must have a database. */
bool driver_start(driver *driving, const document *opened, const route *way, double dt,
                  const settings *flags);

/* The `perform` of a gait_performer whose context is a driver. */
gait_status driver_perform(void *context, int frame, gait_pose *pose, gait_delta *actor,
                           gait_error *error);

void driver_stop(driver *driving);

#endif
