/* Keeps the parts of a character that footing does not place above the floor. Both take a frame
 * that is posed completely, and leave it so. */
#ifndef GT_RETARGET_CLEARANCE_H
#define GT_RETARGET_CLEARANCE_H

#include "retarget/frame.h"

/* A leg with no foot tips onto an edge of its sole as it swings. Raises the body by as much as the
 * deepest edge is under `floor`, and returns that height. */
double gt_clear_footless_legs(gt_retarget_frame *frame, double floor);

/* Bends wrists whose fingers would go through `floor`, as they do on long arms. */
void gt_clear_hands(gt_retarget_frame *frame, double floor);

#endif
