/* Measures a figure, and finds its hips by descending the branch that holds the most joints. */
#include "rig/figure.h"

/* A rest pose lower than this fraction of a clip's pose lies on its back, or is folded up. */
static const double LYING_FRACTION = 0.6;
/* A rest pose that is this many times larger than a clip's pose is in another unit. */
static const double OTHER_UNIT_RATIO = 3;
/* A snake has no height to speak of, so its height counts as this fraction of its length. */
static const double FLATTEST_BODY = 0.15;
/* Hips with no legs under them still carry at least this fraction of the joints. */
static const double MIN_TRUNK_FRACTION = 0.25;

/* The lengths below are in character heights. */

/* A joint this far above the lowest one is off the ground. */
static const double RAISED_HEIGHT = 0.15;
/* A joint has legs if other joints hang this far below it. */
static const double MIN_LEG_DROP = 0.05;
/* A spine rises at least this far above the hips. */
static const double MIN_SPINE_RISE = 0.2;
/* Twin limbs start at one height, to within this. */
static const double TWIN_HEIGHT_GAP = 0.05;
/* A root bone this far below all other joints marks the ground, and is not where the body ends. */
static const double ROOT_BONE_GAP = 0.1;
/* Joints this near the floor make up the feet. */
static const double FOOT_JOINT_HEIGHT = 0.12;
/* Feet show a direction only if their bones add up to this length. */
static const double MIN_TOE_SUM = 0.04;

gait_status gt_figure_of_skeleton(const gait_skeleton *skeleton, gt_arena *arena, gt_figure *figure,
                                  gait_error *error) {
    int count = skeleton->joint_count;
    gt_figure_node *nodes = GT_ARENA_NEW(arena, gt_figure_node, count);
    gt_affine *models = GT_ARENA_NEW(arena, gt_affine, count);
    int *order = GT_ARENA_NEW(arena, int, count);
    if (!nodes || !models || !order) return GT_NO_MEMORY(error);
    for (int rank = 0; rank < count; rank++) {
        gt_link link = skeleton->links[rank];
        gt_trs parts = gt_trs_from(&skeleton->joints[link.joint].rest);
        gt_affine local = gt_affine_compose(&parts);
        models[link.joint] =
            link.parent == GAIT_NONE ? local : gt_affine_mul(&models[link.parent], &local);
        nodes[link.joint] = (gt_figure_node){.position = models[link.joint].origin,
                                             .name = gait_skeleton_joint_name(skeleton, link.joint),
                                             .parent = link.parent,
                                             .is_joint = true};
        order[rank] = link.joint;
    }
    *figure = (gt_figure){
        .nodes = nodes, .order = order, .node_count = count, .height = skeleton->height};
    return GAIT_OK;
}

bool gt_figure_is_under(const gt_figure *figure, int node, int top) {
    while (node != GAIT_NONE && node != top)
        node = figure->nodes[node].parent;
    return node == top;
}

bool gt_figure_is_raised(const gt_figure *figure, int node) {
    return figure->nodes[node].position.y - figure->floor > RAISED_HEIGHT * figure->height;
}

typedef struct joint_bounds {
    gt_vec low, high;
    int count;
    int highest; /* GAIT_NONE if there are no joints. */
} joint_bounds;

/* Blender adds a leaf to every tip of a skeleton each time that it exports one. From the second on,
 * each repeats the bone before it, far outside the body. */
static bool is_surplus_leaf(const gt_figure *figure, int node) {
    const gt_figure_node *leaf = &figure->nodes[node];
    if (!leaf->named_as_leaf || leaf->parent == GAIT_NONE) return false;
    const gt_figure_node *parent = &figure->nodes[leaf->parent];
    if (parent->parent == GAIT_NONE) return false;
    gt_vec bone = gt_vec_sub(leaf->position, parent->position);
    gt_vec before = gt_vec_sub(parent->position, figure->nodes[parent->parent].position);
    return gt_vec_distance(bone, before) < 0.01 * gt_vec_length(bone);
}

/* Bounds the joints, but for those marked in `left_out`, which may be NULL. */
static joint_bounds bound_joints(const gt_figure *figure, const bool *left_out) {
    joint_bounds box = {
        {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, 0, GAIT_NONE};
    for (int i = 0; i < figure->node_count; i++) {
        int node = figure->order[i];
        if (!figure->nodes[node].is_joint || (left_out && left_out[node]) ||
            is_surplus_leaf(figure, node))
            continue;
        gt_vec p = figure->nodes[node].position;
        if (p.y > box.high.y) box.highest = node;
        box.low = (gt_vec){gt_min(box.low.x, p.x), gt_min(box.low.y, p.y), gt_min(box.low.z, p.z)};
        box.high =
            (gt_vec){gt_max(box.high.x, p.x), gt_max(box.high.y, p.y), gt_max(box.high.z, p.z)};
        box.count++;
    }
    return box;
}

static gt_vec extent_of_bounds(joint_bounds box) {
    return box.count > 0 ? gt_vec_sub(box.high, box.low) : (gt_vec){0, 0, 0};
}

gt_vec gt_figure_extent(const gt_figure *figure) {
    return extent_of_bounds(bound_joints(figure, NULL));
}

bool gt_extent_is_upright(gt_vec extent) {
    return extent.y >= LYING_FRACTION * gt_max(extent.x, extent.z);
}

bool gt_extent_stands_like(gt_vec rest, gt_vec posed) {
    double posed_size = gt_vec_length(posed);
    return rest.y >= LYING_FRACTION * posed.y &&
           (gt_vec_length(rest) <= OTHER_UNIT_RATIO * posed_size || posed_size == 0);
}

static void set_dimensions(gt_figure *figure, joint_bounds box, double point_height) {
    gt_vec extent = extent_of_bounds(box);
    double widest = gt_max(extent.x, extent.z);
    figure->height = gt_max(extent.y, FLATTEST_BODY * widest);
    if (!(figure->height > 0)) figure->height = point_height;
    if (!(figure->height > 0) || !isfinite(figure->height)) figure->height = 1;
    figure->size = gt_max(figure->height, widest);
    figure->floor = box.count > 1 ? box.low.y : gt_min(0, box.low.y);
    figure->head = box.highest;
}

/* The subtree of one node. */
typedef struct figure_branch {
    int joints;             /* The number in it, its own node included. */
    int forks;              /* The number of children whose subtrees have joints. */
    int heaviest;           /* The child with the most joints; of equals, the highest. */
    double lowest, highest; /* The heights of its lowest and highest joints. */
} figure_branch;

static bool outweighs(const gt_figure *figure, const figure_branch *branches, int node, int other) {
    if (other == GAIT_NONE || branches[node].joints > branches[other].joints) return true;
    return branches[node].joints == branches[other].joints &&
           figure->nodes[node].position.y >= figure->nodes[other].position.y;
}

/* The extra branch after the last node's is the whole figure. */
static void count_branches(const gt_figure *figure, figure_branch *branches) {
    for (int node = 0; node <= figure->node_count; node++)
        branches[node] = (figure_branch){0, 0, GAIT_NONE, INFINITY, -INFINITY};
    for (int i = figure->node_count - 1; i >= 0; i--) {
        int node = figure->order[i];
        int parent = figure->nodes[node].parent;
        figure_branch *own = &branches[node];
        figure_branch *above = &branches[parent == GAIT_NONE ? figure->node_count : parent];
        if (figure->nodes[node].is_joint) {
            own->joints++;
            own->lowest = gt_min(own->lowest, figure->nodes[node].position.y);
            own->highest = gt_max(own->highest, figure->nodes[node].position.y);
        }
        if (own->joints == 0) continue;
        above->joints += own->joints;
        above->forks++;
        above->lowest = gt_min(above->lowest, own->lowest);
        above->highest = gt_max(above->highest, own->highest);
        if (outweighs(figure, branches, node, above->heaviest)) above->heaviest = node;
    }
}

static bool forks_into_legs(const gt_figure *figure, const figure_branch *own, int node) {
    double drop = figure->nodes[node].position.y - own->lowest;
    return own->forks > 1 && gt_figure_is_raised(figure, node) &&
           drop > MIN_LEG_DROP * figure->height;
}

/* Whether two siblings are alike, and side by side. */
static bool are_twin_limbs(const gt_figure *figure, const figure_branch *branches, int a, int b) {
    return branches[a].joints == branches[b].joints &&
           fabs(figure->nodes[a].position.y - figure->nodes[b].position.y) <
               TWIN_HEIGHT_GAP * figure->height;
}

/* Whether a joint is translated like hips that have no legs under them: either the feet are
 * animated beside it as its siblings, or it has no siblings. One with a twin is a leg. */
static bool moves_like_hips(const gt_figure *figure, const figure_branch *branches, int node) {
    if (!figure->nodes[node].translates) return false;
    if (branches[node].joints < MIN_TRUNK_FRACTION * branches[figure->node_count].joints)
        return false;
    int siblings = 0;
    bool has_moving_sibling = false;
    for (int i = 0; i < figure->node_count; i++) {
        const gt_figure_node *other = &figure->nodes[i];
        if (i == node || !other->is_joint || other->parent != figure->nodes[node].parent) continue;
        if (are_twin_limbs(figure, branches, i, node)) return false;
        has_moving_sibling |= other->translates;
        siblings++;
    }
    return has_moving_sibling || siblings == 0;
}

/* A control rig such as Rigify's exports its spine, arms and legs side by side, and an arm with its
 * fingers has the most joints. If `node` has a twin beside it, as a limb does, this returns the
 * raised sibling that rises farthest, which is the spine. Otherwise it returns GAIT_NONE. */
static int spine_beside_limb(const gt_figure *figure, const figure_branch *branches, int node) {
    const gt_figure_node *limb = &figure->nodes[node];
    bool has_twin = false;
    int spine = GAIT_NONE;
    double most = MIN_SPINE_RISE * figure->height;
    for (int i = 0; i < figure->node_count; i++) {
        const gt_figure_node *other = &figure->nodes[i];
        if (i == node || !other->is_joint || other->parent != limb->parent) continue;
        if (are_twin_limbs(figure, branches, i, node)) {
            has_twin = true;
            continue;
        }
        double rise = branches[i].highest - other->position.y;
        if (rise < most || !gt_figure_is_raised(figure, i)) continue;
        most = rise;
        spine = i;
    }
    return has_twin ? spine : GAIT_NONE;
}

static void find_hips(gt_figure *figure, const figure_branch *branches) {
    bool settled = false;
    figure->top = GAIT_NONE;
    figure->hips = GAIT_NONE;
    for (int node = branches[figure->node_count].heaviest; node != GAIT_NONE;
         node = branches[node].heaviest) {
        if (!figure->nodes[node].is_joint) continue;
        bool is_near_top = figure->top == GAIT_NONE || figure->nodes[node].parent == figure->top;
        int spine = is_near_top && !settled ? spine_beside_limb(figure, branches, node) : GAIT_NONE;
        if (spine != GAIT_NONE) {
            if (figure->top == GAIT_NONE) figure->top = spine;
            figure->hips = spine;
            return;
        }
        if (figure->top == GAIT_NONE) {
            figure->top = node;
            figure->hips = node;
        }
        if (forks_into_legs(figure, &branches[node], node) &&
            (!settled || branches[figure->hips].forks < 2)) {
            figure->hips = node;
            return;
        }
        if (settled || !moves_like_hips(figure, branches, node)) continue;
        figure->hips = node;
        settled = gt_figure_is_raised(figure, node);
    }
}

gait_status gt_figure_describe(gt_figure *figure, double point_height, gt_arena *scratch,
                               gait_error *error) {
    figure_branch *branches = GT_ARENA_NEW(scratch, figure_branch, figure->node_count + 1);
    bool *is_root_bone = GT_ARENA_NEW(scratch, bool, figure->node_count);
    if (!branches || !is_root_bone) return GT_NO_MEMORY(error);
    set_dimensions(figure, bound_joints(figure, NULL), point_height);
    count_branches(figure, branches);
    find_hips(figure, branches);
    if (figure->hips == figure->top) return GAIT_OK;

    /* A body whose rest pose is in mid-air must not grow when a root bone is put under it. That
     * needs feet to show where the body ends. Where legs end at the knee joint, or the rest pose is
     * a heap of bones, the root bone is the best evidence of the ground. */
    for (int node = figure->nodes[figure->hips].parent; node != GAIT_NONE;
         node = figure->nodes[node].parent)
        is_root_bone[node] = true;
    joint_bounds body = bound_joints(figure, is_root_bone);
    if (!(body.low.y - figure->floor > ROOT_BONE_GAP * figure->height)) return GAIT_OK;
    gt_figure alone = *figure;
    set_dimensions(&alone, body, figure->height);
    double yaw;
    if (gt_extent_is_upright(extent_of_bounds(body)) && gt_figure_facing(&alone, &yaw))
        *figure = alone;
    return GAIT_OK;
}

void gt_toe_sum_add(gt_toe_sum *sum, gt_vec bone) {
    sum->direction = gt_vec_add(sum->direction, gt_vec_horizontal(bone));
    sum->lengths += gt_vec_length(gt_vec_horizontal(bone));
}

gt_vec gt_toe_sum_direction(const gt_toe_sum *sum, double height) {
    bool is_clear = gt_vec_length(sum->direction) > gt_max(MIN_TOE_SUM * height, sum->lengths / 3);
    return is_clear ? sum->direction : (gt_vec){0, 0, 0};
}

static bool is_foot_joint(const gt_figure *figure, int node) {
    return node != GAIT_NONE && figure->nodes[node].is_joint &&
           figure->nodes[node].position.y < figure->floor + FOOT_JOINT_HEIGHT * figure->height &&
           !gt_figure_is_under(figure, figure->hips, node);
}

bool gt_figure_facing(const gt_figure *figure, double *yaw) {
    gt_toe_sum sum = {0};
    for (int i = 0; i < figure->node_count; i++) {
        const gt_figure_node *node = &figure->nodes[figure->order[i]];
        if (is_foot_joint(figure, figure->order[i]) && is_foot_joint(figure, node->parent))
            gt_toe_sum_add(&sum, gt_vec_sub(node->position, figure->nodes[node->parent].position));
    }
    gt_vec toes = gt_toe_sum_direction(&sum, figure->height);
    if (!(gt_vec_length(toes) > 0)) return false;
    double exact = gt_atan2(toes.x, toes.z);
    *yaw = exact - gt_wrap_angle(4 * exact) / 4;
    return true;
}
