/* Mixes a node's children by their fading weights.
 *
 * A blend multiplies its weight into its children's, so they go straight into the mix and a nested
 * blend costs the same as a flat one. Only layers need their own nesting level. */
#include "graph/blend.h"

void gt_fade_to(gait_character *character, const gt_node *child, double target, double seconds) {
    gt_fade *fade = &gt_fades(character, child->parent)[child->slot];
    fade->target = (float)target;
    if (seconds == 0) fade->weight = fade->target;
    fade->seconds = fade->weight == fade->target ? 0 : seconds;
    character->state->steered = true;
}

gait_status gt_blend_admit_plain(const gt_node *node, gt_attachment *attachment,
                                 gait_error *error) {
    if (attachment->join == GAIT_JOIN_BLEND) return GAIT_OK;
    return GT_NODE_FAIL(error, node, GAIT_ERROR_ARGUMENT, "this child cannot be a layer");
}

gait_status gt_blend_prepare(gait_graph *graph, gt_node *node, gait_error *error) {
    (void)graph, (void)error;
    node->state_size = (size_t)node->child_count * sizeof(gt_fade);
    return GAIT_OK;
}

/* A completed fade must have no time left, or it would split every tick into substeps. A shot's
 * fade is slightly longer than its option. */
bool gt_blend_is_valid(const gt_node *node, const char *bytes) {
    for (int i = 0; i < node->child_count; i++) {
        gt_fade fade;
        memcpy(&fade, bytes + (size_t)i * sizeof fade, sizeof fade);
        if (!gt_in_range(fade.weight, 0, GT_MAX_CONTROL) ||
            !gt_in_range(fade.target, 0, GT_MAX_CONTROL) ||
            !gt_in_range(fade.seconds, 0, fade.weight == fade.target ? 0 : GT_MAX_CONTROL + 1))
            return false;
    }
    return true;
}

void gt_blend_enter(gait_character *character, const gt_node *node) {
    for (int i = 0; i < node->child_count; i++) {
        gt_fade_to(character, node->children[i], gt_fades(character, node)[i].target, 0);
        gt_node_enter(character, node->children[i]);
    }
}

void gt_blend_look_ahead(const gait_character *character, const gt_node *node,
                         gt_horizon *horizon) {
    const gt_fade *fades = gt_fades(character, node);
    for (int i = 0; i < node->child_count; i++) {
        const gt_node *child = node->children[i];
        if (fades[i].seconds > 0)
            *horizon = (gt_horizon){gt_min(horizon->seconds, fades[i].seconds), true};
        if (gt_fade_plays(&fades[i]) && child->kind->look_ahead)
            child->kind->look_ahead(character, child, horizon);
    }
}

double gt_blend_remaining(const gait_character *character, const gt_node *node) {
    double longest = 0;
    for (int i = 0; i < node->child_count; i++)
        if (gt_fades(character, node)[i].target > 0 &&
            node->children[i]->attachment.join == GAIT_JOIN_BLEND)
            longest = gt_max(longest, gt_node_remaining(character, node->children[i]));
    return longest;
}

/* The totals of a blend's children over one substep. */
typedef struct blend_totals {
    double before, after; /* The sum of the weights that blend. */
    double uncovered;     /* The fraction of that sum that full-body layers leave visible. */
    bool layered;
} blend_totals;

static blend_totals sum_child_weights(const gt_node *node, const gt_fade *fades, double seconds) {
    blend_totals sum = {0, 0, 1, false};
    for (int i = 0; i < node->child_count; i++) {
        const gt_attachment *attachment = &node->children[i]->attachment;
        double before = fades[i].weight;
        double after = gt_fade_weight_after(&fades[i], seconds);
        if (attachment->join == GAIT_JOIN_BLEND) {
            sum.before += before;
            sum.after += after;
        } else if (gt_fade_plays(&fades[i])) {
            sum.layered = true;
            if (attachment->join == GAIT_JOIN_OVER && !attachment->mask)
                sum.uncovered *= 1 - gt_min((before + after) / 2, 1);
        }
    }
    return sum;
}

/* When two override layers crossfade, the upper one attenuates the lower, and the base shows
 * through. This raises the lower layer's weights to compensate. The later layers' fades have not
 * been advanced yet. */
static void compensate_shared_layers(const gt_node *layer, const gt_fade *fades, double seconds,
                                     double *before, double *after) {
    double free_before = 1;
    double free_after = 1;
    for (int i = layer->slot + 1; i < layer->parent->child_count; i++) {
        const gt_attachment *attachment = &layer->parent->children[i]->attachment;
        if (attachment->join != GAIT_JOIN_OVER || attachment->mask != layer->attachment.mask)
            continue;
        free_before -= fades[i].weight;
        free_after -= gt_fade_weight_after(&fades[i], seconds);
    }
    if (free_before > 0) *before = gt_min(*before / free_before, 1);
    if (free_after > 0) *after = gt_min(*after / free_after, 1);
    if (free_before <= 0) *before = *after;
    if (free_after <= 0) *after = *before;
}

static void choose_children(gt_tick *tick, const gt_node *node, const gt_inheritance *inherited,
                            blend_totals sum) {
    gt_fade *fades = gt_fades(tick->character, node);
    double seconds = fabs(tick->dt);
    double least = node->free_weights ? 1 : 0;
    double total_before = gt_max(sum.before, least);
    double total_after = gt_max(sum.after, least);
    double scale_before = total_before > 0 ? 1 / total_before : 0;
    double scale_after = total_after > 0 ? 1 / total_after : 0;
    for (int i = 0; i < node->child_count; i++) {
        gt_fade *fade = &fades[i];
        if (!gt_fade_plays(fade)) continue;
        const gt_node *child = node->children[i];
        const gt_attachment *attachment = &child->attachment;
        double before = fade->weight;
        double after = before;
        double influence = inherited->influence;
        if (fade->seconds > 0) {
            gt_fade_advance(fade, seconds);
            after = fade->weight;
        }
        if (attachment->join == GAIT_JOIN_BLEND) {
            before *= scale_before;
            after *= scale_after;
            /* Normalised weights keep their proportions all the way to a sum of zero. */
            if (total_before == 0) before = after;
            if (total_after == 0) after = before;
            influence *= sum.uncovered;
        } else if (attachment->join == GAIT_JOIN_OVER) {
            before = gt_min(before, 1);
            after = gt_min(after, 1);
        }
        influence *= (before + after) / 2;
        if (node->layers_share_weight && attachment->join == GAIT_JOIN_OVER)
            compensate_shared_layers(child, fades, seconds, &before, &after);
        gt_inheritance part = {.before = inherited->before * before,
                               .after = inherited->after * after,
                               .root_weight = inherited->root_weight * attachment->root_weight,
                               .influence = influence,
                               .rate = inherited->rate,
                               .mask = attachment->mask,
                               .join = attachment->join};
        gt_step *step = tick->character->mix.steps + tick->character->mix.count;
        child->kind->choose(tick, child, &part);
        /* A layer is always one step, with any others nested in it. */
        if (attachment->masks_root) step->root_weight *= gt_step_masked_root(step);
    }
}

void gt_blend_choose(gt_tick *tick, const gt_node *node, const gt_inheritance *inherited) {
    blend_totals sum = sum_child_weights(node, gt_fades(tick->character, node), fabs(tick->dt));
    bool nests = node->parent && (sum.layered || inherited->join != GAIT_JOIN_BLEND);
    gt_inheritance within = *inherited;
    gt_step *level = nests ? gt_tick_step(tick, NULL, inherited) : NULL;
    int first = tick->character->mix.count;
    if (nests) {
        within.before = 1;
        within.after = 1;
        within.root_weight = 1;
    }
    choose_children(tick, node, &within, sum);
    if (level) level->nested = tick->character->mix.count - first;
}

gait_status gt_blend_add(gait_graph *graph, const gt_kind *kind, int *id, gait_error *error) {
    gt_node *node;
    GT_TRY(gt_node_make(graph, kind, sizeof *node, &node, error));
    return gt_graph_add(graph, node, NULL, id, error);
}

gait_status gt_transition_seconds(double *seconds, double usual, gait_error *error) {
    if (*seconds == GAIT_AUTO) *seconds = usual;
    return gt_check_control(*seconds, 0, "the transition's length", error);
}
