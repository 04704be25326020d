/* A character of clips alone has a graph of its own: a player for each, under one free blend. */
#include "graph/sync.h"

static gait_status hang(gait_graph *graph, int blend, int group, int node, gait_error *error) {
    gt_player *player = (gt_player *)graph->nodes[node];
    gait_attach_options how;
    gait_attach_options_init(&how, sizeof how);
    how.weight = node == 0;
    /* The players take the first numbers, so the group was not there to name in their options. */
    if (player->node.plays_additive)
        how.join = GAIT_JOIN_ADD;
    else
        GT_TRY(gt_sync_join(graph, group, player, error));
    return gait_graph_attach(graph, blend, node, &how, error);
}

static gait_status build(gait_graph *graph, const gait_clip *const *clips, int count,
                         const gait_play_options *options, gait_sync sync, gait_error *error) {
    int blend, group;
    for (int i = 0; i < count; i++)
        GT_TRY(gait_graph_add_player(graph, clips[i], options, NULL, error));
    GT_TRY(gait_graph_add_blend(graph, false, &blend, error));
    GT_TRY(gait_graph_add_sync(graph, sync, &group, error));
    for (int i = 0; i < count; i++)
        GT_TRY(hang(graph, blend, group, i, error));
    return gait_graph_finish(graph, blend, error);
}

gait_status gait_character_of_clips(const gait_clip *const *clips, int count,
                                    const gait_play_options *options, gait_sync sync,
                                    const gait_allocator *allocator, gait_character **character,
                                    gait_error *error) {
    if (!character) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no place for the character");
    *character = NULL;
    if (!clips || count < 1)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a character needs at least one clip");
    gait_graph *graph;
    GT_TRY(gait_graph_create(NULL, allocator, &graph, error));
    gait_status status = build(graph, clips, count, options, sync, error);
    if (status == GAIT_OK) status = gait_character_create(graph, allocator, character, error);
    if (status == GAIT_OK)
        (*character)->own_graph = graph;
    else
        gait_graph_destroy(graph);
    return status;
}
