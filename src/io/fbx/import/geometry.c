/* Reads a mesh's points, polygons and attributes. */
#include "io/fbx/import/importer.h"

static gt_fbx_mapping read_mapping(const gt_fbx_record *layer) {
    const char *name = gt_fbx_text(gt_fbx_child(layer, "MappingInformationType"), 0);
    if (gt_fbx_equal(name, "ByPolygon")) return GT_FBX_BY_POLYGON;
    if (gt_fbx_equal(name, "AllSame")) return GT_FBX_BY_MESH;
    /* "ByVertex" and "ByVertice" are both in use. */
    if (gt_starts_ignoring_case(name, "ByVert") || gt_fbx_equal(name, "ByControlPoint"))
        return GT_FBX_BY_POINT;
    return GT_FBX_BY_CORNER;
}

/* `indices` is NULL for an attribute whose values are themselves indices. */
static gait_status read_attribute(gt_fbx_file *file, const gt_fbx_record *layer, const char *values,
                                  const char *indices, int width, gt_fbx_attribute *attribute) {
    attribute->name = gt_fbx_text(gt_fbx_child(layer, "Name"), 0);
    attribute->mapping = read_mapping(layer);
    attribute->width = width;
    const char *reference = gt_fbx_text(gt_fbx_child(layer, "ReferenceInformationType"), 0);
    if (indices && !gt_fbx_equal(reference, "Direct"))
        GT_TRY(gt_fbx_read_array(file, gt_fbx_child(layer, indices), &attribute->indices));
    return gt_fbx_read_array(file, gt_fbx_child(layer, values), &attribute->values);
}

static gait_status read_attributes(gt_fbx_file *file, gt_fbx_geometry *geometry) {
    const gt_fbx_record *mesh = geometry->object->record;
    GT_TRY(read_attribute(file, gt_fbx_child(mesh, "LayerElementNormal"), "Normals", "NormalsIndex",
                          3, &geometry->normals));
    GT_TRY(read_attribute(file, gt_fbx_child(mesh, "LayerElementColor"), "Colors", "ColorIndex", 4,
                          &geometry->colours));
    GT_TRY(read_attribute(file, gt_fbx_child(mesh, "LayerElementMaterial"), "Materials", NULL, 1,
                          &geometry->materials));
    GT_TRY(read_attribute(file, gt_fbx_child(mesh, "LayerElementTexture"), "TextureId", NULL, 1,
                          &geometry->textures));
    int set = 0;
    GT_FBX_EACH (layer, mesh, "LayerElementUV")
        if (set < GT_FBX_UV_SETS)
            GT_TRY(read_attribute(file, layer, "UV", "UVIndex", 2, &geometry->uvs[set++]));
    return GAIT_OK;
}

/* The last corner of a polygon has its point's index complemented. */
static gait_status read_polygons(gt_fbx_file *file, gt_fbx_geometry *geometry) {
    const gt_fbx_record *record = gt_fbx_child(geometry->object->record, "PolygonVertexIndex");
    gt_fbx_array indices;
    GT_TRY(gt_fbx_read_array(file, record, &indices));
    GT_FBX_NEW(file, geometry->corners, indices.count);
    int ends = 0;
    for (int corner = 0; corner < indices.count; corner++)
        ends += indices.items[corner] < 0;
    GT_FBX_NEW(file, geometry->polygon_starts, ends + 2); /* The last polygon may be left open. */
    for (int corner = 0; corner < indices.count; corner++) {
        double index = indices.items[corner];
        int point = gt_fbx_index(index < 0 ? -1 - index : index, geometry->point_count);
        if (point == GAIT_NONE)
            return GT_FBX_BAD(file, record->offset,
                              "corner %d of the mesh \"%s\" is not one of its %d points", corner,
                              geometry->owner->object->name, geometry->point_count);
        geometry->corners[corner] = point;
        if (index >= 0 && corner + 1 < indices.count) continue;
        int first = geometry->polygon_starts[geometry->polygon_count];
        geometry->triangle_count += gt_imax(corner - first - 1, 0);
        geometry->polygon_starts[++geometry->polygon_count] = corner + 1;
    }
    return GAIT_OK;
}

static gait_status read_one(gt_fbx_importer *importer, gt_fbx_object *object, gt_fbx_node *owner) {
    gt_fbx_file *file = importer->file;
    GT_FBX_NEW(file, object->geometry, 1);
    gt_fbx_geometry *geometry = object->geometry;
    *geometry = (gt_fbx_geometry){.object = object, .owner = owner, .skin = GAIT_NONE};
    GT_TRY(
        gt_fbx_read_array(file, gt_fbx_child(object->record, "Vertices"), &geometry->coordinates));
    geometry->point_count = geometry->coordinates.count / 3;
    GT_TRY(read_polygons(file, geometry));
    if (geometry->triangle_count == 0) return GAIT_OK;
    GT_TRY(read_attributes(file, geometry));
    GT_TRY(gt_fbx_read_shapes(importer, geometry));
    return gt_fbx_read_weights(importer, geometry);
}

/* Before version 7 a model holds its own polygons, and its instances name it as their attribute. */
static gt_fbx_object *find_mesh(const gt_fbx_graph *graph, gt_fbx_object *model) {
    if (gt_fbx_child(model->record, "Vertices")) return model;
    GT_FBX_EACH_LINK (link, graph, model->sources, "Mesh")
        if (!link->object->node) return link->object;
    return NULL;
}

gait_status gt_fbx_read_geometry(gt_fbx_importer *importer) {
    for (int i = 0; i < importer->node_count; i++) {
        gt_fbx_node *node = &importer->nodes[i];
        gt_fbx_object *object = find_mesh(&importer->graph, node->object);
        if (!object) continue;
        if (!object->geometry) GT_TRY(read_one(importer, object, node));
        /* Points and lines, such as a rig's control curves, are left out. */
        if (object->geometry->triangle_count > 0) node->geometry = object->geometry;
    }
    return GAIT_OK;
}
