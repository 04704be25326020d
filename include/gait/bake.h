/* Baking prepares a scene's clips for an engine: it puts travel into their keys or on a root bone,
 * closes loops, locks feet, and merges clips onto one character. Each function changes the scene.
 * Where one appends an animation, the `int *` before `error` receives its index and may be NULL. */
#ifndef GAIT_BAKE_H
#define GAIT_BAKE_H

#include "extract.h"
#include "legs.h"
#include "retarget.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Appends a travelling copy of the analysed animation. The travel comes from its stored motion if
 * it has one, which undoes gait_extract, and otherwise from its feet. A clip that already travels,
 * or has no motion, is copied unchanged. If the analysis used the `center` option, the copy starts
 * at the origin facing +Z. A NULL name gives "SOURCE (travelling)". */
GAIT_API gait_status gait_bake(gait_scene *scene, const gait_analysis *analysis, const char *name,
                               int *baked, gait_error *error);

/* Rebuilds the character under one root joint on the ground, with an identity rest transform, and
 * moves the translation and yaw of every animation onto that joint. No vertex moves. Any scale and
 * rotation above the old top joints are folded into the joints, keys and bind matrices. A scene
 * with no skin gets one.
 *
 * The first analysis supplies the up axis and, if the scene has several characters, the character
 * node. Animations that are not among the `count` analyses are analysed with that axis and default
 * options. Loops, and animations cut to a range, are shifted to start at time 0. A NULL name gives
 * "root", or keeps the name of an existing root joint. `root` receives the root's node and may be
 * NULL. Earlier analyses of the scene are invalid afterwards. */
GAIT_API gait_status gait_bake_root_bone(gait_scene *scene, const gait_analysis *const *analyses,
                                         int count, const char *name, int *root, gait_error *error);

/* Appends a copy of the analysed animation whose last pose equals its first, marked as a loop and
 * starting at time 0. The correction is spread over the whole cycle, and the travel is kept. A NULL
 * name gives "SOURCE (loop)". */
GAIT_API gait_status gait_bake_loop(gait_scene *scene, const gait_analysis *analysis,
                                    const char *name, int *closed, gait_error *error);

/* Finds the cycle, at most 4 s long, whose first and last poses are most alike. Analyse that range
 * and close it with gait_bake_loop. Fails with GAIT_ERROR_NOT_FOUND if no movement repeats. */
GAIT_API gait_status gait_scene_find_cycle(const gait_scene *scene, const gait_analysis *analysis,
                                           double *from, double *to, gait_error *error);

/* Appends a copy of the analysed range whose planted feet stand still when it is played with the
 * analysis's root motion. Only the legs and the pelvis height change, so the analysis stays valid
 * if the copy replaces the original. Each foot is locked at the middle of its slide, and a loop
 * stays a loop. The lock is weakened or dropped wherever it would make a joint pop, a foot sink or
 * float, or the feet slide more.
 *
 * Joints in the options are scene nodes. max_twist, max_step, teleport and source are ignored. A
 * clip with no feet is copied unchanged. A NULL name gives "SOURCE (locked)". */
GAIT_API gait_status gait_bake_foot_locks(gait_scene *scene, const gait_analysis *analysis,
                                          const gait_legs_options *options, const char *name,
                                          int *locked, gait_error *error);

/* Measures an animation's foot slide, as in gait_summary, when it is played with the analysis's
 * root motion. Use it on an edited copy of the analysed animation, such as the one from
 * gait_bake_foot_locks. */
GAIT_API gait_status gait_scene_measure_slide(const gait_scene *scene,
                                              const gait_analysis *analysis, int animation,
                                              double *slide, gait_error *error);

/* Appends the animations of `clips` to `scene`, retargeted to its character. The character keeps
 * its bone lengths and rest pose, travel scales with the legs, and planted feet stay planted. An
 * animation whose name is in use gets a number appended. If the bodies do not fit, the error says
 * why, and no animation is added. retarget.h gives more control. */
GAIT_API gait_status gait_scene_merge(gait_scene *scene, const gait_scene *clips,
                                      gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
