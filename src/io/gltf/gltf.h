/* Reads and writes glTF 2.0, as .gltf and .glb. read/ parses a file into a document (document.h)
 * and fills a scene from it. write/ copies that document and updates it from the scene
 * (writer.h). */
#ifndef GT_IO_GLTF_GLTF_H
#define GT_IO_GLTF_GLTF_H

#include "io/formats.h"

gt_reader gt_gltf_read;

/* Adds the files that hold a scene to `outputs`, with their bytes in the arena. `converted` has an
 * item for each animation. If an animation is converted to flutter3d's form, its item receives the
 * new motion. */
gait_status gt_gltf_write(gt_arena *arena, const gait_scene *scene,
                          const gt_destination *destination, const gait_save_options *options,
                          gt_outputs *outputs, gt_keys *converted, gait_error *error);

/* Whether a path names a GLB. VRM models and animations are GLBs under other extensions. */
bool gt_gltf_is_binary(const char *path);

/* Prints the JSON sidecar, which holds every animation's extras for importers that drop them. An
 * item of `converted` that has keys replaces the animation's own motion. */
gait_status gt_sidecar_write(gt_arena *arena, const gait_scene *scene, const gt_keys *converted,
                             gt_bytes *text, gait_error *error);

/* Whether an animation came from the scene's glTF, and had keys before time 0 there. */
bool gt_gltf_started_early(const gait_scene *scene, const gt_animation *animation);

#endif
