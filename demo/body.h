/* The skeleton at rest: upright, arms down, with no joint rotated. */
#ifndef DEMO_BODY_H
#define DEMO_BODY_H

#include "hero.h"
#include "space.h"

typedef struct hero_joint {
    const char *name;
    int parent;
    vec place; /* in the scene, in metres */
} hero_joint;

extern const hero_joint hero_joints[HERO_NODES];

/* The joint of one side, given the left one. */
static inline int sided(int left, hero_side side) {
    return side == HERO_LEFT ? left : left + HERO_RIGHT_SHOULDER - HERO_LEFT_SHOULDER;
}

/* Returns the sign of a side's X coordinate. */
static inline double outward(hero_side side) {
    return side == HERO_LEFT ? 1 : -1;
}

/* From one joint to another, at rest. */
static inline vec bone(int from, int to) {
    return sub(hero_joints[to].place, hero_joints[from].place);
}

/* Takes the scene's space to a joint's, at rest. */
gait_matrix hero_inverse_bind(int joint);

#endif
