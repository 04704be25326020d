/* The foot lock node, which runs adjust/locks on each pose. Its history is a gait_locks. */
#include "graph/foot_lock.h"

#include "graph/fingerprint.h"
#include "graph/instance.h"

#include <gait/leg_nodes.h>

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
    gt_lock_feet(&locking, pose);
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

gait_locks *gait_character_locks(gait_character *character, int node) {
    gt_node *found;
    if (gt_character_find(character, node, &FOOT_LOCK_KIND, &found, NULL) != GAIT_OK) return NULL;
    return gt_history_of(character, found);
}
