/* The two nodes that correct root motion towards a world target: the motion warp and the leash. */
#include "graph/fingerprint.h"
#include "graph/player.h"
#include "motion/warp.h"

#include <string.h>

typedef struct motion_warp_node {
    gt_node node;
    const gt_player *player;
    gait_warp warp;
} motion_warp_node;

typedef struct leash_node {
    gt_node node;
    double distance, angle;
} leash_node;

/* The state of both nodes. */
typedef struct warp_target {
    gait_place transform;
    int64_t is_set;
} warp_target;

/* Returns the delta from the actor to a target. Root motion that physics has not consumed yet
 * counts as already applied. */
static gait_delta delta_to_target(const gait_mover *mover, const gait_place *transform) {
    gt_quat heading = gt_quat_mul(gt_quat_from_doubles(transform->rotation),
                                  gt_quat_from_doubles(mover->space.rotation));
    gt_vec ahead =
        gt_quat_apply(gt_quat_mul(gt_quat_inverse(mover->heading), heading), (gt_vec){0, 0, 1});
    gt_vec offset = gt_mover_from_world(mover, gt_vec_sub(transform->position, mover->position));
    gt_vec pending = gt_vec_scale(gt_delta_offset(mover->pending), 1 / mover->scale);
    return gait_delta_between(gt_delta_make(pending, mover->pending.yaw),
                              gt_delta_make(offset, gt_atan2(ahead.x, ahead.z)));
}

static void warp_root(gait_character *character, const gt_node *node, double dt,
                      gait_delta *delta) {
    (void)dt;
    const motion_warp_node *self = (const motion_warp_node *)node;
    const gt_timeline *timeline = &self->player->cues.timeline;
    warp_target *target = gt_state_of(character, node);
    if (target->is_set) gt_graph_note_spans(character);
    for (int i = 0; target->is_set && i < character->span_count; i++) {
        const gt_span *span = &character->spans[i];
        if (span->node != self->player->node.id) continue;
        double time = span->stretch.before;
        double next = span->stretch.after;
        double period = span->cues->end - timeline->from;
        next += span->stretch.laps * period;
        /* A loop that is past its window comes to it again in the next lap. */
        if (timeline->wrap != GAIT_WRAP_ONCE && time >= self->warp.to) {
            time -= period;
            next -= period;
        }
        *delta = gait_warp_delta(&self->warp, time, next, *delta,
                                 delta_to_target(&character->state->mover, &target->transform));
        if (time < self->warp.to && next >= self->warp.to) target->is_set = false;
    }
}

static void leash_root(gait_character *character, const gt_node *node, double dt,
                       gait_delta *delta) {
    (void)dt;
    const leash_node *self = (const leash_node *)node;
    const warp_target *capsule = gt_state_of(character, node);
    if (!capsule->is_set) return;
    *delta =
        gait_leash_delta(*delta, delta_to_target(&character->state->mover, &capsule->transform),
                         self->distance, self->angle);
}

static void fingerprint_warp(const gt_node *node, uint64_t *hash) {
    const motion_warp_node *self = (const motion_warp_node *)node;
    GT_HASH_NUMBERS(hash, self->player->node.id, self->warp.from, self->warp.to);
    gt_hash_bytes(hash, self->warp.bends, sizeof self->warp.bends);
}

static void fingerprint_leash(const gt_node *node, uint64_t *hash) {
    const leash_node *self = (const leash_node *)node;
    GT_HASH_NUMBERS(hash, self->distance, self->angle);
}

static bool warp_target_is_valid(const gt_node *node, const char *bytes) {
    (void)node;
    warp_target target;
    memcpy(&target, bytes, sizeof target);
    gt_quat rotation = gt_quat_from_doubles(target.transform.rotation);
    if (!gt_vec_is_moderate(target.transform.position)) return false;
    if (target.is_set == 0) return isfinite(gt_quat_dot(rotation, rotation));
    return target.is_set == 1 && gt_quat_is_unit(rotation);
}

static const gt_kind MOTION_WARP_KIND = {.name = "motion warp",
                                         .fingerprint = fingerprint_warp,
                                         .state_is_valid = warp_target_is_valid,
                                         .adjust_root = warp_root};
static const gt_kind LEASH_KIND = {.name = "leash",
                                   .fingerprint = fingerprint_leash,
                                   .state_is_valid = warp_target_is_valid,
                                   .adjust_root = leash_root};

/* Samples the root motion that a player produces over its range, with the axis modes that it was
 * added with. */
static gait_status forwarded_motion(const gt_player *player, gt_arena *arena, gait_motion *motion,
                                    gait_error *error) {
    const gait_clip *clip = player->cues.clip;
    gt_step step = gt_player_step(player);
    step.timeline.wrap = GAIT_WRAP_ONCE;
    const gait_motion *keyed = !clip                      ? player->motion
                               : gt_step_has_modes(&step) ? &clip->path
                                                          : &clip->motion;
    double from = step.timeline.from;
    double to = step.timeline.to;
    gt_keys keys;
    GT_TRY(gt_keys_alloc(arena, keyed->count + 2, &keys, error));
    keys.times[0] = from;
    keys.count = 1;
    for (int i = 0; i <= keyed->count; i++) {
        double time = i < keyed->count ? gt_min(keyed->times[i], to) : to;
        if (time <= keys.times[keys.count - 1]) continue;
        keys.times[keys.count] = time;
        keys.keys[keys.count++] = gt_step_delta(&step, from, time);
    }
    *motion = gt_keys_motion(&keys);
    return GAIT_OK;
}

gait_status gait_graph_add_motion_warp(gait_graph *graph, int player,
                                       const gait_warp_options *options, int *node,
                                       gait_error *error) {
    gt_node *made, *found;
    gait_motion motion;
    GT_TRY(gt_node_make(graph, &MOTION_WARP_KIND, sizeof(motion_warp_node), &made, error));
    GT_TRY(gt_graph_find(graph, player, &gt_player_kind, &found, error));
    motion_warp_node *warp = (motion_warp_node *)made;
    warp->player = (const gt_player *)found;
    GT_TRY(forwarded_motion(warp->player, &graph->arena, &motion, error));
    GT_TRY(gt_warp_make(&motion, options, &graph->arena, &warp->warp, error));
    made->state_size = sizeof(warp_target);
    return gt_graph_add(graph, made, NULL, node, error);
}

gait_status gait_graph_add_leash(gait_graph *graph, double distance, double angle, int *node,
                                 gait_error *error) {
    if (!(distance >= 0 && angle >= 0))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "a leash's distance and angle are %g and %g; they must be zero or more",
                       distance, angle);
    gt_node *made;
    GT_TRY(gt_node_make(graph, &LEASH_KIND, sizeof(leash_node), &made, error));
    ((leash_node *)made)->distance = distance;
    ((leash_node *)made)->angle = angle;
    made->state_size = sizeof(warp_target);
    return gt_graph_add(graph, made, NULL, node, error);
}

gait_status gait_character_set_target(gait_character *character, int node, const gait_place *target,
                                      gait_error *error) {
    gt_node *found;
    GT_TRY(gt_character_find(character, node, NULL, &found, error));
    if (found->kind != &MOTION_WARP_KIND && found->kind != &LEASH_KIND)
        return GT_NODE_FAIL(error, found, GAIT_ERROR_ARGUMENT,
                            "a motion warp or a leash is needed here");
    warp_target set = {0};
    if (target) {
        gt_quat rotation = gt_quat_from_doubles(target->rotation);
        if (!gt_vec_is_moderate(target->position) || !gt_quat_usable(rotation))
            return GT_NODE_FAIL(error, found, GAIT_ERROR_ARGUMENT,
                                "a target needs a position within 1e18, and a rotation");
        set = (warp_target){{target->position, gt_quat_doubles(gt_quat_unit(rotation))}, true};
    }
    *(warp_target *)gt_state_of(character, found) = set;
    return GAIT_OK;
}
