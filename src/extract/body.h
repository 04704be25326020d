/* The character in a scene: which nodes it is made of, and its build. No names are read. */
#ifndef GT_EXTRACT_BODY_H
#define GT_EXTRACT_BODY_H

#include "scene/poser.h"

typedef struct gt_body {
    int *joints; /* parents first */
    int joint_count;
    bool *is_joint; /* by node */
    bool skinned;
    int top;  /* the first joint on the way down to the hips; GAIT_NONE if there are no joints */
    int hips; /* where the body forks into legs and trunk; or GAIT_NONE */
    int head; /* the highest joint; or GAIT_NONE */
    gt_poser standing;   /* the rest pose, or a clip's first frame if that is no standing figure */
    bool stands_at_rest; /* `standing` is the rest pose. */
    double floor;        /* the height of the lowest joint in that pose */
    double height;       /* from there to the highest; above zero */
    double size; /* The height, or the length or width of a body that is longer than tall. */
} gt_body;

/* Finds the body that `moving` animates (NULL: the scene's main one), looking first under the node
 * `within` unless that is GAIT_NONE. Lengths are in the space that `ground` leads to. */
gait_status gt_body_find(const gait_scene *scene, const gt_poser *moving, int within,
                         const gt_affine *ground, gt_arena *arena, gt_body *body,
                         gait_error *error);

/* Whether a node stands well off the ground, as hips do and a root bone does not. */
bool gt_body_is_raised(const gt_body *body, int node);

/* The parts of gt_body_find, in its order. */
gait_status gt_body_find_joints(const gait_scene *scene, const gt_poser *moving, int within,
                                gt_arena *arena, gt_body *body, gait_error *error);
gait_status gt_body_measure(const gait_scene *scene, const gt_poser *moving,
                            const gt_affine *ground, gt_arena *arena, gt_body *body,
                            gait_error *error);

#endif
