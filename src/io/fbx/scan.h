/* Looks into an FBX file's bytes for the few facts that assimp drops without a word. It searches
 * and does not parse, so what it finds are hints: no number of the scene comes from it. */
#ifndef GT_IO_FBX_SCAN_H
#define GT_IO_FBX_SCAN_H

#include "io/formats.h"

#define GT_FBX_ROUNDING 1e-4 /* file units, degrees or scale: too little to see */

enum { GT_FBX_NAME_SIZE = 1024 }; /* assimp's */

bool gt_fbx_is_binary(const gt_input *input);

/* Finds the next model, from `*at` on, that has a vector property of that name which is not
 * `usual` on every axis. Gives the model's name, and moves `*at` past the property. */
bool gt_fbx_next_unusual(const gt_input *input, const char *property, double usual, size_t *at,
                         char model[GT_FBX_NAME_SIZE]);

/* Finds the next model that is a bone, in the same way. */
bool gt_fbx_next_bone(const gt_input *input, size_t *at, char model[GT_FBX_NAME_SIZE]);

/* Whether a curve of the file has a cubic key. */
bool gt_fbx_has_cubic_keys(const gt_input *input);

/* Whether a blend shape has a weight other than 0 while no take plays. */
bool gt_fbx_has_shape_weights(const gt_input *input);

/* Whether a skin is deformed by dual quaternions, wholly or in a blend. */
bool gt_fbx_has_dual_quaternions(const gt_input *input);

bool gt_fbx_is_from_blender(const gt_input *input);

#endif
