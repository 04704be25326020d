/* What the feet of a clip tell: how far it goes, and when each foot is down. */
#ifndef GT_EXTRACT_FEET_H
#define GT_EXTRACT_FEET_H

#include "extract/subject.h"

enum { GT_REASON_SIZE = 320 }; /* bytes */

/* The feet of a subject, sampled over its range. There may be none. */
typedef struct gt_feet gt_feet;

typedef struct gt_feet_travel {
    /* F(t), in ground space, at even times: the feet of F(t) * source(t) stay planted.
     * F(from) is the identity. No keys if the feet show neither travel nor a turn. */
    gt_keys motion;
    double confidence;           /* from 0 to 1 */
    char reason[GT_REASON_SIZE]; /* a clause that says what the feet showed */
    char doubt[GT_REASON_SIZE];  /* why the confidence is low, or "" */
} gt_feet_travel;

/* Finds the feet, or takes those that the options name, and samples them. The subject must outlast
 * the result. */
gait_status gt_feet_read(const gt_subject *subject, gt_arena *arena, gt_feet **feet,
                         gait_error *error);

/* Solves for the travel. It turns only under GAIT_TURNING_CONTACTS, and climbs only with
 * `vertical`; it honours `smoothing`, `min_travel`, `min_turn`, `lateral` and `snap`. A clip whose
 * root turns is never straight. */
gait_status gt_feet_solve(gt_feet *feet, bool root_turns, gt_arena *arena, gt_feet_travel *travel,
                          gait_error *error);

/* When each foot is down in added(t) * source(t), and how fast it slides then, in character heights
 * a second. `added` is NULL for a source that needs no more travel. */
gait_status gt_feet_footfalls(const gt_feet *feet, const gait_motion *added, gt_arena *arena,
                              gt_footfalls *footfalls, double *slide, gait_error *error);

#endif
