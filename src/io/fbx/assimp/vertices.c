/* assimp gives every corner of every face a vertex of its own, and its step that joins them loses
 * weights. They are joined here. */
#include "io/fbx/assimp/converter.h"

#include <meshoptimizer.h>
#include <string.h>

enum {
    VERTEX_TARGET = 34962, /* glTF's ARRAY_BUFFER */
    INDEX_TARGET = 34963,  /* and ELEMENT_ARRAY_BUFFER */
    UV_SETS = 2,           /* a texture's and a light map's */
    SET_SIZE = 4           /* joints in one of glTF's sets */
};

/* Corners whose bytes are the same become one vertex. */
typedef struct vertex {
    gait_vec3 position, normal;
    float uvs[UV_SETS][2], colour[4];
    gt_influences influences;
    float shapes; /* a mix of the corner's places in the blend shapes, to tell those apart */
    unsigned corner;
} vertex;

typedef struct welded {
    gt_converter *converter;
    const struct aiMesh *mesh;
    vertex *vertices;
    unsigned *indices;
    size_t count, index_count;
} welded;

static float finite_or_zero(double number) {
    return isfinite((float)number) ? (float)number : 0;
}

static gait_vec3 in_metres(const welded *w, gt_vec v) {
    v = gt_vec_scale(v, w->converter->metres);
    return (gait_vec3){finite_or_zero(v.x), finite_or_zero(v.y), finite_or_zero(v.z)};
}

static gait_vec3 shape_offset(const welded *w, unsigned shape, unsigned corner) {
    const struct aiAnimMesh *target = w->mesh->mAnimMeshes[shape];
    if (!target->mVertices || corner >= target->mNumVertices) return (gait_vec3){0, 0, 0};
    return in_metres(w, gt_vec_sub(gt_fbx_vec(target->mVertices[corner]),
                                   gt_fbx_vec(w->mesh->mVertices[corner])));
}

static void read_corner(const welded *w, unsigned corner, vertex *v) {
    const struct aiMesh *mesh = w->mesh;
    v->corner = corner;
    v->position = in_metres(w, gt_fbx_vec(mesh->mVertices[corner]));
    gt_vec normal = mesh->mNormals ? gt_fbx_vec(mesh->mNormals[corner]) : (gt_vec){0, 0, 0};
    bool sound = gt_vec_finite(normal) && gt_vec_length(normal) > 0;
    v->normal = gt_vec_floats(sound ? gt_vec_unit(normal) : (gt_vec){0, 1, 0});
    for (int set = 0; set < UV_SETS && mesh->mTextureCoords[set]; set++) {
        v->uvs[set][0] = finite_or_zero(mesh->mTextureCoords[set][corner].x);
        v->uvs[set][1] = finite_or_zero(1 - mesh->mTextureCoords[set][corner].y);
    }
    if (mesh->mColors[0]) {
        struct aiColor4D c = mesh->mColors[0][corner];
        const float parts[] = {c.r, c.g, c.b, c.a};
        for (int i = 0; i < GT_COUNT(parts); i++)
            v->colour[i] = gt_fbx_share(parts[i]);
    }
    for (unsigned shape = 0; shape < mesh->mNumAnimMeshes; shape++) {
        gt_vec mix = {sqrt(3.0 * shape + 2), sqrt(3.0 * shape + 3), sqrt(3.0 * shape + 4)};
        v->shapes += (float)gt_vec_dot(mix, gt_vec_from(shape_offset(w, shape, corner)));
    }
}

static gait_status weld(welded *w, const gt_skin *skin, gait_error *error) {
    const struct aiMesh *mesh = w->mesh;
    gt_arena *arena = w->converter->arena;
    size_t corners = mesh->mNumVertices;
    gt_influences *influences = GT_ARENA_NEW(arena, gt_influences, corners);
    unsigned *remap = GT_ARENA_NEW(arena, unsigned, corners);
    w->vertices = GT_ARENA_NEW(arena, vertex, corners);
    w->indices = GT_ARENA_NEW(arena, unsigned, 3 * (size_t)mesh->mNumFaces);
    if (!influences || !remap || !w->vertices || !w->indices) return GT_NO_MEMORY(error);
    if (skin) gt_fbx_weigh(w->converter, mesh, skin, influences);
    for (unsigned corner = 0; corner < corners; corner++) {
        read_corner(w, corner, &w->vertices[corner]);
        w->vertices[corner].influences = influences[corner];
    }
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++)
        for (unsigned i = 0; i < 3 && face->mNumIndices == 3; i++)
            w->indices[w->index_count++] = face->mIndices[i];
    struct meshopt_Stream stream = {w->vertices, offsetof(vertex, corner), sizeof(vertex)};
    w->count =
        meshopt_generateVertexRemapMulti(remap, w->indices, w->index_count, corners, &stream, 1);
    meshopt_remapIndexBuffer(w->indices, w->indices, w->index_count, remap);
    meshopt_remapVertexBuffer(w->vertices, w->vertices, corners, sizeof(vertex), remap);
    return GAIT_OK;
}

static void link_numbers(const welded *w, gt_tree_node *owner, const char *key,
                         gt_numbers numbers) {
    gt_writer *writer = &w->converter->writer;
    writer->tree.failed |= !numbers.data;
    if (numbers.data)
        gt_slots_link(&writer->tree, &writer->accessors, owner, key,
                      gt_writer_add_accessor(writer, numbers));
}

/* Writes what lies at `offset` in every vertex. */
static void write_attribute(const welded *w, gt_tree_node *attributes, const char *key,
                            size_t offset, int width, gt_component component) {
    size_t size = (size_t)width * gt_component_size(component);
    unsigned char *data = gt_arena_alloc(w->converter->arena, w->count, size);
    for (size_t i = 0; data && i < w->count; i++)
        memcpy(data + i * size, (const unsigned char *)&w->vertices[i] + offset, size);
    link_numbers(w, attributes, key,
                 (gt_numbers){data, w->count, width, component, VERTEX_TARGET,
                              offset == offsetof(vertex, position)});
}

static void write_influences(const welded *w, gt_tree_node *attributes) {
    static const char *const keys[][2] = {{"JOINTS_0", "WEIGHTS_0"}, {"JOINTS_1", "WEIGHTS_1"}};
    size_t sets = 1;
    for (size_t i = 0; i < w->count; i++)
        if (w->vertices[i].influences.weights[SET_SIZE] > 0) sets = 2;
    for (size_t set = 0; set < sets; set++) {
        size_t joints = offsetof(vertex, influences.joints) + set * SET_SIZE * sizeof(uint16_t);
        size_t weights = offsetof(vertex, influences.weights) + set * SET_SIZE * sizeof(float);
        write_attribute(w, attributes, keys[set][0], joints, SET_SIZE, GT_UINT16);
        write_attribute(w, attributes, keys[set][1], weights, SET_SIZE, GT_FLOAT);
    }
}

static void write_indices(const welded *w, gt_tree_node *primitive) {
    gt_numbers numbers = {w->indices, w->index_count, 1, GT_UINT32, INDEX_TARGET, false};
    if (w->count < UINT16_MAX) {
        uint16_t *shorts = GT_ARENA_NEW(w->converter->arena, uint16_t, w->index_count);
        for (size_t i = 0; shorts && i < w->index_count; i++)
            shorts[i] = (uint16_t)w->indices[i];
        numbers.data = shorts;
        numbers.component = GT_UINT16;
    }
    link_numbers(w, primitive, "indices", numbers);
}

static void write_shapes(const welded *w, gt_tree_node *primitive) {
    gt_tree *tree = &w->converter->writer.tree;
    gt_tree_node *targets = gt_tree_array(tree);
    for (unsigned shape = 0; shape < w->mesh->mNumAnimMeshes; shape++) {
        gait_vec3 *offsets = GT_ARENA_NEW(w->converter->arena, gait_vec3, w->count);
        for (size_t i = 0; offsets && i < w->count; i++)
            offsets[i] = shape_offset(w, shape, w->vertices[i].corner);
        link_numbers(w, gt_tree_push(tree, targets, gt_tree_object(tree)), "POSITION",
                     (gt_numbers){offsets, w->count, 3, GT_FLOAT, VERTEX_TARGET, true});
    }
    gt_tree_set_list(tree, primitive, "targets", targets);
}

gait_status gt_fbx_write_vertices(gt_converter *converter, const struct aiMesh *mesh,
                                  const gt_skin *skin, gt_tree_node *primitive, gait_error *error) {
    welded w = {.converter = converter, .mesh = mesh};
    GT_TRY(weld(&w, skin, error));
    gt_tree_node *json =
        gt_tree_open(&converter->writer.tree, primitive, "attributes", GT_JSON_OBJECT);
    write_attribute(&w, json, "POSITION", offsetof(vertex, position), 3, GT_FLOAT);
    if (mesh->mNormals) write_attribute(&w, json, "NORMAL", offsetof(vertex, normal), 3, GT_FLOAT);
    /* glTF lets no textured mesh go without. */
    int uv_sets = converter->uv_sets[mesh->mMaterialIndex];
    if (mesh->mTextureCoords[0] || uv_sets > 0)
        write_attribute(&w, json, "TEXCOORD_0", offsetof(vertex, uvs[0]), 2, GT_FLOAT);
    if ((mesh->mTextureCoords[0] && mesh->mTextureCoords[1]) || uv_sets > 1)
        write_attribute(&w, json, "TEXCOORD_1", offsetof(vertex, uvs[1]), 2, GT_FLOAT);
    /* glTF multiplies them into a texture, where FBX's renderers leave them to the shader. */
    if (mesh->mColors[0])
        write_attribute(&w, json, uv_sets > 0 ? "_COLOR_0" : "COLOR_0", offsetof(vertex, colour), 4,
                        GT_FLOAT);
    if (skin) write_influences(&w, json);
    write_indices(&w, primitive);
    write_shapes(&w, primitive);
    return GAIT_OK;
}
