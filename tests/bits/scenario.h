/* A character that does a bit of everything, from keyframes to skinning matrices. */
#ifndef TESTS_SCENARIO_H
#define TESTS_SCENARIO_H

#include <gait/gait.h>

typedef struct scenario {
    gait_pack *pack;
    gait_database *database;
    gait_curve *curve;
    gait_legs *legs;
    gait_graph *graph;
    int space, stopping, matching, shot, layer, warp; /* nodes */
} scenario;

extern gait_error failure;

/* Ends the program if a call has failed. */
void must(gait_status status);

scenario scenario_build(void);

void scenario_destroy(const scenario *built);

#endif
