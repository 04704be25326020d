/* A route: where a character should be, and when. */
#ifndef CLI_MATCH_ROUTE_H
#define CLI_MATCH_ROUTE_H

#include <gait/math.h>

typedef struct route_point {
    double time, x;
    double y; /* NaN if it is not given; the character does not follow it */
    double z;
    double yaw; /* unwrapped */
} route_point;

typedef struct route {
    route_point *points; /* at least two, at times that rise from 0 */
    double unit;         /* metres in one unit of length, or 0 if the file names none */
    int count;
    bool has_yaw;
} route;

/* Reads CSV as programs and spreadsheets save it. Reports a fault by its line. */
bool route_parse(const char *path, const char *text, route *read);

static inline double route_seconds(const route *of) {
    return of->points[of->count - 1].time;
}

/* The place at any time: beyond its ends a route goes straight on. The yaw is 0 if it has none. */
gait_delta route_at(const route *of, double time);

#endif
