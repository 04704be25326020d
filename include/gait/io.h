/* Loading and saving scenes, as files or as bytes in memory. These functions are in libgait-io.
 *
 * A loaded scene keeps its source document, so saving it preserves everything that gait does not
 * use: meshes, images, morph channels, extras and unknown extensions. */
#ifndef GAIT_IO_H
#define GAIT_IO_H

#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/* BVH files state neither their unit nor their up axis, so `scale`, `height` and `up` are for
 * them, as is `keep_first_frame`. A BVH skeleton is always rotated so that up is +Y. */
typedef struct gait_load_options {
    size_t size; /* Set by gait_load_options_init. */
    /* An input may refer to files in and below its own folder, and in and below this one.
     * Default: NULL, for no other folder. */
    const char *asset_root;
    double scale; /* Multiplies all lengths. Default: 1. */
    /* Scales the character to this height, in the units that you want, and overrides `scale`.
     * Default: GAIT_AUTO, which leaves the size to `scale`. */
    double height;
    gait_dvec3 up;        /* The file's up axis. Default: zero, which detects it. */
    int keep_first_frame; /* Nonzero keeps a T-pose in the first frame. Default: 0. */
    int skip_textures;    /* Nonzero leaves out the textures of an FBX file. Default: 0. */
} gait_load_options;

/* Which glTF extra stores the root motion of a clip that gait_extract made. */
typedef enum gait_motion_format {
    GAIT_MOTION_FORMAT_GAIT = 0,     /* gaitRootMotion: translation and yaw. */
    GAIT_MOTION_FORMAT_FLUTTER3D = 1 /* flutter3dRootMotion: the yaw stays in the pose. */
} gait_motion_format;

/* What a saved file holds besides the scene. */
typedef struct gait_save_options {
    size_t size; /* Set by gait_save_options_init. */
    /* The path of an extra JSON file to write, with each clip's motion, for importers that drop
     * glTF extras. Default: NULL, for none. */
    const char *sidecar;
    /* The glTF extra that stores root motion. Default: GAIT_MOTION_FORMAT_GAIT. */
    gait_motion_format motion_format;
    /* Nonzero makes a copy that is safe to share. A file that cannot be embedded is linked by its
     * name alone, with no folder, and nodes are animated without KHR_animation_pointer.
     * Default: 0. */
    int portable;
    /* The indices of the animations that `motion_format` applies to. The others keep the extra that
     * they have. Default: NULL, for all animations. */
    const int *format_animations;
    size_t format_animation_count; /* The length of `format_animations`. Default: 0. */
} gait_save_options;

/* Sets the defaults. Pass sizeof *options as the size. */
GAIT_API void gait_load_options_init(gait_load_options *options, size_t size);

/* Sets the defaults. Pass sizeof *options as the size. */
GAIT_API void gait_save_options_init(gait_save_options *options, size_t size);

/* Loads a glTF, GLB, VRM, VRMA, BVH or FBX file. An error names the file, and the JSON path, byte
 * or line. The network is never used. */
GAIT_API gait_status gait_scene_load(const char *path, const gait_load_options *options,
                                     const gait_allocator *allocator, gait_scene **scene,
                                     gait_error *error);

/* Saves a scene in the format that the path's extension names: .glb, .vrm, .vrma, .gltf or .bvh.
 * Either all of its files are written completely, or none is changed. A read-only file is an error.
 *
 * A .gltf gets NAME.bin beside it. An existing NAME.bin is replaced only if it is the buffer of the
 * .gltf being replaced, and of no other. Otherwise the name is NAME.1.bin or the next free number.
 *
 * A clip with keys before time 0 is shifted to start at 0, as glTF requires, unless it already had
 * such keys in the glTF that it was loaded from. */
GAIT_API gait_status gait_scene_save(const gait_scene *scene, const char *path,
                                     const gait_save_options *options, gait_error *error);

/* Supplies the files that a scene in memory refers to, such as a .gltf's buffers and images. */
typedef struct gait_file_reader {
    /* Points `bytes` and `size` at a file, or returns GAIT_ERROR_NOT_FOUND or another error. gait
     * copies the bytes, so they need last only until the next call or the end of the load.
     *
     * `path` is relative to the scene's folder, percent-decoded, and has forward slashes. It is
     * never absolute and never climbs out of that folder, unless the `asset_root` option is set:
     * then the reader must decide which paths to allow. */
    gait_status (*read)(void *context, const char *path, const void **bytes, size_t *size);
    void *context; /* Passed to `read`. */
} gait_file_reader;

/* Receives the files of a scene that is saved to memory. */
typedef struct gait_file_writer {
    /* Called once for each file. The name and bytes last only during the call. Any result but
     * GAIT_OK ends the save with that status. */
    gait_status (*write)(void *context, const char *name, const void *bytes, size_t size);
    void *context; /* Passed to `write`. */
} gait_file_writer;

/* Like gait_scene_load, but reads no file. `name`, such as "walk.bvh", appears in errors, names the
 * clip of a BVH file, and gives the format if the content does not. `reader` may be NULL if there
 * are no side files. Neither it nor `bytes` is used after the call. */
GAIT_API gait_status gait_scene_load_memory(const void *bytes, size_t size, const char *name,
                                            const gait_file_reader *reader,
                                            const gait_load_options *options,
                                            const gait_allocator *allocator, gait_scene **scene,
                                            gait_error *error);

/* Like gait_scene_save, but writes no file. The extension of `name` chooses the format. Once all is
 * encoded, the writer gets NAME.bin if the format is .gltf and there is data, then `name` itself,
 * and then the sidecar if the options name one. Images are embedded. */
GAIT_API gait_status gait_scene_save_memory(const gait_scene *scene, const char *name,
                                            const gait_file_writer *writer,
                                            const gait_save_options *options, gait_error *error);

/* Writes any bytes, such as a pack, as safely as gait_scene_save does: the file is replaced
 * atomically or left as it was. It keeps its permissions, a symbolic link stays a link, and a
 * read-only file is an error. A pipe or a device is written directly. */
GAIT_API gait_status gait_file_write(const char *path, const void *bytes, size_t size,
                                     gait_error *error);

/* A file that is written in pieces, as safely as by gait_file_write. Its path shows nothing of it
 * until it is committed. */
typedef struct gait_draft gait_draft;

/* Starts a draft of the file at `path`. Fails if that file could not be replaced. */
GAIT_API gait_status gait_draft_create(const char *path, const gait_allocator *allocator,
                                       gait_draft **draft, gait_error *error);

/* Adds bytes to the end of a draft. After a failure it can only be destroyed. */
GAIT_API gait_status gait_draft_append(gait_draft *draft, const void *bytes, size_t size,
                                       gait_error *error);

/* Puts the finished file in its place. The draft must still be destroyed. */
GAIT_API gait_status gait_draft_commit(gait_draft *draft, gait_error *error);

/* Frees a draft. If it was not committed, its bytes are discarded. */
GAIT_API void gait_draft_destroy(gait_draft *draft);

#ifdef __cplusplus
}
#endif

#endif
