/* Poses the character as the performer stands at one time. Joints are given world rotations, and a
 * few of them world positions. Forward kinematics then turns those into local transforms. */
#ifndef GT_RETARGET_FRAME_H
#define GT_RETARGET_FRAME_H

#include "retarget/pairing.h"

typedef struct gt_node_list {
    int *nodes; /* Parents first. */
    int count;
} gt_node_list;

typedef struct gt_retarget_frame {
    const gt_pairing *pairing;
    gt_poser poser;  /* The performer's. */
    gt_trs *sources; /* By the performer's node: its world transform. */
    gt_vec shift;    /* Moves the whole clip, onto the character's floor and to its origin. */

    /* These are by the character's node. */
    gt_quat *rotations; /* Of the joints that have a source. */
    gt_vec *positions;  /* Of the joints that are pinned. */
    bool *is_pinned;
    gt_trs *locals, *worlds;

    gt_node_list driven; /* The joints that get keys. */
    gt_node_list core;   /* The limbs' bones and all above them. */
    gt_node_list all;    /* The driven joints and all above them. */
} gt_retarget_frame;

gait_status gt_frame_init(gt_retarget_frame *frame, const gt_pairing *pairing,
                          const gt_animation *source, gt_arena *arena, gait_error *error);

/* Follows the performer at a time, with no regard for the floor. The hind hips are then raised by
 * lifts[0], and the front ones by lifts[1]. Only the `core` of `worlds` is updated. */
void gt_frame_follow(gt_retarget_frame *frame, double time, const double lifts[2]);

/* Bends a leg so that its ankle is at `goal`, or as near as it gets without snapping straight.
 * `hinge` is the axis that the knee bends about, in the frame of the bone above it. */
void gt_frame_reach(gt_retarget_frame *frame, const gt_body_limb *leg, gt_vec hinge, gt_vec goal);

/* Updates all of `locals` and `worlds`. */
void gt_frame_finish(gt_retarget_frame *frame);

/* The index of the joint that bends most when a leg is lengthened or shortened. */
static inline int gt_leg_knee(const gt_body_limb *leg) {
    return (leg->bone_count + 1) / 2;
}

/* The world rotation that a joint has now, whether it has a source or follows its parent. */
static inline gt_quat gt_frame_rotation(const gt_retarget_frame *frame, int joint) {
    return frame->pairing->bindings[joint].sources[0] != GAIT_NONE ? frame->rotations[joint]
                                                                   : frame->worlds[joint].rotation;
}

/* The vectors from the hip to the knee, and from there to the ankle. */
void gt_frame_leg_halves(const gt_retarget_frame *frame, const gt_body_limb *leg, gt_vec halves[2]);

#endif
