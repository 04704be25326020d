/* Warns where assimp is known to read a file wrongly. */
#include "io/fbx/assimp/converter.h"

#include "io/fbx/scan.h"

/* FBX's InheritType. glTF has only the second; the last is Maya's "segment scale compensate". */
enum { SCALE_AFTER_ROTATION, SCALE_BEFORE_ROTATION, SCALE_NOT_INHERITED };

/* What is true of a node. ANIMATED leaves out those whose keys take their pivots into account. */
enum { ANIMATED = 1, PARENT = 2, HAS_MESH = 4, SCALED = 8, STRETCHED = 16, SKINNED = 32 };

static unsigned char scale_marks(const float *scale) {
    double rounding = GT_FBX_ROUNDING * fabsf(scale[0]);
    if (fabsf(scale[1] - scale[0]) > rounding || fabsf(scale[2] - scale[0]) > rounding)
        return SCALED | STRETCHED;
    return fabsf(scale[0] - 1) > GT_FBX_ROUNDING ? SCALED : 0;
}

static void mark_nodes(const gt_converter *converter, unsigned char *marks) {
    const gait_scene *scene = converter->scene;
    for (int node = 0; node < converter->node_count; node++) {
        const struct aiNode *source = converter->nodes[node].source;
        marks[node] = scale_marks((const float *)&scene->nodes[node].rest.scale) |
                      (source->mNumChildren > 0 ? PARENT : 0) |
                      (source->mNumMeshes > 0 ? HAS_MESH : 0) |
                      (converter->nodes[node].skin != GAIT_NONE ? SKINNED : 0);
    }
    for (int i = 0; i < scene->animation_count; i++) {
        for (int j = 0; j < scene->animations[i].track_count; j++) {
            const gt_track *track = &scene->animations[i].tracks[j];
            if (!converter->nodes[track->node].chained) marks[track->node] |= ANIMATED;
            for (int key = 0; key < track->count && track->property == GAIT_PROPERTY_SCALE; key++)
                marks[track->node] |= scale_marks(gt_track_value(track, key));
        }
    }
}

static gait_status warn_of_pivots(gt_converter *converter, const unsigned char *marks,
                                  gait_error *error) {
    static const struct {
        const char *name;
        double usual;
        int matters; /* on nodes with one of these marks */
    } properties[] = {{"RotationPivot", 0, ANIMATED},
                      {"RotationOffset", 0, ANIMATED},
                      {"ScalingPivot", 0, ANIMATED},
                      {"ScalingOffset", 0, ANIMATED},
                      {"PostRotation", 0, PARENT | HAS_MESH},
                      {"GeometricTranslation", 0, ANIMATED | PARENT | SKINNED},
                      {"GeometricRotation", 0, ANIMATED | PARENT | SKINNED},
                      {"GeometricScaling", 1, ANIMATED | PARENT | SKINNED}};
    char name[GT_FBX_NAME_SIZE];
    for (int i = 0; i < GT_COUNT(properties); i++) {
        size_t at = 0;
        while (gt_fbx_next_unusual(converter->input, properties[i].name, properties[i].usual, &at,
                                   name)) {
            int node = gt_fbx_find_node(converter, name);
            if (node == GAIT_NONE || !(marks[node] & properties[i].matters)) continue;
            return gt_scene_notify(converter->scene, error,
                                   "Node \"%s\" has a %s, which assimp misreads, so it may be out "
                                   "of place. Export again with pivots baked (Maya: Bake Pivot; "
                                   "3ds Max: Reset XForm), or as glTF.",
                                   name, properties[i].name);
        }
    }
    return GAIT_OK;
}

static gait_status warn_of_scales(gt_converter *converter, const unsigned char *marks,
                                  gait_error *error) {
    for (int node = 0; node < converter->node_count; node++) {
        const struct aiNode *source = converter->nodes[node].source;
        int parent = converter->scene->nodes[node].parent;
        double type = gt_fbx_number(source->mMetaData, "InheritType", SCALE_AFTER_ROTATION);
        if (parent == GAIT_NONE || type == SCALE_BEFORE_ROTATION ||
            !(marks[parent] & (type == SCALE_NOT_INHERITED ? SCALED : STRETCHED)))
            continue;
        return gt_scene_notify(converter->scene, error,
                               "Node \"%s\" inherits its parent's scale in a way that assimp "
                               "ignores. Export again with no scale on joints, with Segment Scale "
                               "Compensate off, or as glTF.",
                               source->mName.data);
    }
    return GAIT_OK;
}

static gait_status warn_of_curves(gt_converter *converter, const unsigned char *marks,
                                  gait_error *error) {
    for (int node = 0; node < converter->node_count; node++) {
        if (!converter->nodes[node].sparse || !(marks[node] & (PARENT | HAS_MESH))) continue;
        if (!gt_fbx_has_cubic_keys(converter->input)) break;
        return gt_scene_notify(converter->scene, error,
                               "Node \"%s\" has cubic keys far apart, which assimp joins with "
                               "straight lines. Export again with a key on every frame (Bake "
                               "Animation, Resample All), or as glTF.",
                               converter->scene->nodes[node].name);
    }
    return GAIT_OK;
}

static gait_status warn_of_deformers(gt_converter *converter, gait_error *error) {
    if (gt_fbx_has_shape_weights(converter->input))
        GT_TRY(gt_scene_notify(converter->scene, error,
                               "The default weights of blend shapes are left out, so all are 0; "
                               "export the file as glTF to keep them."));
    if (!gt_fbx_has_dual_quaternions(converter->input)) return GAIT_OK;
    return gt_scene_notify(converter->scene, error,
                           "A dual-quaternion skin becomes a linear one, as glTF has no other; it "
                           "will look thinner where joints bend or twist far.");
}

gait_status gt_fbx_warn(gt_converter *converter, gait_error *error) {
    unsigned char *marks =
        gt_arena_alloc(converter->arena, (size_t)converter->scene->node_count, 1);
    if (!marks) return GT_NO_MEMORY(error);
    mark_nodes(converter, marks);
    GT_TRY(warn_of_pivots(converter, marks, error));
    GT_TRY(warn_of_scales(converter, marks, error));
    GT_TRY(warn_of_deformers(converter, error));
    return warn_of_curves(converter, marks, error);
}
