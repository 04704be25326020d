/* Chooses which pads a straight clip follows, where several are down and disagree. */
#ifndef GT_EXTRACT_FEET_ROUTE_H
#define GT_EXTRACT_FEET_ROUTE_H

#include "extract/feet_claims.h"

/* Even speeds along the line, and what each costs at each step. */
typedef struct gt_route {
    const gt_claims *claims;
    double slowest, spacing;
    float *costs;        /* for each step, all speeds */
    unsigned char *from; /* likewise: the best speed to come from */
} gt_route;

/* The claims must be straight. */
gait_status gt_route_init(gt_route *route, const gt_claims *claims, gt_arena *arena,
                          gait_error *error);

/* Writes the velocities with the least slide + `hold` * the sum of their changes, of all that keep
 * to those speeds. */
void gt_route_find(const gt_route *route, double hold, gt_vec *velocities);

#endif
