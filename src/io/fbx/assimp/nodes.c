/* The file's unit, axes and nodes. */
#include "io/fbx/assimp/converter.h"

#include "core/limits.h"

#include <string.h>

static gt_vec read_axis(const struct aiMetadata *settings, const char *key, const char *sign_key,
                        int usual) {
    double axis = gt_fbx_number(settings, key, usual);
    double sign = gt_fbx_number(settings, sign_key, 1) < 0 ? -1 : 1;
    return (gt_vec){axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
}

/* From the settings, and never from assimp's root node, which only some versions turn and scale. */
static gait_status read_space(gt_converter *converter, gait_error *error) {
    const struct aiMetadata *settings = converter->source->mMetaData;
    converter->metres = gt_fbx_number(settings, "UnitScaleFactor", 1) / 100;
    gt_vec up = read_axis(settings, "UpAxis", "UpAxisSign", 1);
    gt_vec front = read_axis(settings, "FrontAxis", "FrontAxisSign", 2);
    gt_affine axes = {gt_vec_cross(up, front), up, front, {0, 0, 0}};
    if (!isfinite(converter->metres) || converter->metres <= 0 || gt_vec_length(axes.x) == 0)
        return GT_FAIL(error, GAIT_ERROR_DATA, "GlobalSettings: its unit or axes make no sense");
    converter->turn = gt_quat_inverse(gt_affine_rotation(&axes));
    return GAIT_OK;
}

gt_affine gt_fbx_affine(const gt_converter *converter, const struct aiMatrix4x4 *matrix) {
    const struct aiMatrix4x4 *m = matrix;
    return (gt_affine){{m->a1, m->b1, m->c1},
                       {m->a2, m->b2, m->c2},
                       {m->a3, m->b3, m->c3},
                       gt_vec_scale((gt_vec){m->a4, m->b4, m->c4}, converter->metres)};
}

/* Bones and channels mostly come in the nodes' order, so the search goes on from the last. */
int gt_fbx_find_node(gt_converter *converter, const char *name) {
    int count = converter->node_count;
    for (int i = 0; i < count; i++) {
        int node = (converter->last_found + i) % count;
        if (strcmp(converter->scene->nodes[node].name, name) == 0)
            return converter->last_found = node;
    }
    return GAIT_NONE;
}

typedef struct node_list {
    const char **names;
    int *parents;
    gait_transform *rests;
    int count;
} node_list;

/* Counts no further than past the limits. */
static int count_below(const struct aiNode *node, int depth) {
    int count = depth > GT_MAX_DEPTH ? GT_MAX_NODES + 1 : 0;
    for (unsigned i = 0; i < node->mNumChildren && count <= GT_MAX_NODES; i++)
        count += 1 + count_below(node->mChildren[i], depth + 1);
    return count;
}

static void list_below(gt_converter *converter, const struct aiNode *above, int parent,
                       node_list *list) {
    for (unsigned i = 0; i < above->mNumChildren; i++) {
        const struct aiNode *source = above->mChildren[i];
        gt_affine local = gt_fbx_affine(converter, &source->mTransformation);
        gt_trs rest = gt_affine_decompose(&local);
        if (parent == GAIT_NONE) {
            rest.translation = gt_quat_apply(converter->turn, rest.translation);
            rest.rotation = gt_quat_mul(converter->turn, rest.rotation);
        }
        rest.scale = gt_fbx_tidy_scale(rest.scale);
        int node = list->count++;
        converter->nodes[node] = (gt_fbx_node){.source = source, .skin = GAIT_NONE};
        list->names[node] = source->mName.data;
        list->parents[node] = parent;
        list->rests[node] = gt_trs_floats(&rest);
        list_below(converter, source, node, list);
    }
}

gait_status gt_fbx_add_nodes(gt_converter *converter, gait_error *error) {
    GT_TRY(read_space(converter, error));
    const struct aiNode *root = converter->source->mRootNode;
    int count = count_below(root, 0);
    if (count > GT_MAX_NODES)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "it is past the limit of %d nodes or %d levels",
                       GT_MAX_NODES, GT_MAX_DEPTH);
    gt_arena *arena = converter->arena;
    node_list list = {GT_ARENA_NEW(arena, const char *, count), GT_ARENA_NEW(arena, int, count),
                      GT_ARENA_NEW(arena, gait_transform, count), 0};
    converter->nodes = GT_ARENA_NEW(arena, gt_fbx_node, count);
    if (!list.names || !list.parents || !list.rests || !converter->nodes)
        return GT_NO_MEMORY(error);
    list_below(converter, root, GAIT_NONE, &list);
    converter->node_count = count;
    return gait_scene_add_nodes(converter->scene, list.names, list.parents, list.rests, count,
                                error);
}
