/* Biovision Hierarchy files: a skeleton and one take, as text. docs/bvh.md has the rules. */
#ifndef GT_IO_BVH_BVH_H
#define GT_IO_BVH_BVH_H

#include "io/files.h"
#include "io/formats.h"

gt_reader gt_bvh_read;

/* Adds a file to the outputs: a scene's skeleton with its animation, or in its rest pose if it has
 * none. It fails if there are several. */
gait_status gt_bvh_write(gt_arena *arena, const gait_scene *scene, const char *path,
                         gt_outputs *outputs, gait_error *error);

#endif
