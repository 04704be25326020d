/* A scene holds what the offline tools work on: nodes, skins, and animations as plain keyframes.
 * io.h loads one from a file; a host with its own importer fills one from arrays:
 *
 *     gait_scene_create(NULL, &scene, &error);
 *     gait_scene_add_nodes(scene, names, parents, rests, joint_count, &error);
 *     gait_scene_add_animation(scene, "walk", &walk, &error);
 *     gait_scene_set_track(scene, walk, &track, &error);
 *
 * Nodes, skins and animations are numbered from 0 in the order they were added. All that is passed
 * in is copied. Pointers that are handed out last until the scene next changes. A getter that is
 * given an index out of range returns NULL, GAIT_NONE, false or zero. */
#ifndef GAIT_SCENE_H
#define GAIT_SCENE_H

#include "math.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_scene gait_scene;

typedef enum gait_property {
    GAIT_PROPERTY_TRANSLATION = 0, /* x, y, z */
    GAIT_PROPERTY_ROTATION = 1,    /* x, y, z, w */
    GAIT_PROPERTY_SCALE = 2        /* x, y, z */
} gait_property;

typedef enum gait_interpolation {
    GAIT_INTERPOLATION_LINEAR = 0, /* rotations by slerp, the short way */
    GAIT_INTERPOLATION_STEP = 1,
    GAIT_INTERPOLATION_CUBIC =
        2 /* glTF's CUBICSPLINE: each key is an in-tangent, a value and an out-tangent */
} gait_interpolation;

/* Whether an animation is a cycle. */
typedef enum gait_looping {
    GAIT_LOOPING_AUTO = 0, /* it is if its last pose meets its first */
    GAIT_LOOPING_YES = 1,
    GAIT_LOOPING_NO = 2
} gait_looping;

/* The keys of one property of one node, relative to the node's parent. */
typedef struct gait_track {
    size_t size;
    const float *times; /* never falling; of keys at one time, the last counts from then on */
    const float *values;
    int count;
    int node;
    gait_property property;
    gait_interpolation interpolation;
} gait_track;

/* The vertices of a mesh. Only their places matter: they show where the soles of the feet are. */
typedef struct gait_mesh {
    size_t size;
    const gait_vec3 *positions;
    const uint16_t *joints; /* with a skin: four per vertex, indices into the skin's joints */
    const float *weights;   /* with a skin: four per vertex */
    int count;
    int node;   /* without a skin: the node that the vertices move with */
    int skin;   /* or GAIT_NONE, the default */
    int unused; /* keeps the struct free of padding */
} gait_mesh;

/* An empty LINEAR translation track of node 0. */
GAIT_API void gait_track_init(gait_track *track, size_t size);

/* An empty mesh without a skin. */
GAIT_API void gait_mesh_init(gait_mesh *mesh, size_t size);

/* Makes an empty scene. All that is later added to it comes from the same allocator. */
GAIT_API gait_status gait_scene_create(const gait_allocator *allocator, gait_scene **scene,
                                       gait_error *error);

/* Frees a scene. Packs that were built from it stay valid. */
GAIT_API void gait_scene_destroy(gait_scene *scene);

/* Appends `count` nodes. A parent is GAIT_NONE or any node, even a later one of this call. `names`
 * or any name may be NULL. */
GAIT_API gait_status gait_scene_add_nodes(gait_scene *scene, const char *const *names,
                                          const int *parents, const gait_transform *rests,
                                          int count, gait_error *error);

/* Appends a skin of `count` nodes. NULL `inverse_binds` are identities. `skin` may be NULL. */
GAIT_API gait_status gait_scene_add_skin(gait_scene *scene, const int *joints,
                                         const gait_matrix *inverse_binds, int count, int *skin,
                                         gait_error *error);

/* Adds a mesh. Optional, except on rigs whose legs end above the ground, with no foot joints. */
GAIT_API gait_status gait_scene_add_mesh(gait_scene *scene, const gait_mesh *mesh,
                                         gait_error *error);

/* Appends an animation with no tracks. `animation` may be NULL. */
GAIT_API gait_status gait_scene_add_animation(gait_scene *scene, const char *name, int *animation,
                                              gait_error *error);

/* Adds a track to an animation, or replaces the one of the same node and property. */
GAIT_API gait_status gait_scene_set_track(gait_scene *scene, int animation, const gait_track *track,
                                          gait_error *error);

/* Says whether an animation is a cycle, where its poses would mislead. */
GAIT_API gait_status gait_scene_set_looping(gait_scene *scene, int animation, gait_looping looping,
                                            gait_error *error);

/* Names a moment of an animation. Compiled clips keep their markers. Names may repeat;
 * a marker that is there already, with that name and time, is not added again. */
GAIT_API gait_status gait_scene_add_marker(gait_scene *scene, int animation, const char *name,
                                           double time, gait_error *error);

/* Gives an animation another name. */
GAIT_API gait_status gait_scene_rename_animation(gait_scene *scene, int animation, const char *name,
                                                 gait_error *error);

/* Puts `replacement` in the place of `animation`, under that one's name. The animations after the
 * replacement's old place move down by one. */
GAIT_API gait_status gait_scene_replace_animation(gait_scene *scene, int animation, int replacement,
                                                  gait_error *error);

/* Removes an animation. Those after it move down by one. */
GAIT_API gait_status gait_scene_remove_animation(gait_scene *scene, int animation,
                                                 gait_error *error);

/* The number of its nodes. */
GAIT_API int gait_scene_node_count(const gait_scene *scene);

/* A node's name; "" if it has none. */
GAIT_API const char *gait_scene_node_name(const gait_scene *scene, int node);

/* A node's parent; GAIT_NONE at the top. */
GAIT_API int gait_scene_node_parent(const gait_scene *scene, int node);

/* A node's transform where no track says otherwise. */
GAIT_API const gait_transform *gait_scene_node_rest(const gait_scene *scene, int node);

/* The number of its animations. */
GAIT_API int gait_scene_animation_count(const gait_scene *scene);

/* An animation's name; "" if it has none. */
GAIT_API const char *gait_scene_animation_name(const gait_scene *scene, int animation);

/* Points an initialised `track` at an animation's keys. False if that property has none. */
GAIT_API bool gait_scene_track(const gait_scene *scene, int animation, int node,
                               gait_property property, gait_track *track);

/* Finds the first node of that name, or node N for "#N". A failure lists the nearest names. */
GAIT_API gait_status gait_scene_find_node(const gait_scene *scene, const char *name, int *node,
                                          gait_error *error);

/* Finds an animation, as gait_scene_find_node finds a node. */
GAIT_API gait_status gait_scene_find_animation(const gait_scene *scene, const char *name,
                                               int *animation, gait_error *error);

/* What a user should hear about the loading and editing of this scene, such as a dropped frame:
 * one sentence for each index from 0, then NULL. */
GAIT_API const char *gait_scene_notice(const gait_scene *scene, int index);

#ifdef __cplusplus
}
#endif

#endif
