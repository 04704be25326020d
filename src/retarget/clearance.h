/* Keeps a character's flesh above the floor, where its build would take it under: long arms in a
 * crouch, a large head in a roll. Each correction depends on one frame alone, and grows gradually
 * as a part nears the floor. Footing then smooths the largest over the clip.
 *
 * The functions that take a frame need it posed completely, and leave it so. */
#ifndef GT_RETARGET_CLEARANCE_H
#define GT_RETARGET_CLEARANCE_H

#include "retarget/frame.h"

/* The height that the character is kept above. It is `floor`, or lower if the performer's own body
 * goes under that, as in swimming or hanging. */
double gt_clearance_floor(const gt_retarget_frame *frame, double floor);

/* The least height of a leg's ankle above the floor that keeps its sole out of it. The frame need
 * only have followed its performer. */
double gt_sole_clearance(const gt_retarget_frame *frame, int leg);

/* Bends the spine, or a beast's neck, to raise a head that would go under the floor. */
void gt_clear_head(gt_retarget_frame *frame, double floor);

/* Swings the tail up, as a whole. */
void gt_clear_tail(gt_retarget_frame *frame, double floor);

/* How far the body must rise for its trunk, head and knees. If `is_gradual`, that starts a little
 * before they touch. */
double gt_body_clearance(const gt_retarget_frame *frame, double floor, bool is_gradual);

/* A leg with no foot tips onto an edge of its sole as it swings. This is how far the body must rise
 * for the deepest edge. */
double gt_stump_clearance(const gt_retarget_frame *frame, double floor);

/* These clear one arm, in this order. */

/* Swings the upper arm up. */
void gt_clear_elbow(gt_retarget_frame *frame, int side, double floor);

/* Bends the wrist, at most until the hand is level. Returns the rotation. */
gt_quat gt_clear_fingers(gt_retarget_frame *frame, int side, double floor);

/* Bends the elbow to raise the hand straight up, so one that rests on the floor does not slide. */
void gt_clear_wrist(gt_retarget_frame *frame, int side, double floor);

/* Turns a hand and its fingers in the world. */
void gt_turn_hand(gt_retarget_frame *frame, int side, gt_quat turn);

#endif
