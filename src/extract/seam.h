/* Decides whether a clip loops, by measuring the seam between its last pose and its first. */
#ifndef GT_EXTRACT_SEAM_H
#define GT_EXTRACT_SEAM_H

#include "feet/input.h"

typedef struct gt_seam {
    double gap; /* The farthest that a joint ends from where it began, in character heights. */
    double missing_frame; /* The seconds that are missing from the end of a cycle, or 0. */
    bool closes;
} gt_seam;

/* Compares the poses after removing the motion `taken`, which may be NULL. */
gait_status gt_seam_measure(const gt_analysis_input *input, gt_poser *poser,
                            const gait_motion *taken, gt_arena *arena, gt_seam *seam,
                            gait_error *error);

#endif
