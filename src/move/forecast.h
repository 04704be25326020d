/* A forecast is a trajectory as one actor sees it at one moment. It does once the work that all
 * times share, and is valid until either of them changes. */
#ifndef GT_MOVE_FORECAST_H
#define GT_MOVE_FORECAST_H

#include "move/stick.h"

typedef struct gt_forecast {
    const gait_trajectory *trajectory;
    const gait_mover *mover;
    gt_stick_course stick;           /* Set if a stick steers. */
    gt_vec path[GAIT_MAX_WAYPOINTS]; /* If a path does: its world points, from `segment` on. */
} gt_forecast;

void gt_forecast_init(gt_forecast *forecast, const gait_trajectory *trajectory,
                      const gait_mover *mover);

/* gait_trajectory_at, for a time within a day. */
gait_delta gt_forecast_at(const gt_forecast *forecast, double seconds);

/* The same without the yaw, which is much of the cost. */
gt_vec gt_forecast_offset(const gt_forecast *forecast, double seconds);

#endif
