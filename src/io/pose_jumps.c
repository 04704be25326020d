#include "io/pose_jumps.h"

#include "core/scalar.h"
#include "core/sort.h"

/* A jump exceeds all three thresholds. In captured walks and runs a joint's longest step is 0.11
 * heights, whereas a hand moves about 0.5 heights out of a T-pose. */
static const double JUMP_SIZE = 0.2; /* A fraction of the figure's size. */
static const double JUMP_SPEED = 6;  /* In figure sizes a second: twice a sprinter's speed. */
static const double JUMP_RATIO = 3;  /* Times the median of the neighbouring steps. */

bool gt_is_pose_jump(const gt_frame_steps *steps, int step) {
    double length = steps->lengths[step];
    if (length <= steps->figure_size * gt_max(JUMP_SIZE, JUMP_SPEED * steps->frame_time))
        return false;
    double around[2 * GT_JUMP_NEIGHBOURS];
    int count = 0;
    int last = gt_imin(step + GT_JUMP_NEIGHBOURS, steps->count - 1);
    for (int i = gt_imax(step - GT_JUMP_NEIGHBOURS, 0); i <= last; i++)
        if (i != step) around[count++] = steps->lengths[i];
    return length > JUMP_RATIO * gt_median_of_few(around, count);
}
