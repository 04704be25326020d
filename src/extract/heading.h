/* A body's heading through time. */
#ifndef GT_EXTRACT_HEADING_H
#define GT_EXTRACT_HEADING_H

#include "motion/motion.h"

/* Sets each key's yaw to the turn about +Y since the first rotation. It is continuous through any
 * number of turns, flipped signs and somersaults. */
void gt_heading_follow(const gt_quat *rotations, gt_keys *trace);

#endif
