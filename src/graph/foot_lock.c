/* The foot lock node, which runs adjust/locks on each pose. Its history is a gait_locks. */
#include "graph/foot_lock.h"

#include "graph/fingerprint.h"
#include "graph/instance.h"

#include <gait/leg_nodes.h>

/* A character that has not been posed for this long is out of sight, and its step is over. */
static const double STALE_STEP_SECONDS = 0.2;

typedef struct foot_lock_node {
    gt_node node;
    const gait_legs *legs;
    const gt_node *steering;
    gt_warp_getter *get_warp; /* May be NULL. */
} foot_lock_node;

static void foot_lock_adjust_pose(gait_character *character, const gt_node *node,
                                  const gt_posing *posing, gait_pose *pose) {
    const foot_lock_node *own = (const foot_lock_node *)node;
    const gait_legs *legs = own->legs;
    const gait_mover *mover = &character->state->mover;
    gt_locking locking = {legs,           gt_history_of(character, node),
                          posing->ground, mover->position,
                          mover->heading, gt_mover_factor(mover),
                          posing->dt,     .planted = gait_legs_planted(legs, &character->mix)};
    if (own->get_warp) locking.warp = own->get_warp(character, own->steering);
    if (locking.warp.stands) locking.planted = (1U << legs->count) - 1;
    uint32_t before = gt_locks_stepping(legs, locking.locks);
    gt_lock_feet(&locking, pose);
    uint32_t after = gt_locks_stepping(legs, locking.locks);
    /* A pose of the same moment again keeps the events of the first. */
    if (posing->dt == 0 && before == after) return;
    character->step_events =
        (gt_step_events){.clock = character->state->clock,
                         .lifts = (uint16_t)(after & ~before),
                         .plants = (uint16_t)(before & ~after & locking.locks->locked),
                         .stepping = (uint16_t)after,
                         .node = node->id};
}

static void foot_lock_fingerprint(const gt_node *node, uint64_t *hash) {
    gt_hash_legs(hash, ((const foot_lock_node *)node)->legs);
}

static bool foot_lock_history_is_valid(const gt_node *node, const char *bytes) {
    return gt_locks_are_valid(((const foot_lock_node *)node)->legs, bytes);
}

static const gt_kind FOOT_LOCK_KIND = {.name = "foot lock",
                                       .fingerprint = foot_lock_fingerprint,
                                       .history_is_valid = foot_lock_history_is_valid,
                                       .adjust_pose = foot_lock_adjust_pose};

gait_status gt_graph_add_warping_lock(gait_graph *graph, const gait_legs *legs,
                                      const gt_node *steering, gt_warp_getter *get_warp, int *node,
                                      gait_error *error) {
    if (!legs) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no legs");
    gt_node *made;
    GT_TRY(gt_node_make(graph, &FOOT_LOCK_KIND, sizeof(foot_lock_node), &made, error));
    foot_lock_node *own = (foot_lock_node *)made;
    own->legs = legs;
    own->steering = steering;
    own->get_warp = get_warp;
    made->history_size = gait_locks_size(legs);
    return gt_graph_add(graph, made, legs->skeleton, node, error);
}

gait_status gait_graph_add_foot_lock(gait_graph *graph, const gait_legs *legs, int *node,
                                     gait_error *error) {
    return gt_graph_add_warping_lock(graph, legs, NULL, NULL, node, error);
}

bool gt_lock_steps_joint(const gait_character *character, int joint) {
    const gt_step_events *steps = &character->step_events;
    if (!steps->stepping || fabs(character->state->clock - steps->clock) > STALE_STEP_SECONDS)
        return false;
    int leg = ((const foot_lock_node *)character->graph->nodes[steps->node])->legs->leg_of[joint];
    return leg != GAIT_NONE && steps->stepping >> leg & 1;
}

bool gt_next_step_event(gait_character *character, gait_event *event) {
    gt_step_events *steps = &character->step_events;
    uint16_t *pending = steps->plants ? &steps->plants : &steps->lifts;
    if (!*pending) return false;
    int index = 0;
    while (!(*pending >> index & 1))
        index++;
    *pending &= (uint16_t) ~(1U << index);
    const gt_node *node = character->graph->nodes[steps->node];
    const gt_leg *leg = &((const foot_lock_node *)node)->legs->legs[index];
    const gait_locks *locks = gt_history_of(character, node);
    gt_vec ball = gt_float4_vec(gt_float4_load(&locks->feet[index].points[leg->ball]));
    gt_vec down = gt_mover_to_world(&character->state->mover, (gt_vec){0, -leg->ball_height, 0});
    event->kind = pending == &steps->plants ? GAIT_EVENT_PLANT : GAIT_EVENT_LIFT;
    event->seconds = 0;
    event->weight = 1;
    event->node = node->id;
    event->joint = leg->contact;
    event->position = gt_vec_add(locks->actor, gt_vec_add(ball, down));
    return true;
}

gait_locks *gait_character_locks(gait_character *character, int node) {
    gt_node *found;
    if (gt_character_find(character, node, &FOOT_LOCK_KIND, &found, NULL) != GAIT_OK) return NULL;
    return gt_history_of(character, found);
}
