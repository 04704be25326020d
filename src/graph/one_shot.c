/* One-shots: layers over a base, which fade in when fired and out as they end. */
#include "graph/blend.h"

/* Seconds by which a shot's fade outlasts its clip, so that rounding cannot lose its end event. */
static const double LINGER = 1e-7;

static gait_status admit(const gt_node *node, gt_attachment *attachment, gait_error *error) {
    if (node->child_count == 0) return gt_blend_admit_plain(node, attachment, error);
    if (attachment->join == GAIT_JOIN_BLEND) attachment->join = GAIT_JOIN_OVER;
    return GAIT_OK;
}

static gait_status prepare(gait_graph *graph, gt_node *node, gait_error *error) {
    node->rival_layers = true;
    return gt_blend_prepare(graph, node, error);
}

static void enter(gait_character *character, const gt_node *node) {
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
    if (until_fade_out(character, shot) <= LINGER)
        gt_fade_to(character, shot, 0, gt_node_remaining(character, shot) + LINGER);
}

static void look_ahead(const gait_character *character, const gt_node *node, gt_horizon *horizon) {
    gt_blend_look_ahead(character, node, horizon);
    for (int i = 1; i < node->child_count; i++) {
        double seconds = until_fade_out(character, node->children[i]);
        horizon->seconds = gt_min(horizon->seconds, gt_max(seconds, LINGER));
    }
}

static void choose(gt_tick *tick, const gt_node *node, const gt_inheritance *share) {
    for (int i = 1; i < node->child_count; i++)
        fade_out_if_due(tick->character, node->children[i]);
    gt_blend_choose(tick, node, share);
}

static const gt_kind ONE_SHOT = {.name = "one-shot",
                                 .steady = true,
                                 .admit = admit,
                                 .prepare = prepare,
                                 .state_is_valid = gt_blend_is_valid,
                                 .enter = enter,
                                 .look_ahead = look_ahead,
                                 .remaining = gt_blend_remaining,
                                 .choose = choose};

gait_status gait_graph_add_one_shot(gait_graph *graph, int *node, gait_error *error) {
    return gt_blend_add(graph, &ONE_SHOT, node, error);
}

bool gt_is_shot(const gt_node *node) {
    return node->parent && node->parent->kind == &ONE_SHOT && node->slot > 0;
}

void gt_one_shot_fire(gait_character *character, const gt_node *shot, double seconds) {
    const gt_node *node = shot->parent;
    const gt_fade *fades = gt_fades(character, node);
    gt_node_enter(character, shot);
    seconds = gt_min(seconds, gt_node_remaining(character, shot) / 2);
    /* A shot cannot crossfade with itself, so firing it again is a jump. */
    bool jumps = shot->attachment.inertializes || fades[shot->slot].weight > 0;
    if (jumps && character->graph->inertializes) gt_character_inertialize(character, seconds);
    if (shot->attachment.inertializes) seconds = 0;
    for (int i = 1; i < node->child_count; i++)
        gt_fade_to(character, node->children[i], i == shot->slot, seconds);
}

gait_status gait_character_stop(gait_character *character, int shot, double seconds,
                                gait_error *error) {
    gt_node *node;
    GT_TRY(gt_character_find(character, shot, NULL, &node, error));
    if (!gt_is_shot(node)) return GT_NODE_FAIL(error, node, GAIT_ERROR_ARGUMENT, "it is no shot");
    GT_TRY(gt_transition_seconds(&seconds, node->attachment.fade_out, error));
    const gt_fade *fade = &gt_fades(character, node->parent)[node->slot];
    if (fade->target > 0 || seconds < fade->seconds) gt_fade_to(character, node, 0, seconds);
    return GAIT_OK;
}
