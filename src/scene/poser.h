/* Evaluates an animation exactly, in doubles: the truth that analyses read and that compiled clips
 * are measured against. Its memory does not depend on the animation's length, and stepping forward
 * through time needs no search. */
#ifndef GT_SCENE_POSER_H
#define GT_SCENE_POSER_H

#include "scene/scene.h"

typedef struct gt_posed_node {
    const gt_track *tracks[GT_PROPERTIES]; /* by gait_property; NULL where there is none */
    int cursors[GT_PROPERTIES];
    bool varies[GT_PROPERTIES]; /* the track's keys are not all alike */
    bool moves;                 /* some track of it, or of a node above it, varies */
    bool selected;
    gt_trs local;
    gt_affine world;
} gt_posed_node;

typedef struct gt_poser {
    const gait_scene *scene;
    gt_affine base;       /* stands above the scene's top nodes */
    gt_posed_node *nodes; /* by index */
    int *active;          /* the selected nodes that move, parents first */
    int active_count;
} gt_poser;

/* Starts with every node selected, and posed at its first keys. A NULL animation is the rest pose,
 * and a NULL base the identity. The animation need not be in the scene, and must not change. */
gait_status gt_poser_init(gt_poser *poser, gt_arena *arena, const gait_scene *scene,
                          const gt_animation *animation, const gt_affine *base, gait_error *error);

/* From now on poses only these nodes and those above them; NULL selects all. */
void gt_poser_select(gt_poser *poser, const int *nodes, int count);

/* Sets `local` and `world` of the selected nodes. */
void gt_poser_seek(gt_poser *poser, double time);

static inline const gt_affine *gt_poser_parent_world(const gt_poser *poser, int node) {
    int parent = poser->scene->nodes[node].parent;
    return parent == GAIT_NONE ? &poser->base : &poser->nodes[parent].world;
}

static inline gt_vec gt_poser_position(const gt_poser *poser, int node) {
    return poser->nodes[node].world.origin;
}

#endif
