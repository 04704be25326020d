/* The weighted blend and its layers: gameplay sets each weight. */
#include "graph/blend.h"

static gait_status admit(const gt_node *node, gt_attachment *attachment, gait_error *error) {
    (void)node, (void)attachment, (void)error;
    return GAIT_OK;
}

static void init(gait_character *character, const gt_node *node) {
    for (int i = 0; i < node->child_count; i++)
        gt_fade_to(character, node->children[i], node->children[i]->attachment.weight, 0);
}

static const gt_kind BLEND = {.name = "blend",
                              .steady = true,
                              .admit = admit,
                              .prepare = gt_blend_prepare,
                              .state_is_valid = gt_blend_is_valid,
                              .init = init,
                              .enter = gt_blend_enter,
                              .look_ahead = gt_blend_look_ahead,
                              .remaining = gt_blend_remaining,
                              .choose = gt_blend_choose};

gait_status gait_graph_add_blend(gait_graph *graph, bool normalise, int *node, gait_error *error) {
    gt_node *blend;
    GT_TRY(gt_node_make(graph, &BLEND, sizeof *blend, &blend, error));
    blend->free_weights = !normalise;
    return gt_graph_add(graph, blend, NULL, node, error);
}

gait_status gait_character_set_weight(gait_character *character, int node, double weight,
                                      double seconds, gait_error *error) {
    gt_node *child;
    GT_TRY(gt_character_find(character, node, NULL, &child, error));
    if (!child->parent || child->parent->kind != &BLEND)
        return GT_NODE_FAIL(error, child, GAIT_ERROR_ARGUMENT, "it is not a child of a blend");
    GT_TRY(gt_check_control(weight, 0, "the weight", error));
    GT_TRY(gt_transition_seconds(&seconds, child->attachment.fade_in, error));
    gt_fade_to(character, child, weight, seconds);
    return GAIT_OK;
}

double gait_character_weight(const gait_character *character, int node) {
    gt_node *child;
    if (gt_character_find(character, node, NULL, &child, NULL) != GAIT_OK) return 0;
    if (!child->parent) return child == character->graph->root;
    return gt_fades(character, child->parent)[child->slot].weight;
}
