/* A trail is a list of timed positions and facings, packed into 12 bytes each so that a character's
 * state stays small. Only its last point is kept in full. Each link holds the differences from the
 * point before, so a trail is read backwards.
 *
 * A point's position is right to 1/18,000 of its distance from the point before, and its time to
 * 1/4,000 of the time since. These errors do not add up. Facings are right to 0.04 degrees. */
#ifndef GT_MOVE_TRAIL_H
#define GT_MOVE_TRAIL_H

#include "core/vector.h"

#include <stdint.h>

typedef struct gt_trail_point {
    double time;
    gt_vec position;
} gt_trail_point;

/* Any bytes are a valid link. */
typedef struct gt_trail_link {
    int16_t offset[3]; /* In units of a power of two. */
    uint16_t seconds;  /* A float with no sign: 5 bits of exponent, and 11 of mantissa. */
    /* From the lowest bit: 6 for the exponent of that unit, and 13 for each of the two octahedral
     * coordinates of the facing. */
    uint32_t unit_and_facing;
} gt_trail_link;

/* Returns the link from `last` to `next`, and moves `last` to where that link ends. For the first
 * link of a trail, set `last` to `next`. The facing has any length, and may be zero. */
gt_trail_link gt_trail_extend(gt_trail_point *last, gt_trail_point next, gt_vec facing);

/* Returns the point before the one where a link ends. */
gt_trail_point gt_trail_before(gt_trail_point point, const gt_trail_link *link);

/* Returns the facing where a link ends. It is not normalised. */
gt_vec gt_trail_facing(const gt_trail_link *link);

#endif
