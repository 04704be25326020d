/* Creates a graph, and keeps its list of nodes and their names. Every kind of node builds on this
 * file. tree.c joins the nodes and finishes the graph. */
#include "core/names.h"
#include "core/sized.h"
#include "graph/node.h"

#include <string.h>

GT_NO_TAIL_PADDING(gait_graph_options, inertialize);

void gait_graph_options_init(gait_graph_options *options, size_t size) {
    gt_sized_init(options, size, &(gait_graph_options){0}, sizeof *options);
}

gait_status gait_graph_create(const gait_graph_options *options, const gait_allocator *allocator,
                              gait_graph **graph, gait_error *error) {
    if (!graph) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no output pointer for the graph");
    *graph = NULL;
    gait_graph_options chosen = {0};
    GT_TRY(gt_sized_read(&chosen, sizeof chosen, options, "gait_graph_options", error));
    gt_arena arena = gt_arena_make(allocator);
    *graph = GT_ARENA_NEW(&arena, gait_graph, 1);
    if (!*graph) return GT_NO_MEMORY(error);
    **graph = (gait_graph){.keep_speed = chosen.keep_speed != 0,
                           .inertializes = chosen.inertialize != 0,
                           .arena = arena};
    return GAIT_OK;
}

void gait_graph_destroy(gait_graph *graph) {
    if (!graph) return;
    for (const gt_owned *owned = graph->owned; owned; owned = owned->next)
        owned->destroy(owned->object);
    gt_arena_free(&graph->arena);
}

gait_status gt_graph_own(gait_graph *graph, void *object, void (*destroy)(void *object),
                         gait_error *error) {
    gt_owned *owned = GT_ARENA_NEW(&graph->arena, gt_owned, 1);
    if (!owned) {
        destroy(object);
        return GT_NO_MEMORY(error);
    }
    *owned = (gt_owned){object, destroy, graph->owned};
    graph->owned = owned;
    return GAIT_OK;
}

void *gt_graph_grow(gait_graph *graph, void *items, int count, int *capacity, size_t size) {
    if (count < *capacity) return items;
    void *larger = gt_arena_alloc(&graph->arena, 2 * (size_t)count + 8, size);
    if (!larger) return NULL;
    if (count > 0) memcpy(larger, items, (size_t)count * size);
    *capacity = 2 * count + 8;
    return larger;
}

void gt_node_blame(gait_error *error, const gt_node *node) {
    if (*node->name)
        gt_error_within(error, "node \"%s\" (%s)", node->name, node->kind->name);
    else
        gt_error_within(error, "node %d (%s)", node->id, node->kind->name);
}

gait_status gt_graph_check_open(const gait_graph *graph, gait_error *error) {
    if (!graph) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no graph");
    if (graph->root) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the graph is finished already");
    return GAIT_OK;
}

gait_status gt_node_make(gait_graph *graph, const gt_kind *kind, size_t size, gt_node **node,
                         gait_error *error) {
    GT_TRY(gt_graph_check_open(graph, error));
    if (graph->node_count == GT_MAX_GRAPH_NODES)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "a graph has at most %d nodes", GT_MAX_GRAPH_NODES);
    *node = gt_arena_alloc(&graph->arena, 1, size);
    if (!*node) return GT_NO_MEMORY(error);
    **node = (gt_node){.kind = kind, .id = graph->node_count, .name = "", .step_count = 1};
    return GAIT_OK;
}

gait_status gt_graph_append(gait_graph *graph, gt_node ***list, int *count, int *capacity,
                            gt_node *node, const gait_skeleton *skeleton, gait_error *error) {
    if (skeleton && graph->skeleton && !gt_skeleton_same(skeleton, graph->skeleton))
        return GT_NODE_FAIL(error, node, GAIT_ERROR_ARGUMENT,
                            "its clip or mask is of another skeleton than the graph's");
    void *grown = gt_graph_grow(graph, (void *)*list, *count, capacity, sizeof(gt_node *));
    if (!grown) return GT_NO_MEMORY(error);
    *list = (gt_node **)grown;
    (*list)[(*count)++] = node;
    if (!graph->skeleton) graph->skeleton = skeleton;
    return GAIT_OK;
}

gait_status gt_graph_add(gait_graph *graph, gt_node *node, const gait_skeleton *skeleton, int *id,
                         gait_error *error) {
    GT_TRY(gt_graph_append(graph, &graph->nodes, &graph->node_count, &graph->node_capacity, node,
                           skeleton, error));
    if (id) *id = node->id;
    return GAIT_OK;
}

gait_status gt_graph_find(const gait_graph *graph, int id, const gt_kind *kind, gt_node **node,
                          gait_error *error) {
    if (id < 0 || id >= graph->node_count)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "there is no node %d; the graph has %d", id,
                       graph->node_count);
    *node = graph->nodes[id];
    if (!kind || (*node)->kind == kind) return GAIT_OK;
    return GT_NODE_FAIL(error, *node, GAIT_ERROR_ARGUMENT, "a %s is needed here", kind->name);
}

gait_status gait_graph_name_node(gait_graph *graph, int node, const char *name, gait_error *error) {
    gt_node *found;
    GT_TRY(gt_graph_check_open(graph, error));
    GT_TRY(gt_graph_find(graph, node, NULL, &found, error));
    if (!name || !*name) return GT_NODE_FAIL(error, found, GAIT_ERROR_ARGUMENT, "no name");
    for (int i = 0; i < graph->node_count; i++)
        if (i != node && strcmp(graph->nodes[i]->name, name) == 0)
            return GT_BAD_ARGUMENT(error, "another node is named \"%s\" already", name);
    const char *copy = gt_arena_copy(&graph->arena, name, strlen(name) + 1, 1);
    if (!copy) return GT_NO_MEMORY(error);
    found->name = copy;
    return GAIT_OK;
}

const char *gait_graph_node_name(const gait_graph *graph, int node) {
    return graph && gt_is_index(node, graph->node_count) ? graph->nodes[node]->name : NULL;
}

static const char *graph_node_label(const void *graph, int node) {
    return gait_graph_node_name(graph, node);
}

gait_status gait_graph_find_node(const gait_graph *graph, const char *name, int *node,
                                 gait_error *error) {
    if (!graph || !name || !*name) return GT_BAD_ARGUMENT(error, "no graph, or no name");
    gt_names names = {"node", graph, graph_node_label, graph->node_count};
    return gt_names_find(&names, name, node, error);
}
