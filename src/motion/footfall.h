/* Foot contacts of a clip. They are detected offline, stored in packs and read at run time. */
#ifndef GT_MOTION_FOOTFALL_H
#define GT_MOTION_FOOTFALL_H

#include <gait/math.h>

/* A foot, as a node and a contact point on it. */
typedef struct gt_contact {
    int node;
    gait_vec3 point; /* The point that touches the ground, in the node's space. */
} gt_contact;

/* One ground contact of a foot, within the clip's range. A contact that a loop's seam or the clip's
 * end cuts off plants exactly at the range's start, or lifts exactly at its end. */
typedef struct gt_footfall {
    double plant, lift;
    int contact;
    int unused; /* Keeps stored footfalls free of padding. */
} gt_footfall;

typedef struct gt_footfalls {
    const gt_contact *contacts;
    const gt_footfall *falls; /* In order of plant time. */
    int contact_count, count;
} gt_footfalls;

#endif
