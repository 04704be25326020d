/* Moves a character between its full and its compact arrays. See workspace.h. */
#include "graph/workspace.h"

/* Inertialization needs as many spare steps, which follow the others. */
static size_t workspace_steps_size(const gait_graph *graph, int capacity) {
    return (graph->inertializes ? 2 : 1) * (size_t)capacity * sizeof(gt_step);
}

size_t gt_workspace_size(const gait_graph *graph, int capacity) {
    return (size_t)capacity * (sizeof(gt_active_player) + sizeof(gt_span)) +
           workspace_steps_size(graph, capacity);
}

static void use_workspace(gait_character *character, void *bytes, int capacity) {
    character->workspace = bytes;
    character->mix.steps = bytes;
    character->active_players =
        (void *)((char *)bytes + workspace_steps_size(character->graph, capacity));
    character->spans = (gt_span *)(character->active_players + capacity);
    character->mix.capacity = capacity;
}

void gt_workspace_use_full(gait_character *character) {
    if (character->workspace == character->full_workspace) return;
    const gt_span *spans = character->spans;
    use_workspace(character, character->full_workspace, character->graph->step_capacity);
    if (character->span_count > 0)
        memcpy(character->spans, spans, (size_t)character->span_count * sizeof *spans);
}

void gt_workspace_use_compact(gait_character *character) {
    int capacity = character->graph->compact_capacity;
    if (capacity > 0) use_workspace(character, character->compact_workspace, capacity);
}
