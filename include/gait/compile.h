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

/* How an animation is compiled into a clip. */
typedef struct gait_build_options {
    size_t size; /* Set by the init function. */
    /* How root motion is extracted. Default: NULL, the default options. */
    const gait_extract_options *extract;
    /* The clip's name, for gait_pack_add_clip. Default: NULL, the animation's name. */
    const char *name;
    /* The pose that an additive clip is the difference from. Default: NULL, which uses
     * `reference_time`. */
    const gait_pose *reference_pose;
    /* Without a reference pose, the animation's own pose at this time is used. It is in seconds,
     * and clamped to the keys. Default: the first key. */
    double reference_time;
    /* The furthest that compression may move a joint, in character heights. Default: 0.0005. */
    double tolerance;
    /* If nonzero, a clip captured away from the origin is moved to start there, facing as the rest
     * pose does, so that clips blend. To face +Z on any rig, also set `center` in `extract`.
     * Default: 1. */
    int center;
    /* If nonzero, the clip is compiled for GAIT_JOIN_ADD. Default: 0. */
    int additive;
} gait_build_options;

/* Sets the defaults. */
GAIT_API void gait_build_options_init(gait_build_options *options, size_t size);

/* Creates a pack with a scene's skeleton and a clip for each of its animations, with the same
 * index. */
GAIT_API gait_status gait_pack_build(const gait_scene *scene, const gait_build_options *options,
                                     const gait_allocator *allocator, gait_pack **pack,
                                     gait_error *error);

/* Creates a pack with a scene's skeleton and no clips. */
GAIT_API gait_status gait_pack_create(const gait_scene *scene, const gait_build_options *options,
                                      const gait_allocator *allocator, gait_pack **pack,
                                      gait_error *error);

/* Compiles an animation and appends the clip. The scene must have the nodes that the skeleton was
 * made from, and the animation no curve that the scene's animations lacked then. `clip` may be
 * NULL. */
GAIT_API gait_status gait_pack_add_clip(gait_pack *pack, const gait_scene *scene, int animation,
                                        const gait_build_options *options, const gait_clip **clip,
                                        gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
