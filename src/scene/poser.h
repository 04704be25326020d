/* Evaluates a scene's animation in double precision. This is the reference pose that analyses read
 * and that compiled clips are measured against. Memory use does not depend on the animation's
 * length, and stepping forward in time needs no search. */
#ifndef GT_SCENE_POSER_H
#define GT_SCENE_POSER_H

#include "scene/scene.h"

typedef struct gt_posed_node {
    const gt_track *tracks[GT_PROPERTIES]; /* Indexed by gait_property. NULL if there is none. */
    int cursors[GT_PROPERTIES];
    bool varies[GT_PROPERTIES]; /* Whether the track's value ever changes. */
    bool moves;                 /* Whether any track of this node or an ancestor changes. */
    bool selected;
    gt_trs local;
    gt_affine world;
} gt_posed_node;

typedef struct gt_poser {
    const gait_scene *scene;
    gt_affine base;       /* The parent transform of the scene's root nodes. */
    gt_posed_node *nodes; /* Indexed like the scene's nodes. */
    int *active;          /* The selected nodes that move, parents first. */
    int active_count;
} gt_poser;

/* Initialises a poser with every node selected and posed at its first keys. A NULL animation gives
 * the rest pose, and a NULL base is the identity. The animation need not belong to the scene, but
 * must not change while the poser is in use. */
gait_status gt_poser_init(gt_poser *poser, gt_arena *arena, const gait_scene *scene,
                          const gt_animation *animation, const gt_affine *base, gait_error *error);

/* Restricts posing to these nodes and their ancestors. NULL selects all nodes. */
void gt_poser_select(gt_poser *poser, const int *nodes, int count);

/* Updates `local` and `world` of the selected nodes to a time in seconds. */
void gt_poser_seek(gt_poser *poser, double time);

static inline const gt_affine *gt_poser_parent_world(const gt_poser *poser, int node) {
    int parent = poser->scene->nodes[node].parent;
    return parent == GAIT_NONE ? &poser->base : &poser->nodes[parent].world;
}

static inline gt_vec gt_poser_position(const gt_poser *poser, int node) {
    return poser->nodes[node].world.origin;
}

#endif
