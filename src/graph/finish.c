/* Checking a whole graph, and laying out its characters' blocks. */
#include "adjust/pose_inertia.h"
#include "graph/fingerprint.h"
#include "graph/instance.h"

enum { MAX_DEPTH = 64 }; /* of the tree, which a tick walks by recursion */

/* Where a node is in the tree. */
typedef struct setting {
    int depth;
    int nesting; /* the levels of the mix that may enclose it */
    bool added;  /* whether it is within an additive layer */
} setting;

static bool has_layers(const gt_node *node) {
    for (int i = 0; i < node->child_count; i++)
        if (node->children[i]->attachment.join != GAIT_JOIN_BLEND) return true;
    return false;
}

static gait_status prepare(gait_graph *graph, gt_node *node, gait_error *error) {
    return node->kind->prepare ? node->kind->prepare(graph, node, error) : GAIT_OK;
}

static gait_status prepare_tree(gait_graph *graph, gt_node *node, setting at, gait_error *error) {
    gait_join join = node->attachment.join;
    at.depth++;
    at.added = at.added || join == GAIT_JOIN_ADD;
    if (node->parent && node->child_count > 0 && (join != GAIT_JOIN_BLEND || has_layers(node)))
        at.nesting++;
    if (at.depth > MAX_DEPTH || at.nesting > GAIT_MAX_NESTING)
        return GT_NODE_FAIL(error, node, GAIT_ERROR_LIMIT,
                            "nodes nest at most %d deep, and layers %d", MAX_DEPTH,
                            GAIT_MAX_NESTING);
    if (node->kind->admit && node->child_count == 0)
        return GT_NODE_FAIL(error, node, GAIT_ERROR_ARGUMENT, "it has no children");
    for (int i = 0; i < node->child_count; i++)
        GT_TRY(prepare_tree(graph, node->children[i], at, error));
    GT_TRY(prepare(graph, node, error));
    if (at.added ? node->plays_plain : node->plays_additive)
        return GT_NODE_FAIL(error, node, GAIT_ERROR_ARGUMENT, "%s",
                            at.added ? "a layer that adds can play only additive clips"
                                     : "an additive clip must be in a layer that adds");
    return GAIT_OK;
}

static void lay_out(gait_graph *graph) {
    graph->steady = true;
    graph->state_size = sizeof(gt_state);
    graph->history_size = sizeof(gt_history);
    for (int i = 0; i < graph->node_count; i++)
        graph->inertializes = graph->inertializes || graph->nodes[i]->attachment.inertializes;
    if (graph->inertializes && graph->skeleton)
        gt_reserve(&graph->history_size, gt_pose_inertia_size(graph->skeleton));
    for (int i = 0; i < graph->node_count; i++) {
        gt_node *node = graph->nodes[i];
        node->state = gt_reserve(&graph->state_size, node->state_size);
        node->history = gt_reserve(&graph->history_size, node->history_size);
        if (node->kind->choose) graph->step_capacity += node->step_count;
        if (node->kind->choose && !node->kind->steady) graph->steady = false;
        if (node->kind->adjust_root) graph->root_adjusters[graph->root_adjuster_count++] = node;
        if (node->kind->adjust_pose) graph->pose_adjusters[graph->pose_adjuster_count++] = node;
    }
    if (graph->history_size == sizeof(gt_history) && graph->pose_adjuster_count == 0)
        graph->history_size = 0;
}

gait_status gait_graph_finish(gait_graph *graph, int root, gait_error *error) {
    gt_node *top;
    GT_TRY(gt_graph_check_open(graph, error));
    GT_TRY(gt_graph_find(graph, root, NULL, &top, error));
    if (top->parent || !top->kind->choose)
        return GT_NODE_FAIL(error, top, GAIT_ERROR_ARGUMENT, "it is not the top of a tree");
    for (int i = 0; i < graph->node_count; i++) {
        const gt_node *node = graph->nodes[i];
        if (node->kind->choose && !node->parent && node != top)
            return GT_NODE_FAIL(error, node, GAIT_ERROR_ARGUMENT, "it is not attached");
    }
    for (int i = 0; i < graph->node_count; i++)
        if (!graph->nodes[i]->kind->choose) GT_TRY(prepare(graph, graph->nodes[i], error));
    GT_TRY(prepare_tree(graph, top, (setting){0}, error));
    graph->root_adjusters = GT_ARENA_NEW(&graph->arena, const gt_node *, 2 * graph->node_count);
    if (!graph->root_adjusters) return GT_NO_MEMORY(error);
    graph->pose_adjusters = graph->root_adjusters + graph->node_count;
    lay_out(graph);
    graph->stamp = gt_graph_stamp(graph);
    graph->root = top;
    return GAIT_OK;
}
