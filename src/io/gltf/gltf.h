/* glTF 2.0, as .gltf and .glb. */
#ifndef GT_IO_GLTF_GLTF_H
#define GT_IO_GLTF_GLTF_H

#include "io/files.h"
#include "io/formats.h"

gt_reader gt_gltf_read;

/* Adds the files that hold a scene to `outputs`. Their bytes lie in the arena. */
gait_status gt_gltf_write(gt_arena *arena, const gait_scene *scene, const char *path,
                          const gait_save_options *options, gt_outputs *outputs, gait_error *error);

/* Whether a path is the glTF that a scene came from, or one of its buffers. */
bool gt_gltf_reads(const gait_scene *scene, const char *path);

/* The JSON that holds every animation's extras, for importers that drop them. */
gait_status gt_sidecar_write(gt_arena *arena, const gait_scene *scene, gt_bytes *text,
                             gait_error *error);

/* Whether an animation came from the scene's glTF, and had keys before time 0 there. */
bool gt_gltf_started_early(const gait_scene *scene, const gt_animation *animation);

#endif
