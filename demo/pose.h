/* The whole body at one moment of a clip. */
#ifndef DEMO_POSE_H
#define DEMO_POSE_H

#include "clips.h"

/* The hips are relative to the path's ground transform, and other joints to their parents. */
typedef struct hero_pose {
    vec hips;
    quat rotations[HERO_NODES];
} hero_pose;

enum { MAX_KEYS = 3 * HERO_RATE + 1 };

/* Fills a pose for each key of the clip, and returns their number. */
int hero_perform(const hero_script *script, hero_pose poses[MAX_KEYS]);

#endif
