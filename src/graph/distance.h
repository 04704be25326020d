/* The distance node: distance.c plays it, and distance_add.c makes and steers it. */
#ifndef GT_GRAPH_DISTANCE_H
#define GT_GRAPH_DISTANCE_H

#include "graph/instance.h"
#include "motion/distance.h"

#include <gait/distance.h>

typedef struct gt_distance_node {
    gt_node node;
    gait_curve curve;
    gait_distance_options options;
    double nearest, furthest; /* the distances between which it matches */
    double flat;              /* the slope below which the curve counts as flat */
    /* The root's heights, before the marker and after it, below which it is crouching. The actor
     * does not, so the pose keeps that. Both are -INFINITY unless the node plays a jump. */
    double standing[2];
    uint8_t axes[GT_AXES];
    gt_cues cues;
} gt_distance_node;

typedef struct gt_distance_state {
    gt_playhead playhead;
    double distance; /* in the curve's units; INFINITY: none */
    bool started;    /* it has played, so it may no longer jump */
    bool arrived;
    bool behind;       /* it is catching up after a flat stretch */
    uint8_t unused[5]; /* keeps the state free of padding */
} gt_distance_state;

extern const gt_kind gt_distance_kind;

#endif
