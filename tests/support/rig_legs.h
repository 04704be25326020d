/* Helpers that give the demo character of support/rig.h legs and foot locks. */
#ifndef TESTS_RIG_LEGS_H
#define TESTS_RIG_LEGS_H

#include "support/rig.h"
#include "support/world.h"

/* The options for the next call of rig_legs. That call resets them. */
gait_legs_options *next_legs(void);

/* Finds the legs from the walk and the run. They last until the next call. */
const gait_legs *rig_legs(void);

/* Adds a foot lock to the rig, finishes it, and returns its locks. */
gait_locks *rig_finish_locked(const gait_legs *legs);

/* From now on the actor goes at this velocity, whatever plays. */
void rig_drive(double x, double y, double z);

/* Where a joint of a pose of the rig is in the world. */
gait_dvec3 rig_joint(const gait_pose *pose, int joint);

/* The distance along the ground. */
double flat_gap(gait_dvec3 a, gait_dvec3 b);

#endif
