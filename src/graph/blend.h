/* What all nodes with children have in common. Their state begins with a fade for each child, and
 * they mix the children by those weights. They differ only in what sets the fades. */
#ifndef GT_GRAPH_BLEND_H
#define GT_GRAPH_BLEND_H

#include "graph/instance.h"

/* A weight that moves linearly to a target. */
typedef struct gt_fade {
    float weight, target;
    double seconds; /* The time remaining, or 0 once the target is reached. */
} gt_fade;

static inline gt_fade *gt_fades(const gait_character *character, const gt_node *parent) {
    return gt_state_of(character, parent);
}

static inline bool gt_fade_plays(const gt_fade *fade) {
    return fade->weight > 0 || fade->target > 0;
}

/* Whether a node and all those above it have weight, and are not fading out. */
static inline bool gt_node_is_current(const gait_character *character, const gt_node *node) {
    for (; node->parent; node = node->parent)
        if (gt_fades(character, node->parent)[node->slot].target == 0) return false;
    return true;
}

static inline float gt_fade_weight_after(const gt_fade *fade, double seconds) {
    if (seconds >= fade->seconds) return fade->target;
    return (float)gt_lerp(fade->weight, fade->target, seconds / fade->seconds);
}

static inline void gt_fade_advance(gt_fade *fade, double seconds) {
    fade->weight = gt_fade_weight_after(fade, seconds);
    fade->seconds = fade->weight == fade->target ? 0 : fade->seconds - seconds;
}

/* Starts fading a child's weight to `target`. */
void gt_fade_to(gait_character *character, const gt_node *child, double target, double seconds);

static inline void gt_node_enter(gait_character *character, const gt_node *node) {
    if (node->kind->enter) node->kind->enter(character, node);
}

static inline double gt_node_remaining(const gait_character *character, const gt_node *node) {
    return node->kind->remaining ? node->kind->remaining(character, node) : INFINITY;
}

/* Shared callbacks for the gt_kind of such a node. */
gait_status gt_blend_admit_plain(const gt_node *node, gt_attachment *attachment, gait_error *error);
gait_status gt_blend_prepare(gait_graph *graph, gt_node *node, gait_error *error);
bool gt_blend_is_valid(const gt_node *node, const char *bytes);
void gt_blend_enter(gait_character *character, const gt_node *node);
void gt_blend_look_ahead(const gait_character *character, const gt_node *node, gt_horizon *horizon);
double gt_blend_remaining(const gait_character *character, const gt_node *node);
void gt_blend_choose(gt_tick *tick, const gt_node *node, const gt_inheritance *inherited);

extern const gt_kind gt_blend_kind, gt_switch_kind;

/* Fades a blend space's weights to those of a point. In one dimension, `y` is ignored. */
void gt_blend_space_move(gait_character *character, const gt_node *node, double x, double y,
                         double seconds);

/* Whether a node is one of the shots of a one-shot node. */
bool gt_node_is_shot(const gt_node *node);

/* Adds a node that has no fields beyond gt_node. */
gait_status gt_blend_add(gait_graph *graph, const gt_kind *kind, int *id, gait_error *error);

/* Validates a transition's length, and replaces GAIT_AUTO with `usual`. */
gait_status gt_transition_seconds(double *seconds, double usual, gait_error *error);

#endif
