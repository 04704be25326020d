/* Measures every subtree of a figure in one pass. */
#include "rig/outline.h"

#include "core/text.h"

/* A mesh is centered on its joint if its middle is nearer than this fraction of its far end. */
static const double CENTERED_MESH = 0.05;

/* The bone of a joint that has no children. A ball or a wheel around its joint leads nowhere. */
static gt_vec last_bone(const gt_figure_node *node) {
    bool is_centered = gt_vec_length(node->bulk) < CENTERED_MESH * gt_vec_length(node->tip);
    return is_centered ? (gt_vec){0, 0, 0} : node->tip;
}

static void add_to_parent(gt_outline *outline, int node, int parent) {
    gt_outline_node *own = &outline->nodes[node];
    gt_outline_node *above = &outline->nodes[parent];
    double reach = own->reach + gt_vec_distance(gt_outline_position(outline, node),
                                                gt_outline_position(outline, parent));
    own->next_sibling = above->first_child;
    above->first_child = node;
    above->joints += own->joints;
    above->moves_mesh |= own->moves_mesh;
    above->lowest = gt_min(above->lowest, own->lowest);
    if (above->longest != GAIT_NONE && reach < above->reach) return;
    above->longest = node;
    above->reach = reach;
}

gait_status gt_outline_init(gt_outline *outline, const gt_figure *figure, gt_arena *arena,
                            gait_error *error) {
    gt_vec extent = gt_figure_extent(figure);
    *outline = (gt_outline){figure, GT_ARENA_NEW(arena, gt_outline_node, figure->node_count),
                            gt_max(extent.x, gt_max(extent.y, extent.z)), INFINITY};
    if (!outline->nodes) return GT_NO_MEMORY(error);
    for (int node = 0; node < figure->node_count; node++)
        outline->nodes[node] = (gt_outline_node){.first_child = GAIT_NONE,
                                                 .next_sibling = GAIT_NONE,
                                                 .longest = GAIT_NONE,
                                                 .lowest = INFINITY};
    for (int i = figure->node_count - 1; i >= 0; i--) {
        int node = figure->order[i];
        const gt_figure_node *from = &figure->nodes[node];
        gt_outline_node *own = &outline->nodes[node];
        if (from->is_joint) {
            bool is_leaf = own->joints++ == 0;
            own->moves_mesh |= from->moves_mesh;
            gt_vec bone = is_leaf ? last_bone(from) : (gt_vec){0, 0, 0};
            if (is_leaf) own->reach = gt_vec_length(bone);
            own->lowest = gt_min(own->lowest, from->position.y + gt_min(bone.y, 0));
            outline->ground = gt_min(outline->ground, own->lowest);
        }
        if (own->joints > 0 && from->parent != GAIT_NONE)
            add_to_parent(outline, node, from->parent);
    }
    return GAIT_OK;
}

gt_run gt_outline_run(const gt_outline *outline, int node) {
    gt_run run = {0};
    for (; node != GAIT_NONE && run.count < GT_MAX_RUN; node = outline->nodes[node].longest)
        run.joints[run.count++] = node;
    return run;
}

int gt_outline_count_branches(const gt_outline *outline, int node, double shortest) {
    int count = 0;
    for (int child = outline->nodes[node].first_child; child != GAIT_NONE;
         child = outline->nodes[child].next_sibling)
        count += outline->nodes[child].joints > 1 && outline->nodes[child].reach > shortest;
    return count;
}

static bool starts_with_word(const char *text, const char *word) {
    for (; *word && *word != ' '; word++, text++)
        if (gt_ascii_lower(*text) != *word) return false;
    return true;
}

bool gt_outline_is_named(const gt_outline *outline, int node, const char *words) {
    const char *name = outline->figure->nodes[node].name;
    for (const char *word = words; name && *word; word++) {
        if (word != words && word[-1] != ' ') continue;
        for (const char *at = name; *at; at++)
            if (starts_with_word(at, word)) return true;
    }
    return false;
}
