/* A figure is a hierarchy of nodes in one standing pose: the common ground from which a compiled
 * skeleton and a scene (feet/body.h) are both described. The functions here find its height, hips,
 * head, facing and left and right twins. Up is +Y. */
#ifndef GT_RIG_FIGURE_H
#define GT_RIG_FIGURE_H

#include "pose/pose.h"

typedef struct gt_figure_node {
    gt_vec position;  /* In the standing pose, in model space. */
    gt_vec tip;       /* Optional evidence: the offset to the far end of the mesh that it moves. */
    gt_vec bulk;      /* Optional evidence: the offset to the middle of the mesh that it moves. */
    const char *name; /* Only a hint. May be NULL. */
    int parent;       /* GAIT_NONE at the top. */
    bool is_joint;    /* It belongs to the character, unlike a mesh node or a camera. */
    bool translates;  /* Optional evidence: a clip animates its translation. */
    bool moves_mesh;  /* Optional evidence: it is no control, but carries vertices of its own. */
    bool named_as_leaf; /* Optional evidence: its name has the "_end" that exporters add. */
} gt_figure_node;

typedef struct gt_figure {
    gt_figure_node *nodes;
    const int *order; /* Every node, parents before their children. */
    int node_count;

    /* Set by gt_figure_describe. The joints are GAIT_NONE if the figure has none. */
    int top;       /* The first joint on the way down to the hips: a root bone, or the hips. */
    int hips;      /* Where the body forks into legs and trunk. */
    int head;      /* The highest joint. */
    double floor;  /* The height of the lowest joint. */
    double height; /* From the lowest joint to the highest. Always above zero. */
    double size;   /* The height, or the length or width if that is greater. */
} gt_figure;

/* Makes the figure of a skeleton's rest pose, with every node a joint and the skeleton's height. */
gait_status gt_figure_of_skeleton(const gait_skeleton *skeleton, gt_arena *arena, gt_figure *figure,
                                  gait_error *error);

/* Whether `node` is `top` or one of its descendants. */
bool gt_figure_is_under(const gt_figure *figure, int node, int top);

/* The size of the bounding box of the joints. */
gt_vec gt_figure_extent(const gt_figure *figure);

/* Whether joints with this extent may be a standing body, and not one that lies on its back. */
bool gt_extent_is_upright(gt_vec extent);

/* Whether a rest pose with the extent `rest` shows the body as a clip with the extent `posed` does.
 * It does not if it lies on its back, is folded up, or is in another unit. */
bool gt_extent_stands_like(gt_vec rest, gt_vec posed);

/* Sets the hips, the head and the dimensions. `point_height` is the height to use if all joints are
 * at one point, as in a prop; failing that it is 1. */
gait_status gt_figure_describe(gt_figure *figure, double point_height, gt_arena *scratch,
                               gait_error *error);

/* Whether a node stands well off the ground, as hips do and a root bone does not. */
bool gt_figure_is_raised(const gt_figure *figure, int node);

/* The sum of some foot bones along the ground, in which feet that point outwards cancel. */
typedef struct gt_toe_sum {
    gt_vec direction;
    double lengths; /* The sum of the bones' lengths along the ground. */
} gt_toe_sum;

void gt_toe_sum_add(gt_toe_sum *sum, gt_vec bone);

/* The direction that the toes point in, or zero if they are too short or disagree too much. */
gt_vec gt_toe_sum_direction(const gt_toe_sum *sum, double height);

/* Sets the yaw of the axis that a described figure's toes point along. Returns false, and sets
 * nothing, if they show no direction. */
bool gt_figure_facing(const gt_figure *figure, double *yaw);

/* Left and right twins, and the plane between them. */
typedef struct gt_sides {
    int *partners; /* By node: its twin, itself on the center line, or GAIT_NONE if one-sided. */
    gt_vec normal; /* The unit normal of the plane of symmetry. */
} gt_sides;

/* Pairs the nodes of a figure whose height is set, into the caller's `sides->partners`. A normal
 * that is not zero is kept. `given` holds `given_count` pairs of valid nodes that must be twins.
 * Fails with GAIT_ERROR_NOT_FOUND if there are no twins at all; the partners are valid even then.
 */
gait_status gt_figure_find_sides(const gt_figure *figure, const int *given, int given_count,
                                 gt_arena *scratch, gt_sides *sides, gait_error *error);

#endif
