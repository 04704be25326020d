/* The times at which a root is looked at: every key that moves it, and enough between them. */
#ifndef GT_EXTRACT_GRID_H
#define GT_EXTRACT_GRID_H

#include "extract/subject.h"

/* A motion is linear between its keys, so it jumps by having one key this long before another, in
 * seconds. That is far below the spacing of floats, and above that of doubles for a day. */
#define GT_INSTANT 3e-11

typedef struct gt_grid {
    double *times;
    bool *is_key; /* an end, a key of the source, or the instant before a jump */
    int count;
} gt_grid;

/* The grid for the tracks of `node` and those above it, and for `also`, which may be NULL. */
gait_status gt_grid_make(const gt_subject *subject, const gt_poser *poser, int node,
                         const gait_motion *also, gt_arena *arena, gt_grid *grid,
                         gait_error *error);

/* Drops from motions on the grid the added keys that none of them needs. They share their times. */
gait_status gt_grid_thin(const gt_grid *grid, double height, gt_keys *const *motions, int count,
                         gt_arena *arena, gait_error *error);

#endif
