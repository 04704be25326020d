/* Reads binary and ASCII FBX files. Each layer uses only those before it:
 *
 *     records/    bytes to a tree of named records
 *     objects.h   records to objects, with their properties and connections
 *     animation/  curves, layers and takes, for any property; baking a function of them to keys
 *     import/     nodes, skins, meshes, materials and clips, as a GLB
 *
 * The scene is then read from that GLB, and so keeps what only a document can hold. */
#ifndef GT_IO_FBX_FBX_H
#define GT_IO_FBX_FBX_H

#include "io/formats.h"

#define GT_FBX_BINARY_START "Kaydara FBX Binary"

gt_reader gt_fbx_read;

#endif
