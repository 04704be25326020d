/* The character in a scene: which nodes it is made of, and the pose in which it stands. From those
 * src/rig finds its hips and dimensions, as it does for a compiled skeleton. No names are read. */
#ifndef GT_FEET_BODY_H
#define GT_FEET_BODY_H

#include "rig/figure.h"
#include "scene/poser.h"

typedef struct gt_body {
    int *joints; /* The character's nodes, parents first. */
    int joint_count;
    bool *is_joint; /* By node. */
    bool skinned;   /* Its joints are those of a skin. */

    gt_poser standing; /* The rest pose, or a clip's first frame if the rest pose does not stand. */
    bool stands_at_rest; /* `standing` is the rest pose. */
    gt_figure figure;    /* The description of the standing pose. */

    /* Copies of the fields of `figure` that are read most. */
    int top, hips;
    double height, size;
} gt_body;

/* Finds the body that `moving` animates, or the scene's main one if that is NULL. It looks first
 * under the node `within`, unless that is GAIT_NONE. `ground` maps the scene to ground space. */
gait_status gt_body_find(const gait_scene *scene, const gt_poser *moving, int within,
                         const gt_affine *ground, gt_arena *arena, gt_body *body,
                         gait_error *error);

/* Whether a node stands well off the ground, as hips do and a root bone does not. */
static inline bool gt_body_is_raised(const gt_body *body, int node) {
    return gt_figure_is_raised(&body->figure, node);
}

#endif
