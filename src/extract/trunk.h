/* The trunk is the chain of animated nodes from the top of the scene down to the hips. Any of
 * these levels may carry the travel. This traces each of them, and chooses the root. */
#ifndef GT_EXTRACT_TRUNK_H
#define GT_EXTRACT_TRUNK_H

#include "feet/input.h"

/* The grid is the set of times at which the root is sampled: every key that moves it, and enough
 * times between them. */

/* A motion is linear between its keys, so a jump is two keys that are this many seconds apart.
 * That is far below the precision of a float, and above that of a double for times of up to a
 * day. */
#define GT_INSTANT 3e-11

typedef struct gt_grid {
    double *times;
    bool *is_key; /* By time: it is an end, a key of the source, or the instant before a jump. */
    int count;
} gt_grid;

/* Removes the times between keys that none of the motions needs. The motions are on the grid,
 * and share their times afterwards too. */
gait_status gt_grid_thin(const gt_grid *grid, double height, gt_keys *const *motions, int count,
                         gt_arena *arena, gait_error *error);

/* Rigs have two or three levels: armature, root and hips. Those past the limit count as part of
 * the hips. */
enum { GT_MAX_LEVELS = 8 };

typedef struct gt_trunk_level {
    int node;
    /* Its position in ground space and its yaw since the first frame, at the grid's times. */
    gt_keys trace;
    bool carries; /* It travels or turns by more than the level above gives it. */
    bool tumbles; /* It is upside down at some time. */
} gt_trunk_level;

typedef struct gt_trunk {
    gt_grid grid;
    /* The last is the hips, or the root that the options name. */
    gt_trunk_level levels[GT_MAX_LEVELS];
    int count;
    int root;  /* The level whose trace is the character's. */
    int riser; /* The level that shows a change of height: a root bone that rises, or the hips. */
    bool is_keyed; /* Some level has a translation or rotation track. */
} gt_trunk;

/* Traces the levels of a body that has joints. The grid also gets the key times of `also`, which
 * may be NULL. */
gait_status gt_trunk_read(const gt_analysis_input *input, gt_poser *poser, const gait_motion *also,
                          gt_arena *arena, gt_trunk *trunk, gait_error *error);

#endif
