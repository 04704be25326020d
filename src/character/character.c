/* Creates a character, from a graph or from a list of clips, and restores its snapshots. A
 * character is one allocation. */
#include "adjust/pose_inertia.h"
#include "character/snapshot.h"
#include "graph/blend.h"
#include "graph/parameters.h"
#include "graph/sync.h"
#include "graph/windows.h"
#include "graph/workspace.h"

#include <string.h>

static void initialise_character(gait_character *character) {
    const gait_graph *graph = character->graph;
    character->state->stamp = gt_block_stamp(graph, GAIT_BLOCK_STATE);
    if (graph->history_size > 0)
        character->history->stamp = gt_block_stamp(graph, GAIT_BLOCK_HISTORY);
    gait_mover_reset(&character->state->mover, NULL, NULL);
    for (int i = 0; i < graph->node_count; i++)
        if (graph->nodes[i]->kind->init) graph->nodes[i]->kind->init(character, graph->nodes[i]);
    for (int i = 0; i < graph->node_count; i++)
        if (!graph->nodes[i]->parent) gt_node_enter(character, graph->nodes[i]);
    gt_parameters_init(character);
    character->state->steered = true;
    gt_graph_choose_in_place(character);
}

/* Like gt_reserve, but the byte at `aligned` within the part starts a cache line. */
static size_t reserve_lines(size_t *block, size_t size, size_t aligned) {
    if (size > 0) *block += (GT_CACHE_LINE - (*block + aligned) % GT_CACHE_LINE) % GT_CACHE_LINE;
    return gt_reserve(block, size);
}

gait_status gait_character_create(const gait_graph *graph, const gait_allocator *allocator,
                                  gait_character **character, gait_error *error) {
    if (character) *character = NULL;
    if (!graph || !character)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "no graph, or no output pointer for the character");
    if (!graph->root)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the graph is not finished: gait_graph_finish");
    size_t size = 0;
    gt_reserve(&size, sizeof(gait_character));
    size_t compact = reserve_lines(&size, gt_workspace_size(graph, graph->compact_capacity), 0);
    size_t state = reserve_lines(&size, graph->state_size, 0);
    size_t workspace = reserve_lines(&size, gt_workspace_size(graph, graph->step_capacity), 0);
    size_t history =
        reserve_lines(&size, graph->history_size, sizeof(gt_history) + sizeof(gt_pose_inertia));
    size_t window_polls = gt_reserve(&size, gt_window_polls_size(graph));
    size_t mode_changes =
        gt_reserve(&size, graph->sets_modes ? GT_MAX_MODE_CHANGES * sizeof(gt_mode_change) : 0);
    char *allocation = gt_alloc(allocator, 1, size + GT_CACHE_LINE);
    if (!allocation) return GT_NO_MEMORY(error);
    char *bytes = allocation + (GT_CACHE_LINE - (uintptr_t)allocation % GT_CACHE_LINE);
    gait_character *made = (void *)bytes;
    made->allocation = allocation;
    made->compact_workspace = bytes + compact;
    made->graph = graph;
    made->state = (void *)(bytes + state);
    made->full_workspace = bytes + workspace;
    made->mix.keep_speed = graph->keep_speed;
    made->history = (void *)(bytes + history);
    made->window_polls = (void *)(bytes + window_polls);
    made->mode_changes = (void *)(bytes + mode_changes);
    made->allocator = gt_allocator(allocator);
    initialise_character(made);
    *character = made;
    return GAIT_OK;
}

void gait_character_destroy(gait_character *character) {
    if (!character) return;
    gait_graph_destroy(character->own_graph);
    gt_free(&character->allocator, character->lost_windows);
    gt_free(&character->allocator, character->allocation);
}

gait_mover *gait_character_mover(gait_character *character) {
    return character ? &character->state->mover : NULL;
}

size_t gait_character_block_size(const gait_character *character, gait_block block) {
    if (!character || (unsigned)block > GAIT_BLOCK_HISTORY) return 0;
    const gait_graph *graph = character->graph;
    return block == GAIT_BLOCK_STATE ? graph->state_size : graph->history_size;
}

static void *character_block(const gait_character *character, gait_block block) {
    if (!character || (unsigned)block > GAIT_BLOCK_HISTORY) return NULL;
    return block == GAIT_BLOCK_STATE ? (void *)character->state : (void *)character->history;
}

const void *gait_character_block(const gait_character *character, gait_block block) {
    return character_block(character, block);
}

gait_status gait_character_restore(gait_character *character, gait_block block,
                                   const void *snapshot, size_t size, gait_error *error) {
    void *bytes = character_block(character, block);
    if (!bytes || (!snapshot && size > 0))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no character, no such block, or no snapshot");
    if (size != gait_character_block_size(character, block))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "the snapshot has %zu bytes, not %zu: it is of another graph or block", size,
                       gait_character_block_size(character, block));
    if (size == 0 || snapshot == bytes) return GAIT_OK;
    GT_TRY(gt_snapshot_check(character->graph, block, snapshot, error));
    memcpy(bytes, snapshot, size);
    character->step_events = (gt_step_events){0};
    if (block == GAIT_BLOCK_HISTORY) return GAIT_OK;
    gt_graph_choose_in_place(character);
    /* Even a zero-length substep may change the state, so copy it again. */
    memcpy(bytes, snapshot, size);
    return GAIT_OK;
}

/* A character made from clips owns its graph: one player for each clip, under a blend that does not
 * normalise. */

static gait_status attach_clip_player(gait_graph *graph, int blend, int group, int node,
                                      gait_error *error) {
    gt_player *player = (gt_player *)graph->nodes[node];
    gait_attach_options attachment;
    gait_attach_options_init(&attachment, sizeof attachment);
    attachment.weight = node == 0;
    /* Players must have the first node numbers, so the group did not exist when they were added. */
    if (player->node.plays_additive)
        attachment.join = GAIT_JOIN_ADD;
    else
        GT_TRY(gt_sync_join(graph, group, player, error));
    return gait_graph_attach(graph, blend, node, &attachment, error);
}

static gait_status build_clip_graph(gait_graph *graph, const gait_clip *const *clips, int count,
                                    const gait_play_options *options, gait_sync sync,
                                    gait_error *error) {
    int blend, group;
    for (int i = 0; i < count; i++)
        GT_TRY(gait_graph_add_player(graph, clips[i], options, NULL, error));
    GT_TRY(gait_graph_add_blend(graph, false, &blend, error));
    GT_TRY(gait_graph_add_sync(graph, sync, &group, error));
    for (int i = 0; i < count; i++)
        GT_TRY(attach_clip_player(graph, blend, group, i, error));
    return gait_graph_finish(graph, blend, error);
}

gait_status gait_character_of_clips(const gait_clip *const *clips, int count,
                                    const gait_play_options *options, gait_sync sync,
                                    const gait_allocator *allocator, gait_character **character,
                                    gait_error *error) {
    if (!character)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no output pointer for the character");
    *character = NULL;
    if (!clips || count < 1)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a character needs at least one clip");
    gait_graph *graph;
    GT_TRY(gait_graph_create(NULL, allocator, &graph, error));
    gait_status status = build_clip_graph(graph, clips, count, options, sync, error);
    if (status == GAIT_OK) status = gait_character_create(graph, allocator, character, error);
    if (status == GAIT_OK)
        (*character)->own_graph = graph;
    else
        gait_graph_destroy(graph);
    return status;
}
