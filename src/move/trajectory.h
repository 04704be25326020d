/* The layout of a trajectory. It holds no pointers, and lies inside a character's state block. */
#ifndef GT_MOVE_TRAJECTORY_H
#define GT_MOVE_TRAJECTORY_H

#include "move/mover.h"
#include "rig/front.h"

#include <gait/trajectory.h>

enum { GT_HISTORY = 32 }; /* The most samples of the past that are kept. */

typedef enum gt_steering { GT_STEER_BY_STICK, GT_STEER_BY_PATH, GT_STEER_BY_WAYPOINTS } gt_steering;

/* A world position and facing, at a time on the trajectory's clock. */
typedef struct gt_trajectory_sample {
    double time;
    gt_vec position;
    gait_vec3 facing;
    uint32_t unused; /* Keeps the state free of padding. */
} gt_trajectory_sample;

/* The state of the ideal character that the stick steers. Its vectors are in world directions and
 * clip units. */
typedef struct gt_stick_simulation {
    gt_vec velocity, acceleration;
    gt_vec facing; /* Zero means the actor's own facing. */
    double yaw_rate;
} gt_stick_simulation;

/* How many samples a trajectory has room for. */
typedef struct gt_trajectory_room {
    int ahead;  /* Points of a path, or waypoints. */
    int behind; /* The past, as a ring buffer. */
} gt_trajectory_room;

#define GT_FULL_TRAJECTORY ((gt_trajectory_room){GAIT_MAX_WAYPOINTS, GT_HISTORY})

/* The samples behind follow this struct in memory, and then those ahead. */
struct gait_trajectory {
    /* As the options, with GAIT_AUTO resolved. */
    double speed, move_response, turn_response, acceleration, braking, friction, turn_rate;
    double speed_behind;
    gait_input_profile profiles[GAIT_MAX_PROFILES];
    int profile_count, prediction, keep_facing;

    int steering; /* A gt_steering. */
    int front;    /* A gt_front: the side of the model that should face the steering direction. */
    int unused;   /* Keeps the state free of padding. */
    double auto_speed;
    double clock;
    gt_vec stick, strafe;
    gt_vec heading; /* The stick's last direction. */
    gt_stick_simulation simulated;
    gt_trajectory_room room;
    int ahead_count, behind_count;
    int segment; /* The last point of the path that the actor has passed. */
    int newest;  /* The index of the latest sample behind. */
};

static inline size_t gt_trajectory_samples_size(gt_trajectory_room room) {
    return (size_t)(room.ahead + room.behind) * sizeof(gt_trajectory_sample);
}

static inline gt_trajectory_sample *gt_samples_behind(const gait_trajectory *trajectory) {
    return (gt_trajectory_sample *)(trajectory + 1);
}

static inline gt_trajectory_sample *gt_samples_ahead(const gait_trajectory *trajectory) {
    return gt_samples_behind(trajectory) + trajectory->room.behind;
}

/* Returns a sample of the past. The newest has an age of 0. */
static inline const gt_trajectory_sample *gt_past_sample(const gait_trajectory *trajectory,
                                                         int age) {
    int index = trajectory->newest - age;
    return &gt_samples_behind(trajectory)[index < 0 ? index + trajectory->room.behind : index];
}

/* Returns the room for a stick alone, and for a past of that many seconds. */
gt_trajectory_room gt_trajectory_stick_room(double past_seconds);

/* With the default options. `auto_speed` is what GAIT_AUTO stands for. */
void gt_trajectory_init(gait_trajectory *trajectory, gt_trajectory_room room, double auto_speed);

/* Whether a trajectory and its samples in a snapshot, which may hold anything, are safe to use. */
bool gt_trajectory_is_valid(const char *bytes, gt_trajectory_room room);

/* gait_trajectory_advance, for a `dt` that is finite and not negative. */
void gt_trajectory_advance(gait_trajectory *trajectory, const gait_mover *mover, double dt);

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
