/* Warns where assimp is known to read a file wrongly. */
#include "io/fbx/assimp/converter.h"

#include "io/fbx/scan.h"

#include <string.h>

/* Seconds between two keys past which a curve is no baked one: over a frame at 24 a second. */
#define SPARSE_GAP 0.06

/* What a value must change by over such a gap for the curve's shape to show: 1 cm or 1 degree. */
#define VISIBLE_CHANGE 0.01

enum { SCALE_NOT_INHERITED = 2 }; /* FBX's InheritType for Maya's "segment scale compensate" */

/* What the takes do with a node. */
enum { ANIMATED = 1, SCALED = 2 };

static bool is_scaled(const float *scale) {
    gt_vec given = {scale[0], scale[1], scale[2]};
    return gt_vec_distance(given, (gt_vec){1, 1, 1}) > GT_FBX_ROUNDING;
}

static void mark_nodes(const gait_scene *scene, unsigned char *marks) {
    for (int node = 0; node < scene->node_count; node++)
        marks[node] = is_scaled((const float *)&scene->nodes[node].rest.scale) ? SCALED : 0;
    for (int i = 0; i < scene->animation_count; i++) {
        for (int j = 0; j < scene->animations[i].track_count; j++) {
            const gt_track *track = &scene->animations[i].tracks[j];
            marks[track->node] |= ANIMATED;
            for (int key = 0; key < track->count && track->property == GAIT_SCALE; key++)
                if (is_scaled(gt_track_value(track, key))) marks[track->node] |= SCALED;
        }
    }
}

static gait_status warn_of_pivots(gt_converter *converter, const unsigned char *marks,
                                  gait_error *error) {
    static const char *const properties[] = {"RotationPivot", "RotationOffset", "ScalingPivot",
                                             "ScalingOffset", "PostRotation"};
    char name[GT_FBX_NAME_SIZE];
    for (int i = 0; i < GT_COUNT(properties); i++) {
        for (size_t at = 0; gt_fbx_next_unusual(converter->input, properties[i], 0, &at, name);) {
            int node = gt_fbx_find_node(converter, name);
            if (node == GAIT_NONE || (!(marks[node] & ANIMATED) && i < 4)) continue;
            return gt_scene_notify(converter->scene, error,
                                   "Node \"%s\" has a %s, which assimp misreads, so it may be out "
                                   "of place. Export again with pivots baked (in Maya: Modify > "
                                   "Bake Pivot, and no Rotate Axis), or as glTF.",
                                   name, properties[i]);
        }
    }
    return GAIT_OK;
}

static gait_status warn_of_scales(gt_converter *converter, const unsigned char *marks,
                                  gait_error *error) {
    for (int node = 0; node < converter->node_count; node++) {
        const struct aiNode *source = converter->nodes[node].source;
        int parent = converter->scene->nodes[node].parent;
        if (parent != GAIT_NONE && (marks[parent] & SCALED) &&
            gt_fbx_number(source->mMetaData, "InheritType", 0) == SCALE_NOT_INHERITED)
            return gt_scene_notify(converter->scene, error,
                                   "Node \"%s\" undoes its parent's scale, which assimp ignores. "
                                   "Export again with Segment Scale Compensate off, or as glTF.",
                                   source->mName.data);
    }
    return GAIT_OK;
}

static bool is_sparse(const gt_track *track) {
    for (int key = 1; key < track->count; key++) {
        const float *value = gt_track_value(track, key);
        if (track->times[key] - track->times[key - 1] < SPARSE_GAP) continue;
        for (int i = 0; i < track->width; i++)
            if (fabsf(value[i] - value[i - track->width]) > VISIBLE_CHANGE) return true;
    }
    return false;
}

static gait_status warn_of_curves(gt_converter *converter, gait_error *error) {
    gait_scene *scene = converter->scene;
    if (!gt_fbx_has_cubic_keys(converter->input)) return GAIT_OK;
    for (int i = 0; i < scene->animation_count; i++) {
        for (int j = 0; j < scene->animations[i].track_count; j++) {
            const gt_track *track = &scene->animations[i].tracks[j];
            if (!is_sparse(track)) continue;
            return gt_scene_notify(scene, error,
                                   "Take \"%s\" has cubic keys far apart (node \"%s\"), which "
                                   "assimp joins with straight lines. Export again with a key on "
                                   "every frame (Bake Animation, Resample All), or as glTF.",
                                   scene->animations[i].name, scene->nodes[track->node].name);
        }
    }
    return GAIT_OK;
}

gait_status gt_fbx_warn(gt_converter *converter, gait_error *error) {
    unsigned char *marks =
        gt_arena_alloc(converter->arena, (size_t)converter->scene->node_count, 1);
    if (!marks) return GT_NO_MEMORY(error);
    mark_nodes(converter->scene, marks);
    GT_TRY(warn_of_pivots(converter, marks, error));
    GT_TRY(warn_of_scales(converter, marks, error));
    return warn_of_curves(converter, error);
}
