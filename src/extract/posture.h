/* Tells the actor's movement from a change of posture.
 *
 * Hips that end somewhere else have not always carried the character there. They twist to aim, drop
 * back to sit, and end askew in a staggered stance. Such movement must stay in the pose, or the
 * clip would no longer meet those that were made to follow it. */
#ifndef GT_EXTRACT_POSTURE_H
#define GT_EXTRACT_POSTURE_H

#include "extract/trunk.h"
#include "feet/feet.h"
#include "feet/trace.h"

/* Which parts of the root's movement belong to the actor. */
typedef struct gt_actor_movement {
    bool travels, turns;
    double rise;          /* How much higher the ground is at the end. It is 0 on level ground. */
    double elevation;     /* Of a clip that rises or descends: how far above the floor it starts. */
    bool changes_posture; /* The body sits down, lies down or gets up. */
} gt_actor_movement;

/* Compares the clip's first and last poses. `root_path` is that of the trunk's root level, and
 * `input->loops` says whether the poses meet once all of it is removed. An option that names a
 * source for the travel, the turn or the rise overrules the judgement of that part. */
gait_status gt_judge_movement(const gt_analysis_input *input, gt_poser *poser,
                              const gt_trunk *trunk, const gt_root_path *root_path,
                              const gt_feet *feet, gt_arena *arena, gt_actor_movement *movement,
                              gait_error *error);

#endif
