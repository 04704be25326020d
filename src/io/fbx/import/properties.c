/* Bakes animated user properties, and writes them as the curves of gaitClip. */
#include "io/fbx/import/properties.h"

#include "core/text.h"
#include "io/gltf/extras.h"
#include "scene/curves.h"

static void evaluate_property(const void *property, double time, double *value) {
    gt_vec vector = gt_fbx_property_at(property, time);
    memcpy(value, &vector, sizeof vector);
}

/* Appends a curve for each number of a property. A vector's are named as glTF's pointers are. */
static gait_status bake_property(gt_fbx_importer *importer, gt_fbx_baker *baker,
                                 const gt_fbx_take *take, int node, const gt_fbx_animated *animated,
                                 gt_fbx_user_curve ***end) {
    static const gt_fbx_part parts[] = {
        {GT_FBX_WEIGHTS, 0, 1}, {GT_FBX_WEIGHTS, 1, 1}, {GT_FBX_WEIGHTS, 2, 1}};
    gt_fbx_file *file = importer->file;
    const gt_fbx_object *object = animated->object;
    int width = gt_fbx_user_property_width(&importer->graph, object, animated->name);
    if (width == 0) return gt_fbx_spend(file, 1, take->record);
    gt_fbx_property property = {
        .rest = gt_fbx_vector(&importer->graph, object, animated->name, (gt_vec){0, 0, 0}),
        .animated = animated};
    baker->extra_cost = 0;
    GT_TRY(gt_fbx_bake_depend(baker, animated));
    gt_fbx_function function = {evaluate_property, &property, parts, width, GT_COUNT(parts)};
    GT_TRY(gt_fbx_bake_sample(baker, take, &function));
    const double rests[] = {property.rest.x, property.rest.y, property.rest.z};
    const char *suffixes[] = {width == 1 ? "" : "/0", "/1", "/2"};
    for (int i = 0; i < width && i < GT_COUNT(parts); i++) {
        gt_fbx_user_curve *curve;
        GT_FBX_NEW(file, curve, 1);
        GT_TRY(gt_fbx_bake_reduce(baker, &parts[i], &curve->keys));
        curve->name = gt_format(importer->writer.arena, "%.200s.%.200s%s",
                                importer->draft->nodes[node].name, animated->name, suffixes[i]);
        if (!curve->name) return GT_NO_MEMORY(file->error);
        curve->node = node;
        curve->leaves_rest = curve->keys.count > 1 || curve->keys.values[0] != (float)rests[i];
        **end = curve;
        *end = &curve->next;
        GT_TRY(gt_fbx_spend(file, GT_FBX_ACCESSOR_COST, take->record));
    }
    return GAIT_OK;
}

gait_status gt_fbx_bake_properties(gt_fbx_importer *importer, gt_fbx_baker *baker,
                                   const gt_fbx_take *take, gt_fbx_user_curve **curves) {
    *curves = NULL;
    for (int node = 0; node < importer->node_count; node++)
        for (const gt_fbx_animated *each = importer->nodes[node].object->animated; each;
             each = each->next_of_object)
            GT_TRY(bake_property(importer, baker, take, node, each, &curves));
    return GAIT_OK;
}

void gt_fbx_write_properties(gt_tree *tree, const gt_fbx_user_curve *curves,
                             const gt_name_table *wanted, gt_tree_node *animation) {
    for (const gt_fbx_user_curve *curve = curves; curve; curve = curve->next) {
        if (gt_name_table_find(wanted, curve->name) == GAIT_NONE) continue;
        gt_tree_node *extras = gt_tree_open(tree, animation, "extras", GT_JSON_OBJECT);
        gt_tree_node *clip = gt_tree_open(tree, extras, GT_CLIP_EXTRA, GT_JSON_OBJECT);
        gt_tree_set_whole(tree, clip, "version", GT_EXTRAS_VERSION);
        const gt_fbx_keys *keys = &curve->keys;
        gt_track track =
            gt_curve_track(keys->times, keys->values, keys->count,
                           keys->is_stepped ? GAIT_INTERPOLATION_STEP : GAIT_INTERPOLATION_LINEAR);
        gt_tree_push(tree, gt_tree_open(tree, clip, "curves", GT_JSON_ARRAY),
                     gt_curve_extra(tree, curve->name, &track));
    }
}
