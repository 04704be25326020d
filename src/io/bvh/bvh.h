/* Reads and writes Biovision Hierarchy (BVH) files, which hold a skeleton and one take as text.
 * docs/bvh.md has the rules. */
#ifndef GT_IO_BVH_BVH_H
#define GT_IO_BVH_BVH_H

#include "io/formats.h"

gt_reader gt_bvh_read;

/* Adds one file to the outputs: the scene's skeleton with its animation, or in its rest pose if it
 * has none. Fails if there are several animations. */
gait_status gt_bvh_write(gt_arena *arena, const gait_scene *scene, const char *path,
                         gt_outputs *outputs, gait_error *error);

#endif
