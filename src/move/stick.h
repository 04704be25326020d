/* Predicts where a trajectory's stick takes an ideal character. */
#ifndef GT_MOVE_STICK_H
#define GT_MOVE_STICK_H

#include "move/trajectory.h"

/* What the stick asks for, and where the ideal character starts from. Vectors are horizontal, and
 * in the actor's frame. */
typedef struct gt_stick_course {
    const gait_trajectory *trajectory;
    gt_vec x_axis, z_axis; /* The actor's, in the world. */
    gt_vec velocity, acceleration, facing;
    gt_vec wanted_velocity, wanted_facing; /* The facings are not zero, nor normalised. */
    double move_response, turn_response;
} gt_stick_course;

void gt_stick_course_init(gt_stick_course *course, const gait_trajectory *trajectory,
                          const gait_mover *mover);

/* The character's offset and yaw from the actor, in `seconds`. */
gt_vec gt_stick_offset(const gt_stick_course *course, double seconds);
double gt_stick_yaw(const gt_stick_course *course, double seconds);

/* The character's state in `seconds`. */
gt_stick_simulation gt_stick_simulate(const gt_stick_course *course, double seconds);

#endif
