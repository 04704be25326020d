/* The tracker's insides. tracker.c says which action is on, and tracker_marker.c follows it. */
#ifndef GT_MOVE_TRACKER_H
#define GT_MOVE_TRACKER_H

#include "move/movement.h"

#include <gait/tracker.h>

/* What a snapshot holds. It starts as zeros. */
typedef struct gt_tracked {
    gait_situation now;
    gt_vec position, facing; /* at the last update */
    gt_vec intent;           /* the direction of the input as the action began */
    gt_vec asked_direction;
    double stride; /* the way of the last update, in the action's measure */
    gait_action asked;
    gait_action dismissed; /* what a trigger cancelled, and must not be noticed again at once */
    bool is_asked, has_past;
    bool was_steered, was_still;
    bool passed;       /* the marker is behind */
    bool manual;       /* a trigger began the action, so its direction is fixed */
    uint8_t unused[2]; /* keeps the state free of padding */
} gt_tracked;

struct gait_tracker {
    gt_tracked state;
    gait_tracker_options options;
    gait_allocator allocator;
};

/* The actor as one update sees it. Directions are along the ground, and of length 1 or zero. */
typedef struct gt_sight {
    gt_moving moving;
    gt_vec heading, input, facing, aim;
    double speed;
    bool steered, still;
} gt_sight;

/* Radians in an update above which an actor is turning: more than rounding in floats. */
#define GT_TURNING 1e-5

/* From one direction to another, right-handed about `up`; 0 if either is zero. */
static inline double gt_sight_angle(const gt_sight *sight, gt_vec from, gt_vec to) {
    double sine = gt_vec_dot(gt_vec_cross(from, to), sight->moving.model.up);
    double cosine = gt_vec_dot(from, to);
    return sine == 0 && cosine == 0 ? 0 : gt_atan2(sine, cosine);
}

/* Brings the situation's marker and distances up to date. */
void gt_tracker_follow(gait_tracker *tracker, const gt_sight *sight);

#endif
