/* Stores a description in a pack, and builds the graph that a pack holds. */
#include "pack/graph/description.h"

#include "core/checks.h"

gait_status gt_pack_add_graph(gait_pack *pack, const gt_description *description,
                              gait_error *error) {
    gait_graph *trial;
    GT_TRY(gt_graph_build(pack, description, &pack->arena.allocator, &trial, error));
    gait_graph_destroy(trial);
    gt_array arrays[] = {GT_ARRAY(description->items, description->item_count),
                         GT_ARRAY(description->strings, description->strings_size)};
    return gt_pack_add(pack, GT_GRAPH_TAG, arrays, GT_COUNT(arrays), error);
}

gait_status gait_graph_of_pack(const gait_pack *pack, const gait_allocator *allocator,
                               gait_graph **graph, gait_error *error) {
    if (graph) *graph = NULL;
    if (!pack || !graph)
        return GT_BAD_ARGUMENT(error, "no pack, or no output pointer for the graph");
    /* A graph that was added later replaces an earlier one. */
    const gt_description *description = NULL;
    for (int i = 0; i < pack->section_count; i++)
        if (memcmp(pack->sections[i].tag, GT_GRAPH_TAG, GT_TAG_SIZE) == 0)
            description = pack->sections[i].object;
    if (!description) return GT_FAIL(error, GAIT_ERROR_NOT_FOUND, "the pack has no graph");
    return gt_graph_build(pack, description, allocator, graph, error);
}
