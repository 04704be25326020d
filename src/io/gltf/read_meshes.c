/* The vertices of meshes, which show where the soles are. They are a help and no more: a primitive
 * that gait cannot read is passed over, and still written out as it was. */
#include "io/gltf/document.h"

enum {
    INFLUENCES = 4,
    MOST_VERTICES = 1 << 22 /* in a scene; no character has more, though a level may */
};

typedef struct reader {
    gt_document *document;
    gait_scene *scene;
    gt_arena scratch;
    size_t vertices_left;
} reader;

/* A primitive's attribute, if it has `width` numbers for each vertex; else GAIT_NONE. */
static int attribute(const gt_document *document, const gt_json *primitive, const char *name,
                     int width) {
    const gt_json *value = gt_json_get(gt_json_get(primitive, "attributes"), name);
    int index = gt_json_as_index(value, document->accessor_count);
    return index != GAIT_NONE && document->accessors[index].width == width ? index : GAIT_NONE;
}

static gait_status read_floats(reader *r, int accessor, int count, float **numbers) {
    if (accessor == GAIT_NONE || r->document->accessors[accessor].count < (size_t)count)
        return GAIT_ERROR_DATA;
    size_t width = (size_t)r->document->accessors[accessor].width;
    *numbers = gt_arena_alloc(&r->scratch, (size_t)count, width * sizeof(float));
    if (!*numbers) return GAIT_ERROR_MEMORY;
    return gt_accessor_read(r->document, accessor, (size_t)count, *numbers, NULL);
}

/* Keeps a vertex's heaviest joints. Exporters leave any joint beside a zero weight. */
static void offer(float joint, float weight, int joint_count, uint16_t *joints, float *weights) {
    if (!(weight > 0 && joint >= 0 && joint < (float)joint_count && joint <= UINT16_MAX)) return;
    int least = 0;
    for (int i = 1; i < INFLUENCES && weights[least] > 0; i++)
        if (weights[i] < weights[least]) least = i;
    if (weight <= weights[least]) return;
    joints[least] = (uint16_t)joint;
    weights[least] = weight;
}

static void make_sum_one(float *weights) {
    float sum = weights[0] + weights[1] + weights[2] + weights[3];
    for (int i = 0; i < INFLUENCES && sum > 0; i++)
        weights[i] /= sum;
}

/* glTF sets no order among the joints of a vertex, so the heaviest may be in any set. */
static gait_status read_weights(reader *r, const gt_json *primitive, gait_mesh *mesh) {
    static const char *const sets[][2] = {{"JOINTS_0", "WEIGHTS_0"},
                                          {"JOINTS_1", "WEIGHTS_1"},
                                          {"JOINTS_2", "WEIGHTS_2"},
                                          {"JOINTS_3", "WEIGHTS_3"}};
    size_t total = INFLUENCES * (size_t)mesh->count;
    uint16_t *joints = GT_ARENA_NEW(&r->scratch, uint16_t, total);
    float *weights = GT_ARENA_NEW(&r->scratch, float, total), *given[2];
    if (!joints || !weights) return GAIT_ERROR_MEMORY;
    for (int set = 0; set < GT_COUNT(sets); set++) {
        if (attribute(r->document, primitive, sets[set][0], INFLUENCES) == GAIT_NONE) break;
        for (int i = 0; i < 2; i++)
            GT_TRY(read_floats(r, attribute(r->document, primitive, sets[set][i], INFLUENCES),
                               mesh->count, &given[i]));
        for (size_t i = 0; i < total; i++)
            offer(given[0][i], given[1][i], r->scene->skins[mesh->skin].count,
                  joints + i - i % INFLUENCES, weights + i - i % INFLUENCES);
    }
    for (size_t i = 0; i < total; i += INFLUENCES)
        make_sum_one(weights + i);
    mesh->joints = joints;
    mesh->weights = weights;
    return GAIT_OK;
}

static gait_status add_primitive(reader *r, const gt_json *primitive, int positions, int node,
                                 int skin) {
    const gt_accessor *accessor = &r->document->accessors[positions];
    /* Draco's accessors have no view, and no sparse values either. */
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

static gait_status add_mesh(reader *r, const gt_json *mesh, int node, int skin, gait_error *error) {
    const gt_json *primitives = gt_json_get(mesh, "primitives");
    int last = GAIT_NONE;
    GT_JSON_EACH (primitive, primitives) {
        if (r->vertices_left == 0) break;
        r->vertices_left--; /* so that empty primitives run out too */
        int positions = attribute(r->document, primitive, "POSITION", 3);
        if (positions == GAIT_NONE || positions == last) continue;
        last = positions;
        gait_status status = add_primitive(r, primitive, positions, node, skin);
        gt_arena_free(&r->scratch);
        if (status == GAIT_ERROR_MEMORY) return GT_NO_MEMORY(error);
    }
    return GAIT_OK;
}

gait_status gt_read_meshes(gt_document *document, gait_scene *scene, gait_error *error) {
    reader r = {document, scene, gt_arena_make(&scene->allocator), MOST_VERTICES};
    gt_json_list meshes;
    GT_TRY(gt_json_objects(&document->arena, document->json, "meshes", &meshes, error));
    for (int node = 0; node < document->nodes.count; node++) {
        const gt_json *json = document->nodes.items[node];
        int mesh = GAIT_NONE, skin = GAIT_NONE;
        GT_TRY(gt_json_index(json, "mesh", GT_OPTIONAL, meshes.count, &mesh, error));
        GT_TRY(gt_json_index(json, "skin", GT_OPTIONAL, document->skin_count, &skin, error));
        scene->nodes[node].holds = (mesh != GAIT_NONE && skin == GAIT_NONE) ||
                                   gt_json_get(json, "camera") || gt_json_get(json, "extensions");
        if (mesh != GAIT_NONE) GT_TRY(add_mesh(&r, meshes.items[mesh], node, skin, error));
    }
    return GAIT_OK;
}
