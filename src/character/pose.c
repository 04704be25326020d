/* The pose after a tick: mix it, then adjust it. Nothing here changes the simulation's state. */
#include "adjust/pose_inertia.h"
#include "graph/instance.h"

static void mix(gait_character *character, gait_pose *pose) {
    gait_mix *chosen = &character->mix;
    chosen->pin_root = character->state->pin_root;
    if (!character->graph->inertializes || !character->graph->skeleton) {
        gt_mix_pose(chosen, pose);
        return;
    }
    gt_played played = gt_character_played(character, 0);
    gt_pose_inertia_mix((gt_pose_inertia *)(character->history + 1), &character->state->inertia,
                        &played, pose);
}

gait_status gait_character_pose_on(gait_character *character, const gait_ground *ground,
                                   gait_pose *pose, gait_error *error) {
    if (!character || !pose) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no character, or no pose");
    const gait_graph *graph = character->graph;
    if (graph->skeleton && !gt_skeleton_same(graph->skeleton, pose->skeleton))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "the pose is of another skeleton than the character's clips");
    mix(character, pose);
    if (graph->pose_adjuster_count == 0) return GAIT_OK;
    gt_posing posing = {character->state->clock - character->history->clock,
                        ground && ground->find ? ground : NULL};
    character->history->clock = character->state->clock;
    for (int i = 0; i < graph->pose_adjuster_count; i++) {
        const gt_node *node = graph->pose_adjusters[i];
        node->kind->adjust_pose(character, node, &posing, pose);
    }
    return GAIT_OK;
}

gait_status gait_character_pose(gait_character *character, gait_pose *pose, gait_error *error) {
    return gait_character_pose_on(character, NULL, pose, error);
}

void gait_character_pin_root(gait_character *character, bool pin) {
    if (character) character->state->pin_root = pin;
}
