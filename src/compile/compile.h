/* What the files that compile a scene into a pack share. */
#ifndef GT_COMPILE_COMPILE_H
#define GT_COMPILE_COMPILE_H

#include "pack/pack.h"
#include "scene/scene.h"

#include <gait/compile.h>

#include <string.h>

/* Adds the scene's skeleton to a pack. The options must be valid. The caller frees `scratch`. */
gait_status gt_build_skeleton(gait_pack *pack, const gait_scene *scene,
                              const gait_build_options *options, gt_arena *scratch,
                              gait_error *error);

/* Gives a skeleton the curves of all the scene's animations. Its arrays are in the arena. */
gait_status gt_build_skeleton_curves(const gait_scene *scene, gt_arena *arena,
                                     gait_skeleton *skeleton, gait_error *error);

/* Gives a clip, whose skeleton, range and `additive` are set, the curves of an animation. */
gait_status gt_build_clip_curves(const gt_animation *animation, const gait_build_options *options,
                                 gt_arena *arena, gait_clip *clip, gait_error *error);

/* gait_pack_add_clip for a caller that has the clip's analysis already. The options must be valid,
 * and the pack must have been created from this scene. */
gait_status gt_pack_add_analysed_clip(gait_pack *pack, const gait_scene *scene,
                                      const gait_analysis *analysis,
                                      const gait_build_options *options, const gait_clip **clip,
                                      gait_error *error);

/* Appends a name and its terminator to `names` at offset `*size`, advances `*size`, and returns the
 * name's offset. If `names` is NULL, it only counts. */
static inline int gt_names_append(char *names, size_t *size, const char *name) {
    size_t offset = *size;
    size_t length = strlen(name) + 1;
    if (names) memcpy(names + offset, name, length);
    *size += length;
    return (int)offset;
}

#endif
