/* glTF 2.0, as .gltf and .glb. */
#ifndef GT_IO_GLTF_GLTF_H
#define GT_IO_GLTF_GLTF_H

#include "io/files.h"
#include "io/formats.h"

gt_reader gt_gltf_read;

/* Adds the files that hold a scene to `outputs`. Their bytes lie in the arena. `converted` has an
 * item for each animation, which gets the new motion of one that is put in flutter3d's form. */
gait_status gt_gltf_write(gt_arena *arena, const gait_scene *scene,
                          const gt_destination *destination, const gait_save_options *options,
                          gt_outputs *outputs, gt_keys *converted, gait_error *error);

/* Whether a path names a GLB. VRM models and animations are GLBs under other extensions. */
bool gt_gltf_is_binary(const char *path);

/* The JSON that holds every animation's extras, for importers that drop them. A motion in
 * `converted` that has keys stands in for the animation's own. */
gait_status gt_sidecar_write(gt_arena *arena, const gait_scene *scene, const gt_keys *converted,
                             gt_bytes *text, gait_error *error);

/* Whether an animation came from the scene's glTF, and had keys before time 0 there. */
bool gt_gltf_started_early(const gait_scene *scene, const gt_animation *animation);

#endif
