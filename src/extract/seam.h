/* Whether a clip's last pose meets its first. */
#ifndef GT_EXTRACT_SEAM_H
#define GT_EXTRACT_SEAM_H

#include "extract/subject.h"

typedef struct gt_seam {
    double gap; /* the farthest that a joint ends from where it began, in character heights */
    double missing_frame; /* The seconds that are missing from the end of a cycle, or 0. */
    bool closes;
} gt_seam;

/* Compares the poses with `taken` (NULL: nothing) left out of them. */
gait_status gt_seam_measure(const gt_subject *subject, gt_poser *poser, const gait_motion *taken,
                            gt_arena *arena, gt_seam *seam, gait_error *error);

#endif
