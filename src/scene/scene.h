/* The scene's insides, for the rooms that edit it. Every pointer in it is owned, and comes from the
 * scene's allocator. */
#ifndef GT_SCENE_SCENE_H
#define GT_SCENE_SCENE_H

#include "scene/animation.h"

typedef struct gt_scene_node {
    char *name;
    int parent;
    gait_transform rest;
    bool holds; /* a mesh without a skin, a camera or a light sits on it */
} gt_scene_node;

typedef struct gt_skin {
    int *joints;
    gait_matrix *inverse_binds;
    int count;
    int skeleton; /* glTF's hint at the joints' common root, or GAIT_NONE */
} gt_skin;

/* As gait_mesh. */
typedef struct gt_mesh {
    gait_vec3 *positions;
    uint16_t *joints;
    float *weights;
    int count, node, skin;
} gt_mesh;

/* What a file holds beyond the scene. Only the format that set it can read it. */
typedef struct gt_origin {
    void *file;
    void (*release)(void *file);
} gt_origin;

/* Nodes and skins are only ever appended, so their indices stay those of the file. */
struct gait_scene {
    gait_allocator allocator;
    gt_scene_node *nodes;
    int *order; /* the nodes depth first: each is followed by all that hang from it */
    gt_skin *skins;
    gt_mesh *meshes;
    gt_animation *animations;
    char **notices;
    int node_count, skin_count, mesh_count, animation_count, notice_count;
    int node_capacity, skin_capacity, mesh_capacity, animation_capacity, notice_capacity;
    gt_origin origin;
};

/* Brings `order` up to date after parents changed. Fails on a cycle, or too deep a hierarchy. */
gait_status gt_scene_sort(gait_scene *scene, gait_error *error);

/* Whether `node` is `top` or hangs from it. */
bool gt_scene_is_under(const gait_scene *scene, int node, int top);

/* Fails unless the index names a node; `role` says what it was given as. */
gait_status gt_scene_check_node(const gait_scene *scene, int node, const char *role,
                                gait_error *error);

gait_status gt_scene_check_animation(const gait_scene *scene, int animation, gait_error *error);

/* Moves an animation to the end of the scene. After a failure it is freed. `index` may be NULL. */
gait_status gt_scene_adopt(gait_scene *scene, gt_animation *animation, int *index,
                           gait_error *error);

/* Adds a sentence for gait_scene_notice. */
gait_status gt_scene_notify(gait_scene *scene, gait_error *error, const char *format, ...)
    GT_PRINTF(3, 4);

#endif
