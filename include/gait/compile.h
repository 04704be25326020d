/* Compiles a scene's animations into the clips of a pack (pack.h). This is an offline step: a game
 * can load the saved pack instead.
 *
 *     gait_pack_build(scene, NULL, NULL, &pack, &error);
 *
 * The scene is never changed, and is not needed afterwards. */
#ifndef GAIT_COMPILE_H
#define GAIT_COMPILE_H

#include "extract.h"
#include "pack.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_build_options {
    size_t size;
    const gait_extract_options *extract; /* how travel is found */
    const char *name;                    /* for gait_pack_add_clip; by default, the animation's */
    const gait_pose *reference_pose;     /* what an additive clip is the difference from */
    /* Without a reference pose, the animation's own at this time, clamped to its keys; by default,
     * its first. */
    double reference_time;
    double tolerance; /* the most that compiling may move a joint, in character heights; 0.0005 */
    /* Nonzero, the default: a clip that was captured elsewhere starts at the origin, facing as the
     * rest pose does, so that clips blend. To have it face +Z whatever the rig, set extract's too.
     */
    int center;
    int additive; /* nonzero: make a clip for GAIT_JOIN_ADD */
} gait_build_options;

/* Sets the defaults. */
GAIT_API void gait_build_options_init(gait_build_options *options, size_t size);

/* Makes a pack of a scene's skeleton and a clip for each of its animations, under the same index.
 */
GAIT_API gait_status gait_pack_build(const gait_scene *scene, const gait_build_options *options,
                                     const gait_allocator *allocator, gait_pack **pack,
                                     gait_error *error);

/* Makes a pack of a scene's skeleton and no clips. */
GAIT_API gait_status gait_pack_create(const gait_scene *scene, const gait_build_options *options,
                                      const gait_allocator *allocator, gait_pack **pack,
                                      gait_error *error);

/* Compiles an animation and appends the clip. The scene must have the nodes that the skeleton was
 * made from. `clip` may be NULL. */
GAIT_API gait_status gait_pack_add_clip(gait_pack *pack, const gait_scene *scene, int animation,
                                        const gait_build_options *options, const gait_clip **clip,
                                        gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
