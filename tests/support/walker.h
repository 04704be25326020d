/* A walker of joints alone, with any number of legs, whose feet stand exactly still on a path. */
#ifndef TESTS_WALKER_H
#define TESTS_WALKER_H

#include "support/paths.h"

/* It is 1.8 units tall. Leg `i` is the nodes WALKER_FEET + 2 * i, a foot, and the next, its toe. */
enum { WALKER_ROOT, WALKER_HIPS, WALKER_HEAD, WALKER_TAIL, WALKER_POLE, WALKER_FEET };

typedef struct walker {
    test_path path; /* for any time; its height is the ground's */
    double seconds;
    int legs;
    double period; /* of a leg's cycle */
    double duty;   /* the share of it that the foot is down */
    double rate;   /* keys a second */
    double unit;   /* the length of a metre */
    double surge;  /* metres by which planted feet run ahead of the path and behind it */
    bool beside;   /* the feet hang from the root, as does a pole that sits on the ground */
    bool drags;    /* its tail lies on the ground */
    bool travels;  /* the hips follow the path; else it is left out */
    bool turns;    /* in place, the hips keep the path's turn */
} walker;

/* Two legs, in place, for a second: one cycle, with the feet down for 0.6 of it. */
walker walker_on(test_path path);

/* Makes a scene with one animation. Leg `i` lands at i / legs of each period. */
gait_scene *walker_scene(const walker *how);

#endif
