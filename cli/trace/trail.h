/* What a playback leaves on the ground, seen from above: across is x, and up is z. */
#ifndef CLI_TRACE_TRAIL_H
#define CLI_TRACE_TRAIL_H

#include "text/chart.h"
#include "trace/playback.h"

/* One stay of a foot. */
typedef struct footprint {
    chart_point *track; /* where its joint was at each tick; it has length if the foot slid */
    int foot;           /* among the trail's feet */
    int first, count;   /* ticks */
} footprint;

typedef struct trail_foot {
    int joint;
    int print; /* the one that it stands in, or GAIT_NONE */
} trail_foot;

typedef struct trail {
    const gait_skeleton *skeleton;
    chart_point *path; /* the actor's, at each tick */
    double *yaws;
    int count;
    trail_foot *feet;
    int foot_count;
    footprint *prints;
    int print_count;
} trail;

/* Plays to the end. */
bool trail_record(trail *left, playback *playing, double rate);

/* Writes an SVG picture. */
void trail_draw(const trail *left, const playback *played, FILE *stream);

#endif
