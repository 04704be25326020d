/* Where a body's meshes meet the ground. A vertex is taken to move rigidly with the joint that has
 * most of its weight. */
#ifndef GT_EXTRACT_SOLES_H
#define GT_EXTRACT_SOLES_H

#include "extract/feet_data.h"

typedef struct gt_vertex {
    gait_vec3 place; /* in the rest pose */
    int next;        /* of the same joint, or GAIT_NONE */
} gt_vertex;

typedef struct gt_flesh {
    gt_vertex *vertices;
    int *firsts; /* by node: its first vertex, or GAIT_NONE */
    int count;
} gt_flesh;

/* A few thousand vertices, evenly chosen, of the meshes that the subject's joints move. */
gait_status gt_flesh_read(const gt_subject *subject, const gt_poser *rest, gt_arena *arena,
                          gt_flesh *flesh, gait_error *error);

/* The lowest of a node's vertices, in the rest pose; NULL if it has no flesh. */
const gait_vec3 *gt_flesh_bottom(const gt_flesh *flesh, int node);

/* Gives a pad the rim of its node's underside. It is left as it is if the node has no flesh. */
void gt_flesh_sole(const gt_flesh *flesh, const gt_poser *rest, gt_pad *pad);

#endif
