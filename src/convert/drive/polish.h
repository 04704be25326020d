/* Post-processing that only a baked clip can have, because it looks ahead. Each planted foot is
 * locked in the middle of its slide, and then a short low-pass filter hides jitter. */
#ifndef GT_CONVERT_DRIVE_POLISH_H
#define GT_CONVERT_DRIVE_POLISH_H

#include "convert/document.h"

typedef struct gt_polish {
    const char *name;
    double seconds;
    double softening; /* The width of the filter, in seconds. */
    int steps;        /* The intervals between the keys. */
    bool locks;
} gt_polish;

/* Appends a polished version of the last animation of a compiled document's scene. */
gait_status gt_polish_last(gait_job *job, gt_document *document, const gt_polish *polish,
                           gait_error *error);

#endif
