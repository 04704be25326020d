/* A BVH file once parsed, and the steps that make a scene of it. */
#ifndef GT_IO_BVH_TAKE_H
#define GT_IO_BVH_TAKE_H

#include "io/bvh/text.h"
#include "scene/scene.h"

enum { GT_BVH_CHANNELS = 3 * GT_PROPERTIES }; /* of one joint, at most */

/* Joints times frames. A few channels can move many joints, so a file's size does not bound it. */
#define GT_BVH_MOST_POSED 268435456.0

/* An end site's name is its joint's, and this. */
#define GT_BVH_END "_End"

typedef struct gt_bvh_channel {
    unsigned char property, axis;
} gt_bvh_channel;

typedef struct gt_bvh_joint {
    const char *name;
    int parent; /* an earlier joint, or GAIT_NONE */
    double offset[3];
    gt_bvh_channel channels[GT_BVH_CHANNELS];
    int channel_count;
    float *keys[GT_PROPERTIES]; /* a value for each frame, as in a track; NULL without channels */
} gt_bvh_joint;

typedef struct gt_bvh_take {
    gt_arena arena; /* holds all of it */
    gt_bvh_joint *joints;
    int joint_count, channel_count, frame_count;
    double frame_time;
    int first, last; /* the frames to keep */
} gt_bvh_take;

static inline gt_vec gt_bvh_offset(const gt_bvh_joint *joint) {
    return (gt_vec){joint->offset[0], joint->offset[1], joint->offset[2]};
}

gait_status gt_bvh_parse_hierarchy(gt_text *text, gt_bvh_take *take, gait_error *error);

/* The scene takes the notices. */
gait_status gt_bvh_parse_motion(gt_text *text, gt_bvh_take *take, gait_scene *scene,
                                gait_error *error);

#endif
