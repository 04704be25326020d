/* Foot locking offline, into a clip's keys. It sees the whole clip, so each foot is held in the
 * middle of where it slid, the correction is spread over the swing, and a loop stays a loop.
 *
 *     gait_lock_animation(scene, analysis, NULL, NULL, &locked, &error);
 *     gait_scene_replace_animation(scene, walk, locked, &error);
 *     gait_bake(scene, analysis, NULL, &baked, &error); */
#ifndef GAIT_LOCK_ANIMATION_H
#define GAIT_LOCK_ANIMATION_H

#include "extract.h"
#include "legs.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Appends to the scene that was analysed a copy of the animation, cut to the analysed range, whose
 * planted feet stand still when the analysis's motion carries it. Only the legs and the height of
 * the pelvis change, so once the copy replaces its source, the analysis holds for it.
 *
 * Joints in the options are nodes; max_twist, max_step, teleport and source do not apply. A clip
 * with no feet is copied as it is. A NULL name gives "SOURCE (locked)". `locked` may be NULL.
 */
GAIT_API gait_status gait_lock_animation(gait_scene *scene, const gait_analysis *analysis,
                                         const gait_legs_options *options, const char *name,
                                         int *locked, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
