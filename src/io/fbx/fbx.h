/* FBX, through assimp. A child process makes a GLB of the file, and the scene is read from that. */
#ifndef GT_IO_FBX_FBX_H
#define GT_IO_FBX_FBX_H

#include "io/files.h"
#include "io/formats.h"

#define GT_FBX_BINARY_START "Kaydara FBX Binary"

gt_reader gt_fbx_read;

/* Turns a gt_input into a GLB followed by its notices, each ended by a zero. It frees nothing, as
 * it is made for gt_isolate. Only builds with assimp have it. */
gait_status gt_fbx_convert(const void *input, gt_arena *arena, gt_bytes *result, gait_error *error);

#endif
