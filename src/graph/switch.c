/* The switch. A transition sends every weight from where it is to its goal in the same time, so
 * they always sum to 1, and any number of interruptions needs no more state than none. */
#include "graph/blend.h"

static void init(gait_character *character, const gt_node *node) {
    gt_fade_to(character, node->children[0], 1, 0);
}

static const gt_kind SWITCH = {.name = "switch",
                               .steady = true,
                               .admit = gt_blend_admit_plain,
                               .prepare = gt_blend_prepare,
                               .state_is_valid = gt_blend_is_valid,
                               .init = init,
                               .enter = gt_blend_enter,
                               .look_ahead = gt_blend_look_ahead,
                               .remaining = gt_blend_remaining,
                               .choose = gt_blend_choose};

gait_status gait_graph_add_switch(gait_graph *graph, int *node, gait_error *error) {
    return gt_blend_add(graph, &SWITCH, node, error);
}

static void go_over(gait_character *character, const gt_node *child, double seconds) {
    const gt_node *node = child->parent;
    const gt_fade *fade = &gt_fades(character, node)[child->slot];
    if (fade->target > 0) return;
    if (fade->weight == 0 && child->attachment.restart) gt_node_enter(character, child);
    if (child->attachment.inertializes) {
        gt_character_inertialize(character, seconds);
        seconds = 0;
    }
    for (int i = 0; i < node->child_count; i++)
        gt_fade_to(character, node->children[i], i == child->slot, seconds);
}

gait_status gait_character_play(gait_character *character, int node, double seconds,
                                gait_error *error) {
    gt_node *child;
    GT_TRY(gt_character_find(character, node, NULL, &child, error));
    GT_TRY(gt_transition_seconds(&seconds, child->attachment.fade_in, error));
    if (child->parent && child->parent->kind == &SWITCH)
        go_over(character, child, seconds);
    else if (gt_is_shot(child))
        gt_one_shot_fire(character, child, seconds);
    else
        return GT_NODE_FAIL(error, child, GAIT_ERROR_ARGUMENT,
                            "it is neither a child of a switch nor a shot");
    return GAIT_OK;
}
