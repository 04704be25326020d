/* Nodes and skins. */
#include "io/gltf/document.h"

static gait_status read_matrix(const gt_json *json, gait_transform *rest, gait_error *error) {
    double m[16];
    GT_TRY(gt_json_check_numbers(json, m, 16, error));
    gt_affine matrix = {
        {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
    gt_trs parts = gt_affine_decompose(&matrix);
    *rest = gt_trs_floats(&parts);
    return GAIT_OK;
}

static gait_status read_rest(const gt_json *json, gait_transform *rest, gait_error *error) {
    const gt_json *matrix = NULL;
    GT_TRY(gt_json_member(json, "matrix", GT_JSON_ARRAY, GT_OPTIONAL, &matrix, error));
    if (matrix) return read_matrix(matrix, rest, error);
    double t[3] = {0, 0, 0}, r[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1};
    GT_TRY(gt_json_numbers(json, "translation", GT_OPTIONAL, t, 3, error));
    GT_TRY(gt_json_numbers(json, "rotation", GT_OPTIONAL, r, 4, error));
    GT_TRY(gt_json_numbers(json, "scale", GT_OPTIONAL, s, 3, error));
    *rest =
        gt_trs_floats(&(gt_trs){{t[0], t[1], t[2]}, {r[0], r[1], r[2], r[3]}, {s[0], s[1], s[2]}});
    return GAIT_OK;
}

static gait_status read_children(gt_document *document, int node, gait_error *error) {
    const gt_json *children = NULL;
    GT_TRY(gt_json_member(document->nodes.items[node], "children", GT_JSON_ARRAY, GT_OPTIONAL,
                          &children, error));
    GT_JSON_EACH (item, children) {
        int child;
        GT_TRY(gt_json_check_index(item, document->nodes.count, &child, error));
        if (document->parents[child] != GAIT_NONE && document->parents[child] != node)
            return GT_JSON_BAD(error, item, "nodes[%d] is a child of nodes[%d] already", child,
                               document->parents[child]);
        document->parents[child] = node;
    }
    return GAIT_OK;
}

static gait_status check_scenes(gt_document *document, gait_error *error) {
    gt_json_list scenes;
    int index;
    GT_TRY(gt_json_objects(&document->arena, document->json, "scenes", &scenes, error));
    for (int i = 0; i < scenes.count; i++) {
        const gt_json *tops = NULL;
        GT_TRY(gt_json_member(scenes.items[i], "nodes", GT_JSON_ARRAY, GT_OPTIONAL, &tops, error));
        GT_JSON_EACH (top, tops)
            GT_TRY(gt_json_check_index(top, document->nodes.count, &index, error));
    }
    return GAIT_OK;
}

gait_status gt_read_nodes(gt_document *document, gait_scene *scene, gait_error *error) {
    GT_TRY(gt_json_objects(&document->arena, document->json, "nodes", &document->nodes, error));
    int count = document->nodes.count;
    const char **names = GT_ARENA_NEW(&document->arena, const char *, count);
    document->parents = GT_ARENA_NEW(&document->arena, int, count);
    document->rests = GT_ARENA_NEW(&document->arena, gait_transform, count);
    if (!names || !document->parents || !document->rests) return GT_NO_MEMORY(error);
    for (int node = 0; node < count; node++)
        document->parents[node] = GAIT_NONE;
    for (int node = 0; node < count; node++) {
        names[node] = gt_json_text(document->nodes.items[node], "name");
        GT_TRY(read_rest(document->nodes.items[node], &document->rests[node], error));
        GT_TRY(read_children(document, node, error));
    }
    GT_TRY(gait_scene_add_nodes(scene, names, document->parents, document->rests, count, error));
    return check_scenes(document, error);
}

static gait_status read_binds(gt_document *document, gt_source_skin *source, gait_error *error) {
    gt_skin *skin = &source->skin;
    GT_TRY(gt_document_charge(document, 16 * (uint64_t)skin->count, source->json, error));
    skin->inverse_binds = GT_ARENA_NEW(&document->arena, gait_matrix, skin->count);
    if (!skin->inverse_binds) return GT_NO_MEMORY(error);
    if (source->binds == GAIT_NONE) {
        for (int i = 0; i < skin->count; i++)
            skin->inverse_binds[i] = gt_affine_floats(&GT_AFFINE_IDENTITY);
        return GAIT_OK;
    }
    const gt_accessor *accessor = &document->accessors[source->binds];
    if (accessor->width != 16 || accessor->count < (size_t)skin->count)
        return GT_JSON_BAD(error, source->json,
                           "accessors[%d] does not hold a MAT4 for each of its %d joints",
                           source->binds, skin->count);
    return gt_accessor_read(document, source->binds, (size_t)skin->count,
                            (float *)skin->inverse_binds, error);
}

static gait_status read_skin(gt_document *document, const gt_json *json, gt_source_skin *source,
                             gait_error *error) {
    const gt_json *joints;
    gt_skin *skin = &source->skin;
    int nodes = document->nodes.count;
    *source = (gt_source_skin){json, {.skeleton = GAIT_NONE}, GAIT_NONE};
    GT_TRY(gt_json_member(json, "joints", GT_JSON_ARRAY, GT_REQUIRED, &joints, error));
    if (joints->size == 0) return GT_JSON_BAD(error, joints, "a skin needs at least one joint");
    skin->joints = GT_ARENA_NEW(&document->arena, int, joints->size);
    if (!skin->joints) return GT_NO_MEMORY(error);
    GT_JSON_EACH (joint, joints)
        GT_TRY(gt_json_check_index(joint, nodes, &skin->joints[skin->count++], error));
    GT_TRY(gt_json_index(json, "skeleton", GT_OPTIONAL, nodes, &skin->skeleton, error));
    GT_TRY(gt_json_index(json, "inverseBindMatrices", GT_OPTIONAL, document->accessor_count,
                         &source->binds, error));
    return read_binds(document, source, error);
}

gait_status gt_read_skins(gt_document *document, gait_scene *scene, gait_error *error) {
    gt_json_list list;
    GT_TRY(gt_json_objects(&document->arena, document->json, "skins", &list, error));
    document->skins = GT_ARENA_NEW(&document->arena, gt_source_skin, list.count);
    if (!document->skins) return GT_NO_MEMORY(error);
    document->skin_count = list.count;
    for (int i = 0; i < list.count; i++) {
        const gt_skin *skin = &document->skins[i].skin;
        GT_TRY(read_skin(document, list.items[i], &document->skins[i], error));
        GT_TRY(gt_json_within(
            gait_scene_add_skin(scene, skin->joints, skin->inverse_binds, skin->count, NULL, error),
            list.items[i], error));
        scene->skins[i].skeleton = skin->skeleton;
    }
    return GAIT_OK;
}
