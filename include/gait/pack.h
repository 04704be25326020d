/* A pack is what a game plays: a skeleton and its compiled clips. Load one from the bytes of a
 * .gait file (docs/pack.md), or build one from a scene (compile.h).
 *
 *     gait_pack_load(bytes, size, NULL, &pack, &error);
 *     gait_pack_find_clip(pack, "walk", &walk, &error);
 *
 * Pointers to the skeleton and the clips remain valid for the life of the pack, even as more clips
 * are added. */
#ifndef GAIT_PACK_H
#define GAIT_PACK_H

#include "graph.h"
#include "pose.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A skeleton and its clips, with any distance curves, match databases and graph. */
typedef struct gait_pack gait_pack;

/* Fully validates the bytes of a .gait file, and creates a pack that reads its keys straight from
 * them. The bytes must outlive the pack, unchanged. Bytes that are not aligned to 8 are copied. */
GAIT_API gait_status gait_pack_load(const void *bytes, size_t size, const gait_allocator *allocator,
                                    gait_pack **pack, gait_error *error);

/* Returns the size of the pack as a .gait file, in bytes. */
GAIT_API size_t gait_pack_size(const gait_pack *pack);

/* Writes the pack as a .gait file to `bytes`, which has room for `size`. */
GAIT_API gait_status gait_pack_save(const gait_pack *pack, void *bytes, size_t size,
                                    gait_error *error);

/* Frees a pack, with its skeleton, clips, curves and databases. */
GAIT_API void gait_pack_destroy(gait_pack *pack);

/* Returns the skeleton of all the pack's clips. */
GAIT_API const gait_skeleton *gait_pack_skeleton(const gait_pack *pack);

/* Returns the number of clips. */
GAIT_API int gait_pack_clip_count(const gait_pack *pack);

/* Returns a clip, or NULL for an index out of range. */
GAIT_API const gait_clip *gait_pack_clip(const gait_pack *pack, int clip);

/* Finds the first clip with that name, or clip N for "#N". The error lists the nearest names. */
GAIT_API gait_status gait_pack_find_clip(const gait_pack *pack, const char *name,
                                         const gait_clip **clip, gait_error *error);

/* Builds the finished graph that `gait pack --graph` compiled into a pack (docs/graphs.md). The
 * pack must outlive it. Fails with GAIT_ERROR_NOT_FOUND if the pack has none. */
GAIT_API gait_status gait_graph_of_pack(const gait_pack *pack, const gait_allocator *allocator,
                                        gait_graph **graph, gait_error *error);

#ifdef __cplusplus
}
#endif

#endif
