/* A scene is the data that the offline tools work on: a node hierarchy, skins, and keyframe
 * animations. io.h loads one from a file. A host with its own importer fills one from arrays:
 *
 *     gait_scene_create(NULL, &scene, &error);
 *     gait_scene_add_nodes(scene, names, parents, rests, joint_count, &error);
 *     gait_scene_add_animation(scene, "walk", &walk, &error);
 *     gait_scene_set_track(scene, walk, &track, &error);
 *
 * Nodes, skins and animations are numbered from 0 in the order they were added. Everything passed
 * in is copied. Returned pointers are valid until the scene next changes. A getter that is given an
 * index out of range returns NULL, GAIT_NONE, false or zero. */
#ifndef GAIT_SCENE_H
#define GAIT_SCENE_H

#include "math.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Nodes, skins, meshes and animations. */
typedef struct gait_scene gait_scene;

/* What a track animates. */
typedef enum gait_property {
    GAIT_PROPERTY_TRANSLATION = 0, /* Three floats for each value: x, y, z. */
    GAIT_PROPERTY_ROTATION = 1,    /* Four floats, a quaternion: x, y, z, w. */
    GAIT_PROPERTY_SCALE = 2        /* Three floats: x, y, z. */
} gait_property;

/* How a track's value changes between two keys. */
typedef enum gait_interpolation {
    GAIT_INTERPOLATION_LINEAR = 0, /* Rotations use slerp, along the shorter arc. */
    GAIT_INTERPOLATION_STEP = 1,   /* Each value holds until the next key. */
    /* glTF's CUBICSPLINE: each key is an in-tangent, a value and an out-tangent. */
    GAIT_INTERPOLATION_CUBIC = 2
} gait_interpolation;

/* Whether an animation is a cycle. */
typedef enum gait_looping {
    GAIT_LOOPING_AUTO = 0, /* It loops if its last pose matches its first. */
    GAIT_LOOPING_YES = 1,  /* It is a cycle, even if its ends differ. */
    GAIT_LOOPING_NO = 2    /* It plays once, even if its ends match. */
} gait_looping;

/* The keyframes of one property of one node, relative to the node's parent. */
typedef struct gait_track {
    size_t size; /* Set by gait_track_init. */
    /* Key times in seconds, never decreasing. If keys share a time, the last applies from that time
     * on. Default: NULL. */
    const float *times;
    /* The floats of each key, as `property` and `interpolation` describe. Translations are in the
     * scene's units. Default: NULL. */
    const float *values;
    int count;                        /* The number of keys. Default: 0. */
    int node;                         /* The node that the track animates. Default: 0. */
    gait_property property;           /* What it animates. Default: translation. */
    gait_interpolation interpolation; /* How values change between keys. Default: linear. */
} gait_track;

/* The vertices of a mesh. gait measures them, to find the soles and which joints carry skin. */
typedef struct gait_mesh {
    size_t size; /* Set by gait_mesh_init. */
    /* In the scene's units: in the skin's bind space, or else relative to `node`. Default: NULL. */
    const gait_vec3 *positions;
    /* With a skin: four indices into the skin's joints for each vertex. Default: NULL. */
    const uint16_t *joints;
    const float *weights; /* With a skin: four weights for each vertex. Default: NULL. */
    int count;            /* The number of vertices. Default: 0. */
    int node;             /* Without a skin: the node that the vertices move with. Default: 0. */
    int skin;             /* The skin that deforms the mesh. Default: GAIT_NONE. */
    int unused;           /* Keeps the struct free of padding. Default: 0. */
} gait_mesh;

/* Sets the defaults. Pass sizeof *track as the size. */
GAIT_API void gait_track_init(gait_track *track, size_t size);

/* Sets the defaults. Pass sizeof *mesh as the size. */
GAIT_API void gait_mesh_init(gait_mesh *mesh, size_t size);

/* Creates an empty scene. Everything that is later added to it uses the same allocator. */
GAIT_API gait_status gait_scene_create(const gait_allocator *allocator, gait_scene **scene,
                                       gait_error *error);

/* Frees a scene. Packs that were built from it stay valid. */
GAIT_API void gait_scene_destroy(gait_scene *scene);

/* Appends `count` nodes with their local rest transforms. A parent is GAIT_NONE or the index of any
 * node, even a later one of this call. `names`, or any name in it, may be NULL. */
GAIT_API gait_status gait_scene_add_nodes(gait_scene *scene, const char *const *names,
                                          const int *parents, const gait_transform *rests,
                                          int count, gait_error *error);

/* Appends a skin whose joints are `count` nodes. If `inverse_binds` is NULL, they are identity
 * matrices. `skin` receives the new index, and may be NULL. */
GAIT_API gait_status gait_scene_add_skin(gait_scene *scene, const int *joints,
                                         const gait_matrix *inverse_binds, int count, int *skin,
                                         gait_error *error);

/* Adds a mesh. Only rigs that have no foot joints, whose legs end above the ground, need one. */
GAIT_API gait_status gait_scene_add_mesh(gait_scene *scene, const gait_mesh *mesh,
                                         gait_error *error);

/* Appends an animation with no tracks. `animation` receives its index, and may be NULL. */
GAIT_API gait_status gait_scene_add_animation(gait_scene *scene, const char *name, int *animation,
                                              gait_error *error);

/* Adds a track to an animation, or replaces the one of the same node and property. */
GAIT_API gait_status gait_scene_set_track(gait_scene *scene, int animation, const gait_track *track,
                                          gait_error *error);

/* Adds a named curve to an animation, or replaces the one of that name. `keys` has one float for
 * each value, and its node and property are not used. A curve does not lengthen an animation that
 * has tracks. Compiled clips keep their curves: see gait_skeleton_curve_count. */
GAIT_API gait_status gait_scene_set_curve(gait_scene *scene, int animation, const char *name,
                                          const gait_track *keys, gait_error *error);

/* Overrides whether an animation loops, for clips where comparing the end poses would mislead. */
GAIT_API gait_status gait_scene_set_looping(gait_scene *scene, int animation, gait_looping looping,
                                            gait_error *error);

/* Adds a named event at a time in seconds. Compiled clips keep their markers. Names may repeat, but
 * a marker with the same name and time as an existing one is not added again. */
GAIT_API gait_status gait_scene_add_marker(gait_scene *scene, int animation, const char *name,
                                           double time, gait_error *error);

/* Adds a marker that lasts `length` seconds, such as a hit window. If the animation has a marker of
 * that name and time, only its length is set. */
GAIT_API gait_status gait_scene_add_marker_range(gait_scene *scene, int animation, const char *name,
                                                 double time, double length, gait_error *error);

/* Renames an animation. */
GAIT_API gait_status gait_scene_rename_animation(gait_scene *scene, int animation, const char *name,
                                                 gait_error *error);

/* Overwrites `animation` with `replacement`, keeping the name of `animation`. `replacement` is then
 * removed, so the indices after it go down by one. */
GAIT_API gait_status gait_scene_replace_animation(gait_scene *scene, int animation, int replacement,
                                                  gait_error *error);

/* Removes an animation. The indices after it go down by one. */
GAIT_API gait_status gait_scene_remove_animation(gait_scene *scene, int animation,
                                                 gait_error *error);

/* Returns the number of nodes. */
GAIT_API int gait_scene_node_count(const gait_scene *scene);

/* Returns a node's name, or "" if it has none. */
GAIT_API const char *gait_scene_node_name(const gait_scene *scene, int node);

/* Returns a node's parent, or GAIT_NONE if it has none. */
GAIT_API int gait_scene_node_parent(const gait_scene *scene, int node);

/* Returns a node's local rest transform, which applies wherever an animation has no track. */
GAIT_API const gait_transform *gait_scene_node_rest(const gait_scene *scene, int node);

/* Returns the number of animations. */
GAIT_API int gait_scene_animation_count(const gait_scene *scene);

/* Returns an animation's name, or "" if it has none. */
GAIT_API const char *gait_scene_animation_name(const gait_scene *scene, int animation);

/* Points an initialised `track` at the keys of a node's property. Returns false if the animation
 * has no such track. */
GAIT_API bool gait_scene_track(const gait_scene *scene, int animation, int node,
                               gait_property property, gait_track *track);

/* Finds the first node of that name, or node N for "#N". A failure lists the nearest names. */
GAIT_API gait_status gait_scene_find_node(const gait_scene *scene, const char *name, int *node,
                                          gait_error *error);

/* Finds an animation, as gait_scene_find_node finds a node. */
GAIT_API gait_status gait_scene_find_animation(const gait_scene *scene, const char *name,
                                               int *animation, gait_error *error);

/* Returns a message for the user about loading or editing this scene, such as a dropped frame.
 * Count `index` up from 0 until the result is NULL. */
GAIT_API const char *gait_scene_notice(const gait_scene *scene, int index);

#ifdef __cplusplus
}
#endif

#endif
