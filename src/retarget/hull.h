/* The extents of a character's flesh, so that it can be kept above the floor.
 *
 * Each joint of the body carries the convex hull of the vertices that it moves most. Hair, clothes
 * with joints of their own, and held props are left out. A character whose mesh cannot be read gets
 * a capsule around each bone. */
#ifndef GT_RETARGET_HULL_H
#define GT_RETARGET_HULL_H

#include "retarget/pairing.h"

/* The regions of a body, which are kept above the floor in different ways. They are bit flags. */
typedef enum gt_region {
    GT_REGION_NONE = 0,
    GT_REGION_TRUNK = 1 << 0, /* With the shoulders. */
    GT_REGION_HEAD = 1 << 1,  /* With the neck. */
    GT_REGION_ELBOW = 1 << 2, /* With the halves of the bones that meet there. */
    GT_REGION_WRIST = 1 << 3, /* The other half of the forearm. */
    GT_REGION_HAND = 1 << 4,
    GT_REGION_KNEE = 1 << 5,  /* With the thigh. */
    GT_REGION_STUMP = 1 << 6, /* The last bone of a leg that has no foot. */
    GT_REGION_FOOT = 1 << 7,
    GT_REGION_TOE = 1 << 8,
    GT_REGION_TAIL = 1 << 9,
    GT_REGION_ANKLE = 1 << 10 /* The lower half of the bone above a foot. */
} gt_region;

struct gt_hull {
    int joint;
    int limb; /* Its index, legs first, or GAIT_NONE. */
    gt_region region;
    gt_vec *points; /* From the joint, in its rotated frame, in the world's units. */
    int count;
    double padding;  /* Added around the points. */
    double radius;   /* From the joint to the farthest point, with the padding. */
    double standing; /* The height of its lowest point in the stance. */
};

/* Sets the pairing's `hulls`, once its joints are paired and aligned. */
gait_status gt_find_hulls(gt_pairing *pairing, gt_arena *arena, gait_error *error);

/* How far a hull hangs below its joint, when that has a world rotation. */
double gt_hull_drop(const gt_hull *hull, gt_quat rotation);

#endif
