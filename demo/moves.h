/* Two clips that are keyed by hand instead of following from footsteps: a roll and a punch. */
#ifndef DEMO_MOVES_H
#define DEMO_MOVES_H

#include "pose.h"

/* Each fills a pose for every key, and returns their number. The hips carry the travel. */
int hero_roll(hero_pose poses[MAX_KEYS]);
int hero_attack(hero_pose poses[MAX_KEYS]);

#endif
