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

#include "pose.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gait_pack gait_pack;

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

#include "compile.h"

#endif
