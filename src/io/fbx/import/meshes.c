/* Writes each node's mesh, with a primitive for each material. */
#include "io/fbx/import/primitive.h"

typedef struct object_list {
    gt_fbx_object **items;
    int count;
} object_list;

/* Polygons refer to a node's materials and textures by the order of their connections. */
static gait_status list_sources(const gt_fbx_graph *graph, const gt_fbx_node *node,
                                const char *type, object_list *list) {
    int count = 0;
    GT_FBX_EACH_LINK (link, graph, node->object->sources, type)
        count++;
    *list = (object_list){NULL, 0};
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
    GT_FBX_NEW(graph->file, list->items, count);
    GT_FBX_EACH_LINK (link, graph, node->object->sources, type)
        list->items[list->count++] = link->object;
    return GAIT_OK;
}

static int index_at(const gt_fbx_geometry *geometry, const gt_fbx_attribute *attribute, int polygon,
                    int count) {
    const double *value =
        gt_fbx_attribute_at(geometry, attribute, polygon, geometry->polygon_starts[polygon]);
    return value ? gt_fbx_index(*value, count) : GAIT_NONE;
}

static gait_status write_shapes(gt_fbx_importer *importer, const gt_fbx_geometry *geometry,
                                gt_tree_node *mesh) {
    gt_tree *tree = &importer->writer.tree;
    gt_tree_node *names = gt_tree_array(tree);
    for (const gt_fbx_channel *channel = geometry->channels; channel; channel = channel->next)
        for (int i = 0; i < channel->shape_count; i++)
            gt_tree_push(tree, names, gt_tree_text(tree, channel->shapes[i].name));
    gt_tree_set(tree, gt_tree_open(tree, mesh, "extras", GT_JSON_OBJECT), "targetNames", names);
    double *weights;
    GT_FBX_NEW(importer->file, weights, geometry->shape_count);
    gt_fbx_shape_weights_at(geometry, 0, weights);
    gt_tree_set(tree, mesh, "weights", gt_tree_doubles(tree, weights, geometry->shape_count));
    return GAIT_OK;
}

static gait_status write_primitives(gt_fbx_importer *importer, const gt_fbx_node *node,
                                    gt_tree_node *primitives) {
    gt_tree *tree = &importer->writer.tree;
    const gt_fbx_geometry *geometry = node->geometry;
    object_list materials, textures;
    gt_fbx_mesher mesher;
    GT_TRY(list_sources(&importer->graph, node, "Material", &materials));
    GT_TRY(list_sources(&importer->graph, node, "Texture", &textures));
    GT_TRY(gt_fbx_start_mesher(&mesher, importer, node));
    int slot_count = gt_imax(materials.count, 1);
    int *firsts, *next; /* A list of polygons for each material. */
    GT_FBX_NEW(importer->file, firsts, slot_count);
    GT_FBX_NEW(importer->file, next, geometry->polygon_count);
    for (int slot = 0; slot < slot_count; slot++)
        firsts[slot] = GAIT_NONE;
    for (int polygon = geometry->polygon_count - 1; polygon >= 0; polygon--) {
        if (geometry->polygon_starts[polygon + 1] - geometry->polygon_starts[polygon] < 3) continue;
        int slot = gt_imax(index_at(geometry, &geometry->materials, polygon, slot_count), 0);
        next[polygon] = firsts[slot];
        firsts[slot] = polygon;
    }
    for (int slot = 0; slot < slot_count; slot++) {
        if (firsts[slot] == GAIT_NONE) continue;
        gt_tree_node *json = gt_tree_push(tree, primitives, gt_tree_object(tree));
        int uv_sets = 0;
        if (materials.count > 0) {
            gt_fbx_object *object = materials.items[slot];
            int texture = index_at(geometry, &geometry->textures, firsts[slot], textures.count);
            GT_TRY(gt_fbx_write_material(importer, object, geometry,
                                         texture == GAIT_NONE ? NULL : textures.items[texture]));
            gt_tree_set_whole(tree, json, "material", object->material->index);
            uv_sets = object->material->uv_sets;
        }
        GT_TRY(gt_fbx_write_primitive(&mesher, firsts[slot], next, uv_sets, json));
    }
    return GAIT_OK;
}

static gait_status write_mesh(gt_fbx_importer *importer, const gt_fbx_node *node, int *index) {
    gt_tree *tree = &importer->writer.tree;
    const gt_fbx_geometry *geometry = node->geometry;
    gt_tree_node *json = gt_fbx_append(&importer->writer, "meshes", index);
    gt_write_name(tree, json, NULL,
                  (*geometry->object->name ? geometry->object : node->object)->name);
    for (const gt_fbx_cluster *cluster = geometry->clusters; cluster; cluster = cluster->next)
        cluster->bone->joint = cluster->binding->joint;
    GT_TRY(write_primitives(importer, node, gt_tree_open(tree, json, "primitives", GT_JSON_ARRAY)));
    return geometry->shape_count > 0 ? write_shapes(importer, geometry, json) : GAIT_OK;
}

/* Two instances share a glTF mesh if they have the same geometric transform and materials. */
static bool look_alike(const gt_fbx_graph *graph, const gt_fbx_node *a, const gt_fbx_node *b) {
    /* NOLINTNEXTLINE(*-memory-comparison,cert-*): a false "no" only costs a copy */
    if (memcmp(&a->geometric, &b->geometric, sizeof a->geometric) != 0) return false;
    const gt_fbx_link *other = gt_fbx_find_link(graph, b->object->sources, "Material");
    GT_FBX_EACH_LINK (link, graph, a->object->sources, "Material") {
        if (!other || other->object != link->object) return false;
        other = gt_fbx_find_link(graph, other->next, "Material");
    }
    return !other;
}

gait_status gt_fbx_write_meshes(gt_fbx_importer *importer) {
    gt_tree *tree = &importer->writer.tree;
    const char *first_hidden = NULL;
    int hidden_count = 0;
    for (int i = 0; i < importer->node_count; i++) {
        const gt_fbx_node *node = &importer->nodes[i];
        gt_fbx_geometry *geometry = node->geometry;
        if (!geometry) continue;
        if (gt_fbx_scalar(&importer->graph, node->object, "Visibility", 1) == 0) {
            if (hidden_count == 0) first_hidden = node->object->name;
            hidden_count++;
        }
        int index = geometry->mesh;
        GT_TRY(gt_fbx_spend(importer->file, 1, node->object->record));
        if (node == geometry->owner || !look_alike(&importer->graph, node, geometry->owner))
            GT_TRY(write_mesh(importer, node, &index));
        if (node == geometry->owner) geometry->mesh = index;
        gt_tree_node *json = gt_tree_at(gt_tree_get(importer->writer.root, "nodes"), i);
        gt_tree_set_whole(tree, json, "mesh", index);
        if (geometry->skin != GAIT_NONE) gt_tree_set_whole(tree, json, "skin", geometry->skin);
    }
    if (hidden_count == 0) return GAIT_OK;
    return GT_FBX_NOTIFY(importer,
                         "Hidden meshes are kept, and will show, as plain glTF cannot hide one: "
                         "\"%s\", of %d in all.",
                         first_hidden, hidden_count);
}
