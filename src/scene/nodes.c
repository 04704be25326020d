/* The scene's hierarchy. */
#include "scene/scene.h"

#include "core/limits.h"
#include "core/names.h"

static bool has_node(const gait_scene *scene, int node) {
    return scene && node >= 0 && node < scene->node_count;
}

gait_status gt_scene_check_node(const gait_scene *scene, int node, const char *role,
                                gait_error *error) {
    if (has_node(scene, node)) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%s is node %d, but the scene has %d nodes", role,
                   node, gait_scene_node_count(scene));
}

bool gt_scene_is_under(const gait_scene *scene, int node, int top) {
    while (node != GAIT_NONE && node != top)
        node = scene->nodes[node].parent;
    return node == top;
}

typedef struct family {
    int first_child, next_sibling;
    bool reached;
} family;

/* Returns the first node with no parent. */
static int link_families(const gait_scene *scene, family *families) {
    int first_top = GAIT_NONE;
    for (int node = 0; node < scene->node_count; node++)
        families[node].first_child = GAIT_NONE;
    for (int node = scene->node_count - 1; node >= 0; node--) {
        int parent = scene->nodes[node].parent;
        int *first = parent == GAIT_NONE ? &first_top : &families[parent].first_child;
        families[node].next_sibling = *first;
        *first = node;
    }
    return first_top;
}

/* A node that no walk from the top reaches lies on a cycle or hangs from one. */
static gait_status check_reached(const gait_scene *scene, const family *families,
                                 gait_error *error) {
    for (int node = 0; node < scene->node_count; node++) {
        if (families[node].reached) continue;
        for (int step = 0; step < scene->node_count; step++)
            node = scene->nodes[node].parent;
        return GT_FAIL(error, GAIT_ERROR_DATA, "nodes[%d] is its own ancestor: a cycle", node);
    }
    return GAIT_OK;
}

static gait_status walk(const gait_scene *scene, family *families, int *order, gait_error *error) {
    int depth = 1;
    for (int node = link_families(scene, families); node != GAIT_NONE;) {
        if (depth > GT_MAX_DEPTH)
            return GT_FAIL(error, GAIT_ERROR_LIMIT, "nodes[%d] is past the limit of %d levels deep",
                           node, GT_MAX_DEPTH);
        *order++ = node;
        families[node].reached = true;
        if (families[node].first_child != GAIT_NONE) {
            node = families[node].first_child;
            depth++;
            continue;
        }
        for (; node != GAIT_NONE && families[node].next_sibling == GAIT_NONE; depth--)
            node = scene->nodes[node].parent;
        if (node != GAIT_NONE) node = families[node].next_sibling;
    }
    return check_reached(scene, families, error);
}

gait_status gt_scene_sort(gait_scene *scene, gait_error *error) {
    const gait_allocator *allocator = &scene->allocator;
    int *order = gt_alloc(allocator, (size_t)scene->node_count, sizeof *order);
    family *families = gt_alloc(allocator, (size_t)scene->node_count, sizeof *families);
    gait_status status =
        order && families ? walk(scene, families, order, error) : GT_NO_MEMORY(error);
    gt_free(allocator, families);
    gt_free(allocator, status == GAIT_OK ? scene->order : order);
    if (status == GAIT_OK) scene->order = order;
    return status;
}

static bool is_finite(const gait_transform *transform) {
    gt_quat rotation = gt_quat_from(transform->rotation);
    return gt_vec_finite(gt_vec_from(transform->translation)) &&
           gt_vec_finite(gt_vec_from(transform->scale)) &&
           isfinite(gt_quat_dot(rotation, rotation));
}

static gait_status append_nodes(gait_scene *scene, const char *const *names, const int *parents,
                                const gait_transform *rests, int count, gait_error *error) {
    int total = scene->node_count + count;
    gt_scene_node *nodes =
        gt_grow(&scene->allocator, scene->nodes, &scene->node_capacity, total, sizeof *nodes);
    if (!nodes) return GT_NO_MEMORY(error);
    scene->nodes = nodes;
    for (int i = 0; i < count; i++) {
        if (parents[i] < GAIT_NONE || parents[i] >= total)
            return GT_FAIL(error, GAIT_ERROR_DATA, "nodes[%d]: its parent, %d, is not a node",
                           scene->node_count, parents[i]);
        if (!is_finite(&rests[i]))
            return GT_FAIL(error, GAIT_ERROR_DATA, "nodes[%d]: its transform is not finite",
                           scene->node_count);
        char *name = gt_copy_text(&scene->allocator, names ? names[i] : NULL);
        if (!name) return GT_NO_MEMORY(error);
        nodes[scene->node_count++] = (gt_scene_node){name, parents[i], rests[i], false};
    }
    return gt_scene_sort(scene, error);
}

gait_status gait_scene_add_nodes(gait_scene *scene, const char *const *names, const int *parents,
                                 const gait_transform *rests, int count, gait_error *error) {
    if (!scene || count < 0 || (count > 0 && (!parents || !rests)))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "nodes need a scene, parents and rest poses");
    if (count > GT_MAX_NODES - scene->node_count)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "more nodes than the limit of %d", GT_MAX_NODES);
    int before = scene->node_count;
    gait_status status = append_nodes(scene, names, parents, rests, count, error);
    while (status != GAIT_OK && scene->node_count > before)
        gt_free(&scene->allocator, scene->nodes[--scene->node_count].name);
    return status;
}

int gait_scene_node_count(const gait_scene *scene) {
    return scene ? scene->node_count : 0;
}

const char *gait_scene_node_name(const gait_scene *scene, int node) {
    return has_node(scene, node) ? scene->nodes[node].name : NULL;
}

int gait_scene_node_parent(const gait_scene *scene, int node) {
    return has_node(scene, node) ? scene->nodes[node].parent : GAIT_NONE;
}

const gait_transform *gait_scene_node_rest(const gait_scene *scene, int node) {
    return has_node(scene, node) ? &scene->nodes[node].rest : NULL;
}

static const char *name_of(const void *scene, int node) {
    return gait_scene_node_name(scene, node);
}

gait_status gait_scene_find_node(const gait_scene *scene, const char *name, int *node,
                                 gait_error *error) {
    gt_names names = {"node", scene, name_of, gait_scene_node_count(scene)};
    return gt_names_find(&names, name, node, error);
}
