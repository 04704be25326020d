/* An analysis while it is being made, and the stages that make it, in the order that they run.
 * analysis.c runs them. */
#ifndef GT_EXTRACT_DRAFT_H
#define GT_EXTRACT_DRAFT_H

#include "extract/analysis.h"
#include "extract/posture.h"

typedef struct gt_analysis_draft {
    gait_analysis *analysis;
    gt_arena *scratch;
    gt_analysis_input input;
    gt_poser poser;
    gt_trunk trunk;
    gt_feet *feet;
    gt_root_path root_path; /* The summary of the root level's trace. */
    gt_actor_movement movement;
    /* Some of the root's movement is a change of posture, and stays in the pose. */
    bool keeps_posture;
    /* Motions at the times of the trunk's grid; one without keys is absent. `taken` is what the
     * source's keys hold, `added` comes from the feet or was stored, and motion = added * taken. */
    gt_keys taken, added, motion, levels[GT_MAX_LEVELS];
    int level_nodes[GT_MAX_LEVELS], level_count;
} gt_analysis_draft;

/* Allocates a motion on the grid, as a copy of `keys` unless that is NULL. */
gait_status gt_grid_keys(gt_analysis_draft *draft, const gait_delta *keys, gt_keys *motion,
                         gait_error *error);

/* Reads the animation's stored motion into `added`, with its levels. */
gait_status gt_find_stored(gt_analysis_draft *draft, const gait_motion *stored, gait_error *error);

/* Converts the keys of a stored motion to ground space. */
gait_status gt_stored_in_ground(const gt_analysis_input *input, const gait_delta *keys,
                                gt_arena *arena, gait_motion *motion, gait_error *error);

/* Sets `root_path`, and decides whether the clip would loop if all of that path were removed. */
gait_status gt_find_root_path(gt_analysis_draft *draft, gait_error *error);

/* Puts the actor's part of the root path into `taken`, with its levels, and decides whether the
 * clip loops. The feet must have been read. */
gait_status gt_find_root_motion(gt_analysis_draft *draft, gait_error *error);

/* Sets `added` from the feet if the root does not travel, and decides the summary's source. */
gait_status gt_find_feet_motion(gt_analysis_draft *draft, gait_error *error);

/* Makes `motion`, and sets the analysis's pivot, center and path. */
gait_status gt_find_placement(gt_analysis_draft *draft, gait_error *error);

static inline const gt_keys *gt_root_trace(const gt_analysis_draft *draft) {
    return &draft->trunk.levels[draft->trunk.root].trace;
}

#endif
