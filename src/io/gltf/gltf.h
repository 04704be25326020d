/* glTF 2.0, as .gltf and .glb. */
#ifndef GT_IO_GLTF_GLTF_H
#define GT_IO_GLTF_GLTF_H

#include "io/files.h"
#include "io/formats.h"

gt_reader gt_gltf_read;

/* Adds the files that hold a scene to `outputs`. Their bytes lie in the arena. */
gait_status gt_gltf_write(gt_arena *arena, const gait_scene *scene, const char *path,
                          const gait_save_options *options, gt_outputs *outputs, gait_error *error);

#endif
