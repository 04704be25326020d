/* Putting travel into a clip's keys, for tools and engines that read it from there. */
#ifndef GAIT_BAKE_H
#define GAIT_BAKE_H

#include "extract.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Appends to the scene that was analysed a copy of the animation that travels: by its stored motion
 * if it has one, which undoes gait_extract, else by what the feet imply. A clip that travels
 * already, or has no motion, is copied as it is. With the `center` option it starts at the origin,
 * facing +Z. A NULL name gives "SOURCE (travelling)". `baked` may be NULL. */
GAIT_API gait_status gait_bake(gait_scene *scene, const gait_analysis *analysis, const char *name,
                               int *baked, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
