/* From a scene to the sections of a pack. */
#ifndef GT_COMPILE_COMPILE_H
#define GT_COMPILE_COMPILE_H

#include "pack/pack.h"
#include "scene/scene.h"

/* In both, the options are checked, and `scratch` is freed by the caller. */

gait_status gt_build_skeleton(gait_pack *pack, const gait_scene *scene,
                              const gait_build_options *options, gt_arena *scratch,
                              gait_error *error);

gait_status gt_build_clip(gait_pack *pack, const gait_scene *scene, const gait_analysis *analysis,
                          const gait_build_options *options, gt_arena *scratch, gait_error *error);

/* Appends a name and its zero to `names`, or only counts them if that is NULL. Returns its place.
 */
int gt_names_append(char *names, size_t *size, const char *name);

#endif
