/* Finding the hips, by going down the branch that holds the most joints. */
#include "extract/body.h"

/* In character heights: a joint this far above the lowest is off the ground, */
static const double RAISED = 0.15;
/* and one with joints this far below it has legs. */
static const double LEG = 0.05;

/* Hips with no legs under them still carry this share of the joints. */
static const double TRUNK_SHARE = 0.25;

typedef struct branch {
    int joints;   /* in it, its own node included */
    int forks;    /* children that have joints */
    int heaviest; /* the child with the most; of equals, the highest */
    double lowest;
} branch;

bool gt_body_is_raised(const gt_body *body, int node) {
    return gt_poser_position(&body->standing, node).y - body->floor > RAISED * body->height;
}

static bool outweighs(const gt_body *body, const branch *branches, int node, int other) {
    if (other == GAIT_NONE || branches[node].joints > branches[other].joints) return true;
    return branches[node].joints == branches[other].joints &&
           gt_poser_position(&body->standing, node).y >=
               gt_poser_position(&body->standing, other).y;
}

/* The branch after the last node's is the scene's own. */
static void weigh(const gait_scene *scene, const gt_body *body, branch *branches) {
    for (int node = 0; node <= scene->node_count; node++)
        branches[node] = (branch){0, 0, GAIT_NONE, INFINITY};
    for (int i = scene->node_count - 1; i >= 0; i--) {
        int node = scene->order[i], parent = scene->nodes[node].parent;
        branch *own = &branches[node];
        branch *above = &branches[parent == GAIT_NONE ? scene->node_count : parent];
        if (body->is_joint[node]) {
            own->joints++;
            own->lowest = gt_min(own->lowest, gt_poser_position(&body->standing, node).y);
        }
        if (own->joints == 0) continue;
        above->joints += own->joints;
        above->forks++;
        above->lowest = gt_min(above->lowest, own->lowest);
        if (outweighs(body, branches, node, above->heaviest)) above->heaviest = node;
    }
}

static bool has_legs(const gt_body *body, const branch *own, int node) {
    double drop = gt_poser_position(&body->standing, node).y - own->lowest;
    return own->forks > 1 && gt_body_is_raised(body, node) && drop > LEG * body->height;
}

/* Whether a joint is moved about like hips whose feet are keyed beside them, or that have none. */
static bool floats(const gt_body *body, const gt_poser *moving, const branch *branches, int node) {
    if (!moving || !moving->nodes[node].varies[GAIT_PROPERTY_TRANSLATION]) return false;
    if (branches[node].joints < TRUNK_SHARE * body->joint_count) return false;
    int parent = moving->scene->nodes[node].parent, siblings = 0;
    for (int i = 0; i < body->joint_count; i++) {
        int other = body->joints[i];
        if (other == node || moving->scene->nodes[other].parent != parent) continue;
        if (moving->nodes[other].varies[GAIT_PROPERTY_TRANSLATION]) return true;
        siblings++;
    }
    return siblings == 0;
}

static void find_hips(const gait_scene *scene, const gt_poser *moving, const branch *branches,
                      gt_body *body) {
    bool settled = false;
    body->top = body->hips = GAIT_NONE;
    for (int node = branches[scene->node_count].heaviest; node != GAIT_NONE;
         node = branches[node].heaviest) {
        if (!body->is_joint[node]) continue;
        if (body->top == GAIT_NONE) body->top = body->hips = node;
        if (has_legs(body, &branches[node], node) && (!settled || branches[body->hips].forks < 2)) {
            body->hips = node;
            return;
        }
        if (settled || !floats(body, moving, branches, node)) continue;
        body->hips = node;
        settled = gt_body_is_raised(body, node);
    }
}

/* Of several loose objects, the one that the clip moves is the body. */
static void prefer_what_moves(const gt_poser *moving, gt_body *body) {
    if (!moving || body->skinned || body->top == GAIT_NONE) return;
    int first = GAIT_NONE;
    for (int i = 0; i < body->joint_count; i++) {
        int joint = body->joints[i];
        if (!moving->nodes[joint].moves) continue;
        if (gt_scene_is_under(moving->scene, joint, body->top)) return;
        if (first == GAIT_NONE) first = joint;
    }
    if (first != GAIT_NONE) body->top = body->hips = first;
}

gait_status gt_body_find(const gait_scene *scene, const gt_poser *moving, int within,
                         const gt_affine *ground, gt_arena *arena, gt_body *body,
                         gait_error *error) {
    *body = (gt_body){0};
    GT_TRY(gt_body_find_joints(scene, moving, within, arena, body, error));
    GT_TRY(gt_body_measure(scene, moving, ground, arena, body, error));
    branch *branches = GT_ARENA_NEW(arena, branch, scene->node_count + 1);
    if (!branches) return GT_NO_MEMORY(error);
    weigh(scene, body, branches);
    find_hips(scene, moving, branches, body);
    prefer_what_moves(moving, body);
    return GAIT_OK;
}
