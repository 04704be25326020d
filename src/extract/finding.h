/* An analysis while it is being made. Its steps are declared in the order that they run. */
#ifndef GT_EXTRACT_FINDING_H
#define GT_EXTRACT_FINDING_H

#include "extract/analysis.h"
#include "extract/posture.h"

typedef struct gt_finding {
    gait_analysis *analysis;
    gt_arena *scratch;
    gt_subject subject;
    gt_poser poser;
    gt_trunk trunk;
    gt_feet *feet;
    gt_root_path course; /* of the root's level */
    gt_actor_movement movement;
    bool keeps_posture; /* Some of the root's movement is a change of posture, and is not taken. */
    /* On the trunk's grid; absent without keys. motion = added * taken. */
    gt_keys taken, added, motion, levels[GT_MAX_LEVELS];
    int level_nodes[GT_MAX_LEVELS], level_count;
} gt_finding;

/* Room for a motion on the grid, as a copy of `keys` unless that is NULL. */
gait_status gt_finding_keys(gt_finding *finding, const gait_delta *keys, gt_keys *motion,
                            gait_error *error);

/* A motion at the times of the grid. */
gait_status gt_finding_sample(gt_finding *finding, const gait_motion *motion, gt_keys *keys,
                              gait_error *error);

/* Reads the animation's stored motion into `added`, with its levels. */
gait_status gt_find_stored(gt_finding *finding, const gait_motion *stored, gait_error *error);

/* A stored motion, in ground space. */
gait_status gt_stored_in_ground(const gt_subject *subject, const gait_delta *keys, gt_arena *arena,
                                gait_motion *motion, gait_error *error);

/* Sets `course`, and says whether the clip would loop if all of that were taken out. */
gait_status gt_find_root_course(gt_finding *finding, gait_error *error);

/* Takes the actor's part of the course into `taken`, with its levels, and settles whether the clip
 * loops. It needs the feet. */
gait_status gt_find_root_motion(gt_finding *finding, gait_error *error);

/* Takes the whole path of a root that ends where it began. */
gait_status gt_find_root_surge(gt_finding *finding, gait_error *error);

/* Asks the feet, where that is called for, for `added`, and settles the source. */
gait_status gt_find_feet_motion(gt_finding *finding, gait_error *error);

/* Settles whether the clip loops, once `taken` is known at its ends. */
gait_status gt_find_seam(gt_finding *finding, gait_error *error);

/* Makes `motion`, and sets the analysis's pivot, center and path. */
gait_status gt_find_placement(gt_finding *finding, gait_error *error);

/* Fills the summary's vectors and figures from the finished analysis. */
void gt_analysis_summarise(gait_analysis *analysis, const gt_subject *subject);

static inline const gt_keys *gt_root_trace(const gt_finding *finding) {
    return &finding->trunk.levels[finding->trunk.root].trace;
}

#endif
