/* The three nodes whose weights gameplay controls directly: the blend, the one-shot and the switch.
 * blend.c mixes their children. */
#include "graph/blend.h"

/* The blend node and its layers, where gameplay sets each weight. */

static gait_status blend_admit(const gt_node *node, gt_attachment *attachment, gait_error *error) {
    (void)node, (void)attachment, (void)error;
    return GAIT_OK;
}

static void blend_init(gait_character *character, const gt_node *node) {
    for (int i = 0; i < node->child_count; i++)
        gt_fade_to(character, node->children[i], node->children[i]->attachment.weight, 0);
}

const gt_kind gt_blend_kind = {.name = "blend",
                               .steady = true,
                               .admit = blend_admit,
                               .prepare = gt_blend_prepare,
                               .state_is_valid = gt_blend_is_valid,
                               .init = blend_init,
                               .enter = gt_blend_enter,
                               .look_ahead = gt_blend_look_ahead,
                               .remaining = gt_blend_remaining,
                               .choose = gt_blend_choose};

gait_status gait_graph_add_blend(gait_graph *graph, bool normalise, int *node, gait_error *error) {
    gt_node *blend;
    GT_TRY(gt_node_make(graph, &gt_blend_kind, sizeof *blend, &blend, error));
    blend->free_weights = !normalise;
    return gt_graph_add(graph, blend, NULL, node, error);
}

gait_status gait_character_set_weight(gait_character *character, int node, double weight,
                                      double seconds, gait_error *error) {
    gt_node *child;
    GT_TRY(gt_character_find(character, node, NULL, &child, error));
    if (!child->parent || child->parent->kind != &gt_blend_kind)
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

/* The one-shot node: shots are layers over a base, which fade in when fired and out as they end. */

/* Seconds by which a shot's fade outlasts its clip, so that rounding cannot lose its end event. */
static const double SHOT_END_MARGIN = 1e-7;

static gait_status one_shot_admit(const gt_node *node, gt_attachment *attachment,
                                  gait_error *error) {
    if (node->child_count == 0) return gt_blend_admit_plain(node, attachment, error);
    if (attachment->join == GAIT_JOIN_BLEND) attachment->join = GAIT_JOIN_OVER;
    return GAIT_OK;
}

static gait_status one_shot_prepare(gait_graph *graph, gt_node *node, gait_error *error) {
    node->layers_share_weight = true;
    graph->inertializes = true; /* For a shot that is fired again. */
    return gt_blend_prepare(graph, node, error);
}

static void one_shot_enter(gait_character *character, const gt_node *node) {
    for (int i = 0; i < node->child_count; i++)
        gt_fade_to(character, node->children[i], i == 0, 0);
    gt_blend_enter(character, node);
}

/* The seconds until a shot must start to fade out; INFINITY unless it is at full weight. */
static double until_fade_out(const gait_character *character, const gt_node *shot) {
    const gt_fade *fade = &gt_fades(character, shot->parent)[shot->slot];
    if (fade->target == 0 || fade->seconds > 0) return INFINITY;
    return gt_node_remaining(character, shot) - shot->attachment.fade_out;
}

static void fade_out_if_due(gait_character *character, const gt_node *shot) {
    if (until_fade_out(character, shot) <= SHOT_END_MARGIN)
        gt_fade_to(character, shot, 0, gt_node_remaining(character, shot) + SHOT_END_MARGIN);
}

static void one_shot_look_ahead(const gait_character *character, const gt_node *node,
                                gt_horizon *horizon) {
    gt_blend_look_ahead(character, node, horizon);
    for (int i = 1; i < node->child_count; i++) {
        double seconds = until_fade_out(character, node->children[i]);
        horizon->seconds = gt_min(horizon->seconds, gt_max(seconds, SHOT_END_MARGIN));
    }
}

static void one_shot_choose(gt_tick *tick, const gt_node *node, const gt_inheritance *inherited) {
    for (int i = 1; i < node->child_count; i++)
        fade_out_if_due(tick->character, node->children[i]);
    gt_blend_choose(tick, node, inherited);
}

static const gt_kind ONE_SHOT_KIND = {.name = "one-shot",
                                      .steady = true,
                                      .admit = one_shot_admit,
                                      .prepare = one_shot_prepare,
                                      .state_is_valid = gt_blend_is_valid,
                                      .enter = one_shot_enter,
                                      .look_ahead = one_shot_look_ahead,
                                      .remaining = gt_blend_remaining,
                                      .choose = one_shot_choose};

gait_status gait_graph_add_one_shot(gait_graph *graph, int *node, gait_error *error) {
    return gt_blend_add(graph, &ONE_SHOT_KIND, node, error);
}

bool gt_node_is_shot(const gt_node *node) {
    return node->parent && node->parent->kind == &ONE_SHOT_KIND && node->slot > 0;
}

static void fire_shot(gait_character *character, const gt_node *shot, double seconds) {
    const gt_node *node = shot->parent;
    const gt_fade *fades = gt_fades(character, node);
    gt_node_enter(character, shot);
    seconds = gt_min(seconds, gt_node_remaining(character, shot) / 2);
    /* A shot cannot crossfade with itself, so firing it again is a jump. */
    bool jumps = shot->attachment.inertializes || fades[shot->slot].weight > 0;
    if (jumps) gt_character_inertialize(character, seconds);
    if (shot->attachment.inertializes) seconds = 0;
    for (int i = 1; i < node->child_count; i++)
        gt_fade_to(character, node->children[i], i == shot->slot, seconds);
}

gait_status gait_character_stop(gait_character *character, int shot, double seconds,
                                gait_error *error) {
    gt_node *node;
    GT_TRY(gt_character_find(character, shot, NULL, &node, error));
    if (!gt_node_is_shot(node))
        return GT_NODE_FAIL(error, node, GAIT_ERROR_ARGUMENT, "it is no shot");
    GT_TRY(gt_transition_seconds(&seconds, node->attachment.fade_out, error));
    const gt_fade *fade = &gt_fades(character, node->parent)[node->slot];
    if (fade->target > 0 || seconds < fade->seconds) gt_fade_to(character, node, 0, seconds);
    return GAIT_OK;
}

/* The switch node. A transition moves every weight from its current value to its target in the same
 * time. So the weights always sum to 1, and interruptions need no extra state. */

static void switch_init(gait_character *character, const gt_node *node) {
    gt_fade_to(character, node->children[0], 1, 0);
}

const gt_kind gt_switch_kind = {.name = "switch",
                                .steady = true,
                                .admit = gt_blend_admit_plain,
                                .prepare = gt_blend_prepare,
                                .state_is_valid = gt_blend_is_valid,
                                .init = switch_init,
                                .enter = gt_blend_enter,
                                .look_ahead = gt_blend_look_ahead,
                                .remaining = gt_blend_remaining,
                                .choose = gt_blend_choose};

gait_status gait_graph_add_switch(gait_graph *graph, int *node, gait_error *error) {
    return gt_blend_add(graph, &gt_switch_kind, node, error);
}

static void switch_to_child(gait_character *character, const gt_node *child, double seconds) {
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
    if (child->parent && child->parent->kind == &gt_switch_kind)
        switch_to_child(character, child, seconds);
    else if (gt_node_is_shot(child))
        fire_shot(character, child, seconds);
    else
        return GT_NODE_FAIL(error, child, GAIT_ERROR_ARGUMENT,
                            "it is neither a child of a switch nor a shot");
    return GAIT_OK;
}
