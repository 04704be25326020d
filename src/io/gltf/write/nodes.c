/* Writes the changes to nodes, scenes and skins. Whatever has not changed keeps its spelling from
 * the source. */
#include "io/gltf/writer.h"

#include <string.h>

/* A squared length this close to 1 is only rounding, which is not worth changing a key for. */
#define UNIT_TOLERANCE 1e-5

bool gt_is_unit_rotation(const float *q) {
    gt_quat rotation = {q[0], q[1], q[2], q[3]};
    return fabs(gt_quat_dot(rotation, rotation) - 1) <= UNIT_TOLERANCE;
}

void gt_write_name(gt_tree *tree, gt_tree_node *json, const gt_json *source, const char *name) {
    if (gt_json_says(source, "name", name)) return;
    if (*name)
        gt_tree_set_text(tree, json, "name", name);
    else if (gt_json_text(source, "name"))
        gt_tree_remove(json, "name");
}

static bool same_floats(const void *a, const void *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (((const float *)a)[i] != ((const float *)b)[i]) return false;
    return true;
}

static const float *property_floats(const gait_transform *transform, int property) {
    const void *parts[] = {&transform->translation, &transform->rotation, &transform->scale};
    return parts[property];
}

/* Writes a node's rest transform if it has changed. glTF does not allow an animated node to have a
 * matrix, so that becomes translation, rotation and scale. */
static void write_rest(gt_writer *writer, gt_tree_node *json, int node, bool animated) {
    static const gait_transform identity = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    const gait_transform *rest = &writer->scene->nodes[node].rest;
    const gait_transform *old =
        node < writer->source->nodes.count ? &writer->source->rests[node] : &identity;
    bool has_matrix = gt_tree_get(json, "matrix");
    if (same_floats(rest, old, sizeof *rest / sizeof(float)) && !(has_matrix && animated)) return;
    gt_tree_remove(json, "matrix");
    for (int property = 0; property < GT_PROPERTIES; property++) {
        const float *part = property_floats(rest, property);
        int width = gt_property_width(property);
        if (!has_matrix && same_floats(part, property_floats(old, property), (size_t)width))
            continue;
        gait_quat unit = gt_quat_floats(gt_quat_unit(gt_quat_from(rest->rotation)));
        if (property == GAIT_PROPERTY_ROTATION && !gt_is_unit_rotation(part))
            part = (const float *)&unit;
        if (same_floats(part, property_floats(&identity, property), (size_t)width))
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
    int from = old_parent(writer, node);
    int to = writer->scene->nodes[node].parent;
    if (from == to) return;
    if (from != GAIT_NONE) remove_child(gt_tree_at(nodes, from), node);
    if (to != GAIT_NONE)
        gt_tree_push(tree, gt_tree_open(tree, gt_tree_at(nodes, to), "children", GT_JSON_ARRAY),
                     gt_tree_whole(tree, node));
}

/* The topmost ancestor of a node, which may be the node itself. */
static int topmost_ancestor(const gait_scene *scene, int node) {
    while (scene->nodes[node].parent != GAIT_NONE)
        node = scene->nodes[node].parent;
    return node;
}

/* Flags for whether a node was, and now is, a root of one of the file's scenes. */
enum { WAS_ROOT = 1, IS_ROOT = 2 };

static void list_root(gt_writer *writer, gt_tree_node *roots, unsigned char *flags, int node) {
    int top = topmost_ancestor(writer->scene, node);
    if (!(flags[top] & IS_ROOT))
        gt_tree_push(&writer->tree, roots, gt_tree_whole(&writer->tree, top));
    flags[top] |= IS_ROOT;
}

/* Updates a glTF scene's roots, so that it still includes every node that it did, wherever that is
 * now parented. The default scene also gets the added nodes. */
static void write_scene(gt_writer *writer, gt_tree_node *json, bool is_main, unsigned char *flags) {
    const gait_scene *scene = writer->scene;
    gt_tree_node *old = gt_tree_get(json, "nodes");
    gt_tree_node *roots = gt_tree_array(&writer->tree);
    memset(flags, 0, (size_t)scene->node_count);
    for (int i = 0; i < gt_tree_count(old); i++) {
        int node = (int)gt_tree_as_whole(gt_tree_at(old, i));
        flags[node] |= WAS_ROOT;
        list_root(writer, roots, flags, node);
    }
    for (int node = 0; node < scene->node_count; node++) {
        bool added = node >= writer->source->nodes.count;
        if (!added && old_parent(writer, node) == scene->nodes[node].parent) continue;
        int old_root = node;
        while (old_parent(writer, old_root) != GAIT_NONE)
            old_root = old_parent(writer, old_root);
        if (added ? is_main : flags[old_root] & WAS_ROOT) list_root(writer, roots, flags, node);
    }
    gt_tree_set_list(&writer->tree, json, "nodes", roots);
}

static void write_scenes(gt_writer *writer, unsigned char *flags) {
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
    int default_scene = (int)gt_tree_as_whole(gt_tree_get(writer->root, "scene"));
    for (int i = 0; changed && i < gt_tree_count(scenes); i++)
        write_scene(writer, gt_tree_at(scenes, i), i == default_scene, flags);
}

void gt_write_nodes(gt_writer *writer) {
    const gait_scene *scene = writer->scene;
    gt_tree *tree = &writer->tree;
    unsigned char *flags = gt_arena_alloc(writer->arena, (size_t)scene->node_count, 1);
    tree->failed |= !flags;
    if (tree->failed || scene->node_count == 0) return;
    for (int i = 0; i < scene->animation_count; i++)
        for (int j = 0; j < scene->animations[i].track_count; j++)
            if (scene->animations[i].tracks[j].node != GAIT_NONE)
                flags[scene->animations[i].tracks[j].node] = true;
    gt_tree_node *nodes = gt_tree_open(tree, writer->root, "nodes", GT_JSON_ARRAY);
    for (int node = 0; node < scene->node_count; node++) {
        const gt_json *source =
            node < writer->source->nodes.count ? writer->source->nodes.items[node] : NULL;
        gt_tree_node *json =
            source ? gt_tree_at(nodes, node) : gt_tree_push(tree, nodes, gt_tree_object(tree));
        gt_write_name(tree, json, source, scene->nodes[node].name);
        write_rest(writer, json, node, flags[node]);
    }
    for (int node = 0; node < scene->node_count; node++)
        write_parent(writer, nodes, node);
    write_scenes(writer, flags);
}

static int write_inverse_binds(gt_writer *writer, const gt_skin *skin,
                               const gt_source_skin *source) {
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
        int binds = write_inverse_binds(writer, skin, source);
        if (binds != GAIT_NONE)
            gt_slots_link(tree, &writer->accessors, json, "inverseBindMatrices", binds);
    }
}
