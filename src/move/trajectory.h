/* The layout of a trajectory. It holds no pointers, and lies inside a character's state block. */
#ifndef GT_MOVE_TRAJECTORY_H
#define GT_MOVE_TRAJECTORY_H

#include "move/mover.h"
#include "move/trail.h"
#include "rig/front.h"

#include <gait/trajectory.h>

enum { GT_HISTORY = 16 }; /* The most points of the past that are kept. */

typedef enum gt_steering { GT_STEER_BY_STICK, GT_STEER_BY_PATH, GT_STEER_BY_WAYPOINTS } gt_steering;

/* The state of the ideal character that the stick steers. Its vectors are in world directions and
 * clip units. */
typedef struct gt_stick_simulation {
    gait_vec3 velocity, acceleration;
    gait_vec3 facing; /* Zero means the actor's own facing. */
    float yaw_rate;
} gt_stick_simulation;

/* A gait_input_profile. */
typedef struct gt_input_profile {
    float from, to;
    float speed, move_response, turn_response;
} gt_input_profile;

/* Games may save this every tick, so it is kept small. Its trails' times are from now. */
struct gait_trajectory {
    /* As the options, with GAIT_AUTO resolved. */
    float speed, move_response, turn_response, acceleration, braking, friction, turn_rate;
    float speed_behind;
    float auto_speed;  /* What GAIT_AUTO stands for. */
    gait_vec3 heading; /* The stick, or the last that was not zero if it is released. */
    gait_vec3 strafe;
    gt_stick_simulation simulated;
    uint8_t profile_count, prediction;
    bool keep_facing, is_stick_held;
    uint8_t steering; /* A gt_steering. */
    uint8_t front;    /* A gt_front: the side of the model that should face where it is steered. */
    uint8_t segment;  /* The last point of the path that the actor has passed. */
    uint8_t ahead_count, behind_count;
    uint8_t unused[3]; /* Keeps the state free of padding. */
    gt_input_profile profiles[GAIT_MAX_PROFILES];

    gt_trail_point last_ahead, last_behind;
    gt_trail_link behind[GT_HISTORY];        /* Where the actor has been. */
    gt_trail_link ahead[GAIT_MAX_WAYPOINTS]; /* A path, or waypoints. */
};

/* With the default options. `auto_speed` is what GAIT_AUTO stands for. */
void gt_trajectory_init(gait_trajectory *trajectory, double auto_speed);

/* Whether a trajectory from a snapshot, which may hold anything, is safe to use. */
bool gt_trajectory_is_valid(const gait_trajectory *trajectory);

/* gait_trajectory_advance, for a `dt` that is finite and not negative. */
void gt_trajectory_advance(gait_trajectory *trajectory, const gait_mover *mover, double dt);

static inline bool gt_trajectory_strafes(const gait_trajectory *trajectory) {
    return gt_vec_dot(gt_vec_from(trajectory->strafe), gt_vec_from(trajectory->strafe)) > 0;
}

/* These convert a direction or a velocity between the world and the actor's frame, without scaling
 * it. */
static inline gt_vec gt_direction_to_actor(const gait_mover *mover, gt_vec vector) {
    return gt_vec_scale(gt_mover_from_world(mover, vector), fabs(gt_mover_factor(mover)));
}

static inline gt_vec gt_direction_to_world(const gait_mover *mover, gt_vec vector) {
    return gt_vec_scale(gt_mover_to_world(mover, vector), 1 / fabs(gt_mover_factor(mover)));
}

/* Returns the yaw that points the character's front along a direction in the actor's frame, or
 * `otherwise` if that has no horizontal component. */
static inline double gt_trajectory_yaw(const gait_trajectory *trajectory, gt_vec local,
                                       double otherwise) {
    local = gt_front_from_model(trajectory->front, local);
    return local.x != 0 || local.z != 0 ? gt_atan2(local.x, local.z) : otherwise;
}

#endif
