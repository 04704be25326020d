/* Playing a range of a clip for ever. A playhead is a signed, unwrapped time on the clip's own
 * clock: two wrapped times could not tell a step back from a lap forward. */
#ifndef GT_MOTION_TIMELINE_H
#define GT_MOTION_TIMELINE_H

#include "motion/motion.h"

typedef struct gt_timeline {
    double from, to;
    gait_wrap wrap;
} gt_timeline;

/* Where a playhead is in the clip. */
typedef struct gt_moment {
    double time; /* within the range */
    double lap;  /* a whole number: the ends passed, negative before the range; 0 if played once */
} gt_moment;

/* A loop's playhead at the very end of a lap is at the start of the next. */
gt_moment gt_timeline_fold(const gt_timeline *timeline, double playhead);

/* How far a motion (NULL: none) carries the character between two finite playheads. */
gait_delta gt_timeline_delta(const gt_timeline *timeline, const gait_motion *motion, double from,
                             double to);

#endif
