/* assimp cuts a node's mesh into one for each material. They become the primitives of one again. */
#include "io/fbx/assimp/converter.h"

#include <string.h>

/* assimp names a shape "deformer.shape". */
static void write_shape_names(gt_tree *tree, const struct aiMesh *mesh, gt_tree_node *json) {
    gt_tree_node *names = gt_tree_array(tree);
    for (unsigned i = 0; i < mesh->mNumAnimMeshes; i++) {
        const char *name = mesh->mAnimMeshes[i]->mName.data, *dot = strchr(name, '.');
        gt_tree_push(tree, names, gt_tree_text(tree, dot ? dot + 1 : name));
    }
    gt_tree_set(tree, gt_tree_open(tree, json, "extras", GT_JSON_OBJECT), "targetNames", names);
}

/* Sets `index` to that of the node's mesh, unless it has no triangles. */
static gait_status write_mesh(gt_converter *converter, const gt_fbx_node *node, int *index,
                              gait_error *error) {
    gt_tree *tree = &converter->writer.tree;
    const gt_skin *skin = node->skin == GAIT_NONE ? NULL : &converter->scene->skins[node->skin];
    gt_tree_node *json = NULL;
    for (unsigned i = 0; i < node->source->mNumMeshes; i++) {
        const struct aiMesh *mesh = converter->source->mMeshes[node->source->mMeshes[i]];
        if (!gt_fbx_is_solid(mesh)) continue;
        if (!json) {
            gt_tree_node *meshes =
                gt_tree_open(tree, converter->writer.root, "meshes", GT_JSON_ARRAY);
            *index = gt_tree_count(meshes);
            json = gt_tree_push(tree, meshes, gt_tree_object(tree));
            gt_write_name(tree, json, NULL, mesh->mName.data);
            if (mesh->mNumAnimMeshes > 0) write_shape_names(tree, mesh, json);
        }
        gt_tree_node *primitive = gt_tree_push(
            tree, gt_tree_open(tree, json, "primitives", GT_JSON_ARRAY), gt_tree_object(tree));
        GT_TRY(gt_fbx_write_vertices(converter, mesh, skin, primitive, error));
        gt_tree_set_whole(tree, primitive, "material", mesh->mMaterialIndex);
    }
    return GAIT_OK;
}

gait_status gt_fbx_write_meshes(gt_converter *converter, gait_error *error) {
    gt_tree *tree = &converter->writer.tree;
    /* By the first of assimp's meshes in it, so that instances share theirs. */
    int *written = GT_ARENA_NEW(converter->arena, int, converter->source->mNumMeshes);
    if (!written) return GT_NO_MEMORY(error);
    for (unsigned i = 0; i < converter->source->mNumMeshes; i++)
        written[i] = GAIT_NONE;
    for (int i = 0; i < converter->node_count; i++) {
        const gt_fbx_node *node = &converter->nodes[i];
        if (node->source->mNumMeshes == 0) continue;
        int *index = &written[node->source->mMeshes[0]];
        if (*index == GAIT_NONE) GT_TRY(write_mesh(converter, node, index, error));
        if (*index == GAIT_NONE) continue;
        gt_tree_node *json = gt_tree_at(gt_tree_get(converter->writer.root, "nodes"), i);
        gt_tree_set_whole(tree, json, "mesh", *index);
        if (node->skin != GAIT_NONE) gt_tree_set_whole(tree, json, "skin", node->skin);
    }
    return GAIT_OK;
}
