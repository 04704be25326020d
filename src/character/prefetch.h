/* Fetches a character's memory all at once. In a game, and in any crowd, it has left the cache
 * since the last frame, and a tick would otherwise wait for one line after another. */
#ifndef GT_CHARACTER_PREFETCH_H
#define GT_CHARACTER_PREFETCH_H

#include "adjust/pose_inertia.h"
#include "graph/instance.h"

/* In bytes. Most of a larger state is of nodes that are not playing, or is a trajectory's past. */
enum { GT_PREFETCHED_STATE = 1536 };

/* Prefetches what the next tick will use, judging by the last. */
static inline void gt_character_prefetch(const gait_character *character) {
    const gait_graph *graph = character->graph;
    size_t state_size = graph->state_size;
    if (state_size > GT_PREFETCHED_STATE)
        state_size = graph->machine_count > 0 ? graph->modes_at : GT_PREFETCHED_STATE;
    gt_prefetch_lines(character->state, state_size);
    gt_prefetch_bytes(character->active_players,
                      (size_t)character->active_count * sizeof(gt_active_player));
    const gt_step *steps = character->mix.steps;
    for (const gt_step *step = steps; step < steps + character->mix.count; step++) {
        gt_prefetch(step);
        if (!character->settled) gt_prefetch(&step->pose);
    }
    if (graph->history_size == 0) return;
    if (!character->settled)
        gt_prefetch_bytes(character->spans, (size_t)character->span_count * sizeof(gt_span));
    gt_prefetch_bytes(character->history, sizeof(gt_history) + sizeof(gt_pose_inertia));
}

/* Prefetches the rest of what the next pose will use. It reads the history's header. */
static inline void gt_character_prefetch_pose(const gait_character *character) {
    const gait_graph *graph = character->graph;
    if (graph->inertializes && graph->skeleton)
        gt_pose_inertia_prefetch((const gt_pose_inertia *)(character->history + 1));
    for (int i = 0; i < graph->pose_adjuster_count; i++) {
        const gt_node *node = graph->pose_adjusters[i];
        gt_prefetch_bytes(gt_history_of(character, node), node->history_size);
    }
}

/* gait_character_animate, for a character that has been prefetched. */
gait_status gt_character_animate(gait_character *character, double dt, gait_error *error);

/* gait_character_pose_on, for a pose that is known to be of its skeleton. */
void gt_character_pose(gait_character *character, const gait_ground *ground, gait_pose *pose);

#endif
