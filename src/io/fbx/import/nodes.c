/* Makes the draft's nodes from the file's models. */
#include "io/fbx/import/importer.h"

#include "core/limits.h"

/* Of several parents, the first counts. */
static gt_fbx_object *parent_of(const gt_fbx_graph *graph, const gt_fbx_object *model) {
    GT_FBX_EACH_LINK (link, graph, model->destinations, "Model") {
        if (!*link->property) return link->object;
        graph->file->work++;
    }
    return NULL;
}

/* Some files list the editor's own cameras, outside the hierarchy. */
static bool is_part_of_scene(const gt_fbx_graph *graph, const gt_fbx_object *object) {
    if (!gt_fbx_is(object, "Model")) return false;
    bool is_camera = gt_fbx_is(object, "Camera") || gt_fbx_is(object, "CameraSwitcher");
    return !is_camera || object->is_in_root || parent_of(graph, object) ||
           gt_fbx_source(graph, object, "Model");
}

static gait_status add_subtree(gt_fbx_importer *importer, gt_fbx_object *model, gt_fbx_node *parent,
                               int depth) {
    const gt_fbx_graph *graph = &importer->graph;
    if (depth >= GT_MAX_DEPTH)
        return GT_FBX_FAIL(importer->file, model->record->offset, GAIT_ERROR_LIMIT,
                           "the hierarchy is past the limit of %d levels", GT_MAX_DEPTH);
    gt_fbx_node *node = &importer->nodes[importer->node_count++];
    node->object = model;
    node->parent = parent;
    node->top = parent ? parent->top : node;
    node->helper = GAIT_NONE;
    model->node = node;
    gt_fbx_read_transform(graph, &importer->space, node);
    GT_FBX_EACH_LINK (link, graph, model->sources, "Model") {
        GT_TRY(gt_fbx_spend(importer->file, 1, model->record));
        if (!link->object->node && parent_of(graph, link->object) == model)
            GT_TRY(add_subtree(importer, link->object, node, depth + 1));
    }
    return gt_fbx_spend(importer->file, 1, model->record);
}

static gait_status list_nodes(gt_fbx_importer *importer) {
    const gt_fbx_graph *graph = &importer->graph;
    gt_fbx_object *end = graph->objects + graph->count;
    int count = 0;
    for (gt_fbx_object *object = graph->objects; object < end; object++)
        if (is_part_of_scene(graph, object) && ++count > GT_MAX_NODES)
            return GT_FBX_FAIL(importer->file, object->record->offset, GAIT_ERROR_LIMIT,
                               "the file is past the limit of %d nodes", GT_MAX_NODES);
    GT_FBX_NEW(importer->file, importer->nodes, count);
    for (gt_fbx_object *object = graph->objects; object < end; object++)
        if (is_part_of_scene(graph, object) && !parent_of(graph, object))
            GT_TRY(add_subtree(importer, object, NULL, 0));
    for (gt_fbx_object *object = graph->objects; object < end; object++)
        if (is_part_of_scene(graph, object) && !object->node)
            return GT_FBX_BAD(importer->file, object->record->offset,
                              "the ancestors of \"%s\" form a cycle", object->name);
    return GAIT_OK;
}

static bool is_uneven(const double *scale) {
    double slack = GT_FBX_TOLERANCE * fabs(scale[0]);
    return fabs(scale[1] - scale[0]) > slack || fabs(scale[2] - scale[0]) > slack;
}

static void evaluate_scale(const void *property, double time, double *value) {
    gt_vec scale = gt_fbx_property_at(property, time);
    memcpy(value, &scale, sizeof scale);
}

/* Marks the nodes that a take scales non-uniformly, if they have a child that does not inherit
 * scale as glTF does. */
static gait_status survey_take(gt_fbx_baker *baker, const gt_fbx_take *take) {
    static const gt_fbx_part part = {GT_FBX_SCALE, 0, 3};
    for (const gt_fbx_animated *each = take->animated; each; each = each->next_of_take) {
        gt_fbx_node *node = each->object->node;
        if (!node || !node->is_divisor || !gt_fbx_equal(each->name, "Lcl Scaling")) continue;
        gt_fbx_property scale = node->properties[GT_FBX_SCALING];
        scale.animated = each;
        GT_TRY(gt_fbx_bake_depend(baker, each));
        GT_TRY(gt_fbx_bake_sample(baker, take,
                                  &(gt_fbx_function){evaluate_scale, &scale, &part, 1, 3}));
        for (int i = 0; i < baker->sample_count; i++)
            node->scales_unevenly |= is_uneven(baker->samples + (size_t)i * baker->stride + 1);
    }
    return GAIT_OK;
}

/* A node needs a helper if it must not be sheared by its parent's scale, and that scale is ever
 * uneven. An even scale commutes with the node's rotation, and is undone in its own scale. */
static gait_status assign_helpers(gt_fbx_importer *importer, int *total) {
    gt_fbx_baker baker = {.graph = &importer->graph};
    for (const gt_fbx_take *take = importer->takes; take; take = take->next)
        GT_TRY(survey_take(&baker, take));
    *total = importer->node_count;
    for (int i = 0; i < importer->node_count; i++) {
        gt_fbx_node *node = &importer->nodes[i];
        gt_vec rest = node->properties[GT_FBX_SCALING].rest;
        node->scales_unevenly |= is_uneven((double[]){rest.x, rest.y, rest.z}) ||
                                 (node->scale_source && node->scale_source->scales_unevenly);
        if (node->inheritance != GT_FBX_ALONG_PARENT_AXES && node->parent->scales_unevenly)
            node->helper = (*total)++;
    }
    return GAIT_OK;
}

gait_status gt_fbx_add_nodes(gt_fbx_importer *importer) {
    gt_fbx_file *file = importer->file;
    int total;
    GT_TRY(gt_fbx_read_space(&importer->graph, &importer->space));
    GT_TRY(list_nodes(importer));
    GT_TRY(assign_helpers(importer, &total));
    const char **names;
    int *parents;
    gait_transform *rests;
    GT_FBX_NEW(file, names, total);
    GT_FBX_NEW(file, parents, total);
    GT_FBX_NEW(file, rests, total);
    for (int i = 0; i < importer->node_count; i++) {
        gt_fbx_node *node = &importer->nodes[i];
        gt_fbx_local local = gt_fbx_local_at(&importer->space, node, 0);
        gt_affine above = node->parent ? node->parent->world : GT_AFFINE_IDENTITY;
        names[i] = node->object->name;
        parents[i] = node->parent ? (int)(node->parent - importer->nodes) : GAIT_NONE;
        rests[i] = gt_trs_floats(&local.node);
        if (node->helper != GAIT_NONE) {
            gt_trs helper = {{0, 0, 0}, GT_QUAT_IDENTITY, local.helper_scale};
            gt_affine unscale = gt_affine_compose(&helper);
            above = gt_affine_mul(&above, &unscale);
            names[node->helper] = gt_format(&file->arena, "%s_ScaleHelper", names[i]);
            if (!names[node->helper]) return GT_NO_MEMORY(file->error);
            parents[node->helper] = parents[i];
            rests[node->helper] = gt_trs_floats(&helper);
            parents[i] = node->helper;
        }
        gt_affine own = gt_affine_compose(&local.node);
        node->world = gt_affine_mul(&above, &own);
    }
    return gait_scene_add_nodes(importer->draft, names, parents, rests, total, file->error);
}
