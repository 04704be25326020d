/* The curves of a scene. An animation holds them in two ways: as tracks of the source file's
 * channels, such as morph weights, and as named curves. This lists both alike. */
#ifndef GT_SCENE_CURVES_H
#define GT_SCENE_CURVES_H

#include "scene/scene.h"

/* One animated number. */
typedef struct gt_scene_curve {
    gt_curve_target target;
    const gt_track *track;
    int component; /* Which float of the track's value it is. */
} gt_scene_curve;

typedef struct gt_scene_curves {
    gt_scene_curve *items;
    int count;
} gt_scene_curves;

/* Lists the curves of `count` animations, each name once, in the order of first appearance. Of two
 * with one name, the later gives the keys. The list is in the arena. */
gait_status gt_list_curves(const gt_animation *animations, int count, gt_arena *arena,
                           gt_scene_curves *curves, gait_error *error);

/* Returns the morph targets of a node's mesh. There may be none. */
static inline gt_morph_set gt_scene_morphs(const gait_scene *scene, int node) {
    return node >= 0 && node < scene->morph_set_count ? scene->morph_sets[node]
                                                      : (gt_morph_set){NULL, 0};
}

/* Returns a track of one float over the caller's arrays, for gt_animation_add_curve. */
static inline gt_track gt_curve_track(const float *times, const float *values, int count,
                                      gait_interpolation interpolation) {
    return (gt_track){.times = (float *)times,
                      .values = (float *)values,
                      .count = count,
                      .width = 1,
                      .node = GAIT_NONE,
                      .property = GT_OTHER_PROPERTY,
                      .interpolation = interpolation,
                      .origin = GAIT_NONE};
}

#endif
