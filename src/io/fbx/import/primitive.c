/* Welds polygons' corners into vertices, and writes their attributes and triangles. */
#include "io/fbx/import/primitive.h"

#include <float.h>

enum {
    VERTEX_TARGET = 34962, /* glTF's ARRAY_BUFFER */
    INDEX_TARGET = 34963,  /* and ELEMENT_ARRAY_BUFFER */
    SET_SIZE = 4,          /* Joints in one of glTF's sets. */
    /* The most vertices of one point that welding compares, so that the tip of a cone stays cheap.
     */
    MAX_COMPARED = 32,
    /* Scratch numbers for each corner: two for triangulating, three for the result and one for its
     * vertex. */
    SCRATCH_PER_CORNER = 6
};

static int corner_count(const gt_fbx_geometry *geometry, int polygon) {
    return geometry->polygon_starts[polygon + 1] - geometry->polygon_starts[polygon];
}

gait_status gt_fbx_start_mesher(gt_fbx_mesher *mesher, gt_fbx_importer *importer,
                                const gt_fbx_node *node) {
    const gt_fbx_geometry *geometry = node->geometry;
    /* A skin puts all instances of its mesh in one place, so they share the first's transform. */
    gt_affine m = geometry->influences ? geometry->owner->geometric : node->geometric;
    double metres = importer->space.metres;
    double sign = gt_affine_determinant(&m) < 0 ? -1 : 1;
    *mesher = (gt_fbx_mesher){.importer = importer,
                              .geometry = geometry,
                              .to_node = {gt_vec_scale(m.x, metres), gt_vec_scale(m.y, metres),
                                          gt_vec_scale(m.z, metres), m.origin},
                              /* The cofactors, which are the inverse transpose up to a factor. */
                              .normals_to_node = {gt_vec_scale(gt_vec_cross(m.y, m.z), sign),
                                                  gt_vec_scale(gt_vec_cross(m.z, m.x), sign),
                                                  gt_vec_scale(gt_vec_cross(m.x, m.y), sign),
                                                  {0, 0, 0}},
                              .mirrors = sign < 0,
                              /* Seams and hard edges add vertices to the points. */
                              .vertex_capacity = geometry->point_count + geometry->point_count / 4};
    int largest = 0;
    for (int polygon = 0; polygon < geometry->polygon_count; polygon++)
        largest = gt_imax(largest, corner_count(geometry, polygon));
    GT_FBX_NEW(importer->file, mesher->latest, geometry->point_count);
    GT_FBX_NEW(importer->file, mesher->vertices, mesher->vertex_capacity);
    GT_FBX_NEW(importer->file, mesher->scratch, SCRATCH_PER_CORNER * largest);
    return GAIT_OK;
}

static void read_corner(const gt_fbx_geometry *geometry, int polygon, int corner,
                        gt_fbx_vertex *vertex) {
    const double *normal = gt_fbx_attribute_at(geometry, &geometry->normals, polygon, corner);
    for (int i = 0; normal && i < 3; i++)
        vertex->attributes.normal[i] = (float)normal[i];
    for (int set = 0; set < GT_FBX_UV_SETS; set++) {
        const double *uv = gt_fbx_attribute_at(geometry, &geometry->uvs[set], polygon, corner);
        if (!uv) continue;
        vertex->attributes.uvs[set][0] = (float)uv[0];
        vertex->attributes.uvs[set][1] = (float)(1 - uv[1]); /* FBX's v runs up, and glTF's down. */
    }
    if (geometry->colours.values.count == 0) return;
    const double *colour = gt_fbx_attribute_at(geometry, &geometry->colours, polygon, corner);
    for (int i = 0; i < 4; i++)
        vertex->attributes.colour[i] = colour ? (float)gt_clamp(colour[i], 0, 1) : 1;
}

/* Finds or adds the vertex of a corner. */
static gait_status weld(gt_fbx_mesher *mesher, int polygon, int corner, int *index) {
    int point = mesher->geometry->corners[corner];
    gt_fbx_vertex vertex = {.point = point, .earlier = mesher->latest[point]};
    read_corner(mesher->geometry, polygon, corner, &vertex);
    *index = vertex.earlier - 1;
    for (int i = 0; *index >= 0 && i < MAX_COMPARED; i++) {
        const gt_fbx_vertex *other = &mesher->vertices[*index];
        /* NOLINTNEXTLINE(*-memory-comparison,cert-*): equal bits are what is wanted */
        if (memcmp(&other->attributes, &vertex.attributes, sizeof vertex.attributes) == 0)
            return GAIT_OK;
        *index = other->earlier - 1;
    }
    if (mesher->vertex_count == mesher->vertex_capacity) {
        const gt_fbx_vertex *old = mesher->vertices;
        mesher->vertex_capacity *= 2;
        GT_FBX_NEW(mesher->importer->file, mesher->vertices, mesher->vertex_capacity);
        memcpy(mesher->vertices, old, (size_t)mesher->vertex_count * sizeof *old);
    }
    *index = mesher->vertex_count++;
    mesher->vertices[*index] = vertex;
    mesher->latest[point] = mesher->vertex_count;
    return GAIT_OK;
}

/* Writes the indices of a polygon's triangles. */
static gait_status add_polygon(gt_fbx_mesher *mesher, int polygon, uint32_t *indices) {
    const gt_fbx_geometry *geometry = mesher->geometry;
    int first = geometry->polygon_starts[polygon];
    int count = corner_count(geometry, polygon);
    int *vertices = mesher->scratch;
    int *triangles = vertices + count;
    for (int i = 0; i < count; i++)
        GT_TRY(weld(mesher, polygon, first + i, &vertices[i]));
    if (count == 3) {
        for (int i = 0; i < 3; i++)
            indices[i] = (uint32_t)vertices[mesher->mirrors ? 2 - i : i];
        return GAIT_OK;
    }
    uint64_t steps =
        gt_fbx_triangulate(geometry, polygon, triangles + 3 * (size_t)count, triangles);
    int last = 3 * (count - 2) - 1;
    for (int i = 0; i <= last; i++)
        indices[i] = (uint32_t)vertices[triangles[mesher->mirrors ? last - i : i] - first];
    return gt_fbx_spend(mesher->importer->file, steps, geometry->object->record);
}

static gait_status write_triangles(gt_fbx_mesher *mesher, int first, const int *next,
                                   gt_tree_node *json) {
    size_t count = 0;
    for (int polygon = first; polygon != GAIT_NONE; polygon = next[polygon])
        count += 3 * (size_t)(corner_count(mesher->geometry, polygon) - 2);
    uint32_t *indices;
    GT_FBX_NEW(mesher->importer->file, indices, count);
    uint32_t *end = indices;
    for (int polygon = first; polygon != GAIT_NONE; polygon = next[polygon]) {
        GT_TRY(add_polygon(mesher, polygon, end));
        end += 3 * (size_t)(corner_count(mesher->geometry, polygon) - 2);
    }
    gt_numbers numbers = {indices, count, 1, GT_UINT32, INDEX_TARGET, false};
    if (mesher->vertex_count < UINT16_MAX) {
        uint16_t *shorts;
        GT_FBX_NEW(mesher->importer->file, shorts, count);
        for (size_t i = 0; i < count; i++)
            shorts[i] = (uint16_t)indices[i];
        numbers.data = shorts;
        numbers.component = GT_UINT16;
    }
    gt_fbx_link_numbers(&mesher->importer->writer, json, "indices", numbers);
    return GAIT_OK;
}

static void link_attribute(const gt_fbx_mesher *mesher, gt_tree_node *owner, const char *key,
                           const void *data, int width, gt_component component) {
    gt_fbx_link_numbers(&mesher->importer->writer, owner, key,
                        (gt_numbers){data, (size_t)mesher->vertex_count, width, component,
                                     VERTEX_TARGET, gt_fbx_equal(key, "POSITION")});
}

static gait_vec3 as_floats(gt_vec v) {
    bool fits = fabs(v.x) + fabs(v.y) + fabs(v.z) <= FLT_MAX;
    return fits ? gt_vec_floats(v) : (gait_vec3){0, 0, 0};
}

static gait_status write_positions(const gt_fbx_mesher *mesher, gt_tree_node *attributes) {
    gait_vec3 *positions;
    GT_FBX_NEW(mesher->importer->file, positions, mesher->vertex_count);
    for (int i = 0; i < mesher->vertex_count; i++) {
        gt_vec p = gt_fbx_vec_at(mesher->geometry->coordinates.items, mesher->vertices[i].point);
        positions[i] = as_floats(gt_affine_point(&mesher->to_node, p));
    }
    link_attribute(mesher, attributes, "POSITION", positions, 3, GT_FLOAT);
    return GAIT_OK;
}

static gait_status write_normals(const gt_fbx_mesher *mesher, gt_tree_node *attributes) {
    gait_vec3 *normals;
    GT_FBX_NEW(mesher->importer->file, normals, mesher->vertex_count);
    for (int i = 0; i < mesher->vertex_count; i++) {
        const float *n = mesher->vertices[i].attributes.normal;
        gt_vec normal = gt_affine_vector(&mesher->normals_to_node, (gt_vec){n[0], n[1], n[2]});
        double length = gt_vec_length(normal);
        bool is_sound = length > 0 && isfinite(length);
        normals[i] = is_sound ? as_floats(gt_vec_scale(normal, 1 / length)) : (gait_vec3){0, 1, 0};
    }
    link_attribute(mesher, attributes, "NORMAL", normals, 3, GT_FLOAT);
    return GAIT_OK;
}

/* Writes the floats that lie at `offset` in every vertex. */
static gait_status write_floats(const gt_fbx_mesher *mesher, gt_tree_node *attributes,
                                const char *key, size_t offset, size_t width) {
    float *data;
    GT_FBX_NEW(mesher->importer->file, data, (size_t)mesher->vertex_count * width);
    for (size_t i = 0; i < (size_t)mesher->vertex_count; i++)
        memcpy(data + i * width, (const char *)&mesher->vertices[i] + offset, width * sizeof *data);
    link_attribute(mesher, attributes, key, data, (int)width, GT_FLOAT);
    return GAIT_OK;
}

static gait_status write_influences(const gt_fbx_mesher *mesher, gt_tree_node *attributes) {
    static const char *const keys[][2] = {{"JOINTS_0", "WEIGHTS_0"}, {"JOINTS_1", "WEIGHTS_1"}};
    bool needs_set = true;
    for (int set = 0; set < GT_COUNT(keys) && needs_set; set++) {
        uint16_t(*joints)[SET_SIZE];
        float(*weights)[SET_SIZE];
        GT_FBX_NEW(mesher->importer->file, joints, mesher->vertex_count);
        GT_FBX_NEW(mesher->importer->file, weights, mesher->vertex_count);
        needs_set = false;
        for (int i = 0; i < mesher->vertex_count; i++) {
            const gt_fbx_influences *of = &mesher->geometry->influences[mesher->vertices[i].point];
            for (int k = 0, slot = set * SET_SIZE; k < SET_SIZE && of->weights[slot] > 0;
                 k++, slot++) {
                joints[i][k] = (uint16_t)mesher->importer->nodes[of->nodes[slot]].joint;
                weights[i][k] = of->weights[slot];
            }
            needs_set |= of->weights[SET_SIZE] > 0;
        }
        link_attribute(mesher, attributes, keys[set][0], joints, SET_SIZE, GT_UINT16);
        link_attribute(mesher, attributes, keys[set][1], weights, SET_SIZE, GT_FLOAT);
    }
    return GAIT_OK;
}

static gait_status write_target(const gt_fbx_mesher *mesher, const gt_fbx_shape *shape,
                                gt_tree_node *target) {
    gait_vec3 *offsets;
    uint64_t steps = (uint64_t)shape->points.count;
    GT_FBX_NEW(mesher->importer->file, offsets, mesher->vertex_count);
    for (int i = 0; i < shape->points.count; i++) {
        int point = gt_fbx_index(shape->points.items[i], mesher->geometry->point_count);
        if (point == GAIT_NONE) continue;
        gt_vec offset = gt_affine_vector(&mesher->to_node, gt_fbx_vec_at(shape->offsets.items, i));
        for (int v = mesher->latest[point]; v > 0; v = mesher->vertices[v - 1].earlier, steps++)
            offsets[v - 1] = as_floats(offset);
    }
    link_attribute(mesher, target, "POSITION", offsets, 3, GT_FLOAT);
    return gt_fbx_spend(mesher->importer->file, steps + GT_FBX_ACCESSOR_COST,
                        mesher->geometry->object->record);
}

static gait_status write_attributes(const gt_fbx_mesher *mesher, int uv_sets, gt_tree_node *json) {
    const gt_fbx_geometry *geometry = mesher->geometry;
    GT_TRY(write_positions(mesher, json));
    if (geometry->normals.values.count > 0) GT_TRY(write_normals(mesher, json));
    /* glTF lets no textured mesh go without UVs, and no set go without those before it. */
    bool has_second_set = geometry->uvs[1].values.count > 0 || uv_sets > 1;
    if (geometry->uvs[0].values.count > 0 || uv_sets > 0 || has_second_set)
        GT_TRY(write_floats(mesher, json, "TEXCOORD_0", offsetof(gt_fbx_vertex, attributes.uvs[0]),
                            2));
    if (has_second_set)
        GT_TRY(write_floats(mesher, json, "TEXCOORD_1", offsetof(gt_fbx_vertex, attributes.uvs[1]),
                            2));
    /* glTF multiplies colours into a texture, where FBX's renderers leave them to the shader. */
    if (geometry->colours.values.count > 0)
        GT_TRY(write_floats(mesher, json, uv_sets > 0 ? "_COLOR_0" : "COLOR_0",
                            offsetof(gt_fbx_vertex, attributes.colour), 4));
    return geometry->influences ? write_influences(mesher, json) : GAIT_OK;
}

gait_status gt_fbx_write_primitive(gt_fbx_mesher *mesher, int first, const int *next, int uv_sets,
                                   gt_tree_node *json) {
    gt_tree *tree = &mesher->importer->writer.tree;
    gt_tree_node *attributes = gt_tree_open(tree, json, "attributes", GT_JSON_OBJECT);
    GT_TRY(write_triangles(mesher, first, next, json));
    GT_TRY(write_attributes(mesher, uv_sets, attributes));
    gt_tree_node *targets = gt_tree_array(tree);
    for (const gt_fbx_channel *each = mesher->geometry->channels; each; each = each->next)
        for (int i = 0; i < each->shape_count; i++)
            GT_TRY(write_target(mesher, &each->shapes[i],
                                gt_tree_push(tree, targets, gt_tree_object(tree))));
    gt_tree_set_list(tree, json, "targets", targets);
    while (mesher->vertex_count > 0)
        mesher->latest[mesher->vertices[--mesher->vertex_count].point] = 0;
    return gt_fbx_spend(mesher->importer->file, GT_FBX_ACCESSOR_COST,
                        mesher->geometry->object->record);
}
