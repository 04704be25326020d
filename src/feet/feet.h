/* What the feet of a clip show: how far the character travels, and when each foot is on the
 * ground. docs/feet.md describes the method, and solver.h lists its stages. */
#ifndef GT_FEET_FEET_H
#define GT_FEET_FEET_H

#include "feet/input.h"

enum { GT_REASON_SIZE = 320 }; /* In bytes. */

/* The feet of a character, sampled over a clip's range. There may be no feet. */
typedef struct gt_feet gt_feet;

typedef struct gt_feet_travel {
    /* F(t) in ground space, at even times, such that the feet of F(t) * source(t) stay planted.
     * F(from) is the identity. It has no keys if the feet show neither travel nor a turn. */
    gt_keys motion;
    double confidence;            /* From 0 to 1. */
    char reason[GT_REASON_SIZE];  /* A clause for the user that says what the feet showed. */
    char warning[GT_REASON_SIZE]; /* Why the confidence is low, or "". */
} gt_feet_travel;

/* Finds the feet, or takes those that the options name, and samples them. `input` must outlast
 * the result. */
gait_status gt_feet_read(const gt_analysis_input *input, gt_arena *arena, gt_feet **feet,
                         gait_error *error);

/* Returns one contact for each foot: the node and point that it stands on. */
const gt_contact *gt_feet_contacts(const gt_feet *feet, int *count);

/* Whether the feet move relative to the hips at all. */
bool gt_feet_take_steps(const gt_feet *feet);

/* Whether the head is ever below the hips, as in a roll. */
bool gt_feet_tumble(const gt_feet *feet);

/* Adds to a trace of the root a first estimate of the travel: the straight fit, on level ground. */
void gt_feet_add_travel(const gt_feet *feet, gt_keys *trace);

/* Sets how much higher the feet stand at the end of the clip than at its start. Returns false, and
 * sets nothing, unless they stand at both. */
bool gt_feet_ground_rise(const gt_feet *feet, double *rise);

/* What the analysis of the root has found already, before the feet are consulted. */
typedef struct gt_root_evidence {
    bool root_turns, root_rises;
    double root_yaw; /* The root's net yaw, whether or not that is extracted. */
    /* The root faces more than a quarter turn away at some time, however it ends. */
    bool root_spins;
    bool changes_posture; /* The body sits down, lies down or gets up. */
    double least_travel;  /* A shorter distance than this is drift, and not travel. */
} gt_root_evidence;

/* Solves for the travel. It includes a turn and a climb if the feet show them or the options ask
 * for them. */
gait_status gt_feet_solve(gt_feet *feet, const gt_root_evidence *known, gt_arena *arena,
                          gt_feet_travel *travel, gait_error *error);

/* Finds when each foot is on the ground in added(t) * source(t), and measures the slide
 * (slide.h). `added` is NULL for a source that needs no more travel. */
gait_status gt_feet_footfalls(const gt_feet *feet, const gait_motion *added, gt_arena *arena,
                              gt_footfalls *footfalls, double *slide, gait_error *error);

#endif
