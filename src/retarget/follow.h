/* Fits tracks for a node, the follower, that reproduce the movement of a node in another hierarchy,
 * the leader. Retargeting and root bone baking both use it. */
#ifndef GT_RETARGET_FOLLOW_H
#define GT_RETARGET_FOLLOW_H

#include "scene/fit.h"
#include "scene/poser.h"

typedef struct gt_following {
    gt_local_at *local_at; /* Returns the follower's local transform at a time. */
    void *context;
    const gt_poser *source; /* The tracks that move `leader` here supply the key times. */
    int leader, follower;
    /* The follower's rest. Tracks that only repeat it are left out. */
    const gait_transform *rest;
    double from, to;
    double height; /* The character's height, in the units of the follower's parent. */
} gt_following;

/* Adds the follower's translation and rotation tracks to an animation. No poser may be reading that
 * animation. */
gait_status gt_follow(const gt_following *following, const gait_allocator *allocator,
                      gt_animation *animation, gait_error *error);

/* Returns a posed node's world rotation, keeping the quaternion sign of its own keys. */
gt_quat gt_world_rotation(const gt_poser *poser, int node);

#endif
