/* The interface between the file formats and their callers. A reader turns bytes into a scene and
 * a writer turns a scene into bytes. Whether those bytes belong to a disk (platform/scene_files.c)
 * or to the host's callbacks (load.c, save.c) is hidden behind the structs here. */
#ifndef GT_IO_FORMATS_H
#define GT_IO_FORMATS_H

#include "io/files.h"
#include "scene/scene.h"

#include <gait/io.h>

typedef enum gt_fetch_mode {
    GT_FETCH_LOCATE, /* Only checks that the file is within reach. Its bytes may be left NULL. */
    GT_FETCH_READ
} gt_fetch_mode;

/* Access to the files that an input refers to, such as buffers and images. */
typedef struct gt_side_files gt_side_files;
struct gt_side_files {
    /* Called once, and only for a format that can have side files. May be NULL. */
    gait_status (*open)(gt_side_files *files, gt_arena *arena, gait_error *error);
    /* Fetches a file into the arena. `path` has forward slashes, and is absolute or relative to
     * the input's folder. A missing file gives GAIT_ERROR_NOT_FOUND. `file->path` is set if the
     * file is on disk, even when it is refused for lying outside the allowed folders. */
    gait_status (*fetch)(const gt_side_files *files, gt_arena *arena, const char *path,
                         gt_fetch_mode mode, gt_file *file, gait_error *error);
    const char *input_path, *folder; /* Resolved by `open`. NULL for an input from memory. */
    const char *asset_root;          /* See gait_load_options. May be NULL. */
    const gait_file_reader *reader;  /* For an input from memory. May be NULL. */
};

#define GT_OUTSIDE_FOLDER_MESSAGE                                                                  \
    "it lies outside the input's folder; make its folder the asset root"

/* A whole input file in memory. */
typedef struct gt_input {
    const char *path;           /* Names the input in errors, and the clip of a BVH file. */
    const unsigned char *bytes; /* Followed by a zero. */
    size_t size;
    gait_load_options options; /* Already checked. */
    gt_side_files side_files;
    /* Holds the bytes, and is freed after the reader returns. A reader that wants to keep or modify
     * them takes over the arena's blocks. */
    gt_arena *arena;
} gt_input;

/* Fills an empty scene. An error names the location in the file, and the caller adds the path. */
typedef gait_status gt_reader(const gt_input *input, gait_scene *scene, gait_error *error);

/* Checks the host's options, which may be NULL, and fills in the defaults. */
gait_status gt_load_options_read(const gait_load_options *given, gait_load_options *options,
                                 gait_error *error);

typedef enum gt_file_format {
    GT_FORMAT_UNKNOWN,
    GT_FORMAT_GLB,
    GT_FORMAT_GLTF,
    GT_FORMAT_FBX,
    GT_FORMAT_BVH
} gt_file_format;

/* The format of a file whose bytes are followed by a zero. Content decides first, because downloads
 * get renamed. A damaged file is still matched by its extension, so that it gets the right reader's
 * error. */
gt_file_format gt_detect_format(const unsigned char *bytes, const char *path);

/* Detects the input's format and creates a scene from it. Errors do not name the path. */
gait_status gt_load(gt_input *input, gait_scene **scene, gait_error *error);

/* Where a scene is being saved. */
typedef struct gt_destination gt_destination;
struct gt_destination {
    const char *path;   /* Its extension chooses the format. */
    const char *folder; /* Resolved. NULL when saving to memory. */
    /* The relative path from `folder` to the folder of the scene's source file: "", or ending in a
     * slash. NULL unless both are on disk. */
    const char *path_to_source;
    /* May change the path of a .gltf's buffer from NAME.bin, to spare another file. May be NULL. */
    gait_status (*name_buffer)(const gt_destination *destination, gt_arena *arena,
                               const gait_scene *scene, gt_file *buffer, gait_error *error);
};

/* Checks the host's options, which may be NULL, and fills in the defaults. */
gait_status gt_save_options_read(const gait_scene *scene, const gait_save_options *given,
                                 gait_save_options *options, gait_error *error);

/* Encodes a scene into files in the arena. The sidecar, if any, comes last. Errors name the
 * path. */
gait_status gt_save(gt_arena *arena, const gait_scene *scene, const gt_destination *destination,
                    const gait_save_options *options, gt_outputs *outputs, gait_error *error);

#endif
