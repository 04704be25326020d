/* What gait keeps in an animation's extras. docs/formats.md describes each. */
#ifndef GT_IO_GLTF_EXTRAS_H
#define GT_IO_GLTF_EXTRAS_H

#include "io/json/value.h"
#include "scene/scene.h"

#define GT_MOTION_EXTRA "gaitRootMotion"
#define GT_CLIP_EXTRA "gaitClip"
#define GT_FLUTTER_EXTRA "flutter3dRootMotion"
#define GT_WRAPPED_EXTRA "gaitOriginalExtras" /* extras that were no object */

enum { GT_EXTRAS_VERSION = 1 };

/* Gives an animation, whose tracks are read, its stored motion, looping, markers and footfalls. */
gait_status gt_read_extras(const gt_json *extras, gait_scene *scene, gt_animation *animation,
                           gait_error *error);

#endif
