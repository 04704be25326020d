/* What a file format gives gait_scene_load and gait_scene_save. */
#ifndef GT_IO_FORMATS_H
#define GT_IO_FORMATS_H

#include "scene/scene.h"

#include <gait/io.h>

/* A whole file in memory. */
typedef struct gt_input {
    const char *path;
    const unsigned char *bytes; /* followed by a zero; gone once the reader returns */
    size_t size;
    gait_load_options options; /* checked */
    gt_arena *arena; /* holds the bytes; a reader that keeps or changes them takes its blocks */
} gt_input;

/* Readers fill an empty scene. Their errors name the place in the file; the caller adds the path.
 */
typedef gait_status gt_reader(const gt_input *input, gait_scene *scene, gait_error *error);

#endif
