/* Writes what changed in nodes, scenes and skins, and leaves the rest as it was spelled. */
#include "io/gltf/writer.h"

#include <string.h>

static bool same_floats(const void *a, const void *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (((const float *)a)[i] != ((const float *)b)[i]) return false;
    return true;
}

static const float *part_of(const gait_transform *transform, int property) {
    const void *parts[] = {&transform->translation, &transform->rotation, &transform->scale};
    return parts[property];
}

/* glTF lets no node with a matrix be animated. */
static void write_rest(gt_writer *writer, gt_tree_node *json, int node, bool animated) {
    static const gait_transform identity = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    const gait_transform *rest = &writer->scene->nodes[node].rest;
    const gait_transform *old =
        node < writer->source->nodes.count ? &writer->source->rests[node] : &identity;
    bool has_matrix = gt_tree_get(json, "matrix");
    if (same_floats(rest, old, sizeof *rest / sizeof(float)) && !(has_matrix && animated)) return;
    gt_tree_remove(json, "matrix");
    for (int property = 0; property < GT_PROPERTIES; property++) {
        const float *part = part_of(rest, property);
        int width = gt_property_width(property);
        if (!has_matrix && same_floats(part, part_of(old, property), (size_t)width)) continue;
        gait_quat unit = gt_quat_floats(gt_quat_unit(gt_quat_from(rest->rotation)));
        if (property == GAIT_PROPERTY_ROTATION && !gt_is_unit_rotation(part))
            part = (const float *)&unit;
        if (same_floats(part, part_of(&identity, property), (size_t)width))
            gt_tree_remove(json, gt_property_name(property));
        else
            gt_tree_set(&writer->tree, json, gt_property_name(property),
                        gt_tree_floats(&writer->tree, part, width));
    }
}

static int old_parent(const gt_writer *writer, int node) {
    return node < writer->source->nodes.count ? writer->source->parents[node] : GAIT_NONE;
}

static void remove_child(gt_tree_node *parent, int node) {
    gt_tree_node *children = gt_tree_get(parent, "children");
    for (int i = gt_tree_count(children) - 1; i >= 0; i--)
        if ((int)gt_tree_as_whole(gt_tree_at(children, i)) == node) gt_tree_remove_at(children, i);
    if (gt_tree_count(children) == 0) gt_tree_remove(parent, "children");
}

static void write_parent(gt_writer *writer, gt_tree_node *nodes, int node) {
    gt_tree *tree = &writer->tree;
    int from = old_parent(writer, node), to = writer->scene->nodes[node].parent;
    if (from == to) return;
    if (from != GAIT_NONE) remove_child(gt_tree_at(nodes, from), node);
    if (to != GAIT_NONE)
        gt_tree_push(tree, gt_tree_open(tree, gt_tree_at(nodes, to), "children", GT_JSON_ARRAY),
                     gt_tree_whole(tree, node));
}

int gt_top_of(const gait_scene *scene, int node) {
    while (scene->nodes[node].parent != GAIT_NONE)
        node = scene->nodes[node].parent;
    return node;
}

/* What one of the file's scenes has to do with a node. */
enum { WAS_TOP = 1, IS_TOP = 2 };

static void list_top(gt_writer *writer, gt_tree_node *tops, unsigned char *marks, int node) {
    int top = gt_top_of(writer->scene, node);
    if (!(marks[top] & IS_TOP))
        gt_tree_push(&writer->tree, tops, gt_tree_whole(&writer->tree, top));
    marks[top] |= IS_TOP;
}

/* A scene goes on showing every node that it showed, wherever that now hangs. The main one also
 * shows the added nodes. */
static void write_scene(gt_writer *writer, gt_tree_node *json, bool is_main, unsigned char *marks) {
    const gait_scene *scene = writer->scene;
    gt_tree_node *old = gt_tree_get(json, "nodes"), *tops = gt_tree_array(&writer->tree);
    memset(marks, 0, (size_t)scene->node_count);
    for (int i = 0; i < gt_tree_count(old); i++) {
        int node = (int)gt_tree_as_whole(gt_tree_at(old, i));
        marks[node] |= WAS_TOP;
        list_top(writer, tops, marks, node);
    }
    for (int node = 0; node < scene->node_count; node++) {
        bool added = node >= writer->source->nodes.count;
        if (!added && old_parent(writer, node) == scene->nodes[node].parent) continue;
        int old_top = node;
        while (old_parent(writer, old_top) != GAIT_NONE)
            old_top = old_parent(writer, old_top);
        if (added ? is_main : marks[old_top] & WAS_TOP) list_top(writer, tops, marks, node);
    }
    gt_tree_set_list(&writer->tree, json, "nodes", tops);
}

static void write_scenes(gt_writer *writer, unsigned char *marks) {
    gt_tree *tree = &writer->tree;
    bool changed = writer->scene->node_count > writer->source->nodes.count;
    for (int node = 0; node < writer->scene->node_count; node++)
        changed |= old_parent(writer, node) != writer->scene->nodes[node].parent;
    if (!writer->source->json && changed) {
        gt_tree_set_whole(tree, writer->root, "scene", 0);
        gt_tree_push(tree, gt_tree_open(tree, writer->root, "scenes", GT_JSON_ARRAY),
                     gt_tree_object(tree));
    }
    gt_tree_node *scenes = gt_tree_get(writer->root, "scenes");
    int shown = (int)gt_tree_as_whole(gt_tree_get(writer->root, "scene"));
    for (int i = 0; changed && i < gt_tree_count(scenes); i++)
        write_scene(writer, gt_tree_at(scenes, i), i == shown, marks);
}

void gt_write_nodes(gt_writer *writer) {
    const gait_scene *scene = writer->scene;
    gt_tree *tree = &writer->tree;
    unsigned char *marks = gt_arena_alloc(writer->arena, (size_t)scene->node_count, 1);
    tree->failed |= !marks;
    if (tree->failed || scene->node_count == 0) return;
    for (int i = 0; i < scene->animation_count; i++)
        for (int j = 0; j < scene->animations[i].track_count; j++)
            if (scene->animations[i].tracks[j].node != GAIT_NONE)
                marks[scene->animations[i].tracks[j].node] = true;
    gt_tree_node *nodes = gt_tree_open(tree, writer->root, "nodes", GT_JSON_ARRAY);
    for (int node = 0; node < scene->node_count; node++) {
        const gt_json *source =
            node < writer->source->nodes.count ? writer->source->nodes.items[node] : NULL;
        gt_tree_node *json =
            source ? gt_tree_at(nodes, node) : gt_tree_push(tree, nodes, gt_tree_object(tree));
        gt_write_name(tree, json, source, scene->nodes[node].name);
        write_rest(writer, json, node, marks[node]);
    }
    for (int node = 0; node < scene->node_count; node++)
        write_parent(writer, nodes, node);
    write_scenes(writer, marks);
}

static int write_binds(gt_writer *writer, const gt_skin *skin, const gt_source_skin *source) {
    if (source && source->skin.count == skin->count &&
        same_floats(source->skin.inverse_binds, skin->inverse_binds, 16 * (size_t)skin->count))
        return source->binds;
    return gt_writer_add_accessor(writer, (gt_numbers){.data = skin->inverse_binds,
                                                       .count = (size_t)skin->count,
                                                       .width = 16,
                                                       .component = GT_FLOAT});
}

void gt_write_skins(gt_writer *writer) {
    gt_tree *tree = &writer->tree;
    for (int i = 0; i < writer->scene->skin_count; i++) {
        const gt_skin *skin = &writer->scene->skins[i];
        const gt_source_skin *source =
            i < writer->source->skin_count ? &writer->source->skins[i] : NULL;
        gt_tree_node *skins = gt_tree_open(tree, writer->root, "skins", GT_JSON_ARRAY);
        gt_tree_node *json =
            source ? gt_tree_at(skins, i) : gt_tree_push(tree, skins, gt_tree_object(tree));
        gt_tree_node *joints = gt_tree_set(tree, json, "joints", gt_tree_array(tree));
        for (int j = 0; j < skin->count; j++)
            gt_tree_push(tree, joints, gt_tree_whole(tree, skin->joints[j]));
        if (skin->skeleton == GAIT_NONE)
            gt_tree_remove(json, "skeleton");
        else
            gt_tree_set_whole(tree, json, "skeleton", skin->skeleton);
        int binds = write_binds(writer, skin, source);
        if (binds != GAIT_NONE)
            gt_slots_link(tree, &writer->accessors, json, "inverseBindMatrices", binds);
    }
}
