/* A character's hierarchy, planned anew on one root at the ground.
 *
 * A node's place in the world stays, but its scale there is divided by its `fold`. Lengths under it
 * are multiplied to make up for that. */
#ifndef GT_BAKE_ROOTING_H
#define GT_BAKE_ROOTING_H

#include "extract/analysis.h"

typedef enum gt_station {
    GT_APART,   /* stays as it is */
    GT_VACATED, /* was above the joints, and now carries nothing that its keys could move */
    GT_ROOT,
    GT_TOP, /* hangs from the root */
    GT_BELOW
} gt_station;

typedef struct gt_rooting {
    const gait_scene *scene;
    gt_body body;
    gt_poser rest;
    int root;             /* the scene's node count, if it is a new node */
    gt_station *stations; /* by node, with the root */
    bool *shows;          /* whether vertices move with it */
    double *folds;
    gait_transform *rests; /* the new ones */
} gt_rooting;

/* `guide`, which may be NULL, says which way is up and under which node the character is. */
gait_status gt_rooting_plan(const gait_scene *scene, const gait_analysis *guide, gt_arena *arena,
                            gt_rooting *rooting, gait_error *error);

/* Whether an analysed motion is this character's, and not that of another in the scene. */
bool gt_rooting_is_moved_by(const gt_rooting *rooting, const gait_analysis *analysis);

/* What a node's scale is multiplied by. It is at or below a top. */
double gt_rooting_rescale(const gt_rooting *rooting, int node);

/* Gives an empty scene the new nodes and skins. */
gait_status gt_rooting_build(const gt_rooting *rooting, const char *name, gt_arena *arena,
                             gait_scene *draft, gait_error *error);

/* The analysed animation, for the new hierarchy. After a failure there is nothing to free. */
gait_status gt_rooting_animate(const gt_rooting *rooting, const gait_analysis *analysis,
                               gt_animation *made, gait_error *error);

#endif
