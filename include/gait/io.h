/* Scenes from and to files. These functions are in libgait-io; all others are in libgait.
 *
 * A loaded scene remembers its file, so that saving it keeps all that gait does not look at:
 * meshes, images, morph channels, extras and unknown extensions. */
#ifndef GAIT_IO_H
#define GAIT_IO_H

#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_load_options {
    size_t size;
    /* A folder whose files the input may refer to, besides those in and below its own; or NULL. */
    const char *asset_root;
    /* BVH files state neither their unit nor their up axis. They keep the unit unless told, and are
     * turned so that up is +Y. */
    double scale;         /* multiplies lengths; 1 */
    double height;        /* scales the character to this height instead; GAIT_AUTO does not */
    gait_dvec3 up;        /* the file's up axis; zero, the default, detects it */
    int keep_first_frame; /* nonzero: keep a leading T-pose frame */
    int unused;           /* keeps the struct free of padding */
} gait_load_options;

/* The extra in which a glTF keeps the motion of each clip that gait_extract made. */
typedef enum gait_motion_format {
    GAIT_MOTION_FORMAT_GAIT = 0,     /* gaitRootMotion */
    GAIT_MOTION_FORMAT_FLUTTER3D = 1 /* flutter3dRootMotion; turns stay in the pose */
} gait_motion_format;

typedef struct gait_save_options {
    size_t size;
    /* A JSON file to write too, with each clip's motion, for importers that drop extras; or NULL.
     */
    const char *sidecar;
    gait_motion_format motion_format; /* GAIT_MOTION_FORMAT_GAIT */
    /* Nonzero: make a copy to show to others. A file that cannot be embedded is linked by its bare
     * name, with no folder, and nodes are animated without KHR_animation_pointer. Default: 0. */
    int portable;
    /* The indices of the animations that `motion_format` applies to; the others keep the extra that
     * they have. NULL, the default, means all. */
    const int *format_animations;
    size_t format_animation_count;
} gait_save_options;

/* Sets the defaults. */
GAIT_API void gait_load_options_init(gait_load_options *options, size_t size);

/* Sets the defaults. */
GAIT_API void gait_save_options_init(gait_save_options *options, size_t size);

/* Reads a glTF, GLB, VRM, VRMA, BVH or FBX file. An error names the file, and the JSON path, byte
 * or line. The network is never used. */
GAIT_API gait_status gait_scene_load(const char *path, const gait_load_options *options,
                                     const gait_allocator *allocator, gait_scene **scene,
                                     gait_error *error);

/* Writes a scene in the format that the path's extension names: .glb, .vrm, .vrma, .gltf or .bvh.
 * All its files are written whole, or none is touched. A read-only file is an error.
 *
 * A .gltf gets NAME.bin beside it. If a file has that name and is not the buffer of the .gltf that
 * is being replaced, and of that alone, it gets NAME.1.bin or the next free number.
 *
 * A clip with keys before time 0 is written to start at 0, as glTF requires, unless it had them in
 * the glTF that it came from. */
GAIT_API gait_status gait_scene_save(const gait_scene *scene, const char *path,
                                     const gait_save_options *options, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
