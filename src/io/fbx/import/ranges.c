/* Corrects the range of time that a take states, where that is plainly not the clip. */
#include "io/fbx/import/importer.h"

#include "io/pose_jumps.h"

/* A new Maya scene plays frames 1 to 24 of 48, and an export states that range unless someone
 * changes it. Tools that set ranges of their own, as Unity does, leave many such files. */
enum { UNSET_START = 1, UNSET_STOP = 24, UNSET_TIMELINE_STOP = 48 };

static bool is_at_frame(const gt_fbx_graph *graph, double time, int frame) {
    return fabs(time * graph->frame_rate - frame) < 0.01;
}

static bool range_was_never_set(const gt_fbx_graph *graph, const gt_fbx_take *take) {
    double timeline_stop =
        gt_fbx_scalar(graph, &graph->settings, "TimeSpanStop", 0) / graph->ticks_per_second;
    return is_at_frame(graph, take->start, UNSET_START) &&
           is_at_frame(graph, take->stop, UNSET_STOP) &&
           is_at_frame(graph, timeline_stop, UNSET_TIMELINE_STOP) && take->last_key > timeline_stop;
}

/* A file with several takes may use one to hold a pose from before or after the others' keys. */
static gait_status widen_to_keys(gt_fbx_importer *importer, gt_fbx_take *take) {
    bool misses_keys = take->stop <= take->first_key || take->start >= take->last_key;
    if (importer->takes->next || take->first_key == take->last_key ||
        !(misses_keys || range_was_never_set(&importer->graph, take)))
        return GAIT_OK;
    GT_TRY(GT_FBX_NOTIFY(importer,
                         "The take states a range of %.2f to %.2f s, but is keyed from %.2f to "
                         "%.2f s. All of that is read.",
                         take->start, take->stop, take->first_key, take->last_key));
    if (misses_keys) take->start = take->first_key;
    take->stop = take->last_key;
    return GAIT_OK;
}

/* A T-pose or an A-pose is at least this wide, as a fraction of its height, and no deeper than
 * this fraction of its width. */
static const double T_POSE_WIDTH = 0.5;
static const double T_POSE_DEPTH = 0.5;

/* Steps of work to count for posing one node. */
enum { POSING_COST = 25 };

/* Poses the nodes of the current take in `worlds`, and returns how far the bone that moved
 * farthest is from its earlier position there. */
static double pose_bones(const gt_fbx_importer *importer, double time, gt_affine *worlds) {
    double farthest = 0;
    for (int i = 0; i < importer->node_count; i++) {
        const gt_fbx_node *node = &importer->nodes[i];
        gt_fbx_local local = gt_fbx_local_at(&importer->space, node, time);
        gt_affine world = gt_affine_compose(&local.node);
        if (node->parent) world = gt_affine_mul(&worlds[node->parent - importer->nodes], &world);
        if (gt_fbx_is_bone(node))
            farthest = gt_max(farthest, gt_vec_distance(world.origin, worlds[i].origin));
        worlds[i] = world;
    }
    return farthest;
}

/* Returns the height of the posed bones if they stand with their arms out, and otherwise 0. */
static double height_of_t_pose(const gt_fbx_importer *importer, const gt_affine *worlds) {
    gt_vec low = {INFINITY, INFINITY, INFINITY};
    gt_vec high = gt_vec_scale(low, -1);
    for (int i = 0; i < importer->node_count; i++) {
        if (!gt_fbx_is_bone(&importer->nodes[i])) continue;
        gt_vec at = worlds[i].origin;
        low = (gt_vec){gt_min(low.x, at.x), gt_min(low.y, at.y), gt_min(low.z, at.z)};
        high = (gt_vec){gt_max(high.x, at.x), gt_max(high.y, at.y), gt_max(high.z, at.z)};
    }
    gt_vec extent = gt_vec_sub(high, low);
    double width = gt_max(extent.x, extent.z);
    double depth = gt_min(extent.x, extent.z);
    bool spreads = extent.y > 0 && width > T_POSE_WIDTH * extent.y && depth < T_POSE_DEPTH * width;
    return spreads ? extent.y : 0;
}

/* Captures and some asset packs keep a T-pose in the frame before the motion, for retargeting. */
static gait_status drop_t_pose(gt_fbx_importer *importer, gt_fbx_take *take, gt_affine *worlds) {
    double lengths[1 + GT_JUMP_NEIGHBOURS];
    gt_frame_steps steps = {lengths, GT_COUNT(lengths), 0, 1 / importer->graph.frame_rate};
    if (take->stop - take->start < steps.count * steps.frame_time) return GAIT_OK;
    uint64_t cost = POSING_COST * (uint64_t)importer->node_count * (1 + (uint64_t)steps.count);
    GT_TRY(gt_fbx_spend(importer->file, cost, take->record));
    gt_fbx_enter_take(take);
    for (int i = 0; i < importer->node_count; i++)
        gt_fbx_bind_transform(&importer->graph, &importer->nodes[i]);
    pose_bones(importer, take->start, worlds);
    steps.figure_size = height_of_t_pose(importer, worlds);
    for (int i = 0; steps.figure_size > 0 && i < steps.count; i++)
        lengths[i] = pose_bones(importer, take->start + (i + 1) * steps.frame_time, worlds);
    gt_fbx_leave_take(take);
    for (int i = 0; i < importer->node_count; i++)
        gt_fbx_bind_transform(&importer->graph, &importer->nodes[i]);
    if (!(steps.figure_size > 0 && gt_is_pose_jump(&steps, 0))) return GAIT_OK;
    take->start += steps.frame_time;
    return GT_FBX_NOTIFY(importer,
                         "Dropped the first frame of \"%s\" as a T-pose: the pose jumps after it.",
                         take->name);
}

gait_status gt_fbx_correct_ranges(gt_fbx_importer *importer) {
    gt_affine *worlds;
    GT_FBX_NEW(importer->file, worlds, importer->node_count);
    for (gt_fbx_take *take = importer->takes; take; take = take->next) {
        GT_TRY(widen_to_keys(importer, take));
        if (!importer->input->options.keep_first_frame) GT_TRY(drop_t_pose(importer, take, worlds));
    }
    return GAIT_OK;
}
