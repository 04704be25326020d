/* The difference between two poses, and how fast it changes. A rotation's is the turn from one to
 * the other, in the parent's space; the others are plain differences. */
#ifndef GT_ADJUST_POSE_OFFSET_H
#define GT_ADJUST_POSE_OFFSET_H

#include "pose/skeleton.h"

/* Sets what takes `from` to `to`, the short way. */
void gt_offset_between(gt_group *offset, const gt_group *from, const gt_group *to);

/* Turns an earlier offset into `times` the change from it to the present one. */
void gt_offset_trend(gt_group *earlier, const gt_group *offset, float times);

/* Applies a share of an offset and a share of its trend. */
void gt_offset_apply(gt_group *group, const gt_group *offset, float share, const gt_group *trend,
                     float trend_share);

#endif
