/* The plan for rebuilding a character's hierarchy under one root on the ground.
 *
 * Every node keeps its world position, but its world scale is divided by its entry in `folds`.
 * Translations under it are multiplied by the same factor to compensate. */
#ifndef GT_BAKE_ROOT_ROOTING_H
#define GT_BAKE_ROOT_ROOTING_H

#include "extract/analysis.h"

/* Where a node ends up in the new hierarchy. The order matters: values from GT_ROOTING_ROOT on
 * belong to the character. */
typedef enum gt_root_role {
    GT_ROOTING_OUTSIDE, /* Not part of the character, and unchanged. */
    /* A former ancestor of the joints, whose keys no longer move anything. */
    GT_ROOTING_VACATED,
    GT_ROOTING_ROOT,
    GT_ROOTING_TOP,  /* A direct child of the root. */
    GT_ROOTING_BELOW /* A deeper descendant of the root. */
} gt_root_role;

typedef struct gt_rooting {
    const gait_scene *scene;
    gt_body body;
    gt_poser rest;
    int root;              /* The root's node. A new root's index is the scene's node count. */
    gt_root_role *roles;   /* For each node, including the root. */
    bool *moves_vertices;  /* For each node, whether vertices move with it. */
    double *folds;         /* For each node, the scale that is folded out of it. */
    gait_transform *rests; /* The new rest transforms. */
} gt_rooting;

/* Plans the hierarchy. `guide` supplies the up axis and the character node, and may be NULL. */
gait_status gt_rooting_plan(const gait_scene *scene, const gait_analysis *guide, gt_arena *arena,
                            gt_rooting *rooting, gait_error *error);

/* Returns whether an analysed motion belongs to this character, and not to another in the scene. */
bool gt_rooting_is_moved_by(const gt_rooting *rooting, const gait_analysis *analysis);

/* Returns the factor for a node's local scale. The node must be a descendant of the root. */
double gt_rooting_rescale(const gt_rooting *rooting, int node);

/* Adds the new nodes and skins to an empty scene. */
gait_status gt_rooting_build(const gt_rooting *rooting, const char *name, gt_arena *arena,
                             gait_scene *draft, gait_error *error);

#endif
