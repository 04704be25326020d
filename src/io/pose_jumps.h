/* Finds jumps in a take: steps between two frames that no body could make, such as the one out of
 * a T-pose that was left in the first frame. */
#ifndef GT_IO_POSE_JUMPS_H
#define GT_IO_POSE_JUMPS_H

#include <stdbool.h>

enum { GT_JUMP_NEIGHBOURS = 5 }; /* A step is compared with this many on each side. */

/* The distances moved from each frame to the next. */
typedef struct gt_frame_steps {
    const double *lengths;
    int count;
    double figure_size; /* About the standing height, in the unit of the lengths. */
    double frame_time;  /* In seconds. */
} gt_frame_steps;

bool gt_is_pose_jump(const gt_frame_steps *steps, int step);

#endif
