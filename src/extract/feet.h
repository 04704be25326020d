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

/* What stands on the ground, for each foot. */
const gt_contact *gt_feet_contacts(const gt_feet *feet, int *count);

/* Whether the feet move about the hips at all. */
bool gt_feet_take_steps(const gt_feet *feet);

/* Adds to a trace of the root the travel that the feet show at first sight, on level ground. */
void gt_feet_add_travel(const gt_feet *feet, gt_keys *trace);

/* Sets how much higher the feet stand at the end of the clip than at its start. Returns false, and
 * sets nothing, unless they stand at both. */
bool gt_feet_ground_rise(const gt_feet *feet, double *rise);

/* What the root has shown already, when the feet are asked for the rest. */
typedef struct gt_feet_question {
    bool root_turns, root_rises;
    double root_turn;     /* How far round it ends, whether or not that is taken. */
    bool root_spins;      /* It faces far round at some time, however it ends. */
    bool changes_posture; /* The body sits down, lies down or gets up. */
    double least_travel;  /* Less than this distance is drift. */
} gt_feet_question;

/* Solves for the travel, with a turn and a climb where the feet show them or the options ask. */
gait_status gt_feet_solve(gt_feet *feet, const gt_feet_question *question, gt_arena *arena,
                          gt_feet_travel *travel, gait_error *error);

/* When each foot is down in added(t) * source(t), and how fast it slides then, in character heights
 * a second. `added` is NULL for a source that needs no more travel. */
gait_status gt_feet_footfalls(const gt_feet *feet, const gait_motion *added, gt_arena *arena,
                              gt_footfalls *footfalls, double *slide, gait_error *error);

#endif
