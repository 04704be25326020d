/* A pack is what a game plays: a skeleton and its compiled clips. It is built from a scene, or
 * loaded from the bytes of a .gait file (docs/pack.md).
 *
 *     gait_pack_build(scene, NULL, NULL, &pack, &error);
 *     gait_pack_find_clip(pack, "walk", &walk, &error);
 *
 * The skeleton and the clips stay where they are for as long as the pack lasts, even as more clips
 * are added. The scene is never changed, and is not needed afterwards. */
#ifndef GAIT_PACK_H
#define GAIT_PACK_H

#include "extract.h"
#include "pose.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_pack gait_pack;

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

/* Checks the bytes of a .gait file through and through, and makes a pack that reads its keys from
 * them: they must outlast it, unchanged. Bytes that are not aligned to 8 are copied. */
GAIT_API gait_status gait_pack_load(const void *bytes, size_t size, const gait_allocator *allocator,
                                    gait_pack **pack, gait_error *error);

/* The size of the pack as a .gait file. */
GAIT_API size_t gait_pack_size(const gait_pack *pack);

/* Writes the pack as a .gait file to `bytes`, which has room for `size`. */
GAIT_API gait_status gait_pack_save(const gait_pack *pack, void *bytes, size_t size,
                                    gait_error *error);

/* Frees a pack, and its skeleton, clips, curves and databases with it. */
GAIT_API void gait_pack_destroy(gait_pack *pack);

/* The skeleton that all its clips share. */
GAIT_API const gait_skeleton *gait_pack_skeleton(const gait_pack *pack);

/* The number of its clips. */
GAIT_API int gait_pack_clip_count(const gait_pack *pack);

/* A clip; NULL for an index out of range. */
GAIT_API const gait_clip *gait_pack_clip(const gait_pack *pack, int clip);

/* Finds the first clip of that name, or clip N for "#N". A failure lists the nearest names. */
GAIT_API gait_status gait_pack_find_clip(const gait_pack *pack, const char *name,
                                         const gait_clip **clip, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
