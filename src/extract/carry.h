/* Moving a character by a motion, by rewriting the keys of the nodes that carry it. */
#ifndef GT_EXTRACT_CARRY_H
#define GT_EXTRACT_CARRY_H

#include "extract/analysis.h"

/* The character becomes before * add(t) * remove(t)^-1 * source(t), in ground space. */
typedef struct gt_carry {
    gait_delta before;
    const gait_motion *add, *remove; /* either may be NULL, or have no keys */
    bool add_levels, remove_levels;  /* what becomes of the analysis's levels */
    const gt_stored_motion *restore; /* whose keyings to go back to, or NULL */
    gt_stored_motion *record;        /* where to note the keyings that had to change, or NULL */
} gt_carry;

/* Rewrites a copy of the analysed animation. Tracks that come out as they were are left alone. */
gait_status gt_carry_apply(const gait_scene *scene, const gait_analysis *analysis,
                           const gt_carry *carry, const gait_allocator *allocator,
                           gt_animation *animation, gait_error *error);

#endif
