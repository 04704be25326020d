/* A parsed BVH file, called a take. parse.c fills it, figure.c finds its up axis and bad frames,
 * and read.c turns it into a scene. */
#ifndef GT_IO_BVH_TAKE_H
#define GT_IO_BVH_TAKE_H

#include "scene/scene.h"

enum { GT_BVH_CHANNELS = 3 * GT_PROPERTIES }; /* The most channels that a joint can have. */

/* The limit on joints times frames. A few channels can move many joints, so the size of a file does
 * not bound the work of posing it. */
#define GT_BVH_MAX_JOINT_FRAMES 268435456.0

/* The largest number in a file. It is far beyond any length or angle, yet its square fits a
 * float. */
#define GT_BVH_MAX_NUMBER 1e12

/* An end site is named after its joint, with this suffix. */
#define GT_BVH_END "_End"

typedef struct gt_bvh_channel {
    unsigned char property, axis;
} gt_bvh_channel;

typedef struct gt_bvh_joint {
    const char *name;
    int parent; /* An earlier joint, or GAIT_NONE. */
    double offset[3];
    gt_bvh_channel channels[GT_BVH_CHANNELS];
    int channel_count;
    /* A value for each frame, laid out as in a track. NULL if the property has no channels. */
    float *keys[GT_PROPERTIES];
} gt_bvh_joint;

typedef struct gt_bvh_take {
    gt_arena arena; /* Holds everything that the take points to. */
    gt_bvh_joint *joints;
    int joint_count, channel_count, frame_count;
    double frame_time;
    int first, last; /* The first and last frames to keep. */
} gt_bvh_take;

static inline gt_vec gt_bvh_offset(const gt_bvh_joint *joint) {
    return (gt_vec){joint->offset[0], joint->offset[1], joint->offset[2]};
}

/* Parses a file into a take whose arena is set. Notices go to the scene. */
gait_status gt_bvh_parse(const unsigned char *bytes, size_t size, gt_bvh_take *take,
                         gait_scene *scene, gait_error *error);

/* The size and proportions of the body, measured from a take's poses. */
typedef struct gt_bvh_figure {
    const gt_bvh_take *take;
    int hips;           /* The first joint of the body. Earlier joints are helpers on the ground. */
    gt_vec *positions;  /* World position of each joint, in the frame last posed. */
    gt_quat *rotations; /* World rotation of each joint, in that frame. */
    gt_vec rest_extent; /* The size of the body's bounding box in the rest pose. */
    gt_vec extent;      /* The median size of that box over the take. */
    gt_vec floor_gap;   /* Median distance from zero to the box's low side, for each axis. */
    double size;        /* The largest extent, which is about the standing height. */
} gt_bvh_figure;

gait_status gt_bvh_measure(gt_bvh_take *take, gt_bvh_figure *figure, gait_error *error);

/* Whether the figure stands along Z instead of Y. */
bool gt_bvh_is_z_up(const gt_bvh_figure *figure);

/* Finds discontinuities between frames. Those near an end of the take are dropped by narrowing
 * `first` and `last`. All are reported as notices of the scene. */
gait_status gt_bvh_find_jumps(gt_bvh_take *take, gt_bvh_figure *figure, bool keep_first_frame,
                              gait_scene *scene, gait_error *error);

#endif
