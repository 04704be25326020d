/* The data that gait stores in the "extras" of a glTF animation. extras.c handles gait's own two
 * extras and flutter3d.c handles flutter3d's. docs/formats.md specifies them. */
#ifndef GT_IO_GLTF_EXTRAS_H
#define GT_IO_GLTF_EXTRAS_H

#include "io/json/tree.h"
#include "scene/scene.h"

#define GT_MOTION_EXTRA "gaitRootMotion"
#define GT_CLIP_EXTRA "gaitClip"
#define GT_FLUTTER_EXTRA "flutter3dRootMotion"
#define GT_WRAPPED_EXTRA "gaitOriginalExtras" /* Holds original extras that were not an object. */

enum { GT_EXTRAS_VERSION = 1 };

/* Reads an animation's stored motion, looping, markers, curves and footfalls. Its tracks must be
 * loaded. */
gait_status gt_read_extras(const gt_json *extras, gait_scene *scene, gt_animation *animation,
                           gait_error *error);

/* Updates the "extras" in an animation's JSON, and keeps anything else that they hold. `flutter` is
 * the flutter3d extra to write, or NULL. */
void gt_write_extras(gt_tree *tree, const gait_scene *scene, const gt_animation *animation,
                     gt_tree_node *flutter, gt_tree_node *json);

/* Returns an item of gaitClip's "curves", for a track that is one float wide. */
gt_tree_node *gt_curve_extra(gt_tree *tree, const char *name, const gt_track *track);

/* Converts flutter3d's extra into the animation's stored motion. */
gait_status gt_read_flutter(const gt_json *json, gait_scene *scene, gt_animation *animation,
                            gait_error *error);

/* Rewrites an animation that has a stored motion into the form that flutter3d's extractor produces,
 * and fills the empty array `extra`. `offsets` receives the motion that the extra represents,
 * allocated in the arena. */
gait_status gt_convert_to_flutter(gt_tree *tree, const gait_scene *scene, gt_animation *animation,
                                  gt_tree_node *extra, gt_arena *arena, gt_keys *offsets,
                                  gait_error *error);

#endif
