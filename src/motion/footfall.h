/* When a clip's feet are on the ground: found offline, stored in files, and read at run time. */
#ifndef GT_MOTION_FOOTFALL_H
#define GT_MOTION_FOOTFALL_H

#include <gait/math.h>

/* A foot. */
typedef struct gt_contact {
    int node;
    gait_vec3 point; /* what stands on the ground, in the node's space */
} gt_contact;

/* One stay of a foot on the ground, within the clip's range. A stay that a loop's seam or the
 * clip's end cuts has its plant exactly at the range's start, or its lift exactly at its end. */
typedef struct gt_footfall {
    double plant, lift;
    int contact;
    int unused; /* keeps stored footfalls free of padding */
} gt_footfall;

typedef struct gt_footfalls {
    const gt_contact *contacts;
    const gt_footfall *falls; /* in order of plant time */
    int contact_count, count;
} gt_footfalls;

#endif
