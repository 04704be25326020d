/* Attaches a graph's nodes to each other, then validates the whole tree and lays out the state and
 * history blocks of its characters. */
#include "adjust/pose_inertia.h"
#include "core/sized.h"
#include "graph/fingerprint.h"
#include "graph/instance.h"
#include "graph/machine.h"
#include "graph/node.h"
#include "graph/windows.h"

GT_NO_TAIL_PADDING(gait_attach_options, unused);

static const gait_attach_options ATTACH_DEFAULTS = {.weight = 1,
                                                    .root_weight = GAIT_AUTO,
                                                    .fade_in = 0.2,
                                                    .fade_out = 0.2,
                                                    .restart = 1,
                                                    .mode = GAIT_AUTO};

void gait_attach_options_init(gait_attach_options *options, size_t size) {
    gt_sized_init(options, size, &ATTACH_DEFAULTS, sizeof ATTACH_DEFAULTS);
}

static gait_status check_attachment(const gait_attach_options *options, gait_error *error) {
    GT_TRY(gt_check_control(options->weight, 0, "the weight", error));
    if (options->root_weight != GAIT_AUTO)
        GT_TRY(gt_check_control(options->root_weight, 0, "the root weight", error));
    GT_TRY(gt_check_control(options->x, -GT_MAX_CONTROL, "x", error));
    GT_TRY(gt_check_control(options->y, -GT_MAX_CONTROL, "y", error));
    GT_TRY(gt_check_control(options->fade_in, 0, "fade_in", error));
    GT_TRY(gt_check_control(options->fade_out, 0, "fade_out", error));
    if ((unsigned)options->join > GAIT_JOIN_ADD)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d is not a join", (int)options->join);
    if (options->mode != GAIT_AUTO && (unsigned)options->mode > GAIT_MODE_ACCEL)
        return GT_BAD_ARGUMENT(error, "%d is not a root motion mode", options->mode);
    if ((unsigned)options->transition > GAIT_TRANSITION_INERTIALIZE)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d is not a transition",
                       (int)options->transition);
    return GAIT_OK;
}

static gait_status check_parent_and_child(const gt_node *parent, const gt_node *child,
                                          gait_error *error) {
    if (!parent->kind->admit)
        return GT_NODE_FAIL(error, parent, GAIT_ERROR_ARGUMENT, "it takes no children");
    if (!child->kind->choose)
        return GT_NODE_FAIL(error, child, GAIT_ERROR_ARGUMENT, "it plays nothing to attach");
    for (const gt_node *above = parent; above; above = above->parent)
        if (above == child)
            return GT_NODE_FAIL(error, child, GAIT_ERROR_ARGUMENT,
                                "under node %d it would make a cycle", parent->id);
    if (child->parent)
        return GT_NODE_FAIL(error, child, GAIT_ERROR_ARGUMENT, "it is attached to node %d already",
                            child->parent->id);
    return GAIT_OK;
}

gait_status gait_graph_attach(gait_graph *graph, int parent, int child,
                              const gait_attach_options *options, gait_error *error) {
    gait_attach_options chosen = ATTACH_DEFAULTS;
    gt_node *above, *below;
    GT_TRY(gt_graph_check_open(graph, error));
    GT_TRY(gt_sized_read(&chosen, sizeof chosen, options, "gait_attach_options", error));
    GT_TRY(check_attachment(&chosen, error));
    GT_TRY(gt_graph_find(graph, parent, NULL, &above, error));
    GT_TRY(gt_graph_find(graph, child, NULL, &below, error));
    GT_TRY(check_parent_and_child(above, below, error));
    bool auto_root = chosen.root_weight == GAIT_AUTO;
    gt_attachment attachment = {.mask = chosen.mask,
                                .root_weight = auto_root ? 1 : chosen.root_weight,
                                .masks_root = auto_root && chosen.mask,
                                .join = chosen.join,
                                .inertializes = chosen.transition == GAIT_TRANSITION_INERTIALIZE,
                                .placed = chosen.placed != 0,
                                .restart = chosen.restart != 0,
                                .weight = chosen.weight,
                                .x = chosen.x,
                                .y = chosen.y,
                                .fade_in = chosen.fade_in,
                                .fade_out = chosen.fade_out,
                                .mode = chosen.mode};
    GT_TRY(above->kind->admit(above, &attachment, error));
    if (attachment.mask && attachment.join == GAIT_JOIN_BLEND)
        return GT_NODE_FAIL(error, below, GAIT_ERROR_ARGUMENT,
                            "only a layer or a shot takes a mask");
    if (attachment.mode != GAIT_AUTO && above->kind != &gt_machine_kind)
        return GT_NODE_FAIL(error, below, GAIT_ERROR_ARGUMENT,
                            "only a machine's state takes a root motion mode");
    GT_TRY(gt_graph_append(graph, &above->children, &above->child_count, &above->child_capacity,
                           below, chosen.mask ? chosen.mask->skeleton : NULL, error));
    below->parent = above;
    below->slot = above->child_count - 1;
    below->attachment = attachment;
    return GAIT_OK;
}

enum { MAX_GRAPH_DEPTH = 64 }; /* A tick walks the tree recursively. */

/* A node's position in the tree. */
typedef struct tree_position {
    int depth;
    int nesting; /* The levels of the mix that may enclose it. */
    bool added;  /* Whether it is within an additive layer. */
} tree_position;

static bool node_has_layers(const gt_node *node) {
    for (int i = 0; i < node->child_count; i++)
        if (node->children[i]->attachment.join != GAIT_JOIN_BLEND) return true;
    return false;
}

static gait_status prepare_node(gait_graph *graph, gt_node *node, gait_error *error) {
    return node->kind->prepare ? node->kind->prepare(graph, node, error) : GAIT_OK;
}

static gait_status prepare_tree(gait_graph *graph, gt_node *node, tree_position at,
                                gait_error *error) {
    gait_join join = node->attachment.join;
    at.depth++;
    at.added = at.added || join == GAIT_JOIN_ADD;
    if (node->parent && node->child_count > 0 && (join != GAIT_JOIN_BLEND || node_has_layers(node)))
        at.nesting++;
    if (at.depth > MAX_GRAPH_DEPTH || at.nesting > GAIT_MAX_NESTING)
        return GT_NODE_FAIL(error, node, GAIT_ERROR_LIMIT,
                            "nodes nest at most %d deep, and layers %d", MAX_GRAPH_DEPTH,
                            GAIT_MAX_NESTING);
    if (node->kind->admit && node->child_count == 0)
        return GT_NODE_FAIL(error, node, GAIT_ERROR_ARGUMENT, "it has no children");
    for (int i = 0; i < node->child_count; i++)
        GT_TRY(prepare_tree(graph, node->children[i], at, error));
    GT_TRY(prepare_node(graph, node, error));
    if (at.added ? node->plays_plain : node->plays_additive)
        return GT_NODE_FAIL(error, node, GAIT_ERROR_ARGUMENT, "%s",
                            at.added ? "a layer that adds can play only additive clips"
                                     : "an additive clip must be in a layer that adds");
    return GAIT_OK;
}

static void list_machines(gait_graph *graph, const gt_node *node) {
    if (node->kind == &gt_machine_kind) graph->machines[graph->machine_count++] = node;
    for (int i = 0; i < node->child_count; i++)
        list_machines(graph, node->children[i]);
}

/* The most steps of a subtree while each of its machines plays one state. */
static int count_compact_steps(const gt_node *node) {
    bool is_machine = node->kind == &gt_machine_kind;
    int steps = 0;
    for (int i = 0; i < node->child_count; i++) {
        int own = count_compact_steps(node->children[i]);
        steps = is_machine ? gt_imax(steps, own) : steps + own;
    }
    return is_machine ? steps : steps + node->step_count;
}

void gt_graph_lay_out(gait_graph *graph) {
    graph->step_capacity = 0;
    graph->root_adjuster_count = 0;
    graph->pose_adjuster_count = 0;
    graph->steady = true;
    graph->state_size = sizeof(gt_state);
    graph->values_at =
        gt_reserve(&graph->state_size, (size_t)graph->parameter_count * sizeof(double));
    graph->modes_at =
        gt_reserve(&graph->state_size, graph->sets_modes ? sizeof(gt_state_modes) : 0);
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
    graph->stamp = gt_graph_stamp(graph);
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
        if (!graph->nodes[i]->kind->choose) GT_TRY(prepare_node(graph, graph->nodes[i], error));
    GT_TRY(prepare_tree(graph, top, (tree_position){0}, error));
    GT_TRY(gt_windows_add(graph, error));
    graph->root_adjusters = GT_ARENA_NEW(&graph->arena, const gt_node *, 3 * graph->node_count);
    if (!graph->root_adjusters) return GT_NO_MEMORY(error);
    graph->pose_adjusters = graph->root_adjusters + graph->node_count;
    graph->machines = graph->pose_adjusters + graph->node_count;
    list_machines(graph, top);
    graph->compact_capacity = graph->machine_count > 0 ? count_compact_steps(top) : 0;
    gt_graph_lay_out(graph);
    graph->root = top;
    return GAIT_OK;
}
