/* A clip's script: its path, where and when each foot is down, and its manner. All else about the
 * performance follows from these. */
#ifndef DEMO_CLIPS_H
#define DEMO_CLIPS_H

#include "body.h"

/* Before the first plant of a clip that starts at a stand, and after the last of one that ends so.
 */
#define EVER 9.0

typedef struct hero_step {
    double land, lift;
    double under;        /* The footprint lies beside the path's position at this time. */
    double strike, push; /* degrees that the heel is up on landing and leaving; below 0, the toes */
} hero_step;

/* In metres and degrees. */
typedef struct hero_manner {
    double track;  /* The sideways distance of each foot from the path. */
    double kick;   /* how much a swinging foot is lifted */
    double sink;   /* How far the hips are always lowered. */
    double bounce; /* How much further they drop while a foot bears the weight. */
    double sway;   /* How far they shift towards that foot. */
    double lean;   /* The constant forward lean. */
    double swing;  /* Arm swing for each metre that one foot leads the other. */
    double elbow;  /* The bend of the elbow. */
} hero_manner;

/* What a clip adds by hand, in metres and degrees. */
typedef struct hero_accent {
    double crouch, shift; /* Hip offsets: down, and to the left. */
    double bow, look;     /* The trunk's forward pitch, and the head's yaw to the left. */
    double reach;         /* The forward swing of both arms. */
} hero_accent;

enum { MAX_STEPS = 6 };

typedef struct hero_script {
    hero_facts facts;
    gait_delta (*path)(double time); /* for any time, outside the clip too */
    const hero_manner *manner;
    hero_accent (*accent)(double time); /* May be NULL. */
    /* Each foot's steps in order. A cycle has one, which repeats. */
    hero_step steps[2][MAX_STEPS];
    bool cycle;
} hero_script;

extern const hero_script hero_scripts[HERO_CLIPS];

#endif
