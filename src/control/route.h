/* A route says where a character should be, and when. follower.h steers a character along one. */
#ifndef GT_CONTROL_ROUTE_H
#define GT_CONTROL_ROUTE_H

#include <gait/math.h>

typedef struct gt_route_point {
    double time;
    double x;
    double y; /* NaN if it is not given. The character does not follow it. */
    double z;
    double yaw; /* Unwrapped: it has no jumps of a whole turn. */
} gt_route_point;

typedef struct gt_timed_route {
    gt_route_point *points; /* At least two, at times that rise from 0. */
    double unit;            /* Metres in one unit of length, or 0 if that is not known. */
    int count;
    bool has_yaw;
} gt_timed_route;

static inline double gt_route_duration(const gt_timed_route *route) {
    return route->points[route->count - 1].time;
}

/* The position and yaw at any time. Beyond its ends, a route continues in a straight line. */
gait_delta gt_route_sample(const gt_timed_route *route, double time);

#endif
