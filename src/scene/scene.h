/* The definition of gait_scene, for the rooms that edit scenes. A scene owns all the memory that it
 * points to, which comes from its allocator. */
#ifndef GT_SCENE_SCENE_H
#define GT_SCENE_SCENE_H

#include "scene/animation.h"

typedef struct gt_scene_node {
    char *name;
    int parent;
    gait_transform rest;
    bool holds; /* Whether an unskinned mesh, a camera or a light is attached to it. */
} gt_scene_node;

typedef struct gt_skin {
    int *joints;
    gait_matrix *inverse_binds;
    int count;
    int skeleton; /* glTF's optional common root of the joints, or GAIT_NONE. */
} gt_skin;

/* The scene's own copy of a gait_mesh. */
typedef struct gt_mesh {
    gait_vec3 *positions;
    uint16_t *joints;
    float *weights;
    int count, node, skin;
} gt_mesh;

/* The morph targets of a node's mesh, in order. */
typedef struct gt_morph_set {
    const gt_curve_target *targets;
    int count;
} gt_morph_set;

/* The source document, which holds all that the scene does not. It is opaque to everything but the
 * format that loaded it. */
typedef struct gt_origin {
    void *file;
    void (*release)(void *file);
} gt_origin;

/* Nodes and skins are only ever appended, so they keep their indices from the source file. */
struct gait_scene {
    gait_allocator allocator;
    gt_scene_node *nodes;
    int *order; /* Node indices in depth-first order: each is followed by all its descendants. */
    gt_skin *skins;
    gt_mesh *meshes;
    gt_animation *animations;
    char **notices;
    int node_count, skin_count, mesh_count, animation_count, notice_count;
    int node_capacity, skin_capacity, mesh_capacity, animation_capacity, notice_capacity;
    gt_origin origin;
    /* By node, for the first `morph_set_count` nodes: see gt_scene_morphs. */
    const gt_morph_set *morph_sets;
    int morph_set_count;
    gt_arena arena; /* Holds the morph sets and all curve targets. */
};

/* Recomputes `order` after parents have changed. Fails on a cycle, or if the hierarchy is too
 * deep. */
gait_status gt_scene_sort(gait_scene *scene, gait_error *error);

/* Whether `node` is `top` or one of its descendants. */
bool gt_scene_is_in_subtree(const gait_scene *scene, int node, int top);

/* Fails unless the index is that of a node. `role` describes the argument in the message. */
gait_status gt_scene_check_node(const gait_scene *scene, int node, const char *role,
                                gait_error *error);

gait_status gt_scene_check_animation(const gait_scene *scene, int animation, gait_error *error);

/* Takes ownership of an animation and appends it. After a failure it is freed. `index` may be
 * NULL. */
gait_status gt_scene_adopt(gait_scene *scene, gt_animation *animation, int *index,
                           gait_error *error);

/* Adds a message for gait_scene_notice to return. */
gait_status gt_scene_notify(gait_scene *scene, gait_error *error, const char *format, ...)
    GT_PRINTF(3, 4);

#endif
