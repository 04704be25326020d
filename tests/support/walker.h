/* A synthetic walker with no mesh and any number of legs, whose planted feet stand exactly still
 * along a path. */
#ifndef TESTS_WALKER_H
#define TESTS_WALKER_H

#include "support/paths.h"

/* It is 1.8 units tall. Leg `i` is the nodes WALKER_FEET + 2 * i, a foot, and the next, its toe. */
enum { WALKER_ROOT, WALKER_HIPS, WALKER_HEAD, WALKER_TAIL, WALKER_POLE, WALKER_FEET };

typedef struct walker {
    test_path path; /* The path, which is defined for any time. Its height is the ground's. */
    double seconds;
    int legs;
    double period; /* The seconds of one leg's cycle. */
    double duty;   /* The fraction of that cycle for which the foot is planted. */
    double rate;   /* Keys per second. */
    double width;  /* The metres between its left and right feet. */
    double unit;   /* The length of a metre, in the scene's units. */
    double surge;  /* The metres by which planted feet run ahead of the path and behind it. */
    double bob;    /* The metres by which the hips rise between two footfalls. */
    double tilt;   /* The radians by which a foot pitches down and up again in each swing. */
    double pivot;  /* The radians per second at which a planted foot pivots to the left. */
    double roll;   /* The radians per second at which it pitches forward meanwhile. */
    double lean;   /* The tangent of the angle by which its legs and trunk lean to the left. */
    bool trembles; /* Its feet's yaw wavers by a degree, as in a capture. */
    /* The feet are children of the root, and so is an IK pole that sits on the ground. */
    bool beside;
    bool drags;   /* Its tail lies on the ground. */
    bool travels; /* The hips follow the path. Otherwise the walker plays in place. */
    bool turns;   /* In place, the hips still keep the path's yaw. */
} walker;

/* Two legs, in place, for a second: one cycle, with the feet down for 0.6 of it. */
walker walker_on(test_path path);

/* Makes a scene with one animation. Leg `i` lands at i / legs of each period. */
gait_scene *walker_scene(const walker *how);

/* Analyzes the walker's animation, as `analyse` does. */
const gait_analysis *analyse_walker(const walker *how);

#endif
