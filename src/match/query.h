/* Builds a search query from the playing pose and the wanted trajectory. It also measures the error
 * that remains after the search, for error warping to correct. */
#ifndef GT_MATCH_QUERY_H
#define GT_MATCH_QUERY_H

#include "match/features.h"
#include "move/forecast.h"

#include <gait/match.h>

/* Error warping compares the clip with the trajectory this many seconds ahead. That is about one
 * step: shorter would chase the hips' sway, and longer would cut corners. */
#define GT_WARP_AHEAD 0.5

/* Sets a query to a source's feature values at a time, interpolating between rows. */
void gt_query_playing(const gt_tables *tables, const gt_row_source *source, double time,
                      float *query);

/* Sets the query's response features from the trajectory. `input_blend` is the fraction of the near
 * future that keeps the values already in the query. */
void gt_query_respond(const gt_tables *tables, const gt_forecast *forecast, double input_blend,
                      float *query);

/* Returns where the actor will be in some seconds, relative to where it is. */
typedef gait_delta gt_future_point(const void *context, double seconds);

/* Replaces the future points of the query's trajectories, and keeps the past ones. */
void gt_query_set_future(const gt_tables *tables, gt_future_point *point_at, const void *context,
                         float *query);

/* Moves the query's future points straight ahead of the actor, keeping their distances. */
void gt_query_straighten(const gt_tables *tables, const gt_forecast *forecast, float *query);

/* Fills in the quality features when no pose is playing yet. It samples a few hundred rows with
 * these traits, and copies from the one that best fits the response features. */
void gt_query_guess_pose(const gt_tables *tables, uint32_t traits, float *query);

/* Returns whether `playing` already satisfies the query: its trajectory is within the tolerances,
 * and every other response feature is equal. */
bool gt_query_is_met(const gait_database *database, const gait_matching_options *options,
                     const float *playing, const float *query);

/* Returns whether the trajectory asks the character to stand still. It is false if no feature
 * follows the trajectory. */
bool gt_query_is_still(const gait_database *database, const gt_forecast *forecast);

/* Returns whether a source that does not loop is standing still one second after `time`. */
bool gt_source_settles(const gait_database *database, const gt_row_source *source, double time);

/* Returns the trajectory's distance over the next second minus the source's, as a fraction of the
 * longer one. It is 0 if both are short, or if no feature follows the trajectory. */
double gt_speed_mismatch(const gait_database *database, const gt_row_source *source, double time,
                         const gt_forecast *forecast);

/* The correction that would make the playing source follow the trajectory. */
typedef struct gt_warp {
    double angle; /* The yaw to add to the actor, in radians. */
    double rate;  /* The playback rate. */
} gt_warp;

gt_warp gt_find_warp(const gait_database *database, const gt_row_source *source, double time,
                     double rate, const gt_forecast *forecast);

#endif
