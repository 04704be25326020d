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

/* How far the body is moved from where the performer's puts it. */
typedef struct gt_body_offset {
    gt_vec sway;     /* Along the ground. */
    double lifts[2]; /* Of the hind and the front hips. */
} gt_body_offset;

/* Follows the performer at a time, with no regard for the floor. Only the `core` of `worlds` is
 * updated. */
void gt_frame_follow(gt_retarget_frame *frame, double time, gt_body_offset offset);

/* Bends a limb so that its ankle or wrist is at `goal`, or as near as it gets without snapping
 * straight. `hinge` is the axis that the knee or elbow bends about, in the frame of the bone above
 * it. */
void gt_frame_reach(gt_retarget_frame *frame, const gt_body_limb *leg, gt_vec hinge, gt_vec goal);

/* Raises the hips, and updates the `core` of `worlds`. */
void gt_frame_raise(gt_retarget_frame *frame, double height);

/* Updates all of `locals` and `worlds`. */
void gt_frame_finish(gt_retarget_frame *frame);

/* The world rotation that a joint has now, whether it has a source or follows its parent. */
static inline gt_quat gt_frame_rotation(const gt_retarget_frame *frame, int joint) {
    return frame->pairing->bindings[joint].sources[0] != GAIT_NONE ? frame->rotations[joint]
                                                                   : frame->worlds[joint].rotation;
}

/* The vectors from the hip to the knee, and from there to the ankle. */
void gt_frame_leg_halves(const gt_retarget_frame *frame, const gt_body_limb *leg, gt_vec halves[2]);

#endif
