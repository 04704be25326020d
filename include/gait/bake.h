/* Making clips ready for an engine: putting travel into their keys or on a root bone, closing their
 * loops, locking their feet, and gathering them on one character. */
#ifndef GAIT_BAKE_H
#define GAIT_BAKE_H

#include "extract.h"
#include "legs.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Appends to the scene that was analysed a copy of the animation that travels: by its stored motion
 * if it has one, which undoes gait_extract, else by what the feet imply. A clip that travels
 * already, or has no motion, is copied as it is. With the `center` option it starts at the origin,
 * facing +Z. A NULL name gives "SOURCE (travelling)". `baked` may be NULL. */
GAIT_API gait_status gait_bake(gait_scene *scene, const gait_analysis *analysis, const char *name,
                               int *baked, gait_error *error);

/* Rebuilds the character on one root joint at the ground, whose rest is the identity, and gives it
 * the travel and turn of every animation. No vertex moves. The scale and rotation above the old top
 * joints go into joints, keys and bind matrices, and a scene with no skin gets one.
 *
 * The first analysis gives the up axis, and the character node if the scene has several characters.
 * Animations that are not among the `count` analyses are analysed with that axis and the defaults.
 * A cycle, or one that is cut to a range, starts at time 0. A NULL name is "root", or that of a
 * root joint that is reused. `root` may be NULL. Afterwards, earlier analyses of the scene no
 * longer hold. */
GAIT_API gait_status gait_bake_root_bone(gait_scene *scene, const gait_analysis *const *analyses,
                                         int count, const char *name, int *root, gait_error *error);

/* Appends a copy of the analysed animation whose last pose meets its first, and which is marked as
 * a loop. The gap is spread over the whole cycle, and the travel is kept. It starts at
 * time 0. A NULL name gives "SOURCE (loop)". `closed` may be NULL. */
GAIT_API gait_status gait_bake_loop(gait_scene *scene, const gait_analysis *analysis,
                                    const char *name, int *closed, gait_error *error);

/* Finds the whole cycle, of at most 4 s, whose ends are most alike. Analyse that range and close it
 * with gait_bake_loop. Fails with GAIT_ERROR_NOT_FOUND if no movement repeats. */
GAIT_API gait_status gait_scene_find_cycle(const gait_scene *scene, const gait_analysis *analysis,
                                           double *from, double *to, gait_error *error);

/* Appends to the scene that was analysed a copy of the animation, cut to the analysed range, whose
 * planted feet stand still when the analysis's motion carries it. Only the legs and the height of
 * the pelvis change, so once the copy replaces its source, the analysis holds for it.
 * Each foot is held in the middle of where it slid, and a loop stays a loop. Where holding it would
 * make a joint jolt, a foot sink or float, or the feet slide more, it is held less firmly or not at
 * all.
 *
 * Joints in the options are nodes; max_twist, max_step, teleport and source do not apply. A clip
 * with no feet is copied as it is. A NULL name gives "SOURCE (locked)". `locked` may be NULL.
 */
GAIT_API gait_status gait_bake_foot_locks(gait_scene *scene, const gait_analysis *analysis,
                                          const gait_legs_options *options, const char *name,
                                          int *locked, gait_error *error);

/* The slide of an animation when the analysis's motion carries it, as in gait_summary. It is for a
 * changed copy of the analysed animation, such as the one that gait_bake_foot_locks appends. */
GAIT_API gait_status gait_scene_measure_slide(const gait_scene *scene,
                                              const gait_analysis *analysis, int animation,
                                              double *slide, gait_error *error);

/* Appends the animations of `clips` to `scene`, on its character. Joints pair up by name, whatever
 * their prefix, and must hang together alike: this is no general retargeting. The character keeps
 * its bone lengths; hip height and travel scale with leg length. A name that is taken gains a
 * number. A skeleton that does not fit is an error that lists the joints. */
GAIT_API gait_status gait_scene_merge(gait_scene *scene, const gait_scene *clips,
                                      gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
