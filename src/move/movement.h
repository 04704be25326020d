/* The movement model's internal functions, which the tracker and trajectories also use. */
#ifndef GT_MOVE_MOVEMENT_H
#define GT_MOVE_MOVEMENT_H

#include "core/error.h"
#include "core/vector.h"

#include <gait/movement.h>

/* A validated body and its movement model. `up` is normalised. */
typedef struct gt_moving {
    gait_movement model;
    gait_body body;
} gt_moving;

gait_status gt_moving_read(const gait_movement *movement, const gait_body *body, gt_moving *moving,
                           gait_error *error);

/* Returns the horizontal component of a vector. */
static inline gt_vec gt_horizontal(const gait_movement *model, gt_vec v) {
    return gt_vec_sub(v, gt_vec_scale(model->up, gt_vec_dot(v, model->up)));
}

/* Moves a body by gait's own model, along the ground. */
void gt_move_on_ground(const gait_movement *model, gait_body *body, double dt);

typedef enum gt_goal {
    GT_GOAL_STOP,
    GT_GOAL_START,
    GT_GOAL_PLANT,
    GT_GOAL_APEX,
    GT_GOAL_LANDING
} gt_goal;

/* As the gait_predict functions; false if the goal is never reached. */
bool gt_predict(const gt_moving *moving, gt_goal goal, gait_forecast *forecast);

#endif
