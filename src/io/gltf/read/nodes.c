/* Reads a glTF's node hierarchy, skins and mesh vertices into the scene. */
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
    double t[3] = {0, 0, 0};
    double r[4] = {0, 0, 0, 1};
    double s[3] = {1, 1, 1};
    GT_TRY(gt_json_numbers(json, "translation", GT_OPTIONAL, t, 3, error));
    GT_TRY(gt_json_numbers(json, "rotation", GT_OPTIONAL, r, 4, error));
    GT_TRY(gt_json_numbers(json, "scale", GT_OPTIONAL, s, 3, error));
    *rest =
        gt_trs_floats(&(gt_trs){{t[0], t[1], t[2]}, {r[0], r[1], r[2], r[3]}, {s[0], s[1], s[2]}});
    return GAIT_OK;
}

static gait_status read_children(gt_gltf_document *document, int node, gait_error *error) {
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

static gait_status check_scenes(gt_gltf_document *document, gait_error *error) {
    gt_json_list scenes;
    int index;
    GT_TRY(gt_json_objects(&document->arena, document->json, "scenes", &scenes, error));
    for (int i = 0; i < scenes.count; i++) {
        const gt_json *roots = NULL;
        GT_TRY(gt_json_member(scenes.items[i], "nodes", GT_JSON_ARRAY, GT_OPTIONAL, &roots, error));
        GT_JSON_EACH (root, roots)
            GT_TRY(gt_json_check_index(root, document->nodes.count, &index, error));
    }
    return GAIT_OK;
}

gait_status gt_read_nodes(gt_gltf_document *document, gait_scene *scene, gait_error *error) {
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

static gait_status read_inverse_binds(gt_gltf_document *document, gt_source_skin *source,
                                      gait_error *error) {
    gt_skin *skin = &source->skin;
    GT_TRY(gt_gltf_document_charge(document, 16 * (uint64_t)skin->count, source->json, error));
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

static gait_status read_skin(gt_gltf_document *document, const gt_json *json,
                             gt_source_skin *source, gait_error *error) {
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
    return read_inverse_binds(document, source, error);
}

gait_status gt_read_skins(gt_gltf_document *document, gait_scene *scene, gait_error *error) {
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

enum {
    INFLUENCES = 4,
    /* The most vertices that are read from one scene. No character has more, though a level may. */
    MAX_VERTICES = 1 << 22
};

/* Mesh vertices are only measured, to find the soles and which joints carry skin. So a primitive
 * that cannot be read is skipped, and is still saved as it was. */
typedef struct mesh_reader {
    gt_gltf_document *document;
    gait_scene *scene;
    gt_arena scratch;
    size_t vertices_left;
} mesh_reader;

/* The accessor of a primitive's attribute, if it has `width` components. Otherwise GAIT_NONE. */
static int attribute(const gt_gltf_document *document, const gt_json *primitive, const char *name,
                     int width) {
    const gt_json *value = gt_json_get(gt_json_get(primitive, "attributes"), name);
    int index = gt_json_as_index(value, document->accessor_count);
    return index != GAIT_NONE && document->accessors[index].width == width ? index : GAIT_NONE;
}

static gait_status read_floats(mesh_reader *r, int accessor, int count, float **numbers) {
    if (accessor == GAIT_NONE || r->document->accessors[accessor].count < (size_t)count)
        return GAIT_ERROR_DATA;
    size_t width = (size_t)r->document->accessors[accessor].width;
    *numbers = gt_arena_alloc(&r->scratch, (size_t)count, width * sizeof(float));
    if (!*numbers) return GAIT_ERROR_MEMORY;
    return gt_accessor_read(r->document, accessor, (size_t)count, *numbers, NULL);
}

/* Keeps a joint if it is among the vertex's four heaviest. Exporters leave arbitrary joint indices
 * where the weight is zero. */
static void add_influence(float joint, float weight, int joint_count, uint16_t *joints,
                          float *weights) {
    if (!(weight > 0 && joint >= 0 && joint < (float)joint_count && joint <= UINT16_MAX)) return;
    int lightest = 0;
    for (int i = 1; i < INFLUENCES && weights[lightest] > 0; i++)
        if (weights[i] < weights[lightest]) lightest = i;
    if (weight <= weights[lightest]) return;
    joints[lightest] = (uint16_t)joint;
    weights[lightest] = weight;
}

static void normalise_weights(float *weights) {
    float sum = weights[0] + weights[1] + weights[2] + weights[3];
    for (int i = 0; i < INFLUENCES && sum > 0; i++)
        weights[i] /= sum;
}

/* glTF does not order a vertex's joints by weight, so the heaviest may be in any set. */
static gait_status read_weights(mesh_reader *r, const gt_json *primitive, gait_mesh *mesh) {
    static const char *const sets[][2] = {{"JOINTS_0", "WEIGHTS_0"},
                                          {"JOINTS_1", "WEIGHTS_1"},
                                          {"JOINTS_2", "WEIGHTS_2"},
                                          {"JOINTS_3", "WEIGHTS_3"}};
    size_t total = INFLUENCES * (size_t)mesh->count;
    uint16_t *joints = GT_ARENA_NEW(&r->scratch, uint16_t, total);
    float *weights = GT_ARENA_NEW(&r->scratch, float, total);
    float *given[2];
    if (!joints || !weights) return GAIT_ERROR_MEMORY;
    for (int set = 0; set < GT_COUNT(sets); set++) {
        if (attribute(r->document, primitive, sets[set][0], INFLUENCES) == GAIT_NONE) break;
        for (int i = 0; i < 2; i++)
            GT_TRY(read_floats(r, attribute(r->document, primitive, sets[set][i], INFLUENCES),
                               mesh->count, &given[i]));
        for (size_t i = 0; i < total; i++)
            add_influence(given[0][i], given[1][i], r->scene->skins[mesh->skin].count,
                          joints + i - i % INFLUENCES, weights + i - i % INFLUENCES);
    }
    for (size_t i = 0; i < total; i += INFLUENCES)
        normalise_weights(weights + i);
    mesh->joints = joints;
    mesh->weights = weights;
    return GAIT_OK;
}

static gait_status add_primitive(mesh_reader *r, const gt_json *primitive, int positions, int node,
                                 int skin) {
    const gt_accessor *accessor = &r->document->accessors[positions];
    /* The accessors of a Draco mesh have neither a view nor sparse values. */
    bool has_data = accessor->extents[GT_DENSE].size > 0 || accessor->sparse_count > 0;
    if (!has_data || accessor->count > r->vertices_left) return GAIT_OK;
    r->vertices_left -= accessor->count;
    gait_mesh mesh;
    gait_mesh_init(&mesh, sizeof mesh);
    mesh.count = (int)accessor->count;
    mesh.node = node;
    if (attribute(r->document, primitive, "JOINTS_0", INFLUENCES) != GAIT_NONE) mesh.skin = skin;
    float *numbers;
    GT_TRY(read_floats(r, positions, mesh.count, &numbers));
    mesh.positions = (const gait_vec3 *)numbers;
    if (mesh.skin != GAIT_NONE) GT_TRY(read_weights(r, primitive, &mesh));
    return gait_scene_add_mesh(r->scene, &mesh, NULL);
}

static gait_status add_mesh(mesh_reader *r, const gt_json *mesh, int node, int skin,
                            gait_error *error) {
    const gt_json *primitives = gt_json_get(mesh, "primitives");
    int last = GAIT_NONE;
    GT_JSON_EACH (primitive, primitives) {
        if (r->vertices_left == 0) break;
        /* Each primitive counts against the file's budget, which also bounds the work on empty
         * ones. */
        r->vertices_left--;
        int positions = attribute(r->document, primitive, "POSITION", 3);
        if (positions == GAIT_NONE || positions == last) continue;
        last = positions;
        gait_status status = add_primitive(r, primitive, positions, node, skin);
        gt_arena_free(&r->scratch);
        if (status == GAIT_ERROR_MEMORY) return GT_NO_MEMORY(error);
    }
    return GAIT_OK;
}

gait_status gt_read_meshes(gt_gltf_document *document, gait_scene *scene, gait_error *error) {
    mesh_reader r = {document, scene, gt_arena_make(&scene->allocator), MAX_VERTICES};
    gt_json_list meshes;
    GT_TRY(gt_json_objects(&document->arena, document->json, "meshes", &meshes, error));
    for (int node = 0; node < document->nodes.count; node++) {
        const gt_json *json = document->nodes.items[node];
        int mesh = GAIT_NONE;
        int skin = GAIT_NONE;
        GT_TRY(gt_json_index(json, "mesh", GT_OPTIONAL, meshes.count, &mesh, error));
        GT_TRY(gt_json_index(json, "skin", GT_OPTIONAL, document->skin_count, &skin, error));
        scene->nodes[node].holds = (mesh != GAIT_NONE && skin == GAIT_NONE) ||
                                   gt_json_get(json, "camera") || gt_json_get(json, "extensions");
        if (mesh != GAIT_NONE) GT_TRY(add_mesh(&r, meshes.items[mesh], node, skin, error));
    }
    return GAIT_OK;
}
