/* The levels from the scene's top down to the hips, any of which may carry the travel. */
#ifndef GT_EXTRACT_TRUNK_H
#define GT_EXTRACT_TRUNK_H

#include "extract/grid.h"

/* Rigs have two or three: armature, root, hips. Those past the limit count as part of the hips. */
enum { GT_MAX_LEVELS = 8 };

typedef struct gt_trunk_level {
    int node;
    gt_keys trace; /* on the grid: its place in ground space, and its turn since the first frame */
    bool carries;  /* it travels or turns, beyond what the level above gives it */
} gt_trunk_level;

typedef struct gt_trunk {
    gt_grid grid;
    gt_trunk_level levels[GT_MAX_LEVELS]; /* the last is the hips, or the root that was named */
    int count;
    int root;  /* the level whose trace is the character's */
    int riser; /* The level that shows a change of height: a root bone that rises, or the hips. */
    bool is_keyed; /* some level has a translation or rotation track */
} gt_trunk;

/* Traces the levels of a subject that has joints. The grid also has the times of `also`. */
gait_status gt_trunk_read(const gt_subject *subject, gt_poser *poser, const gait_motion *also,
                          gt_arena *arena, gt_trunk *trunk, gait_error *error);

#endif
