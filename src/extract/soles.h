/* Where a body's meshes meet the ground. A vertex is taken to move rigidly with the joint that has
 * most of its weight. */
#ifndef GT_EXTRACT_SOLES_H
#define GT_EXTRACT_SOLES_H

#include "extract/feet_data.h"

typedef struct gt_vertex {
    gt_vec place; /* in the rest pose */
    int joint;    /* a node */
} gt_vertex;

typedef struct gt_flesh {
    gt_vertex *vertices;
    int count;
} gt_flesh;

/* A few thousand vertices, evenly chosen, of the meshes that the subject's joints move. */
gait_status gt_flesh_read(const gt_subject *subject, const gt_poser *rest, gt_arena *arena,
                          gt_flesh *flesh, gait_error *error);

/* Gives a pad the rim of its node's underside. It is left as it is if the node has no flesh. */
void gt_flesh_sole(const gt_flesh *flesh, const gt_poser *rest, gt_pad *pad);

#endif
