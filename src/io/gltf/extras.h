/* What gait keeps in an animation's extras. docs/formats.md describes each. */
#ifndef GT_IO_GLTF_EXTRAS_H
#define GT_IO_GLTF_EXTRAS_H

#include "io/json/tree.h"
#include "scene/scene.h"

#define GT_MOTION_EXTRA "gaitRootMotion"
#define GT_CLIP_EXTRA "gaitClip"
#define GT_FLUTTER_EXTRA "flutter3dRootMotion"
#define GT_WRAPPED_EXTRA "gaitOriginalExtras" /* extras that were no object */

enum { GT_EXTRAS_VERSION = 1 };

/* Gives an animation, whose tracks are read, its stored motion, looping, markers and footfalls. */
gait_status gt_read_extras(const gt_json *extras, gait_scene *scene, gt_animation *animation,
                           gait_error *error);

/* Brings the "extras" of an animation's JSON up to date, and keeps what else they hold. `flutter`,
 * which is taken over, is the flutter3d extra to write, or NULL. */
void gt_write_extras(gt_tree *tree, const gait_scene *scene, const gt_animation *animation,
                     gt_tree_node *flutter, gt_tree_node *json);

/* Makes a stored motion of flutter3d's extra. */
gait_status gt_read_flutter(const gt_json *json, gait_scene *scene, gt_animation *animation,
                            gait_error *error);

/* Rewrites an animation that has a stored motion as flutter3d's extractor would have left it, and
 * fills the empty array `extra`. `offsets`, in the arena, becomes the motion that is left. */
gait_status gt_convert_to_flutter(gt_tree *tree, const gait_scene *scene, gt_animation *animation,
                                  gt_tree_node *extra, gt_arena *arena, gt_keys *offsets,
                                  gait_error *error);

#endif
