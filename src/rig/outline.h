/* A figure's hierarchy with the measures of every subtree, and the stages that read its anatomy
 * from them: limb_pairs.c finds the limbs, landmarks.c and fingers.c the joints in each, and
 * anatomy.c the rest. */
#ifndef GT_RIG_OUTLINE_H
#define GT_RIG_OUTLINE_H

#include "rig/anatomy.h"

/* One node's subtree. Children that lead to no joint are left out. */
typedef struct gt_outline_node {
    int first_child, next_sibling;
    int longest;     /* The child that reaches farthest, or GAIT_NONE. */
    int joints;      /* The number in the subtree. */
    double reach;    /* The length of the longest path down from the node. */
    double lowest;   /* The height of the subtree's lowest point. */
    bool moves_mesh; /* Some joint in the subtree does. */
} gt_outline_node;

typedef struct gt_outline {
    const gt_figure *figure;
    gt_outline_node *nodes;
    double size;   /* The largest dimension of the joints' bounding box. */
    double ground; /* The height of the lowest point of all, a root bone included. */
} gt_outline;

gait_status gt_outline_init(gt_outline *outline, const gt_figure *figure, gt_arena *arena,
                            gait_error *error);

static inline gt_vec gt_outline_position(const gt_outline *outline, int node) {
    return outline->figure->nodes[node].position;
}

static inline int gt_outline_parent(const gt_outline *outline, int node) {
    return outline->figure->nodes[node].parent;
}

/* The longest path down from a node, starting with it. */
gt_run gt_outline_run(const gt_outline *outline, int node);

/* Whether a node's name holds one of some lower-case words, which are separated by spaces. */
bool gt_outline_is_named(const gt_outline *outline, int node, const char *words);

/* Two sibling subtrees of the same build, on either side of the body. */
typedef struct gt_limb_pair {
    int roots[2];
    gt_vec across; /* The unit vector from the second limb to the first. */
    gt_vec middle; /* The point between the two where they part. */
    double reach;
} gt_limb_pair;

enum { GT_MAX_LIMB_PAIRS = 64 };

/* Finds the pairs that are not part of a larger pair. Every `across` points to the same side. */
gait_status gt_find_limb_pairs(const gt_outline *outline, gt_arena *arena, gt_limb_pair *pairs,
                               int *count, gait_error *error);

/* These find the joints of one limb of a pair. `side` indexes its roots. */
gt_body_limb gt_find_leg(const gt_outline *outline, const gt_limb_pair *pair, int side);
gt_body_limb gt_find_arm(const gt_outline *outline, const gt_limb_pair *pair, int side);

/* The number of a node's children that have children, and reach farther than `shortest`. */
int gt_outline_count_branches(const gt_outline *outline, int node, double shortest);

/* Sets the fingers of an arm that has a hand. Joints within `tiny` are at one point (fingers.c). */
void gt_find_fingers(const gt_outline *outline, double tiny, gt_body_limb *arm);

#endif
