/* Validates snapshots. This file checks each block's header, and each kind of node checks its own
 * bytes. */
#include "character/snapshot.h"

#include "adjust/pose_inertia.h"
#include "graph/machine.h"

/* The fraction of the clock by which rounding may put a jump after it. */
static const double CLOCK_SLACK = 1e-9;

static bool saved_inertia_is_valid(const gait_graph *graph, const gt_inertia *inertia,
                                   double clock) {
    double longest = graph->inertializes ? GT_MAX_CONTROL : 0;
    return gt_is_flag(&inertia->is_requested) && gt_is_flag(&inertia->has_velocity) &&
           gt_is_flag(&inertia->lacks_offset) && (graph->inertializes || !inertia->is_requested) &&
           gt_in_range(inertia->began, -CLOCK_SLACK, clock * (1 + CLOCK_SLACK)) &&
           gt_in_range(inertia->seconds, 0, longest) &&
           gt_in_range(inertia->requested, 0, longest) &&
           gt_floats_are_moderate(inertia->velocity, 4) &&
           gt_floats_are_moderate(inertia->offset, 4);
}

static bool state_header_is_valid(const gait_graph *graph, const char *bytes) {
    gt_state state;
    memcpy(&state, bytes, sizeof state);
    for (int foot = 0; foot < GT_TRACKED_FEET; foot++)
        if (!gt_in_range(state.swing_seconds[foot], 0, 1)) return false;
    return gt_is_duration(state.clock) && gt_is_flag(&state.tracks_feet) &&
           gt_is_flag(&state.steered) && gt_is_flag(&state.pin_root) &&
           gt_mover_is_valid(&state.mover) &&
           saved_inertia_is_valid(graph, &state.inertia, state.clock);
}

/* Checks one part of each group's history. `bytes` is that of the first group. */
static bool saved_groups_are_valid(const char *bytes, int count, bool unit_rotations) {
    for (int i = 0; i < count; i++) {
        gt_group group;
        memcpy(&group, bytes + (size_t)i * sizeof(gt_group_history), sizeof group);
        if (!gt_floats_are_moderate(&group, sizeof group / sizeof(float))) return false;
        for (int lane = 0; unit_rotations && lane < GT_LANES; lane++)
            if (!gt_quat_is_unit(gt_quat_from(gt_group_get(&group, lane).rotation))) return false;
    }
    return true;
}

/* Groups past each count are written before they are read, so they may hold anything. */
static bool saved_pose_inertia_is_valid(const gait_skeleton *skeleton, const char *bytes) {
    gt_pose_inertia memory;
    memcpy(&memory, bytes, sizeof memory);
    gt_extent offset = memory.offset_extent;
    if (!gt_in_range(offset.vector_groups, 0, offset.groups)) return false;
    for (int i = 0; i < 2; i++)
        if (!gt_in_range(memory.resting_vector_groups[i], 0, memory.shown_groups[i]) ||
            !gt_in_range(memory.resting_groups[i], 0, memory.resting_vector_groups[i]))
            return false;
    /* In the order of gt_group_history. The trend is no rotation. */
    int counts[] = {memory.shown_groups[0], memory.shown_groups[1], offset.groups, offset.groups};
    for (int i = 0; i < GT_COUNT(counts); i++)
        if (!gt_in_range(counts[i], 0, skeleton->group_count) ||
            !saved_groups_are_valid(bytes + sizeof memory + (size_t)i * sizeof(gt_group), counts[i],
                                    i + 1 < GT_COUNT(counts)))
            return false;
    const char *curves = bytes + sizeof memory + GT_COUNT(counts) * gt_pose_joints_size(skeleton);
    return gt_floats_are_moderate(curves, 2 * (size_t)skeleton->curve_count) &&
           gt_is_index(memory.latest, 2) && gt_is_duration(memory.shown_at[0]) &&
           gt_is_duration(memory.shown_at[1]) && gt_is_moderate(memory.jump) &&
           gt_is_moderate(memory.began) && gt_is_moderate(memory.seconds) &&
           (memory.has_offset == 0 ||
            (memory.has_offset == 1 && memory.seconds > 0 &&
             memory.began <= memory.shown_at[memory.latest] + GT_MIN_MEASURABLE_SECONDS));
}

static bool history_header_is_valid(const gait_graph *graph, const char *bytes) {
    gt_history history;
    memcpy(&history, bytes, sizeof history);
    if (!gt_is_duration(history.clock)) return false;
    return !graph->inertializes || !graph->skeleton ||
           saved_pose_inertia_is_valid(graph->skeleton, bytes + sizeof history);
}

gait_status gt_snapshot_check(const gait_graph *graph, gait_block block, const void *snapshot,
                              gait_error *error) {
    const char *bytes = snapshot;
    gt_stamp stamp;
    memcpy(&stamp, bytes, sizeof stamp);
    if (stamp.version != graph->stamp.version)
        return GT_FAIL(error, GAIT_ERROR_DATA,
                       "the bytes are not a snapshot from this version of gait, " GAIT_VERSION);
    if (stamp.graph != gt_block_stamp(graph, block).graph)
        return GT_FAIL(error, GAIT_ERROR_DATA,
                       "the snapshot is of another graph or block: its nodes, options, clips or "
                       "match database differ");
    bool is_state = block == GAIT_BLOCK_STATE;
    if (!(is_state ? state_header_is_valid(graph, bytes) : history_header_is_valid(graph, bytes)))
        return GT_FAIL(error, GAIT_ERROR_DATA, "the snapshot is damaged: %s is out of range",
                       is_state ? "its actor, clock or transition" : "a pose that it remembers");
    if (is_state && !(gt_parameters_are_valid(graph, bytes) && gt_modes_are_valid(graph, bytes)))
        return GT_FAIL(error, GAIT_ERROR_DATA,
                       "the snapshot is damaged: a parameter or a state's mode is out of range");
    for (int i = 0; i < graph->node_count; i++) {
        const gt_node *node = graph->nodes[i];
        if ((is_state ? node->state_size : node->history_size) == 0) continue;
        if (is_state ? !node->kind->state_is_valid(node, bytes + node->state)
                     : !node->kind->history_is_valid(node, bytes + node->history))
            return GT_NODE_FAIL(error, node, GAIT_ERROR_DATA,
                                "the snapshot is damaged: a value is out of range");
    }
    return GAIT_OK;
}
