/* Points in a plane, joined into triangles, for weighing the ones around any other point. Points on
 * a line make a chain of edges, so one dimension needs nothing of its own. */
#ifndef GT_GRAPH_MESH_H
#define GT_GRAPH_MESH_H

#include "core/error.h"
#include "core/memory.h"

enum { GT_MAX_MESH_POINTS = 64 };

typedef struct gt_point {
    double x, y;
} gt_point;

/* A triangle; or an edge, whose last two corners are the same. */
typedef struct gt_cell {
    uint8_t corners[3];
} gt_cell;

typedef struct gt_mesh {
    gt_point points[GT_MAX_MESH_POINTS]; /* all different */
    gt_cell *edges, *triangles;
    int count, edge_count, triangle_count;
} gt_mesh;

/* A point of the mesh, as a mean of three of its corners. */
typedef struct gt_spot {
    gt_cell cell;
    double weights[3];
    gt_point point;
} gt_spot;

/* Joins the mesh's points. */
gait_status gt_mesh_join(gt_arena *arena, gt_mesh *mesh, gait_error *error);

/* The spot that is nearest to a point. */
gt_spot gt_mesh_nearest(const gt_mesh *mesh, gt_point point);

/* The factor, nearest to 1, by which a point is farther from the origin than an edge that lies in
 * its direction; 1 if there is none. */
double gt_mesh_overshoot(const gt_mesh *mesh, gt_point point);

#endif
