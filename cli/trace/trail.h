/* What a playback leaves on the ground, seen from above: across is x, and up is z. */
#ifndef CLI_TRACE_TRAIL_H
#define CLI_TRACE_TRAIL_H

#include "text/chart.h"
#include "trace/playback.h"

/* In character heights: a person's foot. */
#define FOOT_LENGTH 0.14

/* One stay of a foot, tick by tick. */
typedef struct footprint {
    chart_point *track; /* follows the stillest joint of the foot, so rolling leaves it a point */
    double *heights;    /* of the lowest joint of the foot */
    int foot, count;
    double yaw, reach; /* of the line from the foot to its tip, when that was longest: flattest */
    chart_point shift; /* from the track to the middle of that line */
} footprint;

typedef struct trail_foot {
    int *joints; /* the foot's own, then all that hang from it */
    int joint_count;
    int print; /* the one that it stands in, or GAIT_NONE */
} trail_foot;

typedef struct trail {
    const gait_skeleton *skeleton;
    chart_point *path; /* the actor's, at each tick */
    double *yaws;
    int count;
    trail_foot *feet; /* in the skeleton's order */
    int foot_count;
    footprint *prints;
    int print_count;
} trail;

/* Plays to the end. */
bool trail_record(trail *left, playback *playing, double rate);

/* Writes an SVG picture. */
void trail_draw(const trail *left, const playback *played, FILE *stream);

#endif
