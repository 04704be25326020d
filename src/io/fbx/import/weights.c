/* Reads a mesh's skin. FBX lists each bone's points, and glTF each point's joints. */
#include "io/fbx/import/importer.h"

/* A bone that is listed twice adds up. When there are too many, the weakest is dropped. */
static void add_influence(gt_fbx_influences *point, uint16_t node, float weight) {
    int slot = 0;
    while (slot < GT_FBX_INFLUENCES - 1 && point->weights[slot] > 0 && point->nodes[slot] != node)
        slot++;
    if (point->nodes[slot] == node) weight += point->weights[slot];
    if (weight <= point->weights[slot] || !isfinite(weight)) return;
    for (; slot > 0 && weight > point->weights[slot - 1]; slot--) {
        point->weights[slot] = point->weights[slot - 1];
        point->nodes[slot] = point->nodes[slot - 1];
    }
    point->weights[slot] = weight;
    point->nodes[slot] = node;
}

static void normalise(gt_fbx_influences *point) {
    double sum = 0;
    double others = 0;
    for (int i = 0; i < GT_FBX_INFLUENCES; i++)
        sum += point->weights[i];
    if (sum == 0) return;
    for (int i = 1; i < GT_FBX_INFLUENCES; i++) {
        point->weights[i] = (float)(point->weights[i] / sum);
        others += point->weights[i];
    }
    point->weights[0] = (float)(1 - others);
}

/* Leaves `matrix` as it is, and `found` false, if the record is absent or has no inverse. */
static gait_status read_matrix(const gt_fbx_importer *importer, const gt_fbx_record *record,
                               gt_affine *matrix, bool *found) {
    enum { MATRIX_SIZE = 16 };
    gt_fbx_array array;
    GT_TRY(gt_fbx_read_array(importer->file, record, &array));
    *found = false;
    if (array.count < MATRIX_SIZE) return GAIT_OK;
    const double *m = array.items;
    gt_affine read = {gt_fbx_vec_at(m, 0), gt_fbx_vec_at(m + 4, 0), gt_fbx_vec_at(m + 8, 0),
                      gt_vec_scale(gt_fbx_vec_at(m + 12, 0), importer->space.metres)};
    *found = gt_affine_size(&read) > 0;
    if (*found) *matrix = read;
    return GAIT_OK;
}

/* Transform leads from the mesh to the bone. Without it, the mesh is taken to have been bound where
 * it rests, and the bone at TransformLink or else where it rests too. */
static gait_status read_inverse_bind(const gt_fbx_importer *importer, const gt_fbx_record *record,
                                     const gt_fbx_node *mesh, gt_fbx_cluster *cluster) {
    bool found;
    GT_TRY(
        read_matrix(importer, gt_fbx_child(record, "Transform"), &cluster->inverse_bind, &found));
    if (found) return GAIT_OK;
    gt_affine bone = cluster->bone->world;
    gt_affine axes = gt_fbx_space_axes(&importer->space);
    gt_affine inverse = GT_AFFINE_IDENTITY;
    GT_TRY(read_matrix(importer, gt_fbx_child(record, "TransformLink"), &bone, &found));
    if (found) bone = gt_affine_mul(&axes, &bone);
    gt_affine_invert(&bone, &inverse);
    cluster->inverse_bind = gt_affine_mul(&inverse, &mesh->world);
    return GAIT_OK;
}

static gait_status add_cluster(gt_fbx_file *file, gt_fbx_geometry *geometry, gt_fbx_node *bone) {
    gt_fbx_cluster *cluster;
    GT_FBX_NEW(file, cluster, 1);
    *cluster = (gt_fbx_cluster){bone, GT_AFFINE_IDENTITY, NULL, geometry->clusters};
    geometry->clusters = cluster;
    if (!geometry->influences) GT_FBX_NEW(file, geometry->influences, geometry->point_count);
    return GAIT_OK;
}

static gait_status read_cluster(gt_fbx_importer *importer, const gt_fbx_object *object,
                                gt_fbx_geometry *geometry) {
    gt_fbx_file *file = importer->file;
    const gt_fbx_object *bone = gt_fbx_source(&importer->graph, object, "Model");
    GT_TRY(gt_fbx_spend(file, 1, object->record));
    if (!bone || !bone->node) return GAIT_OK;
    gt_fbx_array points, weights;
    GT_TRY(gt_fbx_read_array(file, gt_fbx_child(object->record, "Indexes"), &points));
    GT_TRY(gt_fbx_read_array(file, gt_fbx_child(object->record, "Weights"), &weights));
    if (points.count != weights.count)
        return GT_FBX_BAD(file, object->record->offset,
                          "the cluster of \"%s\" has %d points and %d weights", bone->name,
                          points.count, weights.count);
    GT_TRY(add_cluster(file, geometry, bone->node));
    for (int i = 0; i < points.count; i++) {
        int point = gt_fbx_index(points.items[i], geometry->point_count);
        if (point != GAIT_NONE && weights.items[i] > 0)
            add_influence(&geometry->influences[point], (uint16_t)(bone->node - importer->nodes),
                          (float)weights.items[i]);
    }
    return read_inverse_bind(importer, object->record, geometry->owner, geometry->clusters);
}

/* A point that no bone moves stays with the mesh's node, which then becomes a joint. */
static gait_status bind_loose_points(gt_fbx_importer *importer, gt_fbx_geometry *geometry) {
    bool has_loose = false;
    for (int i = 0; i < geometry->polygon_starts[geometry->polygon_count]; i++) {
        gt_fbx_influences *point = &geometry->influences[geometry->corners[i]];
        if (point->weights[0] > 0) continue;
        add_influence(point, (uint16_t)(geometry->owner - importer->nodes), 1);
        has_loose = true;
    }
    return has_loose ? add_cluster(importer->file, geometry, geometry->owner) : GAIT_OK;
}

gait_status gt_fbx_read_weights(gt_fbx_importer *importer, gt_fbx_geometry *geometry) {
    const gt_fbx_graph *graph = &importer->graph;
    const gt_fbx_object *skin = gt_fbx_source(graph, geometry->object, "Skin");
    if (!skin) skin = gt_fbx_source(graph, geometry->owner->object, "Skin");
    if (!skin) return GAIT_OK;
    GT_FBX_EACH_LINK (link, graph, skin->sources, "Cluster")
        GT_TRY(read_cluster(importer, link->object, geometry));
    if (!geometry->influences) return GAIT_OK;
    for (int i = 0; i < geometry->point_count; i++)
        normalise(&geometry->influences[i]);
    GT_TRY(bind_loose_points(importer, geometry));
    const char *method = gt_fbx_text(gt_fbx_child(skin->record, "SkinningType"), 0);
    if (!gt_fbx_equal(method, "DualQuaternion") && !gt_fbx_equal(method, "Blend")) return GAIT_OK;
    return GT_FBX_NOTIFY(importer,
                         "The mesh \"%s\" has dual-quaternion skinning, which becomes linear, as "
                         "glTF has no other.",
                         geometry->owner->object->name);
}
