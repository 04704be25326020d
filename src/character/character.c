/* Making a character, and its snapshots. All of it lies in one block of memory. */
#include "character/snapshot.h"
#include "graph/blend.h"

#include <string.h>

/* Has the mix say what the state plays, so that there is a pose before the next tick. */
static void stand(gait_character *character) {
    character->span_count = 0;
    gt_graph_choose(character, 0, 0);
    character->span_count = 0;
    character->polling = character->mode_unpolled = false;
    character->dt = 0;
    character->delta = GT_DELTA_ZERO;
}

static void start(gait_character *character) {
    const gait_graph *graph = character->graph;
    character->state->stamp = gt_block_stamp(graph, GAIT_BLOCK_STATE);
    if (graph->history_size > 0)
        character->history->stamp = gt_block_stamp(graph, GAIT_BLOCK_HISTORY);
    gait_mover_reset(&character->state->mover, NULL, NULL);
    for (int i = 0; i < graph->node_count; i++)
        if (graph->nodes[i]->kind->init) graph->nodes[i]->kind->init(character, graph->nodes[i]);
    for (int i = 0; i < graph->node_count; i++)
        if (!graph->nodes[i]->parent) gt_node_enter(character, graph->nodes[i]);
    character->state->steered = true;
    stand(character);
}

gait_status gait_character_create(const gait_graph *graph, const gait_allocator *allocator,
                                  gait_character **character, gait_error *error) {
    if (character) *character = NULL;
    if (!graph || !character)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no graph, or no place for the character");
    if (!graph->root)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the graph is not finished: gait_graph_finish");
    size_t size = 0, steps_size = (size_t)graph->step_capacity * sizeof(gt_step);
    gt_reserve(&size, sizeof(gait_character));
    size_t state = gt_reserve(&size, graph->state_size);
    size_t voices = gt_reserve(&size, (size_t)graph->step_capacity * sizeof(gt_voice));
    size_t spans = gt_reserve(&size, (size_t)graph->step_capacity * sizeof(gt_span));
    size_t steps = gt_reserve(&size, graph->inertializes ? 2 * steps_size : steps_size);
    size_t history = gt_reserve(&size, graph->history_size);
    char *bytes = gt_alloc(allocator, 1, size);
    if (!bytes) return GT_NO_MEMORY(error);
    gait_character *made = (void *)bytes;
    made->graph = graph;
    made->state = (void *)(bytes + state);
    made->voices = (void *)(bytes + voices);
    made->spans = (void *)(bytes + spans);
    made->mix = gt_mix_view((void *)(bytes + steps), graph->step_capacity);
    made->mix.keep_speed = graph->keep_speed;
    made->history = (void *)(bytes + history);
    made->allocator = gt_allocator(allocator);
    start(made);
    *character = made;
    return GAIT_OK;
}

void gait_character_destroy(gait_character *character) {
    if (!character) return;
    gait_graph_destroy(character->own_graph);
    gt_free(&character->allocator, character);
}

gait_mover *gait_character_mover(gait_character *character) {
    return character ? &character->state->mover : NULL;
}

size_t gait_character_block_size(const gait_character *character, gait_block block) {
    if (!character || (unsigned)block > GAIT_BLOCK_HISTORY) return 0;
    const gait_graph *graph = character->graph;
    return block == GAIT_BLOCK_STATE ? graph->state_size : graph->history_size;
}

static void *block_of(const gait_character *character, gait_block block) {
    if (!character || (unsigned)block > GAIT_BLOCK_HISTORY) return NULL;
    return block == GAIT_BLOCK_STATE ? (void *)character->state : (void *)character->history;
}

const void *gait_character_block(const gait_character *character, gait_block block) {
    return block_of(character, block);
}

gait_status gait_character_restore(gait_character *character, gait_block block,
                                   const void *snapshot, size_t size, gait_error *error) {
    void *bytes = block_of(character, block);
    if (!bytes || (!snapshot && size > 0))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no character, no such block, or no snapshot");
    if (size != gait_character_block_size(character, block))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "the snapshot has %zu bytes, not %zu: it is of another graph or block", size,
                       gait_character_block_size(character, block));
    if (size == 0 || snapshot == bytes) return GAIT_OK;
    GT_TRY(gt_snapshot_check(character->graph, block, snapshot, error));
    memcpy(bytes, snapshot, size);
    if (block == GAIT_BLOCK_HISTORY) return GAIT_OK;
    stand(character);
    /* Even a choice that takes no time may leave its mark. */
    memcpy(bytes, snapshot, size);
    return GAIT_OK;
}
