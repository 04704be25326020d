/* Keying a node of one hierarchy to do what a node of another does. */
#ifndef GT_BAKE_FOLLOW_H
#define GT_BAKE_FOLLOW_H

#include "scene/curve.h"
#include "scene/poser.h"

typedef struct gt_following {
    gt_local_at *local_at; /* the follower's transform, relative to its parent */
    void *context;
    const gt_poser *source; /* the keys that move its `leader` say where new keys go */
    int leader, follower;
    const gait_transform *rest; /* the follower's: it gets no track that would only repeat this */
    double from, to;
    double height; /* the character's, in the units of the follower's parent */
} gt_following;

/* Puts the follower's translation and rotation tracks into an animation that nothing is posing. */
gait_status gt_follow(const gt_following *following, const gait_allocator *allocator,
                      gt_animation *animation, gait_error *error);

/* A posed node's rotation in the world, with the sign that its own keys have. */
gt_quat gt_world_rotation(const gt_poser *poser, int node);

#endif
