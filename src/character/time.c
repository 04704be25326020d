/* Reading and setting the time of a node that has one. */
#include "graph/instance.h"

double gait_character_time(const gait_character *character, int node) {
    gt_node *found;
    if (gt_character_find(character, node, NULL, &found, NULL) != GAIT_OK) return 0;
    return found->kind->time ? found->kind->time(character, found) : 0;
}

gait_status gait_character_seek(gait_character *character, int node, double time,
                                gait_error *error) {
    gt_node *found;
    GT_TRY(gt_character_find(character, node, NULL, &found, error));
    if (!found->kind->seek)
        return GT_NODE_FAIL(error, found, GAIT_ERROR_ARGUMENT,
                            "a player or a distance node is needed here");
    GT_TRY(gt_check_control(time, -GT_MAX_CONTROL, "the time", error));
    found->kind->seek(character, found, time);
    character->state->steered = true;
    return GAIT_OK;
}
