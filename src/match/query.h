/* Making a query from what is playing and what gameplay wants, and steering what is left over. */
#ifndef GT_MATCH_QUERY_H
#define GT_MATCH_QUERY_H

#include "match/features.h"
#include "move/trajectory.h"

#include <gait/match.h>

/* Seconds ahead at which error warping compares the clip with the trajectory: about a step, so that
 * it neither chases sway nor cuts corners. */
#define GT_WARP_AHEAD 0.5

/* Sets a query to the row of a source at any time within it. */
void gt_query_playing(const gt_tables *tables, const gt_row_source *source, double time,
                      float *query);

/* Sets the features that respond to what the trajectory asks. `input_blend` is how far their near
 * future stays as the query has it. */
void gt_query_respond(const gt_tables *tables, const gait_trajectory *trajectory,
                      const gait_mover *mover, double input_blend, float *query);

/* Lays the future points of a query straight ahead, each as far away as it was. */
void gt_query_straighten(const gt_tables *tables, const gait_trajectory *trajectory,
                         const gait_mover *mover, float *query);

/* For want of a pose to continue: sets the features of quality to those of a row with these traits
 * that suits the others, among some hundreds that are tried. */
void gt_query_guess_pose(const gt_tables *tables, uint32_t traits, float *query);

/* Whether the query asks for nothing but a trajectory that is within the tolerances of `playing`.
 */
bool gt_query_is_met(const gait_database *database, const gait_matching_options *options,
                     const float *playing, const float *query);

/* Whether a trajectory that features respond to asks for neither travel nor a turn. */
bool gt_query_is_still(const gait_database *database, const gait_trajectory *trajectory,
                       const gait_mover *mover);

/* Whether a source that does not loop stands within a second of a time. */
bool gt_source_settles(const gait_database *database, const gt_row_source *source, double time);

/* By how much the way that a source goes in the next second misses the length of the trajectory's,
 * as a share of the longer. It is 0 if both are short, or if no feature responds to a trajectory.
 * It is negative if the source is the faster. */
double gt_pace_gap(const gait_database *database, const gt_row_source *source, double time,
                   const gait_trajectory *trajectory, const gait_mover *mover);

/* How a playing source should change to follow a trajectory. */
typedef struct gt_warp {
    double angle; /* to turn the actor by */
    double rate;  /* to play at */
} gt_warp;

gt_warp gt_find_warp(const gait_database *database, const gt_row_source *source, double time,
                     double rate, const gait_trajectory *trajectory, const gait_mover *mover);

#endif
