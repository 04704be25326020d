/* The writer's lifetime, and the data that is added to it. */
#include "io/gltf/writer.h"

#include <string.h>

/* Members that later steps make anew. Here they only get their place in the order. */
static bool is_rewritten(const char *key) {
    static const char *const keys[] = {"accessors", "animations", "buffers", "bufferViews"};
    for (int i = 0; i < GT_COUNT(keys); i++)
        if (strcmp(key, keys[i]) == 0) return true;
    return false;
}

gait_status gt_writer_begin(gt_writer *writer, gt_arena *arena, const gait_scene *scene,
                            gait_error *error) {
    static const gt_document none;
    const gt_document *source = gt_document_of(scene);
    *writer = (gt_writer){.arena = arena,
                          .scene = scene,
                          .source = source ? source : &none,
                          .tree = gt_tree_make(arena)};
    gt_tree *tree = &writer->tree;
    writer->root = gt_tree_object(tree);
    GT_JSON_EACH (member, writer->source->json)
        gt_tree_set(tree, writer->root, member->key,
                    is_rewritten(member->key) ? NULL : gt_tree_copy(tree, member));
    if (!source) {
        gt_tree_node *asset = gt_tree_open(tree, writer->root, "asset", GT_JSON_OBJECT);
        gt_tree_set_text(tree, asset, "version", "2.0");
        gt_tree_set_text(tree, asset, "generator", "gait " GAIT_VERSION);
    }
    GT_TRY(gt_find_fates(writer, error));
    gt_write_nodes(writer);
    gt_write_skins(writer);
    return GAIT_OK;
}

int gt_writer_add_view(gt_writer *writer, gt_bytes bytes, int target) {
    gt_tree_node *view = gt_tree_object(&writer->tree);
    gt_writer_put(writer, view, bytes);
    if (target != 0) gt_tree_set_whole(&writer->tree, view, "target", target);
    return gt_slots_add(&writer->tree, &writer->views, view);
}

/* As doubles, since readers compare them with the floats in doubles. */
static void write_bounds(gt_tree *tree, gt_tree_node *json, gt_numbers numbers) {
    double low[16], high[16];
    const float *at = numbers.data;
    for (int i = 0; i < numbers.width; i++)
        low[i] = high[i] = at[i];
    for (size_t element = 0; element < numbers.count; element++) {
        for (int i = 0; i < numbers.width; i++, at++) {
            low[i] = gt_min(low[i], *at);
            high[i] = gt_max(high[i], *at);
        }
    }
    gt_tree_set(tree, json, "min", gt_tree_doubles(tree, low, numbers.width));
    gt_tree_set(tree, json, "max", gt_tree_doubles(tree, high, numbers.width));
}

int gt_writer_add_accessor(gt_writer *writer, gt_numbers numbers) {
    static const char *const types[] = {[1] = "SCALAR", "VEC2",       "VEC3",
                                        "VEC4",         [9] = "MAT3", [16] = "MAT4"};
    gt_tree *tree = &writer->tree;
    size_t size = numbers.count * (size_t)numbers.width * gt_component_size(numbers.component);
    int view =
        gt_writer_add_view(writer, (gt_bytes){(unsigned char *)numbers.data, size}, numbers.target);
    gt_tree_node *json = gt_tree_object(tree);
    gt_slots_link(tree, &writer->views, json, "bufferView", view);
    gt_tree_set_whole(tree, json, "componentType", numbers.component);
    gt_tree_set_whole(tree, json, "count", (int64_t)numbers.count);
    gt_tree_set_text(tree, json, "type", types[numbers.width]);
    if (numbers.bounded) write_bounds(tree, json, numbers);
    return gt_slots_add(tree, &writer->accessors, json);
}

void gt_write_name(gt_tree *tree, gt_tree_node *json, const gt_json *source, const char *name) {
    if (gt_json_says(source, "name", name)) return;
    if (*name)
        gt_tree_set_text(tree, json, "name", name);
    else if (gt_json_text(source, "name"))
        gt_tree_remove(json, "name");
}
