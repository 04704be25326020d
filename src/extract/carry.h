/* Moving a character by a motion, by rewriting the keys of the nodes that carry it. */
#ifndef GT_EXTRACT_CARRY_H
#define GT_EXTRACT_CARRY_H

#include "extract/analysis.h"

/* The character becomes before * add(t) * remove(t)^-1 * source(t), in ground space. */
typedef struct gt_carry {
    gait_delta before;
    const gait_motion *add, *remove; /* Either may be NULL, or have no keys. */
    /* Whether the motions of the analysis's levels are added or removed too. */
    bool add_levels, remove_levels;
    /* If not NULL, tracks go back to the key times that are noted here. */
    const gt_stored_motion *restore;
    /* If not NULL, receives the old key times of tracks that needed new ones. */
    gt_stored_motion *record;
} gt_carry;

/* Rewrites a copy of the analyzed animation. Tracks whose values do not change are left alone. */
gait_status gt_carry_apply(const gait_scene *scene, const gait_analysis *analysis,
                           const gt_carry *carry, const gait_allocator *allocator,
                           gt_animation *animation, gait_error *error);

#endif
